//! `analogos mcp`: the knowledge base as tools for a model.

mod cases;
mod facts;
mod reply;
mod server;
mod tool;

use std::path::PathBuf;
use std::time::Duration;

use analogos::Error;
use clap::builder::RangedU64ValueParser;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use server::Server;

use crate::options::Options;
use crate::outcome::{Outcome, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders to load first; the server reads no others
    #[arg(value_name = "PATH", value_parser = super::files())]
    paths: Vec<PathBuf>,
    /// Offer no tool that changes the knowledge
    #[arg(long)]
    read_only: bool,
    #[command(flatten)]
    budgets: Budgets,
}

#[derive(clap::Args, Clone, Copy)]
struct Budgets {
    /// The seconds that one call may take
    #[arg(long, value_name = "S", default_value = "10", value_parser = crate::query::seconds)]
    timeout: Duration,
    /// The answers to a goal, unless the call asks for another number
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = at_least(1))]
    limit: usize,
    /// The size of one result, as JSON
    #[arg(long, value_name = "BYTES", default_value_t = 40_000, value_parser = at_least(2000))]
    max_output: usize,
}

fn at_least(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..)
}

pub fn run(Arguments { paths, read_only, budgets }: Arguments, options: &Options) -> Outcome {
    let kb = if read_only { options.open(&paths)? } else { options.open_to_write(&paths)? };
    let server = Server::new(kb, budgets, read_only, options.db.is_some());
    let failed = |error: &dyn std::error::Error| Error::Argument(format!("MCP failed: {error}"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| failed(&error))?;
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|error| failed(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    });
    // This cancels the calls that are still running, and does not wait for them.
    runtime.shutdown_background();
    Ok(served.map(|()| Status::Done)?)
}
