//! Reading the answers that no clause derives: stated facts, and the pairs of the taxonomy.

use std::ops::ControlFlow;

use super::program::{FactSource, Scope};
use super::{Flow, Session};
use crate::store::Changes;
use crate::taxonomy::{Extent, NodeSet, Relation, Taxonomy};
use crate::term::TermId;

/// The pairs of a taxonomy relation that share one argument.
pub(super) struct PairGroup {
    shared: TermId,
    /// The index of the argument that varies.
    varying_index: usize,
    pub others: Vec<TermId>,
}

impl PairGroup {
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = [TermId; 2]> {
        self.others.iter().map(|&other| {
            let mut pair = [self.shared; 2];
            pair[self.varying_index] = other;
            pair
        })
    }
}

impl Session<'_> {
    /// The pairs that match `pattern`, in which at most one argument is [`TermId::NONE`].
    pub(super) fn select_pairs(
        &mut self,
        scope: &Scope,
        extent: Extent,
        pattern: [TermId; 2],
    ) -> PairGroup {
        let view = self.taxonomy.view_with(&self.terms, &scope.context, scope.sources.clone());
        match pattern {
            [TermId::NONE, second] => {
                let others = view.list_firsts(extent, second, usize::MAX).into_vec();
                PairGroup { shared: second, varying_index: 0, others }
            }
            [first, TermId::NONE] => {
                let others = view.list_seconds(extent, first, true).into_vec();
                PairGroup { shared: first, varying_index: 1, others }
            }
            [first, second] => {
                // `isa` and `genls` both search `genls`, so they share a memo.
                let key = (scope.key, extent.relation == Relation::GenlPreds, second);
                // A memo pays only from the second test of one target on.
                let is_repeated = self.reachability.contains_key(&key);
                let memo = self.reachability.entry(key).or_default();
                let entry_count = memo.len();
                let holds = view.has_pair(extent, pattern, is_repeated.then_some(&mut *memo));
                self.held += 16 * (memo.len() - entry_count) + if is_repeated { 0 } else { 96 };
                PairGroup {
                    shared: first,
                    varying_index: 1,
                    others: Vec::from_iter(holds.then_some(second)),
                }
            }
        }
    }

    /// The terms to try for argument `index` when neither argument is ground.
    pub(super) fn list_candidates(
        &mut self,
        scope: &Scope,
        extent: Extent,
        index: usize,
    ) -> Flow<NodeSet> {
        let candidates = self.view(scope).list_candidates(extent, index);
        self.spend(candidates.as_slice().len())?;
        Ok(candidates)
    }

    /// The pairs that an open call lists with `candidate` as argument `index`.
    pub(super) fn expand_candidate(
        &self,
        scope: &Scope,
        extent: Extent,
        index: usize,
        candidate: TermId,
    ) -> PairGroup {
        let others = match index {
            0 => self.view(scope).list_seconds(extent, candidate, false),
            _ => self.view(scope).list_firsts(extent, candidate, usize::MAX),
        };
        PairGroup { shared: candidate, varying_index: 1 - index, others: others.into_vec() }
    }

    /// Visits the arguments of the facts that match `pattern`: a predicate, and arguments among
    /// which [`TermId::NONE`] is any term.
    pub(super) fn for_each_fact(
        &mut self,
        scope: &Scope,
        source: FactSource,
        pattern: &[TermId],
        mut visit: impl FnMut(&[TermId]),
    ) -> Flow {
        match (source, &pattern[1..]) {
            (FactSource::None, _) => {}
            (FactSource::Stated, arguments) => {
                self.store
                    .for_each(&scope.context, pattern[0], arguments, |fact| visit(fact.arguments));
            }
            (FactSource::Taxonomy(extent), [TermId::NONE, TermId::NONE]) => {
                let mut pair_count = 0;
                for candidate in self.list_candidates(scope, extent, 0)? {
                    let group = self.expand_candidate(scope, extent, 0, candidate);
                    group.pairs().for_each(|pair| visit(&pair));
                    // A closure can be quadratic in the links, unlike stated facts.
                    pair_count += group.others.len();
                    self.spend(group.others.len())?;
                    if (self.bytes() + size_of::<[TermId; 2]>() * pair_count) as u64
                        > self.budget.memory
                    {
                        return Err(super::Stop::Memory.into());
                    }
                }
            }
            (FactSource::Taxonomy(extent), arguments) => {
                let group = self.select_pairs(scope, extent, [arguments[0], arguments[1]]);
                group.pairs().for_each(|pair| visit(&pair));
            }
        }
        Ok(())
    }

    /// The pairs matching `pattern` that a commit added and removed. It changed no declaration.
    pub(super) fn compare_pairs(
        &mut self,
        scope: &Scope,
        (old_taxonomy, changes): (&Taxonomy, &Changes),
        extent: Extent,
        pattern: [TermId; 2],
    ) -> Flow<[Vec<[TermId; 2]>; 2]> {
        let views = [self.taxonomy, old_taxonomy]
            .map(|own| own.view_with(&self.terms, &scope.context, scope.sources.clone()));
        let is_bound = pattern[0] != TermId::NONE;
        let mut firsts = NodeSet::from_iter(is_bound.then_some(pattern[0]));
        for view in views.iter().filter(|_| !is_bound) {
            view.list_affected(extent, changes)
                .into_iter()
                .for_each(|first| _ = firsts.insert(first));
        }
        let (mut difference, mut step_count) = ([Vec::new(), Vec::new()], 0);
        for first in firsts {
            let [new, old] =
                views.each_ref().map(|view| view.list_seconds(extent, first, is_bound));
            step_count += new.as_slice().len() + old.as_slice().len();
            for (pairs, [own, other]) in difference.iter_mut().zip([[&new, &old], [&old, &new]]) {
                let seconds = own.as_slice().iter().filter(|&&second| !other.contains(second));
                let matching =
                    seconds.filter(|second| [TermId::NONE, **second].contains(&pattern[1]));
                pairs.extend(matching.map(|&second| [first, second]));
            }
        }
        drop(views);
        self.spend(step_count)?;
        Ok(difference)
    }

    /// How many facts match `pattern`: exactly if fewer than `limit`, and otherwise an estimate.
    pub(super) fn estimate_facts(
        &self,
        scope: &Scope,
        source: FactSource,
        pattern: &[TermId],
        limit: usize,
    ) -> usize {
        let (predicate, arguments) = (pattern[0], &pattern[1..]);
        let count = match (source, arguments) {
            (FactSource::None, _) => 0,
            (FactSource::Stated, _) => {
                let mut count = 0;
                let _ = self.store.select(&scope.context, predicate, arguments, |_| {
                    count += 1;
                    if count < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
                count
            }
            (FactSource::Taxonomy(_), [TermId::NONE, TermId::NONE]) => limit,
            (FactSource::Taxonomy(extent), &[TermId::NONE, second]) => {
                self.view(scope).list_firsts(extent, second, limit).as_slice().len()
            }
            (FactSource::Taxonomy(extent), [first, TermId::NONE]) => {
                self.view(scope).list_seconds(extent, *first, true).as_slice().len()
            }
            (FactSource::Taxonomy(_), _) => 1,
        };
        let constant_count = arguments.iter().filter(|&&term| term != TermId::NONE).count();
        let signature = crate::store::Signature { predicate, arity: arguments.len() };
        if count < limit {
            count
        } else {
            limit + self.store.estimate(signature) / (1 + 8 * constant_count)
        }
    }
}
