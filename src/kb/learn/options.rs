//! What to learn from, and how.

use super::Method;
use crate::kb::Error;
use crate::kb::analogy::share;
use crate::learn::{CUTOFF, Recipe, Source};
use crate::term::{Term, TermId, Terms};

/// How to learn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LearnOptions {
    /// The default uses negative cases if there are any.
    pub method: Method,
    /// The least similarity at which a case is assimilated, in place of the method's own.
    pub threshold: Option<f64>,
    /// The least probability at which a fact is part of a schema. The default is 0.6.
    pub cutoff: f64,
    /// The microtheory that the rules go to. The default is `BaseKB`.
    pub into: Term,
    /// Microtheories and goals that will be asked about. A case is not trained on if it is named
    /// in one, or is the only case to mention one of its arguments.
    pub hold_out: Vec<Term>,
    /// The microtheories that hold a case, with a variable for its name, as in `(FactsMtFn ?case)`.
    /// By default a case is the microtheory of its own name.
    pub case_parts: Vec<Term>,
    /// Whether to discard the stored generalizations whose cases are not loaded. By default
    /// learning goes on from them.
    pub fresh: bool,
}

impl Default for LearnOptions {
    fn default() -> LearnOptions {
        let (method, threshold, hold_out, case_parts, fresh) = Default::default();
        LearnOptions {
            method,
            threshold,
            cutoff: CUTOFF,
            into: Term::symbol("BaseKB"),
            hold_out,
            case_parts,
            fresh,
        }
    }
}

impl LearnOptions {
    pub(super) fn recipe(&self) -> Result<Recipe, Error> {
        recipe(self.method, self.threshold, self.cutoff)
    }
}

pub(super) fn recipe(method: Method, threshold: Option<f64>, cutoff: f64) -> Result<Recipe, Error> {
    let threshold =
        threshold.map(|value| share("the assimilation threshold", value)).transpose()?;
    Ok(Recipe { method, threshold, cutoff: share("the probability cutoff", cutoff)? })
}

pub(in crate::kb) fn name(terms: &mut Terms, what: &str, term: &Term) -> Result<TermId, Error> {
    let id = terms.intern(term);
    match terms.is_name(id) {
        true => Ok(id),
        false => Err(Error::Argument(format!("{what} must be a name, but is `{term}`"))),
    }
}

pub(super) fn source(
    terms: &mut Terms,
    library: &Term,
    conclusions: &[Term],
    parts: &[Term],
) -> Result<Source, Error> {
    let mut predicates = Vec::new();
    for conclusion in conclusions {
        let predicate = name(terms, "a conclusion predicate", conclusion)?;
        predicates.extend(Some(predicate).filter(|predicate| !predicates.contains(predicate)));
    }
    if predicates.is_empty() {
        return Err(Error::Argument("name at least one conclusion predicate".to_owned()));
    }
    let parts: Vec<TermId> = parts.iter().map(|part| terms.intern(part)).collect();
    if let Some(&fixed) = parts.iter().find(|&&part| !terms.has_variables(part)) {
        let fixed = terms.show(fixed);
        return Err(Error::Argument(format!(
            "`{fixed}` needs a variable for the case's name, as in `(FactsMtFn ?case)`"
        )));
    }
    Ok(Source { library: name(terms, "the library", library)?, conclusions: predicates, parts })
}
