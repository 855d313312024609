//! What loading says of a rule that will not do what its author expects.

use std::sync::Arc;

use super::defined::compile_defined;
use super::{Clause, Control, Goal, GoalKind, NotARule, Pattern, Schedule, Slots, compile_stated};
use crate::deduce::program::is_fire_function;
use crate::deduce::{MissingHandler, Operator, Registry};
use crate::store::{Statement, is_defining};
use crate::term::{Terms, known};

/// A message and perhaps a hint.
pub(crate) type Warning = (String, Option<String>);

/// The warnings for a statement whose predicate is a rule operator, or that is part of a definition.
pub(crate) fn rule_warnings(
    statement: Statement<'_>,
    terms: &Terms,
    registry: &Registry,
) -> Vec<Warning> {
    if is_defining(terms, statement.predicate) {
        let mut fork = terms.fork();
        let formula: Vec<_> =
            statement.formula().iter().map(|&id| fork.import(terms, id)).collect();
        let statement = Statement { predicate: formula[0], arguments: &formula[1..], ..statement };
        return match compile_defined(&[statement], &mut fork, registry) {
            Ok(clauses) => clause_warnings(&clauses, &fork, registry),
            Err(why) => vec![(format!("this definition is ignored: {why}"), None)],
        };
    }
    match compile_stated(statement, terms, registry) {
        Ok(clauses) => clause_warnings(&clauses, terms, registry),
        Err(NotARule::Malformed(why)) => vec![(format!("this rule is ignored: {why}"), None)],
        Err(NotARule::NotHorn) => Vec::new(),
    }
}

fn clause_warnings(clauses: &[Arc<Clause>], terms: &Terms, registry: &Registry) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for clause in clauses {
        for goal in &clause.body {
            goal.each_goal(&mut |goal| {
                warnings.extend(miscounted(goal, terms, registry));
                warnings.extend(find_missing_handler(goal, terms, registry).map(|missing| {
                    (missing, Some("an answer that depends on this goal is undefined".to_owned()))
                }));
            });
        }
        warnings.extend(bound_too_late(clause, terms));
        if clause.head[0].as_const() == Some(known::GENL_MT) {
            warnings.push((
                "only stated `genlMt` links make one microtheory see another".to_owned(),
                None,
            ));
        }
    }
    let mut seen = std::collections::HashSet::new();
    warnings.retain(|warning| seen.insert(warning.0.clone()));
    warnings
}

/// The message for a handler that the goal needs and that no declaration could supply.
fn find_missing_handler(goal: &Goal, terms: &Terms, registry: &Registry) -> Option<String> {
    let mut pending: Vec<_> = match &goal.kind {
        GoalKind::Undefined(missing) => return Some(missing.to_string()),
        GoalKind::Builtin(predicate) => {
            let arguments = goal.arguments().iter().enumerate();
            arguments.filter(|(index, _)| predicate.evaluates(*index)).map(|(_, own)| own).collect()
        }
        _ => return None,
    };
    while let Some(expression) = pending.pop() {
        match (expression.get_operator(terms), expression) {
            (Some(operator), Pattern::List(elements)) if registry.names_function(operator) => {
                pending.extend(elements);
            }
            (Some(operator), _)
                if let Some(name) =
                    terms.as_symbol(operator).filter(|own| is_fire_function(own)) =>
            {
                return Some(MissingHandler::computed_by_fire(name.to_owned()).to_string());
            }
            _ => {}
        }
    }
    None
}

/// A control over goals with the wrong number of them, which makes it an ordinary predicate.
fn miscounted(goal: &Goal, terms: &Terms, registry: &Registry) -> Option<Warning> {
    let operator = goal.atom[0].as_const().filter(|_| matches!(goal.kind, GoalKind::Call(_)))?;
    let arity = (1..=3)
        .find(|&arity| matches!(registry.operator(operator, arity), Some(Operator::Special(_))))?;
    let given = goal.arguments().len();
    (arity != given && goal.arguments().iter().any(Pattern::is_list)).then(|| {
        let message = format!("`{}` takes {arity} argument(s), not {given}", terms.show(operator));
        (message, Some("several goals are written `(and ...)`".to_owned()))
    })
}

/// A variable that is local to a negation or an aggregate, although a later goal binds it.
fn bound_too_late(clause: &Clause, terms: &Terms) -> Option<Warning> {
    let schedule = Schedule::new(clause, &Slots::default(), |_| true);
    let (mut bound, mut waiting) = (schedule.bound, Vec::new());
    for (at, &index) in schedule.rest.iter().enumerate() {
        let goal = &clause.body[index];
        let is_closed = matches!(&goal.kind, GoalKind::Sub(sub)
            if matches!(sub.control, Control::Not { waits: false } | Control::Aggregate { .. }));
        let local = if is_closed {
            goal.slots.without(&bound).without(&goal.outputs())
        } else {
            Slots::default()
        };
        let later = schedule.rest[at + 1..].iter().map(|&later| &clause.body[later]);
        let later =
            later.filter(|later| matches!(later.kind, GoalKind::Call(_) | GoalKind::Unify { .. }));
        // A waiting built-in binds when the goal that it waits for has run.
        let awaited = later.clone().filter_map(|later| {
            let waiter = waiting
                .iter()
                .find(|waiter: &&&Goal| waiter.slots.meets(&later.slots.without(&bound)))?;
            Some((later, waiter.slots.within(&local).iter().next()?))
        });
        let mut binders = later
            .filter_map(|later| Some((later, later.slots.within(&local).iter().next()?)))
            .chain(awaited);
        if let Some((binder, slot)) = binders.next() {
            let name = clause.show_slot(terms, slot);
            let show = |atom, renamed: &str| {
                let written = |other| {
                    if other == slot {
                        renamed.to_owned()
                    } else {
                        match clause.names[other] {
                            crate::term::TermId::NONE => "...".to_owned(),
                            _ => clause.show_slot(terms, other),
                        }
                    }
                };
                super::pattern::show(terms, atom, &written)
            };
            let (closed, binder) = (show(&goal.atom, &name), show(&binder.atom, &name));
            let message = format!(
                "{name} is not bound yet in {closed}, so there it stands for anything at all"
            );
            let renamed = show(&goal.atom, &format!("?any-{}", &name[1..]));
            let hint = format!(
                "to mean the {name} of {binder}, write: {binder} {closed}\nto mean anything at all, write: {renamed} {binder}"
            );
            return Some((message, Some(hint)));
        }
        // A built-in that is still waiting binds nothing yet.
        if !matches!(goal.kind, GoalKind::Builtin(_))
            || super::schedule::inputs(goal, &bound).is_some()
        {
            bound.add(&goal.outputs());
        } else {
            waiting.push(goal);
        }
    }
    None
}
