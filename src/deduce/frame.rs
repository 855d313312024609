//! Bindings of a clause's slots, and unification.

use smallvec::SmallVec;

use super::rule::{Clause, Goal, GoalKind, Pattern, Slots};
use crate::term::{Kind, TermId, Terms, deep};

/// The bindings with which a clause is called.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct CallMode {
    pub ground: Slots,
    /// Whether some slot is bound to a term that has variables.
    pub has_partial_values: bool,
}

/// A row of terms: a call, an answer or the arguments of a built-in.
pub(crate) type Row = SmallVec<TermId, 6>;

/// The row of `value(0)` to `value(len - 1)`. For the usual short row it is much quicker than
/// collecting.
#[inline(always)]
pub(super) fn row_of(len: usize, mut value: impl FnMut(usize) -> TermId) -> Row {
    let mut short = [TermId::NONE; 6];
    let Some(places) = short.get_mut(..len) else { return (0..len).map(value).collect() };
    for (at, place) in places.iter_mut().enumerate() {
        *place = value(at);
    }
    let mut row = Row::from(short);
    row.truncate(len);
    row
}

/// The value of each slot, or [`TermId::NONE`]. A value may mention other slots of the frame.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub values: SmallVec<TermId, 10>,
    /// The slots bound so far, in order, so that backtracking can free them.
    trail: SmallVec<u32, 10>,
}

/// A state to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    slots: usize,
    trail: usize,
}

/// `term` with each slot replaced.
pub(super) fn map_slots(
    terms: &mut Terms,
    term: TermId,
    replace: &mut impl FnMut(&mut Terms, usize) -> TermId,
) -> TermId {
    if let Some(slot) = term.as_slot() {
        return replace(terms, slot);
    }
    if !terms.has_slots(term) {
        return term;
    }
    let mut elements = Row::from(terms.elements(term));
    deep(|| elements.iter_mut().for_each(|e| *e = map_slots(terms, *e, replace)));
    terms.compound(&elements)
}

/// Numbers the slots of `row` in order of appearance, so that variants are equal.
/// Gives the slots that they were.
#[inline]
pub(super) fn canonicalize(terms: &mut Terms, row: &mut [TermId]) -> SmallVec<usize, 4> {
    let mut free = SmallVec::<usize, 4>::new();
    for term in row.iter_mut().filter(|term| matches!(term.kind(), Kind::Slot | Kind::Compound)) {
        *term = map_slots(terms, *term, &mut |_, slot| {
            TermId::slot(free.iter().position(|&seen| seen == slot).unwrap_or_else(|| {
                free.push(slot);
                free.len() - 1
            }))
        });
    }
    free
}

impl Frame {
    pub fn new(slots: usize) -> Frame {
        Frame { values: smallvec::from_elem(TermId::NONE, slots), trail: SmallVec::new() }
    }

    /// The frame of a clause whose head unifies with a canonical call, and that suits it.
    /// The call's slots come after the clause's own.
    #[inline]
    pub fn for_call(terms: &mut Terms, clause: &Clause, call: &[TermId]) -> Option<Frame> {
        let clashes = clause.head.iter().zip(call).any(|(pattern, &argument)| {
            pattern
                .as_const()
                .is_some_and(|constant| constant != argument && !terms.has_slots(argument))
        });
        if clashes
            || clause.only_when.is_some_and(|(at, bound)| terms.has_slots(call[at + 1]) == bound)
        {
            return None;
        }
        let (mut frame, mut call) = (Frame::new(clause.slots), Row::from(call));
        frame.import(terms, &mut call);
        frame.unify_all(terms, &clause.head, &call).then_some(frame)
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { slots: self.values.len(), trail: self.trail.len() }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail {
            let slot = self.trail.pop().expect("it is not empty");
            self.values[slot as usize] = TermId::NONE;
        }
        if self.values.len() > mark.slots {
            self.values.truncate(mark.slots);
        }
    }

    pub fn add_slot(&mut self) -> usize {
        self.values.push(TermId::NONE);
        self.values.len() - 1
    }

    /// Binds an unbound slot to a term that does not mention it.
    #[inline]
    pub fn bind(&mut self, slot: usize, value: TermId) {
        self.values[slot] = value;
        self.trail.push(slot as u32);
    }

    /// Follows bound slots to a term that is not one.
    #[inline]
    fn walk(&self, mut term: TermId) -> TermId {
        while let Some(slot) = term.as_slot().filter(|&slot| self.values[slot] != TermId::NONE) {
            term = self.values[slot];
        }
        term
    }

    /// `term` with every bound slot replaced by its value.
    #[inline(always)]
    pub fn resolve(&self, terms: &mut Terms, term: TermId) -> TermId {
        let term = self.walk(term);
        if term.kind() == Kind::Compound { self.resolve_compound(terms, term) } else { term }
    }

    fn resolve_compound(&self, terms: &mut Terms, term: TermId) -> TermId {
        map_slots(terms, term, &mut |terms, slot| self.resolve(terms, TermId::slot(slot)))
    }

    #[inline(always)]
    pub fn instantiate(&self, terms: &mut Terms, pattern: &Pattern) -> TermId {
        match pattern {
            Pattern::Const(id) => *id,
            Pattern::Slot(slot) => self.resolve(terms, TermId::slot(*slot)),
            Pattern::List(elements) => self.instantiate_list(terms, elements),
        }
    }

    pub fn instantiate_list(&self, terms: &mut Terms, elements: &[Pattern]) -> TermId {
        let elements = deep(|| self.instantiate_all(terms, elements));
        terms.compound(&elements)
    }

    #[inline]
    pub fn instantiate_all(&self, terms: &mut Terms, patterns: &[Pattern]) -> Row {
        row_of(patterns.len(), |at| self.instantiate(terms, &patterns[at]))
    }

    /// As `instantiate_all`, but within a list a slot stays a slot if its value is a compound that
    /// the query made. Unifying an answer with the slot then tests it against that value.
    pub fn abstracted(&self, terms: &mut Terms, patterns: &[Pattern]) -> Row {
        let mut loose = self.clone();
        for slot in Slots::of(patterns).iter() {
            let value = self.resolve(terms, TermId::slot(slot));
            if value.kind() == Kind::Compound && !terms.is_frozen(value) {
                loose.values[slot] = TermId::NONE;
            }
        }
        let frame = |pattern: &Pattern| if pattern.is_list() { &loose } else { self };
        patterns.iter().map(|pattern| frame(pattern).instantiate(terms, pattern)).collect()
    }

    /// Whether some unbound slot of `term` satisfies `test`.
    fn any_unbound(&self, terms: &Terms, term: TermId, test: &impl Fn(usize) -> bool) -> bool {
        let term = self.walk(term);
        match term.as_slot() {
            Some(slot) => test(slot),
            None if !terms.has_slots(term) => false,
            None => deep(|| terms.elements(term).iter().any(|&e| self.any_unbound(terms, e, test))),
        }
    }

    #[inline]
    pub fn is_ground(&self, terms: &Terms, pattern: &Pattern) -> bool {
        let mut ground = true;
        pattern.each_slot(&mut |slot| {
            ground &= !self.any_unbound(terms, TermId::slot(slot), &|_| true);
        });
        ground
    }

    /// Which of the first `count` slots are bound.
    #[inline]
    pub fn compute_call_mode(&self, terms: &Terms, count: usize) -> CallMode {
        let mut mode = CallMode::default();
        for (slot, &value) in
            self.values[..count].iter().enumerate().filter(|(_, value)| **value != TermId::NONE)
        {
            if terms.has_slots(value) {
                mode.has_partial_values = true
            } else {
                mode.ground.insert(slot)
            }
        }
        mode
    }

    /// Gives the slots of a canonical row new places in this frame.
    pub fn import(&mut self, terms: &mut Terms, row: &mut [TermId]) {
        let base = self.values.len();
        for term in row {
            *term = map_slots(terms, *term, &mut |_, slot| {
                if self.values.len() <= base + slot {
                    self.values.resize(base + slot + 1, TermId::NONE);
                }
                TermId::slot(base + slot)
            });
        }
    }

    /// Unifies `slots` with a canonical answer. Without `has_slots` it is known to be ground.
    #[inline]
    pub fn take_answer(
        &mut self,
        terms: &mut Terms,
        slots: &[usize],
        answer: &[TermId],
        has_slots: bool,
    ) -> bool {
        if has_slots {
            let mut answer = Row::from(answer);
            self.import(terms, &mut answer);
            return self.take_answer(terms, slots, &answer, false);
        }
        slots
            .iter()
            .zip(answer)
            .all(|(&slot, &value)| self.receive(terms, TermId::slot(slot), value))
    }

    /// On failure some bindings may remain: undo to a mark.
    #[inline]
    pub fn unify(&mut self, terms: &mut Terms, pattern: &Pattern, term: TermId) -> bool {
        match pattern {
            Pattern::Const(id) => *id == term || self.unify_terms(terms, *id, term),
            Pattern::Slot(slot) => self.receive(terms, TermId::slot(*slot), term),
            Pattern::List(elements) => self.unify_list(terms, elements, self.walk(term)),
        }
    }

    fn unify_list(&mut self, terms: &mut Terms, patterns: &[Pattern], term: TermId) -> bool {
        if term.kind() != Kind::Compound {
            return term.kind() == Kind::Slot && {
                let built = self.instantiate_list(terms, patterns);
                self.unify_terms(terms, built, term)
            };
        }
        let elements = Row::from(terms.elements(term));
        elements.len() == patterns.len() && deep(|| self.unify_all(terms, patterns, &elements))
    }

    #[inline]
    pub fn unify_all(&mut self, terms: &mut Terms, patterns: &[Pattern], row: &[TermId]) -> bool {
        patterns.iter().zip(row).all(|(pattern, &term)| self.unify(terms, pattern, term))
    }

    /// As [`Frame::unify_terms`], and quick where `wanted` is an unbound slot and `found` is ground.
    #[inline(always)]
    pub fn receive(&mut self, terms: &Terms, wanted: TermId, found: TermId) -> bool {
        match wanted.as_slot() {
            Some(slot) if self.values[slot] == TermId::NONE && !terms.has_slots(found) => {
                self.bind(slot, found);
                true
            }
            _ => self.unify_terms(terms, wanted, found),
        }
    }

    /// With the occurs check. Of two unbound slots, the higher is bound to the lower.
    #[inline]
    pub fn unify_terms(&mut self, terms: &Terms, a: TermId, b: TermId) -> bool {
        let (a, b) = (self.walk(a), self.walk(b));
        let (slot, value) = match (a.as_slot(), b.as_slot()) {
            _ if a == b => return true,
            (Some(x), Some(y)) => (x.max(y), TermId::slot(x.min(y))),
            (Some(slot), None) => (slot, b),
            (None, Some(slot)) => (slot, a),
            (None, None) => return self.unify_compounds(terms, a, b),
        };
        let occurs =
            value.kind() == Kind::Compound && self.any_unbound(terms, value, &|s| s == slot);
        if !occurs {
            self.bind(slot, value);
        }
        !occurs
    }

    fn unify_compounds(&mut self, terms: &Terms, a: TermId, b: TermId) -> bool {
        let (x, y) = (terms.elements(a), terms.elements(b));
        (terms.has_slots(a) || terms.has_slots(b))
            && x.len() == y.len()
            && deep(|| x.iter().zip(y).all(|(&x, &y)| self.unify_terms(terms, x, y)))
    }
}

impl Goal {
    /// The goal as a term, under the bindings of `frame`.
    pub(super) fn instantiate(&self, frame: &Frame, terms: &mut Terms) -> TermId {
        match self.kind {
            GoalKind::Dynamic(_) => frame.instantiate(terms, &self.atom[0]),
            _ => frame.instantiate_list(terms, &self.atom),
        }
    }
}
