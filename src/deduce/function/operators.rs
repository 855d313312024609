//! The operators in expressions that are no registered functions.

use crate::deduce::program::Scope;
use crate::deduce::rule::{Pattern, is_rule_operator};
use crate::deduce::{FaultKind, Flow, Halt, Session};
use crate::store::Context;
use crate::term::{IdSet, Kind, TermId, known};

/// Lisp's arithmetic operators, and the functions that they are mistaken for.
const LISP_OPERATORS: [(&str, &str); 4] =
    [("+", "PlusFn"), ("-", "DifferenceFn"), ("*", "TimesFn"), ("/", "QuotientFn")];

/// Halts if `operator` is a function that has no handler.
pub(super) fn require_handler(session: &Session<'_>, scope: &Scope, operator: TermId) -> Flow {
    session
        .find_missing_function(scope, operator)
        .map_or(Ok(()), |missing| Err(Halt::Undefined(missing)))
}

/// Reports an operator, written where a value is expected, that is probably meant as a function.
#[inline]
pub(in crate::deduce) fn check_operator(
    session: &mut Session<'_>,
    scope: &Scope,
    expression: &Pattern,
) -> Flow {
    match expression.get_operator(&session.terms) {
        Some(operator) if !session.program.registry.names_function(operator) => {
            check_unknown(session, scope, operator)
        }
        _ => Ok(()),
    }
}

#[cold]
pub(super) fn check_unknown(session: &mut Session<'_>, scope: &Scope, operator: TermId) -> Flow {
    if operator == known::KAPPA || session.checked_operators.contains(&operator) {
        return Ok(());
    }
    require_handler(session, scope, operator)?;
    let Some(name) = session.terms.as_symbol(operator) else { return Ok(()) };
    let refuse = |intended: &str| {
        Err(Halt::fault(
            FaultKind::Evaluation,
            format!("`{name}` is not a function that can be evaluated; did you mean `{intended}`?"),
        ))
    };
    if let Some((_, intended)) = LISP_OPERATORS.iter().find(|(own, _)| *own == name) {
        return refuse(intended);
    }
    if !is_mentioned(session, operator) {
        let registry = &session.program.registry;
        let functions = registry.names().filter(|&(id, _)| registry.names_function(id));
        let names = functions.filter_map(|(id, _)| session.terms.as_symbol(id));
        let is_near = |other: &&str| {
            other.eq_ignore_ascii_case(name) || strsim::osa_distance(name, other) == 1
        };
        if let Some(intended) = names.filter(is_near).min() {
            return refuse(intended);
        }
        let warning =
            format!("unknown function `{name}`: no fact has it, so its term evaluates to itself");
        session.warnings.push(warning);
    }
    session.checked_operators.insert(operator);
    Ok(())
}

/// Whether a statement other than a rule has `operator`.
fn is_mentioned(session: &Session<'_>, operator: TermId) -> bool {
    let (store, terms) = (session.store, &session.terms);
    let scan = || {
        let is_typed = |predicate| {
            store.find(&Context::Anywhere, predicate, &[operator, TermId::NONE]).is_some()
        };
        let mut visited = IdSet::default();
        let mut has_operator = |&argument: &TermId| {
            argument == operator
                || argument.kind() == Kind::Compound
                    && visited.insert(argument)
                    && terms.contains(argument, operator)
        };
        is_typed(known::ISA)
            || store.statements_with(|own| !is_rule_operator(own.predicate)).any(|statement| {
                statement.predicate == operator || statement.arguments.iter().any(&mut has_operator)
            })
    };
    terms.is_frozen(operator) && session.program.cache_mention(operator, scan)
}
