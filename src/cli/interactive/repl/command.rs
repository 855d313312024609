//! The commands of the prompt.

use std::fmt::Write;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Ask,
    Why,
    WhyNot,
    Tell,
    Untell,
    In,
    Load,
    Reload,
    Names,
    Describe,
    Match,
    Learn,
    Predict,
    Picture,
    Time,
    Lines,
    Help,
    Quit,
}

/// Each with its name, its arguments and what it does.
#[rustfmt::skip]
const COMMANDS: [(Command, &str, &str, &str); 18] = [
    (Command::Ask, "ask", "GOAL", "answer a goal; typing the goal alone does the same"),
    (Command::Why, "why", "[GOAL]", "prove each answer of the goal, or of the last one"),
    (Command::WhyNot, "why-not", "[GOAL]", "show where each rule for it fails"),
    (Command::Tell, "tell", "FORMS", "add facts and rules"),
    (Command::Untell, "untell", "FORMS", "retract facts, rules and patterns"),
    (Command::In, "in", "[MT]", "ask and tell in a microtheory; without one, ask in all"),
    (Command::Load, "load", "PATH...", "load files or folders"),
    (Command::Reload, "reload", "", "load them all again, and keep what was told"),
    (Command::Names, "names", "[PREFIX]", "list predicates, collections, microtheories and libraries"),
    (Command::Describe, "describe", "TERM [PRED] [N]", "show what is stated of a term, from its Nth fact on"),
    (Command::Match, "match", "BASE TARGET", "find the analogy between two cases"),
    (Command::Learn, "learn", "LIB PRED", "learn rules for a predicate from a case library"),
    (Command::Predict, "predict", "LIB CASE PRED", "predict the outcome of a case"),
    (Command::Picture, "picture", "FILE", "draw the last proof, match or learning, as .svg or .html"),
    (Command::Time, "time", "[on|off|GOAL]", "show the time that each entry takes, or one goal"),
    (Command::Lines, "lines", "N|all", "set how many lines of a result are shown"),
    (Command::Help, "help", "", "show this"),
    (Command::Quit, "quit", "", "leave, as Ctrl-D does"),
];

impl Command {
    /// The command of an entry and the text after its name, or the word that names none. Since a
    /// goal does not start with a letter, the colon may be left out.
    pub fn parse(entry: &str) -> Result<(Command, &str), &str> {
        let entry = entry.trim_start();
        if !entry.starts_with(|c: char| c == ':' || c.is_alphabetic()) {
            return Ok((Command::Ask, entry));
        }
        let end = entry.find(|c: char| c.is_whitespace() || "(;".contains(c));
        let (word, rest) = entry.split_at(end.unwrap_or(entry.len()));
        let name = word.trim_start_matches(':').to_ascii_lowercase();
        let name = match name.as_str() {
            "whynot" => "why-not",
            "timing" => "time",
            "exit" | "q" => "quit",
            "?" | "h" => "help",
            name => name,
        };
        COMMANDS.iter().find(|entry| entry.1 == name).map(|entry| (entry.0, rest)).ok_or(word)
    }

    /// Paths are not KRF, so a parenthesis in one opens nothing.
    pub fn takes_paths(self) -> bool {
        matches!(self, Command::Load | Command::Picture)
    }

    pub fn names() -> impl Iterator<Item = String> {
        COMMANDS.iter().map(|(_, name, ..)| format!(":{name}"))
    }

    pub fn usage(self) -> String {
        let (_, name, arguments, _) = COMMANDS[self as usize];
        format!(":{name} {arguments}").trim_end().to_owned()
    }

    pub fn help() -> String {
        let mut help = String::new();
        for (command, .., does) in COMMANDS {
            let _ = writeln!(help, "{:27}{does}", command.usage());
        }
        help + "A form may span lines. Tab completes a name. Ctrl-C stops a query or drops a line.\n"
    }
}
