//! Functions of sets and lists. A set is `(TheSet ...)` with its members in content order.

use super::arithmetic::Operation;
use super::{ANY, Application, Function};
use crate::deduce::Flow;

use crate::term::{IdSet, TermId, Terms, known};

/// The members of a `TheSet` or `TheList`, as listed.
pub(in crate::deduce) fn members(terms: &Terms, term: TermId) -> Option<&[TermId]> {
    match terms.elements(term) {
        [known::THE_SET | known::THE_LIST, members @ ..] => Some(members),
        _ => None,
    }
}

pub(in crate::deduce) fn set_of(terms: &mut Terms, mut members: Vec<TermId>) -> TermId {
    terms.sort_distinct(&mut members);
    members.insert(0, known::THE_SET);
    terms.compound(&members)
}

pub(super) fn list_of(terms: &mut Terms, members: &[TermId]) -> TermId {
    terms.compound(&[&[known::THE_LIST], members].concat())
}

type Members = fn(&mut Application<'_, '_>) -> Flow<Vec<TermId>>;

pub(super) fn all() -> Vec<(&'static str, Function)> {
    let set =
        |arity, body: Members| Function::new(arity, move |f| body(f).map(|m| set_of(f.terms(), m)));
    let list = |arity, body: Members| {
        Function::new(arity, move |f| body(f).map(|m| list_of(f.terms(), &m)))
    };
    let size =
        || Function::new(1..=1, |f| f.nth_members(0).map(|m| f.terms().integer(m.len() as i64)));
    let asking = |function| Function { can_ask: true, ..function };
    vec![
        ("TheSet", set(ANY, |f| Ok(f.arguments.to_vec())).accepting_terms()),
        ("ListToSetFn", set(1..=1, |f| f.nth_members(0))),
        ("SetOrCollectionUnion", set(ANY, joined)),
        ("SetOrCollectionIntersection", set(1..=usize::MAX, |f| sifted(f, true))),
        ("SetDifferenceFn", set(2..=usize::MAX, |f| sifted(f, false))),
        ("SetAdjoinFn", set(2..=2, |f| Ok([f.nth_members(0)?, vec![f.arguments[1]]].concat()))),
        (
            "SetMinusFn",
            set(2..=2, |f| {
                Ok(f.nth_members(0)?
                    .into_iter()
                    .filter(|&member| member != f.arguments[1])
                    .collect())
            }),
        ),
        ("CardinalityFn", size()),
        ("LengthOfListFn", size()),
        ("TheList", list(ANY, |f| Ok(f.arguments.to_vec())).accepting_terms()),
        ("ListFn", list(ANY, |f| Ok(f.arguments.to_vec())).accepting_terms()),
        ("SetToListFn", list(1..=1, |f| f.nth_members(0))),
        ("JoinListsFn", list(ANY, joined)),
        ("RestOfListFn", list(1..=1, |f| Ok(f.nth_members(0)?.into_iter().skip(1).collect()))),
        ("ReverseListFn", list(1..=1, |f| Ok(f.nth_members(0)?.into_iter().rev().collect()))),
        ("SublistFromToFn", list(3..=3, sublist)),
        ("FirstInListFn", Function::new(1..=1, |f| f.present(f.nth_members(0)?.first()))),
        ("LastInListFn", Function::new(1..=1, |f| f.present(f.nth_members(0)?.last()))),
        ("NthInListFn", Function::new(2..=2, |f| f.present(f.nth_members(1)?.get(f.index(0)?)))),
        ("PositionInListFn", Function::new(2..=2, position)),
        (
            "ListMemberFn",
            Function::new(2..=2, |f| {
                Application::truth(f.nth_members(1)?.contains(&f.arguments[0]))
            }),
        ),
        ("IdentityFn", Function::new(1..=1, |f| Ok(f.arguments[0]))),
        ("MaximumFn", asking(Function::new(1..=2, |f| extreme(f, true)))),
        ("MinimumFn", asking(Function::new(1..=2, |f| extreme(f, false)))),
        (
            "PlusAll",
            asking(Function::new(1..=2, |f| map_members(f, 1).and_then(|all| f.sum(&all)))),
        ),
        (
            "Average",
            asking(Function::new(1..=2, |f| map_members(f, 1).and_then(|all| f.mean(&all)))),
        ),
        ("SortFn", asking(list(2..=3, sorted))),
    ]
}

impl Application<'_, '_> {
    /// A list's members in order, or a set's in content order.
    pub(super) fn nth_members(&self, position: usize) -> Flow<Vec<TermId>> {
        let (terms, term) = (&self.session.terms, self.arguments[position]);
        let listed =
            members(terms, term).ok_or_else(|| self.wrong_type(term, "a set or a list"))?;
        let mut all = listed.to_vec();
        if terms.elements(term)[0] == known::THE_SET {
            terms.sort_distinct(&mut all);
        }
        Ok(all)
    }

    /// A position, written from 1, as an index.
    fn index(&self, position: usize) -> Flow<usize> {
        let term = self.arguments[position];
        let index = term.as_small_integer().and_then(|n| usize::try_from(n - 1).ok());
        index.ok_or_else(|| self.wrong_type(term, "a position, which counts from 1"))
    }

    pub(super) fn present(&self, member: Option<&TermId>) -> Flow<TermId> {
        member.copied().ok_or_else(|| self.fail("there is no such member"))
    }

    /// Adds in order of value, so that the rounding of floats does not depend on loading.
    pub(super) fn sum(&mut self, values: &[TermId]) -> Flow<TermId> {
        let mut values = values.to_vec();
        values.sort_unstable_by(|&a, &b| self.session.terms.compare(a, b));
        self.fold(Operation::Add, 0.into(), &values).map(|sum| self.terms().number(sum))
    }

    pub(super) fn mean(&mut self, values: &[TermId]) -> Flow<TermId> {
        let sum = self.sum(values).and_then(|sum| self.number(sum))?;
        let mean = self.operate(Operation::Divide, &sum, &(values.len() as i64).into())?;
        Ok(self.terms().number(mean))
    }
}

fn joined(f: &mut Application<'_, '_>) -> Flow<Vec<TermId>> {
    Ok((0..f.arguments.len()).map(|at| f.nth_members(at)).collect::<Flow<Vec<_>>>()?.concat())
}

/// The members of the first argument that are in all the others, or in none.
fn sifted(f: &mut Application<'_, '_>, shared: bool) -> Flow<Vec<TermId>> {
    let mut kept = f.nth_members(0)?;
    for position in 1..f.arguments.len() {
        let other: IdSet<_> = f.nth_members(position)?.into_iter().collect();
        kept.retain(|member| other.contains(member) == shared);
    }
    Ok(kept)
}

/// Both ends are included.
fn sublist(f: &mut Application<'_, '_>) -> Flow<Vec<TermId>> {
    let (all, range) = (f.nth_members(0)?, f.index(1)?..f.index(2)? + 1);
    all.get(range).map(<[_]>::to_vec).ok_or_else(|| f.fail("the list has no such part"))
}

fn position(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let found = f.nth_members(1)?.iter().position(|&member| member == f.arguments[0]);
    let index = found.ok_or_else(|| f.fail("there is no such member"))?;
    Ok(f.terms().integer(index as i64 + 1))
}

/// The members of the first argument under the function at `position`, if there is one.
pub(super) fn map_members(f: &mut Application<'_, '_>, position: usize) -> Flow<Vec<TermId>> {
    let all = f.nth_members(0)?;
    let Some(&function) = f.arguments.get(position) else { return Ok(all) };
    all.into_iter().map(|member| f.apply_unary(function, member)).collect()
}

fn extreme(f: &mut Application<'_, '_>, greatest: bool) -> Flow<TermId> {
    let values = map_members(f, 1)?;
    values.iter().try_for_each(|&value| f.number(value).map(drop))?;
    let order = |a: &&TermId, b: &&TermId| f.session.terms.compare(**a, **b);
    f.present(if greatest { values.iter().max_by(order) } else { values.iter().min_by(order) })
}

fn sorted(f: &mut Application<'_, '_>) -> Flow<Vec<TermId>> {
    let mut keyed: Vec<_> = map_members(f, 2)?.into_iter().zip(f.nth_members(0)?).collect();
    let terms = &f.session.terms;
    match terms.as_symbol(f.arguments[1]) {
        Some("lessThan" | "lessThanOrEqualTo") => keyed.sort_by(|a, b| terms.compare(a.0, b.0)),
        Some("greaterThan" | "greaterThanOrEqualTo") => {
            keyed.sort_by(|a, b| terms.compare(b.0, a.0))
        }
        Some("alphalessp") => keyed.sort_by_cached_key(|entry| super::text(terms, entry.0)),
        _ => keyed = merge_sort(f, keyed)?,
    }
    Ok(keyed.into_iter().map(|(_, member)| member).collect())
}

/// A stable sort by the predicate in argument 2, which can fail and need not be a total order.
fn merge_sort(
    f: &mut Application<'_, '_>,
    mut keyed: Vec<(TermId, TermId)>,
) -> Flow<Vec<(TermId, TermId)>> {
    if keyed.len() < 2 {
        return Ok(keyed);
    }
    let later = keyed.split_off(keyed.len() / 2);
    let mut earlier = merge_sort(f, keyed)?.into_iter().peekable();
    let mut merged = Vec::new();
    for entry in merge_sort(f, later)? {
        while let Some(next) = earlier.peek()
            && !f.test(f.arguments[1], &[entry.0, next.0])?
        {
            merged.extend(earlier.next());
        }
        merged.push(entry);
    }
    merged.extend(earlier);
    Ok(merged)
}
