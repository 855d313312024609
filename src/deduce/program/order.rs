//! The order in which backchaining runs a body.
//!
//! The start of the body whose bindings are known is ordered greedily: tests as soon as they can
//! run, then the call with the fewest expected answers. A goal that can be an error stays behind
//! all that were written before it. The rest of the body runs as written. The estimates know the
//! sizes of stated relations but not their skew, so the order is good rather than optimal.

use std::sync::Arc;

use super::catalog::Dependent;
use super::{Callee, Definition, FactSource, Scope};
use crate::deduce::frame::CallMode;
use crate::deduce::rule::{
    Clause, Goal, GoalKind, Pattern, Provenance, Schedule, Scheduled, Slots,
};
use crate::deduce::{Flow, Reads, Session};
use crate::term::{IdMap, TermId, known};

/// By clause id and call mode.
pub(in crate::deduce) type Plans = IdMap<(u64, CallMode), Arc<Plan>>;

pub(in crate::deduce) struct Plan {
    pub clause: Arc<Clause>,
    pub steps: Vec<Step>,
}

pub(in crate::deduce) struct Step {
    /// The goal's index in the body.
    pub goal: usize,
    /// Set if it is a call, or a control over one, that no clause answers.
    pub lookup: Option<FactSource>,
    /// Whether it is a built-in for which some microtheory states facts or rules.
    pub has_stated: bool,
    /// Whether it is a call that wraps its arguments, and may leave out those that were built for
    /// an earlier call. Calls then cannot grow for ever, as `(p (f ?x))` in a rule for `p` would.
    pub abstracts: bool,
    /// The slots that the written order leaves for this call to bind, and whose binding could add
    /// computed answers. A symbol has no computed links; any other value is left out of the call.
    pub generated_slots: Slots,
    /// If set, derivations that reach this step with the same values in these slots go on alike,
    /// so only the first needs to.
    pub live: Option<Box<[usize]>>,
}

/// Counting a goal's facts stops here.
const MOST_COUNTED: usize = 256;

impl Session<'_> {
    pub(in crate::deduce) fn plan(
        &mut self,
        scope: &Scope,
        clause: &Arc<Clause>,
        mode: CallMode,
    ) -> Flow<Arc<Plan>> {
        // A clause that is made for one query, or for a predicate that is not cached, goes with it.
        let lasts = match clause.provenance {
            Provenance::Query => false,
            _ => clause
                .head
                .iter()
                .filter_map(Pattern::as_const)
                .all(|term| self.terms.is_frozen(term)),
        };
        let key = (clause.id, mode);
        let found = match lasts {
            true => scope.catalog.read().plans.get(&clause.id).and_then(|plans| {
                plans.iter().find(|(mode, _)| *mode == key.1).map(|(_, plan)| plan.clone())
            }),
            false => self.plans.get(&scope.key).and_then(|plans| plans.get(&key)).cloned(),
        };
        if let Some(plan) = found {
            return Ok(plan);
        }
        let plan =
            Arc::new(Plan { clause: clause.clone(), steps: self.steps(scope, clause, &key.1)? });
        if lasts {
            let mut entries = scope.catalog.write();
            let plans = entries.plans.entry(clause.id).or_default();
            plans.push((key.1, plan.clone()));
            if plans.len() == 1 {
                entries.add_dependent(
                    Dependent::Plans(clause.id),
                    Callee::all_in(std::slice::from_ref(clause)),
                );
            }
            return Ok(plan);
        }
        self.plans.entry(scope.key).or_default().insert(key, plan.clone());
        Ok(plan)
    }

    fn steps(&mut self, scope: &Scope, clause: &Clause, mode: &CallMode) -> Flow<Vec<Step>> {
        let is_logic = clause.is_implication
            && clause
                .body
                .iter()
                .all(|goal| matches!(goal.kind, GoalKind::Call(_) | GoalKind::Builtin(_)));
        let mut goals = clause
            .body
            .iter()
            .map(|goal| self.weigh(scope, goal, is_logic))
            .collect::<Flow<Vec<_>>>()?;
        let build_step = |goal: usize, weight: &Weight| Step {
            goal,
            lookup: weight.lookup,
            has_stated: weight.has_stated,
            abstracts: weight.abstracts,
            generated_slots: weight.generated_slots.clone(),
            live: None,
        };
        if goals.len() <= 1 || clause.keeps_order || mode.has_partial_values && !is_logic {
            return Ok(goals
                .iter()
                .enumerate()
                .map(|(goal, weight)| build_step(goal, weight))
                .collect());
        }
        let bound = &mode.ground;
        let index = |goal: &Goal| clause.body.element_offset(goal).expect("it is of this body");
        let Schedule { mut known, rest, .. } =
            Schedule::new(clause, bound, |goal| goals[index(goal)].is_steady);
        pin_sensitive_slots(clause, &mut goals, &mut known, bound);
        let ordered = order(clause, &goals, known, bound);
        let planned = ordered.len();
        let mut steps: Vec<_> =
            ordered.into_iter().chain(rest).map(|goal| build_step(goal, &goals[goal])).collect();
        if !mode.has_partial_values {
            mark_projections(clause, &mut steps, planned, bound);
        }
        Ok(steps)
    }

    /// With `is_logic`, the goal is of an implication, whose order of goals means nothing.
    fn weigh(&mut self, scope: &Scope, goal: &Goal, is_logic: bool) -> Flow<Weight> {
        let mut weight = Weight {
            lookup: None,
            has_stated: false,
            sensitive_slots: Slots::default(),
            generated_slots: Slots::default(),
            accepts_early_bindings: false,
            abstracts: false,
            is_steady: false,
            is_guarded: true,
            size: usize::MAX,
        };
        let definition =
            Callee::of(goal).map(|callee| self.definition(scope, callee)).transpose()?;
        match (&goal.kind, definition) {
            (GoalKind::Call(_), Some(definition)) => {
                let traits = self.traits(scope, &definition)?;
                weight.lookup = definition.is_lookup().then_some(definition.facts);
                weight.sensitive_slots = definition.find_sensitive_slots(goal);
                (weight.is_steady, weight.is_guarded) = (traits.finite, traits.can_fail);
                let wraps = weight.lookup.is_none()
                    && !definition.has_computed_answers
                    && goal.arguments().iter().any(Pattern::is_list);
                if traits.is_binding_sensitive && traits.needs_no_inputs {
                    (weight.is_steady, weight.is_guarded) = (true, !is_logic);
                    weight.abstracts = wraps && is_logic;
                    let is_passed = |argument: &&Pattern| !(weight.abstracts && argument.is_list());
                    weight.sensitive_slots = Slots::of(
                        traits.sensitive_arguments.select(goal.arguments()).filter(is_passed),
                    );
                    // No other evaluator runs this clause, and further answers of an implication hold too.
                    weight.accepts_early_bindings = is_logic;
                } else if !traits.finite
                    && (wraps || is_logic)
                    && self.may_abstract(scope.key, definition.callee)?
                {
                    (weight.is_steady, weight.is_guarded) = (is_logic, !is_logic);
                    weight.abstracts = wraps;
                }
                weight.abstracts |= wraps && traits.finite;
                if weight.lookup.is_some() {
                    weight.size = self.count_facts(scope, &definition, goal, MOST_COUNTED);
                } else if goal.arguments().iter().any(|argument| argument.as_const().is_some()) {
                    weight.size = MOST_COUNTED;
                }
            }
            (GoalKind::Builtin(predicate), Some(stated)) => {
                weight.has_stated = !stated.is_empty() && predicate.defers_to_stated();
                weight.is_steady = predicate.reads == Reads::Arguments
                    && (!weight.has_stated || is_logic && !predicate.is_replaceable);
                weight.is_guarded = predicate.can_fail;
            }
            (GoalKind::Unify { .. }, _) => weight.is_guarded = false,
            (GoalKind::Sub(sub), _) => {
                if let Some(callee) = sub
                    .only_goal()
                    .filter(|g| matches!(g.kind, GoalKind::Call(_)))
                    .and_then(Callee::of)
                {
                    let traits = self.traits_of(scope, callee)?;
                    let definition = self.definition(scope, callee)?;
                    weight.lookup = definition.is_lookup().then_some(definition.facts);
                    weight.is_guarded = !traits.finite || traits.can_fail || sub.control.can_fail();
                }
            }
            _ => {}
        }
        Ok(weight)
    }

    /// How many facts agree with the constants of a call: exactly if below `most`, else a guess.
    pub(in crate::deduce) fn count_facts(
        &self,
        scope: &Scope,
        definition: &Definition,
        goal: &Goal,
        most: usize,
    ) -> usize {
        let pattern: Vec<_> =
            goal.atom.iter().map(|a| a.as_const().unwrap_or(TermId::NONE)).collect();
        self.estimate_facts(scope, definition.facts, &pattern, most)
    }
}

/// A sensitive slot that the written order binds stays bound. One that it does not may be bound
/// early only if the call can leave its value out again.
fn pin_sensitive_slots(
    clause: &Clause,
    weights: &mut [Weight],
    schedule: &mut [Scheduled],
    bound: &Slots,
) {
    let (mut bound, mut pinned) = (bound.clone(), Slots::default());
    for scheduled in schedule {
        let (goal, weight) = (&clause.body[scheduled.goal], &mut weights[scheduled.goal]);
        scheduled.needs.add(&weight.sensitive_slots.within(&bound));
        scheduled.needs.add(&goal.slots.within(&pinned));
        let generated = if weight.accepts_early_bindings {
            Slots::default()
        } else {
            weight.sensitive_slots.without(&bound)
        };
        let is_plain = |argument: &Pattern| !argument.is_list();
        if goal.atom.iter().all(is_plain) && goal.atom[0].as_const() != Some(known::DISJOINT_WITH) {
            weight.generated_slots = generated;
        } else {
            pinned.add(&generated);
        }
        bound.add(&scheduled.binds);
    }
}

/// What the planner knows of a goal.
struct Weight {
    abstracts: bool,
    lookup: Option<FactSource>,
    has_stated: bool,
    /// The slots whose being bound or not can change its answers.
    sensitive_slots: Slots,
    generated_slots: Slots,
    /// Whether a sensitive slot may be bound where the written order leaves it unbound.
    accepts_early_bindings: bool,
    is_steady: bool,
    is_guarded: bool,
    /// The answers to expect with no variable bound.
    size: usize,
}

fn order(
    clause: &Clause,
    weights: &[Weight],
    mut pending: Vec<Scheduled>,
    bound: &Slots,
) -> Vec<usize> {
    let mut bound = bound.clone();
    let mut ordered = Vec::new();
    while !pending.is_empty() {
        let cost = |at: usize| {
            let (placed, goal) = (&pending[at], &clause.body[pending[at].goal]);
            let weight = &weights[placed.goal];
            let derived = usize::from(weight.lookup.is_none());
            match goal.kind {
                _ if weight.is_guarded && at > 0 || !placed.needs.is_subset(&bound) => None,
                GoalKind::Call(_) if goal.slots.is_subset(&bound) => Some((1, derived)),
                GoalKind::Call(_) if goal.slots.meets(&bound) => {
                    // Relations tend to lead from their first argument to few others.
                    let is_backward =
                        goal.arguments().first().is_some_and(|first| !first.is_within(&bound));
                    Some((2, 2 * derived + usize::from(is_backward)))
                }
                GoalKind::Call(_) => Some((3, weight.size)),
                _ => Some((0, 0)),
            }
        };
        let runnable = (0..pending.len()).filter_map(|at| Some((cost(at)?, at)));
        let (_, best) = runnable.min().expect("the first goal of a schedule can run");
        let placed = pending.remove(best);
        bound.add(&placed.binds);
        ordered.push(placed.goal);
    }
    ordered
}

/// Marks the planned calls at which a variable has gone out of use. Without this, a body of
/// independent parts takes the product of their times rather than the sum.
fn mark_projections(clause: &Clause, steps: &mut [Step], planned: usize, given: &Slots) {
    let mut needed = vec![Slots::of(&clause.head); steps.len() + 1];
    for at in (0..steps.len()).rev() {
        needed[at] = needed[at + 1].clone();
        needed[at].add(&clause.body[steps[at].goal].slots);
    }
    let (mut bound, mut carried) = (given.clone(), Slots::default());
    for (step, needed) in steps.iter_mut().zip(&needed).take(planned + 1) {
        let goal = &clause.body[step.goal];
        let generates = matches!(goal.kind, GoalKind::Call(_)) && !goal.slots.is_subset(&bound);
        if generates && !carried.is_subset(needed) {
            carried = carried.within(needed);
            step.live = Some(carried.iter().collect());
        }
        carried.add(&goal.outputs().without(&bound));
        bound.add(&goal.outputs());
    }
}
