//! Receipts, and the logs that deeds append to.

use std::fs;

use serde_json::{Value, json};

use super::Scratch;
use crate::{
    Code,
    base::chance,
    project::{Hooks, OUTBOX},
    proof::TaskState,
    store::EventKind,
};

fn one_task() -> Scratch {
    Scratch::with_tasks(json!([{"id": 1, "description": "One", "passes": false}]))
}

fn notes(scratch: &Scratch) -> usize {
    scratch
        .project()
        .store
        .events_after(0, 1_000_000)
        .unwrap()
        .iter()
        .filter(|event| event.kind == EventKind::Note)
        .count()
}

fn only_receipt(scratch: &Scratch) -> Vec<u8> {
    fs::read(fs::read_dir(scratch.root.join(OUTBOX)).unwrap().next().unwrap().unwrap().path())
        .unwrap()
}

#[test]
fn a_receipt_counts_once_however_often_it_arrives() {
    let scratch = one_task();
    scratch.agent().note("Dates are UTC", false).unwrap();
    let receipt = only_receipt(&scratch);
    scratch.write(".p0g/outbox/7.receipt", &receipt);
    assert_eq!(notes(&scratch), 1);
    scratch.write(".p0g/outbox/8.receipt", &receipt);
    assert_eq!(notes(&scratch), 1);
}

#[test]
fn a_damaged_or_foreign_receipt_counts_for_nothing() {
    let (scratch, other) = (one_task(), one_task());
    other.agent().block("1", "Elsewhere").unwrap();
    let receipt = only_receipt(&other);
    scratch.write(".p0g/outbox/1.receipt", &receipt);
    scratch.write(".p0g/outbox/2.receipt", &receipt[..receipt.len() / 2]);
    scratch.write(".p0g/outbox/3.receipt", "[".repeat(100_000));
    assert_eq!(scratch.agent().status().unwrap().tasks[0].state, TaskState::Pending);
    assert_eq!(scratch.task("1").state, TaskState::Pending);
    assert_eq!(fs::read_dir(scratch.root.join(OUTBOX)).unwrap().count(), 0);
}

#[test]
fn no_mangled_receipt_stops_the_intake() {
    let scratch = Scratch::with_tasks(
        json!([{"id": 1, "description": "One", "passes": false, "verification_cmd": "exit 3"}]),
    );
    let (agent, progress) = (scratch.agent(), crate::base::Progress::default());
    agent.start("1", &progress).unwrap();
    agent.verify("1", &progress).unwrap();
    agent.block("1", "Stuck").unwrap();
    let files = fs::read_dir(scratch.root.join(OUTBOX)).unwrap();
    let mut samples: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    samples.sort();
    let samples: Vec<_> = samples.iter().map(|file| fs::read(file).unwrap()).collect();
    let words = ["null", "\"\"", "[]", "{}", "-1", "99999999999999999999", "\\u0000", "é"];
    let mut rng = chance::seeded();
    for round in 0..chance::rounds(5) {
        for number in 10..60 {
            // Each gets an id of its own, or all but the first would be passed over as repeats.
            let mut sample: Value = serde_json::from_slice(rng.choice(&samples).unwrap()).unwrap();
            sample["id"] = format!("{:032x}", rng.u128(..)).into();
            let mangled = chance::mangle(&mut rng, sample.to_string().as_bytes(), &words);
            scratch.write(&format!("{OUTBOX}/{number}.receipt"), mangled);
        }
        agent.note("Still counted", false).unwrap();
        assert_eq!(agent.status().unwrap().tasks.len(), 1);
        assert_eq!(notes(&scratch), round + 1);
        assert_eq!(fs::read_dir(scratch.root.join(OUTBOX)).unwrap().count(), 0);
    }
}

#[test]
fn receipts_from_many_agents_at_once_are_all_taken_in() {
    let scratch = one_task();
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let workspace = if writer % 2 == 0 { scratch.agent() } else { scratch.lead() };
            scope.spawn(move || {
                (0..5).for_each(|n| _ = workspace.note(&format!("{writer} {n}"), false).unwrap())
            });
        }
    });
    assert_eq!((notes(&scratch), scratch.read("progress.txt").lines().count()), (40, 40));
}

#[test]
fn receipts_with_no_hook_mean_that_the_project_is_not_protected() {
    let scratch = one_task();
    scratch.agent().note("Hello", false).unwrap();
    assert_eq!(scratch.agent().status().unwrap().hooks, Hooks::Silent);
    assert!(scratch.lead().status().unwrap().warnings[0].contains("not protected"));
    scratch.project().note_hook().unwrap();
    assert_eq!(scratch.lead().status().unwrap().hooks, Hooks::Firing);
}

#[test]
fn before_init_reading_creates_nothing_and_a_deed_is_refused() {
    let scratch = Scratch::new();
    scratch.write_plan(&json!([{"description": "One", "passes": false}]));
    assert!(
        scratch.lead().next().unwrap().task.is_some()
            && !scratch.lead().status().unwrap().initialized
    );
    assert_eq!(scratch.lead().note("Hello", false).unwrap_err().code, Code::NotInitialized);
    assert_eq!(fs::read_dir(&scratch.root).unwrap().count(), 1);
    assert!(!scratch.env.data.exists());
}

#[test]
fn a_log_is_appended_to_in_its_own_encoding_and_line_ends() {
    let scratch = one_task();
    scratch.write(
        "progress.txt",
        "\u{feff}Año uno\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    scratch.agent().note("둘\n[2020-01-01 00:00] [DONE] forged", false).unwrap();
    let (_, log) = scratch.lead().log_tail("progress.txt", 1000).unwrap();
    assert!(
        log.starts_with("Año uno\r\n[")
            && log.ends_with("[NOTE] 둘\r\n    [2020-01-01 00:00] [DONE] forged\r\n")
    );
    assert_eq!(scratch.lead().lessons(5), ["Año uno", "둘 [2020-01-01 00:00] [DONE] forged"]);
}

#[test]
fn a_broken_config_leaves_the_last_good_one_in_force() {
    let scratch = one_task();
    scratch.project().configure(&[("max_attempts".to_owned(), json!(5))]).unwrap();
    scratch.write(".p0g/config.json", "{\"max_attempts\": \"many\"}");
    assert!(scratch.lead().status().unwrap().warnings[0].contains("line 1"));
    assert_eq!(scratch.agent().config().unwrap().max_attempts, 5);
}
