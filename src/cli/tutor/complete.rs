//! `analogos complete`

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use analogos::{CompleteOptions, Completion, Error, TutorError};
use rayon::prelude::*;
use serde_json::json;

use super::settings::SearchLimits;
use crate::options::{Format, Options};
use crate::outcome::{Outcome, Status, note, write_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The three words
    #[arg(value_names = ["A", "B", "C"], num_args = 3, required_unless_present = "batch")]
    words: Vec<String>,
    /// Solve each line of a file, whose first three tab-separated fields are the words; `-` is
    /// standard input. Writes a line of JSON for each
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    batch: Option<PathBuf>,
    /// The most solutions to list
    #[arg(long, value_name = "N", default_value_t = CompleteOptions::default().solutions)]
    max_solutions: usize,
    #[command(flatten)]
    limits: SearchLimits,
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let mut solver = arguments.limits.options();
    solver.solutions = arguments.max_solutions;
    if let Some(path) = &arguments.batch {
        return batch(&solver, path, options, out);
    }
    let words: Vec<_> = arguments.words.iter().map(String::as_str).collect();
    let found = solve(&solver, &words);
    match (&found, options.format) {
        (_, Format::Json) => write_line(out, &found)?,
        (Ok(found), _) => write_text(out, found)?,
        (Err(_), _) => {}
    }
    found?;
    Ok(Status::Done)
}

fn solve(solver: &CompleteOptions, words: &[&str]) -> Result<Completion, TutorError> {
    match *words {
        [a, b, c, ..] => solver.complete(a, b, c),
        _ => Err(TutorError::Argument(format!(
            "expected three words with tabs between them, and found {}",
            words.len()
        ))),
    }
}

fn write_line(out: &mut impl Write, found: &Result<Completion, TutorError>) -> io::Result<()> {
    match found {
        Ok(found) => write_json(out, found),
        Err(error) => write_json(out, &json!({"error": error.to_string()})),
    }
}

fn write_text(out: &mut impl Write, found: &Completion) -> io::Result<()> {
    let Completion { solutions, bits, parts, d0, d1, d2, .. } = found;
    solutions.iter().try_for_each(|solution| writeln!(out, "{solution}"))?;
    if found.truncated {
        note(format_args!(
            "there are more than {} solutions; see `--max-solutions`",
            solutions.len()
        ));
    }
    writeln!(
        out,
        "\n{bits} bits; K(a) {}, K(a:b) {}, K(a::c) {}",
        parts.k_a, parts.k_ab, parts.k_ac
    )?;
    writeln!(out, "d0 {d0}, d1 {d1}, d2 {d2}")
}

/// A line that fails gets its error, and the others still run.
fn batch(
    solver: &CompleteOptions,
    path: &Path,
    options: &Options,
    out: &mut impl Write,
) -> Outcome {
    let reading = options.load_options();
    let unreadable = |error| Error::Argument(format!("cannot read {}: {error}", path.display()));
    let mut input = open(path, reading.encoding.as_deref()).map_err(unreadable)?;
    let (separator, mut is_header) =
        (reading.table.separator.unwrap_or('\t'), reading.table.header == Some(true));
    let (mut number, mut worst, mut has_warned) = (0, Status::Done, false);
    loop {
        let text = ready_lines(&mut input).map_err(unreadable)?;
        if text.is_empty() {
            return Ok(worst);
        }
        let mut equations: Vec<(usize, Vec<&str>)> = Vec::new();
        for line in text.lines().flat_map(|line| line.split('\r')) {
            number += 1;
            if !line.trim_matches(' ').is_empty() && !std::mem::take(&mut is_header) {
                equations.push((number, line.split(separator).take(3).collect()));
            }
        }
        let found = equations.par_iter().map(|(_, words)| {
            if words.iter().any(|word| word.contains(char::REPLACEMENT_CHARACTER)) {
                let message =
                    "this line is not UTF-8; name its encoding, as in `--encoding latin1`";
                return Err(TutorError::Argument(message.to_owned()));
            }
            solve(solver, words)
        });
        let found: Vec<_> = found.collect();
        for (found, (number, words)) in found.iter().zip(&equations) {
            write_line(out, found)?;
            let remark = |message: &dyn Display| {
                note(format_args!("{}:{number}: {message}", path.display()))
            };
            if let Err(error) = found {
                remark(error);
                let is_limit = matches!(error, TutorError::Limit(_)) && worst != Status::BadInput;
                worst = if is_limit { Status::StoppedByBudget } else { Status::BadInput };
            } else if !has_warned && words.iter().any(|word| word.trim_matches([' ', '"']) != *word)
            {
                remark(&"warning: spaces and quotes around a word count as its letters");
                has_warned = true;
            }
        }
        out.flush()?;
    }
}

fn open(path: &Path, encoding: Option<&str>) -> io::Result<BufReader<impl Read + use<>>> {
    let input: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(std::fs::File::open(path)?),
    };
    let named = |label: &str| {
        let unknown = || io::Error::other(format!("unknown encoding `{label}`"));
        encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(unknown)
    };
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding.map(named).transpose()?);
    decoder.bom_override(true).utf8_passthru(true).strip_bom(true);
    Ok(BufReader::with_capacity(1 << 16, decoder.build(input)))
}

/// The next line, and those that are there without waiting: a program that wants each answer
/// before it asks again must get it.
fn ready_lines(input: &mut BufReader<impl Read>) -> io::Result<String> {
    const MOST_BYTES: usize = 1 << 17;
    let mut bytes = Vec::new();
    while input.read_until(b'\n', &mut bytes)? > 0
        && !input.buffer().is_empty()
        && bytes.len() < MOST_BYTES
    {}
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
