//! What matching needs to know about predicates, read from every microtheory.

use std::ops::BitOr;

use crate::store::{Changes, Context, Store, is_global};
use crate::taxonomy::{Direction, Relation, Taxonomy};
use crate::term::{IdMap, IdSet, TermId, Terms, known};

/// A set of properties of an operator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits(u8);

impl Traits {
    pub const FUNCTION: Traits = Traits(1);
    pub const ATTRIBUTE: Traits = Traits(2);
    /// The arguments are unordered.
    pub const COMMUTATIVE: Traits = Traits(4);
    /// The arguments read forwards or backwards.
    pub const SYMMETRIC: Traits = Traits(8);
    /// Too common to start a match.
    pub const UBIQUITOUS: Traits = Traits(16);
    /// Its facts belong to no case.
    pub const IGNORED: Traits = Traits(32);
    /// Its terms are entities.
    pub const ATOMIC: Traits = Traits(64);
    /// Its kind is stated, so its name says nothing.
    const DECLARED: Traits = Traits(128);

    /// Whether any of `traits` is in the set.
    #[inline]
    pub fn has(self, traits: Traits) -> bool {
        self.0 & traits.0 != 0
    }
}

impl BitOr for Traits {
    type Output = Traits;

    fn bitor(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }
}

/// What `(isa operator Collection)` declares, for each collection and those below it.
const COLLECTIONS: &[(&str, Traits, Traits)] = &[
    ("Relation", Traits::DECLARED, Traits(0)),
    ("Predicate", Traits::DECLARED, Traits(0)),
    ("LogicalConnective", Traits::DECLARED, Traits(0)),
    ("Function-Denotational", Traits::DECLARED, Traits::FUNCTION),
    ("Collection", Traits::DECLARED, Traits::ATTRIBUTE),
    ("CommutativeRelation", Traits(0), Traits::COMMUTATIVE),
    ("SymmetricBinaryPredicate", Traits(0), Traits::SYMMETRIC),
    ("NotForAnalogyPredicate", Traits(0), Traits::IGNORED),
];

/// What `(predicate operator)` declares.
const CONTROLS: &[(&str, Traits)] = &[
    ("ubiquitousForAnalogy", Traits::UBIQUITOUS),
    ("notForAnalogy", Traits::IGNORED),
    ("atomicAnalogyNat", Traits::ATOMIC),
];

/// The declarations of one state of the store.
#[derive(Default, PartialEq)]
pub(crate) struct Vocabulary {
    stated: IdMap<TermId, Traits>,
    /// The collections whose members were read.
    collections: IdSet<TermId>,
}

impl Vocabulary {
    pub fn read(store: &Store, taxonomy: &Taxonomy, terms: &Terms) -> Vocabulary {
        let _span = tracing::info_span!("vocabulary").entered();
        let (view, mut vocabulary) = (taxonomy.view_all(terms), Vocabulary::default());
        let mut declare = |operator, traits| {
            let known = vocabulary.stated.entry(operator).or_default();
            *known = *known | traits;
        };
        for &(name, kind, traits) in COLLECTIONS {
            for collection in view.close_collections(terms.find_symbol(name), Direction::Down) {
                view.for_each_neighbor(Relation::Isa, Direction::Down, collection, |operator| {
                    declare(operator, kind | traits)
                });
                vocabulary.collections.insert(collection);
            }
        }
        for &(name, traits) in CONTROLS {
            if let Some(predicate) = terms.find_symbol(name) {
                store.for_each(&Context::Anywhere, predicate, &[TermId::NONE], |fact| {
                    declare(fact.arguments[0], traits)
                });
            }
        }
        vocabulary
    }

    /// Whether reading the vocabulary after these changes could give another.
    pub(super) fn is_touched_by(
        &self,
        taxonomy: &Taxonomy,
        terms: &Terms,
        changes: &Changes,
    ) -> bool {
        let controls: Vec<_> = CONTROLS.iter().filter_map(|c| terms.find_symbol(c.0)).collect();
        let named: Vec<_> = COLLECTIONS.iter().filter_map(|c| terms.find_symbol(c.0)).collect();
        let mut links = [Relation::Isa, Relation::Genls, Relation::ResultGenl]
            .into_iter()
            .flat_map(|relation| taxonomy.touched_links(changes, relation));
        let is_read =
            |collection| named.contains(&collection) || self.collections.contains(&collection);
        changes.touched(|signature| controls.contains(&signature.predicate)).next().is_some()
            || links.any(|link| is_read(link[1]))
            || taxonomy.touched_declarations(terms, changes).next().is_some()
    }

    /// Whether every case has the same content vector under both.
    pub(super) fn counts_as(&self, other: &Vocabulary) -> bool {
        let counted = |vocabulary: &Vocabulary, id| {
            let telling = Traits::IGNORED | Traits::ATOMIC | Traits::SYMMETRIC;
            vocabulary.stated.get(id).map_or(0, |traits| traits.0 & telling.0)
        };
        self.stated
            .keys()
            .chain(other.stated.keys())
            .all(|id| counted(self, id) == counted(other, id))
    }

    /// What is declared of an operator, with what its name implies.
    pub fn traits(&self, terms: &Terms, operator: TermId) -> Traits {
        let stated = self.stated.get(&operator).copied().unwrap_or_default();
        let implied = match terms.as_symbol(operator).unwrap_or_default() {
            _ if is_global(operator) || operator == known::JUSTIFICATION => Traits::IGNORED,
            "comment" | "nameString" | "inKB" | "ist-Information" | "subCaseLibrary" => {
                Traits::IGNORED
            }
            name if CONTROLS.iter().any(|control| control.0 == name) => Traits::IGNORED,
            _ if stated.has(Traits::DECLARED) => Traits(0),
            "and" | "or" | "TheSet" => Traits::COMMUTATIVE | Traits::UBIQUITOUS,
            "TheList" => Traits::UBIQUITOUS,
            name if name.ends_with("Fn") => Traits::FUNCTION,
            _ => Traits(0),
        };
        stated | implied
    }

    /// Whether `atomicAnalogyNat` names this compound term or its operator.
    pub(super) fn is_atomic(&self, term: TermId, operator: TermId) -> bool {
        [term, operator].iter().any(|id| self.stated.get(id).is_some_and(|t| t.has(Traits::ATOMIC)))
    }
}
