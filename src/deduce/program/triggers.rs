//! Which `isa` rules can apply to a given term, decided without running any.
//!
//! A rule can only conclude something of its head's variable if the term satisfies a body goal that
//! has that variable. One such *guard* for each clause gives a graph from the term's stated types
//! and facts to the rules. Reachability in it overapproximates the rules that have an answer.

use std::sync::Arc;

use super::catalog::Dependent;
use super::link_rules::get_named_collection;
use super::{Callee, FactSource, Scope};
use crate::deduce::frame::Row;
use crate::deduce::rule::{Clause, Goal, GoalKind, Part, Pattern};
use crate::deduce::{Flow, Session};
use crate::store::Signature;
use crate::taxonomy::{Direction, Extent, NodeSet, Relation};
use crate::term::{IdMap, IdSet, Kind, TermId};

/// Trying this many clauses costs about as much as computing which are triggered.
const MAX_UNFILTERED_CLAUSES: usize = 8;

/// A definition, and the index of the argument that has the term.
type Occurrence = (Callee, usize);

/// What follows if the term occurs somewhere, or if a head matches it.
#[derive(Clone, Copy)]
enum Consequence {
    /// The index of an occurrence.
    Occurrence(u32),
    /// A clause, by its index among all that name a collection.
    Rule { index: u32, collection: TermId, is_implication: bool },
}

#[derive(Default)]
pub(super) struct Triggers {
    /// By occurrence index.
    consequences: Vec<Vec<Consequence>>,
    /// What follows for every term.
    unconditional: Vec<Consequence>,
    /// What follows for every compound term.
    for_compounds: Vec<Consequence>,
    by_constant: IdMap<TermId, Vec<Consequence>>,
    /// The occurrences that hold if the term is an instance of a collection by stated links.
    by_type: IdMap<TermId, Vec<Consequence>>,
    /// The occurrences that hold if a fact or link has the term at this index.
    probes: Vec<(FactSource, Signature, usize, Consequence)>,
}

/// The goal of `clause` that best restricts `slot`, and the argument index of the slot in it.
fn choose_guard(clause: &Clause, slot: usize) -> Option<Occurrence> {
    let to_occurrence = |goal: &Goal| {
        let callee = Callee::of(goal).filter(|_| matches!(goal.kind, GoalKind::Call(_)))?;
        Some((
            callee,
            goal.arguments().iter().position(|argument| argument.as_slot() == Some(slot))?,
        ))
    };
    let rank = |&(callee, _): &Occurrence| match callee.signature == Relation::Isa.signature() {
        true if callee.collection != TermId::NONE => 0,
        false => 1,
        true => 2,
    };
    clause.body.iter().filter_map(to_occurrence).min_by_key(rank)
}

struct TriggerBuilder {
    triggers: Triggers,
    occurrences: indexmap::IndexSet<Occurrence, fxhash::FxBuildHasher>,
}

impl TriggerBuilder {
    /// Records when argument `index` of the head of `clause` can be the term.
    fn add_clause(&mut self, clause: &Clause, index: usize, consequence: Consequence) {
        let triggers = &mut self.triggers;
        let causes = match clause.head[index + 1] {
            Pattern::Const(constant) => triggers.by_constant.entry(constant).or_default(),
            Pattern::List(_) => &mut triggers.for_compounds,
            Pattern::Slot(slot) => match choose_guard(clause, slot) {
                Some(guard) => {
                    let guard_index = self.occurrences.insert_full(guard).0;
                    triggers.consequences.resize_with(self.occurrences.len(), Vec::new);
                    &mut triggers.consequences[guard_index]
                }
                None => &mut triggers.unconditional,
            },
        };
        causes.push(consequence);
    }

    fn add_facts(
        &mut self,
        facts: FactSource,
        (callee, index): Occurrence,
        consequence: Consequence,
    ) {
        let triggers = &mut self.triggers;
        match facts {
            FactSource::None => {}
            FactSource::Taxonomy(_) if callee.collection != TermId::NONE => {
                triggers.by_type.entry(callee.collection).or_default().push(consequence);
            }
            FactSource::Taxonomy(Extent {
                relation: Relation::Isa | Relation::DisjointWith,
                ..
            }) => {
                triggers.unconditional.push(consequence);
            }
            FactSource::Taxonomy(extent) => {
                triggers.for_compounds.push(consequence);
                triggers.probes.push((facts, callee.signature, index, consequence));
                if extent.relation == Relation::Genls && index == 1 {
                    let extent = Extent { relation: Relation::ResultGenl, ..extent };
                    triggers.probes.push((
                        FactSource::Taxonomy(extent),
                        callee.signature,
                        index,
                        consequence,
                    ));
                }
            }
            FactSource::Stated => {
                triggers.probes.push((facts, callee.signature, index, consequence))
            }
        }
    }
}

impl Session<'_> {
    fn get_triggers(&mut self, scope: &Scope) -> Flow<Arc<Triggers>> {
        if let Some(triggers) = &scope.catalog.read().triggers {
            return Ok(triggers.clone());
        }
        let root = Callee::for_collection(TermId::NONE, Part::Named);
        let mut builder =
            TriggerBuilder { triggers: Triggers::default(), occurrences: Default::default() };
        for (index, clause) in (0..).zip(&self.definition(scope, root)?.clauses) {
            let collection = get_named_collection(clause).unwrap_or(TermId::NONE);
            let is_implication = clause.is_implication;
            builder.add_clause(clause, 0, Consequence::Rule { index, collection, is_implication });
        }
        let mut next = 0;
        while let Some(&occurrence @ (callee, index)) = builder.occurrences.get_index(next) {
            let (definition, consequence) =
                (self.definition(scope, callee)?, Consequence::Occurrence(next as u32));
            builder.add_facts(definition.facts, occurrence, consequence);
            definition
                .clauses
                .iter()
                .for_each(|clause| builder.add_clause(clause, index, consequence));
            self.spend(1 + definition.clauses.len())?;
            next += 1;
        }
        let mut entries = scope.catalog.write();
        let callees = builder.occurrences.iter().map(|occurrence| occurrence.0).chain([root]);
        entries.add_dependent(Dependent::Triggers, callees);
        Ok(entries.triggers.get_or_insert(Arc::new(builder.triggers)).clone())
    }

    /// The indexes, in order, of the rules with a named collection that may add a type to `term`.
    /// `types` are its types by stated and computed links.
    pub(in crate::deduce) fn find_triggered_rules(
        &mut self,
        scope: &Scope,
        term: TermId,
        types: &NodeSet,
    ) -> Flow<Vec<u32>> {
        let triggers = self.get_triggers(scope)?;
        let mut pending = triggers.unconditional.clone();
        if term.kind() == Kind::Compound {
            pending.extend(&triggers.for_compounds);
        }
        pending.extend(triggers.by_constant.get(&term).into_iter().flatten());
        if triggers.by_type.len() < types.as_slice().len() {
            pending.extend(
                triggers
                    .by_type
                    .iter()
                    .filter(|entry| types.contains(*entry.0))
                    .flat_map(|entry| entry.1),
            );
        } else {
            pending.extend(
                types.as_slice().iter().filter_map(|own| triggers.by_type.get(own)).flatten(),
            );
        }
        let view = self.view(scope);
        for &(facts, signature, index, consequence) in &triggers.probes {
            let occurs = match facts {
                FactSource::Taxonomy(extent) => view.has_neighbor(
                    extent.relation,
                    [Direction::Up, Direction::Down][index],
                    term,
                ),
                _ => {
                    let mut pattern: Row = smallvec::from_elem(TermId::NONE, signature.arity);
                    pattern[index] = term;
                    self.store.find(&scope.context, signature.predicate, &pattern).is_some()
                }
            };
            pending.extend(occurs.then_some(consequence));
        }

        let (mut reached, mut rules) = (IdSet::default(), Vec::new());
        while let Some(consequence) = pending.pop() {
            match consequence {
                // A rule for a known type adds nothing, unless its derivation has an effect.
                Consequence::Rule { index, collection, is_implication } => {
                    let may_write = !is_implication && self.program.rules.has_effects();
                    rules.extend((may_write || !types.contains(collection)).then_some(index));
                }
                Consequence::Occurrence(index) if reached.insert(index) => {
                    pending.extend(&triggers.consequences[index as usize]);
                }
                Consequence::Occurrence(_) => {}
            }
        }
        self.spend(triggers.probes.len() + reached.len())?;
        rules.sort_unstable();
        Ok(rules)
    }

    /// The indexes of the clauses of `definition` that may answer `call`, unless all are to be tried.
    #[inline]
    pub(in crate::deduce) fn select_clauses(
        &mut self,
        scope: &Scope,
        definition: &super::Definition,
        call: &[TermId],
    ) -> Flow<Option<Vec<u32>>> {
        let Callee { signature, part, collection } = definition.callee;
        let is_triggered = signature == Relation::Isa.signature()
            && definition.clauses.len() > MAX_UNFILTERED_CLAUSES
            && matches!(
                (part, collection == TermId::NONE),
                (Part::Named, true) | (Part::Whole, false)
            )
            && !self.terms.has_slots(call[1]);
        if !is_triggered {
            return Ok(definition.select_clauses(&self.terms, call));
        }
        let key = (scope.key, call[1]);
        if !self.triggered_rules.contains_key(&key) {
            let types = self.view(scope).list_seconds(Extent::TYPES, call[1], true);
            let rules = self.find_triggered_rules(scope, call[1], &types)?;
            self.held += 64 + size_of_val(&rules[..]);
            self.triggered_rules.insert(key, rules);
        }
        let rules = &self.triggered_rules[&key];
        if part == Part::Named {
            return Ok(Some(rules.clone()));
        }
        let named = &self.get_instance_rules(scope).clauses;
        let get_collection = |&index: &u32| get_named_collection(&named[index as usize]);
        let concluded: IdSet<_> = rules.iter().filter_map(get_collection).collect();
        let may_apply = |clause: &Clause| {
            let is_inherited =
                |callee: &Callee| callee.part == Part::Named && callee.collection != TermId::NONE;
            let inherited = clause.body.last().and_then(Callee::of).filter(is_inherited);
            inherited.is_none_or(|callee| concluded.contains(&callee.collection))
        };
        Ok(Some(
            (0..)
                .zip(&definition.clauses)
                .filter(|(_, clause)| may_apply(clause))
                .map(|(index, _)| index)
                .collect(),
        ))
    }
}
