mod assets;
#[cfg(unix)]
mod binary;
mod convert;
mod documents;
mod hooks_file;
mod mcp;
mod wiring;

use std::{collections::BTreeMap, fs};

use super::{changes::Changes, *};
use crate::{base::Result, project::tests::Scratch};

impl Scratch {
    pub(super) fn holding(files: &[(&str, &str)]) -> Self {
        let scratch = Self::new();
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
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
