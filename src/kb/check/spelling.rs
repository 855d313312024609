//! Typos that still parse: quotes, and misplaced parentheses.

use super::findings::{Finding, Location};
use crate::syntax::{Form, spans_forms};
use crate::term::deep;

/// The first typo in a list.
pub(super) fn find_typo(list: Form<'_>) -> Option<Finding> {
    list.elements().enumerate().find_map(|(index, part)| match part.spelling() {
        Some(spelling) => check_atom(part, spelling, index == 0),
        None => deep(|| find_typo(part)),
    })
}

#[inline]
fn check_atom(atom: Form<'_>, spelling: &str, is_operator: bool) -> Option<Finding> {
    let rest = atom.following_text();
    let is_string = spelling.starts_with('"');
    let lacks_separator = || rest.starts_with(|c: char| !c.is_whitespace() && !"();".contains(c));
    let (kind, message, hint) =
        if is_string && (lacks_separator() || ends_in_form(spelling)) && spans_forms(spelling) {
            (
                "runaway-string",
                format!("the string {}… runs over the forms below it", abbreviate(spelling)),
                "add its closing `\"`, and look for a second lost quote where it ends",
            )
        } else if is_string && lacks_separator() {
            let start = abbreviate(spelling);
            (
                "inner-quote",
                format!("the string {start} ends at a quote that seems to be inside it"),
                "a quote inside a string is written `\\\"`",
            )
        } else if spelling.starts_with(['“', '”', '„', '‘']) {
            (
                "curly-quote",
                "curly quotes do not make a string, so these words are read as names".to_owned(),
                "use `\"` at both ends",
            )
        } else if rest.starts_with('(')
            && !is_operator
            && spelling.ends_with("Fn")
            && !spelling.starts_with(['?', '@'])
        {
            (
                "call-syntax",
                format!("`{spelling}(...)` is read as a name and then a list"),
                "a function goes inside the parentheses: `(MotherFn Ann)`",
            )
        } else {
            return None;
        };
    let location = Location { form_offset: atom.offset(), node_index: 0 };
    Some(Finding { kind, location, message, hint })
}

/// Whether a string has several lines, and the last opens a form that it does not close.
fn ends_in_form(string: &str) -> bool {
    memchr::memrchr2(b'\r', b'\n', string.as_bytes()).is_some_and(|line_end| {
        let last = string[line_end..].trim_start();
        last.starts_with('(') && last.matches('(').count() > last.matches(')').count()
    })
}

fn abbreviate(string: &str) -> &str {
    let line = string.split(['\r', '\n']).next().unwrap_or_default();
    &line[..line.floor_char_boundary(60)]
}
