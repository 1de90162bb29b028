//! Who changed what. A snapshot is taken wherever a call that may change files begins or ends, so
//! between two of them the same calls were running throughout.
//!
//! With no call running, a change is the lead's. With one conversation's, it is that agent's. With
//! several it is nobody's, unless it is to the very file that one of them set out to write.

use serde::{Deserialize, Serialize};

use super::visit::Visit;
use crate::{
    Result,
    project::drift::Unrecorded,
    snapshot::{TreeId, Versions},
    store::{CallId, Cause, Key, Occasion, Snapshot, SnapshotId, StoredCall},
    turn::{Call, CallKind, Exit, FileChange, only_brings_commits},
};

/// `None` after a snapshot that could not be taken.
pub(super) const SIGHT: Key<Option<Sight>> = Key::new("hook_sight");

/// The tree as a hook last saw it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Sight {
    snapshot: SnapshotId,
    tree: TreeId,
}

impl Sight {
    fn of(snapshot: &Snapshot) -> Self {
        Self { snapshot: snapshot.id, tree: snapshot.tree }
    }
}

/// A call that was running, and the changes that fall to it.
struct Share {
    conversation: String,
    call: StoredCall<Call>,
    changes: Vec<Versions>,
}

impl Visit<'_> {
    /// Takes a snapshot, before a call or after the one that is `ending`, and charges what changed.
    pub(super) fn observe(&mut self, ending: Option<CallId>) -> Result<Option<SnapshotId>> {
        let cause = if ending.is_some() { Cause::AfterStep } else { Cause::BeforeStep };
        let charged = ending.is_some() || !self.writers.is_empty();
        let before = if charged { self.last_sight()? } else { None };
        let (after, changes) = self.look(cause, before)?.unzip();
        if let (Some(before), Some(after), Some(changes)) = (before, after, changes)
            && before.tree != after.tree
        {
            self.charge(before, after, changes, ending)?;
        }
        Ok(after.map(|sight| sight.snapshot))
    }

    /// After a cancelled call nobody can tell its changes from those that the lead made since.
    pub(super) fn observe_unattributed(&mut self) -> Result<()> {
        self.look(Cause::AfterStep, None).map(drop)
    }

    fn last_sight(&self) -> Result<Option<Sight>> {
        let store = &self.project.store;
        match self.sight.map_or_else(|| store.get(&SIGHT), |it| Ok(Some(it)))? {
            Some(sight) => Ok(sight),
            None => Ok(store.latest_snapshot()?.as_ref().map(Sight::of)),
        }
    }

    fn look(
        &mut self,
        cause: Cause,
        since: Option<Sight>,
    ) -> Result<Option<(Sight, Vec<Versions>)>> {
        let occasion = Occasion {
            task: self.task_in_hand()?,
            conversation: Some(self.id.to_owned()),
            turn: Some(self.conversation.turns),
            ..cause.into()
        };
        let taken = self.project.snapshot_since(since.map(|it| it.tree), occasion, self.deadline);
        let seen = taken.map(|(snapshot, changes)| (Sight::of(&snapshot), changes));
        self.sight = Some(seen.as_ref().map(|(sight, _)| *sight));
        Ok(seen)
    }

    fn charge(
        &mut self,
        before: Sight,
        after: Sight,
        changes: Vec<Versions>,
        ending: Option<CallId>,
    ) -> Result<()> {
        let mut shares = self.shares(ending)?;
        let Some(first) = shares.first() else { return Ok(()) };
        // A call whose start no hook saw shares its time with the lead.
        let alone = shares.iter().all(|share| share.conversation == first.conversation)
            && ending.is_none_or(|id| self.is_writing(id));
        let named: Vec<_> = shares.iter().map(|share| self.named_path(&share.call.value)).collect();
        let likeliest = shares.iter().position(|share| Some(share.call.id) == ending);
        let likeliest = likeliest.unwrap_or(shares.len() - 1);
        for change in changes {
            let mut naming =
                (0..named.len()).filter(|at| named[*at].as_ref() == Some(&change.change.path));
            let only = naming.next().filter(|_| naming.next().is_none());
            if let Some(owner) = only.or(alone.then_some(likeliest)) {
                shares[owner].changes.push(change);
            }
        }
        if alone {
            self.record_work(&shares[likeliest].call.value, before, after)?;
        }
        shares.retain(|share| !share.changes.is_empty());
        shares.into_iter().try_for_each(|share| self.enter(share, before, after))
    }

    /// Where the call started, ended or rolled back a task, intake has recorded all up to then.
    fn record_work(&self, call: &Call, before: Sight, after: Sight) -> Result<()> {
        if call.task.is_none() && call.purpose.task.is_none() {
            return Ok(());
        }
        let in_hand = self.task_in_hand()?;
        let (mut from, mut task) = (before.tree, call.task.clone().or(in_hand.clone()));
        for snapshot in self.project.store.snapshots_after(before.snapshot)? {
            match snapshot.occasion {
                Occasion { cause: Cause::BeforeRestore, .. } => task = None,
                Occasion {
                    cause: Cause::TaskStart | Cause::TaskEnd | Cause::AfterStep,
                    turn: None,
                    ..
                } => {
                    (from, task) = (snapshot.tree, in_hand.clone());
                }
                _ => {}
            }
        }
        task.map_or(Ok(()), |task| self.project.record_work(&task, from, after.tree))
    }

    /// In the order in which the calls began.
    fn shares(&self, ending: Option<CallId>) -> Result<Vec<Share>> {
        let mut running = Vec::new();
        for writer in &self.writers {
            running.extend(self.call_of(writer)?.map(|call| (writer.conversation.clone(), call)));
        }
        let unannounced = ending.filter(|id| !self.is_writing(*id));
        let unannounced = unannounced.and_then(|id| self.calls.get(&id));
        running.extend(unannounced.map(|call| (self.id.to_owned(), call.clone())));
        running.retain(|(_, call)| call.value.exit != Exit::Denied);
        running.sort_by_key(|(_, call)| call.id);
        let share = |(conversation, call)| Share { conversation, call, changes: Vec::new() };
        Ok(running.into_iter().map(share).collect())
    }

    /// The file that a call set out to write, from the root.
    fn named_path(&self, call: &Call) -> Option<String> {
        let root = self.project.root();
        let path = (call.kind == CallKind::Write).then(|| root.join(&call.subject))?;
        let real = dunce::canonicalize(path).ok()?;
        Some(real.strip_prefix(root).ok()?.to_string_lossy().replace('\\', "/"))
    }

    /// Shows a call's changes to the guard, and enters them in the ledger and as unrecorded work.
    fn enter(&mut self, share: Share, before: Sight, after: Sight) -> Result<()> {
        let Share { conversation, mut call, changes } = share;
        let (project, config) = (self.project, &self.summary.config);
        let paths: Vec<&str> = changes.iter().map(|it| it.change.path.as_str()).collect();
        match project.guard_changes(config, &conversation, before.snapshot, &paths)? {
            Some(text) if conversation == self.id => self.conversation.unsaid.push(text),
            Some(text) => project.store.add_notice(None, Some(&conversation), &text)?,
            None => {}
        }
        let work: Vec<FileChange> = (changes.into_iter())
            .filter(|it| !it.change.ignored && !self.summary.is_record(&it.change.path))
            .map(|Versions { change, before, after }| FileChange {
                path: change.path,
                before,
                after,
            })
            .collect();
        if work.is_empty() {
            return Ok(());
        }
        let committed =
            || call.value.kind == CallKind::Run && only_brings_commits(&call.value.subject);
        if call.value.task.is_none() && !call.value.purpose.notes && !committed() {
            Unrecorded::add(&project.workspace, config, call.turn, &work)?;
        }
        let place = project.store.next_call_id()?.0.unsigned_abs();
        call.value.changed(work, (before.tree, after.tree), place);
        self.calls.insert(call.id, call);
        Ok(())
    }
}
