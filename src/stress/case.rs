//! One classic input.

use crate::write::Report;
use crate::{Job, Map, contain, read, watch};

/// An input to Baekjoon 15683 or 14502.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub(super) job: Job,
    pub(super) rows: Vec<Vec<u8>>,
}

const SOLVABLE: &str = "a classic input can be read and solved";

impl Case {
    /// The text that a program reads.
    pub fn input(&self) -> String {
        let line = |row: &Vec<u8>| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ") + "\n";
        format!("{} {}\n{}", self.rows.len(), self.rows[0].len(), String::from_iter(self.rows.iter().map(line)))
    }

    /// The right answer.
    pub fn answer(&self) -> u64 {
        self.with_report(|report| report.value().expect(SOLVABLE))
    }

    /// A best plan, as [`Report::picture`] draws it.
    pub fn picture(&self) -> String {
        self.with_report(|report| report.picture(80, 20))
    }

    fn with_report<T>(&self, read: impl Fn(Report) -> T) -> T {
        let (map, (reading, aim, build)) = (self.map(), Default::default());
        let control = crate::Control { threads: Some(std::num::NonZeroUsize::MIN), ..Default::default() };
        match self.job {
            Job::Watch => {
                read(Report::watch(&map, &reading, &aim, &watch::solve(&map, &aim, &control).expect(SOLVABLE)))
            }
            Job::Contain => {
                read(Report::contain(&map, &reading, &build, &contain::solve(&map, &build, &control).expect(SOLVABLE)))
            }
        }
    }

    pub(super) fn map(&self) -> Map {
        read::text(&self.input(), self.job, &Default::default()).expect(SOLVABLE)
    }

    pub(super) fn size(&self) -> usize {
        self.rows.len() * self.rows[0].len()
    }

    pub(super) fn is_within_limits(&self) -> bool {
        let count = |digits: &[u8]| self.rows.iter().flatten().filter(|digit| digits.contains(digit)).count();
        let fits = |least| {
            [self.rows.len(), self.rows.first().map_or(0, Vec::len)].iter().all(|side| (least..=8).contains(side))
        };
        match self.job {
            Job::Watch => fits(1) && count(&[1, 2, 3, 4, 5]) <= 8,
            Job::Contain => fits(3) && (2..=10).contains(&count(&[2])) && count(&[0]) >= 3,
        }
    }

    /// Every legal input that is one step simpler: without a row or a column, or with one cell plainer.
    pub(super) fn simpler(&self) -> Vec<Self> {
        // From the plainest up, so that shrinking ends.
        let digits: &[u8] = if self.job == Job::Watch { &[0, 6, 1, 2, 3, 4, 5] } else { &[0, 1, 2] };
        let mut cases = Vec::new();
        let mut add = |change: &dyn Fn(&mut Vec<Vec<u8>>)| {
            let mut case = self.clone();
            change(&mut case.rows);
            cases.extend(case.is_within_limits().then_some(case));
        };
        let (rows, cols) = (self.rows.len(), self.rows[0].len());
        (0..rows).for_each(|row| add(&|grid| _ = grid.remove(row)));
        (0..cols).for_each(|col| add(&|grid| grid.iter_mut().for_each(|row| _ = row.remove(col))));
        for (row, col) in (0..rows * cols).map(|cell| (cell / cols, cell % cols)) {
            let plainer = digits.iter().take_while(|&&digit| digit != self.rows[row][col]);
            plainer.for_each(|&digit| add(&|grid| grid[row][col] = digit));
        }
        cases
    }
}
