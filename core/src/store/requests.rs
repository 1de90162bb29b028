//! The inbox: whatever needs the lead.

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{
    Store,
    column::{row_id, word_column},
};
use crate::{Result, Time, base::secrets};

row_id!(RequestId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RequestKind {
    Blocked,
    Signoff,
    Goalpost,
    Command,
    Path,
    /// The agent asked for a rollback, and files changed before its receipt was taken in.
    Rollback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RequestState {
    Open,
    Approved,
    Rejected,
    /// Its cause went away before anybody answered.
    Closed,
}

word_column!(RequestKind, RequestState);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    Queued,
    Delivered,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "LeadRequest")]
pub struct Request {
    pub id: RequestId,
    pub kind: RequestKind,
    /// Among open requests of a kind, each cause appears once.
    #[serde(skip)]
    pub cause: String,
    pub task: Option<String>,
    pub conversation: Option<String>,
    pub reason: String,
    /// What the code that opened it needs to show it and to carry out the answer.
    #[serde(skip)]
    pub detail: Value,
    pub state: RequestState,
    pub opened_at: Time,
    pub answered_at: Option<Time>,
    pub note: Option<String>,
    /// Whether the answer has reached an agent.
    pub delivery: Option<Delivery>,
}

#[derive(Clone, Debug)]
pub struct NewRequest {
    pub kind: RequestKind,
    pub cause: String,
    pub task: Option<String>,
    pub conversation: Option<String>,
    /// It is masked here.
    pub reason: String,
    pub detail: Value,
}

const SELECT: &str = "SELECT requests.*, notices.id IS NOT NULL, delivered_at IS NOT NULL
                      FROM requests LEFT JOIN notices ON notices.request = requests.id";

fn read(row: &Row<'_>) -> rusqlite::Result<Request> {
    let delivery = if row.get(12)? { Delivery::Delivered } else { Delivery::Queued };
    Ok(Request {
        id: row.get(0)?,
        kind: row.get(1)?,
        cause: row.get(2)?,
        task: row.get(3)?,
        conversation: row.get(4)?,
        reason: row.get(5)?,
        detail: row.get::<_, super::column::Json<Value>>(6)?.0,
        state: row.get(7)?,
        opened_at: row.get(8)?,
        answered_at: row.get(9)?,
        note: row.get(10)?,
        delivery: row.get::<_, bool>(11)?.then_some(delivery),
    })
}

impl Store {
    /// Opens a request, or brings the open one for the same cause up to date. True when it is new.
    pub fn put_request(&self, request: &NewRequest, now: Time) -> Result<(RequestId, bool)> {
        let NewRequest { kind, cause, task, conversation, .. } = request;
        let (reason, detail) = (secrets::mask(&request.reason), request.detail.to_string());
        let sql = "SELECT id FROM requests WHERE kind = ? AND cause = ? AND state = 'open'";
        if let Some(id) = self.first(sql, (kind, cause), |row| row.get(0))? {
            let sql = "UPDATE requests SET task = ?2, conversation = coalesce(?3, conversation), reason = ?4, detail = ?5
                       WHERE id = ?1";
            self.run(sql, (id, task, conversation, reason, detail))?;
            return Ok((id, false));
        }
        self.run(
            "INSERT INTO requests (kind, cause, task, conversation, reason, detail, state, opened_at)
             VALUES (?, ?, ?, ?, ?, ?, 'open', ?)",
            (kind, cause, task, conversation, reason, detail, now),
        )?;
        Ok((RequestId(self.db.last_insert_rowid()), true))
    }

    pub fn end_request(
        &self,
        id: RequestId,
        state: RequestState,
        note: Option<&str>,
        now: Time,
    ) -> Result<()> {
        let sql = "UPDATE requests SET state = ?, note = ?, answered_at = ? WHERE id = ? AND state = 'open'";
        self.run(sql, (state, note, now, id)).map(drop)
    }

    pub fn request(&self, id: RequestId) -> Result<Option<Request>> {
        self.first(&format!("{SELECT} WHERE requests.id = ?"), [id], read)
    }

    /// Oldest first.
    pub fn open_requests(&self) -> Result<Vec<Request>> {
        self.all(&format!("{SELECT} WHERE state = 'open' ORDER BY +requests.id"), (), read)
    }

    /// Newest first.
    pub fn answered_requests(&self, most: u32) -> Result<Vec<Request>> {
        let sql = format!(
            "{SELECT} WHERE state IN ('approved', 'rejected') ORDER BY notices.id DESC LIMIT ?"
        );
        self.all(&sql, [most], read)
    }
}
