//! What the agents did, for the lead: conversations, their turns, and one log of everything.

mod conversations;
mod log;
mod turns;

use serde::Serialize;
use ts_rs::TS;

pub use conversations::ConversationSummary;
pub use log::{LogEntry, LogKind};
pub use turns::{Gap, TurnCall, TurnCheck, TurnDetail, TurnSummary};

/// The newest part of a list.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ActivityPage")]
pub struct Page<T> {
    /// Newest first.
    pub items: Vec<T>,
    /// Older ones follow.
    pub more: bool,
}

impl<T> Page<T> {
    /// `items` were fetched with room for one more than `most`.
    fn of(mut items: Vec<T>, most: u32) -> Self {
        let more = items.len() > most as usize;
        items.truncate(most as usize);
        Self { items, more }
    }
}
