use super::*;
use crate::{
    host::Host::{self, Antigravity, Claude},
    kit::wiring::*,
};

const THEIRS: [(Host, &str); 6] = [
    (Antigravity, "{\r\n\t\"lint\": {\"Stop\": [{\"command\": \"caf\\u00e9\"}]}\r\n}"),
    (Antigravity, "\u{feff}{ }"),
    (Antigravity, ""),
    (Claude, "{\n    \"cost\": 1.50,\n    \"hooks\": {\"Stop\": []}\n}\n"),
    (Claude, r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"lint"}]}]}}"#),
    (Claude, r#"{"model":"x"}"#),
];

fn wire_in(scratch: &Scratch, host: Host) -> usize {
    scratch.change(|changes| wire(changes, host, System::Unix, false)).len()
}

#[test]
fn wiring_is_repeatable_and_unwiring_gives_back_every_byte() {
    for (host, before) in THEIRS {
        let file = layout::hooks_file(host);
        let scratch = Scratch::holding(&[(file, before)]);
        assert_eq!(state(&scratch.root, host, System::Unix), State::Missing);
        assert_eq!([wire_in(&scratch, host), wire_in(&scratch, host)], [1, 0]);
        assert_eq!(state(&scratch.root, host, System::Unix), State::Wired);
        assert!(scratch.read(file).starts_with('{'));
        scratch.change(|changes| unwire(changes, host, System::Unix, Some(before.as_bytes())));
        assert_eq!(scratch.read(file), before);
    }
}

#[test]
fn unwiring_keeps_what_was_added_since() {
    for (host, before) in [THEIRS[0], THEIRS[4], THEIRS[5]] {
        let file = layout::hooks_file(host);
        let scratch = Scratch::holding(&[(file, before)]);
        wire_in(&scratch, host);
        let added = |text: &str| text.replacen('{', "{\"new\":{},", 1);
        scratch.write(file, added(&scratch.read(file)));
        scratch.change(|changes| unwire(changes, host, System::Unix, Some(before.as_bytes())));
        assert_eq!(scratch.read(file), added(before));
    }
}

#[test]
fn a_file_that_only_ballast_filled_goes_with_its_folder() {
    for (host, system) in [(Antigravity, System::Windows), (Claude, System::Unix)] {
        let scratch = Scratch::new();
        scratch.change(|changes| wire(changes, host, system, false));
        assert_eq!(state(&scratch.root, host, system), State::Wired);
        scratch.change(|changes| unwire(changes, host, system, None));
        assert!(!scratch.has(layout::folder(host)));
    }
}

#[test]
fn a_file_that_the_host_rejects_is_refused() {
    for (host, text) in [
        (Antigravity, "{\"a\": {},}"),
        (Antigravity, "// mine\n{}"),
        (Antigravity, "[]"),
        (Antigravity, r#"{"enabled": true}"#),
        (Claude, r#"{"hooks": []}"#),
        (Claude, r#"{"hooks": {"Stop": {}}}"#),
    ] {
        let scratch = Scratch::holding(&[(layout::hooks_file(host), text)]);
        assert!(
            wire(&mut Changes::new(&scratch.root), host, System::Unix, false).is_err(),
            "{text}"
        );
        assert_eq!(state(&scratch.root, host, System::Unix), State::Dropped);
    }
}

#[test]
fn altered_wiring_is_seen_and_mended() {
    for (host, from, to, seen) in [
        (Antigravity, "\"ballast\": {", "\"ballast\": {\"enabled\": false,", State::Disabled),
        (Antigravity, "\"timeout\": ", "\"timeout\": 0.", State::Dropped),
        (Antigravity, "hook Stop", "hook Nothing", State::Altered),
        (Claude, "\"*\"", "\"Bash\"", State::Altered),
    ] {
        let (scratch, file) = (Scratch::new(), layout::hooks_file(host));
        wire_in(&scratch, host);
        let right = scratch.read(file);
        scratch.write(file, right.replace(from, to));
        assert_eq!(state(&scratch.root, host, System::Unix), seen);
        wire_in(&scratch, host);
        let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(value(&scratch.read(file)), value(&right));
    }
}
