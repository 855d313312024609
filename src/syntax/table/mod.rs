//! CSV, TSV and JSON Lines as rows of terms.

mod cell;
mod columns;
mod delimited;
mod json;

use std::path::Path;

use super::{Diagnostic, Source};
use crate::term::{Term, TermId, Terms};

/// How the rows of a `.csv`, `.tsv` or `.jsonl` file become facts.
///
/// ```
/// use analogos::{KnowledgeBase, LoadOptions, Term};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("people.csv");
/// std::fs::write(&path, "Name,City,Age\nAnn,Oslo,41\n")?;
/// let mut options = LoadOptions::default();
/// options.table.predicate = Some(Term::symbol("age"));
/// options.table.columns = vec!["name".into(), "age".into()];
/// let kb = KnowledgeBase::new();
/// kb.transaction(|transaction| transaction.load(&[&path], &options))?;
/// assert!(!kb.ask("(age Ann 41)")?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// The predicate. The default is the file's name without its extension.
    pub predicate: Option<Term>,
    /// Where the facts go. The default is `BaseKB`.
    pub microtheory: Option<Term>,
    /// The arguments, each a column's name or its number from 1, perhaps followed by `:name`,
    /// `:string`, `:number` or `:term`. The default is every column.
    pub columns: Vec<String>,
    /// Whether the first row names the columns. By default it does, and must not look like data.
    pub header: Option<bool>,
    /// The ASCII character between cells. By default it is found from the first lines.
    pub separator: Option<char>,
    /// Whether a comma in a number is its decimal mark, or else groups thousands. By default a
    /// number that could be read both ways is an error.
    pub decimal_comma: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TableFormat {
    Csv,
    Tsv,
    JsonLines,
}

impl TableFormat {
    pub fn of(name: &str) -> Option<TableFormat> {
        match Path::new(name).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(TableFormat::Csv),
            "tsv" => Some(TableFormat::Tsv),
            "jsonl" | "ndjson" => Some(TableFormat::JsonLines),
            _ => None,
        }
    }
}

/// A table being read. Its rows come one at a time, so that the caller may use `terms` between.
pub(crate) enum Table<'a> {
    Delimited(Box<delimited::Rows<'a>>),
    Json(json::Rows<'a>),
}

impl<'a> Table<'a> {
    pub fn open(
        source: &'a Source,
        format: TableFormat,
        options: &'a TableOptions,
        nesting: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Table<'a>, Diagnostic> {
        Ok(match format {
            TableFormat::JsonLines => Table::Json(json::Rows::open(source, options, nesting)?),
            _ => {
                let rows = delimited::Rows::open(source, format, options, nesting, warnings)?;
                Table::Delimited(Box::new(rows))
            }
        })
    }

    /// Appends the next row's arguments to `row`, and gives its line.
    pub fn next_row(
        &mut self,
        terms: &mut Terms,
        row: &mut Vec<TermId>,
    ) -> Result<Option<u32>, Diagnostic> {
        match self {
            Table::Delimited(rows) => rows.next_row(terms, row),
            Table::Json(rows) => rows.next_row(terms, row),
        }
    }
}

/// What is wrong with a row, and what to do about it.
struct Problem(String, &'static str);

impl Problem {
    fn at(self, source: &Source, offset: usize) -> Diagnostic {
        source.error(offset, self.0).with_hint(self.1)
    }
}
