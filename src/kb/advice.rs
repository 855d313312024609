//! Warnings about what is told and untold. Their cost follows the text, not the knowledge base.

use std::sync::Arc;

use super::idle::{self, Idle};
use super::unknown::{OTHER_ARITY, arguments, microtheory_suggestion, name_suggestion};
use crate::deduce::{Registry, is_inert, is_rule_operator};
use crate::store::{Located, Origin, Part, Signature, SourceId, Statement, Store, is_defining};
use crate::syntax::{Diagnostic, Severity, Source};
use crate::term::{IdSet, Kind, TermId, Terms, known};

/// Of warnings about forms, and of new names that are listed and compared with the old ones.
const MOST: usize = 10;

/// With fewer, a new predicate is compared with them all, which also finds two slips.
const FEW_PREDICATES: usize = 500;

pub(super) struct Advice {
    /// What there was before the update.
    store: Store,
    terms: Terms,
    registry: Arc<Registry>,
    warnings: Vec<Diagnostic>,
    /// The compounds that have been looked through, and the new names.
    seen: IdSet<TermId>,
    signatures: IdSet<Signature>,
    new_names: Vec<String>,
    /// Whether there are more new names than are listed. The search for them then ends.
    has_unlisted: bool,
}

impl Advice {
    pub fn new((store, terms): (Store, Terms), registry: Arc<Registry>) -> Advice {
        let (warnings, seen, signatures, new_names, has_unlisted) = Default::default();
        Advice { store, terms, registry, warnings, seen, signatures, new_names, has_unlisted }
    }

    pub fn on_told(&mut self, source: &Source, formulas: &[(Located, u32)], terms: &Terms) {
        let mut pending = Vec::new();
        for ((formula, microtheory), line) in formulas {
            let warn = |at: TermId, message| {
                locate_warning(source, *line, &terms.show(at).to_string(), message)
            };
            if self.warnings.len() < MOST
                && let Some(Idle { kind, at, message, hint }) =
                    self.idle(formula, terms).or_else(|| self.other_arity(formula, terms))
            {
                let warning = warn(formula[at], message).with_hint(hint);
                self.warnings.push(Diagnostic { kind: Some(kind), ..warning });
            }
            if self.has_unlisted {
                continue;
            }
            pending.push((*microtheory, false));
            pending.extend(places(formula));
            while let Some((id, is_operator)) = pending.pop() {
                let is_name_or_list = matches!(id.kind(), Kind::Symbol | Kind::Compound);
                if !is_name_or_list || self.terms.is_frozen(id) || !self.seen.insert(id) {
                    continue;
                }
                pending.extend(places(terms.elements(id)));
                if let Some(message) = terms.as_symbol(id).and_then(|n| self.name(n, is_operator)) {
                    self.warnings.push(Diagnostic { kind: Some("new-name"), ..warn(id, message) });
                }
            }
        }
    }

    fn idle(&self, formula: &[TermId], terms: &Terms) -> Option<Idle> {
        let origin = Origin { microtheory: known::BASE_KB, source: SourceId(0), line: 0 };
        let stated = Statement { predicate: formula[0], arguments: &formula[1..], origin: &origin };
        match formula {
            // Loading has said why a rule will not run.
            [known::RULE, head, ..] => idle::built_in(terms.elements(*head), terms, &self.registry)
                .map(|idle| Idle { at: 1, ..idle }),
            [known::RULE] => None,
            _ if is_inert(stated, terms, &self.registry) => Some(Idle {
                kind: "inert",
                at: 0,
                message: "this formula is stored, but nothing is inferred from it".to_owned(),
                hint: "tell each fact by itself, and write a rule as `(<== head goal ...)`",
            }),
            _ => idle::built_in(formula, terms, &self.registry)
                .or_else(|| idle::variable_in_fact(formula, terms)),
        }
    }

    fn other_arity(&mut self, formula: &[TermId], terms: &Terms) -> Option<Idle> {
        let (predicate, arity) = (formula[0], formula.len() - 1);
        let has = |arity| self.store.estimate(Signature { predicate, arity }) > 0;
        let is_first = self.signatures.insert(Signature { predicate, arity }) && !has(arity);
        let usual = (0..arity + 4).find(|&other| is_first && has(other))?;
        let name = terms.show(predicate);
        (!is_rule_operator(predicate) && !is_defining(terms, predicate)).then(|| Idle {
            kind: "arity",
            at: 0,
            message: format!("`{name}` is stated elsewhere with {}", arguments(usual, arity)),
            hint: OTHER_ARITY,
        })
    }

    /// Notes a new name. Gives a message if it looks like a slip for an old one.
    fn name(&mut self, name: &str, is_operator: bool) -> Option<String> {
        if self.new_names.len() + self.warnings.len() >= 2 * MOST {
            self.has_unlisted = true;
            return None;
        }
        let is_few = |part: &Part| part.segment.tables.len() < FEW_PREDICATES;
        let predicates = (is_operator && self.store.parts.iter().all(is_few))
            .then(|| self.store.signatures())
            .into_iter()
            .flatten()
            .filter_map(|found| self.terms.as_symbol(found.predicate));
        let hint = name_suggestion(name, &self.terms, predicates);
        self.new_names.extend(hint.is_empty().then(|| format!("`{name}`")));
        (!hint.is_empty()).then(|| format!("`{name}` is a new name{hint}"))
    }

    /// Says where a formula is stated, if it was untold from somewhere else.
    pub fn on_missing(
        &mut self,
        source: &Source,
        (place, line): (TermId, u32),
        elsewhere: impl FnOnce() -> Option<TermId>,
        terms: &Terms,
    ) {
        if self.warnings.len() < MOST
            && let Some(other) = elsewhere()
        {
            let (place, other) = (terms.show(place), terms.show(other));
            let message = format!("this is stated in `{other}`, not in `{place}`");
            let hint =
                format!("untell it in `{other}`, or in `EverythingPSC` for all microtheories");
            self.warnings.push(locate_warning(source, line, "(", message).with_hint(hint));
        }
    }

    pub fn on_empty(&mut self, microtheory: TermId, terms: &Terms) {
        let name = terms.show(microtheory).to_string();
        let hint = microtheory_suggestion(&name, &self.store, terms);
        let message = format!("nothing is stated in `{name}`{hint}");
        self.warnings.push(Diagnostic::new(Severity::Warning, "<untold>", message));
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        if !self.new_names.is_empty() {
            let plural = if self.new_names.len() == 1 { "" } else { "s" };
            let mut message = format!("new name{plural}: {}", self.new_names.join(", "));
            message.extend(self.has_unlisted.then_some(" and more"));
            let warning = Diagnostic::new(Severity::Warning, "<told>", message);
            self.warnings.push(Diagnostic { kind: Some("new-name"), ..warning });
        }
        self.warnings
    }
}

/// A formula that was told as a term has line 0, and no text to point into.
fn locate_warning(source: &Source, line: u32, spelling: &str, message: String) -> Diagnostic {
    match line {
        0 => Diagnostic::new(Severity::Warning, &source.name, message),
        _ => source.warning(source.find(line, spelling), message),
    }
}

/// The elements from last to first, each with whether it is the operator.
fn places(elements: &[TermId]) -> impl Iterator<Item = (TermId, bool)> {
    elements.iter().enumerate().map(|(at, &id)| (id, at == 0)).rev()
}
