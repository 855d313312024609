//! The SAGE predicates that are computed. Those that describe a pool are stored facts.

use crate::analogy::Library;
use crate::deduce::{Call, FaultKind, Flow, Halt, Positions, Predicate, Reads, Registry};
use crate::learn::provenance;
use crate::store::Store;
use crate::term::{TermId, Terms, known};

/// A proof names this many of the cases behind a rule. `sageConstituent` gives them all.
const NAMED: usize = 20;

pub(in crate::kb) fn register(registry: &mut Registry, terms: &mut Terms) {
    let inputs = Positions::of(&[0, 1]);
    let predicates = [
        ("sageSelect", Predicate::new(Some(4), inputs, select)),
        ("sageClassify", Predicate::new(Some(5), inputs, classify)),
        ("sageSelectAndGeneralize", Predicate::new(Some(2), Positions::NONE, refuse)),
        ("sageAddExampleToGpool", Predicate::new(Some(3), Positions::NONE, refuse)),
        ("nukeGpool", Predicate::new(Some(1), Positions::NONE, refuse)),
    ];
    for (name, predicate) in predicates {
        registry.add_predicate(terms.symbol(name), predicate.reading(Reads::Store));
    }
    registry.rule_note = rule_note;
}

/// The item of a pool that is most like a case.
struct Nearest {
    pool: TermId,
    item: TermId,
    matcher: TermId,
    mapping: TermId,
    similarity: f64,
}

/// `(sageSelect case pool ?item ?mapping)`
fn select(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    if let Some(found) = nearest(call, arguments[0], &arguments[1..2])? {
        call.answer(&[arguments[0], arguments[1], found.item, found.mapping]);
        call.explain(|_| format!("similarity {:.3}", found.similarity));
    }
    Ok(())
}

/// `(sageClassify case (TheSet pool ...) ?pool ?item ?match)`
fn classify(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let pools = match call.terms().elements(arguments[1]) {
        [known::THE_SET | known::THE_LIST, pools @ ..] => pools.to_vec(),
        _ => vec![arguments[1]],
    };
    if let Some(found) = nearest(call, arguments[0], &pools)? {
        call.answer(&[arguments[0], arguments[1], found.pool, found.item, found.matcher]);
        call.explain(|_| format!("similarity {:.3}", found.similarity));
    }
    Ok(())
}

/// A pool is a case library, so this is MAC/FAC on each. Ties go to the first in content order.
fn nearest(call: &mut Call<'_, '_>, case: TermId, pools: &[TermId]) -> Flow<Option<Nearest>> {
    let mut pools = pools.to_vec();
    call.terms().sort_distinct(&mut pools);
    pools.retain(|&pool| !Library::named(call.store(), call.terms(), pool).is_unknown());
    let mut all = Vec::new();
    for pool in pools {
        let goal = remindings(call.terms(), case, pool);
        for instance in call.ask(goal)? {
            let terms = call.terms();
            let part = |goal: usize, at: usize| terms.elements(terms.elements(instance)[goal])[at];
            let similarity = terms.as_number(part(3, 2)).map_or(0.0, |score| score.to_f64());
            all.push(Nearest {
                pool,
                item: part(1, 4),
                matcher: part(1, 5),
                mapping: part(2, 2),
                similarity,
            });
        }
    }
    Ok(all.into_iter().min_by(|a, b| b.similarity.total_cmp(&a.similarity)))
}

/// `(and (reminding case pool (TheSet) ?item ?match) (bestMapping ?match ?m) (normalizedScoreOf ?m ?s))`
fn remindings(terms: &mut Terms, case: TermId, pool: TermId) -> TermId {
    let [item, matcher, mapping, score] = [0, 1, 2, 3].map(TermId::slot);
    let goals = [
        &[terms.symbol("reminding"), case, pool, terms.compound(&[known::THE_SET]), item, matcher]
            [..],
        &[terms.symbol("bestMapping"), matcher, mapping],
        &[terms.symbol("normalizedScoreOf"), mapping, score],
    ]
    .map(|goal| terms.compound(goal));
    terms.compound(&[&[known::AND], &goals[..]].concat())
}

fn refuse(_: &mut Call<'_, '_>, _: &[TermId]) -> Flow {
    let message =
        "a predicate that changes a pool is told, not asked: state it, or wrap it in `tell`";
    Err(Halt::fault(FaultKind::Malformed, message))
}

/// For a learned rule: its generalization, its support and the cases behind it.
fn rule_note(store: &Store, terms: &Terms, rule: &[TermId]) -> Option<String> {
    let mut lines = Vec::new();
    for source in provenance(store, terms, terms.find_compound(rule)?) {
        let (positive, negative) = (source.support.positive, source.support.negative);
        lines.push(format!("learned from {}", terms.show(source.generalization)));
        lines.push(format!("support: {positive} positive and {negative} negative cases"));
        let mut cases: Vec<_> =
            source.cases.iter().take(NAMED).map(|&case| terms.show(case).to_string()).collect();
        cases.extend(
            (source.cases.len() > NAMED)
                .then(|| format!("and {} more", source.cases.len() - NAMED)),
        );
        let labels = std::iter::once("cases:").chain(std::iter::repeat(""));
        lines.extend(
            labels
                .zip(cases.chunks(4))
                .map(|(label, some)| format!("{label:6} {}", some.join(" "))),
        );
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}
