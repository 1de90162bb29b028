//! Following the transcript, and telling where one turn ends and the next begins.
//!
//! The transcript has the last word on prompts. A payload's is used where it is missing or late.

use super::{Conversation, visit::Visit};
use crate::{
    Result,
    base::text,
    host::Reading,
    store::EventKind,
    turn::{self, DecisionKind, Event, Moment, Step, Turn, TurnState, fingerprint},
};

const LONGEST_TITLE: usize = 160;

/// What a prompt in the transcript means.
#[derive(PartialEq)]
enum Novelty {
    Seen,
    /// It is the one that the latest turn began with.
    Awaited,
    New,
}

impl Visit<'_> {
    pub(super) fn begins_turn(&self, event: &Event, reading: &Reading) -> bool {
        let mut prompts = reading.steps.iter().filter_map(|step| match step {
            Step::Prompt { index, text, .. } => Some(self.novelty(*index, text, reading.rewritten)),
            _ => None,
        });
        match prompts.next_back() {
            Some(novelty) => novelty == Novelty::New,
            None => self.prompt_in(event).is_some(),
        }
    }

    pub(super) fn follow(&mut self, event: &Event, reading: Reading) -> Result<()> {
        let mut prompted = false;
        for step in reading.steps {
            match step {
                Step::Prompt { index, text, parent } => {
                    self.conversation.parent = parent.or(self.conversation.parent.take());
                    let novelty = self.novelty(index, &text, reading.rewritten);
                    match novelty {
                        Novelty::Seen if !reading.rewritten => continue,
                        Novelty::Awaited if self.conversation.prompt.mark.is_none() => {
                            self.set_prompt(&text)?;
                        }
                        Novelty::New => self.begin_turn(&text)?,
                        _ => {}
                    }
                    self.conversation.prompt.step = Some(index);
                    self.conversation.prompt.awaited = false;
                    prompted = true;
                }
                Step::Outcome { key, outcome } => self.settle_by_key(&key, &outcome)?,
                Step::Reply(reply) => self.turn.set_reply(&reply),
                Step::Subagent(child) => self.adopt(&child)?,
            }
        }
        self.conversation.cursor = reading.cursor;
        if !prompted && let Some(text) = self.prompt_in(event) {
            self.begin_turn(text)?;
            self.conversation.prompt.awaited = true;
            self.conversation.last = self.conversation.prompt.mark;
        }
        if matches!(event.moment, Moment::ModelCall { .. } | Moment::CallStart(_)) {
            self.resume();
        }
        Ok(())
    }

    fn novelty(&self, step: u64, text: &str, rewritten: bool) -> Novelty {
        let prompt = &self.conversation.prompt;
        let same = prompt.mark == Some(fingerprint([text]));
        let later = prompt.step.is_none_or(|seen| step > seen);
        // Compaction may number the steps afresh.
        let known = if rewritten { same && (!later || self.turn.is_open()) } else { !later };
        if known {
            Novelty::Seen
        } else if prompt.awaited && (same || (prompt.mark.is_none() && self.turn.is_open())) {
            Novelty::Awaited
        } else {
            Novelty::New
        }
    }

    /// The text of the turn that the payload alone shows to have begun. It is empty if unknown.
    fn prompt_in<'e>(&self, event: &'e Event) -> Option<&'e str> {
        let Conversation { prompt, turn, last, .. } = &self.conversation;
        let input = event.latest_input.as_deref().unwrap_or_default();
        let differs = || !input.is_empty() && prompt.mark != Some(fingerprint([input]));
        let begins = match &event.moment {
            Moment::Prompt(text) => return (*last != Some(fingerprint([text]))).then_some(text),
            Moment::SessionStart => false,
            _ if turn.is_none() => true,
            Moment::ModelCall { first: true } if !self.turn.is_open() => {
                prompt.step.is_none() || differs()
            }
            _ => prompt.step.is_none() && differs(),
        };
        begins.then_some(input)
    }

    fn begin_turn(&mut self, prompt: &str) -> Result<()> {
        let project = self.project;
        project.store.write(|| {
            let unfinished = self.turn.is_open() || self.turn != self.stored_turn;
            if unfinished && self.conversation.turn.is_some() {
                self.leave_turn()?;
            }
            self.conversation.turn = Some(project.store.add_turn(self.id)?);
            self.conversation.turns += 1;
            self.conversation.unsaid.clear();
            self.turn =
                Turn { number: self.conversation.turns, started_at: self.now, ..Turn::default() };
            self.set_prompt(prompt)?;
            self.save(|| Ok(()))
        })
    }

    /// The next prompt has come. A cancelled turn fires no hook, so this one may still be open.
    fn leave_turn(&mut self) -> Result<()> {
        match self.turn.state {
            TurnState::Working if self.turn.times(DecisionKind::Nudged) > 0 => {
                self.end_unchallenged()?
            }
            TurnState::Working => self.turn.end(TurnState::Interrupted, None),
            TurnState::Waiting => self.end_unchallenged()?,
            TurnState::Ended | TurnState::Interrupted => {}
        }
        self.save(|| Ok(()))
    }

    fn set_prompt(&mut self, prompt: &str) -> Result<()> {
        self.conversation.prompt.mark = (!prompt.is_empty()).then(|| fingerprint([prompt]));
        if prompt.is_empty() {
            return Ok(());
        }
        let settings = &self.summary.config.hooks;
        self.turn.set_prompt(prompt, turn::route(prompt, &settings.words));
        if settings.router {
            self.conversation.unsaid.extend(self.turn.route.guidance().into_iter().map(Into::into));
        }
        let line = text::line(&self.turn.prompt, LONGEST_TITLE);
        let who = if self.conversation.parent.is_some() { "A subagent" } else { "The agent" };
        self.note(EventKind::Turn, &format!("{who} was asked: {line}"))?;
        if self.conversation.title.is_empty() {
            self.conversation.title = line;
        }
        Ok(())
    }

    /// No payload names a subagent's parent.
    fn adopt(&self, child: &str) -> Result<()> {
        let store = &self.project.store;
        let mut conversation: Conversation = store.conversation(child)?.unwrap_or_default();
        if conversation.parent.is_some() || child == self.id {
            return Ok(());
        }
        conversation.parent = Some(self.id.to_owned());
        store.put_conversation(child, conversation.seen_at, &conversation)
    }
}
