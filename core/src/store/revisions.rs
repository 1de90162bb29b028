//! Every version of the plan that Ballast has seen.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Store, column::word_column};
use crate::{Result, Time, base::At};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    Lead,
    Agent,
    /// A checkout, pull or stash.
    Git,
    /// Several writers overlapped.
    Unknown,
}

word_column!(Author);

impl Store {
    pub fn add_revision(&self, at: Time, path: &str, author: Author, content: &[u8]) -> Result<()> {
        let packed = zstd::bulk::compress(content, 1).at("compress", path)?;
        let sql = "INSERT INTO revisions (at, path, author, content) VALUES (?, ?, ?, ?)";
        self.run(sql, (at, path, author, packed)).map(drop)
    }

    /// The newest content of the plan at `path`.
    pub fn latest_revision(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT content FROM revisions WHERE path = ? ORDER BY id DESC";
        let packed: Option<Vec<u8>> = self.first(sql, [path], |row| row.get(0))?;
        packed.map(|packed| zstd::decode_all(&*packed).at("unpack a revision of", path)).transpose()
    }
}
