//! Goals without a handler are undefined, and rules that a goal does not need leave it alone.

use analogos::{Answer, FaultKind, KnowledgeBase, Query, Stop, Term};

use crate::analogos_in;
use crate::deduction::{ask, check, fault, kb};

/// The true answers, the undefined ones, and the names without a handler.
#[track_caller]
fn ask_three_valued(kb: &KnowledgeBase, goal: &str) -> [String; 3] {
    let [plain, explained] = [Query::new(goal), Query::new(goal).explain()].map(|query| {
        let answers = kb.ask(query).unwrap();
        assert_eq!(answers.stop(), Some(Stop::Undefined), "{goal}");
        let format_row = |row: Answer<'_>| {
            format!("({})", Vec::from_iter(row.values().map(|v| v.to_string())).join(" "))
        };
        let names = answers.undefined_goals().iter().map(|own| own.name.clone()).collect();
        [
            answers.iter().map(format_row).collect(),
            answers.undefined().map(format_row).collect(),
            names,
        ]
    });
    assert_eq!(plain, explained, "{goal}");
    plain
}

#[test]
fn no_negation_or_aggregate_turns_an_undefined_goal_into_an_answer() {
    let kb = kb("(user Ann) (user Bob) (admin Bob) (isa blocked EvaluatablePredicate)
        (<== (allowed ?u) (admin ?u))
        (<== (allowed ?u) (user ?u) (uninferredSentence (blocked ?u)))");
    for (goal, expected) in [
        ("(allowed ?u)", ["(Bob)", "(Ann)", "blocked"]),
        ("(allowed Ann)", ["", "()", "blocked"]),
        ("(and (user ?u) (uninferredSentence (allowed ?u)))", ["", "(Ann)", "blocked"]),
        ("(evaluate ?n (TheCountOf ?u (allowed ?u)))", ["", "(?_unknown)", "blocked"]),
    ] {
        assert_eq!(ask_three_valued(&kb, goal), expected, "{goal}");
    }
    assert_eq!([ask(&kb, "(allowed Bob)"), ask(&kb, "(allowed Cy)")], ["true", ""]);
}

#[test]
fn each_kind_of_missing_handler_is_named() {
    let kb = kb("(isa ScoreFn EvaluatableFunction) (lispProcedureImplementing RankFn rank)");
    for (goal, name) in [
        ("(outsourcedOnly (liveKind a))", "liveKind"),
        ("(numberOfInstances Dog 3)", "numberOfInstances"),
        ("(evaluate 1 (NextUniqueIDFn))", "NextUniqueIDFn"),
        ("(greaterThan (ScoreFn a) 1)", "ScoreFn"),
        ("(evaluate 3 (PlusFn 1 (RankFn a)))", "RankFn"),
    ] {
        assert_eq!(ask_three_valued(&kb, goal), ["", "()", name], "{goal}");
    }
    kb.define_function("ScoreFn", |_| Ok(Term::from(2))).unwrap();
    assert_eq!(ask(&kb, "(greaterThan (ScoreFn a) 1)"), "true");
}

#[test]
fn a_host_predicate_is_undefined_for_other_readers_of_its_database() {
    let directory = tempfile::tempdir().unwrap();
    let kb = KnowledgeBase::open(directory.path().join("kb.db")).unwrap();
    let is_blocked = |arguments: &[Term]| {
        Ok(Vec::from_iter((arguments[0] == Term::symbol("Ann")).then(Vec::new)))
    };
    kb.define_predicate("blocked", 1, 0, is_blocked).unwrap();
    kb.tell("(user Ann) (user Bob) (<== (allowed ?u) (user ?u) (uninferredSentence (blocked ?u)))")
        .unwrap();
    assert_eq!(ask(&kb, "(allowed ?u)"), "Bob");
    drop(kb);
    let arguments = ["query", "--db", "kb.db", "-q", "(allowed ?u)", "--format", "json"];
    let (status, output, errors) = analogos_in(directory.path(), &arguments);
    let result: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!(
        (status, &result["answers"], &result["complete"]),
        (3, &serde_json::json!([]), &false.into())
    );
    assert_eq!(result["undefined"], serde_json::json!([{"?u": "Ann"}, {"?u": "Bob"}]));
    assert!(errors.contains("`blocked`"), "{errors}");
}

#[test]
fn an_unknown_operator_is_an_error_near_a_built_in_and_otherwise_a_warning() {
    let kb = kb("(owner (CarFn 3) Ann)");
    for (expression, suggestion) in [
        ("(+ 1 2)", "`PlusFn`"),
        ("(PlsuFn 1 2)", "`PlusFn`"),
        ("(TimesFn 2 (sqrtfn 4))", "`SqrtFn`"),
    ] {
        let (kind, message) = fault(&kb, &format!("(evaluate ?x {expression})"));
        assert!(kind == FaultKind::Evaluation && message.contains(suggestion), "{message}");
    }
    let list_warnings = |goal: &str| kb.ask(goal).unwrap().warnings().join("\n");
    assert!(list_warnings("(evaluate ?x (HeightFn a))").contains("unknown function `HeightFn`"));
    assert_eq!(list_warnings("(evaluate ?x (CarFn 4))"), "");
}

#[test]
fn a_rule_about_one_collection_does_not_affect_goals_about_others() {
    check(
        "(isa Rex Dog) (genls Dog Animal) (isa near SymmetricBinaryPredicate) (near A B)
         (<== (isa ?x Piece) (outsourcedOnly (livePiece ?x)))
         (<== (isa ?x Broken) (evaluate ?x (QuotientFn 1 0)))",
        &[("(isa ?x Animal)", "Rex"), ("(isa Rex Dog)", "true"), ("(near B ?x)", "A")],
    );
}

#[test]
fn implications_about_the_language_are_only_stored() {
    let facts = "(flag a) (pair p q) (genlPreds subKind genls) (genls Mirror SymmetricBinaryPredicate) (p x y)";
    for (antecedent, conclusion, goal) in [
        ("(pair ?a ?b)", "(genls ?a ?b)", "(genls p q)"),
        ("(pair ?a ?b)", "(subKind ?a ?b)", "(genls p q)"),
        ("(pair ?a ?b)", "(genlPreds ?a ?b)", "(q x y)"),
        ("(pair ?a ?b)", "(disjointWith ?a ?b)", "(disjointWith p q)"),
        ("(pair ?a ?b)", "(negationPreds ?a ?b)", "(negationPreds p q)"),
        ("(pair ?a ?b)", "(isa ?a ?b)", "(isa p q)"),
        ("(pair ?a ?b)", "(isa ?a Mirror)", "(p y x)"),
        ("(and (flag ?a) (evaluate ?n (PlusFn 1 2)))", "(isa ?n Lucky)", "(isa 3 Lucky)"),
        ("(flag ?a)", "(likes ?a ?anyone)", "(likes a b)"),
    ] {
        check(&format!("{facts} (implies {antecedent} {conclusion})"), &[(goal, "")]);
        check(&format!("{facts} (<== {conclusion} {antecedent})"), &[(goal, "true")]);
    }
    check(&format!("{facts} (implies (flag ?a) (isa ?a Flagged))"), &[("(isa ?x Flagged)", "a")]);
}

#[test]
fn arithmetic_on_the_wrong_kind_of_value_fails_an_implication() {
    let facts = "(size Box 3) (size Fog Huge)";
    let body = "(and (size ?x ?n) (evaluate ?m (PlusFn ?n 1)) (greaterThan ?m 2))";
    check(&format!("{facts} (implies {body} (big ?x))"), &[("(big ?x)", "Box")]);
    let (kind, _) = fault(&kb(&format!("{facts} (<== (big ?x) {body})")), "(big ?x)");
    assert_eq!(kind, FaultKind::Evaluation);
}
