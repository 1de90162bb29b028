//! What a plan means, whatever shape its file has.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Card, FeatureId, Patch, TaskId, ids::whole};
use crate::{
    base::{Error, Result},
    json::NodeId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Moscow {
    Must,
    Should,
    Could,
    Wont,
}

impl Moscow {
    pub const ALL: [Self; 4] = [Self::Must, Self::Should, Self::Could, Self::Wont];

    pub fn as_str(self) -> &'static str {
        ["must", "should", "could", "wont"][self as usize]
    }

    /// The name of a column of the board.
    pub fn label(moscow: Option<Self>) -> &'static str {
        moscow.map_or("Unsorted", |moscow| ["Must", "Should", "Could", "Won't"][moscow as usize])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Task {
    /// Unique in its plan. The second task that the file calls `3` is `3#2`, and one that it gives no
    /// id is named after its title.
    pub id: TaskId,
    pub title: String,
    /// Empty where the file's description serves as the title.
    pub description: String,
    /// Hints for whoever does it.
    pub context: String,
    /// The file's `type`: create, modify, test and so on.
    pub kind: String,
    pub files: Vec<String>,
    pub feature: Option<FeatureId>,
    /// May name tasks that do not exist.
    pub depends_on: Vec<TaskId>,
    pub criteria: Vec<String>,
    /// Its own check; never blank.
    pub check: Option<String>,
    /// What the file claims.
    pub passed: bool,
    pub skipped: bool,
    pub blocked: bool,
    pub blocker_reason: Option<String>,
    pub in_progress: bool,
    pub failed: bool,
    /// Lower goes first.
    pub rank: Option<i32>,
    /// Its own word. [`Plan::moscow_of`] gives the one that counts.
    pub moscow: Option<Moscow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Feature {
    pub id: FeatureId,
    pub title: String,
    pub description: String,
    pub moscow: Option<Moscow>,
    pub rank: Option<i32>,
    pub depends_on: Vec<FeatureId>,
    pub criteria: Vec<String>,
}

/// Tasks and features are in the file's order. Do not add to those lists: lookups go by position.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Empty when the file names no project.
    pub name: String,
    pub has_vision: bool,
    pub tasks: Vec<Task>,
    pub features: Vec<Feature>,
    /// The one command that the plan names for all its tasks.
    pub check: Option<String>,
    /// Entries of its lists of quality gates. They may be prose, so the lead confirms one first.
    pub check_candidates: Vec<String>,
    pub(super) task_index: Lookup,
    pub(super) feature_index: Lookup,
}

impl Plan {
    /// A plan that stands in no file.
    pub fn new(mut tasks: Vec<Task>, mut features: Vec<Feature>) -> Self {
        let (mut task_index, mut feature_index) = (Lookup::new(tasks.len()), Lookup::default());
        for task in &mut tasks {
            task.id =
                task_index.add(task.id.as_str()).map_or(std::mem::take(&mut task.id), Into::into);
        }
        for feature in &mut features {
            if let Some(id) = feature_index.add(feature.id.as_str()) {
                feature.id = id.into();
            }
        }
        Self { tasks, features, task_index, feature_index, ..Self::default() }
    }

    /// Where the task is in `tasks`.
    pub fn position(&self, id: impl AsRef<str>) -> Option<usize> {
        self.task_index.get(id.as_ref())
    }

    pub fn feature_position(&self, id: impl AsRef<str>) -> Option<usize> {
        self.feature_index.get(id.as_ref())
    }

    pub fn task(&self, id: impl AsRef<str>) -> Option<&Task> {
        self.tasks.get(self.position(id)?)
    }

    pub fn feature(&self, id: impl AsRef<str>) -> Option<&Feature> {
        self.features.get(self.feature_position(id)?)
    }

    /// The task, or an error that suggests the nearest id.
    pub fn require_task(&self, id: impl AsRef<str>) -> Result<&Task> {
        let known = self.tasks.iter().map(|task| task.id.as_str());
        self.task(&id).ok_or_else(|| Error::unknown("task", id.as_ref(), known))
    }

    pub fn require_feature(&self, id: impl AsRef<str>) -> Result<&Feature> {
        let known = self.features.iter().map(|feature| feature.id.as_str());
        self.feature(&id).ok_or_else(|| Error::unknown("feature", id.as_ref(), known))
    }

    /// The card under the id that the plan has for it.
    pub fn require(&self, card: &Card) -> Result<Card> {
        Ok(match card {
            Card::Task(id) => Card::Task(self.require_task(id)?.id.clone()),
            Card::Feature(id) => Card::Feature(self.require_feature(id)?.id.clone()),
        })
    }

    /// Every field of a card; none for a card that is not there.
    pub fn fields(&self, card: &Card) -> Patch {
        match card {
            Card::Task(id) => self.task(id).map(Patch::from),
            Card::Feature(id) => self.feature(id).map(Patch::from),
        }
        .unwrap_or_default()
    }

    pub fn feature_of(&self, task: &Task) -> Option<&Feature> {
        self.feature(task.feature.as_ref()?)
    }

    /// The priority that counts for a task: its feature's, since that is the card on the board, and
    /// otherwise its own. Its own Won't always counts.
    pub fn moscow_of(&self, task: &Task) -> Option<Moscow> {
        let feature = self.feature_of(task).filter(|_| task.moscow != Some(Moscow::Wont));
        feature.and_then(|feature| feature.moscow).or(task.moscow)
    }

    /// For each feature, the positions of its tasks.
    pub fn tasks_by_feature(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.features.len()];
        for (position, task) in self.tasks.iter().enumerate() {
            if let Some(feature) = task.feature.as_ref().and_then(|id| self.feature_position(id)) {
                groups[feature].push(position);
            }
        }
        groups
    }
}

/// Positions by id.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookup {
    positions: HashMap<Box<str>, usize, RandomState>,
    repeats: HashMap<Box<str>, usize>,
}

impl Lookup {
    fn new(capacity: usize) -> Self {
        Self {
            positions: HashMap::with_capacity_and_hasher(capacity, RandomState::default()),
            ..Self::default()
        }
    }

    /// Gives `id` the next position. If it is taken, returns the id that was used in its place.
    fn add(&mut self, id: &str) -> Option<String> {
        let mut other: Option<String> = None;
        while self.positions.contains_key(other.as_deref().unwrap_or(id)) {
            let count = self.repeats.entry(id.into()).or_insert(1);
            *count += 1;
            other = Some(format!("{id}#{count}"));
        }
        self.positions.insert(other.as_deref().unwrap_or(id).into(), self.positions.len());
        other
    }

    fn get(&self, id: &str) -> Option<usize> {
        self.positions.get(id).or_else(|| self.positions.get(whole(id))).copied()
    }
}

/// Where the tasks, or the features, stand in the file, and how it spells them.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    /// In the order of the plan's own list.
    pub nodes: Vec<NodeId>,
    /// The list or map that holds them; none where they are spread over groups.
    pub container: Option<NodeId>,
    /// For each field, the first entry's value that has it.
    pub samples: [Option<NodeId>; super::words::FIELD_COUNT],
}
