//! The term table: frozen layers that snapshots share, under one private layer.

use std::sync::Arc;

use super::layer::{Counts, Layer, Shape};
use super::{Image, Kind, Number, TermId, hash_ids, known, mergeable_suffix};

/// A term, one level deep.
pub(crate) enum View<'a> {
    Symbol(&'a str),
    /// The name includes its `?` or `@`.
    Variable(&'a str),
    String(&'a str),
    Number(Number),
    /// The operator, if there is one, is the first element.
    Compound(&'a [TermId]),
    Slot(usize),
}

/// Interned terms.
///
/// A query or transaction works on a [`fork`](Terms::fork). Dropping the fork frees what it
/// made; [`freeze`](Terms::freeze) keeps it. Neither takes a lock or disturbs another fork.
pub(crate) struct Terms {
    frozen: Arc<[Arc<Layer>]>,
    top: Layer,
}

impl Default for Terms {
    fn default() -> Terms {
        let mut terms = Terms { frozen: Arc::new([]), top: Layer::new(Counts::default()) };
        for name in known::NAMES {
            terms.symbol(name);
        }
        terms.freeze();
        terms
    }
}

impl Terms {
    /// The table whose [`layers`](Terms::layers) had these images. All of it is frozen.
    pub fn from_images(images: Vec<Image>) -> Terms {
        let mut terms = Terms { frozen: Arc::new([]), top: Layer::new(Counts::default()) };
        for Image { packed, elements, lengths } in images {
            terms.top = Layer::unpacked(terms.top.start, packed, elements);
            for length in lengths.into_iter().map(|length| length as usize) {
                let shape = terms.shape_of(terms.top.unshaped(length));
                terms.top.give_shape(length, shape);
            }
            terms.frozen = terms.close_top().into();
        }
        terms
    }

    /// The frozen layers, oldest first.
    pub fn layers(&self) -> &[Arc<Layer>] {
        &self.frozen
    }

    /// Starts a new top layer, and gives all those below it.
    fn close_top(&mut self) -> Vec<Arc<Layer>> {
        let next = Layer::new(self.top.end());
        let top = Arc::new(std::mem::replace(&mut self.top, next));
        self.frozen.iter().cloned().chain([top]).collect()
    }

    /// A table with the frozen terms of this one. Those not yet frozen are not in it.
    pub fn fork(&self) -> Terms {
        Terms { frozen: self.frozen.clone(), top: Layer::new(self.top.start) }
    }

    /// Shares the terms made so far with later forks.
    pub fn freeze(&mut self) {
        if self.top.bytes == 0 {
            return;
        }
        let mut layers = self.close_top();
        if let Some(first) = mergeable_suffix(layers.iter().map(|layer| layer.bytes)) {
            let mut merged = Layer::new(layers[first].start);
            layers.drain(first..).for_each(|layer| merged.absorb(&layer));
            layers.push(Arc::new(merged));
        }
        self.frozen = layers.into();
    }

    /// Whether the id means the same in every fork.
    pub fn is_frozen(&self, id: TermId) -> bool {
        match id.kind() {
            Kind::Symbol | Kind::Variable | Kind::String => id.index() < self.top.start.names,
            Kind::Number => id.index() < self.top.start.numbers,
            Kind::Compound => id.index() < self.top.start.compounds,
            Kind::SmallInteger | Kind::Slot => true,
        }
    }

    /// The memory held by terms that are not frozen.
    pub fn private_bytes(&self) -> usize {
        self.top.bytes
    }

    /// Whether `more` terms of any kind still have ids.
    pub fn has_room(&self, more: usize) -> bool {
        let end = self.top.end();
        end.names.max(end.numbers).max(end.compounds) + more < TermId::CAPACITY
    }

    #[inline]
    fn find<T>(&self, in_layer: impl Fn(&Layer) -> Option<T>) -> Option<T> {
        in_layer(&self.top).or_else(|| self.frozen.iter().rev().find_map(|layer| in_layer(layer)))
    }

    #[inline]
    fn layer(&self, id: TermId, start: impl Fn(&Counts) -> usize) -> &Layer {
        if id.index() >= start(&self.top.start) {
            return &self.top;
        }
        let holder = self.frozen.iter().rev().find(|layer| id.index() >= start(&layer.start));
        holder.expect("the first layer starts at zero")
    }

    /// Interns a symbol, variable or string.
    #[inline]
    pub fn named(&mut self, kind: Kind, name: &str) -> TermId {
        let index = self.frozen.iter().find_map(|layer| layer.find_name(name));
        TermId::new(kind, index.unwrap_or_else(|| self.top.intern_name(name)))
    }

    pub fn symbol(&mut self, name: &str) -> TermId {
        self.named(Kind::Symbol, name)
    }

    /// `name` includes its `?`.
    pub fn variable(&mut self, name: &str) -> TermId {
        self.named(Kind::Variable, name)
    }

    pub fn string(&mut self, text: &str) -> TermId {
        self.named(Kind::String, text)
    }

    /// The symbol's id. `None` means that no stored formula mentions it.
    pub fn find_symbol(&self, name: &str) -> Option<TermId> {
        self.find(|layer| layer.find_name(name)).map(|index| TermId::new(Kind::Symbol, index))
    }

    #[inline]
    pub fn number(&mut self, number: Number) -> TermId {
        number.as_i64().and_then(TermId::small_integer).unwrap_or_else(|| {
            let index = self.find(|layer| layer.find_number(&number));
            TermId::new(Kind::Number, index.unwrap_or_else(|| self.top.add_number(number)))
        })
    }

    pub fn integer(&mut self, value: i64) -> TermId {
        self.number(value.into())
    }

    pub fn compound(&mut self, elements: &[TermId]) -> TermId {
        let hash = hash_ids(elements.iter().copied());
        let index = self.find(|layer| layer.find_compound(hash, elements)).unwrap_or_else(|| {
            let shape = self.shape_of(elements);
            self.top.add_compound(hash, elements, shape)
        });
        TermId::new(Kind::Compound, index)
    }

    #[inline]
    fn shape_of(&self, elements: &[TermId]) -> Shape {
        let empty = Shape { depth: 1, size: 1, has_slots: false, has_variables: false };
        elements.iter().map(|&element| self.shape(element)).fold(empty, |whole, part| Shape {
            depth: whole.depth.max(part.depth + 1),
            size: whole.size.saturating_add(part.size),
            has_slots: whole.has_slots || part.has_slots,
            has_variables: whole.has_variables || part.has_variables,
        })
    }

    pub fn find_compound(&self, elements: &[TermId]) -> Option<TermId> {
        let hash = hash_ids(elements.iter().copied());
        let index = self.find(|layer| layer.find_compound(hash, elements))?;
        Some(TermId::new(Kind::Compound, index))
    }

    #[inline]
    pub fn view(&self, id: TermId) -> View<'_> {
        match id.kind() {
            Kind::Symbol => View::Symbol(self.name(id)),
            Kind::Variable => View::Variable(self.name(id)),
            Kind::String => View::String(self.name(id)),
            Kind::Compound => View::Compound(self.elements(id)),
            Kind::SmallInteger | Kind::Number => {
                View::Number(self.as_number(id).expect("the kind says so"))
            }
            Kind::Slot => View::Slot(id.index()),
        }
    }

    #[inline]
    fn name(&self, id: TermId) -> &str {
        self.layer(id, |start| start.names).name(id.index())
    }

    #[inline]
    pub fn as_symbol(&self, id: TermId) -> Option<&str> {
        (id.kind() == Kind::Symbol).then(|| self.name(id))
    }

    #[inline]
    pub fn as_number(&self, id: TermId) -> Option<Number> {
        match id.kind() {
            Kind::Number => Some(self.layer(id, |start| start.numbers).number(id.index()).clone()),
            _ => id.as_small_integer().map(Number::from),
        }
    }

    /// A compound's operator and arguments; nothing for any other term.
    #[inline]
    pub fn elements(&self, id: TermId) -> &[TermId] {
        match id.kind() {
            Kind::Compound => self.layer(id, |start| start.compounds).elements(id.index()),
            _ => &[],
        }
    }

    /// The arguments of `id`, if it is a compound with this operator.
    #[inline]
    pub fn arguments_of(&self, operator: TermId, id: TermId) -> Option<&[TermId]> {
        self.elements(id).strip_prefix(&[operator])
    }

    #[inline]
    fn shape(&self, id: TermId) -> Shape {
        match id.kind() {
            Kind::Compound => self.layer(id, |start| start.compounds).shape(id.index()),
            kind => Shape {
                depth: 0,
                size: 1,
                has_slots: kind == Kind::Slot,
                has_variables: kind == Kind::Variable,
            },
        }
    }

    /// How deeply lists nest in the term: 0 for an atom.
    #[inline]
    pub fn depth(&self, id: TermId) -> usize {
        self.shape(id).depth as usize
    }

    /// How many atoms and lists the term prints as, up to about four thousand million.
    #[inline]
    pub fn size(&self, id: TermId) -> u64 {
        self.shape(id).size.into()
    }

    #[inline]
    pub fn has_slots(&self, id: TermId) -> bool {
        self.shape(id).has_slots
    }

    /// Whether it can name a microtheory, a case or a library.
    pub fn is_name(&self, id: TermId) -> bool {
        matches!(id.kind(), Kind::Symbol | Kind::Compound) && !self.has_variables(id)
    }

    /// Whether a named variable occurs in the term.
    #[inline]
    pub fn has_variables(&self, id: TermId) -> bool {
        self.shape(id).has_variables
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_survive_freezing_and_layers_stay_few() {
        let mut terms = Terms::default();
        let made: Vec<TermId> = (0..5000)
            .map(|n| {
                let elements = [terms.symbol(&format!("f{n}")), terms.integer(i64::MAX - n)];
                let id = terms.compound(&elements);
                terms.freeze();
                id
            })
            .collect();
        assert!(terms.frozen.len() < 20, "{} layers", terms.frozen.len());
        for (n, &id) in made.iter().enumerate() {
            assert_eq!(terms.show(id).to_string(), format!("(f{n} {})", i64::MAX - n as i64));
            assert_eq!(terms.find_compound(terms.elements(id)), Some(id));
        }
    }

    #[test]
    fn a_fork_keeps_its_terms_to_itself() {
        let terms = Terms::default();
        let mut fork = terms.fork();
        let id = fork.symbol("Ann");
        assert!(!fork.is_frozen(id));
        assert_eq!(terms.find_symbol("Ann"), None);
        assert_eq!(fork.find_symbol("isa"), Some(known::ISA));
    }
}
