//! The text of a cell as a term.

use super::Problem;
use crate::syntax::{Source, read_term};
use crate::term::{Number, TermId, Terms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    /// A number if it is plainly one, and otherwise text.
    Any,
    Name,
    String,
    Number,
    /// KRF.
    Term,
}

#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub decimal_comma: Option<bool>,
    /// Semicolons between cells are the sign of a locale with decimal commas.
    pub has_semicolons: bool,
    pub nesting: usize,
}

impl Cells {
    pub fn read(self, cell: &str, kind: Type, terms: &mut Terms) -> Result<TermId, Problem> {
        match kind {
            Type::Name => Ok(terms.symbol(cell)),
            Type::String => Ok(terms.string(cell)),
            _ if cell.is_empty() => Ok(terms.string(cell)),
            Type::Term => read_term(&Source::new("", cell), self.nesting.saturating_sub(1), terms)
                .map_err(|error| Problem(error.message, "a `:term` column holds KRF")),
            Type::Any => Ok(match self.number(cell, plain_number)? {
                Some(number) => terms.number(number),
                None => text(cell, terms),
            }),
            Type::Number => match self.number(cell, |cell| Number::parse(cell)?.ok())? {
                Some(number) => Ok(terms.number(number)),
                None => Err(Problem(
                    format!("`{cell}` is not a number"),
                    "correct the cell, or drop `:number` from its column",
                )),
            },
        }
    }

    #[inline]
    fn number(
        self,
        cell: &str,
        parse: impl Fn(&str) -> Option<Number>,
    ) -> Result<Option<Number>, Problem> {
        if !cell.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.')) {
            return Ok(None);
        }
        // Spreadsheets group digits with spaces that do not break, where the comma is the mark.
        if !cell.is_ascii() {
            let spaces = ['\u{a0}', '\u{202f}'].into_iter();
            return Ok(spaces
                .filter_map(|space| ungrouped(cell, ',', space))
                .find_map(|n| parse(&n)));
        }
        if !cell.contains(',') && self.decimal_comma != Some(true) {
            return Ok(parse(cell));
        }
        let read = |mark, group| parse(&ungrouped(cell, mark, group)?);
        match (self.decimal_comma, read(',', '.'), read('.', ',')) {
            (Some(true), number, _) | (Some(false), _, number) => Ok(number),
            (None, None, None) => Ok(None),
            (None, Some(number), None) if self.has_semicolons && !cell.contains('.') => {
                Ok(Some(number))
            }
            _ => Err(Problem(
                format!("the comma in `{cell}` may be a decimal mark, or group thousands"),
                "set the option for the `decimal` mark, or make the column a `:string`",
            )),
        }
    }
}

/// A word is a name; text with spaces, or none at all, is a string.
pub(super) fn text(cell: &str, terms: &mut Terms) -> TermId {
    if cell.is_empty() || cell.contains(char::is_whitespace) {
        terms.string(cell)
    } else {
        terms.symbol(cell)
    }
}

/// The cell with a decimal point and no groups, if its groups are of three digits.
fn ungrouped(cell: &str, mark: char, group: char) -> Option<String> {
    let (whole, fraction) = cell.split_at(cell.find(mark).unwrap_or(cell.len()));
    let mut groups = whole.trim_start_matches('-').split(group);
    let first = groups.next()?;
    let fits = groups.all(|digits| digits.len() == 3 && (1..=3).contains(&first.len()));
    (fits && !fraction.contains(group))
        .then(|| whole.replace(group, "") + &fraction.replace(mark, "."))
}

/// A number, unless the spelling could be that of an id: `007`, `+4712`, `12E3`, `2/4`, `5.`.
#[inline]
pub(super) fn plain_number(cell: &str) -> Option<Number> {
    let digits = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    if matches!(digits, [b'0', b'0'..=b'9', ..] | [b'+', ..] | [.., b'.']) {
        return None;
    }
    let number = Number::parse(cell)?.ok()?;
    let is_plain = digits.iter().all(|&b| b.is_ascii_digit() || b == b'.')
        || cell.contains(['e', 'E']) && digits.iter().any(|b| b".+-".contains(b))
        || number.to_string() == cell;
    is_plain.then_some(number)
}
