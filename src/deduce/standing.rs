//! Standing queries: answers that follow the store from commit to commit.
//!
//! A query that runs bottom-up is maintained tuple by tuple. Any other is run again, but only
//! after a commit that touches something it reads.

use std::sync::Arc;

use super::bottom_up::{Maintained, Relation};
use super::program::{
    Callee, Definition, FactSource, Scope, ScopeKey, components, is_handler_declaration,
};
use super::{Asked, Flow, Halt, Registry, Rows, Session};
use crate::store::Changes;
use crate::taxonomy::{Relation as TaxonomyRelation, Taxonomy};
use crate::term::{IdSet, TermId, Terms};

/// The answers of a standing query, as last reported.
#[derive(Default)]
pub(crate) struct View {
    /// What they were derived by, if that can be told.
    basis: Option<Basis>,
    kept: Kept,
}

struct Basis {
    registry: Arc<Registry>,
    scope: Arc<Scope>,
    taxonomy: Taxonomy,
    definitions: Vec<Arc<Definition>>,
}

enum Kept {
    Maintained(Box<Maintained>),
    /// With the terms that the query made for them.
    Listed(Rows, Option<Box<Terms>>),
}

impl Default for Kept {
    fn default() -> Kept {
        Kept::Listed(Rows::default(), None)
    }
}

fn rows_of(each: impl FnOnce(&mut dyn FnMut(&[u32]))) -> Rows {
    let mut rows = Rows::default();
    each(&mut |tuple| {
        rows.terms.extend(tuple.iter().map(|&raw| TermId::from_raw(raw)));
        rows.count += 1;
    });
    rows
}

fn listed(relation: &Relation) -> Rows {
    rows_of(|visit| relation.for_each(visit))
}

impl View {
    /// Follows a commit, or without `changes` starts afresh, and hands `report` the answers added
    /// and removed. After an error the view keeps its answers, and tries again at the next commit.
    pub fn update<T>(
        &mut self,
        mut session: Session<'_>,
        asked: &Asked,
        changes: Option<&Changes>,
        report: impl FnOnce(&Terms, [Rows; 2]) -> T,
    ) -> Flow<T> {
        let scope = session.scope(ScopeKey::new(asked.microtheory));
        let basis = self
            .basis
            .take()
            .zip(changes)
            .and_then(|(basis, changes)| basis.renewed(&mut session, &scope, changes));
        if let (Some(mut basis), Some(changes)) = (basis, changes) {
            let old_taxonomy = std::mem::replace(&mut basis.taxonomy, session.taxonomy.clone());
            let difference = match &mut self.kept {
                _ if !basis.is_touched_by(changes) => Some(Default::default()),
                Kept::Maintained(maintained) => {
                    match maintained.update(&mut session, &scope, changes, &old_taxonomy) {
                        Ok(Some(changed)) => Some(changed.map(listed)),
                        _ => {
                            self.kept = Kept::Listed(
                                rows_of(|visit| maintained.each_former_answer(visit)),
                                None,
                            );
                            None
                        }
                    }
                }
                Kept::Listed(..) => None,
            };
            if let Some(difference) = difference {
                self.basis = Some(basis);
                return Ok(report(&session.terms, difference));
            }
        }
        session.held = 0;
        let (basis, mut kept) = compute(&mut session, &scope, asked)?;
        let old = self.kept.rows(&mut session.terms);
        let new = kept.rows(&mut session.terms);
        let reported = report(&session.terms, [new.subtract(&old), old.subtract(&new)]);
        if let Kept::Listed(_, terms) = &mut kept {
            *terms = Some(Box::new(session.terms));
        }
        *self = View { basis, kept };
        Ok(reported)
    }
}

impl Kept {
    /// The answers, as terms of `terms`.
    fn rows(&self, terms: &mut Terms) -> Rows {
        match self {
            Kept::Maintained(maintained) => listed(maintained.answers()),
            Kept::Listed(rows, own) => {
                let mut import = |id| own.as_ref().map_or(id, |own| terms.import(own, id));
                Rows { terms: rows.terms.iter().map(|&id| import(id)).collect(), count: rows.count }
            }
        }
    }
}

fn compute(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    asked: &Asked,
) -> Flow<(Option<Basis>, Kept)> {
    let (traits, whole) = session.route(scope, &asked.question)?;
    let callees = Callee::all_in(&asked.question.clauses);
    // An id that the store does not have will mean something else after the next commit.
    let are_names_frozen = session.terms.is_frozen(asked.microtheory)
        && callees.iter().all(|callee| callee.is_frozen(&session.terms));
    let mut basis = None;
    if traits.is_closed && are_names_frozen {
        let definitions = components(session, scope, callees, |_| false)?.concat();
        basis = Some(Basis {
            registry: session.program.registry.clone(),
            scope: scope.clone(),
            taxonomy: session.taxonomy.clone(),
            definitions,
        });
    }
    if let Some(goal) = whole.filter(|_| basis.is_some()) {
        match Maintained::new(session, scope, goal) {
            Ok(Some(maintained)) => return Ok((basis, Kept::Maintained(Box::new(maintained)))),
            Ok(None) | Err(Halt::Fault(_) | Halt::Undefined(_)) => session.held = 0,
            Err(halt) => return Err(halt),
        }
    }
    let outcome = session.answer(asked).map_err(|fault| Halt::Fault(Box::new(fault)))?;
    outcome.require_defined()?;
    match outcome.into_rows(asked.question.variables.len(), session.budget.memory) {
        (rows, None) => Ok((basis, Kept::Listed(rows, None))),
        (_, Some(stop)) => Err(stop.into()),
    }
}

impl Basis {
    /// Whether the commit touched a fact that the definitions read.
    fn is_touched_by(&self, changes: &Changes) -> bool {
        let (mut signatures, mut relations) =
            (IdSet::default(), IdSet::<TaxonomyRelation>::default());
        for definition in &self.definitions {
            match definition.facts {
                FactSource::Taxonomy(extent) => relations.extend(extent.relation.dependencies()),
                _ => drop(signatures.insert(definition.callee.signature)),
            }
        }
        let is_touched =
            |&relation| self.taxonomy.touched_links(changes, relation).next().is_some();
        changes.signatures().any(|signature| signatures.contains(&signature))
            || relations.iter().any(is_touched)
    }
    /// The same basis in a later commit, unless a rule, a declaration or a link has changed it.
    fn renewed(
        mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        changes: &Changes,
    ) -> Option<Basis> {
        if !Arc::ptr_eq(&self.registry, &session.program.registry)
            || !self.taxonomy.shares_declarations(session.taxonomy)
            || changes.signatures().any(is_handler_declaration)
            || !self.scope.context.is_same(&scope.context)
        {
            return None;
        }
        for definition in &mut self.definitions {
            *definition = session
                .definition(scope, definition.callee)
                .ok()
                .filter(|new| new.is_same(definition))?;
        }
        Some(Basis { scope: scope.clone(), ..self })
    }
}
