//! Each kind of mistake is found, and what only resembles it is not.

use analogos::{KnowledgeBase, LoadOptions, LoadReport};

fn check(text: &str) -> LoadReport {
    let file = tempfile::NamedTempFile::with_suffix(".krf").unwrap();
    std::fs::write(&file, text).unwrap();
    KnowledgeBase::new().check(&[file.path()], &LoadOptions::default()).unwrap()
}

#[test]
fn each_mistake_gets_one_warning() {
    for (text, kind, says) in [
        ("(genlmt A B) (genlmt A C)", "wrong-case", "`genlMt` (and 1 more"),
        ("(isa Dog Collection) (isa Rex dog)", "wrong-case", "`Dog`"),
        ("(parent A B) (<== (kin ?x ?y) (parnet ?x ?y))", "undefined", "mean `parent`"),
        ("(<== (n ?n) (evaluate ?n (TheCountOf ?x (gone ?x))))", "undefined", "`gone`"),
        ("(isa Rex)", "arity", "takes 2"),
        ("(p A B) (<== (q ?x) (p ?x))", "arity", "not 1"),
        ("(arg2Isa age Integer) (age Ann \"old\")", "argument-type", "a string"),
        ("(disjointWith C D) (arg1Isa p C) (isa X D) (p X)", "argument-type", "disjoint"),
        ("(disjointWith C D) (genls E D) (isa X C) (isa X E)", "disjoint", "`C` and `D`"),
        ("(p A) (<== (q ?name) (p ?nmae))", "single-use", "?name, ?nmae"),
        ("(comment A “two words”)", "curly-quote", "curly"),
        ("(name A \"the \"B\" c\")", "inner-quote", "inside"),
        ("(comment A \"a)\n(p A)\n(comment B b\")", "runaway-string", "runs over"),
        ("(isa MotherFn(Ann) Person)", "call-syntax", "MotherFn"),
        ("(lessThan 1 2)", "built-in", "`lessThan`"),
        ("(likes ?x Pizza)", "variable-in-fact", "`likes`"),
        // A sound fact must not vouch for a later one that only resembles it.
        ("(likes Ann Tea) (likes ?x Tea) (likes d::?y Tea)", "variable-in-fact", "1 more"),
        ("(isa Dog Collection) (isa Rex Dog) (isa Rex dog)", "wrong-case", "`Dog`"),
        ("(genls Dog Pet) (genls Pug Dog) (genls Cur dog)", "wrong-case", "`Dog`"),
        ("(arg2Isa age Integer) (age Bo 3) (age Ann \"old\")", "argument-type", "a string"),
        ("(disjointWith C D) (isa Y D) (isa X D) (isa X C)", "disjoint", "1 more"),
        ("(lessThan Rarely Often) (lessThan 1 2)", "built-in", "`lessThan`"),
        ("(name A \"a\" B \"c\") (name A \"the \"B\" c\")", "inner-quote", "inside"),
        ("(says A b c) (says A “two words”)", "curly-quote", "curly"),
        ("(<== (q ?x) (evaluate ?x (PlsuFn 1 2)))", "unknown-function", "`PlusFn`"),
    ] {
        match check(text).diagnostics.as_slice() {
            [found] => assert!(found.kind == Some(kind) && found.message.contains(says), "{found}"),
            found => panic!("{text}: {found:?}"),
        }
    }
}

#[test]
fn sound_knowledge_gets_none_and_inert_formulas_are_counted() {
    let report = check(
        "(isa Course Collection) (arity course 2) (course A B) (elementOf piece group)
         (arg1Isa course Agent) (isa A Student) (comment A \"says “hi”\")
         (<== (takes ?x) (course ?x ?_any) (course ?x ??other))
         (or (p A) (q A)) (implies (p ?x) (or (q ?x) (r ?x))) (p B)",
    );
    assert_eq!((report.diagnostics, report.inert), (vec![], Some(2)));
}

#[test]
fn a_rule_at_the_nesting_limit_is_checked() {
    let text = format!("(<== (p ?x) {}(q ?x){})", "(and ".repeat(998), ")".repeat(998));
    assert_eq!(check(&text).diagnostics[0].kind, Some("undefined"));
}

#[test]
fn the_knowledge_that_we_ship_gets_no_warning() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/kb");
    let report = KnowledgeBase::new().check(&[path], &LoadOptions::default()).unwrap();
    assert_eq!(report.diagnostics, []);
}
