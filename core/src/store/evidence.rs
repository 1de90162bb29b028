//! Recorded runs of checks. One run can be evidence for several tasks that share its command.

use serde::{Serialize, de::DeserializeOwned};

use super::{Store, column::Json};
use crate::Result;

impl Store {
    pub fn add_evidence<'a>(
        &self,
        tasks: impl IntoIterator<Item = &'a str>,
        run: &impl Serialize,
    ) -> Result<()> {
        self.run("INSERT INTO runs (run) VALUES (?)", [Json(run)])?;
        let run = self.db.last_insert_rowid();
        tasks.into_iter().try_for_each(|task| {
            self.run("INSERT OR IGNORE INTO evidence VALUES (?, ?)", (task, run)).map(drop)
        })
    }

    /// Newest first.
    pub fn evidence<T: DeserializeOwned>(&self, task: &str, most: u32) -> Result<Vec<T>> {
        let sql = "SELECT runs.run FROM evidence JOIN runs ON runs.id = evidence.run
                   WHERE task = ? ORDER BY evidence.run DESC LIMIT ?";
        self.all(sql, (task, most), |row| row.get(0).map(|Json(run)| run))
    }
}
