//! A pool as statements, and putting those in place of its old ones.

use std::collections::BTreeSet;
use std::fmt;

use super::*;
use crate::learn::Fingerprint;
use crate::learn::fact::Fact;
use crate::learn::lesson::{Course, Lesson};
use crate::learn::workspace::Workspace;
use crate::store::{Origin, Transaction};
use crate::term::{IdSet, Number, Term, known};

/// All that the store says of one pool. It owns its terms, so those of learning can be freed.
/// It prints as KRF.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pool: Term,
    /// Formulas by microtheory.
    sections: Vec<(Term, Vec<Term>)>,
}

impl Record {
    /// The source of all that learning stores.
    pub const SOURCE: &str = "<learned>";

    /// The name of the pool that is learned for a library, a conclusion predicate and a destination.
    pub fn pool_name(work: &mut Workspace<'_>, purpose: [TermId; 3]) -> TermId {
        work.apply(POOL_FN, &purpose)
    }

    /// The name of a pool's generalization, counting from 0 here and from 1 there.
    pub fn lesson_name(terms: &mut Terms, pool: TermId, index: usize) -> TermId {
        let number = terms.integer(index as i64 + 1);
        terms.compound(&[known::SAGE_GEN_FN, number, pool])
    }

    /// Of a pool that holds nothing.
    pub(super) fn empty(pool: Term) -> Record {
        Record { pool, sections: Vec::new() }
    }

    pub fn new(work: &mut Workspace<'_>, course: &Course) -> Record {
        let pool = course.name;
        let mut writer = Writer { work, course, facts: Vec::new(), schemas: Vec::new() };
        course.lessons.iter().enumerate().for_each(|(index, lesson)| writer.lesson(index, lesson));
        course.outliers.iter().for_each(|&outlier| writer.item(OUTLIER, outlier));
        let rules =
            learned_for(&writer.work.terms, pool).map(|[.., into]| (into, writer.rules(into)));
        let Writer { facts, schemas, .. } = writer;
        let owned = |ids: Vec<TermId>| ids.into_iter().map(|id| work.terms.to_term(id)).collect();
        let sections = rules.into_iter().chain([(known::BASE_KB, facts)]).chain(schemas);
        let sections = sections
            .map(|(microtheory, formulas)| (work.terms.to_term(microtheory), owned(formulas)));
        Record { pool: work.terms.to_term(pool), sections: sections.collect() }
    }

    /// Notes the cases that it was learned from, of which so many were `negative`.
    pub fn note_cases(&mut self, terms: &mut Terms, cases: &Fingerprint, negative: usize) {
        let parts = terms.compound(&[&[known::THE_LIST], cases.parts()].concat());
        let counts = [cases.cases.len(), negative].map(|count| terms.integer(count as i64));
        let notes = [(LEARNED_FROM, [parts, terms.string(&cases.digest)]), (CASE_COUNTS, counts)];
        let notes = notes.map(|(predicate, values)| {
            let [first, second] = values.map(|value| terms.to_term(value));
            Term::list([Term::symbol(predicate), self.pool.clone(), first, second])
        });
        self.sections.push((terms.to_term(known::BASE_KB), notes.into()));
    }

    /// Retracts what was stored of the pool, wherever that came from, and states this.
    pub fn replace(&self, edit: &mut Transaction) {
        let _span = tracing::info_span!("record").entered();
        let pool = edit.terms.intern(&self.pool);
        let store = edit.view().0.clone();
        for claim in lookup(&store, &edit.terms, POOL_RULE, &[pool, ANY, ANY]) {
            withdraw_rule(edit, claim);
        }
        for statement in statements_of(&store, &edit.terms, pool) {
            edit.retract(&statement.formula(), statement.origin.microtheory);
        }
        let source = edit.source(Record::SOURCE);
        for (microtheory, formulas) in &self.sections {
            let origin = Origin { microtheory: edit.terms.intern(microtheory), source, line: 0 };
            for formula in formulas {
                let formula = edit.terms.intern(formula);
                let formula = edit.terms.elements(formula).to_vec();
                edit.state(&formula, origin);
            }
        }
        declare_entities(edit, Origin { microtheory: known::BASE_KB, source, line: 0 });
    }
}

/// So that matching and retrieval take a generalized entity as one thing.
fn declare_entities(edit: &mut Transaction, origin: Origin) {
    let declaration = ["atomicAnalogyNat", ENTITY_FN].map(|name| edit.terms.symbol(name));
    if edit.view().0.find(&Context::Anywhere, declaration[0], &declaration[1..]).is_none() {
        edit.state(&declaration, origin);
    }
}

/// Takes back the one statement of a rule that a `gpoolRule` fact accounts for. The same rule may
/// also have been written by hand, or learned for another library.
fn withdraw_rule(edit: &mut Transaction, claim: Statement<'_>) {
    let (rule, microtheory) = (claim.arguments[1], claim.arguments[2]);
    let (store, terms) = edit.view();
    let formula = terms.elements(rule).to_vec();
    let Some((&operator, parts)) = formula.split_first() else { return };
    let mut origins = Vec::new();
    store.for_each(&Context::local(microtheory), operator, parts, |statement| {
        origins.push(*statement.origin)
    });
    let claims = rows(store, terms, POOL_RULE, &[ANY, rule, microtheory]).len();
    let ours = origins.iter().position(|origin| origin.source == claim.origin.source);
    if let Some(ours) = ours.filter(|_| claims == 1 || origins.len() > 1) {
        origins.remove(ours);
        edit.retract(&formula, microtheory);
        origins.into_iter().for_each(|origin| edit.state(&formula, origin));
    }
}

/// All but its rules. The parameters of a pool that `learn` did not make are its user's, and stay.
fn statements_of<'a>(store: &'a Store, terms: &Terms, pool: TermId) -> Vec<Statement<'a>> {
    let find = |predicate, pattern: &[TermId]| lookup(store, terms, predicate, pattern);
    let mut found = [find(GENERALIZATION, &[pool, ANY]), find(OUTLIER, &[pool, ANY])].concat();
    for item in found.clone().iter().map(|statement| statement.arguments[1]) {
        found.extend(find("caseLibraryContains", &[pool, item]));
    }
    for name in rows(store, terms, GENERALIZATION, &[pool, ANY]).iter().map(|row| row[1]) {
        let facts = find(PROBABILITY, &[name, ANY, ANY]);
        for entity in
            generalized_entities(terms, facts.iter().map(|fact| fact.arguments[1]).collect())
        {
            found.extend(find(BINDING, &[entity, ANY, ANY]));
        }
        found
            .extend([facts, find(SIZE, &[name, ANY]), find(RULE, &[name, ANY, ANY, ANY])].concat());
        found.extend(
            store
                .statements_in(name)
                .filter(|_| terms.arguments_of(known::SAGE_GEN_FN, name).is_some()),
        );
    }
    found.extend(
        [find(CONSTITUENT, &[ANY, ANY, pool]), find(POOL_RULE, &[pool, ANY, ANY])].concat(),
    );
    if learned_for(terms, pool).is_some() {
        found.extend(
            [LEARNED_FROM, CASE_COUNTS].iter().flat_map(|&name| find(name, &[pool, ANY, ANY])),
        );
        found.extend(
            [THRESHOLD, CUTOFF, USES_PROBABILITY].iter().flat_map(|&name| find(name, &[pool, ANY])),
        );
    }
    found
}

fn generalized_entities(terms: &Terms, mut pending: Vec<TermId>) -> IdSet<TermId> {
    let mut entities = IdSet::default();
    while let Some(term) = pending.pop() {
        match is_generalized(terms, term) {
            true => entities.extend([term]),
            false => pending.extend(terms.elements(term)),
        }
    }
    entities
}

struct Writer<'w, 'a> {
    work: &'w mut Workspace<'a>,
    course: &'w Course,
    facts: Vec<TermId>,
    schemas: Vec<(TermId, Vec<TermId>)>,
}

impl Writer<'_, '_> {
    fn state(&mut self, predicate: &str, arguments: &[TermId]) {
        self.facts.push(self.work.apply(predicate, arguments));
    }

    fn count(&mut self, count: usize) -> TermId {
        self.work.terms.integer(count as i64)
    }

    fn share(&mut self, share: f64) -> TermId {
        self.work.terms.number(Number::from_f64(share).expect("shares lie between 0 and 1"))
    }

    fn item(&mut self, predicate: &str, item: TermId) {
        self.state(predicate, &[self.course.name, item]);
        self.state("caseLibraryContains", &[self.course.name, item]);
    }

    fn lesson(&mut self, index: usize, lesson: &Lesson) {
        let (pool, of) = (self.course.name, &lesson.generalization);
        let (name, size) = (
            Record::lesson_name(&mut self.work.terms, pool, index),
            self.count(of.constituents.len()),
        );
        self.item(GENERALIZATION, name);
        self.state(SIZE, &[name, size]);
        of.constituents.iter().for_each(|&case| self.state(CONSTITUENT, &[case, name, pool]));
        for &(rule, support) in &lesson.rules {
            let (positive, negative) = (self.count(support.positive), self.count(support.negative));
            self.state(RULE, &[name, rule, positive, negative]);
        }
        let (entities, mut schema) = (self.entities(index, lesson), Vec::new());
        for (fact, count) in of.counts() {
            let (fact, probability) = (
                fact.formula(&mut self.work.terms, |e| entities[e]),
                self.share(of.probability(count)),
            );
            self.state(PROBABILITY, &[name, fact, probability]);
            schema.extend((of.probability(count) >= self.course.policy.cutoff).then_some(fact));
        }
        self.schemas.push((name, schema));
    }

    /// The term for each entity that a fact mentions.
    fn entities(&mut self, index: usize, lesson: &Lesson) -> Vec<TermId> {
        let of = &lesson.generalization;
        let mut names = vec![TermId::NONE; of.entities.len()];
        let mentioned: BTreeSet<_> =
            of.counts().map(|entry| entry.0).flat_map(Fact::entities).collect();
        for entity in mentioned {
            names[entity] = of.constant(entity).map(|thing| thing.term).unwrap_or_else(|| {
                let arguments = [self.count(entity), self.count(index + 1), self.course.name];
                let name = self.work.apply(ENTITY_FN, &arguments);
                for &(case, thing) in &of.entities[entity].bindings {
                    self.state(BINDING, &[name, of.constituents[case], thing.term]);
                }
                name
            });
        }
        names
    }

    /// Notes the parameters and rules of a pool that `learn` made, and gives the rules.
    fn rules(&mut self, destination: TermId) -> Vec<TermId> {
        let Course { name, policy, lessons, spellings, .. } = self.course;
        let uses_probability = if policy.overlap_only { known::FALSE } else { known::TRUE };
        let parameters = [
            (THRESHOLD, self.share(policy.threshold)),
            (CUTOFF, self.share(policy.cutoff)),
            (USES_PROBABILITY, uses_probability),
        ];
        parameters
            .into_iter()
            .for_each(|(predicate, value)| self.state(predicate, &[*name, value]));
        let learned = lessons.iter().flat_map(|lesson| &lesson.rules).map(|rule| rule.0);
        let mut seen = IdSet::default();
        let rules: Vec<TermId> =
            learned.chain(spellings.iter().copied()).filter(|&rule| seen.insert(rule)).collect();
        rules.iter().for_each(|&rule| self.state(POOL_RULE, &[*name, rule, destination]));
        rules
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "\n(in-microtheory BaseKB)\n(atomicAnalogyNat {ENTITY_FN})")?;
        for (microtheory, formulas) in &self.sections {
            writeln!(out, "\n(in-microtheory {microtheory})")?;
            formulas.iter().try_for_each(|formula| writeln!(out, "{}", Record::layout(formula)))?;
        }
        Ok(())
    }
}

impl Record {
    /// A formula as KRF, with each goal on a line of its own if it is a rule with several.
    pub fn layout(formula: &Term) -> impl fmt::Display {
        fmt::from_fn(move |out| match formula {
            Term::List(parts) if parts.len() > 3 && parts[0] == Term::symbol("<==") => {
                write!(out, "(<== {}", parts[1])?;
                parts[2..].iter().try_for_each(|goal| write!(out, "\n     {goal}"))?;
                out.write_str(")")
            }
            _ => write!(out, "{formula}"),
        })
    }
}
