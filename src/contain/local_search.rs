//! Finds strong plans: keeps the best few safe sets for each number of walls, changes one, and closes it again.

use std::collections::VecDeque;

use fastrand::Rng;

use super::brush::Brush;
use super::flow::Flow;
use super::graph::{Graph, Node};
use super::pockets::Pocket;
use super::records::Records;
use crate::search::Run;

/// The most walls that the remembered cuts may hold in all, and likewise the kept sets.
const MOST_WALLS: usize = 2_000_000;
/// The sets kept for each number of walls.
const ELITES: usize = 5;
/// The walls pushed through after each change.
const PUSHES: usize = 4;

#[derive(Clone, Copy)]
enum Change {
    /// A ball anywhere, by itself.
    Fresh,
    /// Everything but a few balls around the hazard.
    RingHazards,
    /// One more ball anywhere.
    Add,
    /// A ball at a wall is added, removed, or one of each.
    Advance,
    Retreat,
    Shift,
    /// Another kept set is added: any, one within the unspent walls, or one that takes them all.
    Merge,
    TopUp,
    Complete,
    /// One pocket is given up, or traded for a kept set.
    Drop,
    Swap,
}

/// Each change, as often as it should be tried.
const CHANGES: [Change; 19] = {
    use Change::*;
    [
        Fresh,
        Fresh,
        Fresh,
        Fresh,
        Fresh,
        Fresh,
        Fresh,
        RingHazards,
        Add,
        Advance,
        Advance,
        Retreat,
        Retreat,
        Shift,
        Merge,
        TopUp,
        Complete,
        Drop,
        Swap,
    ]
};

pub(super) struct LocalSearch<'a> {
    graph: &'a Graph,
    budget: usize,
    flow: Flow<'a>,
    brush: Brush<'a>,
    random: Rng,
    /// Walls may run a little over the budget, since a cut can narrow again further on.
    most: usize,
    /// The best sets for each number of walls, or under a very large budget for each `stride` of them.
    elites: Vec<Vec<Pocket>>,
    stride: usize,
    recent_cuts: VecDeque<Vec<Node>>,
    exposed: Vec<Node>,
    adopted: Vec<Node>,
}

impl<'a> LocalSearch<'a> {
    pub fn new(graph: &'a Graph, budget: usize, random: Rng) -> Self {
        let most = budget + budget / 4 + 4;
        let stride = (ELITES * most * most).div_ceil(MOST_WALLS).min(most);
        Self {
            graph,
            budget,
            flow: Flow::new(graph),
            brush: Brush::new(graph),
            random,
            most,
            elites: vec![Vec::new(); most / stride + 1],
            stride,
            recent_cuts: VecDeque::new(),
            exposed: graph.nodes().filter(|&node| graph.is_exposed(node)).collect(),
            adopted: Vec::new(),
        }
    }

    pub fn effort(&self) -> u64 {
        self.flow.effort + self.brush.effort
    }

    /// Returns the effort spent.
    pub fn advance(&mut self, records: &Records, run: &Run, effort: u64) -> u64 {
        let start = self.effort();
        while self.effort() - start < effort && !run.stopped() {
            self.change();
            self.close(records);
        }
        self.effort() - start
    }

    /// Tries each hub by itself, which finds the rooms that few walls close off, however small.
    pub fn survey(&mut self, records: &Records) {
        for hub in self.graph.nodes().filter(|&node| self.graph.is_hub(node)) {
            if self.flow.absorb(&[hub], (self.budget / 4).clamp(1, 8)) {
                self.note(records);
            }
            self.flow.restart();
        }
    }

    /// Takes in a plan from elsewhere.
    pub fn adopt(&mut self, walls: &[Node], records: &Records) {
        if !self.cuts().any(|known| known == walls) && self.adopted != walls {
            self.adopted = walls.to_vec();
            self.brush.fill_all();
            self.brush.fill(walls, &self.exposed, false);
            walls.iter().for_each(|&wall| self.brush.set(wall, false));
            self.close(records);
        }
    }

    /// The walls of a kept set near the budget.
    pub fn contender(&mut self) -> Vec<Node> {
        self.pick(self.budget * 3 / 4, self.most).walls
    }

    /// The walls of the kept sets and of recent moves.
    pub fn cuts(&self) -> impl Iterator<Item = &[Node]> {
        let kept = self.elites().map(|elite| &elite.walls);
        kept.chain(&self.recent_cuts).map(Vec::as_slice)
    }

    /// The kept sets, by rising number of walls.
    pub fn elites(&self) -> impl Iterator<Item = &Pocket> {
        self.elites.iter().flatten()
    }

    /// Keeps a set if it is among the best.
    pub fn admit(&mut self, pocket: Pocket) {
        let level = &mut self.elites[pocket.walls.len() / self.stride];
        let place = level.partition_point(|elite| elite.area > pocket.area);
        if level.get(place).is_none_or(|elite| elite.area != pocket.area) {
            level.insert(place, pocket);
            level.truncate(ELITES);
        }
    }

    /// A kept set with between `low` and `high` walls, or the nearest below.
    fn pick(&mut self, low: usize, high: usize) -> Pocket {
        let level = self.random.usize(low..=high.min(self.most)) / self.stride;
        let level = self.elites[..=level].iter().rfind(|level| !level.is_empty());
        level.and_then(|level| self.random.choice(level)).cloned().unwrap_or_default()
    }

    /// Sets a ball of random size, on a logarithmic scale, around one of `centres` or else anywhere.
    fn paint(&mut self, centres: &[Node], safe: bool) {
        let centre = self.random.choice(centres).copied().unwrap_or_else(|| self.random.u32(self.graph.nodes()));
        let size = (self.graph.len() as f64).powf(self.random.f64());
        self.brush.ball(&[centre], size as usize, safe);
    }

    fn join(&mut self, fewest: usize, most: usize) {
        let other = self.pick(fewest, most);
        self.brush.fill(&other.walls, &other.seeds, true);
    }

    fn change(&mut self) {
        let reach = 2 + self.budget / 8;
        let base = match self.random.bool() {
            true => self.pick(0, self.most),
            false => self.pick(self.budget.saturating_sub(2 + reach), self.budget + reach),
        };
        let unspent = self.budget.saturating_sub(base.walls.len()).max(1);
        let change = CHANGES[self.random.usize(..CHANGES.len())];
        if !matches!(change, Change::Fresh | Change::RingHazards) {
            self.brush.fill(&base.walls, &base.seeds, true);
        }
        match change {
            Change::Fresh | Change::Add => self.paint(&[], true),
            Change::RingHazards => {
                self.brush.fill_all();
                for _ in 0..self.random.u32(1..8) {
                    let centre = self.exposed[self.random.usize(..self.exposed.len())];
                    self.paint(&[centre], false);
                }
            }
            Change::Advance => self.paint(&base.walls, true),
            Change::Retreat => self.paint(&base.walls, false),
            Change::Shift => [false, true].into_iter().for_each(|safe| self.paint(&base.walls, safe)),
            Change::Merge => self.join(0, self.most),
            Change::TopUp => self.join(1, unspent),
            Change::Complete => self.join(unspent, unspent),
            Change::Drop | Change::Swap => {
                self.brush.fill(&base.walls, self.random.choice(&base.seeds).copied().as_slice(), false);
                if matches!(change, Change::Swap) {
                    self.join(0, self.budget / 2);
                }
            }
        }
    }

    /// Closes the painted set, then pushes through a few random walls, noting each plan on the way.
    fn close(&mut self, records: &Records) {
        // A set whose paths must search the whole graph again and again is not worth waiting for.
        let (most, limit) = (self.most, self.flow.effort + 1_000_000 + 10 * self.graph.len() as u64);
        let may_go_on = |flow: &Flow| flow.cut() <= most && flow.effort < limit;
        if self.flow.absorb_while(&self.brush.take(), may_go_on) {
            self.note(records);
            self.recent_cuts.push_front(self.flow.walls().collect());
            self.recent_cuts.truncate((MOST_WALLS / self.most).min(1000));
            for _ in 0..PUSHES {
                let open: Vec<Node> = self.flow.walls().filter(|&wall| self.flow.is_undecided(wall)).collect();
                if !self.random.choice(open).is_some_and(|wall| self.flow.absorb_while(&[wall], may_go_on)) {
                    break;
                }
                self.note(records);
            }
        }
        self.flow.restart();
    }

    fn note(&mut self, records: &Records) {
        self.flow.widen();
        records.offer(self.flow.area(), self.flow.cut(), self.flow.walls());
        self.admit(Pocket::of(&self.flow, self.graph));
    }
}
