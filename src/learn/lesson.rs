//! What is learned from one library for one conclusion, ready to be stored and shown.

use serde::Serialize;

use super::clause::Clause;
use super::example::Example;
use super::fact::Fact;
use super::generalization::Generalization;
use super::library::Library;
use super::method::{Method, Recipe};
use super::model::Model;
use super::pool::Policy;
use super::represent::{Hierarchy, Representation};
use super::subsume::Matcher;
use super::workspace::{LearnError, Workspace};
use super::{formula, naming, record};
use crate::term::{IdSet, TermId, Terms};

/// How a rule fared on the cases that it was learned from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Support {
    /// The positive cases in which it gives a stated conclusion.
    pub positive: usize,
    /// The negative cases in which it fires.
    pub negative: usize,
}

impl Support {
    fn of(clause: &Clause, cases: &[Example]) -> Support {
        let mut matcher = Matcher::new(clause);
        let positive = cases.iter().filter(|case| matcher.solves(case)).count();
        let negative =
            cases.iter().filter(|case| !case.is_positive() && matcher.errs(case)).count();
        Support { positive, negative }
    }
}

/// A generalization and its rules.
pub(crate) struct Lesson {
    pub(super) generalization: Generalization,
    pub rules: Vec<(TermId, Support)>,
}

/// A fact of a generalization, as people read it.
pub(crate) struct Finding {
    /// With the variables of the rules for generalized entities.
    pub fact: TermId,
    pub probability: f64,
    /// Whether it follows by the hierarchy from another that is as likely.
    pub is_implied: bool,
}

impl Lesson {
    pub fn constituents(&self) -> &[TermId] {
        &self.generalization.constituents
    }

    /// The likeliest first.
    pub fn findings(&self, terms: &mut Terms, study: &Study, cutoff: f64) -> Vec<Finding> {
        let of = &self.generalization;
        let variables = naming::names(terms, of, &study.hierarchy, cutoff);
        let names: Vec<_> =
            (0..variables.len()).map(|e| of.constant(e).map_or(variables[e], |c| c.term)).collect();
        let above =
            |(fact, count)| study.hierarchy.implied(fact).map(move |higher| (higher, count));
        let implied: IdSet<(Fact, usize)> = of.counts().flat_map(above).collect();
        let finding = |(fact, count): (&Fact, usize)| Finding {
            fact: fact.formula(terms, |entity| names[entity]),
            probability: of.probability(count),
            is_implied: implied.contains(&(fact.clone(), count)),
        };
        let mut findings: Vec<Finding> = of.counts().map(finding).collect();
        findings.sort_by(|a, b| {
            b.probability.total_cmp(&a.probability).then_with(|| terms.compare(a.fact, b.fact))
        });
        findings
    }
}

/// The whole of one pool.
pub(crate) struct Course {
    pub name: TermId,
    pub method: Method,
    pub(super) policy: Policy,
    pub lessons: Vec<Lesson>,
    pub outliers: Vec<TermId>,
    /// The rules that let conditions accept `(C x)` for `(isa x C)`.
    pub(super) spellings: Vec<TermId>,
    /// How many generalizations came from the store, since none of their cases is loaded.
    pub carried: usize,
}

/// A library, prepared for learning.
pub(crate) struct Study {
    pub library: Library,
    hierarchy: Hierarchy,
    representation: Representation,
    recipe: Recipe,
}

impl Study {
    pub fn new(work: &mut Workspace<'_>, library: Library, recipe: Recipe) -> Study {
        let hierarchy = Hierarchy::of(work, &library.cases);
        let representation = Representation::for_method(&work.terms, recipe.method, &library.cases);
        Study { library, hierarchy, representation, recipe }
    }

    /// The stored generalizations of a pool that cannot be learned again: none of their cases is here.
    pub fn inherited(&self, work: &mut Workspace<'_>, pool: TermId) -> Vec<Lesson> {
        let mut lessons = record::lessons(work, pool, &self.representation, self.recipe.cutoff);
        let is_loaded = |&case: &TermId| {
            self.library.has(case) || work.store.statements_in(case).next().is_some()
        };
        lessons.retain(|lesson| !lesson.constituents().iter().any(is_loaded));
        lessons
    }

    /// Learns the pool `name` for one conclusion predicate, going on from `inherited`.
    pub fn course(
        &self,
        work: &mut Workspace<'_>,
        (name, predicate): (TermId, TermId),
        mut inherited: Vec<Lesson>,
    ) -> Result<Course, LearnError> {
        let _span = tracing::info_span!("learn").entered();
        let cases = self.library.examples(&work.terms, &self.representation, predicate);
        let recipe = self.recipe.settled(cases.iter().any(|case| !case.is_positive()));
        let carried = inherited.len();
        // Near misses are not taken one at a time, so what was learned before stands beside the new.
        let start = match recipe.method {
            Method::NearMiss => Vec::new(),
            _ => inherited.drain(..).map(|lesson| lesson.generalization).collect(),
        };
        let model =
            Model::train(work, recipe, &self.hierarchy, &cases.iter().collect::<Vec<_>>(), start)?;
        let mut spellings =
            if inherited.is_empty() { Vec::new() } else { record::spellings(work, name) };
        let mut lessons = inherited;
        for (item, clauses) in model.generalizations {
            let variables = naming::names(
                &mut work.terms,
                &item.generalization,
                &self.hierarchy,
                recipe.cutoff,
            );
            let mut rules = Vec::new();
            for clause in &clauses {
                rules.push((formula::rule(work, clause, &variables), Support::of(clause, &cases)));
                spellings.extend(formula::spelling_rules(&mut work.terms, clause, &self.hierarchy));
            }
            lessons.push(Lesson { generalization: item.generalization, rules });
        }
        work.terms.sort_distinct(&mut spellings);
        let (method, policy, outliers) = (recipe.method, recipe.policy(), model.outliers);
        Ok(Course { name, method, policy, lessons, outliers, spellings, carried })
    }
}
