//! Taking a snapshot: now, within a hook's deadline, or in the background.

use std::{
    process::{Command, Stdio},
    time::Instant,
};

use super::{Cause, Occasion, Snapshot, SnapshotId};
use crate::{
    Code, Error, Result, Time,
    base::{Progress, files::Lock, secrets, text},
    project::Project,
    snapshot::{Objects, Settings, Taken, TreeId, Versions, Writer, git},
    store::{EventKind, Key},
};

/// Since when changes have gone without a snapshot.
pub(in crate::project) const GAP: Key<Time> = Key::new("backup_gap");

const BACKGROUND_LOCK: &str = "background.lock";
const LONGEST_NAME: usize = 200;

/// The turn to write snapshots, with no restore left unfinished.
pub(super) struct Desk<'a> {
    pub project: &'a Project,
    pub objects: &'a Objects,
    pub writer: Writer<'a>,
    pub settings: Settings,
    pub progress: &'a Progress,
}

impl Project {
    /// Opens nothing until it is read from.
    pub fn objects(&self) -> Objects {
        Objects::open(self.store.folder())
    }

    /// Where nothing has changed this gives the latest snapshot, unless the occasion is a milestone
    /// or has a name. Not for use within a transaction.
    pub fn snapshot(
        &self,
        occasion: Occasion,
        deadline: Option<Instant>,
        progress: &Progress,
    ) -> Result<Snapshot> {
        self.require_present()?;
        self.at_desk(deadline, progress, |desk| desk.snapshot(occasion))
    }

    /// `None` when it could not be done by `deadline`: it then goes on in the background, and the
    /// gap is recorded.
    pub fn snapshot_in_time(&self, occasion: Occasion, deadline: Instant) -> Option<Snapshot> {
        self.snapshot_since(None, occasion, deadline).map(|(snapshot, _)| snapshot)
    }

    /// The same, with what changed since `earlier`: nothing, if retention has taken that tree.
    pub(in crate::project) fn snapshot_since(
        &self,
        earlier: Option<TreeId>,
        occasion: Occasion,
        deadline: Instant,
    ) -> Option<(Snapshot, Vec<Versions>)> {
        let in_background = || matches!(self.background_lock(), Ok(None));
        if self.store.get(&GAP).is_ok_and(|gap| gap.is_some()) && in_background() {
            return None;
        }
        let task = occasion.task.clone();
        let take = |desk: &Desk<'_>| {
            let snapshot = desk.snapshot(occasion)?;
            let changes = earlier.and_then(|tree| desk.objects.versions(tree, snapshot.tree).ok());
            Ok((snapshot, changes.unwrap_or_default()))
        };
        let progress = Progress::default();
        let error = match self
            .require_present()
            .and_then(|()| self.at_desk(Some(deadline), &progress, take))
        {
            Ok(taken) => return Some(taken),
            Err(error) => error,
        };
        // The store itself may be what failed.
        let _ = self.store.write(|| {
            if self.store.get(&GAP)?.is_some() {
                return Ok(());
            }
            self.store.set(&GAP, &self.now())?;
            let summary = format!("Changes have no backup until one completes. {}", error.message);
            self.note(EventKind::Backup, task.as_deref(), &summary)
        });
        if matches!(error.code, Code::Busy | Code::Store) {
            self.start_upkeep();
        }
        None
    }

    /// Lists again the stored trees that a damaged `state.db` has forgotten.
    pub(crate) fn relist_backups(&self) -> Result<()> {
        let listed: std::collections::HashSet<TreeId> =
            self.store.snapshots()?.iter().map(|snapshot| snapshot.tree).collect();
        for (tree, at) in
            self.objects().taken()?.into_iter().filter(|(tree, _)| !listed.contains(tree))
        {
            self.store.add_snapshot(Snapshot {
                id: SnapshotId(0),
                at,
                tree,
                files: 0,
                bytes: 0,
                occasion: Cause::Recovered.into(),
                head: git::Head::default(),
                source: None,
            })?;
        }
        Ok(())
    }

    /// Since when changes have gone without a snapshot, if they do now.
    pub fn backup_gap(&self) -> Result<Option<Time>> {
        self.store.get(&GAP)
    }

    /// What the background process does: closes a gap, then applies retention.
    pub fn upkeep(&self, progress: &Progress) -> Result<()> {
        let lock = Lock::wait(&self.store.folder().join(BACKGROUND_LOCK))?;
        if self.backup_gap()?.is_some() && self.is_present() {
            self.snapshot(Cause::Background.into(), None, progress)?;
        }
        drop(lock);
        self.apply_retention(progress).map(drop)
    }

    fn background_lock(&self) -> Result<Option<Lock>> {
        Lock::attempt(&self.store.folder().join(BACKGROUND_LOCK))
    }

    /// Runs [`Project::upkeep`] in a process that outlives this one and holds none of its pipes.
    pub(super) fn start_upkeep(&self) {
        let mut command = Command::new(&self.env().cli);
        command.arg("-C").arg(self.root()).args(["backup", "upkeep"]);
        command.env("BALLAST_HOME", &self.env().data).current_dir(self.store.folder());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            use crate::base::windows::{DETACHED_PROCESS, withhold_standard_streams};
            withhold_standard_streams();
            std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS);
        }
        if let Ok(mut child) = command.spawn() {
            std::thread::spawn(move || child.wait());
        }
    }

    pub(super) fn at_desk<T>(
        &self,
        deadline: Option<Instant>,
        progress: &Progress,
        work: impl FnOnce(&Desk<'_>) -> Result<T>,
    ) -> Result<T> {
        let (objects, settings) = (&self.objects(), self.config()?.backup);
        let writer = objects.writer(deadline, progress)?;
        let desk = Desk { project: self, objects, writer, settings, progress };
        desk.finish_killed_restore()?;
        work(&desk)
    }
}

impl Desk<'_> {
    pub fn take(&self) -> Result<Taken> {
        self.writer.take(self.project.root(), &self.settings)
    }

    /// The tree as it is, without a place in the list. A deleted project's is empty.
    pub fn present(&self) -> Result<TreeId> {
        if self.project.is_present() { Ok(self.take()?.tree) } else { Ok(TreeId::empty()) }
    }

    pub fn snapshot(&self, occasion: Occasion) -> Result<Snapshot> {
        self.list(&self.take()?, occasion)
    }

    pub fn list(&self, taken: &Taken, occasion: Occasion) -> Result<Snapshot> {
        let (project, store) = (self.project, &self.project.store);
        let occasion = Occasion { name: tidy_name(occasion.name.as_deref())?, ..occasion };
        if let Some(since) = store.get(&GAP)? {
            store.unset(&GAP)?;
            let summary = format!("Backups are complete again, after a gap that began {since}.");
            project.note(EventKind::Backup, None, &summary)?;
        }
        let adds_nothing = |latest: &Snapshot| match occasion.cause {
            _ if latest.tree != taken.tree => false,
            // The entry is also how hooks know that what follows is not the agent's work.
            Cause::BeforeRestore => false,
            cause if cause.is_milestone() || occasion.name.is_some() => latest.occasion == occasion,
            Cause::Manual => latest.head == git::head(project.root()),
            _ => true,
        };
        if let Some(latest) = store.latest_snapshot()?.filter(adds_nothing) {
            return Ok(latest);
        }
        store.write(|| self.add(taken, occasion))
    }

    fn add(&self, taken: &Taken, occasion: Occasion) -> Result<Snapshot> {
        let project = self.project;
        let snapshot = project.store.add_snapshot(Snapshot {
            id: SnapshotId(0),
            at: project.now(),
            tree: taken.tree,
            files: taken.files,
            bytes: taken.bytes,
            occasion,
            head: git::head(project.root()),
            source: None,
        })?;
        if matches!(snapshot.occasion.cause, Cause::Manual | Cause::Feature) {
            let name = snapshot.occasion.name.iter().map(|name| format!(" ({name})"));
            let summary = format!("Backup {}{} was taken.", snapshot.id, name.collect::<String>());
            project.note(EventKind::Backup, None, &summary)?;
        }
        project.prune_when_due(snapshot.id, self.objects, self.settings.max_store_bytes())?;
        Ok(snapshot)
    }
}

pub(super) fn tidy_name(name: Option<&str>) -> Result<Option<String>> {
    match name.map(str::trim).filter(|name| !name.is_empty()) {
        Some(name) if name.len() > LONGEST_NAME => {
            Err(Error::invalid(format!("The backup's name is longer than {LONGEST_NAME} bytes.")))
        }
        name => Ok(name.map(|name| text::line(&secrets::mask(name), LONGEST_NAME))),
    }
}
