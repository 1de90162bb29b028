//! A project finds its own store, and no other.

use std::{fs, path::Path};

use serde_json::json;

use super::Scratch;
use crate::{
    Code,
    project::{Inherit, Project, STATE, Workspace},
};

fn one_task() -> Scratch {
    Scratch::with_tasks(json!([{"id": 1, "passes": false}]))
}

fn open(scratch: &Scratch, folder: &Path) -> crate::Result<Project> {
    let project = Project::open(Workspace::at(&scratch.env, folder)?)?;
    project.sync().map(|_| project)
}

#[test]
fn a_moved_project_finds_its_store_and_a_copy_starts_fresh() {
    let scratch = one_task();
    let token = scratch.project().token().clone();
    let (moved, copy) = (scratch.env.home.join("moved"), scratch.env.home.join("copy"));
    fs::rename(&scratch.root, &moved).unwrap();
    assert_eq!(*open(&scratch, &moved).unwrap().token(), token);

    fs::create_dir_all(copy.join(".p0g")).unwrap();
    for file in [STATE, "prd.json"] {
        fs::copy(moved.join(file), copy.join(file)).unwrap();
    }
    let copied = open(&scratch, &copy).unwrap().token().clone();
    assert_ne!(copied, token);
    assert_eq!(*open(&scratch, &copy).unwrap().token(), copied);
    assert_eq!(*open(&scratch, &moved).unwrap().token(), token);
}

#[test]
fn a_lost_state_file_is_written_again() {
    let scratch = one_task();
    scratch.lead().block("1", "Unclear").unwrap();
    let state = scratch.read(STATE);
    fs::remove_dir_all(scratch.root.join(".p0g")).unwrap();
    scratch.project();
    assert_eq!(scratch.read(STATE).split("\"taken\"").next(), state.split("\"taken\"").next());
}

#[test]
fn another_project_at_an_old_path_inherits_the_store_only_when_asked() {
    let scratch = one_task();
    let token = scratch.project().token().clone();
    fs::rename(&scratch.root, scratch.env.home.join("away")).unwrap();
    assert!(!open(&scratch, &scratch.root).unwrap().is_present());
    assert!(!scratch.root.exists());

    scratch.write("README.md", "Another project");
    assert_eq!(open(&scratch, &scratch.root).err().unwrap().code, Code::NotInitialized);
    assert_eq!(*Project::create(scratch.lead(), Inherit::Yes).unwrap().token(), token);
}

#[test]
fn the_project_is_found_from_a_folder_inside_it() {
    let scratch = Scratch::new();
    scratch.write("scripts/ralph/prd.json", "[]");
    let find =
        |folder: &str| Workspace::find(&scratch.env, &scratch.root.join(folder)).unwrap().root;
    assert_eq!(find("scripts/ralph"), scratch.root);

    Project::create(scratch.lead(), Inherit::No).unwrap();
    scratch.write(".git/worktrees/w/commondir", "../..");
    scratch.write("trees/w/.git", "gitdir: ../../.git/worktrees/w");
    assert_eq!(find("trees"), scratch.root);
    assert_eq!(find("trees/w"), scratch.root.join("trees/w"));
}

#[test]
fn the_home_folder_and_the_root_are_no_projects() {
    let scratch = Scratch::new();
    for folder in [scratch.env.home.as_path(), scratch.root.ancestors().last().unwrap()] {
        let refused = Workspace::at(&scratch.env, folder).unwrap().require_project_folder();
        assert_eq!(refused.unwrap_err().code, Code::Refused);
    }
}

#[test]
fn a_store_from_a_later_version_is_left_alone() {
    let scratch = one_task();
    let file = scratch.project().store.folder().join(crate::store::FILE);
    rusqlite::Connection::open(file).unwrap().pragma_update(None, "user_version", 99).unwrap();
    assert_eq!(open(&scratch, &scratch.root).err().unwrap().code, Code::StoreTooNew);
    assert!(scratch.lead().note("Still works", false).unwrap().queued);
}
