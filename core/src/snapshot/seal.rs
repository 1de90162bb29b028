//! The second half of a snapshot: reads the files that the walk could not vouch for, then gives
//! each folder that changed its new listing.

use std::{
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{
    Digest, Reason, Taken, TreeId,
    content::{self, Reading, Sink},
    disk,
    rules::Standing,
    scan::{Folder, Found, Item, Scan},
    tree::{Entry, Node, RawPath, encode},
};
use crate::base::{Progress, Result};

/// Opening a file costs about as much as reading this many bytes.
const FILE_COST: u64 = 8 << 10;

/// Below this much reading, starting threads costs more than they save.
const PARALLEL_COST: u64 = 512 << 10;

/// The files that have to be read.
pub(super) struct Unread<'a> {
    files: Vec<(RawPath, &'a mut Found)>,
    /// In bytes.
    pub cost: u64,
}

impl Scan {
    pub fn unread(&mut self) -> Unread<'_> {
        let mut unread = Unread { files: Vec::new(), cost: 0 };
        unread.gather(&mut self.root, &RawPath::default());
        self.worth_saving |= unread.cost > 0;
        unread
    }

    /// Hands each new listing to `sink`, children first.
    pub fn seal(&mut self, sink: Sink) -> Result<Taken> {
        let before = self.tree();
        let sealed = seal(&mut self.root, sink)?;
        self.worth_saving |= before != Some(sealed.tree);
        Ok(sealed)
    }
}

impl<'a> Unread<'a> {
    fn gather(&mut self, folder: &'a mut Folder, path: &RawPath) {
        if !folder.dirty {
            return;
        }
        for Item { name, found, .. } in &mut folder.items {
            match found {
                Found::Folder(inner) => self.gather(inner, &path.join(name)),
                Found::File { stamp, current: false, .. } => {
                    self.cost += stamp.size + FILE_COST;
                    self.files.push((path.join(name), found));
                }
                _ => {}
            }
        }
    }

    /// Hands `sink` the objects of each file, but for a small one that turns out unchanged.
    pub fn read(self, root: &Path, limit: u64, sink: Sink, progress: &Progress) -> Result<()> {
        let (done, total) = (AtomicUsize::new(0), self.files.len());
        let read = |(path, found): (RawPath, &mut Found)| {
            let known = match found {
                Found::File { content: Some(content), .. } => Some(content.digest),
                _ => None,
            };
            let if_new = |digest, bytes: &[u8]| {
                progress.proceed()?;
                if known == Some(digest) { Ok(()) } else { sink(digest, bytes) }
            };
            let started = disk::now();
            *found = match content::read_file(&path.under(root), limit, &if_new)? {
                Reading::Read(content, stamp) => {
                    Found::File { stamp, content: Some(content), current: stamp.settled(started) }
                }
                Reading::Unsaved(reason) => Found::Unsaved(reason),
                Reading::Gone => Found::Nothing,
            };
            let done = done.fetch_add(1, Relaxed) + 1;
            if done % 64 == 0 {
                progress.count("Reading files", done, total);
            }
            Ok(())
        };
        if self.cost >= PARALLEL_COST && total > 1 {
            self.files.into_par_iter().with_max_len(32).try_for_each(read)
        } else {
            self.files.into_iter().try_for_each(read)
        }
    }
}

fn seal(folder: &mut Folder, sink: Sink) -> Result<Taken> {
    if let (false, Some(sealed)) = (folder.dirty, folder.sealed) {
        return Ok(sealed);
    }
    let (mut entries, mut files, mut bytes) = (Vec::with_capacity(folder.items.len()), 0, 0);
    for item in &mut folder.items {
        let node = match &mut item.found {
            Found::File { stamp, content: Some(content), .. } => {
                files += 1;
                bytes += content.size;
                Node::File { content: *content, mode: stamp.mode }
            }
            Found::Link { target } => {
                files += 1;
                Node::Link { target: target.clone() }
            }
            Found::Folder(inner) => {
                let sealed = seal(inner, sink)?;
                if sealed.tree == TreeId::empty()
                    && matches!(item.standing, Some(Standing::Sifted(_)))
                {
                    continue;
                }
                files += sealed.files;
                bytes += sealed.bytes;
                Node::Folder { tree: sealed.tree, mode: inner.mode }
            }
            Found::TooLarge { .. } => Node::Unsaved(Reason::TooLarge),
            Found::Unsaved(Reason::Special | Reason::Own) => continue,
            Found::Unsaved(reason) => Node::Unsaved(*reason),
            Found::Nothing | Found::File { content: None, .. } => continue,
        };
        entries.push(Entry { name: item.name.clone(), node, ignored: !item.is_plain() });
    }
    let listing = encode(&entries);
    let sealed = Taken { tree: TreeId(Digest::of(&listing)), files, bytes };
    if !entries.is_empty() && folder.sealed.is_none_or(|before| before.tree != sealed.tree) {
        sink(sealed.tree.0, &listing)?;
    }
    (folder.sealed, folder.dirty) = (Some(sealed), false);
    Ok(sealed)
}
