//! The branch and commit of a working tree, read from git's files without running git.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::{files, text};

const FILE_LIMIT: u64 = 64 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "GitHead")]
pub struct Head {
    /// `None` outside a repository, and on a detached head.
    pub branch: Option<String>,
    /// `None` outside a repository, and before the first commit.
    pub commit: Option<String>,
}

/// The git folder of the working tree that `root` is in.
pub fn folder(root: &Path) -> Option<PathBuf> {
    root.ancestors().find_map(|above| {
        let marker = above.join(".git");
        if marker.metadata().ok()?.is_dir() {
            return Some(marker);
        }
        Some(above.join(read(&marker)?.strip_prefix("gitdir:")?.trim()))
    })
}

pub fn head(root: &Path) -> Head {
    let Some((git, head)) =
        folder(root).and_then(|git| Some((git.clone(), read(&git.join("HEAD"))?)))
    else {
        return Head::default();
    };
    let Some(reference) = head.strip_prefix("ref:").map(str::trim) else {
        return Head { branch: None, commit: commit(&head) };
    };
    // A repository that keeps its references in a reftable has this placeholder in HEAD.
    let Some(branch) = reference.strip_prefix("refs/heads/").filter(|name| *name != ".invalid")
    else {
        return Head::default();
    };
    let shared = read(&git.join("commondir")).map_or_else(|| git.clone(), |path| git.join(path));
    let packed = || {
        read(&shared.join("packed-refs"))?
            .lines()
            .find_map(|line| commit(line.strip_suffix(reference)?.strip_suffix(' ')?))
    };
    let loose = read(&shared.join(reference)).and_then(|text| commit(&text));
    Head { branch: Some(branch.to_owned()), commit: loose.or_else(packed) }
}

fn read(file: &Path) -> Option<String> {
    Some(text::decode(&files::read(file, FILE_LIMIT).ok()??).trim().to_owned())
}

fn commit(text: &str) -> Option<String> {
    (matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| text.to_owned())
}
