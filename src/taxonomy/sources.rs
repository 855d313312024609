//! The predicates whose facts are links, such as `superTaxons` given `(genlPreds superTaxons genls)`.

use indexmap::IndexMap;

use super::{Direction, Property, Relation, View};
use crate::term::{TermId, known};

/// A predicate that implies a relation, with its arguments in order or reversed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Source {
    pub predicate: TermId,
    pub is_reversed: bool,
}

/// One step by which a predicate implies another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Specialization {
    /// The implying predicate.
    pub source: Source,
    /// The name of the step in proofs.
    pub through: &'static str,
    /// The formula that licenses the step, unless it holds by definition.
    pub declaration: Option<[TermId; 3]>,
}

/// For each source, the index of the source that it implies and the step between them.
type SourceTree = IndexMap<Source, Option<(usize, Specialization)>, fxhash::FxBuildHasher>;

/// The sources of each relation, in breadth-first order from its own predicate.
#[derive(PartialEq)]
pub(crate) struct Sources([SourceTree; Relation::COUNT]);

impl Sources {
    /// Each relation's own predicate only.
    pub(super) fn minimal() -> Sources {
        Sources::compute(|_| Vec::new())
    }

    /// The sources that follow from the links that `view` has.
    pub(super) fn infer(view: &View<'_>) -> Sources {
        Sources::compute(|predicate| view.find_specializations(predicate, 2))
    }

    fn compute(find_specializations: impl Fn(TermId) -> Vec<Specialization>) -> Sources {
        Sources(Relation::ALL.map(|relation| {
            let root = Source { predicate: relation.predicate(), is_reversed: false };
            let mut tree = SourceTree::from_iter([(root, None)]);
            if relation == Relation::DisjointWith {
                let source = Source { is_reversed: true, ..root };
                let step = Specialization { source, through: "symmetry", declaration: None };
                tree.insert(source, Some((0, step)));
            }
            let mut index = 0;
            while let Some((&general, _)) = tree.get_index(index) {
                for step in find_specializations(general.predicate) {
                    let is_reversed = step.source.is_reversed != general.is_reversed;
                    tree.entry(Source { is_reversed, ..step.source })
                        .or_insert(Some((index, step)));
                }
                index += 1;
            }
            tree
        }))
    }

    pub fn iter(&self, relation: Relation) -> impl Iterator<Item = Source> {
        self.0[relation as usize].keys().copied()
    }

    #[inline]
    pub fn contains(&self, relation: Relation, source: Source) -> bool {
        self.0[relation as usize].contains_key(&source)
    }

    /// The sources of `relation` that have this predicate: none, one or both orders.
    pub fn find(&self, relation: Relation, predicate: TermId) -> impl Iterator<Item = Source> {
        let orders = [false, true].map(|is_reversed| Source { predicate, is_reversed });
        orders.into_iter().filter(move |&source| self.contains(relation, source))
    }

    pub fn has_predicate(&self, relation: Relation, predicate: TermId) -> bool {
        self.find(relation, predicate).next().is_some()
    }

    /// Whether both have the same sources, by whichever steps.
    pub fn has_same_members(&self, other: &Sources) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| {
            own.len() == other.len() && own.keys().all(|source| other.contains_key(source))
        })
    }

    /// The steps from `source` to the relation's own predicate.
    pub fn trace(&self, relation: Relation, source: Source) -> Vec<Specialization> {
        let tree = &self.0[relation as usize];
        let first = tree.get(&source).copied().flatten();
        std::iter::successors(first, |&(parent, _)| tree[parent]).map(|(_, step)| step).collect()
    }
}

impl Specialization {
    /// The step that the link `(relation pair[0] pair[1])` licenses from `predicate`.
    pub fn from_link(relation: Relation, pair: [TermId; 2], predicate: TermId) -> Specialization {
        let through = match relation {
            Relation::GenlPreds => "genlPreds",
            Relation::GenlInverse => "genlInverse",
            _ => "inversion",
        };
        let source = Source { predicate, is_reversed: relation != Relation::GenlPreds };
        let declaration = Some([relation.predicate(), pair[0], pair[1]]);
        Specialization { source, through, declaration }
    }

    pub fn from_symmetry(predicate: TermId) -> Specialization {
        let declaration = Some([known::ISA, predicate, known::SYMMETRIC_BINARY_PREDICATE]);
        let source = Source { predicate, is_reversed: true };
        Specialization { source, through: "symmetry", declaration }
    }
}

impl View<'_> {
    /// The single steps that imply `predicate` with `arity` arguments, in content order.
    pub fn find_specializations(&self, predicate: TermId, arity: usize) -> Vec<Specialization> {
        let mut steps = Vec::new();
        let relations = &Relation::PREDICATE_LINKS[..if arity == 2 { 3 } else { 1 }];
        for &relation in relations {
            for other in self.list_neighbors(relation, Direction::Down, predicate) {
                steps.push(Specialization::from_link(relation, [other, predicate], other));
            }
        }
        if arity == 2 {
            let relation = Relation::InverseOf;
            for other in self.list_neighbors(relation, Direction::Up, predicate) {
                steps.push(Specialization::from_link(relation, [predicate, other], other));
            }
            if self.has_property(predicate, Property::Symmetric) {
                steps.push(Specialization::from_symmetry(predicate));
            }
        }
        steps
    }

    /// Visits the predicates that `predicate` implies in one step (`Up`) or that imply it (`Down`).
    pub fn for_each_related_predicate(
        &self,
        predicate: TermId,
        direction: Direction,
        mut visit: impl FnMut(TermId),
    ) {
        self.for_each_neighbor(Relation::GenlPreds, direction, predicate, &mut visit);
        self.for_each_neighbor(Relation::GenlInverse, direction, predicate, &mut visit);
        for direction in [Direction::Up, Direction::Down] {
            self.for_each_neighbor(Relation::InverseOf, direction, predicate, &mut visit);
        }
    }

    /// `predicates`, and all that they imply (`Up`) or that imply them (`Down`).
    pub fn close_predicates(
        &self,
        predicates: impl IntoIterator<Item = TermId>,
        direction: Direction,
    ) -> super::NodeSet {
        super::traverse(predicates, |predicate, reached| {
            self.for_each_related_predicate(predicate, direction, |other| {
                reached.insert(other);
            });
        })
    }
}
