//! Dropping the columns of derived relations that no rule reads.
//!
//! A column that recursion only carries along can multiply a relation's size for nothing.

use std::sync::Arc;

use super::relation::Relation;
use super::rule::{Atom, Called, Condition, RelationId, Rule, Stratum};
use crate::term::{IdMap, TermId};

/// A stratum whose columns take more passes to settle keeps them all.
const MOST_PASSES: usize = 8;

/// For each derived relation, which of its columns are read.
type Read = IdMap<RelationId, Vec<bool>>;

/// Every column of `root` is read.
pub(super) fn drop_columns(strata: &mut [Stratum], relations: &mut [Relation], root: RelationId) {
    let members = strata.iter().flat_map(|stratum| &stratum.members);
    let mut read: Read = members.map(|&id| (id, vec![id == root; relations[id].arity])).collect();
    for stratum in strata.iter().rev() {
        let pass = |read: &mut Read| stratum.rules.iter().filter(|rule| mark(rule, read)).count();
        if (0..MOST_PASSES).all(|_| pass(&mut read) > 0) {
            stratum.members.iter().for_each(|id| _ = read.get_mut(id).map(|all| all.fill(true)));
            pass(&mut read);
        }
    }
    read.retain(|_, columns| columns.contains(&false));
    for (&id, columns) in &mut read {
        columns[0] |= !columns.contains(&true);
        relations[id].arity = columns.iter().filter(|&&is_read| is_read).count();
    }
    let narrow = |Atom { relation, slots }: &mut Atom| {
        let mut columns = read.get(relation).into_iter().flatten();
        slots.retain(|_| columns.next().is_none_or(|&is_read| is_read));
    };
    for rule in strata.iter_mut().flat_map(|stratum| &mut stratum.rules).map(Arc::make_mut) {
        narrow(&mut rule.head);
        rule.body.iter_mut().filter_map(Condition::atom_mut).for_each(narrow);
    }
}

/// Notes the columns that a rule reads. Says whether any is new.
fn mark(rule: &Rule, read: &mut Read) -> bool {
    let mut uses: Vec<usize> =
        rule.slots.iter().map(|&id| usize::from(id != TermId::NONE)).collect();
    let head = read.get_mut(&rule.head.relation).expect("heads are members");
    // A relation keeps at least one column.
    let mut is_new = !head.contains(&true);
    head[0] |= is_new;
    let given = rule.head.slots.iter().zip(&*head).filter(|(_, is_read)| **is_read);
    given.for_each(|(&slot, _)| uses[slot] += 1);
    rule.body
        .iter()
        .for_each(|condition| condition.slots().iter().for_each(|slot| uses[slot] += 1));
    for condition in &rule.body {
        if let Condition::Call { callee: Called::Aggregate(grouped), .. } = condition {
            grouped.solutions.slots.iter().for_each(|&slot| uses[slot] += 2);
        }
    }
    for atom in rule.body.iter().filter_map(Condition::atom) {
        let Some(columns) = read.get_mut(&atom.relation) else { continue };
        for (is_read, _) in columns.iter_mut().zip(&atom.slots).filter(|(_, slot)| uses[**slot] > 1)
        {
            is_new |= !std::mem::replace(is_read, true);
        }
    }
    is_new
}
