//! The activity log. The app follows it from a cursor.

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Filter, Store, column::word_column};
use crate::{
    Result, Time,
    base::{secrets, text},
};

const LONGEST_SUMMARY: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// Ballast was set up, or the project moved.
    Setup,
    Plan,
    Config,
    /// A task was started, blocked, unblocked, signed off or reopened.
    Task,
    /// A task's check ran.
    Check,
    Note,
    /// A request was opened, answered or closed, or an answer was delivered.
    Request,
    Backup,
    Restore,
    /// A prompt began a turn.
    Turn,
    /// A turn was sent back, or a verdict was given on it.
    Gate,
}

word_column!(EventKind);

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ActivityEvent")]
pub struct Event {
    #[serde(serialize_with = "as_text")]
    #[ts(type = "string")]
    pub id: i64,
    pub at: Time,
    pub kind: EventKind,
    pub task: Option<String>,
    pub conversation: Option<String>,
    pub summary: String,
}

fn as_text<S: serde::Serializer>(id: &i64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(id)
}

pub struct NewEvent<'a> {
    pub at: Time,
    pub kind: EventKind,
    pub task: Option<&'a str>,
    pub conversation: Option<&'a str>,
    /// A sentence for the lead. It is masked and shortened here.
    pub summary: &'a str,
}

impl Event {
    /// From `SELECT * FROM events`.
    pub(super) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            at: row.get(1)?,
            kind: row.get(2)?,
            task: row.get(3)?,
            conversation: row.get(4)?,
            summary: row.get(5)?,
        })
    }
}

impl Store {
    pub fn add_event(&self, event: &NewEvent<'_>) -> Result<()> {
        let masked = secrets::mask(event.summary);
        self.run(
            "INSERT INTO events (at, kind, task, conversation, summary) VALUES (?, ?, ?, ?, ?)",
            (
                event.at,
                event.kind,
                event.task,
                event.conversation,
                text::head(&masked, LONGEST_SUMMARY),
            ),
        )
        .map(drop)
    }

    /// The id of the newest event, or zero.
    pub fn event_cursor(&self) -> Result<i64> {
        Ok(self.first("SELECT id FROM events ORDER BY id DESC", (), |row| row.get(0))?.unwrap_or(0))
    }

    pub fn has_events_of(&self, task: &str) -> Result<bool> {
        Ok(self.first("SELECT 1 FROM events WHERE task = ?", [task], |_| Ok(()))?.is_some())
    }

    /// Newest first.
    pub fn latest_events(&self, filter: &Filter, most: u32) -> Result<Vec<Event>> {
        let sql = format!(
            "SELECT * FROM events WHERE {} AND (?2 IS NULL OR task = ?2)
            AND (?3 IS NULL OR instr(lower(summary), ?3)) ORDER BY id DESC LIMIT ?4",
            filter.on_conversation()
        );
        self.all(&sql, (&filter.conversation, &filter.task, filter.needle(), most), Event::read)
    }

    /// The newest `most` events after `cursor`, newest first.
    pub fn events_after(&self, cursor: i64, most: u32) -> Result<Vec<Event>> {
        self.all(
            "SELECT * FROM events WHERE id > ? ORDER BY id DESC LIMIT ?",
            (cursor, most),
            Event::read,
        )
    }
}
