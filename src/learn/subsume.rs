//! Whether a clause fires on one case, by backtracking with conflict-directed backjumping.
//!
//! Learning asks this millions of times about small cases, with no rules to chain through, so it
//! does not go through `deduce`. The tests check that the two agree.

use std::ops::Range;

use smallvec::SmallVec;

use super::clause::{Clause, Condition, Threshold, Variable};
use super::example::Example;
use super::fact::{Entity, Fact};
use crate::term::deep;

/// After trying this many facts on one case, a clause counts as not firing there.
const TRIES: usize = 200_000;

/// A set of steps. All from the 64th on share the top bit.
type Steps = u64;

fn bit(step: usize) -> Steps {
    1 << step.min(63)
}

struct Step<'a> {
    condition: &'a Condition,
    /// For each argument, whether this step binds it.
    binds: SmallVec<bool, 8>,
    /// The steps that bound the other arguments.
    inputs: Steps,
    /// Where the case at hand has the facts of its relation.
    run: Range<usize>,
}

/// Which of a clause's conclusions are sought.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    This(&'a Fact),
    /// Any that the case does not state.
    Unstated,
}

pub(super) struct Matcher<'a> {
    clause: &'a Clause,
    steps: Vec<Step<'a>>,
    /// The step before which the head is complete, and the steps that complete it.
    head_at: usize,
    head_inputs: Steps,
    /// `None` for a constant that only the head mentions.
    bindings: Vec<Option<Entity>>,
    tries: usize,
    /// A threshold that, for now, admits only what lies beyond this number.
    beyond: Option<(Threshold, f64)>,
}

impl<'a> Matcher<'a> {
    pub fn new(clause: &'a Clause) -> Matcher<'a> {
        let mut binder: Vec<Option<usize>> = vec![None; clause.width()];
        let mut steps = Vec::with_capacity(clause.conditions.len());
        for condition in clause.ordered() {
            let (at, variables) = (steps.len(), condition.variables());
            if condition.fact().is_none() && variables.iter().any(|&v| binder[v].is_none()) {
                continue;
            }
            let inputs = variables.iter().filter_map(|&v| binder[v]).fold(0, |all, s| all | bit(s));
            let mut bind = |v: Variable| binder[v].is_none() && binder[v].replace(at).is_none();
            let binds = variables.iter().map(|&v| bind(v)).collect();
            steps.push(Step { condition, binds, inputs, run: 0..0 });
        }
        let head_binders = clause.head.entities().filter_map(|v| binder[v]);
        Matcher {
            clause,
            steps,
            head_at: head_binders.clone().max().map_or(0, |last| last + 1),
            head_inputs: head_binders.fold(0, |all, step| all | bit(step)),
            bindings: vec![None; binder.len()],
            tries: 0,
            beyond: None,
        }
    }

    /// The entity for each variable, in the first way that the clause gives what is wanted.
    pub fn find(&mut self, case: &Example, wanted: Wanted<'_>) -> Option<&[Option<Entity>]> {
        for step in &mut self.steps {
            if let Some(fact) = step.condition.fact() {
                step.run = case.run(fact.relation)?;
            }
        }
        self.tries = 0;
        self.solve(0, case, wanted).is_ok().then_some(&self.bindings)
    }

    pub fn gives(&mut self, case: &Example, conclusion: &Fact) -> bool {
        self.find(case, Wanted::This(conclusion)).is_some()
    }

    /// Whether the clause gives one of the conclusions that the case states.
    pub fn solves(&mut self, case: &Example) -> bool {
        case.conclusions.iter().any(|conclusion| self.gives(case, conclusion))
    }

    /// Whether the clause gives a conclusion that the case does not state.
    pub fn errs(&mut self, case: &Example) -> bool {
        self.find(case, Wanted::Unstated).is_some()
    }

    /// The furthest that the variable under the `open` threshold goes to its side while the clause
    /// gives what is wanted, times the side's sign.
    pub fn extreme(&mut self, case: &Example, wanted: Wanted<'_>, open: Threshold) -> Option<f64> {
        let variable = self.clause.conditions.iter().find_map(|condition| match *condition {
            Condition::Within(variable, threshold) if threshold == open => Some(variable),
            _ => None,
        })?;
        let mut furthest = None;
        while let Some(entity) = self.find(case, wanted).and_then(|bindings| bindings[variable]) {
            let number = open.side.sign() * case.things[entity].number;
            (furthest, self.beyond) = (Some(number), Some((open, number)));
        }
        self.beyond = None;
        furthest
    }

    /// On failure, gives the earlier steps whose choices were to blame.
    fn solve(&mut self, at: usize, case: &Example, wanted: Wanted<'_>) -> Result<(), Steps> {
        if at == self.head_at && !self.is_wanted(case, wanted) {
            return Err(self.head_inputs);
        }
        let Some(step) = self.steps.get(at) else { return Ok(()) };
        let (condition, mut blamed) = (step.condition, step.inputs);
        let Some(pattern) = condition.fact() else {
            return if self.passes(condition, case) {
                self.next(at, case, wanted)
            } else {
                Err(blamed)
            };
        };
        let subject = pattern.arguments.first().filter(|_| !step.binds[0]);
        for fact in case.narrow(step.run.clone(), subject.and_then(|&v| self.bindings[v])) {
            self.tries += 1;
            if self.tries > TRIES {
                return Err(0);
            }
            if self.unify(at, pattern, fact, case) {
                match self.next(at, case, wanted) {
                    Err(culprits) if culprits & bit(at) != 0 => blamed |= culprits,
                    settled => return settled,
                }
            }
        }
        Err(if at > 63 { blamed } else { blamed & !bit(at) })
    }

    fn next(&mut self, at: usize, case: &Example, wanted: Wanted<'_>) -> Result<(), Steps> {
        match at % 32 {
            31 => deep(|| self.solve(at + 1, case, wanted)),
            _ => self.solve(at + 1, case, wanted),
        }
    }

    fn unify(&mut self, at: usize, pattern: &Fact, fact: &Fact, case: &Example) -> bool {
        let places = pattern.entities().zip(fact.entities()).zip(&self.steps[at].binds);
        for ((variable, entity), &binds) in places {
            if binds {
                self.bindings[variable] = Some(entity);
            } else if self.bindings[variable].is_none_or(|bound| !case.same(bound, entity)) {
                return false;
            }
        }
        true
    }

    fn passes(&self, test: &Condition, case: &Example) -> bool {
        let thing =
            |v: Variable| &case.things[self.bindings[v].expect("tests follow their inputs")];
        match *test {
            Condition::Holds(_) => unreachable!("a fact is no test"),
            Condition::Is(a, constant) => thing(a).term == constant.term,
            Condition::Same(a, b) => thing(a).term == thing(b).term,
            Condition::Different(a, b) => thing(a).term != thing(b).term,
            Condition::Within(a, threshold) => match self.beyond {
                Some((open, passed)) if open == threshold => {
                    open.side.sign() * thing(a).number > passed
                }
                _ => threshold.admits(thing(a).number),
            },
        }
    }

    fn is_wanted(&self, case: &Example, wanted: Wanted<'_>) -> bool {
        match wanted {
            Wanted::This(conclusion) => self.concludes(case, conclusion),
            Wanted::Unstated => !case.conclusions.iter().any(|stated| self.concludes(case, stated)),
        }
    }

    fn concludes(&self, case: &Example, conclusion: &Fact) -> bool {
        let agrees = |(variable, entity): (Variable, Entity)| match self.bindings[variable] {
            Some(bound) => case.same(bound, entity),
            None => {
                self.clause.constant(variable).is_none_or(|c| c.term == case.things[entity].term)
            }
        };
        let head = &self.clause.head;
        head.relation == conclusion.relation
            && head.entities().zip(conclusion.entities()).all(agrees)
    }
}
