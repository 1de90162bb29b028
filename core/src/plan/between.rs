//! The edits that turn one version of a plan into another.
//!
//! Each names its card by id and says what it expects, so it also applies to a later version. That
//! serves undo, the merging of two changes, and doing again what a stale writer undid.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{Card, Edit, PlanFile};
use crate::json::{Kind, Node, NodeId, Step};

impl PlanFile {
    /// The layout of the text and the order of keys and cards are not carried over.
    pub fn edits_to(&self, other: &Self) -> Vec<Edit> {
        let cards = |file: &Self| file.cards().map(|(card, node)| (node.id(), card)).collect();
        let mut walk = Walk { old: cards(self), new: cards(other), edits: Vec::new() };
        walk.compare(self.document.root(), other.document.root(), &Place::default());
        walk.edits
    }
}

struct Walk {
    old: HashMap<NodeId, Card>,
    new: HashMap<NodeId, Card>,
    edits: Vec<Edit>,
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

impl Walk {
    fn compare(&mut self, old: Node, new: Node, place: &Place) {
        if old.raw() == new.raw() {
            return;
        }
        let holds_cards = || {
            old.children().any(|item| self.old.contains_key(&item.id()))
                || new.children().any(|item| self.new.contains_key(&item.id()))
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
            let card = self.old.get(&old.id()).filter(|card| {
                news.get(&key).and_then(|new| self.new.get(&new.id())) == Some(*card)
            });
            let place = card.map_or_else(|| place.then(Step::Key(key.clone())), Place::of);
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
        let news: HashMap<_, _> = new
            .children()
            .filter_map(|item| Some((self.new.get(&item.id())?.clone(), item)))
            .collect();
        let (mut kept, mut removals) = (HashSet::new(), Vec::new());
        for item in old.children() {
            let Some(card) = self.old.get(&item.id()).cloned() else { continue };
            match news.get(&card) {
                Some(new) => {
                    kept.insert(new.id());
                    self.compare(item, *new, &Place::of(&card));
                }
                None => removals.push(Place::of(&card).remove(item)),
            }
        }
        // From the back, since removing `3` gives the task known as `3#2` that name.
        self.edits.extend(removals.into_iter().rev());
        let last_kept = new.children().rposition(|item| kept.contains(&item.id()));
        for (index, item) in new.children().enumerate() {
            if self.new.contains_key(&item.id()) && !kept.contains(&item.id()) {
                let Place { within, path } = place.clone();
                let index = Some(index).filter(|_| Some(index) < last_kept);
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
