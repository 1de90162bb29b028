//! Drift: important files that changed with no task or note to account for them.
//!
//! It is kept in the workspace, so that the sandboxed agent, the hooks and the app all read the
//! same thing. Hooks list what the agent changed. Where none fire, a fingerprint of the tree as it
//! was last accounted for stands in for the list.

use std::{collections::BTreeMap, fs};

use serde::{Deserialize, Serialize};

use super::{Config, Deed, Hooks, Project, State, Workspace};
use crate::{
    Result,
    base::files,
    snapshot::{self, Fingerprint},
    store::TurnId,
    turn::{FileChange, Paths},
};

pub(crate) const UNRECORDED: &str = ".p0g/unrecorded.json";
const BASELINE: &str = ".p0g/accounted.cache";
const MOST_FILES: usize = 2000;
const LARGEST_FILE: u64 = 256 << 20;

/// A version that no file has, for one whose earlier content is not known.
const UNKNOWN: &str = "unknown";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Unrecorded(BTreeMap<String, Entry>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// The file's version before it first changed.
    before: Option<String>,
    /// The latest turn that changed it.
    turn: Option<TurnId>,
}

impl Unrecorded {
    fn read(workspace: &Workspace) -> Self {
        let bytes = files::read(&workspace.root.join(UNRECORDED), LARGEST_FILE).ok().flatten();
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    fn change(
        workspace: &Workspace,
        change: impl FnOnce(&mut BTreeMap<String, Entry>),
    ) -> Result<()> {
        let before = Self::read(workspace);
        let mut after = before.clone();
        change(&mut after.0);
        if after == before {
            return Ok(());
        }
        files::replace_cache(&workspace.root.join(UNRECORDED), &serde_json::to_vec(&after)?)
    }

    /// Lists what `turn` changed outside any task.
    pub fn add(
        workspace: &Workspace,
        config: &Config,
        turn: TurnId,
        changes: &[FileChange],
    ) -> Result<()> {
        let paths = Paths::new(&config.hooks);
        Self::change(workspace, |list| {
            for FileChange { path, before, after } in changes {
                let before = list.remove(path).map_or_else(|| before.clone(), |entry| entry.before);
                if before != *after && paths.is_important(path) && list.len() < MOST_FILES {
                    list.insert(path.clone(), Entry { before, turn: Some(turn) });
                }
            }
        })
    }

    /// `turn` has turned out to be work on a task.
    pub fn account_for(workspace: &Workspace, turn: TurnId) -> Result<()> {
        Self::change(workspace, |list| list.retain(|_, entry| entry.turn != Some(turn)))
    }
}

impl Project {
    /// Until a hook fires, drift is counted from here.
    pub(crate) fn watch_drift(&self) -> Result<()> {
        match self.last_hook()? {
            Some(_) => Ok(()),
            None => self.workspace.watch_without_hooks(&self.config()?),
        }
    }
}

impl Workspace {
    /// The unrecorded files, in order. One that is back as it was is not among them.
    pub fn drift(&self) -> Result<Vec<String>> {
        self.catch_up();
        let Some(state) = self.read_state() else { return Ok(Vec::new()) };
        self.drift_under(&state.config, state.current.is_some())
    }

    pub(super) fn drift_under(&self, config: &Config, in_task: bool) -> Result<Vec<String>> {
        let mut files = match self.baseline()?.filter(|_| !in_task) {
            Some(baseline) => self.fingerprint(config)?.changed_since(&baseline),
            None => Vec::new(),
        };
        for (path, entry) in Unrecorded::read(self).0 {
            if !snapshot::is_at_version(&self.root.join(&path), entry.before.as_deref()) {
                files.push(path);
            }
        }
        let paths = Paths::new(&config.hooks);
        files.retain(|path| paths.is_important(path));
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    fn baseline(&self) -> Result<Option<Fingerprint>> {
        Ok(files::read(&self.root.join(BASELINE), LARGEST_FILE)?.map(Fingerprint::from_bytes))
    }

    /// Counts changes from now on, if nothing does yet.
    pub(super) fn watch_without_hooks(&self, config: &Config) -> Result<()> {
        if self.root.join(BASELINE).exists() { Ok(()) } else { self.set_baseline(config) }
    }

    fn set_baseline(&self, config: &Config) -> Result<()> {
        files::replace_cache(&self.root.join(BASELINE), self.fingerprint(config)?.as_bytes())
    }

    /// Moves what changed while no hook was looking to the list.
    fn list_changes(&self, config: &Config, baseline: Option<Fingerprint>) -> Result<()> {
        let Some(baseline) = baseline else { return Ok(()) };
        let changed = self.fingerprint(config)?.changed_since(&baseline);
        let paths = Paths::new(&config.hooks);
        let important = changed.into_iter().filter(|path| paths.is_important(path));
        Unrecorded::change(self, |list| {
            for path in important.take(MOST_FILES.saturating_sub(list.len())) {
                list.entry(path).or_insert(Entry { before: Some(UNKNOWN.to_owned()), turn: None });
            }
        })
    }

    /// Hooks can tell the agent's changes from the lead's, so the baseline has done its work.
    pub(super) fn hand_drift_to_hooks(&self, config: &Config, in_task: bool) -> Result<()> {
        // Taken away first: if the walk outlasts the hook, the next hook must not begin it again.
        let baseline = self.baseline()?;
        let taken = baseline.is_some() && fs::remove_file(self.root.join(BASELINE)).is_ok();
        self.list_changes(config, baseline.filter(|_| taken && !in_task))
    }

    /// A note accounts for all that came before it, and a task for what changes from its start.
    /// `before` is the state that the deed was done in.
    pub(super) fn account(&self, before: &State, deed: &Deed) -> Result<()> {
        let unwatched = before.hooks != Hooks::Firing || self.root.join(BASELINE).exists();
        match deed {
            Deed::Noted { .. } => Unrecorded::change(self, BTreeMap::clear)?,
            Deed::Started { .. } if before.current.is_none() => {
                self.list_changes(&before.config, self.baseline()?)?
            }
            Deed::Checked { .. }
            | Deed::Submitted { .. }
            | Deed::Attested { .. }
            | Deed::Blocked { .. } => {}
            _ => return Ok(()),
        }
        if unwatched { self.set_baseline(&before.config) } else { Ok(()) }
    }
}
