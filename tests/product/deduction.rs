//! Mistakes that other engines have made, and the corners of the language.

use std::sync::atomic::{AtomicUsize, Ordering};

use analogos::{Cancel, Error, Evaluator, FaultKind, KnowledgeBase, Query};

pub fn kb(text: &str) -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.load_text("kb.krf", text).unwrap();
    kb
}

/// The answers, values apart by spaces and answers by `|`. They must be the same under every
/// evaluator, with a limit, and with proofs.
#[track_caller]
pub fn ask(kb: &KnowledgeBase, goal: &str) -> String {
    let query = Query::new(goal);
    let [tabled, bottom_up, alternating] =
        [Evaluator::Tabling, Evaluator::BottomUp, Evaluator::Alternating]
            .map(|own| query.clone().evaluator(own));
    let [plain, others @ ..] = [
        query.clone(),
        tabled,
        bottom_up,
        alternating,
        query.clone().limit(1 << 20),
        query.explain(),
    ]
    .map(|query| {
        let answers = kb.ask(query).unwrap_or_else(|error| panic!("{goal}: {error}"));
        assert!(answers.is_complete(), "{goal}");
        let row = |answer: analogos::Answer<'_>| match answer
            .values()
            .map(|v| v.to_string())
            .collect::<Vec<_>>()
        {
            values if values.is_empty() => "true".to_owned(),
            values => values.join(" "),
        };
        answers.iter().map(row).collect::<Vec<_>>().join(" | ")
    });
    assert_eq!(others.each_ref(), [&plain; 5], "{goal}");
    plain
}

#[track_caller]
pub fn fault(kb: &KnowledgeBase, goal: &str) -> (FaultKind, String) {
    match kb.ask(goal) {
        Err(Error::Query(fault)) => (fault.kind, fault.to_string()),
        other => panic!("{goal} gave {other:?}"),
    }
}

#[track_caller]
pub fn check(text: &str, cases: &[(&str, &str)]) {
    let kb = kb(text);
    cases.iter().for_each(|(goal, answers)| assert_eq!(ask(&kb, goal), *answers, "{goal}"));
}

/// How many tuples the rules derived, repeats included.
fn tuples(answers: &analogos::Answers) -> u64 {
    answers.profile().iter().map(|rule| rule.tuples).sum()
}

/// Runs on the stack that a spawned thread has by default.
pub fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

pub const PATH: &str =
    "(<== (path ?x ?y) (edge ?x ?y)) (<== (path ?x ?z) (path ?x ?y) (edge ?y ?z))";

pub fn chain(length: usize) -> String {
    (0..length).map(|n| format!("(edge n{n} n{})", n + 1)).collect()
}

#[test]
fn one_relation_under_two_binding_patterns() {
    let text = "(e a a) (e b a) (e b c) (<== (r ?x ?y) (e ?x ?y)) (<== (q ?x) (r ?x ?x) (r ?y ?x) (different ?x ?y))";
    check(text, &[("(q ?x)", "a"), ("(q a)", "true"), ("(q b)", "")]);
}

#[test]
fn a_rule_that_cannot_fire_changes_nothing_in_an_equivalence() {
    let text = "(isa same SymmetricBinaryPredicate) (isa same TransitiveBinaryPredicate) (same a b) (same c b)";
    let dead = format!("{text} (<== (same ?x d) (same ?x ?y) (never ?y))");
    [text, &dead].iter().for_each(|text| {
        check(text, &[("(same a ?y)", "a | b | c"), ("(same ?x c)", "a | b | c")])
    });
}

#[test]
fn a_bound_goal_does_only_the_work_that_it_needs() {
    let kb = kb(&format!("{PATH} {}", chain(5000)));
    let answers = kb.ask(Query::new("(path n4990 ?y)").profile()).unwrap();
    assert_eq!((answers.len(), answers.profile().iter().map(|rule| rule.tuples).sum()), (10, 10));
}

#[test]
fn a_closure_is_linear_work_from_either_end_however_it_is_written() {
    for recursion in
        ["(path ?x ?y) (edge ?y ?z)", "(edge ?x ?y) (path ?y ?z)", "(path ?x ?y) (path ?y ?z)"]
    {
        let rules = format!("(<== (path ?x ?y) (edge ?x ?y)) (<== (path ?x ?z) {recursion})");
        let kb = kb(&format!("{rules} {}", chain(2000)));
        for (goal, count) in
            [("(path n0 ?y)", 2000), ("(path ?x n2000)", 2000), ("(path n7 n2000)", 1)]
        {
            let answers = kb.ask(Query::new(goal).profile()).unwrap();
            let tuples = tuples(&answers);
            assert_eq!(answers.len(), count, "{goal} by {recursion}");
            // The whole relation has two million.
            assert!(tuples < 200_000, "{goal} by {recursion} took {tuples} tuples");
        }
    }
}

#[test]
fn a_constant_passes_through_mutual_recursion() {
    let kb = kb(&format!(
        "{} (<== (odd ?x ?y) (edge ?x ?y)) (<== (odd ?x ?z) (even ?x ?y) (edge ?y ?z))
         (<== (even ?x ?z) (odd ?x ?y) (edge ?y ?z))",
        chain(2000)
    ));
    let answers = kb.ask(Query::new("(odd n0 ?y)").profile()).unwrap();
    assert_eq!(answers.len(), 1000);
    assert!(tuples(&answers) < 10_000, "{} tuples", tuples(&answers));
}

#[test]
fn a_test_of_membership_looks_up_the_hierarchy_and_not_down() {
    let links: String =
        (1..500).map(|n| format!("(genls C{n} C{}) (isa x{n} C{n})", n / 2)).collect();
    let mut limits = analogos::Limits::default();
    limits.memory = 16 << 20;
    let kb = KnowledgeBase::with_limits(limits);
    kb.tell(&format!(
        "{links} (age x7 5) (<== (isa ?x Child) (isa ?x C1) (age ?x 5))
         (<== (isa ?x Adult) (isa ?x C1) (uninferredSentence (isa ?x Child)))"
    ))
    .unwrap();
    // Looking down would take a table for each pair of collections.
    let answers = kb.ask("(isa ?x Adult)").unwrap();
    assert_eq!((answers.len(), answers.stop()), (498, None));
}

/// Each would be a cross product if its variables were bound in a worse order.
#[test]
fn joins_compute_what_they_can_and_look_inside_terms() {
    let fact = |n: usize| {
        format!("(level {n} {}) (at (pair {n} {})) (in (box {n} {}))", n % 7, n + 1, n % 5)
    };
    let kb = kb(&format!(
        "{} (<== (rise ?t) (level ?t ?a) (evaluate ?u (PlusFn ?t 1)) (level ?u ?b) (greaterThan ?b ?a))
         (<== (near ?x ?z) (at (pair ?x ?y)) (in (box ?y ?z)))",
        (0..20_000).map(fact).collect::<String>()
    ));
    for (goal, count) in [("(rise ?t)", 17_142), ("(near ?x ?z)", 19_999)] {
        // Work is counted in the checks of the budget, each after a fixed number of steps.
        let counter = AtomicUsize::new(0);
        let cancel = Cancel::when(move || counter.fetch_add(1, Ordering::Relaxed) > 2000);
        let counted = kb.count(Query::new(goal).cancellable(&cancel)).unwrap();
        assert_eq!((counted.answers, counted.stop), (count, None), "{goal}");
    }
}

#[test]
fn an_aggregate_over_recursion_that_counts_is_not_quadratic() {
    let kb = kb(&format!(
        "{} (far n0 0) (<== (far ?y ?m) (far ?x ?n) (lessThan ?n 5000) (edge ?x ?y) (evaluate ?m (PlusFn ?n 1)))
         (edge n0 n500) (<== (near ?y ?m) (edge ?_ ?y) (evaluate ?m (TheMinimumOf ?n (far ?y ?n))))",
        chain(1000)
    ));
    let answers = kb.ask(Query::new("(near ?y 501)").profile()).unwrap();
    let plans = answers.profile().iter().flat_map(|rule| &rule.plans);
    assert_eq!(
        answers.iter().map(|a| a.get("?y").unwrap().to_string()).collect::<Vec<_>>(),
        ["n1000"]
    );
    assert!(plans.filter(|plan| plan.starts_with("bottom-up")).count() > 0);
}

#[test]
fn arithmetic_in_a_join_is_exact_past_small_integers_and_keeps_to_its_guards() {
    let text = "(n 2) (n 268435455) (n 1/2) (n 2.0) (n (PlusFn 1 2)) (n word) (n 0)
        (number 2) (number 268435455) (number 1/2) (number 2.0) (number (PlusFn 1 2))
        (small 2) (small 0) (small -7)
        (<== (twice ?y) (n ?x) (number ?x) (evaluate ?y (TimesFn ?x 2)))
        (<== (share ?y) (n ?x) (number ?x) (evaluate ?y (QuotientFn 4 ?x)) (greaterThan ?y 1))
        (<== (low ?x) (n ?x) (lessThan ?x (DifferenceFn 5 2)))
        (<== (rest ?x ?y) (small ?x) (evaluate ?y (ModuloFn ?x 3)) (small ?y))";
    check(
        text,
        &[
            ("(twice ?y)", "1 | 4 | 4.0 | 6 | 536870910"),
            ("(share ?y)", "4/3 | 2 | 2.0 | 8"),
            ("(low ?x)", "0 | 1/2 | 2 | 2.0"),
            ("(rest ?x ?y)", "-7 2 | 0 0 | 2 2"),
        ],
    );
}

/// Enough cases that they are asked all at once, each compared with asking in it alone.
#[test]
fn many_microtheories_at_once_each_see_only_their_own() {
    let cases: String = (0..60)
        .map(|n| {
            let theory = if n % 3 == 0 { "Wide" } else { "Narrow" };
            format!(
                "(in-microtheory BaseKB) (case c{n}) (genlMt c{n} {theory})
                 (in-microtheory c{n}) (edge a b{n}) (edge b{n} z) (road z b{}) (isa b{n} Dog)",
                n % 2
            )
        })
        .collect();
    let common =
        format!("(genlMt Wide Narrow) (genls Dog Pet) (in-microtheory Narrow) {PATH} (edge z end)");
    for (more, is_lifted) in [
        ("", true),
        ("(in-microtheory Wide) (<== (path ?y ?x) (edge ?x ?y))", true),
        (
            "(in-microtheory c4) (<== (edge ?x ?x) (road ?x ?_)) (in-microtheory c5) (<== (edge ?x ?x) (road ?x ?_))",
            true,
        ),
        ("(in-microtheory Narrow) (genlPreds road edge) (isa road SymmetricBinaryPredicate)", true),
        ("(in-microtheory c7 :exclude-globals t) (in-microtheory BaseKB) (edge end a)", true),
        ("(in-microtheory Wide) (genlPreds road edge)", false),
        ("(in-microtheory c9) (isa edge TransitiveBinaryPredicate)", false),
        (
            "(in-microtheory Narrow) (<== (isa edge SymmetricBinaryPredicate) (uninferredSentence (road z b1)))",
            false,
        ),
    ] {
        let kb = kb(&format!("{common} {cases} {more}"));
        for (outer, inner) in [
            ("(ist-Information ?c ..)", "(path ?x ?y)"),
            ("(ist-Information ?c ..)", "(and (path ?x z) (uninferredSentence (isa ?x Pet)))"),
            ("(uninferredSentence (ist-Information ?c ..))", "(path b0 ?y)"),
            ("(evaluate ?n (TheCountOf ?y (ist-Information ?c ..)))", "(path ?x ?y)"),
        ] {
            let goal = outer.replace("..", inner);
            let query =
                Query::new(format!("(and (case ?c) {goal})")).evaluator(Evaluator::BottomUp);
            let whole = kb.ask(query.profile()).unwrap();
            let mut found: Vec<_> = whole
                .iter()
                .map(|a| a.values().map(|v| format!("{v} ")).collect::<String>())
                .collect();
            let mut wanted = Vec::new();
            for case in (0..60).map(|n| format!("c{n}")) {
                let alone = kb.ask(Query::new(goal.replace("?c", &case)).explain()).unwrap();
                let row = |a: analogos::Answer<'_>| {
                    a.values().map(|v| format!("{v} ")).collect::<String>()
                };
                wanted.extend(alone.iter().map(|answer| format!("{case} {}", row(answer))));
            }
            found.sort();
            wanted.sort();
            assert_eq!(found, wanted, "{goal} with {more}");
            let rule =
                whole.profile().iter().filter(|rule| rule.rule.starts_with("(<== (path ?x ?z)"));
            let has_column = rule.flat_map(|rule| &rule.plans).any(|plan| plan.contains("?_"));
            assert_eq!(has_column, is_lifted, "{goal} with {more}");
        }
    }
}

#[test]
fn bound_calls_that_explode_give_way_to_open_ones() {
    let nodes: String = (0..300).map(|n| format!("(node {n}) (same {n} {n})")).collect();
    let kb =
        kb(&format!("{nodes} (<== (linked ?x ?y) (same ?x ?y)) (<== (linked ?x ?y) (same ?y ?x))"));
    // The binding test fixes the order, which makes 90,000 calls with a table each.
    let goal = "(and (node ?x) (node ?y) (groundExpression ?y) (linked ?x ?y))";
    let answers = kb.ask(Query::new(goal).profile()).unwrap();
    let plans = answers.profile().iter().flat_map(|rule| &rule.plans);
    assert_eq!(
        (answers.len(), plans.filter(|plan| plan.starts_with("bottom-up")).count()),
        (300, 2)
    );
}

#[test]
fn a_negated_relation_is_whole_whatever_was_demanded_of_it() {
    let text = format!(
        "{PATH} (edge a b) (edge b c) (n a) (n b) (n c) (<== (far ?x ?y) (n ?x) (n ?y) (uninferredSentence (path ?x ?y)))"
    );
    check(
        &text,
        &[("(far a ?y)", "a"), ("(far ?x c)", "c"), ("(far a c)", ""), ("(far ?x b)", "b | c")],
    );
}

#[test]
fn an_aggregate_over_a_cycle_ends() {
    let text = "(e a b 1) (e b a 1) (e b c 5) (e a c 9) (n b) (n c)
        (<== (d ?y ?w) (e a ?y ?w))
        (<== (d ?z ?s) (d ?y ?v) (e ?y ?z ?w) (evaluate ?s (PlusFn ?v ?w)) (lessThan ?s 20))
        (<== (best ?y ?m) (n ?y) (evaluate ?m (TheMinimumOf ?w (d ?y ?w))))
        (<== (loop ?m) (evaluate ?m (TheCountOf ?x (loop ?x))))";
    check(text, &[("(best ?y ?m)", "b 1 | c 6")]);
    assert_eq!(fault(&kb(text), "(loop ?m)").0, FaultKind::NegativeCycle);
}

#[test]
fn negations_of_every_shape() {
    let text = "(p a) (p b) (q a x) (r b y y) (r a x y)
        (<== (ground) (uninferredSentence (q b x)))
        (<== (next ?x) (ground) (p ?x) (uninferredSentence (nothing ?x)))
        (<== (constants ?x) (p ?x) (uninferredSentence (q ?x x)) (uninferredSentence (q ?x y)))
        (<== (anonymous ?x) (p ?x) (uninferredSentence (q ?_ ?x)) (uninferredSentence (q ?x ?_)))
        (<== (repeated ?x) (p ?x) (uninferredSentence (r ?x ?l ?l)))
        (<== (nested ?x) (p ?x) (uninferredSentence (and (p ?y) (uninferredSentence (or (equals ?x ?y) (q ?x ?_))))))";
    let cases = [
        ("(ground)", "true"),
        ("(next ?x)", "a | b"),
        ("(constants ?x)", "b"),
        ("(anonymous ?x)", "b"),
    ];
    check(text, &cases);
    check(text, &[("(repeated ?x)", "a"), ("(nested ?x)", "a"), ("(nested b)", "")]);
}

#[test]
fn a_negation_before_its_binder_is_local_and_loading_shows_both_rewrites() {
    let kb = KnowledgeBase::new();
    let report = kb
        .load_text("kb.krf", "(p a) (p b) (q a)\n(<== (r ?x) (uninferredSentence (q ?x)) (p ?x))")
        .unwrap();
    crate::snapshot("negation_bound_too_late", &report.diagnostics[0].to_string());
    assert_eq!(
        [ask(&kb, "(r ?x)"), ask(&kb, "(r b)"), ask(&kb, "(and (p ?x) (r ?x))")],
        ["", "true", "b"]
    );
}

#[test]
fn negation_through_recursion_is_judged_by_goal() {
    let wins = "(<== (wins ?x) (edge ?x ?y) (uninferredSentence (wins ?y)))";
    check(&format!("{wins} {}", chain(5)), &[("(wins ?x)", "n0 | n2 | n4")]);
    // `lit` is a positive cycle that the negation reads while it is still being filled.
    let tangled = "(wire a b) (wire b a) (wire b c) (source a) (guard d c) (guard e d) (guard f z)
        (<== (lit ?x) (source ?x)) (<== (lit ?y) (wire ?x ?y) (lit ?x))
        (<== (lit ?x) (guard ?x ?y) (uninferredSentence (lit ?y)))";
    check(tangled, &[("(lit ?x)", "a | b | c | e | f")]);
    let (kind, message) =
        fault(&kb("(<== (p ?x) (q ?x))\n(<== (q ?x) (uninferredSentence (p ?x)))"), "(p a)");
    assert_eq!(kind, FaultKind::NegativeCycle);
    crate::snapshot("negative_cycle", &message);
}

#[test]
fn aggregates_of_nothing_of_groups_and_of_equal_values() {
    let text = "(g x) (g y) (w x a 5) (w x b 5) (w x b 5) (bad 1) (bad two)";
    check(
        text,
        &[
            ("(evaluate ?n (TheCountOf ?v (none ?v)))", "0"),
            ("(and (g ?g) (evaluate ?n (TheSumOf ?v (w ?g ?k ?v))))", "x 10 | y 0"),
            ("(and (g ?g) (evaluate ?n (TheCountOf ?v (w ?g ?k ?v))))", "x 1 | y 0"),
            ("(and (g ?g) (evaluate ?n (TheMaximumOf (TimesFn ?v 2) (w ?g ?k ?v))))", "x 10"),
            ("(evaluate ?l (TheBottomOf 1 ?k ?v (w ?g ?k ?v)))", "(TheList a)"),
        ],
    );
    assert!(
        fault(&kb(text), "(evaluate ?n (TheSumOf ?v (bad ?v)))").1.contains("two is not a number")
    );
    assert_eq!(fault(&kb(text), "(evaluate ?n (TheCountOf ?z (g ?g)))").0, FaultKind::Unbound);
}

#[test]
fn repeated_unused_and_constant_arguments() {
    let text = "(e a a) (e a b) (e c d)
        (<== (loop ?x) (e ?x ?x)) (<== (twice ?x ?x k) (e ?x ?_)) (<== (twice ?x ?y j) (e ?y ?x))
        (<== (source ?x) (e ?x ?u) (e ?x ?v))";
    check(
        text,
        &[("(loop ?x)", "a"), ("(source ?x)", "a | c"), ("(twice ?x ?x ?t)", "a j | a k | c k")],
    );
    check(text, &[("(twice ?x ?y k)", "a a | c c"), ("(twice b ?y ?t)", "a j")]);
}

#[test]
fn numbers_are_exact_and_have_one_spelling() {
    check(
        "(v 1) (v 1.0) (v -0.0) (v 0.0) (v 2/2) (v 2147483648) (v 268435456) (v 268435455)",
        &[
            ("(v ?x)", "0.0 | 1 | 1.0 | 268435455 | 268435456 | 2147483648"),
            ("(evaluate ?x (TimesFn 9223372036854775807 2))", "18446744073709551614"),
            ("(evaluate ?x (QuotientFn -9223372036854775808 -1))", "9223372036854775808"),
            ("(evaluate ?x (AbsoluteValueFn -9223372036854775808))", "9223372036854775808"),
            ("(evaluate 1 (DifferenceFn (ExponentFn 2 64) 18446744073709551615))", "true"),
            (
                "(evaluate ?x (TheList (ModuloFn -7 2) (ModuloFn 7 -2) (RoundFn 5/2) (RoundFn -3.5) (FloorFn -1/2)))",
                "(TheList 1 -1 2 -4 -1)",
            ),
            (
                "(evaluate ?x (TheList (ExponentFn 2/3 -2) (ExponentFn 4 0.5) (TimesFn -1 0.0)))",
                "(TheList 9/4 2.0 0.0)",
            ),
            ("(greaterThan 9007199254740993 9007199254740992.0)", "true"),
            ("(and (lessThanOrEqualTo 3 3.0) (different 3 3.0) (equalp 3 3.0))", "true"),
            ("(evaluate 0 (ModuloFn (DifferenceFn (ExponentFn 7 1000000) 1) 6))", "true"),
        ],
    );
    // There is no NaN, so every term equals itself.
    for goal in [
        "(evaluate ?x (QuotientFn 0.0 0.0))",
        "(evaluate ?x (SqrtFn -1))",
        "(evaluate ?x (ExpFn 1000))",
    ] {
        assert_eq!(fault(&kb(""), goal).0, FaultKind::Evaluation);
    }
}

#[test]
fn a_division_never_runs_ahead_of_its_guard() {
    let text = "(n 0) (n 2) (safe 2)
        (<== (half ?y) (n ?x) (safe ?x) (evaluate ?y (QuotientFn 1 ?x)))
        (<== (inverse ?x ?y) (n ?x) (evaluate ?y (QuotientFn 1 ?x)))
        (<== (guarded ?y) (n ?x) (different ?x 0) (inverse ?x ?y))
        (<== (joined ?x ?z ?y) (pair ?x ?z) (inverse ?x ?y)) (pair 2 a)";
    check(text, &[("(half ?y)", "1/2"), ("(guarded ?y)", "1/2"), ("(joined ?x ?z ?y)", "2 a 1/2")]);
    assert!(
        fault(&kb(text), "(inverse ?x ?y)")
            .1
            .ends_with("division by zero\n  in the rule at kb.krf:3")
    );
}

#[test]
fn narrowing_or_retracting_a_rule_takes_its_conclusions_away() {
    let kb = kb("(p a) (p b) (q b)");
    kb.tell("(<== (r ?x) (p ?x))").unwrap();
    assert_eq!(ask(&kb, "(r ?x)"), "a | b");
    kb.transaction(|t| {
        t.untell("(<== (r ?x) (p ?x))").and_then(|_| t.tell("(<== (r ?x) (p ?x) (q ?x))"))
    })
    .unwrap();
    assert_eq!(ask(&kb, "(r ?x)"), "b");
    kb.untell("(q b)").unwrap();
    assert_eq!(ask(&kb, "(r ?x)"), "");
}

#[test]
fn recursion_ends_where_its_answers_do() {
    let text = "(n 2) (n 5) (tick 0) (p (f (f a))) (nat z) (item (s (s z))) (item q)
        (<== (clash ?a ?b) (n ?a) (n ?b) (lessThan ?a ?b) (lessThan ?b ?a))
        (<== (tick ?m) (tick ?n) (lessThan ?n 3) (evaluate ?m (PlusFn ?n 1)))
        (<== (p ?x) (p (f ?x)))
        (<== (nat (s ?x)) (nat ?x)) (<== (fine ?x) (item ?x) (nat ?x))";
    check(
        text,
        &[("(clash ?a ?b)", ""), ("(tick ?n)", "0 | 1 | 2 | 3"), ("(p a)", "true"), ("(p b)", "")],
    );
    check(text, &[("(p ?x)", "a | (f a) | (f (f a))"), ("(fine ?x)", "(s (s z))")]);
    let (kind, message) = fault(&kb(text), "(nat ?x)");
    assert!(kind == FaultKind::Limit && message.contains("nesting limit of 1000"), "{message}");
}

#[test]
fn depth_and_length_overflow_no_stack() {
    on_small_stack(|| {
        let rules = "(<== (far ?x) (edge ?x ?y) (far ?y)) (far n20000)
                     (<== (wins ?x) (edge ?x ?y) (uninferredSentence (wins ?y)))";
        check(
            &format!("{rules} {}", chain(20_000)),
            &[("(far n0)", "true"), ("(wins n1)", "true")],
        );
        let deep = |core: &str| format!("{}{core}{}", "(f ".repeat(997), ")".repeat(997));
        check(&format!("(p {}) (<== (q ?x) (p {}))", deep("a"), deep("?x")), &[("(q ?x)", "a")]);
        check(
            "",
            &[(&format!("(evaluate ?x {}0{})", "(PlusFn 1 ".repeat(998), ")".repeat(998)), "998")],
        );
        check(
            "(p a)",
            &[(&format!("{}(p a){}", "(uninferredSentence ".repeat(998), ")".repeat(998)), "true")],
        );
        let body: String = (0..300).map(|n| format!("(edge ?v{n} ?v{})", n + 1)).collect();
        check(&format!("{} (<== (long ?v0) {body})", chain(301)), &[("(long ?x)", "n0 | n1")]);
        let strata: String =
            (0..1500).map(|n| format!("(<== (p{} ?x) (p{n} ?x))", n + 1)).collect();
        check(&format!("(p0 a) {strata}"), &[("(p1500 ?x)", "a"), ("(p1500 a)", "true")]);
    });
}

#[test]
fn rules_over_open_terms_unify_as_in_prolog() {
    let text = "(<== (append nil ?l ?l)) (<== (append (c ?h ?t) ?l (c ?h ?r)) (append ?t ?l ?r))
        (<== (likes ?anyone Tea)) (<== (same ?x ?x))";
    check(
        text,
        &[
            (
                "(append ?a ?b (c 1 (c 2 nil)))",
                "nil (c 1 (c 2 nil)) | (c 1 nil) (c 2 nil) | (c 1 (c 2 nil)) nil",
            ),
            ("(likes ?who ?what)", "?_0 Tea"),
            ("(and (same ?x ?y) (likes Ann ?y))", "Tea Tea"),
            ("(unifies ?x (f ?x))", ""),
            ("(and (matches (f ?x) (f 1)) (uninferredSentence (matches (f 1) (f ?z))))", "1"),
        ],
    );
}

#[test]
fn binding_tests_see_what_the_caller_bound() {
    let text = "(n a) (<== (seen ?x) (groundExpression ?x) (n ?x)) (<== (mode ?x open) (variableExpression ?x))
        (<== (mode ?x bound) (not (variableExpression ?x))) (<== (both ?x) (seen ?x) (n ?x))";
    check(
        text,
        &[
            ("(seen ?x)", ""),
            ("(seen a)", "true"),
            ("(both ?x)", ""),
            ("(and (n ?x) (seen ?x))", "a"),
        ],
    );
    check(text, &[("(mode a ?m)", "bound"), ("(mode ??x ?m)", "open")]);
}

#[test]
fn hierarchies_inherit_whichever_arguments_are_bound() {
    let text = "(genls A B) (genls B C) (isa x A) (isa y B) (genlPreds p q) (genlPreds q r) (p x y)
        (inverseBinaryPredicateOf r back) (kind z A) (<== (isa ?t ?c) (kind ?t ?c))
        (<== (genlPreds ?a ?b) (narrower ?a ?b)) (narrower o p) (o y z)";
    check(
        text,
        &[
            ("(isa ?t ?c)", "x A | x B | x C | y B | y C | z A | z B | z C"),
            ("(isa ?t C)", "x | y | z"),
            ("(isa z ?c)", "A | B | C"),
            ("(genls ?a C)", "A | B"),
            ("(back ?a ?b)", "y x | z y"),
            ("(?relation x y)", "p | q | r"),
            ("(nonTransitiveInference (isa z ?c))", "A"),
            ("(inferenceOnly (isa ?t ?c))", "z A"),
        ],
    );
}

#[test]
fn microtheories_hide_and_share_what_they_should() {
    let text = "(genlMt A B) (p base) (in-microtheory A) (p a) (in-microtheory B) (p b) (genlMt B A)
        (in-microtheory (SageGenFn 1 Pool)) (p general) (in-microtheory Alone :exclude-globals t) (p alone)";
    check(
        text,
        &[
            ("(p ?x)", "a | alone | b | base"),
            ("(ist-Information B (p ?x))", "a | b | base"),
            ("(ist-Information A (localOnly (p ?x)))", "a"),
            ("(ist-Information A (localOnly (contextEnvAllowed (p b))))", "true"),
            ("(ist-Information (SageGenFn 1 Pool) (p ?x))", "base | general"),
            ("(ist-Information Alone (and (p ?x) (queryContext ?mt) (genlMt B A)))", "alone Alone"),
            ("(ist-Information NothingPSC (p ?x))", ""),
            ("(ist-Information ?mt (p general))", ""),
        ],
    );
}

#[test]
fn implications_are_rules_only_if_they_are_horn() {
    let text = "(p a) (implies (p ?x) (q ?x)) (=> (p ?x) (not (r ?x))) (implies (p a) (ground))
        (=> (p ?x) (built (F ?x))) (=> (p @ROW) (row @ROW)) (=> (?f a) (variable ?f))
        (=> (p ?x) (or (either ?x) (other ?x))) (=> (exists (?y) (p ?y)) (exists1)) (follows @ann Bob)";
    check(
        text,
        &[
            ("(q ?x)", "a"),
            ("(not (r ?x))", "a"),
            ("(ground)", "true"),
            ("(implies (p a) ?then)", "(ground)"),
        ],
    );
    check(
        text,
        &[
            ("(or (built ?x) (row ?x) (variable ?x) (either ?x) (exists1))", ""),
            ("(follows @bob ?x)", ""),
        ],
    );
}

#[test]
fn the_parts_of_terms_sets_lists_and_text() {
    check(
        "(size a 3) (size b 1)",
        &[
            ("(formulaArgument (p a b) ?n ?x)", "0 p | 1 a | 2 b"),
            ("(and (natFunction (F a) ?f) (operatorFormulas ?p (p a)) (atomicTerm ?f))", "F p"),
            ("(containsPattern (g ?x) (f (g 1) (h (g 2))))", "1 | 2"),
            (
                "(and (subsetOf (TheSet a) (TheSet b a)) (alphalessp a \"b\") (someSatisfies ?x (TheSet a c) (size ?x ?n)))",
                "true",
            ),
            (
                "(evaluate (TheSet c a) (SetOrCollectionIntersection (TheSet a b c) (SetMinusFn (TheSet a b c d) b)))",
                "true",
            ),
            (
                "(evaluate ?x (JoinListsFn (SublistFromToFn (ListFn a b c d) 2 3) (ReverseListFn (RestOfListFn (TheList 1 2 3)))))",
                "(TheList b c 3 2)",
            ),
            (
                "(evaluate ?x (TheList (NthInListFn 2 (TheList a b)) (PositionInListFn b (TheList a b)) (ListMemberFn c (TheList a))))",
                "(TheList b 2 False)",
            ),
            (
                "(evaluate ?x (TheList (MaximumFn (TheSet a b) (FunctionToArg 2 size)) (Average (TheList 1 2) IdentityFn)))",
                "(TheList 3 3/2)",
            ),
            ("(evaluate ?x (GreaterThan-UnitValuesFn (Meter 3) (Meter 2.5)))", "True"),
            ("(evaluate ?x (SymbolFn (UpperCaseFn (StringFn \"é\" b))))", "ÉB"),
            (
                "(and (unifies ?e (PlusFn 1 2)) (evaluate ?v ?e) (evaluate ?s Rosa))",
                "(PlusFn 1 2) 3 Rosa",
            ),
        ],
    );
}

#[test]
fn many_alternatives_do_not_multiply() {
    let body: String = (0..40).map(|n| format!("(or (a ?v{n}) (b ?v{n}))")).collect();
    let body = body.replace("?v", "?x ?v");
    assert_eq!(kb(&format!("(a k 1) (<== (p ?x) {body})")).ask("(p ?x)").unwrap().len(), 1);
    // Twelve parts with ten matches each, and then a goal that fails.
    let cars: String = (0..10).map(|n| format!("(has t c{n}) (long c{n}) (has t d{n})")).collect();
    let parts: String = (0..12).map(|n| format!("(has ?t ?c{n}) (long ?c{n})")).collect();
    assert!(
        kb(&format!("{cars} (red z) (<== (p ?t) {parts} (has ?t ?c) (red ?c))"))
            .ask("(p t)")
            .unwrap()
            .is_empty()
    );
}

#[test]
fn what_cannot_run_is_named() {
    let kb = KnowledgeBase::new();
    let text =
        "(<== (pick ?x) (evaluate ?x (NextUniqueIDFn)))\n(<== (and))\n(<== (p ?x) q)\n(edge a b)
(<== (r ?y) (evaluate ?y (PlusFn ?x 1)) (uninferredSentence (q ?y)) (p ?x))
(<== (s ?n) (evaluate ?n (TheCountOf ?y (edge ?x ?y))) (p ?x))
(<== (t ?x) (p ?x) (uninferredSentence (p ?x) (q ?x)))
(<== (genlMt ?x ?y) (edge ?x ?y))";
    let warnings = kb.load_text("kb.krf", text).unwrap().diagnostics;
    crate::snapshot(
        "rule_warnings",
        &warnings.iter().map(|warning| format!("{warning}\n")).collect::<String>(),
    );
    for (goal, kind, named) in [
        ("(and (edge a b) ?goal)", FaultKind::Unbound, "?goal"),
        ("(different ?x a)", FaultKind::Unbound, "?x"),
        ("(evaluate ?x (ModuloFn 1))", FaultKind::Evaluation, "takes 2 arguments"),
        ("edge", FaultKind::Malformed, "edge"),
    ] {
        let found = fault(&kb, goal);
        assert!(found.0 == kind && found.1.contains(named), "{found:?}");
    }
    let warned = |query: Query| kb.ask(query).unwrap().warnings().join("\n");
    assert_eq!(
        warned("(Edge ?x ?y)".into()),
        "unknown predicate `Edge`: no fact or rule has it; did you mean `edge`?"
    );
    assert_eq!(warned("(edge ?x)".into()), "`edge` takes 2 arguments, not 1");
    assert!(
        warned(Query::new("(edge ?x ?y)").within("basekb")).ends_with("did you mean `BaseKB`?")
    );
    assert_eq!(warned("(edge b ?y)".into()), "");
}

#[test]
fn a_head_with_a_variable_operator_concludes_only_what_it_names() {
    let text = "(holds likes a b) (holds hates c d) (<== (?p ?x ?y) (holds ?p ?x ?y))
        (<== ((Twice ?p) ?x) (?p ?x ?x)) (same e e)";
    check(text, &[("(likes ?x ?y)", "a b"), ("(other ?x ?y)", ""), ("((Twice same) ?x)", "e")]);
}

#[test]
fn an_open_operator_reaches_heads_that_leave_theirs_open() {
    let text =
        "(has red a) (has blue b) (<== (?p ?x) (has ?p ?x)) (<== ((F ?k) ?x ?x ?x) (has ?k ?x))";
    check(text, &[("(?p a)", "red"), ("((F ?k) b ?y ?z)", "blue b b")]);
}

#[test]
fn what_is_stated_for_a_built_in_binds_where_the_goal_is_written() {
    let text = "(elementOf a g) (elementOf b g) (bad a) (rank Lo 1) (rank Hi 2) (lessThan 7 3) (n 1) (n Lo) (equals c d)
        (<== (ok ?x) (elementOf ?x ?g) (uninferredSentence (bad ?x)))
        (<== (lessThan ?a ?b) (rank ?a ?i) (rank ?b ?j) (lessThan ?i ?j))";
    check(
        text,
        &[
            ("(ok ?x)", "b"),
            ("(and (lessThan ?a ?b) (evaluate ?c (TheCountOf ?i (rank ?a ?i))))", "Lo Hi 1"),
            ("(lessThan ?x 3)", ""),
            ("(and (lessThan ?x ?y) (n ?x) (or (rank ?y ?_) (rank ?_ ?y)))", "1 2 | Lo Hi"),
        ],
    );
    assert_eq!(fault(&kb(text), "(equals c ?x)").0, FaultKind::Unbound);
}

#[test]
fn formulas_of_tests_are_tests_and_wait_as_they_do() {
    let either = "(or (lessThan ?x 2) (greaterThan ?x 5))".repeat(7);
    check(
        "(n 1) (n 2)",
        &[
            ("(and (not (not (equals ?x 1))) (n ?x))", "1"),
            ("(and (not (or (equals ?x 1) (equals ?x 3))) (n ?x))", "2"),
            ("(and (not (and (evaluate ?y (PlusFn ?x 1)) (lessThan ?y 3))) (n ?x))", "2"),
            ("(and (n ?x) (not (everySatisfies ?v (TheSet 1) (equals ?v ?x))))", "2"),
            ("(and (localOnly (lessThan ?x 2)) (n ?x))", "1"),
            (&format!("(and {either} (n ?x))"), "1"),
        ],
    );
}

#[test]
fn one_answer_settles_a_negation_or_a_goal_without_variables() {
    let many: String = (0..2000).map(|n| format!("(n {n})")).collect();
    let text = "(nat z) (<== (nat (s ?x)) (nat ?x)) (<== (t ?a ?b ?c ?d) (n ?a) (n ?b) (n ?c) (n ?d)) (<== (any) (t ?a ?b ?c ?d))";
    let kb = kb(&format!("{many} {text}"));
    for (goal, count) in [
        ("(uninferredSentence (nat ?x))", 0),
        ("(uninferredSentence (t ?a ?b ?c ?d))", 0),
        ("(any)", 1),
    ] {
        let answers = kb.ask(goal).unwrap();
        assert_eq!((answers.len(), answers.stop()), (count, None), "{goal}");
    }
}

#[test]
fn quantifiers_and_aggregates_nest_and_recur() {
    let text = "(r a b) (r b a) (r b c) (reach c)
        (<== (reach ?x) (r ?x ?_) (someSatisfies ?v (TheClosedRetrievalSetOf ?y (r ?x ?y)) (reach ?v)))";
    check(
        text,
        &[
            ("(reach ?x)", "a | b | c"),
            ("(evaluate ?t (TheTopOf 1 ?x (TheCountOf ?y (r ?x ?y)) (r ?x ?_)))", "(TheList b)"),
            ("(evaluate ?x (ExponentFn -1 100000000000000000001))", "-1"),
        ],
    );
}

#[test]
fn facts_are_found_by_terms_inside_their_arguments() {
    let facts: String = (0..30)
        .map(|n| {
            format!(
                "(n {n}) (holdsIn t{} (at {n} p{n})) (holdsIn t0 (on {n})) (holdsIn t0 {n})",
                n % 2
            )
        })
        .collect();
    let wanted: Vec<_> = (0..30).map(|n| format!("{n} t{} p{n}", n % 2)).collect();
    check(
        &facts,
        &[("(and (n ?x) (groundExpression ?x) (holdsIn ?t (at ?x ?y)))", &wanted.join(" | "))],
    );
}

#[test]
fn a_statement_under_ist_information_goes_to_that_microtheory() {
    let kb = kb("(ist-Information A (p 1))");
    kb.execute("(everySatisfies ?n (TheSet 2 3) (tell (ist-Information B (p ?n))))").unwrap();
    assert_eq!(ask(&kb, "(ist-Information ?mt (p ?n))"), "A 1 | B 2 | B 3");
    assert_eq!(kb.untell("(ist-Information A (p 1))").unwrap().removed.len(), 1);
    assert!(kb.ask("(ist-Information Nope (p 1))").unwrap().warnings()[0].contains("`Nope`"));
    assert_eq!(kb.ask(Query::new("(tell (p 4))").explain()).unwrap().len(), 1);
    assert_eq!(ask(&kb, "(p 4)"), "");
}

#[test]
fn a_rule_that_many_microtheories_state_runs_once() {
    let kb = kb(&(0..50)
        .map(|n| format!("(in-microtheory M{n}) (p {n}) (<== (r ?x) (or (p ?x) (q ?x)))"))
        .collect::<String>());
    let answers = kb.ask(Query::new("(r ?x)").profile()).unwrap();
    assert_eq!((answers.len(), answers.profile().iter().map(|rule| rule.tuples).sum()), (50, 50));
    assert_eq!(ask(&kb, "(ist-Information M7 (r ?x))"), "7");
}

/// Open goals on such rules renumber their ids and drop unread columns. An explained one does neither.
#[test]
fn open_goals_on_large_mixed_input_agree_with_backchaining() {
    let rules = "(<== (hop ?x ?y ?label) (edge ?x ?y) (tag ?y ?label))
        (<== (hop ?x ?z ?label) (hop ?x ?y ?label) (edge ?y ?z) (different ?z n7 ?x))
        (<== (hop ?x Sink ?x) (hop ?x ?x ?_) (on))
        (<== (far ?x ?y) (hop ?x ?y ?_) (uninferredSentence (edge ?x ?y)))
        (<== (used ?label) (hop ?_ ?_ ?label))
        (<== (any) (hop ?_ ?_ ?_))
        (<== (marked ?x Yes) (any) (tag ?x ?x))";
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let node = |n: u64| match n % (seed + 1) {
            0 => format!("n{n}"),
            1 => format!("{}", n * 999_983),
            _ => format!("(f {n})"),
        };
        let facts = (0..300).map(|n| {
            let mut near = || node(n / 10 * 10 + random.u64(..10));
            format!("(edge {} {}) (tag {} {})", near(), near(), near(), near())
        });
        let kb = kb(&format!("(on) {rules} {}", facts.collect::<String>()));
        for goal in ["(far ?x ?y)", "(used ?l)", "(marked ?x ?y)", "(hop ?x ?y ?l)"] {
            let [open, explained] = [Query::new(goal), Query::new(goal).explain()].map(|query| {
                kb.ask(query).unwrap().iter().map(|a| a.to_string()).collect::<Vec<_>>()
            });
            assert!(open.len() > 5 && open == explained, "{goal} with seed {seed}");
        }
    }
}

#[test]
fn a_cycle_through_thousands_of_predicates_takes_rounds_only_where_something_is_new() {
    let rules = (0..4000).map(|n| format!("(<== (p{} ?x ?y) (p{n} ?y ?x))", (n + 1) % 4000));
    assert_eq!(
        ask(&kb(&format!("(p0 a b) {}", rules.collect::<String>())), "(p3999 ?x ?y)"),
        "b a"
    );
}
