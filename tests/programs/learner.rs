//! A learner's solution to either classic problem, for testing `gridwarden stress`.
//!
//! The first argument is the problem, and the second is the mistake to make, or `none`.

use std::io::Read;

type Grid = Vec<Vec<u8>>;
type Cell = (usize, usize);

fn find(grid: &Grid, wanted: impl Fn(u8) -> bool) -> Vec<Cell> {
    let cells = (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |col| (row, col)));
    cells.filter(|&(row, col)| wanted(grid[row][col])).collect()
}

fn step(grid: &Grid, (row, col): Cell, way: usize) -> Option<Cell> {
    let next = [(row.wrapping_sub(1), col), (row, col + 1), (row + 1, col), (row, col.wrapping_sub(1))][way % 4];
    (next.0 < grid.len() && next.1 < grid[0].len()).then_some(next)
}

/// Changes `from` to `to` along a camera's rays.
fn shine(grid: &mut Grid, camera: Cell, turn: usize, [from, to]: [u8; 2], mistake: &str) {
    let kind = grid[camera.0][camera.1];
    let lenses: &[usize] = [&[0][..], &[0, 2], &[0, 1], &[0, 1, 2], &[0, 1, 2, 3]][usize::from(kind) - 1];
    for lens in lenses {
        let mut at = camera;
        while let Some(next) = step(grid, at, turn + lens) {
            at = next;
            match grid[at.0][at.1] {
                6 if mistake != "through-walls" => break,
                1..=5 if mistake == "cameras-block" => break,
                7 if mistake == "type-5-apart" && kind == 5 => break,
                cell if cell == from => grid[at.0][at.1] = to,
                _ => {}
            }
        }
    }
}

fn aim(grid: &mut Grid, cameras: &[Cell], mistake: &str) -> usize {
    let Some((&camera, rest)) = cameras.split_first() else { return find(grid, |cell| cell == 0).len() };
    let turned = |grid: &Grid, turn| {
        let mut copy = grid.clone();
        shine(&mut copy, camera, turn, [0, 7], mistake);
        copy
    };
    let turns = match grid[camera.0][camera.1] {
        3 if mistake == "missing-turn" => 3,
        kind => [4, 2, 4, 4, 1][usize::from(kind) - 1],
    };
    if matches!(mistake, "greedy" | "strongest-first") {
        let best = (0..turns).map(|turn| turned(grid, turn)).min_by_key(|grid| find(grid, |cell| cell == 0).len());
        return aim(&mut best.unwrap(), rest, mistake);
    }
    let with = |turn| {
        if mistake != "undo-erases" {
            return aim(&mut turned(grid, turn), rest, mistake);
        }
        shine(grid, camera, turn, [0, 7], mistake);
        let blind = aim(grid, rest, mistake);
        shine(grid, camera, turn, [7, 0], mistake);
        blind
    };
    (0..turns).map(with).min().unwrap()
}

fn watch(mut grid: Grid, mistake: &str) -> usize {
    let mut cameras = find(&grid, |cell| (1..=5).contains(&cell));
    assert!(mistake != "crash" || !cameras.is_empty(), "there is no first camera");
    if matches!(mistake, "strongest-first" | "type-5-apart") {
        cameras.sort_by_key(|&(row, col)| std::cmp::Reverse(grid[row][col]));
    }
    aim(&mut grid, &cameras, mistake)
}

fn contain(grid: Grid, mistake: &str) -> usize {
    let hazards = find(&grid, |cell| cell == 2);
    let mut floor = find(&grid, |cell| cell == 0);
    if mistake == "beside-hazards" {
        let is_beside = |&at: &Cell| (0..4).filter_map(|way| step(&grid, at, way)).any(|next| hazards.contains(&next));
        floor.sort_by_key(|at| !is_beside(at));
        floor.truncate(floor.iter().filter(|at| is_beside(at)).count().max(3));
    }
    let gap = usize::from(mistake != "at-most-three");
    let mut best = 0;
    let count = floor.len();
    for walls in (0..count).flat_map(|a| (a + gap..count).flat_map(move |b| (b + gap..count).map(move |c| [a, b, c]))) {
        let walls = walls.map(|index| floor[index]);
        // The inner loop starts at the outer one's column in every later row too.
        if mistake == "skipping-loops" && walls[2].1 < walls[1].1 {
            continue;
        }
        let mut copy = grid.clone();
        walls.iter().for_each(|&(row, col)| copy[row][col] = 3);
        let mut front = hazards[..if mistake == "first-hazard" { 1 } else { hazards.len() }].to_vec();
        while let Some(at) = front.pop() {
            for (row, col) in (0..4).filter_map(|way| step(&grid, at, way)) {
                if copy[row][col] == 0 {
                    copy[row][col] = 2;
                    front.push((row, col));
                }
            }
        }
        best = best.max(find(&copy, |cell| cell == 0 || (cell == 3 && mistake == "walls-are-safe")).len());
    }
    best
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let numbers: Vec<u8> = input.split_whitespace().map(|number| number.parse().unwrap()).collect();
    let cols = numbers[if args[2] == "swapped" { 0 } else { 1 }];
    let grid = numbers[2..].chunks(cols.into()).map(<[u8]>::to_vec).collect();
    println!("{}", if args[1] == "watch" { watch(grid, &args[2]) } else { contain(grid, &args[2]) });
}
