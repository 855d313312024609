//! Rules that are not stated as such: those that a definition stands for, and those built in.

use std::sync::Arc;

use super::{Clause, Compiler, Provenance, check_head};
use crate::deduce::{Flow, Registry, Session};
use crate::store::{Context, FRAGMENT_PARTS, Statement, Store};
use crate::term::{TermId, Terms};

/// A rule whose variables may be slots. Its clauses outlive the table that it is made in, so each
/// argument that has no variable must be frozen.
pub(crate) struct Expansion {
    /// The position of the statement that it comes from.
    pub source: usize,
    pub head: TermId,
    pub body: Vec<TermId>,
    /// What each slot was written as.
    pub names: Vec<TermId>,
}

/// The rules of one definition, given its statements, or why it is malformed.
pub(crate) type Expand = fn(&[Statement<'_>], &mut Terms) -> Result<Vec<Expansion>, String>;

/// The rules that a predicate has in every microtheory, beside those stated for it.
pub(crate) struct Implied {
    /// What a proof says that they hold by.
    pub through: &'static str,
    pub arity: usize,
    /// Whether the rules depend on the store, so that any commit may change them.
    pub is_volatile: bool,
    /// Each is a head and then its goals, under the conditions of an [`Expansion`].
    pub rules: Box<ImpliedRules>,
}

type ImpliedRules = dyn Fn(&mut Session<'_>) -> Flow<Vec<Vec<TermId>>> + Send + Sync;

impl Implied {
    pub(in crate::deduce) fn clauses(&self, session: &mut Session<'_>) -> Flow<Vec<Arc<Clause>>> {
        let provenance =
            Provenance::Inheritance { through: self.through, declarations: Arc::new([]) };
        let rules = (self.rules)(session)?;
        let compile = |rule: &Vec<TermId>| {
            Compiler::new(&session.terms, &session.program.registry, Provenance::Query)
                .rule(&rule[..1], &rule[1..], &provenance)
                .unwrap_or_default()
        };
        Ok(rules.iter().flat_map(compile).collect())
    }
}

/// The clauses of a definition. `terms` is a fork for the work.
pub(super) fn compile_defined(
    statements: &[Statement<'_>],
    terms: &mut Terms,
    registry: &Registry,
) -> Result<Vec<Arc<Clause>>, String> {
    let mut clauses = Vec::new();
    for Expansion { source, head, body, names } in (registry.expand)(statements, terms)? {
        let origin = *statements[source].origin;
        let provenance = Provenance::Rule { formula: statements[source].formula().into(), origin };
        check_head(head, terms, registry)?;
        let compiler = Compiler::new(terms, registry, Provenance::Within(origin)).naming(&names);
        clauses.extend(compiler.rule(&[head], &body, &provenance)?);
    }
    Ok(clauses)
}

/// The `mfType...` facts about a name, wherever they are, in content order. They define nothing
/// until there is a participant.
pub(super) fn fragment_parts<'a>(
    store: &'a Store,
    terms: &Terms,
    name: TermId,
) -> Vec<Statement<'a>> {
    let mut found: Vec<Statement<'_>> = Vec::new();
    for predicate in FRAGMENT_PARTS.iter().filter_map(|part| terms.find_symbol(part)) {
        let (start, mut pattern) = (found.len(), vec![name]);
        for _ in 0..3 {
            pattern.push(TermId::NONE);
            store.for_each(&Context::Anywhere, predicate, &pattern, |part| found.push(part));
        }
        if found.is_empty() {
            break;
        }
        found[start..].sort_by(|a, b| terms.compare_rows(a.arguments, b.arguments));
    }
    found
}
