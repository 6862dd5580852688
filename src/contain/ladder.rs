//! Proves that no plan beats a target, or finds the best that does, by climbing through the budgets.
//!
//! Each rung proves a ceiling for its budget. To beat the rung's target, a pocket must make up what the ceiling of the
//! remaining walls lacks; that sets the size of the tiles, and the larger they are the less there is to search.

use super::flow::Flow;
use super::graph::{Graph, Weight};
use super::packing::pack;
use super::pockets::{Census, Pocket};
use super::records::Records;
use super::tiles::Forest;
use crate::search::Run;

/// Past this many pockets, packing them is hopeless and they would only cost memory.
const MOST_POCKETS: usize = 300_000;

pub(super) struct Ladder {
    budget: usize,
    /// The ladder aims at this or at the best plan, whichever is higher.
    target: Weight,
    /// For each budget that is done, no plan is larger.
    ceilings: Vec<Weight>,
    /// Every closed pocket with `j` walls that is larger than `complete[j]` is in the pool.
    complete: Vec<Weight>,
    pool: Vec<Pocket>,
    rung: Option<Rung>,
    packing_effort: u64,
    credit: u64,
}

struct Rung {
    target: Weight,
    census: Census,
    complete: Vec<Weight>,
}

/// What all ladders on one graph share.
pub(super) struct Tools<'a> {
    graph: &'a Graph,
    forest: Forest,
    flows: Vec<Flow<'a>>,
}

impl<'a> Tools<'a> {
    pub fn new(graph: &'a Graph, flow: Flow<'a>) -> Self {
        Self { graph, forest: Forest::new(graph), flows: vec![flow] }
    }
}

/// Climbs one ladder after another, each with a lower target. A high one is quick, and gives a bound and plans.
pub(super) struct Climber<'a> {
    tools: Tools<'a>,
    ladder: Ladder,
}

impl<'a> Climber<'a> {
    pub fn new(graph: &'a Graph, flow: Flow<'a>, budget: usize, bound: Weight) -> Self {
        // Tiles past this size are all but free to screen, so a higher target would gain nothing.
        let ample = 3f64.powi(budget.min(20) as i32 + 1) * bound as f64 / graph.len() as f64;
        let target = Self::target_below(bound, budget).min((budget as f64 * ample) as Weight);
        Self { tools: Tools::new(graph, flow), ladder: Ladder::new(budget, target) }
    }

    /// The cost of a ladder rises more steeply with more walls, so its target then falls more gently.
    fn target_below(bound: Weight, budget: usize) -> Weight {
        ((bound as f64 * (-14.0 / budget as f64).exp().max(0.2)) as Weight).min(bound - 1).max(0)
    }

    pub fn hire(&mut self, threads: usize) {
        self.tools.flows.resize_with(threads, || Flow::new(self.tools.graph));
    }

    /// Returns the `bound`, or a lower one.
    pub fn advance(&mut self, mut bound: Weight, records: &Records, run: &Run, mut effort: u64) -> Weight {
        let budget = self.ladder.budget;
        while effort > 0 && bound > records.area(budget) && !self.ladder.is_stuck() && !run.stopped() {
            if self.ladder.bound().unwrap_or(self.ladder.target) >= bound {
                self.ladder = Ladder::new(budget, Self::target_below(bound, budget));
            }
            effort = effort.saturating_sub(self.ladder.advance(&mut self.tools, records, run, effort));
            bound = bound.min(self.ladder.bound().unwrap_or(bound));
        }
        bound
    }
}

impl Ladder {
    pub fn new(budget: usize, target: Weight) -> Self {
        let (ceilings, complete) = (vec![0], vec![Weight::MAX; budget + 1]);
        Self { budget, target, ceilings, complete, pool: Vec::new(), rung: None, packing_effort: 10_000, credit: 0 }
    }

    /// The proven bound, once the top is reached.
    pub fn bound(&self) -> Option<Weight> {
        self.ceilings.get(self.budget).copied()
    }

    fn is_stuck(&self) -> bool {
        self.pool.len() + self.rung.as_ref().map_or(0, |rung| rung.census.found.lock().len()) > MOST_POCKETS
    }

    /// Returns the effort spent.
    pub fn advance(&mut self, tools: &mut Tools, records: &Records, run: &Run, effort: u64) -> u64 {
        let mut spent = 0;
        while spent < effort && self.bound().is_none() && !self.is_stuck() && !run.stopped() {
            let target = self.rung_target(records);
            // A much better plan allows much larger tiles, which is worth starting the rung again.
            self.rung.take_if(|rung| target > rung.target + rung.target / 4 + 8);
            if let Some(rung) = &mut self.rung {
                spent += rung.census.advance(tools.graph, &mut tools.flows, records, run, effort - spent);
                if let Some(rung) = self.rung.take_if(|rung| rung.census.is_done()) {
                    self.merge(rung);
                }
            } else if let Some(rung) = self.next_rung(tools, target) {
                spent += rung.census.size() + 1;
                self.rung = Some(rung);
            } else {
                spent += self.finish_rung(tools.graph, records, target, effort - spent);
            }
        }
        spent
    }

    /// The low rungs aim at their share of the target. The others need prove only what the top one will ask.
    fn rung_target(&self, records: &Records) -> Weight {
        let walls = self.ceilings.len();
        let top = self.target.max(records.area(self.budget));
        let share = match self.ceilings.get(self.budget - walls) {
            Some(rest) => top - rest,
            None => (i128::from(top) * walls as i128 / self.budget as i128) as Weight,
        };
        share.max(records.area(walls)).max(self.ceilings[walls - 1])
    }

    /// The search for the pockets that this rung needs and the pool lacks, if there are any.
    fn next_rung(&self, tools: &Tools, target: Weight) -> Option<Rung> {
        let walls = self.ceilings.len();
        let need = |j: usize| target - self.ceilings[walls - j];
        let lacking = || (1..=walls).filter(|&j| need(j) < self.complete[j]);
        let most = lacking().next_back()?;
        // Slightly smaller tiles can serve fewer walls too. Much smaller ones get a cheaper search of their own.
        let size = |j: usize| need(j) / j as Weight;
        let is_close = |&j: &usize| size(j) >= size(most) - size(most) / 8;
        let spared = lacking().filter(is_close).map(size).min()?;
        let mut complete = self.complete[..=most].to_vec();
        lacking().filter(is_close).for_each(|j| complete[j] = need(j));
        let fresh = |j: usize| if complete[j] < self.complete[j] { complete[j] } else { Weight::MAX };
        let census = Census::new(tools.forest.tiles(tools.graph, spared), (0..=most).map(fresh).collect());
        Some(Rung { target, census, complete })
    }

    fn merge(&mut self, rung: Rung) {
        let is_new = |pocket: &Pocket| pocket.area <= self.complete[pocket.walls.len()];
        self.pool.extend(rung.census.found.into_inner().into_iter().filter(is_new));
        self.complete[..rung.complete.len()].copy_from_slice(&rung.complete);
    }

    /// Packing cannot be paused, so it saves up effort and starts again with twice as much.
    fn finish_rung(&mut self, graph: &Graph, records: &Records, target: Weight, effort: u64) -> u64 {
        if self.credit + effort < self.packing_effort {
            self.credit += effort;
            return effort;
        }
        self.credit = 0;
        let Some(spent) = pack(graph, &self.pool, &self.ceilings, target, records, self.packing_effort) else {
            self.packing_effort *= 2;
            return effort;
        };
        self.ceilings.push(target.max(records.area(self.ceilings.len())));
        spent
    }
}
