//! Answers as a table, as CSV and as KRF.

use std::fmt::{self, Display, Write as _};
use std::io;

use super::Answers;
use crate::term::{Kind, TermId, View};

/// A column is padded to at most this many characters.
const WIDEST: usize = 48;

/// A table with a row for each answer; or `true` or `false`; or, when explained, each answer with
/// its proof.
impl Display for Answers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            let verdict = match (self.is_complete(), self.variables().len()) {
                (true, 0) => "false",
                (true, _) => "no answers",
                (false, 0) if self.stop() == Some(crate::Stop::Undefined) => "undefined",
                (false, _) => "no answers so far",
            };
            writeln!(out, "{verdict}")?;
            return self.why_not().iter().try_for_each(|why_not| write!(out, "\n{why_not}"));
        }
        if self.variables().len() > 0 && self.listing.proofs.is_empty() {
            return self.write_table(out);
        }
        for (index, answer) in self.iter().enumerate() {
            writeln!(out, "{}{answer}", if index > 0 { "\n" } else { "" })?;
            answer.proof().iter().try_for_each(|proof| write!(out, "\n{proof}"))?;
        }
        Ok(())
    }
}

impl Answers {
    fn write_table(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = || std::iter::once(&self.listing.variables[..]).chain(self.listing.rows.iter());
        let mut cell = String::new();
        let mut widths = vec![0; self.variables().len() - 1];
        for (width, &value) in rows().flat_map(|row| row.iter().enumerate().take(row.len() - 1)) {
            cell.clear();
            write!(cell, "{}", self.terms.show(value))?;
            widths[width] = widths[width].max(cell.chars().count().min(WIDEST));
        }
        for row in rows() {
            for (&value, width) in row.iter().zip(&widths) {
                cell.clear();
                write!(cell, "{}", self.terms.show(value))?;
                write!(out, "{cell:width$}  ")?;
            }
            writeln!(out, "{}", self.terms.show(row[row.len() - 1]))?;
        }
        Ok(())
    }

    /// Writes a header and a record for each answer.
    ///
    /// Names and strings are written as their own characters, and other terms as KRF. Text that a
    /// spreadsheet would run as a formula gets a leading `'`.
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        // `csv` would wrap an error of the output, and hide a closed pipe from the caller.
        let unwrap = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        if self.variables().len() == 0 {
            let verdict =
                if self.is_empty() && !self.is_complete() { None } else { Some(!self.is_empty()) };
            writer.write_record(["holds"]).map_err(unwrap)?;
            verdict
                .iter()
                .try_for_each(|holds| writer.write_record([holds.to_string()]))
                .map_err(unwrap)?;
            return writer.flush();
        }
        let header = self.variables().map(|name| as_text(&name[1..]));
        writer.write_record(header).map_err(unwrap)?;
        for row in self.listing.rows.iter() {
            let cells = row.iter().map(|&value| match self.terms.view(value) {
                View::Symbol(text) | View::String(text) | View::Variable(text) => as_text(text),
                _ => self.terms.show(value).to_string(),
            });
            writer.write_record(cells).map_err(unwrap)?;
        }
        writer.flush()
    }

    /// Writes the goal with each answer filled in, one formula a line, as a file that loads again.
    pub fn write_krf(&self, mut out: impl io::Write) -> io::Result<()> {
        for row in self.listing.rows.iter() {
            writeln!(
                out,
                "{}",
                fmt::from_fn(|out| self.write_instance(out, self.listing.goal, row))
            )?;
        }
        Ok(())
    }

    fn write_instance(
        &self,
        out: &mut fmt::Formatter<'_>,
        term: TermId,
        row: &[TermId],
    ) -> fmt::Result {
        if term.kind() != Kind::Compound {
            let at = self.listing.variables.iter().position(|&variable| variable == term);
            return write!(out, "{:#}", self.terms.show(at.map_or(term, |at| row[at])));
        }
        crate::term::write_list(out, self.terms.elements(term), |out, &element| {
            self.write_instance(out, element, row)
        })
    }
}

pub(super) fn as_text(text: &str) -> String {
    let guard = if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{text}")
}
