//! Derivations, kept only for proofs and for queries that write.

use std::sync::Arc;

use super::lookup::Fact;
use super::resolve::Site;
use super::table::{Source, TableId};
use super::{Solver, Tables};
use crate::deduce::Effect;
use crate::deduce::frame::{Frame, Row, map_slots};
use crate::deduce::program::{Scope, ScopeKey};
use crate::deduce::rule::Clause;
use crate::store::Origin;
use crate::taxonomy::Extent;
use crate::term::{TermId, Terms};

/// A table and the index of one of its answers.
pub(in crate::deduce) type AnswerId = (TableId, usize);

/// Why one goal of a body held.
#[derive(Clone)]
pub(in crate::deduce) enum Premise {
    Stated(TermId, Origin),
    /// A pair of the taxonomy, in the scope with this key.
    Pair(Extent, [TermId; 2], ScopeKey),
    /// With the goal as written, if the table is for a formula rather than a predicate.
    Answer(AnswerId, Option<TermId>),
    /// A built-in, and what it had to say.
    Tested(TermId, Option<Arc<str>>),
    Negation(TermId),
    /// A premise of a recorded justification that is not stated.
    Given(TermId),
    /// A goal that rests on all the answers of a table.
    Summary {
        formula: TermId,
        table: TableId,
    },
    Effect(Effect),
}

pub(in crate::deduce) struct Derivation {
    pub answer: AnswerId,
    /// Without one, the answer is its one premise: a stated fact.
    pub clause: Option<Arc<Clause>>,
    /// In the order written.
    pub premises: Vec<Premise>,
}

impl Solver<'_, '_> {
    #[inline]
    pub(super) fn record(
        &mut self,
        table: TableId,
        index: usize,
        clause: Option<&Arc<Clause>>,
        premises: impl FnOnce(&mut Self) -> Vec<(usize, Premise)>,
    ) {
        if self.tables.record.is_some() {
            let mut premises = premises(self);
            premises.sort_by_key(|premise| premise.0);
            self.session.held += 2 * size_of::<Derivation>() + size_of_val(&premises[..]);
            let premises = premises.into_iter().map(|premise| premise.1).collect();
            let derivation =
                Derivation { answer: (table, index), clause: clause.cloned(), premises };
            self.tables.record.as_mut().expect("it was just there").push(derivation);
        }
    }

    pub(super) fn cite_fact(&mut self, scope: &Scope, fact: Fact<'_>) -> Premise {
        match fact {
            Fact::Stated(statement) => Premise::Stated(
                self.session.terms.compound(&statement.formula()),
                *statement.origin,
            ),
            Fact::Pair(extent, pair) => Premise::Pair(extent, pair, scope.key),
        }
    }

    pub(super) fn tested(
        &mut self,
        site: &Site,
        step: usize,
        frame: &Frame,
        note: Option<String>,
    ) -> Premise {
        Premise::Tested(self.written(site, step, frame), note.map(Arc::from))
    }

    /// A step's goal with its bindings, and its other variables by name.
    pub(super) fn written(&mut self, site: &Site, step: usize, frame: &Frame) -> TermId {
        let term = site.goal(step).instantiate(frame, &mut self.session.terms);
        self.session.with_names(&site.plan.clause, term)
    }
}

impl Tables {
    pub fn root(&self) -> Option<TableId> {
        self.root
    }

    pub fn answers_of(&self, table: TableId) -> &super::Rows {
        &self.all[table.index()].answers
    }

    pub fn derivations(&self) -> &[Derivation] {
        self.record.as_deref().unwrap_or_default()
    }

    pub fn scope_of(&self, table: TableId) -> &Scope {
        &self.all[table.index()].scope
    }

    /// Whether the table is for a query or a part of a goal, rather than for a predicate.
    pub fn is_anonymous(&self, table: TableId) -> bool {
        matches!(self.all[table.index()].source, Source::Clauses(_))
    }

    /// The call with an answer filled in.
    pub fn formula(&self, terms: &mut Terms, (table, index): AnswerId) -> TermId {
        let table = &self.all[table.index()];
        let answer = table.answers.row(index);
        let filled: Row =
            table.call.iter().map(|&t| map_slots(terms, t, &mut |_, slot| answer[slot])).collect();
        terms.compound(&filled)
    }
}
