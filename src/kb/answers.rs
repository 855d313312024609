//! The answers to a query.

use std::fmt::{self, Display};

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::deduce::{Proof, Rows, RuleProfile, Stop, Undefined, UndefinedGoal, WhyNot};
use crate::term::{Term, TermId, Terms, View};

/// Answers, apart from the terms that they are made of.
pub(super) struct Listing {
    pub goal: TermId,
    pub variables: Vec<TermId>,
    pub rows: Rows,
    pub stop: Option<Stop>,
    pub undefined: Undefined,
    pub warnings: Vec<String>,
    /// One for each row, or none.
    pub proofs: Vec<Proof>,
    pub why_not: Option<WhyNot>,
    pub profile: Vec<RuleProfile>,
}

impl Listing {
    pub fn finish(self, terms: Terms) -> Answers {
        Answers { listing: self, terms }
    }
}

/// The distinct answers to a query, in content order: numbers, strings, symbols, then compounds.
///
/// A goal without variables has one empty answer if it holds. `Answers` prints as a table, and
/// serializes as `{"answers": [{"?x": "Ann"}], "complete": true}`.
pub struct Answers {
    pub(super) listing: Listing,
    pub(super) terms: Terms,
}

/// One answer: a value for each variable of the query.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    answers: &'a Answers,
    index: usize,
    is_undefined: bool,
}

impl Answers {
    /// How many answers there are.
    pub fn len(&self) -> usize {
        self.listing.rows.count
    }

    /// Whether there is no answer.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The answers, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Answer<'_>> {
        (0..self.len()).map(|index| Answer { answers: self, index, is_undefined: false })
    }

    /// The answer at this position.
    pub fn get(&self, index: usize) -> Option<Answer<'_>> {
        (index < self.len()).then_some(Answer { answers: self, index, is_undefined: false })
    }

    /// The variables, each with its `?`, in the order that they appear in the goal.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = &str> {
        self.listing.variables.iter().map(|&variable| match self.terms.view(variable) {
            View::Variable(name) => name,
            _ => unreachable!("a query's variables have names"),
        })
    }

    /// The answers that are neither true nor false, because they depend on an
    /// [undefined goal](Self::undefined_goals). A value that such a goal would give is `?_unknown`.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Stop};
    /// let kb = KnowledgeBase::new();
    /// kb.tell("(user Ann) (allowed Root)
    ///          (<== (allowed ?u) (user ?u) (uninferredSentence (outsourcedOnly (blocked ?u))))")?;
    /// let answers = kb.ask("(allowed ?u)")?;
    /// assert_eq!((answers.len(), answers.stop()), (1, Some(Stop::Undefined)));
    /// assert_eq!(answers.undefined().next().unwrap().to_string(), "?u = Ann");
    /// assert_eq!(answers.undefined_goals()[0].name, "blocked");
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn undefined(&self) -> impl ExactSizeIterator<Item = Answer<'_>> {
        (0..self.listing.undefined.rows.count).map(|index| Answer {
            answers: self,
            index,
            is_undefined: true,
        })
    }

    /// The goals without a handler that an incomplete query reached, at most ten.
    pub fn undefined_goals(&self) -> &[UndefinedGoal] {
        &self.listing.undefined.goals
    }

    /// Why the answers are incomplete. They hold, but there may be more.
    pub fn stop(&self) -> Option<Stop> {
        self.listing.stop
    }

    /// Whether these are all the answers.
    pub fn is_complete(&self) -> bool {
        self.listing.stop.is_none()
    }

    /// What is suspect in the query, such as a predicate, collection or microtheory that is not known.
    pub fn warnings(&self) -> &[String] {
        &self.listing.warnings
    }

    /// Why there is no answer, if there is none and [`Query::explain`](crate::Query::explain) asked.
    pub fn why_not(&self) -> Option<&WhyNot> {
        self.listing.why_not.as_ref()
    }

    /// The cost of each rule, dearest first, if [`Query::profile`](crate::Query::profile) asked.
    pub fn profile(&self) -> &[RuleProfile] {
        &self.listing.profile
    }
}

impl<'a> Answer<'a> {
    /// The value of a variable, named with its `?`.
    pub fn get(self, variable: &str) -> Option<Term> {
        let at = self.answers.variables().position(|name| name == variable)?;
        Some(self.answers.terms.to_term(self.row()[at]))
    }

    /// The values, in the order of [`Answers::variables`]. One that nothing binds is a variable.
    pub fn values(self) -> impl ExactSizeIterator<Item = Term> + 'a {
        self.row().iter().map(|&value| self.answers.terms.to_term(value))
    }

    /// Its proof, if [`Query::explain`](crate::Query::explain) asked.
    pub fn proof(self) -> Option<&'a Proof> {
        self.answers.listing.proofs.get(self.index).filter(|_| !self.is_undefined)
    }

    pub(super) fn row(self) -> &'a [TermId] {
        let listing = &self.answers.listing;
        if self.is_undefined { &listing.undefined.rows } else { &listing.rows }.row(self.index)
    }

    fn bindings(self) -> impl Iterator<Item = (&'a str, impl Display)> {
        self.answers.variables().zip(self.row().iter().map(|&value| self.answers.terms.show(value)))
    }
}

/// As `?x = Ann, ?y = 3`, or `true` without variables.
impl Display for Answer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.row().is_empty() {
            return out.write_str("true");
        }
        let mut bindings = self.bindings().enumerate();
        bindings.try_for_each(|(at, (name, value))| {
            write!(out, "{}{name} = {value}", if at > 0 { ", " } else { "" })
        })
    }
}

impl fmt::Debug for Answer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}

impl fmt::Debug for Answers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.iter()).entries(self.stop()).finish()
    }
}

/// Serializes as the string that it prints.
struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.bindings().map(|(name, value)| (name, Text(value))))
    }
}

impl Serialize for Answers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Each<'a>(&'a Answers);
        impl Serialize for Each<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.iter())
            }
        }
        let Listing { stop, warnings, proofs, why_not, profile, .. } = &self.listing;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("answers", &Each(self))?;
        map.serialize_entry("complete", &stop.is_none())?;
        stop.iter().try_for_each(|stop| map.serialize_entry("stopped", stop))?;
        if !self.undefined_goals().is_empty() {
            map.serialize_entry("undefined", &self.undefined().collect::<Vec<_>>())?;
            map.serialize_entry("undefined_goals", self.undefined_goals())?;
        }
        why_not.iter().try_for_each(|why_not| map.serialize_entry("why_not", why_not))?;
        if !proofs.is_empty() {
            map.serialize_entry("proofs", proofs)?;
        }
        if !warnings.is_empty() {
            map.serialize_entry("warnings", warnings)?;
        }
        if !profile.is_empty() {
            map.serialize_entry("profile", profile)?;
        }
        map.end()
    }
}
