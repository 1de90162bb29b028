//! Each conversation's turns. What is kept of a turn is the caller's own type.

use rusqlite::Row;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;

use super::{
    Store,
    column::{Json, row_id},
};
use crate::Result;

row_id!(TurnId);

pub struct StoredTurn<T> {
    pub id: TurnId,
    pub conversation: String,
    /// It ended without proof, and the lead has yet to see that.
    pub flagged: bool,
    pub value: T,
}

/// Which part of the activity is wanted. All that is given must hold.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "ActivityFilter", optional_fields)]
pub struct Filter {
    pub conversation: Option<String>,
    pub task: Option<String>,
    /// Text to find, in any case, in a prompt, a reply, a command, its failure or a changed path.
    pub search: Option<String>,
}

impl Filter {
    pub(super) fn needle(&self) -> Option<String> {
        let search = self.search.as_deref()?.trim();
        (!search.is_empty()).then(|| search.to_lowercase())
    }

    /// The test of the `conversation` column against `?1`. SQLite uses no index under an `OR`.
    pub(super) fn on_conversation(&self) -> &'static str {
        if self.conversation.is_some() { "conversation = ?1" } else { "?1 IS NULL" }
    }
}

const SELECT: &str = "SELECT id, conversation, flagged, value FROM turns";

/// Of a turn, with the task in `?2` and the search in `?3`.
const FITS: &str = "(?2 IS NULL OR task = ?2) AND (?3 IS NULL OR instr(words, ?3)
    OR EXISTS (SELECT 1 FROM calls WHERE turn = turns.id AND instr(calls.words, ?3)))";

fn read<T: DeserializeOwned>(row: &Row<'_>) -> rusqlite::Result<StoredTurn<T>> {
    let Json(value) = row.get(3)?;
    Ok(StoredTurn { id: row.get(0)?, conversation: row.get(1)?, flagged: row.get(2)?, value })
}

impl Store {
    /// Makes room for a turn, which [`Store::put_turn`] fills in the same transaction.
    pub fn add_turn(&self, conversation: &str) -> Result<TurnId> {
        let sql = "INSERT INTO turns (conversation, words, value) VALUES (?, '', '{}')";
        self.run(sql, [conversation])?;
        Ok(TurnId(self.db.last_insert_rowid()))
    }

    pub fn put_turn(
        &self,
        id: TurnId,
        task: Option<&str>,
        words: &str,
        value: &impl Serialize,
    ) -> Result<()> {
        let sql = "UPDATE turns SET task = ?, words = ?, value = ? WHERE id = ?";
        self.run(sql, (task, words.to_lowercase(), Json(value), id)).map(drop)
    }

    pub fn turn<T: DeserializeOwned>(&self, id: TurnId) -> Result<Option<StoredTurn<T>>> {
        self.first(&format!("{SELECT} WHERE id = ?"), [id], read)
    }

    /// Newest first, from below `before`.
    pub fn turns<T: DeserializeOwned>(
        &self,
        filter: &Filter,
        before: Option<TurnId>,
        most: u32,
    ) -> Result<Vec<StoredTurn<T>>> {
        let own = filter.on_conversation();
        let sql = format!("{SELECT} WHERE {own} AND id < ?4 AND {FITS} ORDER BY id DESC LIMIT ?5");
        let before = before.unwrap_or(TurnId(i64::MAX));
        self.all(&sql, (&filter.conversation, &filter.task, filter.needle(), before, most), read)
    }

    pub fn latest_turn(&self, conversation: &str) -> Result<Option<TurnId>> {
        let sql = "SELECT id FROM turns WHERE conversation = ? ORDER BY id DESC";
        self.first(sql, [conversation], |row| row.get(0))
    }

    /// Newest first.
    pub fn flagged_turns<T: DeserializeOwned>(&self, most: u32) -> Result<Vec<StoredTurn<T>>> {
        self.all(&format!("{SELECT} WHERE flagged ORDER BY id DESC LIMIT ?"), [most], read)
    }

    /// False when there is no such turn.
    pub fn flag_turn(&self, id: TurnId, flagged: bool) -> Result<bool> {
        Ok(self.run("UPDATE turns SET flagged = ? WHERE id = ?", (flagged, id))? > 0)
    }

    pub fn unflag_turns(&self, conversation: &str) -> Result<()> {
        let sql = "UPDATE turns SET flagged = 0 WHERE conversation = ? AND flagged";
        self.run(sql, [conversation]).map(drop)
    }

    /// The excuse has a column of its own, because intake sets it while a hook may hold the turn.
    pub fn excuse_turn(&self, id: TurnId, reason: &str) -> Result<()> {
        self.run("UPDATE turns SET excuse = ? WHERE id = ?", (reason, id)).map(drop)
    }

    pub fn excuse(&self, id: TurnId) -> Result<Option<String>> {
        Ok(self.first("SELECT excuse FROM turns WHERE id = ?", [id], |row| row.get(0))?.flatten())
    }
}
