//! The `check` command.

use std::io::Write;
use std::path::PathBuf;

use analogos::Severity;

use crate::options::{Format, Options};
use crate::outcome::{Outcome, Status, write_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders of them, or - for standard input
    #[arg(required_unless_present = "db", value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(Arguments { paths }: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let report = options.open(&[])?.check(&paths, &options.load_options())?;
    let errors =
        report.diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
    if options.format == Format::Json {
        write_json(out, &report)?;
    } else {
        report.diagnostics.iter().try_for_each(|diagnostic| writeln!(out, "{diagnostic}\n"))?;
        let (files, warnings) = (report.files.len(), report.diagnostics.len() - errors);
        let forms: usize = report.files.iter().map(|file| file.forms).sum();
        if let Some(inert) = report.inert.filter(|&inert| inert > 0) {
            writeln!(out, "formulas that are stored but take no part in inference: {inert}")?;
        }
        writeln!(
            out,
            "files read: {files}, forms: {forms}, errors: {errors}, warnings: {warnings}"
        )?;
    }
    Ok(if errors == 0 { Status::Done } else { Status::BadInput })
}
