//! A plan: read from any known shape of `prd.json`, edited in that file's own words, linted, compared
//! and laid out. Everything here is a plain function of a file's bytes.

mod add;
mod apply;
mod between;
mod damage;
mod dialect;
mod diff;
mod edit;
mod expected;
mod goalposts;
mod graph;
mod ids;
mod import;
mod layout;
mod lint;
mod locate;
mod markdown;
mod marks;
mod model;
mod prd;
mod read;
mod shape;
mod stale;
#[cfg(test)]
mod tests;
mod words;
mod write;

use std::{borrow::Cow, path::Path};

pub use apply::Applied;
pub use damage::is_wreckage;
pub use diff::{Change, ChangeKind, FieldChange, summarise};
pub use edit::{Edit, Mark, Patch};
pub use goalposts::Goalposts;
pub use graph::{Graph, show_cycle};
pub use ids::{Card, FeatureId, TaskId};
pub use import::additions;
pub use layout::{Group, Layout, NODE_HEIGHT, NODE_WIDTH, Point};
pub use lint::{LintCode, Problem, Severity};
pub use locate::{DEFAULT_PATH, locate};
use model::Entries;
pub use model::{Feature, Moscow, Plan, Task};
pub use prd::{Form, Part, Section, Topic};
use serde_json::json;
use shape::Shape;
pub use stale::Trace;

use crate::{
    base::{Code, Error, Result, files},
    json::{self, Document, Node, Syntax},
};

/// A plan together with the exact text that it was read from.
#[derive(Clone, Debug)]
pub struct PlanFile {
    document: Document,
    plan: Plan,
    tasks: Entries,
    features: Entries,
}

impl PlanFile {
    /// `None` when there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        files::read(path, json::MAX_BYTES)?.map(|bytes| Self::parse(&name, bytes)).transpose()
    }

    /// Any JSON opens. What is not JSON is `PlanDamaged`, with its line and column.
    pub fn parse(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Document::parse(name, bytes, Syntax::Strict).map(Self::of).map_err(|error| {
            match error.code {
                Code::Invalid => Error { code: Code::PlanDamaged, ..error },
                _ => error,
            }
        })
    }

    /// An empty plan in P0G's schema.
    pub fn new(name: &str, project: &str) -> Result<Self> {
        let empty = json!({
            "project": {"name": project, "version": "0.1.0", "status": "needs_context"},
            "vision": {
                "elevator_pitch": "",
                "problem_statement": "",
                "target_users": [],
                "success_metrics": [],
            },
            "features": [],
            "tasks": [],
        });
        Document::new(name, &empty).map(Self::of)
    }

    fn of(document: Document) -> Self {
        let (plan, tasks, features) = read::read(&document);
        Self { document, plan, tasks, features }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// What to write to the file.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        self.document.bytes()
    }

    /// Whether the file has a list of tasks that Ballast knows, even an empty one.
    pub fn has_task_list(&self) -> bool {
        self.tasks.container.is_some() || !self.plan.tasks.is_empty()
    }

    /// A task or a feature as the file has it.
    pub fn entry(&self, card: &Card) -> Option<Node<'_>> {
        let position = match card {
            Card::Task(id) => self.plan.position(id),
            Card::Feature(id) => self.plan.feature_position(id),
        };
        Some(self.document.node(self.entries(card).nodes[position?]))
    }

    /// Every feature, then every task, each with its place in the file.
    fn cards(&self) -> impl Iterator<Item = (Card, Node<'_>)> {
        let features = self.plan.features.iter().map(|feature| Card::Feature(feature.id.clone()));
        let tasks = self.plan.tasks.iter().map(|task| Card::Task(task.id.clone()));
        let nodes = self.features.nodes.iter().chain(&self.tasks.nodes);
        features.chain(tasks).zip(nodes.map(|id| self.document.node(*id)))
    }

    /// Those of the same kind as `card`.
    fn entries(&self, card: &Card) -> &Entries {
        match card {
            Card::Task(_) => &self.tasks,
            Card::Feature(_) => &self.features,
        }
    }

    fn shape(&self) -> Shape<'_> {
        Shape::of(self.document.root())
    }
}
