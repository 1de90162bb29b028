//! Following a project from outside: which folders to watch, and what changed since the last look.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::Serialize;
use ts_rs::TS;

use super::{
    AGENTS, CONFIG, Config, ERRORS, OUTBOX, PROGRESS, Place, Project, STATE, Workspace,
    stamp::Stamp, workspace::FOLDER,
};
use crate::{
    Result,
    store::{EventKind, Request, RequestId, SnapshotId},
};

/// A part of a project that can be read again by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// The plan's content and revisions.
    Plan,
    /// States and proof. It comes with every change of the plan.
    Tasks,
    Requests,
    Backups,
    /// Any write to the store.
    Activity,
    Logs,
    /// The config and the wiring.
    Setup,
}

use Topic::{Activity, Backups, Logs, Plan, Requests, Setup, Tasks};

const EVERYTHING: &[Topic] = &[Plan, Tasks, Requests, Backups, Activity, Logs, Setup];
/// With more new events than this, everything is read again.
const MOST_EVENTS: u32 = 200;

/// A folder that is being deleted gets this long, or a sync would write into it and stop the deleting.
const REMOVAL: Duration = Duration::from_secs(3);

const FILES: [(&str, &[Topic]); 7] = [
    (CONFIG, &[Setup, Plan, Tasks]),
    (".agents/hooks.json", &[Setup]),
    (".claude/settings.json", &[Setup]),
    (STATE, &[Tasks, Requests]),
    (PROGRESS, &[Logs]),
    (ERRORS, &[Logs]),
    (AGENTS, &[Logs]),
];

fn topics_of(kind: EventKind) -> &'static [Topic] {
    match kind {
        EventKind::Setup | EventKind::Restore | EventKind::Config => EVERYTHING,
        EventKind::Plan => &[Plan, Tasks],
        EventKind::Request => &[Requests],
        EventKind::Backup => &[Backups, Tasks],
        EventKind::Task | EventKind::Check => &[Tasks],
        _ => &[],
    }
}

#[derive(Debug, Default)]
pub struct News {
    pub topics: BTreeSet<Topic>,
    /// The requests that were opened since the last look.
    pub requests: Vec<Request>,
}

pub struct Watch {
    workspace: Workspace,
    files: [Stamp; FILES.len()],
    plan: (PathBuf, Stamp),
    /// `None` before `init`, and while the store cannot be read.
    store: Option<Cursor>,
    /// When `state.json` was first missed.
    missed: Option<Instant>,
}

/// How far a store has been read.
struct Cursor {
    project: Project,
    version: i64,
    event: i64,
    /// The newest snapshot. Those around an agent's steps add no event.
    snapshot: Option<SnapshotId>,
    requests: HashSet<RequestId>,
    /// A runner that is killed writes nothing to say so.
    runner: bool,
}

impl Watch {
    pub fn new(workspace: Workspace) -> Self {
        let plan = plan_path(&workspace.root, None);
        Self {
            files: FILES.map(|(file, _)| Stamp::of(&workspace.root.join(file))),
            plan: (plan.clone(), Stamp::of(&plan)),
            store: Cursor::open(&workspace).ok(),
            missed: None,
            workspace,
        }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Folders, since writers replace files by renaming. Some may not exist yet.
    pub fn folders(&self) -> Vec<PathBuf> {
        let root = &self.workspace.root;
        let store = self.store.as_ref().map(|cursor| cursor.project.store.folder());
        let others = [Some(root.as_path()), self.plan.0.parent(), store]
            .into_iter()
            .flatten()
            .map(Path::to_owned);
        others.chain([root.join(FOLDER), root.join(OUTBOX)]).collect()
    }

    pub fn open_requests(&self) -> usize {
        self.store.as_ref().map_or(0, |cursor| cursor.requests.len())
    }

    /// Takes receipts in, and says what changed. When nothing did, it costs a few `stat`s.
    pub fn look(&mut self) -> News {
        let mut news = News::default();
        let root = &self.workspace.root;
        let in_use = |cursor: &Cursor| cursor.project.summary().is_ok_and(|it| !it.retired);
        let missing = !root.join(STATE).exists() && self.store.as_ref().is_some_and(in_use);
        self.missed = missing.then(|| self.missed.unwrap_or_else(Instant::now));
        if self.missed.is_some_and(|missed| missed.elapsed() < REMOVAL) {
            return news;
        }
        let folder = Place::store_of(&self.workspace.env, root);
        if self.store.as_ref().map(|cursor| cursor.project.store.folder()) != folder.as_deref() {
            let had_store = self.store.is_some();
            self.store = Cursor::open(&self.workspace).ok();
            if had_store || self.store.is_some() {
                news.topics.extend(EVERYTHING);
            }
        }
        let config = self.store.as_mut().and_then(|cursor| {
            // What keeps a sync from working shows in every view that is read again.
            let synced = cursor.project.sync().map(|summary| summary.config).ok();
            cursor.advance(&mut news).ok().and(synced)
        });

        let plan = plan_path(root, config);
        if plan != self.plan.0 || !self.plan.1.holds(&plan) {
            self.plan = (plan.clone(), Stamp::of(&plan));
            news.topics.extend([Plan, Tasks]);
        }
        for (stamp, (file, topics)) in self.files.iter_mut().zip(FILES) {
            let path = root.join(file);
            if !stamp.holds(&path) {
                *stamp = Stamp::of(&path);
                news.topics.extend(topics);
            }
        }
        news
    }
}

fn plan_path(root: &Path, config: Option<Config>) -> PathBuf {
    root.join(config.or_else(|| Config::read(root).ok()).unwrap_or_default().plan_path(root))
}

impl Cursor {
    fn open(workspace: &Workspace) -> Result<Self> {
        let project = Project::open(workspace.clone())?;
        let store = &project.store;
        Ok(Self {
            version: store.data_version()?,
            event: store.event_cursor()?,
            snapshot: store.latest_snapshot()?.map(|snapshot| snapshot.id),
            requests: store.open_requests()?.iter().map(|request| request.id).collect(),
            runner: project.runner_is_alive()?,
            project,
        })
    }

    fn advance(&mut self, news: &mut News) -> Result<()> {
        let store = &self.project.store;
        let runner = self.project.runner_is_alive()?;
        if std::mem::replace(&mut self.runner, runner) != runner {
            news.topics.insert(Activity);
        }
        let version = store.data_version()?;
        // The version leaves out this connection's own writes, which all add an event.
        let events = store.events_after(self.event, MOST_EVENTS)?;
        if version == self.version && events.is_empty() {
            return Ok(());
        }
        self.version = version;
        // A repair may have lost the newest events, and their ids are given out again.
        if events.is_empty() && store.event_cursor()? < self.event {
            self.event = store.event_cursor()?;
            news.topics.extend(EVERYTHING);
        }
        self.event = events.first().map_or(self.event, |newest| newest.id);
        news.topics.insert(Activity);
        news.topics.extend(events.iter().flat_map(|event| topics_of(event.kind)));
        let snapshot = store.latest_snapshot()?.map(|snapshot| snapshot.id);
        if std::mem::replace(&mut self.snapshot, snapshot) != snapshot {
            news.topics.extend(topics_of(EventKind::Backup));
        }
        if events.len() == MOST_EVENTS as usize {
            news.topics.extend(EVERYTHING);
        }
        if news.topics.contains(&Requests) {
            let open = store.open_requests()?;
            let before = std::mem::replace(
                &mut self.requests,
                open.iter().map(|request| request.id).collect(),
            );
            news.requests =
                open.into_iter().filter(|request| !before.contains(&request.id)).collect();
        }
        Ok(())
    }
}
