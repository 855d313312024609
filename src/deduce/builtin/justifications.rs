//! The built-ins that write, and the justifications that `justify` records.
//!
//! A justification is the fact `(wmJustification conclusion (TheList premise ...))`, stated in the
//! microtheory of its conclusion. It is retracted with that conclusion.

use xxhash_rust::xxh3::xxh3_64;

use super::{Call, Positions, Predicate, Reads};
use crate::deduce::function::members;
use crate::deduce::{FaultKind, Flow, Halt};
use crate::store::{Changes, Context, Located, Signature, Store, unwrapped};
use crate::term::{TermId, Terms, known};

pub(super) fn list_predicates() -> Vec<(&'static str, Predicate)> {
    let writing =
        |predicate: Predicate| Predicate { writes: true, ..predicate.reading(Reads::Store) };
    let mut antecedent =
        Predicate::new(Some(2), Positions::of(&[0]), find_antecedents).reading(Reads::Store);
    antecedent.modes.extend([Positions::of(&[1]), Positions::NONE]);
    vec![
        ("justify", writing(Predicate::new(Some(2), Positions::ALL, justify))),
        (
            "individualSatisfyingConditions",
            writing(Predicate::new(Some(3), Positions::of(&[1]), find_or_create)),
        ),
        ("wmAntecedentOf", antecedent),
        (
            "microtheoriesOf",
            Predicate::new(Some(2), Positions::NONE, find_microtheories).reading(Reads::Store),
        ),
    ]
}

/// The premises of each justification of `conclusion` in `microtheory`, in content order.
pub(crate) fn find_justifications<'t>(
    store: &Store,
    terms: &'t Terms,
    conclusion: TermId,
    microtheory: TermId,
) -> Vec<&'t [TermId]> {
    let mut lists = Vec::new();
    store.for_each(
        &Context::local(microtheory),
        known::JUSTIFICATION,
        &[conclusion, TermId::NONE],
        |record| {
            lists.push(record.arguments[1]);
        },
    );
    terms.sort_distinct(&mut lists);
    lists.into_iter().filter_map(|list| members(terms, list)).collect()
}

/// The justifications whose conclusions `changes` retracted.
pub(crate) fn list_orphaned_justifications(
    store: &Store,
    terms: &Terms,
    changes: &Changes,
) -> Vec<Located> {
    let mut orphans = Vec::new();
    if store.estimate(Signature { predicate: known::JUSTIFICATION, arity: 2 }) == 0 {
        return orphans;
    }
    for touched in changes.touched(|_| true) {
        let context = Context::local(touched.origin.microtheory);
        if let Some(conclusion) = terms.find_compound(&touched.formula())
            && store.find(&context, touched.predicate, touched.arguments).is_none()
        {
            store.for_each(&context, known::JUSTIFICATION, &[conclusion, TermId::NONE], |record| {
                orphans.push(record.located());
            });
        }
    }
    orphans
}

fn get_formulas(terms: &Terms, predicate: &str, collection: TermId) -> Flow<Vec<TermId>> {
    members(terms, collection).map(<[_]>::to_vec).ok_or_else(|| {
        let shown = terms.show(collection);
        let kind =
            if collection.as_slot().is_some() { FaultKind::Unbound } else { FaultKind::Evaluation };
        Halt::fault(
            kind,
            format!(
                "the last argument of `{predicate}` must be a list or set of formulas, not {shown}"
            ),
        )
    })
}

/// `(justify conclusion (TheList premise ...))`
fn justify(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let terms = call.terms();
    let premises = get_formulas(terms, "justify", arguments[1])?;
    let premises = terms.compound(&[&[known::THE_LIST], &premises[..]].concat());
    let (conclusion, microtheory) = unwrapped(terms, arguments[0], TermId::NONE);
    let mut record = terms.compound(&[known::JUSTIFICATION, conclusion, premises]);
    if microtheory != TermId::NONE {
        record = terms.compound(&[known::IST_INFORMATION, microtheory, record]);
    }
    call.answer(arguments);
    call.tell(arguments[0]);
    call.tell(record);
    Ok(())
}

/// `(wmAntecedentOf conclusion premise)`
fn find_antecedents(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let (terms, mut pairs) = (&call.session.terms, Vec::new());
    let conclusion = if terms.has_slots(arguments[0]) { TermId::NONE } else { arguments[0] };
    call.store().for_each(
        call.context(),
        known::JUSTIFICATION,
        &[conclusion, TermId::NONE],
        |record| {
            let premises = members(terms, record.arguments[1]).unwrap_or_default();
            pairs.extend(premises.iter().map(|&premise| [record.arguments[0], premise]));
        },
    );
    pairs.sort_unstable_by(|a, b| terms.compare_rows(a, b));
    pairs.iter().for_each(|pair| call.answer(pair));
    call.session.spend(pairs.len())
}

/// `(microtheoriesOf sentence microtheory)`: where the sentence is stated, visible or not.
fn find_microtheories(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let formula = call.terms().elements(arguments[0]).to_vec();
    if formula.first().is_none_or(|&predicate| call.terms().has_slots(predicate)) {
        let message = "argument 1 of `microtheoriesOf` must be a formula whose predicate is bound";
        return Err(Halt::fault(FaultKind::Unbound, message));
    }
    let (pattern, store, mut rows) =
        (call.session.lookup_pattern(&formula[1..]), call.store(), Vec::new());
    let context = Context::everything(call.terms());
    store.for_each(&context, formula[0], &pattern, |statement| {
        rows.push([call.terms().compound(&statement.formula()), statement.origin.microtheory]);
    });
    rows.sort_unstable_by(|a, b| call.session.terms.compare_rows(a, b));
    rows.iter().for_each(|row| call.answer(row));
    call.session.spend(rows.len())
}

/// `(individualSatisfyingConditions ?x collection (TheSet condition ...))`
fn find_or_create(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    const NAME: &str = "individualSatisfyingConditions";
    let &[individual, collection, listed] = arguments else {
        unreachable!("the registry checks the arity")
    };
    let (microtheory, terms) = (call.microtheory(), call.terms());
    let mut conditions = get_formulas(terms, NAME, listed)?;
    conditions.push(terms.compound(&[known::ISA, individual, collection]));
    let goal = terms.compound(&[&[known::AND], &conditions[..]].concat());
    let instances = call.ask(goal)?;
    let answer_with = |call: &mut Call<'_, '_>, instance: TermId| {
        let terms = call.terms();
        let mut parts = terms.elements(instance).to_vec();
        let membership = parts.pop().expect("the conjunction ends with the `isa`");
        parts[0] = terms.elements(listed)[0];
        let row = [terms.elements(membership)[1], collection, terms.compound(&parts)];
        call.answer(&row);
    };
    instances.iter().for_each(|&instance| answer_with(call, instance));
    if !instances.is_empty() || individual.as_slot().is_none() {
        return Ok(());
    }
    let terms = call.terms();
    let name_individual = |terms: &mut Terms, name| terms.substitute(goal, &[individual], &[name]);
    let anonymous = name_individual(terms, known::TRUE);
    if terms.has_slots(anonymous) {
        let message = format!(
            "`{NAME}` cannot state {}: it has another unbound variable",
            terms.show(listed)
        );
        return Err(Halt::fault(FaultKind::Unbound, message));
    }
    // The query does not see its own effects, so equal requests must yield the same name.
    let mut request = terms.elements(anonymous).to_vec();
    terms.sort_distinct(&mut request);
    let digest =
        xxh3_64(format!("{} {}", terms.show(microtheory), terms.show_list(&request)).as_bytes());
    let prefix = terms.as_symbol(collection).unwrap_or("Individual");
    let name = terms.symbol(&format!("{prefix}-{:012x}", digest >> 16));
    let instance = name_individual(terms, name);
    answer_with(call, instance);
    let facts = call.terms().elements(instance)[1..].to_vec();
    facts.into_iter().for_each(|fact| call.tell(fact));
    Ok(())
}
