//! Analogical Reasoning with Positive Generalizations.
//!
//! A case is positive if a mapping from a generalization infers a conclusion and little else.

use super::{Reasoner, Verdict};
use crate::analogy::MatchError;
use crate::learn::align::{Conclusions, Description, Remindings};
use crate::learn::example::Example;
use crate::learn::model::Model;
use crate::learn::workspace::Workspace;

/// How many mappings Accuracy@6 looks through.
const MAPPINGS: usize = 6;

/// The verdicts with 0, 1 and 2 extra inferences allowed, by the first mapping and at six.
pub(super) fn verdicts(
    work: &mut Workspace<'_>,
    model: &Model,
    case: &Example,
) -> Result<Vec<(Reasoner, Verdict)>, MatchError> {
    let mappings = mappings(work, model, case)?;
    let mut verdicts = Vec::new();
    for extra in 0..=2 {
        let mut each = mappings
            .iter()
            .map(|&(found, verdict)| if found <= extra { verdict } else { Verdict::default() });
        let first = each.clone().next().unwrap_or_default();
        let kindest = each.find(|verdict| verdict.is_right(case.is_positive())).unwrap_or(first);
        verdicts
            .extend([(Reasoner::Arpg { extra }, first), (Reasoner::ArpgAtSix { extra }, kindest)]);
    }
    Ok(verdicts)
}

/// For each of the first mappings, its extra inferences and the conclusions that it infers.
fn mappings(
    work: &mut Workspace<'_>,
    model: &Model,
    case: &Example,
) -> Result<Vec<(usize, Verdict)>, MatchError> {
    let probe = Description::new(work, case, Conclusions::Withheld);
    let mut remindings =
        Remindings::new(&probe, model.generalizations.iter().map(|g| &g.0.description), false);
    let mut mappings = Vec::new();
    while mappings.len() < MAPPINGS
        && let Some(retrieved) = remindings.retrieve(work)?
    {
        for (at, alignment) in retrieved {
            let item = &model.generalizations[at].0;
            let infers =
                |wanted| item.infers(&alignment, case).any(|is_stated| is_stated == wanted);
            let verdict = Verdict { stated: infers(true), unstated: infers(false) };
            mappings.push((alignment.extra_inferences(&item.description, &probe), verdict));
        }
    }
    mappings.truncate(MAPPINGS);
    Ok(mappings)
}
