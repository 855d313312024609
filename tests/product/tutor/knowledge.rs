//! The cases of a knowledge base as a domain, and beliefs as facts.

use analogos::{
    Domain, KnowledgeBase, Learner, Observation, RetrieveOptions, Teacher, TeacherOptions, Term,
    WordList,
};

use super::assert_close;

const BATTERY: &str = "batteryOnPartyByAction";

fn torts() -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    for file in ["battery", "unsolved", "vocabulary"] {
        kb.load(format!("{}/kb/torts/{file}.krf", env!("CARGO_MANIFEST_DIR"))).unwrap();
    }
    kb
}

fn values(kb: &KnowledgeBase, goal: &str) -> Vec<f64> {
    let answers = kb.ask(goal).unwrap();
    answers.iter().map(|answer| answer.get("?p").unwrap().to_string().parse().unwrap()).collect()
}

#[test]
fn a_learner_answers_as_retrieval_from_its_own_library_would() {
    let kb = torts();
    let pool = kb.case_pool(&Term::symbol("TortCases"), &Term::symbol(BATTERY)).unwrap();
    let mut answered = 0;
    for share in 1..=3 {
        let known: Vec<_> = (0..pool.pool().len()).map(|case| case % share == 0).collect();
        for ((case, _), _) in pool.pool().iter().zip(&known).filter(|(_, known)| **known) {
            kb.tell(&format!("(caseLibraryContains Known{share} {case})")).unwrap();
        }
        for probe in ["Tarrant_v_Voyle", "Rowan_v_Tessier"].map(Term::symbol) {
            let library = Term::symbol(format!("Known{share}"));
            let found = kb.retrieve(&probe, &library, &RetrieveOptions::default()).unwrap();
            let mut facts =
                found[0].analogy.best().unwrap().inferences().into_iter().map(|i| i.fact);
            let expected = facts.find(|fact| {
                fact.to_string().contains(BATTERY) && !fact.to_string().contains("Skolem")
            });
            answered += usize::from(expected.is_some());
            assert_eq!(Learner::new(known.clone(), 0).answer(&pool, probe).unwrap(), expected);
        }
    }
    assert!(answered > 0);
}

#[test]
fn the_teacher_finds_which_precedents_are_known_and_says_so_in_facts() {
    let kb = torts();
    let pool = || kb.case_pool(&Term::symbol("TortCases"), &Term::symbol(BATTERY)).unwrap();
    let mut teacher = Teacher::new(pool(), &TeacherOptions::paper()).unwrap();
    let cases = teacher.domain().pool().to_vec();
    let mut learner = Learner::new((0..cases.len()).map(|case| case % 3 == 0).collect(), 0);
    let mut facts = format!(
        "(learnerStudies Ann (CasePoolFn TortCases {BATTERY}))
         (teacherAssumes Ann posterior marginals) (teacherAssumes Ann slip 0)"
    );
    for ((problem, _), step) in cases.iter().zip(1..) {
        let answer = learner.answer(teacher.domain(), problem.clone()).unwrap();
        let written = answer.clone().unwrap_or(Term::symbol("NoAnswer"));
        facts += &format!("(learnerAnswered Ann {step} {problem} {written})");
        let observation = answer.map_or(Observation::NoAnswer, Observation::Answer);
        assert!(teacher.observe(problem.clone(), &observation).unwrap().explained);
    }
    assert!(teacher.belief().error(&learner) < 0.35, "{:?}", teacher.belief());
    kb.tell(&facts).unwrap();
    assert_close(&values(&kb, "(probablyKnows Ann ?case ?p)"), &teacher.belief().cases, 1e-12);
    let error = kb
        .case_pool(&Term::symbol("TortCases"), &Term::symbol("batteryOnPartyByActon"))
        .err()
        .unwrap();
    assert!(error.to_string().contains(&format!("did you mean `{BATTERY}`")), "{error}");
}

const LESSON: &str = r#"
    (inflection Inessive "hyve" "hyveessä") (inflection Inessive "aine" "aineessa")
    (learnerStudies Ann Inessive) (learnerStudies Bob Inessive)
    (<== (teacherAssumes ?who slip 0) (learnerStudies ?who Inessive))
    (teacherAssumes Ann retention (TheList 0.5 0.8)) (teacherAssumes Ann forgetting 0)
    (learnerAnswered Ann 1 "lude" "ludeessa")
    (<== (needsHelp ?who ?word) (probablyKnows ?who ?word ?p) (lessThan ?p 0.55))"#;

#[test]
fn beliefs_follow_the_answers_in_the_store() {
    let kb = KnowledgeBase::new();
    kb.tell(LESSON).unwrap();
    assert_close(&values(&kb, "(probablyKnows Ann ?word ?p)"), &[0.8, 0.6], 1e-9);
    assert_close(&values(&kb, "(probablyAdaptsBy Ann harmony ?p)"), &[0.6], 1e-9);
    assert_close(&values(&kb, "(probablyRetrievesBy Bob d2 ?p)"), &[1.0 / 3.0], 1e-9);
    assert_eq!(kb.ask("(needsHelp ?who ?word)").unwrap().len(), 2);
    assert_eq!(kb.ask("(nextProblem ?who ?aim ?word)").unwrap().len(), 4);

    // Step 10 comes after step 2, though it is told first.
    kb.tell(r#"(learnerAnswered Ann 10 "aine" "xyz") (learnerAnswered Ann 2 "hyve" WrongAnswer) (learnerSawSolution Ann 2)"#).unwrap();
    let mut options = TeacherOptions::paper();
    options.posterior = analogos::Posterior::Exact;
    let mut teacher = Teacher::new(
        WordList::new([("aine", "aineessa"), ("hyve", "hyveessä")]).unwrap(),
        &options,
    )
    .unwrap();
    teacher.observe("lude", &Observation::Answer("ludeessa".into())).unwrap();
    teacher.teach("hyve", &Observation::Wrong).unwrap();
    assert_close(&values(&kb, "(probablyKnows Ann ?word ?p)"), &teacher.belief().cases, 1e-9);
    assert_eq!(values(&kb, "(unexplainedAnswer Ann ?p)"), [10.0]);
    assert_eq!(values(&kb, "(probableRate Ann retentionIfWrong ?p)"), [0.8]);
}

#[test]
fn mistakes_in_a_record_are_named() {
    let mistakes = [
        (r#"(learnerAnswered Ann 1 "aine" NoAnswer)"#, "two answers at step 1"),
        (r#"(learnerAnswered Ann first "aine" NoAnswer)"#, "not a number"),
        ("(teacherAssumes Ann slip 0.1)", "two values assumed for `slip`"),
        ("(teacherAssumes Ann neighbors 3)", "the settings are"),
        ("(learnerStudies Ann Other)", "two subjects"),
        ("(learnerStudies Cy Other)", "no `inflection` facts"),
    ];
    for (fact, expected) in mistakes {
        let kb = KnowledgeBase::new();
        kb.tell(&format!("{LESSON} {fact}")).unwrap();
        let error = kb.ask("(probablyKnows ?who ?word ?p)").unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
