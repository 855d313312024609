//! The plot of mean confidence by kind of decision, as in the paper's Figure 6.

use std::path::{Path, PathBuf};

use analogos::{AbstractionEvaluation, AbstractionTrials, Error, Tally};

use crate::plot::{Series, line_plot};

pub fn svg_path(text: &str) -> Result<PathBuf, String> {
    let is_svg =
        Path::new(text).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(text.into()) } else { Err("the name must end in .svg".to_owned()) }
}

pub fn write(evaluation: &AbstractionEvaluation, path: &Path) -> Result<(), Error> {
    type Kind = fn(&AbstractionTrials) -> Tally;
    let kinds: [(&str, Kind); 3] =
        [("correct", |t| t.correct), ("extraneous", |t| t.extraneous), ("wrong", |t| t.wrong)];
    let mut series = Vec::new();
    for results in evaluation.results.chunk_by(|a, b| a.method == b.method) {
        for (name, kind) in kinds {
            let point = |trials: &AbstractionTrials| {
                Some((trials.training_size as f64, kind(trials).confidence?))
            };
            let name = format!("{name} ({} method)", results[0].method);
            series.push(Series {
                name,
                points: results.iter().filter_map(point).collect(),
                errors: Vec::new(),
            });
        }
    }
    series.retain(|series| !series.points.is_empty());
    line_plot("Confidence by kind of decision", "Worked solutions", "Mean confidence", &series)
        .and_then(|svg| std::fs::write(path, svg))
        .map_err(|error| Error::Argument(format!("cannot write {}: {error}", path.display())))
}
