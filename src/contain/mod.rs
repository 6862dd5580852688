//! Build walls so that the most floor stays safe from something that spreads.
//!
//! ```
//! use gridwarden::{Job, Position, Status, contain, read};
//!
//! let map = read::text("*.#..\n.....\n..#..", Job::Contain, &Default::default())?;
//! let options = contain::Options { walls: Some(1), ..Default::default() };
//! let outcome = contain::solve(&map, &options, &Default::default())?;
//! assert_eq!((outcome.status, outcome.value), (Status::Optimal, Some(7)));
//! assert_eq!(outcome.plan, [Position { row: 1, col: 1 }]);
//! # Ok::<(), gridwarden::Error>(())
//! ```

mod branch;
mod brush;
mod build;
mod corridor;
mod flow;
mod frontier;
mod graph;
mod ladder;
mod lagrange;
mod local_search;
mod options;
mod packing;
mod planner;
mod pockets;
mod portfolio;
mod preflow;
mod problem;
mod records;
mod rooms;
mod score;
mod sweep;
#[cfg(test)]
mod tests;
mod tidy;
mod tiles;

pub use options::Options;

use crate::search::Run;
use crate::{Control, Map, Outcome, Position, Result, Score, State};
use graph::Weight;
use problem::{Problem, Site};

/// Finds the walls that keep the most floor safe. The value is the number of safe cells, or their weight.
///
/// # Errors
/// If the options do not fit the map, such as more walls than floor or a source on a wall.
pub fn solve(map: &Map, options: &Options, control: &Control) -> Result<Outcome<Position>> {
    let run = Run::new(control);
    let problem = Problem::new(map, options)?;
    let mut model = match problem.overrun.map_or_else(|| build::model(&problem), Err) {
        Ok(model) => model,
        Err(cell) => {
            return Ok(Outcome::infeasible(
                score::recount(&problem, &[])?,
                format!("no walls can protect {}", map.position(cell)),
            ));
        }
    };
    run.reserve(run.elapsed() / 2);
    if model.anchor.is_none() && model.graph.len() > sweep::SMALLEST {
        model.graph = sweep::sweep(model.graph, problem.budget, &run);
    }
    // A wall that is not needed goes on lost floor while there is any, and then costs a safe cell.
    let free = problem.sites.iter().filter(|&&site| site == Site::Floor).count();
    let most = if problem.exact { (free - problem.budget) as Weight } else { Weight::MAX };
    let value = |area: Weight| (model.already_safe + area - model.bonus).min(most) as u64;
    let records = records::Records::new(problem.budget);
    if let Some(anchor) = model.anchor {
        let mut flow = flow::Flow::new(&model.graph);
        flow.absorb(&[anchor], usize::MAX);
        flow.widen();
        if flow.cut() > problem.budget {
            return Ok(Outcome::infeasible(
                score::recount(&problem, &[])?,
                format!("it would take {} walls", flow.cut()),
            ));
        }
        records.offer(flow.area(), flow.cut(), flow.walls());
    }
    let report = |bound| run.report(value(records.area(problem.budget)), value(bound));
    let bound = portfolio::solve(&model.graph, problem.budget, &records, &run, &report);
    let plan = records.plan(problem.budget);
    let cell = |&node: &u32| map.position(model.graph.origins[node as usize] as usize);
    let needed = if problem.exact { plan.walls } else { tidy::needed_walls(&model.graph, plan.walls) };
    let mut walls: Vec<Position> = needed.iter().map(cell).collect();
    let mut score = score::recount(&problem, &walls)?;
    if problem.exact && walls.len() < problem.budget {
        let in_state = |state| score.cells.iter().enumerate().filter(move |&(_, &cell)| cell == state);
        let spare = in_state(State::Lost).chain(in_state(State::Safe)).map(|(index, _)| map.position(index));
        walls.extend(spare.take(problem.budget - walls.len()));
        score = score::recount(&problem, &walls)?;
    }
    walls.sort_unstable();
    assert!((value(plan.area)..=value(bound)).contains(&score.value), "the recount contradicts the search");
    let (value, bound) = (score.value, value(bound));
    Ok(Outcome::found(walls, score, value, bound))
}

/// Counts what stays safe behind `walls`, however many they are.
///
/// # Errors
/// If the options do not fit the map, or a wall is not on a free floor cell.
pub fn score(map: &Map, options: &Options, walls: &[Position]) -> Result<Score> {
    score::recount(&Problem::new(map, options)?, walls)
}
