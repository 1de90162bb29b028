//! The branch and commit of a working tree, and what git wrote in it, read from git's files without running git.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use memchr::memmem;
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
    let shared = shared_folder(&git);
    let packed = || {
        read(&shared.join("packed-refs"))?
            .lines()
            .find_map(|line| commit(line.strip_suffix(reference)?.strip_suffix(' ')?))
    };
    let loose = read(&shared.join(reference)).and_then(|text| commit(&text));
    Head { branch: Some(branch.to_owned()), commit: loose.or_else(packed) }
}

/// How long git may take from writing a file to noting that it did.
const SLOWEST_GIT: Duration = Duration::from_secs(2);

/// Whether git gave the file at `path` its present content, or took it away: by a checkout, pull,
/// reset or stash. Adding and committing an edit does not make it git's.
pub fn wrote(root: &Path, path: &str) -> bool {
    let Some(git) = folder(root) else { return false };
    let file = root.join(path);
    let shared = shared_folder(&git);
    let index = files::read(&git.join("index"), FILE_LIMIT).ok().flatten().unwrap_or_default();
    let soon_after = |written: SystemTime, marker: &Path| {
        modified(marker).is_some_and(|at| (written..written + SLOWEST_GIT).contains(&at))
    };
    let head_moved = |written: SystemTime| {
        let log = git.join("logs/HEAD");
        let action = |log: String| Some(log.lines().next_back()?.split_once('\t')?.1.to_owned());
        soon_after(written, &log)
            && read(&log).and_then(action).is_some_and(|a| !a.starts_with("commit"))
    };
    let Some((written, size)) = modified(&file).zip(file.metadata().ok().map(|file| file.len()))
    else {
        let tracked = memmem::find(&index, format!("{path}\0").as_bytes()).is_some();
        return !tracked && file.ancestors().find_map(modified).is_some_and(head_moved);
    };
    // `git add` writes or touches the blob after the file was written. A checkout finds it there.
    let checked_out = indexed_blob(&index, written, size).is_some_and(|blob| {
        let loose = fs::read_dir(shared.join("objects").join(&blob[..2])).into_iter().flatten();
        let loose =
            loose.flatten().find(|own| own.file_name().to_string_lossy().starts_with(&blob[2..]));
        let stored = loose.and_then(|entry| modified(&entry.path()));
        stored.is_none_or(|stored| stored < written || (stored == written && head_moved(written)))
    });
    // A stash that is applied leaves the index as it was.
    let unstashed =
        [git.join("AUTO_MERGE"), shared.join("logs/refs/stash"), shared.join("logs/refs")];
    checked_out || unstashed.iter().any(|marker| soon_after(written, marker))
}

/// The blob of the index's entry for a file of this time and size. In every version of the index an
/// entry has its time of change, 20 other bytes, its size and its blob, in that order.
fn indexed_blob(index: &[u8], written: SystemTime, size: u64) -> Option<String> {
    let written = written.duration_since(UNIX_EPOCH).ok()?;
    let time = [written.as_secs() as u32, written.subsec_nanos()].map(u32::to_be_bytes).concat();
    // The time of creation comes just before, and is often the same.
    let starts = memmem::find_iter(index, &time).filter_map(|at| index.get(at + 28..at + 52));
    let entry = starts.into_iter().find(|entry| entry.starts_with(&(size as u32).to_be_bytes()))?;
    Some(entry[4..].iter().map(|byte| format!("{byte:02x}")).collect())
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// What the worktrees of one repository have in common.
fn shared_folder(git: &Path) -> PathBuf {
    read(&git.join("commondir")).map_or_else(|| git.to_owned(), |path| git.join(path))
}

fn read(file: &Path) -> Option<String> {
    Some(text::decode(&files::read(file, FILE_LIMIT).ok()??).trim().to_owned())
}

fn commit(text: &str) -> Option<String> {
    (matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| text.to_owned())
}
