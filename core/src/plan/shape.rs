//! Finds the tasks and the features in a file.

use super::words::{self, FEATURE_LISTS, Field, Fields, GROUP_LISTS, PHASES, TASK_LISTS, same};
use crate::json::{Kind, Node};

#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    /// The root, or what a `prd` wrapper holds.
    pub body: Node<'a>,
    pub tasks: Option<Node<'a>>,
    pub features: Option<Node<'a>>,
    /// Phases or the like, each with tasks inside it. They are read as features.
    pub groups: Option<Node<'a>>,
}

impl<'a> Shape<'a> {
    pub fn of(root: Node<'a>) -> Self {
        let unwrapped = Self::of_body(root);
        match words::find(root, &["prd"]).filter(|inner| inner.is_container()) {
            Some(inner) if unwrapped.tasks.or(unwrapped.groups).is_none() => Self::of_body(inner),
            _ => unwrapped,
        }
    }

    fn of_body(body: Node<'a>) -> Self {
        if body.kind() == Kind::Array {
            return Self { body, tasks: Some(body), features: None, groups: None };
        }
        let lists: Vec<_> = lists_in(body, TASK_LISTS).collect();
        let is_own = |list: &Node| list.key().is_some_and(|key| same(&key, "tasks"));
        let has_own = lists.iter().any(is_own);
        // Discovery writes `user_stories` as requirements, before there are tasks and beside them.
        let holds_work = |list: &Node| {
            let requirements = has_own || list.key().is_some_and(|key| key == "user_stories");
            is_own(list) || !requirements || has_done_marks(*list, !has_own && !is_phased(body))
        };
        let mut lists = lists.iter().copied().filter(holds_work);
        let filled = lists.clone().find(|list| entries(*list).next().is_some());
        let holds_tasks = |group| group_tasks(group).is_some_and(|l| entries(l).next().is_some());
        let groups = lists_in(body, GROUP_LISTS).filter(|_| filled.is_none()).find(|groups| {
            entries(*groups).any(holds_tasks)
                && !(is_feature_list(*groups) && has_done_marks(*groups, false))
        });
        let features_as_tasks =
            || lists_in(body, &["features"]).find(|list| has_done_marks(*list, !is_phased(body)));
        let tasks = filled.or_else(|| lists.next()).or_else(features_as_tasks);
        let tasks = tasks.filter(|_| groups.is_none());
        let taken = tasks.or(groups).map(Node::id);
        let features = lists_in(body, FEATURE_LISTS).find(|list| Some(list.id()) != taken);
        Self { body, tasks, features, groups }
    }

    /// The `project` object, where the name and the status are not at the top.
    pub fn project(&self) -> Option<Node<'a>> {
        project(self.body)
    }

    /// The status that holds the project's phase.
    pub fn phase(&self) -> Option<Node<'a>> {
        status(self.body).filter(|status| {
            status.as_str().is_some_and(|word| PHASES.iter().any(|phase| same(phase, &word)))
        })
    }
}

fn project(body: Node) -> Option<Node> {
    words::find(body, &["project"]).filter(|project| project.kind() == Kind::Object)
}

fn status(body: Node) -> Option<Node> {
    project(body).into_iter().chain([body]).find_map(|object| words::find(object, &["status"]))
}

/// Whether it follows P0G's phases, in which features come before tasks and are not tasks.
fn is_phased(body: Node) -> bool {
    let named = project(body).or_else(|| words::find(body, &["project_name"]));
    named.is_some() && status(body).is_some()
}

fn is_feature_list(list: Node) -> bool {
    list.key().is_some_and(|key| same(&key, "features"))
}

fn has_done_marks(list: Node, status_counts: bool) -> bool {
    entries(list).map(Fields::of).any(|fields| {
        fields.flag(Field::Done).is_some() || (status_counts && fields.status().is_some())
    })
}

/// Lists, and maps from id to entry.
fn lists_in<'a>(object: Node<'a>, keys: &[&str]) -> impl Iterator<Item = Node<'a>> {
    words::find_all(object, keys).filter(|list| {
        list.kind() == Kind::Array
            || (list.kind() == Kind::Object && list.children().all(|e| e.kind() == Kind::Object))
    })
}

/// The entries of a list or a map. A writer that marks by index can leave `null` among them.
pub(super) fn entries(list: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    list.children().filter(|entry| entry.kind() == Kind::Object)
}

pub(super) fn group_tasks(group: Node) -> Option<Node> {
    let lists: Vec<_> = lists_in(group, TASK_LISTS).chain(lists_in(group, &["features"])).collect();
    lists.iter().find(|list| entries(**list).next().is_some()).or(lists.first()).copied()
}
