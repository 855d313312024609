//! One committed state of a knowledge base.

use std::sync::OnceLock;

use crate::analogy::{Knowledge, Memory};
use crate::deduce::{Inputs, Program, Registry, Snapshot};
use crate::learn::Fingerprints;
use crate::modeling;
use crate::store::{Changes, Store};
use crate::taxonomy::Taxonomy;
use crate::term::Terms;

/// Immutable, and shared by all who read it. All of `terms` is frozen: work on a fork of it.
pub(super) struct State {
    pub store: Store,
    pub terms: Terms,
    /// Built by the first query, and from then on updated by each commit.
    taxonomy: OnceLock<Taxonomy>,
    pub program: Program,
    pub analogy: Memory,
    pub fingerprints: Fingerprints,
    pub modeling: modeling::Memory,
}

impl Default for State {
    fn default() -> State {
        State::new(Store::default(), Terms::default())
    }
}

impl State {
    pub fn new(store: Store, mut terms: Terms) -> State {
        let mut registry = Registry::standard(&mut terms);
        super::analogy::register(&mut registry, &mut terms);
        super::learn::register(&mut registry, &mut terms);
        super::modeling::register(&mut registry, &mut terms);
        super::tutor::register(&mut registry, &mut terms);
        super::counterfactual::register(&mut registry, &mut terms);
        terms.freeze();
        let program = Program::new(registry, &store, &terms);
        let (analogy, fingerprints, modeling) = Default::default();
        State { store, terms, taxonomy: OnceLock::new(), program, analogy, fingerprints, modeling }
    }

    pub fn taxonomy(&self) -> &Taxonomy {
        self.taxonomy.get_or_init(|| Taxonomy::new(&self.store, &self.terms))
    }

    pub fn inputs(&self) -> Inputs<'_> {
        Inputs { store: &self.store, taxonomy: self.taxonomy(), program: &self.program, host: self }
    }

    /// The state after a commit. What is derived from the store follows `changes` here.
    pub fn next(
        &self,
        store: Store,
        terms: Terms,
        changes: &Changes,
        registry: Option<Registry>,
    ) -> State {
        let old_taxonomy = self.taxonomy.get();
        let taxonomy = old_taxonomy.map(|old| old.next(&store, &terms, changes));
        let snapshots = old_taxonomy.zip(taxonomy.as_ref()).map(|(before, after)| {
            [
                Snapshot { store: &self.store, taxonomy: before },
                Snapshot { store: &store, taxonomy: after },
            ]
        });
        let program = match registry {
            Some(registry) => Program::new(registry, &store, &terms),
            None => self.program.next(&store, &terms, changes, snapshots),
        };
        let analogy = taxonomy
            .as_ref()
            .map_or_default(|taxonomy| self.analogy.next(&store, taxonomy, &terms, changes));
        let (fingerprints, modeling) =
            (self.fingerprints.next(&terms, changes), self.modeling.next());
        let taxonomy = taxonomy.map_or_default(OnceLock::from);
        State { store, terms, taxonomy, program, analogy, fingerprints, modeling }
    }

    /// What matching reads. `terms` is this state's table or a fork of it.
    pub fn knowledge<'a>(&'a self, terms: &'a Terms) -> Knowledge<'a> {
        let taxonomy = self.taxonomy();
        let vocabulary = self.analogy.vocabulary(&self.store, taxonomy, &self.terms);
        Knowledge { store: &self.store, taxonomy, terms, vocabulary }
    }
}
