//! Knowledge as it would be after a change.

use super::{Error, KnowledgeBase, Stated, Update};
use crate::syntax::{Diagnostic, Severity};

/// The source of what is assumed without a note.
const ASSUMED: &str = "<assumed>";

/// A pattern may stand for any number of facts, and only this many get a warning.
const MOST_DERIVABLE: usize = 10;

impl KnowledgeBase {
    /// A [`snapshot`](Self::snapshot) in which `change` has been made, and what is suspect in that.
    ///
    /// What it untells goes from every microtheory, since a goal is to do without it wherever it
    /// would have been inherited from.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Update};
    /// let kb = KnowledgeBase::new();
    /// kb.tell("(<== (wet Lawn) (raining))")?;
    /// let (rainy, _warnings) = kb.what_if(&Update::new().tell("(raining)"))?;
    /// assert!(!rainy.ask("(wet Lawn)")?.is_empty());
    /// assert!(kb.ask("(wet Lawn)")?.is_empty());
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn what_if(&self, change: &Update) -> Result<(KnowledgeBase, Vec<Diagnostic>), Error> {
        let source = change.source.clone().or_else(|| Some(ASSUMED.to_owned()));
        let world = self.snapshot();
        let edit = world.update(&Update { source, untells_everywhere: true, ..change.clone() })?;
        let warning = |Stated { formula, .. }, verdict| {
            Diagnostic::new(Severity::Warning, ASSUMED, format!("{formula} is {verdict}"))
        };
        let missing = edit.not_found.iter().map(|it| warning(it, "not stated"));
        let derivable = edit.still_derivable.iter().map(|it| warning(it, "still derivable"));
        let mut warnings: Vec<_> = missing.chain(derivable.take(MOST_DERIVABLE)).collect();
        warnings.extend(edit.warnings);
        Ok((world, warnings))
    }
}
