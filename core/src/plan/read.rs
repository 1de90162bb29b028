//! From a JSON document to a [`Plan`]. Reading never fails: what is not understood is left alone.

use std::collections::HashSet;

use super::{
    Feature, Moscow, Plan, Task, TaskId,
    ids::{derived_id, read_id},
    model::Entries,
    shape::{Shape, entries, group_tasks},
    words::{self, Field, Fields, Status},
};
use crate::json::{Document, Kind, Node};

/// The plan, and where its tasks and its features stand.
pub(super) fn read(document: &Document) -> (Plan, Entries, Entries) {
    let shape = Shape::of(document.root());
    let mut task_entries = Entries { container: shape.tasks.map(Node::id), ..Entries::default() };
    let container = shape.groups.or(shape.features).map(Node::id);
    let mut feature_entries = Entries { container, ..Entries::default() };

    let feature_nodes = shape.features.into_iter().chain(shape.groups).flat_map(entries);
    let features: Vec<_> =
        feature_nodes.map(|node| feature(node, &feature_entries.add(node))).collect();

    let mut placed: Vec<(Node, Option<usize>)> = Vec::new();
    placed.extend(shape.tasks.into_iter().flat_map(entries).map(|node| (node, None)));
    let first_group = shape.features.map_or(0, |list| entries(list).count());
    for (index, group) in shape.groups.into_iter().flat_map(entries).enumerate() {
        let nodes = group_tasks(group).into_iter().flat_map(entries);
        placed.extend(nodes.map(|node| (node, Some(first_group + index))));
    }
    let mut blocks = Vec::new();
    let tasks = placed.iter().enumerate().map(|(position, (node, _))| {
        let fields = task_entries.add(*node);
        blocks
            .extend(ids::<TaskId>(fields.get(Field::Blocks)).into_iter().map(|id| (position, id)));
        task(*node, &fields)
    });

    let mut plan = Plan::new(tasks.collect(), features);
    link(&mut plan, &placed, blocks);
    describe(&mut plan, &shape);
    (plan, task_entries, feature_entries)
}

impl Entries {
    fn add<'a>(&mut self, entry: Node<'a>) -> Fields<'a> {
        let fields = Fields::of(entry);
        for (sample, node) in self.samples.iter_mut().zip(fields.all()) {
            *sample = sample.or(node.map(Node::id));
        }
        self.nodes.push(entry.id());
        fields
    }
}

fn task(node: Node, fields: &Fields) -> Task {
    let (title, description) = title_and_description(fields);
    let status = fields.status();
    let is = |field, word| fields.flag(field).unwrap_or(status == Some(word));
    let passed = is(Field::Done, Status::Done);
    // Some writers put the reason where the flag would be.
    let reason_as_flag = fields.flag(Field::Blocked).map_or(fields.get(Field::Blocked), |_| None);
    let reason_as_flag = reason_as_flag.and_then(filled);
    let blocked = is(Field::Blocked, Status::Blocked) || reason_as_flag.is_some();
    let reason = fields.get(Field::BlockerReason).and_then(filled).or(reason_as_flag);
    Task {
        id: own_id(node, fields).unwrap_or_else(|| derived_id(&title)).into(),
        title,
        description,
        context: texts(fields.get(Field::Context)).join("\n"),
        kind: fields.text(Field::Type),
        files: texts(fields.get(Field::Files)),
        feature: fields.get(Field::Feature).and_then(read_id).map(Into::into),
        depends_on: ids(fields.get(Field::Dependencies)),
        criteria: texts(criteria_node(fields)),
        check: check_node(fields).and_then(command),
        passed,
        skipped: is(Field::Skipped, Status::Skipped),
        blocked,
        blocker_reason: reason.filter(|_| blocked),
        in_progress: !passed && status == Some(Status::InProgress),
        failed: !passed && status == Some(Status::Failed),
        rank: rank(fields),
        moscow: moscow(fields),
    }
}

fn feature(node: Node, fields: &Fields) -> Feature {
    let (title, description) = title_and_description(fields);
    Feature {
        id: own_id(node, fields).unwrap_or_else(|| derived_id(&title)).into(),
        title,
        description,
        moscow: moscow(fields),
        rank: rank(fields),
        depends_on: ids(fields.get(Field::Dependencies)),
        criteria: texts(criteria_node(fields)),
    }
}

/// The id that the file gives an entry: a field, or its key in a map.
pub(super) fn own_id(node: Node, fields: &Fields) -> Option<String> {
    fields.get(Field::Id).and_then(read_id).or_else(|| node.key().map(Into::into))
}

fn title_and_description(fields: &Fields) -> (String, String) {
    let description = fields.text(Field::Description);
    match fields.get(Field::Title).and_then(filled) {
        Some(title) => (title, description),
        None => (description, String::new()),
    }
}

fn rank(fields: &Fields) -> Option<i32> {
    let priority = fields.get(Field::Priority)?;
    let number = priority.as_f64().or_else(|| priority.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite()).map(|number| number as i32)
}

fn moscow(fields: &Fields) -> Option<Moscow> {
    let word = |field| fields.get(field).and_then(filled);
    Moscow::from_word(&word(Field::Moscow).or_else(|| word(Field::Priority))?)
}

pub(super) fn check_node<'a>(fields: &Fields<'a>) -> Option<Node<'a>> {
    let nested = || words::find(fields.get(Field::Verification)?, words::COMMANDS);
    let check = fields.get(Field::Check);
    check.map(|check| words::find(check, words::COMMANDS).unwrap_or(check)).or_else(nested)
}

/// A `verification` that is no object says in words how to verify.
pub(super) fn criteria_node<'a>(fields: &Fields<'a>) -> Option<Node<'a>> {
    let in_words = || fields.get(Field::Verification).filter(|node| node.kind() != Kind::Object);
    fields.get(Field::Criteria).or_else(in_words)
}

/// A list of commands must all pass.
fn command(node: Node) -> Option<String> {
    if !node.is_container() {
        return filled(node);
    }
    let commands: Vec<_> = items(node).filter_map(filled).collect();
    let grouped = |command: &String| match command.contains([';', '|', '&', '#', '\n']) {
        true if commands.len() > 1 => format!("(\n{command}\n)"),
        _ => command.clone(),
    };
    Some(commands.iter().map(grouped).collect::<Vec<_>>().join(" && ")).filter(|c| !c.is_empty())
}

/// A string that is not blank.
pub(super) fn filled(node: Node) -> Option<String> {
    node.as_str().filter(|text| !text.trim().is_empty()).map(Into::into)
}

/// A list's items. PowerShell writes a list of one as that one value.
pub(super) fn items(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_list = node.kind() == Kind::Array;
    node.children().filter(move |_| is_list).chain((!is_list).then_some(node))
}

pub(super) fn item_text(item: Node) -> Option<String> {
    match item.kind() {
        Kind::Object => words::find(item, words::ITEM_TEXTS).and_then(filled).or_else(|| {
            let parts = item.children().filter_map(|part| Some((part.key()?, part)));
            let parts = parts.map(|(key, part)| (key, texts(Some(part)).join(", ")));
            let said = parts.filter(|(_, text)| !text.is_empty());
            let said: Vec<_> = said.map(|(key, text)| format!("{key}: {text}")).collect();
            (!said.is_empty()).then(|| said.join("; "))
        }),
        Kind::Number => Some(item.raw().to_owned()),
        _ => filled(item),
    }
}

fn texts(node: Option<Node>) -> Vec<String> {
    node.into_iter().flat_map(items).filter_map(item_text).collect()
}

/// A list of ids, one id, or a string of ids with commas between them.
fn ids<Id: From<String>>(node: Option<Node>) -> Vec<Id> {
    match node.and_then(Node::as_str) {
        Some(text) => {
            let ids = text.split(',').map(str::trim).filter(|id| !id.is_empty());
            ids.filter(|id| !words::same(id, "none")).map(|id| id.to_owned().into()).collect()
        }
        None => node.into_iter().flat_map(items).filter_map(read_id).map(Into::into).collect(),
    }
}

/// Spells every reference as its target is spelled, and names each target once.
fn link(plan: &mut Plan, placed: &[(Node, Option<usize>)], blocks: Vec<(usize, TaskId)>) {
    for (blocker, blocked) in blocks {
        if let Some(blocked) = plan.position(&blocked) {
            let blocker = plan.tasks[blocker].id.clone();
            plan.tasks[blocked].depends_on.push(blocker);
        }
    }
    for (position, (_, group)) in placed.iter().enumerate() {
        let mut ids = std::mem::take(&mut plan.tasks[position].depends_on);
        respell(&mut ids, |id| Some(&plan.task(id)?.id));
        let named = plan.tasks[position].feature.take();
        let known = named.as_ref().and_then(|id| plan.feature_position(id)).or(*group);
        let feature = known.map(|feature| plan.features[feature].id.clone()).or(named);
        (plan.tasks[position].depends_on, plan.tasks[position].feature) = (ids, feature);
    }
    for position in 0..plan.features.len() {
        let mut ids = std::mem::take(&mut plan.features[position].depends_on);
        respell(&mut ids, |id| Some(&plan.feature(id)?.id));
        plan.features[position].depends_on = ids;
    }
}

fn respell<'a, Id>(ids: &mut Vec<Id>, target: impl Fn(&Id) -> Option<&'a Id>)
where
    Id: AsRef<str> + Clone + Eq + std::hash::Hash + 'a,
{
    for id in ids.iter_mut().filter(|id| id.as_ref().contains('.')) {
        *id = target(id).unwrap_or(id).clone();
    }
    let is_distinct_pair = matches!(&ids[..], [first, second] if first != second);
    if ids.len() > 1 && !is_distinct_pair {
        let mut seen = HashSet::with_capacity(ids.len());
        ids.retain(|id| seen.insert(id.clone()));
    }
}

fn describe(plan: &mut Plan, shape: &Shape) {
    let find = |keys: &'static [&'static str]| {
        let objects = shape.project().into_iter().chain([shape.body]);
        objects.flat_map(move |object| words::find_all(object, keys))
    };
    plan.name = find(words::NAMES).find_map(filled).unwrap_or_default();
    plan.has_vision = find(words::VISIONS).any(says_something);
    plan.check = find(words::PROJECT_CHECKS).find_map(command);
    let gates = find(words::PROJECT_CHECK_LISTS)
        .flat_map(|list| list.children().chain((!list.is_container()).then_some(list)));
    let gate = |gate| filled(words::find(gate, words::COMMANDS).unwrap_or(gate));
    plan.check_candidates = gates.filter_map(gate).collect();
}

pub(super) fn says_something(node: Node) -> bool {
    filled(node).is_some() || node.children().any(says_something)
}
