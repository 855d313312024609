//! The commands of `modeling`.

mod plot;

use std::io::Write;
use std::path::PathBuf;

use analogos::{Error, KnowledgeBase, SolveOptions, Term};
use clap::Args;

use crate::options::{Format, Options, terms};
use crate::outcome::{Outcome, Status, note, write_json};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve a problem with the loaded domain theories, and show the steps
    Solve(Solve),
    /// Show the modeling abstractions that the worked solutions teach, as rules
    Abstractions(Paths),
    /// Measure abstraction decisions over every training set of worked solutions
    EvaluateAbstractions(Evaluate),
}

#[derive(Args)]
pub struct Paths {
    /// Files, folders of them, or - for standard input
    #[arg(required_unless_present = "db", value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    knowledge: Paths,
    /// The problem's microtheory [default: the only problem with no worked solution]
    #[arg(long, value_name = "MT")]
    problem: Option<String>,
    /// A unit for the answer, in place of the SI one; may be repeated
    #[arg(long, value_name = "UNIT")]
    unit: Vec<String>,
    /// Do not use the problem's own worked solution
    #[arg(long)]
    leave_out: bool,
}

#[derive(Args)]
pub struct Evaluate {
    #[command(flatten)]
    knowledge: Paths,
    /// A case library of solved problems of one kind; may be repeated [default: each AbstractionTrialGroup]
    #[arg(long, value_name = "LIB")]
    library: Vec<String>,
    /// Draw the mean confidence of each kind of decision, as SVG
    #[arg(long, value_name = "FILE", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
}

pub fn run(command: Command, options: &Options, out: &mut impl Write) -> Outcome {
    let is_json = options.format == Format::Json;
    match command {
        Command::Solve(arguments) => return solve(&arguments, options, out),
        Command::Abstractions(knowledge) => {
            let contexts = options.open(&knowledge.paths)?.abstractions()?;
            if contexts.is_empty() {
                note(
                    "warning: no worked solution states `(StepUses step (abstractionForObject entity Type))`",
                );
            }
            match is_json {
                true => write_json(out, &serde_json::json!({ "contexts": contexts }))?,
                false => contexts.iter().try_for_each(|context| writeln!(out, "{context}"))?,
            }
        }
        Command::EvaluateAbstractions(Evaluate { knowledge, library, plot }) => {
            let evaluation =
                options.open(&knowledge.paths)?.evaluate_abstractions(&terms(&library)?)?;
            if let Some(path) = plot {
                plot::write(&evaluation, &path)?;
            }
            if is_json { write_json(out, &evaluation)? } else { write!(out, "{evaluation}")? }
        }
    }
    Ok(Status::Done)
}

fn solve(arguments: &Solve, options: &Options, out: &mut impl Write) -> Outcome {
    let kb = options.open(&arguments.knowledge.paths)?;
    let mut how = SolveOptions::default();
    (how.leave_out, how.units) = (arguments.leave_out, terms(&arguments.unit)?);
    let named = terms(arguments.problem.as_slice())?.pop();
    let solution = kb.solve(&named.map_or_else(|| only_problem(kb), Ok)?, &how)?;
    solution.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    match (options.format, solution.answers.is_empty()) {
        (Format::Json, _) => write_json(out, &solution)?,
        (_, true) => write!(out, "{}", solution.explanation())?,
        (_, false) => {
            solution.answers.iter().try_for_each(|answer| writeln!(out, "{answer}"))?;
            write!(out, "\n{}", solution.explanation())?;
        }
    }
    out.flush()?;
    solution
        .unsolved
        .map_or(Ok(Status::Done), |unsolved| Err(Error::Argument(unsolved.message).into()))
}

fn only_problem(kb: &KnowledgeBase) -> Result<Term, Error> {
    let open: Vec<_> = kb.problems().into_iter().filter(|(_, is_worked)| !is_worked).collect();
    match &open[..] {
        [(only, _)] => Ok(only.clone()),
        _ => {
            let names: String =
                open.iter().take(10).map(|(name, _)| format!("\n  {name}")).collect();
            Err(Error::Argument(format!(
                "name a problem with `--problem`: {} have no worked solution{names}",
                open.len()
            )))
        }
    }
}
