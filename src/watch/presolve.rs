//! Shrinks a model: drops aims that are ruled out or never better than another, and whatever that settles.

use std::hash::BuildHasher;

use super::model::{Aim, Model, Weight};
use crate::lists::NONE;

/// What became of a class, unless it is the number of a new one.
pub(super) const SEEN: u32 = NONE;
pub(super) const BLIND: u32 = NONE - 1;
/// Only one group can still cover it, so it is part of that group's gains.
pub(super) const FOLDED: u32 = NONE - 2;
/// What became of an aim that was the last in its group. One that was dropped is `NONE`.
pub(super) const CHOSEN: u32 = NONE - 1;

pub(super) struct Restriction {
    pub model: Model,
    /// The weight that is now covered for certain.
    pub settled: Weight,
    pub aim_fates: Vec<u32>,
    pub class_fates: Vec<u32>,
}

/// The model with only the `alive` aims, or `None` if that leaves no plan.
pub(super) fn restrict(old: &Model, mut alive: Vec<bool>) -> Option<Restriction> {
    let budget_binds = apply_budget(old, &mut alive)?;
    let kept = alive.iter().filter(|&&alive| alive).count();
    let entries = old.classes.items().len() * kept / old.aims().max(1);
    let mut model = Model::with_capacity(old.groups.len(), kept, old.weights.len(), entries);
    let (mut settled, mut spent) = (0, 0);
    let mut aim_fates = vec![NONE; old.aims()];
    for group in 0..old.groups.len() {
        let aims = old.span(group).filter(|&aim| alive[aim]);
        let first = aims.clone().next()?;
        if aims.clone().nth(1).is_none() {
            aim_fates[first] = CHOSEN;
            settled += old.gains[first];
            spent += usize::from(!old.idle[first]);
            continue;
        }
        aims.clone().zip(model.aims() as Aim..).for_each(|(aim, new)| aim_fates[aim] = new);
        model.add_group(aims.map(|aim| (old.gains[aim], old.idle[aim])));
    }
    model.budget = old.budget.filter(|_| budget_binds).map(|budget| budget - spent);

    let mut known = hashbrown::HashTable::with_capacity(if kept > 32 { old.weights.len() } else { 0 });
    let hash = |class: &[Aim]| rustc_hash::FxBuildHasher.hash_one(class);
    let mut class_fates = Vec::with_capacity(old.weights.len());
    let mut aims = Vec::new();
    for (class, &weight) in old.classes.iter().zip(&old.weights) {
        class_fates.push(if map_class(&model, class, &aim_fates, &mut aims) {
            settled += weight;
            SEEN
        } else if aims.is_empty() {
            BLIND
        } else if model.group(aims[0]) == model.group(aims[aims.len() - 1]) {
            aims.iter().for_each(|&aim| model.gains[aim as usize] += weight);
            FOLDED
        } else {
            let list = |&class: &u32| &model.classes[class as usize];
            let entry = known.entry(hash(&aims), |class| list(class) == aims, |class| hash(list(class)));
            let new = *entry.or_insert(model.weights.len() as u32).get();
            if new as usize == model.weights.len() {
                model.classes.push(aims.iter().copied());
                model.weights.push(0);
            }
            model.weights[new as usize] += weight;
            new
        });
    }
    Some(Restriction { model, settled, aim_fates, class_fates })
}

/// Lists a class's aims in the new model. Returns true if it is covered whatever is chosen.
#[inline]
fn map_class(model: &Model, class: &[Aim], fates: &[u32], aims: &mut Vec<Aim>) -> bool {
    aims.clear();
    aims.resize(class.len(), 0);
    let (mut count, mut is_chosen) = (0, false);
    for &aim in class {
        aims[count] = fates[aim as usize];
        is_chosen |= aims[count] == CHOSEN;
        count += usize::from(aims[count] < CHOSEN);
    }
    aims.truncate(count);
    let holds_group = |(i, &aim): (usize, &Aim)| {
        let group = &model.groups[model.group(aim)];
        aim == group.start && aims.get(i + group.len() - 1) == Some(&(group.end - 1))
    };
    is_chosen || aims.iter().enumerate().any(holds_group)
}

/// Idles every group that can be once the budget is spent. Returns whether the budget still limits anything.
fn apply_budget(model: &Model, alive: &mut [bool]) -> Option<bool> {
    let Some(budget) = model.budget else { return Some(false) };
    let can = |alive: &[bool], group: usize, idle: bool| model.span(group).any(|a| alive[a] && model.idle[a] == idle);
    let groups = || 0..model.groups.len();
    let in_use = groups().filter(|&group| !can(alive, group, true)).count();
    if budget.checked_sub(in_use)? > 0 {
        return Some(groups().filter(|&group| can(alive, group, false)).count() > budget);
    }
    for group in groups() {
        if can(alive, group, true) {
            model.span(group).for_each(|aim| alive[aim] &= model.idle[aim]);
        }
    }
    Some(false)
}

/// For each aim, itself or one that is at least as good whatever the other groups do.
///
/// An aim is compared with its two neighbours and with its group's largest gain, which finds nearly all such pairs in
/// one pass over the classes.
pub(super) fn dominators(model: &Model) -> Vec<Aim> {
    let mut rivals = Vec::with_capacity(model.aims());
    for group in &model.groups {
        let top = group.clone().max_by_key(|&aim| model.gains[aim as usize]).unwrap_or(group.start);
        let before = |aim| if aim == group.start { group.end - 1 } else { aim - 1 };
        let after = |aim| if aim + 1 == group.end { group.start } else { aim + 1 };
        rivals.extend(group.clone().map(|aim| [top, before(aim), after(aim)]));
    }
    let mut lead: Vec<[Weight; 3]> = model.gains.iter().map(|&gain| [gain; 3]).collect();
    let mut last_class = vec![NONE; model.aims()];
    for ((class, &weight), number) in model.classes.iter().zip(&model.weights).zip(0..) {
        class.iter().for_each(|&aim| last_class[aim as usize] = number);
        for &aim in class {
            for (lead, rival) in lead[aim as usize].iter_mut().zip(rivals[aim as usize]) {
                *lead += weight * Weight::from(last_class[rival as usize] != number);
            }
        }
    }
    let mut better: Vec<Aim> = (0..model.aims() as Aim).collect();
    let follow = |better: &[Aim], mut aim: Aim| {
        while better[aim as usize] != aim {
            aim = better[aim as usize];
        }
        aim
    };
    // Backwards, so that of equal aims the first survives.
    for aim in (0..model.aims()).rev() {
        for (lead, rival) in lead[aim].into_iter().zip(rivals[aim]) {
            let costs_no_more = model.budget.is_none() || model.idle[rival as usize] || !model.idle[aim];
            if costs_no_more && lead <= model.gains[rival as usize] && follow(&better, rival) != aim as Aim {
                better[aim] = rival;
                break;
            }
        }
    }
    (0..model.aims() as Aim).map(|aim| follow(&better, aim)).collect()
}
