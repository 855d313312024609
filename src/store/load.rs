//! KRF text into a transaction: the directives, and everything else as statements.

use super::{Origin, Transaction};
use crate::syntax::{Diagnostic, Form, Forms, Reader, RecentNames, Source, is_sme_file, read_sme};
use crate::term::{TermId, Terms, known};

const DIRECTIVES: [&str; 3] = ["in-microtheory", "defSuggestion", "in-package"];

/// The operators of forms that define a history or a model fragment whole.
const DEFINERS: [&str; 3] =
    ["def-encapsulated-history", "defEncapsulatedHistory", "defModelFragment"];

/// The predicates of facts that together define a model fragment. The first gives a participant.
pub(crate) const FRAGMENT_PARTS: [&str; 5] = [
    "mfTypeParticipant",
    "mfTypeParticipantConstraint",
    "mfTypeCondition",
    "mfTypeConsequence",
    "mfTypeBiconditionalConsequence",
];

/// Whether statements with this predicate stand for rules.
pub(crate) fn is_defining(terms: &Terms, predicate: TermId) -> bool {
    terms.as_symbol(predicate).is_some_and(|p| DEFINERS.contains(&p) || FRAGMENT_PARTS.contains(&p))
}

/// Whether a form with this operator is obeyed when it is loaded, rather than stated.
pub(crate) fn is_directive(terms: &Terms, operator: TermId) -> bool {
    terms.as_symbol(operator).is_some_and(|name| DIRECTIVES.contains(&name))
}

/// Called with each KRF formula that is loaded, directives included, and the ids of its elements.
pub(crate) trait FormObserver: FnMut(Form<'_>, &[TermId]) + Send {}

impl<F: FnMut(Form<'_>, &[TermId]) + Send> FormObserver for F {}

/// What reading one source came to.
#[derive(Default)]
pub(crate) struct Loaded {
    /// Top-level lists, directives included.
    pub forms: usize,
    pub warnings: Vec<Diagnostic>,
    /// Each `<==` formula and each definition, with its offset in the text.
    pub rules: Vec<(usize, Vec<TermId>, Origin)>,
}

impl Transaction {
    /// States the forms of `source`; those before any `in-microtheory` go to `microtheory`.
    /// After an error the transaction holds part of the source, and must be dropped.
    pub fn load(
        &mut self,
        source: &Source,
        microtheory: TermId,
        nesting: usize,
        observer: impl FormObserver,
    ) -> Result<Loaded, Diagnostic> {
        let _span = tracing::info_span!("load", source = source.name).entered();
        let origin = Origin { microtheory, source: self.source_of(source), line: 0 };
        if is_sme_file(&source.name) {
            let (facts, forms) = read_sme(source, nesting, &mut self.terms)?;
            for fact in facts {
                let (microtheory, line) = (fact.microtheory, fact.line);
                self.state(&fact.formula, Origin { microtheory, line, ..origin });
            }
            return Ok(Loaded { forms, ..Loaded::default() });
        }
        let directives = DIRECTIVES.map(|name| self.terms.symbol(name));
        let (formula, loaded, stray_line) = Default::default();
        let names = RecentNames::for_text(&source.text);
        let mut loader = Loader {
            transaction: self,
            source,
            names,
            origin,
            directives,
            formula,
            loaded,
            stray_line,
            observer,
        };
        let mut reader = Reader::new(source, nesting);
        let (mut current, mut next) = (Forms::default(), Forms::default());
        let mut read = reader.read_batch(&mut current);
        while read.is_ok() && !reader.is_done() {
            let stated;
            (stated, read) =
                rayon::join(|| loader.state_all(&mut current), || reader.read_batch(&mut next));
            stated?;
            std::mem::swap(&mut current, &mut next);
        }
        // The forms before a syntax error are stated too, so that `check` sees them.
        read.and(loader.state_all(&mut current))?;
        Ok(loader.loaded)
    }

    pub(super) fn need_room(&self, source: &Source, terms: usize) -> Result<(), Diagnostic> {
        if self.terms.has_room(terms) {
            return Ok(());
        }
        Err(source.error(0, format!("a knowledge base holds at most {} terms", TermId::CAPACITY)))
    }
}

/// As [`unwrapped`](super::unwrapped), but without making terms of the wrapper and what it holds.
#[inline]
fn unwrap<'f>(mut form: Form<'f>, terms: &mut Terms) -> (Form<'f>, Option<TermId>) {
    let mut microtheory = None;
    loop {
        let mut elements = form.elements();
        if elements.next().is_some_and(|first| first.intern(terms) == known::IST_INFORMATION)
            && let (Some(place), Some(inner), None) =
                (elements.next(), elements.next(), elements.next())
            && let place = place.intern(terms)
            && terms.is_name(place)
            && inner.elements().next().is_some()
        {
            (form, microtheory) = (inner, Some(place));
        } else {
            return (form, microtheory);
        }
    }
}

struct Loader<'a, F> {
    observer: F,
    transaction: &'a mut Transaction,
    source: &'a Source,
    names: RecentNames,
    origin: Origin,
    /// The symbols of [`DIRECTIVES`].
    directives: [TermId; 3],
    formula: Vec<TermId>,
    loaded: Loaded,
    /// The last line warned of for a stray word.
    stray_line: u32,
}

impl<F: FormObserver> Loader<'_, F> {
    fn state_all(&mut self, forms: &mut Forms) -> Result<(), Diagnostic> {
        self.transaction.need_room(self.source, forms.size())?;
        self.names.resolve(forms, &self.source.text, &mut self.transaction.terms);
        for (form, line) in forms.iter(&self.source.text) {
            self.origin.line = line;
            if !form.is_list() {
                self.stray(form);
                continue;
            }
            self.loaded.forms += 1;
            let terms = &mut self.transaction.terms;
            let (inner, microtheory) = unwrap(form, terms);
            self.formula.clear();
            self.formula.extend(inner.elements().map(|element| element.intern(terms)));
            if !self.formula.is_empty() {
                (self.observer)(inner, &self.formula);
            }
            if let Some(microtheory) = microtheory {
                self.state(form, Origin { microtheory, ..self.origin });
                continue;
            }
            match self.formula.first() {
                Some(&first) if first == self.directives[0] => self.in_microtheory(form)?,
                Some(&first) if first == self.directives[1] => self.def_suggestion(form)?,
                // Lisp packages mean nothing here.
                Some(&first) if first == self.directives[2] => {}
                Some(_) => self.state(form, self.origin),
                None => self.stray(form),
            }
        }
        Ok(())
    }

    #[inline]
    fn state(&mut self, form: Form<'_>, origin: Origin) {
        if self.formula[0] == known::RULE || is_defining(&self.transaction.terms, self.formula[0]) {
            self.loaded.rules.push((form.offset(), self.formula.clone(), origin));
        }
        self.transaction.state(&self.formula, origin);
    }

    fn stray(&mut self, form: Form<'_>) {
        if std::mem::replace(&mut self.stray_line, self.origin.line) != self.origin.line {
            let word = form.spelling().unwrap_or("()");
            let word = &word[..word.floor_char_boundary(40)];
            let message = format!("stray `{word}` between forms is ignored");
            let hint =
                "a fact is written `(predicate argument ...)`, and a comment starts with `;`";
            self.loaded.warnings.push(self.source.warning(form.offset(), message).with_hint(hint));
        }
    }

    fn in_microtheory(&mut self, form: Form<'_>) -> Result<(), Diagnostic> {
        let terms = &self.transaction.terms;
        let is_name = |id| terms.is_name(id);
        let (microtheory, options) = match &self.formula[1..] {
            [name, options @ ..] if is_name(*name) && self.are_keys(options) => (*name, options),
            _ => {
                let message = "`in-microtheory` takes the name of one microtheory";
                let hint = "write `(in-microtheory MyMt)`, and the facts after it";
                return Err(self.source.error(form.offset(), message).with_hint(hint));
            }
        };
        self.origin.microtheory = microtheory;
        let excludes = self.key(options, ":exclude-globals");
        if excludes.is_some_and(|value| !self.is_named(value, "nil")) {
            self.transaction.state(&[known::EXCLUDES_GLOBALS, microtheory], self.origin);
        }
        Ok(())
    }

    /// Expands as in FIRE: facts about the suggestion, and a `suggestFor` rule with its test.
    fn def_suggestion(&mut self, form: Form<'_>) -> Result<(), Diagnostic> {
        let formula = self.formula.clone();
        let (name, goal, options) = match &formula[1..] {
            [name, goal, options @ ..] if self.are_keys(options) => (*name, *goal, options),
            _ => {
                let message = "`defSuggestion` takes a name, a goal, and keywords with values";
                let hint = "write `(defSuggestion Name (goal ?x) :test (t ?x) :subgoals ((s ?x)))`";
                return Err(self.source.error(form.offset(), message).with_hint(hint));
            }
        };
        let subgoals = self.key(options, ":subgoals").map(|goals| {
            let terms = &mut self.transaction.terms;
            terms.compound(&[&[known::THE_LIST], terms.elements(goals)].concat())
        });
        for (predicate, value) in [
            ("suggestionGoalForm", Some(goal)),
            ("suggestionSubgoals", subgoals),
            ("suggestionResultStep", self.key(options, ":result-step")),
            ("suggestionCostFunction", self.key(options, ":cost-function")),
            ("comment", self.key(options, ":documentation")),
        ] {
            if let Some(value) = value {
                let predicate = self.transaction.terms.symbol(predicate);
                self.transaction.state(&[predicate, name, value], self.origin);
            }
        }
        let suggest_for = self.transaction.terms.symbol("suggestFor");
        let mut rule =
            vec![known::RULE, self.transaction.terms.compound(&[suggest_for, goal, name])];
        rule.extend(self.key(options, ":test"));
        self.transaction.state(&rule, self.origin);
        Ok(())
    }

    fn is_named(&self, id: TermId, name: &str) -> bool {
        self.transaction.terms.as_symbol(id).is_some_and(|found| found.eq_ignore_ascii_case(name))
    }

    /// Whether `options` alternates keywords and values.
    fn are_keys(&self, options: &[TermId]) -> bool {
        let is_keyword =
            |id| self.transaction.terms.as_symbol(id).is_some_and(|s| s.starts_with(':'));
        options.chunks(2).all(|pair| pair.len() == 2 && is_keyword(pair[0]))
    }

    fn key(&self, options: &[TermId], keyword: &str) -> Option<TermId> {
        options.chunks(2).find(|pair| self.is_named(pair[0], keyword)).map(|pair| pair[1])
    }
}
