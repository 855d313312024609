//! Copying a store into a fresh table of terms, without the terms and sources that nothing uses.

use crate::store::{Origin, Store, Transaction};
use crate::term::{IdMap, TermId, Terms, View, deep};

/// It only reads `terms` by id, so they may have been stored under other conventions.
pub(super) fn rebuild(store: &Store, terms: &Terms) -> (Store, Terms) {
    let _span = tracing::info_span!("rebuild").entered();
    let mut edit = Transaction::new(&Store::default(), &Terms::default());
    let (mut copies, mut sources) = (IdMap::default(), IdMap::default());
    let mut formula = Vec::new();
    for statement in store.statements() {
        let Origin { microtheory, source, line } = *statement.origin;
        let source = *sources.entry(source).or_insert_with(|| {
            let name = store.sources.name(source);
            edit.sources().intern(&name.shown, &name.identity)
        });
        let mut copy = |&id: &TermId| copy(id, terms, &mut edit.terms, &mut copies);
        formula.clear();
        formula.extend([statement.predicate].iter().chain(statement.arguments).map(&mut copy));
        let microtheory = copy(&microtheory);
        edit.state(&formula, Origin { microtheory, source, line });
    }
    let (store, terms, _) = edit.commit();
    (store, terms)
}

fn copy(id: TermId, from: &Terms, to: &mut Terms, copies: &mut IdMap<TermId, TermId>) -> TermId {
    if let Some(&known) = copies.get(&id) {
        return known;
    }
    let copied = match from.view(id) {
        View::Compound(elements) => {
            let elements = elements.iter().map(|&element| deep(|| copy(element, from, to, copies)));
            let elements: Vec<_> = elements.collect();
            to.compound(&elements)
        }
        _ => to.intern(&from.to_term(id)),
    };
    copies.insert(id, copied);
    copied
}
