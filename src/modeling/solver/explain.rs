//! Putting a search into words: the steps to an answer, or the reason that there is none.

use std::cell::RefCell;
use std::collections::HashMap;

use super::model::{Law, Model, Source};
use super::solution::measure;
use super::{Abstraction, SolutionStep, SolutionStepKind, SolvedQuantity, Unsolved, UnsolvedKind};
use crate::modeling::algebra::{
    Branch, Derivation, Dimension, Dimensions, Expression, Quantity, tidy,
};
use crate::modeling::split;
use crate::term::Term;

/// A message lists at most this many things.
const LISTED: usize = 12;

pub(super) fn list(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let more = items.len().checked_sub(LISTED + 1).map(|more| format!("and {} more", more + 1));
    items.take(LISTED).chain(more).collect::<Vec<_>>().join(separator)
}

pub(super) fn abstraction_steps(abstractions: &[Abstraction]) -> Vec<SolutionStep> {
    let step = |Abstraction { entity, abstraction, confidence }: &Abstraction| SolutionStep {
        kind: SolutionStepKind::Abstraction,
        text: match confidence {
            1.0 => format!("Model {entity} as {abstraction}, as stated."),
            _ => format!("Model {entity} as {abstraction}, with confidence {confidence:.2}."),
        },
        result: None,
        formulas: vec![Term::list([
            Term::symbol("abstractionForObject"),
            entity.clone(),
            abstraction.clone(),
        ])],
    };
    abstractions.iter().map(step).collect()
}

impl Law {
    fn name(&self) -> String {
        match &self.source {
            Source::Theory(Some(name)) | Source::Default(name) => name.to_string(),
            Source::Query => "the query".to_owned(),
            Source::Theory(None) => "a stated equation".to_owned(),
            _ => self.formula.to_string(),
        }
    }
}

pub(super) struct Explainer<'a> {
    model: &'a Model,
    dimensions: &'a Dimensions,
    /// Those that were solved, which a branch refers to by position.
    laws: Vec<&'a Law>,
    /// The unit for each dimension, by its text.
    coherent: RefCell<HashMap<String, Option<Term>>>,
}

impl<'a> Explainer<'a> {
    pub fn new(model: &'a Model, dimensions: &'a Dimensions, laws: &[usize]) -> Explainer<'a> {
        let laws = laws.iter().map(|&law| &model.laws[law]).collect();
        Explainer { model, dimensions, laws, coherent: RefCell::default() }
    }

    fn unit_of(&self, dimension: &Dimension) -> Option<Term> {
        let find = || self.model.parser.units.coherent(dimension);
        self.coherent.borrow_mut().entry(dimension.to_string()).or_insert_with(find).clone()
    }

    fn describe(&self, dimension: &Dimension) -> String {
        self.unit_of(dimension).map_or_else(|| dimension.to_string(), |unit| unit.to_string())
    }

    pub fn fits(&self, quantity: Quantity, unit: &Term) -> bool {
        let Ok(unit) = self.model.parser.units.unit(unit) else { return false };
        let is_loose = |own: &Dimension| *own == own.without_ratios();
        let fits = |own: Dimension| {
            own.is_same(&unit.dimension)
                || is_loose(&own) && own.is_same(&unit.dimension.without_ratios())
        };
        self.dimensions.of(quantity).is_none_or(fits)
    }

    /// A value in base units, as one in `unit`, or else in the quantity's own.
    pub fn result(&self, quantity: Quantity, value: f64, unit: Option<&Term>) -> SolvedQuantity {
        let (term, units) = (self.model.term(quantity), &self.model.parser.units);
        let unit = unit
            .or(units.declared(term))
            .cloned()
            .or_else(|| self.unit_of(&self.dimensions.of(quantity)?));
        let scale = unit.as_ref().and_then(|unit| units.unit(unit).ok());
        let value = scale.map_or(value, |scale| {
            let offset =
                if self.model.differences.contains(&quantity) { 0.0 } else { scale.offset };
            (tidy(value) - tidy(offset)) / scale.factor
        });
        SolvedQuantity {
            quantity: term.clone(),
            value: tidy(value),
            unit,
            alternatives: Vec::new(),
        }
    }

    /// The positions of the derivations that these quantities rest on, in order.
    fn support(&self, branch: &Branch, wanted: &[Quantity]) -> Vec<usize> {
        let mut is_wanted = vec![false; branch.values.len()];
        wanted.iter().for_each(|&quantity| is_wanted[quantity] = true);
        let mut support = Vec::new();
        for (at, derivation) in branch.derivations.iter().enumerate().rev() {
            if is_wanted[derivation.quantity] {
                support.push(at);
                self.quantities(&derivation.equations())
                    .for_each(|quantity| is_wanted[quantity] = true);
            }
        }
        support.reverse();
        support
    }

    fn quantities(&self, equations: &[usize]) -> impl Iterator<Item = Quantity> {
        equations.iter().flat_map(|&at| self.laws[at].equation.quantities.iter().copied())
    }

    pub fn steps(&self, branch: &Branch, wanted: &[Quantity]) -> Vec<SolutionStep> {
        let mut known = vec![None; branch.values.len()];
        let step = |at: usize| {
            let derivation = &branch.derivations[at];
            let value = branch.values[derivation.quantity].expect("it was derived");
            let step = self.step(derivation, value, &known);
            known[derivation.quantity] = Some(value);
            step
        };
        self.support(branch, wanted).into_iter().map(step).collect()
    }

    /// The equation with its known values put in, in base units, and `x` for `unknown`.
    fn working(&self, law: &Law, known: &[Option<f64>], unknown: Option<Quantity>) -> String {
        law.equation.show(&|quantity| match known[quantity] {
            Some(value) => measure(value, None),
            None if Some(quantity) == unknown => "x".to_owned(),
            None => self.model.term(quantity).to_string(),
        })
    }

    fn step(&self, derivation: &Derivation, value: f64, known: &[Option<f64>]) -> SolutionStep {
        use SolutionStepKind::*;
        let (Derivation { quantity, roots, .. }, equations) = (derivation, derivation.equations());
        let (result, law) = (self.result(*quantity, value, None), self.laws[equations[0]]);
        let laws = equations.iter().map(|&at| self.laws[at]);
        let is_default = laws.clone().any(|law| matches!(law.source, Source::Default(_)));
        let is_plain = law
            .equation
            .sides
            .iter()
            .all(|side| matches!(side, Expression::Quantity(_) | Expression::Number(..)));
        let working = |law| self.working(law, known, Some(*quantity));
        let (kind, mut text) = match &law.source {
            _ if equations.len() > 1 => {
                let default = |law: &Law| {
                    if matches!(law.source, Source::Default(_)) { ", assumed" } else { "" }
                };
                let lines = list(
                    laws.clone()
                        .map(|law| format!("{}  [{}{}]", working(law), law.name(), default(law))),
                    "\n",
                );
                (Equation, format!("By {} equations together, {result}.\n{lines}", equations.len()))
            }
            Source::Given if is_plain => {
                (Given, format!("Given: {result}{}.", as_written(law, &result)))
            }
            Source::Assumed if is_plain => {
                (Assumption, format!("By the theory's rules, {result}."))
            }
            Source::Default(name) => {
                (Assumption, format!("Assuming {name}, for want of other information, {result}."))
            }
            _ if is_plain && law.equation.quantities.len() == 1 => {
                (Assumption, format!("By {}, {result}.", law.name()))
            }
            _ => (Equation, format!("By {}, {result}.", law.name())),
        };
        if equations.len() == 1 && !is_plain {
            text += &format!("\n{}", working(law));
        }
        if roots.len() > 1 {
            text += &format!(
                "\nThe roots are {}.",
                list(roots.iter().map(|&root| measure(root, None)), " and ")
            );
        }
        let kind = if is_default { Assumption } else { kind };
        SolutionStep {
            kind,
            text,
            result: Some(result),
            formulas: laws.map(|law| law.formula.clone()).collect(),
        }
    }

    pub fn contradiction(
        &self,
        branch: &Branch,
        conflict: &[usize],
        steps: &mut Vec<SolutionStep>,
    ) -> Unsolved {
        let involved: Vec<_> = self.quantities(conflict).collect();
        let found = self.steps(branch, &involved);
        let mut premises: Vec<_> = found
            .iter()
            .filter(|step| step.kind != SolutionStepKind::Equation)
            .flat_map(|step| step.result.clone())
            .collect();
        let line = |&at: &usize| match self.laws[at] {
            law @ Law { source: Source::Sign, .. } => {
                let quantity = law.equation.quantities[0];
                format!(
                    "{}, which cannot be negative",
                    self.result(quantity, branch.values[quantity].unwrap_or(0.0), None)
                )
            }
            law @ Law { source: Source::Given, .. }
                if let [quantity] = law.equation.quantities[..]
                    && let Some(value) = branch.values[quantity] =>
            {
                format!("{} disagrees with {}", law.formula, self.result(quantity, value, None))
            }
            law => format!("{} needs {}", law.name(), self.working(law, &branch.values, None)),
        };
        let mut message =
            format!("the givens are contradictory: {}", list(conflict.iter().map(line), "; "));
        if involved.iter().any(|&quantity| branch.values[quantity].is_none()) {
            message += ", and no real value does that";
        }
        if !premises.is_empty() {
            message += &format!(
                "\nThis follows from:\n  {}",
                list(premises.iter().map(ToString::to_string), "\n  ")
            );
        }
        steps.extend(found);
        let stated = conflict.iter().filter(|&&at| self.laws[at].source == Source::Given);
        let stated = stated
            .flat_map(|&at| &self.laws[at].equation.quantities)
            .map(|&quantity| self.model.term(quantity).clone());
        let quantities: indexmap::IndexSet<_> =
            premises.drain(..).map(|premise| premise.quantity).chain(stated).collect();
        Unsolved {
            kind: UnsolvedKind::Contradictory,
            message,
            quantities: quantities.into_iter().collect(),
        }
    }

    pub fn clash(&self, law: &Law, [a, b]: &[Dimension; 2]) -> Unsolved {
        let (own, (a, b)) = (&law.equation.quantities, (self.describe(a), self.describe(b)));
        let place =
            if law.source == Source::Theory(None) { law.formula.to_string() } else { law.name() };
        let mut message = format!("the dimensions clash in {place}: {a} against {b}");
        let known = |&quantity: &Quantity| {
            Some(format!(
                "{} is in {}",
                self.model.term(quantity),
                self.describe(&self.dimensions.of(quantity)?)
            ))
        };
        if own.len() > 1 {
            message += &format!(
                "\n  {}",
                list(own.iter().filter_map(known).collect::<Vec<_>>().into_iter(), "\n  ")
            );
        }
        let quantities = own.iter().map(|&quantity| self.model.term(quantity).clone()).collect();
        Unsolved { kind: UnsolvedKind::Dimensions, message, quantities }
    }

    /// For an answer that is wanted in a unit that it cannot have.
    pub fn misfit(&self, quantity: Quantity, unit: &Term) -> Unsolved {
        let (term, own) =
            (self.model.term(quantity), self.dimensions.of(quantity).unwrap_or_default());
        let (kind, message) = match self.model.parser.units.unit(unit) {
            Ok(_) => (
                UnsolvedKind::Dimensions,
                format!("the dimensions clash: {term} is in {}, not {unit}", self.describe(&own)),
            ),
            Err(why) => {
                (UnsolvedKind::Unreadable, format!("cannot read the query for {term}: {why}"))
            }
        };
        Unsolved { kind, message, quantities: vec![term.clone()] }
    }

    /// Why some goal has no value, if that is so.
    pub fn missing(&self, branch: &Branch, ignored: &[Term]) -> Option<Unsolved> {
        let (model, name) = (self.model, |&quantity: &Quantity| self.model.term(quantity).clone());
        let (laws, open) = model.linked(&model.goals, |quantity| branch.values[quantity].is_none());
        let (goals, others): (Vec<_>, Vec<_>) =
            open.iter().partition(|quantity| model.goals.contains(quantity));
        let (goals, others): (Vec<_>, Vec<_>) =
            (goals.iter().map(name).collect(), others.iter().map(name).collect());
        let names = |terms: &[Term], separator| list(terms.iter().map(Term::to_string), separator);
        let wanted = (!goals.is_empty()).then(|| names(&goals, " and "))?;
        let equations = laws.iter().filter(|&&law| model.laws[law].source != Source::Sign).count();
        let (kind, message) = if branch.is_partial && equations >= open.len() {
            (
                UnsolvedKind::Intractable,
                format!("cannot solve for {wanted}: no method here finds a root of its equations"),
            )
        } else if equations == 0 {
            let mut message = format!(
                "too little information: {wanted} is missing, and no equation that applies here has it"
            );
            if !ignored.is_empty() {
                message += &format!("\nThese have no abstraction: {}", names(ignored, ", "));
            }
            (UnsolvedKind::Missing, message)
        } else if others.is_empty() {
            (
                UnsolvedKind::Missing,
                format!("too little information: the equations leave {wanted} open"),
            )
        } else {
            let message = format!(
                "too little information to find {wanted}\nThese are missing, and some must be given:"
            );
            (UnsolvedKind::Missing, format!("{message}\n  {}", names(&others, "\n  ")))
        };
        Some(Unsolved { kind, message, quantities: if others.is_empty() { goals } else { others } })
    }
}

/// The value as the problem has it, if that is in another unit.
fn as_written(law: &Law, result: &SolvedQuantity) -> String {
    match split(&law.formula).1 {
        [_, value @ Term::List(parts)] if parts.first() != result.unit.as_ref() => {
            format!(", from {value}")
        }
        _ => String::new(),
    }
}
