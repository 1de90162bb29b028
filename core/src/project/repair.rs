//! `repair`: mending a damaged store, and keeping all of it that can be read.

use std::path::{Path, PathBuf};

use serde::Serialize;
use ts_rs::TS;

use super::{
    Place, Project, State, Workspace,
    backups::Verification,
    sync::{SAVED_STATE, SUMMARY},
};
use crate::{
    Code, Result,
    base::Progress,
    store::{EventKind, Store},
};

#[derive(Debug, Serialize, TS)]
pub struct Repaired {
    /// Where the damaged history is kept. `None` when it was sound.
    pub set_aside: Option<PathBuf>,
    pub backups: Verification,
}

impl Workspace {
    pub fn repair(&self, progress: &Progress) -> Result<Repaired> {
        self.env.require_lead("repair the store")?;
        let folder =
            Place::store_of(&self.env, &self.root).ok_or_else(|| self.not_initialized())?;
        let set_aside = match self.health() {
            Err(error) if error.code == Code::Store => Some(self.salvage(&folder)?),
            other => other.map(|_| None)?,
        };
        let project = Project::open(self.clone())?;
        if set_aside.is_some() {
            project.note(EventKind::Setup, None, "The store was damaged, and was repaired.")?;
            project.relist_backups()?;
        }
        project.sync()?;
        Ok(Repaired { set_aside, backups: project.verify_backups(progress)? })
    }

    fn salvage(&self, folder: &Path) -> Result<PathBuf> {
        let _lock = self.root.is_dir().then(|| self.lock()).transpose()?;
        let aside = folder.join(format!("damaged-{}", self.env.now().0));
        Store::salvage(folder, &aside, |store| {
            store.unset(&SUMMARY)?;
            // `state.json` is a copy of the proof and the attempts, and is never behind the store.
            match State::in_workspace(&self.root) {
                Some(copy) => store.set(&SAVED_STATE, &copy),
                None if store.get(&SAVED_STATE).is_err() => store.unset(&SAVED_STATE),
                None => Ok(()),
            }
        })?;
        Ok(aside)
    }
}
