//! The ways to learn, and their parameters.

use std::fmt;
use std::str::FromStr;

use super::pool::{Criterion, Policy};

/// The paper's probability cutoff: a majority of the cases, and two of three.
pub(crate) const CUTOFF: f64 = 0.6;

/// SAGE's customary assimilation threshold.
pub(super) const THRESHOLD: f64 = 0.8;

/// How solved cases become generalizations and rules. It prints as, and parses from, its name.
///
/// ```
/// assert_eq!("near-miss".parse(), Ok(analogos::Method::NearMiss));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// `near-miss` if there is a negative case, and otherwise `casi-plus`.
    #[default]
    Auto,
    /// Of what aligned positive cases share, keeps the conditions that shut out negative ones.
    NearMiss,
    /// CASI and RRLG with re-representation, ranges of numbers, linked variables and `different`.
    CasiPlus,
    /// Conclusion-verified analogical schema induction and RRLG, as in the paper.
    Casi,
    /// The paper's control: SAGE at threshold 0.01, with the conclusion required in the mapping.
    SageConclusion,
    /// SAGE at threshold 0.8.
    Sage,
    /// SAGE that keeps only the overlap of a generalization's cases, at threshold 0.8.
    Seql,
}

impl Method {
    /// Every method.
    pub const ALL: [Method; 7] = {
        use Method::*;
        [Auto, NearMiss, CasiPlus, Casi, SageConclusion, Sage, Seql]
    };

    /// The name that the command line and JSON use.
    pub fn name(self) -> &'static str {
        match self {
            Method::Auto => "auto",
            Method::NearMiss => "near-miss",
            Method::CasiPlus => "casi-plus",
            Method::Casi => "casi",
            Method::SageConclusion => "sage-conclusion",
            Method::Sage => "sage",
            Method::Seql => "seql",
        }
    }

    pub(super) fn is_enriched(self) -> bool {
        matches!(self, Method::Auto | Method::NearMiss | Method::CasiPlus)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(name: &str) -> Result<Method, String> {
        Method::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                format!(
                    "no method is called `{name}`; there are {}",
                    Method::ALL.map(Method::name).join(", ")
                )
            },
        )
    }
}

impl serde::Serialize for Method {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub method: Method,
    /// In place of the method's own.
    pub threshold: Option<f64>,
    pub cutoff: f64,
}

impl Recipe {
    /// With `Auto` decided.
    pub(super) fn settled(self, has_negatives: bool) -> Recipe {
        let method = match self.method {
            Method::Auto if has_negatives => Method::NearMiss,
            Method::Auto => Method::CasiPlus,
            method => method,
        };
        Recipe { method, ..self }
    }

    pub(super) fn policy(self) -> Policy {
        let (criterion, threshold) = match self.method {
            Method::Sage | Method::Seql => (Criterion::Similarity, THRESHOLD),
            Method::SageConclusion => (Criterion::MapsConclusion, 0.01),
            _ => (Criterion::InfersConclusion, 0.0),
        };
        let threshold = self.threshold.unwrap_or(threshold);
        Policy {
            criterion,
            threshold,
            cutoff: self.cutoff,
            overlap_only: self.method == Method::Seql,
        }
    }
}
