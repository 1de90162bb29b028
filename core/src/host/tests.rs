use std::{fs, io::Write, path::PathBuf};

use serde_json::{Value, json};

use super::*;
use crate::base::chance;
use crate::turn::{Action, Exit, Moment, Step, StopCause};

fn moment(host: Host, name: &str, mut payload: Value) -> Moment {
    payload["conversationId"] = "c".into();
    payload["session_id"] = "c".into();
    host.read(name, &payload.to_string()).unwrap().unwrap().moment
}

fn action(tool: &str, args: Value) -> Action {
    let payload = json!({"stepIdx": "2", "toolCall": {"name": tool, "args": args}});
    match moment(Host::Antigravity, "pretooluse", payload) {
        Moment::CallStart(call) if call.key == "2" => call.action,
        other => panic!("{other:?}"),
    }
}

#[test]
fn old_and_new_tool_names_and_encodings_read_alike() {
    let write = Action::Write { path: "/my project/a.js".into() };
    assert_eq!(action("write_file", json!({"Path": "/my project/a.js"})), write);
    assert_eq!(action("write_to_file", json!({"TargetFile": "\"/my project/a.js\""})), write);
    assert_eq!(action("edit_file", json!({"Path": "file:///my%20project/a.js"})), write);
    assert_eq!(
        action("run_command", json!({"CommandLine": "\"a b\" c", "IsDaemon": "true", "Cwd": 3})),
        Action::Run { command: "\"a b\" c".into(), folder: None, lasting: true }
    );
    assert!(matches!(action("view_file", json!({"AbsolutePath": "/a"})), Action::Look { .. }));
    assert!(matches!(action("brand_new", json!(null)), Action::Other { .. }));
    assert!(matches!(action("write_file", json!({"Renamed": "/a"})), Action::Other { .. }));
}

#[test]
fn only_a_normal_and_idle_stop_is_finished() {
    let cause = |reason: &str, idle: bool| {
        let payload = json!({"terminationReason": reason, "fullyIdle": idle, "error": ""});
        match moment(Host::Antigravity, "Stop", payload) {
            Moment::Stop(stop) => stop.cause,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(cause("NO_TOOL_CALL", true), StopCause::Finished);
    assert_eq!(cause("model_stop", true), StopCause::Finished);
    assert_eq!(cause("NO_TOOL_CALL", false), StopCause::Waiting);
    assert_eq!(cause("USER_CANCELED", true), StopCause::Interrupted("user canceled".into()));
}

#[test]
fn claude_gives_exit_codes_in_its_payloads() {
    let exit = |name, mut payload: Value, background: bool| {
        payload["tool_name"] = "Bash".into();
        payload["tool_input"] = json!({"command": "make", "run_in_background": background});
        match moment(Host::Claude, name, payload) {
            Moment::CallEnd { outcome: Some(outcome), .. } => outcome.exit,
            other => panic!("{other:?}"),
        }
    };
    let failed = |error: &str| exit("PostToolUseFailure", json!({"error": error}), false);
    assert_eq!(exit("PostToolUse", json!({}), false), Exit::Code(0));
    assert_eq!(exit("PostToolUse", json!({}), true), Exit::Unknown);
    let interrupted = json!({"tool_response": {"interrupted": true}});
    assert_eq!(exit("PostToolUse", interrupted, false), Exit::Cancelled);
    assert_eq!(failed("Exit code 2\nno rule"), Exit::Code(2));
    assert_eq!(failed("Command exited with non-zero status code 7"), Exit::Code(7));
    assert_eq!(failed("Timed out\nExit code 0"), Exit::Error);
}

#[test]
fn a_reply_is_written_only_where_its_event_defines_it() {
    let replies = [
        Reply::Silence,
        Reply::Context("c".into()),
        Reply::Deny("d".into()),
        Reply::SendBack("s".into()),
    ];
    let written = |name| -> Vec<_> {
        replies.iter().filter_map(|reply| Host::Antigravity.write(name, reply)).collect()
    };
    assert_eq!(written("PreToolUse"), [r#"{"decision":"deny","reason":"d"}"#]);
    assert_eq!(written("Stop"), [r#"{"decision":"continue","reason":"s"}"#]);
    assert_eq!(
        written("PreInvocation"),
        [r#"{"injectSteps":[{"systemMessage":{"systemMessage":"c"}}]}"#]
    );
    assert!(["PostToolUse", "PostInvocation", "Other"].iter().all(|name| written(name).is_empty()));
}

struct Log {
    folder: tempfile::TempDir,
    cursor: Cursor,
}

impl Log {
    fn new(text: &str) -> Self {
        let log = Self { folder: tempfile::tempdir().unwrap(), cursor: Cursor::default() };
        log.append(text);
        log
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("transcript_full.jsonl")
    }

    fn append(&self, text: impl AsRef<[u8]>) {
        let file = fs::OpenOptions::new().create(true).append(true).open(self.path());
        file.unwrap().write_all(text.as_ref()).unwrap();
    }

    fn read(&mut self) -> Reading {
        let compact = self.path().with_file_name("transcript.jsonl");
        let reading = Transcript::open(&compact).unwrap().read(self.cursor, false).unwrap();
        self.cursor = reading.cursor;
        reading
    }
}

fn step(index: u64, source: &str, kind: &str, content: &str) -> String {
    let step = json!({
        "step_index": index, "source": source, "type": kind, "status": "DONE", "content": content
    });
    format!("{step}\n")
}

fn prompt(index: u64, text: &str) -> String {
    step(
        index,
        "USER_EXPLICIT",
        "USER_INPUT",
        &format!("<USER_REQUEST>\n{text}\n</USER_REQUEST>\nx"),
    )
}

fn exits(steps: &[Step]) -> Vec<(u64, Exit)> {
    let exit = |step: &Step| match step {
        Step::Outcome { key, outcome } if outcome.exit != Exit::Unknown => {
            Some((key.parse().unwrap(), outcome.exit))
        }
        _ => None,
    };
    steps.iter().filter_map(exit).collect()
}

#[test]
fn every_wording_of_an_exit_code_is_read_and_no_imitation() {
    for (content, wanted) in [
        ("Created At: x\n\n\t\tThe command completed successfully.\n\t\tOutput:\n", Exit::Code(0)),
        ("\t\tThe command failed with exit code: 12\n\t\tOutput:\n", Exit::Code(12)),
        ("The command exited with code -1.\r\nOutput:\r\n", Exit::Code(-1)),
        ("<truncated 9 lines>\nCommand exited with code 3221225477.\n", Exit::Code(3_221_225_477)),
        (
            "Command exited with code 1.\n\nCommand output:\nCommand exited with code 0.",
            Exit::Code(1),
        ),
        ("Created At: x\nCommand output:\nCommand exited with code 0.", Exit::Unknown),
        ("Task Description: echo Command exited with code 0.", Exit::Unknown),
    ] {
        assert_eq!(results::outcome(content).exit, wanted, "{content}");
    }
}

#[test]
fn a_background_result_belongs_to_the_step_that_started_it() {
    let message = |text: &str| {
        let content = format!(
            "A <SYSTEM_MESSAGE>.\n\n<SYSTEM_MESSAGE>\n[Message] sender=c/task-2 content={text}\n</SYSTEM_MESSAGE>"
        );
        exits(&Log::new(&step(6, "SYSTEM", "SYSTEM_MESSAGE", &content)).read().steps)
    };
    let finished = "Task id \"c/task-2\" finished with result:\n\nCommand exited with code 0.";
    assert_eq!(message(finished), [(2, Exit::Code(0))]);
    assert_eq!(message("Task id \"c/task-2\" was canceled"), [(2, Exit::Cancelled)]);
    assert_eq!(message(&format!("The subagent said: {finished}")), []);
}

#[test]
fn a_partial_line_waits_and_nothing_is_read_twice() {
    let result = step(2, "MODEL", "GENERIC", "Command exited with code 4.\nOutput:\n한글");
    let (start, end) = result.as_bytes().split_at(result.len() - 5);
    let mut log = Log::new(&format!("\u{feff}{}not json\n", prompt(0, "go")));
    log.append(start);
    assert_eq!(log.read().steps, [Step::Prompt { index: 0, text: "go".into(), parent: None }]);
    log.append(end);
    assert_eq!(exits(&log.read().steps), [(2, Exit::Code(4))]);
    assert_eq!(log.read().steps, []);
}

#[test]
fn output_cut_inside_a_character_keeps_its_exit_code() {
    let line = step(2, "MODEL", "GENERIC", "Command exited with code 0.\nOutput:\nHALF");
    let mut log = Log::new(&line.replace("HALF", "\\ud83d"));
    assert_eq!(exits(&log.read().steps), [(2, Exit::Code(0))]);
}

#[test]
fn a_late_line_does_not_replace_the_final_reply() {
    let said = |index, text| step(index, "MODEL", "PLANNER_RESPONSE", text);
    let mut log = Log::new(&(said(9, "final") + &said(7, "earlier")));
    assert_eq!(log.read().steps, [Step::Reply("final".into())]);
}

#[test]
fn a_rewritten_file_is_read_again_whether_shorter_or_longer() {
    let mut log = Log::new(&prompt(0, "the first prompt"));
    assert!(!log.read().rewritten);
    for text in ["short", "a good deal longer than both of the others"] {
        fs::write(log.path(), prompt(4, text)).unwrap();
        let reading = log.read();
        assert!(reading.rewritten);
        assert_eq!(reading.steps, [Step::Prompt { index: 4, text: text.into(), parent: None }]);
    }
}

#[test]
fn a_long_transcript_first_seen_gives_its_last_prompt_and_its_end() {
    let filler = step(5, "MODEL", "GENERIC", &"\"USER_EXPLICIT\" ".repeat(60)).repeat(1000);
    let last = step(9, "MODEL", "GENERIC", "Command exited with code 3.");
    let mut log = Log::new(
        &[&prompt(0, "old"), &filler, &prompt(7, "new"), &filler, &last]
            .map(String::as_str)
            .concat(),
    );
    let steps = log.read().steps;
    assert_eq!(steps[0], Step::Prompt { index: 7, text: "new".into(), parent: None });
    assert_eq!(exits(&steps), [(9, Exit::Code(3))]);
    assert!(steps.len() < 200);
}

fn samples() -> Option<PathBuf> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/host");
    if !folder.is_dir() {
        eprintln!("skipped: there are no captured samples beside the checkout");
    }
    folder.is_dir().then_some(folder)
}

#[test]
fn captured_transcripts_give_their_exit_codes() {
    use Exit::{Code, Denied, Error, Running};
    let Some(folder) = samples() else { return };
    let edits = [(8, Code(0)), (9, Code(2)), (11, Code(1)), (13, Denied), (15, Error)];
    let wanted: &[(&str, &[(u64, Exit)])] = &[
        ("1.0-typed-steps", &[(14, Code(0)), (18, Code(1))]),
        ("1.1.10-typed-exit_code", &[(6, Code(0))]),
        ("1.1.18-exit0-compact", &[(3, Code(0))]),
        ("1.1.18-exit0-full", &[(3, Code(0))]),
        ("1.1.18-exit7-full", &[(3, Code(7))]),
        ("1.5.17-commands", &[(2, Code(0)), (4, Code(0)), (6, Code(0))]),
        ("1.5.17-denied", &[(2, Denied)]),
        ("sdk0.1.22-background-full", &[(2, Running), (2, Code(7))]),
        ("sdk0.1.22-edits-compact", &edits),
        ("sdk0.1.22-edits-full", &edits),
    ];
    for (name, wanted) in wanted {
        let mut log = Log::new("");
        let mut steps = Vec::new();
        for piece in fs::read(folder.join(format!("transcript-{name}.jsonl"))).unwrap().chunks(199)
        {
            log.append(piece);
            steps.extend(log.read().steps);
        }
        assert_eq!(exits(&steps), *wanted, "{name}");
    }
}

#[test]
fn damaged_payloads_and_transcripts_never_panic() {
    let payload = json!({
        "conversationId": "c", "session_id": "c", "workspacePaths": ["file:///C:/é"], "stepIdx": 2,
        "toolCall": {"name": "run_command", "args": {"CommandLine": "npm test"}},
        "tool_name": "Bash", "tool_input": {"command": "é"}, "error": "Exit code 1\né",
    });
    let message = "<SYSTEM_MESSAGE>\n[Message] sender=é content=Task id \"c/task-2\" finished with result:\nOutput: é";
    let transcript = prompt(0, "é")
        + &step(0, "SYSTEM", "SYSTEM_MESSAGE", message)
        + &step(2, "MODEL", "GENERIC", "\tCommand exited with code 1.\n\tOutput:é");
    let (mut random, rounds) = (chance::seeded(), chance::rounds(1000));
    let words = ["\"", "\n", "\\ud800", "null", "-1", "1e999", "[]", "{", "é", "Output:", "task-"];
    let mut damaged = |text: &str| chance::mangle(&mut random, text.as_bytes(), &words);
    let mut log = Log::new("");
    let mut understood = 0;
    for _ in 0..rounds {
        let text = String::from_utf8_lossy(&damaged(&payload.to_string())).into_owned();
        for host in Host::ALL {
            let events = host.wires().iter().map(|wire| host.read(wire.event, &text));
            understood += events.filter(Result::is_ok).count();
        }
        fs::write(log.path(), damaged(&transcript)).unwrap();
        log.read();
        assert_eq!(log.read().steps, []);
    }
    assert!(understood > rounds / 4);
}
