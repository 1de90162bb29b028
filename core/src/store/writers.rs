//! The tool calls that are running now and may change files. A change is charged to a conversation
//! only while one of its calls is here.

use super::Store;
use crate::{Result, Time};

impl Store {
    pub fn begin_writing(&self, conversation: &str, call: &str, now: Time) -> Result<()> {
        self.run("INSERT OR IGNORE INTO writers VALUES (?, ?, ?)", (conversation, call, now))
            .map(drop)
    }

    /// Ends one call, or with `None` all of the conversation's.
    pub fn end_writing(&self, conversation: &str, call: Option<&str>) -> Result<()> {
        let sql = "DELETE FROM writers WHERE conversation = ? AND call = coalesce(?, call)";
        self.run(sql, (conversation, call)).map(drop)
    }

    /// The conversations with a call that began after `since`.
    pub fn writers(&self, since: Time) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT conversation FROM writers WHERE since > ?", [since], |row| {
            row.get(0)
        })
    }
}
