//! Sugiyama's method for one connected set of tasks: layers, then an order within each layer that
//! crosses few edges, then heights that keep edges level.

use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::{
    GAP, Layout, NODE_HEIGHT, Pair,
    folding::{Spot, place},
};

const ORDERING_SWEEPS: usize = 12;
const LEVELLING_SWEEPS: usize = 8;
/// An edge takes a lane in each layer that it passes. Once these are used up, the longest edges go
/// straight, which keeps the work linear.
const LANES_PER_TASK: usize = 8;
const LEAST_LANES: usize = 4000;
const LANE_HEIGHT: f64 = 10.0;

/// The first `tasks` nodes are tasks, and the rest are lanes.
struct Layers {
    tasks: usize,
    layer: Vec<usize>,
    /// Each node's neighbours in earlier layers, and in later ones.
    sides: [Vec<Vec<usize>>; 2],
    rows: Vec<Vec<usize>>,
}

/// `members` is sorted, and `edges` lead from a dependency to what waits for it.
pub(super) fn layered(members: &[usize], edges: &[(usize, usize)]) -> Layout {
    let local = |task: usize| members.partition_point(|member| *member < task);
    let local_edges: Vec<_> = edges.iter().map(|(from, to)| (local(*from), local(*to))).collect();
    let (mut layers, lanes) = Layers::of(members.len(), &local_edges);
    layers.order();
    let middles = layers.level();
    let spot = |(layer, middle): (&usize, f64)| Spot { layer: *layer, middle: middle as i32 };
    let spots: Vec<_> = layers.layer.iter().zip(middles).map(spot).collect();
    let chain = |((from, to), lanes): (&Pair, Vec<usize>)| [&[*from], &lanes[..], &[*to]].concat();
    let chains: Vec<_> = local_edges.iter().zip(lanes).map(chain).collect();
    place(members, edges, &spots, &chains)
}

/// Each task one layer past its last dependency. An edge that closes a cycle is passed over.
fn assign_layers(tasks: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let waits = DiGraph::<(), (), usize>::from_edges(edges.iter().map(|(from, to)| (*to, *from)));
    let order: Vec<_> = kosaraju_scc(&waits).into_iter().flatten().collect();
    let mut layer = vec![None; tasks];
    for node in &order {
        let before = waits.neighbors(*node).filter_map(|needed| layer[needed.index()]).max();
        layer[node.index()] = Some(before.map_or(0, |before| before + 1));
    }
    let mut layer: Vec<usize> = layer.into_iter().map(Option::unwrap_or_default).collect();
    // Moving a task on towards what waits for it shortens more edges than it lengthens.
    for node in order.iter().rev() {
        let waiting = waits.neighbors_directed(*node, petgraph::Incoming);
        let nearest = waiting.clone().map(|other| layer[other.index()]).min();
        if let Some(nearest) = nearest.filter(|_| waiting.count() > waits.neighbors(*node).count())
        {
            layer[node.index()] = layer[node.index()].max(nearest.saturating_sub(1));
        }
    }
    layer
}

impl Layers {
    /// Also gives each edge's lanes.
    fn of(tasks: usize, edges: &[(usize, usize)]) -> (Self, Vec<Vec<usize>>) {
        let mut layer = assign_layers(tasks, edges);
        let mut sides = [vec![Vec::new(); tasks], vec![Vec::new(); tasks]];
        let mut lanes = vec![Vec::new(); edges.len()];
        let mut shortest_first: Vec<_> = (0..edges.len()).collect();
        shortest_first.retain(|edge| layer[edges[*edge].0] < layer[edges[*edge].1]);
        shortest_first.sort_by_key(|edge| layer[edges[*edge].1] - layer[edges[*edge].0]);
        let most = tasks + LEAST_LANES.min(tasks * tasks).max(tasks * LANES_PER_TASK);
        for edge in shortest_first {
            let (from, to) = edges[edge];
            let passed = layer[from] + 1..layer[to];
            if layer.len() + passed.len() <= most {
                lanes[edge] = (layer.len()..layer.len() + passed.len()).collect();
                layer.extend(passed);
                sides.iter_mut().for_each(|side| side.resize(layer.len(), Vec::new()));
            }
            let mut previous = from;
            for node in lanes[edge].iter().copied().chain([to]) {
                sides[0][node].push(previous);
                sides[1][previous].push(node);
                previous = node;
            }
        }
        let mut rows = vec![Vec::new(); layer.iter().max().map_or(0, |last| last + 1)];
        layer.iter().enumerate().for_each(|(node, layer)| rows[*layer].push(node));
        (Self { tasks, layer, sides, rows }, lanes)
    }

    fn height(&self, node: usize) -> f64 {
        if node < self.tasks { f64::from(NODE_HEIGHT) } else { 0.0 }
    }

    /// The layers from left to right on even sweeps, and back on odd ones.
    fn sweep(&self, sweep: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.rows.len();
        (0..count).map(move |step| if sweep.is_multiple_of(2) { step } else { count - 1 - step })
    }

    /// Sorts each layer by the mean place of its neighbours, and keeps the order with fewest crossings.
    fn order(&mut self) {
        // A share of the layer's length, so that short and long layers compare.
        let mut place = vec![0.0; self.layer.len()];
        let number = |place: &mut [f64], row: &[usize]| {
            for (index, node) in row.iter().enumerate() {
                place[*node] = (index as f64 + 0.5) / row.len() as f64;
            }
        };
        self.rows.iter().for_each(|row| number(&mut place, row));
        let mut best = (self.crossings(), self.rows.clone());
        for sweep in 0..ORDERING_SWEEPS {
            if best.0 == 0 {
                break;
            }
            for layer in self.sweep(sweep) {
                for node in &self.rows[layer] {
                    place[*node] =
                        mean(&self.sides[sweep % 2][*node], &place).unwrap_or(place[*node]);
                }
                self.rows[layer].sort_by(|a, b| place[*a].total_cmp(&place[*b]));
                number(&mut place, &self.rows[layer]);
            }
            let crossings = self.crossings();
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
        }
        self.rows = best.1;
    }

    /// Between neighbouring layers, counted with a Fenwick tree.
    fn crossings(&self) -> usize {
        let mut index = vec![0; self.layer.len()];
        for (place, node) in self.rows.iter().flat_map(|row| row.iter().enumerate()) {
            index[*node] = place;
        }
        let mut crossings = 0;
        for (row, next) in self.rows.iter().zip(&self.rows[1..]) {
            // Counted from the bottom, so that a prefix is the ends that lie lower.
            let mut ends = vec![0; next.len() + 1];
            for node in row {
                let adjacent = self.sides[1][*node]
                    .iter()
                    .filter(|to| self.layer[**to] == self.layer[*node] + 1);
                let places = adjacent.map(|to| next.len() - index[*to]);
                for place in places.clone() {
                    let lower =
                        std::iter::successors(Some(place - 1), |at| Some(at & at.checked_sub(1)?));
                    crossings += lower.map(|at| ends[at]).sum::<usize>();
                }
                for mut at in places {
                    while at < ends.len() {
                        ends[at] += 1;
                        at += at & at.wrapping_neg();
                    }
                }
            }
        }
        crossings
    }

    /// The height of each node's middle, the topmost edge being at zero.
    fn level(&self) -> Vec<f64> {
        let mut middles = vec![0.0; self.layer.len()];
        for sweep in 0..=LEVELLING_SWEEPS {
            for row in self.sweep(sweep).map(|layer| &self.rows[layer]) {
                let wish = |node: &usize| {
                    mean(&self.sides[sweep % 2][*node], &middles).unwrap_or(middles[*node])
                };
                let placed = self.spread(row, row.iter().map(wish));
                row.iter().zip(placed).for_each(|(node, middle)| middles[*node] = middle);
            }
        }
        let top = |node: usize| middles[node] - self.height(node) / 2.0;
        let top = (0..middles.len()).map(top).fold(f64::INFINITY, f64::min);
        middles.iter().map(|middle| (middle - top).round()).collect()
    }

    /// The heights nearest to `wishes` at which a layer keeps its order and its gaps: nodes that want
    /// the same room are pooled, and a pool sits at the mean of its wishes.
    fn spread(&self, row: &[usize], wishes: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut offsets = vec![0.0];
        for pair in row.windows(2) {
            let both = self.height(pair[0]) + self.height(pair[1]);
            let gap = if both == 0.0 { LANE_HEIGHT } else { both / 2.0 + f64::from(GAP) };
            offsets.push(offsets[offsets.len() - 1] + gap);
        }
        let mut pools: Vec<(f64, usize)> = Vec::new();
        for (wish, offset) in wishes.zip(&offsets) {
            let (mut sum, mut count) = (wish - offset, 1);
            while let Some((more, others)) =
                pools.pop_if(|(s, n)| *s / *n as f64 > sum / count as f64)
            {
                (sum, count) = (sum + more, count + others);
            }
            pools.push((sum, count));
        }
        let bases =
            pools.into_iter().flat_map(|(sum, n)| std::iter::repeat_n((sum / n as f64).round(), n));
        bases.zip(offsets).map(|(base, offset)| base + offset).collect()
    }
}

fn mean(nodes: &[usize], values: &[f64]) -> Option<f64> {
    (!nodes.is_empty())
        .then(|| nodes.iter().map(|node| values[*node]).sum::<f64>() / nodes.len() as f64)
}
