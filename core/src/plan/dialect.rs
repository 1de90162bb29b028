//! The file's own words: how it spells keys, ids, statuses and priorities, learnt from its entries.

use serde_json::Value;

use super::{
    Card, Moscow, PlanFile,
    ids::{derived_id, read_id},
    model::Entries,
    read::{filled, items},
    words::{self, FLAGS, Field, Fields, SCALES, Status, same},
};
use crate::json::{Kind, Node};

/// The conventions of a file's tasks, or of its features.
#[derive(Clone, Copy)]
pub(super) struct Dialect<'a> {
    file: &'a PlanFile,
    entries: &'a Entries,
    pub of_tasks: bool,
}

impl PlanFile {
    pub(super) fn dialect(&self, card: &Card) -> Dialect<'_> {
        Dialect { file: self, entries: self.entries(card), of_tasks: matches!(card, Card::Task(_)) }
    }

    /// Whether it follows the schema of P0G's README, in which every task has the same fields.
    pub(super) fn is_p0g(&self) -> bool {
        let shape = self.shape();
        let spelled = |field: Field| {
            let key =
                self.tasks.samples[field as usize].and_then(|id| self.document.node(id).key());
            key.is_some_and(|key| key == field.spellings()[0])
        };
        let in_tasks = shape.tasks.is_none_or(|list| list.key().is_some_and(|key| key == "tasks"));
        let has_header = shape.project().is_some() && shape.phase().is_some();
        let has_fields = spelled(Field::Feature) && spelled(Field::Check);
        let uses_passes = self.plan.tasks.is_empty() || spelled(Field::Done);
        in_tasks && shape.groups.is_none() && uses_passes && (has_header || has_fields)
    }
}

impl<'a> Dialect<'a> {
    pub fn sample(&self, field: Field) -> Option<Node<'a>> {
        self.entries.samples[field as usize].map(|id| self.file.document.node(id))
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'a>> + use<'a> {
        let document = &self.file.document;
        self.entries.nodes.iter().map(|id| document.node(*id))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.nodes.is_empty()
    }

    fn list_key(&self) -> Option<String> {
        self.file.document.node(self.entries.container?).key().map(Into::into)
    }

    pub fn key(&self, field: Field) -> String {
        if let Some(key) = self.sample(field).and_then(Node::key) {
            return key.into_owned();
        }
        let keys = self.nodes().take(1).flat_map(Node::children).filter_map(Node::key);
        let is_camel =
            keys.map(String::from).chain(self.list_key()).any(|key| words::is_camel(&key));
        match field {
            Field::Title if !self.of_tasks => "name".to_owned(),
            Field::Dependencies if is_camel => "dependsOn".to_owned(),
            // Only P0G's loop runs a task's own check, and it knows one spelling.
            _ if is_camel && field != Field::Check => words::camel(field.spellings()[0]),
            _ => field.spellings()[0].to_owned(),
        }
    }

    /// The field that a new entry's title goes in.
    pub fn title_field(&self) -> Field {
        let described = match self.is_empty() {
            true => self.of_tasks && self.file.is_p0g(),
            false => {
                self.nodes().take(1).any(|first| Fields::of(first).get(Field::Title).is_none())
            }
        };
        if described { Field::Description } else { Field::Title }
    }

    /// An id, of the JSON type that the card has it in or else that its siblings have.
    pub fn id_value(&self, card: &Card) -> Value {
        let own = self.file.entry(card).and_then(|entry| Fields::of(entry).get(Field::Id));
        let numeric =
            own.or(self.sample(Field::Id)).map_or(self.is_empty(), |id| id.kind() == Kind::Number);
        let number = card.id().parse::<serde_json::Number>().ok();
        match number.filter(|number| numeric && number.to_string() == card.id()) {
            Some(number) => number.into(),
            None => card.id().into(),
        }
    }

    /// A source of ids that go on from `last`, the id of the entry that a new one will follow.
    pub fn numbering(&self, last: Option<Node>) -> Option<Numbering> {
        let id = |entry: Node| Fields::of(entry).get(Field::Id).and_then(read_id);
        let Some(last) = last.or(self.nodes().next_back()) else {
            return Some(self.first_numbering());
        };
        let pattern = id(last).or_else(|| self.sample(Field::Id).and_then(read_id))?;
        let prefix = pattern.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = Some(&pattern[prefix.len()..]).filter(|digits| !digits.is_empty())?;
        let width = if digits.starts_with('0') { digits.len() } else { 1 };
        Some(Numbering { prefix: prefix.to_owned(), width })
    }

    fn first_numbering(&self) -> Numbering {
        let features = &self.file.plan.features;
        let prefix = match self.list_key() {
            _ if !self.of_tasks || self.file.is_p0g() => "",
            Some(key) if key.to_lowercase().ends_with("stories") => "US-",
            _ if features.iter().any(|feature| feature.id.as_str().starts_with('F')) => "T-",
            _ => "",
        };
        Numbering { prefix: prefix.to_owned(), width: if prefix.is_empty() { 1 } else { 3 } }
    }

    /// The id for a new entry where ids are not counted: words from its title, joined as keys are.
    pub fn slug(&self, title: &str) -> String {
        let snake = self.nodes().filter_map(Node::key).any(|key| key.contains('_'));
        if snake { derived_id(title).replace('-', "_") } else { derived_id(title) }
    }

    fn words_in(&self, field: Field) -> Vec<String> {
        let mut words = Vec::new();
        if self.sample(field).is_some() {
            words.extend(self.nodes().filter_map(|entry| filled(Fields::of(entry).get(field)?)));
        }
        words.sort();
        words.dedup();
        words
    }

    /// The word for each status, in the order of [`Status`].
    pub fn status_words(&self) -> [String; 6] {
        use Status::*;
        let used = self.words_in(Field::Status);
        [Pending, InProgress, Failed, Blocked, Done, Skipped].map(|status| {
            let own = status.words().find_map(|word| used.iter().find(|own| same(own, word)));
            let fresh = || spelled_like(status.words().next().unwrap_or_default(), &used);
            own.cloned().unwrap_or_else(fresh)
        })
    }

    /// The word that this file's scale of priority has for each column, if it has a scale.
    pub fn priority_words(&self) -> [Option<String>; 4] {
        let mut used = self.words_in(Field::Priority);
        let unset = self.sample(Field::Priority).is_none() && !self.of_tasks && self.file.is_p0g();
        used.retain(|word| Moscow::from_word(word).is_some());
        let fit = |scale: &&[&str; 4]| {
            used.iter().filter(|word| scale.iter().any(|own| same(own, word))).count()
        };
        let scale = SCALES.iter().rev().max_by_key(fit).filter(|_| unset || !used.is_empty());
        Moscow::ALL.map(|column| {
            let word = scale?[column as usize];
            let in_column = || used.iter().filter(|own| Moscow::from_word(own) == Some(column));
            let own = in_column().find(|own| same(own, word)).or(in_column().next());
            own.cloned().or_else(|| (!word.is_empty()).then(|| spelled_like(word, &used)))
        })
    }

    /// Whether entries spell out that they are not `field`, as in `"blocked": false`.
    pub fn spells_out_no(&self, field: Field) -> bool {
        self.sample(field).is_some()
            && self.nodes().any(|entry| Fields::of(entry).flag(field) == Some(false))
    }

    /// A new item for a list of criteria: a string, or an object where the file uses those.
    pub fn criterion(&self, list: Option<Node<'a>>, text: &str) -> Value {
        let lists = list.into_iter().chain(self.sample(Field::Criteria));
        let like = lists.flat_map(items).next();
        let Some((like, key)) =
            like.and_then(|l| Some((l, words::find(l, words::ITEM_TEXTS)?.key()?)))
        else {
            return text.into();
        };
        let flags = like.children().filter(|part| part.kind() == Kind::Bool).filter_map(Node::key);
        let flags = flags.map(|key| (key, Value::Bool(false)));
        std::iter::once((key, text.into())).chain(flags).collect()
    }
}

pub(super) struct Numbering {
    pub prefix: String,
    width: usize,
}

impl Numbering {
    pub fn number_of(&self, id: &str) -> Option<u64> {
        id.strip_prefix(&self.prefix)?.parse().ok()
    }

    pub fn id(&self, number: u64) -> String {
        format!("{}{number:0width$}", self.prefix, width = self.width)
    }
}

/// Yes or no, in the JSON type and the words of `like`.
pub(super) fn flag_value(like: Option<Node>, yes: bool) -> Value {
    let word = like.and_then(Node::as_str).unwrap_or_default().into_owned();
    match FLAGS.iter().find(|pair| pair.iter().any(|own| same(own, &word))) {
        Some(pair) => spelled_like(pair[usize::from(yes)], &[word]).into(),
        None if like.is_some_and(|like| like.kind() == Kind::Number) => u8::from(yes).into(),
        None => yes.into(),
    }
}

/// `word` in the case, and with the separator, that `others` have.
pub(super) fn spelled_like(word: &str, others: &[String]) -> String {
    let separator = others.iter().find_map(|other| other.matches(['-', '_', ' ']).next());
    let word = separator.map_or(word.to_owned(), |separator| word.replace(['-', '_'], separator));
    let Some(like) = others.first() else { return word };
    if !like.contains(char::is_lowercase) {
        word.to_uppercase()
    } else if like.starts_with(char::is_uppercase) {
        word[..1].to_uppercase() + &word[1..]
    } else {
        word.to_lowercase()
    }
}
