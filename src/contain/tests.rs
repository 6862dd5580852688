//! Each engine by itself, against trying every safe set of a small random graph.

use fastrand::Rng;

use super::branch::Tree;
use super::corridor::Corridor;
use super::flow::{Flow, Mark};
use super::graph::{Fate, Graph, Kind, Node, Weight};
use super::ladder::{Ladder, Tools};
use super::local_search::LocalSearch;
use super::problem::Problem;
use super::records::Records;
use super::{ball, build, lagrange, sweep};
use crate::search::Run;
use crate::{Cell, Map};

/// A joined graph with hubs and weights, and a budget.
fn example(random: &mut Rng) -> (Graph, usize) {
    let count = random.u32(2..15);
    let mut edges: Vec<(Node, Node)> =
        (1..count).map(|node| (node, random.u32(node.saturating_sub(3)..node))).collect();
    edges.extend((0..random.u32(..=count)).map(|_| (random.u32(..count), random.u32(..count))));
    let heaviest = random.choice([1, 1, 9, 1000]).unwrap();
    let mut graph = Graph::default();
    for node in 0..count {
        let linked =
            |&other: &Node| other != node && (edges.contains(&(node, other)) || edges.contains(&(other, node)));
        graph.closed.push([node].into_iter().chain((0..count).filter(linked)));
        graph.weights.push(random.u32(u32::from(heaviest == 1)..=heaviest));
        graph.kinds.push(if node == 0 || random.u8(..5) == 0 { Kind::Exposed } else { Kind::Plain });
    }
    let open = random.u32(..) & random.u32(..) & random.choice([0, u32::MAX]).unwrap();
    (graph.contracted(|node| if open >> node & 1 == 1 { Fate::Open } else { Fate::Keep }).0, random.usize(1..6))
}

fn members(graph: &Graph, set: u32) -> impl Iterator<Item = Node> + use<> {
    graph.nodes().filter(move |node| set >> node & 1 == 1)
}

/// Every legal safe set, with its number of walls and its area.
fn plans(graph: &Graph) -> Vec<(u32, usize, Weight)> {
    let plan = |set: u32| {
        let around = members(graph, set).flat_map(|node| graph.neighbours(node));
        let walls = around.fold(0u32, |walls, node| walls | 1 << node) & !set;
        let is_legal =
            !members(graph, set).any(|v| graph.is_exposed(v)) && !members(graph, walls).any(|v| graph.is_hub(v));
        is_legal.then(|| (set, walls.count_ones() as usize, members(graph, set).map(|node| graph.weight(node)).sum()))
    };
    (0..1 << graph.len()).filter_map(plan).collect()
}

fn optimum(graph: &Graph, budget: usize) -> Weight {
    plans(graph).into_iter().filter(|plan| plan.1 <= budget).map(|plan| plan.2).max().unwrap()
}

/// Checks that the record's walls really save its area, and returns that.
fn checked_record(graph: &Graph, records: &Records, budget: usize) -> Weight {
    let plan = records.plan(budget);
    assert!(plan.walls.len() <= budget && !plan.walls.iter().any(|&wall| graph.is_hub(wall)));
    let mut gone = plan.walls.clone();
    let mut front: Vec<Node> = graph.nodes().filter(|&node| graph.is_exposed(node)).collect();
    while let Some(node) = front.pop() {
        if !gone.contains(&node) {
            gone.push(node);
            front.extend(graph.neighbours(node));
        }
    }
    assert!(
        graph.nodes().filter(|node| !gone.contains(node)).map(|node| graph.weight(node)).sum::<Weight>() >= plan.area
    );
    plan.area
}

fn for_examples(count: u64, check: impl Fn(Graph, usize, &mut Rng, &Run)) {
    let control = Default::default();
    let run = Run::new(&control);
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let (graph, budget) = example(&mut random);
        if graph.len() > 0 {
            println!("seed {seed}");
            check(graph, budget, &mut random, &run);
        }
    }
}

#[test]
fn the_flow_finds_minimum_cuts_through_any_history() {
    for_examples(1500, |graph, _, random, _| {
        let (plans, mut flow) = (plans(&graph), Flow::new(&graph));
        let mut history = vec![(Mark::default(), 0u32, 0u32)];
        for _ in 0..30 {
            let (_, mut safe, mut barred) = history[history.len() - 1];
            let node = random.u32(graph.nodes());
            match random.u8(..10) {
                0 => {
                    flow.restart();
                    history.truncate(1);
                    continue;
                }
                1..4 => {
                    history.truncate(random.usize(1..=history.len()));
                    flow.undo(history[history.len() - 1].0);
                    continue;
                }
                _ if !flow.is_undecided(node) => continue,
                4..6 => {
                    flow.bar(node);
                    barred |= 1 << node;
                }
                _ => {
                    assert!(flow.absorb(&[node], usize::MAX));
                    safe |= 1 << node;
                }
            }
            let fitting = plans.iter().filter(|plan| plan.0 & safe == safe && plan.0 & barred == 0);
            assert_eq!(Some(flow.cut()), fitting.map(|plan| plan.1).min());
            let set = graph.nodes().filter(|&node| flow.is_safe(node)).map(|node| 1 << node).sum();
            assert!(plans.contains(&(set, flow.walls().count(), flow.area())) && flow.walls().count() == flow.cut());
            history.push((flow.mark(), set, barred));
        }
    });
}

#[test]
fn the_ladder_proves_its_target_or_finds_the_optimum() {
    for_examples(3000, |graph, budget, random, run| {
        let (best, records) = (optimum(&graph, budget), Records::new(budget));
        let target = random.choice([0, best / 2, (best - 1).max(0), best, best + 2]).unwrap();
        let (mut tools, mut ladder) = (Tools::new(&graph, Flow::new(&graph)), Ladder::new(budget, target));
        while ladder.bound().is_none() {
            ladder.advance(&mut tools, &records, run, 50);
        }
        assert_eq!(ladder.bound(), Some(best.max(target)));
        assert!(target >= best || checked_record(&graph, &records, budget) == best);
    });
}

#[test]
fn the_lagrangian_tree_keeps_a_valid_bound_and_ends_at_the_optimum() {
    for_examples(3000, |graph, budget, _, run| {
        let (best, records, arcs) = (optimum(&graph, budget), Records::new(budget), lagrange::split_arcs(&graph));
        let mut tree = Tree::new(&graph, &arcs, budget, graph.savable(), 0);
        while tree.bound() > records.area(budget) {
            assert!(tree.bound() >= best);
            tree.advance(&records, run, 1);
        }
        assert_eq!(checked_record(&graph, &records, budget), best);
    });
}

#[test]
fn the_corridor_ends_at_the_optimum() {
    for_examples(3000, |graph, budget, _, run| {
        let (best, records) = (optimum(&graph, budget), Records::new(budget));
        let mut corridor = Corridor::new(&graph, budget).unwrap();
        while corridor.bound().is_none() {
            corridor.advance(&records, run, 50);
        }
        assert_eq!((corridor.bound(), checked_record(&graph, &records, budget)), (Some(best), best));
    });
}

#[test]
fn the_sweep_keeps_the_optimum() {
    for_examples(3000, |graph, budget, _, run| {
        let best = optimum(&graph, budget.min(3));
        assert_eq!(optimum(&sweep::sweep(graph, budget.min(3), run), budget.min(3)), best);
    });
}

/// A grid is too large to try every set, so the ladder, tested above, is the judge.
#[test]
fn the_sweep_keeps_the_optimum_on_open_floor() {
    for_examples(300, |_, budget, random, run| {
        let mut cell = |_| [(1, Cell::Hazard), (12, Cell::Wall)].into_iter().find(|kind| random.u8(..100) < kind.0);
        let map = Map::new(14, 14, (0..196).map(|i| cell(i).map_or(Cell::Floor, |kind| kind.1)).collect()).unwrap();
        let graph = || build::model(&Problem::new(&map, &Default::default()).unwrap(), Fate::Anchored).unwrap().graph;
        let [whole, swept] = [graph(), sweep::sweep(graph(), budget, run)].map(|graph| {
            let (mut tools, mut ladder) = (Tools::new(&graph, Flow::new(&graph)), Ladder::new(budget, 0));
            ladder.advance(&mut tools, &Records::new(budget), run, u64::MAX / 2);
            ladder.bound().unwrap()
        });
        assert_eq!(whole, swept);
    });
}

#[test]
fn a_ball_is_a_real_plan() {
    let found = std::cell::Cell::new(0);
    for_examples(1000, |graph, budget, _, _| {
        let records = Records::new(budget);
        ball::offer_ball(&graph, budget, &records);
        found.set(found.get() + usize::from(checked_record(&graph, &records, budget) > 0));
    });
    assert!(found.get() > 500);
}

#[test]
fn local_search_finds_the_optimum_of_a_small_graph() {
    for_examples(200, |graph, budget, random, run| {
        let records = Records::new(budget);
        LocalSearch::new(&graph, budget, random.fork()).advance(&records, run, 200_000);
        assert_eq!(checked_record(&graph, &records, budget), optimum(&graph, budget));
    });
}
