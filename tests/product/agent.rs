//! An agent's calls: telling, untelling, adding cases and predicting.

use analogos::{Edit, Freshness, KnowledgeBase, LearnOptions, Prediction, Query, Term, Update};

fn kb(text: &str) -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.load_text("test", text).unwrap();
    kb
}

fn warnings(edit: &Edit) -> Vec<&str> {
    edit.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

#[test]
fn an_edit_says_what_became_of_each_formula() {
    let kb = kb("(p a) (p b) (q b) (q c) (<== (p ?x) (q ?x)) (in-microtheory Zoo) (p d)");
    let update = Update::new().untell("(p a) (p b) (p c) (p d) (p e)").tell("(q b) (q f) (q f)");
    let edit = kb.update(&update).unwrap();
    crate::snapshot("edit", &format!("{edit}{}", warnings(&edit).join("\n")));
}

#[test]
fn a_failed_update_changes_nothing_even_if_the_transaction_goes_on() {
    let kb = kb("(p a)");
    let update = Update::new().untell("(p a)").tell("(p b)").tell("(p");
    kb.transaction(|transaction| Ok(transaction.update(&update).unwrap_err())).unwrap();
    assert_eq!(kb.ask("(p ?x)").unwrap().to_string(), "?x\na\n");
}

#[test]
fn a_pattern_untells_its_instances_and_a_rule_only_itself() {
    let kb = kb("(r a a) (r a b) (r (f b) b) (s a c) (<== (t ?x) (r ?x ?y)) (<== (t ?x) (r ?x ?x))
                 (form g (h ?x)) (form g (h ?y)) (in-microtheory Zoo) (r a z)");
    for (microtheory, pattern, removed) in [
        ("BaseKB", "(r ?x ?x)", 1),
        ("BaseKB", "(r ?_ ?_)", 3),
        ("BaseKB", "(r (f ?x) ?x)", 1),
        ("BaseKB", "(?p a ?x)", 3),
        ("BaseKB", "(?p ?x ?y)", 6),
        ("Zoo", "(r a ?x)", 1),
        ("EverythingPSC", "(r a ?x)", 3),
        ("BaseKB", "(ist-Information ?mt (r a z))", 1),
        ("BaseKB", "(<== (t ?a) (r ?a ?b))", 1),
        ("BaseKB", "(<== (t ?a) (r ?a ?_))", 0),
        ("BaseKB", "(<== ?head ?goal)", 0),
        ("BaseKB", "(form g (h ?x))", 1),
    ] {
        let edit = kb.snapshot().untell_in(microtheory, pattern).unwrap();
        assert_eq!(
            (edit.removed.len(), edit.not_found.len()),
            (removed, usize::from(removed == 0)),
            "{pattern}"
        );
    }
}

#[test]
fn a_microtheory_or_a_source_is_untold_whole_and_alone() {
    let kb = kb("(in-microtheory A) (p 1) (genlMt C D) (in-microtheory B) (p 1) (genlMt C D)");
    assert_eq!(kb.update(&Update::new().clear("A")).unwrap().removed.len(), 2);
    assert_eq!(kb.ask("(and (p 1) (genlMt C D))").unwrap().len(), 1);
    kb.update(&Update::new().within("B").tell("(p 1) (p 2)").source("a rumour")).unwrap();
    let answers = kb.ask(Query::new("(p 2)").explain()).unwrap();
    assert_eq!(
        answers.iter().next().unwrap().proof().unwrap().to_string(),
        "(p 2)  [fact in B, a rumour]\n"
    );
    let edit = kb.update(&Update::new().unload("a rumour")).unwrap();
    assert_eq!(edit.to_string(), "removed: (p 2) in B\nstill derivable: (p 1) in B\n");
    assert!(
        kb.update(&Update::new().unload("a rumor"))
            .unwrap_err()
            .to_string()
            .ends_with("`a rumour`?")
    );
}

#[test]
fn telling_warns_of_slips_and_of_forms_that_will_do_nothing() {
    let kb = kb("(in-microtheory Kitchen) (likes Annette Tea) (in room1 house)");
    for (text, warning) in [
        ("(likes Tea Annette)", ""),
        ("(in room2 house)", "new name: `room2`"),
        ("(liks Annette Tea)", "`liks` is a new name; did you mean `likes`?"),
        (
            "(likes Anette tea)",
            "`Anette` is a new name; did you mean `Annette`?|`tea` is a new name; did you mean `Tea`?",
        ),
        (
            "(in-microtheory Kitchn) (likes Tea Tea)",
            "`Kitchn` is a new name; did you mean `Kitchen`?",
        ),
        ("(likes Annette)", "`likes` is stated elsewhere with 2 arguments, not 1"),
        ("(likes ?x Tea)", "a variable in a `likes` fact is data, and stands for nothing"),
        (
            "(and (likes Tea Tea) (likes Tea house))",
            "this formula is stored, but nothing is inferred from it",
        ),
        ("(lessThan 2 1)", "`lessThan` is built in, so no query uses what is stated here"),
    ] {
        assert_eq!(warnings(&kb.snapshot().tell(text).unwrap()).join("|"), warning, "{text}");
    }
}

fn add(kb: &KnowledgeBase, case: &str, facts: &str, outcome: &str) -> Edit {
    kb.add_case(&Term::symbol("Pets"), &Term::symbol(case), facts, outcome).unwrap()
}

fn predict(kb: &KnowledgeBase, case: &str) -> Prediction {
    kb.predict(&Term::symbol("Pets"), &Term::symbol(case), &Term::symbol("licensed")).unwrap()
}

fn outcomes(prediction: &Prediction) -> String {
    prediction.outcomes.iter().map(Term::to_string).collect()
}

#[test]
fn a_prediction_goes_by_rule_or_else_by_precedent_and_knows_when_rules_are_stale() {
    let kb = kb(
        "(in-microtheory Dog) (owns di spot) (isa spot Dog) (in-microtheory Cat) (owns ed tib) (isa tib Cat)",
    );
    add(&kb, "A", "(owns ann rex) (isa rex Dog)", "(licensed ann Yearly)");
    add(&kb, "B", "(owns bob fido) (isa fido Dog) (isa bob Tall)", "(licensed bob Yearly)");
    add(&kb, "C", "(owns cy tom) (isa tom Cat)", "(not (licensed cy Yearly))");
    let first = predict(&kb, "Dog");
    assert_eq!(
        (outcomes(&first).as_str(), first.rules),
        ("(licensed di Yearly)", Freshness::NotLearned)
    );
    assert_eq!(predict(&kb, "A").precedent.unwrap().case, Term::symbol("B"));

    let mut options = LearnOptions::default();
    options.into = Term::symbol("Rules");
    let learn = || kb.learn(&Term::symbol("Pets"), &[Term::symbol("licensed")], &options).unwrap();
    learn();
    crate::snapshot(
        "predictions",
        &[&first, &predict(&kb, "Dog"), &predict(&kb, "Cat")].map(Prediction::to_string).join("\n"),
    );
    assert_eq!(predict(&kb, "A").derived.len(), 1);

    kb.tell_in("Cat", "(isa ed Tall)").unwrap();
    assert_eq!(predict(&kb, "Dog").rules, Freshness::Current);
    for change in ["(caseLibraryContains Pets Cat)", "(ist-Information A (isa ann Tall))"] {
        kb.tell(change).unwrap();
        assert_eq!(predict(&kb, "Dog").rules, Freshness::Stale, "{change}");
        kb.untell(change).unwrap();
        assert_eq!(predict(&kb, "Dog").rules, Freshness::Current, "{change}");
    }
    let edit = add(&kb, "C", "", "(licensed cy Yearly)");
    assert_eq!((edit.removed.len(), edit.added.len()), (1, 1));
    assert_eq!(predict(&kb, "Dog").rules, Freshness::Stale);
    learn();
    assert_eq!(predict(&kb, "Dog").rules, Freshness::Current);
}

#[test]
fn a_case_that_cannot_be_added_or_predicted_names_the_cause() {
    let kb = KnowledgeBase::new();
    add(&kb, "First", "(owns ann rex)", "(licensed ann)");
    for (case, facts, outcome, cause) in [
        ("Empty", "", "(licensed bo)", "has no facts"),
        ("BaseKB", "(p a)", "", "cannot be a case"),
        ("B", "(in-microtheory C) (p a)", "", "other microtheory"),
        ("B", "(p a)", "(licensed ?x)", "no variables"),
        ("B", "(p a)", "(licensed a", "<outcome>"),
    ] {
        let error =
            kb.add_case(&Term::symbol("Pets"), &Term::symbol(case), facts, outcome).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    for (names, meant) in [
        (["Pet", "First", "licensed"], "`Pets`?"),
        (["Pets", "Frist", "licensed"], "`First`?"),
        (["Pets", "First", "licenced"], "`licensed`?"),
    ] {
        let [library, case, conclusion] = names.map(Term::symbol);
        let error = kb.predict(&library, &case, &conclusion).unwrap_err().to_string();
        assert!(error.contains(meant), "{error}");
    }
}

#[test]
fn a_prediction_heeds_denials_and_is_not_misled_by_the_background_or_by_open_cases() {
    let kb = kb(
        "(<== (not (licensed ?x)) (owns ?x ?y) (Fish ?y)) (<== (licensed ?x) (owns ?x ?y) (Dog ?y))
        (in-microtheory Town) (owns mayor rex) (Dog rex)
        (in-microtheory Fish) (owns f g) (Fish g)
        (in-microtheory Cat) (genlMt Cat Town) (owns n c) (Cat c)",
    );
    add(&kb, "Solved", "(owns a r) (Cat r)", "(licensed a)");
    add(&kb, "Denied", "(rents b flat)", "(not (licensed b))");
    (0..40).for_each(|n| drop(add(&kb, &format!("Open{n}"), "(owns o p) (Cat p)", "")));
    assert_eq!(outcomes(&predict(&kb, "Fish")), "(not (licensed f))");
    assert_eq!(outcomes(&predict(&kb, "Cat")), "(licensed n)");
    let [misspelt, fish, licensed] = ["Pest", "Fish", "licensed"].map(Term::symbol);
    assert!(kb.predict(&misspelt, &fish, &licensed).is_err());
    assert!(kb.add_case(&misspelt, &fish, "", "(licensed f) (not (licensed f))").is_err());
}

#[test]
fn what_is_untold_in_bulk_is_checked_for_proofs_and_effects_carry_their_note() {
    let kb =
        kb("(p A) (<== (w ?x) (p ?x)) (<== (see ?x) (tell (w ?x))) (in-microtheory Zoo) (q B)");
    kb.execute(Query::new("(see A)").source("camera")).unwrap();
    let edit = kb.update(&Update::new().unload("camera")).unwrap();
    assert_eq!(edit.to_string(), "removed: (w A) in BaseKB\nstill derivable: (w A) in BaseKB\n");
    assert_eq!(kb.update(&Update::new().clear("EverythingPSC")).unwrap().removed.len(), 4);
}
