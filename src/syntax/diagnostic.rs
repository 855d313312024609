//! A message about a place in the input.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input cannot be read.
    Error,
    /// The input can be read, but probably does not say what its author meant.
    Warning,
}

/// An error or warning with its place. It prints with the source line and the hint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the input could be read.
    pub severity: Severity,
    /// The file, or a name in angle brackets for other text.
    pub path: Box<str>,
    /// The line, from 1; 0 if the message is about the whole file.
    pub line: usize,
    /// The column in characters, from 1; 0 if the message is about the whole file.
    pub column: usize,
    /// The kind of mistake, such as `wrong-case`, for the warnings that only `check` gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<Box<str>>,
    /// The text of the line.
    pub source_line: Option<Box<str>>,
}

impl Diagnostic {
    /// A message about a whole file.
    pub(crate) fn new(severity: Severity, path: &str, message: impl Into<String>) -> Diagnostic {
        let (path, message) = (path.into(), message.into());
        Diagnostic {
            severity,
            path,
            line: 0,
            column: 0,
            kind: None,
            message,
            hint: None,
            source_line: None,
        }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic { hint: Some(hint.into().into()), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        group = match self.source_line.as_deref() {
            Some(text) => {
                let at = text.char_indices().nth(self.column.saturating_sub(1));
                let span = at.map_or(text.len()..text.len(), |(at, c)| at..at + c.len_utf8());
                let snippet = Snippet::source(text).path(&*self.path).line_start(self.line);
                group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
            }
            None if self.line > 0 => group.element(Origin::path(&*self.path).line(self.line)),
            None if self.path.starts_with('<') => group,
            None => group.element(Origin::path(&*self.path)),
        };
        if let Some(hint) = self.hint.as_deref() {
            group = group.element(Level::HELP.with_name("hint").message(hint));
        }
        out.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}
