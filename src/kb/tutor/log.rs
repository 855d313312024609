//! A learner's answers as a table.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::{self, Read, Write};
use std::path::Path;

use super::sheet::{Sheet, WORD};
use crate::kb::output::as_text;
use crate::kb::{Error, LoadOptions};
use crate::syntax::Diagnostic;
use crate::tutor::{Observation, Word};

const ANSWER: &[&str] = &["answer", "response"];
const RIGHT: &[&str] = &["right", "correct"];
const SHOWN: &[&str] = &["shown", "corrected"];
const LEARNER: &[&str] = &["learner", "student", "pupil"];
/// The header of the logs that [`AnswerLog::append`] writes.
const HEADER: &str = "word,answer,shown";

/// One problem, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exchange {
    /// Its line in the file.
    pub line: usize,
    /// What was asked.
    pub problem: Word,
    /// What was seen of the answer.
    pub observation: Observation<Word>,
    /// Whether the solution was then shown, if the log says.
    pub shown: Option<bool>,
}

/// A learner's answers, in the order in which they were given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnswerLog {
    /// One for each row.
    pub exchanges: Vec<Exchange>,
    /// The reader's warnings.
    pub warnings: Vec<Diagnostic>,
}

impl AnswerLog {
    /// Reads a table with a column `word`, and one called `answer` or one of marks called `right`.
    /// It may have a column `shown`. If its column `learner` has several names, one must be chosen.
    pub fn read(
        path: impl AsRef<Path>,
        learner: Option<&str>,
        options: &LoadOptions,
    ) -> Result<AnswerLog, Error> {
        let mut sheet = Sheet::read(path.as_ref(), options)?;
        let mut columns = [WORD, ANSWER, RIGHT, SHOWN, LEARNER].map(|names| sheet.column(names));
        if let [None, ..] | [_, None, None, ..] = columns {
            if sheet.options.header.is_none() {
                let hint = "name them in the first row; or give `--header no` or `--header yes` \
                            to take the first two columns";
                return Err(sheet
                    .error(1, "a log needs the columns `word` and `answer`")
                    .with_hint(hint)
                    .into());
            }
            columns[..2].clone_from_slice(&[Some("1".to_owned()), Some("2".to_owned())]);
        }
        let mut rows = Vec::new();
        for (line, cells) in sheet.rows(&Vec::from_iter(columns.iter().flatten().cloned()))? {
            let mut cells = cells.into_iter();
            rows.push((
                line,
                columns.each_ref().map(|column| column.as_ref().and_then(|_| cells.next())),
            ));
        }
        let names = BTreeSet::from_iter(rows.iter().filter_map(|(_, [.., name])| name.as_deref()));
        check_learner(&names, learner).map_err(|message| sheet.error(0, message))?;
        let mut exchanges = Vec::new();
        for (line, cells) in
            rows.iter().filter(|(_, [.., name])| learner.is_none() || name.as_deref() == learner)
        {
            exchanges.push(exchange(*line, cells).map_err(|message| sheet.error(*line, message))?);
        }
        Ok(AnswerLog { exchanges, warnings: sheet.warnings })
    }

    /// Adds answers, each with whether its solution was shown, to a log that is new or that this
    /// function wrote. Any other file is refused, since its columns may differ.
    pub fn append(path: impl AsRef<Path>, answers: &[(&str, &str, bool)]) -> io::Result<()> {
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(&path)?;
        let mut old = Vec::new();
        file.read_to_end(&mut old)?;
        let start = match String::from_utf8_lossy(&old).trim_start_matches('\u{feff}') {
            "" => format!("{HEADER}\n"),
            old if old.lines().next() != Some(HEADER) => {
                let path = path.as_ref().display();
                return Err(io::Error::other(format!(
                    "{path} does not start with `{HEADER}`; name a new file"
                )));
            }
            old => if old.ends_with('\n') { "" } else { "\n" }.to_owned(),
        };
        let mut rows = csv::Writer::from_writer(start.into_bytes());
        for &(word, answer, shown) in answers {
            rows.write_record([word, answer, if shown { "yes" } else { "no" }].map(as_text))?;
        }
        file.write_all(&rows.into_inner().map_err(io::Error::other)?)
    }
}

fn check_learner(names: &BTreeSet<&str>, chosen: Option<&str>) -> Result<(), String> {
    let some = Vec::from_iter(names.iter().take(20).map(|name| format!("`{name}`"))).join(", ");
    match chosen {
        Some(_) if names.is_empty() => Err("the log has no column `learner`".to_owned()),
        Some(name) if !names.contains(name) => {
            Err(format!("the log has no learner `{name}`, but has {some}"))
        }
        None if names.len() > 1 => {
            Err(format!("the log has several learners; choose one of {some} with `--learner`"))
        }
        _ => Ok(()),
    }
}

fn exchange(
    line: usize,
    [word, answer, right, shown, _]: &[Option<String>; 5],
) -> Result<Exchange, String> {
    let problem =
        word.as_deref().filter(|word| !word.is_empty()).ok_or("the word is empty")?.into();
    let observation = match answer.as_deref() {
        Some(answer) if !answer.is_empty() => Observation::Answer(answer.into()),
        _ => match yes_or_no(right)? {
            Some(true) => Observation::Right,
            Some(false) => Observation::Wrong,
            None => Observation::NoAnswer,
        },
    };
    Ok(Exchange { line, problem, observation, shown: yes_or_no(shown)? })
}

fn yes_or_no(cell: &Option<String>) -> Result<Option<bool>, String> {
    let cell = cell.as_deref().unwrap_or_default();
    match cell.to_lowercase().as_str() {
        "" => Ok(None),
        "yes" | "y" | "true" | "1" | "right" | "correct" => Ok(Some(true)),
        "no" | "n" | "false" | "0" | "wrong" | "incorrect" => Ok(Some(false)),
        _ => Err(format!("expected `yes` or `no`, but found `{cell}`")),
    }
}
