//! A safe set that grows and shrinks, always closed by a minimum cut.
//!
//! The flow is kept as a matching. Each node owns a *slot*, and each node that may be safe fills one slot, its own or
//! a neighbour's. The slots of exposed nodes start out free. A set needs as many walls as its nodes can fill extra
//! slots, so a free slot is the end of a path to the hazard. Hubs take any number of nodes, and pass as many on.
//!
//! Undoing only frees the extra slots, and leaves the rest of the matching as it is. Free slots therefore gather
//! where they were last needed, and searches stay local however far away the hazard is. For a set in a new place, it
//! is quicker to put them all back and head straight for the hazard.

use super::frontier::{Downhill, Frontier, Nearest};
use super::graph::{Graph, Node, Weight};
use crate::lists::NONE;

const FREE: Node = NONE;
const SAFE: u32 = u32::MAX;

/// Aligned so that two threads' flows never share a cache line.
#[repr(align(128))]
pub(super) struct Flow<'a> {
    graph: &'a Graph,
    has_hubs: bool,
    /// The node in each slot.
    filler: Links,
    /// The slot that each node fills, apart from extra ones.
    slot: Links,
    /// The last search that reached each node, or `SAFE`.
    visit: Vec<u32>,
    search: u32,
    /// Only the first `queued` steps count. Spare room after them lets a search add steps without branching.
    queue: Vec<Step>,
    queued: usize,
    /// Whether searches head for the hazard, rather than spread evenly.
    pub heads_downhill: bool,
    downhill: Downhill<'a>,
    /// Every slot and node that is not as it started, unless they are too many to list.
    moved: Vec<Node>,
    barred: Vec<bool>,
    on_rim: Vec<bool>,
    safe: Vec<Node>,
    /// The walls, and former walls that are now safe.
    rim: Vec<Node>,
    /// The owner of each extra slot.
    extras: Vec<Node>,
    bars: Vec<Node>,
    area: Weight,
    /// Nodes visited so far.
    pub effort: u64,
}

/// A node for each node, at first itself. That is stored as 0, so memory is touched only where the flow goes.
struct Links(Vec<u32>);

impl Links {
    fn new(graph: &Graph) -> Self {
        Self(vec![0; graph.len()])
    }

    #[inline]
    fn get(&self, from: Node) -> Node {
        self.0[from as usize] ^ from
    }

    #[inline]
    fn set(&mut self, from: Node, to: Node) {
        self.0[from as usize] = to ^ from;
    }
}

/// A node that must move, because the node at `from` in the queue wants the slot `via`.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub node: Node,
    via: Node,
    from: u32,
}

impl Step {
    fn root(node: Node) -> Self {
        Self { node, via: NONE, from: NONE }
    }
}

/// A state to return to.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    safe: usize,
    rim: usize,
    bars: usize,
    pub cut: usize,
    pub area: Weight,
}

impl<'a> Flow<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let room = graph.len().min(1024);
        let (mut filler, mut barred) = (Links::new(graph), vec![false; graph.len()]);
        for node in graph.nodes().filter(|&node| graph.is_exposed(node)) {
            filler.set(node, FREE);
            barred[node as usize] = true;
        }
        Self {
            graph,
            has_hubs: graph.nodes().any(|node| graph.is_hub(node)),
            filler,
            slot: Links::new(graph),
            visit: vec![0; graph.len()],
            search: 0,
            queue: vec![Step::root(0); room + 9],
            queued: 0,
            heads_downhill: false,
            downhill: Downhill::default(),
            moved: Vec::new(),
            barred,
            on_rim: vec![false; graph.len()],
            safe: Vec::with_capacity(room),
            rim: Vec::with_capacity(room),
            extras: Vec::with_capacity(16),
            bars: Vec::with_capacity(16),
            area: 0,
            effort: 0,
        }
    }

    pub fn area(&self) -> Weight {
        self.area
    }

    /// The number of walls.
    pub fn cut(&self) -> usize {
        self.extras.len()
    }

    pub fn walls(&self) -> impl Iterator<Item = Node> + Clone {
        self.rim.iter().copied().filter(|&node| !self.is_safe(node))
    }

    #[inline]
    pub fn is_safe(&self, node: Node) -> bool {
        self.visit[node as usize] == SAFE
    }

    /// Whether a node is neither safe nor barred from being so.
    #[inline]
    pub fn is_undecided(&self, node: Node) -> bool {
        !self.is_safe(node) && !self.barred[node as usize]
    }

    pub fn safe_since(&self, mark: Mark) -> &[Node] {
        &self.safe[mark.safe..]
    }

    pub fn mark(&self) -> Mark {
        Mark { safe: self.safe.len(), rim: self.rim.len(), bars: self.bars.len(), cut: self.cut(), area: self.area }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.safe.drain(mark.safe..).for_each(|node| self.visit[node as usize] = 0);
        self.rim.drain(mark.rim..).for_each(|node| self.on_rim[node as usize] = false);
        self.area = mark.area;
        while self.extras.len() > mark.cut
            && let Some(owner) = self.extras.pop()
        {
            self.vacate_extra(owner);
        }
        while self.bars.len() > mark.bars
            && let Some(node) = self.bars.pop()
        {
            self.barred[node as usize] = false;
            if !self.graph.is_hub(node) {
                (self.queue[0], self.queued) = (Step::root(node), 1);
                let (_, slot) = self.fill_one_more().expect("a node had a slot before it was barred");
                self.slot.set(node, slot);
            }
        }
    }

    /// Undoes everything, puts the free slots back at the hazard, and has searches head there.
    pub fn restart(&mut self) {
        self.undo(Mark::default());
        let graph = self.graph;
        let mut reset = |node: Node| {
            self.filler.set(node, if graph.is_exposed(node) { FREE } else { node });
            self.slot.set(node, node);
        };
        if self.moved.len() > graph.len() / 4 {
            graph.nodes().for_each(reset);
        } else {
            self.moved.iter().for_each(|&node| reset(node));
        }
        self.moved.clear();
        self.heads_downhill = true;
    }

    #[inline]
    fn note_move(&mut self, node: Node) {
        if self.moved.len() <= self.graph.len() / 4 {
            self.moved.push(node);
        }
    }

    fn vacate_extra(&mut self, owner: Node) {
        let kept = self.slot.get(owner);
        let is_extra = |&&slot: &&Node| self.filler.get(slot) == owner && slot != kept;
        let extra = *self.graph.closed[owner as usize].iter().find(is_extra).expect("an owner has an extra slot");
        self.filler.set(extra, FREE);
    }

    /// Keeps an undecided node from being safe.
    pub fn bar(&mut self, node: Node) {
        self.barred[node as usize] = true;
        self.bars.push(node);
        if self.graph.is_hub(node) {
            for &next in self.graph.neighbours(node) {
                if !self.barred[next as usize] {
                    self.bar(next);
                }
            }
            return;
        }
        match self.slot.get(node) {
            hub if self.has_hubs && self.graph.is_hub(hub) => self.vacate_extra(hub),
            slot => self.filler.set(slot, FREE),
        }
        self.slot.set(node, node);
        self.note_move(node);
    }

    /// Like [`Self::bar`], but no undo takes it back.
    pub fn bar_for_good(&mut self, node: Node) {
        let bars = self.bars.len();
        self.bar(node);
        self.bars.truncate(bars);
    }

    /// Makes `nodes` safe, and with them all on this side of the nearest minimum cut. None may be barred.
    /// Returns false, leaving a state that is only fit to be undone, if that takes more than `most` walls.
    pub fn absorb(&mut self, nodes: &[Node], most: usize) -> bool {
        self.absorb_while(nodes, |flow| flow.cut() <= most)
    }

    /// Like [`Self::absorb`], but asks after each further wall whether to go on.
    #[inline]
    pub fn absorb_while(&mut self, nodes: &[Node], may_go_on: impl Fn(&Self) -> bool) -> bool {
        let (start, roots) = (self.safe.len(), self.enter(nodes));
        while let Some((root, _)) = self.fill_one_more() {
            self.extras.push(root);
            if !may_go_on(self) {
                return false;
            }
            self.queued = roots;
        }
        self.enclose(start, roots);
        true
    }

    /// Makes `nodes` and the hubs beside them safe, and queues those that could fill more. Returns their number.
    #[inline]
    fn enter(&mut self, nodes: &[Node]) -> usize {
        let graph = self.graph;
        let start = self.safe.len();
        for &node in nodes {
            self.make_safe(node);
            if self.has_hubs && !graph.is_hub(node) {
                graph.neighbours(node).iter().filter(|&&next| graph.is_hub(next)).for_each(|&hub| self.make_safe(hub));
            }
        }
        self.effort += (self.safe.len() - start) as u64 / 4;
        let is_open = |&slot: &Node| self.visit.get(self.filler.get(slot) as usize) != Some(&SAFE);
        let on_edge = |&&node: &&Node| graph.is_hub(node) || graph.closed[node as usize].iter().any(is_open);
        let mut roots = 0;
        for &node in self.safe[start..].iter().filter(on_edge) {
            make_room(&mut self.queue, roots + 1)[roots] = Step::root(node);
            roots += 1;
        }
        self.queued = roots;
        roots
    }

    /// Absorbs the walls that can be absorbed for nothing, which moves the cut to the farthest minimum one.
    pub fn widen(&mut self) {
        // A slot on a path to a free one is as good as free, and passes for it until the end.
        let mut disguised = Vec::new();
        let mut next = 0;
        while let Some(&wall) = self.rim.get(next) {
            next += 1;
            if !self.is_undecided(wall) {
                continue;
            }
            let (mark, roots) = (self.mark(), self.enter(&[wall]));
            let Some((mut from, _)) = self.find_free_slot() else {
                self.enclose(mark.safe, roots);
                continue;
            };
            while from >= roots {
                let step = self.queue[from];
                disguised.push((step.via, self.filler.get(step.via)));
                self.filler.set(step.via, FREE);
                from = step.from as usize;
            }
            self.undo(mark);
        }
        disguised.into_iter().rev().for_each(|(slot, filler)| self.filler.set(slot, filler));
    }

    #[inline]
    fn make_safe(&mut self, node: Node) {
        if !self.is_safe(node) {
            self.visit[node as usize] = SAFE;
            self.safe.push(node);
        }
    }

    /// After a failed search, all that it reached is behind the cut.
    fn enclose(&mut self, start: usize, roots: usize) {
        (roots..self.queued).for_each(|i| self.make_safe(self.queue[i].node));
        self.effort += (self.safe.len() - start) as u64 / 2;
        for &node in &self.safe[start..] {
            self.area += self.graph.weight(node);
            for &next in self.graph.neighbours(node) {
                if self.visit[next as usize] != SAFE && !std::mem::replace(&mut self.on_rim[next as usize], true) {
                    self.rim.push(next);
                }
            }
        }
    }

    /// Gives one of the roots in the queue one more slot, by moving other nodes along. Returns that root and slot.
    fn fill_one_more(&mut self) -> Option<(Node, Node)> {
        let (mut from, mut slot) = self.find_free_slot()?;
        loop {
            self.note_move(slot);
            let step = self.queue[from];
            if !(self.has_hubs && self.graph.is_hub(slot)) {
                self.filler.set(slot, step.node);
            }
            if step.from == NONE {
                return Some((step.node, slot));
            }
            if !(self.has_hubs && self.graph.is_hub(step.node)) {
                self.slot.set(step.node, slot);
                self.note_move(step.node);
            }
            (from, slot) = (step.from as usize, step.via);
        }
    }

    /// Returns the place in the queue of a node beside a free slot, and that slot.
    fn find_free_slot(&mut self) -> Option<(usize, Node)> {
        if !self.heads_downhill {
            return self.explore(&mut Nearest(0));
        }
        let mut downhill = std::mem::take(&mut self.downhill);
        downhill.restart(self.graph.depths());
        let found = self.explore(&mut downhill);
        self.downhill = downhill;
        found
    }

    fn explore(&mut self, frontier: &mut impl Frontier) -> Option<(usize, Node)> {
        if self.search == SAFE - 1 {
            self.visit.iter_mut().filter(|visit| **visit != SAFE).for_each(|visit| *visit = 0);
            self.search = 0;
        }
        self.search += 1;
        let Self { graph, search, has_hubs, .. } = *self;
        let (visit, filler) = (&mut self.visit[..], &self.filler);
        let mut queued = self.queued;
        self.queue[..queued].iter().for_each(|root| visit[root.node as usize] = visit[root.node as usize].max(search));
        while let Some(from) = frontier.take(&self.queue[..queued]) {
            let node = self.queue[from].node;
            let slots = &graph.closed[node as usize];
            let queue = make_room(&mut self.queue, queued + 2 * slots.len());
            let mut reach = |queued: &mut usize, next: Node, via: Node| {
                let last = visit[next as usize];
                visit[next as usize] = last.max(search);
                queue[*queued] = Step { node: next, via, from: from as u32 };
                *queued += usize::from(last < search);
            };
            for &slot in slots {
                match filler.get(slot) {
                    FREE => {
                        self.effort += queued as u64 + 4;
                        return Some((from, slot));
                    }
                    next => reach(&mut queued, next, slot),
                }
            }
            if has_hubs && graph.is_hub(node) {
                self.effort += slots.len() as u64 / 4;
                let guests = slots[1..].iter().filter(|&&guest| self.slot.get(guest) == node);
                guests.for_each(|&guest| reach(&mut queued, guest, node));
            }
        }
        self.effort += queued as u64;
        self.queued = queued;
        None
    }
}

#[inline]
fn make_room(queue: &mut Vec<Step>, length: usize) -> &mut [Step] {
    if queue.len() < length {
        queue.resize(length + length / 4, Step::root(0));
    }
    queue
}
