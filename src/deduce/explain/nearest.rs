//! The fact that comes nearest to a goal that has no answer.

use crate::deduce::Session;
use crate::deduce::program::{FactSource, Scope};
use crate::taxonomy::{Direction, Relation};
use crate::term::{IdMap, TermId};

impl Session<'_> {
    /// A fact that differs from `call` in one ground argument and agrees in another.
    pub(super) fn find_nearest_fact(
        &self,
        scope: &Scope,
        source: FactSource,
        call: &[TermId],
    ) -> Option<Vec<TermId>> {
        let pattern = self.lookup_pattern(&call[1..]);
        let ground_indexes: Vec<_> =
            (0..pattern.len()).filter(|&index| pattern[index] != TermId::NONE).collect();
        if ground_indexes.len() < 2 {
            return None;
        }
        match source {
            FactSource::None => None,
            FactSource::Taxonomy(extent) => {
                let second = self.find_nearest_link(scope, extent.relation, [call[1], call[2]])?;
                Some(vec![call[0], call[1], second])
            }
            // Later arguments tend to be values, and earlier ones subjects.
            FactSource::Stated => ground_indexes.into_iter().rev().find_map(|index| {
                let (mut relaxed, mut nearest) = (pattern.clone(), None::<&[TermId]>);
                relaxed[index] = TermId::NONE;
                self.store.for_each(&scope.context, call[0], &relaxed, |fact| {
                    if nearest
                        .is_none_or(|other| self.terms.compare_rows(fact.arguments, other).is_lt())
                    {
                        nearest = Some(fact.arguments);
                    }
                });
                Some([&call[..1], nearest?].concat())
            }),
        }
    }

    /// Of the links from `first`, the target with the shortest path to a generalization of `second`.
    fn find_nearest_link(
        &self,
        scope: &Scope,
        relation: Relation,
        [first, second]: [TermId; 2],
    ) -> Option<TermId> {
        let view = self.view(scope);
        let hierarchy = if relation == Relation::GenlPreds { relation } else { Relation::Genls };
        let distances: IdMap<_, _> = view.list_ancestors(hierarchy, second).into_iter().collect();
        let measure_distance = |&target: &TermId| {
            let ancestors = view.list_ancestors(hierarchy, target).into_iter();
            let paths =
                ancestors.filter_map(|(common, distance)| Some(distance + distances.get(&common)?));
            paths.min().unwrap_or(usize::MAX)
        };
        view.list_neighbors(relation, Direction::Up, first).into_iter().min_by_key(measure_distance)
    }
}
