//! Turning files into maps.

mod grid;
mod row;

use std::io::Read;
use std::path::Path;

use crate::{Error, Job, Map, Result};

/// The most bytes that an input may have: 256 MiB.
pub const MAX_BYTES: u64 = 256 << 20;

/// How to read a map. Fill it with `..Default::default()`, since fields will be added.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args), group(skip), command(next_help_heading = "Reading the map"))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, rename_all = "kebab-case"))]
pub struct Options {
    /// In a grid of digits, 0 is floor and anything else is a wall
    #[cfg_attr(feature = "cli", arg(long))]
    pub occupancy: bool,
}

/// Reads a grid of digits or a text map. The `job` says what the digits mean.
///
/// ```
/// use gridwarden::{Job, read};
///
/// let digits = read::text("1 3\n2 0 1", Job::Contain, &Default::default())?;
/// assert_eq!(digits.cells(), read::text("*.#", Job::Contain, &Default::default())?.cells());
/// # Ok::<(), gridwarden::Error>(())
/// ```
pub fn text(text: &str, job: Job, options: &Options) -> Result<Map> {
    grid::parse(text, job, options)
}

/// Reads a map from a stream, such as standard input.
pub fn stream(input: impl Read, job: Job, options: &Options) -> Result<Map> {
    let bytes = read_all(input, 0).map_err(|cause| Error::io("read the input", cause, "give a map file instead"))?;
    from_bytes(&bytes, job, options)
}

/// Reads a map from a file.
pub fn file(path: impl AsRef<Path>, job: Job, options: &Options) -> Result<Map> {
    let path = path.as_ref();
    let unreadable = |cause| Error::io(format_args!("read {}", path.display()), cause, "give the path of a map file");
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_length(size)?;
    from_bytes(&read_all(file, size).map_err(unreadable)?, job, options)
}

fn read_all(input: impl Read, expected: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn check_length(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Error::new("the input is past the limit of 256 MiB", "crop the map, or write one digit a cell"));
    }
    Ok(())
}

fn from_bytes(bytes: &[u8], job: Job, options: &Options) -> Result<Map> {
    check_length(bytes.len() as u64)?;
    text(&encoding_rs::UTF_8.decode(bytes).0, job, options)
}
