//! The relations of one evaluation, and the reading of those that no rule derives.

use std::sync::Arc;

use super::relation::{Relation, UNIT};
use super::rule::{Condition, RelationId, Stratum};
use crate::deduce::backchain::Tables;
use crate::deduce::frame::{Frame, Row};
use crate::deduce::program::{FactSource, Scope};
use crate::deduce::rule::Clause;
use crate::deduce::{Flow, Session};
use crate::term::{IdMap, TermId};

/// Where a relation that no rule derives gets its tuples.
pub(super) enum Input {
    /// The facts that agree with a predicate and its arguments, over the open ones.
    Stated(FactSource, Row),
    Backchained(Arc<[Arc<Clause>]>),
}

#[derive(Default)]
pub(super) struct Database {
    pub relations: Vec<Relation>,
    pub inputs: IdMap<RelationId, Input>,
    /// Evaluation stops when this relation has more than this many tuples.
    pub limit: Option<(RelationId, usize)>,
    /// How many strata are complete.
    pub complete: usize,
    /// Whether tuples may be taken out later, so that no join may rely on a projection.
    pub is_maintained: bool,
    /// Whether some tuple or rule has a term that will not outlive the query.
    pub has_private_terms: bool,
}

impl Database {
    pub fn add(&mut self, columns: usize, input: Option<Input>) -> RelationId {
        let id = self.relations.len();
        self.relations.push(Relation::new(columns));
        self.inputs.extend(input.map(|input| (id, input)));
        id
    }

    pub fn add_listed(&mut self, columns: usize, tuples: Vec<u32>) -> RelationId {
        let id = self.add(columns, None);
        self.relations[id].listed = Some(tuples);
        id
    }

    /// How many ids its tuples hold.
    pub fn ids(&self) -> usize {
        self.relations.iter().map(|relation| relation.len() * relation.arity).sum()
    }

    /// Reads the inputs of `strata` that were not read before.
    pub fn fill(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        strata: &[Stratum],
    ) -> Flow {
        let conditions =
            strata.iter().flat_map(|stratum| &stratum.rules).flat_map(|rule| &rule.body);
        for id in conditions.filter_map(Condition::atom).map(|atom| atom.relation) {
            let relation = &mut self.relations[id];
            let is_unread = relation.listed.is_none() && relation.indexes.is_empty();
            if let Some(input) = self.inputs.get(&id).filter(|_| is_unread) {
                let tuples = relation.listed.insert(input.read(session, scope)?);
                session.held += 4 * tuples.len();
                if self.is_maintained {
                    relation.key_by(relation.arity - 1);
                }
                session.budget.check(session.bytes())?;
            }
        }
        Ok(())
    }
}

impl Input {
    fn read(&self, session: &mut Session<'_>, scope: &Arc<Scope>) -> Flow<Vec<u32>> {
        let mut tuples = Vec::new();
        match self {
            Input::Stated(source, pattern) => {
                session.for_each_fact(scope, *source, pattern, |arguments| {
                    push_open(&mut tuples, &pattern[1..], arguments);
                })?
            }
            Input::Backchained(clauses) => session.nest(|session| {
                let call = Frame::new(clauses[0].slots)
                    .instantiate_all(&mut session.terms, &clauses[0].head);
                let open = vec![TermId::NONE; call.len() - 1];
                let mut tables = Tables::default();
                let answers = tables.answers(session, scope, clauses, call)?;
                answers.iter().for_each(|row| push_open(&mut tuples, &open, row));
                Ok(())
            })?,
        }
        Ok(tuples)
    }
}

/// Appends the arguments that `pattern` leaves open.
#[inline]
pub(super) fn push_open(tuples: &mut Vec<u32>, pattern: &[TermId], arguments: &[TermId]) {
    let before = tuples.len();
    for (wanted, found) in pattern.iter().zip(arguments) {
        if *wanted == TermId::NONE {
            tuples.push(found.raw());
        }
    }
    if tuples.len() == before {
        tuples.push(UNIT);
    }
}
