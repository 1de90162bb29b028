//! The tool calls that are running now and may change files. A change is charged to a conversation
//! only while one of its calls is here.

use super::Store;
use crate::{Result, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Writing {
    pub conversation: String,
    pub call: String,
    pub since: Time,
}

impl Store {
    pub fn writings(&self) -> Result<Vec<Writing>> {
        self.all("SELECT * FROM writers", (), |row| {
            Ok(Writing { conversation: row.get(0)?, call: row.get(1)?, since: row.get(2)? })
        })
    }

    pub fn begin_writing(&self, conversation: &str, call: &str, now: Time) -> Result<()> {
        self.run("INSERT OR IGNORE INTO writers VALUES (?, ?, ?)", (conversation, call, now))
            .map(drop)
    }

    pub fn end_writing(&self, conversation: &str, call: &str) -> Result<()> {
        let sql = "DELETE FROM writers WHERE conversation = ? AND call = ?";
        self.run(sql, (conversation, call)).map(drop)
    }

    /// The conversations with a call that began after `since`.
    pub fn writers(&self, since: Time) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT conversation FROM writers WHERE since > ?", [since], |row| {
            row.get(0)
        })
    }
}
