//! A table read as text, with columns found by any of several names.

use std::path::Path;

use crate::kb::{Error, LoadOptions};
use crate::syntax::{
    DEFAULT_NESTING, Diagnostic, Severity, Source, Table, TableFormat, TableOptions,
};
use crate::term::{Terms, View};

/// The names that the column of problems goes by.
pub(super) const WORD: &[&str] = &["word", "problem", "question", "nominative", "lemma", "stem"];

pub(super) struct Sheet {
    source: Source,
    pub options: TableOptions,
    pub warnings: Vec<Diagnostic>,
}

impl Sheet {
    pub fn read(path: &Path, options: &LoadOptions) -> Result<Sheet, Error> {
        Ok(Sheet::new(Source::read(path, options.encoding()?)?, &options.table))
    }

    pub fn new(source: Source, options: &TableOptions) -> Sheet {
        Sheet { source, options: options.clone(), warnings: Vec::new() }
    }

    /// The first of these names that a column has.
    pub fn column(&self, names: &[&str]) -> Option<String> {
        let has = |name: &&&str| {
            let options = self.choosing(&[name.to_string()], Some(true));
            let table =
                Table::open(&self.source, self.format(), &options, DEFAULT_NESTING, &mut vec![]);
            // JSON Lines have no header, so only a row can tell.
            let is_json = self.format() == TableFormat::JsonLines;
            table.is_ok_and(|mut rows| {
                !is_json || rows.next_row(&mut Terms::default(), &mut vec![]).is_ok()
            })
        };
        names
            .iter()
            .filter(|_| self.options.header != Some(false))
            .find(has)
            .map(|&name| name.to_owned())
    }

    /// Each row's line, and its cells in these columns, which are names or numbers from 1.
    pub fn rows(&mut self, columns: &[String]) -> Result<Vec<(usize, Vec<String>)>, Diagnostic> {
        let is_named = columns.iter().any(|column| !column.starts_with(char::is_numeric));
        let options = self.choosing(columns, self.options.header.or(is_named.then_some(true)));
        let mut table = Table::open(
            &self.source,
            self.format(),
            &options,
            DEFAULT_NESTING,
            &mut self.warnings,
        )?;
        let (mut terms, mut row, mut rows) = (Terms::default(), Vec::new(), Vec::new());
        while let Some(line) = table.next_row(&mut terms, &mut row)? {
            let text = |cell| match terms.view(cell) {
                View::String(text) | View::Symbol(text) => text.to_owned(),
                _ => terms.show(cell).to_string(),
            };
            rows.push((line as usize, row.drain(..).map(text).collect()));
        }
        Ok(rows)
    }

    /// Line 0 is the whole file.
    pub fn error(&self, line: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic { line, ..Diagnostic::new(Severity::Error, &self.source.name, message) }
    }

    fn format(&self) -> TableFormat {
        TableFormat::of(&self.source.name).unwrap_or(TableFormat::Csv)
    }

    fn choosing(&self, columns: &[String], header: Option<bool>) -> TableOptions {
        let columns = columns.iter().map(|column| format!("{column}:string")).collect();
        TableOptions { columns, header, ..self.options.clone() }
    }
}
