//! Receipts: how what was done in the workspace reaches a store that may be out of reach.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Token, WorkspaceLock};
use crate::{
    Actor, Code, Error, Result, Time,
    base::files,
    plan::{Goalposts, TaskId},
    proof::Run,
    snapshot::Digest,
    store::NoticeId,
};

pub const OUTBOX: &str = ".p0g/outbox";
const LARGEST_RECEIPT: u64 = 64 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub id: Token,
    pub token: Token,
    pub at: Time,
    pub by: Actor,
    /// The tree's digest, for a deed that is about the tree.
    pub tree: Option<Digest>,
    /// The digest of the plan's bytes, when the deed wrote them.
    pub plan: Option<Digest>,
    pub deed: Deed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Deed {
    Started {
        task: TaskId,
        baseline: Option<Run>,
    },
    /// One run, for each of the tasks that have this check.
    Checked {
        tasks: Vec<TaskId>,
        run: Run,
    },
    /// The runner gave the task to a fresh agent.
    Launched {
        task: TaskId,
    },
    /// That agent has ended. With a `setback`, which says how it failed, it has used an attempt.
    Returned {
        task: TaskId,
        setback: Option<String>,
    },
    /// `verify` on a task with no check.
    Submitted {
        task: TaskId,
    },
    /// A story with no check was closed on an account of what was seen.
    Attested {
        task: TaskId,
        evidence: String,
    },
    /// A goal was made or changed.
    Aimed {
        summary: String,
    },
    /// The plan was edited.
    Edited {
        moved: Goalposts,
    },
    Blocked {
        task: TaskId,
        reason: String,
    },
    Noted {
        text: String,
        no_check: bool,
    },
    /// `backup create`, with the store out of reach.
    Backup {
        name: Option<String>,
    },
    Rollback {
        task: TaskId,
    },
    /// The impact note for high-risk paths.
    Analysed {
        paths: Vec<String>,
        note: String,
    },
    /// `next` showed these to the agent.
    Heard {
        notices: Vec<NoticeId>,
    },
}

/// What is waiting in the outbox.
#[derive(Default)]
pub(super) struct Pending {
    /// In the order in which they were left.
    pub receipts: Vec<Receipt>,
    /// Their files, and those that count for nothing: damaged, or from another project.
    pub files: Vec<PathBuf>,
}

impl Pending {
    pub fn read(root: &Path) -> Self {
        let files = receipt_files(root);
        let read = |path: &PathBuf| {
            serde_json::from_slice(&files::read(path, LARGEST_RECEIPT).ok()??).ok()
        };
        Self { receipts: files.iter().filter_map(read).collect(), files }
    }
}

/// An outbox that is a link leads out of the workspace, and intake deletes what it reads.
pub(super) fn receipt_files(root: &Path) -> Vec<PathBuf> {
    let outbox = root.join(OUTBOX);
    let entries = fs::read_dir(&outbox).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|path| number(path).is_some()).collect();
    if !paths.is_empty() && outbox.is_symlink() {
        paths.clear();
    }
    paths.sort();
    paths
}

fn number(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".receipt")?.parse().ok()
}

impl Receipt {
    /// Receipts are numbered under the lock, so their order does not depend on the clock.
    pub(super) fn leave(&self, root: &Path, _lock: &WorkspaceLock) -> Result<()> {
        let last = receipt_files(root).last().and_then(|path| number(path)).unwrap_or(0);
        let path = root.join(OUTBOX).join(format!("{:010}.receipt", last.saturating_add(1)));
        let bytes = serde_json::to_vec(self)?;
        // Intake would pass over it, and the deed would go unseen.
        if bytes.len() as u64 > LARGEST_RECEIPT {
            return Err(Error::new(Code::TooLarge, "That changes too much to record at once."));
        }
        files::replace(&path, &bytes)
    }
}
