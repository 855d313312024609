//! Listing the names of a knowledge base.

use analogos::{KnowledgeBase, Listed, NameEntry, Term, Vocabulary, VocabularyOptions};

const TEXT: &str = r#"
    (arity grazes 2) (comment flies "It can fly.") (genls Gull Bird)
    (<== (flies ?x) (isa ?x Bird) (uninferredSentence (grounded ?x)) (different ?x Rock))
    (in-microtheory Zoo) (caseLibraryContains Places Zoo)
    (isa Skip Gull) (isa Gus Gull) (feeds Zed Skip) (feeds Ann (MotherFn Gus)) (feeds Ann)
    (in-microtheory Farm) (feeds Al Cow)"#;

fn listed(kb: &KnowledgeBase, prefix: &str, microtheory: Option<&str>, limit: usize) -> Vocabulary {
    let mut options = VocabularyOptions::default();
    (options.prefix, options.limit) = (prefix.to_owned(), limit);
    options.microtheory = microtheory.map(str::to_owned);
    kb.vocabulary(&options).unwrap()
}

fn names(list: &Listed<NameEntry>) -> String {
    list.entries.iter().map(|entry| format!("{}:{} ", entry.name, entry.count)).collect()
}

fn example() -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.tell(TEXT).unwrap();
    kb
}

#[test]
fn predicates_come_from_facts_rules_and_declarations() {
    let known = listed(&example(), "", None, 100);
    let lines = known.predicates.entries.iter().map(|entry| serde_json::json!(entry).to_string());
    crate::snapshot("vocabulary", &lines.collect::<Vec<_>>().join("\n"));
    assert_eq!(names(&known.collections), "Gull:2 Bird:0 ");
    assert_eq!(names(&known.microtheories), "Zoo:6 BaseKB:4 Farm:1 ");
    assert_eq!(names(&known.libraries), "Places:1 ");
}

#[test]
fn a_prefix_a_microtheory_and_a_limit_narrow_the_lists() {
    let kb = example();
    assert_eq!(names(&listed(&kb, "gU", None, 9).names), "Gull:3 Gus:2 ");
    assert_eq!(names(&listed(&kb, "mot", None, 9).names), "MotherFn:1 ");
    assert_eq!(listed(&kb, "plusf", None, 0).built_ins.entries[0].to_string(), "PlusFn");
    let feeds = &listed(&kb, "fe", Some("Farm"), 9).predicates;
    assert_eq!((feeds.total, feeds.entries[0].facts), (1, 1));
    let first = listed(&kb, "", None, 1).microtheories;
    assert_eq!((first.total, names(&first).as_str()), (3, "Zoo:6 "));
}

#[test]
fn the_records_of_learning_are_listed_only_under_a_prefix() {
    let kb = KnowledgeBase::new();
    let [library, won] = ["Games", "won"].map(Term::symbol);
    for case in ["A", "B"] {
        kb.add_case(&library, &Term::symbol(case), "(scored x y)", "(won x)").unwrap();
    }
    kb.learn(&library, &[won], &Default::default()).unwrap();
    let known = listed(&kb, "", None, 9);
    let rules =
        known.predicates.entries.iter().map(|entry| format!("{}:{} ", entry.name, entry.rules));
    assert_eq!(rules.collect::<String>(), "scored:0 won:1 caseLibraryContains:0 ");
    assert_eq!(names(&known.libraries), "Games:2 ");
    assert_eq!(listed(&kb, "sageConst", None, 9).predicates.entries[0].facts, 2);
}

#[test]
fn what_is_untold_is_no_longer_listed() {
    let kb = example();
    kb.untell_in("Farm", "(feeds Al Cow)").unwrap();
    assert_eq!(listed(&kb, "Cow", None, 9).names.total, 0);
    assert_eq!(listed(&kb, "Farm", None, 9).microtheories.total, 0);
}
