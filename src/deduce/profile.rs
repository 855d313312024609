//! Time, tuples and plans by rule.

use std::fmt;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde::Serialize;

use super::Session;
use super::rule::{Clause, Provenance};

/// What one clause cost a query. A rule with `or` is several clauses.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleProfile {
    /// The clause.
    pub rule: String,
    /// Where it was stated, as `file:line`, or what implies it.
    pub source: String,
    /// Each plan that it ran by: the evaluator, and the order of its steps.
    pub plans: Vec<String>,
    /// The time in its own joins, without that of the rules it calls.
    pub seconds: f64,
    /// How many tuples it derived, repeats included.
    pub tuples: u64,
}

impl fmt::Display for RuleProfile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{:.3} ms, {} tuples: {}", self.seconds * 1e3, self.tuples, self.source)?;
        write!(out, "  {}", self.rule)?;
        self.plans.iter().try_for_each(|plan| write!(out, "\n    {plan}"))
    }
}

/// By clause id.
#[derive(Default)]
pub(crate) struct Profiler {
    rules: IndexMap<u64, RuleProfile>,
    /// All the time charged so far, so that a caller can leave out what it was charged meanwhile.
    charged: Duration,
}

pub(super) struct Timer {
    start: Instant,
    charged: Duration,
}

impl Session<'_> {
    pub fn start_profile(&mut self) {
        self.profiler = Some(Profiler::default());
    }

    /// The most costly clause comes first.
    pub fn take_profile(&mut self) -> Vec<RuleProfile> {
        let mut rules: Vec<_> =
            self.profiler.take().into_iter().flat_map(|p| p.rules.into_values()).collect();
        rules.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        rules
    }

    #[inline]
    pub(super) fn start_timer(&self) -> Option<Timer> {
        self.profiler
            .as_ref()
            .map(|profiler| Timer { start: Instant::now(), charged: profiler.charged })
    }

    /// Charges the time since `timer` to `clause`, less what other clauses were charged meanwhile.
    #[inline]
    pub(super) fn stop_timer(&mut self, timer: Option<Timer>, clause: &Clause, tuples: u64) {
        if let (Some(timer), Some(profiler)) = (timer, &mut self.profiler) {
            let own = timer.start.elapsed().saturating_sub(profiler.charged - timer.charged);
            profiler.charged += own;
            let entry = self.entry(clause).expect("there is a profiler");
            entry.seconds += own.as_secs_f64();
            entry.tuples += tuples;
        }
    }

    #[inline]
    pub(super) fn count_tuple(&mut self, clause: &Clause) {
        if self.profiler.is_some() {
            self.entry(clause).expect("there is a profiler").tuples += 1;
        }
    }

    /// `describe` runs only when profiling.
    pub(super) fn note_plan(
        &mut self,
        clause: &Clause,
        describe: impl FnOnce(&mut Self) -> String,
    ) {
        if self.profiler.is_some() {
            let plan = describe(self);
            let entry = self.entry(clause).expect("there is a profiler");
            if !entry.plans.contains(&plan) {
                entry.plans.push(plan);
            }
        }
    }

    fn entry(&mut self, clause: &Clause) -> Option<&mut RuleProfile> {
        if !self.profiler.as_ref()?.rules.contains_key(&clause.id) {
            let atoms =
                std::iter::once(&clause.head).chain(clause.body.iter().map(|goal| &goal.atom));
            let atoms: Vec<_> = atoms.map(|atom| clause.show(&self.terms, atom)).collect();
            let (source, rule) = match &clause.provenance {
                Provenance::Rule { origin, .. } => (self.store.place(origin), &atoms[..]),
                Provenance::Within(origin) => (self.store.place(origin), &atoms[1..]),
                Provenance::Inheritance { through, .. } => ((*through).to_owned(), &atoms[..]),
                Provenance::Query => ("the query".to_owned(), &atoms[1..]),
            };
            let operator = if rule.len() == atoms.len() { "<==" } else { "and" };
            let rule = format!("({operator} {})", rule.join(" "));
            let entry = RuleProfile { rule, source, plans: Vec::new(), seconds: 0.0, tuples: 0 };
            self.profiler.as_mut()?.rules.insert(clause.id, entry);
        }
        self.profiler.as_mut()?.rules.get_mut(&clause.id)
    }
}
