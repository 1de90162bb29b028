//! `.tar.gz` files: P0G's own in `.p0g`, one that the lead brings, and a backup written out as one.

use std::{
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use super::{Backup, Cause, Occasion, Snapshot, SnapshotId, taking::Desk};
use crate::{
    Result, Time,
    base::Progress,
    project::{Project, workspace::FOLDER},
    snapshot::{Exported, Taken, git::Head},
    store::EventKind,
};

const P0G_FOLDERS: [&str; 3] = ["backups", "snapshots", "checkpoints"];

pub(super) struct Archive {
    /// Its path below `.p0g`.
    id: String,
    pub file: PathBuf,
    pub at: Time,
    /// Changes when the file does.
    pub source: String,
}

impl Archive {
    pub fn all(root: &Path) -> Vec<Self> {
        let in_folder = |folder: &'static str| {
            let entries = fs::read_dir(root.join(FOLDER).join(folder)).into_iter().flatten();
            entries.filter_map(move |entry| Self::of(folder, &entry.ok()?))
        };
        P0G_FOLDERS.into_iter().flat_map(in_folder).collect()
    }

    fn of(folder: &str, entry: &fs::DirEntry) -> Option<Self> {
        let id = format!("{folder}/{}", entry.file_name().to_string_lossy());
        let metadata =
            entry.metadata().ok().filter(|file| file.is_file() && id.ends_with(".tar.gz"))?;
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        let source = format!("{id} {} {}", metadata.len(), modified.as_nanos());
        Some(Self { id, file: entry.path(), at: Time(modified.as_millis() as i64), source })
    }

    /// By its id, its path from the root, or its file's name.
    pub fn find(root: &Path, id: &str) -> Option<Self> {
        let named = |archive: &Self| archive.file.ends_with(id);
        id.ends_with(".tar.gz").then(|| Self::all(root).into_iter().find(named))?
    }

    pub fn backup(self, read: Option<Snapshot>) -> Backup {
        Backup {
            id: self.id,
            at: self.at,
            occasion: occasion_of(&self.file),
            head: Head::default(),
            files: read.as_ref().map(|snapshot| snapshot.files),
            bytes: read.as_ref().map(|snapshot| snapshot.bytes),
        }
    }
}

fn occasion_of(file: &Path) -> Occasion {
    let name = file.file_name().map(|name| name.to_string_lossy().into_owned());
    Occasion { name, ..Cause::Archive.into() }
}

impl Project {
    /// Adds an archive to the backups. No file of the project changes.
    pub fn import_backup(&self, file: &Path, progress: &Progress) -> Result<Backup> {
        self.env().require_lead("import a backup")?;
        let snapshot = self.at_desk(None, progress, |desk| desk.import(file, self.now(), None))?;
        let summary = format!("{} was imported as backup {}.", file.display(), snapshot.id);
        self.note(EventKind::Backup, None, &summary)?;
        Ok(snapshot.into())
    }

    /// Writes a backup as a `.tar.gz`, over any file that is there, without the private files.
    pub fn export_backup(&self, id: &str, file: &Path, progress: &Progress) -> Result<Exported> {
        self.env().require_lead("export a backup")?;
        let Snapshot { tree, at, .. } = self.find_backup(id, progress)?;
        let objects = self.objects();
        objects.export((tree, at), file, &self.privacy(&objects, &[tree])?, progress)
    }

    pub(super) fn find_backup(&self, id: &str, progress: &Progress) -> Result<Snapshot> {
        self.listed(id)?.map_or_else(|| self.at_desk(None, progress, |desk| desk.find(id)), Ok)
    }
}

impl Desk<'_> {
    pub fn import(&self, file: &Path, at: Time, source: Option<String>) -> Result<Snapshot> {
        let Taken { tree, files, bytes } = self.writer.import(file, &self.settings)?;
        let (id, occasion, head) = (SnapshotId(0), occasion_of(file), Head::default());
        self.project.store.add_snapshot(Snapshot {
            id,
            at,
            tree,
            files,
            bytes,
            occasion,
            head,
            source,
        })
    }
}
