//! Recounts a plan from the grid, sharing nothing with the engines.

use super::problem::{Problem, Site};
use crate::{Error, Position, Result, Score, State};

pub(super) fn recount(problem: &Problem, walls: &[Position]) -> Result<Score> {
    let map = problem.map;
    let state = |site: &Site| match site {
        Site::Floor | Site::NoBuild | Site::Protected => State::Safe,
        Site::Gap => State::Unknown,
        Site::Blocked => State::Wall,
        Site::Hazard => State::Hazard,
    };
    let mut cells: Vec<State> = problem.sites.iter().map(state).collect();
    for (&at, number) in walls.iter().zip(1..) {
        let fault = match map.get(at).map(|_| (problem.sites[map.index(at)], cells[map.index(at)])) {
            None => "is off the map",
            Some((_, State::Built)) => "is listed twice",
            Some((Site::Floor, _)) => {
                cells[map.index(at)] = State::Built;
                continue;
            }
            Some((Site::NoBuild | Site::Protected, _)) => "is on floor that must stay open",
            Some((Site::Hazard, _)) => "is where the hazard already is",
            Some((Site::Gap | Site::Blocked, _)) => "is not on floor",
        };
        return Err(Error::new(format!("wall {number} at {at} {fault}"), "move it to a free floor cell"));
    }
    flood(problem, &mut cells);
    Ok(Score { value: map.weigh(&cells, State::Safe), floor: problem.floor, cells })
}

/// Spreads along whole runs of a row at a time, which is several times faster than cell by cell.
fn flood(problem: &Problem, cells: &mut [State]) {
    let (cols, reach) = (problem.map.cols(), usize::from(problem.diagonal));
    let is_dry = |state: &State| matches!(state, State::Safe | State::Unknown);
    let mut seeds: Vec<usize> = problem.entries().collect();
    while let Some(seed) = seeds.pop() {
        if !is_dry(&cells[seed]) {
            continue;
        }
        let row = seed - seed % cols;
        let start = seed - cells[row..seed].iter().rev().take_while(|state| is_dry(state)).count();
        let end = seed + cells[seed..row + cols].iter().take_while(|state| is_dry(state)).count();
        for state in &mut cells[start..end] {
            *state = if *state == State::Safe { State::Lost } else { State::Crossed };
        }
        let columns = (start - row).saturating_sub(reach)..(end - row + reach).min(cols);
        for next_row in [row.wrapping_sub(cols), row + cols].into_iter().filter(|&row| row < cells.len()) {
            let mut in_run = false;
            for (index, state) in (next_row + columns.start..).zip(&cells[next_row..][columns.clone()]) {
                let dry = is_dry(state);
                if dry && !in_run {
                    seeds.push(index);
                }
                in_run = dry;
            }
        }
    }
}
