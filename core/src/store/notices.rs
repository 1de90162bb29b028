//! What the agent has yet to be told: the lead's answers, and what Ballast found at intake.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{RequestId, Store, column::row_id};
use crate::{Result, Time};

row_id!(NoticeId);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Notice {
    pub id: NoticeId,
    /// The request that this answers.
    pub request: Option<RequestId>,
    /// The conversation that it is for; without one it is for whichever agent comes first.
    pub conversation: Option<String>,
    pub text: String,
}

impl Store {
    pub fn add_notice(
        &self,
        request: Option<RequestId>,
        conversation: Option<&str>,
        text: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO notices (request, conversation, text) VALUES (?, ?, ?)";
        self.run(sql, (request, conversation, text)).map(drop)
    }

    /// Oldest first.
    pub fn queued_notices(&self) -> Result<Vec<Notice>> {
        let sql = "SELECT id, request, conversation, text FROM notices WHERE delivered_at IS NULL ORDER BY id";
        self.all(sql, (), |row| {
            Ok(Notice {
                id: row.get(0)?,
                request: row.get(1)?,
                conversation: row.get(2)?,
                text: row.get(3)?,
            })
        })
    }

    /// False when it had been delivered already.
    pub fn deliver_notice(&self, id: NoticeId, now: Time) -> Result<bool> {
        Ok(self.run(
            "UPDATE notices SET delivered_at = ? WHERE id = ? AND delivered_at IS NULL",
            (now, id),
        )? > 0)
    }
}
