//! The options that every command takes.

use std::path::PathBuf;
use std::sync::OnceLock;

use analogos::{Error, KnowledgeBase, Limits, LoadOptions, LoadReport, Term};
use clap::{Args, ValueEnum};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;

use crate::outcome::warn;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// The database that holds the knowledge; without one it is kept in memory
    #[arg(long, global = true, value_name = "FILE")]
    pub db: Option<PathBuf>,
    /// How to write results
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t = Format::Text)]
    pub format: Format,
    /// The encoding of files without a byte order mark [default: utf-8]
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<String>,
    /// How deeply lists may nest, whether read or derived
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().nesting)]
    max_nesting: usize,
    /// The memory that a query may hold in derived facts
    #[arg(long, global = true, value_name = "MIB", default_value_t = Limits::default().memory >> 20)]
    max_memory: u64,
    /// The match hypotheses that one analogy may hold
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().hypotheses)]
    max_hypotheses: usize,
    /// Write the time of each phase to standard error
    #[arg(long, global = true)]
    trace: bool,
    #[command(flatten)]
    table: crate::table::Arguments,
    #[arg(skip)]
    written: OnceLock<&'static KnowledgeBase>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people to read
    #[value(alias = "table")]
    Text,
    /// For programs to read
    Json,
    /// Answers as comma-separated values
    Csv,
    /// Answers as facts that load again
    Krf,
}

impl Options {
    pub fn start_tracing(&self) {
        if self.trace {
            let subscriber = tracing_subscriber::fmt().with_writer(std::io::stderr);
            subscriber
                .with_span_events(FmtSpan::CLOSE)
                .with_target(false)
                // It would report a closed standard error there, and panic.
                .log_internal_errors(false)
                .with_timer(uptime())
                .init();
        }
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.nesting = self.max_nesting;
        limits.memory = self.max_memory.saturating_mul(1 << 20);
        limits.hypotheses = self.max_hypotheses;
        limits
    }

    pub fn load_options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.encoding = self.encoding.clone();
        options.table = self.table.options();
        options
    }

    /// What the database holds, with `paths` loaded on top. Changes to it stay in memory.
    pub fn open(&self, paths: &[PathBuf]) -> Result<&'static KnowledgeBase, Error> {
        let stored = self.db.as_ref().map(KnowledgeBase::open_read_only).transpose()?;
        let kb = self.keep(stored.map_or_else(KnowledgeBase::new, |stored| stored.snapshot()));
        self.load(kb, paths).map(|_| kb)
    }

    /// The database itself, created if need be, with `paths` loaded into it.
    pub fn open_to_write(&self, paths: &[PathBuf]) -> Result<&'static KnowledgeBase, Error> {
        let kb =
            self.keep(self.db.as_ref().map(KnowledgeBase::open).transpose()?.unwrap_or_default());
        self.written.get_or_init(|| kb);
        self.load(kb, paths).map(|_| kb)
    }

    /// Closes the database, so that the next command need not recover it.
    pub fn close(&self) -> Result<(), Error> {
        self.written.get().map_or(Ok(()), |kb| kb.close())
    }

    /// Loads `paths` and writes their warnings to standard error.
    pub fn load(&self, kb: &KnowledgeBase, paths: &[PathBuf]) -> Result<LoadReport, Error> {
        let report = kb.transaction(|transaction| transaction.load(paths, &self.load_options()))?;
        warn(&report.diagnostics);
        Ok(report)
    }

    /// It is never dropped: the process ends sooner without freeing it piece by piece.
    fn keep(&self, mut kb: KnowledgeBase) -> &'static KnowledgeBase {
        kb.set_limits(self.limits());
        Box::leak(Box::new(kb))
    }
}

/// An argument that names something, read as KRF.
pub fn term(text: &str) -> Result<Term, Error> {
    Ok(text.parse()?)
}

pub fn terms<'a>(texts: impl IntoIterator<Item = &'a String>) -> Result<Vec<Term>, Error> {
    texts.into_iter().map(|text| term(text)).collect()
}
