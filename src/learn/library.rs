//! The cases of a library and their labels.

use super::example::Example;
use super::represent::{Representation, Stated};
use super::workspace::{LearnError, Workspace};
use crate::analogy;
use crate::store::Context;
use crate::term::{IdSet, Kind, TermId, Terms, deep, known};

/// Where solved cases are, and what they conclude.
#[derive(Clone, PartialEq)]
pub(crate) struct Source {
    /// A case library, or a collection whose instances are cases.
    pub library: TermId,
    pub conclusions: Vec<TermId>,
    /// The microtheories that hold a case, with a variable for its name. If there are none, the
    /// name is that of the microtheory.
    pub parts: Vec<TermId>,
}

impl Source {
    pub(super) fn parts_of(&self, terms: &mut Terms, case: TermId) -> Vec<TermId> {
        let parts = self.parts.iter().map(|&part| instantiate(terms, part, case));
        parts.chain(self.parts.is_empty().then_some(case)).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Label {
    Positive,
    Negative,
    Unlabelled,
}

pub(crate) struct Library {
    /// In the order of their names.
    pub cases: Vec<Stated>,
    /// The conclusion predicates that some case denies. For these, silence is no label.
    denied: Vec<TermId>,
    /// The cases that were read, whether or not they were then held out.
    names: IdSet<TermId>,
}

impl Library {
    pub fn read(work: &mut Workspace<'_>, source: &Source) -> Result<Library, LearnError> {
        let _span = tracing::info_span!("read cases").entered();
        let members = members(work, source.library)?;
        let read = |name| {
            let parts = source.parts_of(&mut work.terms, name);
            Stated::read(work, name, &parts, &source.conclusions)
        };
        let mut cases: Vec<Stated> = members.into_iter().map(read).collect();
        // A case that is listed but not loaded is no evidence that anything is false.
        cases.retain(|case| {
            case.has_facts() || source.conclusions.iter().any(|&p| case.concludes(p))
        });
        if cases.is_empty() {
            let library = work.text(source.library);
            return Err(LearnError::Unusable(format!(
                "no case of `{library}` has any facts: load them, or name the microtheories that hold them"
            )));
        }
        let mut denied = source.conclusions.clone();
        denied.retain(|predicate| cases.iter().any(|case| case.denied.contains(predicate)));
        Ok(Library { names: cases.iter().map(|case| case.name).collect(), cases, denied })
    }

    pub fn has(&self, case: TermId) -> bool {
        self.names.contains(&case)
    }

    pub fn label(&self, case: &Stated, predicate: TermId) -> Label {
        if case.concludes(predicate) {
            Label::Positive
        } else if case.denied.contains(&predicate) || !self.denied.contains(&predicate) {
            Label::Negative
        } else {
            Label::Unlabelled
        }
    }

    pub fn count(&self, predicate: TermId, label: Label) -> usize {
        self.cases.iter().filter(|case| self.label(case, predicate) == label).count()
    }

    /// Takes out the cases that these terms name, and the only case to mention a name in them.
    pub fn hold_out(&mut self, terms: &Terms, about: &[TermId]) -> Vec<TermId> {
        let (mut pending, mut held) = (about.to_vec(), Vec::new());
        while let Some(term) = pending.pop() {
            pending.extend(terms.elements(term).iter().skip(1));
            let mut mentioning = self.cases.iter().filter(|case| case.things().any(|t| t == term));
            held.extend(self.cases.iter().map(|case| case.name).find(|&name| name == term));
            if let (Kind::Symbol, Some(only), None) =
                (term.kind(), mentioning.next(), mentioning.next())
            {
                held.push(only.name);
            }
        }
        terms.sort_distinct(&mut held);
        self.cases.retain(|case| !held.contains(&case.name));
        held
    }

    /// Fails, naming the cause, if no case concludes this predicate.
    pub fn require_positive(
        &self,
        work: &Workspace<'_>,
        library: TermId,
        predicate: TermId,
    ) -> Result<(), LearnError> {
        if self.count(predicate, Label::Positive) > 0 {
            return Ok(());
        }
        let (library, name) = (work.text(library), work.text(predicate));
        let used: Vec<_> = work.store.signatures().into_iter().map(|s| s.predicate).collect();
        let is_collection =
            work.store.find(&Context::Anywhere, known::ISA, &[TermId::NONE, predicate]);
        let is_known = used.contains(&predicate)
            || is_collection.is_some()
            || self.denied.contains(&predicate);
        if is_known {
            return Err(LearnError::Unusable(format!(
                "`{library}` has no positive case to learn from: no case that may be trained on states `{name}`"
            )));
        }
        let message = format!(
            "unknown conclusion predicate `{name}`: no fact has it, so `{library}` has no positive case"
        );
        Err(work.unknown(message, predicate, &used))
    }

    /// The labelled cases for one predicate.
    pub fn examples(
        &self,
        terms: &Terms,
        representation: &Representation,
        predicate: TermId,
    ) -> Vec<Example> {
        let labelled =
            self.cases.iter().filter(|case| self.label(case, predicate) != Label::Unlabelled);
        labelled.map(|case| representation.example(terms, case, Some(predicate))).collect()
    }
}

/// In content order.
pub(super) fn members(work: &Workspace<'_>, library: TermId) -> Result<Vec<TermId>, LearnError> {
    let mut cases = listed(work, library);
    work.terms.sort_distinct(&mut cases);
    if !cases.is_empty() || !analogy::Library::named(work.store, &work.terms, library).is_unknown()
    {
        return Ok(cases);
    }
    let name = work.text(library);
    let message =
        format!("unknown case library `{name}`: nothing states `(caseLibraryContains {name} ...)`");
    let mut libraries = subjects(work, known::CASE_LIBRARY_CONTAINS, TermId::NONE);
    work.terms.sort_distinct(&mut libraries);
    Err(work.unknown(message, library, &libraries))
}

/// The cases of a library, or else the instances of a collection, unordered and perhaps repeated.
pub(super) fn listed(work: &Workspace<'_>, library: TermId) -> Vec<TermId> {
    let named = analogy::Library::named(work.store, &work.terms, library);
    if named.is_unknown() { subjects(work, known::ISA, library) } else { named.listed(work.store) }
}

fn subjects(work: &Workspace<'_>, predicate: TermId, object: TermId) -> Vec<TermId> {
    let (mut found, pattern) = (Vec::new(), [TermId::NONE, object]);
    work.store.for_each(&Context::Anywhere, predicate, &pattern, |s| found.push(s.arguments[0]));
    found
}

/// The template with `name` for each variable.
fn instantiate(terms: &mut Terms, template: TermId, name: TermId) -> TermId {
    match template.kind() {
        Kind::Variable => name,
        Kind::Compound => {
            let mut elements = terms.elements(template).to_vec();
            elements.iter_mut().for_each(|e| *e = deep(|| instantiate(terms, *e, name)));
            terms.compound(&elements)
        }
        _ => template,
    }
}
