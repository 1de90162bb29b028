//! What waits for what.
//!
//! A task waits for its dependencies, and for every task of the features that its own feature depends
//! on. To keep that linear, each feature is two nodes: its start, which its tasks wait for, and its
//! end, which waits for its tasks.

use std::collections::{HashMap, HashSet, VecDeque};

use petgraph::{
    Direction::{Incoming, Outgoing},
    algo::kosaraju_scc,
    graph::{DiGraph, NodeIndex},
};

use super::{Card, Plan};

/// Tasks are named by their position in the plan. A dependency that does not exist is left out.
pub struct Graph<'a> {
    plan: &'a Plan,
    /// From what waits to what it waits for.
    waits: DiGraph<(), ()>,
    /// Each task waits only for earlier ones, as in most plans, so there is no cycle to look for.
    in_order: bool,
}

impl<'a> Graph<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let mut waits = DiGraph::default();
        for _ in 0..plan.tasks.len() + 2 * plan.features.len() {
            waits.add_node(());
        }
        let start = |feature: usize| plan.tasks.len() + 2 * feature;
        let mut wait = |a, b| waits.add_edge(NodeIndex::new(a), NodeIndex::new(b), ());
        let mut in_order = plan.features.iter().all(|feature| feature.depends_on.is_empty());
        for (position, task) in plan.tasks.iter().enumerate() {
            for needed in task.depends_on.iter().filter_map(|id| plan.position(id)) {
                wait(position, needed);
                in_order &= needed < position;
            }
            if let Some(feature) = task.feature.as_ref().and_then(|id| plan.feature_position(id)) {
                wait(position, start(feature));
                wait(start(feature) + 1, position);
            }
        }
        for (position, feature) in plan.features.iter().enumerate() {
            wait(start(position) + 1, start(position));
            for needed in feature.depends_on.iter().filter_map(|id| plan.feature_position(id)) {
                wait(start(position), start(needed) + 1);
            }
        }
        Self { plan, waits, in_order }
    }

    fn card(&self, node: NodeIndex) -> Card {
        match node.index().checked_sub(self.plan.tasks.len()) {
            None => Card::Task(self.plan.tasks[node.index()].id.clone()),
            Some(rest) => Card::Feature(self.plan.features[rest / 2].id.clone()),
        }
    }

    fn is_task(&self, node: NodeIndex) -> bool {
        node.index() < self.plan.tasks.len()
    }

    /// The sets of nodes that all wait for each other.
    fn knots(&self) -> Vec<HashSet<NodeIndex>> {
        let mut knots = if self.in_order { Vec::new() } else { kosaraju_scc(&self.waits) };
        knots.retain(|knot| knot.len() > 1 || self.waits.contains_edge(knot[0], knot[0]));
        knots.sort_by_key(|knot| knot.iter().min().copied());
        knots.into_iter().map(HashSet::from_iter).collect()
    }

    /// One cycle from each knot. Each card waits for the next, and the last for the first.
    pub fn cycles(&self) -> Vec<Vec<Card>> {
        let first = |knot: &HashSet<NodeIndex>| {
            let from = *knot.iter().min()?;
            self.cycle(knot, from, self.waits.neighbors(from))
        };
        self.knots().iter().filter_map(first).collect()
    }

    /// A cycle through a dependency that was in none `before`.
    pub(super) fn new_cycle(&self, before: &Plan) -> Option<Vec<Card>> {
        let knots = self.knots();
        if knots.is_empty() {
            return None;
        }
        let before = Graph::of(before);
        let name = |graph: &Graph, (a, b)| (graph.card(a), graph.card(b));
        let known = before.knots();
        let known = known.iter().flat_map(|knot| before.edges_within(knot));
        let known: HashSet<_> = known.map(|edge| name(&before, edge)).collect();
        knots.iter().find_map(|knot| {
            let new = self.edges_within(knot).filter(|edge| !known.contains(&name(self, *edge)));
            let (from, to) = new.min()?;
            self.cycle(knot, from, [to])
        })
    }

    fn edges_within(
        &self,
        knot: &HashSet<NodeIndex>,
    ) -> impl Iterator<Item = (NodeIndex, NodeIndex)> {
        let edges = knot.iter().flat_map(|a| self.waits.neighbors(*a).map(|b| (*a, b)));
        edges.filter(|(_, b)| knot.contains(b))
    }

    /// The shortest way from `from` back to itself that starts with one of `first`.
    fn cycle(
        &self,
        knot: &HashSet<NodeIndex>,
        from: NodeIndex,
        first: impl IntoIterator<Item = NodeIndex>,
    ) -> Option<Vec<Card>> {
        let mut queue: VecDeque<_> = first.into_iter().map(|next| (from, next)).collect();
        let mut came_from = HashMap::new();
        while !came_from.contains_key(&from) {
            let (previous, node) = queue.pop_front()?;
            if knot.contains(&node) && !came_from.contains_key(&node) {
                came_from.insert(node, previous);
                queue.extend(self.waits.neighbors(node).map(|next| (node, next)));
            }
        }
        let back = std::iter::successors(came_from.get(&from), |node| came_from.get(node));
        let mut cards: Vec<_> = back.take_while(|n| **n != from).map(|n| self.card(*n)).collect();
        cards.push(self.card(from));
        cards.reverse();
        cards.dedup();
        if cards.len() > 1 && cards.first() == cards.last() {
            cards.pop();
        }
        Some(cards)
    }

    /// The tasks that name this one as a dependency, in the plan's order.
    pub fn dependents(&self, task: usize) -> Vec<usize> {
        let waiting = self.waits.neighbors_directed(NodeIndex::new(task), Incoming);
        let mut tasks: Vec<_> =
            waiting.filter(|n| self.is_task(*n)).map(NodeIndex::index).collect();
        tasks.sort_unstable();
        tasks
    }

    /// Every open task that cannot start until one of `tasks` is done, in the plan's order. A task that
    /// is not open passes no waiting on.
    pub fn held_up_by(&self, tasks: &[usize], is_open: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut stack: Vec<_> = tasks.iter().copied().map(NodeIndex::new).collect();
        let mut seen = vec![false; self.waits.node_count()];
        while let Some(node) = stack.pop() {
            for waiting in self.waits.neighbors_directed(node, Incoming) {
                let open = !self.is_task(waiting) || is_open(waiting.index());
                if open && !std::mem::replace(&mut seen[waiting.index()], true) {
                    stack.push(waiting);
                }
            }
        }
        (0..self.plan.tasks.len()).filter(|task| seen[*task]).collect()
    }

    /// The longest chain of open tasks, first to last. Empty when no open task waits for another.
    pub fn critical_path(&self, is_open: impl Fn(usize) -> bool) -> Vec<usize> {
        // For each node reached so far: the tasks in the longest chain to it, and the node before it.
        let mut chains: Vec<Option<(usize, Option<NodeIndex>)>> =
            vec![None; self.waits.node_count()];
        for node in kosaraju_scc(&self.waits).into_iter().flatten() {
            if self.is_task(node) && !is_open(node.index()) {
                continue;
            }
            let before = self.waits.neighbors_directed(node, Outgoing);
            let before = before.filter_map(|other| Some((chains[other.index()]?.0, other)));
            let longest = before.max_by_key(|(length, other)| (*length, std::cmp::Reverse(*other)));
            let length = longest.map_or(0, |(length, _)| length) + usize::from(self.is_task(node));
            chains[node.index()] = Some((length, longest.map(|(_, other)| other)));
        }
        let length = |task: &usize| chains[*task].map_or(0, |(length, _)| length);
        let last = (0..self.plan.tasks.len()).rev().max_by_key(length).filter(|t| length(t) > 1);
        let back = std::iter::successors(last.map(NodeIndex::new), |node| chains[node.index()]?.1);
        let mut path: Vec<_> = back.filter(|n| self.is_task(*n)).map(NodeIndex::index).collect();
        path.reverse();
        path
    }
}

/// `1 → 2 → feature F-3 → 1`, where each waits for the next.
pub fn show_cycle(cycle: &[Card]) -> String {
    const MOST: usize = 30;
    let name = |card: &Card| match card {
        Card::Task(id) => id.to_string(),
        Card::Feature(_) => card.to_string(),
    };
    let mut names: Vec<_> = cycle.iter().take(MOST).map(name).collect();
    names.extend((cycle.len() > MOST).then(|| format!("{} more", cycle.len() - MOST)));
    names.extend(cycle.first().map(name));
    names.join(" → ")
}
