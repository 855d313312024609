//! Answering a query: the choice of evaluator, and what is left when a budget stops it.

use std::sync::Arc;

use super::backchain::Tables;
use super::bottom_up::{self, Relation};
use super::program::{Approximation, Callee, FactSource, Scope, ScopeKey, Traits};
use super::rule::{Compiler, Control, GoalKind, Part, Pattern, Provenance, Question};
use super::{Evaluator, Fault, FaultKind, Flow, Halt, Rows, Session, Stop, Undefined};
use crate::store::Signature;
use crate::taxonomy::Extent;
use crate::term::{IdSet, TermId};

/// A query without variables, or with a limit no higher, backchains for this many steps first,
/// because that yields answers one by one. If they are not enough, its answers are few or dear, and
/// sets are the quicker way.
const FIRST_TRY: u64 = 1 << 20;

/// Each microtheory that backchaining enters is planned anew, which makes its steps this much dearer.
const SPANNING_STEP: u64 = 8;

/// A query that was cut short lists at most this many answers, so that it ends soon.
const MOST_PARTIAL: usize = 100_000;

/// A query, and where it is asked.
pub(crate) struct Asked {
    pub question: Question,
    pub microtheory: TermId,
    pub limit: Option<usize>,
}

/// Answers that hold, in no particular order. There may be more than the limit.
pub(crate) struct Outcome {
    found: Found,
    pub stop: Option<Stop>,
    pub undefined: Undefined,
}

enum Found {
    Rows(Rows),
    Relation(Box<Relation>),
}

impl Outcome {
    pub fn count(&self) -> usize {
        match &self.found {
            Found::Rows(rows) => rows.count,
            Found::Relation(relation) => relation.len(),
        }
    }

    /// An error if some answer is undefined, for callers that cannot report three values.
    pub fn require_defined(&self) -> Flow {
        match self.undefined.goals.first().filter(|_| self.stop == Some(Stop::Undefined)) {
            Some(goal) => Err(Halt::fault(FaultKind::Unsupported, goal.to_string())),
            None => Ok(()),
        }
    }

    /// The answers of backchaining, which is how every approximation is evaluated.
    pub(super) fn rows(&self) -> &Rows {
        match &self.found {
            Found::Rows(rows) => rows,
            Found::Relation(_) => unreachable!("only an exact evaluation runs bottom-up"),
        }
    }

    /// Lists the answers, as far as `memory` allows with room to sort them.
    pub fn into_rows(self, width: usize, memory: u64) -> (Rows, Option<Stop>) {
        let fits = (self.count() as u64).saturating_mul(8 * width as u64 + 4) <= memory;
        let overflow = (!fits).then_some(Stop::Memory);
        let stop = self.stop.filter(|&stop| fits || stop != Stop::Undefined).or(overflow);
        let most =
            if stop.is_some_and(|stop| !matches!(stop, Stop::Limit | Stop::Undefined)) || !fits {
                MOST_PARTIAL
            } else {
                usize::MAX
            };
        let count = self.count().min(most);
        let mut terms = Vec::new();
        match self.found {
            Found::Rows(rows) => terms = rows.terms,
            Found::Relation(relation) => {
                terms.reserve_exact(count * width);
                let _ = relation.try_for_each(|tuple| {
                    terms.extend(tuple.iter().map(|&raw| TermId::from_raw(raw)));
                    if terms.len() < count * width { Ok(()) } else { Err(()) }
                });
            }
        }
        terms.truncate(count * width);
        (Rows { terms, count }, stop)
    }

    /// What an evaluation came to. Gives nothing if it only ran out of its allowance.
    fn of(found: Found, ended: Flow, asked: &Asked) -> Option<Result<Outcome, Fault>> {
        let mut outcome = Outcome { found, stop: None, undefined: Undefined::default() };
        let count = outcome.count();
        outcome.stop = match ended {
            _ if asked.limit.is_some_and(|limit| count > limit) => Some(Stop::Limit),
            Ok(()) => None,
            Err(Halt::Enough) if count > 0 && asked.question.variables.is_empty() => None,
            Err(_) if asked.limit == Some(count) => Some(Stop::Limit),
            Err(Halt::Stop(stop)) => Some(stop),
            Err(Halt::Undefined(_)) => Some(Stop::Undefined),
            Err(Halt::Fault(fault)) => return Some(Err(*fault)),
            Err(Halt::Enough | Halt::Spent) => return None,
        };
        Some(Ok(outcome))
    }
}

impl Session<'_> {
    pub fn compile(&self, goal: TermId) -> Result<Question, Fault> {
        let compiler = Compiler::new(&self.terms, &self.program.registry, Provenance::Query);
        compiler
            .question(goal, Part::Whole)
            .map_err(|message| Fault::new(FaultKind::Malformed, message))
    }

    /// Answers a query that only reads.
    pub fn answer(&mut self, asked: &Asked) -> Result<Outcome, Fault> {
        let _span = tracing::info_span!("query").entered();
        let evaluate =
            |session: &mut Self, scope: &Arc<Scope>| Ok((session.dispatch(scope, asked)?, ()));
        Ok(self.evaluate_three_valued(asked, evaluate)?.0)
    }

    fn dispatch(&mut self, scope: &Arc<Scope>, asked: &Asked) -> Result<Outcome, Fault> {
        let finish =
            |rows, ended| Outcome::of(Found::Rows(rows), ended, asked).expect(NO_ALLOWANCE);
        let routed = match self.search_taxonomy(scope, &asked.question) {
            Ok(Some(rows)) => return finish(rows, Ok(())),
            Ok(None) => self.route(scope, &asked.question),
            Err(halt) => Err(halt),
        };
        let (traits, whole) = match routed {
            Ok(route) => route,
            Err(halt) => return finish(Rows::default(), Err(halt)),
        };
        let tables = || Tables::new(traits.has_effects, false);
        if self.evaluator == Evaluator::Tabling || scope.key.approximation != Approximation::Exact {
            return self.backchain(scope, asked, &mut tables(), u64::MAX).expect(NO_ALLOWANCE);
        }
        if self.evaluator == Evaluator::BottomUp && traits.may_race {
            let goal = bottom_up::Goal::Clauses(&asked.question.clauses);
            if let Some((relation, ended)) =
                bottom_up::Evaluation::new(scope, goal, asked.limit).resume(self)
            {
                return Outcome::of(Found::Relation(Box::new(relation)), ended, asked)
                    .expect(NO_ALLOWANCE);
            }
        }
        if asked.limit.is_some_and(|limit| limit as u64 <= FIRST_TRY)
            || asked.question.variables.is_empty()
        {
            let will_race = asked.limit.is_none() && whole.is_none() && traits.finite;
            let steps = if will_race { self.evaluator.first_turn_steps() } else { FIRST_TRY };
            self.may_run_bottom_up = false;
            let first_try = self.backchain(scope, asked, &mut tables(), steps);
            self.may_run_bottom_up = true;
            if let Some(outcome) = first_try {
                return outcome;
            }
        }
        match whole.and_then(|goal| bottom_up::evaluate(self, scope, goal, asked.limit)) {
            Some((relation, ended)) => {
                Outcome::of(Found::Relation(Box::new(relation)), ended, asked)
            }
            None if traits.may_race => Some(self.race(scope, asked, traits)),
            None => self.backchain(scope, asked, &mut tables(), u64::MAX),
        }
        .expect(NO_ALLOWANCE)
    }

    /// The answers of a query that is one taxonomy goal with a ground argument, unless a rule can add
    /// to them. Neither evaluator is needed for those.
    fn search_taxonomy(&mut self, scope: &Scope, question: &Question) -> Flow<Option<Rows>> {
        let Some((goal, _)) = question.only_call() else { return Ok(None) };
        let pair = match *goal.arguments() {
            [Pattern::Const(first), Pattern::Const(second)] => [first, second],
            [Pattern::Const(first), Pattern::Slot(_)] => [first, TermId::NONE],
            [Pattern::Slot(_), Pattern::Const(second)] => [TermId::NONE, second],
            _ => return Ok(None),
        };
        let Some(definition) = self.find_definition(scope, goal)? else { return Ok(None) };
        let FactSource::Taxonomy(extent) = definition.facts else { return Ok(None) };
        let may_be_untriggered = extent == Extent::TYPES
            && pair[1] == TermId::NONE
            && definition.calls_only_named_rules();
        if self.evaluator != Evaluator::Automatic || !(definition.is_lookup() || may_be_untriggered)
        {
            return Ok(None);
        }
        let view = self.view(scope);
        let values = match pair {
            [first, TermId::NONE] => view.list_seconds(extent, first, true),
            [TermId::NONE, second] => view.list_firsts(extent, second, usize::MAX),
            _ => {
                return Ok(Some(Rows {
                    terms: Vec::new(),
                    count: usize::from(view.has_pair(extent, pair, None)),
                }));
            }
        };
        if !definition.is_lookup()
            && !self.find_triggered_rules(scope, pair[0], &values)?.is_empty()
        {
            return Ok(None);
        }
        let terms = values.into_vec();
        self.spend(terms.len())?;
        Ok(Some(Rows { count: terms.len(), terms }))
    }

    /// Following bindings usually saves work, but can also derive most of a relation tuple by
    /// tuple. So the two evaluators take turns, with allowances that double. Backchaining starts
    /// afresh each time; bottom-up goes on where it was.
    fn race(
        &mut self,
        scope: &Arc<Scope>,
        asked: &Asked,
        traits: Traits,
    ) -> Result<Outcome, Fault> {
        let goal = bottom_up::Goal::Clauses(&asked.question.clauses);
        let mut rival = Some(bottom_up::Evaluation::new(scope, goal, asked.limit));
        let mut steps = self.evaluator.first_turn_steps() + self.store.len() as u64;
        loop {
            self.held = rival.as_ref().map_or(0, |rival| rival.held);
            let share = if traits.is_closed { steps } else { steps / SPANNING_STEP };
            let allowed = if rival.is_some() { share } else { u64::MAX };
            let (rows, ended) = self.resolve(scope, asked, &mut Tables::default(), allowed);
            let is_open = matches!(ended, Err(Halt::Spent | Halt::Stop(Stop::Memory)))
                && asked.limit.is_none_or(|limit| rows.count < limit);
            let Some(evaluation) = rival.as_mut().filter(|_| is_open) else {
                return Outcome::of(Found::Rows(rows), ended, asked).expect(NO_ALLOWANCE);
            };
            let whole = self.traits_of_clauses(scope, &asked.question.clauses);
            let may = self.may_run_bottom_up && whole.is_ok_and(|whole| whole.may_race);
            steps =
                if matches!(ended, Err(Halt::Spent)) { steps.saturating_mul(2) } else { u64::MAX };
            (self.held, self.allowance) = (0, self.steps.saturating_add(steps));
            let turn = may.then(|| evaluation.resume(self)).flatten();
            self.allowance = u64::MAX;
            let (found, ended) = match turn {
                Some((_, Err(Halt::Spent))) => continue,
                None | Some((_, Err(Halt::Stop(Stop::Memory)))) => {
                    rival = None;
                    continue;
                }
                Some((relation, ended)) if relation.len() < rows.count => {
                    (Found::Rows(rows), ended)
                }
                Some((relation, ended)) => (Found::Relation(Box::new(relation)), ended),
            };
            return Outcome::of(found, ended, asked).expect(NO_ALLOWANCE);
        }
    }

    /// The traits of a query, and what to compute if all of it runs bottom-up: that is when it
    /// binds no argument, for then nothing is saved by following bindings.
    pub(super) fn route<'q>(
        &mut self,
        scope: &Scope,
        question: &'q Question,
    ) -> Flow<(Traits, Option<bottom_up::Goal<'q>>)> {
        let callee = question.only_call().and_then(|(goal, _)| Some((goal, Callee::of(goal)?)));
        let traits = match callee {
            Some((goal, callee)) => {
                let definition = self.definition(scope, callee)?;
                let traits = self.traits(scope, &definition)?;
                let is_open =
                    goal.arguments().iter().enumerate().all(|(at, a)| a.as_slot() == Some(at));
                if is_open && traits.stratified && !definition.is_lookup() {
                    return Ok((traits, Some(bottom_up::Goal::Predicate(callee))));
                }
                traits
            }
            None => self.traits_of_clauses(scope, &question.clauses)?,
        };
        let mut goals = question.clauses.iter().flat_map(|clause| &clause.body);
        let is_open = goals.all(|goal| match goal.kind {
            GoalKind::Call(_) => {
                let arguments = Callee::of(goal)
                    .map_or(goal.arguments(), |own| own.strip_collection(goal.arguments()));
                arguments.iter().all(|argument| argument.as_slot().is_some())
            }
            GoalKind::Unify { .. } => false,
            _ => true,
        }) && question
            .clauses
            .iter()
            .all(|c| c.body.first().is_some_and(|g| matches!(g.kind, GoalKind::Call(_))));
        Ok((
            traits,
            (is_open && traits.finite).then_some(bottom_up::Goal::Clauses(&question.clauses)),
        ))
    }

    /// Gives nothing if `steps` were not enough. The tables keep their answers only if recording.
    pub(super) fn backchain(
        &mut self,
        scope: &Arc<Scope>,
        asked: &Asked,
        tables: &mut Tables,
        steps: u64,
    ) -> Option<Result<Outcome, Fault>> {
        self.held = 0;
        let (rows, ended) = self.resolve(scope, asked, tables, steps);
        Outcome::of(Found::Rows(rows), ended, asked)
    }

    fn resolve(
        &mut self,
        scope: &Arc<Scope>,
        asked: &Asked,
        tables: &mut Tables,
        steps: u64,
    ) -> (Rows, Flow) {
        let _span = tracing::debug_span!("backchain").entered();
        self.allowance = self.steps.saturating_add(steps);
        let mut earlier = Rows::default();
        let ended = self.by_turns(|session| {
            if !session.is_recording && tables.answer_count() > earlier.count {
                earlier = tables.take_answers();
            }
            tables.reset();
            tables.ask(session, scope, &asked.question, asked.limit)
        });
        self.allowance = u64::MAX;
        // A turn that was stopped early may not have got as far as one before it.
        let rows =
            if earlier.count > tables.answer_count() { earlier } else { tables.take_answers() };
        (rows, ended)
    }

    /// The microtheory of a query, and those that it names in `ist-Information`.
    pub fn microtheories(asked: &Asked) -> Vec<TermId> {
        let mut named = vec![asked.microtheory];
        for goal in asked.question.clauses.iter().flat_map(|clause| &clause.body) {
            goal.each_goal(&mut |goal| {
                if let GoalKind::Sub(sub) = &goal.kind
                    && let Control::In { microtheory, .. } = &sub.control
                {
                    named.extend(microtheory.as_const().filter(|name| !named.contains(name)));
                }
            });
        }
        named
    }

    /// The predicates that a query calls by name, and that nothing answers where it is asked.
    pub fn empty_predicates(&mut self, asked: &Asked) -> Vec<Signature> {
        let scope = self.scope(ScopeKey::new(asked.microtheory));
        let mut callees = Callee::all_in(&asked.question.clauses);
        callees.retain(|&Callee { signature, .. }| {
            let whole = Callee::new(signature.predicate, signature.arity, Part::Whole);
            self.program.registry.operator(signature.predicate, signature.arity).is_none()
                && self
                    .definition(&scope, whole)
                    .is_ok_and(|definition| !self.is_inhabited_in(&scope, &definition))
        });
        let mut seen = IdSet::default();
        callees
            .into_iter()
            .map(|callee| callee.signature)
            .filter(|&signature| seen.insert(signature))
            .collect()
    }
}

pub(super) const NO_ALLOWANCE: &str = "only an attempt with an allowance is given up";
