//! Pools as facts and rules in the store.
//!
//! | Fact, in `BaseKB` | Meaning |
//! |---|---|
//! | `(gpoolGeneralization pool g)`, `(gpoolExample pool outlier)` | the items; `caseLibraryContains` has both |
//! | `(gmtNExamples g n)`, `(sageConstituent case g pool)` | the cases of a generalization |
//! | `(gmtProbability g fact p)` | its facts; the microtheory `g` states those that reach the cutoff |
//! | `(genEntBinding entity case thing)` | what a `(GenEntFn i n pool)` stood for |
//! | `(gmtRule g rule positive negative)` | its rules, with their support |
//! | `(gpoolRule pool rule microtheory)` | every rule that the pool put somewhere |
//! | `(gpoolLearnedFrom pool (TheList part ...) digest)` | the cases as they were when it was learned |
//! | `(gpoolCaseCounts pool listed negative)` | how many the library then had, and how many were negative |

mod commands;
mod read;
mod standing;
mod write;

pub(crate) use commands::obey_commands;
pub(crate) use read::provenance;
pub(super) use read::{lessons, spellings};
pub(crate) use standing::Standing;
pub(crate) use write::Record;

use crate::store::{Context, Statement, Store};
use crate::term::{TermId, Terms};

const POOL_FN: &str = "GpoolFn";
const ENTITY_FN: &str = "GenEntFn";
const GENERALIZATION: &str = "gpoolGeneralization";
const OUTLIER: &str = "gpoolExample";
const SIZE: &str = "gmtNExamples";
const CONSTITUENT: &str = "sageConstituent";
const PROBABILITY: &str = "gmtProbability";
const BINDING: &str = "genEntBinding";
const RULE: &str = "gmtRule";
const POOL_RULE: &str = "gpoolRule";
const LEARNED_FROM: &str = "gpoolLearnedFrom";
const CASE_COUNTS: &str = "gpoolCaseCounts";
const THRESHOLD: &str = "gpoolAssimilationThreshold";
const CUTOFF: &str = "gpoolProbabilityCutoff";
const USES_PROBABILITY: &str = "gpoolUseProbability";

const ANY: TermId = TermId::NONE;

/// The statements of a named predicate that agree with `pattern`, wherever they are, in content order.
fn lookup<'a>(
    store: &'a Store,
    terms: &Terms,
    predicate: &str,
    pattern: &[TermId],
) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    if let Some(predicate) = terms.find_symbol(predicate) {
        store.for_each(&Context::Anywhere, predicate, pattern, |statement| found.push(statement));
    }
    found.sort_by(|a, b| terms.compare_rows(a.arguments, b.arguments));
    found
}

/// The distinct arguments of those statements.
pub(super) fn rows<'a>(
    store: &'a Store,
    terms: &Terms,
    predicate: &str,
    pattern: &[TermId],
) -> Vec<&'a [TermId]> {
    let mut rows: Vec<_> =
        lookup(store, terms, predicate, pattern).iter().map(|s| s.arguments).collect();
    rows.dedup();
    rows
}

fn is_generalized(terms: &Terms, term: TermId) -> bool {
    terms
        .elements(term)
        .first()
        .is_some_and(|&operator| terms.as_symbol(operator) == Some(ENTITY_FN))
}

/// The library, conclusion predicate and destination of a pool that `learn` made.
fn learned_for(terms: &Terms, pool: TermId) -> Option<[TermId; 3]> {
    terms.arguments_of(terms.find_symbol(POOL_FN)?, pool)?.try_into().ok()
}

fn count(number: TermId) -> usize {
    number.as_small_integer().and_then(|n| n.try_into().ok()).unwrap_or(0)
}
