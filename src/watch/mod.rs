//! Aim cameras, and choose their places, so that the fewest floor cells are blind.
//!
//! ```
//! use gridwarden::{Job, Status, read, watch};
//!
//! let map = read::text(".1...\n.#.#.", Job::Watch, &Default::default())?;
//! let outcome = watch::solve(&map, &Default::default(), &Default::default())?;
//! assert_eq!((outcome.status, outcome.value), (Status::Optimal, Some(4)));
//! assert_eq!(outcome.plan[0].heading, 90);
//! # Ok::<(), gridwarden::Error>(())
//! ```

mod build;
mod cover;
mod cuts;
mod engine;
mod fan;
mod local_search;
mod model;
mod mounts;
mod node;
mod options;
mod pdhg;
mod presolve;
mod problem;
mod relaxation;
mod score;
mod separation;
mod sight;
mod subproblem;
#[cfg(test)]
mod tests;
mod tiny;
mod tree;

pub use options::Options;
pub use problem::MAX_PLACES;
pub use score::score;

use crate::search::Run;
use crate::{CameraType, Control, Map, Outcome, Position, Result};
use build::Coverage;
use problem::Problem;

/// A camera of a plan.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it stands.
    pub position: Position,
    /// Whole degrees clockwise from up.
    pub heading: u16,
    /// Which lenses it has.
    pub kind: CameraType,
    /// The field of view of each lens in degrees; 0 is a straight ray.
    pub fov: f64,
    /// How far it sees, in cells; unlimited if `None`.
    pub range: Option<f64>,
}

impl Camera {
    /// A classic camera, with straight rays of unlimited range.
    pub fn new(position: Position, kind: CameraType, heading: u16) -> Self {
        Self { position, heading, kind, fov: 0.0, range: None }
    }
}

/// Finds the cameras that leave the least floor blind. The value is the number of blind cells, or their weight.
///
/// # Errors
/// If the options do not fit the map, or the model would not fit in memory.
pub fn solve(map: &Map, options: &Options, control: &Control) -> Result<Outcome<Camera>> {
    let run = Run::new(control);
    let problem = Problem::new(map, options)?;
    let Some((model, coverage)) = Coverage::new(&problem, &run)? else {
        return Ok(Outcome::unknown(score(map, &[])?, 0));
    };
    run.reserve(run.elapsed() / 2);
    let blind = |covered| (coverage.at_stake - covered) as u64;
    let mut solution = engine::solve(model, &run, &|value, bound| run.report(blind(value), blind(bound)));
    solution.aims.sort_unstable();
    let aims = solution.aims.into_iter().enumerate();
    let aimed = aims.filter_map(|(place, aim)| Some(problem.camera(place, coverage.heading(&problem, place, aim)?)));
    let cameras: Vec<Camera> = aimed.collect();
    let score = score(map, &cameras)?;
    let value = score.value;
    assert!(value == blind(solution.value) && value >= blind(solution.bound), "the recount contradicts the search");
    Ok(Outcome::found(cameras, score, value, blind(solution.bound)))
}
