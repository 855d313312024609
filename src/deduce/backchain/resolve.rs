//! Running a body, goal by goal.

use std::sync::Arc;

use smallvec::SmallVec;

use super::lookup::HasFrame;
use super::table::{Answering, TableId};
use super::{Premise, Solver};
use crate::deduce::builtin::{Readiness, solutions};
use crate::deduce::frame::{Frame, Row, canonicalize, row_of};
use crate::deduce::program::{Approximation, Callee, FactSource, Plan, Scope};
use crate::deduce::rule::{Goal, GoalKind, Part, Pattern};
use crate::deduce::{Effect, FaultKind, Flow, Halt, Predicate};

use crate::term::{Kind, TermId, deep, known};

/// A body part-way through. A copy of it is all that a suspended body needs.
#[derive(Clone)]
pub(super) struct Run {
    /// The table that its answers go to.
    pub owner: TableId,
    pub plan: Arc<Plan>,
    pub frame: Frame,
    /// The first step that has not been reached.
    next: usize,
    /// Steps that were reached, and wait for their inputs.
    waiting: SmallVec<usize, 2>,
    /// A built-in whose stated facts and rules have just answered, with its arguments unbound.
    stated: Option<usize>,
    /// With the index of each one's goal; only when recording.
    pub premises: Vec<(usize, Premise)>,
}

/// What does not change while a body runs.
pub(super) struct Site {
    pub plan: Arc<Plan>,
    pub scope: Arc<Scope>,
}

impl Run {
    pub fn new(owner: TableId, plan: Arc<Plan>, frame: Frame) -> Run {
        Run {
            owner,
            plan,
            frame,
            next: 0,
            waiting: SmallVec::new(),
            stated: None,
            premises: Vec::new(),
        }
    }
}

impl HasFrame for Run {
    fn frame(&mut self) -> &mut Frame {
        &mut self.frame
    }
}

impl Site {
    /// An implication is about everything, so a value outside a built-in's domain is no error in it.
    pub fn excuse(&self, halt: Halt) -> Flow {
        match halt {
            Halt::Fault(fault) if fault.is_domain_error && self.plan.clause.is_implication => {
                Ok(())
            }
            halt => Err(halt),
        }
    }
    #[inline]
    pub fn goal(&self, step: usize) -> &Goal {
        &self.plan.clause.body[self.plan.steps[step].goal]
    }
}

impl Solver<'_, '_> {
    /// Runs the rest of a body. It leaves `run` as it found it.
    pub(super) fn advance(&mut self, site: &Site, run: &mut Run) -> Flow {
        self.session.spend(1)?;
        if let Some(step) = run.stated.take() {
            if self.is_foreign(site.goal(step), &run.frame) {
                self.advance(site, run)?;
            }
            run.stated = Some(step);
            return Ok(());
        }
        let ready = run.waiting.iter().position(|&step| self.is_ready(site.goal(step), &run.frame));
        if let Some(at) = ready {
            let step = run.waiting.remove(at);
            deep(|| match &site.goal(step).kind {
                GoalKind::Builtin(predicate) => self.guard_step(site, run, step, |solver, run| {
                    solver.builtin(site, run, step, predicate, false)
                }),
                _ => self.goal(site, run, step),
            })?;
            run.waiting.insert(at, step);
            return Ok(());
        }
        let step = run.next;
        if step == site.plan.steps.len() {
            return if run.waiting.is_empty() {
                self.conclude(site, run)
            } else {
                self.flounder(site, run)
            };
        }
        if self.has_passed(site, run, step) {
            return Ok(());
        }
        run.next += 1;
        if site.plan.steps[step].has_stated && self.is_replaced(site, site.goal(step)) {
            let call = run.frame.instantiate_all(&mut self.session.terms, &site.goal(step).atom);
            deep(|| {
                self.guard_step(site, run, step, |solver, run| {
                    solver.call(site, run, step, call, Part::Whole)
                })
            })?;
        } else if !self.is_ready(site.goal(step), &run.frame) {
            deep(|| self.postpone(site, run, step))?;
        } else if step % 4 == 3 {
            deep(|| self.goal(site, run, step))?;
        } else {
            self.goal(site, run, step)?;
        }
        run.next -= 1;
        Ok(())
    }

    /// Goes on from a step that has succeeded. `premise` runs only when recording.
    #[inline]
    pub(super) fn proceed(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        premise: impl FnOnce(&mut Self, &Frame) -> Premise,
    ) -> Flow {
        if self.tables.record.is_none() {
            return self.advance(site, run);
        }
        run.premises.push((site.plan.steps[step].goal, premise(self, &run.frame)));
        self.advance(site, run)?;
        run.premises.pop();
        Ok(())
    }

    #[inline]
    fn is_ready(&mut self, goal: &Goal, frame: &Frame) -> bool {
        match &goal.kind {
            GoalKind::Builtin(predicate) => !matches!(
                predicate.readiness(self.session, frame, goal.arguments()),
                Readiness::Waiting
            ),
            GoalKind::Effect { .. } => frame.is_ground(&self.session.terms, &goal.atom[1]),
            GoalKind::Sub(sub) => sub.tests().all(|test| deep(|| self.is_ready(test, frame))),
            _ => true,
        }
    }

    fn is_foreign(&mut self, goal: &Goal, frame: &Frame) -> bool {
        matches!(&goal.kind, GoalKind::Builtin(predicate) if predicate.has_foreign(self.session, frame, goal.arguments()))
    }

    /// Whether facts or rules are stated for a built-in that leaves other types to them.
    fn has_stated(&mut self, site: &Site, goal: &Goal) -> Flow<bool> {
        match (&goal.kind, Callee::of(goal)) {
            (GoalKind::Builtin(predicate), Some(callee)) if predicate.is_native.is_some() => {
                let definition = self.session.definition(&site.scope, callee)?;
                Ok(self.session.is_inhabited_in(&site.scope, &definition))
            }
            _ => Ok(false),
        }
    }

    /// Whether the goal is a replaceable built-in that the scope defines by facts or rules of its own.
    fn is_replaced(&self, site: &Site, goal: &Goal) -> bool {
        let (GoalKind::Builtin(predicate), Some(Callee { signature, .. })) =
            (&goal.kind, Callee::of(goal))
        else {
            return false;
        };
        let context = &site.scope.context;
        let mut rules = self.session.program.rules.iter_clauses(signature);
        predicate.is_replaceable
            && predicate.is_native.is_none()
            && (self.session.has_facts(context, signature)
                || rules.any(|clause| {
                    clause.origin().is_some_and(|origin| context.sees(origin.microtheory))
                }))
    }

    /// Runs a step, which in an approximation may turn out to be undefined.
    #[inline(always)]
    fn guard_step(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        run_step: impl FnOnce(&mut Self, &mut Run) -> Flow,
    ) -> Flow {
        match site.scope.key.approximation {
            Approximation::Exact => run_step(self, run),
            _ => self.approximate_step(site, run, step, run_step),
        }
    }

    /// Goes on without a step that lacks its inputs. What is stated for a built-in needs none, so
    /// that answers here and now, and only the built-in itself waits.
    fn postpone(&mut self, site: &Site, run: &mut Run, step: usize) -> Flow {
        if self.has_stated(site, site.goal(step))? {
            let call = run.frame.instantiate_all(&mut self.session.terms, &site.goal(step).atom);
            run.stated = Some(step);
            self.call(site, run, step, call, Part::Whole)?;
            run.stated = None;
        }
        run.waiting.push(step);
        self.advance(site, run)?;
        run.waiting.pop();
        Ok(())
    }

    #[inline]
    fn has_passed(&mut self, site: &Site, run: &Run, step: usize) -> bool {
        let planned = &site.plan.steps[step];
        let Some(live) = planned.live.as_ref().filter(|_| !self.tables.is_exhaustive) else {
            return false;
        };
        self.session.held += 64;
        let values = live.iter().map(|&slot| run.frame.values[slot]).collect();
        !self.tables.passed.insert((run.owner, (site.plan.clause.id, step), values))
    }

    fn conclude(&mut self, site: &Site, run: &Run) -> Flow {
        let (clause, width) = (&site.plan.clause, self.at(run.owner).width);
        let terms = &mut self.session.terms;
        let mut answer =
            row_of(width, |at| run.frame.resolve(terms, TermId::slot(clause.slots + at)));
        let (index, is_new) = self.add_answer(run.owner, &mut answer)?;
        self.session.count_tuple(clause);
        if is_new || self.tables.is_exhaustive {
            self.record(run.owner, index, Some(clause), |_| run.premises.clone());
        }
        if is_new { self.announce(run.owner) } else { Ok(()) }
    }

    /// Only waiting goals are left. That is an error, unless one had stated answers instead, or
    /// is a formula whose own goals may bind what its tests need.
    fn flounder(&mut self, site: &Site, run: &mut Run) -> Flow {
        for at in 0..run.waiting.len() {
            let (step, goal) = (run.waiting[at], site.goal(run.waiting[at]));
            if self.has_stated(site, goal)? {
                return Ok(());
            }
            if let GoalKind::Sub(_) = goal.kind {
                run.waiting.remove(at);
                deep(|| self.goal(site, run, step))?;
                run.waiting.insert(at, step);
                return Ok(());
            }
        }
        Err(self.unbound(site, run, site.goal(run.waiting[0]), "has an input that nothing binds"))
    }

    pub(super) fn unbound(&mut self, site: &Site, run: &Run, goal: &Goal, what: &str) -> Halt {
        let term = goal.instantiate(&run.frame, &mut self.session.terms);
        let named = self.session.with_names(&site.plan.clause, term);
        Halt::fault(FaultKind::Unbound, format!("{} {what}", self.session.terms.show(named)))
    }

    /// Runs one step whose inputs are there, and the rest of the body after each of its solutions.
    #[inline]
    pub(super) fn goal(&mut self, site: &Site, run: &mut Run, step: usize) -> Flow {
        self.guard_step(site, run, step, |solver, run| solver.run_goal(site, run, step))
    }

    fn run_goal(&mut self, site: &Site, run: &mut Run, step: usize) -> Flow {
        let goal = site.goal(step);
        let (terms, mark) = (&mut self.session.terms, run.frame.mark());
        let holds = match &goal.kind {
            GoalKind::Call(part) => {
                let planned = &site.plan.steps[step];
                let mut call = match planned.abstracts {
                    true => run.frame.abstracted(terms, &goal.atom),
                    false => run.frame.instantiate_all(terms, &goal.atom),
                };
                for slot in planned.generated_slots.iter() {
                    for (argument, pattern) in call.iter_mut().zip(&goal.atom) {
                        if pattern.as_slot() == Some(slot)
                            && !matches!(argument.kind(), Kind::Symbol | Kind::Slot)
                        {
                            *argument = TermId::slot(slot);
                        }
                    }
                }
                return match goal.atom[0] {
                    Pattern::Const(_) if let Some(source) = planned.lookup => {
                        self.facts(site, run, step, source, &call)
                    }
                    Pattern::Const(_) => self.call(site, run, step, call, *part),
                    _ => self.call_any(site, run, step, *part),
                };
            }
            GoalKind::Builtin(predicate) => return self.builtin(site, run, step, predicate, true),
            GoalKind::Sub(sub) => return self.control(site, run, step, sub),
            GoalKind::Dynamic(part) => return self.call_formula(site, run, step, *part),
            GoalKind::Unify { one_way } => {
                let right = run.frame.instantiate(terms, &goal.atom[2]);
                run.frame.unify(terms, &goal.atom[1], right)
                    && (!one_way || run.frame.resolve(terms, right) == right)
            }
            GoalKind::Context => run.frame.unify(terms, &goal.atom[1], site.scope.key.microtheory),
            GoalKind::Effect { tell } => return self.effect(site, run, step, *tell),
            GoalKind::Undefined(missing) => return Err(Halt::Undefined(missing.clone())),
        };
        if holds {
            self.proceed(site, run, step, |solver, frame| solver.tested(site, step, frame, None))?;
        }
        run.frame.undo(mark);
        Ok(())
    }

    pub(super) fn facts(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        source: FactSource,
        call: &[TermId],
    ) -> Flow {
        self.lookup(&site.scope, source, run, call, |solver, run, fact| {
            solver.proceed(site, run, step, |solver, _| solver.cite_fact(&site.scope, fact))?;
            Ok(!solver.at(run.owner).is_settled())
        })
    }

    fn call(&mut self, site: &Site, run: &mut Run, step: usize, call: Row, part: Part) -> Flow {
        if self.subsume(site, run, step, Callee::new(call[0], call.len() - 1, part), &call)? {
            return Ok(());
        }
        let table = self.table(&site.scope, Answering::Predicate(part), call)?;
        self.consume(site, run, step, table)
    }

    /// A call whose operator has variables. If they are unbound, it ranges over the predicates
    /// that have facts or rules.
    fn call_any(&mut self, site: &Site, run: &mut Run, step: usize, part: Part) -> Flow {
        let (goal, mark) = (site.goal(step), run.frame.mark());
        let operator = run.frame.instantiate(&mut self.session.terms, &goal.atom[0]);
        let arity = goal.arguments().len();
        if self.session.program.registry.operator(operator, arity).is_some()
            || self.session.terms.arguments_of(known::KAPPA, operator).is_some_and(|parts| {
                parts.len() == 2 && self.session.terms.elements(parts[0]).len() == arity
            })
        {
            return self.call_formula(site, run, step, part);
        }
        let (mut candidates, is_open) = (vec![operator], self.session.terms.has_slots(operator));
        if is_open {
            let (arguments, wildcards);
            arguments = run.frame.instantiate_all(&mut self.session.terms, goal.arguments());
            (candidates, wildcards) = self.session.list_operators(&site.scope, &arguments)?;
            if !wildcards.is_empty() && part != Part::Facts {
                let call = run.frame.instantiate_all(&mut self.session.terms, &goal.atom);
                let table = self.table(&site.scope, Answering::Clauses(&wildcards), call)?;
                self.consume(site, run, step, table)?;
            }
        }
        for &predicate in candidates.iter() {
            if run.frame.unify_terms(&self.session.terms, operator, predicate) {
                let call = run.frame.instantiate_all(&mut self.session.terms, &goal.atom);
                let mut callee = Callee::for_call(&self.session.terms, &call, part);
                let mut definition = self.session.definition(&site.scope, callee)?;
                if is_open && !definition.is_lookup() {
                    callee.part = self.session.skip_handler(&site.scope, callee.signature, part);
                    definition = self.session.definition(&site.scope, callee)?;
                }
                match definition.is_lookup() {
                    true => self.facts(site, run, step, definition.facts, &call)?,
                    false => self.call(site, run, step, call, callee.part)?,
                }
            }
            run.frame.undo(mark);
        }
        Ok(())
    }

    /// A goal that is only known now. Variables stored in it by name are its own.
    fn call_formula(&mut self, site: &Site, run: &mut Run, step: usize, part: Part) -> Flow {
        let goal = site.goal(step);
        let mut formula = [goal.instantiate(&run.frame, &mut self.session.terms)];
        if formula[0].as_slot().is_some() {
            return Err(self.unbound(site, run, goal, "is used as a goal, but nothing binds it"));
        }
        let outer = canonicalize(&mut self.session.terms, &mut formula);
        let question = self.compile(formula[0], part)?;
        let table = self.open_table(&site.scope, &question.clauses)?;
        let mark = run.frame.mark();
        let column =
            |name: &TermId| name.as_slot().map_or_else(|| run.frame.add_slot(), |slot| outer[slot]);
        let columns = question.variables.iter().map(column).collect();
        self.consume(site, run, step, (table, columns))?;
        run.frame.undo(mark);
        Ok(())
    }

    /// Without `or_stated`, what is stated for it has had its turn.
    fn builtin(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        predicate: &Predicate,
        or_stated: bool,
    ) -> Flow {
        let (goal, mark) = (site.goal(step), run.frame.mark());
        let found = match predicate.readiness(self.session, &run.frame, goal.arguments()) {
            Readiness::Native => {
                match solutions(self.session, &site.scope, predicate, &run.frame, goal.arguments())
                {
                    Ok(found) => found,
                    Err(halt) => return site.excuse(halt),
                }
            }
            _ => Err(run.frame.instantiate_all(&mut self.session.terms, goal.arguments())),
        };
        let mut found = match found {
            Ok(found) => found,
            Err(_) if !or_stated => return Ok(()),
            Err(mut call) => {
                call.insert(0, goal.atom[0].as_const().expect("a built-in has a name"));
                return self.call(site, run, step, call, Part::Whole);
            }
        };
        for index in 0..found.count {
            if found.bind(
                index,
                predicate,
                goal.arguments(),
                &mut run.frame,
                &mut self.session.terms,
            ) {
                let premise_count = run.premises.len();
                for formula in found.list_writes(index) {
                    let effect = self.request_effect(site, formula, true)?;
                    run.premises.push((site.plan.steps[step].goal, Premise::Effect(effect)));
                }
                self.proceed(site, run, step, |solver, frame| {
                    solver.tested(site, step, frame, found.take_note(index))
                })?;
                run.premises.truncate(premise_count);
            }
            run.frame.undo(mark);
        }
        Ok(())
    }

    fn effect(&mut self, site: &Site, run: &mut Run, step: usize, tell: bool) -> Flow {
        let goal = site.goal(step);
        let formula = run.frame.instantiate(&mut self.session.terms, &goal.atom[1]);
        let effect = self.request_effect(site, formula, tell)?;
        self.proceed(site, run, step, |_, _| Premise::Effect(effect))
    }

    /// An error unless the query may write and `formula` can be stored.
    fn request_effect(&mut self, site: &Site, formula: TermId, tell: bool) -> Flow<Effect> {
        let shown = self.session.terms.show(formula).to_string();
        if self.session.terms.elements(formula).is_empty() {
            return Err(Halt::fault(
                FaultKind::Evaluation,
                format!("`{shown}` is not a formula to tell or untell"),
            ));
        }
        if self.tables.record.is_none() && !self.session.is_recording {
            let verb = if tell { "tell" } else { "untell" };
            let message = format!("the query would {verb} {shown}, but it may only read");
            return Err(Halt::fault(FaultKind::ReadOnly, message));
        }
        self.session.check_depth(formula)?;
        let microtheory = match site.scope.key.microtheory {
            known::EVERYTHING_PSC => known::BASE_KB,
            named => named,
        };
        let (formula, microtheory) =
            crate::store::unwrapped(&self.session.terms, formula, microtheory);
        Ok(Effect { tell, formula, microtheory })
    }
}
