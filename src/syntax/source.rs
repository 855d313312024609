//! Named text, and the way to it from paths and bytes.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::Encoding;
use walkdir::WalkDir;

use super::{Diagnostic, Severity};

/// Text to be read, under the name that messages and proofs give it.
pub(crate) struct Source {
    pub name: String,
    /// What loading it replaces: a file's canonical path, or the name of other text. A stream is
    /// other text each time, and replaces nothing.
    pub identity: Option<String>,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        let (name, text) = (name.into(), text.into());
        Source { identity: Some(name.clone()), name, text, line_starts: OnceLock::new() }
    }

    /// Reads a file, or standard input for `-`. A byte order mark overrides `encoding`.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Source, Diagnostic> {
        let (name, bytes) = if path == Path::new("-") {
            let mut bytes = Vec::new();
            ("<stdin>".to_owned(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path.display().to_string(), std::fs::read(path))
        };
        let bytes = bytes.map_err(|error| unreadable(&name, error))?;
        let (text, used, malformed) = encoding.decode(&bytes);
        // Text that is UTF-8 already is not copied.
        let text = match text {
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes).expect("it was borrowed as text")
            }
            other => other.into_owned(),
        };
        let source = Source { identity: file_identity(path), ..Source::new(name, text) };
        if malformed {
            let at = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let hint = "save the file as UTF-8, or set the option `encoding`, as to `latin1`";
            return Err(source
                .error(at, format!("this is not {} text", used.name()))
                .with_hint(hint));
        }
        Ok(source)
    }

    pub fn error(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        self.locate(offset, Diagnostic::new(Severity::Error, &self.name, message))
    }

    pub fn warning(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        self.locate(offset, Diagnostic::new(Severity::Warning, &self.name, message))
    }

    /// The line, from 1, and the offset at which it starts.
    pub fn line_at(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts().partition_point(|&start| start <= offset);
        (line, self.line_starts()[line - 1])
    }

    /// Where `spelling` first stands at or after the start of a line; else that start.
    pub fn find(&self, line: u32, spelling: &str) -> usize {
        let start = self.line_starts()[(line as usize).saturating_sub(1)];
        start + self.text[start..].find(spelling).unwrap_or(0)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = line_ends(self.text.as_bytes(), 0..self.text.len());
            std::iter::once(0).chain(ends.map(|end| end + 1)).collect()
        })
    }

    fn locate(&self, offset: usize, diagnostic: Diagnostic) -> Diagnostic {
        /// Longer lines are not kept, or a file on one line would be copied for each warning.
        const LONGEST_SHOWN: usize = 4096;
        let (line, start) = self.line_at(offset);
        let rest = &self.text[start..];
        let shown = &rest[..rest.floor_char_boundary(LONGEST_SHOWN)];
        let shown = shown.split(['\r', '\n']).next().filter(|shown| offset - start <= shown.len());
        let column = self.text[start..offset].chars().count() + 1;
        Diagnostic { line, column, source_line: shown.map(Into::into), ..diagnostic }
    }
}

/// The offset of the last byte of each LF, CRLF or lone CR within `range`.
#[inline]
pub(super) fn line_ends(text: &[u8], range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
    let offsets = memchr::memchr2_iter(b'\n', b'\r', &text[range.clone()])
        .map(move |offset| range.start + offset);
    offsets.filter(|&offset| text[offset] == b'\n' || text.get(offset + 1) != Some(&b'\n'))
}

/// The same for every spelling of a file's path. A pipe has none.
pub(crate) fn file_identity(path: &Path) -> Option<String> {
    let is_file = path != Path::new("-") && path.is_file();
    Some(path.canonicalize().ok().filter(|_| is_file)?.display().to_string())
}

fn unreadable(name: &str, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Severity::Error, name, format!("cannot read {name}: {error}"))
}

/// The path itself, or for a folder the files below it with one of `extensions`, sorted by name.
/// Hidden files and folders are passed over.
pub(crate) fn files_under(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let name = path.display().to_string();
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    }) {
        let entry = entry.map_err(|error| unreadable(&name, error))?;
        let extension = entry.path().extension().unwrap_or_default();
        if entry.file_type().is_file()
            && extensions.iter().any(|e| extension.eq_ignore_ascii_case(e))
        {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() {
        let hint = format!("a folder is searched for names ending in .{}", extensions.join(", ."));
        return Err(unreadable(&name, "the folder holds no knowledge files").with_hint(hint));
    }
    Ok(files)
}
