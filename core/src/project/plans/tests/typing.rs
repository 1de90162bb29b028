use super::*;
use crate::project::{PlaceWritten, PlanPlace};

fn write(scratch: &Scratch, place: &PlanPlace, value: Value, base: Value) -> PlaceWritten {
    scratch.lead().write_place(place, value, base, false).unwrap()
}

#[test]
fn a_field_that_somebody_else_changed_is_left_alone_and_handed_back() {
    let scratch = chain();
    let title = PlanPlace::Field { card: task("1"), field: "title".into() };
    set(&scratch.agent(), "2", json!({"title": "Second"}));
    assert!(write(&scratch, &title, json!("Uno"), json!("One")).saved);

    set(&scratch.agent(), "1", json!({"title": "First"}));
    let before = scratch.read("prd.json");
    let written = write(&scratch, &title, json!("Eins"), json!("Uno"));
    assert_eq!((written.saved, written.held), (false, json!("First")));
    assert_eq!(scratch.read("prd.json"), before);
}

#[test]
fn numbers_that_a_float_cannot_hold_keep_their_digits() {
    let scratch = chain();
    let text = r#"{"tasks": [], "own": [9007199254740993, 9007199254740992, 1.0, "old"]}"#;
    scratch.write("prd.json", text);
    scratch.project().accept_plan().unwrap();
    let rounded = |word| json!([9007199254740992_u64, 9007199254740992_u64, 1, word]);
    let place = PlanPlace::Path { within: None, path: vec!["own".into()] };
    assert!(write(&scratch, &place, rounded("new"), rounded("old")).saved);
    assert_eq!(scratch.read("prd.json"), text.replace("old", "new"));
}

#[test]
fn text_that_clashes_is_refused_until_the_lead_insists_and_then_keeps_the_other_changes() {
    let scratch = chain();
    let base = scratch.read("prd.json");
    set(&scratch.agent(), "1", json!({"title": "First"}));
    set(&scratch.agent(), "2", json!({"title": "Second"}));
    let write = |insist| {
        let text = base.replace("\"One\"", "\"Uno\"");
        scratch.lead().write_place(&PlanPlace::Text, text.into(), base.as_str().into(), insist)
    };
    assert_eq!(write(false).unwrap_err().code, Code::Conflict);

    write(true).unwrap();
    let tasks = scratch.agent().status().unwrap().tasks;
    assert_eq!([&tasks[0].title, &tasks[1].title], ["Uno", "Second"]);
}

#[test]
fn a_card_offers_the_fields_that_no_other_editor_covers() {
    let scratch = Scratch::with_tasks(json!([
        {"id": 1, "title": "One", "passes": false, "context": "a", "notes": "b", "hours": 3},
    ]));
    let others = scratch.lead().card(&task("1")).unwrap().others;
    assert_eq!(others, [("notes".into(), json!("b")), ("hours".into(), json!(3))]);
}

#[test]
fn a_task_with_no_id_keeps_its_name_while_it_is_reworded() {
    let scratch = Scratch::with_tasks(json!([{"title": "Sow", "passes": false}]));
    let before = scratch.read("prd.json");
    let title = PlanPlace::Field { card: task("sow"), field: "title".into() };
    let first = write(&scratch, &title, json!("Sow se"), json!("Sow"));
    let second = write(&scratch, &title, json!("Sow seeds"), first.held);
    assert_eq!(scratch.lead().task("sow").unwrap().task.title, "Sow seeds");

    scratch.lead().edit_plan(&[second.undo, first.undo].concat()).unwrap();
    assert_eq!(scratch.read("prd.json"), before);
}

#[test]
fn a_spell_of_typing_is_one_event_and_every_save_a_revision() {
    let scratch = chain();
    let title = PlanPlace::Field { card: task("1"), field: "title".into() };
    let counts = || (scratch.project().recent().unwrap().events.len(), authors(&scratch).len());
    let (events, revisions) = counts();
    write(&scratch, &title, json!("One m"), json!("One"));
    write(&scratch, &title, json!("One more"), json!("One m"));
    assert_eq!(counts(), (events + 1, revisions + 2));
}
