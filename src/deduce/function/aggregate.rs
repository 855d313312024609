//! The value of an aggregate over the distinct solutions of its goal.

use std::sync::Arc;

use super::collections::list_of;
use super::{Application, evaluate_value, set_of};
use crate::deduce::frame::Row;
use crate::deduce::program::Scope;
use crate::deduce::rule::Aggregate;
use crate::deduce::{Flow, Session};
use crate::term::{IdSet, TermId};

/// `solutions` has the aggregate's operands under each solution. There may be no value.
pub(in crate::deduce) fn aggregate(
    session: &mut Session<'_>,
    scope: &Arc<Scope>,
    (aggregate, operator): (Aggregate, TermId),
    mut solutions: Vec<Row>,
) -> Flow<Option<TermId>> {
    // The last operand is a value, but for a set or a count, whose template is kept as it is.
    if !matches!(aggregate, Aggregate::Set | Aggregate::Count) {
        for value in solutions.iter_mut().filter_map(|operands| operands.last_mut()) {
            *value = evaluate_value(session, scope, *value)?;
        }
    }
    let values: Vec<TermId> = solutions.iter().map(|operands| operands[0]).collect();
    let mut f = Application { session, scope, operator, arguments: &[] };
    let order =
        |f: &Application<'_, '_>, a: &&TermId, b: &&TermId| f.session.terms.compare(**a, **b);
    Ok(match aggregate {
        Aggregate::Set => Some(set_of(f.terms(), values)),
        Aggregate::Count => {
            Some(f.terms().integer(values.iter().collect::<IdSet<_>>().len() as i64))
        }
        Aggregate::Sum => Some(f.sum(&values)?),
        Aggregate::Mean if values.is_empty() => None,
        Aggregate::Mean => Some(f.mean(&values)?),
        Aggregate::Minimum => values.iter().min_by(|a, b| order(&f, a, b)).copied(),
        Aggregate::Maximum => values.iter().max_by(|a, b| order(&f, a, b)).copied(),
        Aggregate::Top | Aggregate::Bottom => Some(ranked(&mut f, aggregate, solutions)?),
    })
}

/// The operands are the count, the template and the key. Ties go by the template's content.
fn ranked(
    f: &mut Application<'_, '_>,
    aggregate: Aggregate,
    mut solutions: Vec<Row>,
) -> Flow<TermId> {
    let count = solutions.first().map_or(Ok(0), |operands| {
        let count = operands[0].as_small_integer().and_then(|count| usize::try_from(count).ok());
        count.ok_or_else(|| f.wrong_type(operands[0], "a count"))
    })?;
    let terms = &f.session.terms;
    solutions.sort_unstable_by(|a, b| {
        let (low, high) = if aggregate == Aggregate::Top { (b[2], a[2]) } else { (a[2], b[2]) };
        let by_value = terms.as_number(low).zip(terms.as_number(high)).map(|(x, y)| x.compare(&y));
        by_value.unwrap_or_else(|| terms.compare(low, high)).then_with(|| terms.compare(a[1], b[1]))
    });
    let mut seen = IdSet::default();
    let distinct = solutions.iter().map(|operands| operands[1]).filter(|&item| seen.insert(item));
    let chosen: Vec<_> = distinct.take(count).collect();
    Ok(list_of(f.terms(), &chosen))
}
