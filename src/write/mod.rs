//! Showing a result: as JSON, and as a picture and a summary for a terminal.

mod json;
mod summary;
mod terminal;

use crate::watch::Camera;
use crate::{Job, Map, Outcome, Position, Score, Status, contain, read, watch};

/// A question and its answer, ready to be written.
///
/// ```
/// use gridwarden::{Job, read, watch, write::Report};
///
/// let (reading, options) = Default::default();
/// let map = read::text("1..", Job::Watch, &reading)?;
/// let outcome = watch::solve(&map, &options, &Default::default())?;
/// assert!(Report::watch(&map, &reading, &options, &outcome).json().contains(r#""heading":90"#));
/// # Ok::<(), gridwarden::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Report<'a> {
    map: &'a Map,
    reading: &'a read::Options,
    plan: Plan<'a>,
    status: Status,
    value: Option<u64>,
    bound: u64,
    score: &'a Score,
    reason: Option<&'a str>,
}

#[derive(Clone, Copy)]
enum Plan<'a> {
    Cameras(&'a watch::Options, &'a [Camera]),
    Walls(&'a contain::Options, &'a [Position]),
}

impl<'a> Report<'a> {
    /// A report on [`watch::solve`].
    pub fn watch(
        map: &'a Map,
        reading: &'a read::Options,
        options: &'a watch::Options,
        outcome: &'a Outcome<Camera>,
    ) -> Self {
        Self::new(map, reading, Plan::Cameras(options, &outcome.plan), outcome)
    }

    /// A report on [`contain::solve`].
    pub fn contain(
        map: &'a Map,
        reading: &'a read::Options,
        options: &'a contain::Options,
        outcome: &'a Outcome<Position>,
    ) -> Self {
        Self::new(map, reading, Plan::Walls(options, &outcome.plan), outcome)
    }

    fn new<T>(map: &'a Map, reading: &'a read::Options, plan: Plan<'a>, outcome: &'a Outcome<T>) -> Self {
        let Outcome { status, value, bound, ref score, ref reason, .. } = *outcome;
        Self { map, reading, plan, status, value, bound, score, reason: reason.as_deref() }
    }

    /// What was proven.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The plan's value, if there is a plan.
    pub fn value(&self) -> Option<u64> {
        self.value
    }

    fn job(&self) -> Job {
        match self.plan {
            Plan::Cameras(..) => Job::Watch,
            Plan::Walls(..) => Job::Contain,
        }
    }
}
