//! A model that some choices have narrowed, with the way back to the model that it came from.

use super::model::{Aim, Model, Parts, Weight};
use super::presolve::{self, CHOSEN};
use super::relaxation::Relaxation;
use super::tiny;
use crate::search::Run;

/// Maps plans of a narrowed model to plans of the first one.
#[derive(Clone, Default)]
pub(super) struct Lift {
    /// The first model's number for each aim.
    origins: Vec<Aim>,
    /// The first model's aims that are now chosen for good, and the weight that they cover.
    chosen: Vec<Aim>,
    pub settled: Weight,
}

impl Lift {
    pub fn identity(model: &Model) -> Self {
        Self { origins: (0..model.aims() as Aim).collect(), chosen: Vec::new(), settled: 0 }
    }

    pub fn origin(&self, aim: Aim) -> Aim {
        self.origins[aim as usize]
    }

    /// The first model's aims for a plan of the narrowed one, in no order.
    pub fn aims<'a>(&'a self, plan: &'a [Aim]) -> impl Iterator<Item = Aim> + 'a {
        plan.iter().map(|&aim| self.origins[aim as usize]).chain(self.chosen.iter().copied())
    }

    /// Forgets what is chosen, for a part that is solved apart from the rest.
    pub fn detach(&mut self) {
        (self.chosen, self.settled) = (Vec::new(), 0);
    }
}

#[derive(Clone, Default)]
pub(super) struct Subproblem {
    pub model: Model,
    pub parts: Parts,
    pub lift: Lift,
    pub relaxation: Option<Relaxation>,
    /// For each aim, whether a good plan chose it or one that it dominates.
    pub favoured: Vec<bool>,
}

impl Subproblem {
    pub fn new(model: Model) -> Self {
        let (lift, favoured) = (Lift::identity(&model), vec![false; model.aims()]);
        Self { model, parts: Parts::default(), lift, relaxation: None, favoured }
    }

    pub fn favour(&mut self, plan: &[Aim]) {
        self.favoured.fill(false);
        plan.iter().for_each(|&aim| self.favoured[aim as usize] = true);
    }

    /// Keeps only the `alive` aims. Returns `None` if that leaves no plan. The parts are left to be found.
    pub fn restricted(&self, alive: Vec<bool>) -> Option<Self> {
        let restriction = presolve::restrict(&self.model, alive)?;
        let relaxation = self.relaxation.as_ref().map(|old| old.restricted(&self.model, &restriction));
        let aims = restriction.model.aims();
        let settled = self.lift.settled + restriction.settled;
        let mut lift = Lift { origins: Vec::with_capacity(aims), chosen: self.lift.chosen.clone(), settled };
        let mut favoured = Vec::with_capacity(aims);
        for ((&fate, &origin), &is_favoured) in restriction.aim_fates.iter().zip(&self.lift.origins).zip(&self.favoured)
        {
            if fate == CHOSEN {
                lift.chosen.push(origin);
            } else if fate < CHOSEN {
                lift.origins.push(origin);
                favoured.push(is_favoured);
            }
        }
        Some(Self { model: restriction.model, parts: Parts::default(), lift, relaxation, favoured })
    }

    /// Drops dominated aims and solves tiny parts while that pays, then finds the parts that are left.
    pub fn presolved(mut self, run: &Run) -> Self {
        let mut may_dominate = true;
        loop {
            // A pass over the model is repaid only if it removes a fair share of the aims.
            let pays = |better: &[Aim]| {
                let dropped = better.iter().zip(0..).filter(|&(&better, aim)| better != aim).count();
                dropped > better.len() / 16
            };
            let large = self.model.size() > 100_000;
            may_dominate &= !(large && run.stopped());
            let mut better = if may_dominate { presolve::dominators(&self.model) } else { Vec::new() };
            if !pays(&better) {
                self.parts = self.model.parts();
                if self.parts.count == 0 || !may_dominate {
                    break;
                }
                let model = &self.model;
                tiny::solve_parts(model, &self.parts, |aim| better[model.span(model.group(aim))].fill(aim));
                may_dominate = false;
                if !pays(&better) {
                    break;
                }
            }
            for (aim, &better) in better.iter().enumerate().filter(|&(aim, &better)| aim != better as usize) {
                self.favoured[better as usize] |= self.favoured[aim];
                if let Some(relaxation) = &mut self.relaxation {
                    relaxation.x[better as usize] += relaxation.x[aim];
                }
            }
            let alive = better.iter().zip(0..).map(|(&better, aim)| better == aim).collect();
            self = self.restricted(alive).expect("an aim gives way only to one that costs no more");
        }
        if let Some(relaxation) = &mut self.relaxation {
            relaxation.cuts.keep_within(&self.model, &self.parts);
        }
        self
    }

    /// The plan nearest to the favoured one.
    pub fn favourite(&self) -> Vec<Aim> {
        let share = |aim: usize| self.relaxation.as_ref().map_or(0.0, |relaxation| relaxation.x[aim]);
        let shares = self.favoured.iter().enumerate().map(|(aim, &favoured)| share(aim) + 2.0 * f32::from(favoured));
        super::local_search::round(&self.model, &shares.collect::<Vec<_>>())
    }
}
