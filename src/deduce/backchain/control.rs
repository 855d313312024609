//! Goals that run a formula under some control: negation, aggregates, other microtheories.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::resolve::{Run, Site};
use super::table::{Answering, Columns, TableId, Waiter};
use super::{Premise, Solver, first_answer};
use crate::deduce::function::{aggregate, evaluate};
use crate::deduce::program::{Approximation, Callee, Scope, ScopeKey};
use crate::deduce::rule::{Aggregate, Clause, Control, GoalKind, Pattern, Sub};
use crate::deduce::{FaultKind, Flow, Halt, Session};
use crate::store::Context;
use crate::term::{Number, TermId, known};

/// The variable that is the whole formula of `sub`, if it is unbound.
fn find_unbound_formula(session: &mut Session<'_>, run: &Run, sub: &Sub) -> Option<TermId> {
    let goal = sub.only_goal().filter(|goal| matches!(goal.kind, GoalKind::Dynamic(_)))?;
    Some(goal.instantiate(&run.frame, &mut session.terms))
        .filter(|formula| formula.as_slot().is_some())
}

impl Solver<'_, '_> {
    pub(super) fn control(&mut self, site: &Site, run: &mut Run, step: usize, sub: &Sub) -> Flow {
        let scope = match &sub.control {
            Control::Not { .. } => return self.negation(site, run, step, sub),
            Control::In { microtheory, lookup } => {
                let microtheory = run.frame.instantiate(&mut self.session.terms, microtheory);
                if let Some(formula) = find_unbound_formula(self.session, run, sub) {
                    return self.list_statements(site, run, step, [microtheory, formula]);
                }
                if self.session.terms.has_slots(microtheory) {
                    return self.in_any_microtheory(site, run, step, microtheory, lookup);
                }
                self.session.scope(ScopeKey { microtheory, ..site.scope.key })
            }
            Control::Local(local) => {
                self.session.scope(ScopeKey { local: *local, ..site.scope.key })
            }
            Control::Aggregate { .. } | Control::First(_)
                if site.scope.key.approximation != Approximation::Exact =>
            {
                return self.summarize_if_defined(site, run, step, sub);
            }
            _ => site.scope.clone(),
        };
        let (table, columns) = self.sub_table(&scope, run, &sub.clauses)?;
        match &sub.control {
            Control::Timeout(seconds) => {
                let seconds = self.operand(site, run, step, seconds)?.to_f64();
                let own = Duration::try_from_secs_f64(seconds)
                    .ok()
                    .and_then(|d| Instant::now().checked_add(d));
                let outer = self.session.budget.deadline;
                self.session.budget.deadline = own.into_iter().chain(outer).min();
                let outcome = self.demand(table, run.owner);
                self.session.budget.deadline = outer;
                outcome.and_then(|()| self.consume(site, run, step, (table, columns)))
            }
            Control::Exists => {
                if !self.tables.is_exhaustive {
                    self.at(table).wanted = 1;
                }
                self.consume(site, run, step, (table, Columns::new()))
            }
            Control::Aggregate { .. } | Control::First(_) => {
                if self.settle(run, step, table, false)? {
                    self.over_all_answers(site, run, step, &sub.control, (table, columns))?;
                }
                Ok(())
            }
            _ => self.consume(site, run, step, (table, columns)),
        }
    }

    /// A control over all answers is undefined unless both approximations have the same ones.
    fn summarize_if_defined(&mut self, site: &Site, run: &mut Run, step: usize, sub: &Sub) -> Flow {
        let [lower, upper] = [Approximation::Lower, Approximation::Upper]
            .map(|own| self.session.approximate(&site.scope, own));
        let (lower, upper) = (
            self.sub_table(&lower, run, &sub.clauses)?,
            self.sub_table(&upper, run, &sub.clauses)?,
        );
        if !self.settle(run, step, lower.0, false)? || !self.settle(run, step, upper.0, false)? {
            return Ok(());
        }
        match self.at(lower.0).answers.count == self.at(upper.0).answers.count {
            true => self.over_all_answers(site, run, step, &sub.control, lower),
            false => self.assume_step(site, run, step),
        }
    }

    fn sub_table(
        &mut self,
        scope: &Arc<Scope>,
        run: &Run,
        clauses: &Arc<[Arc<Clause>]>,
    ) -> Flow<(TableId, Columns)> {
        let call = run.frame.instantiate_all(&mut self.session.terms, &clauses[0].head);
        self.table(scope, Answering::Clauses(clauses), call)
    }

    /// Says whether the table has all its answers. If not, the step is run again when it has,
    /// unless it is a negation and an answer has made it fail.
    fn settle(&mut self, run: &Run, step: usize, table: TableId, is_negation: bool) -> Flow<bool> {
        self.demand(table, run.owner)?;
        if self.at(table).is_settled() || is_negation && self.at(table).answers.count > 0 {
            return Ok(true);
        }
        self.depend(run.owner, table);
        self.session.held += size_of::<Waiter>();
        self.at(table).waiters.push(Waiter { run: run.clone(), step, is_negation });
        Ok(false)
    }

    fn negation(&mut self, site: &Site, run: &mut Run, step: usize, sub: &Sub) -> Flow {
        let mut has_answer = false;
        let approximation = site.scope.key.approximation;
        let negated_scope = (approximation != Approximation::Exact)
            .then(|| self.session.approximate(&site.scope, approximation.negate()));
        let scope = negated_scope.as_ref().unwrap_or(&site.scope);
        let only_call = sub.only_goal().filter(|goal| matches!(goal.kind, GoalKind::Call(_)));
        let table = match only_call.and_then(|goal| Some((goal, Callee::of(goal)?))) {
            Some((goal, callee)) => {
                let call = run.frame.instantiate_all(&mut self.session.terms, &goal.atom);
                if let Some(source) = site.plan.steps[step].lookup {
                    self.lookup(scope, source, &mut run.frame, &call, |_, _, _| {
                        has_answer = true;
                        Ok(false)
                    })?;
                    None
                } else if self.is_vast(site, callee, &call)? {
                    has_answer = self.has_first_answer(scope, run, sub)?;
                    None
                } else {
                    Some(self.table(scope, Answering::Predicate(callee.part), call)?.0)
                }
            }
            None => {
                let (table, _) = self.sub_table(scope, run, &sub.clauses)?;
                self.at(table).wanted = 1;
                Some(table)
            }
        };
        if let Some(table) = table {
            has_answer = !self.settle(run, step, table, true)? || self.at(table).answers.count > 0;
        }
        if has_answer {
            return Ok(());
        }
        self.proceed(site, run, step, |solver, frame| {
            Premise::Negation(solver.written(site, step, frame))
        })
    }

    /// Whether a negated call has nothing bound or may have no end of answers, and cannot lead
    /// back to its caller. It is then worth asking apart, so as to stop at its first answer.
    fn is_vast(&mut self, site: &Site, callee: Callee, call: &[TermId]) -> Flow<bool> {
        let open = call.iter().filter(|&&term| self.session.terms.has_slots(term)).count();
        if open == 0 {
            return Ok(false);
        }
        let traits = self.session.traits_of(&site.scope, callee)?;
        Ok(traits.stratified && (open + 1 == call.len() || !traits.finite))
    }

    fn has_first_answer(&mut self, scope: &Arc<Scope>, run: &Run, sub: &Sub) -> Flow<bool> {
        // The table is never started. It only remembers the verdict.
        let (table, _) = self.sub_table(scope, run, &sub.clauses)?;
        if self.at(table).value.is_none() {
            let call = self.at(table).call.clone();
            let may_run_bottom_up = std::mem::replace(&mut self.session.may_run_bottom_up, false);
            let first = first_answer(self.session, scope, &sub.clauses, call);
            self.session.may_run_bottom_up = may_run_bottom_up;
            self.at(table).value = Some(first?.map(|_| known::TRUE));
        }
        Ok(self.at(table).value != Some(None))
    }

    /// The controls that need a complete table.
    fn over_all_answers(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        control: &Control,
        (table, columns): (TableId, Columns),
    ) -> Flow {
        let mark = run.frame.mark();
        match control {
            Control::First(wanted) => {
                let wanted = self.operand(site, run, step, wanted)?.to_f64() as usize;
                let order = self.tables.all[table.index()].answers.order(&self.session.terms);
                return self.with_answers(
                    site,
                    run,
                    step,
                    (table, &columns),
                    order.into_iter().take(wanted),
                );
            }
            Control::Aggregate { aggregate, operands, result } => {
                let Some(value) =
                    self.aggregate(site, run, step, (*aggregate, operands), (table, &columns))?
                else {
                    return Ok(());
                };
                run.frame.bind(*result, value);
            }

            _ => {}
        }
        self.proceed(site, run, step, |solver, frame| Premise::Summary {
            formula: solver.written(site, step, frame),
            table,
        })?;
        run.frame.undo(mark);
        Ok(())
    }

    fn aggregate(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        (kind, operands): ((Aggregate, TermId), &[Pattern]),
        (id, columns): (TableId, &[usize]),
    ) -> Flow<Option<TermId>> {
        if let Some(value) = self.at(id).value {
            return Ok(value);
        }
        let (table, terms) = (&self.tables.all[id.index()], &mut self.session.terms);
        let mark = run.frame.mark();
        let mut solutions = Vec::with_capacity(table.answers.count);
        for answer in table.answers.iter() {
            run.frame.take_answer(terms, columns, answer, table.has_slots);
            solutions.push(run.frame.instantiate_all(terms, operands));
            run.frame.undo(mark);
        }
        let goal = site.goal(step);
        if solutions.iter().flatten().any(|&value| terms.has_slots(value)) {
            return Err(self.unbound(
                site,
                run,
                goal,
                "collects a variable that its goal does not bind",
            ));
        }
        self.session.spend(solutions.len())?;

        let value = aggregate(self.session, &site.scope, kind, solutions)
            .or_else(|halt| site.excuse(halt).map(|()| None))?;
        self.at(id).value = Some(value);
        Ok(value)
    }

    /// The number that a control takes first.
    fn operand(&mut self, site: &Site, run: &Run, step: usize, operand: &Pattern) -> Flow<Number> {
        if !run.frame.is_ground(&self.session.terms, operand) {
            return Err(self.unbound(
                site,
                run,
                site.goal(step),
                "has an input that nothing binds",
            ));
        }
        let value = evaluate(self.session, &site.scope, &run.frame, operand)?;
        let number = self.session.terms.as_number(value).filter(|number| number.to_f64() >= 0.0);
        number.ok_or_else(|| {
            let [control, value] = [site.goal(step).atom[0].as_const().unwrap_or(value), value];
            let [control, value] = [control, value].map(|term| self.session.terms.show(term));
            Halt::fault(
                FaultKind::Evaluation,
                format!("`{control}` takes a number from 0 up, not {value}"),
            )
        })
    }

    /// `(ist-Information microtheory ?formula)` lists what the microtheory itself states.
    fn list_statements(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        pattern: [TermId; 2],
    ) -> Flow {
        let (store, mark) = (self.session.store, run.frame.mark());
        let is_open =
            self.session.terms.has_slots(pattern[0]) || pattern[0] == known::EVERYTHING_PSC;
        let default_view = Context::everything(&self.session.terms);
        let microtheories =
            if is_open { store.microtheories(&self.session.terms) } else { vec![pattern[0]] };
        for microtheory in
            microtheories.into_iter().filter(|&own| !is_open || default_view.sees(own))
        {
            for statement in store.statements_in(microtheory) {
                if self.at(run.owner).is_settled() {
                    return Ok(());
                }
                let formula = self.session.terms.compound(&statement.formula());
                let terms = &self.session.terms;
                if (pattern[0] == known::EVERYTHING_PSC
                    || run.frame.unify_terms(terms, pattern[0], microtheory))
                    && run.frame.unify_terms(terms, pattern[1], formula)
                {
                    self.proceed(site, run, step, |_, _| {
                        Premise::Stated(formula, *statement.origin)
                    })?;
                }
                run.frame.undo(mark);
                self.session.spend(1)?;
            }
        }
        Ok(())
    }

    /// `ist-Information` with its microtheory unbound only looks up what each one states itself.
    fn in_any_microtheory(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        wanted: TermId,
        lookup: &Arc<[Arc<Clause>]>,
    ) -> Flow {
        let everything = self.session.scope(ScopeKey::new(known::EVERYTHING_PSC));
        let first_call = |clause: &Clause| {
            clause
                .body
                .first()
                .filter(|g| matches!(g.kind, GoalKind::Call(_)))
                .and_then(|g| Some((Callee::of(g)?, g.atom.clone())))
        };
        let mut microtheories = Vec::new();
        match lookup.iter().map(|clause| first_call(clause)).collect::<Option<Vec<_>>>() {
            // Only a microtheory that states the first goal can have the rest.
            Some(firsts) => {
                for (callee, atom) in firsts {
                    let call = run.frame.instantiate_all(&mut self.session.terms, &atom[1..]);
                    let pattern = self.session.lookup_pattern(&call);
                    self.session.store.for_each(
                        &everything.context,
                        callee.signature.predicate,
                        &pattern,
                        |s| {
                            microtheories.push(s.origin.microtheory);
                        },
                    );
                }
                self.session.spend(microtheories.len())?;
                microtheories.dedup();
                self.session.terms.sort_distinct(&mut microtheories);
            }
            None => microtheories = self.session.store.microtheories(&self.session.terms),
        }
        let mark = run.frame.mark();
        for microtheory in microtheories.into_iter().filter(|&found| everything.context.sees(found))
        {
            if !self.at(run.owner).is_settled()
                && run.frame.unify_terms(&self.session.terms, wanted, microtheory)
            {
                let scope =
                    self.session.scope(ScopeKey { microtheory, local: true, ..site.scope.key });
                let table = self.sub_table(&scope, run, lookup)?;
                self.consume(site, run, step, table)?;
            }
            run.frame.undo(mark);
        }
        Ok(())
    }
}
