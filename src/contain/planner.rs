//! Local search at two scales. On a large graph a move is slow, so most are made on a coarse graph where only doors,
//! narrows and the walls of known plans can take a wall. The best of those are then closed again on the real one.

use fastrand::Rng;

use super::branch::Tree;
use super::brush::Brush;
use super::graph::{Fate, Graph, Node};
use super::lagrange;
use super::local_search::LocalSearch;
use super::pockets::Pocket;
use super::records::Records;
use super::rooms::Rooms;
use crate::search::Run;

/// A smaller graph is searched only as it is.
const SMALLEST_TO_COARSEN: usize = 2000;
/// How many times more effort goes to the coarse scale.
const COARSE_SHARE: u64 = 4;
/// Pockets with this few walls go into every coarse search, since any plan may have room for them.
const FEW_WALLS: usize = 5;

pub(super) struct Planner<'a> {
    graph: &'a Graph,
    budget: usize,
    fine: LocalSearch<'a>,
    rooms: Option<Rooms>,
    random: Rng,
    /// Effort that was granted but not yet spent.
    credit: i64,
    /// The effort spent on each scale.
    fine_effort: u64,
    coarse_effort: u64,
}

impl<'a> Planner<'a> {
    pub fn new(graph: &'a Graph, budget: usize, mut random: Rng) -> Self {
        let fine = LocalSearch::new(graph, budget, random.fork());
        Self { graph, budget, fine, rooms: None, random, credit: 0, fine_effort: 0, coarse_effort: 0 }
    }

    pub fn advance(&mut self, records: &Records, run: &Run, effort: u64) {
        self.credit += effort as i64;
        while self.credit > 0 && !run.stopped() {
            let before = self.fine.effort() + self.coarse_effort;
            self.fine.adopt(&records.plan(self.budget).walls, records);
            if self.graph.len() > SMALLEST_TO_COARSEN && self.coarse_effort <= COARSE_SHARE * self.fine_effort {
                self.search_coarsely(records, run);
            } else {
                self.fine_effort += self.fine.advance(records, run, self.credit.min(100_000) as u64);
            }
            self.credit -= (self.fine.effort() + self.coarse_effort - before) as i64;
        }
    }

    /// Where the coarse graph may take a wall.
    fn sites(&mut self, best: &[Node]) -> Vec<bool> {
        let (graph, random) = (self.graph, &mut self.random);
        let mut is_site: Vec<bool> = graph.nodes().map(|node| graph.is_exposed(node)).collect();
        let mut add =
            |walls: &[Node]| walls.iter().filter(|&&v| !std::mem::replace(&mut is_site[v as usize], true)).count();
        add(best);
        // A band around a plan lets its walls settle where they are shortest.
        let walls = if random.bool() { best.to_vec() } else { self.fine.contender() };
        let mut brush = Brush::new(graph);
        brush.ball(&walls, walls.len() * 16f64.powf(random.f64()) as usize, true);
        add(&brush.take());
        self.fine.elites().take_while(|elite| elite.walls.len() <= FEW_WALLS).for_each(|elite| _ = add(&elite.walls));
        let mut cuts: Vec<&[Node]> = self.fine.cuts().collect();
        random.shuffle(&mut cuts);
        let mut room = (10 * self.budget).max(1000);
        if self.coarse_effort == 0 || random.f64() < 0.9 {
            let smallest = graph.len() as f64 / (10.0 * 100f64.powf(random.f64()));
            let rooms = self.rooms.get_or_insert_with(|| Rooms::new(graph));
            add(&rooms.doors(graph, smallest as usize, self.budget, random));
            room /= 2;
        }
        for cut in cuts {
            let Some(left) = room.checked_sub(add(cut)) else { break };
            room = left;
        }
        is_site
    }

    fn search_coarsely(&mut self, records: &Records, run: &Run) {
        let (graph, budget) = (self.graph, self.budget);
        let best = records.plan(budget);
        let is_site = self.sites(&best.walls);
        let (coarse, image) = graph.contracted(|node| if is_site[node as usize] { Fate::Keep } else { Fate::Open });
        let (found, mut search) = (Records::new(budget), LocalSearch::new(&coarse, budget, self.random.fork()));
        let is_warm = self.random.f64() < 0.75;
        if is_warm {
            search.adopt(&best.walls.iter().map(|&wall| image[wall as usize]).collect::<Vec<_>>(), &found);
        }
        let most = if is_warm { usize::MAX } else { FEW_WALLS };
        let lower = |nodes: &[Node]| nodes.iter().map(|&node| image[node as usize]).collect();
        for elite in self
            .fine
            .elites()
            .filter(|elite| elite.walls.len() <= most && elite.walls.iter().all(|&wall| is_site[wall as usize]))
        {
            search.admit(Pocket { area: elite.area, walls: lower(&elite.walls), seeds: lower(&elite.seeds) });
        }
        search.survey(&found);
        // Short searches come first, for an early plan.
        let longest = 3000 * coarse.len() as u64;
        let effort = (80 * graph.len() as u64 + self.coarse_effort / 4).min(longest);
        search.advance(&found, run, effort);
        if self.random.bool() {
            // Where walls pay about evenly, branching finds combinations that single changes miss.
            let arcs = lagrange::split_arcs(&coarse);
            found.offer(best.area, best.walls.len(), best.walls.iter().map(|&wall| image[wall as usize]));
            Tree::new(&coarse, &arcs, budget, coarse.savable(), best.area).advance(&found, run, effort);
            search.adopt(&found.plan(budget).walls, &found);
            self.coarse_effort += effort;
        }
        self.coarse_effort += search.effort() + 8 * graph.len() as u64;

        let lift = |nodes: &[Node]| nodes.iter().map(|&node| coarse.origins[node as usize]).collect();
        for pocket in search.elites() {
            let pocket = Pocket { area: pocket.area, walls: lift(&pocket.walls), seeds: lift(&pocket.seeds) };
            records.offer(pocket.area, pocket.walls.len(), pocket.walls.iter().copied());
            self.fine.admit(pocket);
        }
    }
}
