use serde_json::json;

use super::*;

fn marked(file: &PlanFile, id: &str, marks: impl IntoIterator<Item = Mark>) -> PlanFile {
    let edits: Vec<_> = marks.into_iter().map(|mark| Edit::mark(&id.into(), mark)).collect();
    file.apply(&edits).unwrap().file
}

fn raw(file: &PlanFile, card: Card) -> Value {
    file.entry(&card).unwrap().value()
}

fn moved(file: &PlanFile, card: &Card, to: Value) -> PlanFile {
    edit(file, json!([{"op": "change", "card": card, "fields": {"moscow": to}}]))
}

#[test]
fn a_pass_is_written_in_the_files_own_words() {
    let passed = |text, id| marked(&open(text), id, [Mark::Passed]).document.text().to_owned();
    assert_eq!(passed(STORIES, "US-002"), STORIES.replace("false", "true"));
    assert_eq!(passed(TASKER, "T-002"), TASKER.replace("pending", "done"));
    assert_eq!(passed(MAPS, "plant_photo"), MAPS.replace("false", "true"));
    assert_eq!(passed(r#"[{"id":1,"Status":"TODO"}]"#, "1"), r#"[{"id":1,"Status":"DONE"}]"#);
    assert_eq!(passed(r#"[{"id":1,"done":"No"}]"#, "1"), r#"[{"id":1,"done":"Yes"}]"#);
}

#[test]
fn every_mark_reads_back_in_every_shape() {
    for file in SHAPES.map(open) {
        let id = ids(&file)[1];
        let after = |marks: &[Mark]| marked(&file, id, marks.to_vec()).plan.tasks[1].clone();
        let block = Mark::Blocked("No key".into());
        assert!(after(&[Mark::Passed]).passed && !after(&[Mark::Passed, Mark::NotPassed]).passed);
        assert_eq!(after(std::slice::from_ref(&block)).blocker_reason.unwrap(), "No key");
        assert!(!after(&[block.clone(), Mark::Passed]).blocked);
        assert!(after(&[Mark::Skipped]).skipped);
        let undone = marked(&file, id, [block, Mark::Unblocked, Mark::Skipped, Mark::Unskipped]);
        assert_eq!(undone.document.text(), file.document.text());
    }
}

#[test]
fn a_new_task_is_shaped_like_the_others() {
    let add = |text, fields| edit(&open(text), json!([{"op": "add_task", "fields": fields}]));
    let fields = json!({"title": "Water", "feature": 1, "depends_on": ["2"], "check": "make"});
    assert_eq!(
        add(P0G, fields).entry(&task("4")).unwrap().value().to_string(),
        r#"{"id":4,"feature_id":1,"description":"Water","type":"create","passes":false,"dependencies":[2],"verification_cmd":"make"}"#
    );
    assert_eq!(
        raw(&add(STORIES, json!({"title": "Water", "depends_on": ["US-001"]})), task("US-003")),
        json!({"id": "US-003", "title": "Water", "acceptanceCriteria": [], "priority": 3, "passes": false, "dependsOn": ["US-001"]})
    );
    assert_eq!(
        raw(&add(TASKER, json!({"title": "Water", "check": "make"})), task("T-003")),
        json!({"id": "T-003", "title": "Water", "dependencies": [], "verification": {"cmd": "make"}, "status": "pending"})
    );
    assert_eq!(
        ids(&add(PHASES, json!({"title": "a", "feature": "phase-1"}))),
        ["1.1", "1.2", "1.3", "2.1"]
    );
    assert_eq!(
        raw(&add(MAPS, json!({"title": "Water it"})), task("water_it")),
        json!({"name": "Water it", "completed": false})
    );
    assert_eq!(
        raw(&add(BARE, json!({"title": "Water"})), task("water")),
        json!({"description": "Water", "steps": [], "passes": false})
    );
}

#[test]
fn adding_a_task_and_removing_it_gives_the_same_bytes() {
    for file in SHAPES.map(open) {
        let fields = Patch { title: Some("Water".into()), ..Patch::default() };
        let Applied { file: longer, added } =
            file.apply(&[Edit::AddTask { id: None, fields }]).unwrap();
        let removed = edit(&longer, json!([{"op": "delete", "card": added[0]}]));
        assert_eq!(removed.document.text(), file.document.text());
    }
}

#[test]
fn a_whole_plan_is_built_in_one_batch() {
    let file = edit(
        &PlanFile::new("prd.json", "Plants").unwrap(),
        json!([
            {"op": "add_feature", "fields": {"title": "List", "moscow": "could"}},
            {"op": "add_task", "fields": {"title": "Second", "feature": "1", "depends_on": ["2"]}},
            {"op": "add_task", "fields": {"title": "First", "feature": "1"}},
            {"op": "set_phase", "word": "ready_for_execution"},
        ]),
    );
    let value = file.document.value();
    assert_eq!(
        value["features"][0],
        json!({"id": 1, "name": "List", "priority": "nice-to-have", "acceptance_criteria": []})
    );
    assert_eq!(value["tasks"][0]["dependencies"], json!([2]));
    assert_eq!(value["tasks"][1]["description"], "First");
    assert_eq!(value["project"]["status"], "ready_for_execution");
}

#[test]
fn a_card_moves_in_the_files_own_scale() {
    let (p0g, tasker, stories) = (open(P0G), open(TASKER), open(STORIES));
    assert_eq!(
        moved(&p0g, &feature("1"), json!("should")).document.text(),
        P0G.replace("must-", "should-")
    );
    assert_eq!(
        raw(&moved(&tasker, &feature("F-002"), json!("should")), feature("F-002"))["priority"],
        "v2"
    );
    let story = raw(&moved(&stories, &task("US-001"), json!("must")), task("US-001"));
    assert_eq!((&story["priority"], &story["moscow"]), (&json!(1), &json!("must")));
    for (file, card) in [(p0g, feature("1")), (tasker, feature("F-001")), (stories, task("US-001"))]
    {
        let home = json!(file.plan.fields(&card).moscow);
        for to in [json!("wont"), json!(null), json!("could")] {
            let away = moved(&file, &card, to.clone());
            assert_eq!(json!(away.plan.fields(&card).moscow), to);
            assert_eq!(moved(&away, &card, home.clone()).document.text(), file.document.text());
        }
    }
}

#[test]
fn a_cycle_is_refused_by_name() {
    let link =
        |card: Card, on| try_edit(&open(P0G), json!([{"op": "link", "card": card, "on": on}]));
    let message = |card, on| link(card, on).unwrap_err().message;
    assert_eq!(message(task("1"), "2"), "That would make a cycle: 1 → 2 → 1.");
    assert_eq!(message(task("1"), "1"), "That would make a cycle: 1 → 1.");
    assert!(message(task("2"), "3").contains("2 → 3 → feature 2 → feature 1 → 2"));
    assert_eq!(link(feature("1"), "2").unwrap_err().code, Code::Cycle);
    assert_eq!(link(task("1"), "9").unwrap_err().code, Code::NotFound);
}

#[test]
fn a_cycle_that_was_there_does_not_stop_other_edits() {
    let file =
        of(json!([{"id": 1, "dependencies": [2, 9]}, {"id": 2, "dependencies": [1]}, {"id": 3}]));
    let file = edit(&file, json!([{"op": "link", "card": task("1"), "on": "3"}]));
    assert_eq!(raw(&file, task("1"))["dependencies"], json!([2, 9, 3]));
}

#[test]
fn removing_what_others_need_says_so_first() {
    let delete = |text, card: Card, force| {
        try_edit(&open(text), json!([{"op": "delete", "card": card, "force": force}]))
    };
    assert_eq!(
        delete(P0G, task("1"), false).unwrap_err().message,
        "Task 1 is still needed by task 2, task 3."
    );
    assert!(
        delete(P0G, task("1"), true)
            .unwrap()
            .plan
            .tasks
            .iter()
            .all(|task| task.depends_on.is_empty())
    );
    assert_eq!(delete(P0G, feature("2"), true).unwrap().plan.tasks[2].feature, None);
    assert_eq!(
        raw(&delete(TASKER, task("T-002"), false).unwrap(), task("T-001"))["blocks"],
        json!([])
    );
    assert_eq!(delete(PHASES, feature("phase-1"), false).unwrap_err().code, Code::Refused);
    assert_eq!(ids(&delete(PHASES, feature("phase-1"), true).unwrap()), ["2.1"]);
}

#[test]
fn only_a_change_to_the_same_field_conflicts() {
    let change = |field: &str, from, to| json!([{"op": "change", "card": task("2"), "fields": {field: to}, "expected": {field: from}}]);
    let theirs = edit(&open(P0G), change("title", "List the plants", "Theirs"));
    assert!(try_edit(&theirs, change("check", "sh tests/list.sh", "make")).is_ok());
    let error = try_edit(&theirs, change("title", "List the plants", "Mine")).unwrap_err();
    assert_eq!(
        error.message,
        r#"Somebody else changed title of task 2 to "Theirs"; yours is "Mine"."#
    );
}

#[test]
fn a_replaced_text_merges_with_what_changed_meanwhile() {
    let theirs = marked(&open(P0G), "2", [Mark::Passed]);
    let text = P0G.replace("Flat owner", "Gardener");
    let merged = edit(&theirs, json!([{"op": "replace_text", "text": text, "expected": P0G}]));
    assert_eq!(merged.document.text(), theirs.document.text().replace("Flat owner", "Gardener"));
}

#[test]
fn the_edits_back_undo_a_batch() {
    let before = open(P0G);
    let after = edit(
        &before,
        json!([
            {"op": "delete", "card": task("1"), "force": true},
            {"op": "add_task", "fields": {"title": "Water"}},
            {"op": "insert", "path": ["risks"], "value": "Drought"},
            {"op": "mark", "id": "3", "mark": "passed"},
        ]),
    );
    let undone = after.apply(&after.edits_to(&before)).unwrap().file;
    assert!(undone.document.root().equals(&before.document.value()));
}

#[test]
fn tasks_are_never_reordered() {
    let moved =
        try_edit(&open(P0G), json!([{"op": "move", "path": ["tasks"], "from": 0, "to": 1}]));
    assert_eq!(moved.unwrap_err().code, Code::Refused);
}

#[test]
fn steps_that_are_objects_stay_objects() {
    let file = of(json!([{"id": 1, "steps": [{"text": "a", "completed": true}]}]));
    let file = edit(
        &file,
        json!([{"op": "change", "card": task("1"), "fields": {"criteria": ["b", "a"]}}]),
    );
    assert_eq!(
        raw(&file, task("1"))["steps"],
        json!([{"text": "b", "completed": false}, {"text": "a", "completed": true}])
    );
}
