//! The best plan known for each number of walls, shared by all engines and threads.

use std::sync::atomic::{AtomicI64, Ordering};

use super::graph::{Node, Weight};
use crate::search::Locked;

#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    /// At least this much is safe behind the walls.
    pub area: Weight,
    pub walls: Vec<Node>,
}

pub(super) struct Records {
    /// The best area with at most each number of walls, to be read without the lock.
    areas: Vec<AtomicI64>,
    /// Plans that no other beats on both counts, by rising walls and area.
    front: Locked<Vec<Plan>>,
}

impl Records {
    pub fn new(budget: usize) -> Self {
        Self { areas: (0..=budget).map(|_| AtomicI64::new(0)).collect(), front: Locked::new(vec![Plan::default()]) }
    }

    #[inline]
    pub fn area(&self, walls: usize) -> Weight {
        self.areas[walls].load(Ordering::Relaxed)
    }

    pub fn plan(&self, walls: usize) -> Plan {
        let front = self.front.lock();
        front[front.partition_point(|plan| plan.walls.len() <= walls) - 1].clone()
    }

    /// Keeps a plan with `count` walls if it is a record. Only then are its `walls` read.
    #[inline]
    pub fn offer(&self, area: Weight, count: usize, walls: impl Iterator<Item = Node>) {
        if count < self.areas.len() && area > self.area(count) {
            self.insert(Plan { area, walls: walls.collect() });
        }
    }

    fn insert(&self, plan: Plan) {
        let mut front = self.front.lock();
        let count = plan.walls.len();
        if plan.area <= self.area(count) {
            return;
        }
        let beaten = self.areas[count..].iter().take_while(|area| area.load(Ordering::Relaxed) < plan.area);
        beaten.for_each(|area| area.store(plan.area, Ordering::Relaxed));
        let start = front.partition_point(|other| other.walls.len() < count);
        let end = front.partition_point(|other| other.area <= plan.area);
        front.splice(start..end, [plan]);
    }
}
