use serde_json::json;

use super::{GoalState, GoalStatus, NewStory};
use crate::{
    Code,
    base::Progress,
    project::{Workspace, tests::Scratch},
    proof::Proof,
};

fn story(title: &str, check: Option<&str>) -> NewStory {
    NewStory { title: title.into(), check: check.map(Into::into) }
}

/// A story in words, then a closing one that passes once `done` says yes.
fn with_goal() -> (Scratch, Workspace) {
    let scratch = Scratch::with_tasks(json!([{ "id": 1, "title": "Planned", "passes": false }]));
    let agent = scratch.agent();
    let stories = [story("Find the cause", None), story("Mend it", Some("sh done"))];
    agent.create_goal("No crash", &stories).unwrap();
    (scratch, agent)
}

fn goal(scratch: &Scratch) -> GoalStatus {
    scratch.project().goals().unwrap().goals.remove(0)
}

#[test]
fn words_close_a_story_as_claimed_and_only_a_check_closes_the_goal() {
    let (scratch, agent) = with_goal();
    let plan = scratch.read("prd.json");
    scratch.write("done", "exit 0");
    let early = agent.verify("g1.2", &Progress::default()).unwrap_err();
    assert!(early.message.contains("waits for task g1.1"), "{early}");
    assert_eq!(agent.verify("g1.1", &Progress::default()).unwrap_err().code, Code::Refused);
    assert_eq!(agent.attest("g1.1", " ").unwrap_err().code, Code::Invalid);
    agent.attest("g1.1", "An empty name divides by zero.").unwrap();
    assert_eq!(agent.attest("g1.2", "Trust me.").unwrap_err().code, Code::Refused);

    let first = goal(&scratch).stories.remove(0);
    assert_eq!((first.status.proof, first.status.done), (Proof::Claimed, true));
    assert_eq!(first.evidence.as_deref(), Some("An empty name divides by zero."));
    assert!(scratch.project().summary().unwrap().goals[0].contains("1 of 2 done"));
    assert!(scratch.project().inbox().unwrap().is_empty());

    assert!(agent.verify("g1.2", &Progress::default()).unwrap().passed);
    assert_eq!(goal(&scratch).state, GoalState::Closed);
    assert!(scratch.project().summary().unwrap().goals.is_empty());
    assert_eq!(scratch.read("prd.json"), plan);
}

#[test]
fn a_story_closed_in_words_never_becomes_the_closing_one() {
    let (scratch, agent) = with_goal();
    agent.attest("g1.1", "Seen.").unwrap();
    assert_eq!(agent.remove_story("g1.2").unwrap().state, GoalState::Open);
    assert_eq!(goal(&scratch).stories[0].evidence, None);
}

#[test]
fn marking_the_file_closes_nothing() {
    let (scratch, _) = with_goal();
    let path = ".p0g/goals/g1.json";
    scratch.write(path, scratch.read(path).replace("false", "true"));
    let goal = goal(&scratch);
    assert_eq!(goal.state, GoalState::Open);
    assert!(goal.stories.iter().all(|story| !story.status.done));
}

#[test]
fn a_blocked_story_goes_through_the_inbox() {
    let (scratch, agent) = with_goal();
    agent.block("g1.1", "The crash log is missing.").unwrap();
    assert_eq!(goal(&scratch).state, GoalState::Blocked);
    assert_eq!(agent.remove_story("g1.1").unwrap_err().code, Code::Refused);
    let project = scratch.project();
    let request = project.inbox().unwrap().remove(0).request;
    assert_eq!(request.task.as_deref(), Some("g1.1"));
    project.approve(request.id, Some("It is in logs/.")).unwrap();
    let next = agent.next_story(None).unwrap().task.unwrap();
    assert_eq!(
        (next.status.id.as_str(), next.guidance.as_deref()),
        ("g1.1", Some("It is in logs/."))
    );
}

#[test]
fn ids_that_have_a_record_are_not_given_out_again() {
    let (scratch, agent) = with_goal();
    agent.attest("g1.1", "Seen.").unwrap();
    std::fs::remove_file(scratch.root.join(".p0g/goals/g1.json")).unwrap();
    assert_eq!(agent.create_goal("Another", &[]).unwrap().id, "g2");
}

#[test]
fn a_dropped_goal_is_not_closed() {
    let (_scratch, agent) = with_goal();
    assert_eq!(agent.drop_goal("g1", "Not a bug.").unwrap().state, GoalState::Dropped);
    agent.create_goal("Empty", &[]).unwrap();
    assert_eq!(agent.drop_goal("g2", "A slip.").unwrap().state, GoalState::Dropped);
}

#[test]
fn a_damaged_goal_is_named_and_stops_nothing_else() {
    let (scratch, agent) = with_goal();
    scratch.write(".p0g/goals/g1.json", "{ \"stories\": [");
    assert!(agent.goals(None).unwrap().warnings[0].contains("g1.json"));
    assert_eq!(agent.create_goal("Another", &[]).unwrap().id, "g2");
    assert_eq!(agent.next().unwrap().task.unwrap().status.id.as_str(), "1");
}
