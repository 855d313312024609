//! How two cases differ, given a mapping between them.

use serde::Serialize;

use super::{Mapping, Match};
use crate::analogy::{self, Case, ItemId};
use crate::term::Term;

/// The facts that a mapping leaves out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Differences {
    /// Alignable absences: unmapped facts about something that is mapped.
    pub alignable: Sided,
    /// Non-alignable differences: facts of which no part is mapped.
    pub nonalignable: Sided,
    /// Corresponding entities that both have attributes left unmapped.
    pub properties: Vec<PropertyDifference>,
}

/// Some facts of each case.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sided {
    /// Those of the base.
    pub base: Vec<Term>,
    /// Those of the target.
    pub target: Vec<Term>,
}

/// Two entities that play the same part but are described differently.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PropertyDifference {
    /// The base entity and its counterpart.
    pub entities: (Term, Term),
    /// Their unmapped attributes.
    pub attributes: Sided,
    /// The outermost corresponding expressions that they are part of.
    pub kernels: Vec<(Term, Term)>,
}

impl Mapping<'_> {
    /// What the two cases do not share.
    pub fn differences(&self) -> Differences {
        let Match { base, target, .. } = self.of;
        let spell = |case: &Case, id| {
            let mut terms = self.of.terms.fork();
            let term = case.term(&mut terms, id);
            terms.to_term(term)
        };
        let pair = |(b, t)| (spell(base, b), spell(target, t));
        let sided = |[bs, ts]: [Vec<ItemId>; 2]| Sided {
            base: bs.into_iter().map(|id| spell(base, id)).collect(),
            target: ts.into_iter().map(|id| spell(target, id)).collect(),
        };
        let analogy::Differences { alignable, nonalignable, properties } =
            self.mapping.differences(base, target);
        let properties = properties.into_iter().map(|found| PropertyDifference {
            entities: pair(found.entities),
            attributes: sided(found.attributes),
            kernels: found.kernels.into_iter().map(pair).collect(),
        });
        let (alignable, nonalignable) = (sided(alignable), sided(nonalignable));
        Differences { alignable, nonalignable, properties: properties.collect() }
    }
}
