//! Drops the floor that cannot be safe, because no cut within the budget separates it from the hazard.
//!
//! Only a node with more neighbours than there are walls can be such, so this is for small budgets. Each node that is
//! ruled out counts as the hazard for the next, which keeps every search to a few steps.

use super::flow::Flow;
use super::graph::{Graph, Kind, Node};
use crate::lists::{Lists, NONE};
use crate::search::Run;

/// On a smaller graph, the sweep costs more than it saves.
pub(super) const SMALLEST: usize = 500;

/// The graph of what might be safe, and the nodes around it. Origins carry over.
pub(super) fn sweep(graph: Graph, budget: usize, run: &Run) -> Graph {
    let is_candidate = |node: Node| !graph.is_hub(node) && graph.neighbours(node).len() > budget;
    if budget == 0 || !graph.nodes().any(is_candidate) {
        return graph;
    }
    let mut kinds = graph.kinds.clone();
    let threads =
        if graph.len() < 150_000 { 1 } else { super::portfolio::crew(&graph, super::portfolio::FLOW_NODES, run) };
    let share = graph.len().div_ceil(threads);
    run.map(true, kinds.chunks_mut(share).zip((0..).step_by(share)).collect(), |(kinds, first): (_, Node)| {
        let mut flow = Flow::new(&graph);
        let mut is_savable = vec![false; graph.len()];
        for (kind, node) in kinds.iter_mut().zip(first..) {
            if node.is_multiple_of(1024) && run.stopped() {
                return;
            }
            if !is_candidate(node) || is_savable[node as usize] || !flow.is_undecided(node) {
                continue;
            }
            if budget > 3 || !has_four_ways_out(&graph, &flow, node) {
                // Among obstacles the flow is dear, and one more barred node beside another gains little.
                let around = graph.neighbours(node).iter().copied();
                let is_hemmed_in = around.clone().filter(|&next| !is_candidate(next)).count() > 1;
                if is_hemmed_in && !around.clone().all(|next| flow.is_undecided(next)) {
                    continue;
                }
                let mark = flow.mark();
                let fits = flow.absorb(&[node], budget);
                flow.safe_since(mark).iter().for_each(|&safe| is_savable[safe as usize] |= fits);
                flow.undo(mark);
            }
            if !is_savable[node as usize] {
                flow.bar_for_good(node);
                *kind = Kind::Exposed;
            }
        }
    });

    let may_be_safe = |&node: &Node| kinds[node as usize] != Kind::Exposed;
    let kept: Vec<Node> = graph.nodes().filter(|&node| graph.closed[node as usize].iter().any(may_be_safe)).collect();
    if kept.len() > graph.len() - graph.len() / 8 {
        return Graph { kinds, ..graph };
    }
    let mut image = vec![NONE; graph.len()];
    kept.iter().zip(0..).for_each(|(&node, new)| image[node as usize] = new);
    let mut closed = Lists::with_capacity(kept.len(), 4 * kept.len());
    for node in &kept {
        // An edge between two nodes that cannot be safe has no bearing on any plan.
        let around = graph.neighbours(*node).iter().filter(|other| may_be_safe(node) || may_be_safe(other));
        closed.push([node].into_iter().chain(around).map(|&node| image[node as usize]));
    }
    Graph {
        closed,
        weights: kept.iter().map(|&node| graph.weights[node as usize]).collect(),
        kinds: kept.iter().map(|&node| kinds[node as usize]).collect(),
        origins: kept.iter().map(|&node| graph.origins[node as usize]).collect(),
        map_width: graph.map_width,
        ..Graph::default()
    }
}

/// Tries the four paths that nearly always lead to barred nodes in open floor that is swept in reading order. On any
/// other graph the names are wrong, but the paths are still real, and their rising order shows that they are separate.
#[inline]
fn has_four_ways_out(graph: &Graph, flow: &Flow, node: Node) -> bool {
    let around = |node: Node| <[Node; 4]>::try_from(graph.neighbours(node)).ok();
    let paths = || {
        let [left, right, up, down] = around(node)?;
        let ([_, _, up_right, _], [down_left, ..]) = (around(right)?, around(down)?);
        let [down_far_left, ..] = around(down_left)?;
        let [_, _, far_left, _] = around(down_far_left)?;
        let nodes = [up, up_right, far_left, left, node, right, down_far_left, down_left, down];
        Some(nodes.is_sorted_by(|a, b| a < b) && nodes[..4].iter().all(|&end| !flow.is_undecided(end)))
    };
    paths() == Some(true)
}
