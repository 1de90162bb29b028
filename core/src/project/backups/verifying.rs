//! Reading every backup back, naming what is damaged, and mending it from the project's own files.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use ts_rs::TS;

use super::SnapshotId;
use crate::{
    Result,
    base::{Progress, files::Lock, text},
    project::Project,
    snapshot::Root,
    store::EventKind,
};

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "BackupVerification")]
pub struct Verification {
    /// Whether nothing at all was wrong.
    pub ok: bool,
    pub backups: usize,
    pub objects: usize,
    /// The database's structure was broken, and what could be read was copied to a new one.
    pub rebuilt: bool,
    pub damaged: Vec<Damage>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "BackupDamage")]
pub struct Damage {
    /// A whole folder ends in `/`.
    pub path: String,
    /// Newest first. Empty when only `backup undo` needs it.
    pub backups: Vec<SnapshotId>,
    /// The same content was still in the project, and has been stored again.
    pub mended: bool,
}

impl Project {
    pub fn verify_backups(&self, progress: &Progress) -> Result<Verification> {
        let _no_pruning = Lock::wait(&self.store.folder().join(super::retention::PRUNE_LOCK))?;
        let snapshots = self.store.snapshots()?;
        let undo = self.store.last_restore()?.map(|restore| Root::Journal(restore.journal));
        let roots: Vec<_> = snapshots.iter().map(|it| Root::Tree(it.tree)).chain(undo).collect();
        let found = self.objects().inspect(&roots, progress)?;
        let mut verification = Verification {
            ok: found.is_sound(),
            backups: snapshots.len(),
            objects: found.objects,
            rebuilt: found.corrupt,
            damaged: Vec::new(),
        };
        if verification.ok {
            return Ok(verification);
        }
        self.at_desk(None, progress, |desk| {
            desk.writer.mend(&found).and_then(|()| desk.present())
        })?;
        let left = self.objects().inspect(&roots, progress)?.lost;
        let mut paths = BTreeMap::<&String, (Vec<SnapshotId>, bool)>::new();
        for (at, (found, left)) in found.lost.iter().zip(&left).enumerate() {
            let left: HashSet<_> = left.iter().collect();
            for path in left.iter().copied().chain(found.iter().filter(|path| !left.contains(path)))
            {
                let (backups, mended) = paths.entry(path).or_insert((Vec::new(), true));
                backups.extend(snapshots.get(at).map(|snapshot| snapshot.id));
                *mended &= !left.contains(path);
            }
        }
        let damage = |(path, (backups, mended)): (&String, _)| Damage {
            path: path.clone(),
            backups,
            mended,
        };
        verification.damaged = paths.into_iter().map(damage).collect();
        let lost = verification.damaged.iter().filter(|damage| !damage.mended).count();
        let summary = format!(
            "The backups were damaged, and {} could not be mended.",
            text::count(lost, "path")
        );
        self.note(EventKind::Backup, None, &summary)?;
        Ok(verification)
    }
}
