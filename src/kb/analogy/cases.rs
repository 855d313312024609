//! From a name to its case, or to the reason that there is no such case or library.

use crate::analogy::{Case, Knowledge};
use crate::kb::unknown::{microtheory_suggestion, suggestion};
use crate::kb::{Error, State};
use crate::store::Context;
use crate::term::{IdSet, Term, TermId, known};

pub(in crate::kb) fn named(knowledge: Knowledge<'_>, name: TermId) -> Result<Case, Error> {
    let case = Case::named(knowledge, name);
    if case.facts().is_empty() { Err(why_empty(knowledge, name)) } else { Ok(case) }
}

/// The id of a microtheory that has statements, which every later state gives it too.
pub(in crate::kb) fn stored(state: &State, name: &Term) -> Result<TermId, Error> {
    let mut terms = state.terms.fork();
    let id = terms.intern(name);
    if Case::is_constructed(&terms, id) {
        let message = format!("the case must be a microtheory here, and `{name}` is a constructor");
        return Err(Error::Argument(message));
    }
    let is_stated = state.store.statements_in(id).next().is_some();
    if is_stated { Ok(id) } else { Err(why_empty(state.knowledge(&terms), id)) }
}

pub(in crate::kb) fn unknown_library(
    Knowledge { store, terms, .. }: Knowledge<'_>,
    name: TermId,
) -> Error {
    let (shown, mut libraries) = (terms.show(name).to_string(), IdSet::default());
    store.for_each(&Context::Anywhere, known::CASE_LIBRARY_CONTAINS, &[TermId::NONE; 2], |fact| {
        libraries.insert(fact.arguments[0]);
    });
    Error::Argument(format!(
        "unknown library `{shown}`: no `caseLibraryContains` fact gives it a case{}",
        suggestion(&shown, libraries.into_iter().map(|id| terms.show(id).to_string()))
    ))
}

fn why_empty(Knowledge { store, terms, .. }: Knowledge<'_>, name: TermId) -> Error {
    let shown = terms.show(name).to_string();
    if terms.elements(name).first().and_then(|&f| terms.as_symbol(f)) == Some("AskCaseFn") {
        let message = "`AskCaseFn` makes a case only in a `matchBetween` or `reminding` goal";
        return Error::Argument(message.to_owned());
    } else if Case::is_constructed(terms, name) {
        return Error::Argument(format!("the case `{shown}` is empty: it gathers no facts"));
    }
    if store.statements_in(name).next().is_some() {
        return Error::Argument(format!(
            "the case `{shown}` is empty: it has only comments, global facts and facts that are \
             not for analogy"
        ));
    }
    Error::Argument(format!(
        "unknown case `{shown}`: no fact is stated in that microtheory, and a case inherits none{}",
        microtheory_suggestion(&shown, store, terms)
    ))
}
