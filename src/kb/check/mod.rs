//! Looking for mistakes in files, without loading them.
//!
//! The files are loaded into a transaction that is then dropped. A [`Survey`] notes what all the
//! statements declare, and each file's [`Transcript`] is checked against it. Most projects rely on
//! a background that is not loaded, so an unknown name alone is no mistake: a warning needs
//! evidence from the files themselves.

mod findings;
mod names;
mod rules;
mod spelling;
mod survey;
mod transcript;
mod types;

use std::path::Path;

use super::{Error, KnowledgeBase, LoadOptions, LoadReport, Transaction};
use crate::deduce::{Registry, is_inert, is_rule_operator};
use crate::syntax::Source;
use crate::taxonomy::Taxonomy;
use crate::term::{TermId, Terms};
use findings::{Finding, Node, Parts, build_diagnostics};
use survey::Survey;
use transcript::Transcript;
use types::TypeChecker;

struct File {
    source: Source,
    transcript: Transcript,
    is_readable: bool,
}

impl KnowledgeBase {
    /// Reads `paths` as a load would, and reports each unreadable file and all that looks wrong in
    /// the others. The knowledge base is left as it was, and what it holds counts as defined.
    pub fn check(
        &self,
        paths: &[impl AsRef<Path>],
        options: &LoadOptions,
    ) -> Result<LoadReport, Error> {
        let state = self.state();
        let mut transaction = Transaction::new(state.clone(), self.limits);
        let (mut report, mut files) = (LoadReport::default(), Vec::new());
        transaction.for_each_source(paths, options, |transaction, source| {
            files.push(transaction.load_transcribed(source, options, &mut report));
        })?;
        let (store, terms) = transaction.edit.view();
        let registry = &state.program.registry;
        let mut survey = Survey::new(terms, registry);
        let terms = &*terms;
        let check_names = || {
            let inert = store.statements().filter(|&stated| is_inert(stated, terms, registry));
            report.inert = Some(inert.count());
            survey.add_statements(store, terms);
            let has_microtheories = store.microtheories(terms).len() > 1;
            let mut judge = Judge { terms, registry, survey, findings: Vec::new() };
            Vec::from_iter(files.iter().map(|file| judge.check_file(file, has_microtheories)))
        };
        let check_types = || {
            let taxonomy = Taxonomy::new(store, terms);
            let mut checker = TypeChecker::new(store, terms, taxonomy.view_all(terms));
            Vec::from_iter(files.iter().map(|file| checker.check_file(&file.transcript)))
        };
        let (name_findings, type_findings) = rayon::join(check_names, check_types);
        for ((file, names), types) in files.into_iter().zip(name_findings).zip(type_findings) {
            let findings = [file.transcript.typos, names, types].into_iter().flatten().collect();
            report.diagnostics.extend(build_diagnostics(&file.source, findings));
        }
        report
            .diagnostics
            .sort_by(|a, b| (&a.path, a.line, a.column).cmp(&(&b.path, b.line, b.column)));
        report.diagnostics.splice(..0, transaction.unreadable);
        Ok(report)
    }
}

impl Transaction {
    fn load_transcribed(
        &mut self,
        source: Source,
        options: &LoadOptions,
        report: &mut LoadReport,
    ) -> File {
        let (mut transcript, error_count) = (Transcript::default(), self.unreadable.len());
        self.load_source(&source, &options.table, report, |form, formula| {
            transcript.record_form(form, formula);
        });
        let error = self.unreadable.get(error_count);
        // The forms from the line of a syntax error onwards are probably misread.
        error.inspect(|error| transcript.truncate(source.find(error.line as u32, "")));
        File { source, transcript, is_readable: error.is_none() }
    }
}

/// Checks names and rules. Its methods are spread over the modules above, by kind of mistake.
struct Judge<'a> {
    terms: &'a Terms,
    registry: &'a Registry,
    survey: Survey,
    findings: Vec<Finding>,
}

impl Judge<'_> {
    /// `has_microtheories` says whether the files checked together state facts in several.
    fn check_file(&mut self, file: &File, has_microtheories: bool) -> Vec<Finding> {
        let directive = self.terms.find_symbol("in-microtheory");
        let mut lacks_microtheory = file.is_readable && has_microtheories;
        for (location, formula) in file.transcript.formulas() {
            // A file of rules is often meant for `BaseKB`.
            lacks_microtheory &= Some(formula[0]) != directive && !is_rule_operator(formula[0]);
            self.formula(&location.locate_elements(formula, self.terms));
        }
        if let Some((location, _)) = file.transcript.formulas().next().filter(|_| lacks_microtheory)
        {
            self.findings.push(Finding {
                kind: "no-microtheory",
                location,
                message: "this file has no `in-microtheory`, so its facts go to `BaseKB`".into(),
                hint: "start it with `(in-microtheory MyMt)`, or `(in-microtheory BaseKB)`",
            });
        }
        std::mem::take(&mut self.findings)
    }

    fn parts(&self, node: Node) -> Parts {
        node.location.locate_elements(self.terms.elements(node.id), self.terms)
    }

    fn name(&self, id: TermId) -> String {
        self.terms.show(id).to_string()
    }

    fn warn(&mut self, kind: &'static str, node: Node, message: String, hint: &'static str) {
        self.findings.push(Finding { kind, location: node.location, message, hint });
    }
}
