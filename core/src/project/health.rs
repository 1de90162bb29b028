//! The state of a project's store, read without changing it.

use std::path::PathBuf;

use super::{
    Hooks, Place, Workspace,
    sync::{LAST_HOOK, SAVED_STATE, SUMMARY},
};
use crate::{Result, Time, store::Store};

#[derive(Clone, Debug)]
pub struct Health {
    pub folder: PathBuf,
    pub hooks: Hooks,
    pub last_hook: Option<Time>,
}

impl Workspace {
    /// `None` where the project has no store. It reads every page of `state.db`.
    pub fn health(&self) -> Result<Option<Health>> {
        let Some(folder) = Place::store_of(&self.env, &self.root) else { return Ok(None) };
        let store = Store::inspect(&folder)?;
        store.get(&SAVED_STATE)?;
        let hooks = store.get(&SUMMARY)?.unwrap_or_default().hooks;
        Ok(Some(Health { folder, hooks, last_hook: store.get(&LAST_HOOK)? }))
    }
}
