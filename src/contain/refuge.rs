//! The best plan when only the floor joined to a refuge counts.
//!
//! Counting all safe floor gives a bound, and very often a plan that meets it. Otherwise every closed pocket around
//! the refuge is tried. The two take turns.

use super::brush::Brush;
use super::build::Model;
use super::flow::{Flow, Mark};
use super::graph::{Graph, Node, Weight};
use super::pockets::Census;
use super::portfolio::{self, FLOW_NODES};
use super::records::Records;
use crate::search::Run;

pub(super) struct Refuge<'a> {
    /// The model in which protected areas stay apart, so that what is joined can be told.
    joined: &'a Model,
    /// The model and the records in which all safe floor counts.
    relaxed: &'a Model,
    relaxed_records: &'a Records,
    pub records: Records,
}

/// Offers the flow's safe set for its area, with the further walls that the `protected` nodes take.
pub(super) fn offer(flow: &mut Flow, protected: &[Node], budget: usize, records: &Records) {
    let mark = flow.mark();
    if mark.area >= records.area(mark.cut) && flow.absorb(protected, budget) {
        records.offer(mark.area, flow.cut(), flow.walls());
    }
    flow.undo(mark);
}

fn translate(walls: &[Node], from: &Graph, to: &Graph) -> Vec<Node> {
    walls.iter().filter_map(|&wall| to.node_from(from.origins[wall as usize])).collect()
}

impl<'a> Refuge<'a> {
    /// The `relaxed_records` must already hold a plan that saves the protected floor.
    pub fn new(joined: &'a Model, relaxed: &'a Model, relaxed_records: &'a Records, budget: usize) -> Self {
        let refuge = Self { joined, relaxed, relaxed_records, records: Records::new(budget) };
        refuge.adopt_relaxed_plan(&mut Flow::new(&joined.graph), budget);
        refuge
    }

    /// The best plan, in the relaxed graph.
    pub fn walls(&self, budget: usize) -> Vec<Node> {
        match self.records.plan(budget) {
            // A refuge that is worth nothing sets no record, but must still be saved.
            plan if plan.area == 0 => self.relaxed_records.plan(budget).walls,
            plan => translate(&plan.walls, &self.joined.graph, &self.relaxed.graph),
        }
    }

    fn adopt_relaxed_plan(&self, flow: &mut Flow, budget: usize) {
        let Model { graph, protected, refuge, .. } = self.joined;
        let mut brush = Brush::new(graph);
        brush.fill(
            &translate(&self.relaxed_records.plan(budget).walls, &self.relaxed.graph, graph),
            refuge.as_slice(),
            true,
        );
        flow.restart();
        if flow.absorb(&brush.take(), budget) {
            flow.widen();
            offer(flow, protected, budget, &self.records);
        }
        flow.undo(Mark::default());
    }

    /// Improves the records, and returns a proven bound.
    pub fn solve(&self, budget: usize, run: &Run, report: &(dyn Fn(Weight) + Sync)) -> Weight {
        let Model { graph, protected, refuge, .. } = self.joined;
        let mut flows = vec![Flow::new(graph)];
        let mut census = Census::around(graph, refuge.unwrap_or_default(), protected.clone(), budget);
        let (mut bound, mut effort, mut is_relaxed_proven) = (Weight::MAX, 100_000, false);
        loop {
            if !is_relaxed_proven {
                let relaxed =
                    portfolio::solve(&self.relaxed.graph, (budget, effort), self.relaxed_records, run, &|_| ());
                is_relaxed_proven = relaxed == self.relaxed_records.area(budget);
                bound = bound.min(relaxed - self.relaxed.bonus);
                self.adopt_relaxed_plan(&mut flows[0], budget);
            }
            if bound > self.records.area(budget) {
                report(bound);
                flows.resize_with(portfolio::crew(graph, FLOW_NODES, run), || Flow::new(graph));
                census.advance(graph, &mut flows, &self.records, run, effort);
            }
            if census.is_done() || bound <= self.records.area(budget) {
                return self.records.area(budget);
            }
            if run.stopped() {
                return bound;
            }
            effort = effort.saturating_mul(3);
        }
    }
}
