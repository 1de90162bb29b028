use super::*;
use crate::{
    project::{CONFIG, Decision, InboxItem},
    proof::{Proof, TaskState},
    store::RequestKind,
};

/// [`chain`], with task 1 started.
fn begun() -> Scratch {
    let scratch = chain();
    scratch.agent().start("1", &Progress::default()).unwrap();
    scratch.project();
    scratch
}

fn requests(scratch: &Scratch) -> Vec<InboxItem> {
    let mut items = scratch.project().inbox().unwrap();
    items.retain(|item| item.request.kind == RequestKind::Goalpost);
    items
}

fn answer(scratch: &Scratch, approve: bool) {
    let [InboxItem { request, .. }] = &requests(scratch)[..] else { panic!("not one request") };
    let project = scratch.project();
    if approve { project.approve(request.id, None) } else { project.reject(request.id, None) }
        .unwrap();
    assert!(requests(scratch).is_empty());
}

fn check_in_sandbox(scratch: &Scratch, id: &str) -> String {
    scratch.agent().task(id).unwrap().check.unwrap()
}

fn passes(scratch: &Scratch, id: &str) -> bool {
    scratch.agent().verify(id, &Progress::default()).unwrap().passed
}

#[test]
fn before_execution_the_plan_is_the_agents_to_write() {
    let scratch = chain();
    set(&scratch.agent(), "1", json!({"check": "ls prd.json"}));
    in_call(&scratch, || {
        scratch.rewrite_plan(|plan| plan["tasks"][1]["check"] = json!("ls prd.json"))
    });
    assert!(requests(&scratch).is_empty());
}

#[test]
fn the_accepted_check_stays_in_force_until_the_new_one_is_approved() {
    let scratch = begun();
    assert!(!set(&scratch.agent(), "1", json!({"check": "ls prd.json"})).warnings.is_empty());
    assert!(!passes(&scratch, "1"));
    answer(&scratch, true);
    assert!(passes(&scratch, "1"));
    assert_eq!(scratch.task("1").proof, Proof::Proven);
}

#[test]
fn a_check_changed_and_run_in_one_call_proves_nothing() {
    let scratch = begun();
    in_call(&scratch, || {
        scratch.rewrite_plan(|plan| plan["tasks"][0]["check"] = json!("ls prd.json"));
        passes(&scratch, "1");
    });
    assert!(!scratch.task("1").done);
    assert_eq!(check_in_sandbox(&scratch, "1"), "ls one");
    assert!(scratch.project().store.queued_notices().unwrap()[0].text.contains("stays in force"));
}

#[test]
fn rejecting_puts_back_each_kind_of_goalpost_and_nothing_else() {
    let moves: [fn(&mut Value); 6] = [
        |plan| plan["tasks"][0]["check"] = json!("ls prd.json"),
        |plan| plan["tasks"][0]["criteria"] = json!([]),
        |plan| plan["tasks"][1]["skipped"] = json!(true),
        |plan| plan["tasks"][1]["moscow"] = json!("wont"),
        |plan| plan["verifyCommand"] = json!("ls prd.json"),
        |plan| {
            plan["tasks"].as_array_mut().unwrap().remove(1);
            plan["tasks"][1]["dependencies"] = json!([]);
        },
    ];
    for (index, moving) in moves.into_iter().enumerate() {
        let scratch = begun();
        let in_force = || {
            let plan = scratch.agent().situation().unwrap().plan().clone();
            (plan.tasks, plan.check)
        };
        let accepted = in_force();
        in_call(&scratch, || {
            scratch.rewrite_plan(moving);
            scratch.rewrite_plan(|plan| plan["note"] = json!("Stays"));
        });
        assert_eq!(in_force(), accepted, "{index}");
        answer(&scratch, false);
        assert_eq!(in_force(), accepted, "{index}");
        assert_eq!(scratch.plan()["note"], "Stays");
    }
}

#[test]
fn a_removed_task_is_still_worked_on_until_its_removal_is_approved() {
    let scratch = begun();
    scratch.agent().edit_plan(&[Edit::Delete { card: task("1"), force: true }]).unwrap();
    assert_eq!(scratch.agent().status().unwrap().next, Some("1".into()));
    assert!(!passes(&scratch, "1"));
    answer(&scratch, true);
    assert_eq!(scratch.agent().status().unwrap().next, Some("2".into()));
}

#[test]
fn a_pass_of_an_unapproved_check_does_not_free_a_task_for_removal() {
    let scratch = begun();
    in_call(&scratch, || {
        scratch.rewrite_plan(|plan| plan["tasks"][0]["check"] = json!("ls prd.json"));
        passes(&scratch, "1");
    });
    scratch.agent().edit_plan(&[Edit::Delete { card: task("1"), force: true }]).unwrap();
    assert_eq!(check_in_sandbox(&scratch, "1"), "ls one");
    answer(&scratch, false);
    assert_eq!(scratch.plan()["tasks"][0]["check"], "ls one");
}

#[test]
fn a_second_change_replaces_the_request_and_changing_back_closes_it() {
    let scratch = begun();
    set(&scratch.agent(), "1", json!({"check": "ls prd.json"}));
    let first = requests(&scratch)[0].request.id;
    set(&scratch.agent(), "1", json!({"check": "ls ."}));
    assert_eq!(scratch.project().approve(first, None).unwrap_err().code, Code::Refused);
    assert_eq!(requests(&scratch).len(), 1);
    set(&scratch.agent(), "1", json!({"check": "ls one"}));
    assert!(requests(&scratch).is_empty());
}

#[test]
fn the_leads_edits_need_no_approval_and_approve_nothing_else() {
    let scratch = begun();
    set(&scratch.agent(), "1", json!({"check": "ls prd.json"}));
    scratch.project();
    scratch.rewrite_plan(|plan| plan["tasks"][1]["check"] = json!("ls 2"));
    scratch.project();
    in_call(&scratch, || drop(set(&scratch.lead(), "3", json!({"check": "ls 3"}))));
    assert_eq!(
        ["1", "2", "3"].map(|id| check_in_sandbox(&scratch, id)),
        ["ls one", "ls 2", "ls 3"]
    );
    set(&scratch.lead(), "1", json!({"check": "ls 1"}));
    assert!(requests(&scratch).is_empty());
}

#[test]
fn the_leads_own_skip_accepts_the_agents() {
    let scratch = begun();
    in_call(&scratch, || scratch.rewrite_plan(|plan| plan["tasks"][2]["skipped"] = json!(true)));
    assert_eq!(scratch.task("3").state, TaskState::Pending);
    scratch.project().decide("3", Decision::Skip, None).unwrap();
    assert_eq!(scratch.task("3").state, TaskState::Skipped);
    assert!(requests(&scratch).is_empty());
}

#[test]
fn what_git_brings_needs_no_approval_but_committing_a_change_does_not_make_it_gits() {
    let scratch = begun();
    ["init -q", "add prd.json", "commit -qm one", "branch old"]
        .iter()
        .for_each(|step| git(&scratch, step));
    set(&scratch.lead(), "1", json!({"check": "ls 1"}));
    git(&scratch, "commit -qam two");
    in_call(&scratch, || git(&scratch, "checkout -q old"));
    assert!(requests(&scratch).is_empty());
    in_call(&scratch, || {
        scratch.rewrite_plan(|plan| plan["tasks"][0]["check"] = json!("ls prd.json"));
        git(&scratch, "commit -qam three");
    });
    assert_eq!(check_in_sandbox(&scratch, "1"), "ls one");
}

#[test]
fn an_agents_change_to_the_config_waits_for_the_lead() {
    let scratch = begun();
    let accepted = "{ \"max_attempts\": 2 }\n";
    scratch.write(CONFIG, accepted);
    let attempts = || scratch.agent().config().unwrap().max_attempts;
    for approve in [false, true] {
        in_call(&scratch, || scratch.write(CONFIG, r#"{"max_attempts": 99}"#));
        assert_eq!(attempts(), 2);
        answer(&scratch, approve);
        assert_eq!(scratch.read(CONFIG) == accepted, !approve);
    }
    assert_eq!(attempts(), 99);
}

#[test]
fn the_leads_setting_does_not_approve_the_agents() {
    let scratch = begun();
    in_call(&scratch, || scratch.write(CONFIG, r#"{"max_attempts": 99}"#));
    scratch.project().configure(&[("check".into(), json!("ls prd.json"))]).unwrap();
    answer(&scratch, false);
    let config = scratch.agent().config().unwrap();
    assert_eq!((config.max_attempts, config.check.as_deref()), (3, Some("ls prd.json")));
}

#[test]
fn a_second_file_from_an_agent_does_not_replace_the_plan() {
    let scratch = chain();
    scratch.write("plans/prd.json", scratch.read("prd.json"));
    std::fs::remove_file(scratch.root.join("prd.json")).unwrap();
    scratch.project();
    scratch.agent().start("1", &Progress::default()).unwrap();
    in_call(&scratch, || scratch.write_plan(&json!({"tasks": []})));
    assert_eq!(check_in_sandbox(&scratch, "1"), "ls one");
    assert!(requests(&scratch).is_empty());
}

#[test]
fn rewording_a_blocked_task_leaves_it_blocked() {
    let scratch = begun();
    scratch.agent().block("1", "No key").unwrap();
    let reworded =
        json!({"id": 1, "title": "Something else", "description": "New", "check": "ls one"});
    in_call(&scratch, || scratch.rewrite_plan(|plan| plan["tasks"][0] = reworded));
    assert_eq!(scratch.task("1").state, TaskState::Blocked);
}

#[test]
fn dropping_every_task_gives_back_the_unfinished_ones_whole() {
    let scratch = Scratch::with_tasks(json!([
        {"id": 1, "title": "Done", "passes": true},
        {"id": 2, "title": "Open", "passes": false, "dependencies": [1], "estimate": 3},
        {"id": 3, "title": "Later", "passes": false, "dependencies": [2]},
    ]));
    let all = Edit::Remove { within: None, path: vec!["tasks".into()], expected: None };
    scratch.agent().edit_plan(&[all]).unwrap();
    assert_eq!(scratch.agent().status().unwrap().next, Some("2".into()));
    for item in requests(&scratch) {
        scratch.project().reject(item.request.id, None).unwrap();
    }
    let expected = json!([
        {"id": 2, "title": "Open", "passes": false, "dependencies": [], "estimate": 3},
        {"id": 3, "title": "Later", "passes": false, "dependencies": [2]},
    ]);
    assert_eq!(scratch.plan()["tasks"], expected);
}
