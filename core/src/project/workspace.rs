//! A project's own files: all that the agent's sandbox can reach.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{AGENTS, Config, ERRORS, PROGRESS, Project};
use crate::{
    Code, Environment, Error, Result,
    base::{
        At,
        files::{self, Lock},
        known_secrets,
    },
    plan,
    snapshot::Fingerprint,
};

pub(super) const FOLDER: &str = ".p0g";
const LOCK: &str = ".p0g/plan.lock";
const FINGERPRINT_CACHE: &str = ".p0g/tree.cache";
/// In the workspace, since the store is what fails most often.
pub(crate) const FAULTS: &str = ".p0g/hook-faults.log";
/// The text of `.p0g/.gitignore`.
pub(crate) const IGNORED: &str = "*\n!.gitignore\n!config.json\n";

#[derive(Clone, Debug)]
pub struct Workspace {
    pub env: Environment,
    /// Canonical.
    pub root: PathBuf,
}

/// Held while the plan, the outbox or `state.json` changes, and never while a check runs. It is taken
/// before any transaction, and is not re-entrant.
pub(crate) struct WorkspaceLock {
    _lock: Lock,
}

impl Workspace {
    /// Exactly this folder. It may be missing only when a project's store still knows it.
    pub fn at(env: &Environment, folder: &Path) -> Result<Self> {
        let root = match dunce::canonicalize(folder) {
            Ok(root) if root.is_dir() => root,
            Ok(root) => return Err(Error::invalid(format!("{} is not a folder.", root.display()))),
            Err(error) => {
                let root = files::resolve(folder)
                    .filter(|root| super::Place::store_of(env, root).is_some());
                root.ok_or(error).at("open", folder)?
            }
        };
        Ok(Self::rooted(env, root))
    }

    fn rooted(env: &Environment, root: PathBuf) -> Self {
        known_secrets::watch(&root);
        Self { env: env.clone(), root }
    }

    /// The project that `start` is in: the nearest folder that Ballast was set up in, else the nearest
    /// repository or folder with a plan, else `start` itself.
    pub fn find(env: &Environment, start: &Path) -> Result<Self> {
        let start = Self::at(env, start)?;
        if start.root.join(FOLDER).is_dir() {
            return Ok(start);
        }
        let home = dunce::canonicalize(&env.home).unwrap_or_default();
        let mut above = Vec::new();
        for folder in
            start.root.ancestors().take_while(|folder| *folder != home && folder.parent().is_some())
        {
            above.push(folder);
            if is_linked_worktree(folder) {
                break;
            }
        }
        let set_up = above.iter().find(|folder| folder.join(FOLDER).is_dir());
        let root = set_up.or_else(|| {
            let repository = above.iter().position(|folder| folder.join(".git").exists());
            let searched = &above[..repository.map_or(above.len(), |at| at + 1)];
            // `scripts/ralph/prd.json` is the plan of the folder two levels up.
            let mut plans = searched
                .iter()
                .filter_map(|folder| Some((folder, folder.join(plan::locate(folder).next()?))));
            let nearest = plans.next();
            let same = plans
                .take_while(|(_, plan)| nearest.as_ref().is_some_and(|(_, first)| first == plan))
                .last();
            same.or(nearest).map(|(folder, _)| folder).or(repository.map(|at| &above[at]))
        });
        let root = root.map_or_else(|| start.root.clone(), |root| root.to_path_buf());
        Ok(Self::rooted(env, root))
    }

    /// The folder's name.
    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn lock(&self) -> Result<WorkspaceLock> {
        let folder = self.root.join(FOLDER);
        if folder.is_symlink() {
            return Err(Error::refused(format!("{} is a link.", folder.display()))
                .hint("Replace it with a folder."));
        }
        let lock = Lock::wait(&self.root.join(LOCK))?;
        let ignore = folder.join(".gitignore");
        if fs::symlink_metadata(&ignore).is_err() {
            fs::write(&ignore, IGNORED).at("write", &ignore)?;
        }
        Ok(WorkspaceLock { _lock: lock })
    }

    pub(super) fn is_read_only(&self) -> bool {
        use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        let opened = fs::OpenOptions::new().append(true).open(self.root.join(LOCK));
        opened.is_err_and(|error| matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem))
    }

    /// The tree as proof sees it: without what the loop itself writes.
    pub fn fingerprint(&self, config: &Config) -> Result<Fingerprint> {
        let plan = config.plan_path(&self.root);
        let left_out = [plan.as_str(), PROGRESS, ERRORS, AGENTS, FOLDER];
        Fingerprint::of(&self.root, &config.backup, &left_out, &self.root.join(FINGERPRINT_CACHE))
    }

    /// Brings the store and `state.json` up to date if this process can reach the store. When it
    /// cannot, receipts wait for one that can, so failing here is no error.
    pub(super) fn catch_up(&self) -> bool {
        self.store_fault().is_none()
    }

    /// Catches up, and gives what stood in the way.
    pub(super) fn store_fault(&self) -> Option<Error> {
        Project::open(self.clone()).and_then(|project| project.sync()).err()
    }

    pub(super) fn not_initialized(&self) -> Error {
        Error::new(
            Code::NotInitialized,
            format!("Ballast is not set up in {}.", self.root.display()),
        )
        .hint("The lead sets it up with `ballast init`.")
    }
}

/// Each git worktree is its own project, even inside another. A submodule is not.
fn is_linked_worktree(folder: &Path) -> bool {
    folder.join(".git").is_file()
        && crate::snapshot::git::folder(folder).is_some_and(|git| git.join("commondir").exists())
}
