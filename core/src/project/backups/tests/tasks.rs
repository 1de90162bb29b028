//! Backups and tasks: their snapshots, their own changes, rolling them back and reopening them.

use super::*;
use crate::{
    Code,
    project::Subject,
    proof::{FlagKind, Proof, TaskState},
};

fn task(id: &str) -> RestoreRequest {
    RestoreRequest::Task { task: id.to_owned() }
}

/// Starts a task, writes the files and passes it. The store keeps up, and no hook fires.
fn work(scratch: &Site, id: &str, files: &[(&str, &str)]) {
    scratch.lead().start(id, &quiet()).unwrap();
    files.iter().for_each(|(path, text)| scratch.write(path, text));
    scratch.lead().verify(id, &quiet()).unwrap();
}

fn changes(scratch: &Site, id: &str) -> Vec<String> {
    let changes = scratch.project().task_changes(id, &quiet()).unwrap();
    changes.into_iter().map(|change| change.path).collect()
}

fn is_flagged(scratch: &Site, id: &str, kind: FlagKind) -> bool {
    scratch.task(id).flags.iter().any(|flag| flag.code == kind)
}

#[test]
fn a_task_has_a_backup_before_and_after_and_so_has_its_feature() {
    let scratch = planned();
    scratch.rewrite_plan(|plan| {
        plan["features"] = json!([{"id": "F1", "title": "Photos"}]);
        plan["tasks"][0]["feature_id"] = "F1".into();
    });
    work(&scratch, "1", &[("photo.js", "photo")]);
    let backups = scratch.project().backups().unwrap();
    let listed = backups.iter().map(|it| &it.occasion);
    let listed: Vec<_> =
        listed.map(|it| (it.cause, it.task.as_deref(), it.name.as_deref())).collect();
    let expected = [
        (Cause::Feature, None, Some("F1 Photos")),
        (Cause::TaskEnd, Some("1"), None),
        (Cause::TaskStart, Some("1"), None),
    ];
    assert_eq!(listed, expected);
    assert_eq!(changes(&scratch, "1"), ["photo.js"]);
}

#[test]
fn a_rollback_keeps_later_work_and_lists_where_they_overlap() {
    let scratch = planned();
    scratch.write("shared.js", "base");
    scratch.write("edited.js", "base");
    work(&scratch, "1", &[("one/new.js", "1"), ("edited.js", "1"), ("shared.js", "1")]);
    work(&scratch, "2", &[("two.js", "2"), ("shared.js", "2")]);

    let outcome = scratch.restore(&task("1"));
    assert_eq!(changed(&outcome), ["edited.js", "one/new.js"]);
    assert!(held(&outcome).contains(&("shared.js", Hold::Overlap)));
    assert_eq!(["edited.js", "shared.js", "two.js"].map(|it| scratch.read(it)), ["base", "2", "2"]);
    assert_eq!(scratch.task("1").state, TaskState::Pending);
    assert_eq!(scratch.task("2").state, TaskState::Passed);
    assert!(scratch.queued_for_agent().contains("Reopened: task 1."));

    scratch.restore(&RestoreRequest::Undo);
    assert_eq!(scratch.task("1").state, TaskState::Passed);
    assert_eq!(scratch.task("2").proof, Proof::Proven);
}

#[test]
fn a_restore_reopens_the_tasks_whose_work_it_takes_back() {
    let scratch = planned();
    work(&scratch, "1", &[("one.js", "1")]);
    let id = scratch.back_up();
    work(&scratch, "2", &[("two.js", "2")]);
    work(&scratch, "3", &[("three.js", "3"), ("one.js", "3")]);
    assert_eq!(scratch.restore(&only(&id, &["two.js"])).reopened, ["2"]);
    assert_eq!(scratch.restore(&whole(&id)).reopened, ["3"]);
    let passes: Vec<_> = (0..3).map(|at| scratch.plan()["tasks"][at]["passes"].clone()).collect();
    assert_eq!(passes, [true, false, false]);
    assert_eq!(scratch.task("1").proof, Proof::Proven);
}

#[test]
fn where_hooks_fire_the_leads_edits_between_calls_are_not_the_tasks() {
    let scratch = planned();
    let project = scratch.project();
    let call = |path: &str| {
        let snapshot = |cause: Cause| project.snapshot(cause.into(), None, &quiet()).unwrap().tree;
        let before = snapshot(Cause::BeforeStep);
        scratch.write(path, "the agent's");
        project.record_work("1", before, snapshot(Cause::AfterStep)).unwrap();
    };
    scratch.lead().start("1", &quiet()).unwrap();
    call("a.js");
    scratch.write("lead.js", "the lead's");
    call("b.js");
    assert_eq!(changes(&scratch, "1"), ["a.js", "b.js"]);
    assert_eq!(changed(&scratch.restore(&task("1"))), ["a.js", "b.js"]);
}

#[test]
fn work_that_was_rolled_back_is_no_longer_the_tasks_until_that_is_undone() {
    let scratch = planned();
    work(&scratch, "1", &[("wrong.js", "wrong")]);
    scratch.restore(&task("1"));
    assert!(changes(&scratch, "1").is_empty());
    scratch.restore(&RestoreRequest::Undo);
    assert_eq!(changes(&scratch, "1"), ["wrong.js"]);
    scratch.restore(&task("1"));
    scratch.write("wrong.js", "the lead's");
    work(&scratch, "1", &[("right.js", "right")]);
    assert_eq!(changes(&scratch, "1"), ["right.js"]);
}

#[test]
fn a_task_under_way_keeps_its_own_changes_across_a_restore() {
    let scratch = planned();
    work(&scratch, "1", &[("one.js", "1")]);
    scratch.lead().start("2", &quiet()).unwrap();
    scratch.write("early.js", "2");
    scratch.restore(&task("1"));
    scratch.write("late.js", "2");
    assert_eq!(changes(&scratch, "2"), ["early.js", "late.js"]);
}

#[test]
fn a_task_with_no_work_on_record_is_not_rolled_back() {
    let scratch = planned();
    scratch.back_up();
    assert_eq!(scratch.try_restore(&task("1")).unwrap_err().code, Code::Refused);
    assert_eq!(scratch.try_restore(&task("9")).unwrap_err().code, Code::NotFound);
}

#[test]
fn the_agents_rollback_is_carried_out_when_its_receipt_is_taken_in() {
    let scratch = planned();
    scratch.lead().start("1", &quiet()).unwrap();
    scratch.write("wrong.js", "wrong");
    assert!(scratch.agent().ask_rollback("1").unwrap().queued);
    scratch.agent().start("1", &quiet()).unwrap();
    assert!(scratch.has("wrong.js"));

    assert!(scratch.queued_for_agent().contains("rolled back task 1, which changed wrong.js"));
    assert!(!scratch.has("wrong.js"));
    assert_eq!(scratch.task("1").state, TaskState::InProgress);
    assert!(!is_flagged(&scratch, "1", FlagKind::NoBackup));
}

/// The agent asked to roll task 1 back, and went on writing.
fn late_rollback() -> Site {
    let scratch = planned();
    work(&scratch, "1", &[("wrong.js", "wrong")]);
    scratch.agent().ask_rollback("1").unwrap();
    scratch.write("later.js", "later");
    assert!(matches!(scratch.project().inbox().unwrap()[0].subject, Subject::Rollback { .. }));
    assert!(scratch.has("wrong.js"));
    scratch
}

#[test]
fn a_late_rollback_waits_for_the_leads_answer() {
    for approved in [true, false] {
        let scratch = late_rollback();
        let project = scratch.project();
        let id = project.inbox().unwrap()[0].request.id;
        if approved { project.approve(id, None) } else { project.reject(id, None) }.unwrap();
        assert_eq!((scratch.has("wrong.js"), scratch.has("later.js")), (!approved, true));
        assert_eq!(scratch.plan()["tasks"][0]["passes"], !approved);
    }
}

#[test]
fn a_request_to_roll_back_closes_when_the_lead_does_it_directly() {
    let scratch = late_rollback();
    scratch.restore(&task("1"));
    assert!(scratch.project().inbox().unwrap().is_empty());
}

#[test]
fn a_backup_by_receipt_is_taken_only_of_the_tree_that_was_meant() {
    let scratch = planned();
    assert_eq!(scratch.agent().create_backup(Some("in time"), &quiet()).unwrap().id, None);
    assert_eq!(scratch.ids().len(), 1);
    scratch.agent().create_backup(Some("late"), &quiet()).unwrap();
    scratch.write("later.js", "later");
    let backups = scratch.project().backups().unwrap();
    assert_eq!(
        backups.iter().map(|it| it.occasion.name.as_deref()).collect::<Vec<_>>(),
        [Some("in time")]
    );
}

#[test]
fn a_task_whose_start_was_taken_in_late_is_flagged_as_having_no_backup() {
    let scratch = planned();
    scratch.agent().start("1", &quiet()).unwrap();
    scratch.write("one.js", "1");
    scratch.agent().verify("1", &quiet()).unwrap();
    assert!(is_flagged(&scratch, "1", FlagKind::NoBackup));
}

#[test]
fn a_task_is_not_charged_with_the_next_ones_work_when_both_are_taken_in_late() {
    let scratch = planned();
    scratch.lead().start("1", &quiet()).unwrap();
    scratch.write("one.js", "1");
    scratch.agent().verify("1", &quiet()).unwrap();
    scratch.agent().start("2", &quiet()).unwrap();
    scratch.write("two.js", "// TODO: write this\n");
    assert!(!changes(&scratch, "1").contains(&"two.js".to_owned()));
    assert!(!is_flagged(&scratch, "1", FlagKind::Placeholder));
    assert!(is_flagged(&scratch, "1", FlagKind::NoBackup));
}

#[test]
fn a_placeholder_in_a_tasks_changes_holds_it_until_it_is_gone() {
    let scratch = planned();
    work(&scratch, "1", &[("one.js", "// TODO: write this\n")]);
    assert_eq!(scratch.task("1").proof, Proof::Claimed);
    assert!(is_flagged(&scratch, "1", FlagKind::Placeholder));
    scratch.write("one.js", "written();\n");
    scratch.lead().verify("1", &quiet()).unwrap();
    assert_eq!(scratch.task("1").proof, Proof::Proven);
}
