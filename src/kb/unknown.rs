//! Names that a knowledge base does not know, and what may have been meant.

use crate::deduce::{Asked, Program, Session};
use crate::store::{Context, Signature, Store};
use crate::term::{IdSet, Kind, TermId, Terms, View, known};

/// The hint that goes with [`arguments`].
pub(super) const OTHER_ARITY: &str = "with another number of arguments it is another predicate";

/// How many new names of one goal are compared with the old ones.
const MOST_NAMES: usize = 10;

/// The end of a message that offers the known name nearest to `wanted`, if one is near.
pub(super) fn suggestion(wanted: &str, known: impl Iterator<Item = String>) -> String {
    let lower = wanted.to_lowercase();
    let allowed = (lower.chars().count() / 3).min(2);
    let near = |name: &String| name != wanted && name.len().abs_diff(lower.len()) <= allowed;
    let rated =
        known.filter(near).map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
    match rated.min() {
        Some((distance, name)) if distance <= allowed => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}

/// The [`suggestion`] among `others` and the names of `terms` that are one slip away.
pub(super) fn name_suggestion<'a>(
    name: &str,
    terms: &Terms,
    others: impl Iterator<Item = &'a str>,
) -> String {
    let is_old = |slip: &String| terms.find_symbol(slip).is_some_and(|id| terms.is_frozen(id));
    let known = slips(name).filter(is_old).chain(others.map(str::to_owned));
    // Names that differ in a number, such as `room1` and `room2`, are meant to differ.
    let number = |name: &str| name.replace(|c: char| !c.is_numeric(), "");
    suggestion(name, known.filter(|old| old.len() > 2 && number(old) == number(name)))
}

/// The names one slip away, to be looked up: reading every known name would take too long. Only
/// a plain word is tried with other letters, and one of three only with its own in another order.
fn slips(name: &str) -> impl Iterator<Item = String> {
    let mut letters = name.chars();
    let (first, rest) = (letters.next().unwrap_or_default(), letters.as_str());
    let capital = |rest: &str| first.to_uppercase().chain(rest.chars()).collect();
    let cases = [
        capital(rest),
        capital(&rest.to_lowercase()),
        first.to_lowercase().chain(rest.chars()).collect(),
        name.to_lowercase(),
        name.to_uppercase(),
    ];
    let is_word = (3..40).contains(&name.len()) && name.bytes().all(|c| c.is_ascii_alphabetic());
    let edits = (0..=name.len()).filter(move |_| is_word).flat_map(move |at| {
        let (before, after) = name.split_at(at);
        let skipped = after.get(1..).unwrap_or_default();
        let swapped =
            skipped.split_at_checked(1).map(|(b, end)| [before, b, &after[..1], end].concat());
        let others =
            ('a'..='z').flat_map(move |c| [after, skipped].map(|end| format!("{before}{c}{end}")));
        let changed = [[before, skipped].concat()].into_iter().chain(others);
        swapped.into_iter().chain(changed.take_while(move |_| name.len() > 3))
    });
    cases.into_iter().chain(edits)
}

/// The end of a message about a wrong number of arguments.
pub(super) fn arguments(expected: usize, found: usize) -> String {
    format!("{expected} argument{}, not {found}", if expected == 1 { "" } else { "s" })
}

/// The [`suggestion`] among the microtheories that state something.
pub(super) fn microtheory_suggestion(wanted: &str, store: &Store, terms: &Terms) -> String {
    suggestion(wanted, store.microtheories(terms).into_iter().map(|id| terms.show(id).to_string()))
}

/// Warnings of the microtheories, predicates and other names of a query that are not known.
pub(super) fn warnings(session: &mut Session<'_>, goal: TermId, asked: &Asked) -> Vec<String> {
    let (empty, places) = (session.empty_predicates(asked), Session::microtheories(asked));
    let (store, terms, program) = (session.store, &session.terms, session.program);
    let predicates = empty
        .into_iter()
        .filter_map(|signature| unknown_predicate(store, terms, program, signature));
    let microtheories = places.iter().filter_map(|&name| unknown_microtheory(store, terms, name));
    let mut all: Vec<_> = microtheories.chain(predicates).collect();
    all.extend(unknown_arguments(goal, terms, &places));
    all.extend(other_quoting(goal, store, &mut session.terms));
    all
}

/// A table makes a name of one word and a string of several, and Python's `str` is always a name.
/// So a goal may quote a value in the other way than the facts of its predicate do.
fn other_quoting(goal: TermId, store: &Store, terms: &mut Terms) -> Vec<String> {
    let (mut pending, mut warnings) = (vec![goal], Vec::new());
    while let Some(literal) = pending.pop().filter(|_| warnings.len() < MOST_NAMES) {
        let elements = terms.elements(literal).to_vec();
        let Some((&predicate, arguments)) = elements.split_first() else { continue };
        pending.extend(arguments.iter().rev());
        for (at, &value) in arguments.iter().enumerate() {
            let (kind, text) = match terms.view(value) {
                View::Symbol(text) if text.contains(' ') => (Kind::String, text.to_owned()),
                View::String(text) if !text.contains(' ') => (Kind::Symbol, text.to_owned()),
                _ => continue,
            };
            let other = terms.named(kind, &text);
            let is_stated = |value| {
                let mut pattern = vec![TermId::NONE; arguments.len()];
                pattern[at] = value;
                store.find(&Context::Anywhere, predicate, &pattern).is_some()
            };
            if store.estimate(Signature { predicate, arity: arguments.len() }) > 0
                && !is_stated(value)
                && is_stated(other)
            {
                let [predicate, value, other] = [predicate, value, other].map(|id| terms.show(id));
                warnings.push(format!(
                    "the facts of `{predicate}` have `{other}`, not `{value}`: a name is not a string"
                ));
            }
        }
    }
    warnings
}

/// Asking about a thing that has never been mentioned is no mistake in itself. So a new name gets
/// a warning only if it stands for a collection, or is one slip from an old name.
fn unknown_arguments(goal: TermId, terms: &Terms, microtheories: &[TermId]) -> Vec<String> {
    let mut seen: IdSet<_> = microtheories.iter().copied().collect();
    let (mut pending, mut names) = (vec![(goal, false)], Vec::new());
    while let Some((id, is_collection)) = pending.pop().filter(|_| names.len() < MOST_NAMES) {
        let is_name_or_list = matches!(id.kind(), Kind::Symbol | Kind::Compound);
        if !is_name_or_list || terms.is_frozen(id) || !seen.insert(id) {
            continue;
        }
        match *terms.elements(id) {
            [known::ISA, thing, kind] => pending.extend([(kind, true), (thing, false)]),
            [known::GENLS, below, above] => pending.extend([(above, true), (below, true)]),
            [operator, _] if terms.as_symbol(operator) == Some("tell") => {}
            [_, ref rest @ ..] => pending.extend(rest.iter().rev().map(|&part| (part, false))),
            [] => names.extend(terms.as_symbol(id).map(|name| (id, name, is_collection))),
        }
    }
    let warning = |(id, name, is_collection)| {
        let hint = name_suggestion(name, terms, std::iter::empty());
        let what = if is_collection { "collection" } else { "name" };
        (is_collection || !hint.is_empty())
            .then(|| format!("unknown {what} `{}`: no fact or rule has it{hint}", terms.show(id)))
    };
    names.into_iter().filter_map(warning).collect()
}

/// Says that no microtheory has a fact, a rule or a declaration for a predicate, if none has.
pub(super) fn unknown_predicate(
    store: &Store,
    terms: &Terms,
    program: &Program,
    signature: Signature,
) -> Option<String> {
    let Signature { predicate, arity } = signature;
    let is_stated = |predicate, pattern: &[TermId]| {
        store.find(&Context::Anywhere, predicate, pattern).is_some()
    };
    if predicate == known::NOT
        || is_stated(predicate, &vec![TermId::NONE; arity])
        || program.rules.concludes(signature)
    {
        return None;
    }
    let built_in = program
        .registry
        .names()
        .map(|(predicate, own)| Signature { predicate, arity: own.unwrap_or(arity) });
    let all: Vec<_> =
        store.signatures().into_iter().chain(program.rules.heads()).chain(built_in).collect();
    let name = terms.show(predicate).to_string();
    if let Some(own) =
        all.iter().filter(|other| other.predicate == predicate).map(|other| other.arity).min()
    {
        return Some(format!("`{name}` takes {}", arguments(own, arity)));
    }
    let declares = |declaring: Option<TermId>| {
        declaring.is_some_and(|d| is_stated(d, &[predicate, TermId::NONE]))
    };
    if declares(terms.find_symbol("arity"))
        || is_stated(known::GENL_PREDS, &[TermId::NONE, predicate])
    {
        return None;
    }
    let hint = match arity == 1 && is_stated(known::ISA, &[TermId::NONE, predicate]) {
        true => format!("; it is a collection, so write `(isa ?x {name})`"),
        false => suggestion(
            &name,
            all.iter().filter_map(|other| terms.as_symbol(other.predicate)).map(str::to_owned),
        ),
    };
    Some(format!("unknown predicate `{name}`: no fact or rule has it{hint}"))
}

fn unknown_microtheory(store: &Store, terms: &Terms, microtheory: TermId) -> Option<String> {
    let is_linked =
        |pattern: [TermId; 2]| store.find(&Context::Anywhere, known::GENL_MT, &pattern).is_some();
    let is_known = matches!(
        microtheory,
        known::EVERYTHING_PSC
            | known::NOTHING_PSC
            | known::BASE_KB
            | known::UNIVERSAL_VOCABULARY_MT
    ) || is_linked([microtheory, TermId::NONE])
        || is_linked([TermId::NONE, microtheory])
        || store.statements_in(microtheory).next().is_some();
    (!is_known).then(|| {
        let name = terms.show(microtheory).to_string();
        let hint = suggestion(
            &name,
            store
                .microtheories(terms)
                .into_iter()
                .chain([known::BASE_KB, known::EVERYTHING_PSC])
                .map(|id| terms.show(id).to_string()),
        );
        format!("unknown microtheory `{name}`: it states nothing, so only BaseKB is seen{hint}")
    })
}
