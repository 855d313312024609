//! Examples as SME sees them, and its mappings as correspondences between their entities.

use std::collections::BTreeMap;

use super::example::Example;
use super::fact::{Entity, Fact, Relation};
use super::workspace::Workspace;
use crate::analogy::{
    Case, ContentVector, Filter, ItemId, Mapping, MatchError, Role, Score, Selector, mac,
    structure_map_within,
};
use crate::term::{TermId, Terms};

/// A value that more facts than this share is too common for the sharing to mean anything.
const SHARERS: usize = 6;

/// An example as SME takes it, in which entity `n` is slot `n`.
#[derive(Clone)]
pub(super) struct Description {
    case: Case,
    content: ContentVector,
    /// The item of each fact and then of each conclusion that is shown.
    items: Vec<Option<ItemId>>,
    /// How many of those are facts.
    facts: usize,
    entities: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conclusions {
    Shown,
    Withheld,
}

impl Description {
    pub fn new(
        work: &mut Workspace<'_>,
        example: &Example,
        conclusions: Conclusions,
    ) -> Description {
        let terms = &mut work.terms;
        let shown = example.conclusions.iter().filter(|_| conclusions == Conclusions::Shown);
        let formulas: Vec<_> = example
            .facts
            .iter()
            .chain(shown)
            .map(|fact| fact.formula(terms, TermId::slot))
            .collect();
        let hints = value_hints(terms, example);
        let rows = formulas.iter().map(|&formula| terms.elements(formula));
        let case =
            Case::new(terms, work.vocabulary, rows.clone().chain(hints.iter().map(|h| &h[..])));
        let items = rows.map(|row| case.find_formula(terms, row)).collect();
        let (facts, entities) = (example.facts.len(), example.things.len());
        Description { content: ContentVector::of(&case), case, items, facts, entities }
    }

    pub fn self_score(&self) -> Score {
        self.case.self_score()
    }

    /// The conclusions that were shown.
    fn conclusions(&self) -> impl Iterator<Item = ItemId> {
        self.items[self.facts..].iter().flatten().copied()
    }
}

/// Values are anonymous entities to SME. These formulas restore what it should know of them: which
/// value a fact holds, and which facts of one relation hold the same.
fn value_hints(terms: &mut Terms, example: &Example) -> Vec<Vec<TermId>> {
    let mut holders = BTreeMap::<(Relation, usize, TermId), Vec<&Fact>>::new();
    for fact in &example.facts {
        for (at, thing) in fact.entities().map(|entity| example.things[entity]).enumerate() {
            if thing.is_value && thing.term != TermId::NONE {
                holders.entry((fact.relation, at, thing.term)).or_default().push(fact);
            }
        }
    }
    let mut hints = Vec::new();
    let mut hint = |operator, facts: &[&Fact]| {
        let entities = facts.iter().flat_map(|fact| fact.entities());
        let subjects = entities.filter(|&entity| !example.things[entity].is_value);
        hints.push([operator].into_iter().chain(subjects.map(TermId::slot)).collect());
    };
    for ((relation, at, value), facts) in holders {
        let place = terms.integer(at as i64);
        let (holds, shares) = (
            terms.compound(&[relation.term, place, value]),
            terms.compound(&[relation.term, place]),
        );
        for &fact in &facts {
            hint(holds, &[fact]);
            let others = facts.iter().take_while(|_| facts.len() <= SHARERS);
            others.filter(|&&other| other != fact).for_each(|&other| hint(shares, &[fact, other]));
        }
    }
    hints
}

/// One mapping between two descriptions.
pub(super) struct Alignment {
    /// For each base entity, its counterpart.
    pub counterparts: Vec<Option<Entity>>,
    /// The score over the mean of the two self-scores.
    pub similarity: f64,
    mapping: Mapping,
}

impl Alignment {
    fn new(base: &Description, target: &Description, mapping: Mapping) -> Alignment {
        let mut counterparts = vec![None; base.entities];
        for (from, to) in mapping.pairs(&base.case, Role::Entity) {
            if let Some(entity) = base.case[from].name.as_slot() {
                counterparts[entity] = target.case[to].name.as_slot();
            }
        }
        Alignment {
            counterparts,
            similarity: mapping.normalized(&base.case, &target.case),
            mapping,
        }
    }

    pub fn score(&self) -> Score {
        self.mapping.score
    }

    /// The positions of corresponding facts in the two examples.
    pub fn facts(&self, base: &Description, target: &Description) -> Vec<(usize, usize)> {
        let places: BTreeMap<_, _> =
            target.items[..target.facts].iter().copied().zip(0..).collect();
        let counterpart =
            |at: usize| places.get(&Some(self.mapping.target_of(base.items[at]?)?)).copied();
        (0..base.facts).filter_map(|at| Some((at, counterpart(at)?))).collect()
    }

    /// How many candidate inferences there are besides the base's conclusions.
    pub fn extra_inferences(&self, base: &Description, target: &Description) -> usize {
        let inferences = self.mapping.inferences(&base.case, &target.case);
        inferences
            .iter()
            .filter(|inference| base.conclusions().all(|c| c != inference.fact))
            .count()
    }
}

/// The mappings in which two conclusions correspond. Both descriptions show their conclusions.
pub(super) fn align_conclusions(
    work: &Workspace<'_>,
    (base, from): (&Description, usize),
    (target, to): (&Description, usize),
) -> Result<Vec<Alignment>, MatchError> {
    match (base.items[base.facts + from], target.items[target.facts + to]) {
        (Some(from), Some(to)) => align(work, base, target, &[Filter::Required(from, to)]),
        _ => Ok(Vec::new()),
    }
}

/// The best mapping, perhaps among those in which a base entity goes with a target entity.
pub(super) fn best(
    work: &Workspace<'_>,
    base: &Description,
    target: &Description,
    required: Option<[Entity; 2]>,
) -> Result<Option<Alignment>, MatchError> {
    if base.content.similarity(&target.content) == 0.0 {
        return Ok(None);
    }
    let item = |description: &Description, entity| {
        description.case.find(&work.terms, TermId::slot(entity))
    };
    let filter =
        required.and_then(|[b, t]| Some(Filter::Required(item(base, b)?, item(target, t)?)));
    Ok(align(work, base, target, filter.as_slice())?.into_iter().next())
}

/// The mappings, best first. There are none if the filters cannot be met.
fn align(
    work: &Workspace<'_>,
    base: &Description,
    target: &Description,
    filters: &[Filter],
) -> Result<Vec<Alignment>, MatchError> {
    let cases = (&base.case, &target.case);
    work.allowance.check(0)?;
    match structure_map_within(work.allowance, work.knowledge(), cases, &work.settings, filters) {
        Ok(found) => {
            Ok(found.mappings.into_iter().map(|m| Alignment::new(base, target, m)).collect())
        }
        Err(error @ (MatchError::TooManyHypotheses(_) | MatchError::Stopped(_))) => Err(error),
        Err(_) => Ok(Vec::new()),
    }
}

/// Repeated MAC/FAC: each retrieval is from the items that no earlier one returned.
pub(super) struct Remindings<'a> {
    probe: &'a Description,
    items: Vec<(usize, &'a Description)>,
    /// Whether every mapping must give one of the probe's conclusions a counterpart.
    maps_conclusion: bool,
}

impl<'a> Remindings<'a> {
    pub fn new(
        probe: &'a Description,
        items: impl Iterator<Item = &'a Description>,
        maps_conclusion: bool,
    ) -> Remindings<'a> {
        Remindings { probe, items: items.enumerate().collect(), maps_conclusion }
    }

    /// The mappings of one retrieval, best item first, each with the position of its item.
    /// `None` when the items left have nothing in common with the probe.
    pub fn retrieve(
        &mut self,
        work: &Workspace<'_>,
    ) -> Result<Option<Vec<(usize, Alignment)>>, MatchError> {
        let contents = self.items.iter().map(|item| &item.1.content);
        let called = mac(&self.probe.content, contents, Selector::default());
        if called.is_empty() {
            return Ok(None);
        }
        let (mut matches, mut spent) = (Vec::new(), Vec::new());
        for (at, _) in called {
            let (position, description) = self.items[at];
            let alignments = self.alignments(work, description)?;
            match alignments
                .first()
                .map(|best| best.similarity)
                .filter(|&similarity| similarity > 0.0)
            {
                Some(similarity) => matches.push(((position, alignments), similarity)),
                None => spent.push(position),
            }
        }
        let chosen = Selector::default().select(matches, |a, b| a.0.cmp(&b.0));
        spent.extend(chosen.iter().map(|((position, _), _)| position));
        self.items.retain(|item| !spent.contains(&item.0));
        let mappings =
            chosen.into_iter().flat_map(|((at, all), _)| all.into_iter().map(move |one| (at, one)));
        Ok(Some(mappings.collect()))
    }

    fn alignments(
        &self,
        work: &Workspace<'_>,
        base: &Description,
    ) -> Result<Vec<Alignment>, MatchError> {
        if !self.maps_conclusion {
            return align(work, base, self.probe, &[]);
        }
        let mut all = Vec::new();
        for from in base.conclusions() {
            for to in self.probe.conclusions() {
                all.extend(align(work, base, self.probe, &[Filter::Required(from, to)])?);
            }
        }
        all.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        Ok(all)
    }
}
