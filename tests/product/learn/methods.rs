//! The paper's methods, labels, and libraries that cannot be learned from.

use analogos::{KnowledgeBase, LearnOptions, Learned, Method, Term};

use super::{by, learn, library, loaded, rules};

fn constituents(learned: &Learned) -> Vec<String> {
    learned.generalizations.iter().map(|g| Term::list(g.constituents.clone()).to_string()).collect()
}

fn probabilities(learned: &Learned) -> Vec<String> {
    learned.generalizations[0]
        .facts
        .iter()
        .map(|fact| format!("{:.2} {}", fact.probability, fact.fact))
        .collect()
}

const SIMILAR: [&str; 4] = [
    "(p dog#) (chases dog# cat#) (fears cat# dog#) (near dog# cat#) (Big dog#)",
    "(p dog#) (chases dog# cat#) (fears cat# dog#) (near dog# cat#) (Big dog#)",
    "(p dog#) (chases dog# cat#) (fears cat# dog#) (near dog# cat#) (Old cat#)",
    "(p dog#) (eats dog# bone#)",
];

#[test]
fn sage_keeps_every_fact_with_its_frequency_and_the_rule_takes_the_likely_ones() {
    let learned = learn(&loaded(&library(&SIMILAR)), &by(Method::Sage));
    assert_eq!(learned.pools[0].outliers, [Term::symbol("C3")]);
    let expected = [
        "1.00 (chases ?dog ?cat)",
        "1.00 (fears ?cat ?dog)",
        "1.00 (near ?dog ?cat)",
        "1.00 (p ?dog)",
        "0.67 (isa ?dog Big)",
        "0.33 (isa ?cat Old)",
    ];
    assert_eq!(probabilities(&learned), expected);
    assert!(rules(&learned)[0].contains("Big") && !rules(&learned)[0].contains("Old"));
}

#[test]
fn seql_keeps_only_the_overlap() {
    let learned = learn(&loaded(&library(&SIMILAR)), &by(Method::Seql));
    assert_eq!(
        (constituents(&learned), probabilities(&learned).len()),
        (vec!["(C0 C1 C2)".to_owned()], 4)
    );
}

#[test]
fn the_threshold_and_the_cutoff_can_be_set() {
    let (kb, mut options) = (loaded(&library(&SIMILAR)), by(Method::Sage));
    options.cutoff = 0.7;
    assert!(!rules(&learn(&kb, &options))[0].contains("Big"));
    options.threshold = Some(0.99);
    assert_eq!(constituents(&learn(&kb, &options)), ["(C0 C1)"]);
}

/// The paper finds that these two should stay apart, and that SAGE merges them all the same.
#[test]
fn casi_keeps_the_papers_two_cases_apart_and_its_control_does_not() {
    let kb = KnowledgeBase::new();
    kb.load("kb/torts/blass-forbus.krf").unwrap();
    let (cases, trespass) =
        (Term::symbol("TortCases"), [Term::symbol("trespassOnPropertyByAction")]);
    let count = |method| kb.learn(&cases, &trespass, &by(method)).unwrap().generalizations.len();
    assert_eq!([Method::Casi, Method::SageConclusion].map(count), [0, 1]);
}

#[test]
fn casi_retrieves_again_when_the_nearest_case_infers_the_wrong_conclusion() {
    let kb = loaded(&library(&[
        "(p b#) (hits a# b#) (rain r#) (wet r# s#) (cold r# s#) (dark r# s#)",
        "(p a#) (hits a# b#) (Angry a#)",
        "(p a#) (hits a# b#) (rain r#) (wet r# s#) (cold r# s#) (dark r# s#)",
    ]));
    assert_eq!(constituents(&learn(&kb, &by(Method::Casi))), ["(C1 C2)"]);
    assert_eq!(constituents(&learn(&kb, &by(Method::SageConclusion))), ["(C0 C1 C2)"]);
}

#[test]
fn casi_needs_only_one_of_several_conclusions() {
    let kb = loaded(&library(&["(p a#) (hits a# b#)", "(p c#) (p z#) (hits z# b#) (sings c#)"]));
    assert_eq!(rules(&learn(&kb, &by(Method::Casi))), ["(<== (p ?x) (hits ?x ?x2))"]);
}

#[test]
fn rrlg_drops_a_rule_whose_body_does_not_bind_its_head() {
    let learned = learn(
        &loaded(&library(&["(p a#) (Red a#) (near b# c#)", "(p a#) (Big a#) (near b# c#)"])),
        &by(Method::SageConclusion),
    );
    assert_eq!((learned.generalizations.len(), learned.rules.len()), (1, 0));
    assert!(learned.warnings[0].starts_with("no rule was learned for `p`"));
}

#[test]
fn silence_is_negative_only_if_no_case_denies_the_conclusion() {
    let counts = |last| {
        let learned = learn(
            &loaded(&library(&[
                "(p a#) (Red a#)",
                "(p a#) (Red a#)",
                "(Big a#)",
                "(Old a#)",
                last,
            ])),
            &LearnOptions::default(),
        );
        let pool = &learned.pools[0];
        (pool.positive, pool.negative, pool.unlabelled)
    };
    assert_eq!(counts("(Hot a#)"), (2, 3, 0));
    assert_eq!(counts("(Hot a#) (not (p a#))"), (2, 1, 2));
}

#[test]
fn a_fact_that_gives_the_conclusion_away_is_no_condition() {
    let positive = "(p a#) (Red a#) (surely a#) (said a# (p a#))";
    let kb = loaded(&("(genlPreds surely p)".to_owned() + &library(&[positive, positive])));
    assert_eq!(rules(&learn(&kb, &LearnOptions::default())), ["(<== (p ?red) (isa ?red Red))"]);
}

/// The layout of the Illinois Intentional Tort Qualitative Dataset.
#[test]
fn cases_may_be_instances_of_a_collection_with_their_parts_in_named_microtheories() {
    let case = |n, outcome| {
        format!(
            "(in-microtheory (CaseLawCorpusMtFn Case{n})) (isa Case{n} L) (decidedIn Case{n} 190{n})
             (in-microtheory (FactsFn Case{n})) (genlMt (FactsFn Case{n}) (CaseLawCorpusMtFn Case{n})) (hits a{n} b{n})
             (in-microtheory (OutcomeFn Case{n})) {outcome}"
        )
    };
    let (kb, mut options) = (loaded(&(case(1, "(p a1)") + &case(2, "(p a2)"))), by(Method::Casi));
    options.case_parts =
        ["(FactsFn ?case)", "(OutcomeFn ?case)"].map(|part| part.parse().unwrap()).into();
    assert_eq!(rules(&learn(&kb, &options)), ["(<== (p ?x) (hits ?x ?x2))"]);
}

#[test]
fn a_library_that_cannot_be_learned_from_gets_its_cause() {
    let kb = loaded(
        &(library(&["(liable a#) (Red a#) (not (guilty a#))"])
            + "(caseLibraryContains Ghosts Gone)"),
    );
    let cause = |library, conclusion| {
        kb.learn(&Term::symbol(library), &[Term::symbol(conclusion)], &LearnOptions::default())
            .unwrap_err()
            .to_string()
    };
    let causes = [
        cause("Ghost", "liable"),
        cause("Ghosts", "liable"),
        cause("L", "liabel"),
        cause("L", "guilty"),
    ];
    crate::snapshot("learn_refusals", &causes.join("\n"));
}
