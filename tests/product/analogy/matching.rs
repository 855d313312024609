//! One behaviour of matching in each test.

use analogos::{Error, KnowledgeBase, Limits, Match, MatchOptions, Merge, Normalization};

use super::{cases, constrained, entities, inferred, matched, term};

const SYMMETRIC: &str = "(isa s SymmetricBinaryPredicate)";

fn plain(vocabulary: &str, base: &str, target: &str) -> Match {
    matched(&cases(vocabulary, base, target), &MatchOptions::default()).unwrap()
}

fn normalized(found: &Match) -> f64 {
    found.best().map_or(0.0, |best| best.normalized())
}

fn message(result: Result<Match, Error>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn scores_trickle_down_and_unlike_functions_earn_less() {
    let found = plain(
        "",
        "(flow a b c d) (greater (PressureFn a) (PressureFn b)) (wet c)",
        "(flow w x y z) (greater (HeatFn w) (HeatFn x))",
    );
    let best = found.best().unwrap();
    assert_eq!((best.score(), found.self_scores()), (0.0926, (0.1025, 0.098)));
    assert_eq!(best.substitutions(), [(term("PressureFn"), term("HeatFn"))]);
    let (base, target) = (926.0 / 1025.0, 926.0 / 980.0);
    for (normalization, expected) in [
        (Normalization::Mean, 1852.0 / 2005.0),
        (Normalization::Base, base),
        (Normalization::Target, target),
        (Normalization::Greater, base),
        (Normalization::HarmonicMean, (base + target) / 2.0),
        (Normalization::GeometricMean, 926.0 / f64::sqrt(1025.0 * 980.0)),
    ] {
        assert!((best.normalized_by(normalization) - expected).abs() < 1e-12, "{normalization:?}");
    }
}

#[test]
fn a_declaration_outranks_the_name_and_may_come_through_genls() {
    let run = |vocabulary| plain(vocabulary, "(p (AFn a))", "(p (b x))").best().is_some();
    assert!(!run(""));
    assert!(run("(isa b UnaryFunction) (genls UnaryFunction Function-Denotational)"));
    assert!(!run("(isa b Function-Denotational) (isa AFn Relation)"));
}

#[test]
fn isa_is_an_attribute_and_is_turned_back() {
    let found = plain("", "(isa a Cat) (isa b Dog) (Old b) (sees a b)", "(Cat x) (isa y Old)");
    assert_eq!(entities(&found), "a=x b=y");
    assert_eq!(inferred(&found), ["(sees x y)", "(isa y Dog)"]);
}

#[test]
fn a_case_inherits_nothing_and_omits_what_is_not_for_analogy() {
    let base = r#"(p a) (genlMt B Above) (comment a "x") (secret a) (isa a Hidden) (q a)"#;
    let vocabulary = "(notForAnalogy secret) (isa Hidden NotForAnalogyPredicate)
        (in-microtheory Above) (r a)";
    assert_eq!(inferred(&plain(vocabulary, base, "(p x)")), ["(q x)"]);
}

#[test]
fn an_atomic_term_is_an_entity() {
    let run = |vocabulary| entities(&plain(vocabulary, "(p (YearFn 1990))", "(p x)"));
    assert_eq!(run(""), "");
    assert_eq!(run("(atomicAnalogyNat YearFn)"), "(YearFn 1990)=x");
}

#[test]
fn a_ubiquitous_predicate_starts_no_match_and_no_inference() {
    let ubiquitous = "(ubiquitousForAnalogy u)";
    assert!(plain(ubiquitous, "(u a)", "(u x)").best().is_none());
    let found = plain(ubiquitous, "(p (u a)) (u a b)", "(p (u x))");
    assert_eq!((entities(&found), inferred(&found).len()), ("a=x".into(), 0));
}

#[test]
fn the_number_of_arguments_must_agree() {
    let found = plain("", "(not (and (p a) (q b) (r c)))", "(not (and (p x) (q y)))");
    assert_eq!(found.best().unwrap().expressions().len(), 2);
}

#[test]
fn a_symmetric_fact_is_its_reversal_and_keeps_its_spelling() {
    let found = plain(SYMMETRIC, "(s b a) (s a b) (p a) (q b) (s c a)", "(s y x) (p y) (q x)");
    assert_eq!(found.self_scores().0, 0.026);
    assert_eq!(entities(&found), "a=y b=x");
    assert_eq!(inferred(&found), ["(s (AnalogySkolemFn c) y)"]);
}

#[test]
fn unordered_arguments_match_a_renamed_copy_perfectly() {
    for (base, target) in [
        // The reference sees only one reading of a symmetric argument.
        ("(not (and (s a b) (r a b)))", "(not (and (r y x) (s x y)))"),
        // It refuses repeated arguments, and counts them twice in a self-score.
        ("(p (and (q a) (q a) (q b)))", "(p (and (q x) (q y) (q y)))"),
        ("(r a a)", "(r x x)"),
        ("(p (TheSet a b)) (p (TheSet b a))", "(p (TheSet x y)) (p (TheSet y x))"),
    ] {
        assert_eq!(normalized(&plain(SYMMETRIC, base, target)), 1.0, "{base}");
    }
}

#[test]
fn a_parent_fails_if_its_unordered_arguments_cannot_be_assigned() {
    let found = plain("", "(not (and (r a a) (r b c)))", "(not (and (r x y) (r u w)))");
    assert_eq!(found.best().unwrap().expressions().len(), 1);
}

#[test]
fn a_wide_set_is_assigned_to_suit_the_rest_of_the_mapping() {
    let case = |name: &str, step: usize| {
        let members: String = (0..41).map(|n| format!(" {name}{}", n * step % 41)).collect();
        let facts: String =
            (0..41).map(|n| format!("(link{} {name}{n} {name}{})", n % 5, n / 2)).collect();
        format!("(not (holds (TheSet{members}) (TheSet {name}1 {name}0))) {facts}")
    };
    for merge in [Merge::Search, Merge::Greedy] {
        let mut options = MatchOptions::default();
        options.merge = merge;
        let found = matched(&cases("", &case("a", 1), &case("x", 7)), &options).unwrap();
        assert_eq!(normalized(&found), 1.0, "{merge:?}");
    }
}

#[test]
fn a_wide_conjunction_of_one_relation_is_matched_whole() {
    let chain = |name: &str, step: usize| {
        let link = |n: usize| format!("(next {name}{n} {name}{})", n + 1);
        format!("(believes (and {}))", (0..13).map(|n| link(n * step % 13)).collect::<String>())
    };
    assert_eq!(normalized(&plain("", &chain("a", 3), &chain("x", 5))), 1.0);
}

#[test]
fn a_shared_name_earns_nothing_but_settles_a_tie() {
    assert_eq!(entities(&plain("", "(p a) (p b)", "(p b) (p c)")), "a=c b=b");
    assert_eq!(entities(&plain("", "(r a 3) (q a)", "(r 3 a) (q 3)")), "3=a a=3");
}

#[test]
fn minimal_ascension_aligns_arguments_with_a_near_ancestor() {
    let hierarchy = "(genlPreds kicks hits) (genlPreds punches hits) (genlPreds hits touches)
        (genlPreds pats touches) (genls Cat Pet) (genls Dog Pet)";
    let score = |base, target, ascension| {
        let mut options = MatchOptions::default();
        options.ascension = ascension;
        let found = matched(&cases(hierarchy, base, target), &options).unwrap();
        found.best().map_or(0.0, |best| (best.score() * 1e4).round())
    };
    assert_eq!(score("(not (kicks a b))", "(not (punches x y))", 0), 0.0);
    // not: 5; the verbs: 0.8 * (5 + 40) = 36; each entity: 8 * 36.
    assert_eq!(score("(not (kicks a b))", "(not (punches x y))", 1), 617.0);
    assert_eq!(score("(not (kicks a b))", "(not (pats x y))", 1), 0.0);
    assert_eq!(score("(not (kicks a b))", "(not (pats x y))", 2), 495.0);
    assert_eq!(score("(not (isa a Cat))", "(not (isa x Dog))", 1), 329.0);
    // Only like predicates start a match, and a predicate has one counterpart.
    assert_eq!(score("(kicks a b)", "(punches x y)", 2), 0.0);
    assert_eq!(score("(not (kicks a b)) (kicks c d)", "(not (punches x y)) (kicks u w)", 1), 617.0);
}

#[test]
fn inferences_have_skolems_scores_and_a_reverse() {
    let kb = cases("", "(p a) (causes (p a) (q a 7)) (r a) (z c)", "(p x) (t x y)");
    let found = matched(&kb, &MatchOptions::default()).unwrap();
    let best = found.best().unwrap();
    assert_eq!(inferred(&found), ["(causes (p x) (q x (AnalogySkolemFn 7)))", "(r x)"]);
    // causes: 5; p and q: 45 each; a: 720; 7: 360.
    let first = &best.inferences()[0];
    assert_eq!((first.support, first.extrapolation), (0.0765, 410.0 / 1175.0));
    assert_eq!(best.reverse_inferences()[0].fact, term("(t a (AnalogySkolemFn y))"));
    let mut options = MatchOptions::default();
    options.entity_support = false;
    assert_eq!(inferred(&matched(&kb, &options).unwrap()).len(), 1);
}

#[test]
fn a_predicate_is_not_the_entity_of_the_same_name() {
    assert_eq!(inferred(&plain("", "(p q) (q q)", "(p x)")), ["(q x)"]);
}

#[test]
fn close_decimals_are_different_entities() {
    let found = plain("", "(p 0.123456789) (p 0.123456788)", "(p x) (p y)");
    assert_eq!(found.best().unwrap().entities().len(), 2);
}

#[test]
fn differences_are_read_off_the_mapping() {
    let found = plain("", "(on a b) (isa a Red) (isa b Big) (far c d)", "(on x y) (isa x Blue)");
    let differences = found.best().unwrap().differences();
    assert_eq!(differences.alignable.base, [term("(isa a Red)"), term("(isa b Big)")]);
    assert_eq!(differences.nonalignable.base, [term("(far c d)")]);
    assert!(differences.nonalignable.target.is_empty());
    let [property] = &differences.properties[..] else { panic!("{differences:?}") };
    assert_eq!(property.attributes.target, [term("(isa x Blue)")]);
    assert_eq!(property.kernels, [(term("(on a b)"), term("(on x y)"))]);
}

#[test]
fn each_constraint_changes_the_mapping() {
    let kb = cases(
        "",
        "(r a b) (p (AFn a)) (isa a Man) (isa b Boy) (goal b) (mean a)",
        "(r x y) (p (BFn x)) (isa y Man) (isa x Girl) (goal z)",
    );
    for (constraint, expected) in [
        ("(excludedCorrespondence b z)", "a=x b=y"),
        ("(excludedCorrespondence a x)", "a=y b=z"),
        ("(excludedCorrespondence (r a b) (r x y))", "a=x b=z"),
        ("(excludedCorrespondence AFn BFn)", "a=y b=z"),
        ("(requiredCorrespondence a z)", "a=z"),
        ("(requiredCorrespondence (goal b) (goal z))", "a=x b=z"),
        ("(requiredCorrespondence (mean a) (goal z))", "a=z"),
        ("(requiredInMapping (isa a Man))", "a=y b=z"),
        ("(requiredInMapping (r x y))", "a=x b=y"),
        ("(requiredInMapping goal)", "a=x b=z"),
        ("(requiredInMapping (mean a))", ""),
        ("(identicalFunctions)", "a=y b=z"),
        ("(requireWithinPartitionCorrespondences Man)", "a=y b=z"),
        ("(excludedCross-PartitionCorrespondences (TheSet Man Boy))", "a=x b=z"),
    ] {
        assert_eq!(
            entities(&matched(&kb, &constrained(&[constraint])).unwrap()),
            expected,
            "{constraint}"
        );
    }
}

#[test]
fn a_fact_that_must_be_mapped_takes_its_best_counterpart_among_many() {
    let decoys: String = (0..60).map(|n| format!("(guilty d{n})")).collect();
    let kb = cases("", "(guilty a) (stole a b)", &format!("{decoys} (guilty x) (stole x y)"));
    let found = matched(&kb, &constrained(&["(requiredInMapping (guilty a))"])).unwrap();
    assert_eq!(entities(&found), "a=x b=y");
}

#[test]
fn bad_constraints_and_cases_are_named() {
    let kb = cases("(in-microtheory Notes) (comment a \"x\")", "(r a b) (q a a)", "(r x y)");
    let refusal = |constraints: &[&str]| message(matched(&kb, &constrained(constraints)));
    for other in [
        "(requiredCorrespondence a y)",
        "(requiredCorrespondence b x)",
        "(excludedCorrespondence b y)",
    ] {
        let text = refusal(&["(requiredCorrespondence (r a b) (r x y))", other]);
        assert!(text.ends_with(&format!("contradicts `{other}`")), "{text}");
    }
    let (absent, required) = ("(requiredInMapping nobody)", "(requiredCorrespondence a x)");
    assert_eq!(
        refusal(&[absent, "(identicalFunctions)", required, "(excludedCorrespondence a x)"]),
        "`a` is required to correspond to `x`, but that contradicts `(excludedCorrespondence a x)`"
    );
    for partition in [
        "(requireWithinPartitionCorrespondences Absent)",
        "(excludedCross-PartitionCorrespondences (TheSet Absent Gone))",
    ] {
        let options = constrained(&[partition]);
        assert_eq!(options.constraints[0].to_string(), partition);
        assert_eq!(
            matched(&kb, &options).unwrap().warnings(),
            ["the constraint on `Absent` is ignored: it is not in the base or the target"]
        );
    }
    assert_eq!(
        refusal(&["(requiredCorrespondence (q a a) (r x y))"]),
        "`(q a a)` is required to correspond to `(r x y)`, but their parts do not align one to one"
    );
    let found = matched(&kb, &constrained(&["(requiredCorrespondence a nobody)"])).unwrap();
    assert_eq!(
        found.warnings(),
        ["the constraint on `nobody` is ignored: it is not in the target"]
    );
    let named = |name| message(kb.match_cases(&term(name), &term("T"), &MatchOptions::default()));
    assert!(named("notes").starts_with("unknown case `notes`"));
    assert!(named("notes").ends_with("did you mean `Notes`?"));
    assert!(named("Notes").starts_with("the case `Notes` is empty"));
    assert!(named("(MinimalCaseFn nobody)").ends_with("it gathers no facts"));
}

#[test]
fn rounding_keeps_a_deep_copy_from_normalizing_past_one() {
    for depth in [40, 333, 990] {
        let nested = |x: &str| {
            let opening: String = (0..depth).map(|n| format!("(and {x}{n} ")).collect();
            format!("(top {opening}{x}{})", ")".repeat(depth))
        };
        let found = matched(&cases("", &nested("a"), &nested("x")), &MatchOptions::default());
        let share = found.unwrap().best().unwrap().normalized();
        assert!((1.0 - 1e-12..=1.0).contains(&share), "{depth}: {share}");
    }
}

#[test]
fn constructors_gather_cases() {
    let world =
        "(in-microtheory W) (owns ann (PetFn ann)) (likes bob ann) (isa bob Man) (tall bob) (p c)
        (in-microtheory V) (sees ann c) (in-microtheory E)";
    let kb = cases(world, "(b 1)", "(t 1)");
    let facts = |name: &str| {
        let found = kb.match_cases(&term(name), &term(name), &MatchOptions::default()).unwrap();
        let names = found.best().unwrap().expressions().into_iter().map(|pair| pair.0.to_string());
        names
            .map(|text| text[1..].split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(facts("(KBCaseFn V)"), "sees");
    assert_eq!(facts("(MinimalCaseFn ann)"), "PetFn likes owns sees");
    assert_eq!(facts("(MinimalCaseFromMtFn ann V)"), "sees");
    assert_eq!(facts("(CaseFn ann)"), "PetFn isa likes owns p sees tall");
    assert_eq!(facts("(CaseUnionFn (TheSet B (ExplicitCaseFn T)))"), "b t");
    assert_eq!(facts("(CaseUnionFn B (CaseOfFactsFn (z 1)))"), "b z");
}

#[test]
fn too_many_hypotheses_are_refused_until_the_limit_is_raised() {
    let flat = |name: &str| (0..40).map(|n| format!("(p {name}{n})")).collect::<String>();
    let text = format!("(in-microtheory B) {} (in-microtheory T) {}", flat("a"), flat("x"));
    let run = |hypotheses| {
        let mut limits = Limits::default();
        limits.hypotheses = hypotheses;
        let kb = KnowledgeBase::with_limits(limits);
        kb.load_text("flat", &text).unwrap();
        matched(&kb, &MatchOptions::default())
    };
    for limit in [1599, 3199] {
        assert!(matches!(run(limit), Err(Error::Limit(text)) if text.contains(&limit.to_string())));
    }
    assert_eq!(normalized(&run(3200).unwrap()), 1.0);
}

#[test]
fn the_deepest_facts_match_on_a_small_stack_and_scores_do_not_wrap() {
    let nested = |depth, leaf: &str| {
        (0..depth).map(|n| format!("(p{} ", n % 100)).collect::<String>()
            + leaf
            + &")".repeat(depth)
    };
    let run = move || {
        let base = format!("{} (q a) (not {})", nested(1000, "a"), nested(999, "a"));
        let kb = cases("", &base, &format!("{} (q x)", nested(1000, "x")));
        for merge in [Merge::Search, Merge::Greedy] {
            let mut options = MatchOptions::default();
            options.merge = merge;
            let found = matched(&kb, &options).unwrap();
            let best = found.best().unwrap();
            assert_eq!((best.score(), entities(&found)), (f64::MAX, "a=x".into()));
            assert!((best.normalized_by(Normalization::Target) - 1.0).abs() < 1e-12);
            assert!((best.normalized() - 2.0 / 3.0).abs() < 1e-9);
            assert_eq!(best.inferences().len(), 1);
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}
