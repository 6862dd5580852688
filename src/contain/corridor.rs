//! Dynamic programming along a narrow graph, at any budget.
//!
//! Nodes are labelled safe, lost or wall one by one, and only the labels that later nodes touch are remembered. Time
//! follows the length times the budget, however many plans tie, which is what defeats branching on such maps.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Label, Node, Weight};
use super::records::Records;
use crate::search::Run;

/// The most nodes whose labels are remembered at once.
const WIDEST: u32 = 16;
/// The most areas that are kept for tracing the plan back, at 8 bytes each.
const MOST_AREAS: f64 = 30e6;

/// One node's turn. Labels are remembered in bits, and a wall is neither safe nor lost.
struct Turn {
    node: Node,
    bit: u32,
    /// The bits of its earlier neighbours.
    around: u32,
    /// The bits that are still needed afterwards.
    needed: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Front {
    safe: u32,
    lost: u32,
}

/// For each front, the most area with at most each number of walls. Floats hold these exactly, and vectorise best.
#[derive(Clone, Default)]
struct Layer {
    fronts: Vec<Front>,
    areas: Vec<f64>,
}

pub(super) struct Corridor<'a> {
    graph: &'a Graph,
    budget: usize,
    turns: Vec<Turn>,
    /// About how much effort the whole search takes.
    pub cost: u64,
    done: usize,
    layer: Layer,
    /// The layer before every `stride` turns. Those between are worked out again for tracing back.
    checkpoints: Vec<Layer>,
    stride: usize,
}

/// Each part of the graph, breadth first from one of its far ends. This follows a corridor round its bends.
fn waves(graph: &Graph) -> Vec<Node> {
    let wave = |start: Node, marks: &mut [u8], mark: u8| {
        let (mut order, mut done) = (vec![start], 0);
        marks[start as usize] = mark;
        while let Some(&node) = order.get(done) {
            let is_new = |&&next: &&Node| std::mem::replace(&mut marks[next as usize], mark) != mark;
            order.extend(graph.neighbours(node).iter().filter(is_new));
            done += 1;
        }
        order
    };
    let (mut order, mut marks) = (Vec::new(), vec![0; graph.len()]);
    for node in graph.nodes() {
        if marks[node as usize] == 0 {
            let far_end = wave(node, &mut marks, 1).pop().unwrap_or(node);
            order.extend(wave(far_end, &mut marks, 2));
        }
    }
    order
}

/// Returns `None` if the graph is not narrow in this order.
fn turns(graph: &Graph, order: &[Node]) -> Option<Vec<Turn>> {
    let mut waiting: Vec<usize> = graph.closed.iter().map(<[Node]>::len).collect();
    let (mut bits, mut needed) = (vec![0; graph.len()], 0u32);
    let turn = |&node: &Node| {
        let (bit, around) =
            (1 << needed.trailing_ones(), graph.neighbours(node).iter().map(|&v| bits[v as usize]).sum());
        bits[node as usize] = bit;
        needed |= bit;
        for &other in &graph.closed[node as usize] {
            waiting[other as usize] -= 1;
            needed &= if waiting[other as usize] == 0 { !bits[other as usize] } else { u32::MAX };
        }
        (needed.count_ones() <= WIDEST).then_some(Turn { node, bit, around, needed })
    };
    order.iter().map(turn).collect()
}

impl<'a> Corridor<'a> {
    /// Goes by rows, by columns or in waves, whichever is cheapest. Returns `None` if the graph is not narrow.
    pub fn new(graph: &'a Graph, budget: usize) -> Option<Self> {
        let mut by_columns: Vec<Node> = graph.nodes().collect();
        by_columns.sort_by_cached_key(|&node| graph.origins[node as usize] % graph.map_width.max(1));
        let stride = graph.len().isqrt();
        // Neighbours in a straight front cannot be safe and lost, which leaves 1 + √2 labels a node instead of 3.
        let orders = [(graph.nodes().collect(), 2.42f64), (by_columns, 2.42), (waves(graph), 3.0)];
        let planned = orders.into_iter().filter_map(|(order, labels)| {
            let turns = turns(graph, &order)?;
            let fronts: f64 = turns.iter().map(|turn| labels.powi(turn.needed.count_ones() as i32)).sum();
            Some((fronts as u64, turns))
        });
        let (fronts, turns) = planned.min_by_key(|planned| planned.0)?;
        let layer = Layer { fronts: vec![Front::default()], areas: vec![0.0; budget + 1] };
        let (cost, checkpoints) = (fronts * effort_of_front(budget), Vec::new());
        let fits = 2.0 * fronts as f64 * budget as f64 / stride as f64 <= MOST_AREAS;
        fits.then_some(Self { graph, budget, turns, cost, done: 0, layer, checkpoints, stride })
    }

    /// The optimum, once the far end is reached.
    pub fn bound(&self) -> Option<Weight> {
        (self.done == self.turns.len()).then(|| self.layer.areas[self.budget] as Weight)
    }

    pub fn advance(&mut self, records: &Records, run: &Run, effort: u64) {
        let (mut spent, mut next) = (0, Layer::default());
        while self.bound().is_none() && spent < effort && !run.stopped() {
            if self.done.is_multiple_of(self.stride) {
                self.checkpoints.push(self.layer.clone());
            }
            self.extend(&self.layer, &self.turns[self.done], &mut next);
            std::mem::swap(&mut self.layer, &mut next);
            self.done += 1;
            spent += self.layer.fronts.len() as u64 * effort_of_front(self.budget);
        }
        if let Some(area) = self.bound().filter(|&area| area > records.area(self.budget))
            && let Some(walls) = self.trace_back(run)
        {
            records.offer(area, walls.len(), walls.into_iter());
        }
    }

    /// Each legal label, as the front that it leads to, the walls that it takes and the area that it gains.
    fn moves(&self, Front { safe, lost }: Front, turn: &Turn) -> impl Iterator<Item = (Front, usize, f64)> {
        let is_legal = move |label: &Label| match label {
            Label::Safe => lost & turn.around == 0 && !self.graph.is_exposed(turn.node),
            Label::Lost => safe & turn.around == 0,
            Label::Wall => !self.graph.is_hub(turn.node),
        };
        [Label::Safe, Label::Lost, Label::Wall].into_iter().filter(is_legal).map(move |label| {
            let keep = |bits: u32, kind: Label| (bits | if label == kind { turn.bit } else { 0 }) & turn.needed;
            let gain = if label == Label::Safe { self.graph.weight(turn.node) as f64 } else { 0.0 };
            (
                Front { safe: keep(safe, Label::Safe), lost: keep(lost, Label::Lost) },
                (label == Label::Wall).into(),
                gain,
            )
        })
    }

    fn extend(&self, layer: &Layer, turn: &Turn, next: &mut Layer) {
        let length = self.budget + 1;
        next.fronts.clear();
        next.areas.clear();
        let mut known = FxHashMap::with_capacity_and_hasher(2 * layer.fronts.len(), Default::default());
        for (&front, areas) in layer.fronts.iter().zip(layer.areas.chunks(length)) {
            for (front, walls, gain) in self.moves(front, turn).filter(|step| areas[self.budget - step.1] >= 0.0) {
                let index = *known.entry(front).or_insert_with(|| {
                    next.fronts.push(front);
                    next.areas.resize(next.areas.len() + length, f64::NEG_INFINITY);
                    next.fronts.len() - 1
                });
                for (best, area) in next.areas[index * length..][walls..length].iter_mut().zip(areas) {
                    *best = if area + gain > *best { area + gain } else { *best };
                }
            }
        }
    }

    fn trace_back(&self, run: &Run) -> Option<Vec<Node>> {
        let mut walls = Vec::new();
        let mut wanted = (Front::default(), self.layer.areas[self.budget]);
        let mut layers = vec![Layer::default(); self.stride];
        for (checkpoint, turns) in self.checkpoints.iter().zip(self.turns.chunks(self.stride)).rev() {
            layers[0].clone_from(checkpoint);
            for i in 1..turns.len() {
                let (earlier, later) = layers.split_at_mut(i);
                self.extend(&earlier[i - 1], &turns[i - 1], &mut later[0]);
            }
            if run.stopped() {
                return None;
            }
            for (layer, turn) in layers.iter().zip(turns).rev() {
                let left = self.budget - walls.len();
                let mut rows = layer.fronts.iter().zip(layer.areas.chunks(self.budget + 1));
                let spent;
                (wanted, spent) = rows.find_map(|(&front, areas)| {
                    let leads_there =
                        |&(to, walls, gain): &_| walls <= left && (to, areas[left - walls] + gain) == wanted;
                    self.moves(front, turn).find(leads_there).map(|(_, walls, _)| ((front, areas[left - walls]), walls))
                })?;
                walls.extend((spent == 1).then_some(turn.node));
            }
        }
        Some(walls)
    }
}

fn effort_of_front(budget: usize) -> u64 {
    4 + budget as u64 / 16
}
