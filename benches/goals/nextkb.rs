//! Hierarchy goals on NextKB, and the cost of commits between goals.

use std::fmt::Write;
use std::path::Path;

use analogos::{Error, KnowledgeBase};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;

use crate::{median, timed};

const RULE_COUNT: usize = 20_000;
const ROUND_COUNT: usize = 1_000;

#[derive(Deserialize)]
struct Record {
    kind: String,
    goal: String,
}

/// NextKB, and the distinct goals of each kind, from the output directory of `goals.py`.
fn load_inputs(directory: &Path) -> Result<(KnowledgeBase, IndexMap<String, Vec<String>>), Error> {
    let kb = KnowledgeBase::new();
    kb.load(directory.join("nextkb"))?;
    let records = std::fs::read_to_string(directory.join("expected.jsonl")).expect("a goal file");
    let mut goals = IndexMap::<_, Vec<_>>::new();
    for line in records.lines() {
        let Record { kind, goal } = serde_json::from_str(line).expect("a goal record");
        let own = goals.entry(kind).or_default();
        own.extend((!own.contains(&goal)).then_some(goal));
    }
    Ok((kb, goals))
}

/// Prints the mean microseconds of `ask` for each kind of goal, each goal asked once.
pub fn time_goals(directory: &Path) -> Result<(), Error> {
    let (kb, goals) = load_inputs(directory)?;
    // Both sides build their indexes before timing, with goals about a term that has no links.
    let (warm_up, index_seconds) = timed(|| {
        ["isa", "genls", "genlPreds", "disjointWith"].into_iter().try_for_each(|predicate| {
            kb.ask(format!("({predicate} none ?x)"))?;
            kb.ask(format!("({predicate} ?x none)")).map(drop)
        })
    });
    warm_up?;
    let mut results = serde_json::Map::from_iter([("indexing".into(), json!(index_seconds * 1e6))]);
    for (kind, goals) in goals {
        let (outcome, seconds) = timed(|| goals.iter().try_for_each(|goal| kb.ask(goal).map(drop)));
        outcome?;
        results.insert(kind, json!(seconds * 1e6 / goals.len() as f64));
    }
    println!("{}", json!(results));
    Ok(())
}

/// The argument at `position` of each goal of one kind.
fn list_arguments(goals: &[String], position: usize) -> Vec<&str> {
    goals.iter().filter_map(|goal| goal.trim_end_matches(')').split(' ').nth(position)).collect()
}

/// Prints the microseconds of a `tell` and an `ask`, in separate loops and alternating.
pub fn time_alternation(directory: &Path) -> Result<(), Error> {
    let (kb, goals) = load_inputs(directory)?;
    let collections = list_arguments(&goals["supertypes"], 1);
    let memberships = [1, 2].map(|position| list_arguments(&goals["membership"], position));
    let pick_individual = |index: usize| memberships[0][index % memberships[0].len()];
    let mut rules = String::new();
    for index in 0..RULE_COUNT {
        let collection = match index % 8 {
            0 => memberships[1][index / 8 % memberships[1].len()],
            _ => collections[index % collections.len()],
        };
        let head = match index % 4 {
            0 => format!("(isa ?x Kind{index})"),
            _ => format!("(derived{index} ?x ?y)"),
        };
        let fact = format!("(link{} {} Item{index})", index % 500, pick_individual(index));
        let body = format!("(isa ?x {collection}) (link{} ?x ?y)", index % 500);
        writeln!(rules, "(<== {head} {body}) {fact}").expect("a string accepts any text");
    }
    kb.load_text("rules", &rules)?;
    let build_goal = |template: &str, round: usize| {
        let rule_index = round * 4 % RULE_COUNT;
        (template.replace("X", pick_individual(round)))
            .replace("KindN", &format!("Kind{rule_index}"))
            .replace("derivedN", &format!("derived{}", rule_index + 1))
    };
    let (mut results, mut serial_number) = (Vec::new(), 0);
    for asked in ["(genls Dog Animal)", "(isa X KindN)", "(derivedN X ?y)", "(isa X ?c)"] {
        let goals = Vec::from_iter((0..ROUND_COUNT).map(|round| build_goal(asked, round)));
        let ask = |goal: &String| kb.ask(goal).map(drop);
        goals.iter().try_for_each(ask)?;
        for told in ["(reading SensorN 1)", "(isa SensorN Sensor)", "(genls SensorN Sensor)"] {
            let mut tell = |_| {
                serial_number += 1;
                kb.tell(&told.replace('N', &serial_number.to_string())).map(drop)
            };
            let mut samples = [Vec::new(), Vec::new(), Vec::new()];
            for _ in 0..5 {
                let timings = [
                    timed(|| goals.iter().try_for_each(&mut tell)),
                    timed(|| goals.iter().try_for_each(ask)),
                    timed(|| goals.iter().try_for_each(|goal| tell(goal).and(ask(goal)))),
                ];
                for (samples, (outcome, seconds)) in samples.iter_mut().zip(timings) {
                    outcome?;
                    samples.push(seconds * 1e6 / ROUND_COUNT as f64);
                }
            }
            results.push(json!([asked, told, samples.map(median)]));
        }
    }
    println!("{}", json!(results));
    Ok(())
}
