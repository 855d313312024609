//! What a problem is worth asking, over states drawn from the belief.

use super::belief::{Model, State};
use super::prospect::{Prospect, Retrieved, Route};

/// The mutual information between the answer and the learner's state, in bits.
pub(super) fn information(model: &Model, states: &[State], prospect: &Prospect) -> f64 {
    // A slip may give an answer that no case leads to, which is one more outcome.
    let outcomes = prospect.outcomes + 1;
    let stray = model.slip / outcomes as f64;
    let surprise = |p: f64| if p > 0.0 { -p * libm::log2(p) } else { 0.0 };
    let entropy = |chances: &mut dyn Iterator<Item = f64>| {
        let add = |chance: f64| surprise(stray + (1.0 - model.slip) * chance) - surprise(stray);
        outcomes as f64 * surprise(stray) + chances.map(add).sum::<f64>()
    };
    let when_sure = entropy(&mut [1.0].into_iter());
    let (mut chances, mut own, mut noise) = (vec![0.0; prospect.outcomes], Vec::new(), 0.0);
    for state in states {
        own.clear();
        state.answers(prospect, model.habit, |answer, chance| own.push((answer, chance)));
        own.iter().for_each(|&(answer, chance)| chances[answer] += state.weight * chance);
        own.sort_by_key(|&(answer, _)| answer);
        let alike = own.chunk_by(|a, b| a.0 == b.0);
        let mut sums = alike.map(|alike| alike.iter().map(|&(_, chance)| chance).sum());
        noise += state.weight * if own.len() == 1 { when_sure } else { entropy(&mut sums) };
    }
    (entropy(&mut chances.into_iter()) - noise).max(0.0)
}

/// For each case, how much likelier a right answer to this problem is if the learner retains it.
/// `is_right` is 1 for each right answer, and 0 for the others.
pub(super) fn gains(
    model: &Model,
    states: &[State],
    prospect: &Prospect,
    is_right: &[f64],
) -> Vec<f64> {
    let mut gains = vec![0.0; model.cases.len()];
    for state in states {
        let route = prospect.route(state.style, model.habit);
        let (retrieved, depth) = route.retrieve(|case| state.known.contains(case));
        let before = route.expect(&retrieved, is_right);
        for rank in (0..depth).filter(|rank| !retrieved.contains(rank)) {
            let after = route.expect(&with(route, state, &retrieved, (rank, depth)), is_right);
            gains[route.case(rank)] += state.weight * (after - before);
        }
    }
    gains
}

/// What is called up if the case at `added` is known too. `retrieved` is all that is known before
/// `depth`, so those ranks need no second look.
fn with(
    route: Route<'_>,
    state: &State,
    retrieved: &[usize],
    (added, depth): (usize, usize),
) -> Retrieved {
    let (before, after) = retrieved.split_at(retrieved.partition_point(|&rank| rank < added));
    let mut known = before.iter().chain([&added]).chain(after).copied();
    let (mut found, mut unseen) = (Retrieved::new(), depth);
    loop {
        let horizon = route.horizon(&found);
        let further = || (unseen..horizon).find(|&rank| state.known.contains(route.case(rank)));
        let Some(rank) = known.next().or_else(further).filter(|&rank| rank < horizon) else {
            return found;
        };
        unseen = unseen.max(rank + 1);
        found.push(rank);
    }
}
