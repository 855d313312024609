//! Transactions, budgets, explanations and extensions, through the library and the command.

use std::time::Duration;

use analogos::{Cancel, Error, FaultKind, KnowledgeBase, Limits, Query, Stop, Term, Update};

use crate::deduction::{PATH, ask, chain, fault, kb};
use crate::{analogos, snapshot};

const NATURALS: &str = "(nat 0) (<== (nat ?m) (nat ?n) (evaluate ?m (PlusFn ?n 1)))";

/// Three thousand things, and a rule for every four of them.
fn vast() -> String {
    let things: String = (0..3000).map(|n| format!("(thing t{n})")).collect();
    format!("{things} (<== (four ?a ?b ?c ?d) (thing ?a) (thing ?b) (thing ?c) (thing ?d))")
}

#[test]
fn a_failed_transaction_changes_nothing() {
    let kb = kb("(p a)");
    assert!(kb.transaction(|t| t.untell("(p a)").and_then(|_| t.tell("(p b) (p"))).is_err());
    // Carrying on past a failed load does not commit half of it.
    assert!(kb.transaction(|t| Ok(t.load_text("other", "(p c) )").is_err())).is_err());
    assert!(matches!(kb.transaction(|_| kb.tell("(p d)")), Err(Error::Argument(_))));
    assert_eq!(ask(&kb, "(p ?x)"), "a");
}

#[test]
fn a_query_within_a_transaction_sees_its_changes() {
    let kb = kb("(p a)");
    kb.transaction(|t| {
        t.untell("(p a)")?;
        t.tell("(p b) (<== (copy) (p ?x) (tell (q ?x)))")?;
        t.execute("(copy)")
    })
    .unwrap();
    assert_eq!(ask(&kb, "(q ?x)"), "b");
}

#[test]
fn a_fact_lasts_as_long_as_any_of_its_sources() {
    let kb = kb("(p a) (p b) (p c) (<== (q ?x) (p ?x))");
    kb.load_text("second", "(p b)\n(<== (q ?x) (p ?x))").unwrap();
    let told = kb.tell("(p c) (p d) (p d)").unwrap();
    assert_eq!((told.added.len(), told.already_there.len()), (1, 2));
    kb.load_text("kb.krf", "(p e)").unwrap();
    assert_eq!(ask(&kb, "(q ?x)"), "b | c | d | e");
    assert!(
        kb.ask(Query::new("(q b)").explain())
            .unwrap()
            .to_string()
            .contains("rule in BaseKB, second:2")
    );
    let untold = kb.untell("(p b) (p z)").unwrap();
    assert_eq!(
        (untold.removed.len(), untold.not_found.len(), ask(&kb, "(q b)").as_str()),
        (1, 1, "")
    );
}

#[test]
fn answers_do_not_depend_on_the_order_of_loading() {
    let mut facts = ["(v b)", "(v (f a))", "(v \"b\")", "(v 10)", "(v a)", "(v 9.5)", "(v (f 1))"];
    for _ in 0..2 {
        let kb = kb(&facts.concat());
        assert_eq!(ask(&kb, "(v ?x)"), "9.5 | 10 | \"b\" | a | b | (f 1) | (f a)");
        assert_eq!(
            ask(&kb, "(evaluate ?s (TheClosedRetrievalSetOf ?x (v ?x)))"),
            "(TheSet 9.5 10 \"b\" a b (f 1) (f a))"
        );
        facts.reverse();
    }
    for width in 1..5 {
        let rows: Vec<Vec<i64>> = (0..600)
            .map(|n| {
                (0..width)
                    .map(|at| (n * 37 + at) % [601, 7, 3, 5][(width - 1 - at) as usize])
                    .collect()
            })
            .collect();
        let list = |row: &[String]| format!("(r {})", row.join(" "));
        let kb = kb(&rows
            .iter()
            .map(|row| list(&row.iter().map(|n| format!("n{n:03}")).collect::<Vec<_>>()))
            .collect::<String>());
        let answers =
            kb.ask(list(&(0..width).map(|at| format!("?v{at}")).collect::<Vec<_>>())).unwrap();
        assert!(
            answers.len() == 600 && answers.iter().map(|answer| answer.to_string()).is_sorted()
        );
    }
}

#[test]
fn readers_see_whole_transactions() {
    let kb = kb("(left 0) (right 0)");
    std::thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                (0..300).for_each(|_| {
                    assert_eq!(kb.ask("(and (left ?n) (right ?n))").unwrap().len(), 1)
                })
            });
        }
        for n in 0..300 {
            let pair = |n| format!("(left {n}) (right {n})");
            kb.transaction(|t| t.untell(&pair(n)).and_then(|_| t.tell(&pair(n + 1)))).unwrap();
        }
    });
}

#[test]
fn a_limit_stops_work_that_would_not_end() {
    let kb = kb(&format!("{NATURALS} {} (p a) (p b)", vast()));
    for (goal, limit) in [
        ("(nat ?n)", 5),
        ("(and (nat ?n) (greaterThan ?n 100))", 2),
        ("(four ?a ?b ?c ?d)", 1),
        ("(and (four ?a ?b ?c ?d) (different ?a ?d))", 3),
        ("(p ?x)", 1),
        ("(p a)", 0),
    ] {
        let answers = kb.ask(Query::new(goal).limit(limit)).unwrap();
        assert_eq!((answers.len(), answers.stop()), (limit, Some(Stop::Limit)), "{goal}");
    }
    assert!(kb.ask(Query::new("(p ?x)").limit(2)).unwrap().is_complete());
    assert!(kb.ask("(nat 500)").unwrap().is_complete());
}

#[test]
fn time_and_cancellation_are_checked_inside_joins_and_arithmetic() {
    let kb = kb(&format!("{NATURALS} {}", vast()));
    let cancel = Cancel::default();
    cancel.cancel();
    for goal in [
        "(four ?a ?b ?c ?d)",
        "(four t1 ?b ?c ?d)",
        "(nat ?n)",
        "(evaluate ?x (ExponentFn 3 1000000000))",
        "(evaluate ?x (QuotientFn (ExponentFn 3 2000000) (ExponentFn 7 1000000)))",
    ] {
        assert_eq!(
            kb.count(Query::new(goal).timeout(Duration::from_millis(30))).unwrap().stop,
            Some(Stop::Time),
            "{goal}"
        );
        assert_eq!(
            kb.ask(Query::new(goal).cancellable(&cancel)).unwrap().stop(),
            Some(Stop::Cancelled),
            "{goal}"
        );
    }
    assert_eq!(kb.ask("(withTimeout 0.02 (nat ?n))").unwrap().stop(), Some(Stop::Time));
}

#[test]
fn a_partial_table_never_reaches_a_negation_or_an_aggregate() {
    let mut limits = Limits::default();
    limits.memory = 1 << 20;
    let kb = KnowledgeBase::with_limits(limits);
    kb.tell(&format!("{NATURALS} {}", vast())).unwrap();
    kb.tell("(twice z 0) (<== (twice (f ?x ?x) ?j) (twice ?x ?i) (lessThan ?i 40) (evaluate ?j (PlusFn ?i 1)))").unwrap();
    for goal in [
        "(uninferredSentence (nat -1))",
        "(evaluate ?c (TheCountOf ?n (nat ?n)))",
        "(evaluate ?x (ExponentFn 2 100000000000))",
        "(and (twice ??x 40) (evaluate ?s (StringFn ??x)))",
    ] {
        let answers = kb.ask(goal).unwrap();
        assert_eq!((answers.len(), answers.stop()), (0, Some(Stop::Memory)), "{goal}");
    }
    assert_eq!(kb.ask("(four ?a ?b ?c ?d)").unwrap().stop(), Some(Stop::Memory));
    let partial = kb.ask("(nat ?n)").unwrap();
    assert!(partial.len() > 100 && partial.stop() == Some(Stop::Memory));
}

#[test]
fn effects_need_write_access_and_a_query_that_succeeds() {
    let kb = kb(&format!(
        "{NATURALS} (item a) (item b)
        (<== (markAll) (item ?x) (tell (marked ?x)))
        (<== (markOne) (item ?x) (tell (chosen ?x)) (equals ?x b) (uninferredSentence (marked z)))
        (<== (endless ?n) (tell (begun)) (nat ?n))"
    ));
    assert_eq!(fault(&kb, "(markAll)").0, FaultKind::ReadOnly);
    assert_eq!(kb.execute("(and (markAll) (false))").unwrap().1.added.len(), 0);
    assert_eq!(kb.execute(Query::new("(endless ?n)").limit(2)).unwrap().1.added.len(), 0);
    assert_eq!(
        kb.execute("(and (markAll) (markOne) (uninferredSentence (marked a)))")
            .unwrap()
            .1
            .added
            .len(),
        3
    );
    assert_eq!(
        [ask(&kb, "(marked ?x)"), ask(&kb, "(chosen ?x)"), ask(&kb, "(begun)")],
        ["a | b", "b", ""]
    );
    kb.execute(Query::new("(forEffectOnly (and (item ?x) (tell (seen (F ?x)))))").within("Notes"))
        .unwrap();
    assert_eq!(ask(&kb, "(ist-Information ?mt (seen ?x))"), "Notes (F a) | Notes (F b)");
}

#[test]
fn standing_queries_follow_new_names_new_terms_and_errors() {
    let kb = kb(
        "(<== (share ?who ?part) (owed ?who ?n) (evaluate ?part (QuotientFn 1 ?n))) (owed Ann 1)",
    );
    let [open, bound, unknown] = ["(share ?who ?part)", "(share Zed ?part)", "(late ?who)"]
        .map(|goal| kb.watch(goal).unwrap());
    let next = |watch: &analogos::Watch| {
        watch
            .next_change()
            .map(|change| change.map(|c| serde_json::to_string(&c).unwrap()).map_err(drop))
    };
    assert_eq!(next(&open), Some(Ok(r#"{"added":[["Ann","1"]],"removed":[]}"#.to_owned())));
    kb.tell("(owed Zed 3) (late Zed)").unwrap();
    assert_eq!(next(&open), Some(Ok(r#"{"added":[["Zed","1/3"]],"removed":[]}"#.to_owned())));
    assert_eq!(next(&bound), Some(Ok(r#"{"added":[["1/3"]],"removed":[]}"#.to_owned())));
    assert_eq!(next(&unknown), Some(Ok(r#"{"added":[["Zed"]],"removed":[]}"#.to_owned())));
    kb.transaction(|t| t.tell("(owed Bob 0)").and_then(|_| t.untell("(owed Zed 3)"))).unwrap();
    assert_eq!(next(&open), Some(Err(())));
    kb.untell("(owed Bob 0)").unwrap();
    assert_eq!(next(&open), Some(Ok(r#"{"added":[],"removed":[["Zed","1/3"]]}"#.to_owned())));
    assert_eq!((next(&open), next(&unknown)), (None, None));
}

#[test]
fn rust_predicates_wait_for_inputs_and_serve_rules_loaded_earlier() {
    let kb = kb("(n 6) (<== (proper ?d) (divisor ?n ?d) (n ?n) (lessThan (TwiceFn ?d) ?n))");
    let integer = |term: &Term| term.to_string().parse::<i64>().map_err(|error| error.to_string());
    let divisors = move |given: &[Term]| {
        integer(&given[0]).map(|n| (1..=n).filter(|d| n % d == 0).map(|d| vec![d.into()]).collect())
    };
    kb.define_predicate("divisor", 1, 1, divisors).unwrap();
    kb.define_function("TwiceFn", move |given| integer(&given[0]).map(|n| Term::from(2 * n)))
        .unwrap();
    assert_eq!(ask(&kb, "(proper ?d)"), "1 | 2");
    assert!(fault(&kb, "(divisor six ?d)").1.starts_with("`divisor` failed"));
    assert!(matches!(
        kb.define_function("PlusFn", |_| Err(String::new())),
        Err(Error::Argument(_))
    ));
}

#[test]
fn a_proof_is_the_shortest() {
    let rules = "(<== (path ?x ?z) (edge ?x ?y) (path ?y ?z)) (<== (path ?x ?y) (edge ?x ?y))";
    let kb = kb(&format!("{rules} {} (edge n0 n39)", chain(40)));
    let answers = kb.ask(Query::new("(path n0 n40)").explain()).unwrap();
    assert_eq!(answers.iter().next().unwrap().proof().unwrap().steps.len(), 4);
}

#[test]
fn explanations_as_text_and_as_data() {
    let kb = kb("(genls Dog Animal)
(<== (fed ?x ?n) (isa ?x Animal) (uninferredSentence (asleep ?x))
     (evaluate ?n (TheSumOf ?g (ist-Information Kitchen (bowl ?x ?g)))) (greaterThan ?n 100))
(<== (fed ?x 0) (wild ?x))
(in-microtheory Home) (isa Rex Dog) (isa Pip Dog)
(in-microtheory Kitchen) (bowl Rex 80) (bowl Rex 40) (bowl Pip 10) (wild Pip)");
    for (name, goal) in [("proof", "(fed ?x ?n)"), ("why_not", "(fed Pip ?n)")] {
        let answers = kb.ask(Query::new(goal).within("Home").explain()).unwrap();
        snapshot(name, &format!("{answers}\n{}", serde_json::to_string(&answers).unwrap()));
    }
}

#[test]
fn the_profile_has_plans_and_tuples_by_rule() {
    let answers =
        kb(&format!("{PATH} {}", chain(10))).ask(Query::new("(path ?x ?y)").profile()).unwrap();
    let mut rules: Vec<_> = answers
        .profile()
        .iter()
        .map(|r| format!("{} {} {:?}\n", r.tuples, r.rule, r.plans))
        .collect();
    rules.sort();
    snapshot("profile", &rules.concat());
}

#[test]
fn the_command_has_its_formats_and_exit_statuses() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let file = write(
        "kb.krf",
        &format!(
            "{NATURALS} (note Ann \"=1+1, \\\"x\\\"\") (note |Bo b| -3) (<== (mark) (tell (marked)))"
        ),
    );
    let run = |rest: &[&str]| {
        let (status, out, _) = analogos(&[&["query", &file], rest].concat());
        (status, out)
    };
    let note = |format| run(&["-q", "(note ?who ?text)", "--format", format]).1;
    snapshot("answer_formats", &["text", "json", "csv", "krf"].map(note).join("\n"));
    assert_eq!(
        run(&["-q", "(nat 3)", "--format", "json"]),
        (0, "{\"answers\":[{}],\"complete\":true}\n".to_owned())
    );
    assert_eq!(run(&["-q", "(note ?a ?b)", "--count"]), (0, "2\n".to_owned()));
    assert_eq!(run(&["-q", "(unheard ?x)"]), (0, "no answers\n".to_owned()));
    assert_eq!(run(&["-q", "(nat ?n)", "--limit", "2"]), (3, "?n\n0\n1\n".to_owned()));
    assert_eq!([run(&["-q", "(nat"]).0, run(&["-q", "(lessThan ?x 1)"]).0, run(&[]).0], [1, 1, 2]);
    let goals = write(
        "goals.txt",
        "\u{feff}(marked)\r\n\r\n; so that it is told\r\n(mark)\r(oops\r\n(marked)",
    );
    let (status, out) = run(&["--queries", &goals]);
    let lines: Vec<serde_json::Value> =
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let counts: Vec<_> =
        lines.iter().map(|line| line["answers"].as_array().map(Vec::len)).collect();
    assert_eq!((status, counts), (1, vec![Some(0), Some(1), None, Some(1)]));
}

#[test]
fn a_proof_over_terms_that_double_stays_within_the_memory_budget() {
    let mut limits = analogos::Limits::default();
    limits.memory = 1 << 20;
    let kb = KnowledgeBase::with_limits(limits);
    kb.tell("(tree 0 leaf) (<== (done ?n) (tree ?n ?t))
        (<== (tree ?n (f ?t ?t)) (greaterThan ?n 0) (evaluate ?m (DifferenceFn ?n 1)) (tree ?m ?t))")
        .unwrap();
    let answers = kb.ask(Query::new("(done 11)").explain()).unwrap();
    let proof = answers.iter().next().unwrap().proof().unwrap().to_string();
    assert!(proof.contains("(tree ...)") && proof.contains("(tree 0 leaf)"));
    assert_eq!(kb.ask("(done 14)").unwrap().stop(), Some(analogos::Stop::Memory));
}

#[test]
fn a_goal_warns_of_a_new_name_that_is_a_collection_or_a_slip() {
    let kb = kb("(isa Rex Dog) (likes Annabel Rex)");
    let warnings = |goal| kb.count(goal).unwrap().warnings.join("\n");
    let slip = "unknown collection `Dgo`: no fact or rule has it; did you mean `Dog`?";
    assert_eq!(kb.ask("(isa ?x Dgo)").unwrap().warnings(), [slip]);
    assert_eq!(warnings("(and (isa ?x Dog) (uninferredSentence (isa ?x Dgo)))"), slip);
    assert_eq!(warnings("(isa ?x Cat)"), "unknown collection `Cat`: no fact or rule has it");
    assert!(warnings("(likes Anabel ?x)").ends_with("did you mean `Annabel`?"));
    for sound in ["(likes Stranger ?x)", "(likes Rox ?x)", "(likes Zedd zedd)", "(isa Annabel Dog)"]
    {
        assert_eq!(warnings(sound), "", "{sound}");
    }
}

#[test]
fn what_if_does_without_a_fact_wherever_it_is_inherited_from() {
    let text = "(genlMt Storm Winter) (<== (open ?x) (road ?x) (uninferredSentence (shut ?x)))
        (road Pass) (in-microtheory Winter) (shut Pass)";
    let (kb, open) = (kb(text), Query::new("(open ?x)").within("Storm"));
    let change = Update::new().untell("(shut ?any) (road Ford)").tell("(road Lane)");
    let (world, warnings) = kb.what_if(&change.within("Storm")).unwrap();
    assert_eq!(world.ask(open.clone()).unwrap().to_string(), "?x\nLane\nPass\n");
    assert_eq!(warnings[0].message, "(road Ford) is not stated");
    assert!(kb.ask(open).unwrap().is_empty());
}

#[test]
fn a_rule_is_untold_under_other_variables_from_a_pattern_of_microtheories() {
    let rules = "(<== (p ?x ?y) (q ?x ?y)) (<== (p ?x ?x) (q ?x ?x))";
    let kb = kb(&format!("(in-microtheory (DayFn 1)) {rules} (in-microtheory Other) {rules}"));
    let edit = kb.untell("(ist-Information (DayFn ?n) (<== (p ?a ?b) (q ?a ?b)))").unwrap();
    assert_eq!(edit.to_string(), "removed: (<== (p ?x ?y) (q ?x ?y)) in (DayFn 1)\n");
}

#[test]
fn a_database_is_not_taken_for_a_knowledge_file() {
    let error = KnowledgeBase::new().load("tests/fixtures/format-1.db").unwrap_err();
    assert!(error.to_string().contains("this is a database"), "{error}");
}
