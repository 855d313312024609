//! Which column of each derived relation is kept as sets.

use super::relation::Relation;
use super::rule::{Atom, RelationId, Rule, Stratum};
use crate::term::IdMap;

/// Gives each member of `strata` its primary index. Readers come after what they read, so going
/// backwards lets a relation with a free choice suit its readers.
pub(super) fn choose(strata: &[Stratum], relations: &mut [Relation]) {
    let mut wanted: IdMap<RelationId, usize> = IdMap::default();
    for stratum in strata.iter().rev() {
        // The second pass sees what the members of the stratum want of each other.
        for _ in 0..2 {
            let mut scores: IdMap<RelationId, Vec<usize>> = stratum
                .members
                .iter()
                .map(|&member| (member, vec![0; relations[member].arity]))
                .collect();
            for rule in &stratum.rules {
                let merits: Vec<_> = (0..rule.head.slots.len())
                    .map(|column| merit(rule, column, |r| scores.contains_key(&r)))
                    .collect();
                let scores = scores.get_mut(&rule.head.relation).expect("heads are members");
                scores.iter_mut().zip(merits).for_each(|(score, merit)| *score += merit);
            }
            for (&member, scores) in &scores {
                let score = |&column: &usize| {
                    scores[column] + 2 * usize::from(wanted.get(&member) == Some(&column))
                };
                relations[member].key_by((0..scores.len()).max_by_key(score).unwrap_or(0));
            }
            for rule in &stratum.rules {
                let last = rule.head.slots[relations[rule.head.relation].indexes[0].layout.value];
                for (_, atom) in rule.positives() {
                    wanted.extend(
                        atom.slots
                            .iter()
                            .position(|&slot| slot == last)
                            .map(|column| (atom.relation, column)),
                    );
                }
            }
        }
    }
}

/// Has a relation that does not recur take over the largest sets among those that its rules read,
/// now that those are complete and it is still empty.
pub(super) fn follow_sources(stratum: &Stratum, relations: &mut [Relation]) {
    let &[id] = &stratum.members[..] else { return };
    let mut sizes = vec![0.0; relations[id].arity];
    for rule in &stratum.rules {
        for (_, Atom { relation, slots }) in rule.positives() {
            if *relation == id {
                return;
            }
            let source = &relations[*relation];
            let column =
                rule.head.slots.iter().position(|&slot| slot == slots[source.layout().value]);
            if let Some(column) = column.filter(|&column| merit(rule, column, |_| false) > 0) {
                sizes[column] = source.mean_set().max(sizes[column]);
            }
        }
    }
    let largest = (0..sizes.len()).max_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
    if let Some(column) = largest.filter(|&column| sizes[column] >= 2.0) {
        relations[id].key_by(column);
    }
}

/// How much the rule gains if this column of its head is a set. It gains most if the variable
/// there comes from one recursive atom and joins with nothing, so that whole sets pass through.
fn merit(rule: &Rule, column: usize, is_member: impl Fn(RelationId) -> bool) -> usize {
    let slot = rule.head.slots[column];
    let mut sources =
        rule.positives().map(|(_, atom)| atom).filter(|atom| atom.slots.contains(&slot));
    let is_plain = rule.slots[slot] == crate::term::TermId::NONE
        && !rule.feeds_call(slot)
        && rule.head.slots.iter().filter(|&&other| other == slot).count() == 1;
    match (sources.next(), sources.next()) {
        (Some(only), None) if is_plain && is_member(only.relation) => {
            8 + 4 * usize::from(only.relation == rule.head.relation && only.slots[column] == slot)
        }
        (Some(_), None) if is_plain => 1,
        _ => 0,
    }
}
