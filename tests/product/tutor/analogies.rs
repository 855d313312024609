//! The solver of word analogies, as a call and as a predicate.

use analogos::{CompleteOptions, KnowledgeBase, Query, TutorError, complete};

use super::naive;

#[test]
fn the_search_finds_what_listing_every_program_finds() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..400 {
        let letters = 2 + round as u8 % 3;
        let mut word = |longest| -> String {
            (0..random.usize(1..=longest))
                .map(|_| char::from(b'a' + random.u8(..letters)))
                .collect()
        };
        let (a, b, c) = (word(7), word(6), word(7));
        let found =
            complete(&a, &b, &c).ok().map(|found| (found.bits, found.programs, found.solutions));
        assert_eq!(found, naive::solve(&a, &b, &c), "{a}:{b}::{c}");
        let parts = CompleteOptions::default().complexities(&a, &b, &c).unwrap();
        assert_eq!([parts.k_a, parts.k_ab, parts.k_ac], naive::parts(&a, &b, &c), "{a}:{b}::{c}");
    }
}

#[test]
fn any_script_and_either_spelling_of_an_accent() {
    assert_eq!(complete("食べる", "食べた", "見る").unwrap().solutions, ["見た"]);
    assert_eq!(complete("a,b", "a:b", "c,d").unwrap().solutions, ["c:d"]);
    let composed = complete("maa", "maalla", "pää").unwrap();
    assert_eq!(complete("maa", "maalla", "pa\u{308}a\u{308}").unwrap(), composed);
}

#[test]
fn refusals_name_their_cause() {
    let message = |a, b, c| complete(a, b, c).unwrap_err().to_string();
    assert_eq!(message("a", "", "c"), "the second word is empty");
    assert!(message("go", "went", "walk").contains("`went` shares no letter with `go`"));
    let long = "x".repeat(65);
    assert!(message("a", "b", &long).contains("has 65 letters, and the limit is 64"));
    let mut options = CompleteOptions::default();
    options.letters = usize::MAX;
    assert_eq!(options.complete("a", "an", &"x".repeat(127)).unwrap().solutions[0].len(), 128);
    assert!(matches!(options.complete("a", "an", &"x".repeat(128)), Err(TutorError::Limit(_))));
    options.steps = 10;
    assert!(
        options.complete("kissa", "kissan", "koira").unwrap_err().to_string().contains("10 steps")
    );
}

#[test]
fn repetitive_and_long_words_take_few_steps() {
    let mut options = CompleteOptions::default();
    options.steps = 3_000_000;
    let first = |a: &str, b: &str, c: &str| options.complete(a, b, c).unwrap().solutions.remove(0);
    assert_eq!(first(&"a".repeat(16), &"a".repeat(17), &"b".repeat(16)), "b".repeat(16) + "a");
    assert_eq!(first(&"ab".repeat(16), &"ab".repeat(8), &"cd".repeat(16)), "cd".repeat(8));
    let (a, c) = ("lentokonesuihkuturbiinimoottori", "epäjärjestelmällistyttämättömyys");
    assert_eq!(first(a, &format!("{a}n"), c), format!("{c}n"));
}

#[test]
fn a_list_of_solutions_that_is_cut_says_so() {
    let mut options = CompleteOptions::default();
    options.solutions = 1;
    let found = options.complete("ab", "abab", "c").unwrap();
    assert_eq!((found.solutions, found.truncated), (vec!["cab".to_owned()], true));
    options.solutions = 2;
    assert!(!options.complete("ab", "abab", "c").unwrap().truncated);
}

#[test]
fn rules_inflect_by_analogy() {
    let kb = KnowledgeBase::new();
    kb.tell(
        r#"(past walk walked) (verb jump) (verb "kick")
           (<== (guess ?verb ?form) (wordAnalogy ?a ?b ?verb ?form) (past ?a ?b) (verb ?verb))"#,
    )
    .unwrap();
    let ask =
        |goal: &str| Vec::from_iter(kb.ask(goal).unwrap().iter().map(|answer| answer.to_string()));
    assert_eq!(ask("(guess jump ?form)"), ["?form = jumped"]);
    assert_eq!(ask("(guess ?verb ?form)").len(), 2);
    assert_eq!(ask(r#"(wordAnalogy ab abab "c" ?d)"#), [r#"?d = "abc""#, r#"?d = "cab""#]);
    assert_eq!(ask("(firstWordAnalogy ab abab c ?d)"), ["?d = cab"]);
    assert_eq!(ask(r#"(wordAnalogy ab abab c "abc")"#).len(), 1);
    assert_eq!(ask("(wordAnalogyBits maa maalla pää d2 ?bits)"), ["?bits = 39"]);
    assert!(ask("(wordAnalogy go went walk ?d)").is_empty());
    let error = |goal: &str| kb.ask(goal).unwrap_err().to_string();
    assert!(error(r#"(wordAnalogy "" a b ?d)"#).contains("the first word is empty"));
    assert!(error("(wordAnalogy (f a) a b ?d)").contains("is not a word"));
    let proved = kb.ask(Query::new("(wordAnalogy maa maalla pää ?d)").explain()).unwrap();
    assert!(proved.to_string().contains("complexity 101 bits"), "{proved}");
}
