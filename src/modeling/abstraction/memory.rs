//! What one state of the store has learned from its worked solutions, made when first needed.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use serde::Serialize;

use super::contexts::{Contexts, Rating, case_of, number, workspace};
use super::reader::Global;
use super::worked::Exemplar;
use super::{AbstractionMethod, Decision, Reader, Scenario, Worked, represent};
use crate::analogy::{Allowance, Knowledge, MatchError};
use crate::store::Context;
use crate::term::{IdMap, Term, TermId, Terms, deep};

#[derive(Default)]
pub(crate) struct Memory {
    /// What an earlier state learned, to go on from.
    earlier: Option<Arc<Generalized>>,
    learned: OnceLock<Learned>,
    global: Arc<Mutex<Global>>,
}

pub(crate) struct Learned {
    generalized: Arc<Generalized>,
    /// For each entity that a worked solution uses: the problem and the abstraction.
    worked: IdMap<TermId, Vec<[TermId; 2]>>,
}

#[derive(Default)]
struct Generalized {
    /// The table that the contexts are in. All of it is frozen.
    terms: Terms,
    exemplars: Vec<Exemplar>,
    contexts: Contexts,
}

impl Memory {
    /// The memory of the state after a commit.
    pub fn next(&self) -> Memory {
        let latest = self.learned.get().map(|learned| &learned.generalized);
        Memory { earlier: latest.or(self.earlier.as_ref()).cloned(), ..Memory::default() }
    }

    /// A reader of this state's scenarios.
    pub fn reader(&self) -> Reader {
        Reader::sharing(&self.global)
    }

    pub fn learned(
        &self,
        knowledge: Knowledge<'_>,
        hypotheses: usize,
        allowance: &Allowance,
    ) -> Result<&Learned, MatchError> {
        if let Some(learned) = self.learned.get() {
            return Ok(learned);
        }
        let _span = tracing::info_span!("learn abstractions").entered();
        let (mut reader, mut exemplars) = (self.reader(), Vec::new());
        let method = AbstractionMethod::stated(knowledge);
        let mut worked = IdMap::<_, Vec<_>>::default();
        let all = Worked::all(knowledge.store, knowledge.terms);
        reader.prepare(knowledge, all.iter().map(|solved| solved.problem));
        for solved in all {
            allowance.check(0)?;
            exemplars.extend(solved.exemplars(knowledge, &mut reader, method));
            for [entity, abstraction] in solved.abstractions {
                worked.entry(entity).or_default().push([solved.problem, abstraction]);
            }
        }
        // Exemplars are taken in content order, so that loading makes no difference.
        let is_start = |earlier: &Arc<Generalized>| {
            earlier.contexts.method == method && exemplars.starts_with(&earlier.exemplars)
        };
        let fresh =
            || Generalized { contexts: Contexts { method, all: Vec::new() }, ..Default::default() };
        let start = self.earlier.clone().filter(is_start).unwrap_or_else(|| fresh().into());
        let generalized = start.extended(exemplars, hypotheses, allowance)?;
        Ok(self.learned.get_or_init(|| Learned { generalized, worked }))
    }
}

impl Generalized {
    /// Assimilates those of `exemplars` that come after its own.
    fn extended(
        self: Arc<Self>,
        exemplars: Vec<Exemplar>,
        hypotheses: usize,
        allowance: &Allowance,
    ) -> Result<Arc<Generalized>, MatchError> {
        if exemplars.len() == self.exemplars.len() {
            return Ok(self);
        }
        let (mut work, mut contexts) =
            (workspace(self.terms.fork(), hypotheses, allowance), self.contexts.clone());
        for (number, exemplar) in exemplars.iter().enumerate().skip(self.exemplars.len()) {
            let case = case_of(&mut work, exemplar, number);
            contexts.add(&mut work, &exemplar.abstraction, &case)?;
        }
        work.terms.freeze();
        Ok(Arc::new(Generalized { terms: work.terms, exemplars, contexts }))
    }
}

/// What has been learned of one abstraction.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AbstractionContext {
    /// There is none for the context of the entities that worked solutions ignore.
    pub abstraction: Option<Term>,
    /// What an exemplar must state to enter the context.
    pub entry_pattern: Option<Term>,
    /// Those made of several exemplars.
    pub generalizations: Vec<AbstractionItem>,
    /// Those that are like no other.
    pub exemplars: Vec<AbstractionItem>,
}

/// A generalization or an exemplar.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AbstractionItem {
    /// Each entity that it was learned from, after its problem.
    pub entities: Vec<[Term; 2]>,
    /// What holds of them all, with `?entity` for each.
    pub conditions: Vec<Term>,
    /// For a generalization of an abstraction, the rule that proposes it.
    pub rule: Option<Term>,
}

impl Learned {
    /// Whether there is a context for this abstraction, or for any.
    pub fn may_give(&self, abstraction: Option<Term>) -> bool {
        self.generalized
            .contexts
            .all
            .iter()
            .any(|context| abstraction.is_none() || context.0 == abstraction)
    }

    /// The abstractions that a worked solution gives the entity, or else that it has as a type.
    pub fn stated(
        &self,
        knowledge: Knowledge<'_>,
        context: &Context,
        scenario: &Scenario,
        entity: TermId,
    ) -> Vec<TermId> {
        let worked = self.worked.get(&entity).into_iter().flatten();
        let mut found: Vec<_> =
            worked.filter(|pair| context.sees(pair[0])).map(|pair| pair[1]).collect();
        if found.is_empty() {
            let view = knowledge.taxonomy.view(knowledge.terms, context);
            let above = |own| view.list_ancestors(crate::taxonomy::Relation::Genls, own);
            let is_abstraction =
                |&collection: &TermId| self.may_give(Some(knowledge.terms.to_term(collection)));
            found.extend(
                scenario.types(entity).flat_map(above).map(|pair| pair.0).filter(is_abstraction),
            );
        }
        knowledge.terms.sort_distinct(&mut found);
        found
    }

    pub fn decide(
        &self,
        Knowledge { taxonomy, terms, .. }: Knowledge<'_>,
        (scenario, entity): (&Scenario, TermId),
        hypotheses: usize,
        allowance: &Allowance,
    ) -> Result<Decision, MatchError> {
        let Generalized { exemplars, contexts, terms: own } = &*self.generalized;
        let (facts, entity) = (
            scenario.case(taxonomy, terms, entity, contexts.method),
            represent::name(terms, entity),
        );
        let probe = Exemplar { problem: entity.clone(), entity, abstraction: None, facts };
        let mut work = workspace(own.fork(), hypotheses, allowance);
        let case = case_of(&mut work, &probe, exemplars.len());
        contexts.decide(&work, &case, |number| exemplars[number].entity == probe.entity)
    }

    /// Says what an entity was found to be like.
    pub fn likeness(&self, rating: &Rating) -> String {
        const NAMED: usize = 4;
        let named = rating
            .exemplars
            .iter()
            .take(NAMED)
            .map(|&at| self.generalized.exemplars[at].entity.to_string());
        let more =
            rating.exemplars.len().checked_sub(NAMED + 1).map(|more| format!("{} more", more + 1));
        format!("like {}", named.chain(more).collect::<Vec<_>>().join(", "))
    }

    pub fn contexts(&self) -> Vec<AbstractionContext> {
        let Generalized { exemplars, contexts, terms } = &*self.generalized;
        let (mut terms, mut all) = (terms.fork(), Vec::new());
        let head = |predicate, abstraction: &Term| {
            Term::list([Term::symbol(predicate), variable(0), abstraction.clone()])
        };
        for (abstraction, context) in &contexts.all {
            let item = |at| {
                let cases = context.constituents(at).iter().map(|case| &exemplars[number(case)]);
                let entities: Vec<_> =
                    cases.map(|case| [case.problem.clone(), case.entity.clone()]).collect();
                let mut facts = context.facts(&mut terms, at);
                terms.sort(&mut facts);
                let conditions: Vec<_> = facts
                    .iter()
                    .filter_map(|&fact| represent::goal(&named(&terms, fact)))
                    .collect();
                let rule = abstraction
                    .as_ref()
                    .filter(|_| entities.len() > 1 && !conditions.is_empty())
                    .map(|name| {
                        Term::List(
                            [
                                &[Term::symbol("<=="), head("candidateAbstraction", name)],
                                &conditions[..],
                            ]
                            .concat(),
                        )
                    });
                AbstractionItem { entities, conditions, rule }
            };
            let (generalizations, exemplars) =
                (0..context.len()).map(item).partition(|item| item.entities.len() > 1);
            let entry_pattern = abstraction.as_ref().map(|name| head("abstractionForObject", name));
            all.push(AbstractionContext {
                abstraction: abstraction.clone(),
                entry_pattern,
                generalizations,
                exemplars,
            });
        }
        all.sort_by_key(|context| context.abstraction.is_none());
        all
    }
}

fn variable(slot: usize) -> Term {
    Term::Variable(if slot == 0 { "?entity".to_owned() } else { format!("?x{slot}") })
}

/// The term with a variable for each slot.
fn named(terms: &Terms, term: TermId) -> Term {
    match term.as_slot() {
        Some(slot) => variable(slot),
        None if !terms.has_slots(term) => terms.to_term(term),
        None => deep(|| Term::list(terms.elements(term).iter().map(|&part| named(terms, part)))),
    }
}

impl fmt::Display for AbstractionContext {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.abstraction.as_ref().map_or("Ignored entities".to_owned(), Term::to_string);
        let (general, single) = (self.generalizations.len(), self.exemplars.len());
        writeln!(
            out,
            ";; {name}: {general} generalization(s), {single} ungeneralized exemplar(s)"
        )?;
        for item in &self.generalizations {
            let names: Vec<_> =
                item.entities.iter().map(|[_, entity]| entity.to_string()).collect();
            writeln!(out, "\n; from {}", names.join(", "))?;
            let lines: Vec<_> = item.conditions.iter().map(Term::to_string).collect();
            match &item.rule {
                Some(Term::List(rule)) => {
                    writeln!(out, "(<== {}\n     {})", rule[1], lines.join("\n     "))?
                }
                _ => lines.iter().try_for_each(|line| writeln!(out, ";    {line}"))?,
            }
        }
        Ok(())
    }
}
