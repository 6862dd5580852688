//! Paints a set of nodes with balls and flood fills, at a cost that follows what is painted.

use super::graph::{Graph, Node};

pub(super) struct Brush<'a> {
    graph: &'a Graph,
    is_painted: Vec<bool>,
    /// Every node that has been painted, though it may have been wiped since.
    touched: Vec<Node>,
    is_queued: Vec<bool>,
    queue: Vec<Node>,
    pub effort: u64,
}

impl<'a> Brush<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let (is_painted, is_queued) = (vec![false; graph.len()], vec![false; graph.len()]);
        Self { graph, is_painted, touched: Vec::new(), is_queued, queue: Vec::new(), effort: 0 }
    }

    #[inline]
    pub fn set(&mut self, node: Node, painted: bool) {
        if !std::mem::replace(&mut self.is_painted[node as usize], painted) && painted {
            self.touched.push(node);
        }
    }

    pub fn fill_all(&mut self) {
        self.graph.nodes().for_each(|node| self.set(node, true));
    }

    /// Sets the `size` nodes nearest to `centres`.
    pub fn ball(&mut self, centres: &[Node], size: usize, painted: bool) {
        self.spread(&[], centres, size, painted);
    }

    /// Sets all that `seeds` reach without crossing `walls`.
    pub fn fill(&mut self, walls: &[Node], seeds: &[Node], painted: bool) {
        self.spread(walls, seeds, usize::MAX, painted);
    }

    fn spread(&mut self, walls: &[Node], seeds: &[Node], size: usize, painted: bool) {
        walls.iter().for_each(|&wall| self.is_queued[wall as usize] = true);
        let (mut around, mut done) = (seeds, 0);
        while done < size {
            self.queue
                .extend(around.iter().filter(|&&node| !std::mem::replace(&mut self.is_queued[node as usize], true)));
            let Some(&node) = self.queue.get(done) else { break };
            self.set(node, painted);
            around = self.graph.neighbours(node);
            done += 1;
        }
        self.queue.drain(..).chain(walls.iter().copied()).for_each(|node| self.is_queued[node as usize] = false);
        self.effort += done as u64 + 20;
    }

    /// The painted nodes that can be safe. Leaves nothing painted.
    pub fn take(&mut self) -> Vec<Node> {
        self.effort += self.touched.len() as u64 / 4;
        let is_painted = |&node: &Node| std::mem::take(&mut self.is_painted[node as usize]);
        self.touched.drain(..).filter(is_painted).filter(|&node| !self.graph.is_exposed(node)).collect()
    }
}
