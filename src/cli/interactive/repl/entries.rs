//! Lines into entries: a goal or a command, which goes on until its forms are whole.

use std::mem::take;

use analogos::Balance;

use super::command::Command;

pub struct Entry {
    pub text: String,
    /// Where it starts, from 1.
    pub line: usize,
}

#[derive(Default)]
pub struct Entries {
    /// How many lines have been added.
    pub line: usize,
    open: Option<(Entry, Balance)>,
}

impl Entries {
    /// All the entries of some text, the last perhaps unfinished.
    pub fn of(text: &str) -> Vec<Entry> {
        let mut entries = Entries::default();
        let mut all = entries.add(text);
        all.extend(entries.finish());
        all
    }

    /// Takes one or more lines, and gives the entries that they end.
    pub fn add(&mut self, lines: &str) -> Vec<Entry> {
        lines
            .replace("\r\n", "\n")
            .split(['\r', '\n'])
            .filter_map(|line| self.add_line(line))
            .collect()
    }

    /// The entry that the input ended within.
    pub fn finish(self) -> Option<Entry> {
        self.open.map(|(entry, _)| entry)
    }

    fn add_line(&mut self, line: &str) -> Option<Entry> {
        self.line += 1;
        if self.open.is_none() {
            if line.trim_start().chars().next().is_none_or(|first| first == ';') {
                return None;
            } else if Command::parse(line).is_ok_and(|(command, _)| command.takes_paths()) {
                return Some(Entry { text: line.to_owned(), line: self.line });
            }
        }
        let start = || (Entry { text: String::new(), line: self.line }, Balance::default());
        let (mut entry, mut balance) = take(&mut self.open).unwrap_or_else(start);
        entry.text.extend([line, "\n"]);
        if balance.is_open(&entry.text) {
            self.open = Some((entry, balance));
            return None;
        }
        Some(entry)
    }
}
