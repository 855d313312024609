//! A problem's queries, and the microtheories that it is solved in.

use crate::analogy::Knowledge;
use crate::deduce::is_rule_operator;
use crate::modeling::abstraction::{Reader, Scenario, step_uses};
use crate::modeling::{UNIT_FACTS, asked, queries};
use crate::store::{Context, Located, Store, UNION, is_defining};
use crate::term::{IdSet, Term, TermId, Terms, deep};

pub(crate) struct Problem {
    pub name: Term,
    /// Each quantity that is asked for, with the term that stands for its value.
    pub asked: Vec<(Term, Option<Term>)>,
    pub entities: Vec<Term>,
    /// The problem and every theory.
    pub microtheory: Term,
    /// What those theories say in other problems of entities with the same names as this one's.
    pub namesakes: Vec<Located>,
}

/// The microtheories that state a query, in content order.
pub(crate) fn problems(store: &Store, terms: &Terms) -> Vec<TermId> {
    let all = queries(store, terms, &Context::Anywhere).into_iter();
    let mut names = all.map(|query| query.origin.microtheory).collect();
    terms.sort_distinct(&mut names);
    names
}

impl Problem {
    pub fn read(knowledge: Knowledge<'_>, mut reader: Reader, name: TermId) -> Problem {
        let Knowledge { store, terms, .. } = knowledge;
        let inherited = Context::inherited(store, terms, name);
        let own = Some(queries(store, terms, &Context::local(name))).filter(|own| !own.is_empty());
        let is_known = store.statements_in(name).next().is_some();
        let sentences = own.unwrap_or_else(|| {
            if is_known { queries(store, terms, &inherited) } else { Vec::new() }
        });
        let mut wanted = indexmap::IndexSet::new();
        for sentence in sentences.iter().filter_map(|query| query.arguments.last()) {
            let sentence = terms.to_term(*sentence);
            wanted.extend(
                asked(&sentence)
                    .into_iter()
                    .map(|(quantity, value)| (quantity.clone(), value.cloned())),
            );
        }
        let scenario = reader.scenario(knowledge, &inherited);
        let (theories, namesakes) = theories(knowledge, &inherited, &scenario);
        Problem {
            name: terms.to_term(name),
            asked: wanted.into_iter().collect(),
            entities: scenario
                .entities(terms)
                .into_iter()
                .map(|entity| terms.to_term(entity))
                .collect(),
            microtheory: match theories.is_empty() {
                true => terms.to_term(name),
                false => Term::list(
                    [Term::symbol(UNION)]
                        .into_iter()
                        .chain([name].iter().chain(&theories).map(|&id| terms.to_term(id))),
                ),
            },
            namesakes,
        }
    }
}

/// The theories that the problem does not see by itself.
///
/// A microtheory with a definition or a unit is one. So is a microtheory of rules or hierarchies,
/// unless it belongs to another problem or solution, or speaks of this problem's entities.
fn theories(
    knowledge: Knowledge<'_>,
    inherited: &Context,
    scenario: &Scenario,
) -> (Vec<TermId>, Vec<Located>) {
    let Knowledge { store, terms, .. } = knowledge;
    let everything = Context::everything(terms);
    let stating = |is_wanted: &dyn Fn(TermId) -> bool| {
        let facts = store.statements_with(|signature| is_wanted(signature.predicate));
        let places = facts.map(|fact| fact.origin.microtheory);
        places
            .filter(|&place| !inherited.sees(place) && everything.sees(place))
            .collect::<IdSet<_>>()
    };
    let is_named = |predicate, names: &[&str]| {
        terms.as_symbol(predicate).is_some_and(|name| names.contains(&name))
    };
    let defining =
        stating(&|predicate| is_defining(terms, predicate) || is_named(predicate, &UNIT_FACTS));
    let ruling = stating(&|predicate| {
        is_rule_operator(predicate) || is_named(predicate, &["genls", "genlPreds", "equationFor"])
    });
    if defining.is_empty() && ruling.is_empty() {
        return Default::default();
    }
    let others: IdSet<_> = problems(store, terms).into_iter().collect();
    let solutions = step_uses(store, terms);
    let solved = solutions.iter().flat_map(|one| [one.problem, one.statement.origin.microtheory]);
    let owned =
        IdSet::from_iter(store.close_microtheories(others.iter().copied().chain(solved).collect()));
    let namesakes = |place| {
        let is_about = |term| mentions(terms, term, &|name| scenario.introduces(name));
        let facts = store.statements_in(place).filter(|fact| {
            !is_rule_operator(fact.predicate) && !is_defining(terms, fact.predicate)
        });
        facts
            .filter(move |fact| fact.arguments.iter().any(|&term| is_about(term)))
            .map(|fact| fact.located())
    };
    let is_free = |&place: &TermId| !owned.contains(&place) && namesakes(place).next().is_none();
    let mut theories = defining.iter().copied().chain(ruling.into_iter().filter(is_free)).collect();
    terms.sort_distinct(&mut theories);
    (theories, defining.intersection(&others).flat_map(|&place| namesakes(place)).collect())
}

fn mentions(terms: &Terms, term: TermId, is_wanted: &impl Fn(TermId) -> bool) -> bool {
    is_wanted(term)
        || deep(|| {
            terms.elements(term).iter().skip(1).any(|&part| mentions(terms, part, is_wanted))
        })
}
