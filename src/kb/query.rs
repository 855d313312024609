//! A goal with its options, and the way from that to a running query.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Error, KnowledgeBase, Limits, State};
use crate::deduce::{Asked, Budget, Cancel, Evaluator, Session};
use crate::syntax::{Diagnostic, Severity, Source, read_term};
use crate::term::{Term, TermId, Terms, known};

/// A goal, and how to ask it. Text or a [`Term`] converts into one with no options.
///
/// ```
/// use analogos::{KnowledgeBase, Query};
/// let kb = KnowledgeBase::new();
/// kb.tell_in("Zoo", "(bird Gull) (bird Kiwi) (<== (flies ?x) (bird ?x))")?;
/// let answers = kb.ask(Query::new("(flies ?x)").within("Zoo").limit(10))?;
/// assert_eq!(answers.len(), 2);
/// # Ok::<(), analogos::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Query {
    goal: Goal,
    /// Variable names, each with its `?`, and their values.
    parameters: Vec<(String, Term)>,
    evaluator: Evaluator,
    pub(super) microtheory: Option<String>,
    pub(super) limit: Option<usize>,
    pub(super) timeout: Option<Duration>,
    pub(super) cancel: Option<Cancel>,
    pub(super) explain: bool,
    pub(super) profile: bool,
    pub(super) source: Option<String>,
}

#[derive(Clone, Debug)]
enum Goal {
    Text(String),
    Parsed(Arc<Term>),
}

impl KnowledgeBase {
    /// Parses and checks a goal once, to [`bind`](Query::bind) and ask it many times. The result
    /// holds no state of the knowledge base, so it stays valid after any change.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.tell("(price Kettle 12) (price Toaster 30)")?;
    /// let price = kb.prepare("(price ?item ?amount)")?;
    /// for (item, expected) in [("Kettle", 12), ("Toaster", 30)] {
    ///     let answers = kb.ask(price.clone().bind("?item", Term::symbol(item)))?;
    ///     assert_eq!(answers.get(0).unwrap().get("?amount"), Some(Term::from(expected)));
    /// }
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn prepare(&self, query: impl Into<Query>) -> Result<Query, Error> {
        let (query, state) = (query.into(), self.state());
        let Prepared { mut session, .. } = query.prepare(&state, self.limits)?;
        let goal = query.intern_goal(self.limits, &mut session.terms)?;
        Ok(Query { goal: Goal::Parsed(Arc::new(session.terms.to_term(goal))), ..query })
    }
}

impl Query {
    /// A goal in KRF. Several goals are written `(and ...)`.
    pub fn new(goal: impl Into<String>) -> Query {
        Query::with_goal(Goal::Text(goal.into()))
    }

    fn with_goal(goal: Goal) -> Query {
        let (parameters, evaluator, microtheory, limit, timeout, cancel, explain, profile, source) =
            Default::default();
        Query {
            goal,
            parameters,
            evaluator,
            microtheory,
            limit,
            timeout,
            cancel,
            explain,
            profile,
            source,
        }
    }

    /// Gives a variable of the goal a value, which is never parsed as text. The variable is then not
    /// reported. Asking is an error if the goal has no such variable.
    pub fn bind(mut self, variable: &str, value: impl Into<Term>) -> Query {
        let name =
            if variable.starts_with('?') { variable.to_owned() } else { format!("?{variable}") };
        self.parameters.retain(|(other, _)| *other != name);
        self.parameters.push((name, value.into()));
        self
    }

    /// Chooses the evaluator, so that a test can compare them.
    #[doc(hidden)]
    pub fn evaluator(self, evaluator: Evaluator) -> Query {
        Query { evaluator, ..self }
    }

    fn intern_goal(&self, limits: Limits, terms: &mut Terms) -> Result<TermId, Error> {
        match &self.goal {
            Goal::Text(text) => {
                Ok(read_term(&Source::new("<query>", text), limits.nesting, terms)?)
            }
            Goal::Parsed(goal) => intern_within_limit(goal, limits, terms),
        }
    }

    fn bind_parameters(
        &self,
        goal: TermId,
        limits: Limits,
        terms: &mut Terms,
    ) -> Result<TermId, Error> {
        if self.parameters.is_empty() {
            return Ok(goal);
        }
        let (mut variables, mut values) = (Vec::new(), Vec::new());
        for (name, value) in &self.parameters {
            let variable = terms.variable(name);
            if !terms.contains(goal, variable) {
                return Err(Error::Argument(format!("there is no variable `{name}` to bind")));
            }
            variables.push(variable);
            values.push(terms.intern(value));
        }
        let bound = terms.substitute(goal, &variables, &values);
        check_nesting(terms.depth(bound), limits).map(|()| bound)
    }

    /// Asks in one microtheory and those that it inherits, rather than in all.
    pub fn within(self, microtheory: impl Into<String>) -> Query {
        Query { microtheory: Some(microtheory.into()), ..self }
    }

    /// Stops when this many answers are found. They are not always the first in order.
    pub fn limit(self, answers: usize) -> Query {
        Query { limit: Some(answers), ..self }
    }

    /// Stops after this long, with the answers found by then.
    pub fn timeout(self, time: Duration) -> Query {
        Query { timeout: Some(time), ..self }
    }

    /// Stops when `cancel` is used, with the answers found by then.
    pub fn cancellable(self, cancel: &Cancel) -> Query {
        Query { cancel: Some(cancel.clone()), ..self }
    }

    /// Gives each answer a proof, or says why there is no answer.
    pub fn explain(self) -> Query {
        Query { explain: true, ..self }
    }

    /// Notes where the knowledge that its rules `tell` came from, as [`Update::source`](super::Update::source) does.
    pub fn source(self, note: impl Into<String>) -> Query {
        Query { source: Some(note.into()), ..self }
    }

    /// Reports the plans, time and tuples of each rule.
    pub fn profile(self) -> Query {
        Query { profile: true, ..self }
    }

    /// Whether the query has an answer, unless a budget ran out first. An error is no answer.
    pub(super) fn holds(&self, state: &State, limits: Limits) -> Option<bool> {
        let Ok(Prepared { mut session, asked, .. }) = self.prepare(state, limits) else {
            return Some(false);
        };
        match session.answer(&asked) {
            Ok(outcome) if outcome.count() > 0 => Some(true),
            Ok(outcome) => outcome.stop.is_none().then_some(false),
            Err(_) => Some(false),
        }
    }

    /// Reads and compiles the query against one state. Its time starts now.
    pub(super) fn prepare<'a>(
        &self,
        state: &'a State,
        limits: Limits,
    ) -> Result<Prepared<'a>, Error> {
        let mut terms = state.terms.fork();
        let goal = self.intern_goal(limits, &mut terms)?;
        let goal = self.bind_parameters(goal, limits, &mut terms)?;
        let microtheory = match &self.microtheory {
            Some(name) => read_microtheory(name, limits, &mut terms)?,
            None => known::EVERYTHING_PSC,
        };
        let deadline = self.timeout.and_then(|time| Instant::now().checked_add(time));
        let budget = Budget {
            deadline,
            cancel: self.cancel.clone(),
            memory: limits.memory,
            nesting: limits.nesting,
            hypotheses: limits.hypotheses,
        };
        let mut session = Session::new(state.inputs(), terms, budget, self.evaluator);
        if self.profile {
            session.start_profile();
        }
        let asked = Asked { question: session.compile(goal)?, microtheory, limit: self.limit };
        Ok(Prepared { session, goal, asked })
    }
}

pub(super) struct Prepared<'a> {
    pub session: Session<'a>,
    pub goal: TermId,
    pub asked: Asked,
}

fn intern_within_limit(term: &Term, limits: Limits, terms: &mut Terms) -> Result<TermId, Error> {
    let id = terms.intern(term);
    check_nesting(terms.depth(id), limits).map(|()| id)
}

pub(super) fn check_nesting(depth: usize, limits: Limits) -> Result<(), Error> {
    if depth <= limits.nesting {
        return Ok(());
    }
    let message = format!(
        "lists nest deeper than the nesting limit of {} (the option `max-nesting` raises it)",
        limits.nesting
    );
    Err(Diagnostic::new(Severity::Error, "<term>", message).into())
}

pub(super) fn read_microtheory(
    name: &str,
    limits: Limits,
    terms: &mut Terms,
) -> Result<TermId, Error> {
    let id = read_term(&Source::new("<microtheory>", name), limits.nesting, terms)?;
    if !terms.is_name(id) {
        return Err(Error::Argument(format!("`{name}` is not the name of a microtheory")));
    }
    Ok(id)
}

impl From<&str> for Query {
    fn from(goal: &str) -> Query {
        Query::new(goal)
    }
}

impl From<String> for Query {
    fn from(goal: String) -> Query {
        Query::new(goal)
    }
}

impl From<Term> for Query {
    fn from(goal: Term) -> Query {
        Query::with_goal(Goal::Parsed(Arc::new(goal)))
    }
}

impl From<&String> for Query {
    fn from(goal: &String) -> Query {
        Query::new(goal)
    }
}

impl From<&Query> for Query {
    fn from(query: &Query) -> Query {
        query.clone()
    }
}
