use std::sync::Mutex;
use std::time::Duration;

use gridwarden::{Cell, Control, Length, Map, Outcome, Progress, Status, contain, watch};

use crate::support::{noise, on_threads};
use crate::watch::CAMERAS;

/// Far too hard to prove in the time that a test takes.
pub fn hard_contain() -> (Map, contain::Options) {
    (noise(120, 120, 10, [Cell::Hazard; 30], 1), contain::Options { walls: Some(45), ..Default::default() })
}

fn hard_watch() -> (Map, watch::Options) {
    let options = watch::Options { fov: Some(60.0), range: Some(Length::Cells(16.0)), ..Default::default() };
    (noise(90, 90, 5, [CAMERAS[0]; 160], 1), options)
}

/// Cancels at the third report. Returns the reports as value and bound.
fn cancel_from_callback<T>(solve: impl Fn(&Control) -> Outcome<T>) -> Vec<(u64, u64)> {
    let (control, reports) = (Control::default(), Mutex::new(Vec::new()));
    let note = |now: Progress| {
        let mut reports = reports.lock().unwrap();
        reports.push((now.value, now.bound));
        if reports.len() == 3 {
            control.cancel.cancel();
        }
    };
    let outcome = solve(&Control { progress: Some(&note), ..control.clone() });
    assert_eq!(outcome.status, Status::Feasible);
    let mut reports = reports.into_inner().unwrap();
    reports.push((outcome.value.unwrap(), outcome.bound));
    reports
}

#[test]
fn progress_only_improves_and_cancelling_returns_a_plan() {
    let (map, options) = hard_contain();
    let reports = cancel_from_callback(|control| contain::solve(&map, &options, control).unwrap());
    assert!(reports.is_sorted_by(|a, b| a.0 <= b.0 && a.1 >= b.1 && b.0 < b.1), "{reports:?}");

    let (map, options) = hard_watch();
    let reports = cancel_from_callback(|control| watch::solve(&map, &options, control).unwrap());
    assert!(reports.is_sorted_by(|a, b| a.0 >= b.0 && a.1 <= b.1 && b.0 > b.1), "{reports:?}");
}

#[test]
fn a_stopped_search_keeps_the_optimum_between_its_value_and_bound() {
    let walled = noise(30, 30, 15, [Cell::Hazard; 6], 2);
    let watched = noise(50, 50, 2, CAMERAS.into_iter().cycle().take(90), 2);
    let options = contain::Options { walls: Some(8), ..Default::default() };
    let most = contain::solve(&walled, &options, &Control::default()).unwrap().bound;
    let least = watch::solve(&watched, &Default::default(), &Control::default()).unwrap().bound;
    for micros in [0, 30, 100, 300, 1000, 3000, 10_000] {
        let control = Control { time_limit: Some(Duration::from_micros(micros)), ..Control::default() };
        let outcome = contain::solve(&walled, &options, &control).unwrap();
        assert!((outcome.value.unwrap()..=outcome.bound).contains(&most));
        let outcome = watch::solve(&watched, &Default::default(), &control).unwrap();
        assert!((outcome.bound..=outcome.value.unwrap_or(u64::MAX)).contains(&least));
    }
}

#[test]
fn one_thread_repeats_its_plan() {
    let map = noise(30, 30, 20, [Cell::Hazard; 8], 3);
    let options = contain::Options { walls: Some(9), ..Default::default() };
    let solve = || contain::solve(&map, &options, &on_threads(1, 7)).unwrap();
    assert_eq!(solve(), solve());

    let map = noise(60, 60, 1, CAMERAS.into_iter().cycle().take(120), 3);
    let solve = || watch::solve(&map, &Default::default(), &on_threads(1, 7)).unwrap();
    assert_eq!(solve(), solve());
}
