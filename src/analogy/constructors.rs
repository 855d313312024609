//! Cases by name: a microtheory, or one of FIRE's case constructors.

use super::case::Rows;
use super::{Case, Knowledge, Role, Traits};
use crate::store::{Context, Statement};
use crate::term::{IdSet, TermId, Terms, deep, known};

enum Constructor<'a> {
    /// The facts of all these cases.
    Union(&'a [TermId]),
    /// These formulas.
    Facts(&'a [TermId]),
    /// The facts that mention a term, of those that a microtheory sees.
    Mentioning { term: TermId, within: TermId, with_attributes: bool },
}

fn constructor(terms: &Terms, name: TermId) -> Option<Constructor<'_>> {
    let (&operator, arguments) = terms.elements(name).split_first()?;
    let mentioning = |term, within, with_attributes| {
        Some(Constructor::Mentioning { term, within, with_attributes })
    };
    match (terms.as_symbol(operator)?, arguments) {
        ("KBCaseFn" | "ExplicitCaseFn", [_]) => Some(Constructor::Union(arguments)),
        ("CaseUnionFn", _) => Some(Constructor::Union(listed(terms, arguments))),
        ("CaseOfFactsFn", _) => Some(Constructor::Facts(listed(terms, arguments))),
        ("MinimalCaseFn", &[term]) => mentioning(term, known::EVERYTHING_PSC, false),
        ("CaseFn", &[term]) => mentioning(term, known::EVERYTHING_PSC, true),
        ("MinimalCaseFromMtFn" | "MinimalCaseInMtFn", &[term, microtheory]) => {
            mentioning(term, microtheory, false)
        }
        _ => None,
    }
}

/// The members of a lone set or list, or else the arguments themselves.
pub(super) fn listed<'a>(terms: &'a Terms, arguments: &'a [TermId]) -> &'a [TermId] {
    match arguments {
        &[only] => (terms.arguments_of(known::THE_SET, only))
            .or_else(|| terms.arguments_of(known::THE_LIST, only))
            .unwrap_or(arguments),
        _ => arguments,
    }
}

impl Case {
    /// The case that a name stands for.
    pub fn named(knowledge: Knowledge<'_>, name: TermId) -> Case {
        Case::of_rows(knowledge.terms, knowledge.vocabulary, &rows_named(knowledge, name))
    }

    /// Whether the name is a constructor's term, so that facts stated elsewhere make its case.
    pub fn is_constructed(terms: &Terms, name: TermId) -> bool {
        constructor(terms, name).is_some()
    }
}

pub(super) fn rows_named(knowledge: Knowledge<'_>, name: TermId) -> Rows {
    let Knowledge { store, terms, .. } = knowledge;
    let mut rows = Rows::with_capacity(64, 256);
    let (mut pending, mut seen) = (vec![name], IdSet::default());
    while let Some(name) = pending.pop() {
        store.statements_in(name).for_each(|statement| add_row(&mut rows, statement));
        match constructor(terms, name) {
            None => {}
            Some(Constructor::Union(parts)) => {
                pending.extend(parts.iter().filter(|&&p| seen.insert(p)))
            }
            Some(Constructor::Facts(facts)) => {
                facts.iter().for_each(|&fact| rows.add(terms.elements(fact).iter().copied()));
            }
            Some(Constructor::Mentioning { term, within, with_attributes }) => {
                let context = Context::inherited(store, terms, within);
                let found = mentioning(knowledge, &context, term, with_attributes);
                found.iter().for_each(|row| rows.add(row.iter().copied()));
            }
        }
    }
    rows
}

#[inline]
fn add_row(rows: &mut Rows, statement: Statement<'_>) {
    rows.push(statement.predicate);
    rows.add(statement.arguments.iter().copied());
}

/// No index finds a term at any depth, so this reads every statement.
fn mentioning(
    knowledge: Knowledge<'_>,
    context: &Context,
    term: TermId,
    with_attributes: bool,
) -> Rows {
    let Knowledge { store, terms, vocabulary, .. } = knowledge;
    let visible =
        || store.statements().filter(|statement| context.sees(statement.origin.microtheory));
    let (mut rows, mut without) = (Rows::default(), IdSet::default());
    for statement in visible() {
        if statement.arguments.iter().any(|&argument| mentions(terms, argument, term, &mut without))
        {
            add_row(&mut rows, statement);
        }
    }
    if with_attributes {
        let minimal = Case::of_rows(terms, vocabulary, &rows);
        let entities: IdSet<_> =
            minimal.with_role(Role::Entity).map(|id| minimal[id].name).collect();
        let describes = |statement: &Statement<'_>| match (statement.predicate, statement.arguments)
        {
            (known::ISA, [entity, _]) => entities.contains(entity),
            (predicate, [entity]) => {
                entities.contains(entity)
                    && !vocabulary.traits(terms, predicate).has(Traits::FUNCTION)
            }
            _ => false,
        };
        visible().filter(describes).for_each(|statement| add_row(&mut rows, statement));
    }
    rows
}

/// `without` remembers the compounds that do not mention `term`.
fn mentions(terms: &Terms, whole: TermId, term: TermId, without: &mut IdSet<TermId>) -> bool {
    if whole == term || terms.elements(whole).is_empty() || without.contains(&whole) {
        return whole == term;
    }
    deep(|| terms.elements(whole).iter().any(|&part| mentions(terms, part, term, without)))
        || !without.insert(whole)
}
