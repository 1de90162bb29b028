//! One event's way through the engine. What it changes is held in memory and saved at the end.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use super::{
    Conversation,
    changes::{SIGHT, Sight},
};
use crate::{
    Result, Time,
    base::{files::Lock, text},
    host::{Host, Reading, Transcript},
    project::{Config, Project, Summary},
    store::{CallId, EventKind, NewEvent, StoredCall, TurnId, Writing},
    turn::{Call, Event, Moment, Reply, Stop, StopCause, Turn, TurnState},
};

const LOCK: &str = "hooks.lock";

/// A snapshot that would end later than this after the event goes on in the background.
const SNAPSHOT_WITHIN: Duration = Duration::from_secs(4);
/// For another process to finish with the store.
const PATIENCE: Duration = Duration::from_secs(3);

/// How exact the time of the last hook is, unless it took a snapshot.
const NOTE_EVERY_MILLIS: u64 = 10_000;

pub(super) struct Visit<'a> {
    pub project: &'a Project,
    pub summary: Summary,
    pub now: Time,
    pub deadline: Instant,
    pub id: &'a str,
    pub conversation: Conversation,
    pub transcript: Option<Transcript>,
    /// The conversation's latest turn, and how the store has it.
    pub turn: Turn,
    pub stored_turn: Turn,
    /// The calls of every conversation that are running now and may change files.
    pub writers: Vec<Writing>,
    stored_writers: Vec<Writing>,
    /// The calls that this event has changed.
    pub calls: BTreeMap<CallId, StoredCall<Call>>,
    /// What came of this event's last snapshot, if it tried one.
    pub sight: Option<Option<Sight>>,
}

impl Project {
    /// Records an event and decides on the reply, as a hook does.
    pub fn hear(&self, host: Host, event: &Event) -> Result<Reply> {
        self.visit(host, event).map(|(reply, _)| reply)
    }

    /// Ends the turn of a conversation whose host is gone, as if it had reported the `cause`.
    pub fn interrupt(&self, conversation: &str, cause: &str) -> Result<()> {
        let known: Option<Conversation> = self.store.conversation(conversation)?;
        let Some(known) = known.filter(|known| known.busy) else { return Ok(()) };
        let stop =
            Stop { cause: StopCause::Interrupted(cause.to_owned()), round: None, reply: None };
        let event = Event {
            conversation: conversation.to_owned(),
            parent: None,
            folders: Vec::new(),
            transcript: None,
            model: None,
            latest_input: None,
            moment: Moment::Stop(stop),
        };
        self.hear(known.host, &event).map(drop)
    }

    /// Also gives the config in force.
    pub(super) fn visit(&self, host: Host, event: &Event) -> Result<(Reply, Config)> {
        let deadline = Instant::now() + SNAPSHOT_WITHIN;
        self.store.wait_at_most(PATIENCE)?;
        let _order = Lock::wait(&self.store.folder().join(LOCK))?;
        let mut visit = Visit::begin(self, host, event, deadline)?;
        if visit.summary.retired {
            return Ok((Reply::Silence, Config::default()));
        }
        let reply = visit.handle(event)?;
        if visit.sight.is_none() {
            self.store.hurry();
        }
        Ok((reply, visit.summary.config))
    }
}

impl<'a> Visit<'a> {
    fn begin(
        project: &'a Project,
        host: Host,
        event: &'a Event,
        deadline: Instant,
    ) -> Result<Self> {
        let (store, now) = (&project.store, project.now());
        let mut conversation: Conversation =
            store.conversation(&event.conversation)?.unwrap_or_default();
        if conversation.seen_at == Time::default() {
            conversation.started_at = now;
        }
        (conversation.host, conversation.seen_at) = (host, now);
        conversation.parent = event.parent.clone().or(conversation.parent);
        conversation.model =
            event.model.as_ref().map(|name| text::line(name, 100)).or(conversation.model);
        conversation.transcript = event.transcript.clone().or(conversation.transcript);
        let turn = conversation.turn.map(|id| store.turn::<Turn>(id)).transpose()?.flatten();
        let turn = turn.map(|turn| turn.value).unwrap_or_default();
        let writers = store.writings()?;
        Ok(Self {
            project,
            summary: project.summary()?,
            now,
            deadline,
            id: &event.conversation,
            transcript: conversation.transcript.as_deref().and_then(Transcript::open),
            conversation,
            stored_turn: turn.clone(),
            turn,
            stored_writers: writers.clone(),
            writers,
            calls: BTreeMap::new(),
            sight: None,
        })
    }

    fn handle(&mut self, event: &Event) -> Result<Reply> {
        let reading = self.read_transcript(event);
        // Both come first, because `sync` asks whether hooks fire and whose calls are running.
        let abandoned = self.abandon_calls(self.begins_turn(event, &reading), &event.moment)?;
        if self.now.0.abs_diff(self.conversation.noted_at.0) > NOTE_EVERY_MILLIS {
            self.project.note_hook()?;
            self.conversation.noted_at = self.now;
        }
        self.summary = self.project.sync_from(std::mem::take(&mut self.summary))?;
        if abandoned {
            self.observe_unattributed()?;
        }
        self.follow(event, reading)?;

        let last = self.conversation.last.take();
        match &event.moment {
            Moment::SessionStart | Moment::Prompt(_) | Moment::ModelCall { .. } => {
                self.conversation.last = last.filter(|_| matches!(event.moment, Moment::Prompt(_)));
                self.close_calls(false)?;
                self.speak(true)
            }
            Moment::ModelAnswer => self.save(|| Ok(Reply::Silence)),
            Moment::CallStart(call) => {
                let reply = self.start_call(call)?;
                self.save(|| Ok(reply))
            }
            Moment::CallEnd { call, outcome } => {
                self.end_call(call, outcome.as_ref())?;
                match self.conversation.host.speaks_after_calls() {
                    true => self.speak(false),
                    false => self.save(|| Ok(Reply::Silence)),
                }
            }
            Moment::Stop(stop) => self.stop(stop, last),
        }
    }

    /// A transcript that cannot be read now may be readable at the next event.
    fn read_transcript(&mut self, event: &Event) -> Reading {
        let (cursor, knows_prompt) = (self.conversation.cursor, event.latest_input.is_some());
        let reading =
            self.transcript.as_ref().and_then(|file| file.read(cursor, knows_prompt).ok());
        reading.unwrap_or(Reading { cursor, ..Reading::default() })
    }

    /// The latest turn. Every event but a session's start has made sure that there is one.
    pub fn turn_id(&self) -> TurnId {
        self.conversation.turn.unwrap_or(TurnId(0))
    }

    /// The agent is at work again, after background work or another hook has woken it.
    pub fn resume(&mut self) {
        (self.turn.state, self.turn.ended_at) = (TurnState::Working, None);
    }

    pub fn note(&self, kind: EventKind, summary: &str) -> Result<()> {
        let (task, conversation) = (self.turn.task.as_deref(), Some(self.id));
        self.project.store.add_event(&NewEvent { at: self.now, kind, task, conversation, summary })
    }

    /// Saves all that has changed, in one transaction with `also`.
    pub fn save<T>(&mut self, also: impl FnOnce() -> Result<T>) -> Result<T> {
        let store = &self.project.store;
        self.conversation.busy = self.conversation.turn.is_some() && self.turn.is_open();
        let value = store.write(|| {
            store.put_conversation(self.id, self.now, &self.conversation)?;
            if let Some(id) = self.conversation.turn.filter(|_| self.turn != self.stored_turn) {
                store.put_turn(id, self.turn.task.as_deref(), &self.turn.words(), &self.turn)?;
            }
            if let Some(sight) = &self.sight {
                store.set(&SIGHT, sight)?;
                self.project.note_hook()?;
            }
            for call in self.calls.values() {
                store.put_call(call, call.value.weighs(), &call.value.words())?;
            }
            for ended in self.stored_writers.iter().filter(|was| !self.writers.contains(was)) {
                store.end_writing(&ended.conversation, &ended.call)?;
            }
            for begun in self.writers.iter().filter(|is| !self.stored_writers.contains(is)) {
                store.begin_writing(&begun.conversation, &begun.call, begun.since)?;
            }
            also()
        })?;
        self.stored_turn.clone_from(&self.turn);
        self.stored_writers.clone_from(&self.writers);
        self.calls.clear();
        Ok(value)
    }
}
