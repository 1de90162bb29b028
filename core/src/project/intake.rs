//! Taking receipts in, once each: their evidence, their events and their effect on the state.

use super::{Books, Deed, Hooks, Project, Receipt, outbox::Pending};
use crate::{
    Actor, Result,
    base::text,
    plan::TaskId,
    proof::{Flag, FlagKind, Purpose, Run},
    store::EventKind,
};

/// What only the snapshots can tell about a receipt.
#[derive(Default)]
pub(super) struct Findings {
    /// The flags about each task's changes, worked out afresh.
    pub flags: Vec<(TaskId, Vec<Flag>)>,
    /// The tasks that have no backup from before their work.
    pub unsaved: Vec<TaskId>,
}

impl Project {
    /// Those that are this project's, and not yet taken in.
    pub(super) fn new_receipts<'a>(&self, pending: &'a Pending) -> Result<Vec<&'a Receipt>> {
        let mut new: Vec<&Receipt> = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for receipt in pending.receipts.iter().filter(|receipt| receipt.token == *self.token()) {
            if seen.insert(receipt.id.as_str()) && !self.store.has_receipt(receipt.id.as_str())? {
                new.push(receipt);
            }
        }
        Ok(new)
    }
}

impl Books<'_> {
    pub(super) fn take_in(&mut self, receipts: &[&Receipt], findings: Vec<Findings>) -> Result<()> {
        let project = self.project;
        if project.hook_fired_near(project.now())? {
            self.state().hooks = Hooks::Firing;
        }
        for (receipt, findings) in receipts.iter().zip(findings) {
            project.store.add_receipt(receipt.id.as_str())?;
            self.state().apply(receipt);
            if receipt.by == Actor::Agent && !project.hook_fired_near(receipt.at)? {
                self.state().hooks = Hooks::Silent;
            }
            self.record_deed(receipt)?;
            for (task, flags) in findings.flags {
                self.raise_flags(&task, flags)?;
            }
            for task in findings.unsaved {
                self.state().record(&task).flag(Flag::no_backup());
            }
            // A later receipt may start the same task again.
            if matches!(receipt.deed, Deed::Rollback { .. }) {
                self.conclude_restores()?;
            }
        }
        self.conclude_restores()
    }

    fn record_deed(&self, receipt: &Receipt) -> Result<()> {
        let who = if receipt.by == Actor::Agent { "The agent" } else { "The lead" };
        let about = |kind, task: &TaskId, what: &str| {
            self.note(
                receipt.at,
                kind,
                Some(task.as_str()),
                &format!("{} {what}", self.situation.name_of(task)),
            )
        };
        match &receipt.deed {
            Deed::Started { task, baseline } => {
                baseline
                    .iter()
                    .try_for_each(|run| self.project.store.add_evidence([task.as_str()], run))?;
                about(EventKind::Task, task, "was started.")
            }
            Deed::Checked { tasks, run } => {
                self.project.store.add_evidence(tasks.iter().map(TaskId::as_str), run)?;
                tasks.iter().try_for_each(|task| about(EventKind::Check, task, &verdict(run)))
            }
            Deed::Launched { task } => about(EventKind::Task, task, "was given to a fresh agent."),
            Deed::Returned { task, setback } => setback.iter().try_for_each(|setback| {
                let how = setback.lines().next().unwrap_or_default();
                about(EventKind::Task, task, &format!("used an attempt. {how}"))
            }),
            Deed::Submitted { task } => {
                about(EventKind::Task, task, "was handed in with no check.")
            }
            Deed::Attested { task, evidence } => {
                about(EventKind::Task, task, &format!("was closed in words: {evidence}"))
            }
            Deed::Aimed { summary } => self.note(receipt.at, EventKind::Plan, None, summary),
            // The revision that it led to has the event.
            Deed::Edited { .. } => Ok(()),
            Deed::Blocked { task, reason } => {
                about(EventKind::Task, task, &format!("was blocked: {reason}"))
            }
            Deed::Noted { text, no_check } => {
                if *no_check {
                    self.excuse_turn(text)?;
                }
                let task = self.situation.state.current.as_ref().map(TaskId::as_str);
                let what = if *no_check { "says that no check applies" } else { "noted" };
                self.note(receipt.at, EventKind::Note, task, &format!("{who} {what}: {text}"))
            }
            Deed::Backup { .. } | Deed::Rollback { .. } => Ok(()),
            Deed::Analysed { paths, note } => {
                let task = self.situation.state.current.as_ref().map(TaskId::as_str);
                let summary = format!(
                    "{who} recorded the impact of changing {}: {note}",
                    text::list(paths, 5)
                );
                self.note(receipt.at, EventKind::Note, task, &summary)
            }
            Deed::Heard { notices } => notices.iter().try_for_each(|id| {
                self.project.deliver(*id, self.conversation.as_deref()).map(drop)
            }),
        }
    }

    /// Replaces the flags about a task's changes, and tells the agent of those that hold it.
    fn raise_flags(&mut self, task: &TaskId, flags: Vec<Flag>) -> Result<()> {
        let holding: Vec<&str> =
            flags.iter().filter(|flag| flag.holds).map(|flag| flag.message.as_str()).collect();
        if !holding.is_empty() {
            let text = format!(
                "Task {task} passed its check but is held at claimed. {} Finish that work, then run `ballast verify {}`.",
                holding.join(" "),
                crate::shell::quote(task.as_str())
            );
            self.project.store.add_notice(None, self.conversation.as_deref(), &text)?;
        }
        let record = self.state().record(task);
        record.unflag(FlagKind::is_about_changes);
        flags.into_iter().for_each(|flag| record.flag(flag));
        Ok(())
    }
}

fn verdict(run: &Run) -> String {
    let again = if run.purpose == Purpose::Recheck { "was checked again and " } else { "" };
    format!("{again}{}: {}", run.outcome(), text::line(&run.check, 200))
}
