//! Retention: which backups stay, and giving the space of the others back.

use std::{collections::HashSet, time::Duration};

use serde::Serialize;
use ts_rs::TS;

use super::{Cause, Snapshot, SnapshotId};
use crate::{
    Result, Time,
    base::{Progress, files::Lock, text},
    project::Project,
    snapshot::{Objects, Root},
    store::{EventKind, Key, RestoreId, RestoreStage},
};

const HOUR: Duration = Duration::from_secs(60 * 60);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// From each age on, one step stays for each period. Younger ones all stay.
const THINNING: [(Duration, Duration); 3] =
    [(DAY.saturating_mul(90), DAY.saturating_mul(7)), (DAY.saturating_mul(7), DAY), (DAY, HOUR)];

/// So many of the newest steps stay whatever their age, and so many of the newest restores.
const RECENT: usize = 20;

/// The size cap takes so many of the newest steps only after it has taken every milestone.
const FRESH: usize = 3;

/// Retention runs once a day, at every so many snapshots, and this often while over the cap.
const SNAPSHOTS_BETWEEN: i64 = 500;
const PAUSE_OVER_CAP: Duration = Duration::from_secs(5 * 60);

pub(super) const PRUNE_LOCK: &str = "prune.lock";
const LAST_PRUNE: Key<Time> = Key::new("last_prune");

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "BackupUsage")]
pub struct Usage {
    pub backups: usize,
    #[ts(type = "number")]
    pub bytes: u64,
    #[ts(type = "number")]
    pub limit_bytes: u64,
    /// Since when changes have gone without a backup, if they do now.
    pub gap_since: Option<Time>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "BackupsPruned")]
pub struct Pruned {
    pub removed: usize,
    #[ts(type = "number")]
    pub freed_bytes: u64,
    #[serde(flatten)]
    pub usage: Usage,
}

/// In the order in which the size cap spares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// Named backups, the newest one, and what `backup undo` needs: the cap never takes these.
    Pinned,
    Fresh,
    Milestone,
    Step,
    Expired,
}

enum Holding {
    Snapshot(SnapshotId),
    Restore(RestoreId),
    /// All of a task's stretches: with some missing, a rollback would be half of one.
    Work(String),
}

struct Claim {
    worth: Worth,
    /// The snapshot that it is as new as.
    age: SnapshotId,
    holding: Holding,
    roots: Vec<Root>,
}

impl Project {
    pub fn backup_usage(&self) -> Result<Usage> {
        Ok(Usage {
            backups: self.backups()?.len(),
            bytes: self.objects().disk_bytes(),
            limit_bytes: self.config()?.backup.max_store_bytes(),
            gap_since: self.backup_gap()?,
        })
    }

    /// Applies retention now. It also runs by itself.
    pub fn prune_backups(&self, progress: &Progress) -> Result<Pruned> {
        self.env().require_lead("prune the backups")?;
        self.apply_retention(progress)
    }

    /// Removes one backup, such as a named one, which retention never does.
    pub fn delete_backup(&self, id: &str, progress: &Progress) -> Result<Pruned> {
        self.env().require_lead("delete a backup")?;
        let snapshot = self.find_backup(id, progress)?;
        self.remove_backups(progress, |_| Ok(vec![Holding::Snapshot(snapshot.id)]))
    }

    pub(super) fn apply_retention(&self, progress: &Progress) -> Result<Pruned> {
        self.remove_backups(progress, |objects| {
            let mut claims = self.claims()?;
            claims.sort_by_key(|claim| (claim.worth, std::cmp::Reverse(claim.age)));
            let roots: Vec<_> = claims.iter().flat_map(|claim| claim.roots.clone()).collect();
            let mut weights = objects.weigh(&roots, progress)?.into_iter();
            let (cap, mut kept) = (self.config()?.backup.max_store_bytes(), 0);
            claims.retain(|claim| {
                let weight = weights.by_ref().take(claim.roots.len()).last().unwrap_or(kept);
                // What needs nothing beyond the pinned ones frees nothing by going.
                let stays = claim.worth == Worth::Pinned
                    || claim.worth != Worth::Expired && weight <= cap.max(kept);
                kept = if stays { weight } else { kept };
                !stays
            });
            Ok(claims.into_iter().map(|claim| claim.holding).collect())
        })
    }

    fn remove_backups(
        &self,
        progress: &Progress,
        choose: impl FnOnce(&Objects) -> Result<Vec<Holding>>,
    ) -> Result<Pruned> {
        let _alone = Lock::wait(&self.store.folder().join(PRUNE_LOCK))?;
        let objects = self.objects();
        let before = objects.disk_bytes();
        let doomed = choose(&objects)?;
        let removed = doomed.iter().filter(|it| matches!(it, Holding::Snapshot(_))).count();
        self.store.write(|| {
            doomed.iter().try_for_each(|holding| match holding {
                Holding::Snapshot(id) => self.store.remove_snapshot(*id),
                Holding::Restore(id) => self.store.remove_restore(*id),
                Holding::Work(task) => self.store.forget_work(task),
            })?;
            if removed > 0 {
                let summary = format!("Removed {}.", text::count(removed, "backup"));
                self.note(EventKind::Backup, None, &summary)?;
            }
            self.store.set(&LAST_PRUNE, &self.now())
        })?;
        let roots = || Ok(self.claims()?.into_iter().flat_map(|claim| claim.roots).collect());
        objects.collect(roots, progress)?;
        let usage = self.backup_usage()?;
        Ok(Pruned { removed, freed_bytes: before.saturating_sub(usage.bytes), usage })
    }

    /// Starts retention in the background if it is due, after the snapshot `added`.
    pub(super) fn prune_when_due(
        &self,
        added: SnapshotId,
        objects: &Objects,
        cap: u64,
    ) -> Result<()> {
        let now = self.now();
        let Some(last) = self.store.get(&LAST_PRUNE)?.filter(|last| *last <= now) else {
            return self.store.set(&LAST_PRUNE, &now);
        };
        let idle = now.since(last);
        if idle > DAY
            || added.0 % SNAPSHOTS_BETWEEN == 0
            || idle > PAUSE_OVER_CAP && objects.disk_bytes() > cap
        {
            self.store.set(&LAST_PRUNE, &now)?;
            self.start_upkeep();
        }
        Ok(())
    }

    /// Everything that keeps objects alive.
    fn claims(&self) -> Result<Vec<Claim>> {
        let snapshots = self.store.snapshots()?;
        let awaited = self.backups_to_revert_to()?;
        let mut claims: Vec<Claim> = (snapshots.iter().zip(worths(&snapshots, self.now())))
            .map(|(snapshot, worth)| Claim {
                worth: if awaited.contains(&snapshot.id) { Worth::Pinned } else { worth },
                age: snapshot.id,
                holding: Holding::Snapshot(snapshot.id),
                roots: vec![Root::Tree(snapshot.tree)],
            })
            .collect();
        let last = self.store.last_restore()?.map(|restore| restore.id);
        for (rank, restore) in self.store.restores()?.into_iter().enumerate() {
            let worth = match restore.stage {
                _ if Some(restore.id) == last => Worth::Pinned,
                RestoreStage::Running | RestoreStage::Applied => Worth::Pinned,
                _ if rank < RECENT => Worth::Step,
                _ => Worth::Expired,
            };
            let (age, roots) =
                (restore.saved.unwrap_or(SnapshotId(0)), vec![Root::Journal(restore.journal)]);
            claims.push(Claim { worth, age, holding: Holding::Restore(restore.id), roots });
        }
        let current = self.summary()?.current.map(|task| task.id.to_string());
        let mut work = self.store.all_work()?;
        work.sort_by(|a, b| a.task.cmp(&b.task));
        for stretches in work.chunk_by(|a, b| a.task == b.task) {
            let last = &stretches[stretches.len() - 1];
            let under_way = last.end.is_none() || current.as_ref() == Some(&last.task);
            let trees = stretches.iter().flat_map(|it| [Some(it.before), it.end.map(|end| end.0)]);
            claims.push(Claim {
                worth: if under_way { Worth::Pinned } else { Worth::Milestone },
                age: last.end.map_or(SnapshotId(i64::MAX), |(_, until)| until),
                holding: Holding::Work(last.task.clone()),
                roots: trees.flatten().map(Root::Tree).collect(),
            });
        }
        Ok(claims)
    }
}

/// `snapshots` come newest first.
fn worths(snapshots: &[Snapshot], now: Time) -> Vec<Worth> {
    let (mut periods, mut rank) = (HashSet::new(), 0);
    let worth = |Snapshot { at, occasion, source, .. }: &Snapshot| {
        if occasion.cause == Cause::Archive {
            // One of P0G's can be read in again.
            return if source.is_some() { Worth::Step } else { Worth::Pinned };
        }
        rank += 1;
        let period =
            THINNING.iter().find(|(age, _)| now.since(*at) >= *age).map(|(_, period)| period);
        let stays = |period: &Duration| periods.insert((*period, at.0 / period.as_millis() as i64));
        match occasion.cause {
            _ if rank == 1 => Worth::Pinned,
            Cause::Manual if occasion.name.is_some() => Worth::Pinned,
            _ if rank <= FRESH => Worth::Fresh,
            cause if cause.is_milestone() => Worth::Milestone,
            _ if period.is_none_or(stays) || rank <= RECENT => Worth::Step,
            _ => Worth::Expired,
        }
    };
    snapshots.iter().map(worth).collect()
}
