//! The SAGE predicates that are told rather than asked. Each is obeyed at commit, and not kept.

use super::*;
use crate::analogy::{Allowance, Settings, Vocabulary};
use crate::learn::example::Example;
use crate::learn::generalization::Generalization;
use crate::learn::lesson::{Course, Lesson};
use crate::learn::method::{self, Method};
use crate::learn::pool::{Criterion, Policy, Pool};
use crate::learn::represent::{Representation, Stated};
use crate::learn::workspace::{LearnError, Workspace};
use crate::store::Transaction;
use crate::taxonomy::Taxonomy;
use crate::term::{IdMap, Kind, View, deep, known};

/// SAGE's customary probability cutoff.
const USUAL_CUTOFF: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Add { case: TermId, pool: TermId },
    Nuke { pool: TermId },
}

type Parse = fn(&[TermId]) -> Command;

/// Obeys the commands that have been stated, in the order of their sources' names and their lines.
pub(crate) fn obey_commands(
    edit: &mut Transaction,
    settings: Settings,
    allowance: &Allowance,
) -> Result<(), LearnError> {
    let commands = take_commands(edit);
    if commands.is_empty() {
        return Ok(());
    }
    let _span = tracing::info_span!("sage").entered();
    let (store, terms) = edit.view();
    let taxonomy = &Taxonomy::new(store, terms);
    let vocabulary = Vocabulary::read(store, taxonomy, terms);
    let mut work = Workspace {
        store,
        taxonomy,
        terms: terms.fork(),
        vocabulary: &vocabulary,
        settings,
        allowance,
    };
    let mut by_pool = indexmap::IndexMap::<TermId, Vec<Option<TermId>>>::new();
    for command in commands {
        match command {
            Command::Nuke { pool } => by_pool.entry(pool).or_default().push(None),
            Command::Add { case, pool } => {
                admitting(&work, case, pool)
                    .into_iter()
                    .for_each(|pool| by_pool.entry(pool).or_default().push(Some(case)));
            }
        }
    }
    let records = by_pool.iter().map(|(&pool, steps)| revise(&mut work, pool, steps));
    records.collect::<Result<Vec<_>, _>>()?.iter().for_each(|record| record.replace(edit));
    Ok(())
}

fn take_commands(edit: &mut Transaction) -> Vec<Command> {
    let (store, terms) = edit.view();
    let kinds: [(&str, usize, Parse); 3] = [
        ("sageSelectAndGeneralize", 2, |a| Command::Add { case: a[0], pool: a[1] }),
        ("sageAddExampleToGpool", 3, |a| Command::Add { case: a[1], pool: a[0] }),
        ("nukeGpool", 1, |a| Command::Nuke { pool: a[0] }),
    ];
    let mut found = Vec::new();
    for (name, arity, command) in kinds {
        found.extend(
            lookup(store, terms, name, &[ANY; 3][..arity])
                .into_iter()
                .map(|s| (s, command(s.arguments))),
        );
    }
    found.sort_by_key(|(statement, _)| {
        (store.source_name(statement.origin.source), statement.origin.line)
    });
    let found: Vec<_> = found
        .into_iter()
        .map(|(s, command)| (s.formula(), s.origin.microtheory, command))
        .collect();
    for (formula, microtheory, _) in &found {
        edit.retract(formula, *microtheory);
    }
    found.into_iter().map(|entry| entry.2).collect()
}

/// A pool with entry patterns admits only cases that have a fact which matches one. A variable for
/// the pool stands for all such pools.
fn admitting(work: &Workspace<'_>, case: TermId, pool: TermId) -> Vec<TermId> {
    let is_open = pool.kind() == Kind::Variable;
    let patterns = rows(
        work.store,
        &work.terms,
        "gpoolEntryPattern",
        &[if is_open { ANY } else { pool }, ANY],
    );
    if patterns.is_empty() && !is_open {
        return vec![pool];
    }
    let admits = |row: &&[TermId]| {
        let pattern = work.terms.elements(row[1]);
        work.store
            .statements_in(case)
            .any(|fact| matches(&work.terms, pattern, &fact.formula(), &mut IdMap::default()))
    };
    let mut pools: Vec<_> = patterns.into_iter().filter(admits).map(|row| row[0]).collect();
    pools.dedup();
    pools
}

fn matches(
    terms: &Terms,
    pattern: &[TermId],
    fact: &[TermId],
    bindings: &mut IdMap<TermId, TermId>,
) -> bool {
    pattern.len() == fact.len()
        && pattern.iter().zip(fact).all(|(&wanted, &found)| match wanted.kind() {
            Kind::Variable if matches!(terms.view(wanted), View::Variable("?_")) => true,
            Kind::Variable => *bindings.entry(wanted).or_insert(found) == found,
            Kind::Compound if terms.has_variables(wanted) => {
                deep(|| matches(terms, terms.elements(wanted), terms.elements(found), bindings))
            }
            _ => wanted == found,
        })
}

/// The pool after these steps: a case to add, or `None` to empty it.
fn revise(
    work: &mut Workspace<'_>,
    name: TermId,
    steps: &[Option<TermId>],
) -> Result<Record, LearnError> {
    let since_nuked = steps.rsplit(Option::is_none).next().unwrap_or_default();
    if since_nuked.is_empty() {
        return Ok(Record::empty(work.terms.to_term(name)));
    }
    if let Some([library, ..]) = learned_for(&work.terms, name) {
        let (pool, library) = (work.text(name), work.text(library));
        return Err(LearnError::Unusable(format!(
            "`{pool}` is kept by `learn`: add the case to `{library}` and learn again"
        )));
    }
    let policy = policy(work, name)?;
    let mut start = Vec::new();
    if since_nuked.len() == steps.len() {
        start.extend(
            lessons(work, name, &Representation::Literal, policy.cutoff)
                .into_iter()
                .map(|l| l.generalization),
        );
        for row in rows(work.store, &work.terms, OUTLIER, &[name, ANY]) {
            start.push(Generalization::of(&example(work, row[1])));
        }
    }
    let mut pool = Pool::new(work, policy, start);
    for &case in since_nuked.iter().flatten() {
        let example = example(work, case);
        if example.facts.is_empty() {
            let case = work.text(case);
            return Err(LearnError::Unusable(format!(
                "the case `{case}` has no facts to add to `{}`",
                work.text(name)
            )));
        }
        pool.add(work, &example)?;
    }
    let (outliers, rest): (Vec<_>, Vec<_>) =
        pool.items.into_iter().partition(|item| item.is_outlier());
    let outliers = outliers.iter().map(|item| item.generalization.constituents[0]).collect();
    let lessons = rest
        .into_iter()
        .map(|item| Lesson { generalization: item.generalization, rules: Vec::new() })
        .collect();
    let course = Course {
        name,
        method: Method::Sage,
        policy,
        lessons,
        outliers,
        spellings: Vec::new(),
        carried: 0,
    };
    Ok(Record::new(work, &course))
}

fn example(work: &mut Workspace<'_>, case: TermId) -> Example {
    let stated = Stated::read(work, case, &[case], &[]);
    Representation::Literal.example(&work.terms, &stated, None)
}

fn policy(work: &Workspace<'_>, pool: TermId) -> Result<Policy, LearnError> {
    let stated = |predicate| rows(work.store, &work.terms, predicate, &[pool, ANY]);
    let share = |predicate, usual: f64| {
        let share = match stated(predicate)[..] {
            [] => Some(usual),
            [row] => work.terms.as_number(row[1]).map(|number| number.to_f64()),
            _ => None,
        };
        let refusal = || format!("`{}` needs one `{predicate}`, from 0 to 1", work.text(pool));
        share
            .filter(|share| (0.0..=1.0).contains(share))
            .ok_or_else(|| LearnError::Unusable(refusal()))
    };
    Ok(Policy {
        criterion: Criterion::Similarity,
        threshold: share(THRESHOLD, method::THRESHOLD)?,
        cutoff: share(CUTOFF, USUAL_CUTOFF)?,
        overlap_only: stated(USES_PROBABILITY).iter().any(|row| row[1] == known::FALSE),
    })
}
