//! The weighted graph that every variant of the job reduces to.
//!
//! A plan is a set of safe nodes, none of them exposed. Its walls are their other neighbours, none of them a hub.

use std::collections::VecDeque;
use std::sync::OnceLock;

use crate::lists::{Lists, NONE, Partition};

pub(super) type Node = u32;
pub(super) type Weight = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// May be safe, lost or a wall.
    Plain,
    /// Touches the hazard, so it is lost or a wall.
    Exposed,
    /// Cannot take a wall, so it is safe or lost. No two hubs are neighbours.
    Hub,
}

/// What a node is in a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Safe,
    Lost,
    Wall,
}

/// The hazard reaches every node of a graph that has no walls.
#[derive(Default)]
pub(super) struct Graph {
    /// Each node itself, then its neighbours.
    pub closed: Lists,
    /// They add up to less than 2³².
    pub weights: Vec<u32>,
    pub kinds: Vec<Kind>,
    /// For each node but a hub, what it stands for in the map or in the graph that this one was made from.
    pub origins: Vec<u32>,
    /// The number of columns in the map.
    pub map_width: u32,
    pub depths: OnceLock<Vec<u32>>,
}

/// What becomes of a node in a contracted graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Keep,
    /// Is one node with the neighbours in the same piece, and takes one wall with them.
    Piece(u32),
    /// Takes no wall.
    Open,
    /// Takes no wall, and is in one hub with every other anchored node.
    Anchored,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.len() as Node
    }

    #[inline]
    pub fn neighbours(&self, node: Node) -> &[Node] {
        &self.closed[node as usize][1..]
    }

    #[inline]
    pub fn weight(&self, node: Node) -> Weight {
        self.weights[node as usize].into()
    }

    #[inline]
    pub fn is_hub(&self, node: Node) -> bool {
        self.kinds[node as usize] == Kind::Hub
    }

    #[inline]
    pub fn is_exposed(&self, node: Node) -> bool {
        self.kinds[node as usize] == Kind::Exposed
    }

    /// For each node, the steps from it to the nearest exposed one.
    pub fn depths(&self) -> &[u32] {
        self.depths.get_or_init(|| self.steps_from(|node| self.is_exposed(node)))
    }

    /// For each node, the steps from it to the nearest start. Every exposed node must be one.
    pub fn steps_from(&self, is_start: impl Fn(Node) -> bool) -> Vec<u32> {
        let mut steps: Vec<u32> = self.nodes().map(|node| if is_start(node) { 0 } else { NONE }).collect();
        let mut queue: VecDeque<Node> = self.nodes().filter(|&node| steps[node as usize] == 0).collect();
        while let Some(node) = queue.pop_front() {
            for &next in self.neighbours(node) {
                if steps[next as usize] == NONE {
                    steps[next as usize] = steps[node as usize] + 1;
                    queue.push_back(next);
                }
            }
        }
        steps
    }

    /// The node with this origin.
    pub fn node_from(&self, origin: u32) -> Option<Node> {
        self.origins.binary_search(&origin).ok().map(|node| node as Node)
    }

    pub fn total_weight(&self) -> Weight {
        self.weights.iter().sum::<u32>().into()
    }

    /// The weight of all that could be safe.
    pub fn savable(&self) -> Weight {
        self.nodes().filter(|&node| !self.is_exposed(node)).map(|node| self.weight(node)).sum()
    }

    /// Merges the nodes that take no wall into hubs, and drops the hubs that are lost whatever is built.
    /// Also returns where each node went, or `NONE`.
    pub fn contracted(&self, fate: impl Fn(Node) -> Fate) -> (Self, Vec<Node>) {
        let open: Vec<bool> =
            self.nodes().map(|node| self.is_hub(node) || matches!(fate(node), Fate::Open | Fate::Anchored)).collect();
        let mut merged = Partition::new(self.len());
        let mut anchor = None;
        for node in self.nodes().filter(|&node| open[node as usize]) {
            let earlier = self.neighbours(node).iter().filter(|&&other| other < node && open[other as usize]);
            earlier.for_each(|&other| merged.join(node, other));
            if fate(node) == Fate::Anchored {
                merged.join(node, *anchor.get_or_insert(node));
            }
        }
        for node in self.nodes().filter(|&node| matches!(fate(node), Fate::Piece(_))) {
            let alike = self.neighbours(node).iter().filter(|&&other| other < node && fate(other) == fate(node));
            alike.for_each(|&other| merged.join(node, other));
        }
        let roots: Vec<Node> = self.nodes().map(|node| merged.find(node)).collect();
        let mut lost = vec![false; self.len()];
        for node in self.nodes().filter(|&node| open[node as usize] && self.is_exposed(node)) {
            lost[roots[node as usize] as usize] = true;
        }
        let (image, count) = merged.numbered(|node| !lost[roots[node] as usize]);
        let kept = || self.nodes().map(|node| (image[node as usize], node)).filter(|&(image, _)| image != NONE);
        let members = Lists::grouped(count, kept);

        let mut graph = Self { map_width: self.map_width, ..Self::default() };
        let mut listed_by = vec![NONE; count];
        for (members, new) in members.iter().zip(0..) {
            let first = members[0];
            let is_exposed = members.iter().any(|&member| self.is_exposed(member));
            let mut kind = if is_exposed {
                Kind::Exposed
            } else if open[first as usize] {
                Kind::Hub
            } else {
                Kind::Plain
            };
            graph.closed.add(new);
            listed_by[new as usize] = new;
            for &other in members.iter().flat_map(|&member| self.neighbours(member)) {
                match image[other as usize] {
                    NONE => kind = Kind::Exposed,
                    other if std::mem::replace(&mut listed_by[other as usize], new) != new => graph.closed.add(other),
                    _ => {}
                }
            }
            graph.closed.close();
            graph.weights.push(members.iter().map(|&member| self.weights[member as usize]).sum());
            graph.kinds.push(kind);
            graph.origins.push(first);
        }
        (graph, image)
    }
}
