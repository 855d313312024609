//! The `query` command.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use analogos::{
    Answers, Count, Error, Fault, FaultKind, KnowledgeBase, Query, RuleProfile, Stop,
    UndefinedGoal, Update,
};
use clap::Args;
use serde_json::json;

use crate::options::{Format, Options};
use crate::outcome::{Outcome, Status, note, warn, write_json};

/// The number of undefined answers that are written to standard error.
const MAX_UNDEFINED_LINES: usize = 10;

#[derive(Args)]
#[group(id = "goals", required = true, args = ["goal", "queries"])]
pub struct Arguments {
    /// Files, folders of them, or - for standard input
    #[arg(required_unless_present = "db", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The goal, such as '(isa ?x Dog)'
    #[arg(short = 'q', long = "query", value_name = "GOAL")]
    goal: Option<String>,
    /// A file with one goal a line; each gets one line of JSON
    #[arg(long, value_name = "FILE", conflicts_with_all = ["goal", "picture"])]
    queries: Option<PathBuf>,
    /// Print only the number of answers
    #[arg(long, conflicts_with_all = ["explain", "picture"])]
    count: bool,
    /// Ask as if these facts or rules were stated
    #[arg(long, value_name = "FORMS")]
    assume: Vec<String>,
    /// Ask as if these facts or rules were not stated
    #[arg(long, value_name = "FORMS")]
    without: Vec<String>,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    picture: crate::picture::Arguments,
}

/// How a goal is asked, in any command that asks one.
#[derive(Args)]
pub struct Asking {
    /// The microtheory to ask in [default: all of them]
    #[arg(long = "in", value_name = "MT")]
    pub microtheory: Option<String>,
    /// Show a proof of each answer, or why there is none
    #[arg(long)]
    pub explain: bool,
    /// Show the plans, time and tuples of each rule
    #[arg(long)]
    profile: bool,
    /// Stop after this many answers
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Stop after this many seconds of answering
    #[arg(long, value_name = "S", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 2.5".to_owned())
}

impl Asking {
    fn query(&self, goal: &str) -> Query {
        let mut query = Query::new(goal);
        query = self.microtheory.iter().fold(query, Query::within);
        query = self.limit.into_iter().fold(query, Query::limit);
        query = self.timeout.into_iter().fold(query, Query::timeout);
        query = if self.explain { query.explain() } else { query };
        if self.profile { query.profile() } else { query }
    }

    /// Asks. The command owns its knowledge base, so rules may write to it.
    pub fn ask(&self, kb: &KnowledgeBase, goal: &str) -> Result<Answers, Error> {
        match kb.ask(self.query(goal)) {
            Err(Error::Query(Fault { kind: FaultKind::ReadOnly, .. })) => {
                let (answers, edit) = kb.execute(self.query(goal))?;
                note(format_args!(
                    "note: rules told {} and untold {} formulas, in memory only",
                    edit.added.len(),
                    edit.removed.len()
                ));
                Ok(answers)
            }
            answers => answers,
        }
    }

    fn count(&self, kb: &KnowledgeBase, goal: &str) -> Result<(usize, Status), Error> {
        match kb.count(self.query(goal)) {
            Ok(Count { answers, stop, undefined_goals, warnings, profile, .. }) => {
                Ok((answers, remark(&warnings, &profile, stop, &undefined_goals)))
            }
            Err(Error::Query(Fault { kind: FaultKind::ReadOnly, .. })) => {
                self.ask(kb, goal).map(|answers| (answers.len(), remarks(&answers)))
            }
            Err(error) => Err(error),
        }
    }
}

/// Writes what there is to say beside the answers to standard error, and gives the exit status.
pub fn remarks(answers: &Answers) -> Status {
    let status =
        remark(answers.warnings(), answers.profile(), answers.stop(), answers.undefined_goals());
    if answers.variables().len() > 0 {
        answers
            .undefined()
            .take(MAX_UNDEFINED_LINES)
            .for_each(|answer| note(format_args!("undefined: {answer}")));
        if let Some(omitted_count @ 1..) =
            answers.undefined().len().checked_sub(MAX_UNDEFINED_LINES)
        {
            note(format_args!(
                "undefined: {omitted_count} more answers, which `--format json` lists"
            ));
        }
    }
    status
}

fn remark(
    warnings: &[String],
    profile: &[RuleProfile],
    stop: Option<Stop>,
    undefined_goals: &[UndefinedGoal],
) -> Status {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    profile.iter().for_each(note);
    stop.map_or(Status::Done, |stop| {
        note(format_args!("incomplete: {stop}"));
        undefined_goals.iter().for_each(|goal| note(format_args!("  {goal}")));
        Status::StoppedByBudget
    })
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let Arguments { paths, goal, queries, count, assume, without, mut asking, picture } = arguments;
    asking.explain |= picture.is_wanted();
    let change = assume.into_iter().fold(Update::new(), Update::tell);
    let change = without.into_iter().fold(change, Update::untell);
    let change = asking.microtheory.iter().fold(change, Update::within);
    let (kb, warnings) = &options.open(&paths)?.what_if(&change)?;
    warn(warnings);
    let goal = match queries {
        Some(path) => return batch(kb, &path, &asking, count, out),
        None => goal.expect("clap requires a goal or a file of them"),
    };
    if count {
        let (count, status) = asking.count(kb, &goal)?;
        writeln!(out, "{count}")?;
        return Ok(status);
    }
    let answers = asking.ask(kb, &goal)?;
    picture.save(|| answers.picture())?;
    match options.format {
        Format::Text => write!(out, "{answers}")?,
        Format::Json => write_json(out, &answers)?,
        Format::Csv => answers.write_csv(&mut *out)?,
        Format::Krf => answers.write_krf(&mut *out)?,
    }
    out.flush()?;
    Ok(remarks(&answers))
}

/// A goal that fails gets a line with its error, and the others still run.
fn batch(
    kb: &KnowledgeBase,
    path: &Path,
    asking: &Asking,
    count: bool,
    out: &mut impl Write,
) -> Outcome {
    let unreadable = |error| Error::Argument(format!("cannot read {}: {error}", path.display()));
    let input: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(std::fs::File::open(path).map_err(unreadable)?),
    };
    let mut input = BufReader::new(encoding_rs_io::DecodeReaderBytes::new(input));
    let (mut text, mut number, mut worst) = (String::new(), 0, Status::Done);
    loop {
        // A program that waits for each answer before it asks again must get it.
        if input.buffer().is_empty() {
            out.flush()?;
        }
        text.clear();
        if input.read_line(&mut text).map_err(unreadable)? == 0 {
            return Ok(worst);
        }
        for goal in text.trim_end().split('\r').map(str::trim) {
            number += 1;
            if goal.is_empty() || goal.starts_with(';') {
                continue;
            }
            let answered = match count {
                true => {
                    asking.count(kb, goal).map(|(count, status)| (writeln!(out, "{count}"), status))
                }
                false => asking
                    .ask(kb, goal)
                    .map(|answers| (write_json(out, &answers), remarks(&answers))),
            };
            let (written, status) = answered.unwrap_or_else(|error| {
                note(format_args!("{}:{number}: {error}", path.display()));
                (write_json(out, &json!({"error": error.to_string()})), Status::BadInput)
            });
            written?;
            worst = worst.or(status);
        }
    }
}
