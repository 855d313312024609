//! The changes that a query asks for through `tell` and `untell`.

use super::backchain::{Premise, Tables};

use super::query::NO_ALLOWANCE;
use super::{Asked, Fault, FaultKind, Outcome, Session};
use crate::term::{IdMap, IdSet, TermId};

/// A `tell` or `untell` that a successful query asks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Effect {
    pub tell: bool,
    pub formula: TermId,
    pub microtheory: TermId,
}

impl Session<'_> {
    /// Answers a query whose rules may `tell` and `untell`. The effects are those of every
    /// derivation of an answer; there are none unless the query ran to its end.
    pub fn answer_with_effects(&mut self, asked: &Asked) -> Result<(Outcome, Vec<Effect>), Fault> {
        match self.answer(asked) {
            Err(Fault { kind: FaultKind::ReadOnly, .. }) => {}
            outcome => return outcome.map(|outcome| (outcome, Vec::new())),
        }
        let (outcome, tables) = self.evaluate_three_valued(asked, |session, scope| {
            let mut tables = Tables::new(true, true);
            Ok((
                session.backchain(scope, asked, &mut tables, u64::MAX).expect(NO_ALLOWANCE)?,
                tables,
            ))
        })?;
        let effects = if outcome.stop.is_none() { effects(&tables) } else { Vec::new() };
        Ok((outcome, effects))
    }
}

fn effects(tables: &Tables) -> Vec<Effect> {
    let mut by_answer: IdMap<_, Vec<_>> = IdMap::default();
    for derivation in tables.derivations() {
        by_answer.entry(derivation.answer).or_default().push(derivation);
    }
    let all_of = |table| (0..tables.answers_of(table).count).map(move |index| (table, index));
    let mut pending: Vec<_> = tables.root().into_iter().flat_map(all_of).collect();
    let (mut effects, mut summed) = (indexmap::IndexSet::new(), IdSet::default());
    while let Some(answer) = pending.pop() {
        for premise in by_answer.remove(&answer).into_iter().flatten().flat_map(|d| &d.premises) {
            match *premise {
                Premise::Answer(answer, _) => pending.push(answer),
                Premise::Summary { table, .. } if summed.insert(table) => {
                    pending.extend(all_of(table))
                }
                Premise::Effect(effect) => drop(effects.insert(effect)),
                _ => {}
            }
        }
    }
    effects.into_iter().collect()
}
