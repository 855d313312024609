//! Unifying a call with stated facts, or with the pairs of the taxonomy.

use std::ops::ControlFlow;

use super::Solver;
use crate::deduce::Flow;
use crate::deduce::facts::PairGroup;
use crate::deduce::frame::Frame;
use crate::deduce::program::{FactSource, Scope};
use crate::store::Statement;
use crate::taxonomy::{Extent, Relation};
use crate::term::{Kind, TermId};

#[derive(Clone, Copy)]
pub(super) enum Fact<'a> {
    Stated(Statement<'a>),
    Pair(Extent, [TermId; 2]),
}

/// A frame, or a value that has one.
pub(super) trait HasFrame {
    fn frame(&mut self) -> &mut Frame;
}

impl HasFrame for Frame {
    fn frame(&mut self) -> &mut Frame {
        self
    }
}

impl<'a> Solver<'_, 'a> {
    /// Visits the facts that unify with `call`, for as long as `visit` returns true.
    #[inline]
    pub(super) fn lookup<H: HasFrame>(
        &mut self,
        scope: &Scope,
        source: FactSource,
        holder: &mut H,
        call: &[TermId],
        mut visit: impl FnMut(&mut Self, &mut H, Fact<'a>) -> Flow<bool>,
    ) -> Flow {
        let pattern = self.session.lookup_pattern(&call[1..]);
        let (pattern, mark) = (&pattern[..], holder.frame().mark());
        let is_ground = pattern.iter().all(|&term| term != TermId::NONE);
        let mut consider = |solver: &mut Self, holder: &mut H, fact: Fact<'a>| {
            let arguments = match &fact {
                Fact::Stated(statement) => statement.arguments,
                Fact::Pair(_, pair) => &pair[..],
            };
            let (terms, frame) = (&solver.session.terms, holder.frame());
            let agrees = |index: usize| {
                pattern[index] != TermId::NONE
                    || frame.receive(terms, call[index + 1], arguments[index])
            };
            let outcome =
                if (0..pattern.len()).all(agrees) { visit(solver, holder, fact) } else { Ok(true) };
            holder.frame().undo(mark);
            match outcome.and_then(|more| solver.session.spend(1).map(|()| more)) {
                Ok(true) if !is_ground => ControlFlow::Continue(()),
                outcome => ControlFlow::Break(outcome),
            }
        };
        let stopped = match source {
            FactSource::None => ControlFlow::Continue(()),
            FactSource::Stated => {
                let (store, indexed) = (self.session.store, self.session.facts_within(scope, call));
                let mut consider = |statement| consider(self, holder, Fact::Stated(statement));
                match indexed {
                    Some(facts) => facts.iter().copied().try_for_each(&mut consider),
                    None => store.select(&scope.context, call[0], pattern, &mut consider),
                }
            }
            FactSource::Taxonomy(extent) => {
                self.lookup_pairs(scope, extent, holder, call, &mut consider)?
            }
        };
        stopped.break_value().transpose().map(drop)
    }

    #[inline(never)]
    fn lookup_pairs<H: HasFrame, B>(
        &mut self,
        scope: &Scope,
        extent: Extent,
        holder: &mut H,
        call: &[TermId],
        consider: &mut impl FnMut(&mut Self, &mut H, Fact<'a>) -> ControlFlow<B>,
    ) -> Flow<ControlFlow<B>> {
        let mut consider_group = |solver: &mut Self, holder: &mut H, group: PairGroup| {
            group.pairs().try_for_each(|pair| consider(solver, holder, Fact::Pair(extent, pair)))
        };
        let pattern = self.session.lookup_pattern(&call[1..]);
        // The call may have left out a bound first argument, in order to skip its computed links.
        let first = holder.frame().resolve(&mut self.session.terms, call[1]);
        if pattern[0] == TermId::NONE
            && !self.session.terms.has_slots(first)
            && extent.relation != Relation::DisjointWith
        {
            let mut group = self.session.expand_candidate(scope, extent, 0, first);
            group.others.retain(|second| [TermId::NONE, *second].contains(&pattern[1]));
            return Ok(consider_group(self, holder, group));
        }
        if pattern[..] != [TermId::NONE; 2] {
            let group = self.session.select_pairs(scope, extent, [pattern[0], pattern[1]]);
            return Ok(consider_group(self, holder, group));
        }
        // A partly bound argument rules out most candidates before their closure is searched.
        let index =
            usize::from(call[1].kind() != Kind::Compound && call[2].kind() == Kind::Compound);
        let mark = holder.frame().mark();
        for candidate in self.session.list_candidates(scope, extent, index)? {
            let unifies =
                holder.frame().unify_terms(&self.session.terms, call[index + 1], candidate);
            holder.frame().undo(mark);
            if unifies {
                let group = self.session.expand_candidate(scope, extent, index, candidate);
                if let stopped @ ControlFlow::Break(_) = consider_group(self, holder, group) {
                    return Ok(stopped);
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
