//! The two jobs under one name, so that the command line is written once for both.

use gridwarden::write::{Answer, Report};
use gridwarden::{Control, Job, Map, Outcome, Position, Result, Review, Score, contain, read, watch};

pub trait Question: Clone + serde::Serialize + serde::de::DeserializeOwned {
    const JOB: Job;
    /// What a plan is made of.
    type Item;

    fn solve(&self, map: &Map, control: &Control) -> Result<Outcome<Self::Item>>;
    fn preview(&self, map: &Map) -> Result<Score>;
    /// `given` holds the flags alone, without the plan's own options.
    fn check(&self, map: &Map, plan: &read::Plan, given: &Self) -> Result<Review<Self::Item>>;
    fn export(&self, map: &Map) -> Result<String>;
    fn report<'a>(&'a self, map: &'a Map, reading: &'a read::Options, answer: Answer<'a, Self::Item>) -> Report<'a>;
}

impl Question for watch::Options {
    const JOB: Job = Job::Watch;
    type Item = watch::Camera;

    fn solve(&self, map: &Map, control: &Control) -> Result<Outcome<Self::Item>> {
        watch::solve(map, self, control)
    }

    fn preview(&self, map: &Map) -> Result<Score> {
        watch::preview(map, self)
    }

    fn check(&self, map: &Map, plan: &read::Plan, given: &Self) -> Result<Review<Self::Item>> {
        watch::check(map, self, &plan.cameras(map, given)?)
    }

    fn export(&self, map: &Map) -> Result<String> {
        watch::export(map, self)
    }

    fn report<'a>(&'a self, map: &'a Map, reading: &'a read::Options, answer: Answer<'a, Self::Item>) -> Report<'a> {
        Report::watch(map, reading, self, answer)
    }
}

impl Question for contain::Options {
    const JOB: Job = Job::Contain;
    type Item = Position;

    fn solve(&self, map: &Map, control: &Control) -> Result<Outcome<Self::Item>> {
        contain::solve(map, self, control)
    }

    fn preview(&self, map: &Map) -> Result<Score> {
        contain::preview(map, self)
    }

    fn check(&self, map: &Map, plan: &read::Plan, _: &Self) -> Result<Review<Self::Item>> {
        contain::check(map, self, &plan.walls(map)?)
    }

    fn export(&self, map: &Map) -> Result<String> {
        contain::export(map, self)
    }

    fn report<'a>(&'a self, map: &'a Map, reading: &'a read::Options, answer: Answer<'a, Self::Item>) -> Report<'a> {
        Report::contain(map, reading, self, answer)
    }
}
