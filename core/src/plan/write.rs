//! Writes the fields of tasks and features into a draft, in the file's own words.

use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
};

use serde_json::{Map, Value, json};

use super::{
    Card, Moscow, Patch, PlanFile,
    add::Additions,
    dialect::Dialect,
    ids::{read_id, whole},
    read::{check_node, criteria_node, filled, item_text, items, own_id},
    words::{self, Field, Fields, Status},
};
use crate::{
    base::{Error, Result},
    json::{Draft, Kind, Node, NodeId},
};

/// One pass of changes over one version of the file.
pub(super) struct Writer<'a> {
    pub file: &'a PlanFile,
    pub draft: Draft<'a>,
    pub additions: Additions,
    /// Entries that were given an id so that others can name them.
    pinned: HashSet<NodeId>,
    // What is learnt by reading every entry is learnt once.
    status_words: OnceCell<[String; 6]>,
    priority_words: [OnceCell<[Option<String>; 4]>; 2],
    pub spelled_out: HashMap<usize, bool>,
    pub is_p0g: bool,
}

/// What is being written: an entry of the file, or a new one.
pub(super) struct Entry<'a> {
    pub card: Card,
    pub dialect: Dialect<'a>,
    pub node: Option<Node<'a>>,
    fields: Option<Fields<'a>>,
    /// The keys that it does not have yet.
    pub new: Map<String, Value>,
}

impl<'a> Entry<'a> {
    pub fn of(file: &'a PlanFile, card: Card) -> Self {
        let (dialect, node) = (file.dialect(&card), file.entry(&card));
        Self { card, dialect, node, fields: node.map(Fields::of), new: Map::new() }
    }

    pub fn get(&self, field: Field) -> Option<Node<'a>> {
        self.fields?.get(field)
    }

    pub fn status(&self) -> Option<Status> {
        self.fields?.status()
    }
}

impl<'a> Writer<'a> {
    pub fn new(file: &'a PlanFile) -> Self {
        let (additions, pinned, status_words, priority_words, spelled_out) = Default::default();
        let (draft, is_p0g) = (file.document.draft(), file.is_p0g());
        Self { file, draft, additions, pinned, status_words, priority_words, spelled_out, is_p0g }
    }

    /// Changes an entry that the file has.
    pub fn edit(
        &mut self,
        card: &Card,
        change: impl FnOnce(&mut Self, &mut Entry<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut entry = Entry::of(self.file, self.file.plan.require(card)?);
        change(self, &mut entry)?;
        for (node, (key, value)) in entry.node.into_iter().cycle().zip(&entry.new) {
            self.draft.put(node, key, value);
        }
        Ok(())
    }

    /// Sets a field. An empty value clears it, and adds no key.
    pub fn put(&mut self, entry: &mut Entry<'a>, field: Field, value: Value) {
        let empty = value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
        match entry.get(field) {
            Some(node) => self.draft.set(node, &value),
            None if empty => {}
            None => drop(entry.new.insert(entry.dialect.key(field), value)),
        }
    }

    pub fn drop_field(&mut self, entry: &Entry<'a>, field: Field) {
        if let Some((node, key)) = entry.node.zip(entry.get(field).and_then(Node::key)) {
            self.draft.remove_key(node, &key);
        }
    }

    pub fn status_word(&self, entry: &Entry<'a>, status: Status) -> Value {
        self.status_words.get_or_init(|| entry.dialect.status_words())[status as usize]
            .clone()
            .into()
    }

    pub fn patch(&mut self, entry: &mut Entry<'a>, patch: &Patch) -> Result<()> {
        if patch.title.as_ref().is_some_and(|title| title.trim().is_empty()) {
            return Err(Error::invalid(format!("A {} needs a title.", entry.card.noun())));
        }
        match &patch.feature {
            Some(id) if id.as_str().is_empty() => self.drop_field(entry, Field::Feature),
            Some(id) => {
                let id = self.reference(&Card::Feature(id.clone()));
                self.put(entry, Field::Feature, id);
            }
            None => {}
        }
        self.title_and_description(entry, patch);
        for (field, text) in [(Field::Type, &patch.kind), (Field::Context, &patch.context)] {
            text.iter().for_each(|text| self.put(entry, field, text.as_str().into()));
        }
        match patch.rank {
            Some(Some(rank)) => self.rank(entry, rank),
            Some(None) if entry.get(Field::Priority).and_then(Node::as_f64).is_some() => {
                self.drop_field(entry, Field::Priority);
            }
            _ => {}
        }
        patch
            .moscow
            .into_iter()
            .for_each(|to| self.moscow(entry, to, patch.rank.flatten().is_some()));
        patch.depends_on.iter().for_each(|ids| self.dependencies(entry, ids));
        patch.criteria.iter().for_each(|texts| self.criteria(entry, texts));
        patch.check.iter().for_each(|command| self.check(entry, command));
        entry.new.extend(patch.extra.clone().unwrap_or_default());
        Ok(())
    }

    /// Where the description serves as the title, a description of its own moves the title out.
    fn title_and_description(&mut self, entry: &mut Entry<'a>, patch: &Patch) {
        let described = entry.get(Field::Description).and_then(filled);
        let shared = match entry.node {
            Some(_) => entry.get(Field::Title).and_then(filled).is_none() && described.is_some(),
            None => entry.dialect.title_field() == Field::Description,
        };
        let description = patch.description.clone().filter(|text| !shared || !text.is_empty());
        let title = patch.title.clone().or(described.filter(|_| shared && description.is_some()));
        let field = if shared && description.is_none() { Field::Description } else { Field::Title };
        title.into_iter().for_each(|title| self.put(entry, field, title.into()));
        description.into_iter().for_each(|text| self.put(entry, Field::Description, text.into()));
    }

    fn rank(&mut self, entry: &mut Entry<'a>, rank: i32) {
        let word = entry.get(Field::Priority).and_then(filled);
        let column = word.as_deref().and_then(Moscow::from_word);
        if let Some(column) = column.filter(|_| entry.get(Field::Moscow).is_none()) {
            self.put(entry, Field::Moscow, column.as_str().into());
        }
        let as_text = word.is_some_and(|word| word.trim().parse::<f64>().is_ok());
        self.put(
            entry,
            Field::Priority,
            if as_text { rank.to_string().into() } else { rank.into() },
        );
    }

    /// Writes the word of the file's own scale. A `moscow` key is for a column that the scale has no
    /// word for, and for a priority that means something else, such as a rank.
    fn moscow(&mut self, entry: &mut Entry<'a>, to: Option<Moscow>, ranked: bool) {
        let priority =
            entry.get(Field::Priority).filter(|node| !matches!(node.raw(), "null" | "\"\""));
        let implied = priority.and_then(filled).and_then(|word| Moscow::from_word(&word));
        let is_free = !ranked && (priority.is_none() || implied.is_some());
        let words = &self.priority_words[usize::from(entry.dialect.of_tasks)];
        let word = to.filter(|_| is_free && implied != to).and_then(|to| {
            words.get_or_init(|| entry.dialect.priority_words())[to as usize].clone()
        });
        if word.is_none() && (implied != to || (ranked && to.is_some())) {
            return self.put(entry, Field::Moscow, to.map_or("unsorted", Moscow::as_str).into());
        }
        word.into_iter().for_each(|word| self.put(entry, Field::Priority, word.into()));
        self.drop_field(entry, Field::Moscow);
    }

    /// The value that names `card`. A card whose id is only derived gets it written down.
    fn reference(&mut self, card: &Card) -> Value {
        let entry = self.file.entry(card);
        let card = entry.and_then(|_| self.file.plan.require(card).ok()).unwrap_or(card.clone());
        let dialect = self.file.dialect(&card);
        let id = dialect.id_value(&card);
        let unnamed = entry.filter(|entry| own_id(*entry, &Fields::of(*entry)).is_none());
        if let Some(entry) = unnamed.filter(|entry| self.pinned.insert(entry.id())) {
            match Fields::of(entry).get(Field::Id) {
                Some(blank) => self.draft.set(blank, &id),
                None => self.draft.put_new(entry, Some(0), &dialect.key(Field::Id), &id),
            }
        }
        id
    }

    pub fn dependencies(&mut self, entry: &mut Entry<'a>, ids: &[String]) {
        let listed = entry.get(Field::Dependencies).into_iter().flat_map(items);
        let listed: HashMap<_, _> =
            listed.filter_map(|item| Some((read_id(item)?, item))).collect();
        let implied = self.blockers(entry, ids);
        let mut seen = HashSet::new();
        let wanted = ids.iter().filter(|id| seen.insert(*id));
        let values = wanted.filter_map(|id| match listed.get(id).or(listed.get(whole(id))) {
            Some(item) => Some(item.value()),
            None if implied.contains(id) => None,
            None => Some(self.reference(&entry.card.sibling(id))),
        });
        let values = values.collect();
        self.put(entry, Field::Dependencies, values);
    }

    /// Takes the entry out of the `blocks` of tasks that are not `kept`. Returns those that stay.
    fn blockers(&mut self, entry: &Entry<'a>, kept: &[String]) -> Vec<String> {
        let task = self.file.plan.task(entry.card.id()).filter(|_| entry.dialect.of_tasks);
        let mut staying = Vec::new();
        for id in task.into_iter().flat_map(|task| &task.depends_on).map(ToString::to_string) {
            let blocker = self.file.entry(&entry.card.sibling(&id));
            let blocks = blocker.and_then(|blocker| Fields::of(blocker).get(Field::Blocks));
            let names_entry = |item: &Node| read_id(*item).is_some_and(|id| id == entry.card.id());
            for item in blocks.into_iter().flat_map(items).filter(names_entry) {
                if kept.contains(&id) { staying.push(id.clone()) } else { self.draft.remove(item) }
            }
        }
        staying
    }

    /// Takes out the entry, and its name from the `blocks` of others.
    pub fn delete(&mut self, entry: &Entry<'a>) {
        self.blockers(entry, &[]);
        entry.node.into_iter().for_each(|node| self.draft.remove(node));
    }

    /// A criterion that stays keeps whatever else its item holds.
    fn criteria(&mut self, entry: &mut Entry<'a>, texts: &[String]) {
        let list = entry.fields.as_ref().and_then(criteria_node);
        let known = list.into_iter().flat_map(items);
        let known: HashMap<_, _> =
            known.filter_map(|item| Some((item_text(item)?, item))).collect();
        let item = |text: &String| match known.get(text) {
            Some(item) => item.value(),
            None => entry.dialect.criterion(list, text),
        };
        let values: Vec<_> = texts.iter().map(item).collect();
        match (list, &values[..]) {
            (Some(one), [only]) if one.kind() == Kind::String => self.draft.set(one, only),
            (Some(list), _) => self.draft.set(list, &values.into()),
            (None, _) => self.put(entry, Field::Criteria, values.into()),
        }
    }

    fn check(&mut self, entry: &mut Entry<'a>, command: &str) {
        if let Some(node) = entry.fields.as_ref().and_then(check_node) {
            return self.draft.set(node, &command.into());
        }
        let own = entry.get(Field::Verification);
        let nested = own.or(entry.dialect.sample(Field::Verification)).filter(|node| {
            node.kind() == Kind::Object && entry.dialect.sample(Field::Check).is_none()
        });
        let key =
            entry.dialect.sample(Field::Verification).and_then(|n| words::find(n, words::COMMANDS));
        let key = key.and_then(Node::key).unwrap_or(words::COMMANDS[0].into());
        match (nested, own) {
            _ if command.is_empty() => {}
            (Some(_), Some(own)) => self.draft.put(own, &key, &command.into()),
            (Some(_), None) => self.put(entry, Field::Verification, json!({ key: command })),
            (None, _) => self.put(entry, Field::Check, command.into()),
        }
    }
}
