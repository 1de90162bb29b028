//! The conversations that hooks have seen. What is kept of each is the caller's own type.

use serde::{Serialize, de::DeserializeOwned};

use super::{Store, column::Json};
use crate::{Result, Time};

impl Store {
    pub fn conversation<T: DeserializeOwned>(&self, id: &str) -> Result<Option<T>> {
        self.first("SELECT value FROM conversations WHERE id = ?", [id], |row| {
            row.get(0).map(|Json(value)| value)
        })
    }

    pub fn put_conversation(&self, id: &str, seen_at: Time, value: &impl Serialize) -> Result<()> {
        let sql = "INSERT INTO conversations VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET seen_at = ?2, value = ?3";
        self.run(sql, (id, seen_at, Json(value))).map(drop)
    }

    /// The ids of those seen after `since`, the latest first.
    pub fn conversations(&self, since: Time) -> Result<Vec<String>> {
        let sql =
            "SELECT id FROM conversations WHERE seen_at > ? ORDER BY seen_at DESC, rowid DESC";
        self.all(sql, [since], |row| row.get(0))
    }
}
