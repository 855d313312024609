//! The public tasks: a folder each, with `train.krf`, `test.krf` and `labels.tsv`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::trial::Case;

/// Each case, with the part that holds it out, if any does.
pub struct Task(Vec<(Case, Option<String>)>);

impl Task {
    /// The parts are the source's folds if it has any, and otherwise the test split alone.
    pub fn read(folder: &Path) -> Task {
        let read = |name| {
            let path = folder.join(name);
            std::fs::read_to_string(&path)
                .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        };
        let text = read("train.krf") + &read("test.krf");
        let sections =
            text.split("(in-microtheory ").filter_map(|section| section.split_once(")\n"));
        let facts: HashMap<&str, &str> = sections.collect();
        let case = |line: &str| {
            let [name, _, split, label, conclusion, _, ref fold @ ..] =
                line.split('\t').collect::<Vec<_>>()[..]
            else {
                panic!("a line of labels.tsv has too few columns: {line}");
            };
            let is_fact =
                |line: &&str| *line != conclusion && !line.starts_with("(caseLibraryContains");
            let facts = facts[name].lines().filter(is_fact).collect::<Vec<_>>().join("\n");
            let (name, conclusion, is_positive) =
                (name.into(), conclusion.into(), label == "positive");
            let part = fold.first().copied().or(Some(split).filter(|&split| split == "test"));
            (Case { name, facts, conclusion, is_positive }, part.map(String::from))
        };
        Task(read("labels.tsv").lines().skip(1).map(case).collect())
    }

    /// For each part, the cases to train on and those to test on.
    pub fn splits(&self) -> impl Iterator<Item = (Vec<&Case>, Vec<&Case>)> {
        let parts: BTreeSet<&String> = self.0.iter().flat_map(|case| &case.1).collect();
        parts.into_iter().map(|part| {
            let side =
                |held| self.0.iter().filter(move |case| (case.1.as_ref() == Some(part)) == held);
            (side(false).map(|case| &case.0).collect(), side(true).map(|case| &case.0).collect())
        })
    }
}
