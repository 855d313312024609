//! The terms that stand for matches, mappings and inferences.
//!
//! A handle says how to make what it names: `(MatcherFn base target constraints)`, and
//! `(MappingFn n matcher)` for that match's nth mapping. So it means the same in every query, and
//! a query may forget a match and make it again.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::analogy::Allowance;
use crate::deduce::{Call, FaultKind, Flow, Halt};
use crate::kb::analogy::{Constraint, Inference, Mapping, Match, MatchOptions, Merge};
use crate::kb::{Error, State};
use crate::term::{IdMap, TermId, Terms, deep, known};

pub(super) const MATCHER: &str = "MatcherFn";
pub(super) const MAPPING: &str = "MappingFn";
pub(super) const INFERENCE: &str = "CandidateInferenceFn";
pub(super) const REVERSE: &str = "ReverseCandidateInferenceFn";

/// A query forgets its matches when their cases come to this many items.
const REMEMBERED_ITEMS: usize = 1 << 18;
/// The steps of a query's budget that one hypothesis costs.
const STEPS_PER_HYPOTHESIS: usize = 16;

/// A match, and what has been asked of each of its mappings.
pub(super) struct Held {
    pub found: Match,
    pub pairs: Vec<OnceCell<Vec<[TermId; 2]>>>,
    inferences: Vec<[OnceCell<Vec<Inference>>; 2]>,
}

impl Held {
    pub fn mapping(&self, at: usize) -> Mapping<'_> {
        self.found.mappings().nth(at).expect("the handle was checked")
    }

    /// `kind` is [`INFERENCE`] or [`REVERSE`].
    pub fn inferences(&self, at: usize, kind: &str) -> &[Inference] {
        match kind {
            REVERSE => self.inferences[at][1].get_or_init(|| self.mapping(at).reverse_inferences()),
            _ => self.inferences[at][0].get_or_init(|| self.mapping(at).inferences()),
        }
    }
}

/// The latest matches of one query, by their handles.
#[derive(Default)]
pub(super) struct Recent {
    matches: IdMap<TermId, Rc<Held>>,
    items: usize,
}

impl Recent {
    pub fn keep(call: &mut Call<'_, '_>, matcher: TermId, found: Match) -> Flow<Rc<Held>> {
        call.session.spend(STEPS_PER_HYPOTHESIS * found.hypotheses())?;
        let recent = call.memo::<Recent>();
        if recent.items > REMEMBERED_ITEMS {
            *recent = Recent::default();
        }
        recent.items += found.base.len() + found.target.len();
        let count = found.mappings().len();
        let (pairs, inferences) = (vec![OnceCell::new(); count], vec![Default::default(); count]);
        let held = Rc::new(Held { found, pairs, inferences });
        recent.matches.insert(matcher, held.clone());
        Ok(held)
    }
}

/// Gives `work` the state that the query reads, its limit on hypotheses and what it has left.
pub(super) fn within_budget<T>(
    call: &Call<'_, '_>,
    work: impl FnOnce(&State, usize, &Allowance) -> Result<T, Error>,
) -> Flow<T> {
    let session = &call.session;
    let state = session.host.downcast_ref().expect("a knowledge base hosts its queries");
    // Reading the cases takes time too, however few hypotheses they give.
    session.budget.check(session.bytes())?;
    let allowance = Allowance::new(session.budget.clone(), session.bytes());
    work(state, session.budget.hypotheses, &allowance)
        .map_err(|error| allowance.stop().map_or_else(|| fault(error), Halt::Stop))
}

fn fault(error: Error) -> Halt {
    let kind =
        if matches!(error, Error::Limit(_)) { FaultKind::Limit } else { FaultKind::Evaluation };
    Halt::fault(kind, error.to_string())
}

/// The operator's name and the arguments; neither unless the term has both.
fn split(terms: &Terms, term: TermId) -> (&str, &[TermId]) {
    let named = |(&operator, arguments)| Some((terms.as_symbol(operator)?, arguments));
    terms.elements(term).split_first().and_then(named).unwrap_or_default()
}

fn apply(terms: &mut Terms, operator: &str, arguments: &[TermId]) -> TermId {
    let operator = terms.symbol(operator);
    terms.compound(&[&[operator], arguments].concat())
}

pub(super) fn is_handle(terms: &Terms, term: TermId) -> bool {
    [MATCHER, MAPPING, INFERENCE, REVERSE].contains(&split(terms, term).0)
}

pub(super) fn matcher(terms: &mut Terms, arguments: [TermId; 3]) -> TermId {
    apply(terms, MATCHER, &arguments)
}

/// The base and target of a match.
pub(super) fn get_cases(terms: &Terms, matcher: TermId) -> Option<[TermId; 2]> {
    let (MATCHER, &[base, target, _]) = split(terms, matcher) else { return None };
    Some([base, target])
}

/// The handle of what lies at this position in `owner`. Handles count from one.
pub(super) fn number(terms: &mut Terms, kind: &str, at: usize, owner: TermId) -> TermId {
    let number = terms.integer(at as i64 + 1);
    apply(terms, kind, &[number, owner])
}

/// The position and owner that [`number`] was given.
pub(super) fn numbered(terms: &Terms, kind: &str, handle: TermId) -> Option<(usize, TermId)> {
    match split(terms, handle) {
        (name, &[number, owner]) if name == kind => {
            Some((usize::try_from(number.as_small_integer()? - 1).ok()?, owner))
        }
        _ => None,
    }
}

/// Of a member and its owner, one of which is given: the owner.
pub(super) fn owner(terms: &Terms, kind: &str, arguments: &[TermId]) -> TermId {
    match terms.has_slots(arguments[1]) {
        true => numbered(terms, kind, arguments[0]).map_or(arguments[0], |found| found.1),
        false => arguments[1],
    }
}

/// The match that a ground handle names.
pub(super) fn matched(call: &mut Call<'_, '_>, matcher: TermId) -> Flow<Option<Rc<Held>>> {
    if let Some(held) = call.memo::<Recent>().matches.get(&matcher) {
        return Ok(Some(held.clone()));
    }
    let terms = call.terms();
    let (MATCHER, &[base, target, constraints]) = split(terms, matcher) else { return Ok(None) };
    let names = (&terms.to_term(base), &terms.to_term(target));
    let options = options(terms, constraints)?;
    let found =
        within_budget(call, |state, limit, left| state.match_cases(names, &options, limit, left))?;
    Recent::keep(call, matcher, found).map(Some)
}

/// The match of the mapping that a ground handle names, and the mapping's position in it.
pub(super) fn mapping(call: &mut Call<'_, '_>, handle: TermId) -> Flow<Option<(Rc<Held>, usize)>> {
    let Some((at, matcher)) = numbered(call.terms(), MAPPING, handle) else { return Ok(None) };
    Ok(matched(call, matcher)?.filter(|held| at < held.pairs.len()).map(|held| (held, at)))
}

/// A set of constraints, among which `(greedyMerge)` and `(minimalAscension n)` are options.
pub(super) fn options(terms: &Terms, set: TermId) -> Flow<MatchOptions> {
    let listed =
        [known::THE_SET, known::THE_LIST].iter().find_map(|&of| terms.arguments_of(of, set));
    let Some(members) = listed else {
        let message = format!(
            "the constraints of a match are a set, such as `(TheSet)`, and `{}` is not",
            terms.show(set)
        );
        return Err(Halt::fault(FaultKind::Evaluation, message));
    };
    let mut options = MatchOptions::default();
    for &member in members {
        let (name, arguments) = split(terms, member);
        let count = arguments.first().and_then(|n| usize::try_from(n.as_small_integer()?).ok());
        match (name, arguments.len(), count) {
            ("greedyMerge", 0, _) => options.merge = Merge::Greedy,
            ("minimalAscension", 1, Some(links)) => options.ascension = links,
            _ => options
                .constraints
                .push(Constraint::try_from(&terms.to_term(member)).map_err(fault)?),
        }
    }
    Ok(options)
}

/// The name of a case, with the answers to each `(AskCaseFn goal)` in it put in its place.
pub(super) fn case(call: &mut Call<'_, '_>, name: TermId) -> Flow<TermId> {
    let name = answered(call, name)?;
    match call.terms().has_slots(name) {
        true => Err(Halt::fault(FaultKind::Unbound, "a case must be bound before it is matched")),
        false => Ok(name),
    }
}

fn answered(call: &mut Call<'_, '_>, name: TermId) -> Flow<TermId> {
    let terms = call.terms();
    match split(terms, name) {
        ("AskCaseFn", &[goal]) => {
            let (instances, terms) = (call.ask(goal)?, call.terms());
            let mut facts = conjuncts(terms, instances);
            terms.sort_distinct(&mut facts);
            Ok(apply(terms, "CaseOfFactsFn", &facts))
        }
        ("CaseUnionFn" | "TheSet" | "TheList", _) => {
            let parts = terms.elements(name).to_vec();
            let parts: Flow<Vec<_>> =
                parts.into_iter().map(|part| deep(|| answered(call, part))).collect();
            let parts = parts?;
            Ok(call.terms().compound(&parts))
        }
        _ => Ok(name),
    }
}

/// The ground facts that these formulas state, in any microtheory.
fn conjuncts(terms: &Terms, mut pending: Vec<TermId>) -> Vec<TermId> {
    let mut facts = Vec::new();
    while let Some(formula) = pending.pop() {
        match terms.elements(formula) {
            [known::AND, parts @ ..] => pending.extend(parts),
            [known::IST_INFORMATION, _, within] => pending.push(*within),
            _ => facts.extend(Some(formula).filter(|&fact| !terms.has_slots(fact))),
        }
    }
    facts
}
