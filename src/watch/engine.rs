//! Solves a coverage model: presolve, rounds on the whole, and then a tree for each part that is still open.

use std::sync::atomic::AtomicUsize;

use super::local_search;
use super::model::{Aim, Weight};
use super::node::Node;
use super::subproblem::Subproblem;
use super::tree::Tree;
use crate::search::Run;

#[derive(Clone)]
pub(super) struct Solution {
    /// In no order. A group without one is idle.
    pub aims: Vec<Aim>,
    pub value: Weight,
    pub bound: Weight,
}

/// How far to go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// Until the rounds on the whole model stall.
    Root,
    Proof,
}

/// Tells `report` of the best value and the bound as they improve.
pub(super) fn solve(
    problem: Subproblem,
    depth: Depth,
    run: &Run,
    report: &(dyn Fn(Weight, Weight) + Sync),
) -> Solution {
    let problem = problem.presolved(run);
    let Subproblem { model, lift, .. } = &problem;
    if model.groups.is_empty() {
        return Solution { aims: lift.aims(&[]).collect(), value: lift.settled, bound: lift.settled };
    }
    run.among_threads(model.size() > super::node::HEAVY, || search(problem, depth, run, report))
}

fn search(problem: Subproblem, depth: Depth, run: &Run, report: &(dyn Fn(Weight, Weight) + Sync)) -> Solution {
    let Subproblem { model, lift, .. } = &problem;
    let (best, bound) = (local_search::greedy(model, run), lift.settled + model.plain_bound());
    let mut root = Node::new(problem, best, bound);
    let mut random = run.random(0);
    while root.bound > root.value() && !root.has_stalled(6, 0.1, 0) && !run.stopped() {
        report(root.value(), root.bound);
        root.tighten(-1, true, &mut random, run);
    }
    if root.bound <= root.value() || depth == Depth::Root || run.stopped() {
        let aims = root.problem.lift.aims(&root.best.plan).collect();
        return Solution { aims, value: root.value(), bound: root.bound };
    }
    branch(root, run, report)
}

fn branch(mut root: Node, run: &Run, report: &(dyn Fn(Weight, Weight) + Sync)) -> Solution {
    let kept = AtomicUsize::new(0);
    root.problem.favour(&root.best.plan);
    let mut trees: Vec<Tree> = Vec::new();
    let mut random = run.random(1);
    for part in split(&root.problem) {
        let bound = part.lift.settled + part.model.plain_bound();
        let mut node = Node::resuming(part.presolved(run), bound, run);
        if node.bound > node.value() {
            node.tighten(-1, true, &mut random, run);
        }
        trees.push(Tree::new(node, &kept));
    }
    let mut streams: Vec<_> = (0..run.threads()).map(|_| random.fork()).collect();
    let settled = root.problem.lift.settled;
    let mut effort = 10_000_000;
    loop {
        let value = settled + trees.iter().map(Tree::value).sum::<Weight>();
        let bound = root.bound.min(settled + trees.iter().map(Tree::bound).sum::<Weight>());
        report(value, bound);
        if bound <= value || run.stopped() {
            let aims = root.problem.lift.aims(&[]).chain(trees.iter().flat_map(Tree::aims)).collect();
            return Solution { aims, value, bound };
        }
        for tree in trees.iter_mut().filter(|tree| tree.bound() > tree.value()) {
            tree.advance(effort, &mut streams, run);
        }
        effort = (2 * effort).min(1_000_000_000);
    }
}

/// Each part as a subproblem of its own, by halves so that many parts cost few passes.
fn split(whole: &Subproblem) -> Vec<Subproblem> {
    let Subproblem { model, parts, .. } = whole;
    if parts.count <= 1 {
        let mut only = whole.clone();
        only.lift.detach();
        return vec![only];
    }
    let half = |upper: bool| {
        let is_inside = |aim: Aim| (parts.of_aim(model, aim) >= parts.count / 2) == upper;
        let is_first = |aim: Aim| model.groups[model.group(aim)].start == aim;
        let alive = (0..model.aims() as Aim).map(|aim| is_inside(aim) || is_first(aim)).collect();
        let mut half = whole.restricted(alive).expect("without a budget, any choice is a plan");
        half.parts = half.model.parts();
        split(&half)
    };
    [false, true].into_iter().flat_map(half).collect()
}
