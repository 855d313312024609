//! The order in which a rule binds its variables.
//!
//! A plan starts by scanning one atom, the *seed*. It then repeatedly binds the variable that most
//! atoms constrain, and runs every test as soon as it can. The head's set variable is left for
//! last unless the body is connected only through it. Each lookup is hoisted to the outermost loop
//! that binds its key. The choices go by the rule's shape and the sizes of relations, not by their
//! skew, so the order is good rather than optimal.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::group::Grouped;
use super::plan::{Choice, Few, Plan, Register, Seed, Step};
use super::relation::{Layout, Relation};
use super::rule::{Atom, Called, Condition, Rule};
use super::small::Small;
use crate::deduce::rule::{Pattern, Slots};
use crate::term::TermId;

/// What the caller decides of the seed.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Anywhere,
    /// From the delta, or else all, of the atom at this index of the body.
    At {
        condition: usize,
        delta: bool,
    },
}

/// What speaks for binding a slot next.
#[derive(Clone, Copy, Default)]
struct Prospect {
    /// How many atoms narrow it.
    narrowing: usize,
    /// Whether some atom has other unbound slots too.
    links_others: bool,
    /// Whether it is the last unbound slot of an atom, and a call waits for it.
    ends_an_input: bool,
    /// Of its smallest atom.
    size: usize,
}

struct Planner<'p> {
    rule: &'p Rule,
    relations: &'p mut [Relation],
    slots: Vec<TermId>,
    /// For each bound slot, the loop that binds it. Constants belong to the outermost.
    level_of: Vec<Option<usize>>,
    /// The steps of each loop, outermost first.
    levels: Vec<Vec<Step>>,
    registers: usize,
    /// Indexes into the body.
    pending: Vec<usize>,
    /// The slots whose values matter. Others occur once, and are projected away.
    needed: Slots,
    /// The seed's condition and its set's slot, until that is used.
    seed: Option<(usize, usize)>,
    /// The head's set variable, if it can be left for last.
    last: Option<usize>,
    /// An atom with one of these slots unbound is not gone through while there is another.
    computed: Slots,
    are_numbers_small: bool,
}

/// With `may_project`, a variable that occurs once is never bound.
pub(super) fn plan(
    rule: &Rule,
    start: Start,
    relations: &mut [Relation],
    may_project: bool,
    are_numbers_small: bool,
) -> Plan {
    let mut counts = vec![0; rule.slots.len()];
    let occurrences =
        rule.body.iter().flat_map(|condition| condition.slots().iter().collect::<Few>());
    occurrences.chain(rule.head.slots.iter().copied()).for_each(|slot| counts[slot] += 1);
    let is_constant = |slot: usize| rule.slots[slot] != TermId::NONE;
    let needed =
        (0..counts.len()).filter(|&s| counts[s] > 1 || is_constant(s) || !may_project).collect();
    let head = relations[rule.head.relation].indexes[0].layout.clone();
    let key: Few = head.key.iter().map(|&column| rule.head.slots[column]).collect();
    let value = rule.head.slots[head.value];
    let mut planner = Planner {
        rule,
        relations,
        slots: rule.slots.clone(),
        level_of: (0..rule.slots.len()).map(|slot| is_constant(slot).then_some(0)).collect(),
        levels: vec![Vec::new()],
        registers: 1,
        pending: (0..rule.body.len()).collect(),
        needed,
        seed: None,
        last: Some(value).filter(|&value| {
            !key.contains(&value) && !rule.feeds_call(value) && rule.witnesses == Slots::default()
        }),
        computed: rule.computed(),
        are_numbers_small,
    };
    let (seed, seed_key) = planner.scan(start);
    let emit = loop {
        while planner.place_test() {}
        match planner.next_slot(&key) {
            None => break Step::Emit { key, value },
            Some(slot) => {
                let choice = planner.choice(slot);
                if planner.last == Some(slot) && planner.pending.is_empty() {
                    break Step::EmitSet { key, choice };
                }
                let once = rule.head.slots.iter().all(|&slot| planner.is_bound(slot));
                planner.push(Step::Each { slot, choice, once });
                planner.levels.push(Vec::new());
                planner.bind(slot);
            }
        }
    };
    let Planner { levels, slots, registers, .. } = planner;
    let steps: Vec<_> = levels.into_iter().flat_map(loop_last).chain([emit]).collect();
    let needs_session = steps
        .iter()
        .any(|step| matches!(step, Step::Build { .. } | Step::Call { .. } | Step::Count { .. }));
    let computes = needs_session
        || steps.iter().any(|step| matches!(step, Step::Small { fresh: Some(_), .. }));
    Plan { seed, seed_key, steps, slots, registers, needs_session, computes }
}

/// Lookups are hoisted into a level after its loop was placed, but must run before it.
fn loop_last(mut steps: Vec<Step>) -> Vec<Step> {
    steps.sort_by_key(|step| matches!(step, Step::Each { .. }));
    steps
}

impl<'p> Planner<'p> {
    fn is_bound(&self, slot: usize) -> bool {
        self.level_of[slot].is_some()
    }

    fn bind(&mut self, slot: usize) {
        self.level_of[slot].get_or_insert(self.levels.len() - 1);
    }

    fn push(&mut self, step: Step) {
        self.levels.last_mut().expect("there is an outermost level").push(step);
    }

    fn unbound(&self, atom: &Atom) -> Few {
        atom.slots
            .iter()
            .copied()
            .filter(|&slot| !self.is_bound(slot) && self.needed.contains(slot))
            .collect()
    }

    /// Whether an atom has a slot that is better computed, or one that only a witness needs while
    /// the head is not yet bound.
    fn waits(&self, atom: &Atom) -> bool {
        let is_open = self.rule.head.slots.iter().any(|&slot| !self.is_bound(slot));
        let is_later =
            |slot| self.computed.contains(slot) || is_open && self.rule.witnesses.contains(slot);
        atom.slots.iter().any(|&slot| !self.is_bound(slot) && is_later(slot))
    }

    fn scan(&mut self, start: Start) -> (Seed, Few) {
        let head = &self.rule.head.slots;
        // An atom that the others only filter needs no index but its own. Otherwise, scanning by the
        // head's key keeps the output for one key together.
        let covers = |atom: &Atom| {
            let mut slots = self.rule.positives().flat_map(|(_, other)| &other.slots);
            slots.all(|slot| atom.slots.contains(slot) || !self.needed.contains(*slot))
        };
        let cost = |(_, atom): &(usize, &Atom)| {
            let keys_head =
                atom.slots.iter().any(|slot| head.contains(slot) && self.last != Some(*slot));
            (
                self.waits(atom),
                !covers(atom),
                self.relations[atom.relation].len() * if keys_head { 1 } else { 2 },
            )
        };
        let condition = match (start, self.rule.positives().min_by_key(cost)) {
            (Start::At { condition, .. }, _) | (_, Some((condition, _))) => condition,
            (Start::Anywhere, None) => return (Seed::Nothing, Few::new()),
        };
        let atom = self.rule.body[condition].atom().expect("a seed is an atom");
        let relation = &mut self.relations[atom.relation];
        let mut layout = relation.layout();
        let carried = atom.slots.iter().position(|&slot| self.last == Some(slot));
        let is_alone = self.rule.positives().count() == 1;
        let seed = match (start, carried) {
            (Start::At { delta: true, .. }, _) => Seed::Delta(atom.relation),
            (Start::Anywhere, _)
                if !is_alone && (carried.is_some() || relation.listed.is_some()) =>
            {
                let inner = atom.slots.iter().rposition(|slot| !head.contains(slot));
                layout = Layout::full(relation.arity, carried.or(inner).unwrap_or(layout.value));
                Seed::Index(atom.relation, relation.index(&layout))
            }
            _ => Seed::All(atom.relation),
        };
        self.seed = Some((condition, atom.slots[layout.value]));
        (seed, layout.key.iter().map(|&column| self.receive(atom.slots[column])).collect())
    }

    /// The slot that takes a scanned id. A constant is compared instead.
    fn receive(&mut self, slot: usize) -> usize {
        if !self.is_bound(slot) {
            self.bind(slot);
            return slot;
        }
        self.slots.push(TermId::NONE);
        self.push(Step::Same { a: slot, b: self.slots.len() - 1, wanted: true });
        self.slots.len() - 1
    }

    /// The register that gets the atom's values in one column, given its other bound columns.
    fn lookup(&mut self, condition: usize, atom: &Atom, value: usize, required: bool) -> Register {
        if self.seed.take_if(|seed| seed.0 == condition).is_some() {
            return 0;
        }
        let columns: Few =
            (0..atom.slots.len()).filter(|&c| c != value && self.is_bound(atom.slots[c])).collect();
        let key: Few = columns.iter().map(|&column| atom.slots[column]).collect();
        let index = self.relations[atom.relation].index(&Layout { key: columns, value });
        let level = key.iter().filter_map(|&slot| self.level_of[slot]).max().unwrap_or(0);
        let into = self.registers;
        self.registers += 1;
        self.levels[level].push(Step::Lookup {
            relation: atom.relation,
            index,
            key,
            into,
            required,
        });
        into
    }

    /// Places one condition that needs no loop, if there is one.
    fn place_test(&mut self) -> bool {
        let rule = self.rule;
        let is_ready = |&at: &usize| match &rule.body[self.pending[at]] {
            Condition::Holds(atom) | Condition::Filters(atom) | Condition::Lacks(atom) => {
                self.unbound(atom).is_empty()
            }
            Condition::Differ(a, b) => self.is_bound(*a) && self.is_bound(*b),
            Condition::Equal(slot, pattern) => {
                self.is_bound(*slot) || Slots::of([pattern]).iter().all(|slot| self.is_bound(slot))
            }
            Condition::Call { callee, needs, .. } => {
                needs.iter().all(|slot| self.is_bound(slot))
                    && (self.small(callee).is_some() || self.is_unguarded(at))
            }
        };
        let Some(at) = (0..self.pending.len()).find(is_ready) else { return false };
        let condition = self.pending.remove(at);
        let fresh: Few =
            rule.body[condition].slots().iter().filter(|&slot| !self.is_bound(slot)).collect();
        let step = match &rule.body[condition] {
            Condition::Holds(atom) | Condition::Filters(atom) => {
                return self.test_atom(condition, atom, true);
            }
            Condition::Lacks(atom) => return self.test_atom(condition, atom, false),
            &Condition::Differ(a, b) => Step::Same { a, b, wanted: false },
            Condition::Equal(slot, pattern) => match (self.is_bound(*slot), pattern) {
                (true, _) => {
                    Step::Match { slot: *slot, pattern: pattern.clone(), fresh: fresh.clone() }
                }
                (false, Pattern::Slot(from)) => {
                    Step::Match { slot: *from, pattern: Pattern::Slot(*slot), fresh: fresh.clone() }
                }
                (false, _) => Step::Build { slot: *slot, pattern: pattern.clone() },
            },
            Condition::Call { callee, .. } if let Some(small) = self.small(callee) => {
                Step::Small { small: small.clone(), fresh: fresh.first().copied() }
            }
            Condition::Call { callee: Called::Aggregate(grouped), .. } => {
                self.aggregate(condition, grouped, fresh[0])
            }
            _ => Step::Call { condition, fresh: fresh.clone(), set: None },
        };
        fresh.into_iter().for_each(|slot| self.bind(slot));
        self.push(step);
        true
    }

    fn aggregate(&mut self, condition: usize, grouped: &Grouped, result: usize) -> Step {
        let atom = &grouped.solutions;
        let open: Few = (0..atom.slots.len()).filter(|&c| !self.is_bound(atom.slots[c])).collect();
        if let Some(column) = grouped.counted().filter(|column| open.contains(column)) {
            return Step::Count { set: self.lookup(condition, atom, column, false), slot: result };
        }
        let set = (open.len() == 1).then(|| self.lookup(condition, atom, open[0], false));
        Step::Call { condition, fresh: Few::from(&[result]), set }
    }

    /// Whether all that was written before the pending call at `at` has been placed. A pattern
    /// that waits for a later atom guards nothing.
    fn is_unguarded(&self, at: usize) -> bool {
        self.pending[..at]
            .iter()
            .all(|&earlier| matches!(self.rule.body[earlier], Condition::Equal(..)))
    }

    fn small<'c>(&self, callee: &'c Called) -> Option<&'c Small> {
        let Called::Builtin(_, small) = callee else { return None };
        small.as_ref().filter(|_| self.are_numbers_small)
    }

    fn test_atom(&mut self, condition: usize, atom: &Atom, wanted: bool) -> bool {
        let projected = atom.slots.iter().position(|&slot| !self.is_bound(slot));
        let seeded = self.seed.filter(|seed| seed.0 == condition);
        let seeded = seeded.and_then(|(_, slot)| atom.slots.iter().position(|&own| own == slot));
        let value = seeded.or(projected).unwrap_or(self.relations[atom.relation].layout().value);
        let set = self.lookup(condition, atom, value, wanted);
        if self.is_bound(atom.slots[value]) {
            self.push(Step::Contains { set, slot: atom.slots[value], wanted });
        }
        true
    }

    /// Whether a pending atom narrows a slot's values, rather than offering its whole column.
    fn narrows(&self, condition: usize, atom: &Atom) -> bool {
        let is_variable = |&slot: &usize| self.is_bound(slot) && self.slots[slot] == TermId::NONE;
        self.seed.is_some_and(|seed| seed.0 == condition) || atom.slots.iter().any(is_variable)
    }

    fn sources(&self, slot: usize) -> impl Iterator<Item = (usize, &'p Atom)> {
        let rule = self.rule;
        let atoms =
            self.pending.iter().filter_map(move |&at| Some((at, rule.body[at].positive()?)));
        atoms.filter(move |(_, atom)| atom.slots.contains(&slot))
    }

    fn next_slot(&self, key: &[usize]) -> Option<usize> {
        let atoms =
            self.pending.iter().filter_map(|&at| Some((at, self.rule.body[at].positive()?)));
        let is_any_ready = atoms.clone().any(|(_, atom)| !self.waits(atom));
        let is_seed = |at| self.seed.is_some_and(|seed| seed.0 == at);
        let mut open: BTreeMap<usize, Prospect> = BTreeMap::new();
        for (at, atom) in
            atoms.filter(|&(at, atom)| !is_any_ready || is_seed(at) || !self.waits(atom))
        {
            let unbound = self.unbound(atom);
            for &slot in &unbound {
                let prospect = open
                    .entry(slot)
                    .or_insert(Prospect { size: usize::MAX, ..Prospect::default() });
                prospect.narrowing += usize::from(self.narrows(at, atom));
                prospect.links_others |= unbound.len() > 1;
                prospect.ends_an_input |= unbound.len() == 1 && self.rule.feeds_call(slot);
                prospect.size = self.relations[atom.relation].len().min(prospect.size);
            }
        }
        let best = open.into_iter().min_by_key(
            |&(slot, Prospect { narrowing, links_others, ends_an_input, size })| {
                let rank = match (self.last == Some(slot), narrowing > 0) {
                    (false, true) => 0,
                    (true, true) if links_others => 1,
                    (false, false) => 2,
                    (true, _) => 3,
                };
                (rank, !ends_an_input, Reverse(narrowing), !key.contains(&slot), size)
            },
        );
        best.map(|(slot, _)| slot)
    }

    /// The sets that bound a slot's values. Conditions that they settle are no longer pending.
    fn choice(&mut self, slot: usize) -> Choice {
        let rule = self.rule;
        let column =
            |atom: &Atom| atom.slots.iter().position(|&own| own == slot).expect("it has the slot");
        let is_last_of = |planner: &Self, atom: &Atom| planner.unbound(atom)[..] == [slot];
        let mut sources: Vec<_> = self
            .sources(slot)
            .filter(|(at, atom)| self.narrows(*at, atom) || is_last_of(self, atom))
            .collect();
        if sources.is_empty() {
            sources.extend(
                self.sources(slot).min_by_key(|(_, atom)| self.relations[atom.relation].len()),
            );
        }
        let mut choice = Choice::default();
        for (condition, atom) in sources {
            choice.within.push(self.lookup(condition, atom, column(atom), true));
        }
        for condition in std::mem::take(&mut self.pending) {
            match &rule.body[condition] {
                Condition::Holds(atom) if is_last_of(self, atom) => {}
                Condition::Filters(atom) if is_last_of(self, atom) => {
                    choice.within.push(self.lookup(condition, atom, column(atom), true));
                }
                Condition::Lacks(atom) if is_last_of(self, atom) => {
                    choice.without.push(self.lookup(condition, atom, column(atom), false));
                }
                &Condition::Differ(a, b) if a == slot && self.is_bound(b) => choice.except.push(b),
                &Condition::Differ(a, b) if b == slot && self.is_bound(a) => choice.except.push(a),
                _ => self.pending.push(condition),
            }
        }
        choice
    }
}
