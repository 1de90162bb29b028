//! From layers to places on the page. A long, low set of tasks is folded like lines of text.

use std::ops::Range;

use super::{
    ASPECT, BLOCK_GAP, GAP, LAYER_GAP, Layout, NODE_HEIGHT, NODE_WIDTH, Pair, Point, Route,
};

const COLUMN: i32 = NODE_WIDTH + LAYER_GAP;
const LEAST_COLUMNS: usize = 5;
/// A set is folded once it is this many times as wide as it is high.
const LONG: i32 = 4;
/// Between the edges that turn from one line to the next.
const TRACK: i32 = 6;

/// A task, or the lane of an edge that passes through a layer.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub layer: usize,
    pub middle: i32,
}

/// One line of the folded set.
struct Line {
    heights: Range<i32>,
    /// The height on the line before of each edge that turns into this one, with the edge's number.
    turns: Vec<(i32, usize)>,
    top: i32,
}

/// The first of `spots` are those of `members`. A chain is the spots of one edge, ends included.
pub(super) fn place(
    members: &[usize],
    edges: &[Pair],
    spots: &[Spot],
    chains: &[Vec<usize>],
) -> Layout {
    let layers = spots.iter().map(|spot| spot.layer + 1).max().unwrap_or(1);
    let columns = columns(layers, spots);
    let line_of = |spot: usize| spots[spot].layer / columns;
    let lines = lines(spots, chains, columns, layers.div_ceil(columns));
    let most_turns = lines.iter().map(|line| line.turns.len() as i32).max().unwrap_or(0);
    let margin = if most_turns > 0 { GAP + most_turns * TRACK } else { 0 };
    let right = margin + columns as i32 * COLUMN - LAYER_GAP;
    let left = |spot: usize| {
        let line = &lines[line_of(spot)];
        let x = margin + (spots[spot].layer % columns) as i32 * COLUMN;
        Point { x, y: line.top + spots[spot].middle - line.heights.start }
    };

    let route = |(edge, (&(from, to), chain)): (usize, (&Pair, &Vec<usize>))| {
        let mut via = Vec::new();
        for step in chain.windows(2) {
            let (before, spot) = (step[0], step[1]);
            if line_of(spot) > line_of(before) {
                // Edges keep their order through both turns, so none crosses another there.
                let line = &lines[line_of(spot)];
                let inner = line.turns.partition_point(|turn| *turn < (spots[before].middle, edge));
                let outer = (line.turns.len() - inner) as i32 * TRACK;
                let inner = (inner as i32 + 1) * TRACK;
                let (out, back) = (right + GAP + outer, margin - GAP - inner);
                let y = line.top - BLOCK_GAP / 2 - inner;
                let turns = [(out, left(before).y), (out, y), (back, y), (back, left(spot).y)];
                via.extend(turns.map(|(x, y)| Point { x, y }));
            }
            if spot >= members.len() {
                via.extend([left(spot), Point { x: left(spot).x + NODE_WIDTH, ..left(spot) }]);
            }
        }
        Route { from, to, via: without_level_points(via) }
    };
    let corner = |spot| Point { y: left(spot).y - NODE_HEIGHT / 2, ..left(spot) };
    Layout {
        nodes: members.iter().copied().zip((0..).map(corner)).collect(),
        edges: edges.iter().zip(chains).enumerate().map(route).collect(),
        groups: Vec::new(),
        width: right + margin,
        height: lines.last().map_or(0, Line::bottom),
    }
}

/// How many layers go on a line, for the whole to come near the shape of a screen.
fn columns(layers: usize, spots: &[Spot]) -> usize {
    let mut heights = vec![None; layers];
    spots.iter().for_each(|spot| widen(&mut heights[spot.layer], spot));
    let height = heights.into_iter().flatten().map(|all| all.end - all.start).max().unwrap_or(0);
    if layers <= LEAST_COLUMNS + 2 || layers as i32 * COLUMN < LONG * height {
        return layers;
    }
    let area = layers as f64 * f64::from(height + BLOCK_GAP);
    ((area * ASPECT / f64::from(COLUMN)).sqrt().ceil() as usize).clamp(LEAST_COLUMNS, layers)
}

fn widen(heights: &mut Option<Range<i32>>, spot: &Spot) {
    let (top, bottom) = (spot.middle - NODE_HEIGHT / 2, spot.middle + NODE_HEIGHT / 2);
    let old = heights.take().unwrap_or(top..bottom);
    *heights = Some(old.start.min(top)..old.end.max(bottom));
}

fn lines(spots: &[Spot], chains: &[Vec<usize>], columns: usize, count: usize) -> Vec<Line> {
    let (mut heights, mut turns) = (vec![None; count], vec![Vec::new(); count]);
    spots.iter().for_each(|spot| widen(&mut heights[spot.layer / columns], spot));
    for (edge, chain) in chains.iter().enumerate() {
        for step in chain.windows(2) {
            let (before, line) = (spots[step[0]], spots[step[1]].layer / columns);
            if line > before.layer / columns {
                turns[line].push((before.middle, edge));
            }
        }
    }
    let mut lines: Vec<Line> = Vec::new();
    for (heights, mut turns) in heights.into_iter().zip(turns) {
        turns.sort_unstable();
        let gap = BLOCK_GAP + turns.len() as i32 * TRACK;
        let top = lines.last().map_or(0, |before| before.bottom() + gap);
        lines.push(Line { heights: heights.unwrap_or_default(), turns, top });
    }
    lines
}

impl Line {
    fn bottom(&self) -> i32 {
        self.top + self.heights.end - self.heights.start
    }
}

/// Drops each point that lies on a level line between its neighbours.
fn without_level_points(points: Vec<Point>) -> Vec<Point> {
    let level = |at: usize| {
        at > 0
            && points
                .get(at - 1..=at + 1)
                .is_some_and(|three| three.iter().all(|p| p.y == three[0].y))
    };
    (0..points.len()).filter(|at| !level(*at)).map(|at| points[at]).collect()
}
