//! The commands of `learn`.

mod evaluate;
mod generalize;

use std::io::Write;
use std::path::PathBuf;

use analogos::{LearnOptions, Method};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use generalize::write_learned;

use crate::options::{Options, terms};
use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Generalize solved cases by analogy, and turn the generalizations into rules
    Learn(generalize::Arguments),
    /// Measure each way of learning on held-out cases
    Evaluate(evaluate::Arguments),
}

pub fn run(command: Command, options: &Options, out: &mut impl Write) -> Outcome {
    match command {
        Command::Learn(arguments) => generalize::run(arguments, options, out),
        Command::Evaluate(arguments) => evaluate::run(arguments, options, out),
    }
}

/// What both commands learn from.
#[derive(Args)]
struct Cases {
    /// Files, folders of them, or - for standard input
    #[arg(required_unless_present = "db", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The case library, or a collection whose instances are the cases
    #[arg(long, value_name = "LIB")]
    library: String,
    /// The predicate of the facts to be learned; may be repeated, for a pool each
    #[arg(long, required = true, value_name = "PRED", value_delimiter = ',')]
    conclusion: Vec<String>,
    /// A microtheory that holds part of each case, such as '(FactsMtFn ?case)'; may be repeated
    #[arg(long, value_name = "MT")]
    case_part: Vec<String>,
    /// The least similarity at which a case is assimilated [default: the method's own]
    #[arg(long, value_name = "SHARE")]
    threshold: Option<f64>,
    /// The least probability at which a fact is part of a schema
    #[arg(long, value_name = "SHARE", default_value_t = LearnOptions::default().cutoff)]
    cutoff: f64,
}

fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(|name| name.parse::<Method>())
}
