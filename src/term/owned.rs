//! Terms as plain values, for callers outside the crate.

use std::fmt;

use super::{Number, TermId, Terms, View, deep, print};

/// A term that owns its parts. It prints and serializes as KRF text, and parses from it.
///
/// ```
/// use analogos::Term;
/// let fact = Term::list([Term::symbol("age"), Term::symbol("Ann Lee"), Term::from(41)]);
/// assert_eq!(fact.to_string(), "(age |Ann Lee| 41)");
/// assert_eq!("(age |Ann Lee| 41)".parse::<Term>()?, fact);
/// # Ok::<(), analogos::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// A name, such as `Ann`.
    Symbol(String),
    /// A variable, with its leading `?`.
    Variable(String),
    /// Text.
    String(String),
    /// A number.
    Number(Number),
    /// A compound term or formula, operator first.
    List(Vec<Term>),
}

impl Term {
    /// The symbol with exactly this name, whatever characters it holds.
    pub fn symbol(name: impl Into<String>) -> Term {
        Term::Symbol(name.into())
    }

    /// The compound term with these elements.
    pub fn list(elements: impl IntoIterator<Item = Term>) -> Term {
        Term::List(elements.into_iter().collect())
    }
}

impl From<i64> for Term {
    fn from(value: i64) -> Term {
        Term::Number(value.into())
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Term::Symbol(name) => print::write_symbol(out, name),
            Term::Variable(name) => print::write_variable(out, name),
            Term::String(text) => print::write_quoted(out, '"', text),
            Term::Number(number) => number.fmt(out),
            Term::List(elements) => print::write_list(out, elements, |out, term| term.fmt(out)),
        }
    }
}

impl serde::Serialize for Term {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Terms {
    pub fn intern(&mut self, term: &Term) -> TermId {
        match term {
            Term::Symbol(name) => self.symbol(name),
            Term::Variable(name) if name.starts_with(['?', '@']) => self.variable(name),
            Term::Variable(name) => self.variable(&format!("?{name}")),
            Term::String(text) => self.string(text),
            Term::Number(number) => self.number(number.clone()),
            Term::List(elements) => {
                let ids: Vec<_> = elements.iter().map(|e| deep(|| self.intern(e))).collect();
                self.compound(&ids)
            }
        }
    }

    /// A term of another table. One of the two must have all the frozen terms of the other.
    pub fn import(&mut self, from: &Terms, id: TermId) -> TermId {
        match from.view(id) {
            _ if from.is_frozen(id) && self.is_frozen(id) => id,
            View::Compound(elements) => {
                let ids: Vec<_> = elements.iter().map(|&e| deep(|| self.import(from, e))).collect();
                self.compound(&ids)
            }
            _ => self.intern(&from.to_term(id)),
        }
    }

    pub fn to_term(&self, id: TermId) -> Term {
        match self.view(id) {
            View::Symbol(name) => Term::Symbol(name.to_owned()),
            View::Variable(name) => Term::Variable(name.to_owned()),
            View::String(text) => Term::String(text.to_owned()),
            View::Number(number) => Term::Number(number),
            View::Compound(elements) => self.to_list(elements),
            View::Slot(index) => Term::Variable(format!("?_{index}")),
        }
    }

    pub fn to_list(&self, elements: &[TermId]) -> Term {
        Term::list(elements.iter().map(|&id| deep(|| self.to_term(id))))
    }
}
