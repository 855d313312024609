//! Picking one hypothesis from each of several rows, so that all the picks are consistent.

use smallvec::SmallVec;

use super::bindings::{Bindings, Link};
use super::lists::Lists;
use super::network::HypothesisId;

/// The steps allowed to one search, besides some for each option.
const STEPS: usize = 4096;
const STEPS_PER_OPTION: usize = 8;

/// The ways of picking, in the order of the rows and their options.
#[derive(Default)]
pub(super) struct Choices {
    pub picks: Lists<HypothesisId>,
    /// Whether there may be more.
    pub cut_short: bool,
}

/// Finds up to `most` ways to pick, by backtracking. `bindings` ends as it began.
pub(super) fn choose<'a>(
    rows: &Lists<HypothesisId>,
    links: impl Fn(HypothesisId) -> &'a [Link],
    bindings: &mut Bindings,
    most: usize,
) -> Choices {
    choose_within(STEPS + STEPS_PER_OPTION * rows.elements().len(), rows, links, bindings, most)
}

/// The same, in at most so many steps.
pub(super) fn choose_within<'a>(
    steps: usize,
    rows: &Lists<HypothesisId>,
    links: impl Fn(HypothesisId) -> &'a [Link],
    bindings: &mut Bindings,
    most: usize,
) -> Choices {
    let mut found = Choices::default();
    if rows.iter().any(<[_]>::is_empty) {
        return found;
    }
    let start = bindings.links().len();
    // For each row picked from: the option's position, and how many links came before it.
    let mut stack: SmallVec<(usize, usize), 4> = SmallVec::new();
    let mut next = 0;
    for _ in 0..steps {
        if stack.len() == rows.len() {
            if found.picks.len() == most {
                break;
            }
            found.picks.add(rows.iter().zip(&stack).map(|(row, picked)| row[picked.0]));
        } else if let Some(&option) = rows[stack.len() as u32].get(next) {
            let mark = bindings.links().len();
            if bindings.bind(links(option)) {
                stack.push((std::mem::take(&mut next), mark));
            } else {
                next += 1;
            }
            continue;
        }
        let Some((picked, mark)) = stack.pop() else { return found };
        bindings.undo(mark);
        next = picked + 1;
    }
    bindings.undo(start);
    Choices { cut_short: true, ..found }
}
