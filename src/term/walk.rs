//! Subterms and substitution.

use smallvec::SmallVec;

use super::{IdMap, IdSet, Kind, TermId, Terms, deep};

impl Terms {
    /// The distinct subterms of `term`, itself included, in preorder.
    pub fn subterms(&self, term: TermId) -> impl Iterator<Item = TermId> {
        let (mut pending, mut visited) = (vec![term], IdSet::default());
        std::iter::from_fn(move || {
            let next = std::iter::from_fn(|| pending.pop()).find(|&next| visited.insert(next))?;
            pending.extend(self.elements(next).iter().rev());
            Some(next)
        })
    }

    pub fn contains(&self, whole: TermId, part: TermId) -> bool {
        whole == part
            || self.depth(whole) > self.depth(part) && self.subterms(whole).any(|own| own == part)
    }

    /// The distinct named variables of `term`, in order of appearance.
    pub fn list_variables(&self, term: TermId) -> Vec<TermId> {
        let root = Some(term).filter(|&term| self.has_variables(term));
        root.into_iter()
            .flat_map(|root| self.subterms(root))
            .filter(|own| own.kind() == Kind::Variable)
            .collect()
    }

    /// `term` with each outermost occurrence of `keys[i]` replaced by `values[i]`.
    pub fn substitute(&mut self, term: TermId, keys: &[TermId], values: &[TermId]) -> TermId {
        // The first of several equal keys applies. Rewritten compounds are added, since parts are shared.
        let mut replacements = keys.iter().copied().zip(values.iter().copied()).rev().collect();
        self.rewrite(term, &mut replacements)
    }

    fn rewrite(&mut self, term: TermId, replacements: &mut IdMap<TermId, TermId>) -> TermId {
        if let Some(&replacement) = replacements.get(&term) {
            return replacement;
        }
        if term.kind() != Kind::Compound {
            return term;
        }
        let mut elements = SmallVec::<TermId, 6>::from(self.elements(term));
        deep(|| {
            elements.iter_mut().for_each(|element| *element = self.rewrite(*element, replacements))
        });
        let rewritten = self.compound(&elements);
        replacements.insert(term, rewritten);
        rewritten
    }
}
