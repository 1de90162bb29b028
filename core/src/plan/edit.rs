//! The changes that can be made to a plan.
//!
//! An edit may say what it `expected` to find. If somebody else has changed that value meanwhile the
//! edit is a `Conflict`; changes to anything else do not concern it.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::{Card, Feature, FeatureId, Moscow, Task, TaskId};
use crate::json::Step;

/// A `path` starts at the card named by `within`, or else at the file's root. Where `expected` is a
/// JSON value, `null` also stands for a missing one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[ts(rename = "PlanEdit")]
#[expect(clippy::large_enum_variant, reason = "edits are few and short-lived")]
pub enum Edit {
    /// Appends a task. Without an `id` it gets the next one in the file's own pattern.
    AddTask {
        #[ts(optional)]
        id: Option<TaskId>,
        fields: Patch,
    },
    AddFeature {
        #[ts(optional)]
        id: Option<FeatureId>,
        fields: Patch,
    },
    /// Changes the fields of a task or a feature, its column of the board among them.
    Change {
        card: Card,
        fields: Patch,
        #[serde(default)]
        #[ts(as = "Option<Patch>", optional)]
        expected: Patch,
    },
    /// Refused while others depend on the card or belong to it. With `force` they cease to.
    Delete {
        card: Card,
        #[serde(default)]
        #[ts(as = "Option<bool>", optional)]
        force: bool,
    },
    /// Makes `card` depend on the card of its own kind that is called `on`.
    Link {
        card: Card,
        on: String,
    },
    Unlink {
        card: Card,
        on: String,
    },
    Mark {
        id: TaskId,
        mark: Mark,
    },
    /// Writes the project's phase, in a file that keeps one.
    SetPhase {
        word: String,
    },
    /// Replaces any value, or adds it.
    Set {
        #[ts(optional)]
        within: Option<Card>,
        path: Vec<Step>,
        value: Value,
        #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        expected: Option<Value>,
    },
    /// Adds an item to a list, before `index` or else last.
    Insert {
        #[ts(optional)]
        within: Option<Card>,
        path: Vec<Step>,
        #[ts(optional)]
        index: Option<usize>,
        value: Value,
    },
    Remove {
        #[ts(optional)]
        within: Option<Card>,
        path: Vec<Step>,
        #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        expected: Option<Value>,
    },
    /// Moves an item within any list but one of tasks. `expected` is that item.
    Move {
        #[ts(optional)]
        within: Option<Card>,
        path: Vec<Step>,
        from: usize,
        to: usize,
        #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        expected: Option<Value>,
    },
    /// Replaces the whole text. If the file is no longer `expected`, the two changes are merged.
    ReplaceText {
        text: String,
        #[ts(optional)]
        expected: Option<String>,
    },
}

impl Edit {
    pub fn mark(id: &TaskId, mark: Mark) -> Self {
        Self::Mark { id: id.clone(), mark }
    }

    pub fn change(card: Card, fields: Patch) -> Self {
        Self::Change { card, fields, expected: Patch::default() }
    }
}

/// What the loop records about a task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TaskMark")]
pub enum Mark {
    /// Written only where the task has a status word.
    Started,
    /// Also unblocks it.
    Passed,
    NotPassed,
    /// With the reason.
    Blocked(String),
    Unblocked,
    /// Also unblocks it.
    Skipped,
    Unskipped,
}

/// Some fields of a task or a feature. One that is left out stays as it is; an empty one is cleared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "CardPatch", optional_fields)]
pub struct Patch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature: Option<FeatureId>,
    /// Tasks for a task, features for a feature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depends_on: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criteria: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// `null` is Unsorted.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub moscow: Option<Option<Moscow>>,
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub rank: Option<Option<i32>>,
    /// Any other keys, written as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra: Option<Map<String, Value>>,
}

impl From<&Task> for Patch {
    fn from(task: &Task) -> Self {
        Self {
            title: Some(task.title.clone()),
            description: Some(task.description.clone()),
            context: Some(task.context.clone()),
            kind: Some(task.kind.clone()),
            feature: Some(task.feature.clone().unwrap_or_default()),
            depends_on: Some(task.depends_on.iter().map(TaskId::to_string).collect()),
            criteria: Some(task.criteria.clone()),
            check: Some(task.check.clone().unwrap_or_default()),
            moscow: Some(task.moscow),
            rank: Some(task.rank),
            extra: None,
        }
    }
}

impl From<&Feature> for Patch {
    fn from(feature: &Feature) -> Self {
        Self {
            title: Some(feature.title.clone()),
            description: Some(feature.description.clone()),
            depends_on: Some(feature.depends_on.iter().map(FeatureId::to_string).collect()),
            criteria: Some(feature.criteria.clone()),
            moscow: Some(feature.moscow),
            rank: Some(feature.rank),
            ..Self::default()
        }
    }
}

impl Patch {
    /// The fields that are given, by name.
    pub(super) fn given(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => Map::new(),
        }
    }
}

/// Tells a field that is `null` from one that is left out.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}
