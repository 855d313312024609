//! The rules of the default method.

use analogos::{LearnOptions, Method, Query, Term};

use super::planted::RULES;
use super::trial::trial;
use super::{answers, by, fires, in_new_case, learn, library, loaded, rules};

fn default(text: &str) -> analogos::KnowledgeBase {
    let kb = loaded(text);
    learn(&kb, &LearnOptions::default());
    kb
}

#[test]
fn planted_rules_are_recovered_with_and_without_flipped_labels() {
    for (rule, count, flipped) in [(&RULES[0], 120, 0.05), (&RULES[3], 60, 0.0)] {
        let (training, test) = (rule.cases(1, count, flipped), rule.cases(0, 200, 0.0));
        let found = trial(&Vec::from_iter(&training), &Vec::from_iter(&test));
        let outcome = (found.right, found.learned.rules.len());
        assert_eq!(outcome, (200, rule.clauses), "{}: {:#?}", rule.name, rules(&found.learned));
    }
}

#[test]
fn each_near_miss_keeps_its_condition_and_the_rest_are_dropped() {
    let kb = loaded(&library(&[
        "(p a#) (has a# b#) (Red b#) (Big b#) (Hot b#) (Old b#) (Tall a#)",
        "(p a#) (has a# b#) (Red b#) (Big b#) (Hot b#) (Old b#) (Tall a#)",
        "(p a#) (has a# b#) (Red b#) (Big b#) (Hot b#) (Old b#) (Tall a#)",
        "(has a# b#) (Big b#) (Hot b#) (Old b#) (Tall a#)",
        "(has a# b#) (Red b#) (Hot b#) (Old b#) (Tall a#)",
        "(has a# b#) (Red b#) (Big b#) (Old b#) (Tall a#)",
    ]));
    let learned = learn(&kb, &LearnOptions::default());
    assert_eq!((learned.rules[0].support.positive, learned.rules[0].support.negative), (3, 0));
    assert!(fires(&kb, "(has x y) (Red y) (Big y) (Hot y)"), "{:?}", rules(&learned));
}

#[test]
fn a_small_library_can_have_two_rules() {
    let (red, big) = ("(p a#) (has a# b#) (Red b#)", "(p a#) (has a# b#) (Big b#)");
    let kb = default(&library(&[
        red,
        red,
        big,
        big,
        "(has a# b#) (Old b#)",
        "(has a# b#) (Hot b#)",
        "(has a# b#)",
    ]));
    assert_eq!(
        ["Red", "Big", "Old"].map(|kind| fires(&kb, &format!("(has x y) ({kind} y)"))),
        [true, true, false]
    );
}

#[test]
fn one_positive_and_one_near_miss_give_a_rule() {
    let kb = default(&library(&["(p a#) (has a# b#) (Red b#) (Big b#)", "(has a# b#) (Big b#)"]));
    assert!(fires(&kb, "(has x y) (Red y)") && !fires(&kb, "(has x y) (Big y)"));
}

const ROLES: &str =
    "(genlPreds performedBy doneBy) (genlPreds bodilyDoer doneBy) (genlPreds doneBy actors)
    (genls Kick Hit) (genls Punch Hit) (genls Hit Event) (genls Wave Event)";
const HITS: [&str; 3] = [
    "(p a#) (performedBy e# a#) (isa e# Kick)",
    "(p a#) (performedBy e# a#) (isa e# Kick)",
    "(p a#) (bodilyDoer e# a#) (isa e# Punch)",
];

#[test]
fn roles_and_kinds_generalize_to_the_nearest_that_they_share() {
    for negatives in [&[][..], &["(performedBy e# a#) (isa e# Wave)"]] {
        let kb = loaded(&(ROLES.to_owned() + &library(&[&HITS[..], negatives].concat())));
        let expected = "(<== (p ?x) (doneBy ?hit ?x) (isa ?hit Hit) (different ";
        let learned = rules(&learn(&kb, &LearnOptions::default()));
        assert!(learned.len() == 1 && learned[0].starts_with(expected), "{learned:?}");
    }
}

#[test]
fn the_papers_casi_does_not_re_represent() {
    let kb = loaded(&(ROLES.to_owned() + &library(&HITS)));
    assert_eq!(learn(&kb, &by(Method::Casi)).pools[0].outliers, [Term::symbol("C2")]);
}

#[test]
fn a_hierarchy_that_the_cases_do_not_see_is_not_used() {
    let kb = default(&format!("(in-microtheory Elsewhere) {ROLES} {}", library(&HITS)));
    assert!(fires(&kb, "(performedBy e a) (isa e Kick)"));
}

#[test]
fn a_condition_accepts_either_spelling() {
    let kb = default(
        &("(genls Pug Dog)".to_owned()
            + &library(&[
                "(p a#) (has a# b#) (isa b# Dog)",
                "(p a#) (has a# b#) (Pug b#)",
                "(has a# b#) (Cat b#)",
            ])),
    );
    for spelling in ["(isa y Dog)", "(Dog y)", "(isa y Pug)", "(Pug y)"] {
        assert!(fires(&kb, &format!("(has x y) {spelling}")), "{spelling}");
    }
}

#[test]
fn an_owner_does_not_trespass_on_their_own_land() {
    let trespass = "(p a#) (enters a# land#) (owns b# land#)";
    for negatives in [&[][..], &["(enters a# land#) (isa land# Park)"]] {
        let kb = default(&library(&[&[trespass, trespass], negatives].concat()));
        assert!(fires(&kb, "(enters x l) (owns y l)") && !fires(&kb, "(enters x l) (owns x l)"));
    }
}

#[test]
fn different_is_left_out_where_it_would_lose_a_positive() {
    let (two, one) = (
        "(p a#) (has a# b#) (Red b#) (has a# c#) (Big c#)",
        "(p a#) (has a# b#) (Red b#) (Big b#)",
    );
    let kb =
        default(&library(&[two, two, two, one, "(has a# b#) (Red b#)", "(has a# b#) (Big b#)"]));
    assert!(fires(&kb, "(has x y) (Red y) (Big y)"));
}

#[test]
fn without_negatives_numbers_become_constants_ranges_and_equalities() {
    let kb = default(&library(&[
        "(p a#) (legs a# 4) (age a# 4) (width a# 2) (height a# 2)",
        "(p a#) (legs a# 4) (age a# 28/3) (width a# 4) (height a# 4)",
        "(p a#) (legs a# 4) (age a# 6) (width a# 6) (height a# 6)",
    ]));
    let holds = |legs, age, height| {
        fires(&kb, &format!("(legs x {legs}) (age x {age}) (width x 3) (height x {height})"))
    };
    assert!(holds(4, "5", 3) && holds(4, "28/3", 3) && holds(4, "4", 3));
    assert!(!holds(3, "5", 3) && !holds(4, "10", 3) && !holds(4, "3", 3) && !holds(4, "5", 4));
}

#[test]
fn a_threshold_falls_between_the_positives_and_the_negatives() {
    let cases = [
        "(p a#) (speed a# 71.5)",
        "(p a#) (speed a# 62)",
        "(speed a# 41)",
        "(speed a# 12)",
        "(speed a# Unknown)",
    ];
    let learned = learn(&loaded(&library(&cases)), &LearnOptions::default());
    assert_eq!(
        rules(&learned),
        ["(<== (p ?x) (speed ?x ?speed) (greaterThanOrEqualTo ?speed 50))"]
    );
}

#[test]
fn constants_of_the_conclusion_stay_and_keep_generalizations_apart() {
    let (guilty, free) =
        ("(p a# Guilty) (stole a# b#) (colour b# Red)", "(p a# Free) (bought a# b#)");
    for negatives in [&[][..], &["(saw a# b#) (colour b# Red)"]] {
        let kb = default(&library(&[&[guilty, free, guilty, free], negatives].concat()));
        assert_eq!(
            in_new_case(&kb, "(stole x y) (colour y Red) (bought z w)", "(p ?who ?verdict)"),
            ["x Guilty", "z Free"]
        );
    }
}

#[test]
fn a_conclusion_may_be_a_collection_and_a_condition_may_be_nested() {
    let positive = "(isa a# p) (believes a# (likes b# a#)) (knows a# b#)";
    let kb = default(&library(&[positive, positive, "(believes a# (likes a# b#)) (knows a# b#)"]));
    assert_eq!(
        in_new_case(&kb, "(believes x (likes y x)) (believes z (likes z y))", "(isa ?who p)"),
        ["x"]
    );
}

/// A rule that linked its variables only through a number or a colour, or not at all, would join
/// the facts of different cases.
#[test]
fn asking_over_all_cases_gives_the_answers_of_asking_case_by_case() {
    let stray = |extra| {
        format!(
            "(p a#) (has a# b#) (row b# #) (hue b# Red) (Alarm z#) (row z# #) (hue z# Red) {extra}"
        )
    };
    let scenes = RULES[4].cases(2, 40, 0.0);
    let tasks = [
        (library(&[&stray(""), &stray(""), &stray("(Old b#)")]), "p"),
        (
            library(&[
                &stray("(Old b#)"),
                &stray("(Old b#)"),
                "(has a# b#) (row b# 0) (hue b# Red)",
            ]),
            "p",
        ),
        (scenes.iter().map(|case| case.solved("L")).collect(), "wins"),
    ];
    let mut unsolved = library(&[
        "(has a# b#) (row b# 1) (hue b# Red) (Old b#)",
        "(Alarm z#) (row z# 1) (hue z# Red)",
    ]);
    unsolved.extend(
        RULES[4]
            .cases(3, 40, 0.0)
            .iter()
            .map(|case| format!("{} (caseLibraryContains L {})", case.unsolved(), case.name)),
    );
    for (training, predicate) in tasks {
        let learned = loaded(&training).learn(
            &Term::symbol("L"),
            &[Term::symbol(predicate)],
            &LearnOptions::default(),
        );
        let (kb, goal) = (
            loaded(&(learned.unwrap().krf().to_string() + &unsolved)),
            format!("({predicate} ?x)"),
        );
        let cases = answers(&kb, "(caseLibraryContains L ?case)");
        let mut singly: Vec<_> =
            cases.iter().flat_map(|case| answers(&kb, Query::new(&goal).within(case))).collect();
        singly.sort();
        assert!(!singly.is_empty());
        assert_eq!(answers(&kb, &goal[..]), singly);
    }
}

#[test]
fn the_order_of_cases_and_facts_does_not_matter() {
    let mut cases = RULES[3].cases(4, 10, 0.0);
    let learned = |cases: &[super::trial::Case], method| {
        let kb = loaded(&cases.iter().map(|case| case.solved("L")).collect::<String>());
        kb.learn(&Term::symbol("L"), &[Term::symbol("wins")], &by(method))
            .unwrap()
            .krf()
            .to_string()
    };
    let methods = [Method::Auto, Method::CasiPlus, Method::Casi];
    let before = methods.map(|method| learned(&cases, method));
    cases.reverse();
    for case in &mut cases {
        case.facts = case.facts.split_inclusive(')').rev().collect();
    }
    assert!(before == methods.map(|method| learned(&cases, method)));
}

#[test]
fn deep_facts_do_not_overflow_a_small_stack() {
    let deep = format!("(p a#) (says a# {}b#{})", "(f ".repeat(990), ")".repeat(990));
    let run = move || {
        rules(&learn(&loaded(&library(&[&deep, &deep, "(says a# b#)"])), &LearnOptions::default()))
            .len()
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap(),
        1
    );
}

#[test]
fn cases_may_reuse_the_names_of_their_entities() {
    let trespass = "(p b) (enters b land) (owns a land)";
    let kb = default(&library(&[trespass, trespass, "(enters b land) (owns b land)"]));
    assert!(fires(&kb, "(enters x l) (owns y l)") && !fires(&kb, "(enters x l) (owns x l)"));
}

#[test]
fn a_numbered_individual_is_an_entity_and_a_quantity_is_a_value() {
    let fast = "(p (CarFn #)) (speed (CarFn #) (Mph 8#))";
    let learned = learn(
        &loaded(&library(&[fast, "(speed (CarFn #) (Mph 2#))", fast])),
        &LearnOptions::default(),
    );
    assert_eq!(
        rules(&learned),
        ["(<== (p ?x) (speed ?x (Mph ?speed)) (greaterThanOrEqualTo ?speed 50))"]
    );
}

#[test]
fn a_rule_fires_on_a_copy_of_cases_that_state_connectives_and_built_ins() {
    let facts = "(and (r a# b#) (s b#)) (implies (t a#) (u a#)) (not (v a#)) (elementOf a# g#)";
    let positive = format!("(p a#) {facts}");
    assert!(fires(&default(&library(&[&positive, &positive])), &facts.replace('#', "9")));
}

#[test]
fn no_rule_is_learned_when_no_fact_mentions_what_is_concluded_about() {
    let positive = "(p C#) (hits a# b#)";
    let learned =
        learn(&loaded(&library(&[positive, positive, "(sees a# b#)"])), &LearnOptions::default());
    assert!(learned.rules.is_empty() && learned.warnings[0].contains("does not link"));
}

#[test]
fn different_alone_can_separate_a_near_miss() {
    let (trespass, home) =
        ("(p a#) (enters a# land#) (owns b# land#)", "(enters a# land#) (owns a# land#)");
    let kb = default(&library(&[trespass, trespass, trespass, home, home]));
    assert!(fires(&kb, "(enters x l) (owns y l)") && !fires(&kb, "(enters x l) (owns x l)"));
}
