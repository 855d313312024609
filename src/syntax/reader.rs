//! Tokens to forms. Nesting is kept on a heap stack, and refused past a limit.

use std::str::FromStr;
use std::sync::LazyLock;

use super::form::{Form, Forms, Node, NodeKind};
use super::source::line_ends;
use super::token::{self, Failure, Fault, Token};
use super::{Diagnostic, Source, blame};
use crate::term::{Number, Term, TermId, Terms, deep};

/// How deeply lists may nest unless the limit is raised.
pub(crate) const DEFAULT_NESTING: usize = 1000;

/// A batch ends with the form that takes it past this many nodes, so it stays in cache.
const BATCH_NODES: usize = 1 << 14;

/// Something begun that waits for more forms, and the index of its first node.
#[derive(Clone, Copy)]
enum Pending {
    List {
        node: usize,
        dot: Option<usize>,
    },
    Quote {
        node: usize,
    },
    /// `#+` or `#-`, before its feature expression.
    Feature {
        node: usize,
        wanted: bool,
    },
    /// The form that a feature expression keeps or drops.
    Guarded {
        node: usize,
        keep: bool,
    },
}

/// Reads a source in batches of forms.
pub(crate) struct Reader<'a> {
    source: &'a Source,
    nesting: usize,
    at: usize,
    /// A known offset and its line.
    counted: (usize, u32),
    /// With the offset of each.
    pending: Vec<(Pending, usize)>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source, nesting: usize) -> Reader<'a> {
        Reader { source, nesting, at: 0, counted: (0, 1), pending: Vec::new() }
    }

    /// Whether the whole source has been read.
    pub fn is_done(&self) -> bool {
        self.at == self.source.text.len()
    }

    /// Replaces `forms` with the next batch. After an error it has the complete forms before it.
    pub fn read_batch(&mut self, forms: &mut Forms) -> Result<(), Diagnostic> {
        forms.nodes.clear();
        forms.lines.clear();
        while !self.is_done() && forms.nodes.len() < BATCH_NODES {
            let first = forms.nodes.len();
            if let Err(failure) = self.read_form(&mut forms.nodes) {
                forms.nodes.truncate(first);
                return Err(blame::diagnose(self.source, failure));
            }
            if let Some(node) = forms.nodes.get(first) {
                let ends = line_ends(self.source.text.as_bytes(), self.counted.0..node.start);
                self.counted = (node.start, self.counted.1.saturating_add(ends.count() as u32));
                forms.lines.push(self.counted.1);
            }
        }
        Ok(())
    }

    /// Appends one top-level form, or nothing at the end or if a feature expression drops it.
    fn read_form(&mut self, nodes: &mut Vec<Node>) -> Result<(), Failure> {
        let text = self.source.text.as_str();
        loop {
            let (token, start, end) = token::next(text, self.at)?;
            self.at = end;
            let node = nodes.len();
            let mut push =
                |kind| nodes.push(Node { kind, id: TermId::NONE, start, size: end - start });
            match token {
                Token::Symbol => push(NodeKind::Symbol),
                Token::String => push(NodeKind::String),
                Token::Word => {
                    self.check_word(&text[start..end], node).map_err(|fault| (fault, start))?;
                    push(NodeKind::Word);
                }
                Token::Open => {
                    push(NodeKind::List);
                    self.begin(Pending::List { node, dot: None }, start)?;
                    continue;
                }
                Token::Quote => {
                    push(NodeKind::List);
                    push(NodeKind::Quote);
                    self.begin(Pending::Quote { node }, start)?;
                    continue;
                }
                Token::Feature(wanted) => {
                    self.begin(Pending::Feature { node, wanted }, start)?;
                    continue;
                }
                Token::Close => match self.pending.pop() {
                    Some((Pending::List { node, dot }, _)) => close_list(text, nodes, node, dot),
                    Some((_, offset)) => return Err((Fault::Dangling, offset)),
                    None => return Err((Fault::ExtraClose, start)),
                },
                Token::End => {
                    return match self.pending.first() {
                        Some(&(Pending::List { .. }, offset)) => Err((Fault::UnclosedForm, offset)),
                        Some(&(_, offset)) => Err((Fault::Dangling, offset)),
                        None => Ok(()),
                    };
                }
            }
            if !matches!(self.pending.last(), Some((Pending::List { .. }, _))) {
                self.finish_prefixes(nodes);
                if self.pending.is_empty() {
                    return Ok(());
                }
            }
        }
    }

    #[inline]
    fn begin(&mut self, pending: Pending, offset: usize) -> Result<(), Failure> {
        if self.pending.len() >= self.nesting {
            return Err((Fault::TooDeep(self.nesting), offset));
        }
        self.pending.push((pending, offset));
        Ok(())
    }

    fn check_word(&mut self, spelling: &str, node: usize) -> Result<(), Fault> {
        if let (".", Some((Pending::List { dot, .. }, _))) = (spelling, self.pending.last_mut()) {
            *dot = Some(node);
        }
        Number::parse(spelling).transpose().map(drop).map_err(Fault::Number)
    }

    /// Hands the form just read to the quotes and feature expressions that wait for it.
    fn finish_prefixes(&mut self, nodes: &mut Vec<Node>) {
        while let Some((pending, _)) = self.pending.last_mut() {
            match *pending {
                Pending::List { .. } => return,
                Pending::Quote { node } => nodes[node].size = nodes.len() - node - 1,
                Pending::Feature { node, wanted } => {
                    let holds =
                        Form::siblings(&self.source.text, &nodes[node..]).all(feature_holds);
                    *pending = Pending::Guarded { node, keep: holds == wanted };
                    return nodes.truncate(node);
                }
                Pending::Guarded { keep: true, .. } => {}
                Pending::Guarded { node, keep: false } => {
                    self.pending.pop();
                    return nodes.truncate(node);
                }
            }
            self.pending.pop();
        }
    }
}

/// `(a . (b c))` is `(a b c)`. Any other dot stays, as a symbol.
#[inline]
fn close_list(text: &str, nodes: &mut Vec<Node>, list: usize, dot: Option<usize>) {
    if let Some(dot) = dot {
        let tail = Form::siblings(text, &nodes[dot + 1..]).next();
        if tail.is_some_and(|tail| tail.is_list() && dot + 1 + tail.size() == nodes.len()) {
            nodes.drain(dot..dot + 2);
        }
    }
    nodes[list].size = nodes.len() - list - 1;
}

/// No feature is set, so only `not`, `and` and `or` can make an expression true.
fn feature_holds(expression: Form<'_>) -> bool {
    let mut elements = expression.elements();
    let operator = elements.next().and_then(Form::spelling).unwrap_or_default();
    deep(|| match operator.trim_start_matches(':').to_ascii_lowercase().as_str() {
        "not" => !elements.any(feature_holds),
        "and" => elements.all(feature_holds),
        "or" => elements.any(feature_holds),
        _ => false,
    })
}

fn read_nodes(source: &Source, nesting: usize) -> Result<Vec<Node>, Diagnostic> {
    let mut reader = Reader::new(source, nesting);
    let mut nodes = Vec::with_capacity(16);
    while !reader.is_done() {
        reader.read_form(&mut nodes).map_err(|failure| blame::diagnose(source, failure))?;
    }
    Ok(nodes)
}

/// The byte offsets, in preorder, of the atoms and lists of the form that was read at `offset`.
pub(crate) fn list_node_offsets(source: &Source, offset: usize) -> Vec<usize> {
    let mut nodes = Vec::new();
    let _ = Reader { at: offset, ..Reader::new(source, usize::MAX) }.read_form(&mut nodes);
    nodes.iter().map(|node| node.start).collect()
}

/// Reads text that holds exactly one form.
pub(crate) fn read_term(
    source: &Source,
    nesting: usize,
    terms: &mut Terms,
) -> Result<TermId, Diagnostic> {
    let nodes = read_nodes(source, nesting)?;
    let mut forms = Form::siblings(&source.text, &nodes);
    match (forms.next(), forms.next()) {
        (Some(form), None) => Ok(form.intern(terms)),
        (None, _) => Err(source.error(0, "expected a form, but there is none")),
        (_, Some(second)) => {
            let hint = "a goal is written `(predicate argument ...)`, and several as `(and ...)`";
            Err(source
                .error(second.offset(), "expected one form, but here is a second")
                .with_hint(hint))
        }
    }
}

impl Term {
    /// Every form of some KRF text, which an error calls `name`. Lists may nest `nesting` deep.
    pub fn read_all(name: &str, text: &str, nesting: usize) -> Result<Vec<Term>, Diagnostic> {
        let (source, mut terms) = (Source::new(name, text), blank_terms());
        let nodes = read_nodes(&source, nesting)?;
        let forms = Form::siblings(&source.text, &nodes);
        let ids: Vec<_> = forms.map(|form| form.intern(&mut terms)).collect();
        Ok(ids.into_iter().map(|id| terms.to_term(id)).collect())
    }
}

/// A fork is much quicker than entering the known names again.
fn blank_terms() -> Terms {
    static KNOWN: LazyLock<Terms> = LazyLock::new(Terms::default);
    KNOWN.fork()
}

impl FromStr for Term {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Term, Diagnostic> {
        let mut terms = blank_terms();
        let id = read_term(&Source::new("<term>", text), DEFAULT_NESTING, &mut terms)?;
        Ok(terms.to_term(id))
    }
}
