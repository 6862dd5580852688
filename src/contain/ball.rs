//! A first plan without any flow: the largest ball around the place farthest from the hazard that the walls can ring.
//!
//! In open space that is near the best, and there the other engines are slowest to find anything.

use super::graph::Graph;
use super::records::Records;

pub(super) fn offer_ball(graph: &Graph, budget: usize, records: &Records) {
    let Some(centre) = graph.nodes().max_by_key(|&node| graph.depths()[node as usize]) else { return };
    let mut is_reached = vec![false; graph.len()];
    // The ball is the part of the queue that is done. Its walls are the rest, and the exposed nodes that it has met.
    let (mut queue, mut exposed, mut done) = (Vec::new(), Vec::new(), 0);
    let (mut around, mut area, mut hubs) = (&[centre][..], 0, 0);
    let mut best = (0, 0..0, 0);
    loop {
        for &node in around.iter().filter(|&&node| !std::mem::replace(&mut is_reached[node as usize], true)) {
            hubs += usize::from(graph.is_hub(node));
            if graph.is_exposed(node) { &mut exposed } else { &mut queue }.push(node);
        }
        let walls = queue.len() - done + exposed.len();
        if walls <= budget && hubs == 0 {
            best = (area, done..queue.len(), exposed.len());
        }
        let Some(&node) = queue.get(done).filter(|_| walls <= 2 * budget + 8) else { break };
        (around, area, done) = (graph.neighbours(node), area + graph.weight(node), done + 1);
        hubs -= usize::from(graph.is_hub(node));
    }
    let (area, rim, met) = best;
    records.offer(area, rim.len() + met, queue[rim].iter().chain(&exposed[..met]).copied());
}
