//! What the last walk found. On disk this is the stat cache; the next walk updates it in place.

use serde::{Deserialize, Serialize};

use super::{
    Digest, Reason, Taken, TreeId,
    cache::{Cache, Record},
    content::Content,
    disk::Stamp,
    rules::Standing,
    tree::RawPath,
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Scan {
    /// Of the settings and the local excludes that the standings follow from.
    pub rules: Digest,
    /// The version of the database that held every object named here.
    pub stored_in: Digest,
    pub root: Folder,
    /// Whether the next walk would gain by this one being written down.
    #[serde(skip)]
    pub worth_saving: bool,
    #[serde(skip)]
    pub cache: Option<Cache>,
}

/// Which folders keep their items in memory after a walk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    Changed,
    All,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Folder {
    /// While the folder has this stamp, its names are those in `items`.
    pub listed: Option<Stamp>,
    pub mode: u32,
    pub ignore: Option<Box<IgnoreFile>>,
    /// Where the cache has the items. `None` once anything in the folder differs from that.
    pub record: Option<Record>,
    #[serde(skip)]
    pub items: Vec<Item>,
    pub sealed: Option<Taken>,
    /// Something below may differ from `sealed`.
    #[serde(skip)]
    pub dirty: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct IgnoreFile {
    pub settled: Option<Stamp>,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Item {
    pub name: RawPath,
    pub is_folder: bool,
    /// `None` until the rules have been asked.
    pub standing: Option<Standing>,
    pub found: Found,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) enum Found {
    /// Left out by the rules, or gone since the listing.
    #[default]
    Nothing,
    /// `content` is the last known one. It is read again unless `current`.
    File {
        stamp: Stamp,
        content: Option<Content>,
        current: bool,
    },
    Link {
        target: RawPath,
    },
    Folder(Box<Folder>),
    TooLarge {
        size: u64,
        modified: i64,
    },
    Unsaved(Reason),
}

impl Item {
    pub fn is_plain(&self) -> bool {
        self.standing == Some(Standing::Plain)
    }
}

impl Scan {
    pub fn tree(&self) -> Option<TreeId> {
        self.root.sealed.map(|sealed| sealed.tree)
    }

    /// Calls `visit` with each item and its path, in order, and enters a folder if it says so.
    /// Only after a walk with [`Keep::All`].
    pub fn visit(&self, mut visit: impl FnMut(&[u8], &Item) -> bool) {
        self.root.visit(&mut Vec::new(), &mut visit);
    }
}

impl Folder {
    fn visit(&self, path: &mut Vec<u8>, visit: &mut impl FnMut(&[u8], &Item) -> bool) {
        let length = path.len();
        for item in &self.items {
            path.extend_from_slice(&item.name.0);
            if visit(path, item)
                && let Found::Folder(folder) = &item.found
            {
                path.push(b'/');
                folder.visit(path, visit);
            }
            path.truncate(length);
        }
    }
}
