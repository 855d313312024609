//! Training: labelled examples in, a pool and its rules out.

use super::clause::Clause;
use super::example::Example;
use super::generalization::Generalization;
use super::method::{Method, Recipe};
use super::pool::{Item, Pool};
use super::represent::Hierarchy;
use super::subsume::Matcher;
use super::workspace::Workspace;
use super::{near_miss, rrlg};
use crate::analogy::MatchError;
use crate::term::{IdSet, TermId};

pub(super) struct Model {
    /// Each generalization with its rules, whose variables are its entities.
    pub generalizations: Vec<(Item, Vec<Clause>)>,
    /// The positive cases that are in none.
    pub outliers: Vec<TermId>,
}

impl Model {
    /// `recipe` is settled. A method that takes one case at a time goes on from `start`.
    pub fn train(
        work: &mut Workspace<'_>,
        recipe: Recipe,
        hierarchy: &Hierarchy,
        cases: &[&Example],
        start: Vec<Generalization>,
    ) -> Result<Model, MatchError> {
        let positives: Vec<&Example> =
            cases.iter().copied().filter(|case| case.is_positive()).collect();
        let generalizations = match recipe.method {
            Method::NearMiss => {
                let rules = near_miss::learn(work, hierarchy, cases)?.into_iter();
                let finished = rules.map(|rule| near_miss::finish(rule, hierarchy, &positives));
                finished
                    .map(|(rule, of)| (Item::new(work, of, recipe.cutoff), vec![rule]))
                    .collect()
            }
            _ => assimilate(work, recipe, hierarchy, &positives, start)?,
        };
        let placed: IdSet<_> =
            generalizations.iter().flat_map(|g| &g.0.generalization.constituents).collect();
        let outliers =
            positives.iter().map(|case| case.name).filter(|name| !placed.contains(name)).collect();
        Ok(Model { generalizations, outliers })
    }

    pub fn matchers(&self) -> Vec<Matcher<'_>> {
        self.generalizations.iter().flat_map(|(_, rules)| rules).map(Matcher::new).collect()
    }
}

fn assimilate(
    work: &mut Workspace<'_>,
    recipe: Recipe,
    hierarchy: &Hierarchy,
    positives: &[&Example],
    start: Vec<Generalization>,
) -> Result<Vec<(Item, Vec<Clause>)>, MatchError> {
    let _span = tracing::info_span!("assimilate").entered();
    let mut pool = Pool::new(work, recipe.policy(), start);
    positives.iter().try_for_each(|case| pool.add(work, case))?;
    let with_rules = |item: Item| {
        let rules = match recipe.method.is_enriched() {
            true => rrlg::safe_rules(&work.terms, &item, hierarchy, recipe.cutoff, positives),
            false => rrlg::literal_rules(&work.terms, &item),
        };
        (item, rules)
    };
    Ok(pool.items.into_iter().filter(|item| !item.is_outlier()).map(with_rules).collect())
}
