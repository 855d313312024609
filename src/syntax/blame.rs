//! From where a reader fails to where the author probably slipped.
//!
//! A missing `"` or `)` is noticed far below its line, often at the end of the file, so the text
//! is scanned again for the first thing that looks like the cause.

use super::token::{self, Failure, Fault, Token};
use super::{Diagnostic, Source};

pub(super) fn diagnose(source: &Source, (fault, offset): Failure) -> Diagnostic {
    let end = if fault == Fault::UnclosedForm { source.text.len() } else { offset };
    if let Some(diagnostic) = runaway_string(source, end) {
        return diagnostic;
    }
    let (message, hint) = match fault {
        Fault::UnclosedForm => return unclosed_form(source, offset),
        Fault::UnclosedString => return unclosed_string(source, offset),
        Fault::Number(error) => {
            let hint = "to use it as a name, write it between bars: `|1/0|`";
            return source.error(offset, error.to_string()).with_hint(hint);
        }
        Fault::TooDeep(limit) => {
            let message = format!("lists nest deeper than the nesting limit of {limit}");
            return source
                .error(offset, message)
                .with_hint("the option `max-nesting` raises the limit");
        }
        Fault::ExtraClose => return extra_close(source, offset),
        Fault::Comma => (
            "a comma outside a string",
            "separate arguments with spaces; a name with a comma goes between bars: `|a,b|`",
        ),
        Fault::UnclosedBars => ("this `|` is never closed", "add the closing `|`, or write `\\|`"),
        Fault::UnclosedComment => ("this comment is never closed", "end it with `|#`"),
        Fault::Dangling => {
            ("nothing follows this prefix", "add the form it applies to, or remove it")
        }
        Fault::Control => (
            "a control character outside a string",
            "this may not be a text file; save it as UTF-8",
        ),
    };
    source.error(offset, message).with_hint(hint)
}

/// The tokens from `at` to the end or the first fault.
fn tokens(text: &str, mut at: usize) -> impl Iterator<Item = (Token, usize, usize)> {
    std::iter::from_fn(move || {
        let found = token::next(text, at).ok().filter(|found| found.0 != Token::End)?;
        at = found.2;
        Some(found)
    })
}

fn first_line(text: &str) -> &str {
    text.split(['\r', '\n']).next().unwrap_or(text)
}

/// Whether a line of a string ends as a form does, and a later one starts as a form does.
pub(crate) fn spans_forms(string: &str) -> bool {
    let mut lines = string.split(['\r', '\n']).map(str::trim);
    lines.any(|line| line.ends_with(')')) && lines.any(|line| line.starts_with('('))
}

/// The first string before `limit` that has swallowed other forms, and so was closed by the quote
/// that was meant to open the next string.
fn runaway_string(source: &Source, limit: usize) -> Option<Diagnostic> {
    let text = source.text.as_str();
    let (_, start, _) =
        tokens(text, 0).take_while(|t| t.1 < limit).find(|&(token, start, end)| {
            let string = &text[start..end];
            let ends_well = || text[end..].starts_with(|c: char| c == ')' || c.is_whitespace());
            token == Token::String && spans_forms(string) && !ends_well()
        })?;
    Some(unclosed_string(source, start))
}

fn unclosed_string(source: &Source, start: usize) -> Diagnostic {
    const CURLY: [char; 3] = ['“', '”', '„'];
    let (_, line_start) = source.line_at(start);
    let line = first_line(&source.text[line_start..]);
    if let Some(curly) = line.find(CURLY) {
        let message = "a curly quote at one end of this string, and a straight one at the other";
        return source.error(line_start + curly, message).with_hint("use `\"` at both ends");
    }
    let hint = "add the closing `\"`; a quote inside a string is written `\\\"`";
    source.error(start, "this string is never closed").with_hint(hint)
}

/// A form that ends too early leaves its indented lines outside any list.
fn extra_close(source: &Source, offset: usize) -> Diagnostic {
    let (mut depth, mut last_close, mut suspect) = (0usize, None, None);
    for (token, at, _) in tokens(&source.text, 0).take_while(|found| found.1 < offset) {
        if depth == 0 {
            let is_indented = at > source.line_at(at).1;
            suspect = suspect.or(last_close).filter(|_| is_indented);
        }
        match token {
            Token::Open => depth += 1,
            Token::Close => (depth, last_close) = (depth.saturating_sub(1), Some(at)),
            _ => {}
        }
    }
    let hint = match suspect.map(|at| source.line_at(at).0) {
        Some(line) => format!("remove it, or a `)` at or above line {line}, where the form ends"),
        None => "remove it, or the `)` above that ends the form too early".to_owned(),
    };
    source.error(offset, "this `)` closes nothing").with_hint(hint)
}

fn unclosed_form(source: &Source, start: usize) -> Diagnostic {
    let text = source.text.as_str();
    // Open lists, each with its offset and the indentation of its line.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut previous, mut indent, mut suspect) = (start, 0, None);
    for (token, at, end) in tokens(text, start) {
        if at == start || text[previous..at].contains(['\r', '\n']) {
            indent = at - source.line_at(at).1;
            // A line that is indented no further than an open list was not meant to be in it.
            let outdented = open.last().filter(|list| token == Token::Open && indent <= list.1);
            suspect = suspect.or(outdented.map(|list| list.0));
        }
        match token {
            Token::Open => open.push((at, indent)),
            Token::Close => drop(open.pop()),
            _ if suspect.is_none()
                && text[end..].starts_with(';')
                && first_line(&text[end..]).contains(')') =>
            {
                let hint = "a name with a `;` goes between bars: `|a;b|`";
                let message = "this `;` starts a comment, which hides the `)` after it";
                return source.error(end, message).with_hint(hint);
            }
            _ => {}
        }
        previous = end;
    }
    let hint = match suspect.filter(|&at| at != start).map(|at| (at, source.line_at(at))) {
        Some((at, (line, line_start))) => {
            let column = text[line_start..at].chars().count() + 1;
            format!("by the indentation, the list at line {line}, column {column} lacks its `)`")
        }
        None => "add the missing `)`".to_owned(),
    };
    source.error(start, "this form is never closed").with_hint(hint)
}
