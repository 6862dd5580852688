//! From the grid to the graph.

use super::graph::{Fate, Graph, Kind, Node, Weight};
use super::problem::{Problem, Site};
use crate::lists::{Lists, NONE};

pub(super) struct Model {
    /// The cells that the hazard can reach. A node's origin is a cell of it, and origins rise.
    pub graph: Graph,
    /// The weight of the floor that is safe without any wall.
    pub already_safe: Weight,
    /// The hubs that must be safe.
    pub protected: Vec<Node>,
    /// The hub of the refuge, if the hazard can reach it.
    pub refuge: Option<Node>,
    /// Added to the weight of anchored cells. It outweighs the whole graph, so a best plan saves them if any can.
    pub bonus: Weight,
}

/// Protected cells get the fate `protected`. Returns `None` if no walls can save them.
pub(super) fn model(problem: &Problem, protected: Fate) -> Option<Model> {
    let graph = reachable(problem);
    let total = problem.floor_weight() as Weight;
    let already_safe = total - graph.total_weight();
    let cell = |node: Node| graph.origins[node as usize] as usize;
    if problem.centres.is_none() && graph.nodes().all(|node| problem.sites[cell(node)] == Site::Floor) {
        return Some(Model { graph, already_safe, protected: Vec::new(), refuge: None, bonus: 0 });
    }
    let (mut merged, image) = graph.contracted(|node| match problem.sites[cell(node)] {
        Site::Floor if problem.centres.is_some() => Fate::Piece(problem.centre(cell(node)) as u32),
        Site::Floor => Fate::Keep,
        Site::Protected => protected,
        _ => Fate::Open,
    });
    merged.origins.iter_mut().for_each(|origin| *origin = graph.origins[*origin as usize]);
    let hub = |node: Node| Some(image[node as usize]).filter(|&hub| hub != NONE);
    let must_be_safe = graph.nodes().filter(|&node| problem.sites[cell(node)] == Site::Protected);
    let mut hubs: Vec<Node> = must_be_safe.map(hub).collect::<Option<_>>()?;
    hubs.sort_unstable();
    hubs.dedup();
    let bonus = if protected == Fate::Anchored && !hubs.is_empty() { total + 1 } else { 0 };
    hubs.iter().for_each(|&hub| merged.weights[hub as usize] += bonus as u32);
    let refuge = problem.refuge.and_then(|cell| graph.node_from(cell as u32)).and_then(hub);
    Some(Model { graph: merged, already_safe, protected: hubs, refuge, bonus })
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
