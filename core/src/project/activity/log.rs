//! One log of everything: the store's events, with the agents' tool calls among them.

use serde::Serialize;
use ts_rs::TS;

use super::Page;
use crate::{
    Result, Time,
    base::text,
    project::Project,
    store::{Event, EventKind, Filter, StoredCall, TurnId},
    turn::{Call, CallKind, Exit},
};

const MOST_FILES: usize = 100;

#[derive(Clone, Debug, Serialize, TS)]
pub struct LogEntry {
    pub id: String,
    pub at: Time,
    pub kind: LogKind,
    pub task: Option<String>,
    pub conversation: Option<String>,
    pub summary: String,
    /// The rest is for a tool call.
    pub turn: Option<TurnId>,
    pub exit: Option<Exit>,
    /// The first hundred that it changed.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(untagged)]
pub enum LogKind {
    Event(EventKind),
    Call(CallKind),
}

impl std::fmt::Display for LogKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl Project {
    /// The newest `most` entries that fit `filter`.
    pub fn log(&self, filter: &Filter, most: u32) -> Result<Page<LogEntry>> {
        let room = most.saturating_add(1);
        let events = self.store.latest_events(filter, room)?.into_iter().map(LogEntry::from);
        let calls = self.store.latest_calls(filter, room)?.into_iter();
        let calls =
            calls.map(|(call, conversation, task)| LogEntry::of_call(call, conversation, task));
        // Each list is in the order of its ids, which holds even where the clock jumped.
        let (mut events, mut calls) = (events.peekable(), calls.peekable());
        let merged = std::iter::from_fn(|| {
            let newest = events.peek().map(|event| event.at);
            calls.next_if(|call| newest.is_none_or(|at| call.at >= at)).or_else(|| events.next())
        });
        Ok(Page::of(merged.take(room as usize).collect(), most))
    }
}

impl LogEntry {
    fn of_call(call: StoredCall<Call>, conversation: String, task: Option<String>) -> Self {
        let StoredCall { id, turn, value: call, .. } = call;
        let mut summary = call.subject.clone();
        if call.kind != CallKind::Run {
            summary = format!("{} {summary}", call.tool).trim_end().to_owned();
        }
        let mut files: Vec<String> = call.changes.iter().map(|it| it.path.clone()).collect();
        let outcome =
            (call.kind == CallKind::Run || call.is_settled()).then(|| call.exit.to_string());
        let changed = (call.kind != CallKind::Write && !files.is_empty())
            .then(|| format!("changed {}", text::list(&files, 3)));
        let notes: Vec<String> = outcome.into_iter().chain(changed).collect();
        if !notes.is_empty() {
            summary += &format!(" ({})", notes.join("; "));
        }
        files.truncate(MOST_FILES);
        Self {
            id: format!("call-{id}"),
            at: call.started_at,
            kind: LogKind::Call(call.kind),
            task,
            conversation: Some(conversation),
            summary,
            turn: Some(turn),
            exit: Some(call.exit),
            files,
        }
    }
}

impl From<Event> for LogEntry {
    fn from(Event { id, at, kind, task, conversation, summary }: Event) -> Self {
        let (id, kind) = (id.to_string(), LogKind::Event(kind));
        Self {
            id,
            at,
            kind,
            task,
            conversation,
            summary,
            turn: None,
            exit: None,
            files: Vec::new(),
        }
    }
}
