//! A map and its options, checked and resolved into what each cell is.

use super::Options;
use crate::{Cell, Error, Map, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Floor,
    /// Floor that takes no wall.
    NoBuild,
    /// Floor that takes no wall and must be safe.
    Protected,
    /// Not floor, but the hazard crosses it.
    Gap,
    Blocked,
    /// A source, or lost to the head start.
    Hazard,
}

impl Site {
    #[inline]
    pub fn is_floor(self) -> bool {
        matches!(self, Self::Floor | Self::NoBuild | Self::Protected)
    }

    #[inline]
    pub fn is_passable(self) -> bool {
        !matches!(self, Self::Blocked | Self::Hazard)
    }
}

pub(super) struct Problem<'a> {
    pub map: &'a Map,
    pub sites: Vec<Site>,
    pub diagonal: bool,
    /// Whether the hazard has yet to enter at the border.
    from_edge: bool,
    pub budget: usize,
    /// Whether walls that are not needed must be built too.
    pub exact: bool,
    /// The floor cells that are not sources.
    pub floor: usize,
    /// A protected cell that is lost before any wall is built.
    pub overrun: Option<usize>,
}

fn is_floor(cell: Cell) -> bool {
    matches!(cell, Cell::Floor | Cell::Protected | Cell::Camera(_))
}

impl<'a> Problem<'a> {
    pub fn new(map: &'a Map, options: &Options) -> Result<Self> {
        let site = |&cell: &Cell| match cell {
            Cell::Floor | Cell::Camera(_) => Site::Floor,
            Cell::Protected => Site::Protected,
            Cell::Unknown => Site::Gap,
            Cell::Wall => Site::Blocked,
            Cell::Hazard => Site::Hazard,
        };
        let mut sites: Vec<Site> = map.cells().iter().map(site).collect();
        for &area in &options.no_build {
            let cells = map.cells_in("--no-build", area, is_floor)?.into_iter();
            cells.filter(|&i| map.cells()[i] != Cell::Protected).for_each(|i| sites[i] = Site::NoBuild);
        }
        for &area in &options.protect {
            map.cells_in("--protect", area, is_floor)?.into_iter().for_each(|i| sites[i] = Site::Protected);
        }
        if options.walls.is_some() && options.max_walls.is_some() {
            return Err(Error::new("--walls and --max-walls contradict each other", "give only one of them"));
        }
        let restricted = !options.no_build.is_empty() || sites.contains(&Site::Protected) || map.weights().is_some();
        let mut problem = Self {
            map,
            sites,
            diagonal: options.diagonal,
            from_edge: options.from_edge,
            budget: options.walls.or(options.max_walls).unwrap_or(3),
            exact: options.max_walls.is_none() && !restricted,
            floor: 0,
            overrun: None,
        };
        for &area in &options.source {
            let cells = map.cells_in("--source", area, |cell| is_floor(cell) || cell == Cell::Hazard)?;
            cells.into_iter().for_each(|i| problem.lose(i));
        }
        problem.floor = problem.sites.iter().filter(|site| site.is_floor()).count();
        if problem.from_edge && problem.border().all(|i| problem.sites[i] == Site::Blocked) {
            let help = "leave a gap in the border, or give the hazard's place with --source";
            return Err(Error::new("--from-edge has no way in, because the whole border is wall", help));
        }
        if let Some(length) = options.head_start {
            problem.spread((map.in_cells("--head-start", length)? + 1e-9) as usize);
        }
        problem.check_budget()?;
        Ok(problem)
    }

    fn check_budget(&mut self) -> Result<()> {
        let room = self.sites.iter().filter(|&&site| site == Site::Floor).count();
        if self.exact && self.budget > room {
            return Err(Error::new(
                format!("{} walls do not fit on the {room} floor cells that are free", self.budget),
                format!("give --walls {room} or fewer, or --max-walls to build only those that are needed"),
            ));
        }
        self.budget = self.budget.min(room);
        Ok(())
    }

    fn lose(&mut self, index: usize) {
        if std::mem::replace(&mut self.sites[index], Site::Hazard) == Site::Protected {
            self.overrun.get_or_insert(index);
        }
    }

    fn spread(&mut self, steps: usize) {
        let mut front: Vec<usize> = self.entries().collect();
        for _ in 0..steps {
            self.from_edge = false;
            let mut next = Vec::new();
            for index in front {
                if self.sites[index].is_passable() {
                    self.lose(index);
                    next.extend(self.map.neighbours(index, self.diagonal));
                }
            }
            if next.is_empty() {
                return;
            }
            front = next;
        }
    }

    fn border(&self) -> impl Iterator<Item = usize> + use<> {
        let (rows, cols) = (self.map.rows(), self.map.cols());
        let across = (0..cols).flat_map(move |col| [col, (rows - 1) * cols + col]);
        across.chain((0..rows).flat_map(move |row| [row * cols, row * cols + cols - 1]))
    }

    /// The cells that the hazard's next step would take, some more than once.
    pub fn entries(&self) -> impl Iterator<Item = usize> {
        let hazards = self.sites.iter().enumerate().filter(|&(_, &site)| site == Site::Hazard);
        let beside = hazards.flat_map(|(index, _)| self.map.neighbours(index, self.diagonal));
        let border = self.from_edge.then(|| self.border()).into_iter().flatten();
        beside.chain(border).filter(|&index| self.sites[index].is_passable())
    }
}
