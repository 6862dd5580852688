//! CSV. Every field is a number, so nothing needs quoting.

use super::{Plan, Report};
use crate::Position;

fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

impl Report<'_> {
    /// The curve if there is one, and else the schedule: a row for each camera or wall, numbered as in the picture.
    pub fn csv(&self) -> String {
        let metres = if self.map.frame().is_some() { ",x,y" } else { "" };
        let place = |number: usize, at: Position| {
            format!("{number},{at}{}", or_blank(self.map.to_metres(at).map(|[x, y]| format!(",{x:.3},{y:.3}"))))
        };
        let (header, rows): (String, Vec<String>) = match self.plan {
            _ if !self.curve().is_empty() => {
                let rows = self.curve().iter().map(|at| {
                    format!("{},{},{}", at.budget, or_blank(at.value), or_blank(at.value.and(Some(at.bound))))
                });
                ("budget,value,bound".to_owned(), rows.collect())
            }
            Plan::Cameras(..) => {
                let rows = self.cameras().iter().zip(self.cells_seen()).zip(1..).map(|((camera, seen), number)| {
                    let (place, kind, range) =
                        (place(number, camera.position), camera.kind as u8, or_blank(camera.range));
                    format!("{place},{},{kind},{},{range},{seen}", camera.heading, camera.fov)
                });
                (format!("number,row,col{metres},heading,type,fov,range,sees"), rows.collect())
            }
            Plan::Walls(..) => {
                let rows = self.barriers().into_iter().flatten().zip(1..).map(|(at, number)| place(number, at));
                (format!("number,row,col{metres}"), rows.collect())
            }
        };
        std::iter::once(header).chain(rows).map(|line| line + "\n").collect()
    }

    /// Calls `see` with each camera's index and each floor cell that it sees.
    pub(super) fn look(&self, mut see: impl FnMut(usize, usize)) {
        let on_floor = |camera, cell: usize| {
            if self.score.cells[cell] == crate::State::Seen {
                see(camera, cell);
            }
        };
        // A lens can be impossible only in a checked plan that is already at fault for an earlier camera.
        _ = crate::watch::look(self.map, self.cameras(), on_floor);
    }

    pub(super) fn cells_seen(&self) -> Vec<usize> {
        let mut counts = vec![0; self.cameras().len()];
        self.look(|camera, _| counts[camera] += 1);
        counts
    }
}
