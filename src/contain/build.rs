//! From the grid to the graph.

use super::graph::{Fate, Graph, Kind, Node, Weight};
use super::problem::{Problem, Site};
use crate::lists::{Lists, NONE};

pub(super) struct Model {
    /// The cells that the hazard can reach. A node's origin is its cell.
    pub graph: Graph,
    /// The weight of the floor that is safe without any wall.
    pub already_safe: Weight,
    /// The hub of all protected cells in the graph.
    pub anchor: Option<Node>,
    /// Added to the anchor's weight. It outweighs the whole graph, so a best plan saves the anchor if any can.
    pub bonus: Weight,
}

/// Fails with a protected cell that no walls can save.
pub(super) fn model(problem: &Problem) -> Result<Model, usize> {
    let graph = reachable(problem);
    let floor = problem.sites.iter().enumerate().filter(|(_, site)| site.is_floor());
    let total: Weight = floor.map(|(index, _)| Weight::from(problem.map.weight(index))).sum();
    let already_safe = total - graph.total_weight();
    let site = |node: Node| problem.sites[graph.origins[node as usize] as usize];
    if graph.nodes().all(|node| site(node) == Site::Floor) {
        return Ok(Model { graph, already_safe, anchor: None, bonus: 0 });
    }
    let (mut merged, image) = graph.contracted(|node| match site(node) {
        Site::Floor => Fate::Keep,
        Site::Protected => Fate::Anchored,
        _ => Fate::Open,
    });
    merged.origins.iter_mut().for_each(|origin| *origin = graph.origins[*origin as usize]);
    let protected = graph.nodes().find(|&node| site(node) == Site::Protected);
    let (anchor, bonus) = match protected.map(|node| (node, image[node as usize])) {
        None => (None, 0),
        Some((node, NONE)) => return Err(graph.origins[node as usize] as usize),
        Some((_, anchor)) => {
            merged.weights[anchor as usize] += total as u32 + 1;
            (Some(anchor), total + 1)
        }
    };
    Ok(Model { graph: merged, already_safe, anchor, bonus })
}

/// One node for each cell that the hazard can reach, in reading order, so that neighbours are near in memory.
fn reachable(problem: &Problem) -> Graph {
    const BLOCKED: u32 = NONE;
    const DRY: u32 = NONE - 1;
    let map = problem.map;
    // A border of blocked cells spares every bounds test.
    let width = map.cols() + 1;
    let padded = |index: usize| index + index / map.cols() + width + 1;
    let mut ids = Vec::with_capacity((map.rows() + 2) * width + 1);
    ids.resize(width + 1, BLOCKED);
    for row in problem.sites.chunks(map.cols()) {
        ids.extend(row.iter().map(|site| if site.is_passable() { DRY } else { BLOCKED }));
        ids.push(BLOCKED);
    }
    ids.resize(ids.len() + width, BLOCKED);
    let down = width as isize;
    let moves = [-1, 1, -down, down, -down - 1, 1 - down, down - 1, down + 1];
    let moves = &moves[..if problem.diagonal { 8 } else { 4 }];

    let mut stack: Vec<u32> = problem.entries().map(|index| padded(index) as u32).collect();
    stack.retain(|&cell| std::mem::replace(&mut ids[cell as usize], 0) == DRY);
    let entries = stack.clone();
    let mut count = 0;
    while let Some(cell) = stack.pop() {
        count += 1;
        for next in moves.iter().rev().map(|&step| (cell as usize).wrapping_add_signed(step)) {
            if ids[next] == DRY {
                ids[next] = 0;
                stack.push(next as u32);
            }
        }
    }
    drop(stack);
    ids.iter_mut().filter(|id| **id == 0).zip(0..).for_each(|(id, node)| *id = node);

    let mut graph = Graph {
        closed: Lists::with_capacity(count, count * (moves.len() + 1)),
        weights: Vec::with_capacity(count),
        kinds: vec![Kind::Plain; count],
        origins: Vec::with_capacity(count),
        map_width: map.cols() as u32,
        ..Graph::default()
    };
    for row in 0..map.rows() {
        for (index, cell) in (row * map.cols()..(row + 1) * map.cols()).zip((row + 1) * width + 1..) {
            if ids[cell] >= DRY {
                continue;
            }
            graph.closed.add(ids[cell]);
            graph.closed.push(moves.iter().map(|&step| ids[cell.wrapping_add_signed(step)]).filter(|&id| id < DRY));
            graph.weights.push(if problem.sites[index].is_floor() { map.weight(index) } else { 0 });
            graph.origins.push(index as u32);
        }
    }
    entries.into_iter().for_each(|cell| graph.kinds[ids[cell as usize] as usize] = Kind::Exposed);
    graph
}
