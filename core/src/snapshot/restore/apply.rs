//! Takes a restore's steps. Each file appears whole or not at all, with the time of now.

use std::{
    collections::HashSet,
    fs::{self, OpenOptions},
    io::{self, ErrorKind, Write},
    path::Path,
};

use super::{Effect, Goal, Hold, JournalId, Step, Untouched, survey};
use crate::{
    base::{At, Code, Error, Progress, Result},
    snapshot::{
        Digest, Objects, Settings, Writer,
        disk::{self, Kind},
        rules::PARTIAL_FILE,
        tree::{Node, RawPath, encode},
    },
};

/// A restore whose every overwritten byte is safely stored, and whose every needed byte is intact.
pub struct Prepared {
    /// Record it durably before [`Writer::apply`].
    pub journal: JournalId,
    pub effect: Effect,
    steps: Vec<Step>,
}

impl Writer<'_> {
    /// Changes nothing at `root`.
    pub fn prepare(&self, root: &Path, settings: &Settings, goal: &Goal) -> Result<Prepared> {
        let objects = self.objects;
        let save = |digest, bytes: &[u8]| {
            self.progress.proceed()?;
            // Being listed is not enough when this is about to be the only copy.
            if objects.intact(digest)?.is_some() {
                Ok(())
            } else {
                objects.overwrite(digest, bytes)
            }
        };
        let (steps, effect) = goal.survey(root, settings, &save)?;
        objects.flush()?;
        for (done, Step { path, to, .. }) in steps.iter().enumerate() {
            self.progress.count("Checking the backup", done, steps.len());
            if let Some(Node::File { content, .. }) = to {
                objects.stream(*content, |_| self.progress.proceed()).map_err(|error| {
                    let message = format!("Cannot restore {}. {}", path.text(), error.message);
                    if error.code == Code::Store { Error { message, ..error } } else { error }
                })?;
            }
        }
        let record = encode(&steps);
        let journal = JournalId(Digest::of(&record));
        if !steps.is_empty() {
            save(journal.0, &record)?;
            objects.commit()?;
            objects.make_durable()?;
        }
        Ok(Prepared { journal, effect, steps })
    }

    /// After an error, which may be a cancellation, call [`Writer::settle`].
    pub fn apply(&self, root: &Path, prepared: Prepared) -> Result<Effect> {
        let Prepared { mut steps, mut effect, .. } = prepared;
        let skipped = take_steps(self.objects, root, &steps, self.progress)?;
        if !skipped.is_empty() {
            steps.retain(|step| !skipped.contains(&step.path));
            effect.changes = survey::changes(&steps);
            let meanwhile = |path| Untouched::new(path, Hold::ChangedMeanwhile);
            effect.untouched.extend(skipped.iter().map(meanwhile));
        }
        Ok(effect)
    }

    /// Finishes a restore that stopped halfway, or with `back` takes it back. Files that somebody
    /// has changed since stay. This cannot be cancelled.
    pub fn settle(&self, root: &Path, journal: JournalId, back: bool) -> Result<Effect> {
        let steps = self.objects.steps(journal)?;
        let folders: HashSet<_> = steps.iter().map(|step| step.path.split().0).collect();
        for folder in folders {
            let partial = RawPath::from(folder).join(&RawPath::of(PARTIAL_FILE));
            if has_real_folders(root, &partial) {
                let _ = fs::remove_file(partial.under(root));
            }
        }
        let unlimited = Settings { max_file_mb: u32::MAX, ..Settings::default() };
        let (rest, effect) =
            Goal::settling(&steps, back).survey(root, &unlimited, &|_, _| Ok(()))?;
        take_steps(self.objects, root, &rest, &Progress::default())?;
        Ok(Effect { changes: survey::changes(&steps), ..effect })
    }
}

/// Returns the paths that it left because they changed after they were saved.
fn take_steps(
    objects: &Objects,
    root: &Path,
    steps: &[Step],
    progress: &Progress,
) -> Result<HashSet<RawPath>> {
    let mut skipped = HashSet::new();
    let locate = |step: &Step| {
        let location = step.path.under(root);
        if has_real_folders(root, &step.path) {
            return Ok(location);
        }
        let message = format!("A folder above {} changed during the restore.", location.display());
        Err(Error::new(Code::Conflict, message))
    };
    for step in steps {
        if let Some(Node::Folder { mode, .. }) = step.from.as_ref().filter(|_| step.is_read_only())
        {
            set_folder_mode(&locate(step)?, mode | 0o700)?;
        }
    }
    for step in steps.iter().rev().filter(|step| step.removes()) {
        progress.proceed()?;
        if !remove(&locate(step)?, step)? {
            skipped.insert(step.path.clone());
        }
    }
    for (done, step) in steps.iter().enumerate() {
        progress.proceed()?;
        progress.count("Restoring", done, steps.len());
        if let Some(node) = &step.to
            && !create(objects, &locate(step)?, step, node, progress)?
        {
            skipped.insert(step.path.clone());
        }
    }
    for step in steps.iter().rev() {
        if let Some(Node::Folder { mode, .. }) = step.to {
            set_folder_mode(&locate(step)?, mode)?;
        }
    }
    Ok(skipped)
}

impl Step {
    fn is_read_only(&self) -> bool {
        matches!(self.from, Some(Node::Folder { mode, .. }) if mode & 0o700 != 0o700)
    }

    /// Files and links replace one another by a rename; anything else has to go first.
    fn removes(&self) -> bool {
        let is_folder = |node: &Option<Node>| node.as_ref().map(Node::is_folder);
        self.from.is_some() && is_folder(&self.from) != is_folder(&self.to)
    }

    /// Whether all that is at `location` has been saved.
    fn is_saved(&self, location: &Path) -> bool {
        match disk::stamp(location) {
            Ok(now) => self.stamp.is_some_and(|saved| {
                (saved.kind, saved.size, saved.modified) == (now.kind, now.size, now.modified)
            }),
            Err(error) => disk::is_gone(&error),
        }
    }
}

fn has_real_folders(root: &Path, path: &RawPath) -> bool {
    path.folders().all(|folder| is_real_folder(&folder.under(root)))
}

fn is_real_folder(location: &Path) -> bool {
    disk::stamp(location).is_ok_and(|stamp| stamp.kind == Kind::Folder)
}

fn remove(location: &Path, step: &Step) -> Result<bool> {
    let removed = match step.from {
        Some(Node::Folder { .. }) => fs::remove_dir(location),
        _ if step.is_saved(location) => fs::remove_file(location),
        _ => return Ok(false),
    };
    match removed {
        Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => Ok(false),
        Err(error) if disk::is_gone(&error) => Ok(true),
        other => other.map(|()| true).at("remove", location),
    }
}

fn create(
    objects: &Objects,
    location: &Path,
    step: &Step,
    node: &Node,
    progress: &Progress,
) -> Result<bool> {
    let partial = location.with_file_name(PARTIAL_FILE);
    match node {
        Node::Unsaved(_) => return Ok(false),
        Node::Folder { .. } if is_real_folder(location) => return Ok(true),
        Node::Folder { .. } => {
            return fs::create_dir(location).map(|()| true).at("create", location);
        }
        Node::Link { target } => {
            afresh(&partial, || symlink(target.as_path(), &partial)).at("create", location)?;
        }
        Node::File { content, mode } => {
            let mut options = OpenOptions::new();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            options.write(true).create_new(true);
            let mut file = afresh(&partial, || options.open(&partial)).at("write", location)?;
            objects.stream(*content, |chunk| {
                progress.proceed()?;
                file.write_all(chunk).at("write", location)
            })?;
            set_mode(&file, *mode).at("write", location)?;
        }
    }
    if !step.is_saved(location) {
        return fs::remove_file(&partial).map(|()| false).at("remove", &partial);
    }
    fs::rename(&partial, location).map(|()| true).at("write", location)
}

/// Makes the partial file, in place of one that was left behind.
fn afresh<T>(partial: &Path, make: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match make() {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            fs::remove_file(partial)?;
            make()
        }
        other => other,
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;

#[cfg(unix)]
fn set_mode(file: &fs::File, mode: u32) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(file: &fs::File, mode: u32) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    file.set_permissions(permissions)
}

/// Only Unix gives a folder a mode.
fn set_folder_mode(location: &Path, mode: u32) -> Result<()> {
    if cfg!(unix) && disk::stamp(location).is_ok_and(|stamp| stamp.mode != mode) {
        disk::open(location).and_then(|folder| set_mode(&folder, mode)).at("change", location)?;
    }
    Ok(())
}
