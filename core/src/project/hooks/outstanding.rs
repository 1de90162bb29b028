//! What ties a turn to the plan: the task in its hands, its bare claims, and its excuses.
//!
//! The kernel works these out whenever it saves, so that no hook has to read the plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Conversation, visit::Visit};
use crate::{
    Result,
    base::text,
    project::{Books, drift::Unrecorded},
    proof::{Proof, Standings, TaskState},
    store::{CallId, Key, StoredCall, TurnId},
    turn::Call,
};

const OUTSTANDING: Key<Outstanding> = Key::new("outstanding");
const HOLDERS: Key<Holders> = Key::new("task_holders");
const MOST_HOLDERS: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outstanding {
    /// The tasks that are only claimed, each with the turn that claimed it, if one did.
    claims: BTreeMap<String, Option<TurnId>>,
    /// The tasks that wait for the lead, so that the agent can do no more about them.
    pub handed_over: Vec<String>,
}

/// The conversations that have taken up a task.
#[derive(Default, Serialize, Deserialize)]
struct Holders {
    task: String,
    conversations: Vec<String>,
}

impl Outstanding {
    pub fn claims_of(&self, turn: TurnId) -> Vec<String> {
        let own = self.claims.iter().filter(|(_, by)| **by == Some(turn));
        own.map(|(task, _)| task.clone()).collect()
    }
}

impl Books<'_> {
    /// A claim that is new during a conversation's tool call is its turn's.
    pub(in crate::project) fn follow_claims(&self, standings: &Standings<'_>) -> Result<()> {
        let store = &self.project.store;
        let before = store.get(&OUTSTANDING)?.unwrap_or_default().claims;
        let turn = self.conversation.as_deref().map(|id| store.latest_turn(id)).transpose()?;
        let mut now = Outstanding::default();
        for standing in standings.tasks.iter().filter(|standing| !standing.done) {
            let id = standing.task.id.as_str();
            if standing.state == TaskState::Blocked || standing.record.submitted {
                now.handed_over.push(id.to_owned());
            } else if standing.proof == Proof::Claimed && standing.holding_flags().next().is_none()
            {
                now.claims.insert(id.to_owned(), before.get(id).copied().unwrap_or(turn.flatten()));
            }
        }
        store.set(&OUTSTANDING, &now)
    }

    /// Gives `ballast note --no-check` to the turn that ran it. Where no single call was running,
    /// that is the one with such a command, or else the last one heard from.
    pub(in crate::project) fn excuse_turn(&self, reason: &str) -> Result<()> {
        let store = &self.project.store;
        let mut turn = None;
        for writer in store.writings()? {
            let call = writer.call.parse().map_or(Ok(None), |id| store.call(id))?;
            let noting = call.filter(|call: &StoredCall<Call>| call.value.purpose.notes);
            turn = noting.map(|call| call.turn).or(turn);
        }
        let recent = store.conversations(self.project.now().before(Conversation::STALE))?;
        if let (None, Some(id)) = (turn, self.conversation.as_ref().or(recent.first())) {
            turn = store.latest_turn(id)?;
        }
        turn.map_or(Ok(()), |turn| store.excuse_turn(turn, &text::head(reason, 2000)))
    }
}

impl Visit<'_> {
    pub(super) fn outstanding(&self) -> Result<Outstanding> {
        Ok(self.project.store.get(&OUTSTANDING)?.unwrap_or_default())
    }

    /// The current task and who holds it.
    fn holders(&self) -> Result<Option<Holders>> {
        let Some(current) = &self.summary.current else { return Ok(None) };
        let task = current.id.to_string();
        let saved = self.project.store.get(&HOLDERS)?.filter(|holders| holders.task == task);
        Ok(Some(saved.unwrap_or(Holders { task, conversations: Vec::new() })))
    }

    /// The current task, unless it is in the hands of other conversations only.
    pub(super) fn task_in_hand(&self) -> Result<Option<String>> {
        let holds = |id: &String| id == self.id || Some(id) == self.conversation.parent.as_ref();
        let own = |it: &Holders| it.conversations.is_empty() || it.conversations.iter().any(holds);
        Ok(self.holders()?.filter(own).map(|holders| holders.task))
    }

    fn hold(&self, mut holders: Holders) -> Result<()> {
        holders.conversations.retain(|id| id != self.id);
        holders.conversations.truncate(MOST_HOLDERS - 1);
        holders.conversations.insert(0, self.id.to_owned());
        self.project.store.set(&HOLDERS, &holders)
    }

    /// A new conversation is told of the current task, and takes it over if its holders are idle.
    pub(super) fn inherit_task(&self) -> Result<()> {
        let Some(holders) = self.holders()?.filter(|it| !it.conversations.is_empty()) else {
            return Ok(());
        };
        for id in &holders.conversations {
            let holder: Option<Conversation> = self.project.store.conversation(id)?;
            if holder.is_some_and(|holder| holder.is_working(self.now)) {
                return Ok(());
            }
        }
        self.hold(holders)
    }

    /// A turn works on a task once it starts or verifies it, or changes files with it in hand.
    pub(super) fn follow_task(&mut self, id: CallId) -> Result<()> {
        let Some(call) = self.calls.get(&id).filter(|call| call.turn == self.turn_id()) else {
            return Ok(());
        };
        let call = &call.value;
        let mut task = call.task.clone().filter(|_| !call.changes.is_empty());
        if let Some(named) = &call.purpose.task
            && self.project.store.has_events_of(named)?
        {
            task = Some(named.clone());
            let holders = self.holders()?.filter(|holders| holders.task == *named);
            holders.map_or(Ok(()), |holders| self.hold(holders))?;
        }
        if task.is_some() && (task != self.turn.task || call.task.is_none()) {
            Unrecorded::account_for(&self.project.workspace, self.turn_id())?;
            self.turn.task = task;
        }
        Ok(())
    }
}
