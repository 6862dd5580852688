//! The order in which a search for a free slot takes the nodes of its queue.

use super::flow::Step;
use crate::lists::NONE;

pub(super) trait Frontier {
    /// The next place to take in a queue that only grows.
    fn take(&mut self, queue: &[Step]) -> Option<usize>;
}

/// Breadth first, for when free slots are likely to be near.
pub(super) struct Nearest(pub usize);

impl Frontier for Nearest {
    #[inline]
    fn take(&mut self, queue: &[Step]) -> Option<usize> {
        self.0 += 1;
        (self.0 <= queue.len()).then_some(self.0 - 1)
    }
}

/// Nearest to the hazard first, for when the free slots are still there. A path then costs its length, not an area.
#[derive(Default)]
pub(super) struct Downhill<'a> {
    depths: &'a [u32],
    /// For each depth, the last place filed, which links to the one before.
    tops: Vec<u32>,
    links: Vec<u32>,
    lowest: usize,
    highest: usize,
}

impl<'a> Downhill<'a> {
    pub fn restart(&mut self, depths: &'a [u32]) {
        self.tops.iter_mut().take(self.highest + 1).skip(self.lowest).for_each(|top| *top = NONE);
        self.links.clear();
        (self.depths, self.lowest, self.highest) = (depths, usize::MAX, 0);
    }
}

impl Frontier for Downhill<'_> {
    #[inline]
    fn take(&mut self, queue: &[Step]) -> Option<usize> {
        for (place, step) in queue.iter().enumerate().skip(self.links.len()) {
            let depth = self.depths[step.node as usize] as usize;
            if depth >= self.tops.len() {
                self.tops.resize(depth + 1, NONE);
            }
            self.links.push(std::mem::replace(&mut self.tops[depth], place as u32));
            (self.lowest, self.highest) = (self.lowest.min(depth), self.highest.max(depth));
        }
        while self.lowest <= self.highest {
            match self.tops[self.lowest] {
                NONE => self.lowest += 1,
                place => {
                    self.tops[self.lowest] = self.links[place as usize];
                    return Some(place as usize);
                }
            }
        }
        None
    }
}
