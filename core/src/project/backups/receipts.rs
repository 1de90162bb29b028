//! The agent's side of backups: its commands, and what taking their receipts in does with snapshots.
//!
//! A receipt carries the tree's digest. Where the tree has changed since, its moment is past: a
//! backup is marked as missed, and a rollback becomes a request.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Cause, Occasion, RestoreRequest, Snapshot, SnapshotId, taking::tidy_name};
use crate::{
    Actor, Code, Error, Result,
    base::{Progress, text},
    plan::TaskId,
    project::{Books, Deed, Project, Receipt, Subject, Workspace, intake::Findings},
    proof::{Flag, Purpose},
    snapshot::Digest,
    store::{EventKind, Key, NewRequest, RequestKind},
};

/// Intake may be running in a hook.
const PATIENCE: Duration = Duration::from_secs(3);

const FEATURES_DONE: Key<Vec<String>> = Key::new("features_done");

#[derive(Debug, Serialize)]
pub struct BackupMade {
    /// `None` when the store was out of reach, and a receipt asks for the backup.
    pub id: Option<SnapshotId>,
    pub queued: bool,
}

#[derive(Debug, Serialize)]
pub struct RollbackAsked {
    pub queued: bool,
    /// What came of it, when it was not queued.
    pub told: Option<String>,
}

impl Workspace {
    pub fn create_backup(&self, name: Option<&str>, progress: &Progress) -> Result<BackupMade> {
        let name = tidy_name(name)?;
        let take = |project: Project| {
            let task = project.sync()?.current.map(|task| task.id.to_string());
            let occasion = Occasion { name: name.clone(), task, ..Cause::Manual.into() };
            project.snapshot(occasion, None, progress)
        };
        let state = match Project::open(self.clone()).and_then(take) {
            Ok(snapshot) => return Ok(BackupMade { id: Some(snapshot.id), queued: false }),
            Err(error) => {
                self.read_state().filter(|_| self.is_out_of_reach(&error)).ok_or(error)?
            }
        };
        let tree = self.fingerprint(&state.config)?.digest();
        self.enact(Some(tree), |_| Ok(Deed::Backup { name }))?;
        Ok(BackupMade { id: None, queued: true })
    }

    /// Whether a receipt is the answer to `failure`. A sandbox may hide the store, or only keep it
    /// from being written.
    fn is_out_of_reach(&self, failure: &Error) -> bool {
        failure.code == Code::NotInitialized
            || self.env.actor == Actor::Agent && matches!(failure.code, Code::Io | Code::Store)
    }

    /// The lead, who has the store, gets a preview and [`Project::restore`] instead.
    pub fn rolls_back_by_receipt(&self) -> bool {
        self.env.actor == Actor::Agent
            || Project::open(self.clone()).is_err_and(|error| self.is_out_of_reach(&error))
    }

    /// The agent's way to take a task's changes back.
    pub fn ask_rollback(&self, id: &str) -> Result<RollbackAsked> {
        let before = self.initialized_situation()?;
        let task = before.plan_of(id).require_task(id)?.id.clone();
        let tree = self.fingerprint(before.config())?.digest();
        let done = self.enact(Some(tree), |_| Ok(Deed::Rollback { task }))?;
        let news =
            done.situation.state.notices.iter().filter(|new| !before.state.notices.contains(new));
        let told: Vec<&str> = news.map(|notice| &*notice.text).collect();
        Ok(RollbackAsked { queued: done.queued, told: (!done.queued).then(|| told.join("\n")) })
    }
}

/// One intake's look at the tree.
struct Intake<'a> {
    books: &'a Books<'a>,
    project: &'a Project,
    deadline: Instant,
    /// The tree's, as intake found it.
    digest: Option<Digest>,
    /// The snapshot from before the tool call that is running, if one is.
    before_call: Option<Snapshot>,
    current: Option<TaskId>,
}

impl Books<'_> {
    /// The part of intake that takes and reads snapshots, and so runs before the transaction.
    pub(in crate::project) fn prepare(&self, receipts: &[&Receipt]) -> Result<Vec<Findings>> {
        let project = self.project;
        let in_call = self.conversation.is_some() && !receipts.is_empty();
        let mut intake = Intake {
            books: self,
            project,
            deadline: Instant::now() + PATIENCE,
            digest: None,
            before_call: if in_call { project.store.latest_snapshot()? } else { None },
            current: self.situation.state.current.clone(),
        };
        let last_start = receipts.iter().rposition(|it| matches!(it.deed, Deed::Started { .. }));
        let take = |(at, receipt): (usize, &&Receipt)| {
            let overtaken = !in_call && Some(at) < last_start && !intake.is_timely(receipt);
            intake.receipt(receipt, overtaken)
        };
        receipts.iter().enumerate().map(take).collect()
    }

    /// The features that have been completed since this was last asked.
    pub(in crate::project) fn features_completed(&self) -> Result<Vec<String>> {
        let (store, features) = (&self.project.store, &self.situation.plan().features);
        if features.is_empty() {
            return Ok(Vec::new());
        }
        let done = features.iter().zip(self.situation.standings().features_done);
        let done: Vec<_> = done.filter(|(_, done)| *done).map(|(feature, _)| feature).collect();
        let known = store.get(&FEATURES_DONE)?;
        store.set(&FEATURES_DONE, &done.iter().map(|feature| feature.id.to_string()).collect())?;
        let Some(known) = known else { return Ok(Vec::new()) };
        let new =
            done.into_iter().filter(|feature| !known.iter().any(|id| id == feature.id.as_str()));
        Ok(new.map(|feature| format!("{} {}", feature.id, feature.title)).collect())
    }
}

impl Project {
    pub(in crate::project) fn snapshot_features(&self, completed: &[String]) {
        if !completed.is_empty() {
            let name = Some(text::line(&text::list(completed, 3), 150));
            let occasion = Occasion { name, ..Cause::Feature.into() };
            self.snapshot_in_time(occasion, Instant::now() + PATIENCE);
        }
    }
}

impl Intake<'_> {
    /// It is `overtaken` when the tree has changed since, and a later receipt starts a task.
    fn receipt(&mut self, receipt: &Receipt, overtaken: bool) -> Result<Findings> {
        let mut findings = Findings::default();
        let in_hand = self.current.clone();
        let mut hand_in = |task: &TaskId, check, ends| match overtaken {
            false => self.hand_in(task, check, ends, &mut findings),
            true if ends => self.lose_track(task, &mut findings),
            true => Ok(()),
        };
        match &receipt.deed {
            Deed::Checked { tasks, run } if run.purpose == Purpose::Attempt => {
                let check = run.passed().then_some(&*run.check);
                tasks.iter().try_for_each(|task| hand_in(task, check, run.passed()))?;
            }
            Deed::Submitted { task } | Deed::Attested { task, .. } => {
                hand_in(task, Some(""), true)?
            }
            Deed::Blocked { task, .. } => hand_in(task, None, true)?,
            Deed::Returned { task, .. } if in_hand.as_ref() == Some(task) => {
                hand_in(task, None, true)?
            }
            Deed::Started { task, .. } | Deed::Launched { task } => {
                self.start(receipt, task, &mut findings)?
            }
            Deed::Backup { name } => {
                let occasion =
                    Occasion { name: name.clone(), ..self.occasion(Cause::Manual, None) };
                if !self.is_timely(receipt) || self.snapshot(occasion).is_none() {
                    let missed =
                        "A backup that the agent asked for was missed: files changed first.";
                    self.books.note(receipt.at, EventKind::Backup, None, missed)?;
                }
            }
            Deed::Rollback { task } => self.roll_back(receipt, task)?,
            _ => {}
        }
        Ok(findings)
    }

    fn is_timely(&mut self, receipt: &Receipt) -> bool {
        if self.digest.is_none() {
            let now = self.project.workspace.fingerprint(self.books.situation.config());
            self.digest = now.ok().map(|now| now.digest());
        }
        self.digest.is_some() && self.digest == receipt.tree
    }

    fn occasion(&self, cause: Cause, task: Option<&TaskId>) -> Occasion {
        let task = task.or(self.current.as_ref()).map(ToString::to_string);
        Occasion { task, conversation: self.books.conversation.clone(), ..cause.into() }
    }

    fn snapshot(&self, occasion: Occasion) -> Option<Snapshot> {
        self.project.snapshot_in_time(occasion, self.deadline)
    }

    fn start(&mut self, receipt: &Receipt, task: &TaskId, findings: &mut Findings) -> Result<()> {
        let (project, store) = (self.project, &self.project.store);
        let before = if self.is_timely(receipt) {
            self.snapshot(self.occasion(Cause::TaskStart, Some(task)))
        } else {
            self.before_call.clone()
        };
        self.current = Some(task.clone());
        let Some(before) = before else {
            store.close_stretch(None)?;
            findings.unsaved.push(task.clone());
            let missed = format!("The backup before task {task} was missed.");
            return self.books.note(receipt.at, EventKind::Backup, Some(task.as_str()), &missed);
        };
        project.end_stretch(before.tree)?;
        store.open_stretch(task.as_str(), project.now(), before.tree)?;
        self.before_call = self.before_call.take().and(Some(before));
        Ok(())
    }

    /// Nobody can tell the task's changes from those of the next one any more.
    fn lose_track(&mut self, task: &TaskId, findings: &mut Findings) -> Result<()> {
        findings.unsaved.push(task.clone());
        match self.current.take_if(|current| current == task) {
            Some(_) => self.project.store.close_stretch(None),
            None => Ok(()),
        }
    }

    /// With the `check` that it passed, the task's changes are looked through for flags.
    fn hand_in(
        &mut self,
        task: &TaskId,
        check: Option<&str>,
        ends: bool,
        findings: &mut Findings,
    ) -> Result<()> {
        let (project, store) = (self.project, &self.project.store);
        let is_current = self.current.as_ref() == Some(task);
        let record = self.books.situation.state.records.get(task);
        let adopted = record.is_some_and(|it| it.adopted);
        let was_done = adopted || record.is_some_and(|it| it.has_unheld_pass());
        if let Some(conversation) = &self.books.conversation
            && check.is_some()
            && !is_current
            && !was_done
        {
            project.claim_loose_work(task.as_str(), conversation)?;
        }
        if store.work_of(task.as_str())?.is_empty() {
            findings.unsaved.extend((check.is_some() && !adopted).then(|| task.clone()));
        }
        let cause = if ends { Cause::TaskEnd } else { Cause::AfterStep };
        let Some(now) = self.snapshot(self.occasion(cause, Some(task))) else { return Ok(()) };
        if is_current && let Some(before) = self.before_call.replace(now.clone()) {
            project.record_work(task.as_str(), before.tree, now.tree)?;
        }
        self.before_call.take_if(|_| self.books.conversation.is_none());
        if is_current && ends {
            project.end_stretch(now.tree)?;
            self.current = None;
        }
        // Flags are advice: a damaged backup must not keep a receipt from being taken in.
        if let (Some(check), Ok(changes)) = (check, project.text_changes(task.as_str(), now.tree)) {
            findings.flags.push((task.clone(), Flag::of_changes(check, &changes)));
        }
        Ok(())
    }

    fn roll_back(&mut self, receipt: &Receipt, task: &TaskId) -> Result<()> {
        let (project, conversation) = (self.project, self.books.conversation.as_deref());
        let request = RestoreRequest::Task { task: task.to_string() };
        let timely = self.is_timely(receipt);
        let restore = || {
            project.at_desk(Some(self.deadline), &Progress::default(), |desk| {
                if let (Some(before), true) =
                    (&self.before_call, self.current.as_ref() == Some(task))
                {
                    project.record_work(task.as_str(), before.tree, desk.present()?)?;
                }
                desk.restore(&request, "At the agent's request, Ballast")
            })
        };
        let told = match timely.then(restore) {
            Some(Ok(outcome)) => {
                self.before_call = None;
                match outcome.effect.overlaps().collect::<Vec<_>>() {
                    none if none.is_empty() && !outcome.effect.changes.is_empty() => return Ok(()),
                    none if none.is_empty() => format!("Task {task} has no changes to roll back."),
                    paths => format!(
                        "Rolling back task {task} leaves these as they are, since other work changed them too: {}.",
                        text::list(&paths, 20)
                    ),
                }
            }
            Some(Err(error)) if error.code != Code::Busy => {
                format!("Task {task} was not rolled back. {}", error.message)
            }
            _ => {
                self.ask_lead(task)?;
                format!("Task {task} was not rolled back yet: the lead has been asked.")
            }
        };
        self.books.note(receipt.at, EventKind::Restore, Some(task.as_str()), &told)?;
        project.store.add_notice(None, conversation, &told)
    }

    fn ask_lead(&self, task: &TaskId) -> Result<()> {
        let situation = &self.books.situation;
        let Some(known) = situation.task(task) else { return Ok(()) };
        let name = situation.name_of(task);
        let request = NewRequest {
            kind: RequestKind::Rollback,
            cause: task.to_string(),
            task: Some(task.to_string()),
            conversation: self.books.conversation.clone(),
            reason: format!(
                "{name}: the agent asked for a rollback, and files have changed since."
            ),
            detail: serde_json::to_value(Subject::Rollback { task: known.into() })?,
        };
        self.project.ask(&request).map(drop)
    }
}
