//! Adding a case to a library.

use super::learn::name;
use super::tell::Text;
use super::{Edit, Error, KnowledgeBase, Transaction, Update};
use crate::store::{Context, Store};
use crate::term::{Term, TermId, Terms, known};

impl KnowledgeBase {
    /// States `facts` and `outcome`, both KRF text, in the microtheory `case`, and puts that in
    /// `library`, all in one transaction.
    ///
    /// The case may exist already, with `facts` empty: it was observed before its outcome was
    /// known. An outcome `(not P)` says that `P` did not come about; each replaces the other.
    /// See [`predict`](Self::predict) for an example.
    pub fn add_case(
        &self,
        library: &Term,
        case: &Term,
        facts: &str,
        outcome: &str,
    ) -> Result<Edit, Error> {
        self.transaction(|transaction| transaction.add_case(library, case, facts, outcome))
    }
}

impl Transaction {
    /// As [`KnowledgeBase::add_case`].
    pub fn add_case(
        &mut self,
        library: &Term,
        case: &Term,
        facts: &str,
        outcome: &str,
    ) -> Result<Edit, Error> {
        let mut plan = self.plan(&Update::new())?;
        name(&mut self.edit.terms, "the library", library)?;
        let place = name(&mut self.edit.terms, "the case", case)?;
        let facts = self.read_text(facts, "<facts>", place)?;
        let outcome = self.read_text(outcome, "<outcome>", place)?;
        let listing = format!("(caseLibraryContains {library} {case})");
        let listing = self.read_text(&listing, "<case>", place)?;
        let (store, terms) = self.edit.view();
        let opposites: Vec<_> =
            outcome.formulas.iter().map(|((f, _), _)| opposite(terms, f)).collect();
        check((store, terms), place, [&facts, &outcome], &opposites).map_err(Error::Argument)?;
        let is_stated = |formula: &&Vec<TermId>| {
            formula.split_first().is_some_and(|(&predicate, arguments)| {
                store.find(&Context::local(place), predicate, arguments).is_some()
            })
        };
        let replaced = opposites.iter().filter(is_stated).map(|f| terms.show_list(f).to_string());
        let replaced: String = replaced.collect();
        plan.untold = vec![self.read_text(&replaced, "<outcome>", place)?];
        plan.told = vec![facts, outcome, listing];
        self.carry_out(plan)
    }
}

/// Says why these facts and this outcome make no case.
fn check(
    (store, terms): (&Store, &Terms),
    place: TermId,
    [facts, outcome]: [&Text; 2],
    opposites: &[Vec<TermId>],
) -> Result<(), String> {
    let case = terms.show(place);
    let outcomes = || outcome.formulas.iter().map(|((formula, _), _)| formula);
    Err(if matches!(place, known::BASE_KB | known::UNIVERSAL_VOCABULARY_MT) {
        format!("every microtheory sees `{case}`, so it cannot be a case")
    } else if facts.formulas.iter().chain(&outcome.formulas).any(|((_, at), _)| *at != place) {
        format!("all of a case is stated in `{case}`; leave out the other microtheory")
    } else if outcomes().flatten().any(|&term| terms.has_variables(term)) {
        "an outcome is a fact about the case, and has no variables".to_owned()
    } else if outcomes().any(|formula| opposites.contains(formula)) {
        "the outcome both states and denies one fact".to_owned()
    } else if facts.formulas.is_empty() && store.statements_in(place).next().is_none() {
        format!("the case `{case}` has no facts: give them, or tell them in it first")
    } else {
        return Ok(());
    })
}

fn opposite(terms: &mut Terms, formula: &[TermId]) -> Vec<TermId> {
    match formula {
        [known::NOT, denied] => terms.elements(*denied).to_vec(),
        _ => vec![known::NOT, terms.compound(formula)],
    }
}
