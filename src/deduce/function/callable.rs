//! Functions and predicates as arguments: names, `(FunctionToArg n predicate)` and `Kappa`.

use super::{Application, apply, operators};
use crate::deduce::Flow;
use crate::deduce::backchain::instances;
use crate::term::{TermId, known};

impl Application<'_, '_> {
    /// Applies a function to one argument. One that is not evaluatable builds a term.
    pub(super) fn apply_unary(&mut self, function: TermId, argument: TermId) -> Flow<TermId> {
        let terms = &mut self.session.terms;
        if let &[operator, position, predicate] = terms.elements(function)
            && terms.as_symbol(operator) == Some("FunctionToArg")
        {
            return self.apply_function_to_arg(position, predicate, argument);
        }
        if self.session.program.registry.names_function(function) {
            return apply(self.session, self.scope, function, &[argument]);
        }
        if terms.as_symbol(function).is_none() {
            return Err(
                self.wrong_type(function, "a function's name or `(FunctionToArg 2 predicate)`")
            );
        }
        operators::check_unknown(self.session, self.scope, function)?;
        Ok(self.terms().compound(&[function, argument]))
    }

    /// Argument `position` of the one answer of a binary predicate whose other argument is `input`.
    fn apply_function_to_arg(
        &mut self,
        position: TermId,
        predicate: TermId,
        input: TermId,
    ) -> Flow<TermId> {
        let Some(position @ 1..=2) = position.as_small_integer() else {
            return Err(
                self.wrong_type(position, "1 or 2, the position of the result in `FunctionToArg`")
            );
        };
        let (output, mut arguments) = (TermId::slot(0), [input; 2]);
        arguments[position as usize - 1] = output;
        let goal = self.build_goal(predicate, &arguments)?;
        // The result is read from an idle conjunct, since a `Kappa` can put it anywhere in the goal.
        let terms = self.terms();
        let unifies = terms.symbol("unifies");
        let marker = terms.compound(&[unifies, output, output]);
        let marked = terms.compound(&[known::AND, goal, marker]);
        let answers = instances(self.session, self.scope, marked)?;
        let terms = &self.session.terms;
        let mut values =
            answers.iter().map(|&answer| terms.elements(terms.elements(answer)[2])[1]).collect();
        terms.sort_distinct(&mut values);
        match values[..] {
            [only] if !terms.has_slots(only) => Ok(only),
            _ => Err(self.fail(format_args!(
                "{} has {} answers, not one",
                terms.show(goal),
                values.len()
            ))),
        }
    }

    /// Whether a predicate holds of `arguments`. A function counts if it returns `True`.
    pub(super) fn test(&mut self, predicate: TermId, arguments: &[TermId]) -> Flow<bool> {
        if self.session.program.registry.names_function(predicate) {
            return Ok(apply(self.session, self.scope, predicate, arguments)? == known::TRUE);
        }
        let goal = self.build_goal(predicate, arguments)?;
        Ok(!instances(self.session, self.scope, goal)?.is_empty())
    }

    /// A `Kappa` with too few parameters takes its free variables, in order, as the others.
    fn build_goal(&mut self, predicate: TermId, arguments: &[TermId]) -> Flow<TermId> {
        let terms = &mut self.session.terms;
        let Some(&[parameters, body]) = terms.arguments_of(known::KAPPA, predicate) else {
            return Ok(terms.compound(&[&[predicate], arguments].concat()));
        };
        let (parameter_count, variables) =
            (terms.elements(parameters).len(), terms.list_variables(predicate));
        if parameter_count > arguments.len() || variables.len() < arguments.len() {
            return Err(self.wrong_type(
                predicate,
                &format!("a predicate of {} argument(s)", arguments.len()),
            ));
        }
        // Slot 0 is the caller's result.
        let locals = (arguments.len()..variables.len()).map(|index| TermId::slot(index + 1));
        let values: Vec<_> = arguments.iter().copied().chain(locals).collect();
        Ok(terms.substitute(body, &variables, &values))
    }
}
