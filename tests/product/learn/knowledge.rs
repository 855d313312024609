//! What is learned is knowledge: it can be queried, replaced, written out and continued.

use analogos::{LearnOptions, Method, Query, Term};

use super::{answers, by, fires, learn, library, library_from, loaded, rules};

const RED: &str = "(p a#) (has a# b#) (Red b#)";
const BIG_RED: &str = "(p a#) (has a# b#) (Red b#) (Big b#)";
const POOL: &str = "(GpoolFn L p BaseKB)";

#[test]
fn generalizations_are_facts_that_survive_being_written_and_loaded() {
    let kb = loaded(&library(&[BIG_RED, BIG_RED, RED, "(p a#) (Odd a#)"]));
    let again = loaded(&learn(&kb, &LearnOptions::default()).krf().to_string());
    let name = format!("(SageGenFn 1 {POOL})");
    for kb in [&kb, &again] {
        assert_eq!(
            answers(kb, "(and (gpoolGeneralization ?pool ?g) (gmtNExamples ?g ?n))"),
            [format!("{POOL} {name} 3")]
        );
        assert_eq!(
            answers(kb, &format!("(sageConstituent ?case {name} {POOL})")[..]),
            ["C0", "C1", "C2"]
        );
        assert_eq!(answers(kb, &format!("(gpoolExample {POOL} ?outlier)")[..]), ["C3"]);
        let big = answers(kb, &format!("(gmtProbability {name} (isa ?entity Big) ?p)")[..]);
        assert_eq!(big, [format!("(GenEntFn 0 1 {POOL}) 0.6666666666666666")]);
        assert_eq!(answers(kb, Query::new("(has ?a ?b)").within(&name)).len(), 1);
        assert!(answers(kb, "(p ?x)").iter().all(|answer| !answer.contains("GenEntFn")));
    }
    again.tell("(has x y) (isa y Red) (isa y Big)").unwrap();
    let proof = again.ask(Query::new("(p x)").explain()).unwrap().to_string();
    assert!(
        [&name, "support: 2 positive and 0 negative", "cases: C0 C1 C2"]
            .iter()
            .all(|part| proof.contains(part)),
        "{proof}"
    );
}

#[test]
fn learning_goes_on_from_a_file_without_the_old_cases() {
    let sized = |size| format!("{RED} (size b# {size})");
    let cases = [&sized(1)[..], &sized(2), &(sized(9) + " (Big b#)")];
    for method in [Method::Casi, Method::CasiPlus] {
        let first = learn(&loaded(&library(&cases[..2])), &by(method)).krf().to_string();
        let kb = loaded(&(first + &library_from(2, &cases[2..])));
        let (continued, at_once) =
            (learn(&kb, &by(method)), learn(&loaded(&library(&cases)), &by(method)));
        assert_eq!(
            continued.generalizations[0].constituents,
            at_once.generalizations[0].constituents
        );
        assert_eq!(answers(&kb, "(gmtNExamples ?g 3)").len(), 1);
        assert_eq!(answers(&kb, "(gmtProbability ?g (isa ?e Big) 0.3333333333333333)").len(), 1);
        assert!(
            fires(&kb, "(has x y) (Red y) (size y 8)")
                && continued.warnings[0].starts_with("went on from 1")
        );
        let mut fresh = by(method);
        fresh.fresh = true;
        assert!(
            learn(&kb, &fresh).generalizations.is_empty()
                && !fires(&kb, "(has x y) (Red y) (size y 8)")
        );
    }
}

#[test]
fn learning_again_from_the_same_cases_and_its_own_output_changes_nothing() {
    let cases = library(&[BIG_RED, RED, "(has a# b#) (Big b#)"]);
    let first = learn(&loaded(&cases), &LearnOptions::default()).krf().to_string();
    let kb = loaded(&(first.clone() + &cases));
    assert_eq!(learn(&kb, &LearnOptions::default()).krf().to_string(), first);
    assert_eq!(answers(&kb, "(gpoolGeneralization ?pool ?g)").len(), 1);
}

#[test]
fn learning_again_replaces_its_own_rules_and_no_others() {
    let (red, big) = (library(&[RED, RED]), library(&[RED, RED]).replace("Red", "Big"));
    let mut elsewhere = LearnOptions::default();
    elsewhere.into = Term::symbol("Other");
    for keeper in ["nothing", "a told rule", "another library", "another destination"] {
        let kb = loaded(&red);
        let rule = rules(&learn(&kb, &LearnOptions::default())).remove(0);
        match keeper {
            "a told rule" => drop(kb.tell(&rule).unwrap()),
            "another library" => {
                kb.tell("(caseLibraryContains M C0) (caseLibraryContains M C1)").unwrap();
                kb.learn(&Term::symbol("M"), &[Term::symbol("p")], &LearnOptions::default())
                    .unwrap();
            }
            "another destination" => drop((learn(&kb, &elsewhere), kb.tell("(genlMt New Other)"))),
            _ => {}
        }
        kb.load_text("cases", &big).unwrap();
        learn(&kb, &LearnOptions::default());
        assert!(fires(&kb, "(has x y) (isa y Big)"));
        assert_eq!(fires(&kb, "(has x y) (isa y Red)"), keeper != "nothing", "{keeper}");
        assert!(
            answers(&kb, &format!("(gmtProbability (SageGenFn 1 {POOL}) (isa ?e Red) ?p)")[..])
                .is_empty()
        );
    }
}

#[test]
fn a_stored_rule_stands_beside_those_that_near_misses_give_for_new_cases() {
    let first = learn(&loaded(&library(&[RED, RED, "(has a# b#)"])), &LearnOptions::default());
    let (big, miss) = ("(p a#) (has a# b#) (Big b#)", "(has a# b#) (Old b#)");
    for (new, count) in [(&[miss][..], 1), (&[big, big, miss], 2)] {
        let kb = loaded(&(first.krf().to_string() + &library_from(3, new)));
        assert_eq!(learn(&kb, &LearnOptions::default()).rules.len(), count);
        assert!(fires(&kb, "(has x y) (Red y)"));
    }
}
