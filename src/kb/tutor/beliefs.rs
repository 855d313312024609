//! The teacher's belief as predicates. Each query replays a learner's answers once.

use std::collections::HashMap;

use super::analogies::word;
use super::cases::{CasePool, refused};
use super::record::Record;
use crate::analogy::Allowance;
use crate::deduce::{Call, Flow, Positions, Predicate, Reads};
use crate::term::{Number, Term, TermId};
use crate::tutor::{Aim, Belief, Domain, Observed, Teacher, TutorError, WordList};

/// The arguments that follow the learner, for each answer of a predicate.
type Rows = Vec<Vec<Term>>;
type Question = fn(&mut Replay, &[Term]) -> Result<Rows, TutorError>;

pub(super) fn predicates() -> Vec<(&'static str, Predicate)> {
    let questions: [(_, _, Question); 7] = [
        ("probablyKnows", 3, |replay, _| {
            let cases = replay.problems.iter().zip(&replay.belief.cases);
            Ok(cases.map(|(problem, &chance)| vec![problem.clone(), number(chance)]).collect())
        }),
        ("probablyRetrievesBy", 3, |replay, _| Ok(named(&replay.belief.retrievals))),
        ("probablyAdaptsBy", 3, |replay, _| Ok(named(&replay.belief.adaptations))),
        ("probableRate", 3, |replay, _| {
            let rates = replay.belief.rates;
            Ok(named(&[
                ("retentionIfRight", rates.retention_if_right),
                ("retentionIfWrong", rates.retention_if_wrong),
                ("forgetting", rates.forgetting),
            ]))
        }),
        ("probablySlipped", 3, |replay, _| {
            Ok(replay
                .steps
                .iter()
                .map(|(step, seen)| vec![step.clone(), number(seen.slip)])
                .collect())
        }),
        ("unexplainedAnswer", 2, |replay, _| {
            let steps = replay.steps.iter().filter(|(_, seen)| !seen.explained);
            Ok(steps.map(|(step, _)| vec![step.clone()]).collect())
        }),
        ("nextProblem", 3, next_problem),
    ];
    let predicate = |(name, arity, question): (_, _, Question)| {
        let answer = move |call: &mut Call<'_, '_>, row: &[TermId]| answer(call, row, question);
        (name, Predicate::new(Some(arity), Positions::NONE, answer).reading(Reads::Store))
    };
    questions.into_iter().map(predicate).collect()
}

fn number(value: f64) -> Term {
    Term::Number(Number::from_f64(value).expect("a belief is finite"))
}

fn named(values: &[(&str, f64)]) -> Rows {
    values.iter().map(|&(name, value)| vec![Term::symbol(name), number(value)]).collect()
}

/// `(nextProblem learner ?aim ?problem)`
fn next_problem(replay: &mut Replay, given: &[Term]) -> Result<Rows, TutorError> {
    let aims = [("Assess", Aim::Assess), ("Teach", Aim::Teach)];
    let aims = aims.map(|(name, aim)| (Term::symbol(name), aim)).into_iter();
    let wanted =
        aims.filter(|(name, _)| matches!(given[0], Term::Variable(_)) || *name == given[0]);
    let row =
        |(name, aim)| (replay.suggest)(aim).map(|case| vec![name, replay.problems[case].clone()]);
    wanted.map(row).collect()
}

fn answer(call: &mut Call<'_, '_>, row: &[TermId], question: Question) -> Flow {
    let given: Vec<_> = row[1..].iter().map(|&id| call.terms().to_term(id)).collect();
    for record in Record::all(call, row[0])? {
        let known = call.memo::<HashMap<Record, Replay>>().remove(&record);
        let found = known.map_or_else(|| Replay::of(call, &record), Ok).and_then(|mut replay| {
            let rows = question(&mut replay, &given)?;
            Ok((rows, replay))
        });
        // A match that ran out of time is a stopped query, and not a mistake.
        call.session.budget.check(call.session.bytes())?;
        let (rows, replay) = found?;
        for rest in rows {
            let all = std::iter::once(&record.learner).chain(&rest);
            let all: Vec<_> = all.map(|term| call.terms().intern(term)).collect();
            call.answer(&all);
            call.explain(|_| format!("inferred from {} answers", replay.steps.len()));
        }
        call.memo::<HashMap<Record, Replay>>().insert(record, replay);
    }
    Ok(())
}

/// A teacher that has seen a learner's record.
struct Replay {
    /// The problem of each case, as the store has it.
    problems: Vec<Term>,
    steps: Vec<(Term, Observed)>,
    belief: Belief,
    /// Gives a case's place in the pool.
    suggest: Box<dyn FnMut(Aim) -> Result<usize, TutorError>>,
}

impl Replay {
    fn of(call: &Call<'_, '_>, record: &Record) -> Flow<Replay> {
        let session = &call.session;
        if let Term::List(parts) = &record.subject
            && let [function, library, conclusion] = &parts[..]
            && *function == Term::symbol("CasePoolFn")
        {
            let state = session.host.downcast_ref().expect("a knowledge base hosts its queries");
            let allowance = Allowance::new(session.budget.clone(), session.bytes());
            let pool =
                CasePool::new(state, [library, conclusion], session.budget.hypotheses, allowance);
            let pool = pool.map_err(refused)?;
            let problems = pool.pool().iter().map(|(name, _)| name.clone()).collect();
            return Replay::run(call, record, (pool, problems), |pool, term| Ok(pool.answer(term)));
        }
        if record.inflections.is_empty() {
            let subject = &record.subject;
            return Err(record.mistake(format_args!(
                "studies `{subject}`, which has no `inflection` facts and is no `(CasePoolFn library conclusion)`"
            )).into());
        }
        let pairs = record.inflections.iter().map(|[a, b]| Ok((word(a)?, word(b)?)));
        let words = WordList::new(pairs.collect::<Result<Vec<_>, TutorError>>()?)?;
        let problems = record.inflections.iter().map(|[a, _]| a.clone()).collect();
        Replay::run(call, record, (words, problems), |_, term| word(term))
    }

    /// `read` makes a problem or an answer of a term.
    fn run<T: Clone, D: Domain<Problem = T, Answer = T> + 'static>(
        call: &Call<'_, '_>,
        record: &Record,
        (domain, problems): (D, Vec<Term>),
        read: impl Fn(&D, &Term) -> Result<T, TutorError>,
    ) -> Flow<Replay> {
        let (mut teacher, mut steps) = (Teacher::new(domain, &record.options()?)?, Vec::new());
        for step in record.steps()? {
            call.session.budget.check(call.session.bytes())?;
            let problem = read(teacher.domain(), step.problem)?;
            let observation = step.observation.try_map(|answer| read(teacher.domain(), answer))?;
            let observed = match step.is_shown {
                true => teacher.teach(problem, &observation)?,
                false => teacher.observe(problem, &observation)?,
            };
            steps.push((step.step.clone(), observed));
        }
        let (belief, mut chosen) = (teacher.belief(), [None; 2]);
        let suggest = move |aim: Aim| {
            if chosen[aim as usize].is_none() {
                let best = teacher.suggest(aim)?.swap_remove(0).problem;
                chosen[aim as usize] = teacher.case_of(&best);
            }
            Ok(chosen[aim as usize].expect("a suggestion is from the pool"))
        };
        Ok(Replay { problems, steps, belief, suggest: Box::new(suggest) })
    }
}
