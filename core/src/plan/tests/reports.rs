use serde_json::json;

use super::*;

fn codes(file: &PlanFile) -> Vec<String> {
    file.lint().iter().map(|problem| problem.code.to_string()).collect()
}

#[test]
fn sound_plans_have_no_errors() {
    for file in SHAPES.map(open) {
        assert!(file.lint().iter().all(|problem| problem.severity == Severity::Warning));
    }
    assert_eq!(codes(&open(P0G)), [""; 0]);
}

#[test]
fn each_fault_has_its_code() {
    let cases = [
        (r#""id": 3,"#, r#""id": "2","#, "duplicate_id"),
        (
            r#"[1], "verification_cmd": "test"#,
            r#"[9], "verification_cmd": "test"#,
            "missing_dependency",
        ),
        (r#""dependencies": [],"#, r#""dependencies": [2],"#, "cycle"),
        (r#"2, "feature_id": 1"#, r#"2, "feature_id": 7"#, "unknown_feature"),
        (r#""feature_id": 2"#, r#""feature_id": 1"#, "feature_without_tasks"),
        (r#""passes": true"#, r#""passes": true, "status": "partial""#, "done_marks_disagree"),
        (r#""passes": true"#, r#""passes": "nearly""#, "unknown_mark"),
        (r#""passes": true"#, r#""passes": true, "passes": true"#, "duplicate_key"),
        ("sh tests/list.sh", "if true; then 'a", "invalid_check"),
        ("sh tests/list.sh", "make || true", "check_never_fails"),
        (r#""type": "modify", "#, "", "missing_field"),
        (r#""type": "modify""#, r#""type": "tweak""#, "invalid_field"),
        (r#""tasks": ["#, r#""tasks": [null,"#, "stray_entry"),
    ];
    for (good, bad, code) in cases {
        assert_eq!(codes(&open(&P0G.replace(good, bad))), [code]);
    }
    let loose =
        json!({"features": [{"id": 1, "priority": "wont"}], "tasks": [{"id": 1}, {"title": "a"}]});
    assert_eq!(codes(&of(loose)), ["missing_id", "task_without_feature", "task_without_feature"]);
    assert_eq!(codes(&open("{}")), ["no_tasks"]);
}

#[test]
fn a_must_that_waits_for_a_could_is_named() {
    let file =
        of(json!([{"id": 1, "priority": "low"}, {"id": 2, "priority": "P0", "dependsOn": [1]}]));
    assert_eq!(file.lint()[0].message, "Task 2 (Must) depends on task 1, which is a Could.");
}

#[test]
fn a_diff_names_cards_and_fields() {
    let old = open(P0G);
    let new = edit(
        &old,
        json!([
            {"op": "delete", "card": task("3")},
            {"op": "add_task", "id": "9", "fields": {"title": "Water"}},
            {"op": "change", "card": feature("1"), "fields": {"criteria": ["A new plant is listed", "Fast"]}},
            {"op": "set", "path": ["vision", "elevator_pitch"], "value": "Water less"},
        ]),
    );
    let changes = old.changes_to(&new);
    assert_eq!(
        summarise(&changes),
        "Added task 9; removed task 3; changed acceptance_criteria of feature 1; changed vision.elevator_pitch"
    );
    let criteria = &changes[1].fields[0];
    assert_eq!((criteria.before.as_deref(), criteria.after.as_deref()), (None, Some("Fast")));
    assert_eq!(old.changes_to(&of(old.document.value())), []);
}

#[test]
fn the_usual_sections_are_offered_in_the_files_own_keys() {
    let paths = |text| {
        let sections = open(text).sections();
        sections
            .iter()
            .map(|section| json::show_path(&section.part.path))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        paths(P0G),
        "project.name vision.elevator_pitch vision.problem_statement vision.target_users \
         vision.success_metrics user_stories constraints risks project.version project.status"
    );
    assert_eq!(
        paths(STORIES),
        "project description problemStatement targetUsers successMetrics constraints risks branchName qualityGates"
    );
    assert_eq!(paths(BARE), "");
}

#[test]
fn filling_in_every_section_leaves_the_tasks() {
    for file in SHAPES.map(open) {
        let fill = |section: &Section| match &section.part.form {
            Form::List { blank, .. } => {
                json!({"op": "insert", "path": section.part.path, "value": blank})
            }
            _ => json!({"op": "set", "path": section.part.path, "value": "Text"}),
        };
        let filled = edit(&file, file.sections().iter().filter(|s| !s.present).map(fill).collect());
        assert!(filled.sections().iter().all(|section| section.present));
        assert_eq!(filled.plan.tasks, file.plan.tasks);
    }
}

#[test]
fn exported_text_is_never_markup() {
    let file = of(json!({
        "name": "<b>A</b>",
        "risks": [{"risk": "# One\n![x](y)", "mitigation": "1. Two"}],
        "tasks": [{"id": 1, "title": "[a](b)", "check": "echo `date`\nmake"}],
    }));
    assert_eq!(
        file.markdown(|_| (true, "proven".into())),
        "# &lt;b&gt;A&lt;/b&gt;\n\n## Risks\n\n- \\# One !\\[x\\](y)\n  - **Mitigation:** 1\\. Two\n\n\
         ## Tasks\n\n- [x] **1** \\[a\\](b) (proven)\n  - Check: `` echo `date` ⏎ make ``\n"
    );
}

#[test]
fn wreckage_is_told_from_editing() {
    let good = open(P0G);
    let tasks = good.document.value()["tasks"].clone();
    let cause = |value: Value| of(value).damage_since(Some(&good)).unwrap();
    assert_eq!(cause(json!({})), "prd.json was emptied.");
    assert_eq!(cause(json!({"project": "Plant diary"})), "prd.json has lost its list of tasks.");
    for flat in [tasks[1].clone(), json!({"tasks": [tasks[1]]})] {
        assert_eq!(cause(flat), "prd.json holds a single task in place of the plan.");
    }
    assert_eq!(cause(tasks), "prd.json holds only the tasks of the plan.");
    for other in SHAPES {
        assert_eq!(open(other).damage_since(Some(&good)), None);
    }
    assert!(open(include_str!("shapes/damaged-flattened.json")).is_one_task());
    let wrecked = |text: &str| is_wreckage(&PlanFile::parse("prd.json", text).unwrap_err());
    assert_eq!(["", "\0\0", &P0G[..99], "{,}"].map(wrecked), [true, true, true, false]);
}

#[test]
fn waiting_passes_through_features() {
    let plan = open(P0G).plan;
    let graph = Graph::of(&plan);
    assert_eq!(graph.dependents(0), [1, 2]);
    assert_eq!(graph.held_up_by(&[1], |_| true), [2]);
    assert_eq!(graph.critical_path(|_| true), [0, 1, 2]);
    assert_eq!(graph.critical_path(|task| task == 2), [0; 0]);
}
