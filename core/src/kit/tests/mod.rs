mod assets;
#[cfg(unix)]
mod binary;
mod convert;
mod documents;
mod hooks_file;
mod mcp;
mod wiring;

use std::{collections::BTreeMap, fs, path::PathBuf};

use super::{changes::Changes, *};
use crate::base::{Environment, Result};

/// A project folder and a machine around it.
pub struct Scratch {
    _folder: tempfile::TempDir,
    pub env: Environment,
    pub root: PathBuf,
}

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        let scratch = Self {
            env: Environment::scratch(&base),
            root: base.join("my project"),
            _folder: folder,
        };
        fs::create_dir(&scratch.root).unwrap();
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Plans changes, makes them, and lists them by path.
    fn change(&self, plan: impl FnOnce(&mut Changes) -> Result<()>) -> BTreeMap<String, Action> {
        let mut changes = Changes::new(&self.root);
        plan(&mut changes).unwrap();
        changes.apply(&[]).unwrap();
        changes.list().into_iter().map(|change| (change.path, change.action)).collect()
    }
}

fn problems(findings: &[Finding]) -> Vec<&str> {
    let problems = findings.iter().filter(|finding| finding.status != Status::Ok);
    problems.map(|finding| finding.message.as_str()).collect()
}
