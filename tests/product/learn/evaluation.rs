//! `evaluate`, and that nothing leaks into it.

use analogos::{
    EvaluateOptions, Evaluation, KnowledgeBase, LearnOptions, Method, Reasoner, Soundness, Split,
    Term,
};

use super::planted::RULES;
use super::trial::trial;
use super::{answers, learn, library, library_from, loaded};

fn evaluate(kb: &KnowledgeBase, predicate: &str, methods: &[Method], split: Split) -> Evaluation {
    let mut options = EvaluateOptions::default();
    (options.methods, options.split) = (methods.to_vec(), split);
    kb.evaluate(&Term::symbol("L"), &[Term::symbol(predicate)], &options, |_, _| ()).unwrap()
}

#[test]
fn a_held_out_case_is_not_solved_by_its_own_conclusion_or_by_earlier_learning() {
    let kb = loaded(&library(&[
        "(p a#) (Red a#)",
        "(p a#) (Red a#)",
        "(p a#) (Odd a#)",
        "(Big a#)",
        "(Old a#)",
    ]));
    let before = evaluate(&kb, "p", &Method::ALL, Split::LeaveOneOut);
    assert!(answers(&kb, "(gpoolGeneralization ?pool ?g)").is_empty());
    assert!(before.scores.iter().all(|score| score.positive.right < 3 && score.overall.of == 5));
    learn(&kb, &LearnOptions::default());
    kb.tell("(<== (p ?x) (Odd ?x))").unwrap();
    assert_eq!(evaluate(&kb, "p", &Method::ALL, Split::LeaveOneOut), before);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| evaluate(&kb, "p", &Method::ALL, Split::LeaveOneOut)), before);
}

fn tested_on(training: &[&str], test: &[&str], method: Method) -> Evaluation {
    let kb =
        loaded(&(library(training) + &library_from(9, test).replace("Contains L", "Contains T")));
    evaluate(&kb, "p", &[method], Split::Test(Term::symbol("T")))
}

#[test]
fn a_positive_is_right_only_with_the_right_arguments() {
    let hitter = "(p a# b#) (hits a# b#)";
    for score in
        tested_on(&[hitter, hitter], &[hitter, "(p b# a#) (hits a# b#)"], Method::Casi).scores
    {
        assert_eq!((score.recall, score.precision), (Some(0.5), Some(0.5)), "{}", score.reasoner);
    }
}

#[test]
fn arpg_tolerates_so_many_extra_inferences() {
    let full = "(p a#) (hits a# b#) (Red a#) (Big a#) (Old a#)";
    let test = [
        full,
        "(p a#) (hits a# b#) (Red a#) (Big a#)",
        "(p a#) (hits a# b#) (Red a#)",
        "(p a#) (hits a# b#)",
    ];
    let scores = tested_on(&[full, full], &test, Method::Casi).scores;
    let right =
        |reasoner| scores.iter().find(|score| score.reasoner == reasoner).unwrap().overall.right;
    assert_eq!([0, 1, 2].map(|extra| right(Reasoner::Arpg { extra })), [1, 2, 3]);
}

#[test]
fn only_accuracy_at_six_looks_past_the_first_mapping() {
    let (hitter, victim) = ("(p a#) (hits a# b#)", "(p b#) (hits a# b#)");
    let scores =
        tested_on(&[hitter, hitter, victim, victim], &[hitter, victim], Method::Casi).scores;
    let right =
        |reasoner| scores.iter().find(|score| score.reasoner == reasoner).unwrap().overall.right;
    assert_eq!([Reasoner::Arpg { extra: 0 }, Reasoner::ArpgAtSix { extra: 0 }].map(right), [1, 2]);
}

#[test]
fn generalizations_are_judged_by_the_necessary_facts() {
    let judged = |facts| {
        let standard =
            "(genls Pug Dog) (necessaryFacts (p ?a) (and (has ?a ?b) (isa ?b Dog) (Big ?b)))";
        let kb = loaded(&(standard.to_owned() + &library(&[facts, facts])));
        evaluate(&kb, "p", &[Method::Casi], Split::Folds(2)).inspections.remove(0).generalizations
    };
    let cases = [
        "(p a#) (has a# b#) (Pug b#) (Big b#)",
        "(p a#) (has a# b#) (Dog b#) (Big a#)",
        "(p a#) (has a# b#)",
    ];
    assert_eq!(cases.map(judged), [[Soundness::Correct], [Soundness::Partial], [Soundness::False]]);
}

/// `evaluate` runs rules with the learner's own matcher. Few, noisy cases give rules that often err.
#[test]
fn evaluate_agrees_with_backchaining() {
    let mut wrong = 0;
    for rule in &RULES[2..4] {
        let (training, test) = (rule.cases(5, 8, 0.1), rule.cases(6, 60, 0.0));
        let text = training
            .iter()
            .map(|case| case.solved("L"))
            .chain(test.iter().map(|case| case.solved("T")));
        let evaluation = evaluate(
            &loaded(&text.collect::<String>()),
            "wins",
            &[Method::Auto],
            Split::Test(Term::symbol("T")),
        );
        let right = trial(&Vec::from_iter(&training), &Vec::from_iter(&test)).right;
        assert_eq!(evaluation.scores[0].overall.right, right, "{}", rule.name);
        wrong += test.len() - right;
    }
    assert!(wrong > 0);
}

#[test]
fn a_fold_may_have_no_positive_case_to_train_on() {
    let kb = loaded(&library(&["(p a#) (Red a#)", "(Big a#)", "(Old a#)"]));
    let scores = evaluate(&kb, "p", &Method::ALL, Split::Folds(10)).scores;
    assert!(!scores.is_empty() && scores.iter().all(|score| score.recall == Some(0.0)));
}

#[test]
fn a_test_library_that_leaves_nothing_to_train_on_is_refused() {
    let kb = loaded(&library(&["(barks a#) (p a#)", "(purrs a#)"]));
    let (mut options, library) = (EvaluateOptions::default(), Term::symbol("L"));
    options.split = Split::Test(library.clone());
    let error = kb.evaluate(&library, &[Term::symbol("p")], &options, |_, _| ()).unwrap_err();
    assert!(error.to_string().contains("no case that may be trained on states `p`"), "{error}");
}
