//! What a proof says of the analogies that it passes through.

use crate::kb::analogy::{Mapping, Match};

/// The best mapping's entities, and any constraint that was ignored.
pub(super) fn summary(found: &Match) -> String {
    let best = found.best().map_or("no mapping".to_owned(), |best| {
        let pairs =
            best.entities().into_iter().map(|(base, target)| format!("{base} <-> {target}"));
        format!("best mapping: {}", pairs.collect::<Vec<_>>().join(", "))
    });
    [&[best], found.warnings()].concat().join("\n")
}

pub(super) fn mapping(mapping: Mapping<'_>) -> String {
    let pairs = super::correspondences(mapping).into_iter();
    let lines: String = pairs.map(|(base, target)| format!("\n{base} <-> {target}")).collect();
    format!("score {:?}, normalized {:.3}{lines}", mapping.score(), mapping.normalized())
}
