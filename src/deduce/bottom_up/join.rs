//! Running a plan over seed rows.

use std::sync::Arc;

use super::group::Solutions;
use super::map::{SetMap, TOUCHED};
use super::plan::{Choice, Plan, Step};
use super::relation::{Chunk, Relation};
use super::rule::{Called, Condition, Rule};
use super::set::{SetRef, has_bit};
use super::sink::Sink;
use crate::deduce::backchain::Tables;
use crate::deduce::builtin::solutions;
use crate::deduce::frame::{Frame, Row};
use crate::deduce::program::Scope;
use crate::deduce::rule::{GoalKind, Pattern};
use crate::deduce::{Budget, Flow, Halt, Session};
use crate::term::{TermId, Terms, deep};

/// The budget is checked once in this many steps.
const CHECK_EVERY: usize = 1 << 14;

/// What a join may touch beside the relations.
pub(super) enum Access<'h, 'a> {
    /// One of `threads`, with `held` bytes in use before they began, and steps to spare.
    Shared { terms: &'h Terms, budget: &'h Budget, held: usize, threads: usize, allowance: u64 },
    Exclusive {
        session: &'h mut Session<'a>,
        scope: &'h Arc<Scope>,
        tables: &'h mut Tables,
        made_terms: &'h mut bool,
    },
}

impl Access<'_, '_> {
    #[inline]
    fn terms(&self) -> &Terms {
        match self {
            Access::Shared { terms, .. } => terms,
            Access::Exclusive { session, .. } => &session.terms,
        }
    }
}

pub(super) struct Join<'j, 'r, 'h, 'a> {
    rule: &'j Rule,
    plan: &'j Plan,
    relations: &'r [Relation],
    /// For each step, the map that it looks up in.
    maps: Vec<Option<&'r SetMap>>,
    frame: Frame,
    sets: Vec<SetRef<'r>>,
    key: Vec<u32>,
    /// For each step, room for the members of its choice.
    members: Vec<Vec<u32>>,
    /// For each register, a bitmap of its set if that keeps being probed.
    probes: Vec<Probe<'r>>,
    sink: &'j mut Sink<'r>,
    access: &'j mut Access<'h, 'a>,
    /// Since the last check, and before it.
    work: usize,
    earlier_work: usize,
}

/// A sorted set that stays while inner loops turn is worth spreading into a bitmap.
#[derive(Default, Clone)]
struct Probe<'r> {
    set: &'r [u32],
    /// How many members have been sought in it.
    sought: usize,
    is_marked: bool,
    marks: Vec<u32>,
}

impl<'r> Probe<'r> {
    const MOST_WORDS: usize = 1 << 16;

    /// `set` in the form that is quickest for `count` more searches.
    #[inline]
    fn prepare(&mut self, set: SetRef<'r>, count: usize) -> SetRef<'_> {
        let SetRef::Sorted(members @ [first, _, _, .., last]) = set else { return set };
        if !std::ptr::eq(members, self.set) {
            if std::mem::take(&mut self.is_marked) {
                SetRef::Sorted(self.set).unmark(&mut self.marks, self.set[0] >> 5);
            }
            (self.set, self.sought) = (members, 0);
        }
        self.sought += count;
        let (base, words) = (first >> 5, ((last >> 5) - (first >> 5) + 1) as usize);
        if !self.is_marked && 4 * self.sought >= members.len() && words <= Self::MOST_WORDS {
            self.marks.resize(words.max(self.marks.len()), 0);
            set.mark(&mut self.marks, base);
            self.is_marked = true;
        }
        match self.is_marked {
            true => SetRef::Bits { base, len: members.len() as u32, words: &self.marks[..words] },
            false => set,
        }
    }
}

impl<'j, 'r, 'h, 'a> Join<'j, 'r, 'h, 'a> {
    pub fn new(
        (rule, plan): (&'j Rule, &'j Plan),
        relations: &'r [Relation],
        sink: &'j mut Sink<'r>,
        access: &'j mut Access<'h, 'a>,
    ) -> Self {
        let map = |step: &Step| match *step {
            Step::Lookup { relation, index, .. } => Some(&relations[relation].indexes[index].map),
            _ => None,
        };
        let mut frame = Frame::new(0);
        frame.values.extend(&plan.slots);
        Join {
            rule,
            plan,
            relations,
            maps: plan.steps.iter().map(map).collect(),
            frame,
            sets: vec![SetRef::EMPTY; plan.registers],
            key: Vec::new(),
            members: vec![Vec::new(); plan.steps.len()],
            probes: vec![Probe::default(); plan.registers],
            sink,
            access,
            work: 0,
            earlier_work: 0,
        }
    }

    /// Runs the plan for each row of a chunk, or once without one. It ends with [`Halt::Enough`] if
    /// it was planned for small integers and meets another value.
    pub fn run(&mut self, chunk: Option<&Chunk<'r>>) -> Flow {
        let Some(chunk) = chunk else { return self.steps(0).map(drop) };
        // The first lookup is usually by the seed's key, and then its reads can overlap.
        let first = self.plan.steps.iter().zip(&self.maps).find_map(|(step, map)| match step {
            Step::Lookup { key, .. } if *key == self.plan.seed_key => *map,
            _ => None,
        });
        chunk.windows(TOUCHED).try_for_each(|window| {
            first.inspect(|map| map.touch(window.keys()));
            self.run_rows(&window)
        })
    }

    #[inline]
    fn run_rows(&mut self, chunk: &Chunk<'r>) -> Flow {
        chunk.try_for_each(|key, set| {
            for (&slot, &id) in self.plan.seed_key.iter().zip(key) {
                self.frame.values[slot] = TermId::from_raw(id);
            }
            self.sets[0] = set;
            self.spend(1)?;
            self.steps(0).map(drop)
        })
    }

    #[inline]
    fn spend(&mut self, work: usize) -> Flow {
        self.work += work;
        if self.work < CHECK_EVERY { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Flow {
        self.earlier_work += std::mem::take(&mut self.work);
        let (steps, bytes) = (self.steps_taken() as u64, self.sink.bytes());
        let (budget, bytes, allowance) = match &self.access {
            Access::Shared { budget, held, threads, allowance, .. } => {
                (*budget, held + threads * bytes, *allowance)
            }
            Access::Exclusive { session, .. } => {
                (&session.budget, session.bytes() + bytes, session.steps_left())
            }
        };
        budget.check(bytes)?;
        if steps > allowance { Err(Halt::Spent) } else { Ok(()) }
    }

    /// Its work so far, in steps of backchaining.
    pub fn steps_taken(&self) -> usize {
        (self.earlier_work + self.work) / 16
    }

    #[inline]
    fn value(&self, slot: usize) -> u32 {
        self.frame.values[slot].raw()
    }

    /// Calls `with` on the values of `slots`.
    #[inline(always)]
    fn with_key<T>(&mut self, slots: &[usize], with: impl FnOnce(&mut Sink<'r>, &[u32]) -> T) -> T {
        if let &[slot] = slots {
            return with(self.sink, &[self.frame.values[slot].raw()]);
        }
        self.key.clear();
        self.key.extend(slots.iter().map(|&slot| self.frame.values[slot].raw()));
        with(self.sink, &self.key)
    }

    /// Runs the steps from `at` on. Says whether anything was derived.
    fn steps(&mut self, mut at: usize) -> Flow<bool> {
        let plan = self.plan;
        loop {
            let passes = match &plan.steps[at] {
                Step::Lookup { key, into, required, .. } => {
                    let map = self.maps[at].expect("every lookup has its map");
                    let set = self.with_key(key, |_, key| map.find(key));
                    self.sets[*into] = set;
                    !required || set.len() > 0
                }
                Step::Contains { set, slot, wanted } => {
                    self.sets[*set].contains(self.value(*slot)) == *wanted
                }
                Step::Same { a, b, wanted } => (self.value(*a) == self.value(*b)) == *wanted,
                Step::Each { slot, choice, once } => return self.each(at, *slot, choice, *once),
                Step::Emit { key, value } => {
                    let value = self.value(*value);
                    self.with_key(key, |sink, key| sink.push(key, &[value]));
                    return Ok(true);
                }
                Step::EmitSet { key, choice } => return self.emit_set(at, key, choice),
                Step::Match { slot, pattern, fresh } => {
                    self.unbind(fresh);
                    let term = self.frame.values[*slot];
                    matches(self.access.terms(), &mut self.frame.values, pattern, term)
                }
                Step::Small { small, fresh } => {
                    self.unbind(fresh.as_slice());
                    small.run(self.access.terms(), &mut self.frame.values).ok_or(Halt::Enough)?
                }
                Step::Build { slot, pattern } => self
                    .make(*slot, |frame, terms| frame.instantiate(terms, pattern))
                    .map(|()| true)?,
                Step::Count { set, slot } => {
                    let count = self.sets[*set].len() as i64;
                    self.make(*slot, |_, terms| terms.integer(count)).map(|()| true)?
                }
                Step::Call { condition, fresh, set } => {
                    let set = set.map(|set| self.sets[set]);
                    return deep(|| self.call(at, *condition, fresh, set));
                }
            };
            if !passes {
                return Ok(false);
            }
            at += 1;
        }
    }

    #[inline]
    fn each(&mut self, at: usize, slot: usize, choice: &Choice, once: bool) -> Flow<bool> {
        let mut members = Vec::new();
        let set = self.whole(choice).unwrap_or_else(|| {
            members = std::mem::take(&mut self.members[at]);
            self.choose(choice, &mut members);
            SetRef::Sorted(&members)
        });
        self.spend(set.len())?;
        // Most loops look their variable up and then emit, so those two are not dispatched.
        let lookup = match &self.plan.steps[at + 1] {
            Step::Lookup { key, into, required: true, .. } if key[..] == [slot] => {
                self.maps[at + 1].map(|map| (map, *into))
            }
            _ => None,
        };
        let next = at + 1 + usize::from(lookup.is_some());
        let (following, mut derived) = (&self.plan.steps[next], false);
        let mut turns = || {
            set.try_for_each(|id| {
                if let Some((map, into)) = lookup {
                    self.sets[into] = map.find(&[id]);
                    if self.sets[into].len() == 0 {
                        return Ok(());
                    }
                }
                self.frame.values[slot] = TermId::from_raw(id);
                derived |= match following {
                    Step::EmitSet { key, choice } => self.emit_set(next, key, choice),
                    _ => self.steps(next),
                }
                .map_err(Some)?;
                if once && derived { Err(None) } else { Ok(()) }
            })
        };
        // Only a very long body can run out of stack.
        let outcome: Result<(), Option<Halt>> = if at % 64 > 47 { deep(turns) } else { turns() };
        if members.capacity() > 0 {
            self.members[at] = members;
        }
        outcome.or_else(|halt| halt.map_or(Ok(()), Err)).map(|()| derived)
    }

    #[inline(always)]
    fn emit_set(&mut self, at: usize, key: &[usize], choice: &Choice) -> Flow<bool> {
        if let Some(set) = self.whole(choice) {
            self.with_key(key, |sink, key| sink.push_set(key, set));
            return self.spend(set.words()).map(|()| true);
        }
        let mut members = std::mem::take(&mut self.members[at]);
        self.choose(choice, &mut members);
        let derived = !members.is_empty();
        if derived {
            self.with_key(key, |sink, key| sink.push(key, &members));
        }
        self.members[at] = members;
        Ok(derived)
    }

    /// The one set of a choice, if nothing has to be taken out of it.
    #[inline(always)]
    fn whole(&self, choice: &Choice) -> Option<SetRef<'r>> {
        let &[only] = &choice.within[..] else { return None };
        let set = self.sets[only];
        if choice.without.is_empty() && choice.except.is_empty() {
            return Some(set);
        }
        let is_apart = |&other: &usize| match self.sets[other] {
            SetRef::Sorted(few) => few.len() <= 4 && few.iter().all(|&id| !set.contains(id)),
            _ => false,
        };
        let is_whole = choice.without.iter().all(is_apart)
            && choice.except.iter().all(|&slot| !set.contains(self.value(slot)));
        is_whole.then_some(set)
    }

    /// Starts from the smallest set and sifts it through the others.
    fn choose(&mut self, choice: &Choice, members: &mut Vec<u32>) {
        let smallest = choice.within.iter().copied().min_by_key(|&set| self.sets[set].len());
        let smallest = smallest.expect("a variable has a source");
        members.clear();
        let mut rest =
            choice.within.iter().filter(|&&set| set != smallest).map(|&set| (set, true)).peekable();
        match (self.sets[smallest], rest.peek().map(|&(set, _)| self.sets[set])) {
            (SetRef::Sorted(sorted), _) => members.extend_from_slice(sorted),
            (
                SetRef::Bits { base, words, .. },
                Some(SetRef::Bits { base: other_base, words: others, .. }),
            ) => {
                rest.next();
                let start = base.max(other_base);
                let [own, others] = [(base, words), (other_base, others)]
                    .map(|(base, words)| words.iter().skip((start - base) as usize));
                for (base, (own, other)) in (start..).zip(own.zip(others)) {
                    SetRef::Bits { base, len: 0, words: &[own & other] }
                        .for_each(|id| members.push(id));
                }
            }
            (set, _) => set.for_each(|id| members.push(id)),
        }
        self.work += self.sets[smallest].len();
        for (set, wanted) in rest.chain(choice.without.iter().map(|&set| (set, false))) {
            match self.probes[set].prepare(self.sets[set], members.len()) {
                SetRef::Bits { base, words, .. } => {
                    sift(members, |id| has_bit(words, base, id) == wanted)
                }
                set => sift(members, |id| set.contains(id) == wanted),
            }
        }
        for &slot in &choice.except {
            let unwanted = self.value(slot);
            sift(members, |id| id != unwanted);
        }
    }

    fn unbind(&mut self, slots: &[usize]) {
        slots.iter().for_each(|&slot| self.frame.values[slot] = TermId::NONE);
    }

    /// Binds a slot to a term that may be new.
    fn make(&mut self, slot: usize, term: impl FnOnce(&Frame, &mut Terms) -> TermId) -> Flow {
        let Access::Exclusive { session, made_terms, .. } = &mut self.access else {
            unreachable!("a plan that builds terms needs the session")
        };
        let term = term(&self.frame, &mut session.terms);
        **made_terms |= !session.terms.is_frozen(term);
        self.frame.values[slot] = term;
        session.check_depth(term).and_then(|()| session.spend(1))
    }

    /// Goes on with each solution of a built-in or a backchained goal.
    fn call(
        &mut self,
        at: usize,
        condition: usize,
        fresh: &[usize],
        set: Option<SetRef<'r>>,
    ) -> Flow<bool> {
        self.unbind(fresh);
        let (values, count) = self.solve(condition, fresh, set)?;
        let mut derived = false;
        for solution in 0..count {
            let solution = &values[solution * fresh.len()..];
            fresh.iter().zip(solution).for_each(|(&slot, &value)| self.frame.values[slot] = value);
            derived |= self.steps(at + 1)?;
        }
        Ok(derived)
    }

    /// The values of `fresh` in each solution, and how many solutions there are.
    fn solve(
        &mut self,
        condition: usize,
        fresh: &[usize],
        set: Option<SetRef<'r>>,
    ) -> Flow<(Row, usize)> {
        let Access::Exclusive { session, scope, tables, made_terms } = &mut self.access else {
            unreachable!("a plan that calls goals needs the session")
        };
        session.spend(1)?;
        let (mut values, mut count) = (Row::new(), 0);
        let Condition::Call { callee, .. } = &self.rule.body[condition] else {
            unreachable!("the plan took it for a call")
        };
        match (callee, &self.rule.clause) {
            (Called::Aggregate(grouped), _) => {
                let all = Solutions::Among(&self.relations[grouped.solutions.relation]);
                let solutions = set.map_or(all, Solutions::Set);
                values.extend(grouped.value(session, scope, &self.frame, solutions)?);
                count = values.len();
            }
            (Called::Backchained(clauses), _) => {
                let call = self.frame.instantiate_all(&mut session.terms, &clauses[0].head);
                let answers = tables.answers(session, scope, clauses, call)?;
                (values, count) = (Row::from(&answers.terms[..]), answers.count);
            }
            (&Called::Builtin(goal, _), Some(clause)) => {
                let goal = &clause.body[goal];
                let GoalKind::Builtin(predicate) = &goal.kind else {
                    unreachable!("it was translated as one")
                };
                // Nothing is stated for the built-ins of a stratified rule.
                let found = solutions(session, scope, predicate, &self.frame, goal.arguments())?
                    .unwrap_or_default();
                let mark = self.frame.mark();
                for index in 0..found.count {
                    if found.bind(
                        index,
                        predicate,
                        goal.arguments(),
                        &mut self.frame,
                        &mut session.terms,
                    ) {
                        values.extend(fresh.iter().map(|&slot| self.frame.values[slot]));
                        count += 1;
                    }
                    self.frame.undo(mark);
                }
            }
            (Called::Builtin(..), None) => unreachable!("a rule with a built-in has a clause"),
        }
        **made_terms |= values.iter().any(|&value| !session.terms.is_frozen(value));
        Ok((values, count))
    }
}

/// `retain`, without a branch that depends on the data.
#[inline]
fn sift(members: &mut Vec<u32>, keep: impl Fn(u32) -> bool) {
    let (all, mut kept) = (&mut members[..], 0);
    for at in 0..all.len() {
        let id = all[at];
        all[kept] = id;
        kept += usize::from(keep(id));
    }
    members.truncate(kept);
}

/// Matches a ground term, filling the unbound among `values`.
fn matches(terms: &Terms, values: &mut [TermId], pattern: &Pattern, term: TermId) -> bool {
    match pattern {
        Pattern::Const(id) => *id == term,
        Pattern::Slot(slot) if values[*slot] == TermId::NONE => {
            values[*slot] = term;
            true
        }
        Pattern::Slot(slot) => values[*slot] == term,
        Pattern::List(patterns) => {
            let elements = terms.elements(term);
            elements.len() == patterns.len()
                && deep(|| {
                    patterns.iter().zip(elements).all(|(p, &e)| matches(terms, values, p, e))
                })
        }
    }
}
