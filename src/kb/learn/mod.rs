//! Learning from cases.

mod evaluate;
mod learned;
mod ontology;
mod options;

pub use evaluate::{EvaluateOptions, Split};
pub(super) use learned::owned;
pub use learned::{Generalization, GeneralizedFact, Learned, LearnedRule, Pool};
pub(super) use ontology::register;
pub use options::LearnOptions;
pub(super) use options::name;

use super::analogy::cut_short;
use super::unknown::suggestion;
use super::{Error, KnowledgeBase, Limits, State, Transaction};
use crate::analogy::{Allowance, Knowledge, Settings};
pub use crate::learn::evaluate::{
    Comparison, Evaluation, Inspection, Reasoner, Score, Solved, Soundness,
};
use crate::learn::{Fingerprint, LearnError, Library, Record, Study, Workspace, obey_commands};
pub use crate::learn::{Method, Support};
use crate::term::Term;

impl KnowledgeBase {
    /// Generalizes the solved cases of a library, and stores what it finds as facts and rules.
    ///
    /// Each conclusion predicate has a pool of its own. Learning again replaces what was learned
    /// for the same library, predicate and destination, and nothing else.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, LearnOptions, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.load_text("cases", "
    ///     (in-microtheory A) (owns ann rex) (isa rex Dog) (isa ann Tall) (needsLicence ann)
    ///     (in-microtheory B) (owns bob fido) (isa fido Dog) (needsLicence bob)
    ///     (in-microtheory C) (owns cy tom) (isa tom Cat) (isa cy Tall)
    ///     (caseLibraryContains Pets A) (caseLibraryContains Pets B) (caseLibraryContains Pets C)")?;
    /// let (library, conclusion) = (Term::symbol("Pets"), Term::symbol("needsLicence"));
    /// let learned = kb.learn(&library, &[conclusion], &LearnOptions::default())?;
    /// assert_eq!(
    ///     learned.rules[0].rule.to_string(),
    ///     "(<== (needsLicence ?x) (owns ?x ?dog) (isa ?dog Dog) (different ?x ?dog))"
    /// );
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn learn(
        &self,
        library: &Term,
        conclusions: &[Term],
        options: &LearnOptions,
    ) -> Result<Learned, Error> {
        self.transaction(|transaction| transaction.learn(library, conclusions, options))
    }
}

impl Transaction {
    /// As [`KnowledgeBase::learn`], from the cases as this transaction has left them so far.
    pub fn learn(
        &mut self,
        library: &Term,
        conclusions: &[Term],
        options: &LearnOptions,
    ) -> Result<Learned, Error> {
        let (state, allowance) = (self.so_far(), self.bounds.allowance());
        let mut work = state.workspace(self.limits, &allowance);
        let learned = study(&mut work, library, conclusions, options)?;
        learned.records.iter().for_each(|record| record.replace(&mut self.edit));
        Ok(learned)
    }

    /// Obeys `sageSelectAndGeneralize` and its kin, if any was stated.
    pub(super) fn update_pools(&mut self) -> Result<(), Error> {
        Ok(obey_commands(&mut self.edit, settings(self.limits), &self.bounds.allowance())?)
    }
}

fn study(
    work: &mut Workspace<'_>,
    library: &Term,
    conclusions: &[Term],
    options: &LearnOptions,
) -> Result<Learned, Error> {
    let source = options::source(&mut work.terms, library, conclusions, &options.case_parts)?;
    let (recipe, into) =
        (options.recipe()?, options::name(&mut work.terms, "the destination", &options.into)?);
    let mut cases = Library::read(work, &source)?;
    let about: Vec<_> = options.hold_out.iter().map(|term| work.terms.intern(term)).collect();
    let held_out = cases.hold_out(&work.terms, &about);
    let study = Study::new(work, cases, recipe);
    let mut learned = Learned::new(work, &held_out);
    for &predicate in &source.conclusions {
        let pool = Record::pool_name(work, [source.library, predicate, into]);
        let inherited = if options.fresh { Vec::new() } else { study.inherited(work, pool) };
        if inherited.is_empty() {
            study.library.require_positive(work, source.library, predicate)?;
        }
        let course = study.course(work, (pool, predicate), inherited)?;
        learned.add(work, &study, predicate, &course, recipe.cutoff);
    }
    let fingerprint = Fingerprint::take(work, &source)?;
    for (record, pool) in learned.records.iter_mut().zip(&learned.pools) {
        record.note_cases(&mut work.terms, &fingerprint, pool.negative);
    }
    Ok(learned)
}

impl State {
    /// For learning that reads this state and changes nothing.
    pub(super) fn workspace<'a>(
        &'a self,
        limits: Limits,
        allowance: &'a Allowance,
    ) -> Workspace<'a> {
        let Knowledge { store, taxonomy, terms, vocabulary } = self.knowledge(&self.terms);
        Workspace {
            store,
            taxonomy,
            terms: terms.fork(),
            vocabulary,
            settings: settings(limits),
            allowance,
        }
    }
}

pub(super) fn settings(limits: Limits) -> Settings {
    Settings { max_hypotheses: limits.hypotheses, ..Settings::default() }
}

impl From<LearnError> for Error {
    fn from(error: LearnError) -> Error {
        match error {
            LearnError::Unusable(message) => Error::Argument(message),
            LearnError::Unknown { message, name, known } => {
                Error::Argument(message + &suggestion(&name, known.into_iter()))
            }
            LearnError::Match(error) => cut_short(error),
        }
    }
}
