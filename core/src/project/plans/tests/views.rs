use super::*;
use crate::project::{GraphQuery, PlanPlace};

#[test]
fn the_board_has_a_card_for_each_feature_and_each_task_without_one() {
    let scratch = Scratch::new();
    scratch.write_plan(&json!({
        "features": [{"id": 1, "name": "Photos", "priority": "must-have"}],
        "tasks": [
            {"id": 1, "feature_id": 1, "title": "Store", "passes": true},
            {"id": 2, "feature_id": 1, "title": "Show", "passes": false, "dependencies": [9]},
            {"id": 3, "title": "Loose", "passes": false},
        ],
    }));
    let columns = scratch.lead().board().unwrap().columns;
    let counts: Vec<_> = columns.iter().map(|it| (it.cards.len(), it.tally.total)).collect();
    assert_eq!(counts, [(1, 2), (0, 0), (0, 0), (0, 0), (1, 1)]);
    assert_eq!(columns[0].cards[0].problems[0].card, Some(task("2")));
    assert_eq!(columns[4].cards[0].card, task("3"));
}

#[test]
fn the_graph_shows_what_a_blocked_task_holds_up() {
    let scratch = chain();
    scratch.agent().block("1", "No key").unwrap();
    let graph = scratch.lead().graph(&GraphQuery::default()).unwrap();
    let held: Vec<_> = graph.nodes.iter().map(|node| (node.held_up, node.holds_up)).collect();
    assert_eq!(held, [(false, Some(2)), (true, None), (true, None)]);
    assert_eq!(graph.critical_path.len(), 3);

    let near = GraphQuery { focus: Some("3".into()), depth: Some(1), feature: None };
    let nodes = scratch.lead().graph(&near).unwrap().nodes;
    assert_eq!(nodes.iter().map(|node| node.task.id.as_str()).collect::<Vec<_>>(), ["2", "3"]);
}

#[test]
fn a_damaged_plan_shows_its_last_good_sections_and_can_be_mended_as_text() {
    let scratch = chain();
    let good = scratch.read("prd.json");
    scratch.write("prd.json", "{,}");
    let prd = scratch.lead().prd().unwrap();
    let damaged = scratch.lead().plan_text().unwrap();
    assert_eq!((&*damaged, &prd.sections[0].part.value), ("{,}", &json!("Diary")));
    assert!(scratch.project().plan_damage().unwrap().unwrap().repairable);

    let text = good.replace("Diary", "Journal");
    scratch.lead().write_place(&PlanPlace::Text, text.into(), damaged.into(), false).unwrap();
    assert_eq!(scratch.agent().status().unwrap().name, "Journal");
}
