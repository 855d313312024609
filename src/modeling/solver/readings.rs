//! A model under each reading of its values on scales with an offset. All must give one answer.

use indexmap::IndexSet;

use super::explain::list;
use super::model::{Model, Source};
use super::{Solution, Unsolved, UnsolvedKind};
use crate::deduce::Flow;
use crate::modeling::algebra::{Kind, Reading, Scales, Unread};
use crate::modeling::kind;
use crate::term::Term;

/// What `solve` makes of the model under its readings, if they agree. `wanted` has the units that
/// answers may come in. `solve` is told a unit for those that are asked for in none.
pub(super) fn agreed(
    model: &mut Model,
    wanted: &[Term],
    mut solve: impl FnMut(&Model, Option<&Term>) -> Flow<Solution>,
) -> Flow<Result<Solution, Unsolved>> {
    let (names, kinds, kind_of) = kinds(model, wanted);
    if model.parser.scale.is_none() && !kinds.iter().any(|kind| kind.is_shown) {
        return solve(model, None).map(Ok);
    }
    let scales = Scales::new(&kinds, &kind_of, model.laws.iter().map(|law| &law.equation));
    let readings = match scales.readings() {
        Ok(readings) => readings,
        Err(Unread::Impossible(laws)) => return Ok(Err(impossible(model, &laws))),
        Err(Unread::TooMany(open)) => {
            let open = open.into_iter().filter(|&kind| kinds[kind].is_point.is_none());
            return Ok(Err(ambiguous(open.map(|kind| names[kind].clone()).collect(), &[])));
        }
    };
    let written: Vec<_> = model.laws.iter().map(|law| law.equation.clone()).collect();
    let (mut refusal, given) = (None, model.parser.scale.clone());
    // In the unit of the givens, a point and a difference may be the same number.
    for unit in std::iter::once(None).chain(given.as_ref().map(Some)) {
        let mut found = Vec::new();
        for reading in &readings {
            let mut measures = scales.measures(reading);
            for (law, written) in model.laws.iter_mut().zip(&written) {
                law.equation = written.clone();
                law.equation.read_offsets(&mut || measures.next() == Some(true));
            }
            model.differences =
                (0..kind_of.len()).filter(|&q| !scales.is_point(reading, q)).collect();
            found.push((reading, solve(model, unit)?));
        }
        // The givens themselves rule out a reading under which they conflict.
        if found.iter().any(|one| !one.1.answers.is_empty()) {
            found.retain(|one| !one.1.answers.is_empty());
        }
        let Some(other) = found.iter().find(|one| !agree(&one.1, &found[0].1)) else {
            return Ok(Ok(found.swap_remove(0).1));
        };
        let is_point = |reading: &Reading, quantity| scales.is_point(reading, quantity);
        let open = (0..kind_of.len()).filter(|&q| is_point(other.0, q) != is_point(found[0].0, q));
        let open = open.map(|q| &names[kind_of[q]]).filter(|name| is_nameable(model, name));
        refusal.get_or_insert(ambiguous(open.cloned().collect(), &[&found[0].1, &other.1]));
    }
    Ok(Err(refusal.expect("the first round found a disagreement")))
}

/// The names of the kinds of quantity, what is known of each, and the kind of each quantity.
fn kinds(model: &Model, wanted: &[Term]) -> (IndexSet<Term>, Vec<Kind>, Vec<usize>) {
    let (units, mut names) = (&model.parser.units, IndexSet::new());
    let has_offset = |unit: &Term| units.unit(unit).is_ok_and(|unit| unit.offset != 0.0);
    let (mut kinds, mut kind_of) = (Vec::new(), Vec::new());
    for (quantity, term) in model.parser.quantities.iter().enumerate() {
        let is_goal = model.goals.contains(&quantity);
        let name = if is_goal && !is_nameable(model, term) { term } else { kind(term) };
        let (at, is_new) = names.insert_full(name.clone());
        kinds.extend(is_new.then(|| Kind { is_point: units.is_absolute(term), is_shown: false }));
        kinds[at].is_shown |= units.declared(term).is_some_and(has_offset)
            || is_goal && wanted.iter().any(has_offset);
        kind_of.push(at);
    }
    (names, kinds, kind_of)
}

/// An expression that is asked for is a kind of its own, which nothing can be stated of.
fn is_nameable(model: &Model, term: &Term) -> bool {
    let mut queries = model.laws.iter().filter(|law| law.source == Source::Query);
    !queries.any(|law| model.parser.synonyms.rewrite(&law.formula) == *term)
}

fn agree(a: &Solution, b: &Solution) -> bool {
    let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs().max(b.abs());
    a.answers.len() == b.answers.len()
        && a.answers.iter().zip(&b.answers).all(|(a, b)| is_near(a.value, b.value))
}

fn ambiguous(open: IndexSet<Term>, solutions: &[&Solution]) -> Unsolved {
    let mut message = "a value in a unit with an offset may be a point on that scale or a \
                       difference, and nothing says which"
        .to_owned();
    for solution in solutions {
        let answers = list(solution.answers.iter().map(ToString::to_string), ", ");
        message += &format!("\n  One reading gives {answers}.");
    }
    message += &match open.is_empty() {
        true => "\nWrite it in a unit without an offset.".to_owned(),
        false => format!(
            "\nState `(absoluteQuantity Kind)` or `(differenceQuantity Kind)` of {}.",
            list(open.iter().map(Term::to_string), ", ")
        ),
    };
    Unsolved { kind: UnsolvedKind::Ambiguous, message, quantities: open.into_iter().collect() }
}

fn impossible(model: &Model, laws: &[usize]) -> Unsolved {
    let laws: IndexSet<_> = laws.iter().copied().collect();
    let mut message =
        "points on a scale with an offset are mixed with differences: a point plus a \
                       difference is a point, and two points have no sum"
            .to_owned();
    if !laws.is_empty() {
        let formulas = laws.iter().map(|&law| model.laws[law].formula.to_string());
        message += &format!("\n  {}", list(formulas, "\n  "));
    }
    let quantities = laws.iter().flat_map(|&law| &model.laws[law].equation.quantities);
    let quantities: IndexSet<_> =
        quantities.map(|&quantity| model.term(quantity).clone()).collect();
    Unsolved { kind: UnsolvedKind::Dimensions, message, quantities: Vec::from_iter(quantities) }
}
