//! New tasks and features, shaped like the ones before them.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::{
    Card, Patch,
    dialect::flag_value,
    ids::derived_id,
    shape::{entries, group_tasks},
    words::{Field, Fields, Status},
    write::{Entry, Writer},
};
use crate::{
    base::{Error, Result},
    json::{Kind, Node},
};

/// What has been given out to cards that are not in the file yet.
#[derive(Default)]
pub(super) struct Additions {
    cards: HashSet<Card>,
    /// The highest number in an id, by the kind of card and the id's prefix.
    numbers: HashMap<(bool, String), u64>,
    /// Cards that came with their ids, and are not counted in `numbers` yet.
    named: Vec<Card>,
    rank: Option<i32>,
}

impl<'a> Writer<'a> {
    /// The list that a new card goes in, if the file has one yet.
    pub fn home(&self, card: &Card, patch: &Patch) -> Option<Node<'a>> {
        let container = self.file.entries(card).container.map(|id| self.file.document.node(id));
        container.or_else(|| {
            let groups = self.file.shape().groups.filter(|_| matches!(card, Card::Task(_)))?;
            let named = patch.feature.clone().and_then(|id| self.file.entry(&Card::Feature(id)));
            named.and_then(group_tasks).or_else(|| entries(groups).filter_map(group_tasks).last())
        })
    }

    /// Appends a card to `list`. An empty id asks for the next one.
    pub fn add(&mut self, list: Node<'a>, card: &Card, patch: &Patch) -> Result<Card> {
        let title = patch.title.as_deref().unwrap_or_default();
        let (dialect, last) =
            (self.file.dialect(card), list.children().rfind(|e| e.kind() == Kind::Object));
        let named = !card.id().is_empty();
        let card = if named { card.clone() } else { self.next_id(card, last, title) };
        if self.file.entry(&card).is_some() || !self.additions.cards.insert(card.clone()) {
            return Err(Error::invalid(format!("There is already a {card}.")));
        }
        self.additions.named.extend(named.then(|| card.clone()));
        let mut entry = Entry::of(self.file, card.clone());
        let keyed = list.kind() == Kind::Object;
        let plain = dialect.sample(Field::Id).is_none() && !dialect.is_empty();
        if !plain || (!keyed && card.id() != derived_id(title)) {
            self.put(&mut entry, Field::Id, dialect.id_value(&card));
        }
        let group = patch.feature.clone().and_then(|id| self.file.entry(&Card::Feature(id)));
        let inside = group.and_then(group_tasks).is_some_and(|own| own.id() == list.id());
        let feature = patch.feature.clone().filter(|_| !inside);
        self.patch(&mut entry, &Patch { title: Some(title.into()), feature, ..patch.clone() })?;
        self.fill(&mut entry, last);
        let value = in_order(entry.new, last).into();
        match keyed {
            true => self.draft.put_new(list, None, card.id(), &value),
            false => self.draft.insert(list, None, &value),
        }
        Ok(card)
    }

    fn next_id(&mut self, kind: &Card, last: Option<Node>, title: &str) -> Card {
        let dialect = self.file.dialect(kind);
        let taken =
            |card: &Card| self.file.entry(card).is_some() || self.additions.cards.contains(card);
        let Some(numbering) = dialect.numbering(last) else {
            let slug = dialect.slug(title);
            let others = (2..).map(|count| kind.sibling(&format!("{slug}-{count}")));
            let mut ids = std::iter::once(kind.sibling(&slug)).chain(others);
            return ids.find(|card| !taken(card)).unwrap_or_else(|| kind.clone());
        };
        let highest = self
            .additions
            .numbers
            .entry((dialect.of_tasks, numbering.prefix.clone()))
            .or_insert_with(|| {
                let cards = self.file.cards().filter(|(card, _)| card.noun() == kind.noun());
                cards.filter_map(|(card, _)| numbering.number_of(card.id())).max().unwrap_or(0)
            });
        let named =
            self.additions.named.drain(..).filter_map(|card| numbering.number_of(card.id()));
        *highest = named.fold(*highest, u64::max);
        loop {
            *highest = highest.wrapping_add(1);
            let card = kind.sibling(&numbering.id(*highest));
            if !taken(&card) {
                return card;
            }
        }
    }

    /// Gives a new entry the fields that the file's other readers count on.
    fn fill(&mut self, entry: &mut Entry<'a>, last: Option<Node<'a>>) {
        let dialect = entry.dialect;
        let like = |field| last.and_then(|last| Fields::of(last).get(field));
        let mut defaults = Vec::new();
        for field in [Field::Dependencies, Field::Criteria] {
            let required = self.is_p0g && dialect.of_tasks == (field == Field::Dependencies);
            if required || like(field).is_some_and(|list| list.kind() == Kind::Array) {
                defaults.push((dialect.key(field), json!([])));
            }
        }
        if dialect.of_tasks {
            let (done, status) = (dialect.sample(Field::Done), dialect.sample(Field::Status));
            if done.is_some() || status.is_none() {
                defaults.push((dialect.key(Field::Done), flag_value(done, false)));
            }
            if status.is_some() {
                defaults
                    .push((dialect.key(Field::Status), self.status_word(entry, Status::Pending)));
            }
            defaults.extend(self.is_p0g.then(|| (dialect.key(Field::Type), "create".into())));
            // Loops that go by rank would otherwise take the new task first, or never.
            if like(Field::Priority).and_then(Node::as_f64).is_some() {
                let highest = self.additions.rank.get_or_insert_with(|| {
                    self.file.plan.tasks.iter().filter_map(|task| task.rank).max().unwrap_or(0)
                });
                *highest = highest.saturating_add(1);
                defaults.push((dialect.key(Field::Priority), (*highest).into()));
            }
        } else if let Some(tasks) =
            last.and_then(group_tasks).filter(|_| self.file.shape().groups.is_some())
        {
            let empty = if tasks.kind() == Kind::Array { json!([]) } else { json!({}) };
            defaults.push((tasks.key().unwrap_or_default().into_owned(), empty));
        }
        for (key, value) in defaults {
            entry.new.entry(key).or_insert(value);
        }
    }
}

/// The keys in the order that `like` has them; others after those, in the usual order.
fn in_order(entry: Map<String, Value>, like: Option<Node>) -> Map<String, Value> {
    let mut entries: Vec<_> = entry.into_iter().collect();
    entries.sort_by_cached_key(|(key, _)| {
        let field = Field::of(key).map_or(usize::MAX, |(field, _)| field as usize);
        let place =
            like.and_then(|like| like.children().position(|n| n.key().is_some_and(|k| k == *key)));
        (field != Field::Id as usize, place.unwrap_or(usize::MAX), field)
    });
    entries.into_iter().collect()
}
