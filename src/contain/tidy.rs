//! Takes down the walls of a plan that save nothing.

use super::graph::{Graph, Node};
use crate::lists::Partition;

/// Leaves only walls without which less would be safe.
pub(super) fn needed_walls(graph: &Graph, mut walls: Vec<Node>) -> Vec<Node> {
    // One more member than there are nodes: the hazard, which is 0 so that it names its set.
    let member = |node: Node| node + 1;
    let mut is_wall = vec![false; graph.len()];
    walls.iter().for_each(|&wall| is_wall[wall as usize] = true);
    let mut regions = Partition::new(graph.len() + 1);
    let beside = |is_wall: &[bool], node: Node| -> Vec<u32> {
        let open = graph.neighbours(node).iter().filter(|&&next| !is_wall[next as usize]);
        open.map(|&next| member(next)).chain(graph.is_exposed(node).then_some(0)).collect()
    };
    for node in graph.nodes().filter(|&node| !is_wall[node as usize]) {
        let earlier = graph.neighbours(node).iter().filter(|&&next| next < node && !is_wall[next as usize]);
        earlier.for_each(|&next| regions.join(member(node), member(next)));
        if graph.is_exposed(node) {
            regions.join(member(node), 0);
        }
    }
    let mut has_worth = vec![false; graph.len() + 1];
    graph.nodes().for_each(|node| has_worth[regions.find(member(node)) as usize] |= graph.weight(node) > 0);

    // No region that is worth anything is ever given up, so a wall that is needed stays needed.
    walls.retain(|&wall| {
        let around: Vec<u32> = beside(&is_wall, wall).into_iter().map(|member| regions.find(member)).collect();
        let is_needed = around.contains(&0) && around.iter().any(|&region| region != 0 && has_worth[region as usize]);
        if !is_needed {
            is_wall[wall as usize] = false;
            let is_worth_keeping = around.iter().chain([&member(wall)]).any(|&region| has_worth[region as usize]);
            around.iter().for_each(|&region| regions.join(member(wall), region));
            has_worth[regions.find(member(wall)) as usize] = is_worth_keeping;
        }
        is_needed
    });
    walls
}
