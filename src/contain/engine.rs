//! Runs the engines on a problem's graph, for one budget or several, and turns their answers back into cells.

use super::build::{self, Model};
use super::flow::Flow;
use super::graph::{Fate, Node, Weight};
use super::problem::Problem;
use super::records::{Plan, Records};
use super::refuge::Refuge;
use super::{portfolio, score, sweep, tidy};
use crate::search::Run;
use crate::{Position, Result};

/// The value and the bound for one budget.
type Point = (u64, u64);

pub(super) struct Engine<'a> {
    problem: &'a Problem<'a>,
    model: Model,
    /// Of the plans with the fewest walls that save the protected floor, the one that saves the most.
    fewest: Plan,
}

impl<'a> Engine<'a> {
    /// Returns `None` if no walls can save the protected floor.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        if problem.overrun.is_some() {
            return None;
        }
        Some(Self { problem, model: build::model(problem, Fate::Anchored)?, fewest: Plan::default() })
    }

    /// Finds the fewest walls that save the protected floor. Returns `None` if the run is stopped first.
    pub fn cut_off_protected(&mut self, run: &Run) -> Option<Vec<Position>> {
        if !self.model.protected.is_empty() {
            let mut flow = Flow::new(&self.model.graph);
            flow.restart();
            flow.absorb_while(&self.model.protected, |flow| flow.effort < 1_000_000 || !run.stopped()).then_some(())?;
            flow.widen();
            self.fewest = Plan { area: flow.area(), walls: flow.walls().collect() };
        }
        Some(self.fewest_walls())
    }

    fn fewest_walls(&self) -> Vec<Position> {
        self.positions(&self.fewest.walls)
    }

    fn positions(&self, walls: &[Node]) -> Vec<Position> {
        let cell = |&wall: &Node| self.problem.centre(self.model.graph.origins[wall as usize] as usize);
        let mut positions: Vec<Position> = walls.iter().map(|wall| self.problem.map.position(cell(wall))).collect();
        positions.sort_unstable();
        positions
    }

    /// Solves every budget from `lowest` up to the problem's. Returns the last one's walls, and a point for each.
    pub fn solve(
        &mut self,
        lowest: usize,
        run: &Run,
        report: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<(Vec<Position>, Vec<Point>)> {
        let budget = self.problem.budget;
        if self.model.protected.is_empty() && self.model.graph.len() > sweep::SMALLEST {
            self.model.graph = sweep::sweep(std::mem::take(&mut self.model.graph), budget, run);
        }
        let Model { graph, already_safe, bonus, .. } = &self.model;
        // More walls than the hazard has ways out are never needed.
        let enough = budget.min(graph.nodes().filter(|&node| graph.is_exposed(node)).count());
        let records = Records::new(enough);
        records.offer(self.fewest.area, self.fewest.walls.len(), self.fewest.walls.iter().copied());
        let joined = self.problem.refuge.and_then(|_| build::model(self.problem, Fate::Open));
        if joined.as_ref().is_some_and(|joined| joined.refuge.is_none()) {
            // The hazard cannot reach the refuge, so no wall adds to what is joined to it.
            let value = score::recount(self.problem, &self.fewest_walls())?.value;
            return Ok((self.fewest_walls(), vec![(value, value); budget + 1 - lowest]));
        }
        let refuge = joined.as_ref().map(|joined| Refuge::new(joined, &self.model, &records, enough));
        let base = if refuge.is_some() { 0 } else { already_safe - bonus };
        let value = |area: Weight| (area + base) as u64;
        let best = |walls: usize| refuge.as_ref().map_or(&records, |refuge| &refuge.records).area(walls.min(enough));

        let mut bounds = vec![graph.savable() - if refuge.is_some() { *bonus } else { 0 }; budget + 1 - lowest];
        let improve = |walls: usize, bound: &mut Weight, share: f64| {
            let (run, walls) = (&run.part(share), walls.min(enough));
            let report = |bound: Weight| {
                if walls == enough {
                    report(value(best(walls)), value(bound));
                }
            };
            *bound = (*bound).min(match &refuge {
                Some(refuge) => refuge.solve(walls, run, &report),
                None => portfolio::solve(graph, (walls, u64::MAX), &records, run, &report),
            });
        };
        // From the top, since that search leaves plans for all the others. With a time limit, each budget first gets
        // its share, and then those still open share what is left.
        for pass in 0..2 {
            let open = (lowest..budget + 1).zip(&mut bounds).filter(|(walls, bound)| **bound > best(*walls));
            // Budgets side by side use threads better than one search does, but each needs its own memory.
            run.share_out(graph.len() < 100_000, open.rev().collect(), |(walls, bound), share| {
                // Even a stopped run tries the top budget, which may be enough to save everything.
                if *bound > best(walls) && (!run.stopped() || (pass, walls) == (0, budget)) {
                    improve(walls, bound, share);
                }
            });
            (1..bounds.len()).rev().for_each(|i| bounds[i - 1] = bounds[i - 1].min(bounds[i]));
        }
        let walls = refuge.as_ref().map_or_else(|| records.plan(enough).walls, |refuge| refuge.walls(enough));
        let walls = if self.problem.exact { walls } else { tidy::needed_walls(graph, walls) };
        let points = (lowest..).zip(bounds).map(|(walls, bound)| (value(best(walls)), value(bound)));
        Ok((self.positions(&walls), points.collect()))
    }
}
