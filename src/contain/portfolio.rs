//! Gives the engines turns of growing length, side by side, until plan and bound meet.
//!
//! Turns are measured in effort, about one visit to a node, and never in time, so one thread repeats its plan exactly.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, Ordering};

use super::branch::Tree;
use super::corridor::Corridor;
use super::flow::Flow;
use super::graph::{Graph, Node, Weight};
use super::ladder::Climber;
use super::planner::Planner;
use super::preflow::Arc;
use super::records::Records;
use super::{ball, lagrange};
use crate::lists::Lists;
use crate::search::Run;

/// The first turn, about 0.2 ms or longer with a tiny budget, is the ladder's alone and starts no thread.
const FIRST_TURN: u64 = 25_000;
const LONGEST_TURN: u64 = 20_000_000;
/// Up to the first of these budgets the ladder nearly always wins, and past the second it rarely does.
const TINY_BUDGET: usize = 4;
const SMALL_BUDGET: usize = 14;
/// The most nodes, summed over threads, for which each engine keeps its state. This keeps a search within 1 GiB.
pub(super) const FLOW_NODES: usize = 28_000_000;
const PLANNER_NODES: usize = 5_000_000;
const TREE_NODES: usize = 2_000_000;

/// How many threads can each have state for the whole graph, within `nodes` in all.
pub(super) fn crew(graph: &Graph, nodes: usize, run: &Run) -> usize {
    run.threads().min(nodes / graph.len().max(1)).max(1)
}

struct Portfolio<'a> {
    graph: &'a Graph,
    budget: usize,
    records: &'a Records,
    run: &'a Run<'a>,
    /// No plan beats both this and the records.
    bound: AtomicI64,
    arcs: OnceLock<Lists<Arc>>,
}

/// Improves the `records` for `budget` walls, and returns a proven bound. Tells `report` of the bound after each turn.
/// Takes no further turn after `patience` effort.
pub(super) fn solve(
    graph: &Graph,
    (budget, patience): (usize, u64),
    records: &Records,
    run: &Run,
    report: &(dyn Fn(Weight) + Sync),
) -> Weight {
    let (run, mut flow) = (&run.part(1.0), Flow::new(graph));
    // The floor beside the hazard nearly always shows at once that not everything can be saved.
    let exposed = graph.nodes().filter(|&node| graph.is_exposed(node)).take(budget.saturating_mul(4) + 4);
    let mut fits = |nodes: &mut dyn Iterator<Item = Node>| {
        flow.absorb(&nodes.filter(|&node| !graph.is_exposed(node)).collect::<Vec<_>>(), budget)
    };
    if fits(&mut exposed.flat_map(|node| graph.neighbours(node)).copied()) && fits(&mut graph.nodes()) {
        records.offer(flow.area(), flow.cut(), flow.walls());
        return flow.area();
    }
    if budget == 0 {
        return 0;
    }
    if run.stopped() {
        return graph.savable();
    }
    flow.undo(Default::default());
    if budget > TINY_BUDGET {
        ball::offer_ball(graph, budget, records);
    }
    let portfolio = Portfolio { graph, budget, records, run, bound: graph.savable().into(), arcs: OnceLock::new() };
    let mut climber = Climber::new(graph, flow, budget, portfolio.bound());
    let alone = if budget <= TINY_BUDGET { 20 * FIRST_TURN } else { FIRST_TURN };
    portfolio.lower(climber.advance(portfolio.bound(), records, run, alone));
    if !run.stopped() {
        run.among_threads(true, || portfolio.take_turns(climber, patience, report));
    }
    portfolio.bound()
}

impl<'a> Portfolio<'a> {
    fn best(&self) -> Weight {
        self.records.area(self.budget)
    }

    fn bound(&self) -> Weight {
        self.bound.load(Ordering::Relaxed).max(self.best())
    }

    /// Takes in a proven bound, and calls off the other engines if that settles the question.
    fn lower(&self, bound: Weight) {
        self.bound.fetch_min(bound, Ordering::Relaxed);
        if self.bound() == self.best() {
            self.run.conclude();
        }
    }

    /// The shares of a turn for the ladder, the planner and the tree.
    fn shares(&self, tree_bound: Option<Weight>) -> [f64; 3] {
        // The ladder's time grows with the budget, and the tree's with how far its bound is from the best plan.
        let is_near = tree_bound.is_some_and(|bound| self.best() as f64 > 0.62 * bound as f64);
        match (self.budget, is_near) {
            (..=TINY_BUDGET, _) => [1.0, 0.05, 0.05],
            (..=SMALL_BUDGET, true) => [0.2, 0.12, 1.0],
            (..=SMALL_BUDGET, false) => [1.0, 0.25, 0.12],
            (_, true) => [0.03, 0.8, 1.0],
            (_, false) => [0.2, 1.0, 0.6],
        }
    }

    fn take_turns<'p>(&'p self, mut climber: Climber<'a>, patience: u64, report: &(dyn Fn(Weight) + Sync)) {
        let Self { graph, budget, records, run, .. } = *self;
        let (mut planners, mut tree, mut corridor) = (Vec::new(), None::<Tree<'p>>, None);
        let (mut turn, mut total) = (2 * FIRST_TURN, 0);
        let setup = if budget <= TINY_BUDGET { 50.0 } else { 3.0 };
        climber.hire(crew(graph, FLOW_NODES, run));
        while total < patience && !run.stopped() {
            report(self.bound());
            total += turn;
            let [climbing, planning, branching] = self.shares(tree.as_ref().map(Tree::bound));
            // An engine starts once its share so far would pay for setting it up.
            let effort = |share: f64, setup: f64| {
                let is_due = total as f64 * share > setup * graph.len() as f64;
                if is_due { (turn as f64 * share) as u64 } else { 0 }
            };
            let climb = || self.lower(climber.advance(self.bound(), records, run, effort(climbing, 0.0)));
            let plan = || self.plan(&mut planners, effort(planning, setup));
            let branch = || self.branch(&mut tree, effort(branching, setup));
            let walk = || {
                if total > 200 * graph.len() as u64
                    && let Some(corridor) = corridor.get_or_insert_with(|| Corridor::new(graph, budget))
                    && total > corridor.cost / 4
                {
                    corridor.advance(records, run, 2 * turn);
                    corridor.bound().inspect(|&bound| self.lower(bound));
                }
            };
            run.join(true, || run.join(true, walk, branch), || run.join(true, plan, climb));
            self.lower(Weight::MAX);
            turn = (turn * 7 / 5).min(LONGEST_TURN);
        }
    }

    fn plan(&self, planners: &mut Vec<Planner<'a>>, effort: u64) {
        let Self { graph, budget, records, run, .. } = *self;
        if effort > 0 && graph.len() <= PLANNER_NODES && !run.stopped() {
            let count = if self.budget > SMALL_BUDGET { crew(graph, PLANNER_NODES, run) } else { 1 };
            planners.extend((planners.len()..count).map(|i| Planner::new(graph, budget, run.random(i as u64))));
            run.map(true, planners.iter_mut().collect(), |planner| {
                planner.advance(records, run, effort / count as u64)
            });
        }
    }

    fn branch<'p>(&'p self, tree: &mut Option<Tree<'p>>, effort: u64) {
        let Self { graph, budget, records, run, .. } = *self;
        if effort > 0 && graph.len() <= TREE_NODES && !run.stopped() {
            let arcs = self.arcs.get_or_init(|| lagrange::split_arcs(graph));
            let tree = tree.get_or_insert_with(|| Tree::new(graph, arcs, budget, graph.savable(), self.best()));
            tree.hire(crew(graph, TREE_NODES, run));
            tree.advance(records, run, effort);
            self.lower(tree.bound());
        }
    }
}
