//! Aggregates over a relation that holds the solutions of all their groups at once.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::relation::Relation;
use super::rule::Atom;
use super::set::SetRef;
use crate::deduce::frame::{Frame, Row};
use crate::deduce::function::aggregate;
use crate::deduce::program::Scope;
use crate::deduce::rule::{Aggregate, Pattern};
use crate::deduce::{Flow, Session};
use crate::term::{Index, TermId, hash_ids};

/// The value of a group with more solutions than this is remembered.
const FEW: usize = 8;

/// The slots of `solutions` that the rule has bound name a group, and the others range over it. A
/// group is summed up only if the rule asks for it, for that may be an error.
#[derive(Clone)]
pub(super) struct Grouped {
    pub solutions: Atom,
    pub aggregate: (Aggregate, TermId),
    pub operands: Vec<Pattern>,
    pub memory: Arc<Memory>,
}

#[derive(Default)]
pub(super) struct Memory {
    /// All the solutions, with an index by group.
    listed: OnceLock<(Vec<TermId>, Index)>,
    values: Mutex<HashMap<Row, Option<TermId>, RandomState>>,
}

/// Where the solutions of a group are.
#[derive(Clone, Copy)]
pub(super) enum Solutions<'r> {
    /// They differ in one column only, and these are its values.
    Set(SetRef<'r>),
    /// It has no repeats.
    Among(&'r Relation),
}

impl Grouped {
    /// The column whose distinct values are counted, if that is all there is to do.
    pub fn counted(&self) -> Option<usize> {
        let (Aggregate::Count, &[Pattern::Slot(slot)]) = (self.aggregate.0, &self.operands[..])
        else {
            return None;
        };
        self.solutions.slots.iter().position(|&own| own == slot)
    }

    /// The value for the group that `frame` is in, if it has one.
    pub fn value(
        &self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        frame: &Frame,
        solutions: Solutions<'_>,
    ) -> Flow<Option<TermId>> {
        let slots = &self.solutions.slots;
        let given: Row = slots.iter().map(|&slot| frame.values[slot]).collect();
        let (tuples, rows) = match solutions {
            Solutions::Set(_) => (&[][..], &[][..]),
            Solutions::Among(relation) => self.candidates(session, relation, &given)?,
        };
        let count = if let Solutions::Set(set) = solutions { set.len() } else { rows.len() };
        let mut values = self.memory.values.lock().unwrap_or_else(PoisonError::into_inner);
        if count > FEW
            && let Some(&value) = values.get(&given)
        {
            return Ok(value);
        }
        session.spend(count / 4)?;
        let (mut frame, mut operands) = (frame.clone(), Vec::with_capacity(count));
        let mut take = |tuple: &[TermId]| {
            slots.iter().zip(tuple).for_each(|(&slot, &id)| frame.values[slot] = id);
            operands.push(frame.instantiate_all(&mut session.terms, &self.operands));
        };
        if let Solutions::Set(set) = solutions {
            let open = given.iter().position(|&id| id == TermId::NONE).expect("one column is open");
            let mut tuple = given.clone();
            set.for_each(|id| {
                tuple[open] = TermId::from_raw(id);
                take(&tuple);
            });
        }
        let candidates =
            rows.iter().map(|&row| &tuples[row as usize * slots.len()..][..slots.len()]);
        candidates.filter(|tuple| key(&given, tuple).eq(key(&given, &given))).for_each(take);
        let value = aggregate(session, scope, self.aggregate, operands)?;
        values.extend((count > FEW).then_some((given, value)));
        Ok(value)
    }

    /// All the tuples, and the rows that may be of the given group.
    fn candidates(
        &self,
        session: &mut Session<'_>,
        solutions: &Relation,
        given: &[TermId],
    ) -> Flow<(&[TermId], &[u32])> {
        if self.memory.listed.get().is_none() {
            session.held += solutions.len() * 4 * (given.len() + 3);
            session.budget.check(session.bytes())?;
        }
        let (tuples, by_group) = self.memory.listed.get_or_init(|| {
            let mut tuples = Vec::with_capacity(solutions.len() * given.len());
            solutions.for_each(|tuple| tuples.extend(tuple.iter().map(|&id| TermId::from_raw(id))));
            let hash = |row: usize| hash_ids(key(given, &tuples[row * given.len()..]));
            let by_group = Index::build(solutions.len(), hash);
            (tuples, by_group)
        });
        Ok((tuples, by_group.bucket(hash_ids(key(given, given)))))
    }
}

/// The values of `tuple` in the columns that are given.
fn key(given: &[TermId], tuple: &[TermId]) -> impl Iterator<Item = TermId> {
    given.iter().zip(tuple).filter(|(given, _)| **given != TermId::NONE).map(|(_, &value)| value)
}
