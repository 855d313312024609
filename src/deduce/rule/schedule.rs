//! What a body means: its goals from left to right, each built-in waiting for its inputs.
//!
//! The planners start from this order, and may depart from it only where no answer can change.

use super::{Clause, Control, Goal, GoalKind, Pattern, Slots};
use crate::term::deep;

/// A goal in its place.
pub(crate) struct Scheduled {
    /// Its index in the body.
    pub goal: usize,
    /// The slots that must be bound for it to mean what it means there.
    pub needs: Slots,
    /// The slots that it binds.
    pub binds: Slots,
}

/// The start of a body, as far as its bindings can be told without running it.
pub(crate) struct Schedule {
    pub known: Vec<Scheduled>,
    /// The other goals, as written.
    pub rest: Vec<usize>,
    /// The slots that are bound after `known`.
    pub bound: Slots,
}

impl Schedule {
    /// `is_steady` says whether a call, built-in or enclosed formula binds all its arguments, and gives the same
    /// answers however many of them were bound already. The first that does not ends `known`.
    pub fn new(
        clause: &Clause,
        bound: &Slots,
        mut is_steady: impl FnMut(&Goal) -> bool,
    ) -> Schedule {
        let mut schedule = Schedule { known: Vec::new(), rest: Vec::new(), bound: bound.clone() };
        let mut shared = Slots::of(&clause.head);
        clause.body.iter().for_each(|goal| shared.add(&goal.outputs()));
        let mut written = 0..clause.body.len();
        loop {
            let ready = |&at: &usize| inputs(&clause.body[at], &schedule.bound).is_some();
            let index = match schedule.rest.iter().position(ready) {
                Some(waiting) => schedule.rest.remove(waiting),
                None => match written.next() {
                    Some(next) if ready(&next) => next,
                    Some(next) => {
                        schedule.rest.push(next);
                        continue;
                    }
                    None => return schedule,
                },
            };
            let goal = &clause.body[index];
            match place(goal, &schedule.bound, &shared, &mut is_steady) {
                Some(needs) => {
                    let binds = goal.outputs();
                    schedule.bound.add(&binds);
                    schedule.known.push(Scheduled { goal: index, needs, binds });
                }
                None => {
                    schedule.rest.push(index);
                    schedule.rest.sort_unstable();
                    schedule.rest.extend(written);
                    return schedule;
                }
            }
        }
    }
}

impl Goal {
    /// Whether it can run with the slots `bound`, rather than wait for inputs.
    pub fn is_ready(&self, bound: &Slots) -> bool {
        match self.kind {
            GoalKind::Unify { .. } => self.arguments().iter().any(|side| side.is_within(bound)),
            _ => inputs(self, bound).is_some(),
        }
    }
}

/// The inputs of a goal, unless it is still waiting for them.
pub(super) fn inputs(goal: &Goal, bound: &Slots) -> Option<Slots> {
    match &goal.kind {
        GoalKind::Builtin(predicate) => {
            let arguments = goal.arguments();
            let mode = predicate.mode(arguments.len(), |at| arguments[at].is_within(bound))?;
            let chosen = arguments.iter().enumerate().filter(|(at, _)| mode.has(*at));
            Some(Slots::of(chosen.map(|(_, argument)| argument)))
        }
        GoalKind::Effect { .. } => goal.slots.is_subset(bound).then(|| goal.slots.clone()),
        GoalKind::Sub(sub) => {
            let mut tests = sub.tests();
            deep(|| tests.all(|test| inputs(test, bound).is_some())).then(Slots::default)
        }
        _ => Some(Slots::default()),
    }
}

/// What a ready goal needs, or `None` if what follows it cannot be told.
/// `shared` are the slots that the caller or some goal may bind.
fn place(
    goal: &Goal,
    bound: &Slots,
    shared: &Slots,
    is_steady: &mut impl FnMut(&Goal) -> bool,
) -> Option<Slots> {
    match &goal.kind {
        GoalKind::Call(_) | GoalKind::Builtin(_) if is_steady(goal) => inputs(goal, bound),
        GoalKind::Unify { one_way } => {
            let sides: &[Pattern] = &goal.arguments()[usize::from(*one_way)..];
            sides.iter().find(|side| side.is_within(bound)).map(|side| Slots::of([side]))
        }
        GoalKind::Sub(sub) => match sub.control {
            Control::Not { .. } | Control::Exists | Control::Aggregate { .. } => {
                let local = goal.slots.without(bound).without(&goal.outputs());
                (!local.meets(shared)).then(|| goal.slots.within(bound))
            }
            Control::In { ref microtheory, .. } if !microtheory.is_within(bound) => None,
            Control::First(_) => None,
            _ => is_steady(goal).then(Slots::default),
        },
        _ => None,
    }
}
