//! The commands that add a case and predict its outcome.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use crate::database::{report, require_database};
use crate::options::{Format, Options, term};
use crate::outcome::{Outcome, Status, write_json};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add a case with its outcome to a library in a database
    AddCase {
        /// The facts of the case, as KRF text, unless they have been told already
        #[arg(value_name = "FORM")]
        facts: Vec<String>,
        /// What came of it, such as '(guilty Ann)' or '(not (guilty Ann))'
        #[arg(long, value_name = "FORM")]
        outcome: Vec<String>,
        #[command(flatten)]
        names: Names,
    },
    /// Predict the outcome of a case, by rule or else by the nearest precedent
    Predict {
        /// Files, folders of them, or - for standard input
        #[arg(required_unless_present = "db", value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The predicate of the outcome
        #[arg(long, value_name = "PRED")]
        conclusion: String,
        /// Show the proof of each outcome
        #[arg(long)]
        explain: bool,
        #[command(flatten)]
        names: Names,
    },
}

#[derive(Args)]
pub struct Names {
    /// The case library
    #[arg(long, value_name = "LIB")]
    library: String,
    /// The microtheory of the case
    #[arg(long, value_name = "MT")]
    case: String,
}

pub fn run(command: Command, options: &Options, out: &mut impl Write) -> Outcome {
    match command {
        Command::AddCase { facts, outcome, names } => {
            require_database(options);
            let (library, case) = (term(&names.library)?, term(&names.case)?);
            let kb = options.open_to_write(&[])?;
            let edit = kb.add_case(&library, &case, &facts.join("\n"), &outcome.join("\n"))?;
            report(&edit, options, out)?;
        }
        Command::Predict { paths, conclusion, explain, names } => {
            let (library, case) = (term(&names.library)?, term(&names.case)?);
            let prediction = options.open(&paths)?.predict(&library, &case, &term(&conclusion)?)?;
            if options.format == Format::Json {
                write_json(out, &prediction)?;
            } else {
                write!(out, "{prediction}")?;
                let mut explained = prediction.derived.iter().filter(|_| explain);
                explained.try_for_each(|found| write!(out, "\n{}", found.proof))?;
            }
        }
    }
    Ok(Status::Done)
}
