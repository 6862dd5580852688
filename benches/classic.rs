//! The classic 8×8 inputs: the library against plain exhaustive search, and a whole run against `--version`.

use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gridwarden::{Job, contain, read, watch};

type Grid = [[u8; 8]; 8];

const INPUTS: u64 = 300;
/// Up, right, down and left.
const MOVES: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// From no walls to 40% of them, with 8 cameras of any type or 2 to 10 hazards.
fn input(job: Job, seed: u64) -> Grid {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut cells, wall): (Vec<u8>, u8) = match job {
        Job::Watch => ((0..8).map(|_| random.u8(1..=5)).collect(), 6),
        Job::Contain => (vec![2; random.usize(2..=10)], 1),
    };
    let density = random.u8(..=40);
    cells.resize_with(64, || if random.u8(..100) < density { wall } else { 0 });
    random.shuffle(&mut cells);
    std::array::from_fn(|row| std::array::from_fn(|col| cells[8 * row + col]))
}

fn find(grid: &Grid, wanted: impl Fn(u8) -> bool) -> Vec<(usize, usize)> {
    (0..64).map(|i| (i / 8, i % 8)).filter(|&(row, col)| wanted(grid[row][col])).collect()
}

fn step((row, col): (usize, usize), way: usize) -> Option<(usize, usize)> {
    let (row, col) = (row.wrapping_add_signed(MOVES[way % 4].0), col.wrapping_add_signed(MOVES[way % 4].1));
    (row < 8 && col < 8).then_some((row, col))
}

fn zeros(grid: &Grid) -> u64 {
    grid.as_flattened().iter().filter(|&&cell| cell == 0).count() as u64
}

/// Tries only the turns that differ, which is 10 times fewer plans than four turns for every camera.
fn exhaustive_watch(grid: &Grid) -> u64 {
    const TYPES: [(usize, &[usize]); 5] = [(4, &[0]), (2, &[0, 2]), (4, &[0, 1]), (4, &[0, 1, 2]), (1, &[0, 1, 2, 3])];
    let cameras = find(grid, |cell| (1..=5).contains(&cell));
    let kind = |&(row, col): &(usize, usize)| TYPES[usize::from(grid[row][col]) - 1];
    let blind = |mut plan: usize| {
        let mut copy = *grid;
        for camera in &cameras {
            let (turns, lenses) = kind(camera);
            for lens in lenses {
                let mut at = *camera;
                while let Some(next) = step(at, plan % turns + lens).filter(|&(row, col)| grid[row][col] != 6) {
                    at = next;
                    copy[at.0][at.1] = 7;
                }
            }
            plan /= turns;
        }
        zeros(&copy)
    };
    (0..cameras.iter().map(|camera| kind(camera).0).product()).map(blind).min().unwrap()
}

fn exhaustive_contain(grid: &Grid) -> u64 {
    let (floor, hazards) = (find(grid, |cell| cell == 0), find(grid, |cell| cell == 2));
    let (mut best, mut front) = (0, Vec::new());
    for (a, b, c) in (0..floor.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| (a, b, c)))) {
        let mut copy = *grid;
        [floor[a], floor[b], floor[c]].into_iter().for_each(|(row, col)| copy[row][col] = 1);
        front.extend(&hazards);
        while let Some(at) = front.pop() {
            for (row, col) in (0..4).filter_map(|way| step(at, way)) {
                if copy[row][col] == 0 {
                    copy[row][col] = 2;
                    front.push((row, col));
                }
            }
        }
        best = best.max(zeros(&copy));
    }
    best
}

fn timed<T>(job: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (black_box(job()), start.elapsed())
}

fn best_of_three<T>(job: impl Fn() -> T) -> (T, Duration) {
    (0..3).map(|_| timed(&job)).min_by_key(|run| run.1).unwrap()
}

fn whole_run(argument: &str, input: &str) -> Duration {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridwarden"));
    command.arg(argument).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let run = || {
        let mut child = command.spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        assert!(child.wait().unwrap().success());
    };
    timed(run).1
}

fn main() {
    for (job, name) in [(Job::Watch, "watch"), (Job::Contain, "contain")] {
        let grids: Vec<Grid> = (0..INPUTS).map(|seed| input(job, seed)).collect();
        let line = |row: &[u8; 8]| row.map(|cell| cell.to_string()).join(" ") + "\n";
        let texts: Vec<String> =
            grids.iter().map(|grid| format!("8 8\n{}", String::from_iter(grid.iter().map(line)))).collect();
        let maps: Vec<_> = texts.iter().map(|text| read::text(text, job, &Default::default()).unwrap()).collect();
        let solve = |map| match job {
            Job::Watch => watch::solve(map, &Default::default(), &Default::default()).unwrap().bound,
            Job::Contain => contain::solve(map, &Default::default(), &Default::default()).unwrap().bound,
        };
        let exhaustive = if job == Job::Watch { exhaustive_watch } else { exhaustive_contain };
        let (expected, plain) = best_of_three(|| grids.iter().map(exhaustive).collect::<Vec<_>>());
        let (answers, ours) = best_of_three(|| maps.iter().map(solve).collect::<Vec<_>>());
        assert_eq!(answers, expected);
        let runs = texts.iter().map(|text| [whole_run(name, text), whole_run("--version", text)]);
        let [whole, idle] = runs.fold([Duration::ZERO; 2], |sum, run| [sum[0] + run[0], sum[1] + run[1]]);
        let each = |total: Duration| total.as_secs_f64() * 1e6 / INPUTS as f64;
        println!(
            "{name:8} library {:5.1} µs, exhaustive {:6.0} µs: {:4.0}× | whole run {:.0} µs, --version {:.0} µs",
            each(ours),
            each(plain),
            each(plain) / each(ours),
            each(whole),
            each(idle),
        );
    }
}
