//! The commands that put knowledge into a database and take it out.

use std::io::Write;
use std::path::{Path, PathBuf};

use analogos::{Edit, Update};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory};
use serde_json::json;

use crate::options::{Format, Options};
use crate::outcome::{Outcome, Status, warn, write_json};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Load files into a database; a file loaded again replaces what it stated
    Load {
        /// Files, folders of them, or - for standard input
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Add facts and rules to a database
    Tell(Tell),
    /// Retract facts, rules and patterns from a database
    Untell(Untell),
    /// Write all the knowledge as KRF
    Export {
        /// Files, folders of them, or - for standard input
        #[arg(required_unless_present = "db", value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Write out the knowledge bases that come with Analogos
    Unpack {
        /// Where to put them
        #[arg(default_value = "kb")]
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Tell {
    /// KRF text, such as '(likes Ann Tea)'
    #[arg(required = true, value_name = "FORM")]
    forms: Vec<String>,
    /// The microtheory to tell in
    #[arg(long = "in", value_name = "MT", default_value = "BaseKB")]
    microtheory: String,
    /// Untell this first, in the same transaction; may be repeated
    #[arg(long, value_name = "FORM")]
    untell: Vec<String>,
    /// Where the knowledge came from, for proofs to show
    #[arg(long, value_name = "NOTE")]
    source: Option<String>,
}

#[derive(Args)]
pub struct Untell {
    /// KRF text; a fact with variables is a pattern, such as '(likes Ann ?anything)'
    #[arg(required_unless_present_any = ["all", "source"], value_name = "FORM")]
    forms: Vec<String>,
    /// The microtheory to untell in, or EverythingPSC for all [default: BaseKB]
    #[arg(long = "in", value_name = "MT")]
    microtheory: Option<String>,
    /// Untell all that the microtheory states
    #[arg(long, requires = "microtheory", conflicts_with = "forms")]
    all: bool,
    /// Untell what came from this file, or was told with this note
    #[arg(long, value_name = "SOURCE", conflicts_with_all = ["forms", "microtheory"])]
    source: Option<String>,
}

pub fn run(command: Command, options: &Options, out: &mut impl Write) -> Outcome {
    match command {
        Command::Load { paths } => {
            require_database(options);
            let report = options.load(options.open_to_write(&[])?, &paths)?;
            let forms: usize = report.files.iter().map(|file| file.forms).sum();
            match options.format {
                Format::Json => write_json(out, &report)?,
                _ => writeln!(out, "files loaded: {}, forms: {forms}", report.files.len())?,
            }
        }
        Command::Tell(Tell { forms, microtheory, untell, source }) => {
            require_database(options);
            let update = untell.into_iter().fold(Update::new().within(microtheory), Update::untell);
            let update = source
                .into_iter()
                .fold(forms.into_iter().fold(update, Update::tell), Update::source);
            report(&options.open_to_write(&[])?.update(&update)?, options, out)?;
        }
        Command::Untell(Untell { forms, microtheory, all, source }) => {
            if !require_database(options).exists() {
                // This fails, and says why. There is nothing to untell from a new database.
                options.open(&[])?;
            }
            let update = source.into_iter().fold(Update::new(), Update::unload);
            let update = microtheory
                .into_iter()
                .fold(update, if all { Update::clear } else { Update::within });
            let update = forms.into_iter().fold(update, Update::untell);
            report(&options.open_to_write(&[])?.update(&update)?, options, out)?;
        }
        Command::Export { paths } if options.format == Format::Json => {
            let mut text = Vec::new();
            options.open(&paths)?.export(&mut text)?;
            write_json(out, &json!({ "krf": String::from_utf8_lossy(&text) }))?;
        }
        Command::Export { paths } => options.open(&paths)?.export(out)?,
        Command::Unpack { folder } => {
            let files = analogos::unpack_shipped(&folder)?;
            match options.format {
                Format::Json => write_json(out, &json!({ "files": files }))?,
                _ => writeln!(out, "{} files in {}", files.len(), folder.display())?,
            }
        }
    }
    Ok(Status::Done)
}

/// A change that no database keeps would be lost, so that is bad usage.
pub fn require_database(options: &Options) -> &Path {
    options.db.as_deref().unwrap_or_else(|| {
        let message = "this command needs `--db FILE`, the database that keeps the change";
        crate::Cli::command().error(ErrorKind::MissingRequiredArgument, message).exit()
    })
}

pub fn report(edit: &Edit, options: &Options, out: &mut impl Write) -> std::io::Result<()> {
    warn(&edit.warnings);
    match options.format {
        Format::Json => write_json(out, edit),
        _ => write!(out, "{edit}"),
    }
}
