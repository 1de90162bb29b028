//! The life of a request: opened, answered, delivered.

use serde_json::json;

use super::{
    Scratch,
    proof::{answer, diary},
};
use crate::{
    Code,
    base::Progress,
    project::Decision,
    proof::{Phase, Proof, TaskState},
    store::{Delivery, RequestKind},
};

fn blocked() -> Scratch {
    let scratch = diary();
    (1..=3).for_each(|value| drop(answer(&scratch, value)));
    scratch
}

#[test]
fn approving_a_blocked_task_gives_fresh_attempts_and_the_note() {
    let scratch = blocked();
    let project = scratch.project();
    let [item] = &project.inbox().unwrap()[..] else { panic!("one cause opens one request") };
    assert_eq!(item.request.kind, RequestKind::Blocked);
    assert!(item.run.as_ref().unwrap().output.contains("got 3"));

    let id = item.request.id;
    assert_eq!(
        project.approve(id, Some("Try 42")).unwrap().request.delivery,
        Some(Delivery::Queued)
    );
    assert_eq!(project.approve(id, None).unwrap_err().code, Code::Refused);
    assert_eq!(scratch.plan()["tasks"][0].get("blocked"), None);

    let next = scratch.agent().next().unwrap();
    assert!(next.messages[0].contains("Try 42"));
    let task = next.task.unwrap();
    assert_eq!((task.status.attempts, task.guidance.as_deref()), (0, Some("Try 42")));
    assert!(scratch.agent().next().unwrap().messages.is_empty());
    assert_eq!(scratch.project().request(id).unwrap().request.delivery, Some(Delivery::Delivered));
}

#[test]
fn a_rejected_request_does_not_open_again_until_the_task_is_blocked_anew() {
    let scratch = blocked();
    let project = scratch.project();
    project.reject(project.inbox().unwrap()[0].request.id, None).unwrap();
    scratch.agent().note("Something else", false).unwrap();
    assert!(scratch.project().inbox().unwrap().is_empty());
    assert_eq!(scratch.task("1").state, TaskState::Blocked);

    project.decide("1", Decision::Unblock, None).unwrap();
    scratch.agent().block("1", "Which answer?").unwrap();
    assert!(scratch.project().inbox().unwrap()[0].request.reason.contains("Which answer?"));
}

#[test]
fn a_request_closes_when_the_lead_edits_its_cause_away() {
    let scratch = blocked();
    scratch.project();
    scratch.rewrite_plan(|plan| plan["tasks"][0]["blocked"] = json!(false));
    assert!(scratch.project().inbox().unwrap().is_empty());
}

#[test]
fn an_agent_cannot_unblock_itself_by_editing_the_plan() {
    let scratch = blocked();
    let project = scratch.project();
    project.store.begin_writing("c1", "7", project.now()).unwrap();
    scratch.rewrite_plan(|plan| plan["tasks"][0]["blocked"] = json!(false));
    assert_eq!(scratch.task("1").state, TaskState::Blocked);
}

#[test]
fn tasks_with_no_check_share_one_sign_off() {
    let scratch =
        Scratch::with_tasks(json!([{"id": 1, "passes": false}, {"id": 2, "passes": false}]));
    for id in ["1", "2"] {
        assert!(!scratch.agent().verify(id, &Progress::default()).unwrap().passed);
    }
    assert_eq!(scratch.agent().next().unwrap().waiting.len(), 2);
    let project = scratch.project();
    let [item] = &project.inbox().unwrap()[..] else { panic!("one request for both") };
    project.approve(item.request.id, None).unwrap();
    assert_eq!([scratch.task("1").proof, scratch.task("2").proof], [Proof::SignedOff; 2]);
    assert_eq!(scratch.agent().status().unwrap().phase, Phase::Completed);
}

#[test]
fn a_cycle_opens_one_request_that_only_mending_the_plan_closes() {
    let scratch = Scratch::with_tasks(
        json!([{"id": 1, "dependencies": [2]}, {"id": 2, "dependencies": [1]}]),
    );
    let project = scratch.project();
    let [item] = &project.inbox().unwrap()[..] else { panic!("one request for the cycle") };
    assert_eq!(project.approve(item.request.id, None).unwrap_err().code, Code::Refused);
    scratch.rewrite_plan(|plan| plan["tasks"][0]["dependencies"] = json!([]));
    assert!(scratch.project().inbox().unwrap().is_empty());
}
