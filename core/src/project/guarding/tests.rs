//! The commands here are text for the guard. None is run.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{
    Code, Time,
    base::{Clock, Progress},
    guard::Decision,
    project::{InboxItem, Project, Subject, Workspace, backups::Cause, tests::Scratch},
    store::{RequestKind, RequestState},
    turn::{Action, ToolCall},
};

fn guarded(guard: Value) -> Scratch {
    let scratch = Scratch::with_tasks(json!([
        { "id": 1, "title": "Reset", "verification_cmd": "dropdb diary && npm test", "passes": false },
        { "id": 2, "title": "List", "verification_cmd": "npm test", "passes": false },
    ]));
    let settings = guard
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| (format!("guard.{key}"), value.clone()));
    scratch.project().configure(&settings.collect::<Vec<_>>()).unwrap();
    scratch
}

fn run(key: &str, command: &str) -> ToolCall {
    let action = Action::Run { command: command.into(), folder: None, lasting: false };
    ToolCall { key: key.into(), tool: "run".into(), action }
}

fn write(path: &str) -> ToolCall {
    ToolCall { key: "1".into(), tool: "write".into(), action: Action::Write { path: path.into() } }
}

fn refusal(project: &Project, conversation: &str, call: &ToolCall) -> Option<String> {
    project.guard_call(&project.sync().unwrap(), conversation, call, project.root())
}

fn only_request(project: &Project) -> InboxItem {
    let [item] = <[_; 1]>::try_from(project.inbox().unwrap()).expect("one cause opens one request");
    item
}

fn a_day_later(scratch: &Scratch) -> Workspace {
    let mut workspace = scratch.lead();
    workspace.env.clock = Clock::Fixed(Time(workspace.env.now().0 + 25 * 60 * 60 * 1000));
    workspace
}

#[test]
fn an_approval_lets_that_command_run_once_from_that_folder() {
    let scratch = guarded(json!({}));
    let project = scratch.project();
    let reset = |key| refusal(&project, "a", &run(key, "git reset --hard"));
    assert!(reset("1").is_some() && reset("2").is_some());
    let id = only_request(&project).request.id;
    project.approve(id, None).unwrap();

    assert!(refusal(&project, "a", &run("3", "git reset --hard HEAD~1")).is_some());
    let elsewhere = scratch.root.join("../other");
    assert!(
        project
            .guard_call(&project.sync().unwrap(), "a", &run("4", "git reset --hard"), &elsewhere)
            .is_some()
    );
    assert_eq!(reset("5"), None);
    assert_eq!(reset("5"), None, "the same call, delivered twice");
    assert!(reset("6").is_some());
}

#[test]
fn a_rejection_or_an_old_approval_allows_nothing() {
    let scratch = guarded(json!({}));
    let (project, call) = (scratch.project(), run("1", "dropdb diary"));
    refusal(&project, "a", &call);
    project.reject(only_request(&project).request.id, None).unwrap();
    assert!(refusal(&project, "a", &call).is_some());
    project.approve(only_request(&project).request.id, None).unwrap();
    assert!(refusal(&Project::open(a_day_later(&scratch)).unwrap(), "a", &call).is_some());
}

#[test]
fn a_deny_opens_no_request_and_needs_no_store() {
    let scratch = guarded(json!({ "rules": [{ "command": "npm publish", "verdict": "deny" }] }));
    let project = scratch.project();
    assert!(refusal(&project, "a", &run("1", "rm -rf ~")).is_some());
    assert!(project.inbox().unwrap().is_empty());
    let alone = |command| scratch.agent().guard_call(&run("1", command), &scratch.root);
    assert!(alone("npm publish").is_some() && alone("git push -f").is_some());
    assert_eq!(alone("npm test"), None);
    scratch.write(".p0g/state.json", "{");
    scratch.write(".p0g/config.json", "{");
    assert!(alone("rm -rf /").is_some());
}

#[test]
fn always_allow_keeps_the_exact_command_without_its_secret() {
    let scratch = guarded(json!({}));
    let project = scratch.project();
    let command = "PGPASSWORD=hunter2 dropdb scratch";
    refusal(&project, "a", &run("1", command));
    let item = only_request(&project);
    assert!(!serde_json::to_string(&item).unwrap().contains("hunter2"));
    assert_eq!(
        project.always_allow(item.request.id, None).unwrap().request.state,
        RequestState::Approved
    );

    assert!(!scratch.read(".p0g/config.json").contains("hunter2"));
    assert_eq!(refusal(&project, "b", &run("2", command)), None);
    assert_eq!(refusal(&project, "b", &run("3", command)), None);
    assert!(refusal(&project, "b", &run("4", "PGPASSWORD=hunter2 dropdb diary")).is_some());
    let elsewhere = scratch.lead().judge_command(command, Path::new("api")).unwrap();
    assert_eq!(elsewhere.decision, Decision::Ask);
}

#[test]
fn a_request_closes_once_the_config_allows_it() {
    let scratch = guarded(json!({ "protected": ["infra"] }));
    let project = scratch.project();
    refusal(&project, "a", &run("1", "dropdb scratch"));
    refusal(&project, "a", &write("infra/main.tf"));
    assert_eq!(project.inbox().unwrap().len(), 2);
    let settings = [
        ("guard.allow".into(), json!(["dropdb scratch"])),
        ("guard.protected".into(), Value::Null),
    ];
    project.configure(&settings).unwrap();
    assert!(project.inbox().unwrap().is_empty());
}

#[test]
fn a_ballast_command_is_judged_by_its_check_as_the_lead_saw_it() {
    let scratch = guarded(json!({}));
    let project = scratch.project();
    for (command, wanted) in [
        ("ballast start 1", Decision::Ask),
        ("ballast --json verify 1", Decision::Ask),
        ("ballast verify $ID", Decision::Ask),
        ("ballast verify 2", Decision::Pass),
        ("ballast verify --all", Decision::Pass),
    ] {
        assert_eq!(
            scratch.agent().judge_command(command, &scratch.root).unwrap().decision,
            wanted,
            "{command}"
        );
    }
    refusal(&project, "a", &run("1", "ballast verify 1"));
    project.approve(only_request(&project).request.id, None).unwrap();
    scratch.rewrite_plan(|plan| plan["tasks"][0]["verification_cmd"] = json!("dropdb customers"));
    assert!(refusal(&project, "a", &run("2", "ballast verify 1")).unwrap().contains("customers"));
}

#[test]
fn a_protected_path_is_approved_for_one_conversation() {
    let scratch = guarded(json!({ "protected": ["infra/**"] }));
    let project = scratch.project();
    assert!(refusal(&project, "a", &write("infra/main.tf")).is_some());
    assert!(refusal(&project, "a", &run("2", "echo a >> infra/main.tf")).is_some());
    let item = only_request(&project);
    assert_eq!(item.request.kind, RequestKind::Path);
    project.approve(item.request.id, None).unwrap();

    assert_eq!(refusal(&project, "a", &write("infra/main.tf")), None);
    assert!(refusal(&project, "b", &write("infra/main.tf")).is_some());
    project.always_allow(only_request(&project).request.id, None).unwrap();
    assert_eq!(refusal(&project, "c", &write("infra/main.tf")), None);
    assert!(refusal(&project, "a", &write("infra/other.tf")).is_some());
}

#[test]
fn an_impact_note_clears_what_it_names_for_a_day() {
    let scratch = guarded(json!({ "high_risk": ["src/db/**"] }));
    let verdict = |workspace: Workspace, path: &str| {
        workspace.judge_write(Path::new(path), &scratch.root).unwrap().decision
    };
    let note = |path: &str| {
        scratch.agent().impact(&[PathBuf::from(path)], &scratch.root.join("src"), "Adds a column")
    };
    assert_eq!(verdict(scratch.agent(), "src/db/schema.ts"), Decision::Deny);
    assert_eq!(note("db/schema.ts").unwrap().paths, ["src/db/schema.ts"]);

    assert_eq!(verdict(scratch.agent(), "src/db/schema.ts"), Decision::Pass);
    assert_eq!(refusal(&scratch.project(), "a", &write("src/db/schema.ts")), None);
    assert_eq!(verdict(scratch.agent(), "src/db/seed.ts"), Decision::Deny);
    assert_eq!(verdict(a_day_later(&scratch), "src/db/schema.ts"), Decision::Deny);
    assert!(scratch.read("progress.txt").contains("Adds a column"));
    for path in ["..", "../..", "../**"] {
        assert_eq!(note(path).unwrap_err().code, Code::Invalid, "{path}");
    }
}

#[test]
fn only_data_that_no_snapshot_holds_needs_approval_to_go() {
    let scratch = guarded(json!({}));
    scratch.write(".gitignore", "uploads/\n*.sqlite\ndist/\n.env\n/diary\n");
    for file in ["uploads/a.png", "dev.sqlite", "dist/a.js", "src/a.js", ".env", "api/old.sqlite"] {
        scratch.write(file, "a");
    }
    scratch.write("diary", b"\x7fELF");
    let decision = |path: &str| {
        scratch.lead().judge_command(&format!("rm -rf {path}"), &scratch.root).unwrap().decision
    };
    for path in ["uploads", "uploads/a.png", "*.sqlite", "api"] {
        assert_eq!(decision(path), Decision::Ask, "{path}");
    }
    for path in ["dist", "src", ".env", "diary", "missing.sqlite"] {
        assert_eq!(decision(path), Decision::Pass, "{path}");
    }
    scratch.project().configure(&[("backup.include".into(), json!(["uploads/"]))]).unwrap();
    assert_eq!(decision("uploads"), Decision::Pass);
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_where_it_leads() {
    let scratch = guarded(json!({}));
    std::os::unix::fs::symlink(&scratch.env.home, scratch.root.join("up")).unwrap();
    std::os::unix::fs::symlink(".p0g", scratch.root.join("own")).unwrap();
    let decision = |command| scratch.lead().judge_command(command, &scratch.root).unwrap().decision;
    assert_eq!(decision("rm -rf up"), Decision::Pass);
    assert_eq!(decision("rm -rf up/*"), Decision::Deny);
    assert_eq!(decision("echo a > own/outbox/1.receipt"), Decision::Deny);
}

/// Writes `files` as one step of an agent's would, and gives what the agent is told.
fn slip(scratch: &Scratch, files: &[(&str, &str)]) -> Option<String> {
    let project = scratch.project();
    let snapshot =
        |cause: Cause| project.snapshot(cause.into(), None, &Progress::default()).unwrap();
    let before = snapshot(Cause::BeforeStep).id;
    files.iter().for_each(|(path, content)| scratch.write(path, content));
    snapshot(Cause::AfterStep);
    let changed: Vec<_> = files.iter().map(|(path, _)| *path).collect();
    project.guard_changes(&project.config().unwrap(), "a", before, &changed).unwrap()
}

#[test]
fn rejecting_a_change_that_slipped_through_reverts_it_and_nothing_else() {
    let scratch = guarded(json!({ "protected": ["infra"], "high_risk": ["*.sql"] }));
    scratch.write("infra/main.tf", "first");
    assert_eq!(slip(&scratch, &[("src/a.js", "first")]), None);
    assert!(
        slip(&scratch, &[("infra/main.tf", "second"), ("db/new.sql", "a"), ("src/a.js", "second")])
            .is_some()
    );
    slip(&scratch, &[("infra/main.tf", "third")]);

    let project = scratch.project();
    let item = only_request(&project);
    assert!(
        matches!(&item.subject, Subject::Slipped { paths, .. } if paths == &["infra/main.tf", "db/new.sql"])
    );
    assert_eq!(
        project.reject(item.request.id, None).unwrap().request.state,
        RequestState::Rejected
    );
    assert_eq!([scratch.read("infra/main.tf"), scratch.read("src/a.js")], ["first", "second"]);
    assert!(!scratch.root.join("db/new.sql").exists());
}

#[test]
fn changed_wiring_is_a_goalpost_that_closes_when_it_is_put_back() {
    let scratch = guarded(json!({}));
    scratch.write(".agents/hooks.json", "{\"a\": 1}");
    slip(&scratch, &[(".agents/hooks.json", "{}")]);
    assert_eq!(only_request(&scratch.project()).request.kind, RequestKind::Goalpost);
    assert_eq!(slip(&scratch, &[(".agents/hooks.json", "{\"a\": 1}")]), None);
    assert!(scratch.project().inbox().unwrap().is_empty());
}
