//! The state of a project's store, read without changing it.

use std::path::PathBuf;

use super::{
    Hooks, Place, Workspace,
    sync::{LAST_HOOK, SUMMARY},
};
use crate::{
    Code, Error, Result, Time,
    store::{self, Store},
};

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
        let read = || {
            let store = Store::inspect(&folder)?;
            let hooks = store.get(&SUMMARY)?.unwrap_or_default().hooks;
            Ok(Some(Health { folder: folder.clone(), hooks, last_hook: store.get(&LAST_HOOK)? }))
        };
        read().map_err(|error: Error| match error.code {
            Code::Store => error.hint(format!(
                "Move {}* out of {}, then run `ballast init`. The recorded proof and history are lost.",
                store::FILE,
                folder.display()
            )),
            _ => error,
        })
    }
}
