//! Retrieving the cases of a library that a probe brings to mind.

use std::time::Instant;

use serde::Serialize;

use super::constraint::check_consistent;
use super::matching::{positive, share};
use super::refusal::cut_short;
use super::{Match, MatchOptions, cases};
use crate::analogy::{Allowance, Case, ContentVector, Fac, Library, Matched, Selector};
use crate::kb::{Error, KnowledgeBase, State};
use crate::term::{Term, TermId, Terms};

/// How to retrieve. Each stage of MAC/FAC keeps the best case and those close to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RetrieveOptions {
    /// The most cases that the first stage passes to the second. The default is 3.
    pub candidates: usize,
    /// The most cases that the second stage gives. The default is 3.
    pub remindings: usize,
    /// The share of a stage's best score that the other cases must reach. The default is 0.9.
    pub closeness: f64,
    /// Whether the second stage ranks by normalized score and not by raw score.
    pub normalized: bool,
    /// Whether the first stage reads every case and uses no index. The result is the same.
    pub exhaustive: bool,
    /// How the second stage matches each candidate, as the base, to the probe.
    pub matching: MatchOptions,
}

impl Default for RetrieveOptions {
    fn default() -> RetrieveOptions {
        let Selector { most, cutoff } = Selector::default();
        RetrieveOptions {
            candidates: most,
            remindings: most,
            closeness: cutoff,
            normalized: false,
            exhaustive: false,
            matching: MatchOptions::default(),
        }
    }
}

/// A case that the first stage of retrieval calls up.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Its name.
    pub case: Term,
    /// The dot product of its content vector with the probe's, both of unit length.
    pub similarity: f64,
}

/// A retrieved case, with its analogy to the probe.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Reminding {
    /// Its name.
    pub case: Term,
    /// The score of the best mapping.
    pub score: f64,
    /// Its [`Candidate::similarity`].
    pub similarity: f64,
    /// The match from the case to the probe, so its inferences are about the probe.
    #[serde(flatten)]
    pub analogy: Match,
}

impl KnowledgeBase {
    /// Finds the cases of a library that are most like the probe, best first, by MAC/FAC.
    ///
    /// The library's index is built on first use and then follows the knowledge base.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, RetrieveOptions, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.load_text("cases", "
    ///     (caseLibraryContains Stories Chase) (caseLibraryContains Stories Gift)
    ///     (in-microtheory Chase) (chases cat mouse) (fears mouse cat)
    ///     (in-microtheory Gift) (gives ann bob book)
    ///     (in-microtheory Today) (chases dog postman)")?;
    /// let (probe, library) = (Term::symbol("Today"), Term::symbol("Stories"));
    /// let found = kb.retrieve(&probe, &library, &RetrieveOptions::default())?;
    /// assert_eq!(found[0].case, Term::symbol("Chase"));
    /// let inferences = found[0].analogy.best().unwrap().inferences();
    /// assert_eq!(inferences[0].fact.to_string(), "(fears postman dog)");
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn retrieve(
        &self,
        probe: &Term,
        library: &Term,
        options: &RetrieveOptions,
    ) -> Result<Vec<Reminding>, Error> {
        self.state().retrieve(
            probe,
            library,
            options,
            self.limits.hypotheses,
            &self.bounds.allowance(),
        )
    }

    /// The first stage of [`retrieve`](KnowledgeBase::retrieve) alone: the cases whose predicates
    /// are most like the probe's, whatever their structure.
    pub fn candidates(
        &self,
        probe: &Term,
        library: &Term,
        options: &RetrieveOptions,
    ) -> Result<Vec<Candidate>, Error> {
        let Called { terms, cases, .. } =
            self.state().call(probe, library, options, &self.bounds.allowance())?;
        let candidate = |(name, similarity)| Candidate { case: terms.to_term(name), similarity };
        Ok(cases.into_iter().map(candidate).collect())
    }
}

/// What the first stage found.
struct Called {
    /// All frozen.
    terms: Terms,
    probe: Case,
    probe_name: TermId,
    cases: Vec<(TermId, f64)>,
}

impl RetrieveOptions {
    fn selector(&self, option: &str, most: usize) -> Result<Selector, Error> {
        let most = positive(option, most)?;
        Ok(Selector { most, cutoff: share("the closeness of retrieved cases", self.closeness)? })
    }
}

impl State {
    fn call(
        &self,
        probe: &Term,
        library: &Term,
        options: &RetrieveOptions,
        allowance: &Allowance,
    ) -> Result<Called, Error> {
        let mut terms = self.terms.fork();
        let (probe_name, name) = (terms.intern(probe), terms.intern(library));
        terms.freeze();
        let knowledge = self.knowledge(&terms);
        let probe = cases::named(knowledge, probe_name)?;
        let library = Library::named(&self.store, &terms, name);
        if library.is_unknown() {
            return Err(cases::unknown_library(knowledge, name));
        }
        let (content, selector) =
            (ContentVector::of(&probe), options.selector("candidates", options.candidates)?);
        let cases = match options.exhaustive {
            true => library.scan(allowance, knowledge, &content, selector),
            false => library.call(allowance, knowledge, &self.analogy, &content, selector),
        };
        Ok(Called { terms, probe, probe_name, cases: cases.map_err(cut_short)? })
    }

    pub(super) fn retrieve(
        &self,
        probe: &Term,
        library: &Term,
        options: &RetrieveOptions,
        max_hypotheses: usize,
        allowance: &Allowance,
    ) -> Result<Vec<Reminding>, Error> {
        let (start, matching) = (Instant::now(), &options.matching);
        let (settings, selector) = (
            matching.settings(max_hypotheses)?,
            options.selector("remindings", options.remindings)?,
        );
        // The second stage passes over a case that cannot meet them, which would hide the cause.
        check_consistent(&matching.constraints)?;
        let Called { terms, probe, probe_name, cases: called } =
            self.call(probe, library, options, allowance)?;
        let knowledge = self.knowledge(&terms);
        let cases: Vec<_> = called.iter().map(|&(name, _)| Case::named(knowledge, name)).collect();
        let filters = |at: usize| matching.filters(&mut terms.fork(), (&cases[at], &probe));
        let chosen = (Fac { settings, selector, normalized: options.normalized })
            .choose(allowance, knowledge, &probe, &cases, |at| filters(at).0)
            .map_err(cut_short)?;
        let reminding = |(at, matched): (usize, Matched)| Reminding {
            case: terms.to_term(called[at].0),
            score: matched.mappings[0].score.value(),
            similarity: called[at].1,
            analogy: Match {
                terms: terms.fork(),
                names: (called[at].0, probe_name),
                base: cases[at].clone(),
                target: probe.clone(),
                matched,
                entity_support: matching.entity_support,
                warnings: filters(at).1,
                elapsed: start.elapsed(),
            },
        };
        Ok(chosen.into_iter().map(reminding).collect())
    }
}
