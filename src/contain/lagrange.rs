//! The Lagrangian bound: trade area against walls at a fixed rate, and the best trade is one minimum cut.
//!
//! Each node is split in two, "is safe" and "is safe or a wall", and the first implies the second for all around it.
//! Any flow gives a valid bound at any rate, in whole numbers, so neither rounding nor stopping early can break it.

use super::graph::{Graph, Node, Weight};
use super::preflow::{Arc, Preflow};
use super::records::Records;
use crate::lists::Lists;
use crate::search::Run;

/// The price of a wall. A unit of area is worth the rate.
const WALL: i64 = 1 << 32;

/// What a subproblem has settled about a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fixed {
    No,
    Safe,
    Wall,
    /// Lost or a wall.
    Unsafe,
}

/// The arcs of the split graph: node `2v` is "safe", and `2v + 1` is "safe or a wall".
pub(super) fn split_arcs(graph: &Graph) -> Lists<Arc> {
    let mut arcs = Lists::with_capacity(2 * graph.len(), 2 * graph.closed.items().len());
    // Each node's place in the lists of its neighbours, in the order of its own list.
    let places = Lists::grouped(graph.len(), || {
        graph.nodes().flat_map(|node| graph.closed[node as usize].iter().zip(0..).map(move |(&to, i)| (to, (node, i))))
    });
    let mut place = vec![0u32; graph.len()];
    for node in graph.nodes() {
        places[node as usize].iter().for_each(|&(other, i)| place[other as usize] = i);
        for side in [1, 0] {
            arcs.push(graph.closed[node as usize].iter().map(|&other| {
                let span = graph.closed.span(other as usize);
                let first = 2 * span.start + side * span.len();
                Arc { head: 2 * other + side as u32, twin: first as u32 + place[other as usize] }
            }));
        }
    }
    arcs
}

/// A best trade at some rate.
#[derive(Clone)]
pub(super) struct Trade {
    pub area: Weight,
    pub walls: usize,
    pub safe: Vec<bool>,
}

/// The search for the rate with the lowest bound, by Newton's method. It can be paused.
#[derive(Clone)]
pub(super) struct RateSearch {
    pub bound: Weight,
    rate: i64,
    /// The factor by which the rate moves until the budget is bracketed.
    stride: f64,
    /// The latest best trades within the budget and over it.
    pub sides: [Option<Trade>; 2],
}

impl RateSearch {
    pub fn new(bound: Weight, rate: i64) -> Self {
        Self { bound, rate, stride: 1.2, sides: [None, None] }
    }

    /// A search for a subproblem.
    pub fn again(&self) -> Self {
        Self::new(self.bound, self.rate)
    }
}

#[derive(Clone)]
pub(super) struct Relaxation<'a> {
    graph: &'a Graph,
    pub flow: Preflow<'a>,
    pub fixed: Vec<Fixed>,
    /// The balance that each split node would have with no flow.
    supply: Vec<i64>,
    highest_rate: i64,
}

impl<'a> Relaxation<'a> {
    pub fn new(graph: &'a Graph, arcs: &'a Lists<Arc>) -> Self {
        // At the start, each node that may be safe pays for itself.
        let mut residual = Vec::with_capacity(arcs.items().len());
        let mut balance = Vec::with_capacity(arcs.len());
        for node in graph.nodes() {
            let own = if graph.is_exposed(node) { 0 } else { price(graph, node) };
            residual.push(2 * price(graph, node) - own);
            residual.extend(graph.neighbours(node).iter().map(|&other| 2 * price(graph, other)));
            residual.push(own);
            residual.extend(graph.neighbours(node).iter().map(|_| 0));
            balance.extend([-own, own]);
        }
        let mut relaxation = Self {
            graph,
            flow: Preflow::new(arcs, residual, balance),
            fixed: Vec::new(),
            supply: vec![0; arcs.len()],
            highest_rate: (1 << 61) / (graph.total_weight() + 1),
        };
        relaxation.release();
        relaxation
    }

    /// Returns to the whole problem.
    pub fn release(&mut self) {
        self.fixed.clear();
        let graph = self.graph;
        self.fixed.extend(graph.nodes().map(|node| if graph.is_exposed(node) { Fixed::Unsafe } else { Fixed::No }));
    }

    /// The rate at which `area` is worth `walls` walls.
    pub fn rate(&self, walls: usize, area: Weight) -> i64 {
        (walls as i64 * WALL / area.max(1)).clamp(1, self.highest_rate)
    }

    /// Sets the balances. Returns what must be added to the surplus to give the bound times the rate.
    fn set_rate(&mut self, rate: i64, budget: usize) -> i128 {
        let graph = self.graph;
        let mut offset = budget as i128 * i128::from(WALL);
        for node in graph.nodes() {
            let (gain, cost) = (rate * graph.weight(node) + price(graph, node), -price(graph, node));
            let supply = match self.fixed[node as usize] {
                Fixed::No => [gain, cost],
                Fixed::Unsafe => [0, cost],
                Fixed::Wall => {
                    offset += i128::from(cost);
                    [0, 0]
                }
                Fixed::Safe => {
                    let bonus: i64 = graph.closed[node as usize].iter().map(|&other| 2 * price(graph, other)).sum();
                    offset -= i128::from(bonus);
                    [gain + bonus, cost]
                }
            };
            for (split, supply) in (2 * node as usize..).zip(supply) {
                self.flow.balance[split] += supply - std::mem::replace(&mut self.supply[split], supply);
            }
        }
        self.flow.effort += graph.len() as u64;
        offset
    }

    /// Reads the cut, and offers it as a plan.
    fn trade(&self, records: &Records) -> Trade {
        let graph = self.graph;
        let may_be_safe = |node: Node| matches!(self.fixed[node as usize], Fixed::No | Fixed::Safe);
        let safe: Vec<bool> =
            graph.nodes().map(|node| may_be_safe(node) && self.flow.is_cut_off(2 * node as usize)).collect();
        let area = graph.nodes().filter(|&node| safe[node as usize]).map(|node| graph.weight(node)).sum();
        let is_wall = |&node: &Node| !safe[node as usize] && self.flow.is_cut_off(2 * node as usize + 1);
        let is_needed = |&node: &Node| graph.neighbours(node).iter().any(|&other| safe[other as usize]);
        let needed: Vec<Node> = graph.nodes().filter(is_wall).filter(is_needed).collect();
        records.offer(area, needed.len(), needed.iter().copied());
        let is_idle = |node: &Node| self.fixed[*node as usize] == Fixed::Wall && !is_needed(node);
        Trade { area, walls: needed.len() + graph.nodes().filter(is_idle).count(), safe }
    }

    /// Returns true if the search ended, and false if it used up `effort` or no plan can beat the records.
    pub fn solve(&mut self, search: &mut RateSearch, budget: usize, records: &Records, run: &Run, effort: u64) -> bool {
        let limit = self.flow.effort.saturating_add(effort);
        loop {
            let RateSearch { rate, stride, .. } = *search;
            let offset = self.set_rate(rate, budget);
            let enough = i128::from(records.area(budget) + 1) * i128::from(rate) - offset;
            let settled = self.flow.settle(enough, limit, run);
            let bound = (self.flow.surplus() + offset).div_euclid(rate.into());
            search.bound = bound.clamp(-1, search.bound.into()) as Weight;
            if !settled {
                return false;
            }
            let trade = self.trade(records);
            let side = &mut search.sides[usize::from(trade.walls > budget)];
            let is_new = side.as_ref().is_none_or(|old| old.walls != trade.walls);
            *side = Some(trade);
            search.stride *= stride;
            search.rate = match &search.sides {
                [Some(low), Some(high)] if is_new => self.rate(high.walls - low.walls, high.area - low.area),
                [Some(_), Some(_)] => rate,
                [Some(_), None] => ((rate as f64 * stride).ceil() as i64).min(self.highest_rate),
                [None, _] => ((rate as f64 / stride) as i64).max(1),
            };
            if search.rate == rate || search.bound <= records.area(budget) {
                return search.rate == rate;
            }
        }
    }
}

/// A wall on a hub costs more than walling in the hub, so no best trade has one.
#[inline]
fn price(graph: &Graph, node: Node) -> i64 {
    if graph.is_hub(node) { WALL * graph.closed[node as usize].len() as i64 } else { WALL }
}
