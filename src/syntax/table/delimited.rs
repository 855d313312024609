//! CSV and TSV, as spreadsheets save them and people type them.

use csv::StringRecord;

use super::cell::{Cells, plain_number};
use super::columns::{Column, choose};
use super::{Problem, TableFormat, TableOptions};
use crate::syntax::source::line_ends;
use crate::syntax::{Diagnostic, Source};
use crate::term::{TermId, Terms};

/// How many records decide the separator, the titles and the header.
const SAMPLE: usize = 50;

pub(crate) struct Rows<'a> {
    records: Records<'a>,
    columns: Vec<Column>,
    width: usize,
    cells: Cells,
    /// A known offset and its line.
    counted: (usize, u32),
}

/// The records that are not blank.
struct Records<'a> {
    source: &'a Source,
    reader: csv::Reader<&'a [u8]>,
    current: StringRecord,
}

/// The first records, each with its offset.
type Sample = Vec<(usize, Vec<String>)>;

impl<'a> Records<'a> {
    fn new(source: &'a Source, separator: u8) -> Records<'a> {
        let mut format = csv::ReaderBuilder::new();
        format.has_headers(false).flexible(true).delimiter(separator);
        Records {
            source,
            reader: format.from_reader(source.text.as_bytes()),
            current: <_>::default(),
        }
    }

    /// Moves to the next record, and gives its offset.
    fn advance(&mut self) -> Result<Option<usize>, Diagnostic> {
        loop {
            let from = self.reader.position().byte() as usize;
            let read = self.reader.read_record(&mut self.current);
            if !read.map_err(|error| self.source.error(from, error.to_string()))? {
                return Ok(None);
            }
            let raw = &self.source.text[from..self.reader.position().byte() as usize];
            let start = from + raw.len() - raw.trim_start_matches(['\r', '\n']).len();
            if self.current.as_slice().contains(['\r', '\n']) && !self.quotes_are_paired(raw) {
                let hint = "add the closing `\"`; a quote within a quoted cell is written `\"\"`";
                let message = "a quoted cell of this row is never closed";
                return Err(self.source.error(start, message).with_hint(hint));
            }
            if !self.current.as_slice().trim_start().is_empty() {
                return Ok(Some(start));
            }
        }
    }

    /// Whether each cell that spans lines stands in `raw` as a writer would have quoted it.
    fn quotes_are_paired(&self, raw: &str) -> bool {
        let mut long = self.current.iter().filter(|cell| cell.contains(['\r', '\n']));
        long.all(|cell| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\""))))
    }

    fn sample(mut self) -> Sample {
        let next = || {
            let start = self.advance().ok()??;
            Some((start, self.current.iter().map(|cell| cell.trim().to_owned()).collect()))
        };
        std::iter::from_fn(next).take(SAMPLE).collect()
    }
}

/// The separator that splits most of the first records; the format's own wins a tie.
fn find_separator(source: &Source, own: u8) -> u8 {
    let split = |&separator: &u8| {
        let sample = Records::new(source, separator).sample();
        let split = sample.iter().filter(|(_, cells)| cells.len() > 1).count();
        // Another separator must split nearly all, or it is just a character within some cells.
        if separator == own || split > 1 && 2 * split > sample.len() { split } else { 0 }
    };
    [b'|', b',', b';', b'\t', own].into_iter().max_by_key(split).unwrap_or(own)
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// How many records at the top have one cell, above a table of several columns.
fn titles(sample: &Sample, options: &TableOptions) -> usize {
    let Some(first) = sample.iter().position(|(_, cells)| filled(cells) > 1) else { return 0 };
    let is_title = |(_, cells): &(_, Vec<String>)| !cells[0].is_empty();
    if options.header == Some(false) {
        return 0;
    }
    sample[..first].iter().take_while(|record| is_title(record)).count()
}

/// A cell of the first record that shows it to be data: a number, a value that comes again, or
/// one that differs only in its digits from the cell below, as ids do.
fn sign_of_data(sample: &[(usize, Vec<String>)]) -> Option<&String> {
    let ((_, first), rest) = sample.split_first()?;
    let rest = rest.iter().map(|(_, cells)| cells).filter(|cells| *cells != first);
    let stem = |cell: &str| cell.replace(char::is_numeric, "");
    let recurs = |cell: &String| rest.clone().any(|cells| cells.contains(cell));
    let is_id = |at: usize, cell: &str| {
        let mut below = rest.clone().filter_map(|cells| cells.get(at));
        cell.contains(char::is_numeric) && below.any(|other| stem(other) == stem(cell))
    };
    let is_data = |&(at, cell): &(usize, &String)| {
        plain_number(cell).is_some() || recurs(cell) || is_id(at, cell)
    };
    first
        .iter()
        .enumerate()
        .filter(|(_, cell)| !cell.is_empty())
        .find(is_data)
        .map(|(_, cell)| cell)
}

/// Whether each cell of the first record starts as some cell below it does, in kind and in case,
/// so that nothing shows it to be a header.
fn is_like_the_rest(sample: &[(usize, Vec<String>)]) -> bool {
    let style = |cell: &String| cell.chars().next().map(|c| (c.is_alphabetic(), c.is_uppercase()));
    sample.split_first().is_some_and(|((_, first), rest)| {
        let is_like = |(at, cell)| {
            rest.is_empty()
                || rest.iter().any(|(_, cells)| cells.get(at).map(style) == Some(style(cell)))
        };
        first.iter().enumerate().all(is_like)
    })
}

impl<'a> Rows<'a> {
    pub(super) fn open(
        source: &'a Source,
        format: TableFormat,
        options: &TableOptions,
        nesting: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Rows<'a>, Diagnostic> {
        let separator = match options.separator {
            Some(separator) if separator.is_ascii() => separator as u8,
            Some(_) => return Err(source.error(0, "the separator must be an ASCII character")),
            None => find_separator(source, if format == TableFormat::Tsv { b'\t' } else { b',' }),
        };
        let sample = Records::new(source, separator).sample();
        let (titles, sample) = sample.split_at(titles(&sample, options));
        for (start, _) in titles {
            warnings.push(source.warning(*start, "this row is taken for a title, and left out"));
        }
        let (start, names) = sample.first().cloned().unwrap_or_default();
        check_layout(sample, format, options).map_err(|problem| problem.at(source, start))?;
        let is_named = options.columns.iter().any(|column| !column.starts_with(char::is_numeric));
        if options.header.is_none() && !is_named && is_like_the_rest(sample) {
            let warning =
                source.warning(start, "this row is taken for the header, but could be data");
            warnings.push(warning.with_hint("set the option `header` to no to load it, or to yes"));
        }
        let has_header = options.header != Some(false);
        warnings.extend(doubtful_rows(source, &sample[sample.len().min(has_header.into())..]));
        let unnamed = names.iter().rev().take_while(|name| has_header && name.is_empty()).count();
        let names = &names[..names.len() - unnamed];
        let columns = match choose(&options.columns, names) {
            Err(problem) if !sample.is_empty() => return Err(problem.at(source, start)),
            chosen => chosen.unwrap_or_default(),
        };
        let mut records = Records::new(source, separator);
        for _ in 0..titles.len() + usize::from(has_header) {
            records.advance()?;
        }
        let (decimal_comma, has_semicolons) = (options.decimal_comma, separator == b';');
        let cells = Cells { decimal_comma, has_semicolons, nesting };
        Ok(Rows { records, columns, width: names.len(), cells, counted: (0, 1) })
    }

    pub(super) fn next_row(
        &mut self,
        terms: &mut Terms,
        row: &mut Vec<TermId>,
    ) -> Result<Option<u32>, Diagnostic> {
        let Some(start) = self.records.advance()? else { return Ok(None) };
        let source = self.records.source;
        self.read_cells(terms, row).map_err(|problem| problem.at(source, start))?;
        let ends = line_ends(source.text.as_bytes(), self.counted.0..start).count();
        self.counted = (start, self.counted.1.saturating_add(ends as u32));
        Ok(Some(self.counted.1))
    }

    fn read_cells(&self, terms: &mut Terms, row: &mut Vec<TermId>) -> Result<(), Problem> {
        let (record, width) = (&self.records.current, self.width);
        let found = record.len();
        if found < width || found > width && record.iter().skip(width).any(|c| !c.trim().is_empty())
        {
            let hint = match found < width {
                true => "write a separator between all cells, even empty ones; spaces are not tabs",
                false => "put a cell that holds the separator between double quotes",
            };
            return Err(Problem(
                format!("the table has {width} columns, and this row {found}"),
                hint,
            ));
        }
        for &(at, kind) in &self.columns {
            let cell = unguarded(record[at].trim());
            row.push(match cell.contains('\r') {
                true => self.cells.read(&cell.replace("\r\n", "\n"), kind, terms)?,
                false => self.cells.read(cell, kind, terms)?,
            });
        }
        Ok(())
    }
}

/// Warns of a first row with text above numbers, and of a last row that starts with `Total`.
fn doubtful_rows(
    source: &Source,
    data: &[(usize, Vec<String>)],
) -> impl Iterator<Item = Diagnostic> {
    let heading = data.split_first().filter(|((_, first), rest)| {
        let is_number = |cell: &String| cell.trim_start_matches('-').starts_with(char::is_numeric);
        let has_numbers = |at| rest.iter().all(|(_, cells)| cells.get(at).is_some_and(is_number));
        let mut cells = first.iter().enumerate();
        rest.len() > 1
            && !first.iter().any(is_number)
            && cells.any(|(at, cell)| !cell.is_empty() && has_numbers(at))
    });
    let last = source.text.trim_end().rfind(['\r', '\n']).map(|end| end + 1);
    let total = last.filter(|&start| {
        let label = source.text[start..].split([',', ';', '\t', '|']).next().unwrap_or_default();
        label.trim_matches(['"', ' ', ':']).eq_ignore_ascii_case("total")
    });
    let rows =
        [(heading.map(|(first, _)| first.0), "units or a second header"), (total, "a total")];
    rows.into_iter().filter_map(|(start, what)| {
        let warning = source.warning(start?, format!("this row is loaded, but looks like {what}"));
        Some(warning.with_hint("delete the row if it is not data"))
    })
}

/// Refuses a table whose first rows would be misread without an option.
fn check_layout(
    sample: &[(usize, Vec<String>)],
    format: TableFormat,
    options: &TableOptions,
) -> Result<(), Problem> {
    let is_spaced = |(_, cells): &(_, Vec<String>)| cells.len() == 1 && cells[0].contains(' ');
    let may_be_spaced = format == TableFormat::Tsv && options.separator.is_none();
    if may_be_spaced && !sample.is_empty() && sample.iter().all(is_spaced) {
        let hint = "put tabs between the cells, or set the option `separator` to a space or a tab";
        return Err(Problem("this table has spaces in place of tabs".to_owned(), hint));
    }
    match sign_of_data(sample).filter(|_| options.header.is_none()) {
        Some(cell) => Err(Problem(
            format!("the first row should name the columns, but `{cell}` looks like data"),
            "set the option `header` to no if this row is data, or to yes if it is not",
        )),
        None => Ok(()),
    }
}

/// Drops the `'` that keeps a spreadsheet from running a cell as a formula.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}
