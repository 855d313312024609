//! What makes a learned rule safe to use anywhere: linked variables, and `different`.

use super::clause::{Clause, Condition, Variable};
use super::example::Example;
use super::fact::Fact;
use super::subsume::Matcher;

impl Clause {
    /// The variables that facts tie to the head's first one, or else to the body's first.
    ///
    /// Constants link nothing, and values cannot, since each has only the fact that holds it. So a
    /// linked rule never joins the facts of two cases that have no entity in common.
    pub(super) fn linked_variables(&self) -> Vec<bool> {
        let is_free = |&v: &Variable| self.constant(v).is_none();
        let mut linked = vec![false; self.width()];
        let mut in_order = self.head.entities().chain(self.facts().flat_map(Fact::entities));
        let Some(root) = in_order.find(is_free) else { return linked };
        linked[root] = true;
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for fact in self.facts().filter(|fact| fact.arguments.len() > 1) {
                if fact.entities().any(|v| linked[v]) {
                    for variable in fact.entities() {
                        if !linked[variable] && is_free(&variable) {
                            (linked[variable], has_changed) = (true, true);
                        }
                    }
                }
            }
        }
        linked
    }

    /// The clause without its unlinked conditions, if that still binds and links the head.
    pub(super) fn linked(&self) -> Option<Clause> {
        let linked = self.linked_variables();
        let is_ground = |fact: &Fact| fact.entities().all(|v| self.constant(v).is_some());
        let stays = |fact: &Fact| {
            fact.entities().any(|v| linked[v]) || is_ground(&self.head) && is_ground(fact)
        };
        let mut kept = self.clone();
        kept.conditions.retain(|condition| condition.fact().is_none_or(stays));
        let is_used = |v| {
            self.head.arguments.contains(&v)
                || self.facts().any(|f| f.arguments.contains(&v) && stays(f))
        };
        kept.conditions.retain(|condition| condition.variables().into_iter().all(is_used));
        let links_head = self.head.entities().all(|v| linked[v] || self.constant(v).is_some());
        (links_head && kept.binds_head() && kept.facts().next().is_some()).then_some(kept)
    }

    /// `different` for each pair of variables that stand for entities and do not have it yet.
    pub(super) fn distinctions(&self, is_value: impl Fn(Variable) -> bool) -> Vec<Condition> {
        let is_entity = |&v: &Variable| self.binds(v) && self.constant(v).is_none() && !is_value(v);
        let entities: Vec<Variable> = (0..self.width()).filter(is_entity).collect();
        let pairs = (0..entities.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let all = pairs.map(|(a, b)| Condition::different(entities[a], entities[b]));
        all.filter(|condition| !self.conditions.contains(condition)).collect()
    }

    /// Adds those of `extra` that lose no conclusion which the clause gives in these cases.
    pub(super) fn tightened(self, extra: &[Condition], cases: &[&Example]) -> Clause {
        let mut matcher = Matcher::new(&self);
        let stated = cases.iter().flat_map(|&case| case.conclusions.iter().map(move |c| (case, c)));
        let given: Vec<_> = stated.filter(|&(case, c)| matcher.gives(case, c)).collect();
        drop(matcher);
        // Nearly all are harmless, so they are tried together and halved on failure.
        let (mut clause, mut pending) = (self, vec![extra]);
        while let Some(group) = pending.pop() {
            let tighter = clause.with(group.iter().cloned());
            let mut matcher = Matcher::new(&tighter);
            if given.iter().all(|&(case, conclusion)| matcher.gives(case, conclusion)) {
                drop(matcher);
                clause = tighter;
            } else if group.len() > 1 {
                let (first, second) = group.split_at(group.len() / 2);
                pending.extend([second, first]);
            }
        }
        clause
    }
}
