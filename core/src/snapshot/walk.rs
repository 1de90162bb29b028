//! Brings a [`Scan`] up to date with the disk, reading no content.
//!
//! A folder is listed only when its stamp changed, and the rules are asked only about new names,
//! or below an ignore file that changed. What is left is one `stat` for each kept file.

use std::{
    fs, io, mem,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{
    Digest, Reason, Settings,
    cache::Cache,
    disk::{self, Dir, Kind, Stamp},
    rules::{self, IGNORE_FILE, LOCK_FILE, Layer, Rules, Standing},
    scan::{Folder, Found, IgnoreFile, Item, Keep, Scan},
    tree::{RawPath, encode},
};
use crate::base::{At, Result};

/// Below this many files, starting threads costs more than they save.
const PARALLEL_FILES: usize = 2000;

/// Listing this many folders again costs about as much as writing the cache.
const RELISTINGS: usize = 8;

struct Walk<'a> {
    root: &'a Path,
    rules: Rules<'a>,
    cache: Option<&'a Cache>,
    keep: Keep,
    limit: u64,
    started: i64,
    parallel: bool,
    /// Work that a saved cache would spare the next walk, in listings.
    effort: AtomicUsize,
}

/// What a folder hands down to its items.
#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a RawPath,
    standing: Standing,
    layer: &'a Layer<'a>,
    rules_changed: bool,
}

impl Scan {
    pub fn refresh(&mut self, root: &Path, settings: &Settings, keep: Keep) -> Result<()> {
        let excludes = rules::local_excludes(root);
        let rules = Digest::of(&encode(&(&settings.include, &settings.exclude, &excludes)));
        let walk = Walk {
            root,
            rules: Rules::new(settings),
            cache: self.cache.as_ref(),
            keep,
            limit: settings.max_file_bytes(),
            started: disk::now(),
            parallel: self.root.sealed.is_some_and(|sealed| sealed.files >= PARALLEL_FILES),
            effort: AtomicUsize::new(0),
        };
        let place = Place {
            path: &RawPath::default(),
            standing: Standing::Plain,
            layer: &Layer::base(&excludes),
            rules_changed: mem::replace(&mut self.rules, rules) != rules,
        };
        walk.folder(&mut self.root, place).at("read", root)?;
        self.worth_saving = walk.effort.into_inner() >= RELISTINGS;
        Ok(())
    }
}

impl Walk<'_> {
    fn folder(&self, folder: &mut Folder, place: Place) -> io::Result<()> {
        // The dot lets the root, and only the root, be a symlink.
        let location =
            if place.path.is_root() { self.root.join(".") } else { place.path.under(self.root) };
        let (dir, stamp) = Dir::open(&location)?;
        folder.unshelve(self.cache);
        folder.dirty = folder.sealed.is_none() || folder.mode != stamp.mode;
        folder.mode = stamp.mode;
        if folder.listed != Some(stamp) {
            relist(folder, disk::list(&location)?);
            folder.record = None;
            folder.listed = stamp.settled(self.started).then_some(stamp);
            self.effort.fetch_add(1, Relaxed);
        }
        let rules_changed = self.reread_ignore_file(folder, &dir, &location) || place.rules_changed;
        let own = folder.ignore.as_ref().map(|file| place.layer.below(place.path, &file.text));
        let place = Place { layer: own.as_ref().unwrap_or(place.layer), rules_changed, ..place };

        let file = |item: &mut Item| !item.is_folder && self.item(item, &dir, place);
        let subfolder = |item: &mut Item| self.item(item, &dir, place);
        let items = &mut folder.items;
        let changed_files = if self.parallel && items.len() >= PARALLEL_FILES {
            items.par_iter_mut().map(file).filter(|changed| *changed).count()
        } else {
            items.iter_mut().map(file).filter(|changed| *changed).count()
        };
        let subfolders: Vec<_> = items.iter_mut().filter(|item| item.is_folder).collect();
        let changed_folders = if self.parallel && subfolders.len() > 1 {
            subfolders.into_par_iter().map(subfolder).filter(|changed| *changed).count()
        } else {
            subfolders.into_iter().map(subfolder).filter(|changed| *changed).count()
        };
        folder.dirty |= changed_files + changed_folders > 0;
        let is_unrecorded =
            |item: &Item| matches!(&item.found, Found::Folder(inner) if inner.record.is_none());
        if folder.dirty || rules_changed || items.iter().any(is_unrecorded) {
            folder.record = None;
        } else if folder.record.is_some() && self.keep == Keep::Changed {
            *items = Vec::new();
        }
        Ok(())
    }

    /// Whether the folder's own rules changed.
    fn reread_ignore_file(&self, folder: &mut Folder, dir: &Dir, location: &Path) -> bool {
        let stamp = find(&folder.items, IGNORE_FILE)
            .and_then(|item| dir.stamp(&item.name).ok())
            .filter(|stamp| stamp.kind == Kind::File);
        let Some(stamp) = stamp else { return folder.ignore.take().is_some() };
        if folder.ignore.as_ref().is_some_and(|known| known.settled == Some(stamp)) {
            return false;
        }
        let text = rules::ignore_text(&location.join(IGNORE_FILE)).unwrap_or_default();
        let changed = folder.ignore.as_ref().is_none_or(|known| known.text != text);
        let settled = stamp.settled(self.started).then_some(stamp);
        (folder.ignore, folder.record) = (Some(Box::new(IgnoreFile { settled, text })), None);
        changed
    }

    /// Whether the item may differ from what was last sealed.
    fn item(&self, item: &mut Item, dir: &Dir, place: Place) -> bool {
        let before = item.standing;
        let standing = match before {
            Some(standing) if !place.rules_changed => standing,
            _ => self.judge(item, place),
        };
        item.standing = Some(standing);
        let changed = match standing {
            Standing::Out(_) => return !matches!(mem::take(&mut item.found), Found::Nothing),
            _ if item.is_folder => {
                let path = &place.path.join(&item.name);
                self.subfolder(&mut item.found, Place { path, standing, ..place })
            }
            _ => self.file(item, dir.stamp(&item.name), place),
        };
        changed || before != item.standing
    }

    fn judge(&self, item: &Item, place: Place) -> Standing {
        let path = place.path.join(&item.name);
        let standing = self.rules.judge(place.layer, place.standing, &path, item.is_folder);
        if standing != Standing::Out(Reason::Own) {
            self.effort.fetch_add(RELISTINGS, Relaxed);
        }
        standing
    }

    fn subfolder(&self, found: &mut Found, place: Place) -> bool {
        let mut folder = match mem::take(found) {
            Found::Folder(folder) => folder,
            _ => Box::default(),
        };
        *found = match self.folder(&mut folder, place) {
            Ok(()) if find(&folder.items, LOCK_FILE).is_some() => Found::Unsaved(Reason::Own),
            Ok(()) => Found::Folder(folder),
            Err(error) => failed(&error),
        };
        !matches!(found, Found::Folder(folder) if !folder.dirty)
    }

    fn file(&self, item: &mut Item, stamp: io::Result<Stamp>, place: Place) -> bool {
        let stamp = match stamp {
            Ok(stamp) => stamp,
            Err(error) => {
                item.found = failed(&error);
                return true;
            }
        };
        let Stamp { size, modified, .. } = stamp;
        let (found, changed) = match (stamp.kind, &item.found) {
            (Kind::File, old) if size > self.limit => {
                (Found::TooLarge { size, modified }, !matches!(old, Found::TooLarge { .. }))
            }
            (Kind::File, Found::File { stamp: known, current: true, .. }) if *known == stamp => {
                return false;
            }
            (Kind::File, Found::File { content, .. }) => {
                (Found::File { stamp, content: *content, current: false }, true)
            }
            (Kind::File, _) => (Found::File { stamp, content: None, current: false }, true),
            (Kind::Link, old) => {
                let link = place.path.join(&item.name).under(self.root);
                match fs::read_link(link).map(RawPath::of) {
                    Ok(new) if matches!(old, Found::Link { target } if *target == new) => {
                        return false;
                    }
                    Ok(target) => (Found::Link { target }, true),
                    Err(error) => (failed(&error), true),
                }
            }
            (Kind::Special, old) => {
                (Found::Unsaved(Reason::Special), !matches!(old, Found::Unsaved(Reason::Special)))
            }
            // It became a folder after the listing. The next walk lists again.
            (Kind::Folder, _) => (Found::Nothing, true),
        };
        item.found = found;
        changed
    }
}

fn failed(error: &io::Error) -> Found {
    if disk::is_gone(error) { Found::Nothing } else { Found::Unsaved(Reason::Unreadable) }
}

fn find<'a>(items: &'a [Item], name: &str) -> Option<&'a Item> {
    items.binary_search_by(|item| (*item.name.0).cmp(name.as_bytes())).ok().map(|at| &items[at])
}

/// Keeps what is known of the names that are still there.
fn relist(folder: &mut Folder, names: Vec<(RawPath, bool)>) {
    let was_kept = |item: Item| !matches!(item.found, Found::Nothing);
    let mut known =
        mem::replace(&mut folder.items, Vec::with_capacity(names.len())).into_iter().peekable();
    for (name, is_folder) in names {
        while let Some(gone) =
            known.next_if(|old| old.name < name || old.name == name && old.is_folder != is_folder)
        {
            folder.dirty |= was_kept(gone);
        }
        let same = known.next_if(|old| old.name == name);
        let new = Item { name, is_folder, standing: None, found: Found::Nothing };
        folder.items.push(same.unwrap_or(new));
    }
    folder.dirty |= known.any(was_kept);
}
