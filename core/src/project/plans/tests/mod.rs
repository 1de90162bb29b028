//! The plan's use cases, on a scratch machine.

mod editing;
mod goalposts;
mod history;
mod typing;
mod views;

use serde_json::{Value, json};

use crate::{
    Code,
    base::Progress,
    plan::{Card, Edit, Patch},
    project::{PlanEdited, Workspace, tests::Scratch},
    store::Author,
};

/// Three tasks in a chain. Task 1's check passes once there is a file called `one`.
fn chain() -> Scratch {
    Scratch::with_tasks(json!([
        {"id": 1, "title": "One", "passes": false, "check": "ls one", "criteria": ["It is there"]},
        {"id": 2, "title": "Two", "passes": false, "check": "ls two", "dependencies": [1]},
        {"id": 3, "title": "Three", "passes": false, "check": "ls three", "dependencies": [2]},
    ]))
}

fn task(id: &str) -> Card {
    Card::Task(id.into())
}

fn change(id: &str, fields: Value) -> Edit {
    Edit::change(task(id), serde_json::from_value(fields).unwrap())
}

fn set(workspace: &Workspace, id: &str, fields: Value) -> PlanEdited {
    workspace.edit_plan(&[change(id, fields)]).unwrap()
}

/// Does `act` within an agent's tool call, as the hooks frame one.
fn in_call(scratch: &Scratch, act: impl FnOnce()) {
    let project = scratch.project();
    project.store.begin_writing("talk", "call", project.now()).unwrap();
    act();
    project.sync().unwrap();
    project.store.end_writing("talk", "call").unwrap();
}

fn git(scratch: &Scratch, arguments: &str) {
    let mut git = std::process::Command::new("git");
    git.env_clear().env("PATH", &scratch.env.search_path).env("HOME", &scratch.env.home);
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
    let output = git.args(arguments.split(' ')).current_dir(&scratch.root).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Newest first.
fn authors(scratch: &Scratch) -> Vec<Author> {
    scratch.project().plan_history(None, 100).unwrap().iter().map(|it| it.author).collect()
}
