//! The cases of a library as a domain: retrieved by MAC/FAC, and adapted by SME's inferences.

use std::sync::Arc;

use rayon::prelude::*;

use crate::analogy::{
    Allowance, Case, ContentVector, ItemId, Knowledge, Library, Mapping, Settings, Vocabulary,
    structure_map_within,
};
use crate::kb::analogy::{cases, refusal};
use crate::kb::unknown::suggestion;
use crate::kb::{Error, KnowledgeBase, State};
use crate::learn::predicate;
use crate::store::Store;
use crate::term::{Term, TermId, Terms, deep, known};
use crate::tutor::{Appraisal, Domain, Retrieval, TutorError};

/// The cases of a library as a [`Domain`]. Later changes to the knowledge base do not reach it.
///
/// A problem is the name of any case; what it says of the conclusion is hidden from the learner.
/// An answer is a fact of the conclusion predicate or its denial, or `(and ...)` of several.
///
/// A learner retrieves by `macfac`, by `content` vectors alone or by SME's `structure` score alone.
/// It answers with the best mapping's candidate inferences of the conclusion. An entity with no
/// counterpart spoils an inference if it is `strict`, and stays as it is if it `copies`.
pub struct CasePool {
    store: Store,
    taxonomy: crate::taxonomy::Taxonomy,
    /// All frozen.
    terms: Terms,
    vocabulary: Arc<Vocabulary>,
    settings: Settings,
    allowance: Allowance,
    conclusion: TermId,
    pool: Vec<(Term, Option<Term>)>,
    precedents: Vec<Precedent>,
}

struct Precedent {
    case: Case,
    content: ContentVector,
    /// Its facts that state or deny the conclusion, as items and as terms.
    outcomes: Vec<(ItemId, TermId)>,
}

impl KnowledgeBase {
    /// The cases of a library, in content order, for a [`Teacher`](crate::Teacher) of the
    /// predicate `conclusion`.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Observation, Teacher, TeacherOptions, Term};
    /// let kb = KnowledgeBase::new();
    /// let pets = Term::symbol("Pets");
    /// kb.add_case(&pets, &Term::symbol("A"), "(owns ann rex) (bites rex bob)", "(pays ann bob)")?;
    /// kb.add_case(&pets, &Term::symbol("B"), "(owns cy tib) (teases di tib)", "(pays di cy)")?;
    /// kb.tell_in("New", "(owns eve max) (bites max fay) (teases fay max)")?;
    ///
    /// let pool = kb.case_pool(&pets, &Term::symbol("pays"))?;
    /// let mut teacher = Teacher::new(pool, &TeacherOptions::paper())?;
    /// teacher.observe(Term::symbol("New"), &Observation::Answer("(pays fay eve)".parse()?))?;
    /// assert_eq!(teacher.belief().cases, [0.0, 1.0]);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn case_pool(&self, library: &Term, conclusion: &Term) -> Result<CasePool, Error> {
        let limit = self.limits.hypotheses;
        CasePool::new(&self.state(), [library, conclusion], limit, self.bounds.allowance())
    }
}

impl CasePool {
    pub(super) fn new(
        state: &State,
        names: [&Term; 2],
        max_hypotheses: usize,
        allowance: Allowance,
    ) -> Result<CasePool, Error> {
        let (store, mut terms) = (state.store.clone(), state.terms.fork());
        let [name, conclusion] = names.map(|name| terms.intern(name));
        let library = Library::named(&store, &terms, name);
        if library.is_unknown() {
            return Err(cases::unknown_library(state.knowledge(&terms), name));
        }
        let (mut pool, mut precedents) = (Vec::new(), Vec::new());
        for member in library.members(&store, &terms) {
            let case = cases::named(state.knowledge(&terms), member)?;
            let mut outcomes: Vec<_> =
                case.facts().iter().map(|&fact| (fact, case.term(&mut terms, fact))).collect();
            outcomes.retain(|&(_, fact)| is_outcome(&terms, fact, conclusion));
            pool.push((
                terms.to_term(member),
                conjunction(&terms, outcomes.iter().map(|o| o.1).collect()),
            ));
            precedents.push(Precedent { content: ContentVector::of(&case), case, outcomes });
        }
        if pool.iter().all(|(_, solution)| solution.is_none()) {
            let [library, name] = names.map(Term::to_string);
            let used = store.signatures().into_iter().map(|s| terms.show(s.predicate).to_string());
            let hint = suggestion(&name, used);
            return Err(Error::Argument(format!("no case of `{library}` states `{name}`{hint}")));
        }
        terms.freeze();
        let vocabulary =
            state.analogy.vocabulary(&state.store, state.taxonomy(), &state.terms).clone();
        let taxonomy = state.taxonomy().clone();
        let settings = Settings { max_hypotheses, ..Settings::default() };
        Ok(CasePool {
            store,
            taxonomy,
            terms,
            vocabulary,
            settings,
            allowance,
            conclusion,
            pool,
            precedents,
        })
    }

    /// An answer with its conjuncts in the order that this pool's own answers have.
    pub fn answer(&self, facts: &Term) -> Term {
        let mut terms = self.terms.fork();
        let id = terms.intern(facts);
        let parts = terms.arguments_of(known::AND, id).map_or(vec![id], <[_]>::to_vec);
        conjunction(&terms, parts).unwrap_or_else(|| facts.clone())
    }

    fn knowledge<'a>(&'a self, terms: &'a Terms) -> Knowledge<'a> {
        Knowledge {
            store: &self.store,
            taxonomy: &self.taxonomy,
            terms,
            vocabulary: &self.vocabulary,
        }
    }

    /// The case without the facts that mention the conclusion.
    fn probe(&self, terms: &mut Terms, problem: &Term) -> Result<Case, Error> {
        let name = terms.intern(problem);
        let whole = cases::named(self.knowledge(terms), name)?;
        let mut facts: Vec<_> = whole.facts().iter().map(|&fact| whole.term(terms, fact)).collect();
        facts.retain(|&fact| {
            !has_part(terms, fact, &|part| is_outcome(terms, part, self.conclusion))
        });
        Ok(Case::new(terms, &self.vocabulary, facts.iter().map(|&fact| terms.elements(fact))))
    }

    /// The score of a precedent's best mapping, and the answers that it gives.
    fn adapt(&self, terms: &Terms, precedent: &Precedent, probe: &Case) -> Result<Adapted, Error> {
        let (cases, mut own) = ((&precedent.case, probe), terms.fork());
        let matched = structure_map_within(
            &self.allowance,
            self.knowledge(terms),
            cases,
            &self.settings,
            &[],
        )
        .map_err(|error| refusal(&mut own, cases, error))?;
        let Some(best) = matched.mappings.first() else { return Ok((0.0, [None, None])) };
        Ok((best.score.share_of(probe.self_score()), precedent.answers(&mut own, best, probe)))
    }
}

type Adapted = (f64, [Option<Term>; 2]);

impl Precedent {
    fn answers(&self, terms: &mut Terms, mapping: &Mapping, probe: &Case) -> [Option<Term>; 2] {
        let inferences = mapping.inferences(&self.case, probe).into_iter();
        let roots: Vec<_> =
            inferences.map(|inference| self.case.term(terms, inference.fact)).collect();
        let (mut strict, mut copied) = (Vec::new(), Vec::new());
        for &(item, fact) in &self.outcomes {
            if roots.iter().any(|&root| has_part(terms, root, &|part| part == fact)) {
                let mut is_whole = true;
                let inferred =
                    mapping.project(terms, (&self.case, probe), item, &mut |_, entity| {
                        is_whole = false;
                        entity
                    });
                copied.push(inferred);
                strict.extend(is_whole.then_some(inferred));
            }
        }
        [strict, copied].map(|facts| conjunction(terms, facts))
    }
}

fn is_outcome(terms: &Terms, fact: TermId, conclusion: TermId) -> bool {
    let atom = if let [known::NOT, denied] = terms.elements(fact) { *denied } else { fact };
    predicate(terms, atom) == Some(conclusion)
}

fn has_part(terms: &Terms, whole: TermId, is_it: &impl Fn(TermId) -> bool) -> bool {
    is_it(whole) || terms.elements(whole).iter().any(|&part| deep(|| has_part(terms, part, is_it)))
}

fn conjunction(terms: &Terms, mut facts: Vec<TermId>) -> Option<Term> {
    terms.sort_distinct(&mut facts);
    match facts[..] {
        [] => None,
        [only] => Some(terms.to_term(only)),
        _ => Some(terms.to_list(&[&[known::AND], &facts[..]].concat())),
    }
}

impl Domain for CasePool {
    type Problem = Term;
    type Answer = Term;

    fn pool(&self) -> &[(Term, Option<Term>)] {
        &self.pool
    }

    fn retrievals(&self) -> &[&'static str] {
        &["macfac", "content", "structure"]
    }

    fn adaptations(&self) -> &[&'static str] {
        &["strict", "copies"]
    }

    fn compare(&self, problem: &Term) -> Result<Appraisal<Term>, TutorError> {
        let mut terms = self.terms.fork();
        let probe = self.probe(&mut terms, problem).map_err(refused)?;
        terms.freeze();
        let adapted: Vec<_> =
            self.precedents.par_iter().map(|base| self.adapt(&terms, base, &probe)).collect();
        let adapted = adapted.into_iter().collect::<Result<Vec<_>, _>>().map_err(refused)?;
        let content = ContentVector::of(&probe);
        let similarities: Vec<_> =
            self.precedents.iter().map(|base| content.similarity(&base.content)).collect();
        let scores: Vec<_> = adapted.iter().map(|&(score, _)| score).collect();
        let nearest = |likenesses: &[f64]| {
            let distance = |&likeness: &f64| if likeness > 0.0 { -likeness } else { f64::INFINITY };
            Retrieval::Nearest(likenesses.iter().map(distance).collect())
        };
        let (by_content, by_structure) = (nearest(&similarities), nearest(&scores));
        let answers =
            |way: usize| adapted.iter().map(|(_, answers)| answers[way].clone()).collect();
        Ok(Appraisal {
            retrievals: vec![
                Retrieval::TwoStage { similarities, scores },
                by_content,
                by_structure,
            ],
            answers: vec![answers(0), answers(1)],
        })
    }
}

pub(super) fn refused(error: Error) -> TutorError {
    match error {
        Error::Limit(message) => TutorError::Limit(message),
        other => TutorError::Argument(other.to_string()),
    }
}
