//! `analogos evaluate`.

use std::io::{self, IsTerminal, Write};

use analogos::{
    Error, EvaluateOptions, Evaluation, Inspection, Method, Reasoner, Solved, Soundness, Split,
};

use super::{Cases, methods, terms};
use crate::options::{Format, Options, term};
use crate::outcome::{Outcome, Status, note, write_json};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// A way to learn; may be repeated [default: all]
    #[arg(long, value_parser = methods(), ignore_case = true, value_delimiter = ',')]
    method: Vec<Method>,
    /// Hold out each of N parts in turn [default: 10]
    #[arg(long, group = "split", value_name = "N")]
    folds: Option<usize>,
    /// Hold out each case in turn
    #[arg(long, group = "split")]
    leave_one_out: bool,
    /// Hold out the cases of this other library
    #[arg(long, group = "split", value_name = "LIB")]
    test: Option<String>,
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let (cases, how) = (&arguments.cases, arguments.options()?);
    let (library, conclusions) = (term(&cases.library)?, terms(&cases.conclusion)?);
    let evaluation =
        options.open(&cases.paths)?.evaluate(&library, &conclusions, &how, show_progress)?;
    match options.format {
        Format::Json => write_json(out, &evaluation)?,
        _ => write_evaluation(out, &evaluation)?,
    }
    Ok(Status::Done)
}

impl Arguments {
    fn options(&self) -> Result<EvaluateOptions, Error> {
        let mut options = EvaluateOptions::default();
        if !self.method.is_empty() {
            options.methods = self.method.clone();
        }
        options.split = match (&self.test, self.folds) {
            (Some(library), _) => Split::Test(library.parse()?),
            (_, Some(folds)) => Split::Folds(folds),
            _ if self.leave_one_out => Split::LeaveOneOut,
            _ => options.split,
        };
        options.case_parts = terms(&self.cases.case_part)?;
        (options.threshold, options.cutoff) = (self.cases.threshold, self.cases.cutoff);
        Ok(options)
    }
}

/// A terminal gets one line that changes, and a log gets a line for each quarter.
fn show_progress(done: usize, all: usize) {
    if io::stderr().is_terminal() {
        let line = if done < all { format!("trained {done} of {all}") } else { String::new() };
        let _ = io::stderr().write_all(format!("\r\x1b[K{line}").as_bytes());
    } else if 4 * done / all > 4 * (done - 1) / all {
        note(format_args!("trained {done} of {all}"));
    }
}

fn write_evaluation(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let Evaluation { folds, positive, negative, unlabelled, .. } = evaluation;
    let split = if *folds == 1 { "one held-out part".to_owned() } else { format!("{folds} folds") };
    writeln!(
        out,
        "{positive} positive and {negative} negative trials in {split}; {unlabelled} unlabelled\n"
    )?;
    write_scores(out, evaluation)?;
    if evaluation.scores.iter().any(|score| matches!(score.reasoner, Reasoner::ArpgAtSix { .. })) {
        writeln!(
            out,
            "\narpg-N allows N extra inferences, and goes by the first mapping. arpg-N@6 is Accuracy@6:"
        )?;
        writeln!(
            out,
            "it consults the true label to choose among six mappings, so it is no way to predict."
        )?;
    }
    if !evaluation.comparisons.is_empty() {
        writeln!(out, "\nProportion tests (one-sided p; * marks p < 0.05)\n")?;
        write_comparisons(out, evaluation)?;
    }
    if !evaluation.inspections.is_empty() {
        writeln!(out, "\nGeneralizations of all the cases, against the necessary facts\n")?;
        let header = [
            "Method",
            "Conclusion",
            "Generalizations",
            "Ungeneralized",
            "Generalized",
            "Correct",
            "Partial",
            "False",
            "Share correct",
            "Share partial or better",
        ];
        write_table(
            out,
            header.map(String::from).into(),
            evaluation.inspections.iter().map(inspection_row),
        )?;
    }
    Ok(())
}

/// The headings of the columns that scores and comparisons share, between `before` and `after`.
fn header(evaluation: &Evaluation, before: [&str; 2], after: &[&str]) -> Vec<String> {
    let conclusions = evaluation.conclusions.iter().map(ToString::to_string);
    let before = before.into_iter().chain(["Accuracy"]).map(String::from);
    let all = before
        .chain(conclusions)
        .chain(["Positive", "Negative"].iter().chain(after).map(|&s| s.to_owned()));
    all.collect()
}

fn write_scores(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let solved = |solved: Solved| match solved.share() {
        Some(share) => format!("{} ({:.1}%)", solved.right, 100.0 * share),
        None => "-".to_owned(),
    };
    let rows = evaluation.scores.iter().map(|score| {
        let names = [score.method.to_string(), score.reasoner.to_string()];
        let shares = [score.precision, score.recall, score.negative_precision].map(decimal);
        names.into_iter().chain(score.columns().map(solved)).chain(shares).collect()
    });
    write_table(
        out,
        header(evaluation, ["Method", "Reasoner"], &["Precision", "Recall", "Negative precision"]),
        rows,
    )
}

fn write_comparisons(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let marked = |&p: &Option<f64>| decimal(p) + if p.is_some_and(|p| p < 0.05) { "*" } else { "" };
    let rows = evaluation.comparisons.iter().map(|test| {
        let names =
            [format!("{} and {}", test.methods[0], test.methods[1]), test.reasoner.to_string()];
        names.into_iter().chain(test.p_values.iter().map(marked)).collect()
    });
    write_table(out, header(evaluation, ["Methods", "Reasoner"], &[]), rows)
}

fn inspection_row(pool: &Inspection) -> Vec<String> {
    let count = |kind| pool.generalizations.iter().filter(|&&found| found == kind).count();
    let [correct, partial, wrong] =
        [Soundness::Correct, Soundness::Partial, Soundness::False].map(count);
    let all = pool.generalizations.len();
    let share =
        |part: usize, whole: usize| decimal((whole > 0).then(|| part as f64 / whole as f64));
    let mut row = vec![
        pool.method.to_string(),
        pool.conclusion.to_string(),
        all.to_string(),
        pool.ungeneralized.to_string(),
    ];
    row.push(share(pool.generalized, pool.generalized + pool.ungeneralized));
    row.extend([correct, partial, wrong].map(|n| n.to_string()));
    row.extend([share(correct, all), share(correct + partial, all)]);
    row
}

fn decimal(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{share:.3}"))
}

/// A Markdown table with aligned columns.
fn write_table(
    out: &mut impl Write,
    header: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut rows: Vec<Vec<String>> = [header].into_iter().chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    rows.iter().try_for_each(|row| {
        row.iter().zip(&widths).try_for_each(|(cell, width)| write!(out, "| {cell:width$} "))?;
        writeln!(out, "|")
    })
}
