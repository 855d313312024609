//! The report of a change.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::store::Located;
use crate::syntax::Diagnostic;
use crate::term::{Term, Terms};

/// What telling or untelling came to. It prints as a line for each formula, up to 20 of a kind.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// Told, and not stated in their microtheory before.
    pub added: Formulas,
    /// Told, but stated there already.
    pub already_there: Formulas,
    /// Untold, and no longer stated there.
    pub removed: Formulas,
    /// Untold, but not stated there; also the patterns that matched nothing.
    pub not_found: Formulas,
    /// Untold, but a query still proves them, by a rule or from another microtheory.
    pub still_derivable: Formulas,
    /// New names, forms that will do nothing, and what else is suspect.
    pub warnings: Vec<Diagnostic>,
}

/// A list of formulas, which are spelled out only when read.
#[derive(Clone, Default)]
pub struct Formulas {
    pub(super) rows: Vec<Located>,
    terms: Option<Arc<Terms>>,
}

/// A fact or rule in a microtheory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stated {
    /// The fact or rule.
    pub formula: Term,
    /// Where it is.
    pub microtheory: Term,
}

impl Formulas {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The formulas.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Stated> {
        self.rows.iter().map(|(formula, microtheory)| {
            let terms = self.terms.as_ref().expect("an edit is finished before it is read");
            Stated { formula: terms.to_list(formula), microtheory: terms.to_term(*microtheory) }
        })
    }
}

impl Edit {
    /// Gives the lists the table that their formulas are frozen in.
    pub(super) fn finish(mut self, terms: &Terms) -> Edit {
        let (Edit { added, already_there, removed, not_found, still_derivable, .. }, terms) =
            (&mut self, Arc::new(terms.fork()));
        for list in [added, already_there, removed, not_found, still_derivable] {
            list.terms = Some(terms.clone());
        }
        self
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 20;
        let lists = [
            ("removed", &self.removed),
            ("not found", &self.not_found),
            ("added", &self.added),
            ("already there", &self.already_there),
            ("still derivable", &self.still_derivable),
        ];
        if lists.iter().all(|(_, list)| list.is_empty()) {
            return writeln!(out, "nothing changed");
        }
        for (label, list) in lists {
            list.iter().take(MOST_SHOWN).try_for_each(|one| writeln!(out, "{label}: {one}"))?;
            if list.len() > MOST_SHOWN {
                writeln!(out, "{label}: {} more", list.len() - MOST_SHOWN)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Stated {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} in {}", self.formula, self.microtheory)
    }
}

impl fmt::Debug for Formulas {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.iter().map(|stated| stated.to_string())).finish()
    }
}

impl Serialize for Formulas {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
