//! Which changes are a task's own: stretches from one tree to another.

use rusqlite::Row;

use super::{SnapshotId, Store};
use crate::{Result, Time, snapshot::TreeId};

#[derive(Clone, Debug)]
pub struct Stretch {
    pub id: i64,
    pub task: String,
    /// When it began.
    pub at: Time,
    pub before: TreeId,
    /// The tree at its end, and the latest snapshot then. `None` while it is open.
    pub end: Option<(TreeId, SnapshotId)>,
}

fn read(row: &Row<'_>) -> rusqlite::Result<Stretch> {
    let end = row.get::<_, Option<_>>(4)?.zip(row.get(5)?);
    Ok(Stretch { id: row.get(0)?, task: row.get(1)?, at: row.get(2)?, before: row.get(3)?, end })
}

const LATEST: &str = "(SELECT coalesce(max(id), 0) FROM snapshots)";

impl Store {
    pub fn open_stretch(&self, task: &str, at: Time, before: TreeId) -> Result<()> {
        self.run("INSERT INTO work (task, at, before) VALUES (?, ?, ?)", (task, at, before))
            .map(drop)
    }

    pub fn newest_stretch(&self) -> Result<Option<Stretch>> {
        self.first("SELECT * FROM work ORDER BY id DESC", (), read)
    }

    /// Only the newest can be open.
    pub fn stretch_under_way(&self) -> Result<Option<Stretch>> {
        Ok(self.newest_stretch()?.filter(|stretch| stretch.end.is_none()))
    }

    /// Ends the open stretch at `after`, or without one as empty.
    pub fn close_stretch(&self, after: Option<TreeId>) -> Result<()> {
        let sql = format!(
            "UPDATE work SET after = coalesce(?, before), until = {LATEST}
             WHERE id = (SELECT max(id) FROM work) AND after IS NULL"
        );
        self.run(&sql, [after]).map(drop)
    }

    /// Lengthens the newest stretch where this one follows on from it.
    pub fn add_stretch(&self, task: &str, at: Time, before: TreeId, after: TreeId) -> Result<()> {
        let sql = format!(
            "UPDATE work SET after = ?3, until = {LATEST}
             WHERE id = (SELECT max(id) FROM work) AND task = ?1 AND after = ?2 AND NOT taken_back"
        );
        if self.run(&sql, (task, before, after))? == 0 {
            self.open_stretch(task, at, before)?;
            self.close_stretch(Some(after))?;
        }
        Ok(())
    }

    /// Marks stretches as taken back, or where they were, as standing again.
    pub fn flip_stretches(&self, ids: &[i64]) -> Result<()> {
        let sql = "UPDATE work SET taken_back = NOT taken_back WHERE id = ?";
        ids.iter().try_for_each(|id| self.run(sql, [id]).map(drop))
    }

    /// Oldest first, without what a rollback took back.
    pub fn work_of(&self, task: &str) -> Result<Vec<Stretch>> {
        self.all("SELECT * FROM work WHERE task = ? AND NOT taken_back ORDER BY id", [task], read)
    }

    /// Oldest first.
    pub fn all_work(&self) -> Result<Vec<Stretch>> {
        self.all("SELECT * FROM work ORDER BY id", (), read)
    }

    pub fn forget_work(&self, task: &str) -> Result<()> {
        self.run("DELETE FROM work WHERE task = ?", [task]).map(drop)
    }
}
