use super::*;

#[test]
fn a_field_changed_meanwhile_is_a_conflict_and_any_other_merges() {
    let scratch = chain();
    let expecting = |title: &str| Edit::Change {
        card: task("1"),
        fields: Patch { title: Some("Mine".into()), ..Patch::default() },
        expected: Patch { title: Some(title.into()), ..Patch::default() },
    };
    scratch.rewrite_plan(|plan| plan["tasks"][0]["title"] = json!("Theirs"));
    assert_eq!(scratch.lead().edit_plan(&[expecting("One")]).unwrap_err().code, Code::Conflict);
    scratch.rewrite_plan(|plan| plan["tasks"][0]["check"] = json!("ls other"));
    scratch.lead().edit_plan(&[expecting("Theirs")]).unwrap();
    let entry = &scratch.plan()["tasks"][0];
    assert_eq!([&entry["title"], &entry["check"]], ["Mine", "ls other"]);
}

#[test]
fn undo_leaves_what_others_changed_since() {
    let scratch = chain();
    let removed =
        scratch.lead().edit_plan(&[Edit::Delete { card: task("2"), force: true }]).unwrap();
    set(&scratch.agent(), "1", json!({"title": "Renamed"}));
    scratch.lead().edit_plan(&removed.undo).unwrap();
    let tasks = &scratch.plan()["tasks"];
    assert_eq!([&tasks[0]["title"], &tasks[1]["title"]], ["Renamed", "Two"]);
    assert_eq!(tasks[2]["dependencies"], json!([2]));
    assert!(scratch.project().plan_damage().unwrap().is_none());
}

#[test]
fn a_new_task_does_not_inherit_the_record_of_a_removed_one() {
    let scratch = Scratch::with_tasks(json!([
        {"id": 1, "title": "Open", "passes": false},
        {"id": 2, "title": "Adopted", "passes": true},
    ]));
    scratch.lead().edit_plan(&[Edit::Delete { card: task("2"), force: false }]).unwrap();
    let fields = Patch { title: Some("New".into()), ..Patch::default() };
    let added = scratch.lead().edit_plan(&[Edit::AddTask { id: None, fields }]).unwrap().added;
    assert_eq!(added, [task("2")]);
    in_call(&scratch, || scratch.rewrite_plan(|plan| plan["tasks"][1]["passes"] = json!(true)));
    assert!(!scratch.task("2").done);
}

#[test]
fn an_edit_that_changes_nothing_leaves_no_revision() {
    let scratch = chain();
    for workspace in [scratch.lead(), scratch.agent()] {
        assert_eq!(set(&workspace, "1", json!({"title": "One"})).changes, []);
    }
    assert_eq!(authors(&scratch).len(), 1);
}
