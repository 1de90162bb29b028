use std::fs;

use serde_json::json;

use super::*;

#[test]
fn every_shape_gives_its_tasks_and_features() {
    let counts = SHAPES.map(open).map(|file| {
        let Plan { tasks, features, .. } = file.plan();
        (tasks.len(), tasks.iter().filter(|task| task.passed).count(), features.len())
    });
    assert_eq!(
        counts,
        [(3, 1, 2), (2, 1, 2), (2, 0, 0), (2, 1, 0), (3, 0, 2), (3, 2, 2), (2, 1, 0)]
    );
}

#[test]
fn p0g_fields_are_read() {
    let plan = open(P0G).plan;
    assert_eq!((plan.name.as_str(), plan.has_vision), ("Plant diary", true));
    let photo = plan.task("3").unwrap();
    assert_eq!((photo.title.as_str(), photo.description.as_str()), ("Store a photo", ""));
    assert_eq!(photo.blocker_reason.as_deref(), Some("No size limit was given"));
    assert_eq!(plan.moscow_of(photo), Some(Moscow::Could));
    assert_eq!(plan.features[1].depends_on, ["1".into()]);

    let plan = open(TASKER).plan;
    assert_eq!(plan.tasks[0].check.as_deref(), Some("sh tests/model.sh"));
    assert_eq!((&plan.tasks[1].check, &plan.tasks[1].depends_on), (&None, &vec!["T-001".into()]));
    assert_eq!(plan.features[0].depends_on, []);
}

#[test]
fn prose_never_becomes_a_check() {
    assert_eq!(open(PHASES).plan().tasks[0].check, None);
    let plan = open(STORIES).plan;
    assert_eq!((plan.check, plan.check_candidates.len()), (None, 2));
}

#[test]
fn spellings_of_ids_keys_and_marks_read_the_same() {
    let file = open(
        r#"{"Tasks": [
            {"ID": 3.0, "Title": "a", "Passes": "TRUE", "Priority": "Must Have"},
            {"id": "4", "title": "b", "STATUS": "In-Progress", "DependsOn": "3"},
            null,
            {"id": 5, "title": "c", "passes": 1, "status": "partial", "depends_on": [3, "3.0", 4.0]}
        ]}"#,
    );
    let tasks = &file.plan().tasks;
    assert_eq!(ids(&file), ["3", "4", "5"]);
    assert!(tasks[0].passed && tasks[1].in_progress && tasks[2].passed && !tasks[2].in_progress);
    assert_eq!(tasks[0].moscow, Some(Moscow::Must));
    assert_eq!(tasks[1].depends_on, ["3".into()]);
    assert_eq!(tasks[2].depends_on, ["3".into(), "4".into()]);
}

#[test]
fn every_task_can_be_named() {
    assert_eq!(ids(&open(BARE)), ["create-the-plant-table", "list-the-plants"]);
    assert_eq!(ids(&of(json!([{"id": 1}, {"id": "1"}, {"id": 1}]))), ["1", "1#2", "1#3"]);
}

#[test]
fn requirements_and_features_are_tasks_only_when_they_carry_a_done_mark() {
    let count = |value| of(value).plan().tasks.len();
    assert_eq!(count(json!({"user_stories": [{"id": "US-1", "as_a": "owner"}]})), 0);
    assert_eq!(count(json!({"user_stories": [{"id": "US-1", "passes": false}]})), 1);
    assert_eq!(count(json!({"userStories": [{"id": "US-1"}], "tasks": []})), 0);
    assert_eq!(count(json!({"features": [{"id": 1, "status": "pending"}]})), 1);
    let phased =
        json!({"project_name": "a", "status": "planning", "features": [{"status": "pending"}]});
    assert_eq!(count(phased), 0);
    assert_eq!(count(json!({"prd": {"stories": [{"id": 1}]}})), 1);
    assert_eq!(count(json!({"features": [{"id": 1, "tasks": [{"id": 2}, {"id": 3}]}]})), 2);
}

#[test]
fn any_json_opens() {
    for text in ["null", "7", "{}", r#"{"tasks": 3}"#, r#"{"roadmap": ["soon"]}"#] {
        assert!(!open(text).has_task_list(), "{text}");
    }
    assert_eq!(PlanFile::parse("prd.json", "{").unwrap_err().code, Code::PlanDamaged);
}

#[test]
fn plans_are_found_in_their_usual_places() {
    let root = tempfile::tempdir().unwrap();
    let paths = ["prd.json", "scripts/ralph/prd.json", ".agents/tasks/prd-a.json"].map(Path::new);
    for path in paths {
        files::replace_cache(&root.path().join(path), b"[]").unwrap();
    }
    assert_eq!(locate(root.path()).collect::<Vec<_>>(), paths);
}

#[test]
fn public_plans_have_the_counts_on_record() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/plans/public");
    let Ok(sources) = fs::read_to_string(folder.join("SOURCES.tsv")) else {
        return eprintln!("skipped: {} is missing", folder.display());
    };
    for row in sources.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let tasks = PlanFile::read(&folder.join(row[0])).unwrap().unwrap().plan.tasks;
        let passed = tasks.iter().filter(|task| task.passed).count();
        assert_eq!([tasks.len(), passed].map(|count| count.to_string()), row[5..7], "{}", row[0]);
    }
}
