//! A list of changes to files that is worked out in full, and can be shown, before any is made.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use serde::Serialize;
use similar::TextDiff;
use ts_rs::TS;

use super::layout::FILE_LIMIT;
use crate::base::{At, Result, files, secrets, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SetupAction")]
pub enum Action {
    Create,
    Update,
    Remove,
    /// Left as it is, although it is not what Ballast would write.
    Keep,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "SetupChange")]
pub struct Change {
    /// Relative inside the project, whole outside it.
    pub path: String,
    pub action: Action,
    /// What the file is for, or why it is kept.
    pub note: String,
    /// The lines of an existing file that change, as a unified diff with secrets masked.
    pub diff: Option<String>,
}

impl Change {
    pub(super) fn new(path: impl Into<String>, action: Action, note: impl Into<String>) -> Self {
        Self { path: path.into(), action, note: note.into(), diff: None }
    }
}

#[derive(Debug)]
pub struct Changes {
    root: PathBuf,
    /// Each with the file's new content, where it gets one.
    steps: Vec<(Change, Option<Vec<u8>>)>,
}

impl Changes {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), steps: Vec::new() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Adds nothing when the file already holds `content`.
    pub fn write(&mut self, path: &str, content: impl Into<Vec<u8>>, note: &str) -> Result<()> {
        let content = content.into();
        let change = match files::read(&self.root.join(path), FILE_LIMIT)? {
            Some(old) if old == content => return Ok(()),
            Some(old) => Change {
                diff: Some(diff(&old, &content)),
                ..Change::new(path, Action::Update, note)
            },
            None => Change::new(path, Action::Create, note),
        };
        self.steps.push((change, Some(content)));
        Ok(())
    }

    pub fn remove(&mut self, path: &str, note: &str) {
        self.steps.push((Change::new(path, Action::Remove, note), None));
    }

    pub fn keep(&mut self, path: &str, why: &str) {
        self.steps.push((Change::new(path, Action::Keep, why), None));
    }

    pub fn list(&self) -> Vec<Change> {
        self.steps.iter().map(|(change, _)| change.clone()).collect()
    }

    /// Makes the changes, and removes the folders that they empty, except those in `lasting`.
    pub fn apply(&self, lasting: &[String]) -> Result<()> {
        for (change, content) in &self.steps {
            let path = self.root.join(&change.path);
            if let Some(content) = content {
                files::replace(&path, content)?;
            } else if change.action == Action::Remove {
                // Where one host's folder is a link to the other's, the file is already gone.
                match fs::remove_file(&path) {
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    removed => removed.at("remove", &path)?,
                }
                self.remove_empty_folders(&change.path, lasting);
            }
        }
        Ok(())
    }

    fn remove_empty_folders(&self, path: &str, lasting: &[String]) {
        for folder in folders_of(path) {
            let stays = lasting.iter().any(|kept| kept == folder);
            if stays || fs::remove_dir(self.root.join(folder)).is_err() {
                return;
            }
        }
    }
}

/// The folders above a relative path, nearest first.
pub fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end])
}

fn diff(old: &[u8], new: &[u8]) -> String {
    let (old, new) = (text::decode(old), text::decode(new));
    let lines = TextDiff::from_lines(&*old, &*new).unified_diff().context_radius(0).to_string();
    secrets::mask(&lines).into_owned()
}
