//! Restores. A row is on the disk before the first file changes, so it is also the journal by which
//! the next command finishes one that was killed.

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    SnapshotId, Store,
    column::{Json, row_id, word_column},
};
use crate::{Result, Time, base::files, snapshot::JournalId};

row_id!(RestoreId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RestoreStage {
    Running,
    /// The files are in place, and the tasks have yet to follow.
    Applied,
    Done,
    /// It failed or was cancelled, and what it had changed was put back.
    Aborted,
}

word_column!(RestoreStage);

#[derive(Clone, Debug)]
pub struct Restore {
    pub id: RestoreId,
    pub at: Time,
    pub journal: JournalId,
    /// The snapshot from just before it. A deleted project has none.
    pub saved: Option<SnapshotId>,
    pub stage: RestoreStage,
    /// What the code that made it needs in order to conclude it and to undo it.
    pub detail: Value,
}

fn read(row: &Row<'_>) -> rusqlite::Result<Restore> {
    Ok(Restore {
        id: row.get(0)?,
        at: row.get(1)?,
        journal: row.get(2)?,
        saved: row.get(3)?,
        stage: row.get(4)?,
        detail: row.get::<_, Json<Value>>(5)?.0,
    })
}

impl Store {
    /// Waits for the disk, which other writes do not. Not for use within a transaction.
    pub fn begin_restore(
        &self,
        at: Time,
        journal: JournalId,
        saved: Option<SnapshotId>,
        detail: &impl Serialize,
    ) -> Result<RestoreId> {
        let sql = "INSERT INTO restores VALUES (NULL, ?, ?, ?, 'running', ?)";
        self.run(sql, (at, journal, saved, Json(detail)))?;
        let id = RestoreId(self.db.last_insert_rowid());
        files::sync(&self.log_file())?;
        Ok(id)
    }

    pub fn advance_restore(&self, id: RestoreId, stage: RestoreStage) -> Result<()> {
        self.run("UPDATE restores SET stage = ? WHERE id = ?", (stage, id)).map(drop)
    }

    pub fn conclude_restore(&self, id: RestoreId, detail: &impl Serialize) -> Result<()> {
        let sql = "UPDATE restores SET stage = 'done', detail = ? WHERE id = ?";
        self.run(sql, (Json(detail), id)).map(drop)
    }

    /// Only the newest can be running.
    pub fn running_restore(&self) -> Result<Option<Restore>> {
        let sql = "SELECT * FROM restores
                   WHERE id = (SELECT max(id) FROM restores) AND stage = 'running'";
        self.first(sql, (), read)
    }

    /// Oldest first.
    pub fn applied_restores(&self) -> Result<Vec<Restore>> {
        self.all("SELECT * FROM restores WHERE stage = 'applied' ORDER BY id", (), read)
    }

    /// The last one that was carried through.
    pub fn last_restore(&self) -> Result<Option<Restore>> {
        self.first("SELECT * FROM restores WHERE stage != 'aborted' ORDER BY id DESC", (), read)
    }

    /// Newest first.
    pub fn restores(&self) -> Result<Vec<Restore>> {
        self.all("SELECT * FROM restores ORDER BY id DESC", (), read)
    }

    pub fn remove_restore(&self, id: RestoreId) -> Result<()> {
        self.run("DELETE FROM restores WHERE id = ?", [id]).map(drop)
    }
}
