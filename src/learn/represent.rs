//! From the statements of a microtheory to an [`Example`], with re-representation if asked.
//!
//! Re-representation adds all that `genlPreds` and `genls` imply. SME then aligns `doneBy` with
//! `performedBy` through what they share, and still prefers the closer of two matches.

use super::example::{Example, Thing};
use super::fact::{self, Entity, Fact, Keyed, Relation};
use super::method::Method;
use super::workspace::Workspace;
use crate::analogy::{Case, Role, Traits};
use crate::store::Context;
use crate::taxonomy;
use crate::term::{IdMap, IdSet, Kind, TermId, Terms, deep, known};

/// A formula with its entities taken out.
pub(super) struct Hollow {
    pub relation: Relation,
    pub things: Vec<TermId>,
}

/// What one case states.
pub(crate) struct Stated {
    pub name: TermId,
    /// Each with the relations that it implies.
    facts: Vec<(Hollow, Vec<Relation>)>,
    /// Each with its predicate.
    conclusions: Vec<(TermId, Hollow)>,
    /// The predicates of the conclusions that it states `not` of.
    pub denied: Vec<TermId>,
}

impl Stated {
    /// Reads the case whose facts are those of the microtheories `parts`. A fact that mentions or
    /// implies one of the `conclusions` predicates would give the outcome away, and is left out.
    pub fn read(
        work: &mut Workspace<'_>,
        name: TermId,
        parts: &[TermId],
        conclusions: &[TermId],
    ) -> Stated {
        let statements = parts.iter().flat_map(|&part| work.store.statements_in(part));
        let mut rows: Vec<_> = statements.map(|statement| statement.formula()).collect();
        rows.retain(|row| !row.iter().any(|&term| work.terms.has_variables(term)));
        // As a goal, a stated `and` or `or` would ask for its parts, so it can be no condition.
        rows.retain(|row| conclusions.is_empty() || !matches!(row[0], known::AND | known::OR));
        rows.sort_unstable_by(|a, b| work.terms.compare_rows(a, b));
        rows.dedup();
        let case = Case::new(&work.terms, work.vocabulary, &rows);
        let individuals = individuals(work, &rows);
        let is_atomic = |terms: &Terms, term| {
            individuals.contains(&term)
                || case.find(terms, term).is_some_and(|id| case[id].role == Role::Entity)
        };
        let context = Context::inherited(work.store, &work.terms, *parts.first().unwrap_or(&name));
        let mut stated = Stated { name, facts: vec![], conclusions: vec![], denied: vec![] };
        for row in rows {
            let formula = work.terms.compound(&row);
            let concluded = |f| fact::predicate(&work.terms, f).filter(|p| conclusions.contains(p));
            if let Some(predicate) = concluded(formula) {
                stated
                    .conclusions
                    .push((predicate, Hollow::new(&mut work.terms, formula, &is_atomic)));
            } else if let [known::NOT, denied] = row[..]
                && let Some(predicate) = concluded(denied)
            {
                stated.denied.push(predicate);
            } else if case.find_formula(&work.terms, &row).is_some() {
                let formula = fact::respell(&mut work.terms, formula);
                let above = predicates_above(work, &context, formula);
                if !above.iter().chain([&formula]).any(|&t| mentions(&work.terms, t, conclusions)) {
                    let fact = Hollow::new(&mut work.terms, formula, &is_atomic);
                    let implied = implied(&mut work.terms, fact.relation, &above);
                    stated.facts.push((fact, implied));
                }
            }
        }
        stated
    }

    pub fn concludes(&self, predicate: TermId) -> bool {
        self.conclusions.iter().any(|conclusion| conclusion.0 == predicate)
    }

    pub fn has_facts(&self) -> bool {
        !self.facts.is_empty()
    }

    /// The entities of its facts, with repeats.
    pub fn things(&self) -> impl Iterator<Item = TermId> {
        self.facts.iter().flat_map(|(fact, _)| &fact.things).copied()
    }
}

/// The terms like `(CarFn 3)` that facts are about. Each is one entity, whereas the number in a
/// quantity like `(Meter 3)` is a value.
fn individuals(work: &Workspace<'_>, rows: &[Vec<TermId>]) -> IdSet<TermId> {
    let is_individual = |&term: &TermId| match work.terms.elements(term) {
        [function, arguments @ ..] => {
            work.vocabulary.traits(&work.terms, *function).has(Traits::FUNCTION)
                && arguments.iter().copied().all(is_literal)
        }
        [] => false,
    };
    rows.iter().filter_map(|row| row.get(1).copied()).filter(is_individual).collect()
}

fn is_literal(term: TermId) -> bool {
    term.is_number() || term.kind() == Kind::String
}

impl Hollow {
    pub fn new(
        terms: &mut Terms,
        formula: TermId,
        is_atomic: &impl Fn(&Terms, TermId) -> bool,
    ) -> Hollow {
        let mut things = Vec::new();
        let shape = fact::hollow(terms, formula, is_atomic, &mut things);
        Hollow { relation: Keyed::new(terms, shape), things }
    }
}

fn mentions(terms: &Terms, term: TermId, names: &[TermId]) -> bool {
    let in_part = |&part: &TermId| mentions(terms, part, names);
    names.contains(&term)
        || term.kind() == Kind::Compound && deep(|| terms.elements(term).iter().any(in_part))
}

/// The hierarchy is the one that the case sees, so a learned rule fires where it was learned.
fn predicates_above(work: &Workspace<'_>, context: &Context, formula: TermId) -> Vec<TermId> {
    let Some(predicate) = fact::predicate(&work.terms, formula) else { return Vec::new() };
    let is_attribute = fact::collection(&work.terms, formula).is_some();
    let (links, view) = (
        [taxonomy::Relation::GenlPreds, taxonomy::Relation::Genls],
        work.taxonomy.view(&work.terms, context),
    );
    let above = |&link| view.list_ancestors(link, predicate).into_iter().skip(1);
    links[..=usize::from(is_attribute)].iter().flat_map(above).map(|found| found.0).collect()
}

fn implied(terms: &mut Terms, relation: Relation, above: &[TermId]) -> Vec<Relation> {
    let lift = |&predicate: &TermId| {
        let shape = fact::with_predicate(terms, relation.term, predicate);
        Keyed::new(terms, shape)
    };
    above.iter().map(lift).collect()
}

/// Which relations imply which.
#[derive(Default)]
pub(crate) struct Hierarchy(IdMap<Relation, Vec<Relation>>);

impl Hierarchy {
    /// Covers the relations that the cases state or imply.
    pub fn of(work: &mut Workspace<'_>, cases: &[Stated]) -> Hierarchy {
        let context = Context::everything(&work.terms);
        let mut hierarchy = Hierarchy::default();
        for (fact, higher) in
            cases.iter().flat_map(|case| &case.facts).filter(|fact| !fact.1.is_empty())
        {
            for &relation in higher.iter().chain([&fact.relation]) {
                hierarchy.0.entry(relation).or_insert_with(|| {
                    let above = predicates_above(work, &context, relation.term);
                    implied(&mut work.terms, relation, &above)
                });
            }
        }
        hierarchy
    }

    pub fn above(&self, relation: Relation) -> &[Relation] {
        self.0.get(&relation).map_or(&[], Vec::as_slice)
    }

    /// In no order that users may see.
    pub fn below(&self, relation: Relation) -> impl Iterator<Item = Relation> {
        self.0.iter().filter(move |entry| entry.1.contains(&relation)).map(|entry| *entry.0)
    }

    pub fn implied(&self, fact: &Fact) -> impl Iterator<Item = Fact> {
        self.above(fact.relation).iter().map(|&relation| Fact { relation, ..fact.clone() })
    }

    pub fn implies(&self, lower: &Fact, higher: &Fact) -> bool {
        lower.arguments == higher.arguments && self.above(lower.relation).contains(&higher.relation)
    }

    /// Drops each fact that one of the others left implies.
    pub fn drop_implied(&self, facts: &mut Vec<&Fact>) {
        for index in (0..facts.len()).rev() {
            if facts.iter().any(|lower| self.implies(lower, facts[index])) {
                facts.remove(index);
            }
        }
    }
}

/// How cases become examples.
pub(crate) enum Representation {
    /// As in the paper: only what is stated, with numbers as entities like any other.
    Literal,
    /// With implied facts, and with values. These are the names that count as values.
    Enriched(IdSet<TermId>),
}

impl Representation {
    pub fn for_method(terms: &Terms, method: Method, cases: &[Stated]) -> Representation {
        if method.is_enriched() {
            Representation::enriched(terms, cases)
        } else {
            Representation::Literal
        }
    }

    pub(super) fn enriched(terms: &Terms, cases: &[Stated]) -> Representation {
        let (mut first_seen, mut shared) = (IdMap::default(), IdSet::default());
        let mut subjects = IdSet::<TermId>::default();
        for case in cases {
            subjects.extend(case.facts.iter().filter_map(|(fact, _)| fact.things.first()));
            shared.extend(
                case.things().filter(|&t| *first_seen.entry(t).or_insert(case.name) != case.name),
            );
        }
        // Where cases reuse the names of their entities, only a capital marks a name as a constant.
        let names_are_local = 2 * subjects.intersection(&shared).count() > subjects.len();
        let is_constant = |name: &str| !names_are_local || name.starts_with(char::is_uppercase);
        shared.retain(|&thing| {
            !subjects.contains(&thing) && terms.as_symbol(thing).is_some_and(is_constant)
        });
        Representation::Enriched(shared)
    }

    pub fn thing(&self, terms: &Terms, term: TermId) -> Thing {
        let is_value = matches!(self, Representation::Enriched(names)
            if is_literal(term) || names.contains(&term));
        Thing::new(terms, term, is_value)
    }

    /// The example of a case for one conclusion predicate, if there is one.
    pub fn example(&self, terms: &Terms, case: &Stated, predicate: Option<TermId>) -> Example {
        let mut numbering = Numbering::default();
        let mut facts = Vec::with_capacity(case.facts.len());
        for (hollow, implied) in &case.facts {
            let fact = numbering.fact(hollow, |term| self.thing(terms, term), true);
            if matches!(self, Representation::Enriched(_)) {
                facts.extend(implied.iter().map(|&relation| Fact { relation, ..fact.clone() }));
            }
            facts.push(fact);
        }
        let stated = case.conclusions.iter().filter(|stated| Some(stated.0) == predicate);
        let conclusions =
            stated.map(|(_, c)| numbering.fact(c, |term| self.thing(terms, term), false)).collect();
        Example::new(case.name, numbering.things, facts, conclusions)
    }
}

/// Numbers things in the order of their first mention.
#[derive(Default)]
pub(super) struct Numbering {
    pub things: Vec<Thing>,
    first: IdMap<TermId, Entity>,
}

impl Numbering {
    /// With `new_values`, each mention of a value is a new entity.
    pub fn fact(
        &mut self,
        hollow: &Hollow,
        thing: impl Fn(TermId) -> Thing,
        new_values: bool,
    ) -> Fact {
        let number = |&term: &TermId| {
            let next = self.things.len();
            let first = *self.first.entry(term).or_insert(next);
            if first < next && !(new_values && self.things[first].is_value) {
                return first;
            }
            self.things.push(thing(term));
            next
        };
        Fact { relation: hollow.relation, arguments: hollow.things.iter().map(number).collect() }
    }
}
