use std::collections::BTreeSet;

use super::*;
use crate::syntax::Source;
use crate::term::{TermId, Terms};

/// Random edits, checked against a plain set of statements; old snapshots must not move.
#[test]
fn every_snapshot_selects_what_a_plain_set_would() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut store, mut terms) = (Store::default(), Terms::default());
    let names: Vec<TermId> = (0..6).map(|n| terms.symbol(&format!("n{n}"))).collect();
    terms.freeze();
    let mut model: BTreeSet<([TermId; 4], String)> = BTreeSet::new();
    let mut history = Vec::new();
    for _ in 0..300 {
        let mut transaction = Transaction::new(&store, &terms);
        for _ in 0..random.usize(1..40) {
            let row = [2, 6, 6, 4].map(|choices| names[random.usize(..choices)]);
            let name = format!("file{}", random.usize(..9));
            match random.usize(..100) {
                0 => {
                    transaction.retract_source(&Source::new(&name, ""), |_| true);
                    model.retain(|entry| entry.1 != name);
                }
                1..30 => {
                    let held = model.iter().any(|entry| entry.0 == row);
                    assert_eq!(transaction.retract(&row[..3], row[3]), held);
                    model.retain(|entry| entry.0 != row);
                }
                _ => {
                    let source = transaction.source(&name);
                    transaction.state(&row[..3], Origin { microtheory: row[3], source, line: 1 });
                    model.insert((row, name));
                }
            }
        }
        (store, terms, _) = transaction.commit();
        assert!(store.parts.len() < 16);
        history.push((store.clone(), model.clone()));
    }
    for (store, model) in history {
        let pattern = [(); 2].map(|_| if random.bool() { TermId::NONE } else { names[1] });
        let mut found = BTreeSet::new();
        store.for_each(&Context::local(names[2]), names[0], &pattern, |s| {
            let row = [s.predicate, s.arguments[0], s.arguments[1], s.origin.microtheory];
            found.insert((row, store.source_name(s.origin.source).to_owned()));
        });
        let agrees = |at: usize, id| pattern[at] == TermId::NONE || pattern[at] == id;
        let expected = model.into_iter().filter(|([p, a, b, mt], _)| {
            *p == names[0] && *mt == names[2] && agrees(0, *a) && agrees(1, *b)
        });
        assert_eq!(found, expected.collect());
    }
}
