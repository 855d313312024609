//! A match that follows the knowledge base.

use std::sync::{Arc, PoisonError, RwLock};

use super::refusal::cut_short;
use super::{Match, MatchOptions, cases};
use crate::analogy::{LiveNetwork, Settings};
use crate::kb::{Error, KnowledgeBase, State};
use crate::term::{Term, TermId};

/// The hypotheses between two cases, updated by joining only the facts that changed.
///
/// ```
/// use analogos::{KnowledgeBase, MatchOptions, Term};
/// let kb = KnowledgeBase::new();
/// kb.load_text("cases", "(in-microtheory A) (red x) (on x y) (in-microtheory B) (red u)")?;
/// let (base, target) = (Term::symbol("A"), Term::symbol("B"));
/// let mut live = kb.follow_match(&base, &target, &MatchOptions::default())?;
/// assert_eq!(live.current()?.best().unwrap().entities().len(), 1);
/// kb.load_text("more", "(in-microtheory B) (on u v)")?;
/// assert_eq!(live.current()?.best().unwrap().entities().len(), 2);
/// # Ok::<(), analogos::Error>(())
/// ```
pub struct LiveMatch {
    latest: Arc<RwLock<Arc<State>>>,
    names: (TermId, TermId),
    options: MatchOptions,
    settings: Settings,
    state: Arc<State>,
    /// The hypotheses in `state`, unless they are past the limit.
    network: Option<LiveNetwork>,
}

impl KnowledgeBase {
    /// Starts a match between two microtheories that follows what is told and untold in them.
    pub fn follow_match(
        &self,
        base: &Term,
        target: &Term,
        options: &MatchOptions,
    ) -> Result<LiveMatch, Error> {
        let (state, settings) = (self.state(), options.settings(self.limits.hypotheses)?);
        let names = (cases::stored(&state, base)?, cases::stored(&state, target)?);
        let (latest, options) = (self.current.clone(), options.clone());
        let mut live = LiveMatch { latest, names, options, settings, state, network: None };
        live.update()?;
        Ok(live)
    }
}

impl LiveMatch {
    /// Brings the hypotheses up to the latest commit, without merging them. Gives their number.
    ///
    /// They are made afresh if declarations have changed, or a hierarchy that ascension reads.
    pub fn update(&mut self) -> Result<usize, Error> {
        let latest = self.latest.read().unwrap_or_else(PoisonError::into_inner).clone();
        let before = std::mem::replace(&mut self.state, latest);
        let knowledge = self.state.knowledge(&self.state.terms);
        let vocabulary = before.knowledge(&before.terms).vocabulary;
        let is_same =
            std::ptr::eq(vocabulary, knowledge.vocabulary) || vocabulary == knowledge.vocabulary;
        let network = match self.network.take().filter(|_| is_same) {
            Some(network) => network.follow(knowledge),
            None => LiveNetwork::new(knowledge, self.names, self.settings),
        };
        let network = network.map_err(cut_short)?;
        Ok(self.network.insert(network).hypotheses())
    }

    /// What [`KnowledgeBase::match_cases`] would give now.
    pub fn current(&mut self) -> Result<Match, Error> {
        self.update()?;
        let network = self.network.as_ref().expect("the update succeeded");
        let terms = self.state.terms.fork();
        Match::new(&self.state, terms, self.names, &self.options, |knowledge, cases, filters| {
            network.merge(knowledge, cases, filters)
        })
    }
}
