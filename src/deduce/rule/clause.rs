//! Clauses and their goals.

use std::mem::discriminant;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Pattern, Slots};
use crate::deduce::{MissingHandler, Positions, Predicate};
use crate::store::Origin;
use crate::term::{TermId, Terms, known};

/// How much of a predicate a goal consults.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Part {
    /// Everything that follows for it.
    Whole,
    /// All but its transitive closure, or for `isa` the step up through `genls`.
    Direct,
    /// Its stated facts.
    Facts,
    /// The conclusions of its own rules.
    Rules,
    /// As `Whole`, without the answers that a missing handler leaves undefined.
    Known,
    /// As `Direct`, likewise.
    KnownDirect,
    /// The single links of a taxonomy relation that are stated or computed.
    Links,
    /// The single links that rules derive. For `isa`, only rules with a variable collection.
    Derived,
    /// The `isa` links derived by rules whose heads name the collection.
    Named,
    /// The instances derived by rules whose heads name the collection or one below it.
    Declared,
}

impl Part {
    pub fn without_handler(self) -> Part {
        match self {
            Part::Whole => Part::Known,
            Part::Direct => Part::KnownDirect,
            other => other,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Goal {
    /// The goal as written: its operator, then its arguments.
    pub atom: Box<[Pattern]>,
    pub kind: GoalKind,
    /// The slots of `atom`.
    pub slots: Slots,
}

#[derive(Clone)]
pub(crate) enum GoalKind {
    Call(Part),
    Builtin(Arc<Predicate>),
    /// `unifies`, or with `one_way`, `matches`.
    Unify {
        one_way: bool,
    },
    /// A variable as a goal; `atom` is that variable alone.
    Dynamic(Part),
    /// `tell` or `untell`.
    Effect {
        tell: bool,
    },
    /// `queryContext`.
    Context,
    Sub(Arc<Sub>),
    /// Neither true nor false, whatever its arguments.
    Undefined(Arc<MissingHandler>),
}

/// A formula within a goal, run as a predicate of its own over all of its variables.
pub(crate) struct Sub {
    pub control: Control,
    /// They number their slots as the enclosing clause does, and share one head.
    pub clauses: Arc<[Arc<Clause>]>,
}

pub(crate) enum Control {
    /// Just the formula.
    Plain,
    /// Negation as failure. That of a built-in test, written with `not`, waits for its inputs.
    Not { waits: bool },
    /// Succeeds once, binding nothing, if the formula has an answer.
    Exists,
    /// Binds `result`. The aggregate comes with its name. The operands are as written, less the formula.
    Aggregate { aggregate: (Aggregate, TermId), operands: Vec<Pattern>, result: usize },
    /// `ist-Information`. With the microtheory unbound, `lookup` runs instead.
    In { microtheory: Pattern, lookup: Arc<[Arc<Clause>]> },
    /// `localOnly`, or its end.
    Local(bool),
    /// `numAnswers`.
    First(Pattern),
    /// `withTimeout`.
    Timeout(Pattern),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Aggregate {
    Set,
    Count,
    Sum,
    Mean,
    Minimum,
    Maximum,
    Top,
    Bottom,
}

/// Where a clause comes from.
#[derive(Clone)]
pub(crate) enum Provenance {
    /// A stated rule.
    Rule { formula: Arc<[TermId]>, origin: Origin },
    /// A formula within a goal of the rule stated here.
    Within(Origin),
    /// Implied by a hierarchy, or by the declarations given.
    Inheritance { through: &'static str, declarations: Arc<[[TermId; 3]]> },
    /// A query, or a formula within one.
    Query,
}

/// A Horn clause. A rule with `or` in its body is several.
pub(crate) struct Clause {
    /// Unique in the process.
    pub id: u64,
    /// The operator, then the arguments.
    pub head: Box<[Pattern]>,
    pub body: Vec<Goal>,
    /// One more than the highest slot.
    pub slots: usize,
    /// The name of each slot, where it has one.
    pub names: Arc<[TermId]>,
    pub provenance: Provenance,
    /// The clause applies only to calls in which the argument at this position is bound, or is
    /// not. Such clauses come in pairs that mean the same and suit different calls.
    pub only_when: Option<(usize, bool)>,
    /// Whether backchaining is known to do best with the goals as they stand.
    pub keeps_order: bool,
    /// Whether it is, or is within, a rule stated with `implies` or `=>`.
    pub is_implication: bool,
}

impl Goal {
    pub fn new(atom: impl Into<Box<[Pattern]>>, kind: GoalKind) -> Goal {
        let atom = atom.into();
        Goal { slots: Slots::of(&atom), atom, kind }
    }

    pub fn arguments(&self) -> &[Pattern] {
        &self.atom[1..]
    }

    /// The goal and all those within it.
    pub fn each_goal<'a>(&'a self, visit: &mut impl FnMut(&'a Goal)) {
        visit(self);
        if let GoalKind::Sub(sub) = &self.kind {
            let inner = sub.clauses.iter().flat_map(|clause| &clause.body);
            crate::term::deep(|| inner.for_each(|goal| goal.each_goal(visit)));
        }
    }

    /// The microtheory and the formula of an `ist-Information`.
    pub fn as_within(&self) -> Option<(&Pattern, &[Arc<Clause>])> {
        let GoalKind::Sub(sub) = &self.kind else { return None };
        let Control::In { microtheory, .. } = &sub.control else { return None };
        Some((microtheory, &sub.clauses))
    }

    /// Whether it is, or holds, a goal that is `wanted`.
    pub fn has(&self, wanted: impl Fn(&Goal) -> bool) -> bool {
        let mut found = false;
        self.each_goal(&mut |goal| found |= wanted(goal));
        found
    }

    /// Whether it is a `tell`, an `untell` or a built-in that writes.
    pub fn is_effect(&self) -> bool {
        match &self.kind {
            GoalKind::Builtin(predicate) => predicate.writes,
            kind => matches!(kind, GoalKind::Effect { .. }),
        }
    }

    pub fn has_effect(&self) -> bool {
        self.has(Goal::is_effect)
    }

    /// The slots that the goal can bind: not those local to a negation or an aggregate.
    pub fn outputs(&self) -> Slots {
        let GoalKind::Sub(sub) = &self.kind else { return self.slots.clone() };
        let mut outputs = match &sub.control {
            Control::Not { .. } | Control::Exists => return Slots::default(),
            Control::Aggregate { result, .. } => return Slots::from_iter([*result]),
            Control::In { microtheory, .. } => Slots::of([microtheory]),
            _ => Slots::default(),
        };
        for goal in sub.clauses.iter().flat_map(|clause| &clause.body) {
            outputs.add(&crate::term::deep(|| goal.outputs()));
        }
        outputs
    }
}

/// The goal, if `clauses` are nothing more than one.
pub(crate) fn only_goal(clauses: &[Arc<Clause>]) -> Option<&Goal> {
    match clauses {
        [clause] if clause.body.len() == 1 => clause.body.first(),
        _ => None,
    }
}

impl Sub {
    /// The goals that it waits for: those of its alternatives that are nothing but built-ins.
    pub fn tests(&self) -> impl Iterator<Item = &Goal> {
        let waits = matches!(
            self.control,
            Control::Not { waits: true } | Control::Plain | Control::Local(_) | Control::In { .. }
        );
        let is_test = |goal: &Goal| match &goal.kind {
            GoalKind::Sub(sub) => matches!(sub.control, Control::Not { waits: true }),
            kind => matches!(kind, GoalKind::Builtin(_)),
        };
        let alternatives =
            self.clauses.iter().filter(move |clause| waits && clause.body.iter().all(is_test));
        // What follows a built-in that binds may be waiting only for that.
        alternatives.flat_map(|clause| {
            let binds = |goal: &Goal| matches!(&goal.kind, GoalKind::Builtin(p) if p.modes != [Positions::ALL]);
            &clause.body[..clause.body.iter().position(binds).map_or(clause.body.len(), |at| at + 1)]
        })
    }

    /// The formula, if it is a single goal.
    pub fn only_goal(&self) -> Option<&Goal> {
        only_goal(&self.clauses)
    }
}

impl Clause {
    pub fn new(
        head: impl Into<Box<[Pattern]>>,
        body: Vec<Goal>,
        names: Arc<[TermId]>,
        provenance: Provenance,
    ) -> Clause {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let head = head.into();
        let ends = body.iter().map(|goal| goal.slots.end());
        let slots = ends.fold(Slots::of(&head).end(), usize::max);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Clause {
            id,
            head,
            body,
            slots,
            names,
            provenance,
            only_when: None,
            keeps_order: false,
            is_implication: false,
        }
    }

    /// The head of a formula that runs as a predicate over `slots`.
    pub fn anonymous_head(slots: impl Iterator<Item = usize>) -> Box<[Pattern]> {
        std::iter::once(Pattern::Const(known::AND)).chain(slots.map(Pattern::Slot)).collect()
    }

    /// A short-lived clause with some goals of this one, for the values of `slots`.
    pub fn excerpt(&self, slots: &Slots, body: Vec<Goal>) -> Clause {
        let head = Clause::anonymous_head(slots.iter());
        let excerpt = Clause::new(head, body, self.names.clone(), Provenance::Query);
        Clause { is_implication: self.is_implication, ..excerpt }
    }

    /// One of its variables, by name if it has one.
    pub fn show_slot(&self, terms: &Terms, slot: usize) -> String {
        let name = self.names.get(slot).filter(|&&name| name != TermId::NONE);
        terms.show(name.copied().unwrap_or(TermId::slot(slot))).to_string()
    }

    /// One of its atoms as KRF.
    pub fn show(&self, terms: &Terms, atom: &[Pattern]) -> String {
        super::pattern::show(terms, atom, &|slot| self.show_slot(terms, slot))
    }

    /// Where the rule was stated.
    pub fn origin(&self) -> Option<Origin> {
        match self.provenance {
            Provenance::Rule { origin, .. } | Provenance::Within(origin) => Some(origin),
            _ => None,
        }
    }

    /// Whether the two are the same clause, perhaps of different commits.
    pub fn is_same(&self, other: &Clause) -> bool {
        let same_goal = |(a, b): (&Goal, &Goal)| match (&a.kind, &b.kind) {
            (GoalKind::Call(own), GoalKind::Call(other)) if own != other => false,
            (own, other) => a.atom == b.atom && discriminant(own) == discriminant(other),
        };
        self.id == other.id
            || matches!(
                (&self.provenance, &other.provenance),
                (Provenance::Inheritance { through: a, .. }, Provenance::Inheritance { through: b, .. }) if a == b
            ) && self.head == other.head
                && self.body.len() == other.body.len()
                && self.body.iter().zip(&other.body).all(same_goal)
    }
}

impl Control {
    /// An aggregate's operands, which its goal must bind.
    pub fn operands(&self) -> &[Pattern] {
        match self {
            Control::Aggregate { operands, .. } => operands,
            _ => &[],
        }
    }

    /// Whether the control itself can be an error.
    pub fn can_fail(&self) -> bool {
        !matches!(self, Control::Plain | Control::Not { .. } | Control::Exists)
    }

    pub fn changes_scope(&self) -> bool {
        matches!(self, Control::In { .. } | Control::Local(_))
    }
}
