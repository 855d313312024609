//! What every step of learning reads, and the ways in which learning can fail.

use crate::analogy::{Allowance, Knowledge, MatchError, Settings, Vocabulary};
use crate::store::Store;
use crate::taxonomy::Taxonomy;
use crate::term::{TermId, Terms};

/// One state of the store, with a private table for the terms that learning makes.
pub(crate) struct Workspace<'a> {
    pub store: &'a Store,
    pub taxonomy: &'a Taxonomy,
    pub terms: Terms,
    pub vocabulary: &'a Vocabulary,
    pub settings: Settings,
    pub allowance: &'a Allowance,
}

impl<'a> Workspace<'a> {
    /// A workspace for another thread. It has the terms made here before the last freeze.
    pub fn fork(&self) -> Workspace<'a> {
        Workspace { terms: self.terms.fork(), ..*self }
    }

    pub fn knowledge(&self) -> Knowledge<'_> {
        Knowledge {
            store: self.store,
            taxonomy: self.taxonomy,
            terms: &self.terms,
            vocabulary: self.vocabulary,
        }
    }

    pub fn text(&self, term: TermId) -> String {
        self.terms.show(term).to_string()
    }

    pub fn unknown(&self, message: String, name: TermId, known: &[TermId]) -> LearnError {
        let known = known.iter().map(|&term| self.text(term)).collect();
        LearnError::Unknown { message, name: self.text(name), known }
    }

    /// The compound of a named operator and these arguments.
    pub fn apply(&mut self, operator: &str, arguments: &[TermId]) -> TermId {
        let operator = self.terms.symbol(operator);
        self.terms.compound(&[&[operator], arguments].concat())
    }
}

#[derive(Debug)]
pub(crate) enum LearnError {
    /// What was asked for cannot be done with these cases, and why.
    Unusable(String),
    /// Likewise, for a name that may be a misspelling of one of those `known`.
    Unknown {
        message: String,
        name: String,
        known: Vec<String>,
    },
    Match(MatchError),
}

impl From<MatchError> for LearnError {
    fn from(error: MatchError) -> LearnError {
        LearnError::Match(error)
    }
}
