//! Functions of text.

use super::{ANY, Application, Function, members};
use crate::deduce::Flow;
use crate::term::{TermId, Terms, View};

/// A string's or symbol's own characters, and any other term as KRF.
pub(in crate::deduce) fn text(terms: &Terms, term: TermId) -> String {
    match terms.view(term) {
        View::String(text) | View::Symbol(text) => text.to_owned(),
        _ => terms.show(term).to_string(),
    }
}

pub(super) fn all() -> Vec<(&'static str, Function)> {
    vec![
        ("StringFn", Function::new(ANY, concatenate)),
        ("ConcatenateStringsFn", Function::new(ANY, concatenate)),
        ("StringLengthFn", unary(|terms, text| terms.integer(text.chars().count() as i64))),
        ("UpperCaseFn", unary(|terms, text| terms.string(&text.to_uppercase()))),
        ("LowerCaseFn", unary(|terms, text| terms.string(&text.to_lowercase()))),
        ("SymbolFn", unary(Terms::symbol)),
    ]
}

pub(super) fn list_functions() -> Vec<(&'static str, Function)> {
    let concatenate_symbols = |f: &mut Application<'_, '_>| {
        let joined = concatenate(f).map(|joined| text(&f.session.terms, joined))?;
        Ok(f.terms().symbol(&joined))
    };
    let are_equal = |f: &mut Application<'_, '_>| {
        let [a, b] = [0, 1].map(|index| text(&f.session.terms, f.arguments[index]));
        Application::truth(a.to_lowercase() == b.to_lowercase())
    };
    vec![
        ("SymbolConcatenateFn", Function::new(ANY, concatenate_symbols)),
        ("StringEqualFn", Function::new(2..=2, are_equal)),
        ("StringCapitalizeFn", unary(|terms, text| terms.string(&capitalize_words(text)))),
        ("StringPluralFn", unary(|terms, text| terms.string(&pluralize(text)))),
        (
            "trimTokenizationFn",
            unary(|terms, text| terms.string(text.trim_end_matches(|c: char| c.is_ascii_digit()))),
        ),
    ]
}

fn unary(body: fn(&mut Terms, &str) -> TermId) -> Function {
    Function::new(1..=1, move |f| {
        let text = text(&f.session.terms, f.arguments[0]);
        Ok(body(f.terms(), &text))
    })
}

/// As Lisp's `string-capitalize`: a word is a run of letters and digits.
fn capitalize_words(text: &str) -> String {
    let capitalize = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + &rest.to_lowercase()
    };
    text.split_inclusive(|c: char| !c.is_alphanumeric()).map(capitalize).collect()
}

/// The regular English plural.
fn pluralize(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.is_empty() && !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => {
            format!("{stem}ies")
        }
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|ending| noun.ends_with(ending)) => {
            format!("{noun}es")
        }
        _ => format!("{noun}s"),
    }
}

/// Joins the arguments, or the members of a list that is the only one.
fn concatenate(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let terms = &f.session.terms;
    let parts = match f.arguments {
        [only] => members(terms, *only).unwrap_or(f.arguments),
        several => several,
    };
    let mut joined = String::new();
    for &part in parts {
        joined += &text(terms, part);
        // The table takes a copy of its own.
        f.session.budget.check(f.session.bytes() + 2 * joined.len())?;
    }
    Ok(f.terms().string(&joined))
}
