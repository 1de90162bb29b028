//! A tool call's start, its end and its result. Any of them may be missing, late or repeated.

use std::path::Path;

use super::{Conversation, visit::Visit, working_folder};
use crate::{
    Result,
    host::Transcript,
    store::{CallId, EventKind, StoredCall, Writing},
    turn::{Action, Call, CallKind, DecisionKind, Exit, Moment, Outcome, Reply, ToolCall},
};

const MOST_LINGERING: usize = 32;

impl Visit<'_> {
    pub(super) fn start_call(&mut self, tool: &ToolCall) -> Result<Reply> {
        let mut same = self.find(&tool.key)?.filter(|call| call.value.mark == tool.mark());
        same.take_if(|call| call.turn != self.turn_id());
        if same.as_ref().is_some_and(|call| self.is_writing(call.id)) {
            return Ok(Reply::Silence);
        }
        // With no key to tell them apart, the same call after its end is another try.
        same.take_if(|call| {
            tool.key.is_empty() && call.value.ended_at.is_some() && call.value.exit != Exit::Denied
        });
        let folder = working_folder(tool, self.project.root());
        let refusal = self.project.guard_call(&self.summary, self.id, tool, &folder);
        same.take_if(|call| (call.value.exit == Exit::Denied) != refusal.is_some());
        let mut call = same.map_or_else(|| self.new_call(tool), Ok)?;
        if let Some(reason) = &refusal {
            call.value.settle(&Outcome { exit: Exit::Denied, output: reason.clone() });
            call.value.ended_at = Some(self.now);
        } else if call.value.kind != CallKind::Look {
            let before = self.observe(None)?;
            call.value.backup = call.value.backup.or(before);
            let (conversation, id) = (self.id.to_owned(), call.id.to_string());
            self.writers.push(Writing { conversation, call: id, since: self.now });
        }
        self.calls.insert(call.id, call);
        Ok(refusal.map_or(Reply::Silence, Reply::Deny))
    }

    pub(super) fn end_call(&mut self, tool: &ToolCall, outcome: Option<&Outcome>) -> Result<()> {
        // Another hook may have rewritten the arguments since the start.
        let fits = |call: &StoredCall<Call>| {
            call.value.ended_at.is_none() || call.value.mark == tool.mark()
        };
        let known = self.find(&tool.key)?.filter(fits);
        let unannounced = known.is_none();
        let mut call = known.map_or_else(|| self.new_call(tool), Ok)?;
        let (id, kind) = (call.id, call.value.kind);
        call.value.ended_at.get_or_insert(self.now);
        // Its result may have been read before any hook told of the call.
        let lacks_code = kind == CallKind::Run && call.value.exit == Exit::Unknown;
        let recorded = self.transcript.as_ref().filter(|_| lacks_code);
        let recorded = recorded.and_then(|transcript| transcript.outcome(&tool.key));
        for outcome in recorded.iter().chain(outcome) {
            self.settle(&mut call, outcome)?;
        }
        self.linger(&call);
        self.calls.insert(id, call);
        if self.is_writing(id) || (unannounced && kind != CallKind::Look) {
            self.finish_writing(id)?;
        }
        Ok(())
    }

    /// The model is called, or stops, only once its calls are over or in the background. A call
    /// that was refused, or whose tool failed, may have fired no hook to say so.
    pub(super) fn close_calls(&mut self, background_too: bool) -> Result<()> {
        for id in self.own_writers() {
            let Some(mut call) = self.load(id)? else { continue };
            if call.value.exit == Exit::Running && !call.value.lasting && !background_too {
                continue;
            }
            self.linger(&call);
            if call.value.is_settled() {
                call.value.ended_at.get_or_insert(self.now);
            }
            self.calls.insert(id, call);
            self.finish_writing(id)?;
        }
        Ok(())
    }

    /// Lets go of the calls that no hook will end: at a new prompt the conversation's own, and
    /// before a call those that were cancelled in others. True if there were any.
    pub(super) fn abandon_calls(&mut self, prompted: bool, moment: &Moment) -> Result<bool> {
        let writes = matches!(moment, Moment::CallStart(call) if !matches!(call.action, Action::Look { .. }));
        let mut abandoned = false;
        for writer in self.writers.clone() {
            if writer.conversation == self.id && prompted {
                self.call_of(&writer)?.inspect(|call| self.linger(call));
            } else if writer.conversation == self.id || !writes || !self.is_over(&writer)? {
                continue;
            }
            self.writers.retain(|kept| *kept != writer);
            abandoned = true;
        }
        if abandoned {
            self.save(|| Ok(()))?;
        }
        Ok(abandoned)
    }

    fn is_over(&self, writer: &Writing) -> Result<bool> {
        let other: Option<Conversation> = self.project.store.conversation(&writer.conversation)?;
        let transcript = other.and_then(|other| Transcript::open(&other.transcript?));
        let outcome = transcript.zip(self.call_of(writer)?);
        let outcome = outcome.and_then(|(transcript, call)| transcript.outcome(&call.key));
        Ok(outcome.is_some_and(|it| matches!(it.exit, Exit::Cancelled | Exit::Denied))
            || self.now.since(writer.since) > Conversation::STALE)
    }

    fn finish_writing(&mut self, id: CallId) -> Result<()> {
        self.observe(Some(id))?;
        self.writers.retain(|writer| writer.call != id.to_string());
        self.follow_task(id)
    }

    pub(super) fn settle_by_key(&mut self, key: &str, outcome: &Outcome) -> Result<()> {
        if outcome.exit == Exit::Unknown {
            return Ok(());
        }
        let Some(mut call) = self.find(key)? else { return Ok(()) };
        if self.settle(&mut call, outcome)? {
            self.linger(&call);
            self.calls.insert(call.id, call);
        }
        Ok(())
    }

    /// False when the outcome says nothing new.
    fn settle(&mut self, call: &mut StoredCall<Call>, outcome: &Outcome) -> Result<bool> {
        if !call.value.settle(outcome) {
            return Ok(false);
        }
        if self.summary.config.hooks.repeated_failure
            && call.turn == self.turn_id()
            && let Some(text) = self.turn.repeats(&call.value)
        {
            self.turn.decide(DecisionKind::RepeatedFailure, &text, self.now);
            self.note(EventKind::Gate, &DecisionKind::RepeatedFailure.report(&text))?;
            self.conversation.unsaid.push(text);
        }
        Ok(true)
    }

    /// Remembers a command for as long as its end or its exit code is still to come.
    fn linger(&mut self, call: &StoredCall<Call>) {
        let lingering = &mut self.conversation.lingering;
        lingering.retain(|(key, _)| *key != call.key);
        let awaited = call.value.ended_at.is_none() || !call.value.is_settled();
        if awaited && call.value.kind == CallKind::Run {
            lingering.truncate(MOST_LINGERING - 1);
            lingering.insert(0, (call.key.clone(), call.id));
        }
    }

    fn new_call(&self, tool: &ToolCall) -> Result<StoredCall<Call>> {
        let (config, id) = (&self.summary.config, self.project.store.next_call_id()?);
        let known: Vec<String> = (config.hooks.checks.iter().chain(&config.check))
            .chain(&self.summary.checks)
            .cloned()
            .collect();
        let mut value = Call::new(tool, &known, id.0.unsigned_abs(), self.now);
        // From the root, so that it stays true when the project moves.
        if value.kind != CallKind::Run
            && let Ok(inside) = Path::new(&value.subject).strip_prefix(self.project.root())
        {
            value.subject = inside.display().to_string();
        }
        if value.kind != CallKind::Look {
            value.task = self.task_in_hand()?;
        }
        Ok(StoredCall { id, turn: self.turn_id(), key: tool.key.clone(), value })
    }

    fn find(&self, key: &str) -> Result<Option<StoredCall<Call>>> {
        if let Some(call) = self.project.store.call_by_key(self.turn_id(), key)? {
            return Ok(Some(self.calls.get(&call.id).cloned().unwrap_or(call)));
        }
        let lingering = self.conversation.lingering.iter().find(|(known, _)| known == key);
        lingering.map_or(Ok(None), |(_, id)| self.load(*id))
    }

    fn load(&self, id: CallId) -> Result<Option<StoredCall<Call>>> {
        self.calls
            .get(&id)
            .map_or_else(|| self.project.store.call(id), |call| Ok(Some(call.clone())))
    }

    pub(super) fn call_of(&self, writer: &Writing) -> Result<Option<StoredCall<Call>>> {
        writer.call.parse().map_or(Ok(None), |id| self.load(id))
    }

    fn own_writers(&self) -> Vec<CallId> {
        let own = self.writers.iter().filter(|writer| writer.conversation == self.id);
        own.filter_map(|writer| writer.call.parse().ok()).collect()
    }

    pub(super) fn is_writing(&self, id: CallId) -> bool {
        self.own_writers().contains(&id)
    }
}
