//! Solving a scenario model: its dimensions, its equations, and then its defaults.

use std::collections::HashSet;

use super::explain::Explainer;
use super::model::{Model, Source};
use super::parse::Suggest;
use super::{Problem, Solution, SolvedQuantity, Unsolved, UnsolvedKind};
use crate::deduce::{FaultKind, Flow, Halt, Session};
use crate::modeling::algebra::{Branch, Dimensions, Expression, Outcome, Quantity, System};
use crate::term::Term;

/// Answers a problem, in one of `units` wherever one has the right dimension.
pub(crate) fn solve(
    session: &mut Session<'_>,
    problem: &Problem,
    units: &[Term],
    suggest: Suggest,
) -> Flow<Solution> {
    let mut model = Model::build(session, problem, suggest)?;
    let _span = tracing::info_span!("solve").entered();
    let modelled: HashSet<_> = model.abstractions.iter().map(|found| &found.entity).collect();
    let start = Solution {
        problem: problem.name.clone(),
        answers: Vec::new(),
        unsolved: model.unreadable.clone(),
        abstractions: model.abstractions.clone(),
        ignored: problem.entities.iter().filter(|e| !modelled.contains(e)).cloned().collect(),
        steps: super::explain::abstraction_steps(&model.abstractions),
        warnings: model.warnings.clone(),
    };
    if start.unsolved.is_some() {
        return Ok(start);
    }
    let asked = problem.asked.iter().filter_map(|(_, placeholder)| asked_unit(placeholder));
    let wanted: Vec<_> = units.iter().chain(asked).cloned().collect();
    let agreed = super::readings::agreed(&mut model, &wanted, |model, fallback| {
        let (spend, mut solution) = (&mut |steps| session.spend(steps), start.clone());
        solution.unsolved =
            Solver { model, problem, fallback, spend }.run(units, &mut solution)?.err();
        Ok(solution)
    })?;
    Ok(agreed.unwrap_or_else(|unsolved| Solution { unsolved: Some(unsolved), ..start }))
}

/// `Kilometer`, for `(Kilometer ?distance)`.
fn asked_unit(placeholder: &Option<Term>) -> Option<&Term> {
    match placeholder {
        Some(Term::List(parts)) if parts.len() == 2 => parts.first(),
        _ => None,
    }
}

struct Solver<'a> {
    model: &'a Model,
    problem: &'a Problem,
    /// For an answer that is asked for in no unit, if it fits.
    fallback: Option<&'a Term>,
    spend: &'a mut dyn FnMut(usize) -> Flow,
}

/// Some laws, and what they come to. The outcome numbers them by their positions here.
type Attempt = (Vec<usize>, Outcome);

impl Solver<'_> {
    fn run(&mut self, units: &[Term], solution: &mut Solution) -> Flow<Result<(), Unsolved>> {
        let model = self.model;
        let (needed, _) = model.linked(&model.goals, |_| true);
        let givens = model.laws.iter().filter(|law| law.source == Source::Given);
        let given: Vec<_> =
            givens.flat_map(|law| law.equation.quantities.iter().copied()).collect();
        let mut aside = model.linked(&given, |_| true).0;
        aside.retain(|law| needed.binary_search(law).is_err());
        let dimensions = match self.dimensions(&[&needed[..], &aside].concat()) {
            Ok(dimensions) => dimensions,
            Err(clash) => return Ok(Err(clash)),
        };
        // Givens that the query does not need must agree too.
        let (laws, outcome) = match self.attempt(self.firm(&aside))? {
            contradiction @ (_, Outcome::Contradictory(..)) => contradiction,
            _ => self.with_defaults(&needed)?,
        };
        let explainer = Explainer::new(model, &dimensions, &laws);
        let branches = match outcome {
            Outcome::Consistent(branches) => branches,
            Outcome::Contradictory(branch, conflict) => {
                return Ok(Err(explainer.contradiction(&branch, &conflict, &mut solution.steps)));
            }
        };
        solution.steps.extend(explainer.steps(&branches[0], &model.goals));
        match self.answers(&explainer, &branches, units)? {
            Ok(answers) => solution.answers = answers,
            Err(clash) => return Ok(Err(clash)),
        }
        Ok(explainer.missing(&branches[0], &solution.ignored).map_or(Ok(()), Err))
    }

    fn firm(&self, laws: &[usize]) -> Vec<usize> {
        laws.iter()
            .copied()
            .filter(|&law| !matches!(self.model.laws[law].source, Source::Default(_)))
            .collect()
    }

    fn dimensions(&self, laws: &[usize]) -> Result<Dimensions, Unsolved> {
        let (model, units) = (self.model, &self.model.parser.units);
        let declare = |term: &Term| {
            units
                .declared(term)
                .map(|unit| units.unit(unit).map(|unit| unit.dimension))
                .transpose()
                .map_err(|why| {
                    let message = format!("cannot read the `quantityUnit` of {term}: {why}");
                    Unsolved {
                        kind: UnsolvedKind::Unreadable,
                        message,
                        quantities: vec![term.clone()],
                    }
                })
        };
        let declared =
            model.parser.quantities.iter().map(declare).collect::<Result<Vec<_>, _>>()?;
        let mut dimensions = Dimensions::new(declared.clone());
        for law in laws.iter().map(|&law| &model.laws[law]) {
            // Radians never clash in an equation, but a speed of turning in hertz is ambiguous.
            let mismatch = match (&law.source, &law.equation.sides) {
                (
                    Source::Given,
                    [Expression::Quantity(quantity), Expression::Number(_, Some(given))],
                ) => declared[*quantity]
                    .clone()
                    .filter(|own| !own.is_same(given))
                    .map(|own| [own, given.clone()]),
                _ => None,
            };
            if let Some(clash) = mismatch.or_else(|| dimensions.constrain(&law.equation).err()) {
                return Err(Explainer::new(model, &dimensions, &[]).clash(law, &clash));
            }
        }
        Ok(dimensions)
    }

    /// Solves some laws, and puts the most physical branch first.
    fn attempt(&mut self, laws: Vec<usize>) -> Flow<Attempt> {
        let model = self.model;
        let equations: Vec<_> = laws.iter().map(|&law| &model.laws[law].equation).collect();
        let mut outcome =
            System::new(model.parser.quantities.len(), &equations, &model.goals, self.spend)
                .solve()?;
        if let Outcome::Consistent(branches) = &mut outcome
            && branches.len() > 1
        {
            let signs = model.laws.iter().filter(|law| law.source == Source::Sign);
            let sizes: Vec<Quantity> = signs.map(|law| law.equation.quantities[0]).collect();
            // A root at which no time passes is the trivial one.
            let trivial = |branch: &Branch| {
                sizes.iter().filter(|&&size| branch.values[size] == Some(0.0)).count()
            };
            let negative = |branch: &Branch| {
                branch.values.iter().flatten().filter(|&&value| value < 0.0).count()
            };
            let fewest = branches.iter().map(trivial).min();
            branches.retain(|branch| Some(trivial(branch)) == fewest);
            branches.sort_by_cached_key(negative);
        }
        Ok((laws, outcome))
    }

    /// Adds defaults one at a time, while the query is open and each bears on it without conflict.
    fn with_defaults(&mut self, needed: &[usize]) -> Flow<Attempt> {
        let (model, mut tried) = (self.model, HashSet::new());
        let mut best = self.attempt(self.firm(needed))?;
        while let Outcome::Consistent(branches) = &best.1 {
            let (open, _) =
                model.linked(&model.goals, |quantity| branches[0].values[quantity].is_none());
            let mut defaults = open
                .into_iter()
                .filter(|&law| matches!(model.laws[law].source, Source::Default(_)));
            let Some(default) = defaults.find(|&law| tried.insert(law)) else { break };
            if let next @ (_, Outcome::Consistent(_)) =
                self.attempt([&best.0[..], &[default]].concat())?
            {
                best = next;
            }
        }
        Ok(best)
    }

    fn answers(
        &self,
        explainer: &Explainer<'_>,
        branches: &[Branch],
        preferred: &[Term],
    ) -> Flow<Result<Vec<SolvedQuantity>, Unsolved>> {
        let (units, mut answers) = (&self.model.parser.units, Vec::new());
        let refuse = |message| Halt::fault(FaultKind::Malformed, message);
        preferred.iter().try_for_each(|unit| units.unit(unit).map(drop).map_err(refuse))?;
        for (&goal, (quantity, placeholder)) in self.model.goals.iter().zip(&self.problem.asked) {
            let Some(value) = branches[0].values[goal] else { continue };
            let (asked, fits) =
                (asked_unit(placeholder), |unit: &&Term| explainer.fits(goal, unit));
            let fitting = preferred.iter().chain(asked).find(fits);
            let required = asked.or(preferred.first().filter(|_| self.model.goals.len() == 1));
            if let (None, Some(unit)) = (fitting, required) {
                return Ok(Err(explainer.misfit(goal, unit)));
            }
            let fitting = fitting.or(self.fallback.filter(fits));
            let mut answer = SolvedQuantity {
                quantity: quantity.clone(),
                ..explainer.result(goal, value, fitting)
            };
            for other in branches.iter().filter_map(|branch| branch.values[goal]) {
                let other = explainer.result(goal, other, fitting).value;
                let is_new = |known: &f64| (known - other).abs() > 1e-9 * other.abs();
                if answer.alternatives.iter().chain([&answer.value]).all(is_new) {
                    answer.alternatives.push(other);
                }
            }
            answers.push(answer);
        }
        Ok(Ok(answers))
    }
}
