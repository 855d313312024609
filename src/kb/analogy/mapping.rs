//! One mapping of a match, spelled as terms when asked.

use std::collections::HashSet;
use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::Match;
use crate::analogy::{self, Case, Role, skolem};
use crate::term::Term;

/// One-to-one correspondences between the items of two cases.
#[derive(Clone, Copy)]
pub struct Mapping<'a> {
    pub(in crate::kb) of: &'a Match,
    pub(in crate::kb) mapping: &'a analogy::Mapping,
}

/// What a score is divided by, in terms of the self-scores of the two cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Normalization {
    /// Their mean.
    #[default]
    Mean,
    /// That of the base.
    Base,
    /// That of the target.
    Target,
    /// The greater.
    Greater,
    /// Their harmonic mean, which gives the mean of `Base` and `Target`.
    HarmonicMean,
    /// Their geometric mean.
    GeometricMean,
}

/// A fact of one case, carried over to the other.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Inference {
    /// The fact. An entity `x` with no counterpart appears as `(AnalogySkolemFn x)`.
    pub fact: Term,
    /// The score of its mapped parts.
    pub support: f64,
    /// The share of its score that falls on the other parts, from 0 to 1.
    pub extrapolation: f64,
}

impl Mapping<'_> {
    /// The structural evaluation score, where two like expressions earn 0.0005 and pass eight times
    /// their score to each argument. It stops at `f64::MAX`; rankings and ratios do not.
    pub fn score(&self) -> f64 {
        self.mapping.score.value()
    }

    /// The score over the mean of the two self-scores, from 0 to 1.
    pub fn normalized(&self) -> f64 {
        self.mapping.normalized(&self.of.base, &self.of.target)
    }

    /// The score over some other measure of the two cases.
    pub fn normalized_by(&self, normalization: Normalization) -> f64 {
        let share = |case: &Case| self.mapping.score.share_of(case.self_score());
        let (base, target) = (share(&self.of.base), share(&self.of.target));
        match normalization {
            Normalization::Mean => self.normalized(),
            Normalization::Base => base,
            Normalization::Target => target,
            Normalization::Greater => base.min(target),
            Normalization::HarmonicMean => base.midpoint(target),
            Normalization::GeometricMean => (base * target).sqrt(),
        }
    }

    /// Each base entity that is mapped, with its counterpart.
    pub fn entities(&self) -> Vec<(Term, Term)> {
        self.pairs(Role::Entity)
    }

    /// Each base expression that is mapped, nested ones included, with its counterpart.
    pub fn expressions(&self) -> Vec<(Term, Term)> {
        self.pairs(Role::Expression)
    }

    /// Each base predicate or function that is mapped to another than itself, with that one.
    pub fn substitutions(&self) -> Vec<(Term, Term)> {
        let mut pairs = self.pairs(Role::Predicate);
        pairs.retain(|(base, target)| base != target);
        pairs
    }

    /// The candidate inferences about the target, best supported first. The target may already
    /// hold some of them.
    pub fn inferences(&self) -> Vec<Inference> {
        self.infer(self.mapping, (&self.of.base, &self.of.target))
    }

    /// The candidate inferences from the target about the base.
    pub fn reverse_inferences(&self) -> Vec<Inference> {
        self.infer(&self.mapping.reversed(), (&self.of.target, &self.of.base))
    }

    fn pairs(&self, role: Role) -> Vec<(Term, Term)> {
        let Match { terms, base, target, .. } = self.of;
        let mut terms = terms.fork();
        let spell = |(b, t)| (base.term(&mut terms, b), target.term(&mut terms, t));
        let mut pairs: Vec<_> = self.mapping.pairs(base, role).map(spell).collect();
        pairs.sort_unstable_by(|a, b| terms.compare(a.0, b.0));
        pairs.into_iter().map(|(b, t)| (terms.to_term(b), terms.to_term(t))).collect()
    }

    fn infer(&self, mapping: &analogy::Mapping, cases: (&Case, &Case)) -> Vec<Inference> {
        self.project(mapping, cases).into_iter().map(|(_, inference)| inference).collect()
    }

    /// Each inference with the fact that it carries over.
    pub(in crate::kb) fn project(
        &self,
        mapping: &analogy::Mapping,
        cases: (&Case, &Case),
    ) -> Vec<(analogy::ItemId, Inference)> {
        let mut terms = self.of.terms.fork();
        let mut found = mapping.inferences(cases.0, cases.1);
        found.retain(|inference| self.of.entity_support || inference.has_mapped_expression);
        found.sort_by_key(|inference| std::cmp::Reverse(inference.support));
        let mut seen = HashSet::new();
        let spell = |analogy::Inference { fact: source, support, extrapolation, .. }| {
            let fact = mapping.project(&mut terms, cases, source, &mut skolem);
            let support = support.value();
            seen.insert(fact)
                .then(|| (source, Inference { fact: terms.to_term(fact), support, extrapolation }))
        };
        found.into_iter().filter_map(spell).collect()
    }
}

impl fmt::Debug for Mapping<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = out.debug_struct("Mapping");
        out.field("score", &self.score())
            .field("entities", &self.entities())
            .finish_non_exhaustive()
    }
}

impl Serialize for Mapping<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut out = serializer.serialize_struct("Mapping", 8)?;
        out.serialize_field("score", &self.score())?;
        out.serialize_field("normalized", &self.normalized())?;
        out.serialize_field("base_normalized", &self.normalized_by(Normalization::Base))?;
        out.serialize_field("target_normalized", &self.normalized_by(Normalization::Target))?;
        out.serialize_field("entities", &self.entities())?;
        out.serialize_field("substitutions", &self.substitutions())?;
        out.serialize_field("expressions", &self.expressions())?;
        out.serialize_field("inferences", &self.inferences())?;
        out.end()
    }
}
