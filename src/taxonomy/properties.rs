//! The `isa` facts that change how a predicate or function is evaluated.

use super::{Direction, Relation, View};
use crate::term::{IdMap, IdSet, Kind, TermId, known};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Property {
    Symmetric,
    Transitive,
    /// A handler outside the knowledge base computes it.
    Evaluatable,
}

impl Property {
    const ALL: [Property; 3] = [Property::Symmetric, Property::Transitive, Property::Evaluatable];

    /// The collections whose instances have the property.
    pub fn collections(self) -> &'static [TermId] {
        match self {
            Property::Symmetric => &[known::SYMMETRIC_BINARY_PREDICATE],
            Property::Transitive => &[known::TRANSITIVE_BINARY_PREDICATE],
            Property::Evaluatable => &[
                known::EVALUATABLE_PREDICATE,
                known::EVALUATABLE_FUNCTION,
                known::EVALUATABLE_RELATION,
            ],
        }
    }

    fn mask(self) -> u8 {
        1 << self as u8
    }
}

/// The properties that hold if every microtheory is visible. Each value is a mask of them.
#[derive(Default)]
pub(super) struct Properties {
    /// The collections at or below those of a [`Property`].
    pub collections: IdMap<TermId, u8>,
    instances: IdMap<TermId, u8>,
    /// The functions whose terms are below one of `collections` by `resultGenl`.
    pub functions: IdSet<TermId>,
    /// The microtheories of the links that these follow from, and of all predicate links.
    pub microtheories: IdSet<TermId>,
}

impl Properties {
    /// Scans the links rather than index them, since most knowledge bases declare few properties.
    pub fn read(view: &View<'_>) -> Properties {
        let mut properties = Properties::default();
        let roots = |property: Property| property.collections().iter().copied();
        let all_roots: Vec<_> = Property::ALL.into_iter().flat_map(roots).collect();
        let mut has_subtypes = false;
        for relation in [Relation::Genls, Relation::ResultGenl] {
            view.for_each_link(relation, |[_, second], _| {
                has_subtypes |= all_roots.contains(&second)
            });
        }
        for property in Property::ALL {
            let collections = match has_subtypes {
                true => view.close_collections(roots(property), Direction::Down),
                false => roots(property).collect(),
            };
            for collection in collections {
                *properties.collections.entry(collection).or_default() |= property.mask();
            }
        }
        for relation in [Relation::Isa, Relation::Genls, Relation::ResultIsa, Relation::ResultGenl]
        {
            // Consecutive links often share their collection.
            let mut last = (TermId::NONE, None);
            view.for_each_link(relation, |[first, second], microtheory| {
                if last.0 != second {
                    last = (second, properties.collections.get(&second).copied());
                }
                if let Some(mask) = last.1 {
                    properties.microtheories.insert(microtheory);
                    match relation {
                        Relation::Isa => *properties.instances.entry(first).or_default() |= mask,
                        Relation::ResultGenl => drop(properties.functions.insert(first)),
                        _ => {}
                    }
                }
            });
        }
        for relation in Relation::PREDICATE_LINKS {
            view.for_each_link(relation, |_, microtheory| {
                properties.microtheories.insert(microtheory);
            });
        }
        properties
    }
}

impl View<'_> {
    /// Whether stated links give `operator` the property.
    pub fn has_property(&self, operator: TermId, property: Property) -> bool {
        let mask = self.taxonomy.properties.instances.get(&operator).copied().unwrap_or(0);
        let is_candidate = mask & property.mask() != 0;
        if is_candidate && self.sources.is_none() {
            return true;
        }
        (is_candidate || operator.kind() == Kind::Compound)
            && property
                .collections()
                .iter()
                .any(|&collection| self.is_instance(operator, collection, None))
    }

    /// Whether instances of `collection` have the property, by the links of any microtheory.
    pub fn confers_property(&self, collection: TermId, property: Property) -> bool {
        let mask = self.taxonomy.properties.collections.get(&collection);
        mask.is_some_and(|mask| mask & property.mask() != 0)
    }
}
