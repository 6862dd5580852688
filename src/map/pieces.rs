//! Groups floor into pieces, so that a fine map can be planned coarsely without moving any wall.

use super::{Map, Position};
use crate::lists::NONE;

impl Map {
    /// Plans on pieces: the joined floor within each square of `side` cells. A wall then fills one piece, and a
    /// piece counts as seen when its most central cell is.
    pub fn with_pieces(self, side: usize) -> Self {
        Self { piece_side: side.clamp(1, self.rows.max(self.cols)), ..self }
    }

    /// The side of a piece in cells; 1 if the floor is not grouped.
    pub fn piece_side(&self) -> usize {
        self.piece_side
    }

    /// For each floor cell the most central cell of its piece, and `NONE` for the rest. `None` without pieces.
    pub(crate) fn piece_centres(&self, is_floor: impl Fn(usize) -> bool) -> Option<Vec<u32>> {
        let side = Some(self.piece_side).filter(|&side| side > 1)?;
        let mut centres = vec![NONE; self.cells.len()];
        let mut piece: Vec<Position> = Vec::new();
        for start in (0..self.cells.len()).filter(|&cell| is_floor(cell)) {
            if centres[start] != NONE {
                continue;
            }
            let first = self.position(start);
            let square = |at: usize, size: usize| at / side * side..size.min(at / side * side + side);
            let (rows, cols) = (square(first.row, self.rows), square(first.col, self.cols));
            centres[start] = 0;
            piece.push(first);
            let mut done = 0;
            while let Some(&Position { row, col }) = piece.get(done) {
                done += 1;
                for (row, col) in
                    [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)]
                {
                    let is_new = |cell: usize| centres[cell] == NONE && is_floor(cell);
                    if rows.contains(&row) && cols.contains(&col) && is_new(row * self.cols + col) {
                        centres[row * self.cols + col] = 0;
                        piece.push(Position { row, col });
                    }
                }
            }
            let (row_sum, col_sum) = piece.iter().fold((0, 0), |sum, at| (sum.0 + at.row, sum.1 + at.col));
            let off = |at: usize, sum: usize| ((at * piece.len()).abs_diff(sum) as u128).pow(2);
            let centre = piece.iter().min_by_key(|&&at| (off(at.row, row_sum) + off(at.col, col_sum), at));
            let centre = self.index(*centre.unwrap_or(&first)) as u32;
            piece.drain(..).for_each(|at| centres[self.index(at)] = centre);
        }
        Some(centres)
    }
}
