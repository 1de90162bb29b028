//! What one hook of a conversation hands on to the next.

use std::{path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    Time,
    host::{Cursor, Host},
    store::{CallId, TurnId},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::project) struct Conversation {
    pub host: Host,
    pub parent: Option<String>,
    pub model: Option<String>,
    /// The start of its first prompt.
    pub title: String,
    pub started_at: Time,
    pub seen_at: Time,
    /// Its latest turn has not ended.
    pub busy: bool,
    pub turn: Option<TurnId>,
    pub turns: u32,
    /// When it last told the project that hooks fire.
    pub(super) noted_at: Time,
    pub(super) transcript: Option<PathBuf>,
    pub(super) cursor: Cursor,
    pub(super) prompt: Prompt,
    /// Calls whose end or result may come in a later turn, by key.
    pub(super) lingering: Vec<(String, CallId)>,
    pub(super) booted: bool,
    /// What the model is to read at its next call.
    pub(super) unsaid: Vec<String>,
    /// A digest of the last event, when it was a prompt or a stop, to know it if it comes again.
    pub(super) last: Option<u32>,
    /// Its events have been seen to come twice.
    pub(super) doubled: bool,
}

/// The prompt that began the latest turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Prompt {
    /// A digest of its text. `None` while no text is known.
    pub mark: Option<u32>,
    /// The step of the latest prompt that the transcript has shown.
    pub step: Option<u64>,
    /// It came from a payload, and the transcript has yet to show it.
    pub awaited: bool,
}

impl Conversation {
    /// A cancelled turn fires no hook, so one that has been quiet for this long is taken as over.
    pub const STALE: Duration = Duration::from_secs(10 * 60);

    pub fn is_working(&self, now: Time) -> bool {
        self.busy && now.since(self.seen_at) < Self::STALE
    }
}
