//! Recounts a plan from the grid, sharing only the sight routine with the engines.

use rustc_hash::FxHashMap;

use super::Camera;
use super::fan::Fan;
use super::problem::{check_fov, is_floor};
use super::sight::{Eye, Slice};
use crate::{Cell, Error, Map, Result, Score, State};

/// Counts the floor that `cameras` leave blind.
///
/// # Errors
/// If a camera is off the map, on a wall or has an impossible lens.
pub fn score(map: &Map, cameras: &[Camera]) -> Result<Score> {
    let unwatched = |&cell: &Cell| match cell {
        _ if is_floor(cell) => State::Blind,
        Cell::Camera(_) => State::Marked,
        Cell::Unknown => State::Unknown,
        _ => State::Wall,
    };
    let mut cells: Vec<State> = map.cells().iter().map(unwatched).collect();
    let floor = cells.iter().filter(|&&state| state == State::Blind).count();
    let mut see = |cell: usize| cells[cell] = if cells[cell] == State::Blind { State::Seen } else { cells[cell] };
    let mut fans = FxHashMap::default();
    for (camera, number) in cameras.iter().zip(1..) {
        let Camera { position, heading, kind, fov, range } = *camera;
        if matches!(map.get(position), None | Some(Cell::Wall | Cell::Unknown)) {
            return Err(Error::new(
                format!("camera {number} at {position} is not on floor"),
                "move it to a floor cell",
            ));
        }
        check_fov(fov)?;
        let range = range.map(|range| map.in_cells("the range", crate::Length::Cells(range))).transpose()?;
        let eye = Eye::new(map, position, range);
        see(map.index(position));
        if fov == 0.0 {
            let lenses = kind.lenses().iter().map(|lens| usize::from(heading % 360 + lens));
            lenses.filter(|lens| lens % 45 == 0).for_each(|lens| eye.look(Slice::Ray(lens / 45 % 8), &mut see));
            continue;
        }
        let fan = || Fan::new(kind, fov, [heading % 360].into_iter());
        for &slice in &fans.entry((kind, fov.to_bits(), heading)).or_insert_with(fan).slices {
            eye.look(slice, &mut see);
        }
    }
    Ok(Score { value: map.weigh(&cells, State::Blind), floor, cells })
}
