//! What each path should become: as in a backup, as before some work, or as before a restore.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::Path,
};

use super::{Hold, JournalId, Step, Untouched};
use crate::{
    base::{Result, text},
    snapshot::{
        Objects, Settings, TreeId,
        diff::{Delta, not_held},
        rules::{self, IGNORE_FILE, IGNORE_FILE_LIMIT, Layer, Rules, Standing},
        tree::{Node, RawPath, within},
    },
};

/// Which paths a restore may touch. All lead from the root, and a folder stands for all it holds.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Empty for everything.
    pub paths: Vec<String>,
    /// Where these and `.env*` exist they stay as they are, unless `paths` names them.
    pub protected: Vec<String>,
    /// Whether what the backup lacks stays too.
    pub keep_new: bool,
}

#[derive(Debug, Default)]
pub struct Goal {
    pub(super) wants: BTreeMap<RawPath, Option<Node>>,
    pub(super) untouched: Vec<Untouched>,
    licence: Licence,
}

/// What may be replaced.
#[derive(Debug, Default)]
enum Licence {
    #[default]
    Anything,
    Unprotected(Selection),
    /// Only these states, of a restore that was under way. Any other is somebody's newer work.
    Known(HashMap<RawPath, Option<Node>>),
}

impl Selection {
    fn protects(&self, path: &RawPath, node: &Node) -> bool {
        let shown = path.text();
        if !node.is_folder() && rules::is_env_file(path.split().1) {
            return !self.paths.iter().any(|named| *named == shown);
        }
        self.protected.iter().any(|protected| {
            within(path, protected)
                && !self
                    .paths
                    .iter()
                    .any(|named| within(&*shown, named) && within(named, protected))
        })
    }
}

impl Goal {
    /// Why `found`, which is at `path` now, must stay.
    pub(super) fn holds(&self, path: &RawPath, found: &Node) -> Option<Hold> {
        match &self.licence {
            Licence::Anything => None,
            Licence::Unprotected(selection) if selection.protects(path, found) => {
                Some(Hold::Protected)
            }
            Licence::Unprotected(selection) => {
                let replaced = self.wants.get(path).is_some_and(Option::is_some);
                (selection.keep_new && !replaced).then_some(Hold::NotInBackup)
            }
            Licence::Known(states) => {
                let known = states.get(path).is_some_and(|state| state.as_ref() == Some(found));
                (!known && !found.is_folder()).then_some(Hold::ChangedMeanwhile)
            }
        }
    }

    /// Takes `steps` to their end, or with `back` to their start, from anywhere in between.
    pub(super) fn settling(steps: &[Step], back: bool) -> Self {
        let side = |start: bool| {
            steps.iter().map(move |Step { path, from, to, .. }| {
                (path.clone(), if start { from.clone() } else { to.clone() })
            })
        };
        let licence = Licence::Known(side(!back).collect());
        Self { wants: side(back).collect(), untouched: Vec::new(), licence }
    }
}

impl Objects {
    /// Back to `then`, which was taken under `settings`. `now` is the tree at `root`.
    pub fn goal_to_restore(
        &self,
        root: &Path,
        (now, then): (TreeId, TreeId),
        settings: &Settings,
        selection: Selection,
    ) -> Result<Goal> {
        let named: BTreeSet<_> = selection.paths.iter().map(String::as_str).collect();
        let mut comparison = Comparison {
            objects: self,
            rules: Rules::new(settings),
            unseen: named.clone(),
            named,
            goal: Goal::default(),
        };
        let excludes = rules::local_excludes(root);
        let whole = selection.paths.is_empty() || comparison.named.contains("");
        let layer = Layer::base(&excludes);
        comparison.folder(&RawPath::default(), Some(now), Some(then), &layer, whole)?;
        for path in comparison.unseen {
            if self.node(then, path)?.is_none() {
                return Err(not_held("file or folder", path));
            }
        }
        let goal = comparison.goal;
        Ok(Goal { licence: Licence::Unprotected(selection), ..goal })
    }

    /// Takes back the changes of `spans`, which are pairs of trees, oldest first. A file that
    /// anything else changed between or after them stays whole, and is listed as an overlap.
    pub fn goal_to_revert(
        &self,
        now: TreeId,
        spans: &[(TreeId, TreeId)],
        selection: Selection,
    ) -> Result<Goal> {
        let mut histories = BTreeMap::<_, Vec<_>>::new();
        for (before, after) in spans {
            for delta in self.deltas(*before, *after)? {
                let (from, to) = delta.states();
                if from != to && !(from.is_none() && delta.is_ignored()) {
                    histories.entry(delta.path).or_default().push((from, to));
                }
            }
        }
        let mut goal = Goal { licence: Licence::Unprotected(selection), ..Goal::default() };
        let mut present = Present { objects: self, tree: now, listings: HashMap::new() };
        for (path, history) in histories {
            let current = present.state(&path)?;
            match rewind(current.clone(), &history) {
                Some(Some(Node::Unsaved(_))) => {
                    goal.untouched.push(Untouched::new(&path, Hold::NotInBackup));
                }
                Some(want) if want == current => {}
                Some(want) => drop(goal.wants.insert(path, want)),
                None => {
                    let hold = current.and_then(|node| goal.holds(&path, &node));
                    goal.untouched.push(Untouched::new(&path, hold.unwrap_or(Hold::Overlap)));
                }
            }
        }
        Ok(goal)
    }

    /// Every path that a restore changed, as it was just before.
    pub fn goal_to_undo(&self, journal: JournalId) -> Result<Goal> {
        let wants = self.steps(journal)?.into_iter().map(|step| (step.path, step.from)).collect();
        Ok(Goal { wants, ..Goal::default() })
    }

    pub(in crate::snapshot) fn steps(&self, journal: JournalId) -> Result<Vec<Step>> {
        self.decoded(journal.0)
    }
}

/// The state before `history`, or `None` where `state` does not follow from it. A change that was
/// already taken back is passed over.
fn rewind(
    mut state: Option<Node>,
    history: &[(Option<Node>, Option<Node>)],
) -> Option<Option<Node>> {
    let mut follows = true;
    for (from, to) in history.iter().rev() {
        follows = state == *to || state == *from;
        if follows {
            state = from.clone();
        }
    }
    follows.then_some(state)
}

/// Looks many paths up in one tree, reading each listing once.
struct Present<'a> {
    objects: &'a Objects,
    tree: TreeId,
    listings: HashMap<TreeId, HashMap<RawPath, Node>>,
}

impl Present<'_> {
    fn state(&mut self, path: &RawPath) -> Result<Option<Node>> {
        let mut node = Some(Node::Folder { tree: self.tree, mode: 0 });
        for name in path.names() {
            let Some(tree) = node.and_then(|node| node.tree()) else { return Ok(None) };
            if !self.listings.contains_key(&tree) {
                let entries = self.objects.listing(tree)?.into_iter();
                self.listings.insert(tree, entries.map(|entry| (entry.name, entry.node)).collect());
            }
            node = self.listings[&tree].get(&name).cloned();
        }
        Ok(node.as_ref().map(Node::alone))
    }
}

/// Walks the present tree and the backup together, under the backup's own ignore files.
struct Comparison<'a> {
    objects: &'a Objects,
    rules: Rules<'a>,
    named: BTreeSet<&'a str>,
    unseen: BTreeSet<&'a str>,
    goal: Goal,
}

impl Comparison<'_> {
    fn folder(
        &mut self,
        path: &RawPath,
        now: Option<TreeId>,
        then: Option<TreeId>,
        above: &Layer,
        chosen: bool,
    ) -> Result<()> {
        if now == then {
            return Ok(());
        }
        let (now, then) = (self.objects.entries(now)?, self.objects.entries(then)?);
        let ignore_file = then.iter().find_map(|entry| match entry.node {
            Node::File { content, .. } if *entry.name.0 == *IGNORE_FILE.as_bytes() => Some(content),
            _ => None,
        });
        // Without its bytes nobody knows what was ignored, and so what may be removed.
        let ignore_file = (ignore_file.filter(|content| content.size <= IGNORE_FILE_LIMIT))
            .map(|content| self.objects.bytes(content).unwrap_or_else(|_| b"*".into()));
        let deltas = Delta::between(path, now, then);
        let text = ignore_file.as_deref().map(text::decode);
        let own = text.as_ref().map(|text| above.below(path, text));
        let layer = own.as_ref().unwrap_or(above);
        deltas.into_iter().try_for_each(|delta| self.path(&delta, layer, chosen))
    }

    fn path(&mut self, delta: &Delta, layer: &Layer, chosen: bool) -> Result<()> {
        let path = &delta.path;
        let shown = path.text();
        let named = self.named.contains(&*shown);
        let below = format!("{shown}/");
        let on_the_way = (self.named.range(below.as_str()..).next())
            .is_some_and(|named| named.starts_with(&below));
        self.unseen.remove(&*shown);
        let chosen = chosen || named;
        if !chosen && !on_the_way {
            return Ok(());
        }
        let (now, then) = delta.nodes();
        let hold = match (now, then) {
            (_, Some(Node::Unsaved(_))) => Some(Hold::NotInBackup),
            (Some(now), None) if !named && !on_the_way => {
                let was = self.rules.judge(layer, Standing::Plain, path, now.is_folder());
                (delta.is_ignored() || was != Standing::Plain).then_some(Hold::Ignored)
            }
            _ => None,
        };
        if let Some(hold) = hold {
            self.goal.untouched.push(Untouched::new(path, hold));
            return Ok(());
        }
        let (from, to) = delta.states();
        let (now, then) = (now.and_then(Node::tree), then.and_then(Node::tree));
        let replaced = to.is_some() && then.is_none();
        if from != to && (chosen || now.is_none() && then.is_some()) {
            self.goal.wants.insert(path.clone(), to);
        }
        if replaced { Ok(()) } else { self.folder(path, now, then, layer, chosen) }
    }
}
