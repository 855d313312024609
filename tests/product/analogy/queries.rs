//! The analogy ontology in goals and rule bodies.

use analogos::{Error, FaultKind, KnowledgeBase, Limits};

use super::cases;
use crate::{analogos, snapshot};

const MATCH: &str = "(matchBetween WaterFlow HeatFlow (TheSet) ?match)";

fn shipped() -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.load(concat!(env!("CARGO_MANIFEST_DIR"), "/kb/analogies")).unwrap();
    kb
}

/// The distinct values of `?x` in the answers to these goals.
fn values(kb: &KnowledgeBase, goals: &str) -> Vec<String> {
    let answers = kb.ask(format!("(and {goals})")).unwrap();
    let mut all: Vec<_> =
        answers.iter().map(|answer| answer.get("?x").unwrap().to_string()).collect();
    all.sort();
    all.dedup();
    all
}

#[test]
fn a_mapping_can_be_taken_apart() {
    let kb = shipped();
    let inference = "(candidateInferenceOf ?i ?m) (candidateInferenceContent ?i (isa Heat Liquid))";
    let reverse = "(reverseCIsAllowed (reverseCandidateInferenceOf ?i ?m))";
    for (goals, expected) in [
        ("(correspondsInMapping ?m Beaker ?x)", &["Coffee"][..]),
        ("(correspondsInMapping ?m ?x TemperatureFn)", &["PressureFn"]),
        ("(correspondsInMapping ?m (PressureFn ?x) ?y)", &["Beaker", "Vial"]),
        (
            "(mappingOf ?n ?match) (correspondsInMapping ?n ?x TemperatureFn)",
            &["DiameterFn", "PressureFn"],
        ),
        ("(structuralEvaluationScoreOf ?m ?x)", &["0.0926"]),
        ("(numberOfCorrespondences ?m ?x)", &["9"]),
        ("(normalizedScoreOf ?m ?x)", &[&*(1852.0 / 10080.0).to_string()]),
        ("(baseNormalizedScoreOf ?m ?x)", &[&*(926.0 / 9010.0).to_string()]),
        ("(targetNormalizedScoreOf ?m ?x)", &[&*(926.0 / 1070.0).to_string()]),
        (&format!("{inference} (candidateInferenceSupportScore ?i ?x)"), &["0.004"]),
        (
            &format!("{inference} (candidateInferenceExtrapolationScore ?i ?x)"),
            &[&*(1.0 / 9.0).to_string()],
        ),
        (
            &format!("{reverse} (candidateInferenceContent ?i (isa Beaker ?x))"),
            &["Brown", "Liquid"],
        ),
    ] {
        assert_eq!(
            values(&kb, &format!("{MATCH} (bestMapping ?match ?m) {goals}")),
            expected,
            "{goals}"
        );
    }
}

#[test]
fn a_handle_means_the_same_in_a_later_query() {
    let kb = shipped();
    let matcher = "(MatcherFn WaterFlow HeatFlow (TheSet))";
    let second = &values(&kb, &format!("{MATCH} (mappingOf ?x ?match)"))[1];
    assert_eq!(
        values(&kb, &format!("(correspondsInMapping {second} ?x TemperatureFn)")),
        ["DiameterFn"]
    );
    assert_eq!(values(&kb, &format!("(mappingOf {second} ?x)")), [matcher]);
    for absent in ["0", "3", "a"] {
        assert!(
            values(&kb, &format!("(normalizedScoreOf (MappingFn {absent} {matcher}) ?x)"))
                .is_empty()
        );
    }
}

#[test]
fn what_is_stated_answers_for_anything_but_a_handle() {
    let kb = cases("(bestMapping Atlas Mercator) (mappingOf Chart Coast)", "", "");
    assert_eq!(values(&kb, "(bestMapping Atlas ?x)"), ["Mercator"]);
    assert_eq!(values(&kb, "(mappingOf ?x Coast)"), ["Chart"]);
}

#[test]
fn constraints_and_options_are_members_of_the_set() {
    let kb = cases(
        "(genlPreds p o) (genlPreds q o)",
        "(r a b) (not (p c))",
        "(r x y) (r y z) (not (q w))",
    );
    let counterpart = |constraints: &str, entity: &str| {
        let goal =
            format!("(matchBetween B T (TheSet {constraints}) ?match) (bestMapping ?match ?m)");
        values(&kb, &format!("{goal} (correspondsInMapping ?m {entity} ?x)")).concat()
    };
    assert_eq!(counterpart("(greedyMerge) (requiredCorrespondence b z)", "a"), "y");
    assert_eq!(counterpart("(excludedCorrespondence b z)", "a"), "x");
    assert_eq!(
        (counterpart("", "c"), counterpart("(minimalAscension 1)", "c")),
        ("".into(), "w".into())
    );
}

#[test]
fn a_case_can_be_the_answers_to_a_goal() {
    let family = "(parent ann bob) (parent bob cy) (old ann)
        (<== (grandparent ?a ?c) (parent ?a ?b) (parent ?b ?c))";
    let kb = cases(family, "(grandparent g k) (old g) (spoils g k)", "(young cy)");
    let asked = "(CaseUnionFn (TheSet T (AskCaseFn (ist-Information BaseKB (and (grandparent ?a ?c) (old ?a))))))";
    let goals = format!(
        "(matchBetween B {asked} (TheSet) ?match) (bestMapping ?match ?m)
         (candidateInferenceOf ?i ?m) (candidateInferenceContent ?i ?x)"
    );
    assert_eq!(values(&kb, &goals), ["(spoils ann cy)"]);
}

#[test]
fn rules_reason_by_analogy_and_follow_the_store() {
    let kb = shipped();
    assert_eq!(
        values(&kb, "(byAnalogy Hawk Country (causes (grateful ?g ?z) ?x))"),
        ["(promises Gagrach (not (attacks Gagrach Zerdia)))"]
    );
    assert_eq!(values(&kb, "(suggests ?x Tumor ?fact)"), ["Fortress"]);
    let watch = kb.watch("(byAnalogy WaterFlow HeatFlow (isa Heat ?x))").unwrap();
    while watch.next_change().is_some() {}
    kb.tell_in("WaterFlow", "(isa Water Wet)").unwrap();
    assert_eq!(values(&kb, "(byAnalogy WaterFlow HeatFlow (isa Heat ?x))"), ["Liquid", "Wet"]);
    assert_eq!(watch.next_change().unwrap().unwrap().added.len(), 1);
    kb.untell("(caseLibraryContains ClassicAnalogies Fortress)").unwrap();
    assert!(
        !values(&kb, "(reminding Tumor ClassicAnalogies (TheSet) ?x ?match)")
            .contains(&"Fortress".into())
    );
}

#[test]
fn a_standing_query_follows_a_negated_analogy() {
    let rule = "(caseLibraryContains Shelf B) (<== (novel ?probe) (probe ?probe)
        (uninferredSentence (reminding ?probe Shelf (TheSet) ?case ?match))) (probe T)";
    let kb = cases(rule, "(r a b)", "(q x)");
    let watch = kb.watch("(novel ?x)").unwrap();
    let next = || {
        let change = watch.next_change().unwrap().unwrap();
        (change.added.len(), change.removed.len())
    };
    assert_eq!(next(), (1, 0));
    kb.tell_in("B", "(q a)").unwrap();
    assert_eq!(next(), (0, 1));
    kb.tell("(ubiquitousForAnalogy q)").unwrap();
    assert_eq!(next(), (1, 0));
}

#[test]
fn a_proof_shows_the_mapping() {
    let goal = "(suggests ?case Tumor ?fact)";
    let (status, out, messages) = analogos(&["query", "kb/analogies", "-q", goal, "--explain"]);
    assert_eq!((status, messages.as_str()), (0, ""));
    snapshot("proof_by_analogy", &out);
}

#[test]
fn faults_name_their_cause() {
    let mut limits = Limits::default();
    limits.hypotheses = 1;
    let kb = KnowledgeBase::with_limits(limits);
    kb.tell_in("B", "(p a)").unwrap();
    for (goal, kind, words) in [
        ("(matchBetween B B (TheSet) ?m)", FaultKind::Limit, "limit of 1 hypotheses"),
        ("(matchBetween B Nowhere (TheSet) ?m)", FaultKind::Evaluation, "unknown case `Nowhere`"),
        ("(matchBetween ?b B (TheSet) ?m)", FaultKind::Unbound, "must be bound"),
        ("(matchBetween B B nil ?m)", FaultKind::Evaluation, "are a set"),
        ("(matchBetween B B (TheSet (quickly)) ?m)", FaultKind::Evaluation, "is not a constraint"),
        ("(reminding B Shelf (TheSet) ?c ?m)", FaultKind::Evaluation, "unknown library `Shelf`"),
        ("(bestMapping ?match ?m)", FaultKind::Unbound, "?match"),
    ] {
        let Err(Error::Query(fault)) = kb.ask(goal) else { panic!("{goal} is answered") };
        assert!(fault.kind == kind && fault.message.contains(words), "{goal}: {fault:?}");
    }
}
