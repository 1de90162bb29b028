//! Getting work back: a backup, chosen paths of it, one task's changes, or the last restore.

use std::{fs, time::Instant};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Backup, Cause, Occasion, Snapshot, SnapshotId, comparing::settings_in, reopening::Sequel,
    taking::Desk,
};
use crate::{
    Code, Error, Result, Time,
    base::{At, Progress},
    project::{AGENTS, ERRORS, PROGRESS, Project, workspace::FOLDER},
    snapshot::{Effect, Goal, Selection, TreeId, git},
    store::{EventKind, Request, RequestKind, RestoreStage},
};

/// With the plan and `.env*`, these stay as they are unless they are named.
const PROTECTED: &[&str] = &[
    PROGRESS,
    ERRORS,
    AGENTS,
    FOLDER,
    ".agents/hooks.json",
    ".agents/bin/ballast-hook.cmd",
    ".claude/settings.json",
    ".claude/settings.local.json",
];

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RestoreRequest {
    Backup {
        /// Without it, the newest that differs from now.
        id: Option<String>,
        /// Empty for everything.
        paths: Vec<String>,
        /// Also remove what an archive lacks, although it may just have left that out.
        delete: bool,
    },
    /// One task's own changes. Later work stays.
    Task { task: String },
    /// The last restore, which may itself be an undo.
    Undo,
}

/// What a restore would do, or did.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct RestoreOutcome {
    pub backup: Option<Backup>,
    #[serde(flatten)]
    pub effect: Effect,
    pub warnings: Vec<String>,
    /// The tasks whose work is taken back.
    pub reopened: Vec<String>,
    /// The backup of the project as it was just before. A preview has none.
    pub saved: Option<SnapshotId>,
}

/// The restore that an undo would take back.
#[derive(Clone, Debug, Serialize, TS)]
pub struct LastRestore {
    pub at: Time,
    pub summary: String,
}

struct Intent {
    goal: Goal,
    backup: Option<Snapshot>,
}

impl Project {
    /// Changes no file of the project.
    pub fn preview_restore(
        &self,
        request: &RestoreRequest,
        progress: &Progress,
    ) -> Result<RestoreOutcome> {
        self.at_desk(None, progress, |desk| {
            let now = desk.present()?;
            let intent = desk.intent(request, now)?;
            let effect = intent.goal.preview(self.root(), &desk.settings, progress)?;
            Ok(desk.outcome(request, &intent, now, effect)?.0)
        })
    }

    /// All or nothing: after a failure or a cancellation the files are as they were.
    pub fn restore(&self, request: &RestoreRequest, progress: &Progress) -> Result<RestoreOutcome> {
        self.env().require_lead("restore a backup")?;
        if !self.is_present() {
            return self.bring_back(request, progress);
        }
        let outcome = self.restore_files(request, "The lead", progress)?;
        if let RestoreRequest::Task { task } = request {
            let asks_for_it =
                |open: &&Request| open.kind == RequestKind::Rollback && open.cause == *task;
            let open = self.store.open_requests()?;
            open.iter().filter(asks_for_it).try_for_each(|open| self.withdraw(open))?;
        }
        self.sync()?;
        Ok(outcome)
    }

    /// The next `sync` or `amend` brings the tasks into line.
    pub(in crate::project) fn restore_files(
        &self,
        request: &RestoreRequest,
        who: &str,
        progress: &Progress,
    ) -> Result<RestoreOutcome> {
        self.sync()?;
        self.at_desk(None, progress, |desk| desk.restore(request, who))
    }

    /// The store is tied to the new folder first, so that a kill leaves a restore to be finished.
    fn bring_back(&self, request: &RestoreRequest, progress: &Progress) -> Result<RestoreOutcome> {
        self.preview_restore(request, progress)?;
        if fs::read_dir(self.root()).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Error::refused(format!(
                "{} holds another project now.",
                self.root().display()
            ))
            .hint("Move that away first, or export the backup."));
        }
        fs::create_dir_all(self.root()).at("create", self.root())?;
        self.place.clone().settle(self.env(), self.root())?;
        let project = Self::open(self.workspace.clone())?;
        let outcome = project.at_desk(None, progress, |desk| desk.restore(request, "The lead"))?;
        project.sync()?;
        Ok(outcome)
    }

    pub fn last_restore(&self) -> Result<Option<LastRestore>> {
        let Some(restore) = self.store.last_restore()? else { return Ok(None) };
        Ok(Some(LastRestore { at: restore.at, summary: Sequel::of(&restore)?.summary }))
    }

    /// Finishes a restore that was killed, and leaves alone one that is still running. Where that
    /// fails, other commands still work, and the next one that needs the backups says why.
    pub(in crate::project) fn resume_restore(&self) -> Result<()> {
        if self.store.running_restore()?.is_some() {
            let (objects, progress) = (self.objects(), Progress::default());
            if objects.writer(Some(Instant::now()), &progress).is_ok() {
                let _ = self.at_desk(None, &progress, |_| Ok(()));
            }
        }
        Ok(())
    }
}

impl Desk<'_> {
    /// `who` begins the sentence that the agent is told.
    pub fn restore(&self, request: &RestoreRequest, who: &str) -> Result<RestoreOutcome> {
        let (project, root, store) = (self.project, self.project.root(), &self.project.store);
        let taken = self.take()?;
        let intent = self.intent(request, taken.tree)?;
        let prepared = self.writer.prepare(root, &self.settings, &intent.goal)?;
        let (outcome, mut sequel) =
            self.outcome(request, &intent, taken.tree, prepared.effect.clone())?;
        if outcome.effect.changes.is_empty() {
            return Ok(outcome);
        }
        sequel.summary.insert_str(0, who);
        let saved = match taken.tree == TreeId::empty() {
            true => None,
            false => Some(self.list(&taken, Occasion::from(Cause::BeforeRestore))?.id),
        };
        // What the restore changes is not the running task's doing.
        let under_way = store.stretch_under_way()?;
        project.end_stretch(taken.tree)?;
        let journal = prepared.journal;
        let id = store.begin_restore(project.now(), journal, saved, &sequel)?;
        let applied = self.writer.apply(root, prepared);
        let goes_on =
            |task: &str| applied.is_err() || !outcome.reopened.iter().any(|it| it == task);
        let resumed = under_way.filter(|stretch| goes_on(&stretch.task));
        let ended = match applied {
            Ok(effect) => {
                store.write(|| {
                    store.advance_restore(id, RestoreStage::Applied)?;
                    project.outdate()
                })?;
                Ok(RestoreOutcome { effect, saved, ..outcome })
            }
            Err(error) => {
                self.writer.settle(root, journal, true)?;
                store.advance_restore(id, RestoreStage::Aborted)?;
                Err(Error { message: format!("{} Nothing was changed.", error.message), ..error })
            }
        };
        if let Some(stretch) = resumed
            && let Ok(now) = if ended.is_ok() { self.take() } else { Ok(taken) }
        {
            store.open_stretch(&stretch.task, project.now(), now.tree)?;
        }
        ended
    }

    /// Whoever holds the writer knows that a restore still marked as running is dead.
    pub fn finish_killed_restore(&self) -> Result<()> {
        let (project, root, store) = (self.project, self.project.root(), &self.project.store);
        let Some(restore) = store.running_restore()? else { return Ok(()) };
        if !project.is_present() {
            return store.advance_restore(restore.id, RestoreStage::Aborted);
        }
        let saved = self.snapshot(Cause::Interrupted.into())?.id;
        let settle = |back| self.writer.settle(root, restore.journal, back);
        let (stage, end) = match settle(false).map_err(|error| (error, settle(true))) {
            Ok(_) => (RestoreStage::Applied, "has been finished".to_owned()),
            Err((error, Ok(_))) => (RestoreStage::Aborted, format!("was taken back: {error}")),
            // Left as it stands, where an undo can still be tried.
            Err((error, Err(_))) => (RestoreStage::Applied, format!("is stuck: {error}")),
        };
        let summary = format!("Backup {saved} holds what an interrupted restore left. It {end}");
        store.write(|| {
            store.advance_restore(restore.id, stage)?;
            project.note(
                EventKind::Restore,
                None,
                &format!("{}.", summary.trim_end_matches('.')),
            )?;
            project.outdate()
        })
    }

    fn intent(&self, request: &RestoreRequest, now: TreeId) -> Result<Intent> {
        let project = self.project;
        let goal = match request {
            RestoreRequest::Backup { id: Some(id), paths, delete } => {
                return self.intent_to_restore(self.find(id)?, now, paths, *delete);
            }
            RestoreRequest::Backup { id: None, paths, delete } => {
                return self.newest_that_differs(now, paths, *delete);
            }
            RestoreRequest::Task { task } => {
                let spans = project.spans(task, || Ok(now))?;
                if spans.is_empty() {
                    project.require_task(self.objects, now, task)?;
                    return Err(Error::refused(format!("No changes of task {task} are on record."))
                        .hint("They are recorded from `ballast start` on. `ballast backup list` shows other ways back."));
                }
                self.objects.goal_to_revert(now, &spans, self.selection(&[], false)?)?
            }
            RestoreRequest::Undo => {
                let last = project.store.last_restore()?;
                let last = last.ok_or_else(|| Error::refused("There is no restore to undo."))?;
                self.objects.goal_to_undo(last.journal)?
            }
        };
        Ok(Intent { goal, backup: None })
    }

    fn intent_to_restore(
        &self,
        backup: Snapshot,
        now: TreeId,
        paths: &[String],
        delete: bool,
    ) -> Result<Intent> {
        let selection =
            self.selection(paths, backup.occasion.cause == Cause::Archive && !delete)?;
        let settings =
            settings_in(self.objects, backup.tree).unwrap_or_else(|| self.settings.clone());
        let (root, trees) = (self.project.root(), (now, backup.tree));
        let goal = self.objects.goal_to_restore(root, trees, &settings, selection)?;
        Ok(Intent { goal, backup: Some(backup) })
    }

    fn newest_that_differs(&self, now: TreeId, paths: &[String], delete: bool) -> Result<Intent> {
        let mut tried = std::collections::HashSet::from([now]);
        for listed in self.project.backups()? {
            let backup = match (listed.occasion.cause, self.find(&listed.id)) {
                (Cause::Interrupted, _) => continue,
                // A deleted project comes back whole, and an archive may have left files out.
                (Cause::Archive, _) if now == TreeId::empty() => continue,
                // One that P0G did not finish writing is never "the latest".
                (_, Err(error)) if matches!(error.code, Code::Invalid | Code::TooLarge) => continue,
                (_, found) => found?,
            };
            if !tried.insert(backup.tree) {
                continue;
            }
            let intent = self.intent_to_restore(backup, now, paths, delete)?;
            let effect = intent.goal.preview(self.project.root(), &self.settings, self.progress)?;
            if !effect.changes.is_empty() {
                return Ok(intent);
            }
        }
        Err(Error::refused("No backup differs from the files as they are."))
    }

    fn selection(&self, paths: &[String], keep_new: bool) -> Result<Selection> {
        let plan = self.project.summary()?.plan_path;
        let protected = PROTECTED.iter().map(|path| (*path).to_owned()).chain([plan]);
        Ok(Selection {
            paths: paths.iter().map(|path| self.project.inside(path)).collect::<Result<_>>()?,
            protected: protected.filter(|path| !path.is_empty()).collect(),
            keep_new,
        })
    }

    fn outcome(
        &self,
        request: &RestoreRequest,
        intent: &Intent,
        now: TreeId,
        effect: Effect,
    ) -> Result<(RestoreOutcome, Sequel)> {
        let sequel = self.sequel(request, intent.backup.as_ref(), now, &effect)?;
        let outcome = RestoreOutcome {
            backup: intent.backup.clone().map(|backup| self.project.as_listed(backup)),
            warnings: intent.backup.iter().filter_map(|backup| self.other_branch(backup)).collect(),
            reopened: sequel.reopen.iter().map(ToString::to_string).collect(),
            saved: None,
            effect,
        };
        Ok((outcome, sequel))
    }

    fn other_branch(&self, backup: &Snapshot) -> Option<String> {
        let (then, now) = (&backup.head, git::head(self.project.root()));
        let place = |head: &git::Head| match (&head.branch, &head.commit) {
            (Some(branch), _) => Some(format!("the branch {branch}")),
            (None, commit) => Some(format!("the detached commit {:.10}", commit.as_ref()?)),
        };
        let (then, now) = (place(then)?, place(&now)?);
        (then != now).then(|| format!("This backup is from {then}, and the project is on {now}."))
    }
}
