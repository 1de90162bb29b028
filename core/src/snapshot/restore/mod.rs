//! Putting files back. A [`Goal`] says what each path should become. Held against the disk, it
//! gives the steps, each with what is there now; those are stored, with every byte that they
//! overwrite, before the first is taken. The same record serves to finish, to abort and to undo.

mod apply;
mod goal;
mod survey;

use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::{
    apply::Prepared,
    goal::{Goal, Selection},
};
use super::{
    ChangeKind, Digest,
    disk::Stamp,
    tree::{Node, RawPath},
};

/// Names the stored steps of one restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JournalId(pub(super) Digest);

/// Folders here stand for themselves only: their `tree` is the empty one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub path: RawPath,
    pub from: Option<Node>,
    pub to: Option<Node>,
    /// Of the file or link that `from` was read from.
    #[serde(skip)]
    stamp: Option<Stamp>,
}

/// What a restore does to the files, or did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "RestoreEffect")]
pub struct Effect {
    pub changes: Vec<PathChange>,
    /// Paths that differ and stay as they are.
    pub untouched: Vec<Untouched>,
}

/// A folder is listed only when no change below it implies its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct PathChange {
    pub path: String,
    pub kind: ChangeKind,
    pub is_folder: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Untouched {
    pub path: String,
    pub reason: Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "RestoreHold")]
pub enum Hold {
    Protected,
    Ignored,
    NotInBackup,
    CannotSave,
    Overlap,
    ChangedMeanwhile,
}

impl Hold {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Protected => "restored only when named",
            Self::Ignored => "ignored now, or when the backup was taken",
            Self::NotInBackup => "the backup may have left it out",
            Self::CannotSave => "what is there cannot be saved first",
            Self::Overlap => "other work changed it too",
            Self::ChangedMeanwhile => "changed during the restore",
        }
    }
}

impl Effect {
    /// The paths that a rollback leaves because other work changed them too.
    pub fn overlaps(&self) -> impl Iterator<Item = &str> {
        self.untouched.iter().filter(|it| it.reason == Hold::Overlap).map(|it| &*it.path)
    }
}

impl Untouched {
    fn new(path: &RawPath, reason: Hold) -> Self {
        Self { path: path.text().into(), reason }
    }
}

impl ToSql for JournalId {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for JournalId {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Digest::column_result(value).map(Self)
    }
}
