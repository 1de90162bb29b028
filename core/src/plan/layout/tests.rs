use std::collections::HashMap;

use super::*;
use crate::plan::{Feature, Task};

fn plan(count: usize, mut needs: impl FnMut(usize) -> Vec<usize>) -> Plan {
    let task = |index: usize| Task {
        id: index.to_string().into(),
        feature: Some((index % 3).to_string().into()),
        depends_on: needs(index).iter().map(|needed| needed.to_string().into()).collect(),
        ..Task::default()
    };
    let feature = |index: usize| Feature { id: index.to_string().into(), ..Feature::default() };
    Plan::new((0..count).map(task).collect(), (0..3).map(feature).collect())
}

/// Also checks that every task is drawn once, inside the bounds, and on no other.
fn laid_out(plan: &Plan) -> (Layout, HashMap<usize, Point>) {
    let layout = Layout::of(plan, |_| true);
    let corners: HashMap<_, _> = layout.nodes.iter().copied().collect();
    assert_eq!((layout.nodes.len(), corners.len()), (plan.tasks.len(), plan.tasks.len()));
    for (index, (_, a)) in layout.nodes.iter().enumerate() {
        assert!(a.x >= 0 && a.x + NODE_WIDTH <= layout.width, "{a:?}");
        assert!(a.y >= 0 && a.y + NODE_HEIGHT <= layout.height, "{a:?}");
        let apart = |(_, b): &(usize, Point)| {
            (a.x - b.x).abs() >= NODE_WIDTH || (a.y - b.y).abs() >= NODE_HEIGHT
        };
        assert!(layout.nodes[..index].iter().all(apart), "{a:?}");
    }
    (layout, corners)
}

#[test]
fn tasks_without_edges_stand_in_a_group_for_each_feature() {
    let (layout, _) = laid_out(&plan(57, |_| vec![]));
    assert_eq!(layout.groups.len(), 3);
    assert!(layout.width < 3 * layout.height && layout.height < 2 * layout.width);
}

#[test]
fn without_features_the_stems_of_ids_make_the_groups() {
    let ids = ["ui-1", "db-1", "ui-2", "db-2", "ui-3", "db-3", "docs-1", "7"];
    let tasks = ids.map(|id| Task { id: id.into(), ..Task::default() });
    let (layout, _) = laid_out(&Plan::new(tasks.to_vec(), Vec::new()));
    let titles: Vec<_> = layout.groups.iter().map(|group| &group.title).collect();
    assert_eq!(titles, ["ui", "db", "Other"]);
}

#[test]
fn a_tree_has_no_crossings_and_runs_from_left_to_right() {
    let mut random = fastrand::Rng::with_seed(1);
    let (layout, at) =
        laid_out(&plan(200, |task| (task > 0).then(|| random.usize(..task)).into_iter().collect()));
    for a in &layout.edges {
        assert!(at[&a.from].x < at[&a.to].x);
        for b in layout.edges.iter().filter(|b| b.via.is_empty() && at[&b.from].x == at[&a.from].x)
        {
            assert!((at[&a.from].y - at[&b.from].y) * (at[&a.to].y - at[&b.to].y) >= 0);
        }
    }
}

#[test]
fn a_long_edge_goes_around_the_tasks_between_its_ends() {
    let (layout, at) = laid_out(&plan(3, |task| (0..task).collect()));
    let long = layout.edges.iter().find(|edge| (edge.from, edge.to) == (0, 2)).unwrap();
    assert!(!long.via.is_empty());
    assert!(long.via.iter().all(|point| !(at[&1].y..=at[&1].y + NODE_HEIGHT).contains(&point.y)));
}

#[test]
fn a_long_chain_is_folded() {
    let (layout, _) = laid_out(&plan(100, |task| task.checked_sub(1).into_iter().collect()));
    assert!(layout.width < 3 * layout.height);
}

#[test]
fn edges_that_turn_to_the_next_line_each_have_a_track() {
    let (layout, _) = laid_out(&plan(120, |task| (task.saturating_sub(3)..task).collect()));
    let upright = layout.edges.iter().flat_map(|edge| edge.via.windows(2));
    let tracks: Vec<_> = upright.filter(|two| two[0].x == two[1].x).collect();
    assert!(!tracks.is_empty());
    for (index, a) in tracks.iter().enumerate() {
        assert!((0..=layout.width).contains(&a[0].x));
        let apart = |b: &&[Point]| a[0].x != b[0].x || a[1].y < b[0].y || b[1].y < a[0].y;
        assert!(tracks[..index].iter().all(apart), "{a:?}");
    }
}

#[test]
fn any_graph_is_laid_out_even_with_cycles() {
    let mut random = fastrand::Rng::with_seed(2);
    for count in [0, 1, 2, 5, 30, 300] {
        laid_out(&plan(count, |_| (0..random.usize(..3)).map(|_| random.usize(..count)).collect()));
    }
}
