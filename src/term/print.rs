//! Terms as KRF text that reads back as the same terms.

use std::fmt::{self, Display, Formatter, Write};

use super::{Number, TermId, Terms, View, deep};

/// Whether a name written without bars stops at this character.
#[inline]
pub(crate) fn ends_name(c: char) -> bool {
    matches!(c, '(' | ')' | '"' | ';' | ',' | '\u{feff}') || c.is_whitespace() || c.is_control()
}

impl Terms {
    /// The term as KRF. With `{:#}` it is also spelled so that Common Lisp reads the same term.
    pub fn show(&self, id: TermId) -> impl Display {
        fmt::from_fn(move |out| self.write(out, id))
    }

    /// The list of these elements as KRF.
    pub fn show_list(&self, elements: &[TermId]) -> impl Display {
        fmt::from_fn(move |out| write_list(out, elements, |out, &id| self.write(out, id)))
    }

    /// The index of the `.` of a dotted list.
    pub fn find_dot(&self, elements: &[TermId]) -> Option<usize> {
        let index = elements.len().checked_sub(2).filter(|&index| index > 0)?;
        (self.as_symbol(elements[index]) == Some(".")).then_some(index)
    }

    fn write(&self, out: &mut Formatter<'_>, id: TermId) -> fmt::Result {
        match self.view(id) {
            View::Symbol(name) => write_symbol(out, name),
            View::Variable(name) => write_variable(out, name),
            View::String(text) => write_quoted(out, '"', text),
            View::Number(number) if out.alternate() && !number.is_exact() => {
                write_lisp_float(out, number.to_f64())
            }
            View::Number(number) => write!(out, "{number}"),
            View::Compound(elements) => write_list(out, elements, |out, element| {
                match out.alternate() && elements.element_offset(element) == self.find_dot(elements)
                {
                    true => out.write_char('.'),
                    false => self.write(out, *element),
                }
            }),
            View::Slot(index) => write!(out, "?_{index}"),
        }
    }
}

pub(crate) fn write_list<T>(
    out: &mut Formatter<'_>,
    elements: &[T],
    write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    out.write_char('(')?;
    for (index, element) in elements.iter().enumerate() {
        if index > 0 {
            out.write_char(' ')?;
        }
        deep(|| write(out, element))?;
    }
    out.write_char(')')
}

/// Lisp reads a float as single precision unless its exponent is marked with `d`.
fn write_lisp_float(out: &mut Formatter<'_>, value: f64) -> fmt::Result {
    let (text, single) = (format!("{value:?}"), value as f32);
    if (single.is_normal() || value == 0.0) && single.to_string().parse() == Ok(value) {
        return out.write_str(&text);
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    write!(out, "{mantissa}d{exponent}")
}

/// To Lisp, a colon marks a package, and a quote ends a name.
fn needs_bars(out: &Formatter<'_>, name: &str) -> bool {
    let is_special =
        |c| matches!(c, '|' | '\\') || out.alternate() && matches!(c, ':' | '\'' | '`');
    name.contains(|c| ends_name(c) || is_special(c))
}

pub(super) fn write_symbol(out: &mut Formatter<'_>, name: &str) -> fmt::Result {
    let misread = name.is_empty()
        || name == "."
        || name.starts_with(['?', '@', '#', '\'', '`'])
        || name.contains("::")
        || Number::parse(name).is_some();
    let unprefixed = name.strip_prefix(':').filter(|rest| !rest.is_empty()).unwrap_or(name);
    let is_all_dots = out.alternate() && name.bytes().all(|byte| byte == b'.');
    if misread || is_all_dots || needs_bars(out, unprefixed) {
        write_quoted(out, '|', name)
    } else {
        out.write_str(name)
    }
}

pub(super) fn write_variable(out: &mut Formatter<'_>, name: &str) -> fmt::Result {
    let (sigil, rest) = name.split_at(usize::from(name.starts_with(['?', '@'])));
    out.write_str(if sigil.is_empty() { "?" } else { sigil })?;
    if rest.is_empty() || needs_bars(out, rest) {
        return write_quoted(out, '|', rest);
    }
    out.write_str(rest)
}

pub(super) fn write_quoted(out: &mut Formatter<'_>, quote: char, text: &str) -> fmt::Result {
    out.write_char(quote)?;
    for c in text.chars() {
        // A bare carriage return would read back as a line end.
        if c == quote || matches!(c, '\\' | '\r') {
            out.write_char('\\')?;
        }
        out.write_char(c)?;
    }
    out.write_char(quote)
}
