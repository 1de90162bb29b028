//! The edits that turn one version of a plan into another.
//!
//! Each names its card by id and says what it expects, so it also applies to a later version. That
//! serves undo, the merging of two changes, and doing again what a stale writer undid.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{Card, Edit, Plan, PlanFile};
use crate::json::{Kind, Node, NodeId, Step};

impl PlanFile {
    /// The layout of the text and the order of keys and cards are not carried over.
    pub fn edits_to(&self, other: &Self) -> Vec<Edit> {
        let mut walk = Walk { old: Cards::of(self), new: Cards::of(other), edits: Vec::new() };
        walk.compare(self.document.root(), other.document.root(), &Place::default());
        walk.edits
    }
}

struct Walk<'a> {
    old: Cards<'a>,
    new: Cards<'a>,
    edits: Vec<Edit>,
}

/// Which card stands at a node. A place counts the features first, then the tasks.
struct Cards<'a> {
    plan: &'a Plan,
    places: Vec<(NodeId, usize)>,
}

impl<'a> Cards<'a> {
    fn of(file: &'a PlanFile) -> Self {
        let mut places: Vec<_> =
            file.features.nodes.iter().chain(&file.tasks.nodes).copied().zip(0..).collect();
        places.sort();
        Self { plan: &file.plan, places }
    }

    fn at(&self, node: Node) -> Option<Card> {
        let found = self.places.binary_search_by_key(&node.id(), |(id, _)| *id).ok()?;
        let place = self.places[found].1;
        Some(match place.checked_sub(self.plan.features.len()) {
            Some(task) => Card::Task(self.plan.tasks[task].id.clone()),
            None => Card::Feature(self.plan.features[place].id.clone()),
        })
    }
}

#[derive(Clone, Default)]
struct Place {
    within: Option<Card>,
    path: Vec<Step>,
}

impl Place {
    fn of(card: &Card) -> Self {
        Self { within: Some(card.clone()), path: Vec::new() }
    }

    fn then(&self, step: Step) -> Self {
        Self { within: self.within.clone(), path: [&self.path[..], &[step]].concat() }
    }

    fn set(self, old: Option<Node>, new: Node) -> Edit {
        let expected = Some(old.map_or(Value::Null, Node::value));
        Edit::Set { within: self.within, path: self.path, value: new.value(), expected }
    }

    fn remove(self, old: Node) -> Edit {
        Edit::Remove { within: self.within, path: self.path, expected: Some(old.value()) }
    }
}

impl Walk<'_> {
    fn compare(&mut self, old: Node, new: Node, place: &Place) {
        if old.raw() == new.raw() {
            return;
        }
        let holds_cards = || {
            old.children().any(|item| self.old.at(item).is_some())
                || new.children().any(|item| self.new.at(item).is_some())
        };
        match (old.kind(), new.kind()) {
            (Kind::Object, Kind::Object) => self.objects(old, new, place),
            (Kind::Array, Kind::Array) if holds_cards() => self.cards(old, new, place),
            (Kind::Array, Kind::Array) if old.children().len() == new.children().len() => {
                for (index, (old, new)) in old.children().zip(new.children()).enumerate() {
                    self.compare(old, new, &place.then(index.into()));
                }
            }
            _ if old.equals(&new.value()) => {}
            _ => self.edits.push(place.clone().set(Some(old), new)),
        }
    }

    fn objects(&mut self, old: Node, new: Node, place: &Place) {
        let (olds, news) = (by_key(old), by_key(new));
        for (key, old) in counting_entries(old, &olds) {
            let card = self.old.at(old).filter(|card| {
                news.get(&key).and_then(|new| self.new.at(*new)).as_ref() == Some(card)
            });
            let place = card.as_ref().map_or_else(|| place.then(Step::Key(key.clone())), Place::of);
            match news.get(&key) {
                Some(new) => self.compare(old, *new, &place),
                None => self.edits.push(place.remove(old)),
            }
        }
        let added =
            counting_entries(new, &news).into_iter().filter(|(key, _)| !olds.contains_key(key));
        self.edits.extend(added.map(|(key, new)| place.then(Step::Key(key)).set(None, new)));
    }

    /// Matches the entries of two lists by id. Entries that are no cards are passed over.
    fn cards(&mut self, old: Node, new: Node, place: &Place) {
        let same = |(old, new): &(Node, Node)| {
            old.raw() == new.raw() && self.old.at(*old) == self.new.at(*new)
        };
        let (old, new): (Vec<_>, Vec<_>) = (old.children().collect(), new.children().collect());
        // Most changes are to one card, so what is the same at either end is set aside.
        let head = old.iter().copied().zip(new.iter().copied()).take_while(same).count();
        let ends = old[head..].iter().rev().copied().zip(new[head..].iter().rev().copied());
        let tail = ends.take_while(same).count();
        let (old, new) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);

        let news: HashMap<_, _> =
            new.iter().filter_map(|item| Some((self.new.at(*item)?, *item))).collect();
        let (mut kept, mut removals) = (HashSet::new(), Vec::new());
        for item in old {
            let Some(card) = self.old.at(*item) else { continue };
            match news.get(&card) {
                Some(new) => {
                    kept.insert(new.id());
                    self.compare(*item, *new, &Place::of(&card));
                }
                None => removals.push(Place::of(&card).remove(*item)),
            }
        }
        // From the back, since removing `3` gives the task known as `3#2` that name.
        self.edits.extend(removals.into_iter().rev());
        let last_kept = new.iter().rposition(|item| kept.contains(&item.id()));
        for (index, item) in new.iter().enumerate() {
            if self.new.at(*item).is_some() && !kept.contains(&item.id()) {
                let Place { within, path } = place.clone();
                let index = Some(head + index).filter(|_| tail > 0 || Some(index) < last_kept);
                self.edits.push(Edit::Insert { within, path, index, value: item.value() });
            }
        }
    }
}

fn by_key(object: Node<'_>) -> HashMap<String, Node<'_>> {
    object.children().filter_map(|node| Some((node.key()?.into_owned(), node))).collect()
}

/// In the file's order, without those that a later equal key overrides.
fn counting_entries<'a>(object: Node<'a>, map: &HashMap<String, Node>) -> Vec<(String, Node<'a>)> {
    let entries = object.children().filter_map(|node| Some((node.key()?.into_owned(), node)));
    entries.filter(|(key, node)| map[key].id() == node.id()).collect()
}
