//! What the store says of one learner: what it studies, what it answered, and what is assumed of it.

use crate::deduce::{Call, Flow};
use crate::term::{Number, Term, TermId};
use crate::tutor::{Observation, Posterior, TeacherOptions, Ties, TutorError};

/// The arguments, after the first, of the facts that bear on a learner.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Record {
    pub learner: Term,
    pub subject: Term,
    /// `(inflection subject word form)`
    pub inflections: Vec<[Term; 2]>,
    /// `(learnerAnswered learner step problem answer)`
    answers: Vec<[Term; 3]>,
    /// `(learnerSawSolution learner step)`
    shown: Vec<[Term; 1]>,
    /// `(teacherAssumes learner setting value)`
    assumptions: Vec<[Term; 2]>,
}

pub(super) struct Step<'a> {
    pub step: &'a Term,
    pub problem: &'a Term,
    pub observation: Observation<&'a Term>,
    pub is_shown: bool,
}

/// The instances of `(predicate first ?x ...)`, whether stated or derived, in content order.
fn about<const N: usize>(
    call: &mut Call<'_, '_>,
    predicate: &str,
    first: TermId,
) -> Flow<Vec<[Term; N]>> {
    let head = [call.terms().symbol(predicate), first];
    let goal: Vec<_> = head.into_iter().chain((0..N).map(|at| TermId::slot(at as _))).collect();
    let goal = call.terms().compound(&goal);
    let (instances, terms) = (call.ask(goal)?, &call.session.terms);
    let arguments = |fact| std::array::from_fn(|at| terms.to_term(terms.elements(fact)[at + 2]));
    Ok(instances.into_iter().map(arguments).collect())
}

impl Record {
    /// The record of one learner, or of each if `learner` is not ground.
    pub fn all(call: &mut Call<'_, '_>, learner: TermId) -> Flow<Vec<Record>> {
        let terms = call.terms();
        let learner = if terms.has_slots(learner) { TermId::slot(1) } else { learner };
        let goal = [terms.symbol("learnerStudies"), learner, TermId::slot(0)];
        let goal = terms.compound(&goal);
        let mut records: Vec<Record> = Vec::new();
        for fact in call.ask(goal)? {
            let [learner, subject] = [1, 2].map(|at| call.terms().elements(fact)[at]);
            let record = Record {
                learner: call.terms().to_term(learner),
                subject: call.terms().to_term(subject),
                inflections: about(call, "inflection", subject)?,
                answers: about(call, "learnerAnswered", learner)?,
                shown: about(call, "learnerSawSolution", learner)?,
                assumptions: about(call, "teacherAssumes", learner)?,
            };
            if records.last().is_some_and(|last| last.learner == record.learner) {
                return Err(record.mistake("studies two subjects: give it a name for each").into());
            }
            records.push(record);
        }
        Ok(records)
    }

    pub fn mistake(&self, what: impl std::fmt::Display) -> TutorError {
        TutorError::Argument(format!("the learner `{}` {what}", self.learner))
    }

    /// In the order of their numbers.
    pub fn steps(&self) -> Result<Vec<Step<'_>>, TutorError> {
        let mut steps: Vec<(&Number, Step<'_>)> = Vec::new();
        let shown: foldhash::HashSet<_> = self.shown.iter().map(|[step]| step).collect();
        for [step, problem, answer] in &self.answers {
            let Term::Number(number) = step else {
                return Err(
                    self.mistake(format_args!("has a step `{step}`, which is not a number"))
                );
            };
            let observation = match answer {
                Term::Symbol(name) if name == "NoAnswer" => Observation::NoAnswer,
                Term::Symbol(name) if name == "RightAnswer" => Observation::Right,
                Term::Symbol(name) if name == "WrongAnswer" => Observation::Wrong,
                _ => Observation::Answer(answer),
            };
            steps.push((
                number,
                Step { step, problem, observation, is_shown: shown.contains(step) },
            ));
        }
        steps.sort_by(|a, b| a.0.compare(b.0));
        match steps.windows(2).find(|pair| pair[0].0.compare(pair[1].0).is_eq()) {
            Some(pair) => Err(self.mistake(format_args!("has two answers at step {}", pair[0].0))),
            None => Ok(steps.into_iter().map(|(_, step)| step).collect()),
        }
    }

    pub fn options(&self) -> Result<TeacherOptions, TutorError> {
        if let Some(pair) = self.assumptions.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
            return Err(self.mistake(format_args!("has two values assumed for `{}`", pair[0][0])));
        }
        let mut options = TeacherOptions::default();
        for [setting, value] in &self.assumptions {
            assume(&mut options, &setting.to_string(), value).ok_or_else(|| {
                self.mistake(format_args!(
                    "cannot have `{setting}` assumed to be `{value}`; the settings are posterior, \
                     ties, prior, slip, retention, forgetting, neighbours, particles and seed"
                ))
            })?;
        }
        Ok(options)
    }
}

fn assume(options: &mut TeacherOptions, setting: &str, value: &Term) -> Option<()> {
    let number =
        |term: &Term| if let Term::Number(number) = term { Some(number.to_f64()) } else { None };
    let text = value.to_string();
    match (setting, text.as_str(), value) {
        ("posterior", "joint", _) => options.posterior = Posterior::Joint,
        ("posterior", "exact", _) => options.posterior = Posterior::Exact,
        ("posterior", "particles", _) => options.posterior = Posterior::Particles,
        ("posterior", "marginals", _) => options.posterior = Posterior::Marginals,
        ("ties", "ordered", _) => options.ties = Ties::Ordered,
        ("ties", "uniform", _) => options.ties = Ties::Uniform,
        ("prior", ..) => options.prior = vec![number(value)?],
        ("slip", ..) => options.slip = number(value)?,
        ("retention", _, Term::List(list)) if list.len() == 3 => {
            options.retention = Some((number(&list[1])?, number(&list[2])?));
        }
        ("retention", ..) => options.retention = Some((number(value)?, number(value)?)),
        ("forgetting", ..) => options.forgetting = Some(number(value)?),
        ("neighbours", ..) => options.neighbours = text.parse().ok()?,
        ("particles", ..) => options.particles = text.parse().ok()?,
        ("seed", ..) => options.seed = text.parse().ok()?,
        _ => return None,
    }
    Some(())
}
