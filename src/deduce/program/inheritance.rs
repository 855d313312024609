//! The definition of an ordinary predicate: its facts, its rules, and the clauses that `genlPreds`,
//! inverses, symmetry and transitivity imply.

use std::sync::Arc;

use super::declarations::Derivation;
use super::{Callee, Definition, FactSource, MissingHandler, Scope};
use crate::deduce::rule::{Clause, Goal, GoalKind, Part, Pattern, Provenance};
use crate::deduce::{Flow, Session};
use crate::store::{Context, Signature};
use crate::taxonomy::{Direction, NodeSet, Property, Relation, Source};
use crate::term::{TermId, known};

pub(super) const A: Pattern = Pattern::Slot(0);
pub(super) const B: Pattern = Pattern::Slot(1);
pub(super) const C: Pattern = Pattern::Slot(2);

pub(super) fn build_atom(predicate: TermId, arguments: &[Pattern]) -> Vec<Pattern> {
    [&[Pattern::Const(predicate)], arguments].concat()
}

pub(super) fn build_call(predicate: TermId, arguments: &[Pattern], part: Part) -> Goal {
    Goal::new(build_atom(predicate, arguments), GoalKind::Call(part))
}

/// The call on `source` that implies a formula with these arguments.
pub(super) fn call_source(source: Source, arguments: &[Pattern], part: Part) -> Goal {
    let mut arguments = arguments.to_vec();
    if source.is_reversed {
        arguments.reverse();
    }
    build_call(source.predicate, &arguments, part)
}

/// The provenance of a clause that holds by the meaning of `through` alone.
pub(super) fn inherit_through(through: &'static str) -> Provenance {
    Provenance::Inheritance { through, declarations: Arc::new([]) }
}

pub(super) fn build_clause(provenance: Provenance, head: Vec<Pattern>, body: Vec<Goal>) -> Clause {
    Clause::new(head, body, Arc::new([]), provenance)
}

/// The transitive closure of the `direct` part. It recurs on the argument that is bound, so that
/// all calls with that term share one table.
pub(super) fn build_closure(
    predicate: TermId,
    [whole, direct]: [Part; 2],
    provenance: &Provenance,
) -> [Clause; 3] {
    let build_step = |body, is_first_bound| Clause {
        only_when: Some((0, is_first_bound)),
        keeps_order: true,
        ..build_clause(provenance.clone(), build_atom(predicate, &[A, C]), body)
    };
    let call = |pair: [Pattern; 2], part| build_call(predicate, &pair, part);
    [
        build_clause(
            provenance.clone(),
            build_atom(predicate, &[A, B]),
            vec![call([A, B], direct)],
        ),
        build_step(vec![call([A, B], whole), call([B, C], direct)], true),
        build_step(vec![call([B, C], whole), call([A, B], direct)], false),
    ]
}

/// The clause by which every call of `signature` is undefined, unless another clause proves it.
pub(super) fn build_undefined(signature: Signature, missing: Arc<MissingHandler>) -> Clause {
    let head = build_atom(signature.predicate, &list_slots(signature.arity));
    let body = vec![Goal::new(head.clone(), GoalKind::Undefined(missing))];
    build_clause(inherit_through("a handler"), head, body)
}

fn list_slots(arity: usize) -> Vec<Pattern> {
    (0..arity).map(Pattern::Slot).collect()
}

impl Session<'_> {
    pub(super) fn define_predicate(&mut self, scope: &Scope, callee: Callee) -> Flow<Definition> {
        let Callee { signature, part, .. } = callee;
        let arguments = list_slots(signature.arity);
        let head = build_atom(signature.predicate, &arguments);
        if matches!(part, Part::Whole | Part::Direct)
            && let Some(missing) = self.find_missing_handler(scope, signature)
        {
            let known_answers = build_call(signature.predicate, &arguments, part.without_handler());
            let clauses = [
                build_clause(inherit_through("definition"), head, vec![known_answers]),
                build_undefined(signature, missing),
            ];
            return Ok(Definition::new(callee, FactSource::None, clauses.map(Arc::new).into()));
        }
        let mut derivation = Derivation::default();
        let mut definition = match self.define_closure(scope, callee, &mut derivation)? {
            Some(definition) => definition,
            None => self.define_direct(scope, callee, &mut derivation)?,
        };
        derivation.apply_to(&mut definition);
        Ok(definition)
    }

    /// `None` unless the callee is the whole of a transitive predicate.
    fn define_closure(
        &mut self,
        scope: &Scope,
        callee: Callee,
        derivation: &mut Derivation,
    ) -> Flow<Option<Definition>> {
        let Callee { signature: Signature { predicate, arity }, part, .. } = callee;
        let direct = match part {
            Part::Whole => Part::Direct,
            Part::Known => Part::KnownDirect,
            _ => return Ok(None),
        };
        if arity != 2 || !self.has_property(scope, predicate, Property::Transitive, derivation)? {
            return Ok(None);
        }
        let declaration = [known::ISA, predicate, known::TRANSITIVE_BINARY_PREDICATE];
        let provenance =
            Provenance::Inheritance { through: "transitivity", declarations: [declaration].into() };
        let clauses = match self.may_have_answers(callee.signature) {
            true => build_closure(predicate, [part, direct], &provenance).map(Arc::new).into(),
            false => Vec::new(),
        };
        Ok(Some(Definition::new(callee, FactSource::None, clauses)))
    }

    fn define_direct(
        &mut self,
        scope: &Scope,
        callee: Callee,
        derivation: &mut Derivation,
    ) -> Flow<Definition> {
        let Callee { signature, part, .. } = callee;
        let mut clauses = self.list_rules(scope, signature);
        let implied = self.program.registry.implied.get(&signature.predicate);
        if let Some(implied) = implied.filter(|implied| implied.arity == signature.arity) {
            clauses.extend(implied.clauses(self)?);
            derivation.is_volatile |= implied.is_volatile;
        }
        let arguments = list_slots(signature.arity);
        for step in self.find_specializations(scope, signature, derivation)? {
            let special = Signature { predicate: step.source.predicate, ..signature };
            if !self.may_have_answers(special) {
                continue;
            }
            // A transitive closure that is taken afterwards need not be taken in each part.
            let is_inherited = matches!(
                Relation::from_signature(special),
                Some(Relation::Isa | Relation::DisjointWith)
            );
            let is_direct = matches!(part, Part::Direct | Part::KnownDirect) && !is_inherited;
            let part = self.skip_handler(
                scope,
                special,
                if is_direct { Part::Direct } else { Part::Whole },
            );
            let declarations = step.declaration.into_iter().collect();
            clauses.push(Arc::new(build_clause(
                Provenance::Inheritance { through: step.through, declarations },
                build_atom(signature.predicate, &arguments),
                vec![call_source(step.source, &arguments, part)],
            )));
        }
        Ok(Definition::new(callee, self.find_fact_source(signature), clauses))
    }

    /// Whether any microtheory has a fact or rule for `signature` or for one that implies it.
    fn may_have_answers(&mut self, signature: Signature) -> bool {
        let program = self.program;
        if self.has_declaring_rules()
            || program.rules.concludes(Signature { predicate: TermId::NONE, ..signature })
        {
            return true;
        }
        let mut memo = std::mem::take(&mut self.inhabited_signatures);
        let view = self.taxonomy.view_all(&self.terms);
        let with_arity = |predicate| Signature { predicate, ..signature };
        let mut reached = NodeSet::from_iter([signature.predicate]);
        // For each predicate, the index of the one that it was reached from.
        let mut predecessors = vec![None];
        let mut index = 0;
        while let Some(own) = reached.as_slice().get(index).copied().map(with_arity) {
            let known = memo.get(&own).copied();
            let is_inhabited = known.unwrap_or_else(|| {
                Relation::from_signature(own).is_some()
                    || program.rules.concludes(own)
                    || program.registry.implied.contains_key(&own.predicate)
                    || self.has_facts(&Context::Anywhere, own)
            });
            if is_inhabited {
                break;
            }
            if known.is_none() {
                view.for_each_related_predicate(own.predicate, Direction::Down, |below| {
                    _ = reached.insert(below)
                });
                predecessors.resize(reached.as_slice().len(), Some(index));
            }
            index += 1;
        }
        let predicates = reached.as_slice();
        let is_inhabited = index < predicates.len();
        if is_inhabited {
            let path = std::iter::successors(Some(index), |&index| predecessors[index]);
            memo.extend(path.map(|index| (with_arity(predicates[index]), true)));
        } else {
            memo.extend(predicates.iter().map(|&predicate| (with_arity(predicate), false)));
        }
        self.inhabited_signatures = memo;
        is_inhabited
    }
}
