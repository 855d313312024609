//! Reading a word list from a table.

use std::collections::BTreeSet;
use std::path::Path;

use super::sheet::{Sheet, WORD};
use crate::kb::{Error, LoadOptions};
use crate::syntax::{Diagnostic, Source};
use crate::tutor::{CompleteOptions, WordList};

const FORM: &[&str] = &["form", "inflection", "solution", "answer", "inessive", "genitive"];
const CLASS: &[&str] = &["class", "type", "group"];
/// What stands in place of a form that is not known.
const MISSING: [&str; 4] = ["", "-", "–", "—"];

/// How to read a word list.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WordListOptions {
    /// Keeps only the rows with this in their `class` or `type` column, or else their third.
    pub class: Option<String>,
    /// The encoding and layout. Any `table.columns` are those of the word, the form and the class.
    pub load: LoadOptions,
    /// The limits on words and search.
    pub limits: CompleteOptions,
}

impl WordList {
    /// Reads a table whose columns are called `word` and `form`, or else are its first two. Rows
    /// whose form is empty or a dash are left out. Gives the reader's warnings too.
    pub fn read(
        path: impl AsRef<Path>,
        options: &WordListOptions,
    ) -> Result<(WordList, Vec<Diagnostic>), Error> {
        from_sheet(Sheet::read(path.as_ref(), &options.load)?, options)
    }

    /// The model-written list of Finnish inessives that comes with Analogos, or one class of it:
    /// `2`, `38`, `41` or `48`.
    pub fn shipped(class: Option<&str>) -> Result<WordList, Error> {
        let source = Source::new("<inessive.csv>", include_str!("../../../kb/words/inessive.csv"));
        let options = WordListOptions { class: class.map(str::to_owned), ..<_>::default() };
        Ok(from_sheet(Sheet::new(source, &options.load.table), &options)?.0)
    }
}

fn from_sheet(
    mut sheet: Sheet,
    options: &WordListOptions,
) -> Result<(WordList, Vec<Diagnostic>), Error> {
    let column = |(at, names): (usize, &[&str])| {
        let given = sheet.options.columns.get(at).cloned();
        given.or_else(|| sheet.column(names)).unwrap_or_else(|| (at + 1).to_string())
    };
    let wanted = [WORD, FORM, CLASS].into_iter().take(2 + usize::from(options.class.is_some()));
    let columns: Vec<_> = wanted.enumerate().map(column).collect();
    let mut rows = sheet.rows(&columns)?;
    rows.retain(|(_, cells)| !MISSING.contains(&cells[1].as_str()));
    if rows.is_empty() {
        return Err(sheet.error(0, "the list has no word with a form").into());
    }
    let is_number = |cell: &String| cell.parse::<f64>().is_ok();
    let is_numbered = |at: usize| rows.iter().all(|(_, cells)| is_number(&cells[at]));
    if is_numbered(0) || is_numbered(1) || rows.iter().all(|(_, cells)| cells[0] == cells[1]) {
        let message = format!(
            "the columns {} and {} do not hold words and their forms",
            columns[0], columns[1]
        );
        let hint = "call them `word` and `form`, or choose them with `--columns`";
        return Err(sheet.error(0, message).with_hint(hint).into());
    }
    if let Some(class) = &options.class {
        let classes: BTreeSet<_> = rows.iter().map(|(_, cells)| cells[2].clone()).collect();
        if !classes.contains(class) {
            let some = Vec::from_iter(classes.into_iter().take(60)).join(", ");
            return Err(sheet
                .error(0, format!("no word is of class `{class}`; the classes are {some}"))
                .into());
        }
        rows.retain(|(_, cells)| cells[2] == *class);
    }
    for (line, cells) in &rows {
        for (what, word) in ["the word", "the form"].into_iter().zip(cells) {
            options
                .limits
                .letters_of(what, word)
                .map_err(|error| sheet.error(*line, error.to_string()))?;
        }
    }
    let pairs = rows.iter().map(|(_, cells)| (cells[0].as_str(), cells[1].as_str()));
    Ok((WordList::with_options(pairs, options.limits)?, sheet.warnings))
}
