//! Places for cameras along the walls.

use super::problem::is_floor;
use crate::{Cell, Map, Position};

/// Floor cells beside a wall, unknown space or the map's edge, corners first, at least `spacing` apart. Only places
/// that are joined along the wall crowd each other, so each side of a wall, and each room, gets its own.
pub(super) fn along_walls(map: &Map, spacing: f64, allowed: impl Fn(usize) -> bool) -> Vec<usize> {
    let is_solid = |at: Position, down: isize, right: isize| {
        let next = Position { row: at.row.wrapping_add_signed(down), col: at.col.wrapping_add_signed(right) };
        !map.get(next).is_some_and(Cell::is_open)
    };
    // Looking further than one cell tells a room's corner from a step in a slanted or ragged wall.
    let depth = (spacing / 4.0).clamp(1.0, 8.0) as isize;
    let mut candidates = Vec::new();
    let mut rim = vec![false; map.cells().len()];
    for cell in (0..rim.len()).filter(|&cell| is_floor(map.cells()[cell])) {
        let at = map.position(cell);
        let [up, down, left, right] = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(down, right)| is_solid(at, down, right));
        let beside = up || down || left || right;
        rim[cell] =
            beside || [(-1, -1), (-1, 1), (1, -1), (1, 1)].iter().any(|&(down, right)| is_solid(at, down, right));
        if beside && allowed(cell) && is_by_real_wall(map, cell, 2 * depth as usize - 1) {
            let (rows, cols) = (if up { 1 } else { -1 }, if left { 1 } else { -1 });
            let walls_run = (0..=depth).all(|i| is_solid(at, -rows, i * cols) && is_solid(at, i * rows, -cols));
            candidates.push((!(walls_run && up != down && left != right), cell));
        }
    }
    candidates.sort_unstable();

    let mut places = Vec::new();
    let mut claimed_by = vec![0u32; rim.len()];
    let mut walk = Vec::new();
    for (_, cell) in candidates {
        if claimed_by[cell] != 0 {
            continue;
        }
        places.push(cell);
        let (centre, mark) = (map.position(cell), places.len() as u32);
        claimed_by[cell] = mark;
        walk.push(cell);
        while let Some(from) = walk.pop() {
            for next in map.neighbours(from, false).filter(|&next| rim[next]) {
                let at = map.position(next);
                let distance = (at.row.abs_diff(centre.row) as f64).hypot(at.col.abs_diff(centre.col) as f64);
                if distance < spacing - 1e-9 && std::mem::replace(&mut claimed_by[next], mark) != mark {
                    walk.push(next);
                }
            }
        }
    }
    places
}

/// Whether a cell is at the map's edge or by a wall of at least `size` cells. A speck in a scan cannot hold a camera.
fn is_by_real_wall(map: &Map, cell: usize, size: usize) -> bool {
    let is_solid = |&next: &usize| !map.cells()[next].is_open();
    let (mut wall, mut done): (Vec<usize>, _) = (map.neighbours(cell, false).filter(is_solid).collect(), 0);
    while let Some(&from) = wall.get(done).filter(|_| wall.len() < size) {
        let fresh: Vec<usize> =
            map.neighbours(from, true).filter(|next| is_solid(next) && !wall.contains(next)).collect();
        wall.extend(fresh);
        done += 1;
    }
    wall.len() >= size || map.neighbours(cell, false).count() < 4
}
