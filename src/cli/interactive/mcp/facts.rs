//! The tools for facts and rules.

use std::num::NonZeroUsize;
use std::time::Duration;

use analogos::{
    Answers, DescribeOptions, Edit, Error, KnowledgeBase, Query, Stop, VocabularyOptions,
};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::tool::{Call, Forms};
use super::{Budgets, reply};

/// A call may ask for this many answers, whatever the server's own default.
const MOST_ANSWERS: usize = 1000;
/// The formulas of each kind that a report of a change spells out.
const MOST_REPORTED: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Describe {
    /// Describe this one term instead: its comment, types, nearest generalizations and
    /// specializations, and the facts that mention it.
    term: Option<String>,
    /// With `term`: list only the facts with this predicate.
    predicate: Option<String>,
    /// With `term`: skip this many facts. Pass the `next_offset` of the previous page.
    offset: Option<usize>,
    /// Only names that start with this, in either case. Also lists individuals and built-ins.
    prefix: Option<String>,
    /// Only what this microtheory sees.
    microtheory: Option<String>,
    /// The most entries of each list, the most used first. Default 40.
    limit: Option<NonZeroUsize>,
    /// Also list the built-in predicates and functions.
    #[serde(default)]
    built_ins: bool,
}

impl Call for Describe {
    const NAME: &str = "describe";
    const DESCRIPTION: &str = "List the vocabulary: predicates with their arity, counts, comment \
        and an example; collections; microtheories; case libraries. Call it before you write goals \
        or facts, so as to reuse its names. With `term`, say all that is stated about that term.";
    const EXAMPLE: &str = r#"{"prefix": "par"}"#;

    fn run(self, kb: &KnowledgeBase, _: Budgets) -> Result<Value, Error> {
        if let Some(term) = &self.term {
            let mut options = DescribeOptions::default();
            options.predicate = self.predicate.as_deref().map(str::parse).transpose()?;
            options.limit = self.limit.map_or(options.limit, usize::from).min(MOST_ANSWERS);
            (options.microtheory, options.offset) = (self.microtheory, self.offset.unwrap_or(0));
            return reply::json(&kb.describe(&term.parse()?, &options)?);
        }
        if self.predicate.is_some() || self.offset.is_some() {
            return Err(Error::Argument(
                "`predicate` and `offset` apply only with `term`".to_owned(),
            ));
        }
        let (mut options, is_search) = (VocabularyOptions::default(), self.prefix.is_some());
        (options.prefix, options.microtheory) = (self.prefix.unwrap_or_default(), self.microtheory);
        options.limit = self.limit.map_or(40, usize::from).min(MOST_ANSWERS);
        let mut known = reply::json(&kb.vocabulary(&options)?)?;
        let is_wanted = |list: &str| match list {
            "names" => is_search,
            "built_ins" => is_search || self.built_ins,
            _ => true,
        };
        known.as_object_mut().into_iter().for_each(|lists| lists.retain(|list, _| is_wanted(list)));
        Ok(known)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Update {
    /// Facts and rules to add, any number of them.
    tell: Option<Forms>,
    /// Facts and rules to retract first. A fact with variables retracts all that match it.
    untell: Option<Forms>,
    /// Where to tell and untell. Default BaseKB. Untelling in EverythingPSC reaches all of them.
    microtheory: Option<String>,
    /// A microtheory to empty first.
    clear: Option<String>,
    /// Where the knowledge came from. Proofs show it.
    source: Option<String>,
    /// A goal to run last, whose rules may use (tell FACT) and (untell FACT).
    execute: Option<String>,
}

impl Call for Update {
    const NAME: &str = "update";
    const DESCRIPTION: &str = "Retract and add facts and rules, all at once or not at all. Reports \
        what was added, already there, removed, not found or still derivable. Read its warnings: \
        they catch misspelled names and forms that will do nothing.";
    const EXAMPLE: &str =
        r#"{"untell": "(at Robot ?anywhere)", "tell": "(at Robot Lab)", "source": "camera 2"}"#;
    const WRITES: bool = true;

    fn run(self, kb: &KnowledgeBase, budgets: Budgets) -> Result<Value, Error> {
        use analogos::Update as Change;
        let Update { tell, untell, microtheory, clear, source, execute } = self;
        if tell.is_none() && untell.is_none() && clear.is_none() && execute.is_none() {
            let message =
                format!("give `tell`, `untell`, `clear` or `execute`, as in {}", Self::EXAMPLE);
            return Err(Error::Argument(message));
        }
        let query = execute.map(|goal| microtheory.iter().fold(Query::new(goal), Query::within));
        let query = query.map(|query| source.iter().fold(query, Query::source));
        let change = source.into_iter().fold(change(tell, untell, microtheory), Change::source);
        let change = clear.into_iter().fold(change, Change::clear);
        // The report is made within the transaction, so that an error means that nothing changed.
        kb.transaction(|transaction| {
            let mut result = report(&transaction.update(&change)?)?;
            if let Some(query) = query {
                let (answers, effects) = transaction.execute(query)?;
                if let Some(stop) = answers.stop() {
                    let goals = answers.undefined_goals().iter().map(|goal| format!("\n{goal}"));
                    return Err(Error::Limit(
                        reply::stopped(stop, budgets) + &goals.collect::<String>(),
                    ));
                }
                result["executed"] = report(&effects)?;
                result["executed"]["answers"] = answers.len().into();
            }
            reply::fit(result, budgets.max_output)
        })
    }
}

fn change(
    tell: Option<Forms>,
    untell: Option<Forms>,
    microtheory: Option<String>,
) -> analogos::Update {
    let change = analogos::Update::new()
        .tell(tell.unwrap_or_default().0)
        .untell(untell.unwrap_or_default().0);
    microtheory.into_iter().fold(change, analogos::Update::within)
}

/// The start of each list of a change, and the length of each.
pub fn report(edit: &Edit) -> Result<Value, Error> {
    let Edit { added, already_there, removed, not_found, still_derivable, warnings, .. } = edit;
    let lists = [
        ("added", added),
        ("already_there", already_there),
        ("removed", removed),
        ("not_found", not_found),
        ("still_derivable", still_derivable),
    ];
    let mut report = json!({});
    for (name, list) in lists {
        report["counts"][name] = list.len().into();
        if !list.is_empty() {
            report[name] = reply::json(&list.iter().take(MOST_REPORTED).collect::<Vec<_>>())?;
        }
    }
    if !warnings.is_empty() {
        report["warnings"] = warnings.iter().map(ToString::to_string).collect();
    }
    Ok(report)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// One goal, with ?variables for what you want to know. Join several with (and ...).
    goal: String,
    /// Ask in this microtheory and those it inherits. Default: all of them.
    microtheory: Option<String>,
    /// What if: facts and rules that hold for this call only.
    assume: Option<Forms>,
    /// What if: facts, rules and patterns that are retracted for this call only.
    without: Option<Forms>,
    /// The most answers to give.
    limit: Option<NonZeroUsize>,
    /// Stop after this many seconds, if that is sooner than the server would.
    timeout: Option<f64>,
    /// Give only the number of answers, however many there are.
    #[serde(default)]
    count: bool,
}

impl Call for Ask {
    const NAME: &str = "ask";
    const DESCRIPTION: &str = "Answer a goal from the facts and rules, optionally as if some were \
        added or retracted. It changes nothing. A goal without variables gives one empty answer if \
        it holds, and none if not. If `complete` is false there may be more answers.";
    const EXAMPLE: &str = r#"{"goal": "(ancestor Ann ?who)", "assume": "(parent Cy Di)"}"#;

    fn run(self, kb: &KnowledgeBase, budgets: Budgets) -> Result<Value, Error> {
        let Ask { goal, microtheory, assume, without, limit, timeout, count } = self;
        let timeout = timeout.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout.map_err(|_| {
            Error::Argument("`timeout` must be a number of seconds, such as 2.5".to_owned())
        })?;
        let (kb, query, warnings) = suppose(kb, goal, microtheory, [assume, without])?;
        let query = timeout.into_iter().fold(query, Query::timeout);
        if count {
            let found = kb.count(query)?;
            let warnings = [warnings, found.warnings].concat();
            let mut result = json!({"count": found.answers});
            if !found.undefined_goals.is_empty() {
                result["undefined_goals"] = reply::json(&found.undefined_goals)?;
            }
            return Ok(remarked(result, found.stop, warnings, budgets));
        }
        let answers = kb.ask(query.limit(budgets.answers(limit, budgets.limit)))?;
        listing(&answers, warnings, budgets)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Explain {
    /// The goal, best with every argument filled in.
    goal: String,
    /// As for `ask`.
    microtheory: Option<String>,
    /// As for `ask`.
    assume: Option<Forms>,
    /// As for `ask`.
    without: Option<Forms>,
    /// The most answers to prove. Default 5.
    limit: Option<NonZeroUsize>,
}

impl Call for Explain {
    const NAME: &str = "explain";
    const DESCRIPTION: &str = "Say why a goal holds, or why not. If it holds, `proofs` has an \
        indented tree for each answer, down to stated facts and their sources. If not, `why_not` \
        shows for each rule what holds (yes) and the goal that fails (no).";
    const EXAMPLE: &str = r#"{"goal": "(ancestor Ann Cy)"}"#;

    fn run(self, kb: &KnowledgeBase, budgets: Budgets) -> Result<Value, Error> {
        let Explain { goal, microtheory, assume, without, limit } = self;
        let (kb, query, warnings) = suppose(kb, goal, microtheory, [assume, without])?;
        let answers =
            kb.ask(query.explain().limit(budgets.answers(limit, budgets.limit.min(5))))?;
        let mut result = listing(&answers, warnings, budgets)?;
        match answers.why_not() {
            Some(why_not) => result["why_not"] = reply::lines(why_not),
            None => {
                result["proofs"] =
                    answers.iter().flat_map(|a| a.proof()).map(reply::lines).collect()
            }
        }
        Ok(result)
    }
}

impl Budgets {
    fn answers(self, asked: Option<NonZeroUsize>, usual: usize) -> usize {
        asked.map_or(usual, usize::from).min(self.limit.max(MOST_ANSWERS))
    }
}

/// The knowledge under a call's assumptions, its query, and what is suspect in them.
fn suppose(
    kb: &KnowledgeBase,
    goal: String,
    microtheory: Option<String>,
    [assume, without]: [Option<Forms>; 2],
) -> Result<(KnowledgeBase, Query, Vec<String>), Error> {
    let query = microtheory.iter().fold(Query::new(goal), Query::within);
    let (world, warnings) = kb.what_if(&change(assume, without, microtheory))?;
    Ok((world, query, warnings.into_iter().map(|warning| warning.message).collect()))
}

fn listing(answers: &Answers, warnings: Vec<String>, budgets: Budgets) -> Result<Value, Error> {
    let mut listed = reply::list("answers", answers.iter())?;
    if !answers.undefined_goals().is_empty() {
        listed["undefined"] = reply::json(&answers.undefined().collect::<Vec<_>>())?;
        listed["undefined_goals"] = reply::json(&answers.undefined_goals())?;
    }
    Ok(remarked(listed, answers.stop(), [&warnings, answers.warnings()].concat(), budgets))
}

fn remarked(
    mut result: Value,
    stop: Option<Stop>,
    warnings: Vec<String>,
    budgets: Budgets,
) -> Value {
    result["complete"] = stop.is_none().into();
    if let Some(stop) = stop {
        (result["stopped"], result["advice"]) = (json!(stop), reply::stopped(stop, budgets).into());
    }
    if !warnings.is_empty() {
        result["warnings"] = warnings.into();
    }
    result
}
