//! The files of SME v4, as formulas: vocabularies (`.vcb`) and descriptions (`.dgr`).
//!
//! They are Lisp data read without regard to case, so names become lower case, unless in bars.

use std::path::Path;

use super::{Diagnostic, Form, Forms, Reader, Source};
use crate::term::{IdMap, IdSet, Kind, TermId, Terms, View, deep, known};

/// With its labels expanded, a fact may have this many parts for each level of nesting allowed.
const PARTS_PER_LEVEL: usize = 1000;

/// A formula, where it holds, and the line of the form that it came from.
pub(crate) struct Translated {
    pub formula: Vec<TermId>,
    pub microtheory: TermId,
    pub line: u32,
}

pub(crate) fn is_sme_file(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    ["dgr", "vcb"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The formulas of a file, and how many top-level lists it has.
pub(crate) fn read_sme(
    source: &Source,
    nesting: usize,
    terms: &mut Terms,
) -> Result<(Vec<Translated>, usize), Diagnostic> {
    let (declared, labels, sizes, out) = Default::default();
    let mut translator = Translator { source, nesting, terms, declared, labels, sizes, out };
    let (mut reader, mut forms, mut count) = (Reader::new(source, nesting), Forms::default(), 0);
    while !reader.is_done() {
        reader.read_batch(&mut forms)?;
        for (form, _) in forms.iter(&source.text).filter(|(form, _)| form.is_list()) {
            translator.top_level(form)?;
            count += 1;
        }
    }
    Ok((translator.out, count))
}

#[derive(Clone, Copy)]
enum Label {
    /// The expression at this position among the description's facts.
    Unread(usize),
    Reading,
    Read(TermId),
}

struct Translator<'a> {
    source: &'a Source,
    nesting: usize,
    terms: &'a mut Terms,
    declared: IdSet<TermId>,
    /// Those of the description at hand.
    labels: IdMap<TermId, Label>,
    /// How many parts each compound has when written out.
    sizes: IdMap<TermId, usize>,
    out: Vec<Translated>,
}

impl Translator<'_> {
    fn top_level(&mut self, form: Form<'_>) -> Result<(), Diagnostic> {
        let elements: Vec<_> = form.elements().collect();
        match (elements.first().and_then(|&head| word(head)).as_deref(), &elements[..]) {
            (Some("defpredicate"), [_, name, arguments, kind, keys @ ..])
                if is_list(*arguments) =>
            {
                self.predicate(*name, *kind, keys)
            }
            (Some("defubiquitous-predicate"), &[_, name]) => {
                let formula = [self.terms.symbol("ubiquitousForAnalogy"), self.name(name)?];
                self.state(&formula, known::BASE_KB, form);
                Ok(())
            }
            (Some("defdescription"), [_, name, body @ ..]) => self.description(*name, body),
            (Some(head @ ("defpredicate" | "defubiquitous-predicate" | "defdescription")), _) => {
                let hint = "write `(defpredicate NAME (ARGUMENT ...) KIND)`, \
                            `(defubiquitous-predicate NAME)` or `(defdescription NAME FACT ...)`";
                Err(self.error(form, format!("this `{head}` is malformed")).with_hint(hint))
            }
            _ => Ok(()),
        }
    }

    fn predicate(
        &mut self,
        name: Form<'_>,
        kind: Form<'_>,
        keys: &[Form<'_>],
    ) -> Result<(), Diagnostic> {
        let predicate = self.name(name)?;
        if !self.declared.insert(predicate) {
            let message = format!("`{}` is declared twice", self.terms.show(predicate));
            return Err(self.error(name, message));
        }
        let mut collections = vec![match word(kind).as_deref() {
            Some("relation" | "taxonomy") => "Relation",
            Some("attribute") => "Collection",
            Some("function") => "Function-Denotational",
            Some("logical") => "LogicalConnective",
            _ => {
                let hint = "the kinds are relation, attribute, function, logical and taxonomy";
                return Err(self.error(kind, "this is not a kind of predicate").with_hint(hint));
            }
        }];
        for (key, _) in self.keyed(keys)?.into_iter().filter(|(_, value)| !is_nil(*value)) {
            collections.extend_from_slice(match key.as_str() {
                "commutative?" => &["CommutativeRelation"],
                "symmetric?" => &["SymmetricBinaryPredicate"],
                "n-ary?" => &["VariableArityRelation"],
                "set?" => &["CommutativeRelation", "VariableArityRelation"],
                _ => &[],
            });
        }
        for collection in collections {
            let formula = [known::ISA, predicate, self.terms.symbol(collection)];
            self.state(&formula, known::BASE_KB, name);
        }
        Ok(())
    }

    fn description(&mut self, name: Form<'_>, body: &[Form<'_>]) -> Result<(), Diagnostic> {
        self.labels.clear();
        let microtheory = self.name(name)?;
        if !self.terms.is_name(microtheory) {
            return Err(self.source.error(name.offset(), "a description needs a name here"));
        }
        let body = match body {
            [comment, rest @ ..] if comment.spelling().is_some_and(|s| s.starts_with('"')) => rest,
            _ => body,
        };
        let (mut entities, mut facts) = (Vec::new(), Vec::new());
        if body.first().is_none_or(|first| first.is_list()) {
            facts.extend(body);
        } else {
            for (key, value) in self.keyed(body)? {
                match key.as_str() {
                    "entities" | "expressions" if !is_list(value) => {
                        return Err(self.error(value, format!("`{key}` takes a list")));
                    }
                    "entities" => entities.extend(value.elements()),
                    "expressions" => facts.extend(value.elements()),
                    _ if value.elements().any(Form::is_list) => {
                        let message = format!("the facts under `{key}` would be lost");
                        return Err(self
                            .error(value, message)
                            .with_hint("the key is `expressions`"));
                    }
                    _ => {}
                }
            }
        }
        for entity in entities.into_iter().filter(|entity| entity.is_list()) {
            let formula = [self.terms.symbol("atomicAnalogyNat"), self.term(entity, &[])?];
            self.state(&formula, known::BASE_KB, entity);
        }
        self.facts(facts, microtheory)
    }

    fn facts(&mut self, mut facts: Vec<Form<'_>>, microtheory: TermId) -> Result<(), Diagnostic> {
        for (at, fact) in facts.iter_mut().enumerate() {
            if let [expression, key, label] = fact.elements().collect::<Vec<_>>()[..]
                && expression.is_list()
                && key.spelling().is_some_and(|key| key.eq_ignore_ascii_case(":name"))
            {
                let label = self.name(label)?;
                self.labels.insert(label, Label::Unread(at));
                *fact = expression;
            }
        }
        for &fact in &facts {
            let term = self.term(fact, &facts)?;
            let formula = self.terms.elements(term).to_vec();
            if formula.is_empty() {
                let hint = "write `(predicate argument ...)` or `((predicate ...) :name LABEL)`";
                return Err(self.error(fact, "this is not a fact").with_hint(hint));
            }
            self.state(&formula, microtheory, fact);
        }
        self.labels.clear();
        Ok(())
    }

    /// A form with the labels among its arguments replaced by the `facts` that they stand for.
    fn term(&mut self, form: Form<'_>, facts: &[Form<'_>]) -> Result<TermId, Diagnostic> {
        if !form.is_list() {
            let atom = self.atom(form);
            return self.expanded(atom, form, facts);
        }
        let mut elements = Vec::new();
        for element in form.elements() {
            elements.push(match elements.is_empty() && !element.is_list() {
                true => self.atom(element),
                false => deep(|| self.term(element, facts))?,
            });
        }
        let size = elements.iter().map(|id| self.sizes.get(id).unwrap_or(&1)).sum();
        let term = self.terms.compound(&elements);
        self.sizes.insert(term, size);
        if self.terms.depth(term) > self.nesting || size / PARTS_PER_LEVEL > self.nesting {
            let message = format!(
                "with its labels expanded this is past the nesting limit of {}, or has more than \
                 {PARTS_PER_LEVEL} times as many parts",
                self.nesting
            );
            return Err(self
                .error(form, message)
                .with_hint("the option `max-nesting` raises the limit"));
        }
        Ok(term)
    }

    fn expanded(
        &mut self,
        atom: TermId,
        at: Form<'_>,
        facts: &[Form<'_>],
    ) -> Result<TermId, Diagnostic> {
        match self.labels.get(&atom).copied() {
            None => Ok(atom),
            Some(Label::Read(term)) => Ok(term),
            Some(Label::Reading) => {
                let label = self.terms.show(atom);
                Err(self.error(at, format!("the label `{label}` is part of what it names")))
            }
            Some(Label::Unread(fact)) => {
                self.labels.insert(atom, Label::Reading);
                let term = self.term(facts[fact], facts)?;
                self.labels.insert(atom, Label::Read(term));
                Ok(term)
            }
        }
    }

    fn atom(&mut self, form: Form<'_>) -> TermId {
        let id = form.intern(self.terms);
        match self.terms.view(id) {
            View::Symbol(name) | View::Variable(name)
                if !form.spelling().unwrap_or("").contains('|') =>
            {
                let name = name.to_lowercase();
                self.terms.named(id.kind(), &name)
            }
            _ => id,
        }
    }

    /// What a form defines: a symbol or a list, or a string that stands for a symbol.
    fn name(&mut self, form: Form<'_>) -> Result<TermId, Diagnostic> {
        let id = if form.is_list() { self.term(form, &[])? } else { self.atom(form) };
        Ok(match self.terms.view(id) {
            View::String(name) => {
                let name = name.to_lowercase();
                self.terms.named(Kind::Symbol, &name)
            }
            _ => id,
        })
    }

    fn keyed<'f>(&self, forms: &[Form<'f>]) -> Result<Vec<(String, Form<'f>)>, Diagnostic> {
        let pair = |pair: &[Form<'f>]| match (word(pair[0]), pair.get(1)) {
            (Some(key), Some(&value)) => Ok((key, value)),
            _ => Err(self.error(pair[0], "expected a key followed by its value")),
        };
        forms.chunks(2).map(pair).collect()
    }

    fn state(&mut self, formula: &[TermId], microtheory: TermId, at: Form<'_>) {
        let line = self.source.line_at(at.offset()).0 as u32;
        self.out.push(Translated { formula: formula.to_vec(), microtheory, line });
    }

    fn error(&self, at: Form<'_>, message: impl Into<String>) -> Diagnostic {
        self.source.error(at.offset(), message)
    }
}

/// An atom in lower case, without its package or leading colon.
fn word(form: Form<'_>) -> Option<String> {
    Some(form.spelling()?.rsplit(':').next()?.to_lowercase())
}

fn is_nil(form: Form<'_>) -> bool {
    word(form).map_or_else(|| form.elements().next().is_none(), |word| word == "nil")
}

fn is_list(form: Form<'_>) -> bool {
    form.is_list() || is_nil(form)
}
