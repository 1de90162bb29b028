//! The state of a project's store, read without changing it.

use std::path::PathBuf;

use super::{
    Hooks, Place, Summary, Workspace,
    backups::GAP,
    sync::{LAST_HOOK, SAVED_STATE, SUMMARY},
};
use crate::{Result, Time, snapshot::Objects, store::Store};

#[derive(Clone, Debug)]
pub struct Health {
    pub folder: PathBuf,
    pub hooks: Hooks,
    pub last_hook: Option<Time>,
    /// Ballast was taken out, so hooks do nothing here.
    pub retired: bool,
    /// When the newest backup was taken, and whether it can be found.
    pub backup: Option<(Time, bool)>,
    /// Since when changes have gone without a backup.
    pub backup_gap: Option<Time>,
}

impl Workspace {
    /// `None` where the project has no store. It reads every page of `state.db`.
    pub fn health(&self) -> Result<Option<Health>> {
        let Some(folder) = Place::store_of(&self.env, &self.root) else { return Ok(None) };
        let store = Store::inspect(&folder)?;
        store.get(&SAVED_STATE)?;
        let Summary { hooks, retired, .. } = store.get(&SUMMARY)?.unwrap_or_default();
        let newest = store.latest_snapshot()?;
        Ok(Some(Health {
            hooks,
            last_hook: store.get(&LAST_HOOK)?,
            retired,
            backup: newest.map(|newest| (newest.at, Objects::open(&folder).lists(newest.tree))),
            backup_gap: store.get(&GAP)?,
            folder,
        }))
    }
}
