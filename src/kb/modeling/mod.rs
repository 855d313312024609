//! Domain theories, and the problems that they solve.

mod ontology;

pub(super) use ontology::register;

use super::unknown::suggestion;
use super::{Error, KnowledgeBase, Query, State};
use crate::deduce::{FaultKind, Halt};
use crate::learn::LearnError;
use crate::modeling::abstraction::{self, Worked, step_uses};
pub use crate::modeling::abstraction::{
    AbstractionContext, AbstractionEvaluation, AbstractionItem, AbstractionMethod,
    AbstractionTrials, Tally,
};
use crate::modeling::solver::{self, Problem};
pub use crate::modeling::solver::{
    Abstraction, Solution, SolutionStep, SolutionStepKind, SolvedQuantity, Unsolved, UnsolvedKind,
};
use crate::store::Located;
use crate::term::{Term, TermId};

/// How to solve a problem.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Whether to solve it as if its own worked solution were not loaded.
    pub leave_out: bool,
    /// An answer comes in the first of these that has its dimension, rather than in SI.
    pub units: Vec<Term>,
}

impl KnowledgeBase {
    /// Finds the quantities that a problem's `querySentence` facts ask for.
    ///
    /// It uses every loaded theory and worked solution, whatever the problem's microtheory sees. A
    /// problem with too little or conflicting information is no error; see [`Solution::unsolved`].
    ///
    /// ```
    /// use analogos::{KnowledgeBase, SolveOptions, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.load("kb/physics")?;
    /// kb.tell_in("MyMt", "
    ///     (isa Coconut1 Coconut) (isa Fall1 FallingEvent)
    ///     (primaryObjectMoving Fall1 Coconut1) (objectStationary (StartFn Fall1) Coconut1)
    ///     (valueOf (Time-Quantity Fall1) (SecondsDuration 2))
    ///     (querySentence Q1 (valueOf (DistanceTravelled Coconut1 Fall1) ?distance))")?;
    /// let solution = kb.solve(&Term::symbol("MyMt"), &SolveOptions::default())?;
    /// assert_eq!(solution.answers[0].to_string(), "(DistanceTravelled Coconut1 Fall1) = 20 Meter");
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn solve(&self, problem: &Term, options: &SolveOptions) -> Result<Solution, Error> {
        let mut state = self.state();
        let mut terms = state.terms.fork();
        let name = terms.intern(problem);
        let read = Problem::read(state.knowledge(&terms), state.modeling.reader(), name);
        if read.asked.is_empty() {
            return Err(no_query(&state, problem, name));
        }
        let mut hidden: Vec<Located> = read.namesakes.clone();
        if options.leave_out {
            let own = step_uses(&state.store, &terms).into_iter().filter(|one| one.problem == name);
            hidden.extend(own.map(|one| one.statement.located()));
        }
        if !hidden.is_empty() {
            let without = self.snapshot_of(state);
            without.transaction(|transaction| {
                hidden
                    .iter()
                    .for_each(|(formula, place)| _ = transaction.edit.retract(formula, *place));
                Ok(())
            })?;
            state = without.state();
        }
        let mut session =
            self.bounds.apply(Query::new("(true)")).prepare(&state, self.limits)?.session;
        let suggest = |name: &str, known: Vec<String>| suggestion(name, known.into_iter());
        session.memo::<ontology::Decided>().is_solving = true;
        solver::solve(&mut session, &read, &options.units, suggest).map_err(|halt| match halt {
            Halt::Fault(fault) if fault.kind == FaultKind::Malformed && fault.rule.is_none() => {
                Error::Argument(fault.message)
            }
            halt => Error::from_halt(halt, |stop| stop.to_string()),
        })
    }

    fn snapshot_of(&self, state: std::sync::Arc<State>) -> KnowledgeBase {
        KnowledgeBase { current: std::sync::Arc::new(state.into()), ..self.snapshot() }
    }

    /// The microtheories that state a query, in content order, each with whether it has a worked
    /// solution.
    pub fn problems(&self) -> Vec<(Term, bool)> {
        let State { store, terms, .. } = &*self.state();
        let worked: crate::term::IdSet<_> =
            Worked::all(store, terms).iter().map(|one| one.problem).collect();
        solver::problems(store, terms)
            .into_iter()
            .map(|name| (terms.to_term(name), worked.contains(&name)))
            .collect()
    }

    /// What the loaded worked solutions teach: a generalization context for each abstraction.
    ///
    /// Queries and [`solve`](Self::solve) use this without its being called.
    ///
    /// ```
    /// let kb = analogos::KnowledgeBase::new();
    /// kb.load("kb/physics")?;
    /// let contexts = kb.abstractions()?;
    /// let rule = contexts[1].generalizations[0].rule.as_ref().unwrap();
    /// assert!(rule.to_string().starts_with("(<== (candidateAbstraction ?entity PointMass)"));
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn abstractions(&self) -> Result<Vec<AbstractionContext>, Error> {
        let (state, allowance) = (self.state(), self.bounds.allowance());
        let learned = state.modeling.learned(
            state.knowledge(&state.terms),
            self.limits.hypotheses,
            &allowance,
        );
        Ok(learned.map_err(LearnError::Match)?.contexts())
    }

    /// Runs the experiment of Klenk, Friedman and Forbus on these case libraries of solved problems,
    /// or if none is given, on those that are stated to be an `AbstractionTrialGroup`.
    pub fn evaluate_abstractions(
        &self,
        libraries: &[Term],
    ) -> Result<AbstractionEvaluation, Error> {
        let (state, allowance) = (self.state(), self.bounds.allowance());
        let mut terms = state.terms.fork();
        let mut groups: Vec<_> = libraries.iter().map(|library| terms.intern(library)).collect();
        if groups.is_empty() {
            groups = abstraction::trial_groups(state.knowledge(&terms));
        }
        if groups.is_empty() {
            let message = "name the case libraries of problems, or state `(isa Library AbstractionTrialGroup)`";
            return Err(Error::Argument(message.to_owned()));
        }
        Ok(abstraction::evaluate(
            state.knowledge(&terms),
            &groups,
            self.limits.hypotheses,
            &allowance,
        )?)
    }
}

fn no_query(State { store, terms, .. }: &State, problem: &Term, name: TermId) -> Error {
    if store.statements_in(name).next().is_some() {
        let example = "(querySentence Query1 (valueOf quantity ?value))";
        return Error::Argument(format!("`{problem}` asks nothing: state `{example}` in it"));
    }
    let known = solver::problems(store, terms).into_iter().map(|id| terms.show(id).to_string());
    let hint = suggestion(&problem.to_string(), known);
    Error::Argument(format!("unknown problem `{problem}`: that microtheory states nothing{hint}"))
}
