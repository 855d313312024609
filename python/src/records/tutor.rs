//! The results of word analogies and of teachers.

use analogos::{Observation, Suggestion, Term, Word};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use super::{names, records};
use crate::classes::imported;
use crate::values::{Native, Object, Out};

names!(Posterior);

records! {
    Completion { solutions, truncated, bits, programs, parts, d0, d1, d2 };
    Complexities { k_a, k_ab, k_ac };
    Belief { cases, rates }
        |it| retrievals = Named(&it.retrievals), adaptations = Named(&it.adaptations);
    Rates { retention_if_right, retention_if_wrong, forgetting };
    Observed { evidence, explained, slip, right };
    Curve { measure, series, mean, sd };
    Exchange { line, problem, shown }
        |it| answer = answer(&it.observation), right = mark(&it.observation);
}

fn answer(observation: &Observation<Word>) -> Option<&str> {
    if let Observation::Answer(word) = observation { Some(word.as_str()) } else { None }
}

fn mark(observation: &Observation<Word>) -> Option<bool> {
    match observation {
        Observation::Right => Some(true),
        Observation::Wrong => Some(false),
        _ => None,
    }
}

struct Named<'a>(&'a [(&'static str, f64)]);

impl Native for Named<'_> {
    fn native(self, py: Python<'_>) -> Object<'_> {
        Ok(self.0.iter().copied().into_py_dict(py)?.into_any())
    }
}

impl Native for Word {
    fn native(self, py: Python<'_>) -> Object<'_> {
        self.as_str().native(py)
    }
}

impl Native for Suggestion<Term> {
    fn native(self, py: Python<'_>) -> Object<'_> {
        imported!(py, "analogos", "Suggestion")?.call1((Out(self.problem), self.value))
    }
}
