//! All that can answer a call to one predicate.

use std::sync::{Arc, OnceLock};

use super::Scope;
use super::clause_index::ClauseIndex;
use crate::deduce::rule::{Clause, Goal, GoalKind, Part};
use crate::deduce::{Flow, Session};
use crate::store::{Context, Signature};
use crate::taxonomy::{Extent, Relation};
use crate::term::{TermId, Terms};

/// A definition with more clauses than this indexes them by the constants of their heads.
const MAX_SCANNED_CLAUSES: usize = 8;

/// The name of a definition. `isa` has one for each collection, and one for a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(in crate::deduce) struct Callee {
    pub signature: Signature,
    pub part: Part,
    /// The second argument of `isa` if that is ground, and otherwise [`TermId::NONE`].
    pub collection: TermId,
}

impl Callee {
    pub fn new(predicate: TermId, arity: usize, part: Part) -> Callee {
        Callee { signature: Signature { predicate, arity }, part, collection: TermId::NONE }
    }

    pub fn for_collection(collection: TermId, part: Part) -> Callee {
        Callee { signature: Relation::Isa.signature(), part, collection }
    }

    /// What a goal calls, if its operator is fixed. A built-in calls what is stated for it.
    pub fn of(goal: &Goal) -> Option<Callee> {
        let part = match goal.kind {
            GoalKind::Call(part) => part,
            GoalKind::Builtin(_) => Part::Whole,
            _ => return None,
        };
        let callee = Callee::new(goal.atom[0].as_const()?, goal.atom.len() - 1, part);
        Some(callee.split_by(|| goal.atom[2].as_const()))
    }

    /// What a call with a ground operator calls.
    #[inline]
    pub fn for_call(terms: &Terms, call: &[TermId], part: Part) -> Callee {
        let callee = Callee::new(call[0], call.len() - 1, part);
        callee.split_by(|| Some(call[2]).filter(|&collection| !terms.has_slots(collection)))
    }

    #[inline]
    fn split_by(self, get_collection: impl FnOnce() -> Option<TermId>) -> Callee {
        let is_split = self.signature == Relation::Isa.signature()
            && !matches!(self.part, Part::Facts | Part::Rules | Part::Derived);
        let collection = is_split.then(get_collection).flatten();
        Callee { collection: collection.unwrap_or(TermId::NONE), ..self }
    }

    /// The arguments of a call to it, less the collection that is part of its name.
    pub fn strip_collection<T>(self, arguments: &[T]) -> &[T] {
        &arguments[..arguments.len() - usize::from(self.collection != TermId::NONE)]
    }

    pub fn is_frozen(self, terms: &Terms) -> bool {
        terms.is_frozen(self.signature.predicate)
            && (self.collection == TermId::NONE || terms.is_frozen(self.collection))
    }
}

/// Where the answers that no clause derives come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub(in crate::deduce) enum FactSource {
    /// No microtheory has any.
    #[default]
    None,
    Stated,
    Taxonomy(Extent),
}

pub(in crate::deduce) struct Definition {
    pub callee: Callee,
    pub facts: FactSource,
    /// Its own rules, then those that declarations imply.
    pub clauses: Vec<Arc<Clause>>,
    /// Whether a bound argument can have computed links, and so answers that an open call lacks.
    pub has_computed_answers: bool,
    /// Whether it was derived from facts, so that any commit may change it.
    pub(super) is_volatile: bool,
    index: OnceLock<ClauseIndex>,
}

impl Definition {
    pub(super) fn new(callee: Callee, facts: FactSource, clauses: Vec<Arc<Clause>>) -> Definition {
        Definition {
            callee,
            facts,
            clauses,
            has_computed_answers: false,
            is_volatile: false,
            index: OnceLock::new(),
        }
    }

    /// Whether it has no answer in any microtheory that shares it.
    pub fn is_empty(&self) -> bool {
        self.facts == FactSource::None && self.clauses.is_empty()
    }

    /// Whether looking up its facts is all that a call has to do.
    pub fn is_lookup(&self) -> bool {
        self.clauses.is_empty()
    }

    /// Whether each of its clauses needs an answer from an `isa` rule that names a collection.
    pub fn calls_only_named_rules(&self) -> bool {
        self.clauses.iter().all(|clause| {
            matches!(clause.body.first().map(|goal| &goal.kind), Some(GoalKind::Call(Part::Named)))
        })
    }

    /// The clauses that answer a call with nothing bound.
    pub fn open_clauses(&self) -> impl Iterator<Item = &Arc<Clause>> {
        self.clauses.iter().filter(|clause| clause.only_when.is_none_or(|(_, bound)| !bound))
    }

    /// The indexes of the clauses whose heads may unify with `call`, unless all are to be tried.
    #[inline]
    pub fn select_clauses(&self, terms: &Terms, call: &[TermId]) -> Option<Vec<u32>> {
        if self.clauses.len() <= MAX_SCANNED_CLAUSES {
            return None;
        }
        let index = self.index.get_or_init(|| ClauseIndex::new(self.callee.signature.arity));
        index.select(&self.clauses, terms, &call[1..])
    }

    /// Whether the two, of different commits, derive alike from the same facts.
    pub fn is_same(&self, other: &Definition) -> bool {
        std::ptr::eq(self, other)
            || (self.facts, self.has_computed_answers) == (other.facts, other.has_computed_answers)
                && self.clauses.len() == other.clauses.len()
                && self.clauses.iter().zip(&other.clauses).all(|(a, b)| a.is_same(b))
    }
}

impl Session<'_> {
    pub(in crate::deduce) fn definition(
        &mut self,
        scope: &Scope,
        callee: Callee,
    ) -> Flow<Arc<Definition>> {
        if let Some(definition) = scope.catalog.read().definitions.get(&callee) {
            return Ok(definition.clone());
        }
        let definition = Arc::new(self.build_definition(scope, callee)?);
        // Queries can name any number of terms that the store lacks, so those are not cached.
        if !callee.is_frozen(&self.terms) {
            return Ok(definition);
        }
        tracing::trace!(?callee, clause_count = definition.clauses.len(), "built definition");
        let mut entries = scope.catalog.write();
        entries.volatile.extend(definition.is_volatile.then_some(callee));
        Ok(entries.insert_definition(definition))
    }

    /// The definition that a goal calls, if it is a call with a fixed operator.
    pub(in crate::deduce) fn find_definition(
        &mut self,
        scope: &Scope,
        goal: &Goal,
    ) -> Flow<Option<Arc<Definition>>> {
        let callee = Callee::of(goal).filter(|_| matches!(goal.kind, GoalKind::Call(_)));
        callee.map(|callee| self.definition(scope, callee)).transpose()
    }

    fn build_definition(&mut self, scope: &Scope, callee: Callee) -> Flow<Definition> {
        let signature = callee.signature;
        match (callee.part, Relation::from_signature(signature)) {
            (Part::Facts, _) => {
                Ok(Definition::new(callee, self.find_fact_source(signature), Vec::new()))
            }
            (Part::Rules, _) => {
                Ok(Definition::new(callee, FactSource::None, self.list_rules(scope, signature)))
            }
            (_, Some(relation)) => self.define_hierarchy(scope, relation, callee),
            (_, None) => self.define_predicate(scope, callee),
        }
    }

    pub(super) fn find_fact_source(&self, signature: Signature) -> FactSource {
        match self.has_facts(&Context::Anywhere, signature) {
            true => FactSource::Stated,
            false => FactSource::None,
        }
    }

    pub(in crate::deduce) fn has_facts(&self, context: &Context, signature: Signature) -> bool {
        self.store
            .find(context, signature.predicate, &vec![TermId::NONE; signature.arity])
            .is_some()
    }

    /// Whether `scope` sees a fact or a clause of the definition.
    pub(in crate::deduce) fn is_inhabited_in(
        &self,
        scope: &Scope,
        definition: &Definition,
    ) -> bool {
        let signature = definition.callee.signature;
        !definition.clauses.is_empty()
            || match definition.facts {
                FactSource::None => false,
                FactSource::Stated => self.has_facts(&scope.context, signature),
                FactSource::Taxonomy(extent) => self.taxonomy.has_links(extent.relation),
            }
    }
}
