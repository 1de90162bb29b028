//! The task graph, laid out and joined with where each task stands.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Result,
    plan::{FeatureId, Graph, Group, Layout, NODE_HEIGHT, NODE_WIDTH, Plan, Point, TaskId},
    project::{TaskStatus, Workspace},
    proof::TaskState,
};

/// Counting what a task holds up walks the graph, so it is done for only so many.
const MOST_COUNTED: usize = 200;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct GraphQuery {
    /// Only this feature's tasks.
    pub feature: Option<FeatureId>,
    /// Only this task, what it waits for, and what waits for it.
    pub focus: Option<TaskId>,
    /// How many steps from `focus`, each way. Without it, all of them.
    pub depth: Option<u32>,
}

/// Positions follow from the tasks and their dependencies alone, so progress moves nothing.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanGraph {
    /// In the plan's order.
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    pub groups: Vec<Group>,
    /// The longest chain of open tasks in the whole plan, first to last.
    pub critical_path: Vec<TaskId>,
    pub width: i32,
    pub height: i32,
    pub node_width: i32,
    pub node_height: i32,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct GraphNode {
    #[serde(flatten)]
    pub task: TaskStatus,
    /// Its top left corner.
    pub at: Point,
    /// All of them, shown or not.
    pub depends_on: Vec<TaskId>,
    pub critical: bool,
    /// It waits, directly or not, for a task that is blocked.
    pub held_up: bool,
    /// For a blocked task, how many open ones wait for it.
    pub holds_up: Option<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct GraphEdge {
    /// The dependency. The edge leaves the middle of its right side.
    pub from: TaskId,
    /// The task that waits. The edge enters the middle of its left side.
    pub to: TaskId,
    /// Points on the way that keep it clear of other tasks.
    pub via: Vec<Point>,
    pub critical: bool,
    /// It passes on the wait for a blocked task.
    pub held_up: bool,
}

impl Workspace {
    pub fn graph(&self, query: &GraphQuery) -> Result<PlanGraph> {
        let situation = self.last_good_situation()?;
        let (plan, standings) =
            (situation.plan(), situation.standings_on(self.tree_for(&situation)?));
        let graph = Graph::of(plan);
        let shown = shown(plan, &graph, query)?;
        let mut layout = Layout::of(plan, |task| shown[task]);
        layout.nodes.sort_unstable_by_key(|(task, _)| *task);

        let is_open = |task: usize| standings.is_open(&standings.tasks[task]);
        let is_blocked =
            |task: usize| is_open(task) && standings.tasks[task].state == TaskState::Blocked;
        let blocked: Vec<_> = (0..plan.tasks.len()).filter(|task| is_blocked(*task)).collect();
        let held: HashSet<_> = graph.held_up_by(&blocked, is_open).into_iter().collect();
        let counted = blocked.iter().take(MOST_COUNTED);
        let counts: HashMap<_, _> =
            counted.map(|task| (*task, graph.held_up_by(&[*task], is_open).len())).collect();
        let path = graph.critical_path(is_open);
        let step: HashMap<usize, usize> = path.iter().copied().zip(0..).collect();
        let id = |task: usize| plan.tasks[task].id.clone();

        let nodes = layout.nodes.into_iter().map(|(task, at)| GraphNode {
            task: TaskStatus::of(&standings, &standings.tasks[task]),
            at,
            depends_on: plan.tasks[task].depends_on.clone(),
            critical: step.contains_key(&task),
            held_up: held.contains(&task),
            holds_up: counts.get(&task).copied(),
        });
        let edges = layout.edges.into_iter().map(|edge| GraphEdge {
            from: id(edge.from),
            to: id(edge.to),
            critical: step.get(&edge.from).is_some_and(|step| path.get(step + 1) == Some(&edge.to)),
            held_up: held.contains(&edge.to)
                && (is_blocked(edge.from) || held.contains(&edge.from)),
            via: edge.via,
        });
        Ok(PlanGraph {
            nodes: nodes.collect(),
            edges: edges.collect(),
            groups: layout.groups,
            critical_path: path.iter().copied().map(id).collect(),
            width: layout.width,
            height: layout.height,
            node_width: NODE_WIDTH,
            node_height: NODE_HEIGHT,
        })
    }

    /// Every open task that cannot start until this one is done.
    pub fn held_up_by(&self, task: &str) -> Result<Vec<TaskId>> {
        let situation = self.last_good_situation()?;
        let (plan, standings) = (situation.plan(), situation.standings());
        let task: Vec<_> = plan.position(&plan.require_task(task)?.id).into_iter().collect();
        let held =
            Graph::of(plan).held_up_by(&task, |task| standings.is_open(&standings.tasks[task]));
        Ok(held.into_iter().map(|task| plan.tasks[task].id.clone()).collect())
    }
}

fn shown(plan: &Plan, graph: &Graph, query: &GraphQuery) -> Result<Vec<bool>> {
    let mut shown = vec![query.focus.is_none(); plan.tasks.len()];
    if let Some(focus) = &query.focus {
        let focus = plan.position(&plan.require_task(focus)?.id);
        let needs = |task: usize| {
            plan.tasks[task].depends_on.iter().filter_map(|id| plan.position(id)).collect()
        };
        let directions: [&dyn Fn(usize) -> Vec<usize>; 2] =
            [&needs, &|task| graph.dependents(task)];
        for neighbours in directions {
            let mut seen: HashSet<_> = focus.into_iter().collect();
            let mut edge: Vec<_> = focus.into_iter().collect();
            for _ in 0..query
                .depth
                .map_or(plan.tasks.len(), |depth| plan.tasks.len().min(depth as usize))
            {
                edge = edge
                    .into_iter()
                    .flat_map(neighbours)
                    .filter(|task| seen.insert(*task))
                    .collect();
            }
            seen.into_iter().for_each(|task| shown[task] = true);
        }
    }
    if let Some(feature) = &query.feature {
        let feature = &plan.require_feature(feature)?.id;
        shown
            .iter_mut()
            .zip(&plan.tasks)
            .for_each(|(shown, task)| *shown &= task.feature.as_ref() == Some(feature));
    }
    Ok(shown)
}
