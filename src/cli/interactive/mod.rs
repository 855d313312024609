//! The commands that stay running: a prompt for people, and a server for models.

#[cfg(feature = "mcp")]
mod mcp;
mod repl;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::options::Options;
use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Ask, tell and explain at a prompt
    Repl(repl::Arguments),
    /// Serve the knowledge base to a model, by MCP on standard input and output
    #[cfg(feature = "mcp")]
    Mcp(mcp::Arguments),
}

pub fn run(command: Command, options: &Options, out: &mut impl Write) -> Outcome {
    match command {
        Command::Repl(arguments) => repl::run(arguments, options, out),
        #[cfg(feature = "mcp")]
        Command::Mcp(arguments) => mcp::run(arguments, options),
    }
}

fn unless_standard_input(path: PathBuf) -> Result<PathBuf, &'static str> {
    match path == Path::new("-") {
        true => Err("standard input carries the session, so knowledge must come from a file"),
        false => Ok(path),
    }
}

fn files() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(unless_standard_input)
}
