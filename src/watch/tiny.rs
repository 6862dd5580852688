//! Branch and bound on bit masks, for parts with so few classes that setting up a linear bound would cost more.

use super::model::{Aim, Model, Parts, Weight};
use crate::lists::Lists;

const MOST_GROUPS: usize = 16;
const MOST_STEPS: u32 = 20_000;

/// Solves each part that is small enough, and passes the best aim of each of its groups to `choose`.
pub(super) fn solve_parts(model: &Model, parts: &Parts, mut choose: impl FnMut(Aim)) {
    let groups = Lists::grouped(parts.count, || parts.of_group.iter().copied().zip(0u32..));
    if groups.iter().all(|groups| groups.len() > MOST_GROUPS) {
        return;
    }
    let is_small = |part: usize| groups[part].len() <= MOST_GROUPS;
    let classes = Lists::grouped(parts.count, || {
        let with_part = (0..model.weights.len()).map(|class| (parts.of_class(model, class) as u32, class as u32));
        with_part.filter(|&(part, _)| is_small(part as usize))
    });
    let mut masks = vec![0u64; model.aims()];
    for part in (0..parts.count).filter(|&part| is_small(part) && classes[part].len() <= 64) {
        let mut weights = [0; 64];
        for (bit, &class) in classes[part].iter().enumerate() {
            weights[bit] = model.weights[class as usize];
            model.classes[class as usize].iter().for_each(|&aim| masks[aim as usize] |= 1 << bit);
        }
        let groups = &groups[part];
        let mut reach = [0; MOST_GROUPS + 1];
        for (depth, &group) in groups.iter().enumerate().rev() {
            reach[depth] = model.span(group as usize).fold(reach[depth + 1], |reach, aim| reach | masks[aim]);
        }
        let (path, best) = ([0; MOST_GROUPS], (-1, [0; MOST_GROUPS]));
        let mut search = Search { model, groups, masks: &masks, weights, reach, path, best, steps: 0 };
        search.descend(0, u64::MAX, 0, model.budget.unwrap_or(usize::MAX));
        if search.steps <= MOST_STEPS {
            search.best.1[..groups.len()].iter().for_each(|&aim| choose(aim));
        }
    }
}

struct Search<'a> {
    model: &'a Model,
    groups: &'a [u32],
    masks: &'a [u64],
    weights: [Weight; 64],
    /// The classes that the groups from each depth on can cover.
    reach: [u64; MOST_GROUPS + 1],
    path: [Aim; MOST_GROUPS],
    best: (Weight, [Aim; MOST_GROUPS]),
    steps: u32,
}

impl Search<'_> {
    fn weigh(&self, mut mask: u64) -> Weight {
        let mut weight = 0;
        while mask != 0 {
            weight += self.weights[mask.trailing_zeros() as usize];
            mask &= mask - 1;
        }
        weight
    }

    fn descend(&mut self, depth: usize, blind: u64, value: Weight, budget: usize) {
        let model = self.model;
        let Some(&group) = self.groups.get(depth) else {
            if value > self.best.0 {
                self.best = (value, self.path);
            }
            return;
        };
        let worth = |search: &Self, aim: usize| model.gains[aim] + search.weigh(search.masks[aim] & blind);
        // The rest can add neither more than each group's best alone, nor more than all that is in reach.
        let (mut alone, mut together) = (0, self.weigh(self.reach[depth] & blind));
        let mut first = 0;
        for &group in self.groups[depth..].iter().rev() {
            let aims = model.span(group as usize);
            self.steps += aims.len() as u32;
            together += aims.clone().map(|aim| model.gains[aim]).max().unwrap_or(0);
            let (most, aim) = aims.map(|aim| (worth(self, aim), aim)).max().unwrap_or_default();
            (alone, first) = (alone + most, aim);
        }
        for aim in std::iter::once(first).chain(model.span(group as usize).filter(|&aim| aim != first)) {
            if value + alone.min(together) <= self.best.0 || self.steps > MOST_STEPS {
                return;
            }
            if let Some(left) = budget.checked_sub(usize::from(!model.idle[aim])) {
                self.path[depth] = aim as Aim;
                self.descend(depth + 1, blind & !self.masks[aim], value + worth(self, aim), left);
            }
        }
    }
}
