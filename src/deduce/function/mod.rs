//! Evaluatable functions, and the evaluation of expressions.

mod aggregate;
mod arithmetic;
mod callable;
mod collections;
mod formulas;
mod numbers;
mod operators;
mod quantities;
mod sequences;
mod strings;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(super) use aggregate::aggregate;
pub(super) use arithmetic::Operation;
pub(super) use collections::{members, set_of};
pub(super) use operators::check_operator;
pub(super) use strings::text;

use super::frame::{Frame, Row};
use super::program::Scope;
use super::rule::{Pattern, Special};
use super::{Flow, Halt, Operator, Session};
use crate::term::{Kind, Number, TermId, Terms, deep, known};

type Body = dyn Fn(&mut Application<'_, '_>) -> Flow<TermId> + Send + Sync;

/// What a function's arguments are expected to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ArgumentKind {
    /// Values, so a compound term with an unknown operator is suspect.
    Values,
    /// Any terms, as the members of a list are.
    Members,
    /// Formulas. Only an application written in the rule is evaluated, never a variable's value.
    Formulas,
}

/// A function of its evaluated arguments.
pub(crate) struct Function {
    arity: RangeInclusive<usize>,
    /// Whether it can ask goals, as a function given `(FunctionToArg n predicate)` does.
    pub(super) can_ask: bool,
    /// What it does to two numbers, if it is arithmetic.
    pub(super) operation: Option<Operation>,
    /// Whether a host program's function of the same name replaces it.
    pub(crate) is_replaceable: bool,
    argument_kind: ArgumentKind,
    body: Box<Body>,
}

impl Function {
    pub fn new(
        arity: RangeInclusive<usize>,
        body: impl Fn(&mut Application<'_, '_>) -> Flow<TermId> + Send + Sync + 'static,
    ) -> Function {
        let argument_kind = ArgumentKind::Values;
        Function {
            arity,
            can_ask: false,
            operation: None,
            is_replaceable: false,
            argument_kind,
            body: Box::new(body),
        }
    }

    /// Accepts compound terms of any operator as arguments.
    pub fn accepting_terms(self) -> Function {
        Function { argument_kind: ArgumentKind::Members, ..self }
    }

    /// For a function whose value depends on stated facts.
    pub fn reading_store(self) -> Function {
        Function { can_ask: true, ..self }
    }

    pub fn replaceable(self) -> Function {
        Function { is_replaceable: true, ..self }
    }

    pub(super) fn takes_formulas(&self) -> bool {
        self.argument_kind == ArgumentKind::Formulas
    }
}

/// Any number of arguments.
const ANY: RangeInclusive<usize> = 0..=usize::MAX;

pub(super) fn standard() -> impl Iterator<Item = (&'static str, Function)> {
    let core = numbers::all().into_iter().chain(collections::all()).chain(strings::all());
    let library = [
        numbers::list_functions(),
        sequences::list_functions(),
        formulas::list_functions(),
        quantities::list_functions(),
        strings::list_functions(),
    ];
    core.chain(library.into_iter().flatten().map(|(name, function)| (name, function.replaceable())))
}

/// A function being applied.
pub(crate) struct Application<'s, 'a> {
    pub session: &'s mut Session<'a>,
    scope: &'s Arc<Scope>,
    operator: TermId,
    pub arguments: &'s [TermId],
}

impl Application<'_, '_> {
    pub fn terms(&mut self) -> &mut Terms {
        &mut self.session.terms
    }

    /// The microtheories that the calling goal sees.
    pub fn context(&self) -> &crate::store::Context {
        &self.scope.context
    }

    /// An error that shows the application and says `why`.
    pub fn fail(&self, why: impl std::fmt::Display) -> Halt {
        Halt::domain_error(self.describe_failure(why))
    }

    pub fn describe_failure(&self, why: impl std::fmt::Display) -> String {
        let shown = self.session.show_brief(&[&[self.operator], self.arguments].concat());
        format!("cannot evaluate {shown}: {why}")
    }

    fn wrong_type(&self, term: TermId, wanted: &str) -> Halt {
        self.fail(format_args!("{} is not {wanted}", self.session.terms.show(term)))
    }

    #[inline]
    fn number(&self, term: TermId) -> Flow<Number> {
        self.session.terms.as_number(term).ok_or_else(|| self.wrong_type(term, "a number"))
    }

    fn truth(holds: bool) -> Flow<TermId> {
        Ok(if holds { known::TRUE } else { known::FALSE })
    }
}

/// Whether evaluating the term as a variable's value would apply a function. Sets and lists that
/// come as values are data, whatever they hold.
#[inline]
pub(super) fn is_expression(session: &Session<'_>, term: TermId) -> bool {
    term.kind() == Kind::Compound && {
        let operator = session.terms.elements(term).first().copied().unwrap_or(known::THE_SET);
        !matches!(operator, known::THE_SET | known::THE_LIST)
            && session.program.registry.names_function(operator)
    }
}

/// The value of a ground expression. What is not an application evaluates to itself.
#[inline]
pub(super) fn evaluate(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    frame: &Frame,
    expression: &Pattern,
) -> Flow<TermId> {
    if let Pattern::List(elements) = expression
        && let Some(operator) = elements[0].as_const()
        && let Some(Operator::Function(function)) = session.program.registry.operator(operator, 0)
    {
        let kind = function.argument_kind;
        let each = elements[1..].iter().map(|e| evaluate_within(session, scope, frame, kind, e));
        let arguments: Row = each.collect::<Flow<_>>()?;
        return apply(session, scope, operator, &arguments);
    }
    let value = frame.instantiate(&mut session.terms, expression);
    evaluate_value(session, scope, value)
}

#[inline]
fn evaluate_within(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    frame: &Frame,
    kind: ArgumentKind,
    expression: &Pattern,
) -> Flow<TermId> {
    match (kind, expression) {
        (ArgumentKind::Formulas, Pattern::Slot(_)) => {
            return Ok(frame.instantiate(&mut session.terms, expression));
        }
        (ArgumentKind::Formulas, _)
            if expression
                .get_operator(&session.terms)
                .is_none_or(|own| !session.program.registry.names_function(own)) =>
        {
            return Ok(frame.instantiate(&mut session.terms, expression));
        }
        (ArgumentKind::Values, Pattern::Const(_) | Pattern::List(_)) => {
            check_operator(session, scope, expression)?
        }
        _ => {}
    }
    match expression.is_list() {
        true => deep(|| evaluate(session, scope, frame, expression)),
        false => evaluate(session, scope, frame, expression),
    }
}

#[inline]
fn evaluate_value(session: &mut Session<'_>, scope: &Arc<Scope>, value: TermId) -> Flow<TermId> {
    if !is_expression(session, value) {
        if let Some(&operator) = session
            .terms
            .elements(value)
            .first()
            .filter(|&&own| !matches!(own, known::THE_SET | known::THE_LIST))
        {
            operators::require_handler(session, scope, operator)?;
        }
        return Ok(value);
    }
    let mut elements = Row::from(session.terms.elements(value));
    for element in &mut elements[1..] {
        *element = deep(|| evaluate_value(session, scope, *element))?;
    }
    apply(session, scope, elements[0], &elements[1..])
}

fn apply(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    operator: TermId,
    arguments: &[TermId],
) -> Flow<TermId> {
    let found = session.program.registry.operator(operator, arguments.len());
    let mut application = Application { session, scope, operator, arguments };
    let function = match found {
        Some(Operator::Function(function)) => function,
        Some(Operator::Special(Special::Aggregate(_))) => {
            return Err(
                application.fail("an aggregate must be written in the goal that evaluates it")
            );
        }

        _ => return Err(application.fail("there is no such function")),
    };
    if !function.arity.contains(&arguments.len()) {
        return Err(application.fail(match (*function.arity.start(), *function.arity.end()) {
            (1, 1) => "it takes 1 argument".to_owned(),
            (least, usize::MAX) => format!("it takes {least} or more arguments"),
            (least, most) if least == most => format!("it takes {least} arguments"),
            (least, most) => format!("it takes {least} to {most} arguments"),
        }));
    }
    // A group's set is often put through the same function for each of its rows.
    let is_large = |&argument: &TermId| application.session.terms.elements(argument).len() > 64;
    let key = (!function.can_ask && arguments.iter().any(is_large))
        .then(|| Row::from([&[operator], arguments].concat()));
    if let Some(&value) = key.as_ref().and_then(|key| application.session.applied.get(key)) {
        return Ok(value);
    }
    let bytes = application.session.terms.private_bytes();
    let value = (function.body)(&mut application)?;
    // A large result took long to make, so it counts as many steps.
    session.spend(1 + (session.terms.private_bytes() - bytes) / 16)?;
    session.check_depth(value)?;
    session.applied.extend(key.map(|key| (key, value)));
    Ok(value)
}
