//! Which statements a formula stands for when it is untold.

use std::collections::HashMap;

use crate::deduce::is_rule_operator;
use crate::store::{Context, Located, Statement, Store};
use crate::term::{IdMap, IdSet, Kind, TermId, Terms, View, deep, hash_ids, known};

/// The formula itself if it is stated. Else a rule stands for itself with its variables renamed,
/// and a fact for its instances.
pub(super) fn meant(
    store: &Store,
    terms: &Terms,
    (formula, place): &Located,
    rules: &mut Rules,
) -> Vec<Located> {
    let context =
        if *place == known::EVERYTHING_PSC { Context::Anywhere } else { Context::local(*place) };
    let mut exact = Vec::new();
    store.for_each(&context, formula[0], &formula[1..], |statement| exact.push(statement));
    if !exact.is_empty() || !formula.iter().any(|&part| terms.has_variables(part)) {
        return distinct(exact.into_iter(), terms);
    }
    let (formula, context, places) = match formula[..] {
        [known::IST_INFORMATION, places, inner] if inner.kind() == Kind::Compound => {
            (terms.elements(inner), Context::Anywhere, Some(places))
        }
        _ => (&formula[..], context, None),
    };
    let found = match formula.first() {
        Some(&operator) if is_rule_operator(operator) => {
            let all = rules.renamings(store, terms, &context, formula).into_iter();
            let is_at = |rule: &Statement<'_>| Matcher::of_facts(terms).is_at(places, rule);
            all.filter(is_at).collect()
        }
        _ => instances(store, terms, &context, formula, places),
    };
    distinct(found.into_iter(), terms)
}

/// The stated rules by their outlines, gathered when first needed.
#[derive(Default)]
pub(super) struct Rules(Option<HashMap<u64, Vec<Vec<TermId>>>>);

impl Rules {
    /// Whether a query in `place` sees the rule, under any names for its variables.
    pub fn is_seen(
        &mut self,
        store: &Store,
        terms: &Terms,
        rule: &[TermId],
        place: TermId,
    ) -> bool {
        !self.renamings(store, terms, &Context::inherited(store, terms, place), rule).is_empty()
    }

    fn renamings<'a>(
        &mut self,
        store: &'a Store,
        terms: &Terms,
        context: &Context,
        rule: &[TermId],
    ) -> Vec<Statement<'a>> {
        let all = self.0.get_or_insert_with(|| {
            let stated = store.statements_with(|signature| is_rule_operator(signature.predicate));
            let mut all: HashMap<_, Vec<_>> = HashMap::new();
            for rule in stated.map(|statement| statement.formula()).collect::<IdSet<_>>() {
                all.entry(outline(terms, &rule)).or_default().push(rule);
            }
            all
        });
        let mut found = Vec::new();
        for other in all.get(&outline(terms, rule)).into_iter().flatten() {
            let mut matcher = Matcher { terms, is_rule: true, bound: IdMap::default() };
            if matcher.all_match(rule, other) && matcher.is_renaming() {
                store.for_each(context, other[0], &other[1..], |statement| found.push(statement));
            }
        }
        found
    }
}

/// A hash that takes all variables for one.
fn outline(terms: &Terms, elements: &[TermId]) -> u64 {
    hash_ids(elements.iter().map(|&id| match terms.has_variables(id) {
        true => TermId::from_raw(deep(|| outline(terms, terms.elements(id))) as u32),
        false => id,
    }))
}

/// The facts that match a pattern. `places` is a pattern for their microtheory.
fn instances<'a>(
    store: &'a Store,
    terms: &Terms,
    context: &Context,
    formula: &[TermId],
    places: Option<TermId>,
) -> Vec<Statement<'a>> {
    let Some((&operator, arguments)) = formula.split_first() else { return Vec::new() };
    let predicates = match terms.has_variables(operator) {
        true => {
            let signatures = store.signatures().into_iter().filter(|s| s.arity == arguments.len());
            signatures.map(|s| s.predicate).filter(|&p| !is_rule_operator(p)).collect()
        }
        false => vec![operator],
    };
    let key = |&part: &TermId| if terms.has_variables(part) { TermId::NONE } else { part };
    let key: Vec<_> = arguments.iter().map(key).collect();
    let mut matcher = Matcher::of_facts(terms);
    let mut found = Vec::new();
    for predicate in predicates {
        store.for_each(context, predicate, &key, |statement| {
            matcher.bound.clear();
            let is_like = matcher.matches(operator, predicate)
                && matcher.all_match(arguments, statement.arguments)
                && matcher.is_at(places, &statement);
            found.extend(is_like.then_some(statement));
        });
    }
    found
}

struct Matcher<'a> {
    terms: &'a Terms,
    is_rule: bool,
    bound: IdMap<TermId, TermId>,
}

impl<'a> Matcher<'a> {
    fn of_facts(terms: &'a Terms) -> Matcher<'a> {
        Matcher { terms, is_rule: false, bound: IdMap::default() }
    }

    fn is_at(&mut self, places: Option<TermId>, statement: &Statement<'_>) -> bool {
        places.is_none_or(|places| self.matches(places, statement.origin.microtheory))
    }

    fn matches(&mut self, pattern: TermId, term: TermId) -> bool {
        let terms = self.terms;
        let is_anonymous = |id| matches!(terms.view(id), View::Variable("?_"));
        match pattern.kind() {
            _ if self.is_rule && (is_anonymous(pattern) || is_anonymous(term)) => pattern == term,
            Kind::Variable if is_anonymous(pattern) => true,
            Kind::Variable => *self.bound.entry(pattern).or_insert(term) == term,
            _ if !terms.has_variables(pattern) => pattern == term,
            _ => deep(|| self.all_match(terms.elements(pattern), terms.elements(term))),
        }
    }

    fn all_match(&mut self, patterns: &[TermId], found: &[TermId]) -> bool {
        patterns.len() == found.len()
            && patterns.iter().zip(found).all(|(&p, &t)| self.matches(p, t))
    }

    fn is_renaming(&self) -> bool {
        let variables = self.bound.values().filter(|value| value.kind() == Kind::Variable);
        variables.collect::<IdSet<_>>().len() == self.bound.len()
    }
}

/// In content order.
pub(super) fn distinct<'a>(
    all: impl Iterator<Item = Statement<'a>>,
    terms: &Terms,
) -> Vec<Located> {
    let mut found: Vec<_> = all.map(|statement| statement.located()).collect();
    found.sort_unstable_by(|a, b| {
        terms.compare(a.1, b.1).then_with(|| terms.compare_rows(&a.0, &b.0))
    });
    found.dedup();
    found
}
