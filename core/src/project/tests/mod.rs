//! The use cases, tested on a scratch machine.

#[cfg(unix)]
mod answers;
mod known;
mod places;
#[cfg(unix)]
mod proof;
mod receipts;

use std::{fs, path::PathBuf};

use serde_json::{Value, json};

use super::{Inherit, Project, TaskStatus, Workspace};
use crate::{Actor, Environment};

/// A project in a scratch folder, with a home and a store of its own.
pub(crate) struct Scratch {
    pub folder: tempfile::TempDir,
    pub env: Environment,
    pub root: PathBuf,
}

impl Scratch {
    /// Not yet set up.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        let env = Environment {
            search_path: std::env::var_os("PATH").unwrap(),
            ..Environment::scratch(&base)
        };
        let root = env.home.join("my project");
        fs::create_dir(&root).unwrap();
        Self { folder, env, root }
    }

    /// Set up, with these tasks in `prd.json`.
    pub fn with_tasks(tasks: Value) -> Self {
        let scratch = Self::new();
        scratch.write_plan(&json!({ "project": { "name": "Diary", "status": "ready_for_execution" }, "tasks": tasks }));
        Project::create(scratch.lead(), Inherit::No).unwrap();
        scratch
    }

    pub fn lead(&self) -> Workspace {
        Workspace::at(&self.env, &self.root).unwrap()
    }

    /// In the sandbox: the store is out of reach.
    pub fn agent(&self) -> Workspace {
        let env = Environment {
            actor: Actor::Agent,
            data: self.folder.path().join("out of reach"),
            ..self.env.clone()
        };
        Workspace::at(&env, &self.root).unwrap()
    }

    /// Synced.
    pub fn project(&self) -> Project {
        let project = Project::open(self.lead()).unwrap();
        project.sync().unwrap();
        project
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn plan(&self) -> Value {
        serde_json::from_str(&self.read("prd.json")).unwrap()
    }

    pub fn write_plan(&self, plan: &Value) {
        self.write("prd.json", format!("{plan:#}\n"));
    }

    /// Changes the plan as an editor or `jq` would.
    pub fn rewrite_plan(&self, change: impl FnOnce(&mut Value)) {
        let mut plan = self.plan();
        change(&mut plan);
        self.write_plan(&plan);
    }

    /// As the lead sees it.
    pub fn task(&self, id: &str) -> TaskStatus {
        self.lead().task(id).unwrap().status
    }
}
