//! The commands of `analogy`.

mod report;

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use analogos::{Constraint, Error, Match, MatchOptions, Merge, Reminding, RetrieveOptions};
use clap::{Args, ValueEnum};
pub use report::write_match;
use serde_json::json;

use crate::options::{Format, Options, term};
use crate::outcome::{Outcome, Status, note, write_json};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the analogy between two cases
    Match {
        /// Files, folders of them, or - for standard input
        #[arg(required_unless_present = "db", value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The case that inferences come from
        #[arg(long, value_name = "MT")]
        base: String,
        /// The case that inferences are about
        #[arg(long, value_name = "MT")]
        target: String,
        #[command(flatten)]
        matching: Matching,
        #[command(flatten)]
        extras: Extras,
        #[command(flatten)]
        picture: crate::picture::Arguments,
    },
    /// Find the cases of a library that are most like a probe
    Retrieve {
        /// Files, folders of them, or - for standard input
        #[arg(required_unless_present = "db", value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The case to be reminded by
        #[arg(long, value_name = "MT")]
        probe: String,
        /// The library, or a constructor such as '(CaseLibrarySansFn LIB CASE)'
        #[arg(long, value_name = "LIB")]
        library: String,
        #[command(flatten)]
        retrieving: Retrieving,
        #[command(flatten)]
        picture: crate::picture::Arguments,
    },
}

#[derive(Args, Clone, Copy, Default)]
pub struct Extras {
    /// Also give the inferences from the target about the base
    #[arg(long)]
    reverse: bool,
    /// Also give the facts that each mapping leaves out
    #[arg(long)]
    differences: bool,
}

#[derive(Args)]
pub struct Retrieving {
    /// The most cases that the first stage passes to the second
    #[arg(long, value_name = "N", default_value_t = RetrieveOptions::default().candidates)]
    candidates: usize,
    /// The most cases to give
    #[arg(long, value_name = "N", default_value_t = RetrieveOptions::default().remindings)]
    remindings: usize,
    /// The share of a stage's best score that the other cases must reach
    #[arg(long, value_name = "SHARE", default_value_t = RetrieveOptions::default().closeness)]
    closeness: f64,
    /// Rank by normalized score
    #[arg(long)]
    normalized: bool,
    /// Read every case, and build no index
    #[arg(long)]
    exhaustive: bool,
    #[command(flatten)]
    matching: Matching,
}

impl Retrieving {
    fn options(&self) -> Result<RetrieveOptions, Error> {
        let mut options = RetrieveOptions::default();
        options.candidates = self.candidates;
        options.remindings = self.remindings;
        options.closeness = self.closeness;
        options.normalized = self.normalized;
        options.exhaustive = self.exhaustive;
        options.matching = self.matching.options()?;
        Ok(options)
    }
}

#[derive(Args)]
pub struct Matching {
    /// How kernels are merged into mappings
    #[arg(long, value_enum, ignore_case = true, default_value_t = MergeName::Search)]
    merge: MergeName,
    /// The most mappings to give
    #[arg(long, value_name = "N", default_value_t = MatchOptions::default().mappings)]
    mappings: usize,
    /// The share of the best score that the other mappings must reach
    #[arg(long, value_name = "SHARE", default_value_t = MatchOptions::default().cutoff)]
    cutoff: f64,
    /// Align unlike predicates that have an ancestor within N genlPreds or genls links
    #[arg(long, value_name = "N", default_value_t = MatchOptions::default().ascension)]
    ascension: usize,
    /// A constraint such as '(requiredCorrespondence sun nucleus)'; may be repeated
    #[arg(long, value_name = "FORM")]
    constraint: Vec<String>,
    /// Infer only facts that have a mapped expression, and not just mapped entities
    #[arg(long)]
    no_entity_support: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum MergeName {
    /// Search for the best mapping
    Search,
    /// SME's greedy merge, for cognitive modelling
    Greedy,
}

impl Matching {
    fn options(&self) -> Result<MatchOptions, Error> {
        let mut options = MatchOptions::default();
        options.merge = match self.merge {
            MergeName::Search => Merge::Search,
            MergeName::Greedy => Merge::Greedy,
        };
        options.mappings = self.mappings;
        options.cutoff = self.cutoff;
        options.ascension = self.ascension;
        options.entity_support = !self.no_entity_support;
        let constraints = self.constraint.iter().map(|text| text.parse::<Constraint>());
        options.constraints = constraints.collect::<Result<_, _>>()?;
        Ok(options)
    }
}

pub fn run(command: Command, options: &Options, out: &mut impl Write) -> Outcome {
    match command {
        Command::Match { paths, base, target, matching, extras, picture } => {
            let (base, target, how) = (term(&base)?, term(&target)?, matching.options()?);
            let found = options.open(&paths)?.match_cases(&base, &target, &how)?;
            remark(&found);
            picture.save(|| found.picture())?;
            match options.format {
                Format::Json => write_json(out, &report::match_json(&found, extras))?,
                _ => write_match(out, &found, extras)?,
            }
        }
        Command::Retrieve { paths, probe, library, retrieving, picture } => {
            let (probe, library, how) = (term(&probe)?, term(&library)?, retrieving.options()?);
            let kb = options.open(&paths)?;
            let (start, remindings) = (Instant::now(), kb.retrieve(&probe, &library, &how)?);
            let seconds = start.elapsed().as_secs_f64();
            for Reminding { case, analogy, .. } in &remindings {
                analogy
                    .warnings()
                    .iter()
                    .for_each(|warning| note(format_args!("warning: {case}: {warning}")));
            }
            if remindings.is_empty() {
                note("no reminding: no case of the library aligns with the probe as asked");
            }
            picture.save(|| remindings.iter().map(|found| found.analogy.picture()).collect())?;
            match options.format {
                Format::Json => {
                    write_json(out, &json!({"seconds": seconds, "remindings": remindings}))?
                }
                _ => report::write_remindings(out, &remindings)?,
            }
        }
    }
    Ok(Status::Done)
}

/// Writes what there is to say beside the mappings to standard error.
pub fn remark(found: &Match) {
    found.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
    if found.best().is_none() {
        note("no mapping: nothing in the base aligns with the target as asked");
    }
}
