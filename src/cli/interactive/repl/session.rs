//! What each command does, and what the prompt remembers between them.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use analogos::{
    Answers, DescribeOptions, Error, Fault, FaultKind, KnowledgeBase, Picture, Query, Stop, Term,
    Update, VocabularyOptions,
};
use serde::Serialize;

use super::command::Command;
use super::files::{Files, paths};
use super::listing::write_vocabulary;
use super::screen::Screen;
use crate::options::{Format, Options};
use crate::outcome::{Failure, Outcome, Status, note, warn, write_json};
use crate::{analogy, learn, query};

pub struct Session<'a> {
    pub options: &'a Options,
    pub files: Files,
    /// How many lines of a result are shown, if not all.
    pub lines: Option<usize>,
    pub is_over: bool,
    microtheory: Option<Term>,
    last_goal: Option<String>,
    last_picture: Option<Box<dyn Fn() -> Picture>>,
    is_timed: bool,
}

/// What one entry works with.
pub struct Turn<'a> {
    /// It stops at Ctrl-C.
    pub kb: KnowledgeBase,
    pub screen: Screen<'a>,
}

impl<'a> Session<'a> {
    pub fn new(options: &'a Options) -> Session<'a> {
        let (files, lines, is_over, microtheory, last_goal, last_picture, is_timed) =
            Default::default();
        Session { options, files, lines, is_over, microtheory, last_goal, last_picture, is_timed }
    }

    pub fn prompt(&self) -> String {
        let name = self.microtheory.as_ref().map_or("analogos".to_owned(), Term::to_string);
        format!("{}> ", name.replace(char::is_control, " "))
    }

    pub fn run(&mut self, entry: &str, turn: &mut Turn<'_>) -> Outcome {
        let (mut command, text) = Command::parse(entry).map_err(|word| {
            Error::Argument(format!(
                "`{word}` is no command; `:help` lists them, and a goal is written `(predicate ...)`"
            ))
        })?;
        let (text, start, mut is_timed) = (text.trim(), Instant::now(), self.is_timed);
        if command == Command::Time && text.starts_with('(') {
            (command, is_timed) = (Command::Ask, true);
        }
        let outcome = self.obey(command, text, turn);
        if is_timed && !matches!(command, Command::Time | Command::Quit) {
            note(format_args!("time: {:.3?}", start.elapsed()));
        }
        outcome
    }

    fn obey(&mut self, command: Command, text: &str, turn: &mut Turn<'_>) -> Outcome {
        let usage = || Error::Argument(format!("this is written `{}`", command.usage()));
        let word = text.split(';').next().unwrap_or_default().trim();
        let is_blank = !text.starts_with('(') && terms::<0>(text).is_some();
        match command {
            Command::Ask if is_blank => {}
            Command::Ask => return self.ask(text, turn),
            Command::Why | Command::WhyNot => {
                return self.explain(command, (!is_blank).then_some(text), turn);
            }
            Command::Tell | Command::Untell | Command::Load if is_blank => Err(usage())?,
            Command::Tell => self.update(Update::new().tell(text), turn)?,
            Command::Untell => self.update(Update::new().untell(text), turn)?,
            Command::In => self.enter(&turn.kb, if is_blank { "" } else { text })?,
            Command::Load => note(self.files.load(&turn.kb, self.options, paths(text)?)?),
            Command::Reload => note(self.files.reload(&turn.kb, self.options)?),
            Command::Names => self.names(word, turn)?,
            Command::Describe => {
                self.describe(parse_describe_arguments(text).ok_or_else(usage)?, turn)?
            }
            Command::Match => self.match_cases(terms(text).ok_or_else(usage)?, turn)?,
            Command::Learn => self.learn(terms(text).ok_or_else(usage)?, turn)?,
            Command::Predict => {
                let [library, case, conclusion] = terms(text).ok_or_else(usage)?;
                let prediction = turn.kb.predict(&library, &case, &conclusion)?;
                self.show(turn, &prediction, |out| write!(out, "{prediction}"))?;
            }
            Command::Picture => self.draw(paths(text)?.try_into().map_err(|_| usage())?)?,
            Command::Time => {
                let choices = [("", !self.is_timed), ("on", true), ("off", false)];
                let choice = choices.iter().find(|choice| word.eq_ignore_ascii_case(choice.0));
                self.is_timed = choice.ok_or_else(usage)?.1;
                note(if self.is_timed { "timing is on" } else { "timing is off" });
            }
            Command::Lines if word.eq_ignore_ascii_case("all") => self.lines = None,
            Command::Lines => self.lines = Some(word.parse().map_err(|_| usage())?),
            Command::Help => self
                .show(turn, &Command::help(), |out| write!(out, "{}", Command::help()))
                .map(drop)?,
            Command::Quit => self.is_over = true,
        }
        Ok(Status::Done)
    }

    /// Says whether all of it was shown.
    fn show(
        &self,
        turn: &mut Turn<'_>,
        data: &impl Serialize,
        text: impl FnOnce(&mut Screen<'_>) -> io::Result<()>,
    ) -> io::Result<bool> {
        match self.options.format {
            Format::Json => turn.screen.show(|out| write_json(out, data)),
            _ => turn.screen.show(text),
        }
    }

    /// With no name, the prompt is in no microtheory.
    pub fn enter(&mut self, kb: &KnowledgeBase, name: &str) -> Result<(), Error> {
        if name.is_empty() {
            self.microtheory = None;
            return Ok(());
        }
        let checked = kb.count(Query::new("(and)").within(name))?;
        checked.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        self.microtheory = Some(name.parse()?);
        Ok(())
    }

    fn query(&self, goal: &str) -> Query {
        self.microtheory.iter().map(Term::to_string).fold(Query::new(goal), Query::within)
    }

    fn ask(&mut self, goal: &str, turn: &mut Turn<'_>) -> Outcome {
        // What a file would say is often typed, and would otherwise be answered `false`.
        if let Ok(Term::List(parts)) = goal.parse() {
            match &parts[..] {
                [Term::Symbol(operator), name] if operator == "in-microtheory" => {
                    return Ok(self.enter(&turn.kb, &name.to_string()).map(|()| Status::Done)?);
                }
                [Term::Symbol(operator), ..] if operator == "<==" => {
                    note("note: this asks whether the rule is stated; `:tell` before it adds it");
                }
                _ => {}
            }
        }
        self.last_goal = Some(goal.to_owned());
        let answers = match turn.kb.ask(self.query(goal)) {
            Err(Error::Query(Fault { kind: FaultKind::ReadOnly, .. })) => {
                let (answers, edit) = turn.kb.execute(self.query(goal))?;
                note(edit.to_string().trim_end());
                answers
            }
            answers => answers?,
        };
        self.answer(&answers, turn)
    }

    fn explain(&mut self, command: Command, goal: Option<&str>, turn: &mut Turn<'_>) -> Outcome {
        let goal = goal.map(str::to_owned).or(self.last_goal.take());
        let goal = goal.ok_or_else(|| {
            Error::Argument(format!("nothing has been asked yet; write `{}`", command.usage()))
        })?;
        let query = self.query(&goal).explain();
        self.last_goal = Some(goal);
        let answers = turn.kb.ask(query)?;
        if command == Command::WhyNot && !answers.is_empty() {
            note("note: the goal does hold, and this is why");
        }
        let outcome = self.answer(&answers, turn);
        self.last_picture = Some(Box::new(move || answers.picture()));
        outcome
    }

    fn answer(&self, answers: &Answers, turn: &mut Turn<'_>) -> Outcome {
        if answers.stop() == Some(Stop::Cancelled) {
            let message = format!("interrupted, with {} answers found so far", answers.len());
            return Err(Error::Limit(message).into());
        }
        if !self.show(turn, answers, |out| write!(out, "{answers}"))? {
            note(format_args!("answers: {}", answers.len()));
        }
        Ok(query::remarks(answers))
    }

    fn update(&self, update: Update, turn: &mut Turn<'_>) -> Result<(), Failure> {
        let update = self.microtheory.iter().map(Term::to_string).fold(update, Update::within);
        let edit = turn.kb.update(&update)?;
        warn(&edit.warnings);
        Ok(self.show(turn, &edit, |out| write!(out, "{edit}")).map(drop)?)
    }

    fn names(&self, prefix: &str, turn: &mut Turn<'_>) -> Result<(), Failure> {
        let mut options = VocabularyOptions::default();
        (options.prefix, options.limit) =
            (prefix.to_owned(), self.lines.map_or(usize::MAX, |n| n / 5));
        options.microtheory = self.microtheory.as_ref().map(Term::to_string);
        let known = turn.kb.vocabulary(&options)?;
        Ok(self.show(turn, &known, |out| write_vocabulary(out, &known)).map(drop)?)
    }

    fn describe(
        &self,
        (term, mut options): (Term, DescribeOptions),
        turn: &mut Turn<'_>,
    ) -> Result<(), Failure> {
        options.microtheory = self.microtheory.as_ref().map(Term::to_string);
        let description = turn.kb.describe(&term, &options)?;
        description.warning.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(self.show(turn, &description, |out| write!(out, "{description}")).map(drop)?)
    }

    fn match_cases(
        &mut self,
        [base, target]: [Term; 2],
        turn: &mut Turn<'_>,
    ) -> Result<(), Failure> {
        let found = turn.kb.match_cases(&base, &target, &Default::default())?;
        analogy::remark(&found);
        self.show(turn, &found, |out| analogy::write_match(out, &found, Default::default()))?;
        self.last_picture = Some(Box::new(move || found.picture()));
        Ok(())
    }

    fn learn(
        &mut self,
        [library, conclusion]: [Term; 2],
        turn: &mut Turn<'_>,
    ) -> Result<(), Failure> {
        let learned = turn.kb.learn(&library, &[conclusion], &Default::default())?;
        learned.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        self.show(turn, &learned, |out| learn::write_learned(out, &learned, None))?;
        self.last_picture = Some(Box::new(move || learned.picture()));
        Ok(())
    }

    fn draw(&self, [path]: [PathBuf; 1]) -> Result<(), Error> {
        let nothing =
            "there is nothing to draw yet: use `:why`, `:why-not`, `:match` or `:learn` first";
        self.last_picture.as_ref().ok_or_else(|| Error::Argument(nothing.to_owned()))?().save(path)
    }
}

/// A term, then optionally a predicate, then optionally an offset.
fn parse_describe_arguments(text: &str) -> Option<(Term, DescribeOptions)> {
    let Ok(Term::List(mut arguments)) = format!("({text}\n)").parse() else { return None };
    let mut options = DescribeOptions::default();
    if let [_, .., Term::Number(offset)] = &arguments[..] {
        options.offset = offset.as_i64()?.try_into().ok()?;
        arguments.pop();
    }
    if arguments.len() == 2 {
        options.predicate = arguments.pop();
    }
    let [term] = arguments.try_into().ok()?;
    Some((term, options))
}

/// Exactly `N` terms.
fn terms<const N: usize>(text: &str) -> Option<[Term; N]> {
    let Ok(Term::List(terms)) = format!("({text}\n)").parse() else { return None };
    terms.try_into().ok()
}
