//! FIRE's analogy ontology as built-in predicates.

mod handle;
mod note;

use handle::Recent;

use super::{Inference, Mapping, Normalization, RetrieveOptions};
use crate::deduce::{Call, Flow, Positions, Predicate, Reads, Registry};
use crate::kb::State;
use crate::term::{Number, Term, TermId, Terms};

pub(in crate::kb) fn register(registry: &mut Registry, terms: &mut Terms) {
    let normalized = |by| measure(move |mapping| float(mapping.normalized_by(by)));
    let predicates = [
        ("matchBetween", Predicate::new(Some(4), Positions::of(&[2]), match_between)),
        ("reminding", Predicate::new(Some(5), Positions::of(&[1, 2]), reminding)),
        ("bestMapping", on_handle(2, best_mapping)),
        ("mappingOf", member_of(mapping_of)),
        ("correspondsInMapping", on_handle(3, corresponds)),
        ("structuralEvaluationScoreOf", measure(|mapping| float(mapping.score()))),
        (
            "numberOfCorrespondences",
            measure(|mapping| (correspondences(mapping).len() as i64).into()),
        ),
        ("normalizedScoreOf", normalized(Normalization::Mean)),
        ("baseNormalizedScoreOf", normalized(Normalization::Base)),
        ("targetNormalizedScoreOf", normalized(Normalization::Target)),
        ("candidateInferenceOf", member_of(|call, a| inference_of(call, a, handle::INFERENCE))),
        (
            "reverseCandidateInferenceOf",
            member_of(|call, a| inference_of(call, a, handle::REVERSE)),
        ),
        ("candidateInferenceContent", aspect(|inference| inference.fact.clone())),
        ("candidateInferenceSupportScore", aspect(|inference| float(inference.support))),
        (
            "candidateInferenceExtrapolationScore",
            aspect(|inference| float(inference.extrapolation)),
        ),
    ];
    for (name, predicate) in predicates {
        registry.add_predicate(terms.symbol(name), predicate.reading(Reads::Store));
    }
    let case_predicates = [
        ("baseOfMatch", get_case(handle::MATCHER, 0)),
        ("targetOfMatch", get_case(handle::MATCHER, 1)),
        ("baseOfMapping", get_case(handle::MAPPING, 0)),
        ("targetOfMapping", get_case(handle::MAPPING, 1)),
        ("caseFact", Predicate::new(Some(2), Positions::of(&[0]), list_case_facts)),
    ];
    for (name, predicate) in case_predicates {
        registry.add_predicate(terms.symbol(name), predicate.reading(Reads::Store).replaceable());
    }
}

/// A predicate of a handle of this kind, and its match's base (`index` 0) or target (1).
fn get_case(kind: &'static str, index: usize) -> Predicate {
    on_handle(2, move |call, arguments| {
        let matcher = match kind {
            handle::MATCHER => Some(arguments[0]),
            _ => handle::numbered(call.terms(), kind, arguments[0]).map(|(_, matcher)| matcher),
        };
        if let Some(cases) = matcher.and_then(|matcher| handle::get_cases(call.terms(), matcher)) {
            call.answer(&[arguments[0], cases[index]]);
        }
        Ok(())
    })
}

/// `(caseFact case ?fact)`: the facts that matching reads.
fn list_case_facts(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let name = handle::case(call, arguments[0])?;
    let state =
        call.session.host.downcast_ref::<State>().expect("a knowledge base hosts its queries");
    // A case that does not exist has no facts.
    let Ok(case) = super::cases::named(state.knowledge(&call.session.terms), name) else {
        return Ok(());
    };
    let mut facts: Vec<_> =
        case.facts().iter().map(|&fact| case.term(call.terms(), fact)).collect();
    call.terms().sort_distinct(&mut facts);
    facts.iter().for_each(|&fact| call.answer(&[arguments[0], fact]));
    call.session.spend(facts.len())
}

/// A predicate that needs a handle as its first argument. Given anything else, what is stated for
/// it answers.
fn on_handle(
    arity: usize,
    answer: impl Fn(&mut Call<'_, '_>, &[TermId]) -> Flow + Send + Sync + 'static,
) -> Predicate {
    let mut predicate = Predicate::new(Some(arity), Positions::of(&[0]), answer);
    predicate.is_native = Some(|terms, at, value| at > 0 || handle::is_handle(terms, value));
    predicate
}

/// A predicate of a handle and the handle that it belongs to, which needs either.
fn member_of(answer: fn(&mut Call<'_, '_>, &[TermId]) -> Flow) -> Predicate {
    let mut predicate = on_handle(2, answer);
    predicate.modes.push(Positions::of(&[1]));
    predicate.is_native = Some(|terms, _, value| handle::is_handle(terms, value));
    predicate
}

/// A predicate of a mapping and one value.
fn measure(value: impl Fn(Mapping<'_>) -> Term + Send + Sync + 'static) -> Predicate {
    on_handle(2, move |call, arguments| {
        if let Some((held, at)) = handle::mapping(call, arguments[0])? {
            let value = call.terms().intern(&value(held.mapping(at)));
            call.answer(&[arguments[0], value]);
        }
        Ok(())
    })
}

/// A predicate of a candidate inference and one value.
fn aspect(value: fn(&Inference) -> Term) -> Predicate {
    on_handle(2, move |call, arguments| {
        for kind in [handle::INFERENCE, handle::REVERSE] {
            if let Some((index, mapping)) = handle::numbered(call.terms(), kind, arguments[0])
                && let Some((held, at)) = handle::mapping(call, mapping)?
                && let Some(inference) = held.inferences(at, kind).get(index)
            {
                let value = call.terms().intern(&value(inference));
                call.answer(&[arguments[0], value]);
            }
        }
        Ok(())
    })
}

fn float(value: f64) -> Term {
    Term::Number(Number::from_f64(value).expect("scores are finite"))
}

fn correspondences(mapping: Mapping<'_>) -> Vec<(Term, Term)> {
    [mapping.entities(), mapping.substitutions(), mapping.expressions()].concat()
}

fn match_between(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let (base, target) = (handle::case(call, arguments[0])?, handle::case(call, arguments[1])?);
    let matcher = handle::matcher(call.terms(), [base, target, arguments[2]]);
    if let Some(held) = handle::matched(call, matcher)? {
        call.answer(&[arguments[0], arguments[1], arguments[2], matcher]);
        call.explain(|_| note::summary(&held.found));
    }
    Ok(())
}

fn reminding(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let probe = handle::case(call, arguments[0])?;
    let matching = handle::options(call.terms(), arguments[2])?;
    let options = RetrieveOptions { matching, ..RetrieveOptions::default() };
    let [named, library] = [probe, arguments[1]].map(|id| call.terms().to_term(id));
    let retrieved = handle::within_budget(call, |state, limit, left| {
        state.retrieve(&named, &library, &options, limit, left)
    })?;
    for found in retrieved {
        let case = call.terms().intern(&found.case);
        let matcher = handle::matcher(call.terms(), [case, probe, arguments[2]]);
        let held = Recent::keep(call, matcher, found.analogy)?;
        call.answer(&[arguments[0], arguments[1], arguments[2], case, matcher]);
        call.explain(|_| note::summary(&held.found));
    }
    Ok(())
}

fn best_mapping(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    each_mapping(call, arguments[0], 1, |mapping| [arguments[0], mapping])
}

fn mapping_of(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let matcher = handle::owner(call.terms(), handle::MAPPING, arguments);
    each_mapping(call, matcher, usize::MAX, |mapping| [mapping, matcher])
}

fn each_mapping(
    call: &mut Call<'_, '_>,
    matcher: TermId,
    most: usize,
    row: impl Fn(TermId) -> [TermId; 2],
) -> Flow {
    let Some(held) = handle::matched(call, matcher)? else { return Ok(()) };
    for (at, mapping) in held.found.mappings().take(most).enumerate() {
        let name = handle::number(call.terms(), handle::MAPPING, at, matcher);
        call.answer(&row(name));
        call.explain(|_| note::mapping(mapping));
    }
    Ok(())
}

fn corresponds(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let Some((held, at)) = handle::mapping(call, arguments[0])? else { return Ok(()) };
    let pairs = held.pairs[at].get_or_init(|| {
        let intern = |(base, target)| [call.terms().intern(&base), call.terms().intern(&target)];
        correspondences(held.mapping(at)).into_iter().map(intern).collect()
    });
    call.session.spend(pairs.len())?;
    pairs.iter().for_each(|&[base, target]| call.answer(&[arguments[0], base, target]));
    Ok(())
}

fn inference_of(call: &mut Call<'_, '_>, arguments: &[TermId], kind: &str) -> Flow {
    let mapping = handle::owner(call.terms(), kind, arguments);
    let Some((held, at)) = handle::mapping(call, mapping)? else { return Ok(()) };
    for index in 0..held.inferences(at, kind).len() {
        let name = handle::number(call.terms(), kind, index, mapping);
        call.answer(&[name, mapping]);
    }
    Ok(())
}
