//! Forms as read: a flat tree of spans over the source text.

use super::token::{Word, classify, unescape};
use crate::term::{Kind, TermId, Terms, deep};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum NodeKind {
    List,
    Symbol,
    Word,
    String,
    /// The `quote` that a `'` stands for.
    Quote,
}

/// Nodes lie in preorder, so a list is followed by its descendants.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub kind: NodeKind,
    /// The symbol, if it has been looked up already.
    pub id: TermId,
    pub start: usize,
    /// An atom's length in bytes, or how many descendants a list has.
    pub size: usize,
}

/// A batch of top-level forms.
#[derive(Default)]
pub(crate) struct Forms {
    pub(super) nodes: Vec<Node>,
    /// The line on which each form starts.
    pub(super) lines: Vec<u32>,
}

impl Forms {
    /// Each form with its line. `text` is what they were read from.
    pub fn iter<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Form<'a>, u32)> {
        Form::siblings(text, &self.nodes).zip(self.lines.iter().copied())
    }

    /// An upper bound on the terms that interning all the forms makes.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }
}

/// One atom or list, with its place in the text.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    text: &'a str,
    nodes: &'a [Node],
}

impl<'a> Form<'a> {
    #[inline]
    pub(super) fn siblings(text: &'a str, mut rest: &'a [Node]) -> impl Iterator<Item = Form<'a>> {
        std::iter::from_fn(move || {
            let first = rest.first()?;
            let descendants = if first.kind == NodeKind::List { first.size } else { 0 };
            let nodes;
            (nodes, rest) = rest.split_at(1 + descendants);
            Some(Form { text, nodes })
        })
    }

    pub(super) fn size(self) -> usize {
        self.nodes.len()
    }

    /// Where the form starts, in bytes.
    pub fn offset(self) -> usize {
        self.nodes[0].start
    }

    pub fn is_list(self) -> bool {
        self.nodes[0].kind == NodeKind::List
    }

    /// A list's elements; none for an atom.
    #[inline]
    pub fn elements(self) -> impl Iterator<Item = Form<'a>> {
        Form::siblings(self.text, &self.nodes[1..])
    }

    /// An atom as it is spelled, with any quotes and escapes.
    #[inline]
    pub fn spelling(self) -> Option<&'a str> {
        let node = self.nodes[0];
        (!self.is_list()).then(|| &self.text[node.start..node.start + node.size])
    }

    /// The source text after an atom.
    #[inline]
    pub fn following_text(self) -> &'a str {
        &self.text[self.nodes[0].start + self.nodes[0].size..]
    }

    #[inline]
    pub fn intern(self, terms: &mut Terms) -> TermId {
        if self.nodes[0].id != TermId::NONE {
            return self.nodes[0].id;
        }
        match (self.nodes[0].kind, self.spelling()) {
            (NodeKind::Symbol, Some(name)) => terms.symbol(name),
            _ => self.intern_unusual(terms),
        }
    }

    fn intern_unusual(self, terms: &mut Terms) -> TermId {
        let Some(spelling) = self.spelling() else {
            let ids: smallvec::SmallVec<TermId, 8> =
                deep(|| self.elements().map(|element| element.intern(terms)).collect());
            return terms.compound(&ids);
        };
        match self.nodes[0].kind {
            NodeKind::Quote => terms.symbol("quote"),
            NodeKind::String => {
                terms.named(Kind::String, &unescape(&spelling[1..spelling.len() - 1], '"'))
            }
            _ => match classify(spelling).expect("the reader refuses numbers without a value") {
                Word::Named(kind, name) => terms.named(kind, &name),
                Word::Number(number) => terms.number(number),
            },
        }
    }
}
