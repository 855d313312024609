//! Word inflection as a domain: a case is a word with its form, and is adapted by analogy.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Appraisal, CompleteOptions, Domain, Retrieval, TutorError};

/// Text in Unicode's composed form, NFC, so that it is equal however its accents were typed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(Arc<str>);

impl Word {
    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The paper's rule of Finnish vowel harmony: back vowels throughout if the problem has one,
    /// and otherwise front vowels.
    fn in_harmony_with(&self, problem: &[char]) -> Word {
        const BACK: [char; 3] = ['a', 'o', 'u'];
        const FRONT: [char; 3] = ['ä', 'ö', 'y'];
        let is_back = problem.iter().any(|letter| BACK.contains(letter));
        let (from, to) = if is_back { (FRONT, BACK) } else { (BACK, FRONT) };
        if !self.0.contains(from) {
            return self.clone();
        }
        let change = |letter| from.iter().position(|&v| v == letter).map_or(letter, |at| to[at]);
        self.0.chars().map(change).collect::<String>().into()
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Word {
        Word(if is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() })
    }
}

impl From<String> for Word {
    fn from(text: String) -> Word {
        text.as_str().into()
    }
}

impl fmt::Display for Word {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0)
    }
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

/// Words with their inflected forms, as a [`Domain`].
///
/// A learner retrieves by the distance `d0`, `d1` or `d2` of a [`Completion`](crate::Completion).
/// It answers with the first solution, either `plain` or in vowel `harmony`.
#[derive(Clone, Debug)]
pub struct WordList {
    pool: Vec<(Word, Option<Word>)>,
    sources: Vec<Source>,
    options: CompleteOptions,
}

/// What is worked out once for each case.
#[derive(Clone, Debug)]
struct Source {
    a: Vec<char>,
    b: Vec<char>,
    k_a: u32,
    k_ab: u32,
}

/// What one case makes of one problem.
#[derive(Clone)]
pub(super) struct Adapted {
    distances: [f32; 3],
    answers: Option<[Word; 2]>,
}

impl WordList {
    /// The list of these pairs of a word and its form, in this order.
    pub fn new(
        pairs: impl IntoIterator<Item = (impl Into<Word>, impl Into<Word>)>,
    ) -> Result<WordList, TutorError> {
        WordList::with_options(pairs, CompleteOptions::default())
    }

    /// The same with other limits on words and search.
    pub fn with_options(
        pairs: impl IntoIterator<Item = (impl Into<Word>, impl Into<Word>)>,
        options: CompleteOptions,
    ) -> Result<WordList, TutorError> {
        let pairs: Vec<(Word, Word)> =
            pairs.into_iter().map(|(a, b)| (a.into(), b.into())).collect();
        let source = |(word, form): &(Word, Word)| {
            let a = options.letters_of(&format!("the word `{word}`"), word.as_str())?;
            let b = options.letters_of(&format!("the form of `{word}`"), form.as_str())?;
            let (k_a, k_ab) =
                options.search(&[&a, &b, &a], &mut || false, |equation, effort| {
                    Ok((equation.k_a(effort)?, equation.k_ab(effort)?))
                })?;
            Ok(Source { a, b, k_a, k_ab })
        };
        let sources: Vec<Result<_, TutorError>> = pairs.par_iter().map(source).collect();
        let sources = sources.into_iter().collect::<Result<_, _>>()?;
        let pool = pairs.into_iter().map(|(word, form)| (word, Some(form))).collect();
        Ok(WordList { pool, sources, options })
    }

    /// The list without the pairs that repeat an earlier one.
    pub fn distinct(self) -> WordList {
        let mut met = foldhash::HashSet::default();
        let cases = self.pool.into_iter().zip(self.sources);
        let (pool, sources) = cases.filter(|(case, _)| met.insert(case.clone())).unzip();
        WordList { pool, sources, ..self }
    }

    pub(super) fn letters(&self, case: usize) -> &[char] {
        &self.sources[case].a
    }

    pub(super) fn adapt(&self, case: usize, c: &[char]) -> Result<Adapted, TutorError> {
        let Source { a, b, k_a, k_ab } = &self.sources[case];
        let (found, k_ac) =
            self.options.search(&[a, b, c], &mut || false, |equation, effort| {
                Ok((equation.solve(1, effort)?, equation.k_ac(effort)?))
            })?;
        let bits = found.as_ref().map_or(f32::INFINITY, |found| found.bits as f32);
        let plain = found.and_then(|mut found| found.words.pop()).map(Word::from);
        Ok(Adapted {
            distances: [bits - *k_ab as f32, bits - *k_a as f32, k_ac as f32 - *k_a as f32],
            answers: plain.map(|plain| [plain.clone(), plain.in_harmony_with(c)]),
        })
    }
}

impl Adapted {
    pub fn gather(all: &[&Adapted]) -> Appraisal<Word> {
        let distances = |at: usize| all.iter().map(|case| case.distances[at].into()).collect();
        let answers =
            |at: usize| all.iter().map(|case| Some(case.answers.as_ref()?[at].clone())).collect();
        Appraisal {
            retrievals: (0..3).map(|at| Retrieval::Nearest(distances(at))).collect(),
            answers: (0..2).map(answers).collect(),
        }
    }
}

impl Domain for WordList {
    type Problem = Word;
    type Answer = Word;

    fn pool(&self) -> &[(Word, Option<Word>)] {
        &self.pool
    }

    fn retrievals(&self) -> &[&'static str] {
        &["d0", "d1", "d2"]
    }

    fn adaptations(&self) -> &[&'static str] {
        &["plain", "harmony"]
    }

    fn compare(&self, problem: &Word) -> Result<Appraisal<Word>, TutorError> {
        let c = self.options.letters_of(&format!("the problem `{problem}`"), problem.as_str())?;
        let cases = (0..self.pool.len()).into_par_iter().with_min_len(32);
        let all: Vec<_> = cases.map(|case| self.adapt(case, &c)).collect();
        let all = all.iter().map(Result::as_ref).collect::<Result<Vec<_>, _>>();
        Ok(Adapted::gather(&all.map_err(Clone::clone)?))
    }
}
