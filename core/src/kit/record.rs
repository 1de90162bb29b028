//! What `init` found before it wrote anything, kept in the project's store so that `uninstall` can
//! give it back, and so that lost wiring is noticed when the config went with it.

use std::{collections::BTreeMap, fs, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    layout::{self, FILE_LIMIT, Kind},
    wiring::{self, State, System},
};
use crate::{
    base::{Result, files},
    host::Host,
    project::{CONFIG, Config, Place, STATE, Workspace},
};

const FILE: &str = "installed.json";
pub const IGNORE: &str = ".p0g/.gitignore";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub hosts: Vec<Host>,
    /// The bytes of each file that was there and that Ballast writes to.
    originals: BTreeMap<String, Vec<u8>>,
    /// The folders that were there, which stay even when they end up empty.
    pub folders: Vec<String>,
    /// The config as `init` left it, while nobody else has had a hand in it.
    pub config: Option<String>,
}

impl Record {
    /// An empty one where this machine has never set the project up.
    pub fn load(workspace: &Workspace) -> Self {
        let store = Place::store_of(&workspace.env, &workspace.root);
        let bytes = store.and_then(|store| fs::read(store.join(FILE)).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn save(&self, store: &Path) -> Result<()> {
        files::replace(&store.join(FILE), &serde_json::to_vec(self)?)
    }

    pub fn original(&self, path: &str) -> Option<&[u8]> {
        self.originals.get(path).map(Vec::as_slice)
    }

    /// Looks at the project before `hosts` are wired.
    pub fn observe(&mut self, workspace: &Workspace, hosts: &[Host]) -> Result<()> {
        let root = &workspace.root;
        if self.hosts.is_empty() {
            // P0G keeps a state.json of its own, and a project with a store has Ballast's.
            let has_store = Place::store_of(&workspace.env, root).is_some();
            for path in [CONFIG, IGNORE, STATE] {
                if path == CONFIG || !has_store {
                    self.keep(root, path)?;
                }
            }
            self.folders.extend(root.join(".p0g").is_dir().then(|| ".p0g".to_owned()));
        }
        for &host in hosts {
            if wiring::state(root, host, System::THIS) == State::Missing {
                self.keep(root, layout::hooks_file(host))?;
            }
            if !self.hosts.contains(&host) {
                let own = layout::folder(host);
                let inner = Kind::ALL.map(|kind| format!("{own}/{}", kind.folder()));
                let folders = inner.into_iter().chain([own.to_owned()]);
                self.folders.extend(folders.filter(|folder| is_empty_folder(&root.join(folder))));
                self.hosts.push(host);
            }
        }
        Ok(())
    }

    fn keep(&mut self, root: &Path, path: &str) -> Result<()> {
        match files::read(&root.join(path), FILE_LIMIT)? {
            Some(bytes) => self.originals.insert(path.to_owned(), bytes),
            None => self.originals.remove(path),
        };
        Ok(())
    }
}

fn is_empty_folder(path: &Path) -> bool {
    fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}

/// The hosts that the project is set up for, by any sign: its config, its hooks, or the record.
pub fn hosts_in_use(workspace: &Workspace) -> Vec<Host> {
    let listed = Config::read(&workspace.root).map(|config| config.hosts).unwrap_or_default();
    let known = if listed.is_empty() { Record::load(workspace).hosts } else { listed };
    let used = |host: &Host| known.contains(host) || wiring::is_mentioned(&workspace.root, *host);
    Host::ALL.into_iter().filter(used).collect()
}
