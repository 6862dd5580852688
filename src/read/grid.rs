//! Typed grids, of digits or text: an optional title, an optional size line, and the rows.

use super::Options;
use super::row::{Alphabet, Fault, Style, fields, is_separator, number};
use crate::map::Source;
use crate::{Error, Job, MAX_CELLS, Map};

const EXAMPLE: &str = "give an optional line `ROWS COLS`, then one row of cells a line";

/// The lines that are neither blank nor the fence of a pasted code block, whatever ends them.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
        .filter(|line| !line.chars().all(is_separator) && !line.starts_with("```"))
}

pub(super) fn parse<'a>(text: &'a str, job: Job, options: &Options) -> Result<Map, Fault<'a>> {
    if let Some(i) = memchr::memchr(0, text.as_bytes()) {
        return Err((
            Error::new("this is binary data, not a map", "give text, a ROS .yaml, or a PNG, JPEG, PGM or BMP image"),
            &text[i..=i],
        ));
    }
    let body = lines(text).skip_while(|line| is_title(line));
    let Some(first) = body.clone().next() else {
        return Err(match lines(text).next() {
            Some(title) => (Error::new("there is text here, but no grid", EXAMPLE), title),
            None => (Error::new("the input is empty", EXAMPLE), &text[..0]),
        });
    };
    let digits = if options.occupancy { Style::Occupancy } else { Style::Digits(job) };
    let style = if is_text(body.clone()) { Style::Text } else { digits };
    let source = if style == Style::Text { Source::Marks } else { Source::Digits };
    Ok(read_body(&Alphabet::new(style), first, body)?.read_from(source))
}

/// Finds the size, if the `first` line of the `body` gives it, and reads the rows.
fn read_body<'a>(
    alphabet: &Alphabet,
    first: &'a str,
    body: impl Iterator<Item = &'a str> + Clone,
) -> Result<Map, Fault<'a>> {
    let rest = body.clone().skip(1);
    let mut words = fields(first).map(whole_number);
    let (Some(Some(rows)), Some(Some(cols))) = (words.next(), words.next()) else {
        return read_rows(alphabet, body, None);
    };
    let size = Size { rows, cols, line: first };
    if words.next().is_none() {
        let is_row = is_first_of_two_columns(alphabet, &size, rest.clone());
        return if is_row { read_rows(alphabet, body, None) } else { read_rows(alphabet, rest, Some(size)) };
    }
    // The size and every cell may share one line.
    let second = fields(first).nth(1).unwrap_or(first);
    let tail = &first[second.as_ptr() as usize - first.as_ptr() as usize + second.len()..];
    let tail = tail.trim_start_matches(is_separator);
    if rest.clone().next().is_none() && Some(alphabet.written_cells(tail).count()) == rows.checked_mul(cols) {
        return read_rows(alphabet, [tail].into_iter(), Some(size));
    }
    read_rows(alphabet, body, None)
}

struct Size<'a> {
    rows: usize,
    cols: usize,
    line: &'a str,
}

fn whole_number(field: &str) -> Option<usize> {
    number(field).filter(|value| *value >= 0.0 && value.fract() == 0.0).map(|value| value as usize)
}

/// A title has words in it, and is not mostly cells. A row with a stray letter or word is not one.
fn is_title(line: &str) -> bool {
    let mut letters = line.chars().filter(|c| c.is_alphabetic() && !matches!(c, 'P' | 'p'));
    if letters.next().is_none_or(|first| letters.all(|letter| letter == first)) {
        return false;
    }
    let is_mark = |c: char| c.is_ascii_digit() || matches!(c, '.' | '#' | '*');
    let is_cell = |field: &&str| field.chars().all(is_mark) || number(field).is_some();
    match fields(line).count() {
        1 => 2 * line.matches(is_mark).count() < line.trim().chars().count(),
        count => 2 * fields(line).filter(is_cell).count() <= count,
    }
}

/// Whether the marks of a text map outnumber those of a grid of digits, so that one typo cannot change the reading.
fn is_text<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let mut lead = 0;
    for (i, line) in lines.take(64).enumerate() {
        if i == 0 && fields(line).map(|field| whole_number(field).is_some()).eq([true, true]) {
            continue;
        }
        let bytes = &line.as_bytes()[..line.len().min(256)];
        for (i, byte) in bytes.iter().enumerate() {
            lead += match byte {
                b'0' | b'6' => -1,
                b'.' if bytes.get(i + 1) == Some(&b'0') => 0,
                b'.' | b'#' | b'*' | b'P' | b'p' => 1,
                _ => 0,
            };
        }
    }
    lead > 0
}

/// Whether two numbers are cells of a map two columns wide. If they could be a size line gone wrong, they are not.
fn is_first_of_two_columns<'a>(alphabet: &Alphabet, size: &Size, rest: impl Iterator<Item = &'a str> + Clone) -> bool {
    let are_cells = fields(size.line).all(|field| alphabet.cell(field).is_some());
    if !are_cells || !rest.clone().take(2).all(|line| alphabet.written_cells(line).count() == 2) {
        return false;
    }
    let below = rest.count();
    size.rows == 0 || size.cols == 0 || (below >= 2 && below != size.rows && size.cols != 2)
}

fn read_rows<'a>(
    alphabet: &Alphabet,
    lines: impl Iterator<Item = &'a str>,
    size: Option<Size<'a>>,
) -> Result<Map, Fault<'a>> {
    if let Some(size) = &size {
        Map::check_size(size.rows, size.cols).map_err(|error| (error, size.line))?;
    }
    let mut lines = lines.peekable();
    let mut cells = Vec::new();
    let (mut rows, mut cols) = (0, size.as_ref().map(|size| size.cols));
    let mut last = size.as_ref().map_or("", |size| size.line);
    while let Some(line) = lines.next() {
        if let Some(size) = size.as_ref().filter(|size| rows == size.rows) {
            let message = format!("the size line says {} rows, but this is row {}", size.rows, rows + 1);
            return Err((Error::new(message, SIZE_HELP), line));
        }
        let before = cells.len();
        alphabet.read_row(line, &mut cells)?;
        let found = cells.len() - before;
        if let Some(size) = size.as_ref().filter(|size| rows == 0 && found == size.rows * size.cols)
            && lines.peek().is_none()
        {
            return Map::new(size.rows, size.cols, cells).map_err(|error| (error, line));
        }
        let wanted = *cols.get_or_insert(found);
        if found != wanted {
            let (source, help) = match (&size, rows) {
                (Some(_), 0) => ("the size line says", SIZE_HELP),
                (Some(_), _) => ("the size line says", "give every row the same number of cells"),
                (None, _) => ("the first row has", "give every row the same number of cells"),
            };
            let part = alphabet.written_cells(line).nth(wanted).unwrap_or(end_of(line));
            return Err((Error::new(format!("this row has {found} cells, but {source} {wanted}"), help), part));
        }
        rows += 1;
        last = line;
        if cells.len() > MAX_CELLS {
            break;
        }
    }
    if let Some(size) = size.filter(|size| rows < size.rows) {
        let message = format!("the input ends after {rows} of the {} rows that the size line promises", size.rows);
        return Err((Error::new(message, format!("add the missing rows, or {SIZE_HELP}")), end_of(last)));
    }
    Map::new(rows, cols.unwrap_or(0), cells).map_err(|error| (error, last))
}

const SIZE_HELP: &str = "make the size line `ROWS COLS` match the grid (a map two columns wide needs that line)";

pub(super) fn end_of(line: &str) -> &str {
    &line[line.trim_end().len()..][..0]
}
