//! The end of a turn: whether it may end, and what the lead is left to see.

use std::collections::BTreeMap;

use super::visit::Visit;
use crate::{
    Result,
    proof::Proof,
    store::EventKind,
    turn::{
        self, Call, DecisionKind, Ledger, Paths, Reply, Ruling, Standing, Stop, StopCause,
        TurnState, fingerprint,
    },
};

impl Visit<'_> {
    /// `last` is the digest of the event before this one.
    pub(super) fn stop(&mut self, stop: &Stop, last: Option<u32>) -> Result<Reply> {
        stop.reply.iter().for_each(|reply| self.turn.set_reply(reply));
        if self.is_echo(stop, last) {
            return self.save(|| Ok(Reply::Silence));
        }
        self.close_calls(matches!(stop.cause, StopCause::Interrupted(_)))?;
        let project = self.project;
        project.store.write(|| {
            let reply = match &stop.cause {
                StopCause::Finished => self.judge()?,
                StopCause::Waiting => {
                    self.turn.state = TurnState::Waiting;
                    Reply::Silence
                }
                StopCause::Interrupted(cause) => {
                    self.decide(&Ruling { kind: DecisionKind::Interrupted, text: cause.clone() })?;
                    self.turn.end(TurnState::Interrupted, Some(self.now));
                    Reply::Silence
                }
            };
            self.save(|| Ok(reply))
        })
    }

    /// Where the host does not count a turn's rounds, the next stop can look just like this one.
    /// Every second one is then an echo only in a conversation whose events come twice.
    fn is_echo(&mut self, stop: &Stop, last: Option<u32>) -> bool {
        let mark = fingerprint([
            &format!("{:?}", (&stop.cause, stop.round, self.conversation.cursor)),
            &self.turn.reply,
        ]);
        let conversation = &mut self.conversation;
        let echo = last == Some(mark) && (stop.round.is_some() || conversation.doubled);
        conversation.doubled |= echo;
        conversation.last = (!echo || stop.round.is_some()).then_some(mark);
        echo
    }

    fn judge(&mut self) -> Result<Reply> {
        let (calls, claims) = self.evidence()?;
        let ruling = turn::rule(&self.turn, &calls, &claims, &self.summary.config.hooks);
        ruling.iter().try_for_each(|ruling| self.decide(ruling))?;
        Ok(match ruling.filter(|ruling| ruling.kind.sends_back()) {
            Some(ruling) => {
                self.resume();
                Reply::SendBack(ruling.text)
            }
            None => {
                self.turn.end(TurnState::Ended, Some(self.now));
                Reply::Silence
            }
        })
    }

    /// A turn that left a server running, or was cancelled once it had been sent back, cannot be
    /// held. The lead still sees what it lacks.
    pub(super) fn end_unchallenged(&mut self) -> Result<()> {
        let (calls, claims) = self.evidence()?;
        let ruling = turn::conclude(&self.turn, &calls, &claims, &self.summary.config.hooks);
        self.turn.end(TurnState::Ended, None);
        ruling.iter().try_for_each(|ruling| self.decide(ruling))
    }

    /// The calls that the gate must weigh, and the turn's bare claims.
    fn evidence(&mut self) -> Result<(Vec<Call>, Vec<String>)> {
        let (store, id, outstanding) = (&self.project.store, self.turn_id(), self.outstanding()?);
        let mut calls = BTreeMap::new();
        if self.turn.is_gated(&self.summary.config.hooks) {
            calls.extend(store.calls_of(id, true)?.into_iter().map(|call| (call.id, call.value)));
            let unsaved = self.calls.values().filter(|call| call.turn == id);
            calls.extend(unsaved.map(|call| (call.id, call.value.clone())));
            let handed_over =
                self.turn.task.as_ref().filter(|it| outstanding.handed_over.contains(it));
            self.turn.handed_over = handed_over.is_some();
            self.turn.no_check = store.excuse(id)?;
        }
        let calls: Vec<Call> = calls.into_values().collect();
        // This comes last because it reads the plan and walks the tree.
        self.turn.proven = self.turn.task.as_ref().is_some_and(|task| {
            let standing = Ledger::new(&calls).standing(&Paths::new(&self.summary.config.hooks));
            matches!(standing, Standing::Unverified(_)) && self.is_proven(task).unwrap_or(false)
        });
        Ok((calls, outstanding.claims_of(id)))
    }

    /// `ballast verify` records its own result, so a pipe or a lost exit code hides nothing.
    fn is_proven(&self, task: &str) -> Result<bool> {
        let state = self.project.saved_state()?;
        if !state.records.iter().any(|(id, record)| id.as_str() == task && record.has_pass()) {
            return Ok(false);
        }
        let situation = self.project.load(state)?;
        let standings = situation.standings_for(task, self.project.workspace.tree_for(&situation)?);
        Ok(standings.get(task).is_some_and(|standing| standing.proof == Proof::Proven))
    }

    fn decide(&mut self, Ruling { kind, text }: &Ruling) -> Result<()> {
        let store = &self.project.store;
        // A turn that was woken again may stop again with nothing new.
        let same = |last: &turn::Decision| last.kind == *kind && last.text == *text;
        if !kind.sends_back() && self.turn.decisions.last().is_some_and(same) {
            return Ok(());
        }
        self.turn.decide(*kind, text, self.now);
        match kind {
            DecisionKind::Unverified | DecisionKind::Excused => {
                store.flag_turn(self.turn_id(), true)?;
            }
            // The check ran on a tree that holds the earlier turns' changes too.
            DecisionKind::Verified => store.unflag_turns(self.id)?,
            _ => {}
        }
        self.note(EventKind::Gate, &kind.report(text))
    }
}
