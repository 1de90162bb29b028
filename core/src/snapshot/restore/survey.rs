//! Holds a goal against the disk itself, so that ignored files in its way are seen and saved too.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::Path,
};

use super::{Effect, Goal, Hold, PathChange, Step, Untouched};
use crate::{
    base::{Progress, Result},
    snapshot::{
        ChangeKind, Reason, Settings,
        content::{self, Reading, Sink},
        disk::{self, Kind, Stamp},
        rules,
        tree::{MAX_DEPTH, Node, RawPath},
    },
};

/// For a folder that a goal needs and says nothing about.
const FOLDER_MODE: u32 = 0o755;

pub(super) struct Survey<'a> {
    root: &'a Path,
    goal: &'a Goal,
    limit: u64,
    sink: Sink<'a>,
    /// The exact names in each real folder, `None` where they cannot be read. A look-up by path
    /// would follow symlinks, and on some systems find a name in another case.
    listings: HashMap<RawPath, Option<Vec<RawPath>>>,
    steps: BTreeMap<RawPath, Step>,
    held: BTreeMap<RawPath, Hold>,
}

impl Goal {
    /// What reaching the goal would do. Changes nothing.
    pub fn preview(&self, root: &Path, settings: &Settings, progress: &Progress) -> Result<Effect> {
        Ok(self.survey(root, settings, &|_, _| progress.proceed())?.1)
    }

    /// The steps, parents first. `sink` gets the bytes of every file that they replace.
    pub(super) fn survey(
        &self,
        root: &Path,
        settings: &Settings,
        sink: Sink,
    ) -> Result<(Vec<Step>, Effect)> {
        let mut survey = Survey {
            root,
            goal: self,
            limit: settings.max_file_bytes(),
            sink,
            listings: HashMap::new(),
            steps: BTreeMap::new(),
            held: BTreeMap::new(),
        };
        // Children first: a folder goes only if all that it holds does.
        for (path, want) in self.wants.iter().rev() {
            survey.plan(path, want.as_ref())?;
        }
        survey.plan_folders_on_the_way()?;
        Ok(survey.finish())
    }
}

impl Survey<'_> {
    fn plan(&mut self, path: &RawPath, want: Option<&Node>) -> Result<()> {
        let (found, stamp) = self.look(path)?;
        if found.as_ref() == want {
            return Ok(());
        }
        let mut hold = found.as_ref().and_then(|found| self.holds(path, found));
        if hold.is_none() && found.as_ref().is_some_and(Node::is_folder) {
            match want {
                Some(Node::Folder { .. }) => {}
                Some(_) => hold = self.clear(path)?,
                None if self.will_be_empty(path) => {}
                None => return Ok(()),
            }
        }
        match hold {
            Some(hold) => drop(self.held.insert(path.clone(), hold)),
            None => self.step(path, found, want.cloned(), stamp),
        }
        Ok(())
    }

    fn step(&mut self, path: &RawPath, from: Option<Node>, to: Option<Node>, stamp: Option<Stamp>) {
        self.steps.insert(path.clone(), Step { path: path.clone(), from, to, stamp });
    }

    fn holds(&self, path: &RawPath, found: &Node) -> Option<Hold> {
        if matches!(found, Node::Unsaved(_)) || rules::off_limits(path).is_some() {
            return Some(Hold::CannotSave);
        }
        self.goal.holds(path, found)
    }

    fn will_be_empty(&mut self, folder: &RawPath) -> bool {
        let goes = |step: &Step| step.to.is_none();
        self.names(folder).cloned().is_some_and(|names| {
            names.iter().all(|name| self.steps.get(&folder.join(name)).is_some_and(goes))
        })
    }

    /// Plans the removal of all that is in a folder which has to make way, or of none of it.
    fn clear(&mut self, folder: &RawPath) -> Result<Option<Hold>> {
        let (mut folders, mut removals) = (vec![folder.clone()], Vec::new());
        while let Some(folder) = folders.pop() {
            let names = self.names(&folder).filter(|_| folder.depth() <= MAX_DEPTH).cloned();
            let Some(names) = names else { return Ok(Some(Hold::CannotSave)) };
            for path in names.iter().map(|name| folder.join(name)) {
                let (Some(found), stamp) = self.look(&path)? else { continue };
                if let Some(hold) = self.holds(&path, &found) {
                    return Ok(Some(hold));
                }
                folders.extend(found.is_folder().then(|| path.clone()));
                removals.push((path, found, stamp));
            }
        }
        for (path, found, stamp) in removals {
            self.step(&path, Some(found), None, stamp);
        }
        Ok(None)
    }

    /// Every step needs real folders above it, and one that it may write in.
    fn plan_folders_on_the_way(&mut self) -> Result<()> {
        let folders: HashSet<_> = self.steps.keys().flat_map(RawPath::folders).collect();
        for folder in folders {
            if self.steps.contains_key(&folder) || self.held.contains_key(&folder) {
                continue;
            }
            match self.look(&folder)?.0 {
                // A step that changes nothing, so that the mode is put back even after a kill.
                Some(found @ Node::Folder { mode, .. }) if mode & 0o200 == 0 => {
                    self.step(&folder, Some(found.clone()), Some(found), None);
                }
                Some(Node::Folder { .. }) => {}
                // A file that the goal does not speak of is other work than what is taken back.
                Some(_) => drop(self.held.insert(folder, Hold::Overlap)),
                None => self.step(&folder, None, Some(Node::folder(FOLDER_MODE)), None),
            }
        }
        Ok(())
    }

    fn finish(mut self) -> (Vec<Step>, Effect) {
        let mut blocked = HashSet::new();
        for path in self.held.keys() {
            if !matches!(self.listings.get(path), Some(Some(_))) {
                blocked.insert(path.clone());
            }
        }
        self.steps.retain(|path, _| !path.folders().any(|folder| blocked.contains(&folder)));
        let steps: Vec<_> = self.steps.into_values().collect();
        let mut untouched = self.goal.untouched.clone();
        untouched.extend(self.held.iter().map(|(path, hold)| Untouched::new(path, *hold)));
        untouched.sort_by(|a, b| a.path.cmp(&b.path));
        let changes = changes(&steps);
        (steps, Effect { changes, untouched })
    }

    fn names(&mut self, folder: &RawPath) -> Option<&Vec<RawPath>> {
        let root = self.root;
        let list = || match disk::list(&folder.under(root)) {
            Ok(names) => Some(names.into_iter().map(|(name, _)| name).collect()),
            Err(error) => disk::is_gone(&error).then(Vec::new),
        };
        self.listings.entry(folder.clone()).or_insert_with(list).as_ref()
    }

    /// What is at `path`. Nothing lies below a symlink.
    fn look(&mut self, path: &RawPath) -> Result<(Option<Node>, Option<Stamp>)> {
        let unsaved = |reason| Ok((Some(Node::Unsaved(reason)), None));
        let (mut folder, mut stamp) = (RawPath::default(), None::<Stamp>);
        for name in path.names() {
            if stamp.is_some_and(|stamp| stamp.kind != Kind::Folder) {
                return Ok((None, None));
            }
            let Some(names) = self.names(&folder) else { return unsaved(Reason::Unreadable) };
            if names.binary_search(&name).is_err() {
                return Ok((None, None));
            }
            folder = folder.join(&name);
            match disk::stamp(&folder.under(self.root)) {
                Ok(found) => stamp = Some(found),
                Err(error) if disk::is_gone(&error) => return Ok((None, None)),
                Err(_) => return unsaved(Reason::Unreadable),
            }
        }
        let location = path.under(self.root);
        match stamp.map(|stamp| (stamp.kind, stamp.mode)) {
            Some((Kind::Folder, _)) if self.names(path).is_none() => unsaved(Reason::Unreadable),
            Some((Kind::Folder, mode)) => Ok((Some(Node::folder(mode)), None)),
            Some((Kind::Link, _)) => match fs::read_link(location) {
                Ok(target) => Ok((Some(Node::Link { target: RawPath::of(target) }), stamp)),
                Err(_) => unsaved(Reason::Unreadable),
            },
            Some((Kind::File, _)) => match content::read_file(&location, self.limit, self.sink)? {
                Reading::Read(content, stamp) => {
                    Ok((Some(Node::File { content, mode: stamp.mode }), Some(stamp)))
                }
                Reading::Unsaved(reason) => unsaved(reason),
                Reading::Gone => Ok((None, None)),
            },
            _ => unsaved(Reason::Special),
        }
    }
}

pub(super) fn changes(steps: &[Step]) -> Vec<PathChange> {
    let parents: HashSet<_> = steps.iter().map(|step| step.path.split().0).collect();
    let change = |Step { path, from, to, .. }: &Step| {
        let kind = ChangeKind::of(from.is_some(), to.is_some());
        let is_folder = from.iter().chain(to).all(Node::is_folder);
        let implied = is_folder && kind != ChangeKind::Modified && parents.contains(&*path.0);
        (from != to && !implied).then(|| PathChange { path: path.text().into(), kind, is_folder })
    };
    steps.iter().filter_map(change).collect()
}
