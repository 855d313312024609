//! `analogos tutor experiment`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use analogos::{Curve, Error, Experiment, ExperimentOptions};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::settings::{PosteriorName, TiesName, Words};
use crate::options::{Format, Options};
use crate::outcome::{Outcome, Status, note, write_json};
use crate::plot::{Series, line_plot};

#[derive(clap::Args)]
pub struct Arguments {
    /// Which one
    #[arg(value_enum)]
    experiment: Name,
    /// Write the curves to this folder, as CSV and as SVG plots
    #[arg(long, short, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// How many runs to average
    #[arg(long, value_name = "N", default_value_t = ExperimentOptions::default().runs)]
    runs: usize,
    /// The seed of all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Which of several words equally near the learner uses
    #[arg(long, value_enum, default_value = "ordered")]
    ties: TiesName,
    /// How the teacher holds its belief
    #[arg(long, value_enum, default_value = "marginals")]
    posterior: PosteriorName,
    #[command(flatten)]
    words: Words,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// A fixed case base (words of class 48)
    #[value(name = "1")]
    One,
    /// Two states that cannot be told apart (class 2)
    #[value(name = "2")]
    Two,
    /// A growing case base (class 48)
    #[value(name = "3")]
    Three,
    /// Chosen questions against random ones (class 48)
    Questions,
    /// Chosen lessons against random ones (class 48)
    Lessons,
}

impl Name {
    /// The experiment, its name in files, its title and its class of words.
    fn details(self) -> (Experiment, &'static str, &'static str, &'static str) {
        match self {
            Name::One => (Experiment::FixedCases, "experiment1", "Experiment 1", "48"),
            Name::Two => (Experiment::IndiscernibleStates, "experiment2", "Experiment 2", "2"),
            Name::Three => (Experiment::GrowingCases, "experiment3", "Experiment 3", "48"),
            Name::Questions => {
                (Experiment::ChosenQuestions, "questions", "Choosing questions", "48")
            }
            Name::Lessons => (Experiment::ChosenLessons, "lessons", "Choosing lessons", "48"),
        }
    }
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let (experiment, name, title, class) = arguments.experiment.details();
    let words = match arguments.words.read(Some(class), options) {
        Err(_) if arguments.words.class.is_none() => {
            arguments.words.read(None, options)?;
            return Err(Error::Argument(format!(
                "this experiment takes the words of class {class}, and the list has none; name \
                 another class, or give `--class all`"
            ))
            .into());
        }
        words => words?,
    };
    let mut settings = ExperimentOptions::default();
    (settings.runs, settings.seed) = (arguments.runs, arguments.seed);
    (settings.ties, settings.posterior) = (arguments.ties.into(), arguments.posterior.into());
    arguments.out.iter().try_for_each(fs::create_dir_all)?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} runs, {eta} left");
    let bar = ProgressBar::new(settings.runs as u64).with_message(title);
    bar.set_style(style.map_err(io::Error::other)?);
    bar.tick();
    let curves = experiment.run(&words, &settings, &|| bar.inc(1));
    bar.finish_and_clear();
    let curves = curves?;
    if let Some(folder) = &arguments.out {
        save(folder, (name, title), &curves, settings.runs)?;
    }
    match options.format {
        Format::Json => write_json(out, &json!({"runs": settings.runs, "curves": curves}))?,
        _ => write_table(out, &curves, settings.runs)?,
    }
    Ok(Status::Done)
}

fn standard_errors(curve: &Curve, runs: usize) -> Vec<f64> {
    curve.sd.iter().map(|sd| sd / (runs as f64).sqrt()).collect()
}

fn write_table(out: &mut impl Write, curves: &[Curve], runs: usize) -> io::Result<()> {
    let last = curves[0].mean.len() - 1;
    let steps = [0, last / 10, last / 2, last];
    write!(out, "{:40}", format!("Means of {runs} runs, at step"))?;
    steps.iter().try_for_each(|step| write!(out, "{step:7}"))?;
    writeln!(out, "  standard error")?;
    for curve in curves {
        write!(out, "{:15}{:25}", curve.measure, curve.series)?;
        steps.iter().try_for_each(|&step| write!(out, "{:7.3}", curve.mean[step]))?;
        writeln!(out, "  {:.3}", standard_errors(curve, runs)[last])?;
    }
    Ok(())
}

fn save(
    folder: &Path,
    (name, title): (&str, &str),
    curves: &[Curve],
    runs: usize,
) -> io::Result<()> {
    let path = folder.join(format!("{name}.csv"));
    let mut table = csv::Writer::from_path(&path)?;
    table.write_record(["measure", "series", "step", "mean", "sd", "runs"])?;
    for curve in curves {
        for (step, (mean, sd)) in curve.mean.iter().zip(&curve.sd).enumerate() {
            table.serialize((curve.measure, curve.series, step, mean, sd, runs))?;
        }
    }
    table.flush()?;
    note(format_args!("wrote {}", path.display()));
    for measure in indexmap::IndexSet::<_>::from_iter(curves.iter().map(|curve| curve.measure)) {
        let series = |curve: &Curve| Series {
            name: curve.series.to_owned(),
            points: curve
                .mean
                .iter()
                .zip(0..)
                .map(|(&mean, step)| (f64::from(step), mean))
                .collect(),
            errors: standard_errors(curve, runs),
        };
        let all: Vec<_> =
            curves.iter().filter(|curve| curve.measure == measure).map(series).collect();
        let title = format!("{title}: mean and standard error of {runs} runs");
        let path = folder.join(format!("{name}-{measure}.svg"));
        fs::write(&path, line_plot(&title, "Step", axis(measure), &all)?)?;
        note(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

fn axis(measure: &str) -> &str {
    match measure {
        "distance" => "Probability of each distance",
        "harmony" => "Probability of vowel harmony",
        "state" => "Probability of each state",
        "score" => "Agreement with the learner",
        "error" => "Case-base error",
        "squared-error" => "Squared case-base error",
        "right" => "Share of the words answered rightly",
        other => other,
    }
}
