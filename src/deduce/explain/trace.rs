//! Finding where a goal fails: ever longer starts of each body are asked until one has no answer.

use std::sync::Arc;

use super::why_not::FULL_PROGRESS;
use super::{Attempt, Reason, WhyNot, is_idle};
use crate::deduce::backchain::{first_answer, instances};
use crate::deduce::frame::{Frame, Row, canonicalize};
use crate::deduce::program::{Approximation, Callee, Scope, ScopeKey};
use crate::deduce::rule::{Clause, Control, Goal, GoalKind, Schedule, Slots};
use crate::deduce::{Asked, FaultKind, Flow, Halt, Session};
use crate::store::Context;
use crate::term::{IdSet, TermId, deep};

const NO_MATCH: &str = "no fact or rule matches";
const AS_ABOVE: &str = "as above";

/// Failures are followed this many rules deep.
const MOST_DEPTH: usize = 5;

/// Below the goal itself, no more failures than this are followed in all.
const MOST_FOLLOWED: usize = 40;

/// Tracing may take this many steps, or many times as many as the query did.
const MOST_STEPS: u64 = 1 << 22;

struct Tracer<'t, 'a> {
    session: &'t mut Session<'a>,
    /// The calls explained so far.
    seen: IdSet<(ScopeKey, Callee, Row)>,
    /// Whether the steps have run out.
    is_cut: bool,
}

impl Session<'_> {
    /// Explains a query that has no answer.
    pub fn why_not(&mut self, goal: TermId, asked: &Asked) -> Flow<WhyNot> {
        let _span = tracing::info_span!("why not").entered();
        // A start of a body can be undefined although the whole is false.
        let scope = self.scope(ScopeKey {
            approximation: Approximation::Upper,
            ..ScopeKey::new(asked.microtheory)
        });
        let clauses = &asked.question.clauses;
        let call = Frame::new(clauses[0].slots).instantiate_all(&mut self.terms, &clauses[0].head);
        self.allowance = self.steps.saturating_add(MOST_STEPS.max(16 * self.steps));
        let mut tracer = Tracer { session: self, seen: IdSet::default(), is_cut: false };
        let mut attempts = tracer.attempts(&scope, clauses, call, 0)?;
        let goal = self.terms.to_term(goal);
        Ok(match &attempts[..] {
            [only] if only.failed.goal == goal => attempts.remove(0).failed,
            _ => WhyNot { attempts, ..WhyNot::new(goal) },
        })
    }
}

impl Tracer<'_, '_> {
    fn attempts(
        &mut self,
        scope: &Arc<Scope>,
        clauses: &[Arc<Clause>],
        mut call: Row,
        depth: usize,
    ) -> Flow<Vec<Attempt>> {
        canonicalize(&mut self.session.terms, &mut call);
        let mut attempts = Vec::new();
        for clause in clauses {
            if self.is_cut {
                break;
            }
            if let Some(frame) = Frame::for_call(&mut self.session.terms, clause, &call) {
                match self.attempt(scope, clause, &frame, depth) {
                    Ok(attempt) => attempts.extend(attempt),
                    Err(Halt::Spent) => self.is_cut = true,
                    Err(halt) => return Err(halt),
                }
            }
        }
        // A declaration that leads to no rule and to no similar fact says nothing about the failure.
        attempts.retain(|Attempt { reason, satisfied, failed, .. }| {
            !matches!(reason, Reason::Inheritance { .. })
                || !satisfied.is_empty()
                || failed.nearest.is_some()
                || !failed.attempts.is_empty()
                || failed
                    .note
                    .as_ref()
                    .is_some_and(|note| ![NO_MATCH, AS_ABOVE].contains(&note.as_str()))
        });
        attempts.sort_by_key(|attempt| std::cmp::Reverse(attempt.progress));
        Ok(attempts)
    }

    fn attempt(
        &mut self,
        scope: &Arc<Scope>,
        clause: &Clause,
        start: &Frame,
        depth: usize,
    ) -> Flow<Option<Attempt>> {
        let bound = start.compute_call_mode(&self.session.terms, clause.slots).ground;
        let schedule = Schedule::new(clause, &bound, |_| true);
        let order = schedule.known.iter().map(|placed| placed.goal).chain(schedule.rest);
        let goals: Vec<Goal> = order.map(|index| clause.body[index].clone()).collect();
        let (mut witness, mut held) = (start.clone(), 0);
        for length in 1..=goals.len() {
            match self.solve(scope, clause, &goals[..length], start) {
                Ok(Some(frame)) => (witness, held) = (frame, length),
                Ok(None) => {
                    let satisfied =
                        goals[..held].iter().map(|goal| self.show(clause, goal, &witness));
                    let mut satisfied: Vec<_> = satisfied.collect();
                    satisfied.retain(|&goal| !is_idle(&self.session.terms, goal));
                    let satisfied = satisfied
                        .into_iter()
                        .map(|goal| self.session.terms.to_term(goal))
                        .collect();
                    let failed =
                        self.failure(scope, clause, &goals[length - 1], &witness, depth)?;
                    let reached = u64::from(FULL_PROGRESS) * held as u64
                        + u64::from(failed.estimate_progress());
                    let progress = (reached / goals.len() as u64) as u32;
                    return Ok(Some(Attempt {
                        reason: self.session.reason(clause),
                        satisfied,
                        failed,
                        progress,
                    }));
                }
                // A built-in may be waiting for a goal that is not in this start of the body.
                Err(Halt::Fault(fault)) if fault.kind == FaultKind::Unbound => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(None)
    }

    /// `frame` with one solution of `goals`.
    fn solve(
        &mut self,
        scope: &Arc<Scope>,
        clause: &Clause,
        goals: &[Goal],
        frame: &Frame,
    ) -> Flow<Option<Frame>> {
        let mut slots = Slots::of(&clause.head);
        goals.iter().for_each(|goal| slots.add(&goal.outputs()));
        let excerpt = Arc::new(clause.excerpt(&slots, goals.to_vec()));
        let call = frame.instantiate_all(&mut self.session.terms, &excerpt.head);
        let Some((answer, columns)) =
            first_answer(self.session, scope, &Arc::from([excerpt]), call)?
        else {
            return Ok(None);
        };
        let mut frame = frame.clone();
        frame.take_answer(&mut self.session.terms, &columns, &answer, true);
        Ok(Some(frame))
    }

    fn show(&mut self, clause: &Clause, goal: &Goal, frame: &Frame) -> TermId {
        let term = goal.instantiate(frame, &mut self.session.terms);
        self.session.with_names(clause, term)
    }

    fn failure(
        &mut self,
        scope: &Arc<Scope>,
        clause: &Clause,
        goal: &Goal,
        frame: &Frame,
        depth: usize,
    ) -> Flow<WhyNot> {
        let shown = self.show(clause, goal, frame);
        let mut why = WhyNot::new(self.session.terms.to_term(shown));
        match (&goal.kind, Callee::of(goal)) {
            (GoalKind::Call(_), Some(callee)) => {
                let call = frame.instantiate_all(&mut self.session.terms, &goal.atom);
                let callee = Callee::for_call(&self.session.terms, &call, callee.part);
                self.call(scope, callee, call, depth, &mut why)?;
            }
            (GoalKind::Sub(sub), _) => match &sub.control {
                Control::Not { .. } => {
                    why.note = self.counterexample(scope, sub.only_goal(), frame)?
                }
                Control::In { microtheory, .. }
                    if frame.is_ground(&self.session.terms, microtheory) =>
                {
                    let microtheory = frame.instantiate(&mut self.session.terms, microtheory);
                    let scope = self.session.scope(ScopeKey { microtheory, ..scope.key });
                    let call = frame.instantiate_all(&mut self.session.terms, &sub.clauses[0].head);
                    why.attempts = self.attempts(&scope, &sub.clauses, call, depth)?;
                }
                _ => {}
            },
            _ => {}
        }
        Ok(why)
    }

    fn call(
        &mut self,
        scope: &Arc<Scope>,
        callee: Callee,
        mut call: Row,
        depth: usize,
        why: &mut WhyNot,
    ) -> Flow {
        canonicalize(&mut self.session.terms, &mut call);
        let definition = self.session.definition(scope, callee)?;
        let nearest = self.session.find_nearest_fact(scope, definition.facts, &call);
        why.nearest = nearest.map(|fact| self.session.terms.to_list(&fact));
        if !definition.clauses.is_empty() {
            if !self.seen.insert((scope.key, callee, call.clone())) {
                why.note = Some(AS_ABOVE.to_owned());
                return Ok(());
            }
            if depth >= MOST_DEPTH || self.seen.len() > MOST_FOLLOWED {
                why.note = Some("ask why not of this goal to see more".to_owned());
                return Ok(());
            }
            // Only the rules of users count towards the depth: a hierarchy can be of any height.
            let has_rules = definition.clauses.iter().any(|clause| clause.origin().is_some());
            why.attempts = deep(|| {
                self.attempts(
                    scope,
                    &definition.clauses,
                    call.clone(),
                    depth + usize::from(has_rules),
                )
            })?;
        }
        if self.is_cut {
            why.note = Some("other rules were not traced, for it would take too long".to_owned());
            return Ok(());
        }
        let terms = &self.session.terms;
        let is_exact = call.iter().all(|&term| term.as_slot().is_some() || !terms.has_slots(term));
        let pattern = self.session.lookup_pattern(&call[1..]);
        let elsewhere = self.session.store.find(&Context::Anywhere, call[0], &pattern);
        why.note = match elsewhere
            .filter(|found| is_exact && !scope.context.sees(found.origin.microtheory))
        {
            Some(found) => Some(format!(
                "{} is stated in {}, which is not visible here",
                terms.show_list(&found.formula()),
                terms.show(found.origin.microtheory)
            )),
            None => why.attempts.is_empty().then(|| NO_MATCH.to_owned()),
        };
        Ok(())
    }

    /// Something that holds, and so makes a negation fail.
    fn counterexample(
        &mut self,
        scope: &Arc<Scope>,
        negated: Option<&Goal>,
        frame: &Frame,
    ) -> Flow<Option<String>> {
        let Some(goal) = negated.filter(|goal| matches!(goal.kind, GoalKind::Call(_))) else {
            return Ok(Some("what it negates holds".to_owned()));
        };
        let goal = goal.instantiate(frame, &mut self.session.terms);
        let found = instances(self.session, scope, goal)?;
        Ok(found.first().map(|&instance| format!("{} holds", self.session.terms.show(instance))))
    }
}
