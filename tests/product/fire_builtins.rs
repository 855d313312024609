//! The predicates and functions that FIRE's rules call.

use analogos::{FaultKind, KnowledgeBase, Query, Reason, Term};

use crate::deduction::{ask, check, fault, kb};

#[test]
fn functions_have_their_documented_values() {
    let kb = kb("(mass Earth 6) (mass Mars 1) (mass Venus 5) (rocky Mars)");
    for (expression, expected) in [
        ("(MakeFormulaFn price (TheList Kettle 12))", "(price Kettle 12)"),
        ("(MakeFormulaFn and (TheSet (q) (p)))", "(and (p) (q))"),
        ("(FormulaArgListFn (likes Ann (FriendFn Bob)))", "(TheList Ann (FriendFn Bob))"),
        ("(Arg0Fn (likes Ann Bob))", "likes"),
        ("(Arg2Fn (likes Ann Bob))", "Bob"),
        ("(MakeListFn (a b))", "(TheList a b)"),
        ("(MakeSetFn (b a b))", "(TheSet a b)"),
        ("(ConsFn a (TheList b))", "(TheList a b)"),
        ("(ConsFn likes (Ann Bob))", "(likes Ann Bob)"),
        ("(AssocFn b ((a 1) (b 2)))", "(b 2)"),
        ("(SublisFn ((a . b) (b . a)) (p a (f b)))", "(p b (f a))"),
        ("(SublisFn (TheList (TheList a 1)) (p a a))", "(p 1 1)"),
        ("(SubstituteFormulaFn new old (p old (f old)))", "(p new (f new))"),
        ("(SubstituteFormulaArgPositionFn (TheList 2 1) z (p a (f b)))", "(p a (f z))"),
        ("(SymbolConcatenateFn (TheList Room - 101))", "Room-101"),
        ("(MapFunctionOverList AbsoluteValueFn (TheList -1 2))", "(TheList 1 2)"),
        ("(MapFunctionOverList (FunctionToArg 2 mass) (TheList Mars Earth))", "(TheList 1 6)"),
        (
            "(MapFunctionOverList (FunctionToArg 2 (Kappa (?p ?d) (and (mass ?p ?m) (evaluate ?d (TimesFn 2 ?m))))) (TheList Mars Earth))",
            "(TheList 2 12)",
        ),
        ("(RemoveIfFn (TheList Earth Mars) rocky IdentityFn)", "(TheList Earth)"),
        (
            "(RemoveIfFn (TheSet Earth Mars Venus) (Kappa (?m) (greaterThan ?m 5)) (FunctionToArg 2 mass))",
            "(TheSet Mars Venus)",
        ),
        ("(RemoveDuplicatesFn (TheList b a b))", "(TheList b a)"),
        ("(RemoveFromListFn a (TheList a b a))", "(TheList b)"),
        ("(SecondInListFn (TheList a b c))", "b"),
        ("(CountFn a (TheList a b a))", "2"),
        ("(MaxCountInListFn (TheList b a a c))", "a"),
        ("(SetOfSetsUnionFn (TheSet (TheSet a b) (TheSet c)))", "(TheSet a b c)"),
        ("(SetOfSetsIntersectionFn (TheSet (TheSet a b) (TheSet b c)))", "(TheSet b)"),
        (
            "(CartesianProductFn (TheList (TheSet a b) (TheSet 1)))",
            "(TheSet (TheList a 1) (TheList b 1))",
        ),
        ("(TimesAll (TheSet Earth Venus) (FunctionToArg 2 mass))", "30"),
        ("(VarianceFn (TheList 1 2 3 6))", "7/2"),
        ("(RandomMemberFn (TheSet a))", "a"),
        ("(ListToSetFn (RandomizedListFn (TheList c a b)))", "(TheSet a b c)"),
        ("(ValueFromUnitsFn (Meter 3))", "3"),
        ("(QuantityNumberFn Meter 3)", "(Meter 3)"),
        ("(GeometricMeanFn (Meter 2 8))", "(Meter 4.0)"),
        ("(GreaterThanByFn 111 100 10)", "True"),
        ("(LessThanByFn 95 100 10)", "False"),
        ("(EqualToWithinFn 95 100 10)", "True"),
        (
            "(LaterThanFn (DayFn 1 (MonthFn February (YearFn 2027))) (MonthFn January (YearFn 2027)))",
            "True",
        ),
        ("(Log-10Fn 1000)", "3.0"),
        ("(TruncateFn 7/2)", "3"),
        ("(StringCapitalizeFn \"new YORK\")", "\"New York\""),
        ("(StringPluralFn \"city\")", "\"cities\""),
        ("(StringEqualFn \"Ab\" \"aB\")", "True"),
    ] {
        assert_eq!(ask(&kb, &format!("(evaluate ?value {expression})")), expected, "{expression}");
    }
}

#[test]
fn quantities_convert_between_units_of_one_dimension() {
    let kb = KnowledgeBase::new();
    assert_eq!(
        ask(&kb, "(evaluate ?q (QuantityConversionFn Meter (Kilometer 2)))"),
        "(Meter 2000)"
    );
    let (kind, _) = fault(&kb, "(evaluate ?q (QuantityConversionFn Meter (Kilogram 2)))");
    assert_eq!(kind, FaultKind::Evaluation);
}

#[test]
fn variables_in_stored_formulas_are_listed_and_renamed() {
    check(
        "(schema (on ?top (TopOfFn ?base ?top))) (schemas (TheList (p ?a) (p ?b) (p c)))",
        &[
            (
                "(and (schema ??f) (evaluate ?v (FormulaVariableListFn ??f)))",
                "(TheList ?top ?base)",
            ),
            (
                "(and (schema ??f) (evaluate ??g (UniquifyVariablesFn ??f)) (different ??f ??g) (instantiationOf ??g (on a (TopOfFn b a)) ?i))",
                "(on a (TopOfFn b a))",
            ),
            (
                "(and (evaluate ??g (GeneralizeFormulaFn (on a b))) (instantiationOf ??g (on c d) ?i))",
                "(on c d)",
            ),
            ("(and (schemas ??all) (evaluate ?n (CardinalityFn (DeleteVariantsFn ??all))))", "2"),
            ("(and (schema ??f) (instantiationOf ??f (on a (TopOfFn b c)) ?i))", ""),
        ],
    );
}

#[test]
fn predicates_search_formulas() {
    check(
        "(plan (TheList (buy Kettle) (if (broken Kettle) (buy Toaster))))",
        &[
            (
                "(and (plan ??p) (subexpressionMatching (buy ?item) ??p ?part))",
                "Kettle (buy Kettle) | Toaster (buy Toaster)",
            ),
            ("(and (plan ??p) (someArgumentHasPredicate ??p broken))", "true"),
            ("(and (plan ??p) (noArgumentHasPredicate ??p broken))", ""),
            ("(and (plan ??p) (noArgumentHasPredicate ??p TheList))", "true"),
            ("(and (plan ??p) (containsExpression (broken Kettle) ??p))", "true"),
            ("(and (plan ??p) (containsExpression (broken Toaster) ??p))", ""),
            (
                "(and (termFormulas (+ x 1) x) (termFormulas x (+ x 1)) (not (termFormulas (+ y 1) x)))",
                "true",
            ),
            ("(and (equalSymbols a a) (differentSymbols a b))", "true"),
            ("(integerBetween 2 ?n (PlusFn 2 2))", "2 | 3 | 4"),
            ("(integerBetween 2 5 4)", ""),
            ("(ignoreTimestamps (honorTimestamps (plan ??p)))", "true"),
        ],
    );
}

#[test]
fn predicates_read_microtheories_and_assume() {
    check(
        "(<== (wet ?x) (outside ?x) (raining))
         (in-microtheory Yard) (outside Bike) (in-microtheory Street) (outside Bike) (outside Car)",
        &[
            ("(microtheoriesOf (outside Bike) ?mt)", "Street | Yard"),
            ("(caseFact Street ?fact)", "(outside Bike) | (outside Car)"),
            ("(ist-Information Street ?fact)", "(outside Bike) | (outside Car)"),
            ("(ist-Information Yard (withCounterfactual (raining) (wet ?x)))", "Bike"),
            ("(wet ?x)", ""),
        ],
    );
}

#[test]
fn justify_writes_its_conclusion_and_proofs_show_the_premises() {
    let kb = kb("(smoke Barn) (heat Barn)
        (<== (diagnose ?x) (smoke ?x) (heat ?x)
             (forEffectOnly (justify (fire ?x) (TheList (smoke ?x) (heat ?x)))))");
    assert!(kb.ask("(diagnose ?x)").is_err(), "`ask` has no write access");
    kb.execute("(diagnose ?x)").unwrap();
    assert_eq!(ask(&kb, "(wmAntecedentOf (fire Barn) ?premise)"), "(heat Barn) | (smoke Barn)");
    let answers = kb.ask(Query::new("(fire Barn)").explain()).unwrap();
    let steps = &answers.get(0).unwrap().proof().unwrap().steps;
    let premises: Vec<_> = steps[0].premises.iter().map(|&index| &steps[index]).collect();
    let formulas: Vec<_> = premises.iter().map(|step| step.formula.to_string()).collect();
    assert_eq!(formulas, ["(smoke Barn)", "(heat Barn)"]);
    assert!(premises.iter().all(|step| matches!(step.reason, Reason::Fact(_))));
    kb.untell("(fire Barn)").unwrap();
    assert_eq!(ask(&kb, "(wmAntecedentOf ?conclusion ?premise)"), "");
}

#[test]
fn an_individual_is_created_only_if_none_satisfies_the_conditions() {
    let kb = kb("(isa Rex Dog) (owns Ann Rex)");
    let find = |owner: &str| -> Term {
        let goal = format!("(individualSatisfyingConditions ?d Dog (TheSet (owns {owner} ?d)))");
        let (answers, _) = kb.execute(goal).unwrap();
        assert_eq!(answers.len(), 1);
        answers.get(0).unwrap().get("?d").unwrap()
    };
    assert_eq!(find("Ann"), Term::symbol("Rex"));
    let created = find("Bob");
    assert_eq!(find("Bob"), created);
    assert_eq!(ask(&kb, "(and (owns Bob ?d) (isa ?d Dog))"), created.to_string());
    assert_eq!(kb.count("(isa ?d Dog)").unwrap().answers, 2);
}

#[test]
fn a_knowledge_base_may_define_a_name_that_fire_builds_in() {
    check(
        "(<== (containsExpression ?part ?whole) (hasPart ?whole ?part)) (hasPart Car Wheel)",
        &[("(containsExpression ?part Car)", "Wheel")],
    );
}

#[test]
fn export_spells_terms_as_lisp_reads_them() {
    let text = "(in-package :data) (label |owl:Thing| |1+| |a b| 0.1 (a . b))";
    let mut exported = Vec::new();
    kb(text).export(&mut exported).unwrap();
    let exported = String::from_utf8(exported).unwrap();
    assert!(!exported.contains("in-package") && exported.contains("|owl:Thing|"), "{exported}");
    let goal = "(label ?a ?b ?c ?d ?e)";
    assert_eq!(ask(&kb(&exported), goal), ask(&kb(text), goal));
}

#[test]
fn a_match_and_its_mapping_name_their_cases() {
    check(
        "(in-microtheory One) (on a b) (in-microtheory Two) (on c d)",
        &[(
            "(and (matchBetween One Two (TheSet) ??match) (bestMapping ??match ??mapping)
                  (baseOfMatch ??match ?a) (targetOfMatch ??match ?b)
                  (baseOfMapping ??mapping ?c) (targetOfMapping ??mapping ?d))",
            "One Two One Two",
        )],
    );
}
