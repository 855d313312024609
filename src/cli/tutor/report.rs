//! `analogos tutor report`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use analogos::{
    Aim, AnswerLog, Belief, Domain, Error, Observation, Observed, Suggestion, Teacher, Word,
    WordList,
};
use indicatif::ProgressIterator;
use serde::Serialize;
use serde_json::json;

use super::settings::{Assumptions, Words};
use crate::options::{Format, Options};
use crate::outcome::{Failure, Outcome, Status, write_json};

/// How many problems are suggested for each aim.
const SUGGESTED: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// A table with the columns `word` and `answer`, and perhaps `shown`, `right` and `learner`
    log: PathBuf,
    /// Whose answers to read, if the log has several learners'
    #[arg(long, value_name = "NAME")]
    learner: Option<String>,
    /// Take it that each solution was shown after the answer, where the log does not say
    #[arg(long)]
    shown: bool,
    /// The most words to list as known, and as unknown
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    words: Words,
    #[command(flatten)]
    assumptions: Assumptions,
}

pub fn run(arguments: Arguments, options: &Options, out: &mut impl Write) -> Outcome {
    let mut session =
        Session::new(arguments.assumptions.teacher(&arguments.words, options)?, options);
    session.replay(&arguments.log, arguments.learner.as_deref(), arguments.shown, options)?;
    session.write(out, arguments.top)?;
    Ok(Status::Done)
}

#[derive(Serialize)]
pub struct Step {
    pub word: Word,
    answer: Option<Word>,
    shown: bool,
    #[serde(flatten)]
    observed: Observed,
    #[serde(skip_serializing_if = "Option::is_none")]
    belief: Option<Belief>,
}

/// A teacher, and the answers that it has seen.
pub struct Session {
    pub teacher: Teacher<WordList>,
    pub steps: Vec<Step>,
    prior: Belief,
    is_json: bool,
}

impl Session {
    pub fn new(teacher: Teacher<WordList>, options: &Options) -> Session {
        let is_json = options.format == Format::Json;
        Session { prior: teacher.belief(), teacher, steps: Vec::new(), is_json }
    }

    pub fn replay(
        &mut self,
        path: &Path,
        learner: Option<&str>,
        shown: bool,
        options: &Options,
    ) -> Result<(), Error> {
        let log = AnswerLog::read(path, learner, &options.load_options())?;
        crate::outcome::warn(&log.warnings);
        for exchange in log.exchanges.into_iter().progress() {
            let placed = |message| format!("{}:{}: {message}", path.display(), exchange.line);
            match self.take(exchange.problem, exchange.observation, exchange.shown.unwrap_or(shown))
            {
                Err(Error::Argument(message)) => return Err(Error::Argument(placed(message))),
                Err(Error::Limit(message)) => return Err(Error::Limit(placed(message))),
                taken => taken?,
            };
        }
        Ok(())
    }

    pub fn take(
        &mut self,
        word: Word,
        observation: Observation<Word>,
        shown: bool,
    ) -> Result<Observed, Error> {
        // Spreadsheets and phones add capitals, which mean nothing if the list has none.
        let has_capital = |word: &Word| word.as_str().contains(char::is_uppercase);
        let has_capitals = self
            .teacher
            .domain()
            .pool()
            .iter()
            .any(|(word, form)| has_capital(word) || form.iter().any(has_capital));
        let fold =
            |word: Word| if has_capitals { word } else { word.as_str().to_lowercase().into() };
        let (word, observation) = match observation {
            Observation::Answer(answer) => (fold(word), Observation::Answer(fold(answer))),
            other => (fold(word), other),
        };
        let observed = match shown {
            true => self.teacher.teach(word.clone(), &observation)?,
            false => self.teacher.observe(word.clone(), &observation)?,
        };
        let answer =
            if let Observation::Answer(answer) = observation { Some(answer) } else { None };
        let belief = self.is_json.then(|| self.teacher.belief());
        self.steps.push(Step { word, answer, shown, observed, belief });
        Ok(observed)
    }

    pub fn write(&mut self, out: &mut impl Write, top: usize) -> Result<(), Failure> {
        let mut suggest = |aim| {
            self.teacher.suggest(aim).map(|all| Vec::from_iter(all.into_iter().take(SUGGESTED)))
        };
        let (assess, teach) = (suggest(Aim::Assess)?, suggest(Aim::Teach)?);
        let belief = self.teacher.belief();
        if self.is_json {
            let cases = self.teacher.domain().pool().iter().zip(&belief.cases);
            let case = |((word, form), known): (&(_, _), _)| json!({"word": word, "form": form, "known": known});
            let report = json!({
                "cases": Vec::from_iter(cases.map(case)),
                "prior": self.prior,
                "steps": self.steps,
                "belief": belief,
                "next": {"assess": assess, "teach": teach},
            });
            return Ok(write_json(out, &report)?);
        }
        self.write_answers(out)?;
        self.write_cases(out, &belief, top)?;
        self.write_habits(out, &belief)?;
        write_suggestions(out, "learn most", &assess, |bits| format!("{bits:.1} bits"))?;
        Ok(write_suggestions(out, "teach most", &teach, |rise| {
            format!("{:+.1}% right", 100.0 * rise)
        })?)
    }

    fn write_answers(&self, out: &mut impl Write) -> io::Result<()> {
        let count = |has: fn(&Step) -> bool| self.steps.iter().filter(|step| has(step)).count();
        writeln!(
            out,
            "Answers: {} ({} right, {} wrong, {} to words not in the list). Solutions shown: {}.",
            self.steps.len(),
            count(|step| step.observed.right == Some(true)),
            count(|step| step.observed.right == Some(false)),
            count(|step| step.observed.right.is_none()),
            count(|step| step.shown && step.observed.right.is_some()),
        )?;
        for (step, number) in self.steps.iter().zip(1..) {
            let remark = match step.observed {
                Observed { explained: false, .. } => {
                    "is not explained by any word that may be known"
                }
                Observed { slip: 0.5.., .. } => "is probably a slip",
                _ => continue,
            };
            let answer = step.answer.as_ref().map_or(String::new(), |answer| format!(": {answer}"));
            writeln!(out, "  answer {number} ({}{answer}) {remark}", step.word)?;
        }
        Ok(())
    }

    fn write_cases(&self, out: &mut impl Write, belief: &Belief, top: usize) -> io::Result<()> {
        let (known, pool) = (&belief.cases, self.teacher.domain().pool());
        let mut cases: Vec<_> = (0..pool.len()).collect();
        cases.sort_by(|&a, &b| known[b].total_cmp(&known[a]));
        let likely: Vec<_> = cases.iter().copied().filter(|&case| known[case] >= 0.75).collect();
        cases.sort_by(|&a, &b| known[a].total_cmp(&known[b]));
        cases.retain(|&case| known[case] <= 0.25);
        for (title, cases) in [("Probably knows", likely), ("Probably does not know", cases)] {
            writeln!(out, "\n{title} {} of {} words", cases.len(), pool.len())?;
            for &case in cases.iter().take(top) {
                let (word, form) = &pool[case];
                writeln!(
                    out,
                    "  {:.2}  {word:14} {}",
                    known[case],
                    form.as_ref().map_or("", Word::as_str)
                )?;
            }
        }
        Ok(())
    }

    fn write_habits(&self, out: &mut impl Write, belief: &Belief) -> io::Result<()> {
        let distances =
            belief.retrievals.iter().map(|(name, chance)| format!("{name} {chance:.2}"));
        writeln!(out, "\nDistance:       {}", Vec::from_iter(distances).join(", "))?;
        writeln!(out, "Vowel harmony:  {:.2}", belief.adaptations[1].1)?;
        if self.steps.iter().any(|step| step.shown) {
            let rates = belief.rates;
            let (right, wrong) = (rates.retention_if_right, rates.retention_if_wrong);
            writeln!(
                out,
                "Retention:      {right:.2} after a right answer, {wrong:.2} after a wrong one"
            )?;
            writeln!(out, "Forgetting:     {:.3} a word and lesson", rates.forgetting)?;
        }
        writeln!(out)
    }
}

fn write_suggestions(
    out: &mut impl Write,
    aim: &str,
    suggestions: &[Suggestion<Word>],
    worth: impl Fn(f64) -> String,
) -> io::Result<()> {
    let each = suggestions.iter().map(|next| format!("{} ({})", next.problem, worth(next.value)));
    writeln!(out, "To {aim}, ask: {}", Vec::from_iter(each).join(", "))
}
