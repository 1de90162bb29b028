use super::*;
use crate::json::{Document, Syntax};

fn judged(text: &str) -> Vec<Finding> {
    let scratch = Scratch::holding(&[(".agents/bin/hook", "")]);
    let document = Document::parse("hooks.json", text, Syntax::Strict).unwrap();
    crate::kit::hooks_file::check(&document, "hooks.json", Some(&scratch.root.join(".agents")))
}

fn on_stop(handler: &str) -> String {
    format!(r#"{{"mine": {{"Stop": [{handler}]}}}}"#)
}

fn matching(matcher: &str, command: &str) -> String {
    let group = format!(r#"{{"matcher": {matcher}, "hooks": [{{"command": "{command}"}}]}}"#);
    format!(r#"{{"mine": {{"PreToolUse": [{group}]}}}}"#)
}

#[test]
fn what_drops_the_file_is_a_failure() {
    for text in [
        r#"{"enabled": true, "PreToolUse": [{"matcher": "run_command", "command": "x"}]}"#.into(),
        r#"{"$schema": "x"}"#.into(),
        r#"{"version": 1}"#.into(),
        r#"{"mine": {"enabled": "yes"}}"#.into(),
        r#"{"mine": {"stop": {"command": "x"}}}"#.into(),
        r#"{"mine": {"PostToolUse": [{"hooks": {}}]}}"#.into(),
        on_stop(r#"{"command": "x", "timeout": 1.5}"#),
        on_stop(r#"{"command": "x", "timeout": "10"}"#),
        on_stop(r#"{"command": "x", "type": "prompt"}"#),
        on_stop(r#"{"command": ["x"]}"#),
        on_stop(r#"{"hooks": [{"command": "x"}]}"#),
        on_stop("{}"),
        on_stop("\"x\""),
        matching("[]", "x"),
    ] {
        let findings = judged(&text);
        let drops = |f: &Finding| f.status == Status::Fail && f.message.contains("drops all");
        assert!(!findings.is_empty() && findings.iter().all(drops), "{text}: {findings:?}");
    }
}

#[test]
fn what_loads_and_cannot_work_is_named() {
    for (text, status, word) in [
        (r#"{"mine": {"SessionEnd": []}}"#.into(), Status::Warn, "never runs"),
        (r#"{"hooks": {"PreToolUse": []}}"#.into(), Status::Warn, "Claude Code"),
        (r#"{"mine": {"PreToolUse": [{"command": "x"}]}}"#.into(), Status::Warn, "runs nothing"),
        (on_stop(r#"{"command": "x", "cwd": ".."}"#), Status::Warn, "does nothing"),
        (on_stop(r#"{"command": "x", "timeout": 5000}"#), Status::Warn, "milliseconds"),
        (matching("\"*_file\"", "x"), Status::Warn, "never matches"),
        (matching("\"write_to_file\"", "x"), Status::Warn, "write_file"),
        (matching("\"*\"", "node .agents/bin/hook"), Status::Fail, "blocked"),
    ] {
        let findings = judged(&text);
        assert!(
            matches!(&findings[..], [one] if one.status == status && one.message.contains(word)),
            "{text}: {findings:?}"
        );
    }
}

#[test]
fn a_sound_file_has_no_findings() {
    for text in [
        matching("\"write_to_file|write_file\"", "./bin/hook PreToolUse"),
        matching("\"\"", "cd .. && node scripts/x.js"),
        r#"{"mine": {"enabled": false, "description": "x", "stop": [{"command": "x"}]}}"#.into(),
        serde_json::json!({"ballast": crate::kit::wiring::antigravity_hook(System::Unix)})
            .to_string(),
    ] {
        assert_eq!(judged(&text), [], "{text}");
    }
}
