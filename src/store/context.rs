//! Which microtheories a query sees.

use super::Store;
use crate::term::{Kind, TermId, Terms, known};

/// Whether facts of this predicate hold everywhere, wherever they are written.
#[inline]
pub(crate) fn is_global(predicate: TermId) -> bool {
    matches!(
        predicate,
        known::GENL_MT
            | known::CASE_LIBRARY_CONTAINS
            | known::EXCLUDES_GLOBALS
            | known::PREDICATE_DEFINED_BY_HOST
            | known::FUNCTION_DEFINED_BY_HOST
    )
}

/// `(MtUnionFn A B)` sees all that `A` and `B` do.
pub(crate) const UNION: &str = "MtUnionFn";

/// A set of microtheories.
pub(crate) enum Context {
    /// All of them, generalizations included.
    Anywhere,
    /// All but the generalizations, which this table tells by their names.
    Everything(Box<Terms>),
    /// These, sorted by id.
    Only(Vec<TermId>),
}

impl Context {
    /// What a query that names no microtheory sees. `terms` has the store's terms frozen.
    pub fn everything(terms: &Terms) -> Context {
        Context::Everything(Box::new(terms.fork()))
    }

    /// One microtheory, without inheritance.
    pub fn local(microtheory: TermId) -> Context {
        Context::Only(vec![microtheory])
    }

    /// A microtheory and all that it inherits.
    pub fn inherited(store: &Store, terms: &Terms, microtheory: TermId) -> Context {
        if microtheory == known::NOTHING_PSC {
            return Context::Only(Vec::new());
        }
        let mut roots = match terms.elements(microtheory) {
            [union, parts @ ..] if terms.as_symbol(*union) == Some(UNION) => parts.to_vec(),
            _ => vec![microtheory],
        };
        let excludes = |&root| store.find(&Context::Anywhere, known::EXCLUDES_GLOBALS, &[root]);
        if roots.first().and_then(excludes).is_none() {
            roots.extend([known::BASE_KB, known::UNIVERSAL_VOCABULARY_MT]);
        }
        let mut visible = store.close_microtheories(roots);
        if visible.contains(&known::EVERYTHING_PSC) {
            return Context::everything(terms);
        }
        visible.sort_unstable();
        Context::Only(visible)
    }

    #[inline]
    pub fn sees(&self, microtheory: TermId) -> bool {
        match self {
            Context::Anywhere => true,
            Context::Everything(terms) => {
                microtheory.kind() != Kind::Compound
                    || terms.arguments_of(known::SAGE_GEN_FN, microtheory).is_none()
            }
            Context::Only(visible) => visible.binary_search(&microtheory).is_ok(),
        }
    }

    /// Whether the two, perhaps of different commits, see the same microtheories.
    pub fn is_same(&self, other: &Context) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && self.microtheories() == other.microtheories()
    }

    #[inline]
    pub fn microtheories(&self) -> Option<&[TermId]> {
        match self {
            Context::Only(visible) => Some(visible),
            _ => None,
        }
    }
}

/// What is stated by stating `formula` in `microtheory`, and where: `(ist-Information Mt P)`
/// states `P` in `Mt`.
pub(crate) fn unwrapped(
    terms: &Terms,
    mut formula: TermId,
    mut microtheory: TermId,
) -> (TermId, TermId) {
    while let Some(&[place, inner]) = terms.arguments_of(known::IST_INFORMATION, formula)
        && terms.is_name(place)
        && !terms.elements(inner).is_empty()
    {
        (formula, microtheory) = (inner, place);
    }
    (formula, microtheory)
}
