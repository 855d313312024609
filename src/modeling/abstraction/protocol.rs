//! The paper's experiment: train on each choice of equally many problems from every group, and
//! decide for each entity of the others.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::contexts::{Contexts, case_of, workspace};
use super::worked::Exemplar;
use super::{AbstractionMethod, Reader, Worked};
use crate::analogy::{Allowance, Knowledge, Library};
use crate::learn::{EntityCase, LearnError, Workspace};
use crate::modeling::stated;
use crate::store::Context;
use crate::term::{Term, TermId, Terms};

const MOST_TRIALS: usize = 100_000;

/// The decisions of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many there were.
    pub count: usize,
    /// Their percentage of all decisions.
    pub percent: f64,
    /// Their mean confidence, if there were any.
    pub confidence: Option<f64>,
}

/// All the trials of one method with one size of training set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AbstractionTrials {
    /// How the entities were learned from and matched.
    pub method: AbstractionMethod,
    /// The worked solutions that each trial learns from.
    pub training_size: usize,
    /// How many training sets there are.
    pub trials: usize,
    /// One for each entity of each test problem of each trial.
    pub decisions: usize,
    /// A participant got its abstraction.
    pub correct: Tally,
    /// An entity that is no participant got none.
    pub correctly_ignored: Tally,
    /// An entity that is no participant got one.
    pub extraneous: Tally,
    /// A participant got another abstraction.
    pub wrong: Tally,
    /// A participant got none.
    pub failed: Tally,
}

/// The results of the experiment. It prints as a table for each method.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AbstractionEvaluation {
    /// The problems of each group.
    pub groups: Vec<Vec<Term>>,
    /// The entities of all the problems.
    pub entities: usize,
    /// Those that a worked solution gives an abstraction.
    pub participants: usize,
    /// By method, and then by size.
    pub results: Vec<AbstractionTrials>,
}

/// The cases of one problem, each with its abstraction.
struct Problem {
    training: Vec<(Option<Term>, EntityCase)>,
    test: Vec<(Option<Term>, EntityCase)>,
}

/// The case libraries that are stated to be `AbstractionTrialGroup`s.
pub(crate) fn trial_groups(Knowledge { store, terms, .. }: Knowledge<'_>) -> Vec<TermId> {
    let types = stated(store, terms, &Context::Anywhere, ("isa", 2)).into_iter();
    let groups =
        types.filter(|fact| terms.as_symbol(fact.arguments[1]) == Some("AbstractionTrialGroup"));
    let mut groups = groups.map(|fact| fact.arguments[0]).collect();
    terms.sort_distinct(&mut groups);
    groups
}

pub(crate) fn evaluate(
    knowledge: Knowledge<'_>,
    libraries: &[TermId],
    hypotheses: usize,
    allowance: &Allowance,
) -> Result<AbstractionEvaluation, LearnError> {
    let all = Worked::all(knowledge.store, knowledge.terms);
    let groups = libraries
        .iter()
        .map(|&name| group(knowledge, &all, name))
        .collect::<Result<Vec<_>, _>>()?;
    let designs = designs(&groups.iter().map(Vec::len).collect::<Vec<_>>())?;
    let names = |group: &Vec<&Worked>| {
        group.iter().map(|one| knowledge.terms.to_term(one.problem)).collect()
    };
    let mut evaluation = AbstractionEvaluation {
        groups: groups.iter().map(names).collect(),
        entities: 0,
        participants: 0,
        results: Vec::new(),
    };
    for method in [AbstractionMethod::Flat, AbstractionMethod::Paper] {
        let mut work = workspace(Terms::default(), hypotheses, allowance);
        let problems = problems(knowledge, &mut work, &groups.concat(), method);
        work.terms.freeze();
        let tests = problems.iter().flat_map(|problem| &problem.test);
        (evaluation.entities, evaluation.participants) =
            (tests.clone().count(), tests.filter(|case| case.0.is_some()).count());
        for sets in &designs {
            let outcomes =
                sets.par_iter().map(|training| trial(work.fork(), &problems, training, method));
            let outcomes = outcomes.collect::<Result<Vec<_>, _>>()?.concat();
            evaluation.results.push(AbstractionTrials::new(method, sets, &outcomes));
        }
    }
    Ok(evaluation)
}

fn group<'a>(
    Knowledge { store, terms, .. }: Knowledge<'_>,
    all: &'a [Worked],
    library: TermId,
) -> Result<Vec<&'a Worked>, LearnError> {
    let members = Library::named(store, terms, library).members(store, terms);
    let name = terms.show(library);
    if members.len() < 2 {
        let why = format!(
            "the case library `{name}` has {} problems, and a trial needs two",
            members.len()
        );
        return Err(LearnError::Unusable(why));
    }
    let worked = |&problem: &TermId| {
        all.iter().find(|worked| worked.problem == problem).ok_or_else(|| {
            LearnError::Unusable(format!(
                "`{}` in `{name}` has no worked solution",
                terms.show(problem)
            ))
        })
    };
    members.iter().map(worked).collect()
}

/// For each size, every training set, as positions among the problems of all groups.
fn designs(sizes: &[usize]) -> Result<Vec<Vec<Vec<usize>>>, LearnError> {
    let each = 1..sizes.iter().copied().min().unwrap_or(0);
    let choices =
        |n: usize, k: usize| (0..k).fold(1.0, |ways, i| ways * (n - i) as f64 / (i + 1) as f64);
    let trials: f64 =
        each.clone().map(|k| sizes.iter().map(|&n| choices(n, k)).product::<f64>()).sum();
    if trials > MOST_TRIALS as f64 {
        let why = format!("these groups give more than {MOST_TRIALS} trials: use fewer problems");
        return Err(LearnError::Unusable(why));
    }
    let sets = |k: usize| {
        let (mut sets, mut start) = (vec![Vec::new()], 0);
        for &size in sizes {
            for left in (0..k).rev() {
                let grow = |set: &Vec<usize>| {
                    let first = set.last().map_or(start, |&last| start.max(last + 1));
                    (first..start + size - left)
                        .map(|next| [&set[..], &[next]].concat())
                        .collect::<Vec<_>>()
                };
                sets = sets.iter().flat_map(grow).collect();
            }
            start += size;
        }
        sets
    };
    Ok(each.map(sets).collect())
}

fn problems(
    knowledge: Knowledge<'_>,
    work: &mut Workspace<'_>,
    all: &[&Worked],
    method: AbstractionMethod,
) -> Vec<Problem> {
    let (mut reader, mut count) = (Reader::default(), 0);
    let mut case = |exemplar: Exemplar| {
        count += 1;
        (exemplar.abstraction.clone(), case_of(work, &exemplar, count))
    };
    let problem = |worked: &&Worked| {
        let scenario = worked.scenario(knowledge, &mut reader);
        let mut entities = scenario.entities(knowledge.terms);
        entities.extend(worked.abstractions.iter().map(|pair| pair[0]));
        knowledge.terms.sort_distinct(&mut entities);
        let label = |entity| {
            (entity, worked.abstractions.iter().find(|pair| pair[0] == entity).map(|pair| pair[1]))
        };
        let test = entities
            .into_iter()
            .map(|entity| worked.exemplar(knowledge, &scenario, label(entity), method));
        let test = test.map(&mut case).collect();
        Problem {
            training: worked
                .exemplars(knowledge, &mut reader, method)
                .into_iter()
                .map(&mut case)
                .collect(),
            test,
        }
    };
    all.iter().map(problem).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Correct,
    CorrectlyIgnored,
    Extraneous,
    Wrong,
    Failed,
}

/// The outcome and confidence of each decision.
fn trial(
    mut work: Workspace<'_>,
    problems: &[Problem],
    training: &[usize],
    method: AbstractionMethod,
) -> Result<Vec<(Outcome, f64)>, LearnError> {
    let mut contexts = Contexts { method, all: Vec::new() };
    for (abstraction, case) in training.iter().flat_map(|&at| &problems[at].training) {
        contexts.add(&mut work, abstraction, case)?;
    }
    let others = (0..problems.len()).filter(|at| !training.contains(at));
    let judge = |(wanted, case): &(Option<Term>, EntityCase)| {
        let decision = contexts.decide(&work, case, |_| false)?;
        let outcome = match (wanted, decision.winner()) {
            (Some(wanted), Some(found)) if *wanted == found.abstraction => Outcome::Correct,
            (Some(_), Some(_)) => Outcome::Wrong,
            (Some(_), None) => Outcome::Failed,
            (None, Some(_)) => Outcome::Extraneous,
            (None, None) => Outcome::CorrectlyIgnored,
        };
        Ok((outcome, decision.winner().map_or(0.0, |found| found.confidence)))
    };
    others.flat_map(|at| &problems[at].test).map(judge).collect()
}

impl AbstractionTrials {
    fn new(
        method: AbstractionMethod,
        sets: &[Vec<usize>],
        outcomes: &[(Outcome, f64)],
    ) -> AbstractionTrials {
        let tally = |kind| {
            let own = outcomes.iter().filter(|outcome| outcome.0 == kind);
            let (count, sum) = (own.clone().count(), own.map(|outcome| outcome.1).sum::<f64>());
            let percent = 100.0 * count as f64 / outcomes.len() as f64;
            Tally { count, percent, confidence: (count > 0).then(|| sum / count as f64) }
        };
        AbstractionTrials {
            method,
            training_size: sets[0].len(),
            trials: sets.len(),
            decisions: outcomes.len(),
            correct: tally(Outcome::Correct),
            correctly_ignored: tally(Outcome::CorrectlyIgnored),
            extraneous: tally(Outcome::Extraneous),
            wrong: tally(Outcome::Wrong),
            failed: tally(Outcome::Failed),
        }
    }

    /// The percentage that were correct or correctly ignored.
    pub fn successful(&self) -> f64 {
        self.correct.percent + self.correctly_ignored.percent
    }
}

impl fmt::Display for AbstractionEvaluation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        type Cell = fn(&AbstractionTrials) -> String;
        fn mean(tally: Tally) -> String {
            tally.confidence.map_or("-".to_owned(), |mean| format!("{mean:.2}"))
        }
        let rows: [(&str, Cell); 12] = [
            ("Training set size", |t| t.training_size.to_string()),
            ("Trials", |t| t.trials.to_string()),
            ("Decisions", |t| t.decisions.to_string()),
            ("Correct", |t| format!("{:.1}%", t.correct.percent)),
            ("Correctly ignored", |t| format!("{:.1}%", t.correctly_ignored.percent)),
            ("Extraneous", |t| format!("{:.1}%", t.extraneous.percent)),
            ("Wrong", |t| format!("{:.1}%", t.wrong.percent)),
            ("Failed", |t| format!("{:.1}%", t.failed.percent)),
            ("Successful", |t| format!("{:.1}%", t.successful())),
            ("Confidence if correct", |t| mean(t.correct)),
            ("  if extraneous", |t| mean(t.extraneous)),
            ("  if wrong", |t| mean(t.wrong)),
        ];
        let (problems, groups) = (self.groups.concat().len(), self.groups.len());
        writeln!(
            out,
            "{problems} problems in {groups} group(s): {} entities, of which {} are participants",
            self.entities, self.participants
        )?;
        for results in self.results.chunk_by(|a, b| a.method == b.method) {
            writeln!(out, "\nMethod: {}", results[0].method)?;
            for (label, cell) in rows {
                write!(out, "{label:22}")?;
                results.iter().try_for_each(|trials| write!(out, "{:>8}", cell(trials)))?;
                writeln!(out)?;
            }
        }
        Ok(())
    }
}
