//! The scenario model: every equation that holds in a problem, found by backchaining.

use std::collections::{BTreeSet, HashSet};

use super::Problem;
use super::parse::{Parser, Suggest};
use super::solution::{Abstraction, Unsolved, UnsolvedKind};
use super::units::Units;
use crate::deduce::{Asked, Flow, Halt, Session};
use crate::modeling::algebra::{Equation, Expression, Quantity, Relation};
use crate::modeling::{Synonyms, form, split};
use crate::store::Context;
use crate::term::{Term, TermId};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    /// A stated `valueOf`.
    Given,
    /// A `valueOf` that a rule concludes.
    Assumed,
    /// An equation, perhaps with a name.
    Theory(Option<Term>),
    /// An equation that is used only if the query needs it.
    Default(Term),
    /// A kind of quantity is never negative.
    Sign,
    /// What is asked for is an expression.
    Query,
}

pub(super) struct Law {
    pub equation: Equation,
    pub source: Source,
    pub formula: Term,
}

pub(super) struct Model {
    pub parser: Parser,
    /// The defaults are in the order in which they are tried.
    pub laws: Vec<Law>,
    /// One for each quantity that is asked for.
    pub goals: Vec<Quantity>,
    /// The quantities to which a unit's offset does not apply.
    pub differences: HashSet<Quantity>,
    pub abstractions: Vec<Abstraction>,
    /// A value that the problem needs and that cannot be read.
    pub unreadable: Option<Unsolved>,
    pub warnings: Vec<String>,
}

struct Asker<'s, 'a> {
    session: &'s mut Session<'a>,
    microtheory: TermId,
}

impl Asker<'_, '_> {
    /// All the answers, in content order.
    fn ask<const N: usize>(&mut self, goal: &str) -> Flow<Vec<[TermId; N]>> {
        let (session, fault) = (&mut *self.session, |fault| Halt::Fault(Box::new(fault)));
        let goal = form(&mut session.terms, goal);
        let asked = Asked {
            question: session.compile(goal).map_err(fault)?,
            microtheory: self.microtheory,
            limit: None,
        };
        let outcome = session.answer(&asked).map_err(fault)?;
        outcome.require_defined()?;
        let (mut rows, stop) = outcome.into_rows(N, session.budget.memory);
        stop.map_or(Ok(()), Err)?;
        rows.sort(&session.terms);
        Ok(rows.iter().map(|row| std::array::from_fn(|at| row[at])).collect())
    }

    fn terms<const N: usize>(&mut self, goal: &str) -> Flow<Vec<[Term; N]>> {
        Ok(self
            .ask(goal)?
            .into_iter()
            .map(|row| row.map(|id| self.session.terms.to_term(id)))
            .collect())
    }

    fn abstractions(&mut self, problem: &Problem) -> Flow<Vec<Abstraction>> {
        let own: HashSet<_> = problem.entities.iter().collect();
        let abstraction = |[entity, abstraction, confidence]: [Term; 3]| match confidence {
            Term::Number(number) if own.contains(&entity) => {
                Some(Abstraction { entity, abstraction, confidence: number.to_f64() })
            }
            _ => None,
        };
        let found = self.terms("(abstractionConfidence ?entity ?abstraction ?confidence)")?;
        Ok(found.into_iter().filter_map(abstraction).collect())
    }

    fn formulas(&mut self, context: &Context) -> Flow<Vec<(Term, Source)>> {
        let (mut found, value_of) = (Vec::new(), self.session.terms.symbol("valueOf"));
        for row in self.ask::<2>("(valueOf ?quantity ?value)")? {
            let is_stated = self.session.store.find(context, value_of, &row).is_some();
            let source = if is_stated { Source::Given } else { Source::Assumed };
            found.push((self.session.terms.to_list(&[value_of, row[0], row[1]]), source));
        }
        found.sort_by_key(|(_, source)| *source != Source::Given);
        let named = self.terms("(equationFor ?name ?equation)")?.into_iter();
        found.extend(named.map(|[name, equation]| (equation, Source::Theory(Some(name)))));
        let bare = self.terms("(mathEquals ?a ?b)")?.into_iter();
        found.extend(
            bare.map(|[a, b]| {
                (Term::list([Term::symbol("mathEquals"), a, b]), Source::Theory(None))
            }),
        );
        let ranks = self.terms::<2>("(defaultRank ?name ?rank)")?;
        let rank = |name: &Term| match ranks.iter().find(|pair| pair[0] == *name) {
            Some([_, Term::Number(rank)]) => rank.to_f64(),
            _ => 0.0,
        };
        let mut defaults = self.terms::<2>("(defaultEquationFor ?name ?equation)")?;
        defaults.sort_by(|a, b| rank(&a[0]).total_cmp(&rank(&b[0])));
        found
            .extend(defaults.into_iter().map(|[name, equation]| (equation, Source::Default(name))));
        Ok(found)
    }
}

impl Model {
    pub fn build(session: &mut Session<'_>, problem: &Problem, suggest: Suggest) -> Flow<Model> {
        let _span = tracing::info_span!("formulate").entered();
        let microtheory = session.terms.intern(&problem.microtheory);
        let context = Context::inherited(session.store, &session.terms, microtheory);
        let mut units = Units::read(session.store, &session.terms, &context);
        let synonyms = Synonyms::read(session.store, &session.terms, &Context::Anywhere);
        let mut asker = Asker { session, microtheory };
        let mut model = Model {
            warnings: std::mem::take(&mut units.warnings),
            parser: Parser {
                units,
                synonyms,
                suggest,
                quantities: Default::default(),
                scale: None,
            },
            laws: Vec::new(),
            goals: Vec::new(),
            differences: HashSet::new(),
            abstractions: asker.abstractions(problem)?,
            unreadable: None,
        };
        problem.asked.iter().for_each(|(quantity, _)| model.ask_for(quantity));
        let mut failures = Vec::new();
        for (formula, source) in asker.formulas(&context)? {
            match model.parser.equation(&formula) {
                Ok(equation) => model.laws.push(Law { equation, source, formula }),
                Err(why) => failures.push((formula, why)),
            }
        }
        failures.into_iter().for_each(|(formula, why)| model.reject(&formula, &why));
        model.add_signs();
        Ok(model)
    }

    fn ask_for(&mut self, term: &Term) {
        let goal = self.parser.quantity(term);
        self.goals.push(goal);
        match self.parser.expression(term) {
            Ok(Expression::Quantity(_)) => {}
            Ok(expression) => {
                let equation =
                    Equation::new(Expression::Quantity(goal), Relation::Equal, expression);
                self.laws.push(Law { equation, source: Source::Query, formula: term.clone() });
            }
            Err(why) => self.refuse(term, format!("cannot read the query for {term}: {why}")),
        }
    }

    /// A value that cannot be read matters only if its quantity does.
    fn reject(&mut self, formula: &Term, why: &str) {
        let is_used =
            |quantity| self.parser.quantities.contains(&self.parser.synonyms.rewrite(quantity));
        match split(formula) {
            ("valueOf", [quantity, _]) if is_used(quantity) => {
                self.refuse(quantity, format!("cannot read {formula}: {why}"))
            }
            _ => self.warnings.push(format!("{formula} is not used: {why}")),
        }
    }

    fn refuse(&mut self, quantity: &Term, message: String) {
        let quantities = vec![quantity.clone()];
        self.unreadable.get_or_insert(Unsolved {
            kind: UnsolvedKind::Unreadable,
            message,
            quantities,
        });
    }

    fn add_signs(&mut self) {
        for (quantity, term) in self.parser.quantities.iter().enumerate() {
            if self.parser.units.is_non_negative(term) {
                let equation = Equation::new(
                    Expression::number(0.0),
                    Relation::AtMost,
                    Expression::Quantity(quantity),
                );
                let formula =
                    Term::list([Term::symbol("greaterThanOrEqualTo"), term.clone(), 0.into()]);
                self.laws.push(Law { equation, source: Source::Sign, formula });
            }
        }
    }

    pub fn term(&self, quantity: Quantity) -> &Term {
        &self.parser.quantities[quantity]
    }

    /// The laws that chains of `open` quantities link to `starts`, and those quantities, nearest first.
    pub fn linked(
        &self,
        starts: &[Quantity],
        is_open: impl Fn(Quantity) -> bool,
    ) -> (Vec<usize>, Vec<Quantity>) {
        let mut uses = vec![Vec::new(); self.parser.quantities.len()];
        for (at, law) in self.laws.iter().enumerate() {
            law.equation.quantities.iter().for_each(|&quantity| uses[quantity].push(at));
        }
        let mut quantities: indexmap::IndexSet<_> =
            starts.iter().copied().filter(|&q| is_open(q)).collect();
        let (mut laws, mut next) = (BTreeSet::new(), 0);
        while let Some(&quantity) = quantities.get_index(next) {
            for &law in uses[quantity].iter().filter(|&&law| laws.insert(law)) {
                quantities
                    .extend(self.laws[law].equation.quantities.iter().filter(|&&q| is_open(q)));
            }
            next += 1;
        }
        (laws.into_iter().collect(), quantities.into_iter().collect())
    }
}
