//! The tools for cases: analogy, learning, prediction and problems.

use std::num::NonZeroUsize;

use analogos::{
    Error, KnowledgeBase, LearnOptions, MatchOptions, RetrieveOptions, SolveOptions, Term,
};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::tool::{Call, Forms, term};
use super::{Budgets, facts, reply};

/// The most mappings or remindings that a call may ask for.
const MOST: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Match {
    /// The microtheory of the familiar case, which inferences come from.
    base: String,
    /// The microtheory of the case that inferences are about.
    target: String,
    /// Such as "(requiredCorrespondence sun nucleus)" or "(excludedCorrespondence sun electron)".
    #[serde(default)]
    constraints: Vec<String>,
    /// The most mappings to give, best first. Default 1.
    limit: Option<NonZeroUsize>,
    /// Also list the facts that the best mapping leaves out.
    #[serde(default)]
    differences: bool,
}

impl Call for Match {
    const NAME: &str = "match";
    const DESCRIPTION: &str = "Find the analogy between two cases: which entities and facts \
        correspond, a `normalized` similarity from 0 to 1, and the inferences that the base \
        suggests for the target. Inferences are conjectures, and are not stored. \
        (AnalogySkolemFn x) stands for something like x that the target does not name.";
    const EXAMPLE: &str = r#"{"base": "WaterFlow", "target": "HeatFlow"}"#;

    fn run(self, kb: &KnowledgeBase, _: Budgets) -> Result<Value, Error> {
        let mut options = MatchOptions::default();
        options.mappings = self.limit.map_or(1, usize::from).min(MOST);
        options.constraints =
            self.constraints.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
        let found =
            kb.match_cases(&term("base", &self.base)?, &term("target", &self.target)?, &options)?;
        let mut result = reply::list("mappings", found.mappings())?;
        if let Some(best) = found.best().filter(|_| self.differences) {
            result["differences"] = reply::json(&best.differences())?;
        }
        if !found.warnings().is_empty() {
            result["warnings"] = found.warnings().into();
        }
        Ok(result)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retrieve {
    /// The microtheory of the case at hand.
    probe: String,
    /// The case library to search.
    library: String,
    /// Facts to add to the probe for this call only, so that it need not be stored.
    facts: Option<Forms>,
    /// The most cases to give. Default 3.
    limit: Option<NonZeroUsize>,
}

impl Call for Retrieve {
    const NAME: &str = "retrieve";
    const DESCRIPTION: &str = "Find the other cases of a library that are most like a probe in \
        structure, best first. Each comes with its corresponding entities, and the inferences that \
        it suggests for the probe.";
    const EXAMPLE: &str =
        r#"{"probe": "Today", "library": "Stories", "facts": "(chases dog cat)"}"#;

    fn run(self, kb: &KnowledgeBase, _: Budgets) -> Result<Value, Error> {
        let (probe, library) = (term("probe", &self.probe)?, term("library", &self.library)?);
        suppose(kb, &probe, self.facts)?;
        let (mut options, most) =
            (RetrieveOptions::default(), self.limit.map_or(3, usize::from).min(MOST));
        // The probe may be in the library, and then it comes first.
        (options.candidates, options.remindings, options.closeness) = (2 * most + 1, most + 1, 0.0);
        let found = kb.retrieve(&probe, &library, &options)?;
        let remindings =
            found.iter().filter(|found| found.case != probe).take(most).filter_map(|found| {
                let best = found.analogy.best()?;
                Some(json!({
                    "case": found.case,
                    "score": found.score,
                    "normalized": best.normalized(),
                    "entities": best.entities(),
                    "inferences": best.inferences(),
                }))
            });
        Ok(json!({"remindings": remindings.collect::<Vec<_>>()}))
    }
}

/// Tells facts in a case of `copy`, which is the call's own.
fn suppose(copy: &KnowledgeBase, case: &Term, facts: Option<Forms>) -> Result<(), Error> {
    facts.map_or(Ok(()), |facts| copy.tell_in(&case.to_string(), &facts.0).map(drop))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddCase {
    /// The case library, which is created if it is new.
    library: String,
    /// A name for the case, which becomes its microtheory.
    case: String,
    /// What was observed. Leave it out if it has been told in that microtheory already.
    facts: Option<Forms>,
    /// What came of it, or (not FACT) for what did not.
    outcome: Option<Forms>,
}

impl Call for AddCase {
    const NAME: &str = "add_case";
    const DESCRIPTION: &str = "Store a case with its outcome in a library, for `retrieve`, `learn` \
        and `predict`. Describe cases with the same predicates, and add those where the outcome did \
        not come about too.";
    const EXAMPLE: &str = r#"{"library": "Pets", "case": "Case1", "facts": "(owns ann rex) (isa rex Dog)", "outcome": "(needsLicence ann)"}"#;
    const WRITES: bool = true;

    fn run(self, kb: &KnowledgeBase, budgets: Budgets) -> Result<Value, Error> {
        let (library, case) = (term("library", &self.library)?, term("case", &self.case)?);
        let [facts, outcome] = [self.facts, self.outcome].map(|forms| forms.unwrap_or_default().0);
        kb.transaction(|transaction| {
            let edit = transaction.add_case(&library, &case, &facts, &outcome)?;
            reply::fit(facts::report(&edit)?, budgets.max_output)
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Learn {
    /// The case library to learn from.
    library: String,
    /// The predicate of the outcome: its name alone.
    conclusion: String,
    /// The microtheory that the rules go to. Default BaseKB.
    into: Option<String>,
}

impl Call for Learn {
    const NAME: &str = "learn";
    const DESCRIPTION: &str = "Generalize the cases of a library by analogy, and store the rules \
        that conclude an outcome; `ask` and `predict` then use them. It replaces what was learned \
        before for that library and outcome. Each rule's `support` counts the positive cases that \
        it covers and the negative ones that it gets wrong.";
    const EXAMPLE: &str = r#"{"library": "Pets", "conclusion": "needsLicence"}"#;
    const WRITES: bool = true;

    fn run(self, kb: &KnowledgeBase, budgets: Budgets) -> Result<Value, Error> {
        let (library, conclusion) = (term("library", &self.library)?, predicate(&self.conclusion)?);
        let mut options = LearnOptions::default();
        options.into = self.into.map_or(Ok(options.into), |into| term("into", &into))?;
        kb.transaction(|transaction| {
            let mut learned = transaction.learn(&library, &[conclusion], &options)?;
            for generalization in &mut learned.generalizations {
                generalization
                    .facts
                    .retain(|fact| !fact.implied && fact.probability >= options.cutoff);
            }
            reply::fit(reply::json(&learned)?, budgets.max_output)
        })
    }
}

/// A whole formula is a likely slip, and would be taken for a compound name.
fn predicate(text: &str) -> Result<Term, Error> {
    let name = term("conclusion", text)?;
    match &name {
        Term::List(parts) if parts.iter().any(|part| matches!(part, Term::Variable(_))) => {
            Err(Error::Argument(format!("`conclusion` is the predicate alone: `{}`", parts[0])))
        }
        _ => Ok(name),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Predict {
    /// The library of solved cases.
    library: String,
    /// The microtheory of the case to predict.
    case: String,
    /// The predicate of the outcome: its name alone.
    conclusion: String,
    /// Facts to add to the case for this call only, so that it need not be stored.
    facts: Option<Forms>,
}

impl Call for Predict {
    const NAME: &str = "predict";
    const DESCRIPTION: &str = "Predict the outcome of a case. `basis` says what `outcomes` \
        rests on: a \"rule\", with its support and proof; \"no-rule\", when learned rules do not \
        apply and so the answer is no; or the nearest \"precedent\". If `rules` is \"stale\" or \"not-learned\", \
        `learn` may improve it.";
    const EXAMPLE: &str = r#"{"library": "Pets", "case": "New", "conclusion": "needsLicence", "facts": "(owns di spot) (isa spot Dog)"}"#;

    fn run(self, kb: &KnowledgeBase, _: Budgets) -> Result<Value, Error> {
        let (library, case) = (term("library", &self.library)?, term("case", &self.case)?);
        suppose(kb, &case, self.facts)?;
        let prediction = kb.predict(&library, &case, &predicate(&self.conclusion)?)?;
        let mut result = reply::json(&prediction)?;
        for (at, derived) in prediction.derived.iter().enumerate() {
            result["derived"][at]["proof"] = reply::lines(&derived.proof);
        }
        Ok(result)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Solve {
    /// The microtheory of the problem.
    problem: String,
    /// Facts to add to the problem for this call only, so that it need not be stored.
    facts: Option<Forms>,
    /// Units to answer in, such as "Kilometer". Default: SI.
    #[serde(default)]
    units: Vec<String>,
}

impl Call for Solve {
    const NAME: &str = "solve";
    const DESCRIPTION: &str = "Solve a quantitative problem with the loaded domain theories, \
        modelling its everyday things by analogy with worked solutions. A problem states kinds, \
        relations, (valueOf QUANTITY (UNIT number)) and a `querySentence`; to see one, `ask` \
        (ist-Information ?problem (querySentence ?name ?query)). Gives answers with units, the \
        abstractions and the steps, or in `unsolved` what is missing.";
    const EXAMPLE: &str = r#"{"problem": "New", "facts": "(isa Nut Coconut) (isa Fall FallingEvent) (primaryObjectMoving Fall Nut) (objectStationary (StartFn Fall) Nut) (valueOf (Time-Quantity Fall) (SecondsDuration 2)) (querySentence Q (valueOf (DistanceTravelled Nut Fall) ?d))"}"#;

    fn run(self, kb: &KnowledgeBase, _: Budgets) -> Result<Value, Error> {
        let (problem, mut options) = (term("problem", &self.problem)?, SolveOptions::default());
        options.units =
            self.units.iter().map(|unit| term("units", unit)).collect::<Result<_, _>>()?;
        suppose(kb, &problem, self.facts)?;
        reply::json(&kb.solve(&problem, &options)?)
    }
}
