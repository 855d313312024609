//! Which columns become arguments.

use super::Problem;
use super::cell::Type;

/// A column's position, from 0, and how its cells are read.
pub(super) type Column = (usize, Type);

pub(super) fn same_name(a: &str, b: &str) -> bool {
    a == b || a.trim().to_lowercase() == b.trim().to_lowercase()
}

/// Splits `age:number` into the name and the type.
pub(super) fn typed(choice: &str) -> (&str, Type) {
    match choice.trim().rsplit_once(':') {
        Some((name, "name")) => (name, Type::Name),
        Some((name, "string")) => (name, Type::String),
        Some((name, "number")) => (name, Type::Number),
        Some((name, "term")) => (name, Type::Term),
        _ => (choice.trim(), Type::Any),
    }
}

pub(super) fn choose(choices: &[String], names: &[String]) -> Result<Vec<Column>, Problem> {
    if choices.is_empty() {
        return Ok((0..names.len()).map(|at| (at, Type::Any)).collect());
    }
    let find = |(name, kind): (&str, Type)| {
        let exact = names.iter().position(|other| other == name);
        let named = exact.or_else(|| names.iter().position(|other| same_name(other, name)));
        let numbered = name.parse::<usize>().ok().filter(|n| (1..=names.len()).contains(n));
        named.or(numbered.map(|n| n - 1)).map(|at| (at, kind)).ok_or_else(|| {
            let message = format!("no column `{name}`; the columns are {}", names.join(", "));
            Problem(
                message,
                "the option `columns` takes names or numbers from 1, as in `id:name,3`",
            )
        })
    };
    choices.iter().map(|choice| find(typed(choice))).collect()
}
