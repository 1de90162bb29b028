//! Reading stored trees: what differs between two, and what one holds.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Objects, TreeId,
    tree::{Entry, Node, RawPath},
};
use crate::base::{Code, Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "FileChangeKind")]
pub enum ChangeKind {
    Added,
    Modified,
    Removed,
}

impl ChangeKind {
    pub fn of(existed: bool, exists: bool) -> Self {
        match (existed, exists) {
            (false, _) => Self::Added,
            (true, true) => Self::Modified,
            (true, false) => Self::Removed,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Removed => "removed",
        }
    }
}

/// A file or symlink whose bytes, mode or existence differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileChange {
    pub path: String,
    pub kind: ChangeKind,
    /// Snapshots keep it although it is ignored, as they do `.env`.
    pub ignored: bool,
}

/// One entry of a stored folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct TreeFile {
    pub path: String,
    pub is_folder: bool,
    #[ts(type = "number")]
    pub size: u64,
}

/// A path whose entry differs. A folder differs when anything below it does.
pub(super) struct Delta {
    pub path: RawPath,
    pub before: Option<Entry>,
    pub after: Option<Entry>,
}

impl Delta {
    /// What differs between two listings of `folder`.
    pub fn between(folder: &RawPath, old: Vec<Entry>, new: Vec<Entry>) -> Vec<Self> {
        let (mut old, mut new) = (old.into_iter().peekable(), new.into_iter().peekable());
        let mut deltas = Vec::new();
        loop {
            let order = match (old.peek(), new.peek()) {
                (Some(old), Some(new)) => old.name.cmp(&new.name),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (before, after) = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
            let Some(either) = before.as_ref().or(after.as_ref()) else { return deltas };
            if before.as_ref().map(|entry| &entry.node) != after.as_ref().map(|entry| &entry.node) {
                deltas.push(Self { path: folder.join(&either.name), before, after });
            }
        }
    }

    pub fn nodes(&self) -> (Option<&Node>, Option<&Node>) {
        (
            self.before.as_ref().map(|entry| &entry.node),
            self.after.as_ref().map(|entry| &entry.node),
        )
    }

    /// Each side without what is below it.
    pub fn states(&self) -> (Option<Node>, Option<Node>) {
        let (before, after) = self.nodes();
        (before.map(Node::alone), after.map(Node::alone))
    }

    pub fn is_ignored(&self) -> bool {
        self.before.iter().chain(&self.after).all(|entry| entry.ignored)
    }

    pub fn file_change(&self) -> Option<FileChange> {
        let (before, after) = self.nodes();
        let is_file = |node: &&Node| !node.is_folder();
        let (before, after) = (before.filter(is_file), after.filter(is_file));
        (before != after).then(|| FileChange {
            path: self.path.text().into(),
            kind: ChangeKind::of(before.is_some(), after.is_some()),
            ignored: self.is_ignored(),
        })
    }
}

impl Objects {
    /// Costs as much as the difference: folders that are equal are not read.
    pub fn diff(&self, before: TreeId, after: TreeId) -> Result<Vec<FileChange>> {
        Ok(self.deltas(before, after)?.iter().filter_map(Delta::file_change).collect())
    }

    /// How one file or symlink differs, if it does.
    pub fn change_of(
        &self,
        before: TreeId,
        after: TreeId,
        path: &str,
    ) -> Result<Option<ChangeKind>> {
        let file = |tree| Ok::<_, Error>(self.node(tree, path)?.filter(|node| !node.is_folder()));
        let (before, after) = (file(before)?, file(after)?);
        Ok((before != after).then(|| ChangeKind::of(before.is_some(), after.is_some())))
    }

    /// A file's bytes, or a symlink's target. `None` when the tree holds neither at `path`.
    pub fn read(&self, tree: TreeId, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        match self.node(tree, path)? {
            Some(Node::File { content, .. }) if content.size > limit => {
                Err(Error::new(Code::TooLarge, format!("{path} is too large to read whole.")))
            }
            Some(Node::File { content, .. }) => self.bytes(content).map(Some),
            Some(Node::Link { target }) => Ok(Some(target.0.into())),
            _ => Ok(None),
        }
    }

    /// Hands `write` a file of any size, piece by piece.
    pub fn copy(
        &self,
        tree: TreeId,
        path: &str,
        mut write: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        match self.node(tree, path)? {
            Some(Node::File { content, .. }) => self.stream(content, write),
            Some(Node::Link { target }) => write(&target.0),
            _ => Err(not_held("file", path)),
        }
    }

    /// What is directly in `folder`, which is empty for the root. Folders come first.
    pub fn files(&self, tree: TreeId, folder: &str) -> Result<Vec<TreeFile>> {
        let tree = self.node(tree, folder)?.and_then(|node| node.tree());
        let listing = self.listing(tree.ok_or_else(|| not_held("folder", folder))?)?;
        let folder = RawPath::of(folder.trim_matches('/'));
        let mut files: Vec<_> = (listing.iter())
            .filter(|entry| !matches!(entry.node, Node::Unsaved(_)))
            .map(|Entry { name, node, .. }| TreeFile {
                path: folder.join(name).text().into(),
                is_folder: node.is_folder(),
                size: if let Node::File { content, .. } = node { content.size } else { 0 },
            })
            .collect();
        files.sort_by_key(|file| !file.is_folder);
        Ok(files)
    }

    /// Names are compared as they are shown, so one that is not UTF-8 can be asked for too.
    pub(super) fn node(&self, tree: TreeId, path: &str) -> Result<Option<Node>> {
        let mut node = Node::Folder { tree, mode: 0 };
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let Some(tree) = node.tree() else { return Ok(None) };
            match self.listing(tree)?.into_iter().find(|entry| entry.name.text() == name) {
                Some(entry) => node = entry.node,
                None => return Ok(None),
            }
        }
        Ok(Some(node))
    }

    /// Each folder comes before what is in it.
    pub(super) fn deltas(&self, before: TreeId, after: TreeId) -> Result<Vec<Delta>> {
        let mut deltas = Vec::new();
        let mut waiting = self.deltas_in(&RawPath::default(), Some(before), Some(after))?;
        waiting.reverse();
        while let Some(delta) = waiting.pop() {
            let (before, after) = delta.nodes();
            let (before, after) = (before.and_then(Node::tree), after.and_then(Node::tree));
            waiting.extend(self.deltas_in(&delta.path, before, after)?.into_iter().rev());
            deltas.push(delta);
        }
        Ok(deltas)
    }

    /// What differs directly in `folder`.
    fn deltas_in(
        &self,
        folder: &RawPath,
        before: Option<TreeId>,
        after: Option<TreeId>,
    ) -> Result<Vec<Delta>> {
        if before == after {
            return Ok(Vec::new());
        }
        Ok(Delta::between(folder, self.entries(before)?, self.entries(after)?))
    }

    /// No folder has no entries.
    pub(super) fn entries(&self, tree: Option<TreeId>) -> Result<Vec<Entry>> {
        tree.map_or(Ok(Vec::new()), |tree| self.listing(tree))
    }
}

pub(super) fn not_held(noun: &str, path: &str) -> Error {
    Error::new(Code::NotFound, format!("This backup has no {noun} {path}."))
}
