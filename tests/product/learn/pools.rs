//! SAGE through its predicates.

use super::{answers, library, loaded};

const CHASE: &str = "(chases a# b#) (fears b# a#) (near a# b#)";
const MEAL: &str = "(eats a# b#) (kind a# Diner)";

#[test]
fn cases_are_told_one_at_a_time() {
    let kb = loaded(&library(&[CHASE, MEAL, &format!("{CHASE} (Big a#)"), CHASE]));
    let tell = |case| drop(kb.tell(&format!("(sageSelectAndGeneralize {case} Pool)")).unwrap());
    let state = || (answers(&kb, "(gpoolExample Pool ?e)"), answers(&kb, "(gmtNExamples ?g ?n)"));
    ["C0", "C1"].into_iter().for_each(tell);
    assert_eq!(state(), (vec!["C0".into(), "C1".into()], vec![]));
    ["C2", "C3", "C3"].into_iter().for_each(tell);
    assert_eq!(state(), (vec!["C1".into()], vec!["(SageGenFn 1 Pool) 3".into()]));
    assert_eq!(answers(&kb, "(gmtProbability ?g (isa ?e Big) 0.3333333333333333)").len(), 1);
    kb.tell("(nukeGpool Pool)").unwrap();
    assert_eq!(state(), (vec![], vec![]));
    assert!(answers(&kb, "(genEntBinding ?e ?case ?thing)").is_empty());
}

#[test]
fn a_pool_takes_its_parameters_from_facts() {
    let cases = library(&[CHASE, &format!("{CHASE} (Big a#)")])
        + "(in-microtheory BaseKB) (sageSelectAndGeneralize C0 Pool) (sageAddExampleToGpool Pool C1 ?result)";
    let facts = |parameter| {
        answers(&loaded(&format!("{parameter} {cases}")), "(gmtProbability ?g ?fact ?p)").len()
    };
    assert_eq!(
        ["", "(gpoolUseProbability Pool False)", "(gpoolAssimilationThreshold Pool 0.99)"]
            .map(facts),
        [4, 3, 0]
    );
    let refused =
        loaded(&cases).tell("(gpoolProbabilityCutoff Pool 7) (sageSelectAndGeneralize C0 Pool)");
    assert_eq!(
        refused.unwrap_err().to_string(),
        "`Pool` needs one `gpoolProbabilityCutoff`, from 0 to 1"
    );
}

#[test]
fn entry_patterns_route_cases_and_pools_classify() {
    let kb = loaded(&library(&[CHASE, MEAL, CHASE, MEAL, "(chases a# b#) (near a# b#)"]));
    kb.tell("(gpoolEntryPattern Hunts (chases ?_ ?_)) (gpoolEntryPattern Meals (kind ?x Diner))")
        .unwrap();
    for case in ["C0", "C1", "C2", "C3"] {
        kb.tell(&format!(
            "(sageSelectAndGeneralize {case} ?pool) (sageSelectAndGeneralize {case} Meals)"
        ))
        .unwrap();
    }
    assert_eq!(
        answers(&kb, "(sageConstituent ?case (SageGenFn 1 ?pool) ?pool)"),
        ["C0 Hunts", "C1 Meals", "C2 Hunts", "C3 Meals"]
    );
    let classified =
        answers(&kb, "(sageClassify C4 (TheSet Meals Hunts Empty) ?pool ?item ?match)");
    assert!(
        classified.len() == 1 && classified[0].starts_with("Hunts (SageGenFn 1 Hunts)"),
        "{classified:?}"
    );
    let chaser = answers(
        &kb,
        "(and (sageSelect C4 Hunts ?item ?m) (correspondsInMapping ?m ?entity a4) (genEntBinding ?entity C0 ?old))",
    );
    assert!(chaser.len() == 1 && chaser[0].ends_with(" a0"), "{chaser:?}");
}
