//! What one mapping finds in common between two positive cases. Rules are subsets of these.

use std::collections::VecDeque;

use crate::learn::clause::{Clause, Condition, Variable};
use crate::learn::example::Example;
use crate::learn::fact::{Entity, Fact, Keyed, Relation};
use crate::learn::represent::Hierarchy;
use crate::term::{IdMap, IdSet, Terms};

/// Its variables are the entities of the base.
pub(super) struct Overlap<'a> {
    base: &'a Example,
    hierarchy: &'a Hierarchy,
    /// The head, with the constants that only it mentions.
    bare: Clause,
    /// The most general first, since a link should ask for no more than it must.
    facts: Vec<&'a Fact>,
    /// For each variable, the positions of the facts that mention it.
    mentions: Vec<Vec<usize>>,
    /// The constants and equalities that hold in both cases.
    tests: Vec<Condition>,
    /// The variables that are numbers in both.
    pub numbers: Vec<Variable>,
}

impl<'a> Overlap<'a> {
    /// `None` if the conclusions differ in something that no shared fact mentions.
    pub fn new(
        terms: &Terms,
        hierarchy: &'a Hierarchy,
        equivalence_classes: &IdMap<Relation, usize>,
        (base, head): (&'a Example, &Fact),
        target: &Example,
        counterparts: &[Option<Entity>],
    ) -> Option<Overlap<'a>> {
        let is_shared =
            |fact: &&Fact| fact.try_map(|e| counterparts[e]).is_some_and(|f| target.has(&f));
        let mut facts: Vec<&Fact> = base.facts.iter().filter(is_shared).collect();
        facts.sort_by_key(|fact| hierarchy.above(fact.relation).len());
        let mut seen = IdSet::default();
        facts.retain(|&fact| seen.insert((equivalence_classes[&fact.relation], &fact.arguments)));
        let mut mentions = vec![Vec::new(); base.things.len()];
        for (at, fact) in facts.iter().enumerate() {
            fact.entities().for_each(|entity| mentions[entity].push(at));
        }
        let there = |v: Variable| counterparts[v].map(|entity| target.things[entity]);
        let constant = |v: Variable| {
            let term =
                there(v).map(|thing| thing.term).filter(|&term| term == base.things[v].term)?;
            Some(Condition::Is(v, Keyed::new(terms, term)))
        };
        let constants = head.entities().filter(|&v| mentions[v].is_empty()).map(constant);
        let bare = Clause { head: head.clone(), conditions: constants.collect::<Option<_>>()? };
        let variables: Vec<Variable> =
            (0..mentions.len()).filter(|&v| !mentions[v].is_empty()).collect();
        let mut tests: Vec<_> = variables.iter().filter_map(|&v| constant(v)).collect();
        for (at, &b) in variables.iter().enumerate().filter(|&(_, &b)| base.things[b].is_value) {
            let is_same = |&&a: &&Variable| {
                base.same(a, b) && there(a).map(|t| t.term) == there(b).map(|t| t.term)
            };
            tests.extend(variables[..at].iter().filter(is_same).map(|&a| Condition::same(a, b)));
        }
        let is_number = |&v: &Variable| {
            there(v).is_some_and(|t| !t.number.is_nan() && !base.things[v].number.is_nan())
        };
        let numbers = variables.into_iter().filter(is_number).collect();
        Some(Overlap { base, hierarchy, bare, facts, mentions, tests, numbers })
    }

    pub fn head(&self) -> &Fact {
        &self.bare.head
    }

    /// The most general fact that mentions the variable.
    pub fn holder(&self, variable: Variable) -> Option<Condition> {
        self.mentions[variable].first().map(|&at| Condition::Holds(self.facts[at].clone()))
    }

    pub fn is_value(&self, variable: Variable) -> bool {
        self.base.things[variable].is_value
    }

    /// The shared facts and tests that the clause does not already ask for.
    pub fn unused(&self, clause: &Clause) -> impl Iterator<Item = Condition> {
        let is_new = |fact: &&&Fact| {
            !clause.facts().any(|has| has == **fact || self.hierarchy.implies(has, fact))
        };
        let facts = self.facts.iter().filter(is_new).map(|&fact| Condition::Holds(fact.clone()));
        facts.chain(self.tests.iter().filter(|test| !clause.conditions.contains(test)).cloned())
    }

    /// Whether both are facts, and the hierarchy puts `general` above `specific`.
    pub fn implies(&self, specific: &Condition, general: &Condition) -> bool {
        specific.fact().zip(general.fact()).is_some_and(|(a, b)| self.hierarchy.implies(a, b))
    }

    /// Whether whatever satisfies `narrow` satisfies `wide`.
    pub fn entails(&self, narrow: &Clause, wide: &Clause) -> bool {
        let is_implied = |fact| narrow.facts().any(|has| self.hierarchy.implies(has, fact));
        wide.conditions
            .iter()
            .all(|c| narrow.conditions.contains(c) || c.fact().is_some_and(is_implied))
    }

    /// The clause of these conditions, and of the shortest chains of shared facts that link their
    /// variables and the head's. `None` if there are no such chains.
    pub fn clause(&self, kept: &[Condition]) -> Option<Clause> {
        let is_implied = |fact| {
            kept.iter().filter_map(Condition::fact).any(|has| self.hierarchy.implies(has, fact))
        };
        let mut clause =
            self.bare.with(kept.iter().filter(|c| !c.fact().is_some_and(is_implied)).cloned());
        loop {
            let linked = clause.linked_variables();
            let is_loose = |v: Variable| match linked[v] {
                false if clause.constant(v).is_some() => {
                    !self.mentions[v].is_empty() && !clause.binds(v)
                }
                is_linked => !is_linked || !clause.binds(v),
            };
            let mut loose: Vec<Variable> = Vec::new();
            clause.for_each_variable(|v| loose.extend(is_loose(v).then_some(v)));
            if loose.is_empty() {
                // Only a constant can leave a condition unlinked now.
                if clause.facts().next().is_some()
                    && !clause.conditions.iter().any(|c| matches!(c, Condition::Is(..)))
                {
                    return Some(clause);
                }
                return clause
                    .linked()
                    .filter(|linked| linked.conditions.len() == clause.conditions.len());
            }
            let chain = self.chain(&clause, &linked, &loose)?;
            clause.conditions.extend(chain.into_iter().map(|fact| Condition::Holds(fact.clone())));
        }
    }

    /// Breadth first, from the linked variables to the nearest loose one.
    fn chain(&self, clause: &Clause, linked: &[bool], loose: &[Variable]) -> Option<Vec<&'a Fact>> {
        let mut queue: VecDeque<Variable> = (0..linked.len()).filter(|&v| linked[v]).collect();
        let mut reached_by: Vec<Option<(usize, Variable)>> = vec![None; self.mentions.len()];
        let is_linked = |v: Variable| linked.get(v).is_some_and(|&is| is);
        while let Some(from) = queue.pop_front() {
            for &at in &self.mentions[from] {
                for to in self.facts[at].entities().filter(|&to| !is_linked(to)) {
                    if reached_by[to].is_some() {
                        continue;
                    }
                    reached_by[to] = Some((at, from));
                    if loose.contains(&to) {
                        let steps =
                            std::iter::successors(reached_by[to], |step| reached_by[step.1]);
                        return Some(steps.map(|step| self.facts[step.0]).collect());
                    }
                    queue.extend(Some(to).filter(|&to| clause.constant(to).is_none()));
                }
            }
        }
        // A lone variable needs no chain, only some fact to bind it.
        let lone = loose.iter().find(|&&v| !clause.binds(v) && clause.facts().next().is_none())?;
        let smallest =
            self.mentions[*lone].iter().map(|&at| self.facts[at]).min_by_key(|f| f.arguments.len());
        smallest.map(|fact| vec![fact])
    }
}
