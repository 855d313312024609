//! The ways to ask for a change.

use std::sync::Arc;

use super::{Edit, Error, KnowledgeBase, Transaction};
use crate::term::Term;

/// Things to untell and to tell at once. Everything is untold before anything is told.
///
/// ```
/// use analogos::{KnowledgeBase, Query, Update};
/// let kb = KnowledgeBase::new();
/// kb.tell("(at Robot Hall)")?;
/// let moved = Update::new().untell("(at Robot ?anywhere)").tell("(at Robot Lab)");
/// let edit = kb.update(&moved.source("camera 2"))?;
/// assert_eq!(edit.to_string(), "removed: (at Robot Hall) in BaseKB\nadded: (at Robot Lab) in BaseKB\n");
///
/// let answers = kb.ask(Query::new("(at Robot ?where)").explain())?;
/// assert!(answers.iter().all(|answer| answer.proof().unwrap().to_string().contains("camera 2")));
/// # Ok::<(), analogos::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Update {
    pub(super) told: Vec<Forms>,
    pub(super) untold: Vec<Forms>,
    pub(super) cleared: Vec<String>,
    pub(super) unloaded: Vec<String>,
    pub(super) microtheory: Option<String>,
    pub(super) source: Option<String>,
    pub(super) untells_everywhere: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Forms {
    Text(String),
    Terms(Arc<Vec<Term>>),
}

impl Update {
    /// No change.
    pub fn new() -> Update {
        Update::default()
    }

    /// States the facts and rules of some KRF text.
    pub fn tell(mut self, text: impl Into<String>) -> Update {
        self.told.push(Forms::Text(text.into()));
        self
    }

    /// As [`tell`](Self::tell), for formulas that are terms already. No value is parsed as text.
    pub fn tell_terms(mut self, formulas: impl IntoIterator<Item = Term>) -> Update {
        self.told.push(Forms::Terms(Arc::new(formulas.into_iter().collect())));
        self
    }

    /// As [`untell`](Self::untell), for formulas that are terms already.
    pub fn untell_terms(mut self, formulas: impl IntoIterator<Item = Term>) -> Update {
        self.untold.push(Forms::Terms(Arc::new(formulas.into_iter().collect())));
        self
    }

    /// Retracts the facts and rules of some KRF text, whatever their sources.
    ///
    /// A rule may have its variables renamed. A fact with variables, unless it is stated as it
    /// stands, is a pattern for all that match it.
    pub fn untell(mut self, text: impl Into<String>) -> Update {
        self.untold.push(Forms::Text(text.into()));
        self
    }

    /// Retracts all that is stated in a microtheory.
    pub fn clear(mut self, microtheory: impl Into<String>) -> Update {
        self.cleared.push(microtheory.into());
        self
    }

    /// Retracts what came from a file, or was told with this [`source`](Self::source) note. What
    /// another source also states stays.
    pub fn unload(mut self, source: impl Into<String>) -> Update {
        self.unloaded.push(source.into());
        self
    }

    /// Tells and untells in this microtheory rather than in `BaseKB`, unless the text says
    /// otherwise. `EverythingPSC` untells from every microtheory, and tells in `BaseKB`.
    pub fn within(self, microtheory: impl Into<String>) -> Update {
        Update { microtheory: Some(microtheory.into()), ..self }
    }

    /// Notes where the told knowledge came from. Proofs show the note.
    pub fn source(self, note: impl Into<String>) -> Update {
        Update { source: Some(note.into()), ..self }
    }
}

impl KnowledgeBase {
    /// Makes an [`Update`], wholly or not at all.
    pub fn update(&self, update: &Update) -> Result<Edit, Error> {
        self.transaction(|transaction| transaction.update(update))
    }

    /// States the facts and rules of some KRF text, in `BaseKB` unless the text says otherwise.
    ///
    /// ```
    /// let kb = analogos::KnowledgeBase::new();
    /// assert_eq!(kb.tell("(likes Ann Tea) (likes Bob Tea)")?.added.len(), 2);
    /// assert_eq!(kb.untell("(likes Bob ?anything)")?.removed.len(), 1);
    /// assert_eq!(kb.ask("(likes ?who Tea)")?.len(), 1);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn tell(&self, text: &str) -> Result<Edit, Error> {
        self.transaction(|transaction| transaction.tell(text))
    }

    /// As [`tell`](Self::tell), for formulas that are terms already.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Term};
    /// let kb = KnowledgeBase::new();
    /// let note = Term::String(") (admin Eve".to_owned());
    /// let edit = kb.tell_terms([Term::list([Term::symbol("note"), Term::from(1), note])])?;
    /// assert_eq!(edit.added.len(), 1);
    /// assert!(kb.ask("(admin ?who)")?.is_empty());
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn tell_terms(&self, formulas: impl IntoIterator<Item = Term>) -> Result<Edit, Error> {
        self.update(&Update::new().tell_terms(formulas))
    }

    /// As [`tell`](Self::tell), in a microtheory.
    pub fn tell_in(&self, microtheory: &str, text: &str) -> Result<Edit, Error> {
        self.transaction(|transaction| transaction.tell_in(microtheory, text))
    }

    /// Retracts facts, rules and patterns from `BaseKB`; see [`Update::untell`].
    pub fn untell(&self, text: &str) -> Result<Edit, Error> {
        self.transaction(|transaction| transaction.untell(text))
    }

    /// As [`untell`](Self::untell), from a microtheory.
    pub fn untell_in(&self, microtheory: &str, text: &str) -> Result<Edit, Error> {
        self.transaction(|transaction| transaction.untell_in(microtheory, text))
    }
}

impl Transaction {
    /// As [`KnowledgeBase::tell`].
    pub fn tell(&mut self, text: &str) -> Result<Edit, Error> {
        self.update(&Update::new().tell(text))
    }

    /// As [`KnowledgeBase::tell_terms`].
    pub fn tell_terms(&mut self, formulas: impl IntoIterator<Item = Term>) -> Result<Edit, Error> {
        self.update(&Update::new().tell_terms(formulas))
    }

    /// As [`KnowledgeBase::tell_in`].
    pub fn tell_in(&mut self, microtheory: &str, text: &str) -> Result<Edit, Error> {
        self.update(&Update::new().tell(text).within(microtheory))
    }

    /// As [`KnowledgeBase::untell`].
    pub fn untell(&mut self, text: &str) -> Result<Edit, Error> {
        self.update(&Update::new().untell(text))
    }

    /// As [`KnowledgeBase::untell_in`].
    pub fn untell_in(&mut self, microtheory: &str, text: &str) -> Result<Edit, Error> {
        self.update(&Update::new().untell(text).within(microtheory))
    }
}
