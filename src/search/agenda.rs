//! A priority queue of subproblems that threads work through, and that can be paused between any two.

use std::collections::BinaryHeap;

use super::{Locked, Run};

pub(crate) struct Agenda<T> {
    tasks: BinaryHeap<Ranked<T>>,
    added: u64,
}

/// The highest rank goes first, and of equals the newest.
struct Ranked<T>((i64, u64), T);

impl<T> Ord for Ranked<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> PartialOrd for Ranked<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Ranked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Ranked<T> {}

impl<T> Default for Agenda<T> {
    fn default() -> Self {
        Self { tasks: BinaryHeap::new(), added: 0 }
    }
}

impl<T: Send> Agenda<T> {
    pub fn push(&mut self, rank: i64, task: T) {
        self.added += 1;
        self.tasks.push(Ranked((rank, self.added), task));
    }

    pub fn len(&self) -> usize {
        self.tasks.len()
    }

    pub fn top_rank(&self) -> Option<i64> {
        self.tasks.peek().map(|task| task.0.0)
    }

    /// Does tasks, one thread for each worker, until none is left, `effort` is spent or the run is stopped.
    ///
    /// `step` returns the effort that it took, and lists the ranked tasks that replace its own. One that is
    /// interrupted must list what it left undone. Returns the effort spent.
    pub fn work<W: Send>(
        &mut self,
        run: &Run,
        workers: &mut [W],
        effort: u64,
        step: impl Fn(&mut W, T, &mut Vec<(i64, T)>) -> u64 + Sync,
    ) -> u64 {
        let several = workers.len() > 1;
        let Some((first, idle)) = workers.split_first_mut() else { return 0 };
        let state = Locked::new(State { agenda: self, idle: idle.iter_mut().collect(), spent: 0 });
        let shift = Shift { run, effort, step, state };
        run.scope(several, |scope| shift.serve(scope, first));
        shift.state.into_inner().spent
    }
}

struct State<'a, T, W> {
    agenda: &'a mut Agenda<T>,
    idle: Vec<&'a mut W>,
    spent: u64,
}

struct Shift<'a, T, W, F> {
    run: &'a Run<'a>,
    effort: u64,
    step: F,
    state: Locked<State<'a, T, W>>,
}

impl<'a, T: Send, W: Send, F: Fn(&mut W, T, &mut Vec<(i64, T)>) -> u64 + Sync> Shift<'a, T, W, F> {
    /// A worker with nothing to do leaves rather than waits, so steps may use threads themselves without deadlock.
    fn serve<'s>(&'s self, scope: Option<&rayon::Scope<'s>>, worker: &'a mut W) {
        let (mut follow_ups, mut spent) = (Vec::new(), 0);
        loop {
            let mut state = self.state.lock();
            state.spent += spent;
            follow_ups.drain(..).for_each(|(rank, task)| state.agenda.push(rank, task));
            let may_go_on = state.spent < self.effort && !self.run.stopped();
            let Some(Ranked(_, task)) = may_go_on.then(|| state.agenda.tasks.pop()).flatten() else {
                return state.idle.push(worker);
            };
            if let Some(scope) = scope.filter(|_| state.agenda.len() > 0)
                && let Some(helper) = state.idle.pop()
            {
                scope.spawn(move |scope| self.serve(Some(scope), helper));
            }
            drop(state);
            spent = (self.step)(worker, task, &mut follow_ups);
        }
    }
}
