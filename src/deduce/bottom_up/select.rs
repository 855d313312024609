//! Computing only what the constants of a goal select.
//!
//! A constant that all readers of a relation have in some column is pushed into its rules, and on
//! down to the facts. It passes through recursion that carries the column along unchanged (Aho and
//! Ullman). Linear recursion that carries all the *other* columns along is factored instead
//! (Naughton, Ramakrishnan, Sagiv and Ullman): it is walked backwards from the constants, and the
//! other rules are run on what that reaches. So a closure is linear work from either end, whichever
//! way it is written.

use std::sync::Arc;

use super::database::{Database, Input};
use super::relation::UNIT;
use super::rule::{Atom, Condition, RelationId, Rule, Stratum};
use crate::deduce::frame::Row;
use crate::deduce::rule::Slots;
use crate::term::{IdMap, IdSet, TermId};

/// All of `root` is wanted.
pub(super) fn push_constants(
    mut pending: Vec<Stratum>,
    database: &mut Database,
    root: RelationId,
) -> Vec<Stratum> {
    // For each column, the constant that every reader so far has there, or `TermId::NONE`.
    let mut wanted: IdMap<RelationId, Row> = IdMap::from_iter([whole(root, database)]);
    let mut done = Vec::new();
    while let Some(mut stratum) = pending.pop() {
        if let &[id] = &stratum.members[..]
            && let Some(constants) = wanted.get(&id)
        {
            pending.extend(linearize(&mut stratum.rules, id, constants, database));
            let reached = factor(&mut stratum.rules, id, constants, database);
            // Were it factored in turn, that would never end.
            wanted.extend(reached.iter().map(|reached| whole(reached.members[0], database)));
            pending.extend(reached);
        }
        carry(&mut stratum, &wanted);
        for rule in stratum.rules.iter_mut().map(Arc::make_mut) {
            for atom in rule.body.iter_mut().filter_map(Condition::atom_mut) {
                select_facts(atom, &mut rule.slots, database);
                let own = atom.slots.iter().map(|&slot| rule.slots[slot]);
                let all = wanted.entry(atom.relation).or_insert_with(|| own.clone().collect());
                all.iter_mut()
                    .zip(own)
                    .filter(|(a, b)| *a != b)
                    .for_each(|(a, _)| *a = TermId::NONE);
            }
        }
        done.push(stratum);
    }
    done.reverse();
    done
}

fn whole(id: RelationId, database: &Database) -> (RelationId, Row) {
    (id, smallvec::from_elem(TermId::NONE, database.relations[id].arity))
}

/// The atoms of a body that are on `id`, with their places.
fn recurring(rule: &Rule, id: RelationId) -> impl Iterator<Item = (usize, &Atom)> {
    rule.positives().filter(move |(_, atom)| atom.relation == id)
}

/// Whether each rule has the same slot in this column of its head and of its recursive atoms.
fn is_carried(rules: &[Arc<Rule>], recurs: impl Fn(RelationId) -> bool, column: usize) -> bool {
    rules.iter().all(|rule| {
        let mut recursive = rule.positives().filter(|(_, atom)| recurs(atom.relation));
        let own = rule.head.slots.get(column);
        own.is_some() && recursive.all(|(_, atom)| atom.slots.get(column) == own)
    })
}

/// Gives the rules each constant that all readers want, if their recursion carries its column.
fn carry(Stratum { members, rules }: &mut Stratum, wanted: &IdMap<RelationId, Row>) {
    let read: Vec<_> = members.iter().filter_map(|id| wanted.get(id)).collect();
    let members: IdSet<_> = members.iter().collect();
    for (column, &constant) in read.iter().take(1).flat_map(|first| first.iter().enumerate()) {
        if constant != TermId::NONE
            && read.iter().all(|other| other.get(column) == Some(&constant))
            && is_carried(rules, |id| members.contains(&id), column)
        {
            rules.retain_mut(|rule| {
                let rule = Arc::make_mut(rule);
                let own = &mut rule.slots[rule.head.slots[column]];
                [TermId::NONE, constant].contains(&std::mem::replace(own, constant))
            });
        }
    }
}

/// Has an atom on stated facts read only those with its constants.
fn select_facts(atom: &mut Atom, slots: &mut Vec<TermId>, database: &mut Database) {
    let Some(&Input::Stated(source, ref pattern)) = database.inputs.get(&atom.relation) else {
        return;
    };
    let mut narrowed = pattern.clone();
    let open = narrowed.iter_mut().filter(|id| **id == TermId::NONE);
    open.zip(&atom.slots).for_each(|(id, &slot)| *id = slots[slot]);
    if narrowed != *pattern {
        atom.slots.retain(|&slot| slots[slot] == TermId::NONE);
        atom.relation = database.add(atom.slots.len(), Some(Input::Stated(source, narrowed)));
        if atom.slots.is_empty() {
            atom.slots.push(slots.len());
            slots.push(TermId::from_raw(UNIT));
        }
    }
}

/// If the only recursion is `p(x, z) :- p(x, y), p(y, z)`, one of the two can be a single step,
/// which spares finding each pair again for every `y` between. Gives the stratum of the steps.
fn linearize(
    rules: &mut Vec<Arc<Rule>>,
    id: RelationId,
    constants: &[TermId],
    database: &mut Database,
) -> Option<Stratum> {
    let mut recursive = (0..rules.len()).filter(|&at| recurring(&rules[at], id).next().is_some());
    let at = recursive.next().filter(|_| recursive.next().is_none())?;
    let (&[x, z], [Condition::Holds(a), Condition::Holds(b)]) =
        (&rules[at].head.slots[..], &rules[at].body[..])
    else {
        return None;
    };
    let first = usize::from(a.slots[0] != x);
    let (from, to) = if first == 0 { (a, b) } else { (b, a) };
    let y = *from.slots.last()?;
    let is_closure = [from.relation, to.relation] == [id; 2]
        && (from.slots == [x, y] && to.slots == [y, z] && x != z)
        && [x, y, z].iter().all(|&slot| rules[at].slots[slot] == TermId::NONE);
    if !is_closure {
        return None;
    }
    let steps = database.add(2, None);
    let mut recursion = rules.remove(at);
    // The atom that stays is the one with the constant, if there is any.
    let replaced = if constants[1] == TermId::NONE { 1 - first } else { first };
    Arc::make_mut(&mut recursion).body[replaced].atom_mut()?.relation = steps;
    let mut others = std::mem::replace(rules, vec![Rule::copy(steps, id, 2), recursion]);
    others.iter_mut().for_each(|rule| Arc::make_mut(rule).head.relation = steps);
    Some(Stratum { members: vec![steps], rules: others })
}

/// Leaves only the rules that do not recur, and gives the stratum of what the constants reach.
fn factor(
    rules: &mut Vec<Arc<Rule>>,
    id: RelationId,
    constants: &[TermId],
    database: &mut Database,
) -> Option<Stratum> {
    let (bound, free): (Vec<_>, Vec<_>) =
        (0..constants.len()).partition(|&column| constants[column] != TermId::NONE);
    let is_carried = |&column: &usize| is_carried(rules, |other| other == id, column);
    if bound.iter().all(is_carried) || !free.iter().all(is_carried) {
        return None;
    }
    let relation = database.add(bound.len(), None);
    let reached =
        |atom: &Atom| Atom { relation, slots: bound.iter().map(|&c| atom.slots[c]).collect() };
    let start = Rule {
        clause: None,
        head: Atom { relation, slots: (0..bound.len()).collect() },
        body: Vec::new(),
        slots: bound.iter().map(|&column| constants[column]).collect(),
        witnesses: Slots::default(),
    };
    let (mut backward, mut exits) = (vec![Arc::new(start)], Vec::new());
    for original in rules.iter() {
        let mut rule = original.with_distinct_head();
        let wanted = Condition::Holds(reached(&rule.head));
        match recurring(original, id).collect::<Vec<_>>()[..] {
            [] => {
                rule.body.insert(0, wanted);
                for &column in &bound {
                    rule.head.slots[column] = rule.slots.len();
                    rule.slots.push(constants[column]);
                }
                exits.push(Arc::new(rule));
            }
            [(at, atom)] => {
                (rule.head, rule.body[at]) = (reached(atom), wanted);
                let is_idle = |slot: usize| {
                    rule.slots[slot] == TermId::NONE
                        && !rule.body.iter().any(|condition| condition.slots().contains(slot))
                };
                if !free.iter().all(|&column| is_idle(atom.slots[column])) || !is_safe(&rule) {
                    return None;
                }
                backward.push(Arc::new(rule));
            }
            _ => return None,
        }
    }
    *rules = exits;
    Some(Stratum { members: vec![relation], rules: backward })
}

/// Whether relations supply the head, so that it ends, and all else follows from left to right.
fn is_safe(rule: &Rule) -> bool {
    let constants = (0..rule.slots.len()).filter(|&slot| rule.slots[slot] != TermId::NONE);
    let supplied = rule.positives().flat_map(|(_, atom)| atom.slots.iter().copied());
    let mut bound: Slots = constants.chain(supplied).collect();
    rule.head.slots.iter().all(|&slot| bound.contains(slot))
        && rule.body.iter().all(|condition| {
            let is_ready = match condition {
                Condition::Equal(slot, _) => bound.contains(*slot),
                Condition::Call { needs, .. } => needs.is_subset(&bound),
                _ => condition.slots().is_subset(&bound),
            };
            bound.add(&condition.slots());
            is_ready
        })
}
