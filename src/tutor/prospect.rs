//! What any learner would do with one problem: the cases in order of retrieval, and their answers.

use std::hash::Hash;

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::{Domain, Retrieval, Ties, TutorError};
use crate::analogy::Selector;

/// An answer's number within a [`Prospect`].
pub(super) type AnswerId = usize;

/// The ranks of the known cases that a learner has called up, nearest first.
pub(super) type Retrieved = SmallVec<usize, 6>;

/// One way to retrieve and one way to adapt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Style {
    pub retrieval: usize,
    pub adaptation: usize,
}

/// How a learner uses the nearest cases.
#[derive(Clone, Copy, Debug)]
pub(super) struct Habit {
    pub neighbours: usize,
    pub ties: Ties,
}

impl Habit {
    pub fn new(neighbours: usize, ties: Ties) -> Result<Habit, TutorError> {
        let refusal = match (neighbours, ties) {
            (0, _) => "a learner needs at least one neighbour",
            (2.., Ties::Uniform) => "uniform ties go with one neighbour only",
            _ => return Ok(Habit { neighbours, ties }),
        };
        Err(TutorError::Argument(refusal.to_owned()))
    }
}

pub(super) struct Ranking {
    /// Every case, nearest first.
    pub order: Vec<u32>,
    /// How many of them can be retrieved.
    pub reach: usize,
    /// For each rank, the end of the ranks that are as near, or close enough for a second stage.
    rivals: Vec<u32>,
    /// By case, if there is a second stage.
    scores: Option<Vec<f64>>,
}

impl Ranking {
    fn new(retrieval: Retrieval) -> Ranking {
        let (distances, scores) = match retrieval {
            Retrieval::Nearest(distances) => (distances, None),
            Retrieval::TwoStage { similarities, scores } => {
                let distance =
                    |similarity: f64| if similarity > 0.0 { -similarity } else { f64::INFINITY };
                (similarities.into_iter().map(distance).collect(), Some(scores))
            }
        };
        let distance = |case: &u32| distances[*case as usize] + 0.0;
        let mut order: Vec<_> = (0..distances.len() as u32).collect();
        order.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let closeness = if scores.is_some() { Selector::default().cutoff } else { 1.0 };
        let end =
            |case| order.partition_point(|rival| distance(rival) <= distance(case) * closeness);
        let rivals = order.iter().map(|case| end(case) as u32).collect();
        let reach = order.partition_point(|case| distance(case) < f64::INFINITY);
        Ranking { order, reach, rivals, scores }
    }
}

pub(super) struct Prospect {
    pub rankings: Vec<Ranking>,
    /// By way to adapt and by case.
    answers: Vec<Vec<u32>>,
    /// How many answers there are, [`Prospect::NO_ANSWER`] included.
    pub outcomes: usize,
}

/// The answers that a [`Prospect`] numbers.
pub(super) type Answers<A> = IndexSet<Option<A>, foldhash::fast::RandomState>;

impl Prospect {
    pub const NO_ANSWER: AnswerId = 0;

    pub fn of<D: Domain>(
        domain: &D,
        problem: &D::Problem,
    ) -> Result<(Prospect, Answers<D::Answer>), TutorError> {
        let appraisal = domain.compare(problem)?;
        let cases = domain.pool().len();
        let fits = |numbers: &[f64]| numbers.len() == cases && !numbers.iter().any(|n| n.is_nan());
        let is_whole = |retrieval: &Retrieval| match retrieval {
            Retrieval::Nearest(distances) => fits(distances),
            Retrieval::TwoStage { similarities, scores } => fits(similarities) && fits(scores),
        };
        if appraisal.retrievals.len() != domain.retrievals().len()
            || appraisal.answers.len() != domain.adaptations().len()
            || !appraisal.retrievals.iter().all(is_whole)
            || appraisal.answers.iter().any(|answers| answers.len() != cases)
        {
            return Err(TutorError::Argument(format!(
                "the appraisal of `{problem}` needs a number and an answer for each case, in \
                 each way to retrieve and to adapt"
            )));
        }
        let (answers, distinct) = number(appraisal.answers);
        let rankings = appraisal.retrievals.into_iter().map(Ranking::new).collect();
        Ok((Prospect { rankings, answers, outcomes: distinct.len() }, distinct))
    }

    #[inline]
    pub fn route(&self, style: Style, habit: Habit) -> Route<'_> {
        let ranking = &self.rankings[style.retrieval];
        let rule = match habit {
            _ if ranking.scores.is_some() => Rule::TwoStage,
            Habit { ties: Ties::Uniform, .. } => Rule::AnyNearest,
            Habit { neighbours: 1, .. } => Rule::Nearest,
            Habit { neighbours, .. } => Rule::Vote(neighbours),
        };
        Route { ranking, answers: &self.answers[style.adaptation], rule }
    }
}

fn number<A: Eq + Hash>(answers: Vec<Vec<Option<A>>>) -> (Vec<Vec<u32>>, Answers<A>) {
    let mut distinct = Answers::from_iter([None]);
    let ids =
        |answers: Vec<_>| answers.into_iter().map(|a| distinct.insert_full(a).0 as u32).collect();
    (answers.into_iter().map(ids).collect(), distinct)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Nearest,
    AnyNearest,
    Vote(usize),
    TwoStage,
}

/// The way from a problem to an answer, for one style of learner. The learner goes down the
/// ranking, and calls up the cases that it knows until no further one could matter.
#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub ranking: &'a Ranking,
    answers: &'a [u32],
    pub rule: Rule,
}

impl Route<'_> {
    #[inline]
    pub fn case(&self, rank: usize) -> usize {
        self.ranking.order[rank] as usize
    }

    #[inline]
    pub fn answer_of(&self, rank: usize) -> AnswerId {
        self.answers[self.case(rank)] as AnswerId
    }

    /// The rank from which no case matters, once these have been called up.
    #[inline]
    pub fn horizon(&self, retrieved: &[usize]) -> usize {
        let Some(&nearest) = retrieved.first() else { return self.ranking.reach };
        match self.rule {
            Rule::Nearest => 0,
            Rule::TwoStage if retrieved.len() == Selector::default().most => 0,
            Rule::AnyNearest | Rule::TwoStage => self.ranking.rivals[nearest] as usize,
            Rule::Vote(voters) => {
                let has_won = 2 * self.votes(retrieved, nearest) >= voters;
                if has_won || retrieved.len() == voters { 0 } else { self.ranking.reach }
            }
        }
    }

    fn votes(&self, retrieved: &[usize], rank: usize) -> usize {
        retrieved.iter().filter(|&&other| self.answer_of(other) == self.answer_of(rank)).count()
    }

    /// What a learner calls up, and how many ranks it looks at.
    #[inline]
    pub fn retrieve(&self, knows: impl Fn(usize) -> bool) -> (Retrieved, usize) {
        let (mut retrieved, mut depth, mut horizon) = (Retrieved::new(), 0, self.ranking.reach);
        while depth < horizon {
            if knows(self.case(depth)) {
                retrieved.push(depth);
                horizon = self.horizon(&retrieved);
            }
            depth += 1;
        }
        (retrieved, depth)
    }

    /// Gives `each` the answers that may come of these cases, with their chances.
    #[inline]
    pub fn answers(&self, retrieved: &[usize], mut each: impl FnMut(AnswerId, f64)) {
        // Of equal maxima the last is taken, so the nearest is put last.
        let ranks = retrieved.iter().rev();
        let chosen = match (self.rule, &self.ranking.scores) {
            (Rule::Vote(_), _) => ranks.max_by_key(|&&rank| self.votes(retrieved, rank)),
            (_, Some(scores)) => {
                ranks.max_by(|&&a, &&b| scores[self.case(a)].total_cmp(&scores[self.case(b)]))
            }
            (Rule::AnyNearest, _) if retrieved.len() > 1 => {
                let chance = 1.0 / retrieved.len() as f64;
                return ranks.for_each(|&rank| each(self.answer_of(rank), chance));
            }
            _ => retrieved.first(),
        };
        each(chosen.map_or(Prospect::NO_ANSWER, |&rank| self.answer_of(rank)), 1.0);
    }

    /// The mean of `values` over the answers that may come of these cases.
    #[inline]
    pub fn expect(&self, retrieved: &[usize], values: &[f64]) -> f64 {
        let mut sum = 0.0;
        self.answers(retrieved, |answer, chance| sum += chance * values[answer]);
        sum
    }
}
