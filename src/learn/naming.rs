//! Readable variable names for generalized entities.

use std::collections::{HashMap, HashSet};

use super::fact::{self, Entity, Fact};
use super::generalization::Generalization;
use super::represent::Hierarchy;
use crate::term::{TermId, Terms};

/// How well a fact names an entity: its frequency, its kind, and its depth in the hierarchy.
type Rank = (usize, u8, usize);

/// A variable of its own for each entity.
pub(super) fn names(
    terms: &mut Terms,
    of: &Generalization,
    hierarchy: &Hierarchy,
    cutoff: f64,
) -> Vec<TermId> {
    let words = words(terms, of, hierarchy);
    let mut is_likely = vec![false; words.len()];
    let likely = of.likely(&of.facts, cutoff).chain(of.likely(&of.conclusions, cutoff));
    likely.flat_map(Fact::entities).for_each(|entity| is_likely[entity] = true);
    let mut order: Vec<Entity> = (0..words.len()).collect();
    order.sort_by_key(|&entity| !is_likely[entity]);
    let (mut names, mut used) = (vec![TermId::NONE; words.len()], HashMap::<&str, usize>::new());
    let taken: HashSet<&String> = words.iter().collect();
    for &entity in &order {
        let word = &words[entity];
        let count = used.entry(word).and_modify(|count| *count += 1).or_insert(1);
        // No word has a hyphen, so a numbered name is never another word.
        let dash = if word.ends_with(|c: char| c.is_ascii_digit())
            || taken.contains(&format!("{word}{count}"))
        {
            "-"
        } else {
            ""
        };
        names[entity] = terms.variable(&if *count == 1 {
            format!("?{word}")
        } else {
            format!("?{word}{dash}{count}")
        });
    }
    names
}

/// For each entity the best of: the stem that its names share, the `Car` of `hasCar`, its likeliest
/// and most specific collection, and the predicate of a fact that it fills.
fn words(terms: &Terms, of: &Generalization, hierarchy: &Hierarchy) -> Vec<String> {
    let mut best: Vec<Option<(Rank, &str)>> = vec![None; of.entities.len()];
    for (fact, &count) in of.facts.iter().chain(&of.worn) {
        let shape = fact.relation.term;
        let Some(name) = fact::predicate(terms, shape).and_then(|p| terms.as_symbol(p)) else {
            continue;
        };
        let part = name.strip_prefix("has").filter(|rest| rest.starts_with(char::is_uppercase));
        for (at, entity) in fact.entities().enumerate() {
            let (rank, word) = match part {
                Some(part) if at > 0 => (3, part),
                _ if fact::collection(terms, shape).is_some() => (2, name),
                _ if at > 0 && of.entities[entity].is_value => (1, name),
                _ => continue,
            };
            best[entity] =
                best[entity].max(Some(((count, rank, hierarchy.above(fact.relation).len()), word)));
        }
    }
    let word = |(entity, best): (Entity, Option<(Rank, &str)>)| {
        let bindings = &of.entities[entity].bindings;
        let mut stems =
            bindings.iter().map(|(_, thing)| terms.as_symbol(thing.term).and_then(stem));
        let shared =
            stems.next().flatten().filter(|&first| stems.all(|other| other == Some(first)));
        let usual = best.filter(|((count, ..), _)| 2 * count > bindings.len()).map(|best| best.1);
        camel(shared.or(usual).unwrap_or("x"))
    };
    best.into_iter().enumerate().map(word).collect()
}

/// `lot` for `parking-lot66896`.
fn stem(name: &str) -> Option<&str> {
    name.rsplit(|c: char| !c.is_alphabetic())
        .find(|run| !run.is_empty())
        .filter(|run| run.len() > 2)
}

fn camel(word: &str) -> String {
    let mut letters = word.chars().filter(|c| c.is_alphanumeric());
    letters.next().unwrap_or('x').to_lowercase().chain(letters).collect()
}
