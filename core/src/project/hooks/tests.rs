//! The engine under events that no sane host would send. Whole turns are tested end to end.

use std::{fs, io::Write, time::Duration};

use fastrand::Rng;
use serde_json::{Value, json};

use super::Hook;
use crate::{
    Environment, Time,
    base::{
        Clock,
        chance::{self, pick},
    },
    host::Host,
    project::{Project, Workspace, tests::Scratch},
    store::Filter,
    turn::{DecisionKind, TurnState},
};

const PROMPTS: [&str; 4] = ["refactor it thoroughly", "fix the crash", "버그 고쳐줘", ""];
const REPLIES: [&str; 3] = ["Done.", "I'll now fix it.", "¿Sigo?"];
const COMMANDS: [&str; 5] = ["npm test", "ls", "sed -i s/a/b/ a.js", "npm run dev", "echo 'é"];

fn scratch() -> Scratch {
    Scratch::with_tasks(json!([{ "id": 1, "description": "Store", "verification_cmd": "true" }]))
}

fn answer(
    env: &Environment,
    scratch: &Scratch,
    host: Host,
    event: &str,
    payload: &[u8],
) -> crate::Result<Option<String>> {
    Hook::new(env.clone(), host, event, scratch.root.clone()).answer(payload)
}

/// Has the fields of every event of both hosts.
fn payload(random: &mut Rng, scratch: &Scratch, id: &str) -> Value {
    let (command, step, file) =
        (pick(random, &COMMANDS), random.u8(..6), scratch.root.join("a.js"));
    let (name, tool_name) =
        [("run_command", "Bash"), ("write_file", "Write"), ("read_file", "Read")]
            [random.usize(..3)];
    json!({
        "conversationId": id, "session_id": id,
        "workspacePaths": [scratch.root], "transcriptPath": scratch.env.home.join(id),
        "lastUserInput": pick(random, &PROMPTS), "prompt": pick(random, &PROMPTS),
        "invocationNum": random.u8(..2), "executionNum": random.u8(..3),
        "terminationReason": pick(random, &["NO_TOOL_CALL", "NO_TOOL_CALL", "ERROR"]),
        "fullyIdle": random.u8(..4) > 0, "stop_hook_active": random.bool(),
        "last_assistant_message": pick(random, &REPLIES),
        "stepIdx": step, "tool_use_id": step.to_string(),
        "toolCall": { "name": name, "args": { "CommandLine": command, "Path": file } },
        "tool_name": tool_name, "tool_input": { "command": command, "file_path": file },
        "error": pick(random, &["", "", "Exit code 1\nno"]),
    })
}

fn step(random: &mut Rng) -> Value {
    let finished = "[Message] sender=c content=Task id \"c/task-2\" finished with result:\nCommand exited with code 0.";
    let (source, kind, content) = match random.u8(..8) {
        0 => ("USER_EXPLICIT", "USER_INPUT", pick(random, &PROMPTS)),
        1 => ("SYSTEM", "SYSTEM_MESSAGE", finished),
        2 | 3 => ("MODEL", "PLANNER_RESPONSE", pick(random, &REPLIES)),
        4 => ("MODEL", "GENERIC", "Created the following subagents:\n\"conversationId\": \"b\""),
        _ => ("MODEL", "GENERIC", "Command exited with code 1.\nOutput:\nno"),
    };
    let status = pick(random, &["DONE", "DONE", "RUNNING", "ERROR", "CANCELED"]);
    json!({ "step_index": random.u8(..6), "source": source, "type": kind, "status": status, "content": content })
}

#[test]
fn events_in_any_order_cause_no_fault_and_no_third_nudge() {
    let (scratch, mut random) = (scratch(), chance::seeded());
    let words = ["\"", "\n", "\\ud800", "null", "-1", "[]", "é", "../", "\\u0000"];
    for round in 0..chance::rounds(600) {
        let (id, host) = [("a", Host::Antigravity), ("b", Host::Antigravity), ("c", Host::Claude)]
            [(round / 40 + usize::from(random.u8(..8) == 0)) % 3];
        let mut line = format!("{}\n", step(&mut random)).into_bytes();
        let mut payload = payload(&mut random, &scratch, id).to_string().into_bytes();
        let damaged = random.u8(..8) == 0;
        if damaged {
            line = chance::mangle(&mut random, &line, &words);
            payload = chance::mangle(&mut random, &payload, &words);
        }
        let transcript = scratch.env.home.join(id);
        if random.u8(..50) == 0 {
            fs::write(&transcript, "").unwrap();
        }
        fs::File::options()
            .create(true)
            .append(true)
            .open(transcript)
            .unwrap()
            .write_all(&line)
            .unwrap();
        if random.bool() {
            scratch.write("a.js", random.u8(..3).to_string());
        }
        let event = host.wires()[random.usize(..host.wires().len())].event;
        if let Err(error) = answer(&scratch.env, &scratch, host, event, &payload) {
            assert!(damaged && error.code == crate::Code::Invalid, "round {round}: {error}");
        }
    }

    let (project, all) = (scratch.project(), Filter::default());
    let turns = project.turns(&all, None, u32::MAX).unwrap().items;
    assert!(turns.iter().any(|turn| turn.files > 0));
    for turn in turns {
        let times = |kind| turn.decisions.iter().filter(|it| it.kind == kind).count();
        assert!(times(DecisionKind::Nudged) <= 2 && times(DecisionKind::StoppedEarly) <= 1);
        assert_eq!(project.turn(turn.id).unwrap().steps.len(), turn.calls);
    }
}

fn prompt(env: &Environment, scratch: &Scratch, text: &str) {
    let payload = json!({ "session_id": "c", "prompt": text }).to_string();
    answer(env, scratch, Host::Claude, "UserPromptSubmit", payload.as_bytes()).unwrap();
}

#[test]
fn turns_come_in_pages_with_none_lost_or_repeated() {
    let scratch = scratch();
    (1..=5).for_each(|number| prompt(&scratch.env, &scratch, &format!("prompt {number}")));
    let (project, mut before, mut pages) = (scratch.project(), None, Vec::new());
    for _ in 0..3 {
        let page = project.turns(&Filter::default(), before, 2).unwrap();
        before = page.items.last().map(|turn| turn.id);
        pages.push((page.items.iter().map(|turn| turn.number).collect::<Vec<_>>(), page.more));
    }
    assert_eq!(pages, [(vec![5, 4], true), (vec![3, 2], true), (vec![1], false)]);
}

#[test]
fn a_turn_that_has_been_quiet_for_long_is_no_longer_at_work() {
    let scratch = scratch();
    let noon = Time(1_800_000_000_000);
    let at = |time| Environment { clock: Clock::Fixed(time), ..scratch.env.clone() };
    prompt(&at(noon.before(Duration::from_secs(60))), &scratch, "go on");
    let seen = |time| {
        let project = Project::open(Workspace::at(&at(time), &scratch.root).unwrap()).unwrap();
        let turns = project.turns(&Filter::default(), None, 1).unwrap();
        (project.presence().unwrap().working, turns.items[0].state)
    };
    assert_eq!(seen(noon), (true, TurnState::Working));
    assert_eq!(seen(Time(noon.0 + 600_000)), (false, TurnState::Interrupted));
}
