//! `analogos repl`: entries from a terminal or a pipe, run one at a time.

mod command;
mod editor;
mod entries;
mod files;
mod interrupt;
mod listing;
mod screen;
mod session;

use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};

use analogos::{Error, KnowledgeBase};
use editor::Editor;
use entries::{Entries, Entry};
use interrupt::Interrupt;
use screen::Screen;
use serde_json::json;
use session::{Session, Turn};

use crate::options::{Format, Options};
use crate::outcome::{Failure, Outcome, Status, note, report, write_json};

/// The lines of one result that a terminal is shown at first.
const LINES: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders to load first
    #[arg(value_name = "PATH", value_parser = super::files())]
    paths: Vec<PathBuf>,
    /// The microtheory to start in [default: all of them]
    #[arg(long = "in", value_name = "MT")]
    microtheory: Option<String>,
    /// Only read the database, which a writer may have open; changes stay in memory
    #[arg(long, requires = "db")]
    read_only: bool,
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let is_terminal = io::stdin().is_terminal();
    let kb = if arguments.read_only { options.open(&[])? } else { options.open_to_write(&[])? };
    let mut session = Session::new(options);
    session.files.load(kb, options, arguments.paths)?;
    session.enter(kb, arguments.microtheory.as_deref().unwrap_or_default())?;
    session.lines = (is_terminal && io::stdout().is_terminal()).then_some(LINES);
    let interrupt = Interrupt::catch(is_terminal)?;
    let mut repl = Repl { kb, session, interrupt, out, is_terminal, worst: Status::Done };
    match is_terminal {
        true => repl
            .converse(options.db.as_deref().filter(|_| !arguments.read_only))
            .map(|()| Status::Done),
        false => repl.follow_script().map(|()| repl.worst),
    }
}

struct Repl<'a> {
    kb: &'static KnowledgeBase,
    session: Session<'a>,
    interrupt: Interrupt,
    out: &'a mut dyn Write,
    is_terminal: bool,
    worst: Status,
}

impl Repl<'_> {
    fn converse(&mut self, database: Option<&Path>) -> Result<(), Failure> {
        let mut editor = Editor::new(self.kb)?;
        let kept = match database {
            Some(path) => format!("Changes are kept in {}.", path.display()),
            None => "Changes stay in memory.".to_owned(),
        };
        note(format_args!("Type a goal such as (isa ?x Dog), or :help. {kept}"));
        while !self.session.is_over
            && let Some(text) = editor.read(&self.session.prompt())?
        {
            // A paste may hold many entries, and Ctrl-C drops the rest of them.
            for entry in Entries::of(&text) {
                if self.session.is_over || !self.perform(entry)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// An entry that fails is reported with its line, and the others still run.
    fn follow_script(&mut self) -> Result<(), Failure> {
        let mut entries = Entries::default();
        for line in BufReader::new(encoding_rs_io::DecodeReaderBytes::new(io::stdin())).lines() {
            let line = line.map_err(|error| {
                Error::Argument(format!(
                    "cannot read line {} of the input: {error}",
                    entries.line + 1
                ))
            })?;
            for entry in entries.add(&line) {
                self.perform(entry)?;
                if self.session.is_over {
                    return Ok(());
                }
            }
        }
        entries.finish().map_or(Ok(()), |entry| self.perform(entry).map(drop))
    }

    /// Says whether the entry ran without being interrupted. Only a closed output is an error.
    fn perform(&mut self, Entry { text, line }: Entry) -> Result<bool, Failure> {
        let Repl { kb, session, interrupt, out, .. } = self;
        let outcome = interrupt.during(|cancel| {
            let screen = Screen::new(*out, session.lines, interrupt);
            session.run(&text, &mut Turn { kb: kb.bounded(None, cancel), screen })
        });
        let status = match outcome {
            Ok(status) => status,
            Err(closed @ Failure::Output(_)) => return Err(closed),
            Err(failure) => {
                if !self.is_terminal {
                    note(format_args!("in the entry at line {line}:"));
                }
                if session.options.format == Format::Json {
                    write_json(out, &json!({"error": failure.to_string()}))?;
                }
                report(failure)
            }
        };
        out.flush()?;
        self.worst = self.worst.or(status);
        Ok(!interrupt.was_used())
    }
}
