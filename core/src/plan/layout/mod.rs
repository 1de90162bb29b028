//! Where to draw each task.
//!
//! Tasks that are joined by dependencies are layered from left to right. The others, which in most
//! plans is all of them, stand in a grid for each feature. These blocks are packed to a screen's shape.

mod folding;
mod layers;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use serde::Serialize;
use ts_rs::TS;

use super::Plan;

pub const NODE_WIDTH: i32 = 196;
pub const NODE_HEIGHT: i32 = 64;
const GAP: i32 = 16;
/// Between layers, where the edges run.
const LAYER_GAP: i32 = 44;
const BLOCK_GAP: i32 = 32;
/// Room for a group's title.
const HEADER: i32 = 40;
const SMALL_GROUP: i32 = 8;
/// So many ids with one stem make a group.
const LEAST_ALIKE: usize = 3;
/// Width to height.
const ASPECT: f64 = 1.6;

/// The two ends of an edge.
type Pair = (usize, usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "GraphPoint")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// Tasks are named by their position in the plan.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// Each task's top left corner.
    pub nodes: Vec<(usize, Point)>,
    pub edges: Vec<Route>,
    pub groups: Vec<Group>,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// The dependency. The edge leaves the middle of its right side.
    pub from: usize,
    /// The task that waits. The edge enters the middle of its left side.
    pub to: usize,
    /// Points on the way that keep it clear of other tasks.
    pub via: Vec<Point>,
}

/// The frame around tasks that belong together and have no edges.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "GraphGroup")]
pub struct Group {
    pub title: String,
    pub at: Point,
    pub width: i32,
    pub height: i32,
}

impl Layout {
    /// Lays out the tasks for which `shown` holds. The same plan always gives the same layout.
    pub fn of(plan: &Plan, shown: impl Fn(usize) -> bool) -> Self {
        let tasks: Vec<_> = (0..plan.tasks.len()).filter(|task| shown(*task)).collect();
        let needs = |to: usize| {
            let from = plan.tasks[to].depends_on.iter().filter_map(|id| plan.position(id));
            from.filter(|from| shown(*from)).map(move |from| (from, to))
        };
        let edges: Vec<_> = tasks.iter().copied().flat_map(needs).collect();
        let mut sets = UnionFind::new(plan.tasks.len());
        for (from, to) in &edges {
            sets.union(*from, *to);
        }
        let mut joined: BTreeMap<usize, (Vec<usize>, Vec<Pair>)> = BTreeMap::new();
        for edge in edges {
            joined.entry(sets.find_mut(edge.0)).or_default().1.push(edge);
        }
        let mut loose: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for task in tasks {
            let feature =
                plan.tasks[task].feature.as_ref().and_then(|id| plan.feature_position(id));
            match joined.get_mut(&sets.find_mut(task)) {
                Some((members, _)) => members.push(task),
                None => loose.entry(feature.unwrap_or(usize::MAX)).or_default().push(task),
            }
        }
        let mut joined: Vec<_> = joined.into_values().collect();
        joined.sort_by_key(|(members, _)| members[0]);
        let has_edges = !joined.is_empty();
        let layered = joined.iter().map(|(members, edges)| layers::layered(members, edges));
        let grids = loose.iter().flat_map(|(feature, tasks)| match plan.features.get(*feature) {
            Some(feature) => vec![grid(tasks, &feature.title)],
            None if !plan.features.is_empty() => vec![grid(tasks, "No feature")],
            None if has_edges => vec![grid(tasks, "No dependencies")],
            None => grids_by_stem(plan, tasks),
        });
        pack(layered.chain(grids).collect())
    }

    fn add(&mut self, mut block: Self, at: Point) {
        let corners = block.nodes.iter_mut().map(|(_, corner)| corner);
        let bends = block.edges.iter_mut().flat_map(|edge| &mut edge.via);
        for point in corners.chain(bends).chain(block.groups.iter_mut().map(|group| &mut group.at))
        {
            *point = Point { x: point.x + at.x, y: point.y + at.y };
        }
        self.nodes.extend(block.nodes);
        self.edges.extend(block.edges);
        self.groups.extend(block.groups);
        self.width = self.width.max(at.x + block.width);
        self.height = self.height.max(at.y + block.height);
    }
}

/// A plan with neither features nor edges often sorts its tasks by id: `setup-001`, `ui-001`.
fn grids_by_stem(plan: &Plan, tasks: &[usize]) -> Vec<Layout> {
    let mut stems: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
    for task in tasks {
        let stem = plan.tasks[*task].id.as_str().rsplit_once('-').map(|(stem, _)| stem);
        stems.entry(stem).or_default().push(*task);
    }
    let (mut groups, rest): (Vec<_>, Vec<_>) =
        stems.into_iter().partition(|(stem, tasks)| stem.is_some() && tasks.len() >= LEAST_ALIKE);
    if groups.len() < 2 {
        return vec![grid(tasks, "Tasks")];
    }
    groups.sort_by_key(|(_, tasks)| tasks[0]);
    let mut rest: Vec<_> = rest.into_iter().flat_map(|(_, tasks)| tasks).collect();
    rest.sort_unstable();
    groups.extend((!rest.is_empty()).then_some((None, rest)));
    groups.iter().map(|(stem, tasks)| grid(tasks, stem.unwrap_or("Other"))).collect()
}

fn grid(tasks: &[usize], title: &str) -> Layout {
    let (across, down) = (NODE_WIDTH + GAP, NODE_HEIGHT + GAP);
    let count = tasks.len() as i32;
    let fitting = (f64::from(count * down) * ASPECT / f64::from(across)).sqrt().round() as i32;
    // Small groups are two tasks high, so that they line up with each other.
    let columns = fitting.max(((count + 1) / 2).min(SMALL_GROUP / 2));
    let corner =
        |index| Point { x: GAP + index % columns * across, y: HEADER + index / columns * down };
    let (width, height) = (GAP + columns * across, HEADER + (count + columns - 1) / columns * down);
    Layout {
        nodes: tasks.iter().copied().zip((0..).map(corner)).collect(),
        edges: Vec::new(),
        groups: vec![Group { title: title.to_owned(), at: Point::default(), width, height }],
        width,
        height,
    }
}

/// Puts blocks in rows, in their order, at the width that fits a screen best.
fn pack(blocks: Vec<Layout>) -> Layout {
    let area =
        |block: &Layout| f64::from(block.width + BLOCK_GAP) * f64::from(block.height + BLOCK_GAP);
    let ideal = (blocks.iter().map(area).sum::<f64>() * ASPECT).sqrt();
    let widest = blocks.iter().map(|block| block.width).max().unwrap_or(0);
    let limits = [0.8, 0.9, 1.0, 1.15, 1.3, 1.5].map(|share| widest.max((ideal * share) as i32));
    let packings = limits.into_iter().map(|limit| rows(&blocks, limit));
    let best = packings.min_by_key(|(_, end)| end.x.max((f64::from(end.y) * ASPECT) as i32));
    let mut whole = Layout::default();
    for (block, at) in blocks.into_iter().zip(best.unwrap_or_default().0) {
        whole.add(block, at);
    }
    whole
}

/// Each block's corner in rows no wider than `limit`, and the far corner of them all.
fn rows(blocks: &[Layout], limit: i32) -> (Vec<Point>, Point) {
    let (mut corners, mut at, mut end) = (Vec::new(), Point::default(), Point::default());
    for block in blocks {
        if at.x + block.width > limit {
            at = Point { x: 0, y: end.y + BLOCK_GAP };
        }
        corners.push(at);
        end = Point { x: end.x.max(at.x + block.width), y: end.y.max(at.y + block.height) };
        at.x += block.width + BLOCK_GAP;
    }
    (corners, end)
}
