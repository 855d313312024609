//! JSON Lines: an object or an array on each line.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::cell::{Cells, Type, text};
use super::columns::{Column, choose, same_name, typed};
use super::{Problem, TableOptions};
use crate::syntax::{Diagnostic, Source};
use crate::term::{Number, TermId, Terms, known};

pub(crate) struct Rows<'a> {
    source: &'a Source,
    lines: Box<dyn Iterator<Item = Line<'a>> + 'a>,
    /// The keys in order of first appearance, or for arrays the positions.
    names: Vec<String>,
    columns: Vec<Column>,
    /// Whether a key that is not among `names` would be lost unasked.
    takes_all: bool,
    cells: Cells,
}

/// A line that is not blank.
struct Line<'a> {
    start: usize,
    /// From 1.
    number: u32,
    text: &'a str,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let ends = memchr::memchr2_iter(b'\r', b'\n', text.as_bytes());
    let ends = ends.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
    let lines = ends.chain([text.len()]).scan((0, 0u32), |(next, number), end| {
        let start = std::mem::replace(next, end);
        *number = number.saturating_add(1);
        Some(Line { start, number: *number, text: &text[start..end] })
    });
    lines.filter(|line| !line.text.trim().is_empty())
}

/// Keys and their values. A map would hash and copy every key of every line.
struct Fields<'a>(Vec<(Cow<'a, str>, Value)>);

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Fields<'a>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or an array")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Fields<'a>, M::Error> {
        #[derive(Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
        while let Some((Key(key), value)) = map.next_entry()? {
            self.0.push((key, value));
        }
        Ok(self)
    }

    fn visit_seq<S: SeqAccess<'a>>(mut self, mut values: S) -> Result<Fields<'a>, S::Error> {
        while let Some(value) = values.next_element()? {
            self.0.push(((self.0.len() + 1).to_string().into(), value));
        }
        Ok(self)
    }
}

fn fields(line: &str) -> Result<Vec<(Cow<'_, str>, Value)>, Problem> {
    const HINT: &str = "write one whole JSON object or array on each line";
    let mut json = serde_json::Deserializer::from_str(line.trim_end());
    match json.deserialize_any(Fields(Vec::new())).and_then(|read| json.end().map(|()| read)) {
        Ok(Fields(fields)) => Ok(fields),
        Err(error) if error.is_data() => {
            Err(Problem("this line is not an object or an array".to_owned(), HINT))
        }
        Err(error) => {
            let why = error.to_string().replace(" at line 1 column", " at byte");
            Err(Problem(format!("this line is not JSON: {why}"), HINT))
        }
    }
}

impl<'a> Rows<'a> {
    pub(super) fn open(
        source: &'a Source,
        options: &TableOptions,
        nesting: usize,
    ) -> Result<Rows<'a>, Diagnostic> {
        let (mut names, mut columns) = (Vec::<String>::new(), Ok(Vec::new()));
        // The first line names the columns; later ones are read only to find a chosen key.
        for Line { start, text, .. } in lines(&source.text) {
            let is_first = names.is_empty();
            for (key, _) in fields(text).map_err(|problem| problem.at(source, start))? {
                if is_first || options.columns.iter().any(|c| same_name(typed(c).0, &key)) {
                    names
                        .extend((!names.iter().any(|name| *name == key)).then(|| key.into_owned()));
                }
            }
            columns = choose(&options.columns, &names);
            if columns.is_ok() {
                break;
            }
        }
        Ok(Rows {
            source,
            lines: Box::new(lines(&source.text)),
            names,
            columns: columns.map_err(|problem| problem.at(source, 0))?,
            takes_all: options.columns.is_empty(),
            cells: Cells { decimal_comma: options.decimal_comma, has_semicolons: false, nesting },
        })
    }

    pub(super) fn next_row(
        &mut self,
        terms: &mut Terms,
        row: &mut Vec<TermId>,
    ) -> Result<Option<u32>, Diagnostic> {
        let Some(Line { start, number, text }) = self.lines.next() else { return Ok(None) };
        self.read_line(text, terms, row).map_err(|problem| problem.at(self.source, start))?;
        Ok(Some(number))
    }

    fn read_line(
        &self,
        line: &str,
        terms: &mut Terms,
        row: &mut Vec<TermId>,
    ) -> Result<(), Problem> {
        let fields = fields(line)?;
        let is_known = |key: &str| {
            self.names.iter().any(|name| name == key)
                || self.names.iter().any(|name| same_name(name, key))
        };
        if let Some((key, _)) = fields.iter().find(|(key, _)| self.takes_all && !is_known(key)) {
            let message = format!("the first line has no field `{key}`");
            return Err(Problem(message, "name the fields to load with the option `columns`"));
        }
        for &(at, kind) in &self.columns {
            let name = &self.names[at];
            // Of a repeated key the last counts, as in most readers of JSON.
            let exact = fields.iter().rfind(|(key, _)| key == name);
            let field = exact.or_else(|| fields.iter().find(|(key, _)| same_name(key, name)));
            row.push(self.term(field.map_or(&Value::Null, |field| &field.1), kind, line, terms)?);
        }
        Ok(())
    }

    fn term(
        &self,
        value: &Value,
        kind: Type,
        line: &str,
        terms: &mut Terms,
    ) -> Result<TermId, Problem> {
        match value {
            Value::Null => Ok(terms.string("")),
            Value::Bool(holds) => Ok(if *holds { known::TRUE } else { known::FALSE }),
            Value::String(cell) if kind == Type::Any => Ok(text(cell, terms)),
            Value::String(cell) => self.cells.read(cell, kind, terms),
            Value::Number(number) => {
                let kind = if kind == Type::Any { Type::Number } else { kind };
                let cells = Cells { decimal_comma: None, ..self.cells };
                cells.read(&spelling(number, line)?, kind, terms)
            }
            Value::Array(values) => {
                let elements = values.iter().map(|value| self.term(value, kind, line, terms));
                let list: Result<Vec<_>, _> =
                    std::iter::once(Ok(known::THE_LIST)).chain(elements).collect();
                Ok(terms.compound(&list?))
            }
            Value::Object(_) => Err(Problem(
                "a field of this line holds an object".to_owned(),
                "flatten it, or leave the field out with the option `columns`",
            )),
        }
    }
}

/// A number as the line spells it: `serde_json` rounds long integers, and long decimals twice.
fn spelling(number: &serde_json::Number, line: &str) -> Result<String, Problem> {
    if !number.is_f64() {
        return Ok(number.to_string());
    }
    let tokens = line.split(|c: char| c.is_whitespace() || ",:[]{}".contains(c));
    let mut spellings =
        tokens.filter(|t| t.parse::<serde_json::Number>().is_ok_and(|n| n == *number));
    let first = spellings.next().map_or_else(|| number.to_string(), str::to_owned);
    match spellings.find(|other| Number::parse(other) != Number::parse(&first)) {
        Some(other) => Err(Problem(
            format!("`{first}` and `{other}` are too close to tell apart in JSON"),
            "write them as strings, and make their columns `:number`",
        )),
        None => Ok(first),
    }
}
