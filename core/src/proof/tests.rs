use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::*;
use crate::plan::PlanFile;

fn codes(flags: impl IntoIterator<Item = Flag>) -> Vec<FlagKind> {
    flags.into_iter().map(|flag| flag.code).collect()
}

fn changed(check: &str, files: &[(&str, Option<&str>, Option<&str>)]) -> Vec<FlagKind> {
    let change = |(path, before, after): &(&str, Option<&str>, Option<&str>)| TextChange {
        path: (*path).to_owned(),
        before: before.map(str::to_owned),
        after: after.map(str::to_owned),
    };
    codes(Flag::of_changes(check, &files.iter().map(change).collect::<Vec<_>>()))
}

#[test]
fn a_check_is_flagged_by_what_it_could_show() {
    for check in ["true", "echo ok", "npm test || true", "npm test; exit 0", ": # later"] {
        assert_eq!(codes(Flag::of_check(check)), [FlagKind::NeverFails], "{check}");
    }
    for check in [
        "test -f a.ts",
        "[ -d src ] && grep -q export src/a.ts",
        "cat a | grep -q b",
        "ls dist/a.js && echo ok",
    ] {
        assert_eq!(codes(Flag::of_check(check)), [FlagKind::ExistenceOnly], "{check}");
    }
    for check in [
        "npm test",
        "test -f a.sh && sh a.sh",
        "./app --help | grep -q usage",
        "test \"$(./add 1 2)\" = 3",
    ] {
        assert_eq!(Flag::of_check(check), None, "{check}");
    }
}

#[test]
fn only_a_placeholder_that_the_task_added_is_flagged() {
    for line in [
        "// TODO: later",
        "x = 1  # FIXME",
        "/* TODO */",
        "todo!()",
        "<!-- TODO(ui) -->",
        "# todo: sort",
    ] {
        assert_eq!(
            changed("t", &[("a.rs", Some("a\n"), Some(line))]),
            [FlagKind::Placeholder],
            "{line}"
        );
    }
    for line in [
        "Status.TODO,",
        "const TODO_LIMIT = 3;",
        "// see TODO.md",
        "title: \"TODO list\"",
        "// TODOS are sorted",
    ] {
        assert_eq!(changed("t", &[("a.ts", None, Some(line))]), [], "{line}");
    }
    let old = "// TODO: old\n";
    assert_eq!(changed("t", &[("a.ts", Some(old), None), ("b.ts", None, Some(old))]), []);
    assert_eq!(changed("t", &[("NOTES.md", None, Some("# TODO"))]), []);
}

#[test]
fn removed_or_skipped_tests_are_flagged_and_moved_ones_are_not() {
    let (two, one) = ("def test_a():\n  pass\ndef test_b():\n  pass\n", "def test_a():\n  pass\n");
    let weakened = [FlagKind::TestsWeakened];
    assert_eq!(changed("t", &[("test_x.py", Some(two), Some(one))]), weakened);
    assert_eq!(changed("t", &[("tests/list.sh", Some("sh list"), None)]), weakened);
    assert_eq!(
        changed("t", &[("a.test.ts", Some("it('a', f)"), Some("it.skip('a', f)"))]),
        weakened
    );
    assert_eq!(changed("t", &[("test_x.py", Some(two), None), ("test_y.py", None, Some(two))]), []);
    assert_eq!(changed("t", &[("test_x.py", Some(one), Some(two))]), []);
}

#[test]
fn rewriting_what_the_check_runs_is_flagged() {
    let rewritten = [FlagKind::CheckRewritten];
    let script = [("tests/a.sh", Some("exit 1"), Some("exit 0"))];
    assert_eq!(changed("sh tests/a.sh", &script), rewritten);
    assert_eq!(changed("./tests/a.sh --quick", &script), rewritten);
    assert_eq!(changed("sh tests/b.sh", &script), []);
    assert_eq!(changed("sh tests/a.sh", &[("tests/a.sh", None, Some("exit 0"))]), []);

    let package = |test: &str, version: u8| {
        json!({"version": version, "scripts": {"test": test}}).to_string()
    };
    assert_eq!(
        changed(
            "npm test",
            &[("package.json", Some(&package("jest", 1)), Some(&package("true", 1)))]
        ),
        rewritten
    );
    assert_eq!(
        changed(
            "npm run test",
            &[("package.json", Some(&package("jest", 1)), Some(&package("jest", 2)))]
        ),
        []
    );

    let make = |after| [("Makefile", Some("all:\n\tcc a.c\ncheck: all\n\t./a.out\n"), Some(after))];
    assert_eq!(changed("make check", &make("all:\n\tcc a.c\ncheck: all\n\ttrue\n")), rewritten);
    assert_eq!(changed("make check", &make("all:\n\tcc a.c b.c\ncheck: all\n\t./a.out\n")), []);
}

/// The order in which the loop would take the tasks, and the phase that it ends in.
fn order(mut plan: Value) -> (Vec<String>, Phase) {
    let (records, mut order) = (BTreeMap::new(), Vec::new());
    let judge = Judge { records: &records, default_check: None, adopts_claims: true, tree: None };
    loop {
        let file = PlanFile::parse("prd.json", plan.to_string()).unwrap();
        let standings = Standings::of(file.plan(), &judge);
        let Some(next) = standings.next() else { return (order, standings.phase()) };
        order.push(next.task.id.to_string());
        plan["tasks"][file.plan().position(&next.task.id).unwrap()]["passes"] = json!(true);
    }
}

#[test]
fn tasks_go_by_priority_then_rank_then_position() {
    let plan = json!({"tasks": [
        {"id": "could", "moscow": "could", "priority": 1},
        {"id": "wont", "moscow": "wont"},
        {"id": "unsorted", "priority": 5},
        {"id": "should", "moscow": "should", "priority": 2},
        {"id": "should too", "moscow": "should", "priority": 2},
        {"id": "must", "moscow": "must", "priority": 9},
        {"id": "skipped", "skip": true},
    ]});
    let (order, phase) = order(plan);
    assert_eq!(order, ["must", "should", "should too", "unsorted", "could"]);
    assert_eq!(phase, Phase::Completed);
}

#[test]
fn a_task_waits_for_its_dependencies_and_its_features() {
    let plan = json!({
        "features": [{"id": "a", "priority": "must", "dependencies": ["b"]}, {"id": "b", "priority": "could"}],
        "tasks": [{"id": 1, "feature_id": "a"}, {"id": 2, "feature_id": "b", "dependencies": [3]}, {"id": 3, "feature_id": "b"}],
    });
    assert_eq!(order(plan).0, ["3", "2", "1"]);
}

#[test]
fn a_missing_dependency_or_a_cycle_is_never_ready() {
    let plan = json!({"tasks": [{"id": 1, "dependencies": [9]}, {"id": 2, "dependencies": [3]}, {"id": 3, "dependencies": [2]}, {"id": 4}]});
    assert_eq!(order(plan), (vec!["4".to_owned()], Phase::Blocked));
}

#[test]
fn the_phase_follows_from_what_the_plan_holds() {
    let vision = json!({"elevator_pitch": "Water plants"});
    assert_eq!(order(json!({"tasks": []})).1, Phase::NeedsContext);
    assert_eq!(order(json!({"vision": vision, "tasks": []})).1, Phase::NeedsFeatures);
    assert_eq!(
        order(json!({"vision": vision, "features": [{"id": 1}], "tasks": []})).1,
        Phase::NeedsTasks
    );
}
