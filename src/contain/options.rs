//! The question that `contain` is asked.

use crate::{Area, Length, Point};

/// What to ask of [`solve`](super::solve). Fill it with `..Default::default()`, since fields will be added.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args), group(skip), command(next_help_heading = "The question"))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, rename_all = "kebab-case"))]
pub struct Options {
    /// Build exactly K walls (default: 3)
    #[cfg_attr(feature = "cli", arg(long, value_name = "K"))]
    pub walls: Option<usize>,
    /// Build at most K walls, and none that is not needed
    #[cfg_attr(feature = "cli", arg(long, value_name = "K"))]
    pub max_walls: Option<usize>,
    /// A hazard, at ROW,COL or between two corners ROW,COL:ROW,COL; repeatable
    #[cfg_attr(feature = "cli", arg(long, value_name = "AREA", allow_hyphen_values = true))]
    pub source: Vec<Area>,
    /// The hazard lies outside the map, and enters at every border cell that is not a wall
    #[cfg_attr(feature = "cli", arg(long))]
    pub from_edge: bool,
    /// The hazard has spread this many steps before any wall is built (entering is step 1)
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEN"))]
    pub head_start: Option<Length>,
    /// The hazard also spreads diagonally, even between two walls
    #[cfg_attr(feature = "cli", arg(long))]
    pub diagonal: bool,
    /// Floor that must end up safe; repeatable
    #[cfg_attr(feature = "cli", arg(long, value_name = "AREA", allow_hyphen_values = true))]
    pub protect: Vec<Area>,
    /// Floor that cannot take a wall; repeatable
    #[cfg_attr(feature = "cli", arg(long, value_name = "AREA", allow_hyphen_values = true))]
    pub no_build: Vec<Area>,
    /// This cell must be safe, and only safe cells joined to it count
    #[cfg_attr(feature = "cli", arg(long, value_name = "POS", allow_hyphen_values = true))]
    pub refuge: Option<Point>,
    /// Find the fewest walls that keep --protect and --refuge safe; the value is their number
    #[cfg_attr(feature = "cli", arg(long))]
    pub fewest: bool,
    /// Find the best value for each number of walls up to K, as with --max-walls
    #[cfg_attr(feature = "cli", arg(long))]
    pub curve: bool,
}
