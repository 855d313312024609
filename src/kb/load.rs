//! Loading files, folders and text.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use serde::Serialize;

use super::{Error, KnowledgeBase, Transaction};
use crate::deduce::rule_warnings;
use crate::persist::is_database;
use crate::store::{FormObserver, Loaded, Statement};
use crate::syntax::{
    Diagnostic, Severity, Source, TableFormat, TableOptions, file_identity, files_under,
};
use crate::term::known;

/// What a folder is searched for.
const EXTENSIONS: &[&str] = &["krf", "meld", "kif"];

/// How to read files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The encoding of files without a byte order mark, such as `latin1`. The default is UTF-8.
    pub encoding: Option<String>,
    /// How the rows of tables become facts.
    pub table: TableOptions,
}

/// What a load read, and what it warns of.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LoadReport {
    /// The files that could be read, in the order of loading.
    pub files: Vec<FileReport>,
    /// The warnings, and from `check` also the errors.
    pub diagnostics: Vec<Diagnostic>,
    /// From `check`: how many formulas are stored but take no part in inference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inert: Option<usize>,
}

/// One file of a [`LoadReport`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FileReport {
    /// The path as it was given, or as found below a folder.
    pub path: String,
    /// Its top-level lists, directives included, or the rows of a table.
    pub forms: usize,
}

impl KnowledgeBase {
    /// Loads a file, the knowledge files below a folder, or standard input for `-`.
    ///
    /// Loading a file again, by any path, replaces what it stated before. Standard input only adds.
    /// A failed load changes nothing.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<LoadReport, Error> {
        self.transaction(|transaction| transaction.load(&[path], &LoadOptions::default()))
    }

    /// Loads text as if it were a file called `name`.
    pub fn load_text(&self, name: &str, text: &str) -> Result<LoadReport, Error> {
        self.transaction(|transaction| transaction.load_text(name, text))
    }
}

impl Transaction {
    /// Loads several paths as [`KnowledgeBase::load`] does. The error has every unreadable file.
    pub fn load(
        &mut self,
        paths: &[impl AsRef<Path>],
        options: &LoadOptions,
    ) -> Result<LoadReport, Error> {
        let mut report = LoadReport::default();
        self.for_each_source(paths, options, |transaction, source| {
            transaction.load_source(&source, &options.table, &mut report, |_, _| {});
        })?;
        self.unless_spoiled(report)
    }

    /// Visits the text of each file that can be read, and notes the others in `unreadable`.
    pub(super) fn for_each_source(
        &mut self,
        paths: &[impl AsRef<Path>],
        options: &LoadOptions,
        mut visit: impl FnMut(&mut Transaction, Source),
    ) -> Result<(), Error> {
        let encoding = options.encoding()?;
        for file in files(paths) {
            match file.and_then(|file| read(&file, encoding)) {
                Ok(source) => visit(self, source),
                Err(diagnostic) => self.unreadable.push(diagnostic),
            }
        }
        Ok(())
    }

    /// As [`KnowledgeBase::load_text`].
    pub fn load_text(&mut self, name: &str, text: &str) -> Result<LoadReport, Error> {
        let mut report = LoadReport::default();
        self.load_source(
            &Source::new(name, text),
            &TableOptions::default(),
            &mut report,
            |_, _| {},
        );
        self.unless_spoiled(report)
    }

    pub(super) fn load_source(
        &mut self,
        source: &Source,
        table: &TableOptions,
        report: &mut LoadReport,
        observer: impl FormObserver,
    ) {
        let loaded = match TableFormat::of(&source.name) {
            Some(format) => self.edit.load_table(source, format, table, self.limits.nesting),
            None => {
                self.edit.retract_source(source, |_| true);
                self.edit.load(source, known::BASE_KB, self.limits.nesting, observer)
            }
        };
        match loaded {
            Ok(loaded) => {
                report.files.push(FileReport { path: source.name.clone(), forms: loaded.forms });
                report.diagnostics.extend(self.warnings(source, loaded));
            }
            Err(diagnostic) => self.unreadable.push(diagnostic),
        }
    }

    /// The reader's warnings, and those about rules that will not run as they are written.
    pub(super) fn warnings(
        &self,
        source: &Source,
        Loaded { mut warnings, rules, .. }: Loaded,
    ) -> Vec<Diagnostic> {
        for (offset, formula, origin) in &rules {
            let statement = Statement { predicate: formula[0], arguments: &formula[1..], origin };
            for (message, hint) in
                rule_warnings(statement, &self.edit.terms, &self.before.program.registry)
            {
                warnings.push(
                    hint.into_iter().fold(source.warning(*offset, message), Diagnostic::with_hint),
                );
            }
        }
        warnings.sort_by_key(|warning| (warning.line, warning.column));
        warnings
    }

    fn unless_spoiled(&self, report: LoadReport) -> Result<LoadReport, Error> {
        match self.unreadable.is_empty() {
            true => Ok(report),
            false => Err(Error::Unreadable(self.unreadable.clone())),
        }
    }
}

impl LoadOptions {
    pub(super) fn encoding(&self) -> Result<&'static Encoding, Error> {
        let label = self.encoding.as_deref().unwrap_or("utf-8");
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::Argument(format!("unknown encoding `{label}`; try `utf-8` or `latin1`"))
        })
    }
}

fn read(file: &Path, encoding: &'static Encoding) -> Result<Source, Diagnostic> {
    if is_database(file) {
        let message = "this is a database, not a knowledge file";
        let error = Diagnostic::new(Severity::Error, &file.display().to_string(), message);
        return Err(error.with_hint("open it as the database (`db`), rather than load it"));
    }
    Source::read(file, encoding)
}

/// The files at or below `paths`, each once.
fn files(paths: &[impl AsRef<Path>]) -> Vec<Result<PathBuf, Diagnostic>> {
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    let identity = |file: &PathBuf| file_identity(file).map_or_else(|| file.clone(), PathBuf::from);
    for path in paths {
        match files_under(path.as_ref(), EXTENSIONS) {
            Ok(found) => {
                files.extend(found.into_iter().filter(|file| seen.insert(identity(file))).map(Ok))
            }
            Err(diagnostic) => files.push(Err(diagnostic)),
        }
    }
    files
}
