//! The paths that a session has loaded, and loading them again.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use analogos::{Error, KnowledgeBase, LoadReport, Update};

use crate::options::Options;
use crate::outcome::warn;

#[derive(Default)]
pub struct Files {
    paths: Vec<PathBuf>,
    /// The files at or below them, as of the last load.
    found: HashSet<String>,
}

impl Files {
    /// Gives a summary.
    pub fn load(
        &mut self,
        kb: &KnowledgeBase,
        options: &Options,
        paths: Vec<PathBuf>,
    ) -> Result<String, Error> {
        let report = options.load(kb, &paths)?;
        self.paths.extend(paths);
        Ok(self.note(report))
    }

    /// A file that has gone from a folder takes its statements with it.
    pub fn reload(&mut self, kb: &KnowledgeBase, options: &Options) -> Result<String, Error> {
        if self.paths.is_empty() {
            return Ok("nothing to reload: this session has loaded no file".to_owned());
        }
        let gone = self.found.iter().filter(|file| !Path::new(file).exists());
        let unload = gone.fold(Update::new(), Update::unload);
        let report = kb.transaction(|transaction| {
            transaction.update(&unload)?;
            transaction.load(&self.paths, &options.load_options())
        })?;
        warn(&report.diagnostics);
        self.found.clear();
        Ok(self.note(report))
    }

    fn note(&mut self, LoadReport { files, .. }: LoadReport) -> String {
        let forms: usize = files.iter().map(|file| file.forms).sum();
        let summary = format!("files loaded: {}, forms: {forms}", files.len());
        self.found.extend(files.into_iter().map(|file| file.path));
        summary
    }
}

/// Paths as a shell would read them.
pub fn paths(text: &str) -> Result<Vec<PathBuf>, Error> {
    let words =
        shlex::split(text).ok_or_else(|| Error::Argument("a quote is never closed".to_owned()))?;
    let path = |word: String| {
        let below_home =
            word.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = crate::interactive::unless_standard_input(below_home.unwrap_or(word.into()));
        path.map_err(|why| Error::Argument(why.to_owned()))
    };
    words.into_iter().map(path).collect()
}
