//! What one query holds while it runs: its terms, its budget and its bookkeeping.

use std::any::Any;
use std::sync::Arc;

use super::backchain::Turn;
use super::frame::{Row, map_slots, row_of};
use super::nested_index::NestedIndexes;
use super::program::{Approximation, Plans, Program, Scope, ScopeKey};
use super::rule::Clause;
use super::{Budget, Evaluator, FaultKind, Flow, Halt, Profiler, Stop, UndefinedGoal};
use crate::store::{Signature, Store};
use crate::syntax::DEFAULT_NESTING;
use crate::taxonomy::{Reachability, Taxonomy};
use crate::term::{IdMap, IdSet, TermId, Terms};

/// What each atom and list takes, at most, when a term is given to a caller.
pub(super) const OWNED_BYTES: u64 = 128;

/// The parts of one commit that a query reads.
pub(crate) struct Inputs<'a> {
    pub store: &'a Store,
    pub taxonomy: &'a Taxonomy,
    pub program: &'a Program,
    pub host: &'a dyn Any,
}

pub(crate) struct Session<'a> {
    pub store: &'a Store,
    pub taxonomy: &'a Taxonomy,
    pub program: &'a Program,
    /// What the owner of the program keeps for its own built-ins.
    pub host: &'a dyn Any,
    /// The store's terms, and those made for this query.
    pub terms: Terms,
    pub budget: Budget,
    pub(super) evaluator: Evaluator,
    /// What evaluation found suspect, each message once.
    pub warnings: Vec<String>,
    pub(super) undefined_goals: Vec<UndefinedGoal>,
    pub(super) profiler: Option<Profiler>,
    /// The bytes in tables and relations.
    pub(super) held: usize,
    pub(super) steps: u64,
    next_check: u64,
    /// The step at which the present attempt is given up.
    pub(super) allowance: u64,
    pub(super) turn: Turn,
    pub(super) may_run_bottom_up: bool,
    pub(super) bottom_up_faults: usize,
    pub(super) is_recording: bool,
    /// The number of enclosing evaluations.
    pub(super) nested: usize,
    memos: Vec<Box<dyn Any>>,
    pub(super) nested_indexes: NestedIndexes<'a>,
    /// The values of functions of large sets and lists.
    pub(super) applied: IdMap<Row, TermId>,
    pub(super) scopes: IdMap<ScopeKey, Arc<Scope>>,
    /// The plans of clauses that live no longer than the query.
    pub(super) plans: IdMap<ScopeKey, Plans>,
    /// Whether a signature, or one that implies it, has a fact or a rule.
    pub(super) inhabited_signatures: IdMap<Signature, bool>,
    /// The `isa` rules that may apply to a term.
    pub(super) triggered_rules: IdMap<(ScopeKey, TermId), Vec<u32>>,
    /// By scope, whether the links are `genlPreds`, and target.
    pub(super) reachability: IdMap<(ScopeKey, bool, TermId), Reachability>,
    /// The operators in expressions that are no functions, and were found to be no misspellings.
    pub(super) checked_operators: IdSet<TermId>,
}

impl<'a> Session<'a> {
    /// `terms` is a fork of those that `store` and `program` were made with.
    pub fn new(
        Inputs { store, taxonomy, program, host }: Inputs<'a>,
        terms: Terms,
        budget: Budget,
        evaluator: Evaluator,
    ) -> Session<'a> {
        Session {
            store,
            taxonomy,
            evaluator,
            warnings: Vec::new(),
            undefined_goals: Vec::new(),
            inhabited_signatures: IdMap::default(),
            triggered_rules: IdMap::default(),
            reachability: IdMap::default(),
            checked_operators: IdSet::default(),
            program,
            host,
            terms,
            budget,
            profiler: None,
            held: 0,
            steps: 0,
            next_check: evaluator.check_interval(),
            allowance: u64::MAX,
            turn: Turn::None,
            may_run_bottom_up: evaluator != Evaluator::Tabling,
            bottom_up_faults: 0,
            is_recording: false,
            nested: 0,
            memos: Vec::new(),
            nested_indexes: NestedIndexes::default(),
            applied: IdMap::default(),
            scopes: IdMap::default(),
            plans: IdMap::default(),
        }
    }

    /// A session on another state, within this one's budget.
    pub fn fork<'b>(&self, inputs: Inputs<'b>, terms: Terms) -> Session<'b> {
        let memory = self.budget.memory.saturating_sub(self.bytes() as u64);
        let session =
            Session::new(inputs, terms, Budget { memory, ..self.budget.clone() }, self.evaluator);
        Session { nested: self.nested, ..session }
    }

    /// The instances of `goal` that hold in `microtheory`, in content order.
    pub fn find_instances(&mut self, goal: TermId, microtheory: TermId) -> Flow<Vec<TermId>> {
        let scope = self
            .scope(ScopeKey { approximation: Approximation::Lower, ..ScopeKey::new(microtheory) });
        super::backchain::instances(self, &scope, goal)
    }

    /// A value that lasts as long as the query, one for each type.
    pub fn memo<T: Any + Default>(&mut self) -> &mut T {
        let at = self.memos.iter().position(|memo| memo.is::<T>()).unwrap_or_else(|| {
            self.memos.push(Box::new(T::default()));
            self.memos.len() - 1
        });
        self.memos[at].downcast_mut().expect("it was found by its type")
    }

    /// The memory that counts against the budget.
    pub fn bytes(&self) -> usize {
        self.held + self.terms.private_bytes()
    }

    /// Counts steps of work, each of some nanoseconds, and now and then checks the budget.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Flow {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps < self.next_check { Ok(()) } else { self.check() }
    }

    pub(super) fn steps_left(&self) -> u64 {
        self.allowance.saturating_sub(self.steps)
    }

    #[cold]
    fn check(&mut self) -> Flow {
        self.next_check = self.steps.saturating_add(self.evaluator.check_interval());
        self.budget.check(self.bytes())?;
        if !self.terms.has_room(TermId::CAPACITY / 16) {
            let message = format!("a query can make at most {} terms", TermId::CAPACITY);
            return Err(Halt::fault(FaultKind::Limit, message));
        }
        if self.steps > self.allowance { Err(Halt::Spent) } else { Ok(()) }
    }

    /// Refuses an argument that would take its formula past the nesting limit.
    #[inline]
    pub(super) fn check_depth(&self, argument: TermId) -> Flow {
        if self.terms.depth(argument) < self.budget.nesting {
            // Shared parts make a term small to hold, but not to print or take apart.
            let fits = self.terms.size(argument).saturating_mul(OWNED_BYTES) <= self.budget.memory;
            return if fits { Ok(()) } else { Err(Stop::Memory.into()) };
        }
        let message = format!(
            "a derived term nests deeper than the nesting limit of {}; \
             a rule may be building terms without end (the option `max-nesting` raises the limit)",
            self.budget.nesting
        );
        Err(Halt::fault(FaultKind::Limit, message))
    }

    /// Runs an evaluation within another. The memory that it holds is given back afterwards.
    pub fn nest<T>(&mut self, inner: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        if self.nested >= self.budget.nesting.max(DEFAULT_NESTING) {
            let message = format!(
                "goals asked by functions or built-ins nest deeper than the nesting limit of {}; \
                 one may depend on itself (the option `max-nesting` raises the limit)",
                self.nested
            );
            return Err(Halt::fault(FaultKind::Limit, message));
        }
        let held = self.held;
        self.nested += 1;
        let result = crate::term::deep(|| inner(self));
        (self.nested, self.held) = (self.nested - 1, held);
        result
    }

    /// The ground ones among `arguments`, and [`TermId::NONE`] for the others.
    #[inline]
    pub(super) fn lookup_pattern(&self, arguments: &[TermId]) -> Row {
        row_of(arguments.len(), |at| {
            if self.terms.has_slots(arguments[at]) { TermId::NONE } else { arguments[at] }
        })
    }

    /// A formula for a message, cut short if it is long.
    pub(super) fn show_brief(&self, formula: &[TermId]) -> String {
        const LONGEST: usize = 200;
        let mut text = self.terms.show_list(formula).to_string();
        if text.len() > LONGEST {
            text.truncate(text.floor_char_boundary(LONGEST));
            text += "...";
        }
        text
    }

    /// `term` with the clause's unbound slots as the variables that they were written as.
    pub(super) fn with_names(&mut self, clause: &Clause, term: TermId) -> TermId {
        map_slots(&mut self.terms, term, &mut |_, slot| {
            let name = clause.names.get(slot).filter(|&&name| name != TermId::NONE);
            name.copied().unwrap_or(TermId::slot(slot))
        })
    }

    /// Says in which rule a fault arose, unless an inner rule has said so already.
    pub(super) fn blame(&self, clause: &Clause, mut halt: Halt) -> Halt {
        if let (Halt::Fault(fault), Some(origin)) = (&mut halt, clause.origin()) {
            fault.rule.get_or_insert_with(|| self.store.place(&origin));
        }
        halt
    }
}
