//! The list of snapshots. Their content is in `objects.db`.

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Store,
    column::{row_id, word_column},
};
use crate::{
    Result, Time,
    snapshot::{TreeId, git::Head},
};

row_id!(SnapshotId);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "BackupCause")]
pub enum Cause {
    Init,
    BeforeStep,
    AfterStep,
    TaskStart,
    TaskEnd,
    Feature,
    #[default]
    Manual,
    /// It went on after the hook that began it.
    Background,
    BeforeRestore,
    /// What a killed restore left, saved before it was finished.
    Interrupted,
    Archive,
    /// Found in `objects.db` after this list was lost.
    Recovered,
}

word_column!(Cause);

impl Cause {
    /// Whether it marks a moment that is worth listing, and keeping, even if no file changed.
    pub fn is_milestone(self) -> bool {
        matches!(self, Self::Init | Self::TaskStart | Self::TaskEnd | Self::Feature | Self::Archive)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Init => "at setup",
            Self::BeforeStep => "before a step",
            Self::AfterStep => "after a step",
            Self::TaskStart => "before the task",
            Self::TaskEnd => "after the task",
            Self::Feature => "feature completed",
            Self::Manual => "on demand",
            Self::Background => "in the background",
            Self::BeforeRestore => "before a restore",
            Self::Interrupted => "halfway through a restore",
            Self::Archive => "archive",
            Self::Recovered => "recovered",
        }
    }
}

/// Why a snapshot is taken.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "BackupOccasion")]
pub struct Occasion {
    pub cause: Cause,
    pub name: Option<String>,
    pub task: Option<String>,
    pub conversation: Option<String>,
    /// The conversation's turn.
    pub turn: Option<u32>,
}

impl From<Cause> for Occasion {
    fn from(cause: Cause) -> Self {
        Self { cause, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub id: SnapshotId,
    pub at: Time,
    pub tree: TreeId,
    pub files: usize,
    pub bytes: u64,
    pub occasion: Occasion,
    pub head: Head,
    /// For one of P0G's archives in the project: its path, size and time.
    pub source: Option<String>,
}

fn read(row: &Row<'_>) -> rusqlite::Result<Snapshot> {
    Ok(Snapshot {
        id: row.get(0)?,
        at: row.get(1)?,
        tree: row.get(2)?,
        files: row.get::<_, i64>(3)? as usize,
        bytes: row.get::<_, i64>(4)? as u64,
        occasion: Occasion {
            cause: row.get(5)?,
            name: row.get(6)?,
            task: row.get(7)?,
            conversation: row.get(8)?,
            turn: row.get(9)?,
        },
        head: Head { branch: row.get(10)?, commit: row.get(11)? },
        source: row.get(12)?,
    })
}

impl Store {
    /// Gives the snapshot its id.
    pub fn add_snapshot(&self, snapshot: Snapshot) -> Result<Snapshot> {
        let Snapshot { at, tree, files, bytes, occasion, head, source, .. } = &snapshot;
        let Occasion { cause, name, task, conversation, turn } = occasion;
        let (files, bytes, Head { branch, commit }) = (*files as i64, *bytes as i64, head);
        self.run(
            "INSERT INTO snapshots VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (at, tree, files, bytes, cause, name, task, conversation, turn, branch, commit, source),
        )?;
        Ok(Snapshot { id: SnapshotId(self.db.last_insert_rowid()), ..snapshot })
    }

    pub fn snapshot(&self, id: SnapshotId) -> Result<Option<Snapshot>> {
        self.first("SELECT * FROM snapshots WHERE id = ?", [id], read)
    }

    /// The last one that was taken of the project itself.
    pub fn latest_snapshot(&self) -> Result<Option<Snapshot>> {
        self.snapshot_before(SnapshotId(i64::MAX))
    }

    pub fn snapshot_before(&self, id: SnapshotId) -> Result<Option<Snapshot>> {
        let sql = "SELECT * FROM snapshots WHERE id < ? AND cause != 'archive' ORDER BY id DESC";
        self.first(sql, [id], read)
    }

    pub fn snapshot_from(&self, source: &str) -> Result<Option<Snapshot>> {
        self.first("SELECT * FROM snapshots WHERE source = ?", [source], read)
    }

    /// Newest first.
    pub fn snapshots(&self) -> Result<Vec<Snapshot>> {
        self.all("SELECT * FROM snapshots ORDER BY id DESC", (), read)
    }

    /// Oldest first.
    pub fn snapshots_after(&self, id: SnapshotId) -> Result<Vec<Snapshot>> {
        self.all("SELECT * FROM snapshots WHERE id > ? ORDER BY id", [id], read)
    }

    pub fn remove_snapshot(&self, id: SnapshotId) -> Result<()> {
        self.run("DELETE FROM snapshots WHERE id = ?", [id]).map(drop)
    }
}
