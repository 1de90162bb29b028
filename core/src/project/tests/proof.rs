//! Checks and the proof that follows from them.

use serde_json::json;

use super::Scratch;
use crate::{
    Code,
    base::Progress,
    project::Verified,
    proof::{Failure, FlagKind, Phase, Proof, TaskState},
};

/// Task 1 passes once `answer` holds 42.
pub(super) fn diary() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "check.sh",
        "read a < answer; echo \"got $a with API_KEY=abcd1234\"; test \"$a\" = 42\n",
    );
    scratch.write("answer", "0\n");
    scratch.write_plan(&json!({"project": {"status": "ready_for_execution"}, "tasks": [
        {"id": 1, "description": "Answer", "passes": false, "verification_cmd": "sh check.sh"},
        {"id": 2, "description": "Tell", "passes": false, "dependencies": [1], "verification_cmd": "sh check.sh"},
    ]}));
    crate::project::Project::create(scratch.lead(), crate::project::Inherit::No).unwrap();
    scratch
}

pub(super) fn answer(scratch: &Scratch, value: u32) -> Verified {
    scratch.write("answer", format!("{value}\n"));
    scratch.agent().verify("1", &Progress::default()).unwrap()
}

fn checked_by(check: &str) -> Scratch {
    Scratch::with_tasks(
        json!([{"id": 1, "description": "One", "passes": false, "verification_cmd": check}]),
    )
}

fn verify(scratch: &Scratch) -> Verified {
    scratch.agent().verify("1", &Progress::default()).unwrap()
}

#[test]
fn a_pass_is_proven_until_the_tree_changes_and_regresses_when_it_fails() {
    let scratch = diary();
    assert_eq!(scratch.task("1").proof, Proof::None);
    let verified = answer(&scratch, 42);
    assert!(verified.passed && verified.queued);
    assert_eq!(verified.task.proof, Proof::Proven);
    assert_eq!(scratch.plan()["tasks"][0]["passes"], true);
    assert_eq!(scratch.plan()["project"]["status"], "in_progress");
    assert!(scratch.read("progress.txt").contains("[DONE] Task 1 (Answer): `sh check.sh` passed"));

    scratch.write("AGENTS.md", "Lessons do not count.");
    assert_eq!(scratch.task("1").proof, Proof::Proven);
    scratch.write("answer", "41\n");
    assert_eq!(scratch.task("1").proof, Proof::Earlier);

    let all = scratch.agent().verify_all(&Progress::default()).unwrap();
    assert!(!all.passed);
    let task = scratch.task("1");
    assert_eq!(
        (task.proof, task.state, task.done, task.attempts),
        (Proof::Regressed, TaskState::Failed, false, 0)
    );

    scratch.write("answer", "42\n");
    assert!(scratch.agent().verify_all(&Progress::default()).unwrap().passed);
    assert_eq!(scratch.task("1").proof, Proof::Proven);
}

#[test]
fn a_bare_claim_is_unfinished_unless_it_was_there_at_adoption() {
    let scratch = Scratch::with_tasks(json!([
        {"id": 1, "passes": true, "verification_cmd": "make"},
        {"id": 2, "passes": false, "verification_cmd": "make"},
    ]));
    scratch.rewrite_plan(|plan| plan["tasks"][1]["passes"] = json!(true));
    let seen: Vec<_> =
        ["1", "2"].map(|id| scratch.task(id)).map(|task| (task.proof, task.done)).into();
    assert_eq!(seen, [(Proof::Claimed, true), (Proof::Claimed, false)]);
    assert_eq!(scratch.agent().next().unwrap().task.unwrap().status.id.as_str(), "2");
}

#[test]
fn proof_does_not_carry_over_to_another_check_or_another_story() {
    let scratch = diary();
    answer(&scratch, 42);
    scratch.project();
    scratch.rewrite_plan(|plan| plan["tasks"][0]["description"] = json!("Give the answer"));
    assert_eq!(scratch.task("1").proof, Proof::Proven);
    scratch.rewrite_plan(|plan| plan["tasks"][0]["verification_cmd"] = json!("sh other.sh"));
    assert_eq!(scratch.task("1").proof, Proof::Claimed);

    scratch.rewrite_plan(|plan| plan["tasks"][0] = json!({"id": 1, "description": "Export to CSV", "passes": false, "verification_cmd": "sh check.sh"}));
    scratch.project();
    scratch.rewrite_plan(|plan| plan["tasks"][0]["passes"] = json!(true));
    assert_eq!(scratch.task("1").proof, Proof::Claimed);
}

#[test]
fn the_third_failure_on_a_changed_tree_blocks_the_task() {
    let scratch = diary();
    scratch.agent().start("1", &Progress::default()).unwrap();
    let attempts = [0, 1, 1, 2].map(|value| answer(&scratch, value).task.attempts);
    assert_eq!(attempts, [0, 1, 1, 2]);
    assert_eq!(answer(&scratch, 3).task.state, TaskState::Blocked);
    assert_eq!(scratch.plan()["tasks"][0]["blocked"], true);
    assert_eq!(scratch.agent().status().unwrap().phase, Phase::Blocked);
    assert_eq!(scratch.agent().verify("1", &Progress::default()).unwrap_err().code, Code::Refused);

    let errors = scratch.read("errors.log");
    assert!(errors.contains("got 3 with API_KEY=[masked]") && !errors.contains("abcd1234"));
}

#[test]
fn a_check_that_may_not_start_blocks_at_once() {
    let scratch = checked_by("./check.sh");
    scratch.write("check.sh", "exit 0");
    let verified = verify(&scratch);
    assert_eq!(
        (verified.run.unwrap().failure, verified.task.state),
        (Some(Failure::NotPermitted), TaskState::Blocked)
    );
}

#[test]
fn a_check_that_can_never_fail_holds_the_task() {
    let scratch = checked_by("false || true");
    let verified = verify(&scratch);
    assert_eq!(
        (verified.passed, verified.task.proof, verified.task.done),
        (false, Proof::Claimed, false)
    );
    assert!(verified.task.flags.iter().any(|flag| flag.code == FlagKind::NeverFails && flag.holds));
}

#[test]
fn a_check_that_passed_before_the_work_is_flagged() {
    let scratch = diary();
    scratch.write("answer", "42\n");
    assert!(scratch.agent().start("1", &Progress::default()).unwrap().baseline.unwrap().passed());
    assert_eq!(scratch.task("1").state, TaskState::InProgress);
    assert!(answer(&scratch, 42).task.flags.iter().any(|flag| flag.code == FlagKind::PassedBefore));
}

#[test]
fn a_pass_during_which_files_changed_is_earlier_and_names_them() {
    let verified = verify(&checked_by("touch made.txt"));
    assert_eq!(verified.task.proof, Proof::Earlier);
    assert_eq!(verified.run.unwrap().changed, ["made.txt"]);
}

#[test]
fn the_time_limit_ends_the_whole_process_group() {
    let scratch = checked_by("sleep 600 & echo $! > pid; wait");
    scratch.project().configure(&[("check_timeout_seconds".to_owned(), json!(1))]).unwrap();
    assert_eq!(verify(&scratch).run.unwrap().failure, Some(Failure::TimedOut));
    let listed = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", scratch.read("pid").trim()])
        .output()
        .unwrap();
    assert!(matches!(listed.stdout.trim_ascii().first(), None | Some(b'Z')));
}

#[test]
fn verify_all_runs_each_distinct_command_once() {
    let scratch = Scratch::with_tasks(json!([
        {"id": 1, "passes": true, "verification_cmd": "sh count.sh"},
        {"id": 2, "passes": true, "verification_cmd": "sh count.sh"},
        {"id": 3, "passes": true},
        {"id": 4, "passes": false, "verification_cmd": "false"},
    ]));
    scratch.write("count.sh", "echo run >> ../runs");
    let all = scratch.lead().verify_all(&Progress::default()).unwrap();
    assert_eq!(scratch.read("../runs"), "run\n");
    assert!(all.passed && all.tasks.iter().all(|task| task.proof == Proof::Proven));
    assert_eq!((all.tasks.len(), all.unchecked), (2, vec!["3".into()]));
}

#[test]
fn the_app_runs_only_a_command_that_the_lead_has_seen() {
    let scratch = diary();
    let (project, progress) = (scratch.project(), Progress::default());
    assert_eq!(project.recheck("1", &[], &progress).unwrap_err().code, Code::Refused);
    let shown = project.unseen_checks(Some("1")).unwrap();
    assert_eq!(project.recheck("1", &shown, &progress).unwrap().task.attempts, 0);
    assert!(project.unseen_checks(Some("1")).unwrap().is_empty());
}
