//! Clauses by the constants and functors of their heads.

use std::sync::{Arc, OnceLock};

use crate::deduce::rule::{Clause, Pattern};
use crate::term::{IdMap, TermId, Terms};

/// One index for each argument, built when a call first binds that argument.
pub(super) struct ClauseIndex(Box<[OnceLock<ArgumentIndex>]>);

/// Each list holds clause indexes in ascending order.
#[derive(Default)]
struct ArgumentIndex {
    by_constant: IdMap<TermId, Vec<u32>>,
    /// Ground compound terms, by their functor.
    constants_by_functor: IdMap<TermId, Vec<u32>>,
    /// Compound terms with variables, by their ground functor.
    patterns_by_functor: IdMap<TermId, Vec<u32>>,
    /// Variables, and compound terms with a variable in their functor.
    unindexed: Vec<u32>,
}

impl ClauseIndex {
    pub fn new(arity: usize) -> ClauseIndex {
        ClauseIndex((0..arity).map(|_| OnceLock::new()).collect())
    }

    /// The candidates of the most selective argument, in order. `None` if no argument selects.
    pub fn select(
        &self,
        clauses: &[Arc<Clause>],
        terms: &Terms,
        arguments: &[TermId],
    ) -> Option<Vec<u32>> {
        let candidates = arguments.iter().enumerate().filter_map(|(position, &argument)| {
            let functor = terms.elements(argument).first().copied();
            let is_ground = !terms.has_slots(argument);
            if !is_ground && functor.is_none_or(|functor| terms.has_slots(functor)) {
                return None;
            }
            let index =
                self.0[position].get_or_init(|| ArgumentIndex::new(clauses, terms, position));
            let constants = match is_ground {
                true => index.by_constant.get(&argument),
                false => functor.and_then(|functor| index.constants_by_functor.get(&functor)),
            };
            let patterns = functor.and_then(|functor| index.patterns_by_functor.get(&functor));
            Some(
                [constants, patterns, Some(&index.unindexed)]
                    .map(|list| list.map_or(&[][..], Vec::as_slice)),
            )
        });
        let count_clauses =
            |lists: &[&[u32]; 3]| lists.iter().map(|list| list.len()).sum::<usize>();
        let fewest = candidates
            .min_by_key(count_clauses)
            .filter(|lists| count_clauses(lists) < clauses.len());
        let mut selected = fewest?.concat();
        selected.sort();
        Some(selected)
    }
}

impl ArgumentIndex {
    fn new(clauses: &[Arc<Clause>], terms: &Terms, position: usize) -> ArgumentIndex {
        let mut index = ArgumentIndex::default();
        for (clause_index, clause) in (0..).zip(clauses) {
            match &clause.head[position + 1] {
                Pattern::Const(constant) => {
                    index.by_constant.entry(*constant).or_default().push(clause_index);
                    if let Some(&functor) = terms.elements(*constant).first() {
                        index.constants_by_functor.entry(functor).or_default().push(clause_index);
                    }
                }
                Pattern::List(elements) if let Some(functor) = elements[0].as_const() => {
                    index.patterns_by_functor.entry(functor).or_default().push(clause_index);
                }
                _ => index.unindexed.push(clause_index),
            }
        }
        index
    }
}
