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

mod ball;
mod branch;
mod brush;
mod build;
mod corridor;
mod engine;
mod export;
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
mod refuge;
mod rooms;
mod score;
mod sweep;
#[cfg(test)]
mod tests;
mod tidy;
mod tiles;

pub use export::export;
pub use options::Options;

use crate::search::{Run, check_curve_length};
use crate::{Control, CurvePoint, Map, Outcome, Position, Result, Review, Score, State, counted};
use engine::Engine;
use problem::{Problem, Site};

/// Finds the walls that keep the most floor safe. The value is the number of safe cells, or their weight.
///
/// # Errors
/// If the options do not fit the map, such as more walls than floor or a source on a wall.
pub fn solve(map: &Map, options: &Options, control: &Control) -> Result<Outcome<Position>> {
    let mut run = Run::new(control);
    let mut problem = Problem::new(map, options)?;
    problem.make_solvable(options)?;
    check_curve_length(if options.curve { problem.budget } else { 0 }, "--walls")?;
    let Some(mut engine) = Engine::new(&problem) else { return cannot_be_blocked(&problem) };
    run.reserve_time_for_scoring();
    let Some(fewest) = engine.cut_off_protected(&run) else {
        let bound = if options.fewest { 1 } else { problem.floor_weight() };
        return Ok(Outcome::unknown(score::recount(&problem, &[])?, bound));
    };
    if fewest.len() > problem.budget {
        let (needed, allowed) = (counted(fewest.len(), "wall"), problem.budget);
        let reason = format!("it would take {needed} to keep the protected floor safe, and the limit is {allowed}");
        return Ok(Outcome::infeasible(score::recount(&problem, &[])?, reason));
    }
    if options.fewest {
        let (score, count) = (score::recount(&problem, &fewest)?, fewest.len() as u64);
        assert!(score.leak.is_empty(), "the recount contradicts the search");
        return Ok(Outcome::found(fewest, score, count, count));
    }
    // A wall that is not needed goes on lost floor while there is any, and then costs a safe cell.
    let most = if problem.exact { (problem.room() - problem.budget) as u64 } else { u64::MAX };
    let lowest = if options.curve { fewest.len() } else { problem.budget };
    let (mut walls, points) =
        engine.solve(lowest, &run, &|value, bound| run.report(value.min(most), bound.min(most)))?;
    let mut score = score::recount(&problem, &walls)?;
    if problem.exact && walls.len() < problem.budget {
        let in_state = |state| score.cells.iter().enumerate().filter(move |&(_, &cell)| cell == state);
        let spare = in_state(State::Lost).chain(in_state(State::Safe)).map(|(index, _)| map.position(index));
        walls.extend(spare.take(problem.budget - walls.len()));
        walls.sort_unstable();
        score = score::recount(&problem, &walls)?;
    }
    let (least, bound) = points[points.len() - 1];
    let (value, bound) = (score.value, bound.min(most));
    assert!((least.min(most)..=bound).contains(&value) && score.leak.is_empty(), "the recount contradicts the search");
    let point = |budget: usize| match budget.checked_sub(lowest).map(|index| points[index]) {
        _ if budget == problem.budget => CurvePoint { budget, value: Some(value), bound },
        Some((value, bound)) => CurvePoint { budget, value: Some(value), bound },
        None => CurvePoint { budget, value: None, bound: 0 },
    };
    let curve = (0..=problem.budget).take_while(|_| options.curve).map(point).collect();
    Ok(Outcome { curve, ..Outcome::found(walls, score, value, bound) })
}

/// The outcome when no number of walls is enough.
fn cannot_be_blocked(problem: &Problem) -> Result<Outcome<Position>> {
    let mut score = score::recount(problem, &[])?;
    if problem.overrun.is_none() {
        let takes_no_wall = |cell: usize| matches!(problem.sites[cell], Site::NoBuild | Site::Gap);
        let way = problem.shortest_way(problem.entries(), takes_no_wall, |cell| problem.sites[cell] == Site::Protected);
        score.leak = way.into_iter().map(|cell| problem.map.position(cell)).collect();
    }
    let reason = match problem.overrun {
        Some(_) => describe_leak(problem, &score.leak),
        None => format!("{}, where no wall may go", describe_leak(problem, &score.leak)),
    };
    Ok(Outcome::infeasible(score, reason))
}

fn describe_leak(problem: &Problem, leak: &[Position]) -> String {
    let mut steps: Vec<String> = leak.iter().map(Position::to_string).collect();
    let end = steps.pop().unwrap_or_default();
    if steps.len() > 8 {
        steps.splice(4..steps.len() - 3, ["…".to_owned()]);
    }
    match (problem.overrun, steps.is_empty()) {
        (Some(_), _) => format!("the protected cell {end} is lost before any wall is built"),
        (None, true) => format!("the hazard steps straight onto the protected cell {end}"),
        (None, false) => format!("the hazard reaches the protected cell {end} by way of {}", steps.join(" → ")),
    }
}

/// Counts what stays safe behind `walls`, however many they are.
///
/// # Errors
/// If the options do not fit the map, or a wall is not on a free floor cell.
pub fn score(map: &Map, options: &Options, walls: &[Position]) -> Result<Score> {
    score::recount(&Problem::new(map, options)?, walls)
}

/// Shows how the map was read, with the hazard and the protected floor.
///
/// # Errors
/// If the options do not fit the map.
pub fn preview(map: &Map, options: &Options) -> Result<Score> {
    let problem = Problem::new(map, options)?;
    let mut score = score::bare(&problem, State::Floor);
    score::add_detail(&problem, &mut score.cells);
    Ok(score)
}

/// Judges a plan, which may have any number of walls unless the options give one.
///
/// # Errors
/// If the options do not fit the map. A fault of the plan is in the [`Review`].
pub fn check(map: &Map, options: &Options, walls: &[Position]) -> Result<Review<Position>> {
    let problem = Problem::new(map, options)?;
    problem.check_has_hazard(options)?;
    let (legal, fault) = score::first_illegal(&problem, walls).unzip();
    let score = score::recount(&problem, &walls[..legal.unwrap_or(walls.len())])?;
    let verdict = match (fault, options.walls.or(options.max_walls)) {
        (Some(fault), _) => Err(fault),
        (None, Some(most)) if walls.len() > most => {
            Err(format!("wall {} at {} is past the limit of {most}", most + 1, walls[most]))
        }
        (None, Some(count)) if problem.exact && walls.len() < count => {
            Err(format!("it has {}, and --walls asks for exactly {count}", counted(walls.len(), "wall")))
        }
        _ if !score.leak.is_empty() => Err(describe_leak(&problem, &score.leak)),
        _ => Ok(if options.fewest { walls.len() as u64 } else { score.value }),
    };
    Ok(Review { plan: walls.to_vec(), verdict, score })
}
