//! Best-first branch and bound on the Lagrangian bound: one node at a time is made safe, lost or a wall.

use super::graph::{Graph, Label, Node, Weight};
use super::lagrange::{Fixed, RateSearch, Relaxation, Trade};
use super::preflow::Arc;
use super::records::Records;
use crate::lists::Lists;
use crate::search::{Agenda, Run};

/// Past this many open branches, the newest go first, so that their number stops growing.
const MOST_OPEN: usize = 200_000;

struct Branch {
    choices: Vec<(Node, Label)>,
    search: RateSearch,
}

pub(super) struct Tree<'a> {
    graph: &'a Graph,
    budget: usize,
    agenda: Agenda<Branch>,
    workers: Vec<Relaxation<'a>>,
    /// Effort that was granted but not yet spent.
    credit: i64,
    /// The bound when the order became newest first, while it is.
    frozen_bound: Option<Weight>,
}

impl<'a> Tree<'a> {
    /// `guess` is an area near the optimum.
    pub fn new(graph: &'a Graph, arcs: &'a Lists<Arc>, budget: usize, bound: Weight, guess: Weight) -> Self {
        let (relaxation, mut agenda) = (Relaxation::new(graph, arcs), Agenda::default());
        let search = RateSearch::new(bound, relaxation.rate(budget, guess.max(bound / 5)));
        agenda.push(bound, Branch { choices: Vec::new(), search });
        Self { graph, budget, agenda, workers: vec![relaxation], credit: 0, frozen_bound: None }
    }

    /// Makes room for this many threads once the root is solved, each starting from its flow.
    pub fn hire(&mut self, threads: usize) {
        while self.workers.len() < threads.min(self.agenda.len()) {
            self.workers.push(self.workers[0].clone());
        }
    }

    /// No plan beats both this and the records.
    pub fn bound(&self) -> Weight {
        self.agenda.top_rank().map_or(0, |rank| self.frozen_bound.unwrap_or(rank))
    }

    pub fn advance(&mut self, records: &Records, run: &Run, effort: u64) {
        let Self { graph, budget, .. } = *self;
        if self.agenda.top_rank() != Some(Weight::MAX) {
            self.frozen_bound = self.agenda.top_rank().filter(|_| self.agenda.len() > MOST_OPEN);
        }
        let dives = self.frozen_bound.is_some();
        self.credit += effort as i64;
        let effort = self.credit.max(0) as u64;
        self.credit -= self.agenda.work(run, &mut self.workers, effort, |relaxation, mut branch, open| {
            let start = relaxation.flow.effort;
            let rank = |search: &RateSearch| if dives { Weight::MAX } else { search.bound };
            if branch.search.bound > records.area(budget) && apply(graph, &branch.choices, relaxation) {
                // Only the root is long enough to need a pause, and nothing disturbs its flow in the meantime.
                let effort = if branch.choices.is_empty() { effort } else { u64::MAX };
                let has_ended = relaxation.solve(&mut branch.search, budget, records, run, effort);
                match has_ended {
                    _ if branch.search.bound <= records.area(budget) => {}
                    false => open.push((rank(&branch.search), branch)),
                    true => {
                        let node = pick(graph, &branch.search.sides, &relaxation.fixed);
                        open.extend(children(graph, &branch, node).map(|child| (rank(&child.search), child)));
                    }
                }
            }
            relaxation.flow.effort - start + 1
        }) as i64;
    }
}

/// Returns false if the choices contradict each other.
fn apply(graph: &Graph, choices: &[(Node, Label)], relaxation: &mut Relaxation) -> bool {
    relaxation.release();
    let fixed = &mut relaxation.fixed;
    let mut lost = Vec::new();
    for &(node, choice) in choices {
        match choice {
            Label::Safe => fixed[node as usize] = Fixed::Safe,
            Label::Wall => fixed[node as usize] = Fixed::Wall,
            Label::Lost => lost.push(node),
        }
    }
    while let Some(node) = lost.pop() {
        for &next in &graph.closed[node as usize] {
            match fixed[next as usize] {
                Fixed::Safe => return false,
                Fixed::No => {
                    fixed[next as usize] = Fixed::Unsafe;
                    lost.extend(graph.is_hub(next).then_some(next));
                }
                Fixed::Wall | Fixed::Unsafe => {}
            }
        }
    }
    true
}

/// With no `node` left to decide, the branch is a single plan, which the records have already seen.
fn children(graph: &Graph, branch: &Branch, node: Option<Node>) -> impl Iterator<Item = Branch> {
    let labels = |node| [Label::Wall, Label::Lost, Label::Safe].map(|label| (node, label));
    let choices =
        node.into_iter().flat_map(labels).filter(|&(node, label)| label != Label::Wall || !graph.is_hub(node));
    choices.map(|choice| Branch { choices: [&branch.choices[..], &[choice]].concat(), search: branch.search.again() })
}

/// A node on which the two trades disagree, deep inside that region and with much of it behind.
fn pick(graph: &Graph, sides: &[Option<Trade>; 2], fixed: &[Fixed]) -> Option<Node> {
    let is_safe = |side: usize, node: Node| sides[side].as_ref().is_some_and(|trade| trade.safe[node as usize]);
    let is_open = |node: &Node| fixed[*node as usize] == Fixed::No;
    let mut inside: Vec<bool> = graph.nodes().map(|v| is_open(&v) && is_safe(0, v) != is_safe(1, v)).collect();
    let is_outside = |node: &Node| !inside[*node as usize];
    let edge = graph.nodes().filter(|node| !is_outside(node) && graph.neighbours(*node).iter().any(is_outside));
    // Each node with its depth, and the place of the one that it was reached from.
    let mut queue: Vec<(Node, u32, Option<usize>)> = edge.map(|node| (node, 1, None)).collect();
    queue.iter().for_each(|&(node, ..)| inside[node as usize] = false);
    let mut done = 0;
    while let Some(&(node, depth, _)) = queue.get(done) {
        let deeper = graph.neighbours(node).iter().filter(|&&next| std::mem::take(&mut inside[next as usize]));
        queue.extend(deeper.map(|&next| (next, depth + 1, Some(done))));
        done += 1;
    }
    let mut behind = vec![0.0; queue.len()];
    let merits = queue.iter().enumerate().rev().map(|(place, &(node, depth, from))| {
        let weight = behind[place] + graph.weight(node) as f64 + 0.01;
        from.inspect(|&from| behind[from] += weight);
        (weight * f64::from(depth) * graph.neighbours(node).len().min(4) as f64, node)
    });
    merits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node).or_else(|| graph.nodes().find(is_open))
}
