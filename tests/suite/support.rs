//! Random grids, and what the property tests share.

use gridwarden::{Area, Cell, Control, Map, Position};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, unless `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Maps of up to `rows` × `cols` cells. Each draws its own mix from `cells`, so that some are all of one kind.
pub fn maps(rows: usize, cols: usize, cells: &'static [Cell]) -> impl Strategy<Value = Map> {
    let mix = prop::collection::vec(prop::sample::select(cells), 1..4 * cells.len());
    (1..=rows, 1..=cols, mix).prop_flat_map(|(rows, cols, mix)| {
        prop::collection::vec(prop::sample::select(mix), rows * cols)
            .prop_map(move |cells| Map::new(rows, cols, cells).unwrap())
    })
}

/// Gives a third of the maps weights, some of them 0.
pub fn sometimes_weighted(maps: impl Strategy<Value = Map>) -> impl Strategy<Value = Map> {
    maps.prop_flat_map(|map| {
        let weights = prop::option::weighted(0.3, prop::collection::vec(0..6u32, map.cells().len()));
        weights.prop_map(move |weights| weights.map_or(map.clone(), |w| map.clone().with_weights(w).unwrap()))
    })
}

/// A map with `walls` percent of walls, and `marks` at random places.
pub fn noise(rows: usize, cols: usize, walls: u32, marks: impl IntoIterator<Item = Cell>, seed: u64) -> Map {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut cells: Vec<Cell> = marks.into_iter().collect();
    cells.resize_with(rows * cols, || if random.u32(..100) < walls { Cell::Wall } else { Cell::Floor });
    random.shuffle(&mut cells);
    Map::new(rows, cols, cells).unwrap()
}

pub fn positions(map: &Map) -> impl Iterator<Item = Position> + use<> {
    let cols = map.cols();
    (0..map.cells().len()).map(move |index| Position { row: index / cols, col: index % cols })
}

/// The floor cells that `picks` select.
pub fn floor_at(map: &Map, picks: &[prop::sample::Index]) -> Vec<Position> {
    let floor: Vec<Position> = positions(map).filter(|&at| map.get(at) == Some(Cell::Floor)).collect();
    picks.iter().filter(|_| !floor.is_empty()).map(|pick| *pick.get(&floor)).collect()
}

pub fn areas(cells: &[Position]) -> Vec<Area> {
    cells.iter().map(|&cell| cell.into()).collect()
}

pub fn picks(most: usize) -> impl Strategy<Value = Vec<prop::sample::Index>> {
    prop_oneof![Just(Vec::new()), prop::collection::vec(any::<prop::sample::Index>(), 0..=most)]
}

/// The map turned a quarter, and the map mirrored.
pub fn turned_and_mirrored(map: &Map) -> [Map; 2] {
    let (rows, cols) = (map.rows(), map.cols());
    let turned = (0..rows * cols).map(|i| map.cells()[(rows - 1 - i % rows) * cols + i / rows]);
    let mirrored = map.cells().chunks(cols).flat_map(|row| row.iter().rev().copied());
    [Map::new(cols, rows, turned.collect()).unwrap(), Map::new(rows, cols, mirrored.collect()).unwrap()]
}

pub fn on_threads(threads: usize, seed: u64) -> Control<'static> {
    Control { threads: std::num::NonZeroUsize::new(threads), seed, ..Control::default() }
}
