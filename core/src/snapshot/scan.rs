//! What the last walk found. On disk this is the stat cache; the next walk updates it in place.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    Digest, Reason, TreeId,
    content::Content,
    disk::Stamp,
    rules::Standing,
    tree::{RawPath, encode},
};
use crate::base::files;

/// Keys the cache's checksum, so that a cache of another version reads as none.
const FORMAT: &str = concat!("ballast stat cache 1 ", env!("CARGO_PKG_VERSION"));

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Scan {
    /// Of the settings and the local excludes that the standings follow from.
    pub rules: Digest,
    pub root: Folder,
    /// Whether the next walk would gain by this one being written down.
    #[serde(skip)]
    pub worth_saving: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Folder {
    /// While the folder has this stamp, its names are those in `items`.
    pub listed: Option<Stamp>,
    pub mode: u32,
    pub ignore: Option<Box<IgnoreFile>>,
    pub items: Vec<Item>,
    pub sealed: Option<Sealed>,
    /// Something below may differ from `sealed`.
    #[serde(skip)]
    pub dirty: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sealed {
    pub tree: TreeId,
    pub files: usize,
    pub bytes: u64,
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
    /// A cache that is missing, torn or foreign only makes the walk slower.
    pub fn load(cache: &Path) -> Self {
        let read = || {
            let bytes = files::read(cache, u64::from(u32::MAX)).ok()??;
            let (body, sum) = bytes.split_last_chunk::<32>()?;
            (blake3::derive_key(FORMAT, body) == *sum).then(|| postcard::from_bytes(body).ok())?
        };
        read().unwrap_or_default()
    }

    pub fn save(&self, cache: &Path) {
        if !self.worth_saving {
            return;
        }
        let mut bytes = encode(self);
        bytes.extend(blake3::derive_key(FORMAT, &bytes));
        // Renaming over a file makes ext4 write the new one out first, which a cache can spare.
        let _ = fs::remove_file(cache);
        let _ = files::replace_cache(cache, &bytes);
    }

    pub fn tree(&self) -> Option<TreeId> {
        self.root.sealed.map(|sealed| sealed.tree)
    }

    /// Calls `visit` with each item and its path, in order, and enters a folder if it says so.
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
