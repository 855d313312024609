//! The generalization contexts, and the decision of the paper's Figure 5.

use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;

use super::worked::Exemplar;
use crate::analogy::{Allowance, Knowledge, MatchError, Score, Settings, Vocabulary};
use crate::learn::{EntityCase, GeneralizationContext, Likeness, Workspace};
use crate::modeling::{apply, stated};
use crate::store::{Context, Store};
use crate::taxonomy::Taxonomy;
use crate::term::{Term, TermId, Terms};

/// How entity cases are represented, and which are learned from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AbstractionMethod {
    /// Facts count alike whatever their depth, and ignored entities have a context too.
    #[default]
    Flat,
    /// As in the paper: the facts as stated, and only the entities that solutions use.
    Paper,
}

impl AbstractionMethod {
    /// The one that queries and the solver use, which `(abstractionMethod Paper)` changes.
    pub(super) fn stated(Knowledge { store, terms, .. }: Knowledge<'_>) -> AbstractionMethod {
        let facts = stated(store, terms, &Context::Anywhere, ("abstractionMethod", 1));
        match facts.iter().any(|fact| terms.as_symbol(fact.arguments[0]) == Some("Paper")) {
            true => AbstractionMethod::Paper,
            false => AbstractionMethod::Flat,
        }
    }

    pub(super) fn learns_ignored(self) -> bool {
        self == AbstractionMethod::Flat
    }

    /// The paper divides by the item's self-match, under which a small item wins by matching a
    /// small part of the entity. The default divides by the larger of the two self-matches.
    fn confidence(self, likeness: &Likeness) -> f64 {
        match self {
            _ if !likeness.infers => 0.0,
            AbstractionMethod::Flat => likeness.share_of_item.min(likeness.share_of_case),
            AbstractionMethod::Paper => likeness.share_of_item,
        }
    }

    /// A context's best match, with its confidence. The paper takes the highest raw score.
    fn best(self, found: Vec<Likeness>) -> Option<(f64, Likeness)> {
        found.into_iter().map(|one| (self.confidence(&one), one)).min_by(|a, b| {
            let (by_confidence, by_score) = (b.0.total_cmp(&a.0), b.1.score.cmp(&a.1.score));
            match self {
                AbstractionMethod::Flat => by_confidence.then(by_score),
                AbstractionMethod::Paper => by_score.then(by_confidence),
            }
        })
    }
}

impl fmt::Display for AbstractionMethod {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["flat", "paper"][*self as usize])
    }
}

/// SEQL's assimilation threshold.
const THRESHOLD: f64 = 0.8;

/// Cases are matched in a table of their own, where no declaration of the store applies.
pub(super) fn workspace(terms: Terms, hypotheses: usize, allowance: &Allowance) -> Workspace<'_> {
    static EMPTY: LazyLock<(Store, Vocabulary, Taxonomy)> = LazyLock::new(|| {
        (
            Store::default(),
            Vocabulary::default(),
            Taxonomy::new(&Store::default(), &Terms::default()),
        )
    });
    let settings = Settings { max_hypotheses: hypotheses, max_mappings: 1, ..Settings::default() };
    Workspace {
        store: &EMPTY.0,
        taxonomy: &EMPTY.2,
        terms,
        vocabulary: &EMPTY.1,
        settings,
        allowance,
    }
}

/// The case of an exemplar, named by its number.
pub(super) fn case_of(work: &mut Workspace<'_>, exemplar: &Exemplar, number: usize) -> EntityCase {
    let terms = &mut work.terms;
    let facts: Vec<_> = exemplar.facts.iter().map(|fact| terms.intern(fact)).collect();
    let arguments = [terms.intern(&exemplar.entity), terms.string("abstraction")];
    let (name, conclusion) =
        (terms.integer(number as i64), apply(terms, "abstractionForObject", &arguments));
    EntityCase::new(work, name, &facts, conclusion)
}

pub(super) fn number(case: &TermId) -> usize {
    case.as_small_integer().expect("a case is named by its number") as usize
}

#[derive(Clone, Default)]
pub(super) struct Contexts {
    pub method: AbstractionMethod,
    /// By the text of their abstraction. The one with none is for ignored entities.
    pub all: Vec<(Option<Term>, GeneralizationContext)>,
}

/// The best match from one context.
#[derive(Clone)]
pub(crate) struct Rating {
    pub abstraction: Term,
    pub confidence: f64,
    /// The numbers of the exemplars that matched, alone or as a generalization.
    pub(super) exemplars: Vec<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Decision {
    /// Those above zero, best first.
    pub ratings: Vec<Rating>,
    /// Whether the context of ignored entities vetoes the best.
    is_ignored: bool,
}

impl Decision {
    pub fn winner(&self) -> Option<&Rating> {
        self.ratings.first().filter(|_| !self.is_ignored)
    }
}

impl Contexts {
    /// Adds a case to the context whose entry pattern, `(abstractionForObject ?entity abstraction)`,
    /// it meets.
    pub fn add(
        &mut self,
        work: &mut Workspace<'_>,
        abstraction: &Option<Term>,
        case: &EntityCase,
    ) -> Result<(), MatchError> {
        let at =
            self.all.iter().position(|context| context.0 == *abstraction).unwrap_or_else(|| {
                let text = |name: &Option<Term>| name.as_ref().map(Term::to_string);
                let at = self.all.partition_point(|context| text(&context.0) < text(abstraction));
                self.all
                    .insert(at, (abstraction.clone(), GeneralizationContext::new(work, THRESHOLD)));
                at
            });
        self.all[at].1.add(work, case)
    }

    /// `is_itself` tells the exemplars of this very entity, which are no evidence for ignoring it.
    pub fn decide(
        &self,
        work: &Workspace<'_>,
        case: &EntityCase,
        is_itself: impl Fn(usize) -> bool,
    ) -> Result<Decision, MatchError> {
        let (mut rated, mut highest) = (Vec::new(), None);
        for (abstraction, context) in &self.all {
            let Some(abstraction) = abstraction else { continue };
            let found = context.compare(work, case, self.method == AbstractionMethod::Flat)?;
            highest = highest.max(found.iter().map(|likeness| likeness.score).max());
            let Some((confidence, best)) = self.method.best(found) else { continue };
            let exemplars = context.constituents(best.item).iter().map(number).collect();
            rated.push((
                Rating { abstraction: abstraction.clone(), confidence, exemplars },
                context,
            ));
        }
        if self.method == AbstractionMethod::Flat {
            // One exemplar may share an accident with the case. The whole context does not.
            let most =
                rated.iter().map(|(_, context)| context.typicality(case)).fold(0.0, f64::max);
            for (rating, context) in &mut rated {
                rating.confidence *= context.typicality(case) / most;
            }
        }
        rated.retain(|(rating, _)| rating.confidence > 0.0);
        rated.sort_by(|a, b| b.0.confidence.total_cmp(&a.0.confidence));
        let mut is_ignored = false;
        if let (Some((None, ignored)), Some((_, winner))) = (self.all.first(), rated.first()) {
            let is_other =
                |item| !matches!(ignored.constituents(item), [only] if is_itself(number(only)));
            let found = ignored.compare(work, case, true)?;
            let best = found.iter().filter(|one| is_other(one.item)).map(|one| one.score).max();
            // A missing participant loses the answer and an extra one does not, so a role that all
            // the winner's exemplars have, and no ignored one, settles it.
            let favouring = winner.evidence_against(&[ignored], case);
            // A role that participants of any kind have is not peculiar to ignored entities.
            let used: Vec<_> = self.all[1..].iter().map(|(_, context)| context).collect();
            let opposing = ignored.evidence_against(&used, case);
            is_ignored = best > Some(Score::ZERO)
                && !favouring.contains(&1.0)
                && (best > highest || opposing.len() as f64 > favouring.iter().sum());
        }
        Ok(Decision { ratings: rated.into_iter().map(|(rating, _)| rating).collect(), is_ignored })
    }
}
