//! Keeping the store in step with the workspace. Every change to the state goes through
//! [`Project::amend`]; [`Project::sync`] is the cheap test for whether one is due.

use std::fs;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    AGENTS, CONFIG, Config, ERRORS, Hooks, PROGRESS, Project, STATE, Situation, State, Workspace,
    WorkspaceLock,
    outbox::{self, Pending},
    stamp::Stamp,
    workspace::FOLDER,
};
use crate::{
    Result, Time,
    base::{files, text},
    plan::{Task, TaskId},
    proof::{Phase, Standings},
    snapshot::within,
    store::{EventKind, Key, NewEvent},
};

pub(super) const SAVED_STATE: Key<State> = Key::new("state");
pub(super) const SUMMARY: Key<Summary> = Key::new("summary");
pub(super) const LAST_HOOK: Key<Time> = Key::new("last_hook");

/// What a hook needs of the plan and the state. Its size does not depend on theirs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    /// The config in force.
    pub config: Config,
    pub plan_path: String,
    pub name: String,
    pub phase: Phase,
    pub current: Option<TaskName>,
    pub next: Option<TaskName>,
    /// The plan's own check, and the current task's.
    pub checks: Vec<String>,
    pub done: usize,
    pub total: usize,
    /// A sentence for each of the newest unfinished goals.
    pub goals: Vec<String>,
    pub hooks: Hooks,
    /// Ballast was taken out. Nothing is written to the project until the lead next changes it.
    pub retired: bool,
    /// Of the plan, the config and `state.json`. `None` makes the next `sync` a full one.
    stamps: Option<[Stamp; 3]>,
}

impl Summary {
    pub(super) fn of(
        workspace: &Workspace,
        situation: &Situation,
        standings: &Standings<'_>,
    ) -> Self {
        let current = situation.state.current.as_ref().and_then(|id| {
            let of_goal = situation.goal_of(id).map(|_| situation.standings_for(id, None));
            let standings = of_goal.as_ref().unwrap_or(standings);
            let open = standings.get(id).filter(|task| standings.is_open(task))?;
            Some((TaskName::from(open.task), open.check.map(str::to_owned)))
        });
        let (current, check) = current.map_or((None, None), |(task, check)| (Some(task), check));
        Self {
            config: situation.config().clone(),
            plan_path: situation.plan_path.clone(),
            name: text::line(&workspace.title(situation), 200),
            phase: standings.phase(),
            checks: situation.plan().check.iter().cloned().chain(check).collect(),
            current,
            next: standings.next().map(|standing| standing.task.into()),
            done: standings.tasks.iter().filter(|standing| standing.done).count(),
            total: standings.tasks.len(),
            goals: situation.goal_reminders(),
            hooks: situation.state.hooks,
            retired: false,
            stamps: None,
        }
    }

    /// Whether the loop itself writes `path`, so that a change to it is nobody's work.
    pub(super) fn is_record(&self, path: &str) -> bool {
        path == self.plan_path
            || [PROGRESS, ERRORS, AGENTS, FOLDER].iter().any(|own| within(path, own))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TaskName {
    pub id: TaskId,
    pub title: String,
}

impl From<&Task> for TaskName {
    fn from(task: &Task) -> Self {
        Self { id: task.id.clone(), title: text::line(&task.title, 200) }
    }
}

/// The situation while it may be changed: under the workspace's lock, and saved at the end.
pub(crate) struct Books<'a> {
    pub project: &'a Project,
    pub situation: Situation,
    /// Of the plan and the config, taken before they were read.
    pub(super) stamps: [Stamp; 2],
    /// The one conversation with a tool call running.
    pub conversation: Option<String>,
    _lock: WorkspaceLock,
}

impl Project {
    pub fn summary(&self) -> Result<Summary> {
        Ok(self.store.get(&SUMMARY)?.unwrap_or_default())
    }

    /// Takes receipts in and observes the plan and the config, if any of them changed. Otherwise it
    /// costs a few `stat`s.
    pub fn sync(&self) -> Result<Summary> {
        self.sync_from(self.summary()?)
    }

    /// For a caller that has just read the summary.
    pub(super) fn sync_from(&self, mut summary: Summary) -> Result<Summary> {
        // A restore that this finishes rewrites `state.json`, so the stamps no longer hold.
        self.resume_restore()?;
        let root = self.root();
        if summary.retired {
            return Ok(summary);
        }
        let before = summary.stamps.clone();
        let plan_path = summary.config.plan_path(root);
        let unchanged = summary.stamps.as_mut().is_some_and(|stamps| {
            stamps
                .iter_mut()
                .zip([&plan_path, CONFIG, STATE])
                .all(|(stamp, path)| stamp.holds(&root.join(path)))
        });
        let hooks_began = summary.hooks != Hooks::Firing && self.hook_fired_near(self.now())?;
        if unchanged
            && plan_path == summary.plan_path
            && !hooks_began
            && outbox::receipt_files(root).is_empty()
        {
            if summary.stamps != before {
                self.store
                    .write(|| self.restamp(|saved| *saved == before, summary.stamps.clone()))?;
            }
            return Ok(summary);
        }
        match self.is_present().then(|| self.amend(|_| Ok(()))) {
            // What the store knows of a read-only project, and its backups, can still be used.
            Some(Err(error)) if !self.workspace.is_read_only() => Err(error),
            _ => self.summary(),
        }
    }

    /// Takes in what is waiting, and then leaves the project's folder alone.
    pub(crate) fn retire(&self) -> Result<()> {
        let summary = self.sync()?;
        let _lock = self.workspace.lock()?;
        self.store.set(&SUMMARY, &Summary { retired: true, ..summary })?;
        self.note(EventKind::Setup, None, "Ballast was taken out.")
    }

    /// Makes the next `sync` write `state.json` again, as after delivering a notice.
    pub(crate) fn outdate(&self) -> Result<()> {
        self.store.write(|| self.restamp(|_| true, None))
    }

    fn restamp(
        &self,
        when: impl Fn(&Option<[Stamp; 3]>) -> bool,
        stamps: Option<[Stamp; 3]>,
    ) -> Result<()> {
        let saved = self.summary()?;
        if when(&saved.stamps) {
            self.store.set(&SUMMARY, &Summary { stamps, ..saved })
        } else {
            Ok(())
        }
    }

    /// Call it before `sync`, so that the receipts of this tool call count as seen by a hook.
    pub(crate) fn note_hook(&self) -> Result<()> {
        self.store.set(&LAST_HOOK, &self.now())
    }

    pub fn last_hook(&self) -> Result<Option<Time>> {
        self.store.get(&LAST_HOOK)
    }

    pub(super) fn hook_fired_near(&self, moment: Time) -> Result<bool> {
        Ok(self.last_hook()?.is_some_and(|last| moment.since(last) < Hooks::SILENCE))
    }

    /// The situation as the store knows it. A damaged plan shows as its last good revision.
    pub fn situation(&self) -> Result<Situation> {
        self.sync()?;
        self.load(self.saved_state()?)
    }

    pub(super) fn saved_state(&self) -> Result<State> {
        let state = self.store.get(&SAVED_STATE)?.unwrap_or_default();
        Ok(State { token: self.token().clone(), root: self.root().to_owned(), ..state })
    }

    /// Catches up, makes `change`, opens and closes requests to match, and saves it all in one
    /// transaction. Long work, such as a restore, belongs before or after it.
    pub(crate) fn amend<T>(&self, change: impl FnOnce(&mut Books<'_>) -> Result<T>) -> Result<T> {
        self.require_present()?;
        let lock = self.workspace.lock()?;
        self.place.clone().settle(self.env(), self.root())?;
        let pending = Pending::read(self.root());
        let receipts = self.new_receipts(&pending)?;
        let (author, conversation) = self.writer_now()?;
        let sight = self.look(self.saved_state()?, author, &receipts)?;
        let mut books = Books {
            project: self,
            situation: sight.situation,
            stamps: sight.stamps,
            conversation,
            _lock: lock,
        };
        let findings = books.prepare(&receipts)?;

        let (value, completed) = self.store.write(|| {
            books.observe(sight.news)?;
            books.take_in(&receipts, findings)?;
            books.outlive_runner()?;
            books.situation.enforce();
            books.reconcile()?;
            let value = change(&mut books)?;
            books.reconcile()?;
            books.situation.state.taken =
                pending.receipts.iter().map(|receipt| receipt.id.clone()).collect();
            books.save()?;
            Ok((value, books.features_completed()?))
        })?;
        // One that cannot be deleted is known to the store, and so counts once all the same.
        pending.files.iter().for_each(|file| drop(fs::remove_file(file)));
        drop(books);
        self.snapshot_features(&completed);
        Ok(value)
    }
}

impl Books<'_> {
    pub fn state(&mut self) -> &mut State {
        &mut self.situation.state
    }

    /// Adds an event, charged to the conversation whose tool call is running.
    pub fn note(&self, at: Time, kind: EventKind, task: Option<&str>, summary: &str) -> Result<()> {
        self.project.store.add_event(&NewEvent {
            at,
            kind,
            task,
            conversation: self.conversation.as_deref(),
            summary,
        })
    }

    /// `state.json` is written before the commit, so that no reader finds the store ahead of it.
    fn save(&mut self) -> Result<()> {
        let (project, store) = (self.project, &self.project.store);
        self.situation.state.notices = store.queued_notices()?;
        let path = project.root().join(STATE);
        let text = store.set_text(&SAVED_STATE, &self.situation.state)?;
        if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            files::replace_cache(&path, text.as_bytes())?;
        }
        let (standings, [plan, config]) = (self.situation.standings(), self.stamps.clone());
        self.follow_claims(&standings)?;
        let summary = Summary {
            stamps: Some([plan, config, Stamp::rough(&path)]),
            ..Summary::of(&project.workspace, &self.situation, &standings)
        };
        store.set(&SUMMARY, &summary)
    }
}
