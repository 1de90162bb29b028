//! Stored files as text: whole, or as the lines that differ. Private ones are masked until asked.

use std::{borrow::Cow, time::Duration};

use serde::Serialize;
use similar::{ChangeTag, DiffOp, TextDiff};
use ts_rs::TS;

use super::{Objects, TreeId, diff::not_held, tree::Node};
use crate::base::{Result, secrets::MASK, text};

/// Larger files are not shown as text.
const TEXT_LIMIT: u64 = 4 << 20;
const CONTEXT_LINES: usize = 3;

/// After this the diff is still right, but may not be the shortest.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct FileText {
    pub path: String,
    /// `None` for a file that is binary or too large.
    pub text: Option<String>,
    pub masked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct FileDiff {
    pub path: String,
    pub hunks: Vec<Hunk>,
    pub added: usize,
    pub removed: usize,
    /// What the lines do not show, such as a change of mode or that the file is binary.
    pub note: Option<String>,
    pub masked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Hunk {
    /// As in a unified diff: `@@ -1,4 +1,5 @@`.
    pub header: String,
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct DiffLine {
    pub kind: LineKind,
    /// Line numbers, from 1.
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// Without its line ending.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DiffLineKind")]
pub enum LineKind {
    Same,
    Added,
    Removed,
}

impl Objects {
    pub fn text(&self, tree: TreeId, path: &str, masked: bool) -> Result<FileText> {
        let node = self.node(tree, path)?.filter(|node| !node.is_folder());
        let node = node.ok_or_else(|| not_held("file", path))?;
        let text = self.text_of(Some(&node))?.ok().map(|text| shown(&text, masked).join("\n"));
        Ok(FileText { path: path.to_owned(), text, masked })
    }

    /// The lines are compared before they are masked, so a changed value shows as changed.
    pub fn line_diff(
        &self,
        before: TreeId,
        after: TreeId,
        path: &str,
        masked: bool,
    ) -> Result<FileDiff> {
        let (before, after) = (self.node(before, path)?, self.node(after, path)?);
        let (before, after) = (before.as_ref(), after.as_ref());
        let (hunks, note) = match (self.text_of(before)?, self.text_of(after)?) {
            (Ok(old), Ok(new)) => {
                let endings = (old != new && old.lines().eq(new.lines()))
                    .then(|| "only line endings differ".to_owned());
                (hunks(&old, &new, masked), change_of_kind(before, after).or(endings))
            }
            (Err(why), _) | (_, Err(why)) => (Vec::new(), Some(why.to_owned())),
        };
        let count = |kind| {
            hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.kind == kind).count()
        };
        let (added, removed) = (count(LineKind::Added), count(LineKind::Removed));
        Ok(FileDiff { path: path.to_owned(), hunks, added, removed, note, masked })
    }

    /// The text, or why there is none.
    fn text_of(&self, node: Option<&Node>) -> Result<Result<String, &'static str>> {
        Ok(match node {
            None | Some(Node::Folder { .. }) => Ok(String::new()),
            Some(Node::Link { target }) => Ok(target.text().into()),
            Some(Node::Unsaved(reason)) => Err(reason.describe()),
            Some(Node::File { content, .. }) if content.size > TEXT_LIMIT => {
                Err("too large to show")
            }
            Some(Node::File { content, .. }) => match text::decode(&self.bytes(*content)?) {
                text if text.contains('\0') => Err("a binary file"),
                text => Ok(text.into_owned()),
            },
        })
    }
}

fn change_of_kind(before: Option<&Node>, after: Option<&Node>) -> Option<String> {
    match (before, after) {
        (Some(Node::File { mode: old, .. }), Some(Node::File { mode: new, .. })) if old != new => {
            Some(format!("mode {old:o} became {new:o}"))
        }
        (_, Some(Node::Link { .. })) => Some("a symlink".to_owned()),
        (Some(Node::Link { .. }), _) => Some("was a symlink".to_owned()),
        _ => None,
    }
}

fn hunks(old: &str, new: &str, masked: bool) -> Vec<Hunk> {
    let (old_lines, new_lines): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old_lines, &new_lines);
    let (old_shown, new_shown) = (shown(old, masked), shown(new, masked));
    let hunk = |ops: Vec<DiffOp>| Hunk {
        header: similar::udiff::UnifiedHunkHeader::new(&ops).to_string(),
        lines: (ops.iter().flat_map(|op| diff.iter_changes(op)))
            .map(|change| {
                let (before, after) = (change.old_index(), change.new_index());
                let text = after.map(|at| &new_shown[at]).or(before.map(|at| &old_shown[at]));
                DiffLine {
                    kind: match change.tag() {
                        ChangeTag::Equal => LineKind::Same,
                        ChangeTag::Insert => LineKind::Added,
                        ChangeTag::Delete => LineKind::Removed,
                    },
                    before: before.map(|at| at + 1),
                    after: after.map(|at| at + 1),
                    text: text.map(|text| text.to_string()).unwrap_or_default(),
                }
            })
            .collect(),
    };
    diff.grouped_ops(CONTEXT_LINES).into_iter().filter(|ops| !ops.is_empty()).map(hunk).collect()
}

fn shown(text: &str, masked: bool) -> Vec<Cow<'_, str>> {
    text.lines().map(|line| if masked { mask_line(line).into() } else { line.into() }).collect()
}

/// Keeps only the name of a setting. Any other line may be the middle of a key, and so may one that
/// ends in base64's padding.
fn mask_line(line: &str) -> String {
    let is_name = |name: &str| {
        let name = name.trim_start_matches(['#', ' ', '\t']).trim_start_matches("export ").trim();
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    };
    match line.split_once('=') {
        _ if line.trim().is_empty() => String::new(),
        Some((name, value)) if is_name(name) && value.contains(char::is_alphanumeric) => {
            format!("{name}={MASK}")
        }
        _ => MASK.to_owned(),
    }
}
