//! Maximum flow by push and relabel, between signed balances, from whatever flow was left by the last call.

use crate::lists::Lists;
use crate::search::Run;

const CUT_OFF: u32 = u32::MAX - 1;

#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub head: u32,
    /// The index of the opposite arc.
    pub twin: u32,
}

/// Aligned so that two threads' flows never share a cache line.
#[derive(Clone)]
#[repr(align(128))]
pub(super) struct Preflow<'a> {
    arcs: &'a Lists<Arc>,
    residual: Vec<i64>,
    /// What each node has to send, or if negative what it can take.
    pub balance: Vec<i64>,
    /// A lower bound on the distance to a node that can take more.
    label: Vec<u32>,
    order: Vec<u32>,
    /// The nodes that have something to send, by label.
    active: Vec<Vec<u32>>,
    pub effort: u64,
}

impl<'a> Preflow<'a> {
    pub fn new(arcs: &'a Lists<Arc>, residual: Vec<i64>, balance: Vec<i64>) -> Self {
        Self { arcs, residual, balance, label: vec![0; arcs.len()], order: Vec::new(), active: Vec::new(), effort: 0 }
    }

    /// What could not be sent. It only falls as the flow grows.
    pub fn surplus(&self) -> i128 {
        self.balance.iter().map(|&balance| i128::from(balance.max(0))).sum()
    }

    /// After a full [`Self::settle`], whether a node is on the sending side of the farthest minimum cut.
    #[inline]
    pub fn is_cut_off(&self, node: usize) -> bool {
        self.label[node] == CUT_OFF
    }

    /// Sends flow until none can be sent, which returns true. Gives up once the surplus is below `enough`, the effort
    /// is past `limit` or the run is stopped.
    pub fn settle(&mut self, enough: i128, limit: u64, run: &Run) -> bool {
        while self.surplus() >= enough && !run.stopped() {
            self.relabel_all();
            self.active.iter_mut().for_each(Vec::clear);
            for &node in self.order.iter().filter(|&&node| self.balance[node as usize] > 0) {
                activate(&mut self.active, node, self.label[node as usize]);
            }
            if self.active.iter().all(Vec::is_empty) {
                return true;
            }
            // Labels go stale, so push only for about as long as it takes to renew them.
            let end = self.effort + 5 * self.order.len() as u64 / 2 + 100;
            while self.effort < end && self.sweep() {}
            if self.effort > limit {
                break;
            }
        }
        false
    }

    /// Discharges from the highest label down, so that what is sent gathers on its way. Returns false if nothing was.
    fn sweep(&mut self) -> bool {
        let before = self.effort;
        for level in (0..self.active.len()).rev() {
            while let Some(node) = self.active[level].pop() {
                self.discharge(node as usize);
            }
        }
        let has_moved = self.effort > before;
        self.effort += self.active.len() as u64 / 8;
        has_moved
    }

    fn relabel_all(&mut self) {
        let Self { arcs, residual, label, order, balance, .. } = self;
        order.clear();
        for (node, (label, &balance)) in label.iter_mut().zip(balance.iter()).enumerate() {
            *label = if balance < 0 { 0 } else { CUT_OFF };
            if balance < 0 {
                order.push(node as u32);
            }
        }
        let mut i = 0;
        while let Some(&node) = order.get(i) {
            i += 1;
            let next = label[node as usize] + 1;
            for arc in &arcs[node as usize] {
                if label[arc.head as usize] == CUT_OFF && residual[arc.twin as usize] > 0 {
                    label[arc.head as usize] = next;
                    order.push(arc.head);
                }
            }
        }
        self.effort += (order.len() + label.len() / 4) as u64;
    }

    /// Pushes all of a node's balance downhill.
    fn discharge(&mut self, node: usize) {
        let span = self.arcs.span(node);
        let mut left = self.balance[node];
        while self.label[node] < CUT_OFF {
            let (level, mut lowest) = (self.label[node], CUT_OFF - 1);
            self.effort += 2;
            for (arc, i) in self.arcs.items()[span.clone()].iter().zip(span.clone()) {
                let (head, room) = (arc.head as usize, self.residual[i]);
                if room == 0 {
                    continue;
                }
                if self.label[head] >= level {
                    lowest = lowest.min(self.label[head]);
                    continue;
                }
                let sent = left.min(room);
                self.residual[i] -= sent;
                self.residual[arc.twin as usize] += sent;
                let before = self.balance[head];
                self.balance[head] += sent;
                if before <= 0 && before + sent > 0 {
                    activate(&mut self.active, arc.head, self.label[head]);
                }
                left -= sent;
                if left == 0 {
                    self.balance[node] = 0;
                    return;
                }
            }
            self.label[node] = lowest + 1;
        }
        self.balance[node] = left;
    }
}

#[inline]
fn activate(active: &mut Vec<Vec<u32>>, node: u32, label: u32) {
    if active.len() <= label as usize {
        active.resize(label as usize + 1, Vec::new());
    }
    active[label as usize].push(node);
}
