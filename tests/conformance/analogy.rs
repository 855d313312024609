//! Matching against the results of SME v4, and retrieval on a real library.

#[path = "../product/analogy/checker.rs"]
mod checker;

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::PathBuf;

use analogos::{
    Constraint, Error, Inference, KnowledgeBase, Mapping, Match, MatchOptions, Merge,
    RetrieveOptions, Term,
};
use checker::Checker;
use serde_json::Value;

use crate::shared;

/// One run of the reference.
struct Pair {
    id: String,
    /// The vocabulary, base and target in the reference's own format.
    files: [PathBuf; 3],
    constraints: Vec<Constraint>,
    expected: Value,
}

fn pairs(folder: &str, suffix: &str) -> Vec<Pair> {
    let folder = shared(&format!("sme/{folder}"));
    let read = |name: String| read_to_string(folder.join(name)).unwrap();
    let expected: Value = serde_json::from_str(&read(format!("expected{suffix}.json"))).unwrap();
    let index = read(format!("pairs{suffix}.tsv"));
    let pair = |(line, expected): (&str, &Value)| {
        let fields: Vec<_> = line.split('\t').collect();
        assert_eq!(expected["id"], fields[0]);
        let filters = fields.get(4).and_then(|list| list.strip_prefix('(')?.strip_suffix(')'));
        let filters = checker::facts(filters.unwrap_or_default());
        Pair {
            id: fields[0].to_owned(),
            files: [1, 2, 3].map(|at| folder.join(fields[at])),
            constraints: filters.iter().map(|filter| filter.try_into().unwrap()).collect(),
            expected: expected.clone(),
        }
    };
    let all = index.lines().zip(expected["pairs"].as_array().unwrap()).map(pair);
    all.filter(|pair| pair.expected.get("error").is_none()).collect()
}

fn pair(folder: &str, id: &str) -> Pair {
    pairs(folder, "").into_iter().find(|pair| pair.id == id).unwrap()
}

impl Pair {
    fn texts(&self) -> [String; 3] {
        self.files.each_ref().map(|file| {
            let name =
                file.to_str().unwrap().replace(".vcb", "-vocabulary.krf").replace(".dgr", ".krf");
            read_to_string(name).unwrap()
        })
    }

    fn run(&self, merge: Merge) -> Result<Match, Error> {
        let (kb, texts) = (KnowledgeBase::new(), self.texts());
        for (name, text) in ["vocabulary", "base", "target"].iter().zip(&texts) {
            kb.load_text(name, text).unwrap();
        }
        let name = |text: &str| Term::symbol(text.split([' ', ')']).nth(1).unwrap());
        let mut options = MatchOptions::default();
        options.merge = merge;
        options.constraints = self.constraints.clone();
        kb.match_cases(&name(&texts[1]), &name(&texts[2]), &options)
    }

    /// The match, once every mapping has passed the checker.
    fn checked(&self, merge: Merge) -> Match {
        let found = self.run(merge).unwrap_or_else(|error| panic!("{}: {error}", self.id));
        let [vocabulary, base, target] = self.texts();
        let checker = Checker::new(&vocabulary, &base, &target);
        found.mappings().for_each(|mapping| checker.check(mapping, &self.id));
        found
    }

    /// The reference's top score, unless one of its defects made that mapping.
    fn score_to_reach(&self) -> Option<f64> {
        let top = &self.expected["mappings"][0];
        top["score"].as_f64().filter(|_| top["sound"] == true && top["guessed"] == 0)
    }
}

fn top_score(found: &Match) -> f64 {
    found.best().map_or(0.0, |best| best.score())
}

fn is_close(score: f64, expected: &Value) -> bool {
    (score - expected.as_f64().unwrap()).abs() <= 1e-5 + 1e-12 * score
}

fn as_json(pairs: Vec<(Term, Term)>) -> BTreeSet<String> {
    pairs.into_iter().map(|pair| serde_json::to_string(&pair).unwrap()).collect()
}

fn listed(expected: &Value) -> BTreeSet<String> {
    expected.as_array().unwrap().iter().map(Value::to_string).collect()
}

fn assert_same_mapping(mapping: Mapping<'_>, expected: &Value) {
    assert!(is_close(mapping.score(), &expected["score"]), "{mapping:?}");
    assert!(is_close(mapping.normalized(), &expected["normalized"]));
    assert_eq!(as_json(mapping.entities()), listed(&expected["entities"]));
    assert_eq!(as_json(mapping.substitutions()), listed(&expected["functions"]));
    let same_facts = |found: Vec<Inference>, key: &str| {
        let found: BTreeSet<_> = found.iter().map(|inference| inference.fact.to_string()).collect();
        let forms =
            expected[key].as_array().unwrap().iter().map(|entry| entry[0].as_str().unwrap());
        assert_eq!(found, forms.map(|form| form.replace(":skolem", "AnalogySkolemFn")).collect());
    };
    same_facts(mapping.inferences(), "inferences");
    same_facts(mapping.reverse_inferences(), "reverse_inferences");
}

#[test]
fn water_flow_and_the_solar_system_give_the_reference_mappings() {
    for pair in ["swater--sheat", "solar--ruther"].map(|id| pair("classic", id)) {
        for merge in [Merge::Search, Merge::Greedy] {
            let (found, expected) =
                (pair.checked(merge), pair.expected["mappings"].as_array().unwrap());
            assert_eq!(found.mappings().len(), expected.len());
            found.mappings().zip(expected).for_each(|(own, other)| assert_same_mapping(own, other));
        }
    }
}

#[test]
fn mappings_are_sound_and_never_worse_than_the_reference() {
    let (mut compared, mut better, mut solved, mut optimal) = (0, 0, 0, 0);
    for pair in ["classic", "generated", "torts"].into_iter().flat_map(|folder| pairs(folder, "")) {
        let score = top_score(&pair.checked(Merge::Search));
        if let Some(reference) = pair.score_to_reach() {
            assert!(score > reference - 1e-5, "{}: {score} against {reference}", pair.id);
            compared += 1;
            better += usize::from(score > reference + 1e-5);
        }
        if let Some(best) = pair.expected.get("best_possible_score") {
            solved += 1;
            optimal += usize::from(is_close(score, best));
        }
    }
    println!("better on {better} of {compared}; best possible on {optimal} of {solved}");
    assert!(compared > 200 && solved > 70 && 100 * optimal >= 95 * solved);
}

#[test]
fn the_greedy_merge_is_sound_and_is_the_references_where_ties_do_not_decide() {
    let (mut stable, mut same) = (0, 0);
    for pair in ["classic", "generated"].into_iter().flat_map(|folder| pairs(folder, "")) {
        let found = pair.checked(Merge::Greedy);
        assert!(top_score(&found) <= top_score(&pair.run(Merge::Search).unwrap()), "{}", pair.id);
        if pair.id.starts_with("causal") || pair.id.starts_with("events") {
            assert_eq!(pair.expected["kernel_count"], found.kernels(), "{}", pair.id);
            assert!(is_close(found.self_scores().0, &pair.expected["base_self_score"]));
        }
        if pair.expected["order_stable"] == true && pair.score_to_reach().is_some() {
            stable += 1;
            same +=
                usize::from(is_close(top_score(&found), &pair.expected["mappings"][0]["score"]));
        }
    }
    // Five shuffles do not show every tie, so a few "stable" pairs still turn on one.
    println!("the same score on {same} of {stable}");
    assert!(stable > 150 && 100 * same >= 90 * stable, "{same} of {stable}");
}

#[test]
fn filters_hold_and_cost_no_more_than_in_the_reference() {
    for pair in pairs("generated", "-filters") {
        let found = pair.checked(Merge::Search);
        let score = top_score(&found);
        assert!(
            pair.score_to_reach().is_none_or(|other| score > other - 1e-5),
            "{}: {score}",
            pair.id
        );
        for mapping in found.mappings().chain(pair.checked(Merge::Greedy).mappings()) {
            let all = [mapping.entities(), mapping.expressions()].concat();
            let has = |b: &Term, t: &Term| all.contains(&(b.clone(), t.clone()));
            let differ_in = |attribute: &Term| {
                let [_, base, target] = pair.texts().map(|text| checker::facts(&text));
                let is = |entity| Term::list([attribute.clone(), entity]);
                mapping
                    .entities()
                    .into_iter()
                    .any(|(b, t)| base.contains(&is(b)) != target.contains(&is(t)))
            };
            assert!(
                pair.constraints.iter().all(|constraint| match constraint {
                    Constraint::Required(b, t) => has(b, t),
                    Constraint::Excluded(b, t) => !has(b, t),
                    Constraint::IdenticalFunctions => mapping.substitutions().is_empty(),
                    Constraint::WithinPartition(attribute) => !differ_in(attribute),
                    _ => true,
                }),
                "{}",
                pair.id
            );
        }
    }
}

#[test]
fn the_greedy_merge_gives_figure_2_of_blass_and_forbus() {
    for id in ["no-parties-conclusions-required", "conclusions-required"] {
        let pair = pair("torts", &format!("trout--conklin/{id}"));
        let (found, figure) = (pair.checked(Merge::Greedy), &pair.expected["mappings"][0]);
        assert!(is_close(top_score(&found), &figure["score"]), "{found:?}");
        assert_eq!(as_json(found.best().unwrap().entities()), listed(&figure["entities"]));
    }
}

#[test]
fn descriptions_and_vocabularies_match_as_their_conversions_do() {
    let small = |pair: &Pair| {
        pair.expected["mh_count"].as_u64() < Some(2000) && pair.constraints.is_empty()
    };
    let all = ["classic", "torts"].into_iter().flat_map(|folder| pairs(folder, ""));
    for pair in all.chain(pairs("generated", "").into_iter().step_by(5)).filter(small) {
        let kb = KnowledgeBase::new();
        pair.files.iter().for_each(|file| drop(kb.load(file).unwrap()));
        let name = |file| {
            let text = read_to_string(file).unwrap().to_lowercase();
            let name = text.rsplit("defdescription").next().unwrap().split_whitespace().next();
            Term::symbol(name.unwrap().trim_matches('"'))
        };
        let names = (name(&pair.files[1]), name(&pair.files[2]));
        let found = kb.match_cases(&names.0, &names.1, &MatchOptions::default()).unwrap();
        let converted = pair.run(Merge::Search).unwrap();
        let summary = |found: &Match| (found.self_scores(), found.hypotheses(), top_score(found));
        assert_eq!(summary(&found), summary(&converted), "{}", pair.id);
    }
}

#[test]
fn retrieval_among_the_video_games_is_that_of_a_scan() {
    let kb = KnowledgeBase::new();
    let folder = shared("krf/corpus/barrieca-KRR_Project/knowledge");
    kb.load(&folder).unwrap();
    let listing =
        checker::facts(&read_to_string(folder.join("Video_Game_Case_Library.krf")).unwrap());
    let games = listing.iter().map(Term::to_string).filter_map(|fact| {
        Some(fact.strip_prefix("(caseLibraryContains VideoGameCaseLibrary ")?.replace(')', ""))
    });
    let games: Vec<_> = games.collect();
    assert_eq!(games.len(), 861);
    let mut scan = RetrieveOptions::default();
    scan.exhaustive = true;
    for game in games.iter().step_by(20) {
        let library = format!("(CaseLibrarySansFn VideoGameCaseLibrary {game})").parse().unwrap();
        let retrieve =
            |options: &_| kb.retrieve(&game.parse().unwrap(), &library, options).unwrap();
        let (indexed, scanned) = (retrieve(&RetrieveOptions::default()), retrieve(&scan));
        assert!(!indexed.is_empty() && indexed.iter().all(|found| found.case.to_string() != *game));
        assert_eq!(serde_json::json!(indexed), serde_json::json!(scanned));
    }
}
