//! Candidate inferences: what the base says and the mapping carries over to the target.

use super::score::{DIFFERENT, SAME, TRICKLE};
use super::{Case, ItemId, Mapping, Role, Score, Traits};
use crate::term::{TermId, Terms, deep};

/// A root of the base that is not mapped, but has a part that is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inference {
    /// [`Mapping::project`] gives the inferred fact.
    pub fact: ItemId,
    /// The score that trickles down within the fact to its mapped parts.
    pub support: Score,
    /// The share of the fact's score that falls on its other parts.
    pub extrapolation: f64,
    /// Whether an expression is among the mapped parts, and not only entities.
    pub has_mapped_expression: bool,
}

impl Mapping {
    /// The candidate inferences, in the order of the base's roots.
    pub fn inferences(&self, base: &Case, target: &Case) -> Vec<Inference> {
        let mut scorer =
            Scorer { mapping: self, base, target, received: vec![None; base.len()], parts: vec![] };
        let open = |&&fact: &&ItemId| {
            self.target_of(fact).is_none() && !base[fact].traits.has(Traits::UBIQUITOUS)
        };
        base.roots().iter().filter(open).filter_map(|&fact| scorer.inference(fact)).collect()
    }

    /// A base item in the target's terms. `unmapped` gives the stand-in for a base entity that has
    /// no counterpart: a [`skolem`], say, or the entity itself.
    pub fn project(
        &self,
        terms: &mut Terms,
        (base, target): (&Case, &Case),
        item: ItemId,
        unmapped: &mut impl FnMut(&mut Terms, TermId) -> TermId,
    ) -> TermId {
        match (self.target_of(item), base[item].role) {
            (Some(counterpart), _) => target.term(terms, counterpart),
            (None, Role::Entity) => unmapped(terms, base[item].name),
            (None, Role::Predicate) => base[item].name,
            (None, Role::Expression) => {
                let mut project = |part| self.project(terms, (base, target), part, unmapped);
                let predicate = project(base[item].functor);
                let arguments = deep(|| base.arguments(item).iter().map(|&a| project(a)).collect());
                base.spell(terms, item, predicate, arguments)
            }
        }
    }
}

/// `(AnalogySkolemFn entity)`: something in the target that is like this base entity.
pub(crate) fn skolem(terms: &mut Terms, entity: TermId) -> TermId {
    let function = terms.symbol("AnalogySkolemFn");
    terms.compound(&[function, entity])
}

struct Scorer<'a> {
    mapping: &'a Mapping,
    base: &'a Case,
    target: &'a Case,
    /// For each part of the fact at hand, the sum of its parents' scores.
    received: Vec<Option<Score>>,
    /// Those parts, each after its arguments.
    parts: Vec<ItemId>,
}

impl Scorer<'_> {
    fn inference(&mut self, fact: ItemId) -> Option<Inference> {
        self.collect(fact);
        let (mut support, mut novelty, mut has_mapped_expression) =
            (Score::ZERO, Score::ZERO, false);
        while let Some(part) = self.parts.pop() {
            let received = self.received[part.index()].take().unwrap_or_default();
            let score = received * TRICKLE + Score::units(self.local(part));
            for argument in self.base.distinct_arguments(part) {
                *self.received[argument.index()].get_or_insert_default() += score;
            }
            let is_mapped = self.mapping.target_of(part).is_some();
            *(if is_mapped { &mut support } else { &mut novelty }) += score;
            has_mapped_expression |= is_mapped && self.base[part].role == Role::Expression;
        }
        let extrapolation = novelty.share_of(novelty + support);
        (support > Score::ZERO).then_some(Inference {
            fact,
            support,
            extrapolation,
            has_mapped_expression,
        })
    }

    fn collect(&mut self, part: ItemId) {
        if self.received[part.index()].replace(Score::ZERO).is_none() {
            let arguments = self.base.arguments(part);
            if !arguments.is_empty() {
                deep(|| arguments.iter().for_each(|&argument| self.collect(argument)));
            }
            self.parts.push(part);
        }
    }

    fn local(&self, part: ItemId) -> f64 {
        let item = &self.base[part];
        let renamed =
            || self.mapping.target_of(part).is_some_and(|t| self.target[t].name != item.name);
        match item.role {
            Role::Expression if item.traits.has(Traits::FUNCTION) && renamed() => DIFFERENT,
            Role::Expression => SAME,
            _ => 0.0,
        }
    }
}
