//! Results and errors as a model gets them: bounded, and saying what to do next.

use std::fmt::Display;
use std::io::{self, Write};

use analogos::{Error, Fault, FaultKind, Stop};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::{Map, Value};

use super::Budgets;
use super::tool::Offer;

/// Terms share their parts, so one that is small in memory can be endless as text.
const MOST_SPELLED: usize = 32 << 20;

/// Takes bytes up to a number.
struct Bounded(Vec<u8>, usize);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(self.1 - self.0.len());
        self.0.extend(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn spell(value: &impl Serialize, most: usize) -> Option<Vec<u8>> {
    let mut text = Bounded(Vec::new(), most);
    serde_json::to_writer(&mut text, value).ok().map(|()| text.0)
}

fn too_large() -> Error {
    Error::Limit("the result is too large to send".to_owned())
}

pub fn json(value: &impl Serialize) -> Result<Value, Error> {
    let text = spell(value, MOST_SPELLED).ok_or_else(too_large)?;
    serde_json::from_slice(&text).map_err(|_| too_large())
}

/// An object with one list. `json!` would copy the list once more.
pub fn list(name: &str, items: impl Iterator<Item: Serialize>) -> Result<Value, Error> {
    Ok(Value::from_iter([(name, json(&items.collect::<Vec<_>>())?)]))
}

/// An indented tree as a list of its lines, which is easier to read than indexes, and can be cut.
pub fn lines(tree: &impl Display) -> Value {
    format!("{tree:#}").lines().collect()
}

/// Cuts lists and texts, the longest first, until the result takes at most `bytes`. Its field
/// `omitted` then counts what each has lost.
pub fn fit(result: Value, bytes: usize) -> Result<Value, Error> {
    if spell(&result, bytes).is_some() {
        return Ok(result);
    }
    let attempts =
        std::iter::successors(Some(bytes / 8), |&most| (most > 1).then_some(most * 3 / 4));
    let mut attempts = attempts.map(|most| {
        let mut omitted = Map::new();
        let mut shorter = cut(&result, "", most, &mut omitted);
        if omitted.contains_key("answers") && shorter.get("complete").is_some() {
            shorter["complete"] = false.into();
        }
        shorter["omitted"] = omitted.into();
        shorter
    });
    attempts.find(|shorter| spell(shorter, bytes).is_some()).ok_or_else(too_large)
}

/// At most `most` items of each list, and 200 bytes of each text for each item.
fn cut(value: &Value, path: &str, most: usize, omitted: &mut Map<String, Value>) -> Value {
    let mut lose = |path: String, count: usize| {
        let so_far = omitted.get(&path).and_then(Value::as_u64).unwrap_or(0);
        omitted.insert(path, (so_far + count as u64).into());
    };
    match value {
        Value::String(text) if text.len() > 200 * most => {
            let (kept, lost) = text.split_at(text.floor_char_boundary(200 * most));
            lose(format!("{path} (characters)"), lost.chars().count());
            format!("{kept}…").into()
        }
        Value::Array(items) => {
            // A pair means nothing without its second half.
            let kept = if path.ends_with("[]") { most.max(2) } else { most };
            if items.len() > kept {
                lose(path.to_owned(), items.len() - kept);
            }
            let path = format!("{path}[]");
            items.iter().take(kept).map(|item| cut(item, &path, most, omitted)).collect()
        }
        Value::Object(fields) => {
            let dot = if path.is_empty() { "" } else { "." };
            let field = |(name, value): (&String, _)| {
                (name.clone(), cut(value, &format!("{path}{dot}{name}"), most, omitted))
            };
            Value::Object(fields.iter().map(field).collect())
        }
        other => other.clone(),
    }
}

/// Why a query stopped, in the terms of the tools.
pub fn stopped(stop: Stop, budgets: Budgets) -> String {
    match stop {
        Stop::Limit => {
            "there may be more answers: raise `limit`, narrow the goal, or use `count`".to_owned()
        }
        Stop::Undefined => "some answers are neither true nor false: a predicate or function that they need has no handler".to_owned(),
Stop::Memory => {
            "memory ran out: bind more arguments, or look for a rule that never ends".to_owned()
        }
        _ => format!(
            "time ran out (a call has at most {:?}): bind more arguments, or look for a rule that never ends",
            budgets.timeout
        ),
    }
}

/// A failure is a result too, since a protocol error would not reach the model.
pub fn outcome(result: Result<Value, Error>, offer: &Offer, budgets: Budgets) -> CallToolResult {
    let error = match result {
        Ok(value) => return CallToolResult::structured(value),
        Err(error) => error,
    };
    let mut message = match &error {
        Error::Query(Fault { kind: FaultKind::ReadOnly, .. }) => {
            "this goal would tell or untell, and this tool only reads".to_owned()
        }
        _ => error.to_string(),
    };
    let most = budgets.max_output / 2;
    if message.len() > most {
        let (start, end) = (message.floor_char_boundary(most / 2), message.len() - most / 2);
        message.replace_range(start..message.ceil_char_boundary(end), " … ");
    }
    let advice = match error {
        Error::Unreadable(_) => {
            format!(
                "\nKRF is written (predicate argument ...). A call looks like: {}",
                offer.example
            )
        }
        Error::Query(Fault { kind: FaultKind::ReadOnly, .. }) => {
            "\nUnless the server is read-only, pass the goal to `update` as `execute`.".to_owned()
        }
        Error::Limit(_) => {
            "\nAsk for less. Only the server's owner can raise its budgets.".to_owned()
        }
        Error::Argument(_) if message.starts_with("unknown ") => {
            "\n`describe` lists the names that exist.".to_owned()
        }
        _ => String::new(),
    };
    let unchanged = if offer.writes { "\nNothing was changed." } else { "" };
    CallToolResult::error(vec![ContentBlock::text(format!("{message}{advice}{unchanged}"))])
}
