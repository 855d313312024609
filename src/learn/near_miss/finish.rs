//! From the shortest rule to the one that is kept, and the generalization behind it.

use crate::learn::clause::{Clause, Condition};
use crate::learn::example::Example;
use crate::learn::fact::{Entity, Fact};
use crate::learn::generalization::Generalization;
use crate::learn::represent::Hierarchy;
use crate::learn::subsume::{Matcher, Wanted};

/// Makes each condition as specific as the covered cases allow, and adds `different`. The variables
/// of `rule` are numbered without gaps.
pub(in crate::learn) fn finish(
    rule: Clause,
    hierarchy: &Hierarchy,
    positives: &[&Example],
) -> (Clause, Generalization) {
    let draft = generalize(&rule, positives);
    let is_narrower = |shared: &&Fact| rule.facts().any(|fact| hierarchy.implies(shared, fact));
    let narrower: Vec<_> = draft
        .likely(&draft.facts, 1.0)
        .filter(is_narrower)
        .cloned()
        .map(Condition::Holds)
        .collect();
    let mut rule = rule.tightened(&narrower, positives);
    let mut facts: Vec<&Fact> = rule.facts().collect();
    hierarchy.drop_implied(&mut facts);
    let facts: Vec<Fact> = facts.into_iter().cloned().collect();
    rule.conditions.retain(|condition| condition.fact().is_none_or(|fact| facts.contains(fact)));
    let distinctions = rule.distinctions(|variable| draft.entities[variable].is_value);
    let rule = rule.tightened(&distinctions, positives);
    let generalization = generalize(&rule, positives);
    (rule, generalization)
}

/// The generalization of the cases that the rule solves, with its variables as the mapping.
fn generalize(rule: &Clause, positives: &[&Example]) -> Generalization {
    let (mut matcher, mut generalization) = (Matcher::new(rule), Generalization::default());
    for case in positives {
        let solution = case.conclusions.iter().find_map(|conclusion| {
            let mut bindings = matcher.find(case, Wanted::This(conclusion))?.to_vec();
            for (variable, entity) in rule.head.entities().zip(conclusion.entities()) {
                bindings[variable].get_or_insert(entity);
            }
            bindings.into_iter().collect::<Option<Vec<Entity>>>()
        });
        if let Some(bindings) = solution {
            let known = bindings.len().min(generalization.entities.len());
            let counterparts: Vec<_> = (0..known).map(Some).collect();
            generalization.assimilate(&excerpt(case, rule, &bindings), &counterparts, &[]);
        }
    }
    generalization
}

/// What a case says of the entities in `bindings`, each numbered as its variable. Values that no
/// variable stands for come after those.
fn excerpt(case: &Example, rule: &Clause, bindings: &[Entity]) -> Example {
    let mut entities = bindings.to_vec();
    let mut facts: Vec<Fact> = rule.facts().cloned().collect();
    for fact in &case.facts {
        let is_bound = |entity| bindings.contains(&entity);
        if fact.entities().any(is_bound)
            && fact.entities().all(|e| is_bound(e) || case.things[e].is_value)
        {
            facts.push(fact.map(|entity| {
                entities.iter().position(|&known| known == entity).unwrap_or_else(|| {
                    entities.push(entity);
                    entities.len() - 1
                })
            }));
        }
    }
    let things = entities.iter().map(|&entity| case.things[entity]).collect();
    Example::new(case.name, things, facts, vec![rule.head.clone()])
}
