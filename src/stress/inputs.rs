//! Inputs within the classic limits, aimed at where programs go wrong.

use fastrand::Rng;

use super::Case;
use crate::search::Run;
use crate::watch::{self, Camera};
use crate::{Cell, Job, Position, contain};

/// An input of this many cells can be traced by hand.
pub(super) const SMALL: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sizes {
    Small,
    All,
}

/// The input at this place in the sequence that the run's seed gives.
pub(super) fn nth(job: Job, sizes: Sizes, index: usize, run: &Run) -> Case {
    let random = &mut run.random(2 * index as u64 + u64::from(sizes == Sizes::Small));
    // The extremes come early, but among small inputs, which are quick even for a slow program.
    if sizes == Sizes::All
        && index % 4 == 3
        && let Some(case) = extreme(job, index / 4, random)
    {
        return case;
    }
    let is_small = sizes == Sizes::Small || index % 8 != 7;
    // Most random inputs forgive most mistakes, so two in three are picked for defeating a common shortcut.
    let mut case = mixed(job, is_small, random);
    for _ in 0..if index.is_multiple_of(3) { 0 } else { 200 } {
        if is_tricky(&case, index / 3) {
            break;
        }
        case = mixed(job, is_small, random);
    }
    case
}

/// `marks` at random cells, `floor` floor cells, and walls elsewhere.
fn scattered(job: Job, [rows, cols]: [usize; 2], marks: &[u8], floor: usize, random: &mut Rng) -> Case {
    let mut cells = marks.to_vec();
    cells.extend(std::iter::repeat_n(0, floor));
    cells.resize(rows * cols, if job == Job::Watch { 6 } else { 1 });
    random.shuffle(&mut cells);
    Case { job, rows: cells.chunks(cols).map(<[u8]>::to_vec).collect() }
}

fn extreme(job: Job, index: usize, random: &mut Rng) -> Option<Case> {
    const ALL: usize = 64;
    let recipes: &[([usize; 2], &[u8], usize)] = match job {
        Job::Watch => &[
            ([1, 1], &[], ALL),
            ([1, 1], &[], 0),
            ([1, 1], &[5], 0),
            ([1, 8], &[2, 1], ALL),
            ([8, 1], &[3, 4], ALL),
            ([2, 4], &[1, 2, 3, 4, 5, 1, 2, 3], 0),
            ([8, 8], &[], ALL),
            ([8, 8], &[], 0),
            ([8, 8], &[5; 8], ALL),
            ([8, 8], &[1, 1, 1, 3, 3, 3, 4, 4], ALL),
        ],
        Job::Contain => &[
            ([3, 3], &[2; 2], ALL),
            ([3, 3], &[2; 2], 3),
            ([3, 3], &[2; 6], 3),
            ([3, 8], &[2; 2], ALL),
            ([8, 3], &[2; 2], ALL),
            ([4, 4], &[2; 10], ALL),
            ([8, 8], &[2; 2], 3),
            ([8, 8], &[2; 10], 3),
            ([8, 8], &[2; 10], ALL),
            ([8, 8], &[2; 2], ALL),
        ],
    };
    recipes.get(index).map(|&(shape, marks, floor)| scattered(job, shape, marks, floor, random))
}

fn mixed(job: Job, is_small: bool, random: &mut Rng) -> Case {
    loop {
        let shape = [(); 2].map(|()| random.usize(1..=8));
        let size = shape[0] * shape[1];
        let count = if random.bool() { random.usize(..=4) } else { random.usize(..=10) }.min(size);
        let marks: Vec<u8> = (0..count).map(|_| if job == Job::Watch { random.u8(1..=5) } else { 2 }).collect();
        let walls = (size - count) as f64 * random.f64().powi(3);
        let mut case = scattered(job, shape, &marks, size - count - walls.round() as usize, random);
        if job == Job::Watch && random.u8(..6) == 0 {
            line_up_cameras(&mut case, random);
        }
        if (size <= SMALL) == is_small && case.is_within_limits() {
            return case;
        }
    }
}

/// Moves every camera to one row, so that they look through each other.
fn line_up_cameras(case: &mut Case, random: &mut Rng) {
    let line = random.usize(..case.rows.len());
    for (row, col) in (0..case.size()).map(|cell| (cell % case.rows.len(), cell / case.rows.len())).collect::<Vec<_>>()
    {
        if (1..=5).contains(&case.rows[row][col]) {
            (case.rows[row][col], case.rows[line][col]) = (case.rows[line][col], case.rows[row][col]);
        }
    }
}

/// Whether one of the common shortcuts, picked by `kind`, gives a wrong answer.
fn is_tricky(case: &Case, kind: usize) -> bool {
    let map = case.map();
    let cells = || map.cells().iter().enumerate().map(|(index, &cell)| (map.position(index), cell));
    if case.job == Job::Watch {
        let marked = |(at, cell)| if let Cell::Camera(kind) = cell { Some(Camera::new(at, kind, 0)) } else { None };
        let mut cameras: Vec<Camera> = cells().filter_map(marked).collect();
        if kind % 2 == 1 {
            cameras.sort_by_key(|camera| std::cmp::Reverse(camera.kind));
        }
        // Each camera in turn takes the heading that is best so far.
        let mut blind = None;
        for count in 1..=cameras.len() {
            let mut blind_with = |heading: u16| {
                cameras[count - 1].heading = heading;
                (watch::score(&map, &cameras[..count]).map_or(0, |score| score.value), heading)
            };
            let best = [0, 90, 180, 270].map(&mut blind_with).into_iter().min().unwrap_or_default();
            (blind, cameras[count - 1].heading) = (Some(best.0), best.1);
        }
        return blind.is_some_and(|blind| blind > case.answer());
    }
    let is_skipped = |at: Position| match kind % 4 {
        0 => at.row == map.rows() - 1,
        1 => at.col == map.cols() - 1,
        _ => map.neighbours(map.index(at), false).all(|next| map.cells()[next] != Cell::Hazard),
    };
    let no_build =
        cells().filter(|&(at, cell)| cell == Cell::Floor && is_skipped(at)).map(|(at, _)| at.into()).collect();
    let restricted = contain::solve(&map, &contain::Options { no_build, ..Default::default() }, &Default::default());
    restricted.is_ok_and(|outcome| outcome.bound < case.answer())
}
