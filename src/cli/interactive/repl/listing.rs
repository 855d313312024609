//! The vocabulary as text.

use std::io::{self, Write};

use analogos::{Listed, NameEntry, PredicateEntry, Vocabulary};

pub fn write_vocabulary(out: &mut impl Write, known: &Vocabulary) -> io::Result<()> {
    let Vocabulary { predicates, collections, microtheories, libraries, .. } = known;
    if predicates.total + collections.total + microtheories.total + libraries.total == 0 {
        return writeln!(out, "no such predicate, collection, microtheory or library");
    }
    write_list(out, "Predicates", predicates, |entry| {
        let PredicateEntry { name, arity, facts, rules, comment, .. } = entry;
        (format!("{name}/{arity}  facts: {facts}, rules: {rules}"), comment)
    })?;
    let lists = [
        ("Collections", collections, "instances"),
        ("Microtheories", microtheories, "statements"),
        ("Case libraries", libraries, "cases"),
    ];
    lists.into_iter().try_for_each(|(title, list, unit)| {
        write_list(out, title, list, |NameEntry { name, count, comment, .. }| {
            (format!("{name}  {unit}: {count}"), comment)
        })
    })
}

fn write_list<T>(
    out: &mut impl Write,
    title: &str,
    Listed { total, entries, .. }: &Listed<T>,
    line: impl Fn(&T) -> (String, &Option<String>),
) -> io::Result<()> {
    match entries.len() {
        _ if *total == 0 => {}
        shown if shown < *total => writeln!(out, "{title} (the {shown} most used of {total})")?,
        _ => writeln!(out, "{title}")?,
    }
    for (line, comment) in entries.iter().map(line) {
        match comment.as_ref().and_then(|comment| comment.lines().next()) {
            Some(comment) => writeln!(out, "  {line}  ; {comment}")?,
            None => writeln!(out, "  {line}")?,
        }
    }
    Ok(())
}
