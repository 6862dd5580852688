//! What is drawn over the map at a size that stays visible: cameras, their views, walls, sources and a leak.

use std::fmt::Write;

use super::canvas::{Canvas, INK, rgb};
use super::picture::View;
use super::{Finding, Report, raster};
use crate::watch::Camera;
use crate::{Position, State};

/// With more cameras than these, outlines and then numbers would hide the map.
pub(super) const MOST_OUTLINED: usize = 100;
const MOST_NUMBERED: usize = 400;
/// With more marks than this, the coloured cells show them well enough.
const MOST_MARKS: usize = 20_000;
pub(super) const LEAK: [u8; 3] = [140, 0, 110];
/// Dark enough to carry white numbers, and all far from the orange of blind cells.
const CAMERA_COLOURS: [&str; 6] = ["#0060a8", "#00785a", "#8a3f98", "#26324d", "#0c86a3", "#a8326e"];

fn colour_of(camera: usize) -> &'static str {
    CAMERA_COLOURS[camera % CAMERA_COLOURS.len()]
}

pub(super) fn draw(canvas: &mut Canvas, report: &Report, view: &View) {
    if report.cameras().len() <= MOST_OUTLINED {
        outline_views(canvas, report, view);
    }
    let is_preview = matches!(report.finding, Finding::Preview);
    for state in [State::Hazard, State::Protected].into_iter().chain(is_preview.then_some(State::Marked)) {
        let cells = report.score.cells.iter().enumerate().filter(|&(_, &cell)| cell == state && view.scale < 8.0);
        let cells: Vec<Position> = cells.map(|(cell, _)| report.map.position(cell)).take(MOST_MARKS + 1).collect();
        // Only lone cells need enlarging.
        let is_lone = |at: &Position| {
            report
                .map
                .neighbours(report.map.index(*at), false)
                .filter(|&next| report.score.cells[next] == state)
                .count()
                < 2
        };
        dots(
            canvas,
            view,
            &cells.into_iter().filter(is_lone).collect::<Vec<_>>(),
            &rgb(raster::look(state).0),
            "round",
            8.0,
        );
    }
    if !report.score.leak.is_empty() {
        let points = report.score.leak.iter().map(|&at| view.centre(at)).map(|[x, y]| format!("{x:.1},{y:.1} "));
        canvas.add(format_args!(
            r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="3.5" stroke-linejoin="round"/>"#,
            String::from_iter(points),
            rgb(LEAK)
        ));
        dots(canvas, view, &report.score.leak[report.score.leak.len() - 1..], &rgb(LEAK), "round", 11.0);
    }
    walls(canvas, report, view);
    let is_numbered = report.cameras().len() <= MOST_NUMBERED;
    for (index, camera) in report.cameras().iter().enumerate().take(MOST_MARKS) {
        pointer(canvas, view, camera, colour_of(index), if is_numbered { 10.0 } else { 2.5 });
        is_numbered.then(|| badge(canvas, view.centre(camera.position), index));
    }
}

fn dots(canvas: &mut Canvas, view: &View, cells: &[Position], colour: &str, shape: &str, size: f64) {
    if (1..=MOST_MARKS).contains(&cells.len()) {
        let path =
            String::from_iter(cells.iter().map(|&at| view.centre(at)).map(|[x, y]| format!("M{x:.1} {y:.1}h.01")));
        canvas.add(format_args!(
            r#"<path d="{path}" stroke="{colour}" stroke-width="{size:.1}" stroke-linecap="{shape}"/>"#
        ));
    }
}

/// Each wall's number if there is room, and else each run's first and last.
fn walls(canvas: &mut Canvas, report: &Report, view: &View) {
    let (barriers, side) = (report.barriers(), view.scale * report.map.piece_side() as f64);
    if side < 7.0 {
        dots(canvas, view, &barriers.concat(), "#fff", "square", 10.0);
        dots(canvas, view, &barriers.concat(), &rgb(raster::look(State::Built).0), "square", 7.0);
    }
    let (mut number, mut labels) = (1, Vec::<[f64; 2]>::new());
    for barrier in barriers.iter().take(MOST_NUMBERED) {
        let last = number + barrier.len() - 1;
        if side >= 18.0 {
            for (&at, number) in barrier.iter().zip(number..) {
                canvas.text(
                    view.centre(at),
                    (side * 0.45).min(15.0).round(),
                    r##"fill="#fff" text-anchor="middle""##,
                    &number.to_string(),
                );
            }
        } else {
            let label = if last == number { last.to_string() } else { format!("{number}–{last}") };
            let ([x, y], gap) = (view.centre(barrier[0]), side / 2.0 + 12.0);
            let is_free = |at: &[f64; 2]| {
                labels.iter().all(|other| (at[0] - other[0]).abs() > 40.0 || (at[1] - other[1]).abs() > 13.0)
            };
            let at = [[x, y - gap], [x, y + gap], [x + gap + 14.0, y], [x - gap - 14.0, y]]
                .into_iter()
                .find(is_free)
                .unwrap_or([x, y - gap]);
            let halo =
                r##"text-anchor="middle" stroke="#fff" stroke-width="4" stroke-linejoin="round" paint-order="stroke""##;
            canvas.text(at, 12.0, halo, &label);
            labels.push(at);
        }
        number = last + 1;
    }
}

pub(super) fn badge(canvas: &mut Canvas, [x, y]: [f64; 2], index: usize) {
    canvas.add(format_args!(
        r##"<circle cx="{x:.1}" cy="{y:.1}" r="10" fill="{}" stroke="#fff" stroke-width="1.2"/>"##,
        colour_of(index)
    ));
    canvas.text(
        [x, y],
        if index < 99 { 11.0 } else { 9.0 },
        r##"fill="#fff" text-anchor="middle""##,
        &(index + 1).to_string(),
    );
}

/// A point in the direction of each lens, on a disc of this `radius`.
fn pointer(canvas: &mut Canvas, view: &View, camera: &Camera, colour: &str, radius: f64) {
    let [x, y] = view.centre(camera.position);
    let mut path = String::new();
    for lens in camera.kind.lenses() {
        for (command, turn, length) in [('M', -55.0, 1.0), ('L', 0.0, 2.1), ('L', 55.0, 1.0)] {
            let (sin, cos) = (f64::from(camera.heading + lens) + turn).to_radians().sin_cos();
            _ = write!(path, "{command}{:.1} {:.1}", x + radius * length * sin, y - radius * length * cos);
        }
    }
    canvas.add(format_args!(r#"<path d="{path}" fill="{}"/>"#, if radius < 5.0 { INK } else { colour }));
}

fn outline_views(canvas: &mut Canvas, report: &Report, view: &View) {
    // On a fine map, blocks of about a pixel stand for their cells.
    let block = (0.8 / view.scale).ceil() as usize;
    let mut views = vec![Vec::new(); report.cameras().len()];
    report.look(|camera, cell| {
        let at = report.map.position(cell);
        views[camera].extend(
            (at.row.is_multiple_of(block) && at.col.is_multiple_of(block))
                .then_some(((at.row / block) as u32, (at.col / block) as u32)),
        );
    });
    let [x, y] = view.point(0.0, 0.0);
    let (scale, mut room) = (view.scale * block as f64, 3_000_000);
    let paint = format!(r#"stroke-width="{:.4}" stroke-opacity=".6" fill-opacity=".09""#, 1.0 / scale);
    let transform = format!("translate({x:.2} {y:.2}) scale({scale:.5})");
    canvas.add(format_args!(r#"<g transform="{transform}" {paint} fill-rule="evenodd">"#));
    for (index, cells) in views.into_iter().enumerate() {
        let path = outline(cells);
        if let Some(left) = usize::checked_sub(room, path.len()) {
            canvas.add(format_args!(r#"<path d="{path}" fill="{0}" stroke="{0}"/>"#, colour_of(index)));
            room = left;
        }
    }
    canvas.add(format_args!("</g>"));
}

/// The closed paths around a set of cells.
fn outline(mut cells: Vec<(u32, u32)>) -> String {
    cells.sort_unstable();
    // An outline turns at the points where an odd number of cells meet. In each row and column, those pair up.
    let runs = cells.chunk_by(|a, b| (a.0, a.1 + 1) == *b).map(|run| (run[0].0, run[0].1, run[0].1 + run.len() as u32));
    let mut points: Vec<(u32, u32)> =
        runs.flat_map(|(row, from, to)| [(row, from), (row, to), (row + 1, from), (row + 1, to)]).collect();
    points.sort_unstable();
    let corners: Vec<(u32, u32)> =
        points.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect();
    let mut by_column: Vec<usize> = (0..corners.len()).collect();
    by_column.sort_by_key(|&corner| corners[corner].1);
    let mut below_or_above = vec![0; corners.len()];
    by_column.iter().enumerate().for_each(|(place, &corner)| below_or_above[corner] = by_column[place ^ 1]);
    let (mut path, mut is_drawn) = (String::new(), vec![false; corners.len() / 2]);
    for mut corner in 0..corners.len() {
        if !is_drawn[corner / 2] {
            _ = write!(path, "M{} {}", corners[corner].1, corners[corner].0);
        }
        while !std::mem::replace(&mut is_drawn[corner / 2], true) {
            let (from, to) = (corners[corner], corners[below_or_above[corner ^ 1]]);
            _ = write!(path, "h{}v{}", i64::from(to.1) - i64::from(from.1), i64::from(to.0) - i64::from(from.0));
            corner = below_or_above[corner ^ 1];
        }
    }
    path
}
