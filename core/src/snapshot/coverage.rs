//! What snapshots hold and what they leave out, and why. Needs no store.

use std::path::Path;

use bstr::ByteSlice;
use serde::Serialize;
use ts_rs::TS;

use super::{
    Reason, Settings,
    disk::{self, Kind},
    rules::{self, IGNORE_FILE, Layer, Rules, Standing},
    scan::{Found, Scan},
    tree::RawPath,
};

/// Past this many entries, [`coverage`] stops looking through a folder.
const SEARCH_LIMIT: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct LeftOut {
    pub path: String,
    pub is_folder: bool,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Nothing is there.
    Absent,
    /// A snapshot holds all of it.
    Held,
    /// A snapshot holds it, except for these: the path itself, or the topmost paths below it.
    Except(Vec<LeftOut>),
}

/// What a snapshot taken now would hold of `path`, which leads from `root` and has no `..`.
pub fn coverage(root: &Path, settings: &Settings, path: &Path) -> Coverage {
    let route: Vec<_> = path.iter().filter(|name| *name != ".").map(RawPath::of).collect();
    if disk::stamp(&root.join(path)).is_err_and(|error| disk::is_gone(&error)) {
        return Coverage::Absent;
    }
    let mut search = Search {
        root,
        rules: Rules::new(settings),
        limit: settings.max_file_bytes(),
        budget: SEARCH_LIMIT,
        left_out: Vec::new(),
    };
    let excludes = rules::local_excludes(root);
    search.folder(&RawPath::default(), &route, &Layer::base(&excludes), Standing::Plain);
    if search.left_out.is_empty() { Coverage::Held } else { Coverage::Except(search.left_out) }
}

struct Search<'a> {
    root: &'a Path,
    rules: Rules<'a>,
    limit: u64,
    budget: usize,
    left_out: Vec<LeftOut>,
}

impl Search<'_> {
    /// Follows `route` to its end, and looks at everything from there.
    fn folder(&mut self, path: &RawPath, route: &[RawPath], above: &Layer, standing: Standing) {
        let location = path.under(self.root);
        let text = rules::ignore_text(&location.join(IGNORE_FILE));
        let own = text.as_ref().map(|text| above.below(path, text));
        let layer = own.as_ref().unwrap_or(above);
        if let [next, rest @ ..] = route {
            return self.item(&path.join(next), rest, layer, standing);
        }
        let Ok(names) = disk::list(&location) else {
            return self.leave_out(path, true, Reason::Unreadable);
        };
        for (name, _) in names {
            let Some(budget) = self.budget.checked_sub(1) else { return };
            self.budget = budget;
            self.item(&path.join(&name), &[], layer, standing);
        }
    }

    fn item(&mut self, path: &RawPath, route: &[RawPath], layer: &Layer, parent: Standing) {
        let Ok(stamp) = disk::stamp(&path.under(self.root)) else { return };
        let is_folder = stamp.kind == Kind::Folder || !route.is_empty();
        let reason = match self.rules.judge(layer, parent, path, is_folder) {
            Standing::Out(reason) if route.is_empty() => reason,
            standing if is_folder => return self.folder(path, route, layer, standing),
            _ if stamp.kind == Kind::Special => Reason::Special,
            _ if stamp.size > self.limit => Reason::TooLarge,
            _ => return,
        };
        self.leave_out(path, is_folder, reason);
    }

    fn leave_out(&mut self, path: &RawPath, is_folder: bool, reason: Reason) {
        self.left_out.push(LeftOut { path: path.text().into(), is_folder, reason });
    }
}

impl Scan {
    /// Ballast's own state is not listed: nobody would miss it.
    pub fn left_out(&self) -> Vec<LeftOut> {
        let mut left_out = Vec::new();
        self.visit(|path, item| {
            let reason = match (item.standing, &item.found) {
                (Some(Standing::Out(reason)), _) | (_, &Found::Unsaved(reason)) => reason,
                (_, Found::TooLarge { .. }) => Reason::TooLarge,
                _ => return true,
            };
            if reason != Reason::Own {
                let path = path.to_str_lossy().into();
                left_out.push(LeftOut { path, is_folder: item.is_folder, reason });
            }
            false
        });
        left_out
    }
}
