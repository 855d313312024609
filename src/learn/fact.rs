//! Facts as a relation over numbered entities, which is the form that all learning works on.

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::term::{Kind, TermId, Terms, deep, known};

/// The number of an entity in a case or generalization, or of a variable in a clause.
pub(crate) type Entity = usize;

/// Where an entity was taken out of a formula.
const HOLE: TermId = TermId::slot(0);

/// A term that sorts by a hash of its text, so that its place never depends on loading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Keyed {
    pub key: u64,
    pub term: TermId,
}

impl Keyed {
    pub fn new(terms: &Terms, term: TermId) -> Keyed {
        Keyed { key: xxh3_64(terms.show(term).to_string().as_bytes()), term }
    }
}

/// A formula with holes for its entities: `(cause (flow _ _) (isa _ Hot))` is one relation.
pub(crate) type Relation = Keyed;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Fact {
    pub relation: Relation,
    /// What fills the holes, from left to right.
    pub arguments: SmallVec<Entity, 3>,
}

impl Fact {
    pub fn map(&self, rename: impl FnMut(Entity) -> Entity) -> Fact {
        Fact { relation: self.relation, arguments: self.entities().map(rename).collect() }
    }

    /// The fact about the counterparts of its entities, if all have one.
    pub fn try_map(&self, counterpart: impl FnMut(Entity) -> Option<Entity>) -> Option<Fact> {
        let arguments = self.entities().map(counterpart).collect::<Option<_>>()?;
        Some(Fact { relation: self.relation, arguments })
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> + Clone {
        self.arguments.iter().copied()
    }

    /// The formula, with `name` giving the term for each entity.
    pub fn formula(&self, terms: &mut Terms, name: impl FnMut(Entity) -> TermId) -> TermId {
        fill(terms, self.relation.term, &mut self.entities().map(name))
    }
}

fn fill(terms: &mut Terms, shape: TermId, things: &mut impl Iterator<Item = TermId>) -> TermId {
    if shape == HOLE {
        return things.next().expect("one argument for each hole");
    }
    if !terms.has_slots(shape) {
        return shape;
    }
    let mut elements = terms.elements(shape).to_vec();
    for element in &mut elements {
        *element = deep(|| fill(terms, *element, things));
    }
    terms.compound(&elements)
}

/// The formula with holes for its entities, which are appended to `things`. Operators and the
/// collection of an `isa` stay; a compound for which `is_atomic` holds is one entity.
pub(super) fn hollow(
    terms: &mut Terms,
    formula: TermId,
    is_atomic: &impl Fn(&Terms, TermId) -> bool,
    things: &mut Vec<TermId>,
) -> TermId {
    let mut elements = terms.elements(formula).to_vec();
    let arguments = match &mut elements[..] {
        [known::ISA, thing, _] => std::slice::from_mut(thing),
        [_, arguments @ ..] => arguments,
        [] => return formula,
    };
    for argument in arguments {
        *argument = if argument.kind() == Kind::Compound && !is_atomic(terms, *argument) {
            deep(|| hollow(terms, *argument, is_atomic, things))
        } else {
            things.push(*argument);
            HOLE
        };
    }
    terms.compound(&elements)
}

/// `(C x)` as `(isa x C)`, so that both spellings are one relation. Others stay as they are.
pub(super) fn respell(terms: &mut Terms, formula: TermId) -> TermId {
    match *terms.elements(formula) {
        [collection, thing]
            if matches!(thing.kind(), Kind::Symbol | Kind::Variable)
                && collection != known::NOT =>
        {
            terms.compound(&[known::ISA, thing, collection])
        }
        _ => formula,
    }
}

/// The collection of an `isa`, and otherwise the operator.
pub(crate) fn predicate(terms: &Terms, formula: TermId) -> Option<TermId> {
    match *terms.elements(formula) {
        [known::ISA, _, predicate] | [predicate, ..] => Some(predicate),
        [] => None,
    }
}

/// The collection, if the formula is an `isa`.
pub(super) fn collection(terms: &Terms, formula: TermId) -> Option<TermId> {
    terms.arguments_of(known::ISA, formula).filter(|arguments| arguments.len() == 2).map(|a| a[1])
}

/// The formula with another [`predicate`].
pub(super) fn with_predicate(terms: &mut Terms, formula: TermId, predicate: TermId) -> TermId {
    let mut elements = terms.elements(formula).to_vec();
    let at = if collection(terms, formula).is_some() { 2 } else { 0 };
    elements[at] = predicate;
    terms.compound(&elements)
}
