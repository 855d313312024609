//! Matching two cases.

use std::time::{Duration, Instant};

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::refusal::refusal_under;
use super::{Constraint, Mapping, Merge, cases};
use crate::analogy::{
    Allowance, Case, Filter, Knowledge, MatchError, Matched, Settings, structure_map_within,
};
use crate::kb::{Error, KnowledgeBase, State};
use crate::term::{Term, TermId, Terms};

/// How to match. The defaults are SME's, except that the merge is a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchOptions {
    /// How kernels are merged into mappings.
    pub merge: Merge,
    /// The most mappings to give. The default is 3.
    pub mappings: usize,
    /// The share of the best score that the other mappings must reach. The default is 0.8.
    pub cutoff: f64,
    /// Minimal ascension: unlike predicates align as arguments if they have a common ancestor
    /// within this many `genlPreds` or `genls` links of each. The default is 0, which is off.
    pub ascension: usize,
    /// Whether mapped entities alone can support a candidate inference. They can by default.
    pub entity_support: bool,
    /// What every mapping must satisfy.
    pub constraints: Vec<Constraint>,
}

impl Default for MatchOptions {
    fn default() -> MatchOptions {
        let Settings { merge, max_mappings: mappings, cutoff, ascension, .. } = Settings::default();
        let (entity_support, constraints) = (true, Vec::new());
        MatchOptions { merge, mappings, cutoff, ascension, entity_support, constraints }
    }
}

impl MatchOptions {
    pub(super) fn settings(&self, max_hypotheses: usize) -> Result<Settings, Error> {
        let MatchOptions { merge, ascension, .. } = *self;
        let max_mappings = positive("mappings", self.mappings)?;
        let cutoff = share("the cutoff for mappings", self.cutoff)?;
        Ok(Settings { merge, max_mappings, cutoff, ascension, max_hypotheses })
    }

    /// The filters for two cases, and a warning for each constraint that names what they lack.
    pub(super) fn filters(
        &self,
        terms: &mut Terms,
        cases: (&Case, &Case),
    ) -> (Vec<Filter>, Vec<String>) {
        let (mut filters, mut warnings) = (Vec::new(), Vec::new());
        for constraint in &self.constraints {
            match constraint.filter(terms, cases) {
                Ok(filter) => filters.push(filter),
                Err(warning) => warnings.push(warning),
            }
        }
        (filters, warnings)
    }
}

pub(super) fn positive(option: &str, value: usize) -> Result<usize, Error> {
    match value {
        0 => Err(Error::Argument(format!("the option `{option}` must be at least 1"))),
        _ => Ok(value),
    }
}

pub(in crate::kb) fn share(what: &str, value: f64) -> Result<f64, Error> {
    match (0.0..=1.0).contains(&value) {
        true => Ok(value),
        false => Err(Error::Argument(format!("{what} must be from 0 to 1, but is {value}"))),
    }
}

/// The mappings between two cases. Later changes to the knowledge base do not reach it.
pub struct Match {
    /// All frozen.
    pub(in crate::kb) terms: Terms,
    pub(in crate::kb) names: (TermId, TermId),
    pub(in crate::kb) base: Case,
    pub(in crate::kb) target: Case,
    pub(super) matched: Matched,
    pub(super) entity_support: bool,
    pub(super) warnings: Vec<String>,
    pub(super) elapsed: Duration,
}

impl KnowledgeBase {
    /// Finds the analogy from the case `base` to the case `target` by structure mapping.
    ///
    /// A case is the facts stated in one microtheory, without inheritance, or those that a
    /// constructor such as `(MinimalCaseFn x)` gathers.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, MatchOptions, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.load_text("cases", "
    ///     (in-microtheory Solar) (causes (attracts sun planet) (orbits planet sun))
    ///     (in-microtheory Atom) (attracts nucleus electron)")?;
    /// let (base, target) = (Term::symbol("Solar"), Term::symbol("Atom"));
    /// let analogy = kb.match_cases(&base, &target, &MatchOptions::default())?;
    /// let inferences = analogy.best().expect("the cases share a fact").inferences();
    /// assert_eq!(
    ///     inferences[0].fact.to_string(),
    ///     "(causes (attracts nucleus electron) (orbits electron nucleus))"
    /// );
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn match_cases(
        &self,
        base: &Term,
        target: &Term,
        options: &MatchOptions,
    ) -> Result<Match, Error> {
        let allowance = self.bounds.allowance();
        self.state().match_cases((base, target), options, self.limits.hypotheses, &allowance)
    }
}

impl State {
    pub(super) fn match_cases(
        &self,
        (base, target): (&Term, &Term),
        options: &MatchOptions,
        max_hypotheses: usize,
        allowance: &Allowance,
    ) -> Result<Match, Error> {
        let (mut terms, settings) = (self.terms.fork(), options.settings(max_hypotheses)?);
        let names = (terms.intern(base), terms.intern(target));
        Match::new(self, terms, names, options, |knowledge, cases, filters| {
            structure_map_within(allowance, knowledge, cases, &settings, filters)
        })
    }
}

impl Match {
    /// Reads two cases, and has `map` find their mappings. `terms` is a fork of the state's.
    pub(super) fn new(
        state: &State,
        mut terms: Terms,
        names: (TermId, TermId),
        options: &MatchOptions,
        map: impl FnOnce(Knowledge<'_>, (&Case, &Case), &[Filter]) -> Result<Matched, MatchError>,
    ) -> Result<Match, Error> {
        let _span = tracing::info_span!("match").entered();
        let knowledge = state.knowledge(&terms);
        let base = cases::named(knowledge, names.0)?;
        let target = cases::named(knowledge, names.1)?;
        let (start, cases) = (Instant::now(), (&base, &target));
        let (filters, warnings) = options.filters(&mut terms, cases);
        let matched = map(state.knowledge(&terms), cases, &filters)
            .map_err(|error| refusal_under(&options.constraints, &mut terms, cases, error))?;
        let (entity_support, elapsed) = (options.entity_support, start.elapsed());
        terms.freeze();
        Ok(Match { terms, names, base, target, matched, entity_support, warnings, elapsed })
    }

    /// The mappings, best first. There are none if the cases have nothing in common, or if a fact
    /// that must be mapped cannot be.
    pub fn mappings(&self) -> impl ExactSizeIterator<Item = Mapping<'_>> {
        self.matched.mappings.iter().map(|mapping| Mapping { of: self, mapping })
    }

    /// The mapping with the highest score.
    pub fn best(&self) -> Option<Mapping<'_>> {
        self.mappings().next()
    }

    /// The scores of mapping the base to itself, and the target to itself.
    pub fn self_scores(&self) -> (f64, f64) {
        (self.base.self_score().value(), self.target.self_score().value())
    }

    /// How many pairs of entities or expressions were considered.
    pub fn hypotheses(&self) -> usize {
        self.matched.hypotheses
    }

    /// How many consistent hypotheses are part of no other.
    pub fn kernels(&self) -> usize {
        self.matched.kernels
    }

    /// A sentence for each constraint that was ignored because it names what the cases lack.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The time taken to find the mappings, once the two cases had been read from the store.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

impl std::fmt::Debug for Match {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.mappings()).finish()
    }
}

impl Serialize for Match {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut out = serializer.serialize_struct("Match", 5)?;
        out.serialize_field("base_self_score", &self.self_scores().0)?;
        out.serialize_field("target_self_score", &self.self_scores().1)?;
        out.serialize_field("hypotheses", &self.hypotheses())?;
        out.serialize_field("kernels", &self.kernels())?;
        out.serialize_field("mappings", &self.mappings().collect::<Vec<_>>())?;
        out.end()
    }
}
