//! Line editing: history, forms over several lines, and completion.

use std::path::PathBuf;

use analogos::{Error, KnowledgeBase, Listed, NameEntry, Term, VocabularyOptions};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, CompletionType, Config, Context};

use super::command::Command;
use super::entries::Entries;
use crate::outcome::note;

const REMEMBERED: usize = 2000;

pub struct Editor {
    lines: rustyline::Editor<Helper, FileHistory>,
    history: Option<PathBuf>,
}

impl Editor {
    pub fn new(kb: &'static KnowledgeBase) -> Result<Editor, Error> {
        // The prompt goes to the terminal even if the answers go to a file.
        let config = Config::builder().behavior(Behavior::PreferTerm);
        let config = config.completion_type(CompletionType::List).history_ignore_space(true);
        let config = config.max_history_size(REMEMBERED).map_err(unusable)?.build();
        let mut lines = rustyline::Editor::with_config(config).map_err(unusable)?;
        lines.set_helper(Some(Helper { kb, files: FilenameCompleter::new() }));
        let history = match std::env::var_os("ANALOGOS_HISTORY") {
            Some(path) => (!path.is_empty()).then(|| path.into()),
            None => std::env::home_dir().map(|home| home.join(".analogos_history")),
        };
        let mut editor = Editor { lines, history };
        editor.with_history(
            |lines, path| if path.exists() { lines.load_history(path) } else { Ok(()) },
        );
        Ok(editor)
    }

    /// Gives nothing at the end of the input, and no text for a line that Ctrl-C dropped.
    pub fn read(&mut self, prompt: &str) -> Result<Option<String>, Error> {
        match self.lines.readline(prompt) {
            Ok(text) => {
                self.lines.add_history_entry(&text).map_err(unusable)?;
                self.with_history(|lines, path| lines.append_history(path));
                Ok(Some(text))
            }
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Eof) => Ok(None),
            // A stray byte must not cost the session all that it was told.
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                note("error: the line was dropped, since the terminal did not send UTF-8");
                Ok(Some(String::new()))
            }
            Err(error) => Err(unusable(error)),
        }
    }

    /// A history file that fails is reported once, and then left alone.
    fn with_history(
        &mut self,
        act: impl FnOnce(&mut rustyline::Editor<Helper, FileHistory>, &PathBuf) -> rustyline::Result<()>,
    ) {
        let Some(path) = &self.history else { return };
        if let Err(error) = act(&mut self.lines, path) {
            note(format_args!("warning: history is not kept in {}: {error}", path.display()));
            self.history = None;
        }
    }
}

fn unusable(error: ReadlineError) -> Error {
    Error::Argument(format!("cannot use the terminal: {error}"))
}

struct Helper {
    kb: &'static KnowledgeBase,
    files: FilenameCompleter,
}

impl Helper {
    /// What may stand after `before` and start with `word`, in either case.
    fn candidates(&self, line: &str, before: &str, word: &str) -> Vec<String> {
        let mut options = VocabularyOptions::default();
        (options.prefix, options.limit) = (word.to_owned(), usize::MAX);
        if before.trim().is_empty() {
            let typed = format!(":{}", word.trim_start_matches(':'));
            return Command::names().filter(|name| name.starts_with(&typed)).collect();
        } else if word.starts_with('?') {
            let others = line.split(ends_word).filter(|other| other.len() > word.len());
            return others.filter(|other| other.starts_with(word)).map(str::to_owned).collect();
        }
        let Ok(known) = self.kb.vocabulary(&options) else { return Vec::new() };
        let names = |list: Listed<NameEntry>| list.entries.into_iter().map(|entry| entry.name);
        let predicates = known.predicates.entries.into_iter().map(|entry| entry.name);
        let mut found: Vec<Term> = match Command::parse(before) {
            _ if before.ends_with('(') => predicates.chain(known.built_ins.entries).collect(),
            Ok((Command::In | Command::Match, _)) => names(known.microtheories.clone()).collect(),
            _ => Vec::new(),
        };
        if found.is_empty() {
            found.extend(names(known.names).chain(names(known.microtheories)));
        }
        found.iter().map(Term::to_string).collect()
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "()\";".contains(c)
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let word = line[..at].rsplit(ends_word).next().unwrap_or_default();
        let before = &line[..at - word.len()];
        if Command::parse(before).is_ok_and(|(command, _)| command.takes_paths()) {
            return self.files.complete_path(line, at);
        }
        let mut found = self.candidates(line, before, word);
        if found.iter().any(|name| name.starts_with(word)) {
            found.retain(|name| name.starts_with(word));
        }
        found.sort_unstable();
        found.dedup();
        let pair = |name: String| Pair { display: name.clone(), replacement: name };
        Ok((before.len(), found.into_iter().map(pair).collect()))
    }
}

impl Validator for Helper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let mut entries = Entries::default();
        entries.add(context.input());
        Ok(entries.finish().map_or(ValidationResult::Valid(None), |_| ValidationResult::Incomplete))
    }
}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Helper {}

impl rustyline::Helper for Helper {}
