//! Functions that count, filter, map and combine the members of sets and lists.

use std::hash::BuildHasher;

use super::arithmetic::Operation;
use super::collections::{list_of, map_members};
use super::{Application, Function, members, set_of};
use crate::deduce::Flow;
use crate::term::{IdMap, IdSet, TermId, known};

const ORDINAL_ACCESSORS: [&str; 6] = [
    "SecondInListFn",
    "ThirdInListFn",
    "FourthInListFn",
    "FifthInListFn",
    "SixthInListFn",
    "SeventhInListFn",
];

pub(super) fn list_functions() -> Vec<(&'static str, Function)> {
    let asking = |arity, body: fn(&mut Application<'_, '_>) -> Flow<TermId>| Function {
        can_ask: true,
        ..Function::new(arity, body)
    };
    let mut functions = vec![
        (
            "CountFn",
            Function::new(2..=2, |f| {
                let count = f
                    .nth_members(1)?
                    .into_iter()
                    .filter(|&member| member == f.arguments[0])
                    .count();
                Ok(f.terms().integer(count as i64))
            }),
        ),
        ("MaxCountInListFn", Function::new(1..=1, find_most_frequent)),
        (
            "RemoveFromListFn",
            Function::new(2..=2, |f| {
                let mut kept = f.nth_members(1)?;
                kept.retain(|&member| member != f.arguments[0]);
                Ok(list_of(f.terms(), &kept))
            }),
        ),
        (
            "SetOfSetsUnionFn",
            Function::new(1..=1, |f| {
                f.get_nested_members().map(|sets| set_of(f.terms(), sets.concat()))
            }),
        ),
        ("SetOfSetsIntersectionFn", Function::new(1..=1, intersect_all)),
        ("CartesianProductFn", Function::new(1..=1, multiply_sets)),
        (
            "RandomMemberFn",
            Function::new(1..=1, |f| shuffle(f).and_then(|all| f.present(all.first()))),
        ),
        (
            "RandomizedListFn",
            Function::new(1..=1, |f| shuffle(f).map(|all| list_of(f.terms(), &all))),
        ),
        (
            "MapFunctionOverList",
            asking(2..=2, |f| {
                let results = f
                    .nth_members(1)?
                    .into_iter()
                    .map(|member| f.apply_unary(f.arguments[0], member));
                results.collect::<Flow<Vec<_>>>().map(|results| list_of(f.terms(), &results))
            }),
        ),
        ("RemoveIfFn", asking(2..=3, remove_if)),
        ("RemoveDuplicatesFn", asking(1..=3, remove_duplicates)),
        (
            "TimesAll",
            asking(1..=2, |f| {
                let mut factors = map_members(f, 1)?;
                f.session.terms.sort(&mut factors);
                f.fold(Operation::Multiply, 1.into(), &factors)
                    .map(|product| f.terms().number(product))
            }),
        ),
        ("VarianceFn", asking(1..=2, compute_variance)),
    ];
    for (index, name) in (1..).zip(ORDINAL_ACCESSORS) {
        functions
            .push((name, Function::new(1..=1, move |f| f.present(f.nth_members(0)?.get(index)))));
    }
    functions
}

impl Application<'_, '_> {
    /// The members of each member of the first argument.
    fn get_nested_members(&self) -> Flow<Vec<Vec<TermId>>> {
        let get_members = |set| {
            members(&self.session.terms, set)
                .map(<[_]>::to_vec)
                .ok_or_else(|| self.wrong_type(set, "a set or a list"))
        };
        self.nth_members(0)?.into_iter().map(get_members).collect()
    }

    /// A set if the first argument is one, and otherwise a list.
    fn collect_like_input(&mut self, kept: Vec<TermId>) -> TermId {
        match self.session.terms.elements(self.arguments[0])[0] {
            known::THE_SET => set_of(self.terms(), kept),
            _ => list_of(self.terms(), &kept),
        }
    }
}

/// Ties go to the member that occurs first.
fn find_most_frequent(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let (all, mut counts) = (f.nth_members(0)?, IdMap::<_, usize>::default());
    all.iter().for_each(|&member| *counts.entry(member).or_default() += 1);
    f.present(all.iter().rev().max_by_key(|member| counts[member]))
}

fn intersect_all(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let shared = f.get_nested_members()?.into_iter().reduce(|mut kept, other| {
        let other = IdSet::from_iter(other);
        kept.retain(|member| other.contains(member));
        kept
    });
    Ok(set_of(f.terms(), shared.unwrap_or_default()))
}

fn multiply_sets(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let sets = f.get_nested_members()?;
    let count = sets.iter().fold(1usize, |count, set| count.saturating_mul(set.len()));
    let bytes = count.saturating_mul(64 + size_of::<TermId>() * sets.len());
    f.session.budget.check(f.session.bytes().saturating_add(bytes))?;
    let (mut tuples, mut tuple) = (Vec::with_capacity(count), Vec::new());
    for mut number in 0..count {
        tuple.clear();
        for set in &sets {
            tuple.push(set[number % set.len()]);
            number /= set.len();
        }
        tuples.push(list_of(f.terms(), &tuple));
        f.session.spend(1)?;
    }
    Ok(set_of(f.terms(), tuples))
}

/// The seed of the random functions, drawn once for each query.
struct QuerySeed(u64);

impl Default for QuerySeed {
    fn default() -> QuerySeed {
        QuerySeed(fastrand::u64(..))
    }
}

/// The order is the same for equal arguments throughout a query, which may evaluate a goal again.
fn shuffle(f: &mut Application<'_, '_>) -> Flow<Vec<TermId>> {
    let (mut all, seed) = (f.nth_members(0)?, f.session.memo::<QuerySeed>().0);
    fastrand::Rng::with_seed(foldhash::quality::FixedState::default().hash_one((seed, &all)))
        .shuffle(&mut all);
    Ok(all)
}

/// `(RemoveIfFn items test key)`
fn remove_if(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let mut kept = Vec::new();
    for (member, key) in f.nth_members(0)?.into_iter().zip(map_members(f, 2)?) {
        kept.extend((!f.test(f.arguments[1], &[key])?).then_some(member));
    }
    Ok(f.collect_like_input(kept))
}

/// `(RemoveDuplicatesFn items test key)` keeps the first of each group of duplicates.
fn remove_duplicates(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let is_identity = |&test: &TermId| {
        matches!(
            f.session.terms.as_symbol(test),
            Some("equals" | "equalSymbols" | "equal" | "eql" | "eq")
        )
    };
    let test = f.arguments.get(1).copied().filter(|test| !is_identity(test));
    let (mut kept, mut kept_keys) = (Vec::new(), indexmap::IndexSet::new());
    'members: for (member, key) in f.nth_members(0)?.into_iter().zip(map_members(f, 2)?) {
        if let Some(test) = test {
            for &other in &kept_keys {
                if f.test(test, &[other, key])? {
                    continue 'members;
                }
            }
        }
        kept.extend((kept_keys.insert(key) || test.is_some()).then_some(member));
    }
    Ok(f.collect_like_input(kept))
}

/// The population variance: the mean squared deviation.
fn compute_variance(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let values = map_members(f, 1)?;
    let mean = f.mean(&values).and_then(|mean| f.number(mean))?;
    let square_deviation = |value| {
        let deviation = f.operate(Operation::Subtract, &f.number(value)?, &mean)?;
        f.operate(Operation::Multiply, &deviation, &deviation)
            .map(|square| f.terms().number(square))
    };
    let squares = values.into_iter().map(square_deviation).collect::<Flow<Vec<_>>>()?;
    f.mean(&squares)
}
