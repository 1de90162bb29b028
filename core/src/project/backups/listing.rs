//! The list of backups, Ballast's own and P0G's archives together, and finding one by its id.

use serde::Serialize;
use ts_rs::TS;

use super::{Occasion, Snapshot, archives::Archive, taking::Desk};
use crate::{Error, Result, Time, project::Project, snapshot::git::Head};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Backup {
    /// A number, or for one of P0G's archives its path below `.p0g`.
    pub id: String,
    pub at: Time,
    #[serde(flatten)]
    pub occasion: Occasion,
    #[serde(flatten)]
    pub head: Head,
    /// Unknown for an archive that has not been read yet.
    pub files: Option<usize>,
    #[ts(type = "number | null")]
    pub bytes: Option<u64>,
}

impl From<Snapshot> for Backup {
    fn from(Snapshot { id, at, files, bytes, occasion, head, .. }: Snapshot) -> Self {
        let counted = occasion.cause != super::Cause::Recovered;
        let (files, bytes) = (counted.then_some(files), counted.then_some(bytes));
        Self { id: id.to_string(), at, occasion, head, files, bytes }
    }
}

impl Project {
    /// Newest first. No archive is opened for this.
    pub fn backups(&self) -> Result<Vec<Backup>> {
        let mut snapshots = self.store.snapshots()?;
        let mut archives: Vec<Backup> = Vec::new();
        for archive in Archive::all(self.root()) {
            let read =
                snapshots.iter().position(|ours| ours.source.as_ref() == Some(&archive.source));
            archives.push(archive.backup(read.map(|at| snapshots.remove(at))));
        }
        archives.sort_by(|a, b| (b.at, &b.id).cmp(&(a.at, &a.id)));
        // Ours keep the order in which they were taken, whatever the clock said.
        let mut archives = archives.into_iter().peekable();
        let mut backups = Vec::new();
        for snapshot in snapshots {
            backups.extend(std::iter::from_fn(|| archives.next_if(|newer| newer.at > snapshot.at)));
            backups.push(snapshot.into());
        }
        backups.extend(archives);
        Ok(backups)
    }

    /// As [`Project::backups`] shows it.
    pub(super) fn as_listed(&self, snapshot: Snapshot) -> Backup {
        let in_project = |source: &String| {
            Archive::all(self.root()).into_iter().find(|archive| archive.source == *source)
        };
        match snapshot.source.as_ref().and_then(in_project) {
            Some(archive) => archive.backup(Some(snapshot)),
            None => snapshot.into(),
        }
    }

    /// The backup that `id` names, if that needs no import: by number, or else by name.
    pub(super) fn listed(&self, id: &str) -> Result<Option<Snapshot>> {
        if let Ok(number) = id.parse()
            && let Some(snapshot) = self.store.snapshot(number)?
        {
            return Ok(Some(snapshot));
        }
        if let Some(archive) = Archive::find(self.root(), id) {
            return self.store.snapshot_from(&archive.source);
        }
        let named = |snapshot: &Snapshot| snapshot.occasion.name.as_deref() == Some(id);
        Ok(self.store.snapshots()?.into_iter().find(named))
    }
}

impl Desk<'_> {
    /// Reads one of P0G's archives in on first use.
    pub fn find(&self, id: &str) -> Result<Snapshot> {
        let project = self.project;
        if let Some(snapshot) = project.listed(id)? {
            return Ok(snapshot);
        }
        if let Some(archive) = Archive::find(project.root(), id) {
            return self.import(&archive.file, archive.at, Some(archive.source));
        }
        let backups = project.backups()?;
        let names = backups.iter().filter_map(|backup| backup.occasion.name.as_deref());
        let unknown = Error::unknown("backup", id, names);
        Err(if unknown.hint.is_some() {
            unknown
        } else {
            unknown.hint("`ballast backup list` shows them.")
        })
    }
}
