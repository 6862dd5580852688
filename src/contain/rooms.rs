//! Finds the doors and narrows of a graph without any flow, as the watershed of the distance to its edge.

use fastrand::Rng;

use super::graph::{Graph, Node};
use crate::lists::{Lists, NONE, Partition};

pub(super) struct Rooms {
    /// The nodes by their steps to the nearest wall of the map or to the hazard.
    by_clearance: Lists,
}

impl Rooms {
    pub fn new(graph: &Graph) -> Self {
        // Most nodes are in the open, and those at an edge have fewer neighbours.
        let mut counts = [0usize; 10];
        graph.nodes().for_each(|node| counts[graph.neighbours(node).len().min(9)] += 1);
        let in_the_open = (4..9).max_by_key(|&degree| counts[degree]).unwrap_or(4);
        let clearance = graph.steps_from(|node| graph.is_exposed(node) || graph.neighbours(node).len() < in_the_open);
        let levels = clearance.iter().max().map_or(0, |&widest| widest as usize + 1);
        Self { by_clearance: Lists::grouped(levels, || clearance.iter().copied().zip(0..)) }
    }

    /// The nodes that part rooms of at least `smallest` nodes, where the way is not wider than `widest`.
    pub fn doors(&self, graph: &Graph, smallest: usize, widest: usize, random: &mut Rng) -> Vec<Node> {
        let mut rooms = Partition::new(graph.len());
        // For each room, at its name: how many nodes it has. 0 marks a node that is not yet in one.
        let mut sizes = vec![0u32; graph.len()];
        let mut levels = vec![NONE; graph.len()];
        let mut queue = Vec::new();
        for level in (0..self.by_clearance.len()).rev() {
            let nodes = &self.by_clearance[level];
            nodes.iter().for_each(|&node| levels[node as usize] = level as u32);
            // Rooms spread into a level evenly, and what they do not reach starts new ones.
            queue.clear();
            queue.extend(nodes.iter().filter(|&&node| graph.neighbours(node).iter().any(|&v| sizes[v as usize] > 0)));
            random.shuffle(&mut queue);
            let (mut done, mut unreached) = (0, nodes.iter());
            while let Some(&node) = queue.get(done).inspect(|_| done += 1).or_else(|| unreached.next()) {
                if sizes[node as usize] > 0 {
                    continue;
                }
                sizes[node as usize] = 1;
                let mut is_alone = true;
                for &next in graph.neighbours(node) {
                    if sizes[next as usize] == 0 {
                        queue.extend((levels[next as usize] != NONE).then_some(next));
                        continue;
                    }
                    let (a, b) = (rooms.find(node), rooms.find(next));
                    let (size_a, size_b) = (sizes[a as usize], sizes[b as usize]);
                    if a != b && (is_alone || (size_a.min(size_b) as usize) < smallest || 2 * level > widest) {
                        rooms.join(a, b);
                        sizes[a.min(b) as usize] = size_a + size_b;
                    }
                    is_alone = false;
                }
            }
        }
        let names: Vec<u32> = graph.nodes().map(|node| rooms.find(node)).collect();
        let is_door = |&node: &Node| graph.neighbours(node).iter().any(|&v| names[v as usize] < names[node as usize]);
        graph.nodes().filter(is_door).collect()
    }
}
