//! The `describe` command.

use std::io::Write;
use std::path::PathBuf;

use analogos::DescribeOptions;

use crate::options::{Format, Options, term};
use crate::outcome::{Outcome, Status, note, write_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders of them, or - for standard input
    #[arg(required_unless_present = "db", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The term to describe, such as Dog or '(FruitFn AppleTree)'
    #[arg(short = 't', long, value_name = "TERM")]
    term: String,
    /// Only what this microtheory sees [default: all of them]
    #[arg(long = "in", value_name = "MT")]
    microtheory: Option<String>,
    /// List only the facts with this predicate
    #[arg(long, value_name = "PRED")]
    only: Option<String>,
    /// The number of facts to skip
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
    /// The most entries of each list
    #[arg(long, value_name = "N", default_value_t = DescribeOptions::default().limit)]
    limit: usize,
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let mut selection = DescribeOptions::default();
    selection.microtheory = arguments.microtheory;
    selection.predicate = arguments.only.as_deref().map(term).transpose()?;
    (selection.offset, selection.limit) = (arguments.offset, arguments.limit);
    let subject = term(&arguments.term)?;
    let description = options.open(&arguments.paths)?.describe(&subject, &selection)?;
    description.warning.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    match options.format {
        Format::Json => write_json(out, &description)?,
        _ => write!(out, "{description}")?,
    }
    Ok(Status::Done)
}
