//! The `analogos` command. It only carries arguments to the library and results back.

mod analogy;
mod cases;
mod check;
mod database;
mod describe;
mod interactive;
mod learn;
mod modeling;
mod options;
mod outcome;
mod picture;
mod plot;
mod query;
mod table;
mod tutor;

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use options::{Format, Options};
use outcome::Outcome;
use rayon::ThreadPoolBuilder;

/// A knowledge base that deduces like Datalog and learns by analogy.
#[derive(Parser)]
#[command(name = "analogos", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Read knowledge files and report their mistakes
    Check(check::Arguments),
    /// Answer a goal
    Query(query::Arguments),
    /// Show a term's comment, types, hierarchy and the facts that mention it
    Describe(describe::Arguments),
    #[command(flatten)]
    Database(database::Command),
    #[command(flatten)]
    Analogy(analogy::Command),
    #[command(flatten)]
    Learn(learn::Command),
    #[command(flatten)]
    Cases(cases::Command),
    #[command(flatten)]
    Modeling(modeling::Command),
    #[command(flatten)]
    Tutor(tutor::Command),
    #[command(flatten)]
    Interactive(interactive::Command),
}

impl Command {
    fn writes(&self, format: Format) -> bool {
        matches!(
            (self, format),
            (_, Format::Text | Format::Json)
                | (Command::Query(_), _)
                | (Command::Database(database::Command::Export { .. }), Format::Krf)
        )
    }
}

fn main() -> ExitCode {
    let Cli { command, options } = Cli::parse();
    if !command.writes(options.format) {
        let message = "only `query` writes CSV, and only `query` and `export` write KRF";
        Cli::command().error(ErrorKind::InvalidValue, message).exit();
    }
    options.start_tracing();
    start_threads();
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout());
    let outcome = run(command, &options, &mut out);
    let (closed, flushed) = (options.close(), out.flush());
    outcome::exit(outcome.and_then(|status| {
        closed?;
        Ok(flushed.map(|()| status)?)
    }))
}

/// Where no thread can be made, as under a tight cap on memory, this one does all the work. Left to
/// itself, rayon would panic.
fn start_threads() {
    if ThreadPoolBuilder::new().build_global().is_err() {
        std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
    }
}

fn run(command: Command, options: &Options, out: &mut impl Write) -> Outcome {
    match command {
        Command::Check(arguments) => check::run(arguments, options, out),
        Command::Query(arguments) => query::run(arguments, options, out),
        Command::Describe(arguments) => describe::run(arguments, options, out),
        Command::Database(command) => database::run(command, options, out),
        Command::Cases(command) => cases::run(command, options, out),
        Command::Analogy(command) => analogy::run(command, options, out),
        Command::Learn(command) => learn::run(command, options, out),
        Command::Modeling(command) => modeling::run(command, options, out),
        Command::Tutor(command) => tutor::run(command, options, out),
        Command::Interactive(command) => interactive::run(command, options, out),
    }
}
