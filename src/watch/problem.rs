//! A map and its options, checked and resolved into the places where cameras may stand.

use super::{Camera, Options, mounts};
use crate::map::Source;
use crate::{Area, CameraType, Cell, Error, Map, Result};

/// The most cameras and mounts that a problem may have.
pub const MAX_PLACES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rig {
    pub kind: CameraType,
    pub fov: f64,
    pub step: u16,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub cell: usize,
    /// An index into [`Problem::rigs`].
    pub rig: usize,
}

pub(super) struct Problem<'a> {
    pub map: &'a Map,
    /// In reading order.
    pub places: Vec<Place>,
    pub rigs: Vec<Rig>,
    /// In cells.
    pub range: Option<f64>,
    /// Set if it is less than the number of places, or if several budgets will be tried.
    pub budget: Option<usize>,
    /// Whether each cell is ruled out as a place. Empty if none is.
    pub banned: Vec<bool>,
}

#[inline]
pub(super) fn is_floor(cell: Cell) -> bool {
    matches!(cell, Cell::Floor | Cell::Hazard | Cell::Protected)
}

/// The type and field of view of a camera on this cell, unless the options say otherwise.
pub(crate) fn default_rig(cell: Cell) -> (CameraType, f64) {
    match cell {
        Cell::Camera(kind) => (kind, 0.0),
        _ => (CameraType::Single, 90.0),
    }
}

pub(super) fn check_fov(fov: f64) -> Result<f64> {
    if (0.0..=360.0).contains(&fov) {
        return Ok(fov);
    }
    Err(Error::new(format!("a field of view of {fov}° is impossible"), "give degrees from 0 to 360"))
}

fn check_mounts_make_sense(map: &Map, options: &Options) -> Result<()> {
    const ONE: Cell = Cell::Camera(CameraType::Single);
    let has_mounts = !options.mount.is_empty() || options.mounts_every.is_some();
    let is_binary = || map.cells().iter().all(|&cell| matches!(cell, Cell::Floor | ONE)) && map.cells().contains(&ONE);
    if has_mounts && map.source == Source::Digits && is_binary() {
        let help = "add --occupancy if they are walls, or write the map as text if they are cameras";
        return Err(Error::new("this grid has only 0s and 1s, and to `watch` a 1 is a camera", help));
    }
    Ok(())
}

impl<'a> Problem<'a> {
    pub fn new(map: &'a Map, options: &Options) -> Result<Self> {
        let fov = options.fov.map(check_fov).transpose()?;
        if let Some(step) = options.step.filter(|step| !(1..=360).contains(step)) {
            return Err(Error::new(format!("--step {step} is not a turn"), "give whole degrees from 1 to 360"));
        }
        if let Some(percent) = options.cover.filter(|percent| !(0.0..=100.0).contains(percent)) {
            return Err(Error::new(format!("--cover {percent} is not a share"), "give a percentage from 0 to 100"));
        }
        if options.cover.is_some() && options.curve {
            return Err(Error::new("--cover and --curve ask different questions", "give only one of them"));
        }
        check_mounts_make_sense(map, options)?;
        let mut problem = Self {
            map,
            places: Vec::new(),
            rigs: Vec::new(),
            range: options.range.map(|range| map.in_cells("--range", range)).transpose()?,
            budget: None,
            banned: Vec::new(),
        };
        let mut banned = Vec::new();
        for &area in &options.no_build {
            banned.resize(map.cells().len(), false);
            map.cells_in("--no-build", area, Cell::is_open)?.into_iter().for_each(|cell| banned[cell] = true);
        }
        let allowed = |&cell: &usize| banned.get(cell) != Some(&true);
        let marked = map.cells().iter().enumerate().filter(|(_, cell)| matches!(cell, Cell::Camera(_)));
        let mut cells: Vec<usize> = marked.map(|(cell, _)| cell).filter(allowed).take(MAX_PLACES + 1).collect();
        for &point in &options.mount {
            cells.extend(map.cells_in("--mount", Area(point, point), Cell::is_open)?.into_iter().filter(allowed));
        }
        if let Some(length) = options.mounts_every {
            let spacing = map.in_cells("--mounts-every", length)?;
            cells.extend(mounts::along_walls(map, spacing, |cell| allowed(&cell)));
        }
        cells.sort_unstable();
        cells.dedup();
        if cells.len() > MAX_PLACES {
            let message = format!("the cameras and mounts are past the limit of {MAX_PLACES}");
            return Err(Error::new(message, "mark fewer cameras, or raise --mounts-every"));
        }
        let budget = options.cameras.unwrap_or(usize::MAX).min(cells.len());
        problem.budget = (budget < cells.len() || options.curve || options.cover.is_some()).then_some(budget);
        problem.banned = banned;
        for cell in cells {
            let (kind, default_fov) = default_rig(map.cells()[cell]);
            let fov = fov.unwrap_or(default_fov);
            problem.add(cell, Rig { kind, fov, step: options.step.unwrap_or(if fov == 0.0 { 90 } else { 15 }) });
        }
        Ok(problem)
    }

    /// Refuses a question whose answer would only look like a success.
    pub fn check_has_places(&self) -> Result<()> {
        if self.places.is_empty() && self.map.source == Source::Terrain {
            let help = "add places with --mounts-every LEN or --mount POS; --preview shows the positions";
            return Err(Error::new("this map has no camera and no place for one", help));
        }
        Ok(())
    }

    /// The weight of all the floor.
    pub fn total_weight(&self) -> u64 {
        let floor = self.map.cells().iter().enumerate().filter(|&(_, &cell)| is_floor(cell));
        floor.map(|(cell, _)| u64::from(self.map.weight(cell))).sum()
    }

    /// The most weight that may be blind if `percent` is to be seen.
    pub fn most_blind(&self, percent: f64) -> u64 {
        let total = self.total_weight();
        total - (total as f64 * percent / 100.0 - 1e-6).ceil() as u64
    }

    fn add(&mut self, cell: usize, rig: Rig) {
        let known = self.rigs.iter().position(|&other| other == rig);
        self.places.push(Place { cell, rig: known.unwrap_or(self.rigs.len()) });
        self.rigs.extend(known.is_none().then_some(rig));
    }

    pub fn camera(&self, place: usize, heading: u16) -> Camera {
        let Place { cell, rig } = self.places[place];
        let Rig { kind, fov, .. } = self.rigs[rig];
        Camera { position: self.map.position(cell), heading, kind, fov, range: self.range }
    }
}
