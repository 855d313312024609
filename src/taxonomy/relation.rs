//! The binary relations that the index holds.

use crate::store::Signature;
use crate::term::{TermId, known};

/// A relation whose links are indexed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Relation {
    Isa,
    Genls,
    GenlPreds,
    DisjointWith,
    GenlInverse,
    InverseOf,
    ResultIsa,
    ResultGenl,
}

/// The direction in which a link `(relation first second)` is traversed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Direction {
    /// From the first argument to the second.
    Up,
    Down,
}

impl Relation {
    pub const COUNT: usize = 8;
    pub const ALL: [Relation; Relation::COUNT] = [
        Relation::Isa,
        Relation::Genls,
        Relation::GenlPreds,
        Relation::DisjointWith,
        Relation::GenlInverse,
        Relation::InverseOf,
        Relation::ResultIsa,
        Relation::ResultGenl,
    ];
    /// The relations whose goals the index answers, closure included.
    pub const QUERYABLE: [Relation; 4] =
        [Relation::Isa, Relation::Genls, Relation::GenlPreds, Relation::DisjointWith];
    /// The relations by which one predicate implies another.
    pub const PREDICATE_LINKS: [Relation; 3] =
        [Relation::GenlPreds, Relation::GenlInverse, Relation::InverseOf];

    pub fn predicate(self) -> TermId {
        match self {
            Relation::Isa => known::ISA,
            Relation::Genls => known::GENLS,
            Relation::GenlPreds => known::GENL_PREDS,
            Relation::DisjointWith => known::DISJOINT_WITH,
            Relation::GenlInverse => known::GENL_INVERSE,
            Relation::InverseOf => known::INVERSE_BINARY_PREDICATE_OF,
            Relation::ResultIsa => known::RESULT_ISA,
            Relation::ResultGenl => known::RESULT_GENL,
        }
    }

    pub fn signature(self) -> Signature {
        Signature { predicate: self.predicate(), arity: 2 }
    }

    /// The [queryable](Relation::QUERYABLE) relation with this signature.
    #[inline]
    pub fn from_signature(signature: Signature) -> Option<Relation> {
        Relation::QUERYABLE.into_iter().find(|relation| relation.signature() == signature)
    }

    /// The relations whose links a goal on this one reads.
    pub fn dependencies(self) -> &'static [Relation] {
        use Relation::{DisjointWith, Genls, Isa, ResultGenl, ResultIsa};
        match self {
            Isa => &[Isa, Genls, ResultIsa, ResultGenl],
            Genls => &[Genls, ResultGenl],
            DisjointWith => &[DisjointWith, Genls, ResultGenl],
            _ => std::slice::from_ref(&Relation::ALL[self as usize]),
        }
    }
}
