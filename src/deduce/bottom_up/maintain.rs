//! Keeping computed relations up to date, by delete and rederive (Gupta, Mumick and Subrahmanian).
//!
//! Each relation has two shadows for what the present change adds to it and removes from it. For
//! one stratum after another: remove all that may have rested on something gone, put back what
//! still has a derivation, and add what follows from anything new. All three are ordinary rules
//! over the shadows.

use std::sync::Arc;

use super::Goal;
use super::database::{Database, Input, push_open};
use super::fixpoint::Variant;
use super::planner::Start;
use super::relation::Relation;
use super::rule::{Atom, Called, Condition, RelationId, Rule, Stratum};
use super::translate::Translator;
use crate::deduce::program::{FactSource, Scope};
use crate::deduce::{Flow, Session};
use crate::store::{Changes, Signature};
use crate::taxonomy::Taxonomy;
use crate::term::{IdSet, TermId};

pub(in crate::deduce) struct Maintained {
    database: Database,
    strata: Vec<Upkeep>,
    shadows: Shadows,
    root: RelationId,
}

/// The shadows come after the `.0` real relations.
#[derive(Clone, Copy)]
struct Shadows(usize);

impl Shadows {
    fn added(self, relation: RelationId) -> RelationId {
        self.0 + relation
    }

    fn removed(self, relation: RelationId) -> RelationId {
        2 * self.0 + relation
    }
}

/// The rules that keep one stratum up to date: those that run once, and those that recur.
struct Upkeep {
    members: Vec<RelationId>,
    /// The relations of lower strata that it reads.
    inputs: Vec<RelationId>,
    delete: [Vec<Variant>; 2],
    insert: [Vec<Variant>; 2],
}

impl Maintained {
    /// Computes a goal's relation. Gives nothing if it cannot be kept up this way: if it needs
    /// backchaining, or has terms that the store does not.
    pub fn new(
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        goal: Goal<'_>,
    ) -> Flow<Option<Maintained>> {
        let mut database = Database { is_maintained: true, ..Database::default() };
        let (strata, root) =
            Translator::new(session, scope, &mut database, false).translate(goal)?;
        super::columns::choose(&strata, &mut database.relations);
        let mut conditions =
            strata.iter().flat_map(|stratum| &stratum.rules).flat_map(|rule| &rule.body);
        if database.has_private_terms
            || conditions
                .any(|c| matches!(c, Condition::Call { callee: Called::Backchained(_), .. }))
        {
            return Ok(None);
        }
        database.compute(session, scope, &strata)?;
        let shadows = Shadows(database.relations.len());
        for relation in (0..shadows.0).chain(0..shadows.0) {
            let shadow = database.relations[relation].emptied();
            database.relations.push(shadow);
        }
        let strata = strata.into_iter().map(|stratum| Upkeep::new(stratum, shadows)).collect();
        Ok((!database.has_private_terms).then_some(Maintained { database, strata, shadows, root }))
    }

    pub fn answers(&self) -> &Relation {
        &self.database.relations[self.root]
    }

    /// Visits the answers as they were before an update, however far that got.
    pub fn each_former_answer(&self, mut visit: impl FnMut(&[u32])) {
        let [added, removed] = [self.shadows.added(self.root), self.shadows.removed(self.root)]
            .map(|id| &self.database.relations[id]);
        self.answers().for_each(|tuple| {
            if !added.contains(tuple) && !removed.contains(tuple) {
                visit(tuple);
            }
        });
        removed.for_each(visit);
    }

    /// Follows a commit that changed no definition, and gives the answers added and removed.
    /// After an error, or if it gives nothing, it is spoiled.
    pub fn update(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        changes: &Changes,
        old_taxonomy: &Taxonomy,
    ) -> Flow<Option<[&Relation; 2]>> {
        let (shadows, database) = (self.shadows, &mut self.database);
        database.relations[shadows.0..].iter_mut().for_each(Relation::clear);
        session.held = database.relations.iter().map(Relation::bytes).sum();
        for (&id, input) in &database.inputs {
            let Input::Stated(source, pattern) = input else { continue };
            let relations = shadows.of(&mut database.relations, id);
            let difference = match *source {
                FactSource::None => continue,
                FactSource::Stated => compare_facts(session, scope, changes, pattern, relations[0]),
                FactSource::Taxonomy(extent) => {
                    let pattern = [pattern[1], pattern[2]];
                    let pairs =
                        session.compare_pairs(scope, (old_taxonomy, changes), extent, pattern)?;
                    pairs.map(|pairs| {
                        let mut tuples = Vec::new();
                        pairs.iter().for_each(|pair| push_open(&mut tuples, &pattern, pair));
                        tuples
                    })
                }
            };
            apply_difference(difference, relations);
        }
        for stratum in &mut self.strata {
            stratum.update(session, scope, database, shadows)?;
        }
        let changed = [shadows.added(self.root), shadows.removed(self.root)]
            .map(|id| &database.relations[id]);
        Ok((!database.has_private_terms).then_some(changed))
    }
}

impl Shadows {
    /// A relation, what is added to it and what is removed.
    fn of(self, relations: &mut [Relation], id: RelationId) -> [&mut Relation; 3] {
        relations
            .get_disjoint_mut([id, self.added(id), self.removed(id)])
            .expect("the three differ")
    }
}

/// The tuples that a commit adds to and removes from a relation of stated facts.
fn compare_facts(
    session: &Session<'_>,
    scope: &Scope,
    changes: &Changes,
    pattern: &[TermId],
    relation: &Relation,
) -> [Vec<u32>; 2] {
    let signature = Signature { predicate: pattern[0], arity: pattern.len() - 1 };
    let (mut new, mut gone, mut tuple) = (Vec::new(), Vec::new(), Vec::new());
    for statement in changes.touched(|touched| touched == signature) {
        if pattern[1..]
            .iter()
            .zip(statement.arguments)
            .all(|(wanted, found)| *wanted == TermId::NONE || wanted == found)
        {
            tuple.clear();
            push_open(&mut tuple, &pattern[1..], statement.arguments);
            let holds = session
                .store
                .find(&scope.context, statement.predicate, statement.arguments)
                .is_some();
            if holds != relation.contains(&tuple) {
                if holds { &mut new } else { &mut gone }.extend_from_slice(&tuple);
            }
        }
    }
    [new, gone]
}

fn apply_difference([new, gone]: [Vec<u32>; 2], [relation, added, removed]: [&mut Relation; 3]) {
    if !new.is_empty() {
        added.insert(&new);
        relation.insert(&new);
    }
    if !gone.is_empty() {
        removed.insert(&gone);
        relation.remove(removed);
    }
}

impl Upkeep {
    fn new(Stratum { members, rules }: Stratum, shadows: Shadows) -> Upkeep {
        let is_member: IdSet<_> = members.iter().copied().collect();
        let (mut inputs, mut delete, mut insert) =
            (Vec::new(), [Vec::new(), Vec::new()], Vec::new());
        let on = |relation, atom: &Atom| Atom { relation, slots: atom.slots.clone() };
        // The rule with one more atom, or with one replaced, from which it starts.
        let seeded = |rule: &Rule, replaced: Option<usize>, seed: Atom, delta| {
            let mut rule = rule.clone();
            let condition = replaced.unwrap_or(rule.body.len());
            rule.body.splice(
                condition..replaced.map_or(condition, |at| at + 1),
                [Condition::Holds(seed)],
            );
            Variant::new(Arc::new(rule), Start::At { condition, delta })
        };
        for rule in &rules {
            let rederive = rule.with_distinct_head();
            insert.push(seeded(
                &rederive,
                None,
                on(shadows.removed(rule.head.relation), &rederive.head),
                false,
            ));
            for (at, condition) in rule.body.iter().enumerate() {
                let Some(atom) = condition.atom() else { continue };
                let [added, removed] =
                    [shadows.added(atom.relation), shadows.removed(atom.relation)]
                        .map(|id| on(id, atom));
                let is_recursive = is_member.contains(&atom.relation);
                let (enables, disables) = match condition {
                    Condition::Lacks(_) => (removed, added),
                    _ => (added, removed),
                };
                delete[usize::from(is_recursive)].push(overdeletion(
                    rule,
                    at,
                    disables,
                    shadows,
                    is_recursive,
                ));
                if !is_recursive {
                    inputs.push(atom.relation);
                    insert.push(seeded(rule, Some(at), enables, false));
                }
            }
        }
        inputs.sort_unstable();
        inputs.dedup();
        let insert = [insert, Variant::recursive(&rules, &members)];
        Upkeep { members, inputs, delete, insert }
    }

    fn update(
        &mut self,
        session: &mut Session<'_>,
        scope: &Arc<Scope>,
        database: &mut Database,
        shadows: Shadows,
    ) -> Flow {
        let is_changed = |&id: &RelationId| {
            shadows.of(&mut database.relations, id)[1..].iter().any(|s| s.len() > 0)
        };
        if !self.inputs.iter().any(is_changed) {
            return Ok(());
        }
        let with_removed =
            |database: &mut Database, ids: &[RelationId], act: fn(&mut Relation, &Relation)| {
                for &id in ids {
                    let [relation, _, removed] = shadows.of(&mut database.relations, id);
                    if removed.len() > 0 {
                        act(relation, removed);
                    }
                }
            };
        // Old derivations are found with the inputs' old tuples back in place.
        with_removed(database, &self.inputs, |relation, removed| {
            relation.insert_from(removed, false)
        });
        let gone: Vec<_> = self.members.iter().map(|&id| shadows.removed(id)).collect();
        let [first, later] = &mut self.delete;
        database.saturate(session, scope, &gone, [first, later], |_| {})?;
        with_removed(database, &self.inputs, Relation::remove);
        with_removed(database, &self.members, Relation::remove);
        let [first, later] = &mut self.insert;
        database.saturate(session, scope, &self.members, [first, later], |relations| {
            for &id in &self.members {
                let [relation, added, _] = shadows.of(relations, id);
                added.insert_from(relation, true);
            }
        })?;
        for &id in &self.members {
            let [_, added, removed] = shadows.of(&mut database.relations, id);
            let back = added.shared_with(removed);
            added.remove(&back);
            removed.remove(&back);
        }
        Ok(())
    }
}

/// The rule that finds the head tuples with a derivation through `seed`, which takes the place of
/// the condition at `at`. Other negations are left out: that can only find more.
fn overdeletion(rule: &Rule, at: usize, seed: Atom, shadows: Shadows, delta: bool) -> Variant {
    let mut rule = rule.with_distinct_head();
    rule.body[at] = Condition::Holds(seed);
    let is_negation = |condition: &Condition| matches!(condition, Condition::Lacks(_));
    let condition = at - rule.body[..at].iter().filter(|condition| is_negation(condition)).count();
    rule.body.retain(|condition| !is_negation(condition));
    rule.body.push(Condition::Filters(rule.head.clone()));
    rule.head.relation = shadows.removed(rule.head.relation);
    Variant::new(Arc::new(rule), Start::At { condition, delta })
}
