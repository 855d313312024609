//! Worked solutions, the problems that they solve, and the exemplars that they give.

use super::{AbstractionMethod, Reader, Scenario, represent};
use crate::analogy::Knowledge;
use crate::modeling::{queries, stated};
use crate::store::{Context, Statement, Store};
use crate::term::{IdMap, IdSet, Term, TermId, Terms, known};

/// An entity counts as ignored by a solution only within this many facts of one that it uses. Any
/// further away may belong to another problem in the same microtheory.
const NEAR: usize = 2;

/// `(StepUses step (abstractionForObject entity abstraction))`
pub(crate) struct Use<'a> {
    pub statement: Statement<'a>,
    entity: TermId,
    abstraction: TermId,
    /// The microtheory of its problem.
    pub problem: TermId,
}

/// A problem with a worked solution.
pub(crate) struct Worked {
    pub problem: TermId,
    /// Each entity that the solution uses, with its abstraction, in content order.
    pub abstractions: Vec<[TermId; 2]>,
}

/// An entity case. It holds no ids, so it outlasts a commit.
#[derive(Clone, PartialEq)]
pub(super) struct Exemplar {
    pub problem: Term,
    pub entity: Term,
    pub abstraction: Option<Term>,
    pub facts: Vec<Term>,
}

fn step_facts<'a>(store: &'a Store, terms: &Terms) -> Vec<Statement<'a>> {
    ["StepUses", "stepUses"]
        .map(|name| stated(store, terms, &Context::Anywhere, (name, 2)))
        .concat()
}

pub(super) fn steps(store: &Store, terms: &Terms) -> IdSet<TermId> {
    step_facts(store, terms).iter().map(|fact| fact.arguments[0]).collect()
}

/// The uses of abstractions in all worked solutions whose problems are loaded.
pub(crate) fn step_uses<'a>(store: &'a Store, terms: &Terms) -> Vec<Use<'a>> {
    let links = stated(store, terms, &Context::Anywhere, ("workedSolutionFor", 2));
    let links: IdMap<_, _> =
        links.iter().map(|link| (link.arguments[0], link.arguments[1])).collect();
    let read = |statement: Statement<'a>| match *terms.elements(statement.arguments[1]) {
        [predicate, entity, abstraction]
            if terms.as_symbol(predicate) == Some("abstractionForObject") =>
        {
            let problem = links.get(&statement.origin.microtheory).copied().unwrap_or(TermId::NONE);
            (!terms.has_variables(statement.arguments[1])).then_some(Use {
                statement,
                entity,
                abstraction,
                problem,
            })
        }
        _ => None,
    };
    let mut uses: Vec<_> = step_facts(store, terms).into_iter().filter_map(read).collect();
    let mut unlinked: Vec<_> = uses.iter_mut().filter(|one| one.problem == TermId::NONE).collect();
    if !unlinked.is_empty() {
        locate(store, terms, &mut unlinked, &links.into_values().collect());
    }
    uses.retain(|one| one.problem != TermId::NONE);
    uses
}

/// Gives each step the microtheory that says most of the entities that it uses.
fn locate(store: &Store, terms: &Terms, uses: &mut [&mut Use<'_>], taken: &IdSet<TermId>) {
    let mut places: IdMap<TermId, IdMap<TermId, _>> =
        uses.iter().map(|one| (one.entity, IdMap::default())).collect();
    let abstraction = terms.find_symbol("abstractionForObject");
    for fact in store.statements().filter(|fact| Some(fact.predicate) != abstraction) {
        let within =
            |&argument| std::iter::once(argument).chain(terms.elements(argument).iter().copied());
        let is_value = terms.as_symbol(fact.predicate) == Some("valueOf");
        let named = fact
            .arguments
            .iter()
            .flat_map(|argument| within(argument).take(if is_value { 8 } else { 1 }));
        for name in named {
            places.entry(name).and_modify(|places| {
                _ = places.insert(fact.origin.microtheory, fact.origin.source)
            });
        }
    }
    let asking: IdSet<_> =
        queries(store, terms, &Context::Anywhere).iter().map(|q| q.origin.microtheory).collect();
    let (mut by_step, mut by_solution) =
        (IdMap::<_, IdSet<_>>::default(), IdMap::<_, IdSet<_>>::default());
    for one in uses.iter() {
        let solution = one.statement.origin.microtheory;
        by_step.entry((solution, one.statement.arguments[0])).or_default().insert(one.entity);
        by_solution.entry(solution).or_default().insert(one.entity);
    }
    for one in uses {
        let (origin, step) = (one.statement.origin, one.statement.arguments[0]);
        let inherited = Context::inherited(store, terms, origin.microtheory);
        let covered = |entities: &IdSet<TermId>, place| {
            entities.iter().filter(|e| places[e].contains_key(&place)).count()
        };
        let rank = |place: TermId| {
            let is_local = place != known::BASE_KB;
            (
                covered(&by_step[&(origin.microtheory, step)], place),
                is_local && inherited.sees(place),
                !taken.contains(&place),
                asking.contains(&place),
                is_local,
                covered(&by_solution[&origin.microtheory], place),
                places[&one.entity][&place] == origin.source,
            )
        };
        let candidates = places[&one.entity].keys().copied();
        let best =
            candidates.min_by(|&a, &b| rank(b).cmp(&rank(a)).then_with(|| terms.compare(a, b)));
        one.problem = best.unwrap_or(TermId::NONE);
    }
}

impl Worked {
    /// In content order.
    pub fn all(store: &Store, terms: &Terms) -> Vec<Worked> {
        let mut rows: Vec<_> =
            step_uses(store, terms).iter().map(|u| [u.problem, u.entity, u.abstraction]).collect();
        rows.sort_by(|a, b| terms.compare_rows(a, b));
        rows.dedup();
        let worked = |rows: &[[TermId; 3]]| Worked {
            problem: rows[0][0],
            abstractions: rows.iter().map(|row| [row[1], row[2]]).collect(),
        };
        rows.chunk_by(|a, b| a[0] == b[0]).map(worked).collect()
    }

    pub(super) fn scenario(&self, knowledge: Knowledge<'_>, reader: &mut Reader) -> Scenario {
        let context = Context::inherited(knowledge.store, knowledge.terms, self.problem);
        let used: Vec<_> = self.abstractions.iter().map(|pair| pair[0]).collect();
        let mut scenario = reader.scenario(knowledge, &context);
        reader.cover(knowledge, &mut scenario, Some(&used));
        scenario
    }

    /// The exemplars of the entities that the solution uses, and of those that it ignores.
    pub(super) fn exemplars(
        &self,
        knowledge: Knowledge<'_>,
        reader: &mut Reader,
        method: AbstractionMethod,
    ) -> Vec<Exemplar> {
        let scenario = self.scenario(knowledge, reader);
        let mut ignored =
            if method.learns_ignored() { self.ignored(&scenario) } else { Vec::new() };
        knowledge.terms.sort(&mut ignored);
        let used =
            self.abstractions.iter().map(|&[entity, abstraction]| (entity, Some(abstraction)));
        let all = used.chain(ignored.into_iter().map(|entity| (entity, None)));
        let exemplars = all.map(|labelled| self.exemplar(knowledge, &scenario, labelled, method));
        exemplars.filter(|exemplar| !exemplar.facts.is_empty()).collect()
    }

    pub(super) fn exemplar(
        &self,
        Knowledge { taxonomy, terms, .. }: Knowledge<'_>,
        scenario: &Scenario,
        (entity, abstraction): (TermId, Option<TermId>),
        method: AbstractionMethod,
    ) -> Exemplar {
        Exemplar {
            problem: terms.to_term(self.problem),
            entity: represent::name(terms, entity),
            abstraction: abstraction.map(|abstraction| terms.to_term(abstraction)),
            facts: scenario.case(taxonomy, terms, entity, method),
        }
    }

    /// An entity that is as near to a query which this solution does not answer is left alone.
    fn ignored(&self, scenario: &Scenario) -> Vec<TermId> {
        let near = scenario.distances(self.abstractions.iter().map(|pair| pair[0]));
        let open =
            scenario.queried().filter(|names| !names.iter().any(|name| near.get(name) == Some(&0)));
        let other = scenario.distances(open.flatten().copied());
        let is_ignored = |&(entity, &distance): &(&TermId, &usize)| {
            (1..=NEAR).contains(&distance) && other.get(entity).is_none_or(|&far| distance < far)
        };
        near.iter().filter(is_ignored).map(|(&entity, _)| entity).collect()
    }
}
