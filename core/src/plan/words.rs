//! Every spelling that plans use for the same thing. Case and separators never matter, so
//! `depends_on` also stands for `dependsOn` and `DependsOn`.

use std::{collections::HashMap, sync::LazyLock};

use foldhash::fast::RandomState;

use super::Moscow;
use crate::{
    base::{Error, Result},
    json::{Kind, Node},
};

/// A field of a task or a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Id,
    Feature,
    Title,
    Description,
    Type,
    Priority,
    Moscow,
    Done,
    Status,
    Dependencies,
    Blocks,
    Criteria,
    Check,
    Verification,
    Context,
    Files,
    Skipped,
    Blocked,
    BlockerReason,
}

/// In the order of [`Field`], which is the order in which a new task is written. Where an entry has
/// two spellings the earlier counts; the first is used in a file that has none yet.
const FIELDS: [(Field, &[&str]); 19] = [
    (Field::Id, &["id", "task_id", "story_id"]),
    (Field::Feature, &["feature_id", "feature", "epic_id", "epic"]),
    (Field::Title, &["title", "name"]),
    (Field::Description, &["description", "summary", "story", "task"]),
    (Field::Type, &["type"]),
    (Field::Priority, &["priority"]),
    (Field::Moscow, &["moscow"]),
    (Field::Done, &["passes", "passed", "done", "completed", "complete", "is_done", "is_complete"]),
    (Field::Status, &["status", "state"]),
    (Field::Dependencies, &["dependencies", "depends_on", "deps", "depends", "blocked_by"]),
    (Field::Blocks, &["blocks"]),
    (
        Field::Criteria,
        &["acceptance_criteria", "acceptance", "criteria", "steps_to_verify", "steps", "test"],
    ),
    (
        Field::Check,
        &[
            "verification_cmd",
            "verification_command",
            "verify_command",
            "verify_cmd",
            "test_command",
            "check",
            "verify",
        ],
    ),
    (Field::Verification, &["verification"]),
    (Field::Context, &["context", "notes", "details"]),
    (Field::Files, &["files"]),
    (Field::Skipped, &["skipped", "skip"]),
    (Field::Blocked, &["blocked"]),
    (Field::BlockerReason, &["blocker_reason", "blocked_reason", "block_reason"]),
];

pub(super) const FIELD_COUNT: usize = FIELDS.len();

pub(super) const TASK_LISTS: &[&str] = &["tasks", "user_stories", "stories", "items", "todos"];
pub(super) const FEATURE_LISTS: &[&str] = &["features", "epics"];
/// Lists whose entries hold tasks of their own.
pub(super) const GROUP_LISTS: &[&str] = &["phases", "features", "epics", "milestones", "sprints"];
pub(super) const NAMES: &[&str] = &["project_name", "project", "name", "title", "goal"];
pub(super) const VISIONS: &[&str] = &["vision", "description", "overview", "summary", "goal"];
pub(super) const PROJECT_CHECKS: &[&str] = &["verify_command", "verification_cmd", "test_command"];
pub(super) const PROJECT_CHECK_LISTS: &[&str] = &["quality_gates", "quality_checks"];
pub(super) const COMMANDS: &[&str] = &["cmd", "command"];
/// Where an item of a list of criteria keeps its sentence, when it is an object.
pub(super) const ITEM_TEXTS: &[&str] =
    &["text", "description", "criterion", "title", "name", "path"];
pub(super) const PHASES: &[&str] = &[
    "needs_context",
    "needs_features",
    "needs_tasks",
    "ready_for_execution",
    "in_progress",
    "blocked",
    "completed",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Pending,
    InProgress,
    Failed,
    Blocked,
    Done,
    Skipped,
}

/// In the order of [`Status`]. The first word is used in a file that has none yet.
const STATUSES: [(Status, &[&str]); 6] = [
    (Status::Pending, &["pending", "open", "todo", "not_started", "planned", "ready"]),
    (Status::InProgress, &["in_progress", "doing", "started", "active", "wip", "partial"]),
    (Status::Failed, &["failed", "failing"]),
    (Status::Blocked, &["blocked"]),
    (Status::Done, &["done", "completed", "complete", "passed", "passing", "finished", "verified"]),
    (Status::Skipped, &["skipped", "skip", "cancelled", "canceled"]),
];

/// Scales of priority, as their words for Must, Should, Could and Won't.
pub(super) const SCALES: [[&str; 4]; 7] = [
    ["must-have", "should-have", "nice-to-have", ""],
    ["must-have", "should-have", "could-have", "wont-have"],
    ["must", "should", "could", "wont"],
    ["mvp", "v2", "backlog", ""],
    ["high", "medium", "low", ""],
    ["critical", "medium", "low", ""],
    ["P0", "P1", "P2", ""],
];

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

pub(super) fn same(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

pub(super) fn is_camel(key: &str) -> bool {
    key.starts_with(char::is_lowercase) && key.contains(char::is_uppercase)
}

/// `depends_on` as `dependsOn`.
pub(super) fn camel(key: &str) -> String {
    let mut words = key.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |key, word| key + &word[..1].to_uppercase() + &word[1..])
}

/// The value under the earliest of `keys` that `object` has.
pub(super) fn find<'a>(object: Node<'a>, keys: &[&str]) -> Option<Node<'a>> {
    find_all(object, keys).next()
}

pub(super) fn find_all<'a>(object: Node<'a>, keys: &[&str]) -> impl Iterator<Item = Node<'a>> {
    let keys = if object.kind() == Kind::Object { keys } else { &[] };
    keys.iter().filter_map(move |key| {
        object.children().rfind(|child| child.key().is_some_and(|own| same(&own, key)))
    })
}

impl Field {
    pub fn spellings(self) -> &'static [&'static str] {
        FIELDS[self as usize].1
    }

    /// The field that `key` spells, and how early that spelling is listed.
    pub fn of(key: &str) -> Option<(Self, usize)> {
        static BY_KEY: LazyLock<HashMap<String, (Field, usize), RandomState>> =
            LazyLock::new(|| {
                let spellings = FIELDS.iter().flat_map(|(field, keys)| {
                    keys.iter().enumerate().map(|(place, key)| (*key, (*field, place)))
                });
                spellings
                    .flat_map(|(key, at)| [(key.into(), at), (letters(key).collect(), at)])
                    .collect()
            });
        BY_KEY.get(key).or_else(|| BY_KEY.get(&letters(key).collect::<String>())).copied()
    }
}

impl Status {
    pub fn of(word: &str) -> Option<Self> {
        let row = STATUSES.iter().find(|(_, words)| words.iter().any(|own| same(own, word)));
        row.map(|(status, _)| *status)
    }

    /// Those fit for writing: a task that was only started is not `partial`.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        STATUSES[self as usize].1.iter().copied().filter(|word| *word != "partial")
    }
}

impl Moscow {
    /// The column that somebody named, where `None` is Unsorted.
    pub fn column(word: &str) -> Result<Option<Self>> {
        let unknown = || {
            Error::invalid(format!("{word} is no column of the board."))
                .hint("Use must, should, could, wont or unsorted.")
        };
        match Self::from_word(word) {
            None if !word.is_empty() && !same(word, "unsorted") => Err(unknown()),
            column => Ok(column),
        }
    }

    /// The column of a word from any known scale.
    pub fn from_word(word: &str) -> Option<Self> {
        let is = |own: &&str| !own.is_empty() && same(own, word);
        SCALES.iter().find_map(|scale| scale.iter().position(is)).map(|column| Self::ALL[column])
    }
}

/// The known fields of one task or feature.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>([Option<Node<'a>>; FIELD_COUNT]);

impl<'a> Fields<'a> {
    pub fn of(entry: Node<'a>) -> Self {
        let mut nodes = [None; FIELD_COUNT];
        let mut places = [usize::MAX; FIELD_COUNT];
        for node in entry.children() {
            let Some((field, place)) = node.key().and_then(|key| Field::of(&key)) else { continue };
            // An unused spelling, left as null, gives way to one that is used.
            let place = if node.kind() == Kind::Null { place + 100 } else { place };
            if place <= places[field as usize] {
                (nodes[field as usize], places[field as usize]) = (Some(node), place);
            }
        }
        Self(nodes)
    }

    pub fn get(&self, field: Field) -> Option<Node<'a>> {
        self.0[field as usize]
    }

    pub fn all(&self) -> &[Option<Node<'a>>] {
        &self.0
    }

    /// Empty when the field is missing or is no text.
    pub fn text(&self, field: Field) -> String {
        self.get(field).and_then(Node::as_str).unwrap_or_default().into_owned()
    }

    pub fn flag(&self, field: Field) -> Option<bool> {
        self.get(field).and_then(flag)
    }

    pub fn status(&self) -> Option<Status> {
        Status::of(&self.get(Field::Status)?.as_str()?)
    }
}

/// Pairs of words for no and yes, as spreadsheets and scripts write them in place of a boolean.
pub(super) const FLAGS: [[&str; 2]; 3] = [["false", "true"], ["no", "yes"], ["0", "1"]];

pub(super) fn flag(node: Node) -> Option<bool> {
    match node.kind() {
        Kind::Number => node.as_f64().filter(|n| [0.0, 1.0].contains(n)).map(|n| n == 1.0),
        Kind::String => {
            let word = node.as_str()?;
            FLAGS
                .iter()
                .find_map(|pair| pair.iter().position(|own| same(own, &word)))
                .map(|i| i == 1)
        }
        _ => node.as_bool(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_in_the_order_of_their_enums() {
        assert!(FIELDS.iter().enumerate().all(|(index, (field, _))| *field as usize == index));
        assert!(STATUSES.iter().enumerate().all(|(index, (status, _))| *status as usize == index));
    }
}
