//! `analogos learn`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use analogos::{Answers, Error, Generalization, LearnOptions, Learned, Method, Pool, Term};
use clap::ArgGroup;
use same_file::Handle;
use serde_json::{Value, json};

use super::{Cases, methods, terms};
use crate::options::{Format, Options, term};
use crate::outcome::{Outcome, Status, note, write_json};
use crate::query::{Asking, remarks};

/// Text names this many cases of a list. JSON has them all.
const NAMED: usize = 3;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("asked").args(["explain", "profile", "limit", "timeout"]).multiple(true).requires("goal"))]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// How to learn; auto is near-miss if there is a negative case, and otherwise casi-plus
    #[arg(long, value_parser = methods(), ignore_case = true, default_value_t = Method::Auto)]
    method: Method,
    /// Write the rules and generalizations to this file, as KRF
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The microtheory that the rules go to
    #[arg(long, value_name = "MT", default_value = "BaseKB")]
    into: String,
    /// Discard stored generalizations whose cases are not loaded, instead of going on from them
    #[arg(long)]
    fresh: bool,
    /// List the likely facts of each generalization, with their probabilities
    #[arg(long)]
    facts: bool,
    /// A goal to ask once the rules are in place; its case is not trained on
    #[arg(short = 'q', long = "query", value_name = "GOAL")]
    goal: Option<String>,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    picture: crate::picture::Arguments,
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let Arguments { cases, output, .. } = &arguments;
    let (library, conclusions) = (term(&cases.library)?, terms(&cases.conclusion)?);
    let how = arguments.options()?;
    let inputs = [&cases.paths, options.db.as_slice()].concat();
    let is_input = |output: &&PathBuf| inputs.contains(output) || is_among(output, &inputs);
    if let Some(output) = output.as_ref().filter(is_input) {
        let message = format!(
            "`-o` would overwrite {}, which is an input; write to another file",
            output.display()
        );
        return Err(Error::Argument(message).into());
    }
    let kb = options.open_to_write(&cases.paths)?;
    let learned = kb.learn(&library, &conclusions, &how)?;
    learned.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    if let Some(output) = output {
        let unwritable =
            |error| Error::Argument(format!("cannot write {}: {error}", output.display()));
        std::fs::write(output, learned.krf().to_string()).map_err(unwritable)?;
    }
    // What the goal's rules tell is no part of what is learned, so it stays out of a database.
    let ask = |goal: &String| arguments.asking.ask(&kb.snapshot(), goal);
    let answers = arguments.goal.as_ref().map(ask).transpose()?;
    let explained = answers.iter().filter(|_| arguments.asking.explain).map(Answers::picture);
    arguments.picture.save(|| [learned.picture()].into_iter().chain(explained).collect())?;
    match (options.format, &answers) {
        (Format::Json, _) => write_json(out, &merged(&learned, answers.as_ref()))?,
        (Format::Csv, Some(answers)) => answers.write_csv(&mut *out)?,
        (Format::Krf, Some(answers)) => answers.write_krf(&mut *out)?,
        (Format::Krf, None) => write!(out, "{}", learned.krf())?,
        _ => {
            write_learned(out, &learned, arguments.facts.then_some(cases.cutoff))?;
            answers.iter().try_for_each(|answers| write!(out, "{answers}"))?;
        }
    }
    out.flush()?;
    Ok(answers.as_ref().map_or(Status::Done, remarks))
}

/// One object with the fields of both, and the warnings of both.
fn merged(learned: &Learned, answers: Option<&Answers>) -> Value {
    let mut all = json!(learned);
    if let (Some(answers), Some(fields)) = (answers, all.as_object_mut()) {
        fields.extend(json!(answers).as_object().cloned().unwrap_or_default());
        fields["warnings"] = json!([&learned.warnings, answers.warnings()].concat());
    }
    all
}

impl Arguments {
    fn options(&self) -> Result<LearnOptions, Error> {
        let mut options = LearnOptions::default();
        (options.method, options.fresh) = (self.method, self.fresh);
        (options.threshold, options.cutoff) = (self.cases.threshold, self.cases.cutoff);
        options.into = self.into.parse()?;
        options.case_parts = terms(&self.cases.case_part)?;
        // One that cannot be read is reported when it is asked.
        let asked = self.goal.iter().chain(&self.asking.microtheory);
        options.hold_out =
            asked.filter_map(|text| format!("(and {text}\n)").parse().ok()).collect();
        Ok(options)
    }
}

/// Whether the file exists and is one of these paths or below one, under any name.
fn is_among(file: &Path, paths: &[PathBuf]) -> bool {
    let Some(Ok(file)) = file.is_file().then(|| Handle::from_path(file)) else { return false };
    let below =
        paths.iter().flat_map(|path| walkdir::WalkDir::new(path).follow_links(true)).flatten();
    let files = below
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| Handle::from_path(entry.path()));
    files.chain([Handle::stdin()]).flatten().any(|input| input == file)
}

/// The rules as KRF, and the rest as comments. With a cutoff, also the facts that reach it.
pub fn write_learned(
    out: &mut impl Write,
    learned: &Learned,
    cutoff: Option<f64>,
) -> io::Result<()> {
    if !learned.held_out.is_empty() {
        writeln!(
            out,
            ";; Not trained on, since it is asked about: {}",
            some_of(&learned.held_out)
        )?;
    }
    for pool in &learned.pools {
        let Pool { conclusion, method, positive, negative, unlabelled, .. } = pool;
        writeln!(
            out,
            ";; {conclusion}, by {method}: {positive} positive, {negative} negative and {unlabelled} unlabelled cases"
        )?;
        if !pool.outliers.is_empty() {
            writeln!(out, ";; In no generalization: {}", some_of(&pool.outliers))?;
        }
        for generalization in learned.generalizations.iter().filter(|g| g.pool == pool.name) {
            write_generalization(out, learned, generalization, cutoff)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_generalization(
    out: &mut impl Write,
    learned: &Learned,
    generalization: &Generalization,
    cutoff: Option<f64>,
) -> io::Result<()> {
    let Generalization { name, constituents, facts, .. } = generalization;
    writeln!(out, "\n;; {name}\n;; generalizes {}", some_of(constituents))?;
    for fact in
        facts.iter().filter(|fact| !fact.implied && cutoff.is_some_and(|c| fact.probability >= c))
    {
        writeln!(out, ";;   {:.2} {}", fact.probability, fact.fact)?;
    }
    for rule in learned.rules.iter().filter(|rule| rule.generalization == *name) {
        let (positive, negative) = (rule.support.positive, rule.support.negative);
        writeln!(
            out,
            ";; Its rule covers {positive} positive and {negative} negative cases.\n{rule}"
        )?;
    }
    Ok(())
}

fn some_of(cases: &[Term]) -> String {
    let named: Vec<String> = cases.iter().take(NAMED).map(Term::to_string).collect();
    match cases.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
