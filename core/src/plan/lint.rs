//! What is wrong with a plan. An error stops the loop or misleads it; a warning is worth a look.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use ts_rs::TS;

use super::{
    Card, Graph, Moscow, PlanFile, Task,
    ids::read_id,
    read::{filled, own_id},
    shape::{entries, group_tasks},
    show_cycle,
    words::{self, Field, Fields, Status},
};
use crate::{
    base::text,
    json::{Kind, Node, show_path},
    shell,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "LintSeverity")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LintCode {
    DamagedPlan,
    DuplicateId,
    MissingDependency,
    UnknownFeature,
    Cycle,
    InvalidCheck,
    MissingField,
    InvalidField,
    NoTasks,
    MissingId,
    TaskWithoutFeature,
    FeatureWithoutTasks,
    PriorityInversion,
    DoneMarksDisagree,
    UnknownMark,
    CheckNeverFails,
    DuplicateKey,
    StrayEntry,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "LintProblem")]
pub struct Problem {
    pub severity: Severity,
    pub code: LintCode,
    pub message: String,
    pub card: Option<Card>,
}

impl Problem {
    pub fn new(code: LintCode, card: Option<Card>, message: String) -> Self {
        use LintCode::*;
        let severity = match code {
            DamagedPlan | DuplicateId | MissingDependency | UnknownFeature | Cycle
            | InvalidCheck | MissingField => Severity::Error,
            _ => Severity::Warning,
        };
        Self { severity, code, message, card }
    }
}

impl std::fmt::Display for LintCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// What P0G's schema requires of every task.
const REQUIRED: [Field; 7] = [
    Field::Id,
    Field::Feature,
    Field::Description,
    Field::Type,
    Field::Done,
    Field::Dependencies,
    Field::Check,
];
const TYPES: [&str; 5] = ["create", "modify", "delete", "configure", "test"];

impl PlanFile {
    /// Errors first, each kind in the plan's order.
    pub fn lint(&self) -> Vec<Problem> {
        let mut lint = Lint { file: self, is_p0g: self.is_p0g(), problems: Vec::new() };
        lint.whole_file();
        let named = self.tasks.samples[Field::Id as usize].is_some();
        for (card, node) in self.cards() {
            lint.entry(&card, node, named);
        }
        lint.features();
        self.plan.tasks.iter().for_each(|task| lint.references(task));
        lint.checks();
        for cycle in Graph::of(&self.plan).cycles() {
            let message = format!("These wait for each other: {}.", show_cycle(&cycle));
            lint.problems.push(Problem::new(LintCode::Cycle, cycle.into_iter().next(), message));
        }
        lint.problems.sort_by_key(|problem| problem.severity);
        lint.problems
    }
}

struct Lint<'a> {
    file: &'a PlanFile,
    is_p0g: bool,
    problems: Vec<Problem>,
}

impl Lint<'_> {
    /// `predicate` completes a sentence whose subject is the card.
    fn report(&mut self, code: LintCode, card: &Card, predicate: impl AsRef<str>) {
        let message = format!("{} {}.", card.capitalised(), predicate.as_ref());
        self.problems.push(Problem::new(code, Some(card.clone()), message));
    }

    fn report_file(&mut self, code: LintCode, predicate: impl AsRef<str>) {
        let message = format!("{} {}.", self.file.document.name(), predicate.as_ref());
        self.problems.push(Problem::new(code, None, message));
    }

    fn whole_file(&mut self) {
        let (file, shape) = (self.file, self.file.shape());
        if file.is_one_task() {
            self.report_file(LintCode::DamagedPlan, "holds a single task in place of a plan");
        } else if !file.has_task_list() {
            self.report_file(LintCode::NoTasks, "has no list of tasks that Ballast recognises");
        }
        let unnamed = |(card, node): (Card, Node)| {
            matches!(card, Card::Task(_)) && own_id(node, &Fields::of(node)).is_none()
        };
        if file.tasks.samples[Field::Id as usize].is_none() && file.cards().any(unnamed) {
            let predicate = "gives its tasks no ids, so they are named after their titles";
            self.report_file(LintCode::MissingId, predicate);
        }
        let nested = shape.groups.into_iter().flat_map(entries).filter_map(group_tasks);
        for list in [shape.tasks, shape.features, shape.groups].into_iter().flatten().chain(nested)
        {
            let mut strays = list.children().filter(|entry| entry.kind() != Kind::Object);
            if let Some(first) = strays.next() {
                let (place, more) = (show_path(&first.path()), strays.count());
                let more = if more == 0 { String::new() } else { format!(" and {more} more") };
                let predicate = format!(
                    "has entries that are not objects, and so are passed over: {place}{more}"
                );
                self.report_file(LintCode::StrayEntry, predicate);
            }
        }
        if let Some(key) = repeated_key(shape.body) {
            self.report_file(
                LintCode::DuplicateKey,
                format!("has `{key}` twice; the last one counts"),
            );
        }
    }

    fn entry(&mut self, card: &Card, node: Node, others_named: bool) {
        let (fields, is_task) = (Fields::of(node), matches!(card, Card::Task(_)));
        match own_id(node, &fields) {
            Some(id) if id != card.id() => {
                let message = format!(
                    "More than one {} has the id {id}; this one is known as {}.",
                    card.noun(),
                    card.id()
                );
                self.problems.push(Problem::new(
                    LintCode::DuplicateId,
                    Some(card.clone()),
                    message,
                ));
            }
            None if !is_task || others_named => {
                self.report(LintCode::MissingId, card, "has no id, so it is named after its title");
            }
            _ => {}
        }
        if let Some(key) = repeated_key(node) {
            self.report(
                LintCode::DuplicateKey,
                card,
                format!("has `{key}` twice; the last one counts"),
            );
        }
        if is_task {
            self.marks(card, node, &fields);
        }
        if is_task && self.is_p0g {
            self.required_fields(card, &fields);
        }
    }

    fn marks(&mut self, card: &Card, node: Node, fields: &Fields) {
        let quoted = |node: Node| {
            format!("`{}: {}`", node.key().unwrap_or_default(), text::line(node.raw(), 40))
        };
        let is_done = |node: Node| {
            node.key().and_then(|key| Field::of(&key)).is_some_and(|(f, _)| f == Field::Done)
        };
        let flags = node.children().filter(|mark| is_done(*mark));
        let flags = flags.filter_map(|mark| Some((mark, words::flag(mark)?)));
        let status = fields.get(Field::Status).zip(fields.status().map(|s| s == Status::Done));
        // Some loops set `passes` on a skipped task so as to move past it.
        let status = status.filter(|_| fields.status() != Some(Status::Skipped));
        if let Some((counting, done)) = fields.get(Field::Done).zip(fields.flag(Field::Done))
            && let Some((other, _)) = flags.chain(status).find(|(_, says)| *says != done)
        {
            let predicate =
                format!("has {} beside {}; the first counts", quoted(counting), quoted(other));
            self.report(LintCode::DoneMarksDisagree, card, predicate);
        }
        let unread = match (fields.get(Field::Done), fields.get(Field::Status)) {
            (Some(mark), _) if words::flag(mark).is_some() => None,
            (_, Some(_)) if fields.status().is_some() => None,
            (mark, status) => mark.or(status).filter(|mark| !matches!(mark.raw(), "null" | "\"\"")),
        };
        if let Some(mark) = unread {
            let predicate =
                format!("has {}, which Ballast does not know and reads as not done", quoted(mark));
            self.report(LintCode::UnknownMark, card, predicate);
        }
    }

    fn required_fields(&mut self, card: &Card, fields: &Fields) {
        let is_missing = |field: &&Field| {
            let blank = |node: Node| {
                node.kind() == Kind::Null || (node.kind() == Kind::String && filled(node).is_none())
            };
            fields.get(**field).is_none_or(blank)
        };
        let applies =
            |field: &&Field| **field != Field::Feature || !self.file.plan().features.is_empty();
        let missing: Vec<_> =
            REQUIRED.iter().filter(applies).filter(is_missing).map(|f| f.spellings()[0]).collect();
        if !missing.is_empty() {
            let predicate = format!("lacks {}, which P0G's schema requires", missing.join(", "));
            self.report(LintCode::MissingField, card, predicate);
        }
        let kind = fields.text(Field::Type);
        if !kind.is_empty() && !TYPES.iter().any(|known| words::same(known, &kind)) {
            let predicate =
                format!("has the type `{}`; P0G's are {}", text::line(&kind, 40), TYPES.join(", "));
            self.report(LintCode::InvalidField, card, predicate);
        }
        let list = fields.get(Field::Dependencies);
        if list.is_some_and(|list| list.children().any(|item| read_id(item).is_none())) {
            self.report(LintCode::InvalidField, card, "has a dependency that is not an id");
        }
    }

    fn features(&mut self) {
        let plan = &self.file.plan;
        for (feature, tasks) in plan.features.iter().zip(plan.tasks_by_feature()) {
            let card = Card::Feature(feature.id.clone());
            if tasks.is_empty() && feature.moscow != Some(Moscow::Wont) {
                self.report(LintCode::FeatureWithoutTasks, &card, "has no task");
            }
            for id in &feature.depends_on {
                let needed = plan.feature(id).map(|needed| needed.moscow);
                self.dependency(&card, feature.moscow, id.as_str(), needed);
            }
        }
    }

    fn references(&mut self, task: &Task) {
        let (plan, card) = (&self.file.plan, Card::Task(task.id.clone()));
        match &task.feature {
            None if plan.features.is_empty() => {}
            None => self.report(LintCode::TaskWithoutFeature, &card, "belongs to no feature"),
            // Where a plan lists no features, the word is only a label.
            Some(_) if plan.features.is_empty() && !self.is_p0g => {}
            Some(id) if plan.feature(id).is_none() => {
                let predicate = format!("belongs to feature {id}, which does not exist");
                self.report(LintCode::UnknownFeature, &card, predicate);
            }
            Some(_) => {}
        }
        for id in &task.depends_on {
            let needed = plan.task(id).map(|needed| plan.moscow_of(needed));
            self.dependency(&card, plan.moscow_of(task), id.as_str(), needed);
        }
    }

    /// `needed` is the priority of the card called `id`, if there is such a card.
    fn dependency(
        &mut self,
        card: &Card,
        own: Option<Moscow>,
        id: &str,
        needed: Option<Option<Moscow>>,
    ) {
        let other = || card.sibling(id);
        match (own, needed) {
            (_, None) => {
                let predicate = format!("depends on {}, which does not exist", other());
                self.report(LintCode::MissingDependency, card, predicate);
            }
            (Some(Moscow::Wont), _) | (_, Some(None | Some(Moscow::Must))) => {}
            (Some(Moscow::Must), Some(lower)) | (_, Some(lower @ Some(Moscow::Wont))) => {
                let (own, lower) = (Moscow::label(own), Moscow::label(lower));
                let predicate = format!("({own}) depends on {}, which is a {lower}", other());
                self.report(LintCode::PriorityInversion, card, predicate);
            }
            _ => {}
        }
    }

    fn checks(&mut self) {
        let plan = &self.file.plan;
        let mut faults = HashMap::new();
        for task in &plan.tasks {
            let Some(check) = task.check.as_deref() else { continue };
            if let Some((code, predicate)) = faults.entry(check).or_insert_with(|| fault(check)) {
                self.report(*code, &Card::Task(task.id.clone()), predicate);
            }
        }
        if let Some((code, predicate)) = plan.check.as_deref().and_then(fault) {
            self.report_file(code, predicate);
        }
    }
}

fn fault(check: &str) -> Option<(LintCode, String)> {
    match shell::check(check) {
        Err(cause) => {
            Some((LintCode::InvalidCheck, format!("has a check that is not valid shell: {cause}")))
        }
        Ok(()) if shell::never_fails(check) => {
            Some((LintCode::CheckNeverFails, "has a check that can never fail".to_owned()))
        }
        Ok(()) => None,
    }
}

fn repeated_key(object: Node) -> Option<String> {
    let mut seen = HashSet::new();
    object.children().filter_map(Node::key).find_map(|key| seen.replace(key)).map(Into::into)
}
