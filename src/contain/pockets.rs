//! Lists the closed pockets that hold a whole tile.
//!
//! A pocket is a safe set whose parts are linked by shared walls. From a seed, the search closes the set with a
//! minimum cut and branches on one wall: it stays, or it becomes safe. Time grows about threefold with each wall that
//! the seed leaves unspent.

use std::ops::Range;

use super::flow::{Flow, Mark};
use super::graph::{Graph, Node, Weight};
use super::records::Records;
use super::refuge;
use crate::lists::{Lists, NONE};
use crate::search::{Agenda, Locked, Run};

/// The effort after which a task hands back what it has left, for another thread or a later turn.
const TASK_EFFORT: u64 = 30_000;
/// With larger tiles than this, the last one's free slots are no nearer than the hazard.
const FAR_APART: usize = 30;
const SCREENING_TASKS: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Pocket {
    pub area: Weight,
    pub walls: Vec<Node>,
    /// At least one node of each of its parts.
    pub seeds: Vec<Node>,
}

impl Pocket {
    pub fn of(flow: &Flow, graph: &Graph) -> Self {
        let walls: Vec<Node> = flow.walls().collect();
        let beside_walls = walls.iter().flat_map(|&wall| graph.neighbours(wall));
        Self { area: flow.area(), seeds: beside_walls.copied().filter(|&node| flow.is_safe(node)).collect(), walls }
    }
}

/// A search that can be paused. It first screens every tile, then grows pockets from those that can be walled off.
pub(super) struct Census {
    tiles: Lists,
    /// A pocket with `j` walls is kept if it is larger than `keep[j]`. None has more walls than this lists.
    keep: Vec<Weight>,
    agenda: Agenda<Task>,
    /// The tiles that passed the screening so far, after the walls that each takes.
    passed: Locked<Vec<(usize, u32)>>,
    /// Those tiles by rank, once all are screened.
    seeds: Option<Vec<u32>>,
    /// For each node of a seed, one more than its rank.
    rank_of: Vec<u32>,
    pub found: Locked<Vec<Pocket>>,
    /// Set in a search around a refuge: the nodes that must be safe, though only what is joined to the seed counts.
    protected: Option<Vec<Node>>,
}

enum Task {
    Screen(Screening),
    /// Grow from each of these ranks.
    Start(Range<u32>),
    /// Go on from one seed, after these choices.
    Resume(u32, Vec<Choice>),
}

struct Screening {
    tiles: Range<u32>,
    /// The pockets of earlier tiles that hold the next ones: where each run of tiles ends, and the pocket's walls.
    inside: Vec<(u32, usize)>,
}

#[derive(Clone, Copy)]
enum Choice {
    Safe(Node),
    Barred(Node),
}

impl Census {
    pub fn new(tiles: Lists, keep: Vec<Weight>) -> Self {
        let mut agenda = Agenda::default();
        let (count, share) = (tiles.len() as u32, tiles.len().div_ceil(SCREENING_TASKS).max(64));
        for start in (0..count).step_by(share).rev() {
            agenda
                .push(0, Task::Screen(Screening { tiles: start..count.min(start + share as u32), inside: Vec::new() }));
        }
        Self {
            tiles,
            keep,
            agenda,
            passed: Locked::default(),
            seeds: None,
            rank_of: Vec::new(),
            found: Locked::default(),
            protected: None,
        }
    }

    /// A search for the largest joined safe set that holds `refuge` and leaves enough walls for the `protected` nodes.
    pub fn around(graph: &Graph, refuge: Node, protected: Vec<Node>, budget: usize) -> Self {
        let mut census = Self::new(Lists::default(), vec![Weight::MAX; budget + 1]);
        census.tiles.push([refuge]);
        census.passed.lock().push((0, 0));
        census.rank_seeds(graph);
        Self { protected: Some(protected), ..census }
    }

    /// The nodes in its tiles.
    pub fn size(&self) -> u64 {
        self.tiles.items().len() as u64
    }

    pub fn is_done(&self) -> bool {
        self.agenda.len() == 0 && self.seeds.is_some()
    }

    /// Returns the effort spent.
    pub fn advance(&mut self, graph: &Graph, flows: &mut [Flow], records: &Records, run: &Run, effort: u64) -> u64 {
        let mut agenda = std::mem::take(&mut self.agenda);
        let spent = agenda.work(run, flows, effort, |flow, task, rest| {
            let start = flow.effort;
            let seeds = self.seeds.as_deref().unwrap_or_default();
            let grow = |flow: &mut Flow, rank, path, rest: &mut Vec<_>| {
                Grower { census: self, seeds, graph, records, run, flow, rank, path, limit: 0, rest }.resume();
            };
            match task {
                Task::Screen(screening) => self.screen(flow, records, run, screening, rest),
                Task::Resume(rank, path) => grow(flow, rank, path, rest),
                Task::Start(mut ranks) => {
                    while flow.effort < start + TASK_EFFORT
                        && let Some(rank) = ranks.next()
                    {
                        grow(flow, rank, Vec::new(), rest);
                    }
                    rest.extend(starts(ranks));
                }
            }
            flow.effort - start
        });
        self.agenda = agenda;
        if self.agenda.len() == 0 && self.seeds.is_none() {
            self.rank_seeds(graph);
        }
        spent + 1
    }

    fn budget(&self) -> usize {
        self.keep.len() - 1
    }

    /// Readies the flow for another tile.
    fn approach(&self, flow: &mut Flow) {
        flow.heads_downhill = false;
        if self.tiles.items().len() > FAR_APART * self.tiles.len() {
            flow.restart();
        }
    }

    fn screen(&self, flow: &mut Flow, records: &Records, run: &Run, mut task: Screening, rest: &mut Vec<(i64, Task)>) {
        let limit = flow.effort + TASK_EFFORT;
        let mut passed = Vec::new();
        while flow.effort < limit
            && let Some(tile) = task.tiles.next()
        {
            // A tile inside another's pocket adds nothing unless it is cheaper to wall off.
            task.inside.retain(|&(end, _)| tile < end);
            let most = task.inside.last().map_or(self.budget(), |&(_, walls)| walls - 1);
            if most == 0 {
                continue;
            }
            self.approach(flow);
            let is_interrupted = |flow: &Flow| flow.effort > limit && run.stopped();
            if flow.absorb_while(&self.tiles[tile as usize], |flow| flow.cut() <= most && !is_interrupted(flow)) {
                flow.widen();
                records.offer(flow.area(), flow.cut(), flow.walls());
                passed.push((flow.cut(), tile));
                let is_outside = |&next: &u32| !self.tiles[next as usize].iter().all(|&node| flow.is_safe(node));
                task.inside.push((task.tiles.clone().find(is_outside).unwrap_or(task.tiles.end), flow.cut()));
            } else if flow.cut() <= most {
                task.tiles.start = tile;
            }
            flow.undo(Mark::default());
        }
        self.passed.lock().append(&mut passed);
        // The newest task is taken first, so this thread goes on where its free slots are.
        rest.extend((!task.tiles.is_empty()).then_some((0, Task::Screen(task))));
    }

    /// A pocket belongs to the first tile that it holds. Costly tiles go last, when most others rule pockets out.
    fn rank_seeds(&mut self, graph: &Graph) {
        let mut passed = std::mem::take(&mut *self.passed.lock());
        passed.sort_unstable_by_key(|&(walls, tile)| (std::cmp::Reverse(walls), tile));
        self.rank_of = vec![0; if passed.is_empty() { 0 } else { graph.len() }];
        for (&(_, tile), rank) in passed.iter().zip(1..) {
            self.tiles[tile as usize].iter().for_each(|&node| self.rank_of[node as usize] = rank);
        }
        starts(0..passed.len() as u32).for_each(|(rank, task)| self.agenda.push(rank, task));
        self.seeds = Some(passed.into_iter().map(|(_, tile)| tile).collect());
    }
}

/// Two tasks, so that another thread can take one.
fn starts(ranks: Range<u32>) -> impl Iterator<Item = (i64, Task)> {
    let middle = ranks.start.midpoint(ranks.end);
    let halves = [ranks.start..middle, middle..ranks.end].into_iter().filter(|half| !half.is_empty());
    halves.map(|half| (-i64::from(half.start), Task::Start(half)))
}

struct Grower<'a, 'g> {
    census: &'a Census,
    seeds: &'a [u32],
    graph: &'a Graph,
    records: &'a Records,
    run: &'a Run<'a>,
    flow: &'a mut Flow<'g>,
    rank: u32,
    path: Vec<Choice>,
    limit: u64,
    rest: &'a mut Vec<(i64, Task)>,
}

impl Grower<'_, '_> {
    fn resume(&mut self) {
        let start = self.flow.effort;
        self.census.approach(self.flow);
        if !self.flow.absorb_while(&self.census.tiles[self.seeds[self.rank as usize] as usize], |flow| {
            flow.effort < start + TASK_EFFORT || !self.run.stopped()
        }) {
            self.postpone();
            return self.flow.undo(Mark::default());
        }
        self.flow.widen();
        self.flow.heads_downhill = false;
        for &choice in &self.path {
            match choice {
                Choice::Safe(node) => _ = self.flow.absorb(&[node], usize::MAX),
                Choice::Barred(node) => self.flow.bar(node),
            }
        }
        self.limit = self.flow.effort + TASK_EFFORT + 20 * (self.flow.effort - start);
        if !self.holds_earlier_tile(Mark::default()) {
            self.grow();
        }
        self.flow.undo(Mark::default());
    }

    /// Leaves its choices for the caller to undo.
    fn grow(&mut self) {
        while let Some(node) = self.next_choice() {
            if self.flow.effort > self.limit {
                return self.postpone();
            }
            let (before, depth) = (self.flow.mark(), self.path.len());
            if self.flow.absorb(&[node], self.census.budget()) {
                self.path.push(Choice::Safe(node));
                // What is safe for nothing is safe in every largest plan.
                let is_free = self.flow.cut() == before.cut;
                match (self.holds_earlier_tile(before), is_free) {
                    (true, true) => return,
                    (false, true) => continue,
                    (true, false) => {}
                    (false, false) => self.grow(),
                }
                self.path.truncate(depth);
            }
            self.flow.undo(before);
            self.flow.bar(node);
            self.path.push(Choice::Barred(node));
        }
        self.record();
    }

    fn postpone(&mut self) {
        self.rest.push((-i64::from(self.rank), Task::Resume(self.rank, self.path.clone())));
    }

    /// A wall that may yet be safe, or else a node beyond a wall, where another part could share it.
    fn next_choice(&self) -> Option<Node> {
        let undecided = |&node: &Node| self.flow.is_undecided(node);
        let beyond = || self.flow.walls().flat_map(|wall| self.graph.neighbours(wall)).copied().find(undecided);
        self.flow.walls().find(undecided).or_else(|| self.census.protected.is_none().then(beyond).flatten())
    }

    fn holds_earlier_tile(&self, since: Mark) -> bool {
        let mut checked = NONE;
        self.flow.safe_since(since).iter().any(|&node| {
            let rank = self.census.rank_of[node as usize].wrapping_sub(1);
            rank < self.rank
                && std::mem::replace(&mut checked, rank) != rank
                && self.census.tiles[self.seeds[rank as usize] as usize].iter().all(|&node| self.flow.is_safe(node))
        })
    }

    fn record(&mut self) {
        if let Some(protected) = &self.census.protected {
            return refuge::offer(self.flow, protected, self.census.budget(), self.records);
        }
        let (area, cut) = (self.flow.area(), self.flow.cut());
        self.records.offer(area, cut, self.flow.walls());
        if area > self.census.keep[cut] {
            self.census.found.lock().push(Pocket::of(self.flow, self.graph));
        }
    }
}
