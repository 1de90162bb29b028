//! Which changes are a task's own.
//!
//! Where hooks fire, they are what changed during the agent's tool calls, so the lead's edits in
//! between stay out. Where none does, they are all that changed from `start` to the task's end.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::{
    Result,
    base::{Progress, text},
    project::{Project, hooks::Conversation},
    proof::TextChange,
    snapshot::{ChangeKind, Objects, TreeId},
    store::Stretch,
    turn::Call,
};

/// Larger files are not looked through for flags, nor more text than this in all.
const LARGEST_TEXT: u64 = 1 << 20;
const MOST_TEXT: usize = 64 << 20;

/// A file that a task changed. [`Project::file_diffs`] gives its lines from the two trees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct TaskChange {
    pub path: String,
    pub kind: ChangeKind,
    /// From just before the task first changed it.
    pub before: TreeId,
    /// From just after the task last changed it.
    pub after: TreeId,
}

impl Project {
    /// Charges to a task what changed between two snapshots, during one tool call of its agent.
    pub fn record_work(&self, task: &str, before: TreeId, after: TreeId) -> Result<()> {
        if before == after {
            return Ok(());
        }
        self.store.write(|| {
            self.store.close_stretch(None)?;
            self.store.add_stretch(task, self.now(), before, after)
        })
    }

    /// Charges to a task that was never started what a conversation has changed in its latest turn,
    /// with no task in hand, since any task's last work.
    pub(super) fn claim_loose_work(&self, task: &str, conversation: &str) -> Result<()> {
        let conversation: Option<Conversation> = self.store.conversation(conversation)?;
        let Some(turn) = conversation.and_then(|it| it.turn) else { return Ok(()) };
        let since = self.store.newest_stretch()?.map(|stretch| stretch.at);
        let calls = self.store.calls_of::<Call>(turn, true)?.into_iter().map(|call| call.value);
        calls
            .filter(|call| call.task.is_none() && Some(call.started_at) > since)
            .filter_map(|call| call.trees)
            .try_for_each(|(before, after)| self.record_work(task, before, after))
    }

    /// The files that a task changed, without the plan and the logs.
    pub fn task_changes(&self, task: &str, progress: &Progress) -> Result<Vec<TaskChange>> {
        let spans = self.spans(task, || self.at_desk(None, progress, |desk| desk.present()))?;
        self.changes_in(&self.objects(), &spans)
    }

    /// Ends the stretch that `start` opened, at `now`.
    pub(super) fn end_stretch(&self, now: TreeId) -> Result<()> {
        let Some(open) = self.store.stretch_under_way()? else { return Ok(()) };
        self.store.close_stretch((!self.is_watched(&open)?).then_some(now))
    }

    fn is_watched(&self, open: &Stretch) -> Result<bool> {
        Ok(self.last_hook()?.is_some_and(|last| last > open.at))
    }

    pub(super) fn span(
        &self,
        stretch: &Stretch,
        present: impl FnOnce() -> Result<TreeId>,
    ) -> Result<(TreeId, TreeId)> {
        let after = match stretch.end {
            Some((after, _)) => after,
            None if self.is_watched(stretch)? => stretch.before,
            None => present()?,
        };
        Ok((stretch.before, after))
    }

    /// The task's work as pairs of trees, oldest first.
    pub(super) fn spans(
        &self,
        task: &str,
        present: impl Fn() -> Result<TreeId>,
    ) -> Result<Vec<(TreeId, TreeId)>> {
        self.store.work_of(task)?.iter().map(|stretch| self.span(stretch, &present)).collect()
    }

    fn changes_in(&self, objects: &Objects, spans: &[(TreeId, TreeId)]) -> Result<Vec<TaskChange>> {
        let summary = self.summary()?;
        let mut changes = BTreeMap::<String, Vec<TaskChange>>::new();
        for &(before, after) in spans {
            for change in objects.diff(before, after)? {
                if !change.ignored && !summary.is_record(&change.path) {
                    let (path, kind) = (change.path, change.kind);
                    changes.entry(path.clone()).or_default().push(TaskChange {
                        path,
                        kind,
                        before,
                        after,
                    });
                }
            }
        }
        let mut net = Vec::new();
        for history in changes.values() {
            let (first, last) = (&history[0], &history[history.len() - 1]);
            let kind = match history.len() {
                1 => Some(first.kind),
                _ => objects.change_of(first.before, last.after, &first.path)?,
            };
            net.extend(kind.map(|kind| TaskChange { kind, after: last.after, ..first.clone() }));
        }
        Ok(net)
    }

    /// The text files that a task changed, for the flags about them.
    pub(super) fn text_changes(&self, task: &str, now: TreeId) -> Result<Vec<TextChange>> {
        let (objects, mut texts, mut size) = (self.objects(), Vec::new(), 0);
        for change in self.changes_in(&objects, &self.spans(task, || Ok(now))?)? {
            let text = |tree| {
                let bytes = objects.read(tree, &change.path, LARGEST_TEXT).ok()?;
                let text = bytes.map(|bytes| text::decode(&bytes).into_owned());
                (!text.as_ref().is_some_and(|text| text.contains('\0'))).then_some(text)
            };
            // What the lead has mended since no longer counts against the task.
            let (Some(before), Some(after)) = (text(change.before), text(now)) else { continue };
            size += before.iter().chain(&after).map(String::len).sum::<usize>();
            texts.push(TextChange { path: change.path, before, after });
            if size > MOST_TEXT {
                break;
            }
        }
        Ok(texts)
    }
}
