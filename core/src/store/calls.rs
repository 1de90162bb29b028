//! Each turn's tool calls. What is kept of a call is the caller's own type.

use rusqlite::Row;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Filter, Store, TurnId,
    column::{Json, row_id},
};
use crate::Result;

row_id!(CallId);

#[derive(Clone, Debug)]
pub struct StoredCall<T> {
    /// Rises in the order in which calls began, across all conversations.
    pub id: CallId,
    pub turn: TurnId,
    /// The host's name for it.
    pub key: String,
    pub value: T,
}

/// A call, with its conversation and its turn's task.
pub type PlacedCall<T> = (StoredCall<T>, String, Option<String>);

const COLUMNS: &str = "calls.id, turn, key, calls.value";

fn read<T: DeserializeOwned>(row: &Row<'_>) -> rusqlite::Result<StoredCall<T>> {
    let Json(value) = row.get(3)?;
    Ok(StoredCall { id: row.get(0)?, turn: row.get(1)?, key: row.get(2)?, value })
}

impl Store {
    pub fn next_call_id(&self) -> Result<CallId> {
        let last = self.first("SELECT id FROM calls ORDER BY id DESC", (), |row| row.get(0))?;
        Ok(CallId(last.unwrap_or(0i64) + 1))
    }

    /// A call `weighs` when the gate must see it.
    pub fn put_call(
        &self,
        call: &StoredCall<impl Serialize>,
        weighs: bool,
        words: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO calls VALUES (?1, ?2, ?3, ?4, ?5, ?6)
            ON CONFLICT DO UPDATE SET weighs = ?4, words = ?5, value = ?6";
        let StoredCall { id, turn, key, value } = call;
        self.run(sql, (id, turn, key, weighs, words.to_lowercase(), Json(value))).map(drop)
    }

    pub fn call<T: DeserializeOwned>(&self, id: CallId) -> Result<Option<StoredCall<T>>> {
        self.first(&format!("SELECT {COLUMNS} FROM calls WHERE id = ?"), [id], read)
    }

    /// The turn's latest call with this key.
    pub fn call_by_key<T: DeserializeOwned>(
        &self,
        turn: TurnId,
        key: &str,
    ) -> Result<Option<StoredCall<T>>> {
        let sql =
            format!("SELECT {COLUMNS} FROM calls WHERE turn = ? AND key = ? ORDER BY id DESC");
        self.first(&sql, (turn, key), read)
    }

    /// In the order in which they began.
    pub fn calls_of<T: DeserializeOwned>(
        &self,
        turn: TurnId,
        only_weighing: bool,
    ) -> Result<Vec<StoredCall<T>>> {
        let sql = format!("SELECT {COLUMNS} FROM calls WHERE turn = ? AND weighs >= ? ORDER BY id");
        self.all(&sql, (turn, only_weighing), read)
    }

    /// Newest first.
    pub fn latest_calls<T: DeserializeOwned>(
        &self,
        filter: &Filter,
        most: u32,
    ) -> Result<Vec<PlacedCall<T>>> {
        let sql = format!(
            "SELECT {COLUMNS}, conversation, task FROM calls JOIN turns ON turns.id = turn
            WHERE {} AND (?2 IS NULL OR task = ?2) AND (?3 IS NULL OR instr(calls.words, ?3))
            ORDER BY calls.id DESC LIMIT ?4",
            filter.on_conversation()
        );
        self.all(&sql, (&filter.conversation, &filter.task, filter.needle(), most), |row| {
            Ok((read(row)?, row.get(4)?, row.get(5)?))
        })
    }
}
