//! A result in a few words.

use super::{Plan, Report};
use crate::{Job, State, Status};

/// A number with its noun, like "1 wall" or "3 walls".
pub(super) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Report<'_> {
    /// What the plan achieves, in one sentence.
    pub fn headline(&self) -> String {
        let (count, noun, verbs, state, word) = match self.plan {
            Plan::Cameras(_, cameras) => (cameras.len(), "camera", ["leave", "leaves"], State::Blind, "blind"),
            Plan::Walls(_, walls) => (walls.len(), "wall", ["keep", "keeps"], State::Safe, "safe"),
        };
        let cells = self.score.cells.iter().filter(|&&cell| cell == state).count();
        let mut details = format!("{:.1}%", 100.0 * cells as f64 / self.score.floor.max(1) as f64);
        if let Some(frame) = self.map.frame() {
            details += &format!(", {:.1} m²", cells as f64 * frame.resolution().powi(2));
        }
        if self.map.weights().is_some() {
            details += &format!(", weight {}", self.score.value);
        }
        let (actors, floor) = (counted(count, noun), counted(self.score.floor, "floor cell"));
        format!("{actors} {} {cells} of {floor} {word} ({details}).", verbs[usize::from(count == 1)])
    }

    /// What was proven, in one sentence.
    pub fn verdict(&self) -> String {
        let gap = self.value.unwrap_or(0).abs_diff(self.bound);
        match (self.status, self.job()) {
            (Status::Optimal, _) => "Proven optimal.".to_owned(),
            (Status::Feasible, Job::Watch) => {
                format!("Not proven optimal: no plan gets below the bound of {}, a gap of {gap}.", self.bound)
            }
            (Status::Feasible, Job::Contain) => {
                format!("Not proven optimal: no plan gets above the bound of {}, a gap of {gap}.", self.bound)
            }
            (Status::Infeasible | Status::Unknown, _) => format!("No plan: {}.", self.reason.unwrap_or_default()),
        }
    }

    /// The headline if there is a plan, the verdict, and any warning, a line each.
    pub fn summary(&self) -> String {
        let crossed = self.score.cells.iter().filter(|&&cell| cell == State::Crossed).count();
        let warning = (crossed > 0).then(|| format!("The hazard crosses {}.", counted(crossed, "unknown cell")));
        let lines = [self.value.map(|_| self.headline()), Some(self.verdict()), warning];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
