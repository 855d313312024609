//! The compiled rules of a store, by the predicate that they conclude.

use std::sync::Arc;

use super::defined::{compile_defined, fragment_parts};
use super::{Clause, Goal, Provenance, compile_stated, is_rule_operator};
use crate::deduce::Registry;
use crate::store::{Context, FRAGMENT_PARTS, Signature, Statement, Store};
use crate::term::{IdMap, TermId, Terms};

/// A formula and the microtheory that states it, or the name of a fragment that many facts define.
type Key = (Vec<TermId>, TermId);

/// By microtheory, and then by clause id, which is the order of loading.
type Filed = imbl::OrdMap<(TermId, u64), Arc<Clause>>;

/// Clones share their structure, so following a commit costs in proportion to its rules.
#[derive(Clone, Default)]
pub(crate) struct RuleBook {
    by_statement: imbl::HashMap<Key, Arc<[Arc<Clause>]>>,
    /// A head whose operator has variables is filed under [`TermId::NONE`].
    by_head: imbl::HashMap<Signature, Filed>,
    /// The number of clauses in each microtheory that has any.
    clause_counts: imbl::HashMap<TermId, usize>,
    /// How many clauses would `tell` or `untell`.
    effects: usize,
}

impl RuleBook {
    /// Brings the rules and definitions that were `touched` into line with `store`.
    /// Returns the clauses that were added or removed.
    pub fn update<'a>(
        &mut self,
        touched: impl Iterator<Item = Statement<'a>>,
        store: &Store,
        terms: &Terms,
        registry: &Registry,
    ) -> Vec<Arc<Clause>> {
        let (mut fragments, mut changed) = (indexmap::IndexSet::new(), Vec::new());
        let defined = |parts: &[_]| compile_defined(parts, &mut terms.fork(), registry).ok();
        for statement in touched {
            if terms.as_symbol(statement.predicate).is_some_and(|p| FRAGMENT_PARTS.contains(&p)) {
                fragments.extend(statement.arguments.first().copied());
                continue;
            }
            let microtheory = statement.origin.microtheory;
            let key = (statement.formula(), microtheory);
            let stated =
                store.find(&Context::local(microtheory), statement.predicate, statement.arguments);
            let origin = self.by_statement.get(&key).and_then(|clauses| clauses.first()?.origin());
            if origin.is_some() && origin == stated.map(|stated| *stated.origin) {
                continue;
            }
            let clauses = stated.and_then(|stated| match is_rule_operator(stated.predicate) {
                true => compile_stated(stated, terms, registry).ok(),
                false => defined(&[stated]),
            });
            self.replace(key, clauses, &mut changed);
        }
        for name in fragments {
            let parts = Some(fragment_parts(store, terms, name)).filter(|parts| !parts.is_empty());
            self.replace(
                (vec![name], TermId::NONE),
                parts.and_then(|parts| defined(&parts)),
                &mut changed,
            );
        }
        changed
    }

    fn replace(
        &mut self,
        key: Key,
        clauses: Option<Vec<Arc<Clause>>>,
        changed: &mut Vec<Arc<Clause>>,
    ) {
        for clause in self.by_statement.remove(&key).iter().flat_map(|clauses| clauses.iter()) {
            self.unfile(clause);
            changed.push(clause.clone());
        }
        if let Some(clauses) = clauses {
            clauses.iter().for_each(|clause| self.file(clause));
            changed.extend_from_slice(&clauses);
            self.by_statement.insert(key, clauses.into());
        }
    }

    fn file(&mut self, clause: &Arc<Clause>) {
        *self.clause_counts.entry(place(clause).0).or_default() += 1;
        self.effects += usize::from(clause.body.iter().any(Goal::has_effect));
        self.by_head.entry(signature(clause)).or_default().insert(place(clause), clause.clone());
    }

    fn unfile(&mut self, clause: &Clause) {
        let microtheory = place(clause).0;
        match self.clause_counts.get_mut(&microtheory) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(self.clause_counts.remove(&microtheory)),
        }
        self.effects -= usize::from(clause.body.iter().any(Goal::has_effect));
        let clauses = self.by_head.entry(signature(clause)).or_default();
        clauses.remove(&place(clause));
        if clauses.is_empty() {
            self.by_head.remove(&signature(clause));
        }
    }

    /// The clauses visible in `context` whose head may have this signature.
    pub fn concluding(&self, signature: Signature, context: &Context) -> Vec<Arc<Clause>> {
        let signatures = [signature, Signature { predicate: TermId::NONE, ..signature }];
        let filed = signatures[usize::from(signature.predicate == TermId::NONE)..]
            .iter()
            .filter_map(|signature| self.by_head.get(signature));
        let mut clauses = Vec::new();
        for filed in filed {
            match context.microtheories().filter(|visible| visible.len() < filed.len()) {
                Some(visible) => clauses.extend(
                    visible.iter().flat_map(|&own| filed.range((own, 0)..=(own, u64::MAX))),
                ),
                None => clauses.extend(filed.iter().filter(|(place, _)| context.sees(place.0))),
            }
        }
        clauses.sort_unstable_by_key(|(place, _)| place.1);
        // A rule that several microtheories state runs once, as the first of them has it.
        let mut stated_in: IdMap<&[TermId], TermId> = IdMap::default();
        clauses.retain(|(place, clause)| match &clause.provenance {
            Provenance::Rule { formula, .. } => {
                *stated_in.entry(formula).or_insert(place.0) == place.0
            }
            _ => true,
        });
        clauses.into_iter().map(|(_, clause)| clause.clone()).collect()
    }

    /// The clauses of any microtheory whose head has this signature.
    pub fn iter_clauses(&self, signature: Signature) -> impl Iterator<Item = &Arc<Clause>> {
        self.by_head.get(&signature).into_iter().flat_map(|filed| filed.values())
    }

    pub fn has_rules_in(&self, microtheory: TermId) -> bool {
        self.clause_counts.contains_key(&microtheory)
    }

    /// The signatures of the heads, in any microtheory.
    pub fn heads(&self) -> impl Iterator<Item = Signature> {
        self.by_head.keys().copied()
    }

    pub fn concludes(&self, signature: Signature) -> bool {
        self.by_head.contains_key(&signature)
    }

    pub fn has_effects(&self) -> bool {
        self.effects > 0
    }
}

fn place(clause: &Clause) -> (TermId, u64) {
    (clause.origin().expect("the book holds stated rules").microtheory, clause.id)
}

fn signature(clause: &Clause) -> Signature {
    let predicate = clause.head[0].as_const().unwrap_or(TermId::NONE);
    Signature { predicate, arity: clause.head.len() - 1 }
}
