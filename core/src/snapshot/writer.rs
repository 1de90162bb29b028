//! The right to change the store, and the taking of a snapshot.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::{
    LeftOut, Objects, Settings, TreeId,
    rules::LOCK_FILE,
    scan::{Keep, Scan},
};
use crate::base::{Clock, Code, Error, Progress, Result, files::Lock};

/// More than a disk and a few cores take in. Work that would be late even so is not begun.
const BYTES_A_MILLISECOND: u64 = 400_000;

/// Between two tries at the lock.
pub(super) const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Held by one process at a time, so snapshots have an order, none sees half a restore, and none
/// loses objects to a prune. Hold it until the snapshot is recorded where a prune will see it.
pub struct Writer<'a> {
    pub(super) objects: &'a Objects,
    pub(super) progress: &'a Progress,
    deadline: Option<Instant>,
    _lock: Lock,
}

/// A tree that has just been stored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Taken {
    pub tree: TreeId,
    pub files: usize,
    pub bytes: u64,
}

impl Objects {
    /// Waits for the turn to write. This and the writer's work fail as [`Code::Busy`] rather than
    /// pass `deadline`.
    pub fn writer<'a>(
        &'a self,
        deadline: Option<Instant>,
        progress: &'a Progress,
    ) -> Result<Writer<'a>> {
        let (file, asked) = (self.file(LOCK_FILE), Instant::now());
        loop {
            if let Some(lock) = Lock::attempt(&file)? {
                return Ok(Writer { objects: self, progress, deadline, _lock: lock });
            }
            progress.proceed()?;
            in_time(deadline, Duration::ZERO)?;
            progress.count("Waiting for another backup", 0, 0);
            let pause = asked.elapsed() / 8;
            thread::sleep(pause.clamp(Duration::from_micros(300), LONGEST_PAUSE));
        }
    }
}

impl Writer<'_> {
    /// Stores the tree at `root`. When nothing has changed, the database is not even opened.
    pub fn take(&self, root: &Path, settings: &Settings) -> Result<Taken> {
        Ok(self.take_and(root, settings, Keep::Changed, |_| ())?.0)
    }

    /// What a snapshot taken now leaves out.
    pub fn left_out(&self, root: &Path, settings: &Settings) -> Result<Vec<LeftOut>> {
        Ok(self.take_and(root, settings, Keep::All, Scan::left_out)?.1)
    }

    /// A corrupt database is rebuilt, if there is no deadline to keep.
    fn take_and<T>(
        &self,
        root: &Path,
        settings: &Settings,
        keep: Keep,
        look: impl Fn(&Scan) -> T,
    ) -> Result<(Taken, T)> {
        let objects = self.objects;
        let attempt = || {
            let mut scan = Scan::load(&objects.cache_file());
            if let Some(before) = scan.tree().filter(|tree| *tree != TreeId::empty())
                && scan.stored_in != objects.version()
                && !objects.has(before.0)?
            {
                // The cache outlived the objects that it vouches for.
                scan = Scan::default();
            }
            let taken = self.store(&mut scan, root, settings, keep)?;
            let (seen, version) = (look(&scan), objects.version());
            scan.worth_saving |= std::mem::replace(&mut scan.stored_in, version) != version;
            scan.save(&objects.cache_file());
            Ok::<_, Error>((taken, seen))
        };
        match attempt() {
            Err(error) if error.code == Code::Store && self.deadline.is_none() => {
                if self.rebuild_if_corrupt()? { attempt() } else { Err(error) }
            }
            other => other,
        }
    }

    fn store(
        &self,
        scan: &mut Scan,
        root: &Path,
        settings: &Settings,
        keep: Keep,
    ) -> Result<Taken> {
        let before = scan.tree();
        scan.refresh(root, settings, keep)?;
        let unread = scan.unread();
        in_time(self.deadline, Duration::from_millis(unread.cost / BYTES_A_MILLISECOND))?;
        let put = |digest, bytes: &[u8]| {
            in_time(self.deadline, Duration::ZERO)?;
            self.objects.put(digest, bytes)
        };
        unread.read(root, settings.max_file_bytes(), &put, self.progress)?;
        // The root is written last, so a database that has it has all the rest.
        self.objects.flush()?;
        let sealed = scan.seal(&|digest, bytes| self.objects.put(digest, bytes))?;
        if before != Some(sealed.tree) {
            self.objects.note_taken(sealed.tree, Clock::System.now())?;
        }
        self.objects.commit()?;
        Ok(sealed)
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.objects.abandon();
    }
}

fn in_time(deadline: Option<Instant>, needed: Duration) -> Result<()> {
    match deadline {
        Some(deadline) if Instant::now() + needed > deadline => {
            Err(Error::new(Code::Busy, "The snapshot would take longer than there is time for."))
        }
        _ => Ok(()),
    }
}
