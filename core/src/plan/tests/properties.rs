//! Seeded random plans: edits keep every other byte, and no input makes the reader panic.

use fastrand::Rng;
use serde_json::json;

use super::*;
use crate::base::chance::{self, pick};

/// `value` as an erratic writer would lay it out, with odd spellings under keys that mean nothing.
fn scrawl(random: &mut Rng, value: &Value) -> String {
    let space = |random: &mut Rng| pick(random, &["", " ", "\t", "\n", "\r\n    ", "\n\n  "]);
    let odd = [
        "1.50",
        "1E+2",
        "-0",
        r#""\/\u00e9\ud83c\udf31""#,
        "\"한글\"",
        "[ ]",
        "{\n}",
        "12345678901234567890123",
    ];
    let mut parts: Vec<_> = match value {
        Value::Array(items) => items.iter().map(|item| scrawl(random, item)).collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| {
                format!("{}{}:{}", json!(key), space(random), scrawl(random, value))
            })
            .collect(),
        _ => return format!("{}{value}{}", space(random), space(random)),
    };
    if value.get("name").or(value.get("id")).is_some() {
        let extra = format!("\"x-odd\": {}", pick(random, &odd));
        parts.insert(random.usize(..=parts.len()), extra);
    }
    let (open, close) = if value.is_array() { ('[', ']') } else { ('{', '}') };
    let inside = parts.join(&format!(",{}", space(random)));
    format!("{}{open}{inside}{close}{}", space(random), space(random))
}

fn random_plan(random: &mut Rng) -> PlanFile {
    let value = open(pick(random, &SHAPES)).document.value();
    open(&scrawl(random, &value))
}

fn random_text(random: &mut Rng) -> String {
    (0..=random.usize(..4))
        .map(|_| pick(random, &["a", "\"", "\\", "é🌱", "x\ny", "}", "<b>"]))
        .collect()
}

#[test]
fn setting_a_value_changes_its_bytes_and_no_others() {
    let mut random = Rng::with_seed(3);
    for _ in 0..400 {
        let file = random_plan(&mut random);
        let mut node = file.document.root();
        while let Some(child) = random.choice(node.children()) {
            node = child;
        }
        let text = random_text(&mut random);
        let Ok(edited) =
            try_edit(&file, json!([{"op": "set", "path": node.path(), "value": text}]))
        else {
            continue;
        };
        let (old, new) = (file.document.text(), edited.document.get(&node.path()).unwrap());
        assert_eq!(new.value(), text);
        assert_eq!(
            edited.document.text(),
            [&old[..node.span().start], new.raw(), &old[node.span().end..]].concat()
        );
    }
}

#[test]
fn changing_a_task_leaves_the_bytes_around_it_and_its_other_fields() {
    let mut random = Rng::with_seed(4);
    for _ in 0..400 {
        let file = random_plan(&mut random);
        let position = random.usize(..file.plan.tasks.len());
        let card = Card::Task(file.plan.tasks[position].id.clone());
        let text = random_text(&mut random);
        let field = pick(
            &mut random,
            &["title", "description", "context", "check", "criteria", "moscow", "rank"],
        );
        let value = match field {
            "criteria" => json!(["first", text]),
            "moscow" => json!(random.choice(Moscow::ALL)),
            "rank" => json!(random.i32(..)),
            _ => json!(text),
        };
        let edited = edit(&file, json!([{"op": "change", "card": card, "fields": {field: value}}]));

        let new_card = Card::Task(edited.plan.tasks[position].id.clone());
        let mut wanted = file.plan.fields(&card).given();
        wanted.insert(field.to_owned(), value);
        assert_eq!(edited.plan.fields(&new_card).given(), wanted);
        let (old, new) = (file.entry(&card).unwrap(), edited.entry(&new_card).unwrap());
        let (old_text, new_text) = (file.document.text(), edited.document.text());
        assert_eq!(old_text[..old.span().start], new_text[..new.span().start]);
        assert_eq!(old_text[old.span().end..], new_text[new.span().end..]);
        assert_eq!(old.get("x-odd").map(Node::raw), new.get("x-odd").map(Node::raw));
    }
}

fn random_edit(random: &mut Rng, file: &PlanFile) -> Value {
    let cards: Vec<_> = file.cards().map(|(card, _)| card).chain([task("none")]).collect();
    let (card, other) = (&cards[random.usize(..cards.len())], &cards[random.usize(..cards.len())]);
    let text = random_text(random);
    let mark = json!(["started", "passed", "not_passed", {"blocked": text}, "unblocked", "skipped", "unskipped"]);
    match random.usize(..8) {
        0 => json!({"op": "add_task", "fields": {"title": text, "check": text}}),
        1 => json!({"op": "add_feature", "fields": {"title": text, "moscow": "must"}}),
        2 => json!({"op": "delete", "card": card, "force": true}),
        3 => json!({"op": "link", "card": card, "on": other.id()}),
        4 => json!({"op": "unlink", "card": card, "on": other.id()}),
        5 => json!({"op": "change", "card": card, "fields": {"context": text, "criteria": [text]}}),
        _ => json!({"op": "mark", "id": card.id(), "mark": mark[random.usize(..7)]}),
    }
}

#[test]
fn a_batch_means_what_its_edits_mean_one_by_one_and_can_be_undone() {
    let mut random = Rng::with_seed(5);
    for _ in 0..300 {
        let start = random_plan(&mut random);
        let (mut file, mut edits) = (start.clone(), Vec::new());
        for _ in 0..5 {
            let edit = random_edit(&mut random, &file);
            // A batch drops the references to what it deleted only at its end.
            let adds_after_delete = edit["fields"]["title"].is_string()
                && edits.iter().any(|e: &Value| e["op"] == "delete");
            if let Some(next) = try_edit(&file, json!([edit])).ok().filter(|_| !adds_after_delete) {
                file = next;
                edits.push(edit);
            }
        }
        let batch = edit(&start, json!(edits));
        assert_eq!(
            (&batch.plan.tasks, &batch.plan.features),
            (&file.plan.tasks, &file.plan.features),
            "{edits:?}"
        );
        let undone = batch.apply(&batch.edits_to(&start)).unwrap().file;
        assert_eq!(undone.changes_to(&start), [], "{edits:?}");
    }
}

/// `BALLAST_ROUNDS` makes it longer.
#[test]
fn no_damage_to_a_file_makes_anything_panic() {
    let values = [
        "null",
        "[]",
        "{}",
        "\"\"",
        "-1",
        "1e999",
        "true",
        "[[]]",
        "[{}]",
        "{\"id\":{}}",
        "\"\\ud800\"",
        "\"1\"",
    ];
    let keys = [
        "id",
        "tasks",
        "features",
        "phases",
        "prd",
        "project",
        "vision",
        "status",
        "blocks",
        "passes",
        "verification",
        "",
    ];
    let mut random = chance::seeded();
    for _ in 0..chance::rounds(600) {
        let good = open(pick(&mut random, &SHAPES));
        let mut bytes = good.bytes().into_owned();
        for _ in 0..=random.usize(..4) {
            let Ok(file) = PlanFile::parse("prd.json", &*bytes) else { break };
            let mut node = file.document.root();
            while let Some(child) = random.choice(node.children()).filter(|_| random.u8(..5) > 0) {
                node = child;
            }
            if random.u8(..6) == 0 || !bytes.is_ascii() {
                bytes = chance::mangle(&mut random, &bytes, &values);
                continue;
            }
            let value = pick(&mut random, &values);
            let (range, new): (_, Vec<u8>) = match random.u8(2..12) {
                2..6 => (node.span(), value.into()),
                _ => (
                    node.span(),
                    format!("{{\"{}\": {}}}", pick(&mut random, &keys), node.raw()).into(),
                ),
            };
            bytes.splice(range, new);
        }
        let Ok(file) = PlanFile::parse("prd.json", &*bytes) else { continue };
        assert_eq!(*file.bytes(), bytes);
        assert_eq!(Layout::of(&file.plan, |_| true).nodes.len(), file.plan.tasks.len());
        let _ = (
            file.lint(),
            file.markdown(|_| (false, String::new())),
            file.damage_since(Some(&good)),
        );
        let _ = (summarise(&good.changes_to(&file)), file.apply(&file.edits_to(&good)));
        let mut moved = Goalposts::moved(&good, &file.plan, |_| false);
        moved.settle(&file.plan);
        let _ =
            (moved.changes(&file), moved.put_back(&file), additions("new", bytes.clone(), "tasks"));
        let _ = try_edit(&file, (0..2).map(|_| random_edit(&mut random, &file)).collect());
    }
}

#[test]
fn many_inserts_at_once_give_what_they_give_one_by_one() {
    let mut random = chance::seeded();
    let start = of(json!({"tasks": [], "notes": ["a", "b", "c"]}));
    for _ in 0..chance::rounds(200) {
        let insert = |value: i32| {
            let index = Some(random.usize(..9)).filter(|index| *index < 8);
            Edit::Insert { within: None, path: vec!["notes".into()], index, value: value.into() }
        };
        let edits: Vec<_> = (0..4).map(insert).collect();
        let singly = edits.chunks(1).fold(start.clone(), |file, edit| file.force(edit).unwrap());
        assert_eq!(
            start.force(&edits).unwrap().document.value(),
            singly.document.value(),
            "{edits:?}"
        );
    }
}
