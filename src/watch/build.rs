//! From the grid to the coverage model.
//!
//! Each slice of each view splits the classes that it touches in two. A class is then a chain of such splits, so a cell
//! in sight costs one step however many headings see it.

use std::borrow::Cow;

use super::Camera;
use super::fan::Fan;
use super::model::{Aim, Model, Weight};
use super::problem::{Problem, is_floor};
use super::sight::Eye;
use crate::lists::{Lists, NONE};
use crate::search::Run;
use crate::{Error, Map, Result};

/// The most cells in sight, summed over all places.
const MOST_SIGHTINGS: usize = 4_000_000_000;
/// The most splits, and the most entries in the model. Each limit stands for about 3 GiB in all.
const MOST_SPLITS: usize = 60_000_000;
const MOST_ENTRIES: usize = 150_000_000;
/// About how many cells are cast in one task.
const TASK_CELLS: usize = 40_000;

/// Cells that need no deciding: not floor, or seen whatever is chosen.
const SETTLED: u32 = 0;
const UNSEEN: u32 = 1;

/// How to read a plan of the model, which has one group for each place.
pub(super) struct Coverage {
    first_aims: Vec<Aim>,
    /// The weight that would be blind if the model covered nothing.
    pub at_stake: Weight,
    fans: Vec<Cow<'static, Fan>>,
}

#[derive(Clone, Copy)]
struct Split {
    parent: u32,
    /// The sighting that made this class.
    sighting: u32,
    /// The last class to split from this one.
    child: u32,
}

/// A slice of one place's view, or the place's own cell.
#[derive(Clone, Copy)]
struct Sighting {
    place: u32,
    slice: u32,
}

struct Splitter<'a> {
    problem: &'a Problem<'a>,
    fans: Vec<Cow<'static, Fan>>,
    class_of: Vec<u32>,
    /// With pieces, each one's weight at its centre.
    piece_weights: Option<Vec<u32>>,
    splits: Vec<Split>,
    sightings: Vec<Sighting>,
}

impl Coverage {
    /// Returns `None` if the run is stopped first.
    pub fn new(problem: &Problem, run: &Run) -> Result<Option<(Model, Self)>> {
        let start = |&cell| if is_floor(cell) { UNSEEN } else { SETTLED };
        let mut splitter = Splitter {
            problem,
            fans: problem.rigs.iter().map(Fan::of).collect(),
            class_of: problem.map.cells().iter().map(start).collect(),
            piece_weights: piece_weights(problem.map),
            splits: Vec::with_capacity(128),
            sightings: Vec::with_capacity(4 * problem.places.len()),
        };
        let weightless = splitter.class_of.iter_mut().zip(splitter.piece_weights.iter().flatten());
        weightless.filter(|(_, weight)| **weight == 0).for_each(|(class, _)| *class = SETTLED);
        splitter.splits.resize(2, Split { parent: NONE, sighting: NONE, child: SETTLED });
        if !splitter.look_from_every_place(run)? {
            return Ok(None);
        }
        splitter.into_coverage(run)
    }

    /// The camera of an aim, unless it is idle.
    pub fn camera(&self, problem: &Problem, aim: Aim) -> Option<Camera> {
        let place = self.first_aims.partition_point(|&first| first <= aim) - 1;
        let headings = &self.fans[problem.places[place].rig].headings;
        Some(problem.camera(place, *headings.get((aim - self.first_aims[place]) as usize)?))
    }
}

fn piece_weights(map: &Map) -> Option<Vec<u32>> {
    let centres = map.piece_centres(|cell| is_floor(map.cells()[cell]))?;
    let mut weights = vec![0; centres.len()];
    for (cell, &centre) in centres.iter().enumerate().filter(|&(_, &centre)| centre != NONE) {
        weights[centre as usize] += map.weight(cell);
    }
    Some(weights)
}

fn too_large() -> Error {
    Error::new(
        "the cameras' views overlap so much that the model would not fit in memory",
        "group the floor with --cell, or set a shorter --range, a larger --step or fewer places",
    )
}

impl Splitter<'_> {
    /// For each place, one list for each slice of its fan and one for its own cell.
    fn views(&self, places: impl ExactSizeIterator<Item = usize>) -> Lists {
        let Problem { map, range, .. } = *self.problem;
        let mut views = Lists::with_capacity(5 * places.len(), 16 * places.len());
        for place in places.map(|place| self.problem.places[place]) {
            let eye = Eye::new(map, map.position(place.cell), range);
            for &slice in &self.fans[place.rig].slices {
                eye.look(slice, &mut |cell| views.add(cell as u32));
                views.close();
            }
            views.push([place.cell as u32]);
        }
        views
    }

    fn look_from_every_place(&mut self, run: &Run) -> Result<bool> {
        let count = self.problem.places.len();
        let (mut done, mut seen) = (0, 0);
        while done < count {
            if run.stopped() {
                return Ok(false);
            }
            // The views so far tell how many places make a task, and whether all of them can be afforded.
            let each = seen / done.max(1) + 1;
            if done > 0 && each * count > MOST_SIGHTINGS && self.sampled_view() * count > MOST_SIGHTINGS {
                return Err(too_large());
            }
            let heavy = each * count > 4 * TASK_CELLS;
            let length = if done == 0 { (1 << 16) / self.class_of.len() + 1 } else { TASK_CELLS.div_ceil(each) };
            let starts = (done..count).step_by(length).take(if heavy { 4 * run.threads() } else { 1 });
            let tasks: Vec<_> = starts.map(|start| start..count.min(start + length)).collect();
            for (places, views) in run.map(heavy, tasks, |places| (places.clone(), self.views(places))) {
                (done, seen) = (places.end, seen + views.items().len());
                self.split_by(places, &views);
            }
            if self.splits.len() > MOST_SPLITS {
                return Err(too_large());
            }
        }
        Ok(true)
    }

    /// The mean size of a few views from all over the map.
    fn sampled_view(&self) -> usize {
        let count = self.problem.places.len();
        self.views((0..8).map(|i| (2 * i + 1) * count / 16)).items().len() / 8
    }

    fn split_by(&mut self, places: std::ops::Range<usize>, views: &Lists) {
        let mut views = views.iter();
        for place in places {
            let fan = &self.fans[self.problem.places[place].rig];
            for (slice, cells) in (0..=fan.slices.len()).zip(&mut views).filter(|(_, cells)| !cells.is_empty()) {
                let whichever_way = slice == fan.slices.len() || fan.viewers[slice].len() == fan.headings.len();
                if whichever_way && self.problem.budget.is_none() {
                    cells.iter().for_each(|&cell| self.class_of[cell as usize] = SETTLED);
                    continue;
                }
                let (sighting, first_new) = (self.sightings.len() as u32, self.splits.len() as u32);
                self.sightings.push(Sighting { place: place as u32, slice: slice as u32 });
                for &cell in cells {
                    let class = &mut self.class_of[cell as usize];
                    let (parent, fresh) = (*class, self.splits.len() as u32);
                    *class = self.splits[parent as usize].child;
                    if *class < first_new && parent != SETTLED {
                        (*class, self.splits[parent as usize].child) = (fresh, fresh);
                        self.splits.push(Split { parent, sighting, child: SETTLED });
                    }
                }
            }
        }
    }

    fn into_coverage(self, run: &Run) -> Result<Option<(Model, Coverage)>> {
        let Self { problem, fans, class_of, piece_weights, splits, sightings } = self;
        // The weights of a map add up to less than 2³¹.
        let mut weights = vec![0u32; splits.len()];
        let weight = |cell: usize| piece_weights.as_ref().map_or(problem.map.weight(cell), |weights| weights[cell]);
        class_of.iter().enumerate().for_each(|(cell, &class)| weights[class as usize] += weight(cell));
        drop(class_of);
        let at_stake = weights[UNSEEN as usize..].iter().map(|&weight| Weight::from(weight)).sum();

        let places = problem.places.len();
        let mut model = Model::with_capacity(places, 4 * places, splits.len() / 2, 2 * splits.len());
        model.budget = problem.budget;
        for place in &problem.places {
            let headings = fans[place.rig].headings.iter().map(|_| (0, false));
            model.add_group(headings.chain(problem.budget.map(|_| (0, true))));
        }
        for (class, &weight) in weights.iter().enumerate().skip(2).filter(|&(_, &weight)| weight > 0) {
            if model.weights.len() % 4096 == 4095 && run.stopped() {
                return Ok(None);
            }
            let mut link = class as u32;
            while link != UNSEEN {
                let Sighting { place, slice } = sightings[splits[link as usize].sighting as usize];
                let (fan, first) = (&fans[problem.places[place as usize].rig], model.groups[place as usize].start);
                if (slice as usize) < fan.slices.len() {
                    fan.viewers[slice as usize].iter().rev().for_each(|&viewer| model.classes.add(first + viewer));
                } else {
                    (0..fan.headings.len() as Aim).rev().for_each(|viewer| model.classes.add(first + viewer));
                }
                link = splits[link as usize].parent;
            }
            if splits[class].parent == UNSEEN {
                model.classes.pending().iter().for_each(|&aim| model.gains[aim as usize] += Weight::from(weight));
                model.classes.discard();
                continue;
            }
            model.classes.pending().reverse();
            model.classes.close();
            model.weights.push(weight.into());
            if model.classes.items().len() > MOST_ENTRIES {
                return Err(too_large());
            }
        }
        let first_aims = model.groups.iter().map(|aims| aims.start).collect();
        Ok(Some((model, Coverage { first_aims, at_stake, fans })))
    }
}
