//! Solving a word analogy: checks on the words, and all that is reported of it.

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::TutorError;
use super::complexity::{Effort, Equation, Exhausted, LONGEST};

/// The limits of a word analogy, and how its words are read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CompleteOptions {
    /// The most letters in a word. The default is 64, and it can be raised to 127.
    pub letters: usize,
    /// The most solutions to list. The default is 1,000.
    pub solutions: usize,
    /// The most steps of search. The default is 2,000,000,000, which takes some seconds.
    pub steps: u64,
    /// Whether words are put in Unicode's composed form, NFC. They are by default.
    pub normalize: bool,
}

impl Default for CompleteOptions {
    fn default() -> CompleteOptions {
        CompleteOptions { letters: 64, solutions: 1000, steps: 2_000_000_000, normalize: true }
    }
}

/// The solutions of `a:b::c:?`. Complexities and distances are in bits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// The distinct solutions of least complexity, in order. A learner gives the first.
    pub solutions: Vec<String>,
    /// Whether there are more of them than [`CompleteOptions::solutions`].
    pub truncated: bool,
    /// Their complexity, K(a:b::c:d).
    pub bits: u32,
    /// How many programs have that complexity. It stops at `u64::MAX`.
    pub programs: u64,
    /// The complexities of the parts.
    #[serde(flatten)]
    pub parts: Complexities,
    /// K(a:b::c:d) - K(a:b)
    pub d0: u32,
    /// K(a:b::c:d) - K(a)
    pub d1: u32,
    /// K(a::c) - K(a)
    pub d2: u32,
}

/// The complexities of the parts of an equation, in bits. An unsolvable one has them too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Complexities {
    /// K(a)
    pub k_a: u32,
    /// K(a:b)
    pub k_ab: u32,
    /// K(a::c)
    pub k_ac: u32,
}

/// Solves `a:b::c:?` exactly: finds the words that the shortest programs for the analogy spell.
///
/// ```
/// let completion = analogos::complete("maa", "maalla", "pää")?;
/// assert_eq!(completion.solutions, ["päällä"]);
/// assert_eq!((completion.bits, completion.d2), (101, 39));
/// assert!(analogos::complete("go", "went", "walk").is_err());
/// # Ok::<(), analogos::TutorError>(())
/// ```
pub fn complete(a: &str, b: &str, c: &str) -> Result<Completion, TutorError> {
    CompleteOptions::default().complete(a, b, c)
}

impl CompleteOptions {
    /// [`complete`] with these options.
    pub fn complete(&self, a: &str, b: &str, c: &str) -> Result<Completion, TutorError> {
        self.complete_until([a, b, c], &mut || false)
    }

    /// The complexities of the parts of `a:b::c:?`, whether or not it can be solved.
    pub fn complexities(&self, a: &str, b: &str, c: &str) -> Result<Complexities, TutorError> {
        self.search(&self.read([a, b, c])?, &mut || false, parts)
    }

    /// As [`complete`](Self::complete), but gives up with a [`TutorError::Limit`] once
    /// `is_stopped` says so.
    pub fn complete_until(
        &self,
        words @ [a, b, c]: [&str; 3],
        is_stopped: &mut dyn FnMut() -> bool,
    ) -> Result<Completion, TutorError> {
        let found = self.search(&self.read(words)?, is_stopped, |equation, effort| {
            let solutions = equation.solve(self.solutions, effort)?;
            solutions.map(|solutions| Ok((solutions, parts(equation, effort)?))).transpose()
        })?;
        let Some((found, parts)) = found else {
            return Err(TutorError::Unsolvable(format!(
                "no solution: `{c}` is longer than `{a}`, and `{b}` shares no letter with `{a}`"
            )));
        };
        Ok(Completion {
            solutions: found.words.iter().map(|word| self.normal(word)).collect(),
            truncated: found.has_more,
            bits: found.bits,
            programs: found.programs,
            parts,
            d0: found.bits - parts.k_ab,
            d1: found.bits - parts.k_a,
            d2: parts.k_ac - parts.k_a,
        })
    }

    pub(super) fn normal(&self, word: &str) -> String {
        if self.normalize { word.nfc().collect() } else { word.to_owned() }
    }

    fn read(&self, [a, b, c]: [&str; 3]) -> Result<[Vec<char>; 3], TutorError> {
        let word = |which, word| self.letters_of(&format!("the {which} word"), word);
        Ok([word("first", a)?, word("second", b)?, word("third", c)?])
    }

    /// `what` names the word in messages.
    pub(crate) fn letters_of(&self, what: &str, word: &str) -> Result<Vec<char>, TutorError> {
        let letters: Vec<char> = self.normal(word).chars().collect();
        let (count, most) = (letters.len(), self.letters.min(LONGEST));
        match count {
            0 => Err(TutorError::Argument(format!("{what} is empty"))),
            _ if count > most => Err(TutorError::Limit(format!(
                "{what} has {count} letters, and the limit is {most} (`--max-letters`, at most \
                 {LONGEST})"
            ))),
            _ => Ok(letters),
        }
    }

    /// Runs searches on one equation, within the limit of steps.
    pub(super) fn search<T>(
        &self,
        [a, b, c]: &[impl AsRef<[char]>; 3],
        is_stopped: &mut dyn FnMut() -> bool,
        run: impl FnOnce(&Equation<'_>, &mut Effort<'_>) -> Result<T, Exhausted>,
    ) -> Result<T, TutorError> {
        let words @ [a, b, c] = [a.as_ref(), b.as_ref(), c.as_ref()];
        run(&Equation::new(a, b, c), &mut Effort::new(self.steps, is_stopped)).map_err(|_| {
            let ([a, b, c], steps) = (words.map(String::from_iter), self.steps);
            TutorError::Limit(format!(
                "`{a}:{b}::{c}` needs more than the limit of {steps} steps of search \
                 (`--max-steps`)"
            ))
        })
    }
}

fn parts(equation: &Equation<'_>, effort: &mut Effort<'_>) -> Result<Complexities, Exhausted> {
    Ok(Complexities {
        k_a: equation.k_a(effort)?,
        k_ab: equation.k_ab(effort)?,
        k_ac: equation.k_ac(effort)?,
    })
}
