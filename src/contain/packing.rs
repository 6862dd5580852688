//! The best plan that is made of separate pockets.

use super::graph::{Graph, Node, Weight};
use super::pockets::Pocket;
use super::records::Records;

/// Offers the best packing that beats `floor`, given that `ceilings[b]` bounds any plan with `b` walls for each `b`
/// below the budget, which is their number. Returns the effort spent, or `None` if `effort` was not enough.
pub(super) fn pack(
    graph: &Graph,
    pool: &[Pocket],
    ceilings: &[Weight],
    floor: Weight,
    records: &Records,
    effort: u64,
) -> Option<u64> {
    let budget = ceilings.len();
    let useful = |pocket: &&Pocket| {
        let cost = pocket.walls.len();
        cost < budget && pocket.area + ceilings[budget - cost] > floor
    };
    let mut pool: Vec<&Pocket> = pool.iter().filter(useful).collect();
    if pool.len() < 2 {
        return Some(1);
    }
    pool.sort_by(|a, b| (b.area * a.walls.len() as Weight).cmp(&(a.area * b.walls.len() as Weight)));
    let owner = vec![0; graph.len()];
    let (claimed, walls) = (Vec::new(), Vec::new());
    let mut packer = Packer { graph, ceilings, records, floor, owner, claimed, walls, left: effort as i64 };
    packer.extend(&pool, 0, 1);
    (packer.left >= 0).then(|| effort - packer.left as u64)
}

struct Packer<'a> {
    graph: &'a Graph,
    ceilings: &'a [Weight],
    records: &'a Records,
    floor: Weight,
    /// For each node, the depth of the pocket that has it safe or as a wall, or 0.
    owner: Vec<u32>,
    claimed: Vec<Node>,
    walls: Vec<Node>,
    left: i64,
}

impl Packer<'_> {
    /// `pool` is sorted by falling area for each wall.
    fn extend(&mut self, pool: &[&Pocket], area: Weight, depth: u32) {
        self.records.offer(area, self.walls.len(), self.walls.iter().copied());
        self.floor = self.floor.max(area);
        let unspent = self.ceilings.len() - self.walls.len();
        for (i, pocket) in pool.iter().enumerate() {
            let cost = pocket.walls.len();
            self.left -= 1;
            if self.left < 0 || area + unspent as Weight * pocket.area / cost as Weight <= self.floor {
                return;
            }
            let taken = |&wall: &Node| self.owner[wall as usize] != 0;
            if cost > unspent
                || area + pocket.area + self.ceilings[unspent - cost] <= self.floor
                || pocket.walls.iter().any(taken)
            {
                continue;
            }
            let (claimed, walls) = (self.claimed.len(), self.walls.len());
            if self.claim(pocket, depth) {
                self.walls.extend(&pocket.walls);
                self.extend(&pool[i + 1..], area + pocket.area, depth + 1);
                self.walls.truncate(walls);
            }
            self.left -= (self.claimed.len() - claimed) as i64;
            self.claimed.drain(claimed..).for_each(|node| self.owner[node as usize] = 0);
        }
    }

    /// Marks a pocket and its walls; false if it holds a pocket that is already in the plan.
    fn claim(&mut self, pocket: &Pocket, depth: u32) -> bool {
        let mut next = self.claimed.len() + pocket.walls.len();
        let mut nodes = [&pocket.walls[..], &pocket.seeds];
        loop {
            for &node in nodes.into_iter().flatten() {
                match self.owner[node as usize] {
                    0 => {
                        self.owner[node as usize] = depth;
                        self.claimed.push(node);
                    }
                    owner if owner != depth => return false,
                    _ => {}
                }
            }
            let Some(&node) = self.claimed.get(next) else { return true };
            nodes = [self.graph.neighbours(node), &[]];
            next += 1;
        }
    }
}
