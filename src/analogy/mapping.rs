//! A mapping: one-to-one correspondences between two cases, and their score.

use super::network::{HypothesisId, Network};
use super::{Case, ItemId, Role, Score};

/// Its methods that take cases want the two that were matched, base first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mapping {
    pub score: Score,
    targets: Vec<ItemId>,
    bases: Vec<ItemId>,
    /// The pair at the top of each of its kernels.
    kernels: Vec<(ItemId, ItemId)>,
}

impl Mapping {
    pub(super) fn new(
        network: &Network,
        (base, target): (&Case, &Case),
        tops: impl Iterator<Item = HypothesisId>,
    ) -> Mapping {
        let mut targets = vec![ItemId::NONE; base.len()];
        let mut bases = vec![ItemId::NONE; target.len()];
        let (mut score, mut kernels) = (Score::ZERO, Vec::with_capacity(tops.size_hint().0));
        for top in tops {
            kernels.push((network[top].pair.base, network[top].pair.target));
            network.descend(top, &mut |id| {
                let (b, t) = (network[id].pair.base, network[id].pair.target);
                if targets[b.index()] != ItemId::NONE {
                    return false;
                }
                score += network[id].worth();
                for (b, t) in [(b, t), (base[b].functor, target[t].functor)] {
                    (targets[b.index()], bases[t.index()]) = (t, b);
                }
                true
            });
        }
        Mapping { score, targets, bases, kernels }
    }

    /// The counterpart of a base entity, expression or predicate.
    #[inline]
    pub fn target_of(&self, base: ItemId) -> Option<ItemId> {
        Some(self.targets[base.index()]).filter(|&id| id != ItemId::NONE)
    }

    /// The correspondences between items of one role, in the order of the base's ids.
    pub fn pairs(&self, base: &Case, role: Role) -> impl Iterator<Item = (ItemId, ItemId)> {
        base.with_role(role).filter_map(|id| Some((id, self.target_of(id)?)))
    }

    /// The pair at the top of each kernel.
    pub fn kernels(&self) -> &[(ItemId, ItemId)] {
        &self.kernels
    }

    /// The score over the mean of the two self-scores.
    pub fn normalized(&self, base: &Case, target: &Case) -> f64 {
        (self.score * 2.0).share_of(base.self_score() + target.self_score())
    }

    /// The same correspondences, from the target to the base.
    pub fn reversed(&self) -> Mapping {
        let kernels = self.kernels.iter().map(|&(base, target)| (target, base)).collect();
        let (targets, bases) = (self.bases.clone(), self.targets.clone());
        Mapping { score: self.score, targets, bases, kernels }
    }

    pub(super) fn has_same_pairs(&self, other: &Mapping) -> bool {
        self.targets == other.targets
    }
}
