//! Rules in many microtheories at once, with the microtheory as one more column.
//!
//! The rules are translated once, as the union of the microtheories sees them. A relation then
//! gets the column only if it *varies*: if it rests on a fact or a rule that some of them do not
//! see. Whatever cannot be done so is refused, and the query backchains in each microtheory.

use std::sync::Arc;

use smallvec::SmallVec;

use super::database::{Database, Input, push_open};
use super::relation::Relation;
use super::rule::{Atom, Called, Condition, RelationId, Rule, Stratum};
use crate::deduce::program::{FactSource, Scope, ScopeKey};
use crate::deduce::rule::{Provenance, is_rule_operator};
use crate::deduce::{FaultKind, Flow, Halt, Session};
use crate::store::{Context, UNION, is_global};
use crate::term::{IdMap, IdSet, TermId};

/// A statement is copied for each microtheory that sees it, but no more often than this on average.
const MOST_COPIES: usize = 32;

/// A rule that only some see still goes through the tuples of all, so there may be only so many.
const MOST_GUARDS: usize = 64;

/// The microtheories that one goal is asked in.
pub(super) struct Family {
    /// Their union.
    pub scope: Arc<Scope>,
    /// The scope from which the members are entered.
    caller: ScopeKey,
    members: Vec<u32>,
    /// For each microtheory, the members that see it.
    viewers: IdMap<TermId, SmallVec<u32, 2>>,
}

pub(super) fn refusal() -> Halt {
    Halt::fault(FaultKind::Unsupported, "the goal cannot be asked in its microtheories at once")
}

pub(super) fn require(holds: bool) -> Flow {
    if holds { Ok(()) } else { Err(refusal()) }
}

impl Family {
    /// The `members` as a goal in `from` would enter them.
    pub fn new(session: &mut Session<'_>, from: ScopeKey, members: Vec<u32>) -> Flow<Family> {
        let (mut viewers, mut views) = (IdMap::<_, SmallVec<_, 2>>::default(), 0);
        viewers.reserve(members.len());
        for &member in &members {
            let context =
                session.context(ScopeKey { microtheory: TermId::from_raw(member), ..from });
            let visible = context.microtheories();
            views += visible.map_or(0, <[_]>::len);
            require(
                visible.is_some()
                    && views <= MOST_COPIES * (members.len() + viewers.len() + (1 << 12)),
            )?;
            visible
                .into_iter()
                .flatten()
                .for_each(|&seen| viewers.entry(seen).or_default().push(member));
            session.spend(1)?;
        }
        // Declarations also decide which implications run, and which predicates have handlers.
        let is_uniform = |(&seen, own): (&TermId, &SmallVec<u32, 2>)| {
            own.len() == members.len() || !session.taxonomy.has_declarations_in(seen)
        };
        require(viewers.iter().all(is_uniform))?;
        // `BaseKB` comes first, for the first part decides whether a union sees the globals.
        let mut union = vec![session.terms.symbol(UNION), crate::term::known::BASE_KB];
        union.extend(viewers.keys());
        let microtheory = session.terms.compound(&union);
        let scope = session.scope(ScopeKey { microtheory, local: false, ..from });
        Ok(Family { scope, caller: from, members, viewers })
    }

    /// Reads the inputs of `strata`, and gives the relations that vary, which now have the column.
    pub fn lift(
        &self,
        session: &mut Session<'_>,
        database: &mut Database,
        strata: &mut [Stratum],
    ) -> Flow<IdSet<RelationId>> {
        require(session.are_declarations_monotone(&self.scope)?)?;
        let (mut varying, mut guarded) = (IdSet::default(), 0);
        let everyone = database.add_listed(1, self.members.clone());
        for stratum in strata {
            let mut varies = false;
            for condition in stratum.rules.iter().flat_map(|rule| &rule.body) {
                require(!matches!(
                    condition,
                    Condition::Call { callee: Called::Backchained(_), .. }
                ))?;
                let Some(&Atom { relation, .. }) = condition.atom() else { continue };
                if let Some(Input::Stated(source, pattern)) = database.inputs.remove(&relation) {
                    let into = &mut database.relations[relation];
                    let varies = match source {
                        FactSource::Taxonomy(_) => {
                            self.read_each(session, source, &pattern, into)?
                        }
                        FactSource::Stated => self.read(session, &pattern, into)?,
                        FactSource::None => {
                            into.listed = Some(Vec::new());
                            false
                        }
                    };
                    varying.extend(varies.then_some(relation));
                }
                varies |= varying.contains(&relation);
            }
            let mut guards = Vec::new();
            for rule in &stratum.rules {
                let guard = self.guard(session, rule)?.map(|some| database.add_listed(1, some));
                (varies, guarded) =
                    (varies || guard.is_some(), guarded + usize::from(guard.is_some()));
                require(guarded <= MOST_GUARDS)?;
                guards.push(guard);
            }
            if varies {
                varying.extend(&stratum.members);
                stratum.members.iter().for_each(|&id| database.relations[id].widen());
                for (rule, guard) in stratum.rules.iter_mut().zip(guards) {
                    let is_placed = rule.positives().any(|(_, a)| varying.contains(&a.relation));
                    widen(
                        Arc::make_mut(rule),
                        &varying,
                        guard.or((!is_placed).then_some(everyone)),
                    );
                }
            }
        }
        Ok(varying)
    }

    fn viewers(&self, predicate: TermId, microtheory: TermId) -> &[u32] {
        match is_global(predicate) {
            true => &self.members,
            false => self.viewers.get(&microtheory).map_or(&[], |viewers| viewers),
        }
    }

    /// Lists the facts that agree with `pattern`. Says whether they vary.
    fn read(
        &self,
        session: &mut Session<'_>,
        pattern: &[TermId],
        into: &mut Relation,
    ) -> Flow<bool> {
        let (mut facts, mut copies) = (Vec::new(), 0);
        session.store.for_each(&self.scope.context, pattern[0], &pattern[1..], |statement| {
            let viewers = self.viewers(pattern[0], statement.origin.microtheory);
            facts.extend((!viewers.is_empty()).then_some((viewers, statement.arguments)));
            copies += viewers.len();
        });
        let varies = copies < facts.len() * self.members.len();
        let mut tuples = Vec::new();
        if varies {
            require(copies <= MOST_COPIES * (facts.len() + self.members.len()))?;
            into.widen();
            session.budget.check(session.bytes() + 4 * copies * into.arity)?;
            for (viewers, arguments) in facts {
                for &member in viewers {
                    tuples.push(member);
                    push_open(&mut tuples, &pattern[1..], arguments);
                }
            }
        } else {
            facts.iter().for_each(|fact| push_open(&mut tuples, &pattern[1..], fact.1));
        }
        session.held += 4 * tuples.len();
        into.listed = Some(tuples);
        Ok(varies)
    }

    /// As [`read`](Family::read), by a search of the taxonomy in each member.
    fn read_each(
        &self,
        session: &mut Session<'_>,
        source: FactSource,
        pattern: &[TermId],
        into: &mut Relation,
    ) -> Flow<bool> {
        let max_tuple_count = MOST_COPIES * (session.store.len() + self.members.len());
        let mut tuples = Vec::new();
        into.widen();
        for &member in &self.members {
            let scope =
                session.scope(ScopeKey { microtheory: TermId::from_raw(member), ..self.caller });
            session.for_each_fact(&scope, source, pattern, |arguments| {
                tuples.push(member);
                push_open(&mut tuples, &pattern[1..], arguments);
            })?;
            require(tuples.len() <= max_tuple_count * into.arity)?;
            session.budget.check(session.bytes() + 4 * tuples.len())?;
        }
        session.held += 4 * tuples.len();
        into.listed = Some(tuples);
        Ok(true)
    }

    /// The members that see a rule, unless all do.
    fn guard(&self, session: &Session<'_>, rule: &Rule) -> Flow<Option<Vec<u32>>> {
        let is_seen_by_all =
            |microtheory| self.viewers(TermId::NONE, microtheory).len() == self.members.len();
        let list_viewers = |formula: &[TermId]| {
            let mut viewers = Vec::new();
            session.store.for_each(&Context::Anywhere, formula[0], &formula[1..], |statement| {
                viewers.extend(self.viewers(formula[0], statement.origin.microtheory));
            });
            viewers.sort_unstable();
            viewers.dedup();
            Some(viewers).filter(|viewers| viewers.len() < self.members.len())
        };
        match rule.clause.as_ref().map(|clause| &clause.provenance) {
            Some(Provenance::Rule { formula, origin }) if !is_seen_by_all(origin.microtheory) => {
                require(is_rule_operator(formula[0]))?;
                Ok(list_viewers(formula))
            }
            // A declaration can change the shape of a whole definition.
            Some(Provenance::Inheritance { declarations, .. }) => {
                require(declarations.iter().all(|fact| list_viewers(fact).is_none())).map(|()| None)
            }
            _ => Ok(None),
        }
    }
}

/// Gives a rule a slot for the microtheory, which must then be one of `among`.
fn widen(rule: &mut Rule, varying: &IdSet<RelationId>, among: Option<RelationId>) {
    let slot = rule.slots.len();
    rule.slots.push(TermId::NONE);
    rule.head.slots.insert(0, slot);
    for condition in &mut rule.body {
        if let Some(atom) = condition.atom_mut().filter(|atom| varying.contains(&atom.relation)) {
            atom.slots.insert(0, slot);
            if let Condition::Call { needs, .. } = condition {
                needs.insert(slot);
            }
        }
    }
    let among = among.map(|relation| Condition::Holds(Atom { relation, slots: vec![slot] }));
    rule.body.splice(0..0, among);
}
