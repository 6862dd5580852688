//! A result in a few words.

use super::{Finding, Plan, Report};
use crate::{State, Status, counted};

impl Report<'_> {
    fn count(&self, states: &[State]) -> usize {
        self.score.cells.iter().filter(|state| states.contains(state)).count()
    }

    /// What the plan achieves, or how the map was read, in one sentence.
    pub fn headline(&self) -> String {
        let floor = self.score.floor;
        if let Finding::Preview = self.finding {
            let scale = self.map.frame().map(|frame| format!(" of {} m", frame.resolution())).unwrap_or_default();
            let (rows, cols, walls, unknown) =
                (self.map.rows(), self.map.cols(), self.count(&[State::Wall]), self.count(&[State::Unknown]));
            return format!("{rows}×{cols} cells{scale}: {floor} floor, {walls} wall, {unknown} unknown.");
        }
        let (count, noun, verbs, cells, word) = match self.plan {
            Plan::Cameras(_, cameras) => {
                (cameras.len(), "camera", ["leave", "leaves"], self.count(&[State::Blind]), "blind")
            }
            Plan::Walls(_, walls) => {
                (walls.len(), "wall", ["keep", "keeps"], self.count(&[State::Safe, State::Protected]), "safe")
            }
        };
        let mut details = format!("{:.1}%", 100.0 * cells as f64 / floor.max(1) as f64);
        if self.map.frame().is_some() {
            details += &format!(", {}", self.area(cells));
        }
        if self.map.weights().is_some() {
            details += &format!(", weight {}", self.score.value);
        } else if self.score.value != cells as u64 {
            details += &format!("; {} counted by pieces", self.score.value);
        }
        let (actors, floor) = (counted(count, noun), counted(floor, "floor cell"));
        format!("{actors} {} {cells} of {floor} {word} ({details}).", verbs[usize::from(count == 1)])
    }

    /// What was proven, in one sentence.
    pub fn verdict(&self) -> String {
        let (status, bound, reason) = match (self.finding, self.plan) {
            (Finding::Preview, Plan::Cameras(..)) => {
                return format!("{} for cameras.", counted(self.count(&[State::Marked]), "place"));
            }
            (Finding::Preview, Plan::Walls(..)) => {
                return format!("{}.", counted(self.count(&[State::Hazard]), "hazard cell"));
            }
            (Finding::Checked(Ok(_)), _) => return "The plan is legal.".to_owned(),
            (Finding::Checked(Err(fault)), _) => return format!("The plan is at fault: {fault}."),
            (Finding::Solved { status, bound, reason, .. }, _) => (status, bound, reason),
        };
        let gap = self.value().unwrap_or(0).abs_diff(bound);
        let (fewest, side) = match self.plan {
            Plan::Cameras(options, _) => (options.cover.is_some(), "below"),
            Plan::Walls(options, _) => (options.fewest, "above"),
        };
        match status {
            Status::Infeasible | Status::Unknown => format!("No plan: {}.", reason.unwrap_or_default()),
            _ if self.unproven_points() > 0 => {
                format!("Not proven optimal for {}; see their bounds.", counted(self.unproven_points(), "budget"))
            }
            Status::Optimal if fewest => "Proven optimal: no fewer will do.".to_owned(),
            Status::Optimal => "Proven optimal.".to_owned(),
            Status::Feasible if fewest => format!("Not proven optimal: the bound is that it takes at least {bound}."),
            Status::Feasible => {
                format!("Not proven optimal: no plan gets {side} the bound of {bound}, a gap of {gap}.")
            }
        }
    }

    /// The headline if there is a plan or a preview, the verdict, and any warning.
    pub(super) fn summary_lines(&self) -> Vec<String> {
        let crossed = self.count(&[State::Crossed]);
        let warning =
            format!("The hazard crosses {}; --solid-unknown would stop it there.", counted(crossed, "unknown cell"));
        let lines =
            [(!self.is_failure()).then(|| self.headline()), Some(self.verdict()), (crossed > 0).then_some(warning)];
        lines.into_iter().flatten().collect()
    }

    /// The headline, the verdict and any warning, a line each.
    pub fn summary(&self) -> String {
        self.summary_lines().join("\n")
    }
}
