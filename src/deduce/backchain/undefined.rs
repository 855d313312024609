//! Goals whose truth is not known, in the lower and upper approximations.

use super::Solver;
use super::resolve::{Run, Site};
use crate::deduce::frame::canonicalize;
use crate::deduce::program::{Approximation, FactSource};
use crate::deduce::rule::GoalKind;
use crate::deduce::{Flow, Halt};
use crate::term::TermId;

impl Solver<'_, '_> {
    /// Runs a step in an approximation. `run_step` runs it as if it were defined.
    #[cold]
    pub(super) fn approximate_step(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        run_step: impl FnOnce(&mut Self, &mut Run) -> Flow,
    ) -> Flow {
        let (goal, mark) = (site.goal(step), run.frame.mark());
        let instance = goal.instantiate(&run.frame, &mut self.session.terms);
        if site.scope.key.approximation == Approximation::Upper
            && self.session.has_unknown_value(instance)
        {
            return match (&goal.kind, site.plan.steps[step].lookup) {
                (GoalKind::Call(_), Some(source @ (FactSource::Stated | FactSource::None))) => {
                    self.lookup_with_unknowns(site, run, step, source)
                }
                _ => self.assume_step(site, run, step),
            };
        }
        // Every later step catches its own, so this one has not begun the rest of the body.
        match run_step(self, run) {
            Err(Halt::Undefined(missing)) => {
                run.frame.undo(mark);
                let shown = self.session.with_names(&site.plan.clause, instance);
                self.session.report_undefined(shown, &missing, site.plan.clause.origin());
                self.assume_step(site, run, step)
            }
            outcome => outcome,
        }
    }

    /// An undefined step fails in the lower approximation. In the upper one it succeeds, and its
    /// outputs get the unknown value, which makes every goal that uses them undefined too.
    pub(super) fn assume_step(&mut self, site: &Site, run: &mut Run, step: usize) -> Flow {
        if site.scope.key.approximation != Approximation::Upper {
            return Ok(());
        }
        let (mark, unknown) = (run.frame.mark(), self.session.get_unknown_value());
        let terms = &mut self.session.terms;
        let outputs = site.goal(step).outputs();
        let mut values: Vec<_> =
            outputs.iter().map(|slot| run.frame.resolve(terms, TermId::slot(slot))).collect();
        canonicalize(terms, &mut values).into_iter().for_each(|slot| run.frame.bind(slot, unknown));
        self.proceed(site, run, step, |solver, frame| solver.tested(site, step, frame, None))?;
        run.frame.undo(mark);
        Ok(())
    }

    /// Stated facts are known, so an unknown argument matches any of them.
    fn lookup_with_unknowns(
        &mut self,
        site: &Site,
        run: &mut Run,
        step: usize,
        source: FactSource,
    ) -> Flow {
        let mark = run.frame.mark();
        let mut call = run.frame.instantiate_all(&mut self.session.terms, &site.goal(step).atom);
        let mut replaced = Vec::new();
        for argument in &mut call[1..] {
            if self.session.has_unknown_value(*argument) {
                replaced.push(std::mem::replace(argument, TermId::slot(run.frame.add_slot())));
            }
        }
        let unknown = self.session.get_unknown_value();
        let unbound = canonicalize(&mut self.session.terms, &mut replaced);
        unbound.into_iter().for_each(|slot| run.frame.bind(slot, unknown));
        call.iter_mut().for_each(|term| *term = run.frame.resolve(&mut self.session.terms, *term));
        self.facts(site, run, step, source, &call)?;
        run.frame.undo(mark);
        Ok(())
    }
}
