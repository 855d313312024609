//! Types and disjointness, what survives a commit, and exploring a term.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use analogos::{DescribeOptions, Error, KnowledgeBase, Query, Term};
use tracing_subscriber::prelude::*;

use crate::deduction::{ask, check, kb};

#[test]
fn disjointness_is_symmetric_and_inherited() {
    check(
        "(disjointWith Artifact Plant) (genls Kettle Artifact) (genls Pear Fruit) (genls Fruit Plant)",
        &[
            ("(disjointWith Pear Kettle)", "true"),
            ("(disjointWith Kettle ?c)", "Fruit | Pear | Plant"),
            ("(disjointWith Pear Fruit)", ""),
        ],
    );
}

#[test]
fn bound_function_terms_numbers_and_strings_have_types() {
    check(
        "(resultIsa MakerFn Workshop) (genls Workshop Organization) (resultGenl FruitFn Fruit)
         (isa Pome1 (FruitFn PearTree)) (size a 3) (size b -2) (size c 2.5) (size d \"3\")",
        &[
            ("(isa (MakerFn K1) ?c)", "Organization | Workshop"),
            ("(isa ?x Workshop)", ""),
            ("(genls (FruitFn Fig) Fruit)", "true"),
            ("(isa ?x Fruit)", "Pome1"),
            ("(and (size ?x ??n) (isa ??n Integer))", "a | b"),
            ("(and (size ?x ??n) (isa ??n PositiveNumber))", "a | c"),
            ("(and (size ?x ??n) (isa ??n CharacterString))", "d"),
        ],
    );
}

/// Counts the edges of the adjacency indexes that are built.
struct EdgeCounter(Arc<AtomicUsize>);

impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for EdgeCounter {
    fn on_event(&self, event: &tracing::Event<'_>, _: tracing_subscriber::layer::Context<'_, S>) {
        event.record(&mut |field: &tracing::field::Field, value: &dyn std::fmt::Debug| {
            if field.name() == "edge_count" {
                self.0.fetch_add(format!("{value:?}").parse().unwrap(), Ordering::Relaxed);
            }
        });
    }
}

#[test]
fn adding_one_link_indexes_only_that_link() {
    let links: String = (0..2000).map(|n| format!("(genls C{n} C{})", n + 1)).collect();
    let (kb, edge_count) = (kb(&links), Arc::new(AtomicUsize::new(0)));
    let _guard = tracing::subscriber::set_default(
        tracing_subscriber::registry().with(EdgeCounter(edge_count.clone())),
    );
    assert_eq!(kb.ask("(genls C0 ?c)").unwrap().len(), 2000);
    assert!(edge_count.swap(0, Ordering::Relaxed) >= 2000);
    kb.tell("(genls New C0)").unwrap();
    assert_eq!(kb.ask("(genls New ?c)").unwrap().len(), 2001);
    assert!(edge_count.load(Ordering::Relaxed) <= 2);
}

#[test]
fn a_prepared_query_follows_commits_and_takes_values_as_data() {
    let kb = kb("(label Kettle \"a) (b\")");
    let query = kb.prepare("(label ?item ?text)").unwrap();
    let list_items = |text: &str| -> Vec<_> {
        let answers = kb.ask(query.clone().bind("text", Term::String(text.into()))).unwrap();
        answers.iter().flat_map(|answer| answer.values()).collect()
    };
    assert_eq!(list_items("a) (b"), [Term::symbol("Kettle")]);
    let fact =
        Term::list([Term::symbol("label"), Term::symbol("two words"), Term::String("\"".into())]);
    kb.tell_terms([fact]).unwrap();
    assert_eq!(list_items("\""), [Term::symbol("two words")]);
    assert!(matches!(kb.ask(query.bind("?other", 1)), Err(Error::Argument(_))));
    assert!(kb.prepare("(label ?item").is_err());
}

#[test]
fn told_terms_are_read_as_their_text_would_be() {
    let kb = KnowledgeBase::new();
    let forms = ["(edge a b)", "(<== (linked ?y ?x) (edge ?x ?y))"];
    kb.tell_terms(forms.map(|form| form.parse::<Term>().unwrap())).unwrap();
    assert_eq!(ask(&kb, "(linked b ?x)"), "a");
    assert!(kb.tell_terms([Term::symbol("edge")]).unwrap().warnings[0].message.contains("stray"));
}

const ZOO: &str = "(comment Dog \"A domestic canine.\") (isa Dog Species) (isa Dog Taxon) (genls Species Taxon)
    (genls Dog Mammal) (genls Dog Animal) (genls Mammal Animal) (genls Hound Dog) (genls Beagle Hound) (genls Beagle Dog)
    (<== (barks ?x) (isa ?x Dog)) (in-microtheory Kennel) (isa Rex Dog) (isa Pip (JuvenileFn Dog))";

#[test]
fn a_description_has_the_nearest_links_and_pages_of_facts() {
    let (kb, dog) = (kb(ZOO), Term::symbol("Dog"));
    let mut options = DescribeOptions::default();
    let whole = kb.describe(&dog, &options).unwrap();
    crate::snapshot("description", &whole.to_string());
    options.limit = 3;
    let mut paged = Vec::new();
    while let page = kb.describe(&dog, &options).unwrap()
        && !page.facts.entries.is_empty()
    {
        paged.extend(page.facts.entries.into_iter().map(|fact| fact.formula));
        options.offset = page.next_offset.unwrap_or(usize::MAX);
    }
    assert!(paged.iter().eq(whole.facts.entries.iter().map(|fact| &fact.formula)));
    (options.offset, options.predicate) = (0, Some(Term::symbol("isa")));
    options.microtheory = Some("BaseKB".into());
    assert_eq!(kb.describe(&dog, &options).unwrap().facts.total, 2);
    let unknown = kb.describe(&Term::symbol("dog"), &options).unwrap();
    assert!(unknown.warning.unwrap().contains("`Dog`"));
}

#[test]
fn the_describe_command_gives_json() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("zoo.krf"), ZOO).unwrap();
    let arguments = [
        "describe", "zoo.krf", "--term", "Dog", "--only", "genls", "--limit", "1", "--format",
        "json",
    ];
    let (status, output, _) = crate::analogos_in(directory.path(), &arguments);
    let result: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!(
        (status, &result["facts"]["total"], &result["next_offset"]),
        (0, &4.into(), &1.into())
    );
    assert_eq!(result["generalizations"]["entries"], serde_json::json!(["Mammal"]));
}

#[test]
fn why_not_leads_with_the_nearest_miss_and_fits_a_screen() {
    let tags: String = (0..40).map(|n| format!("(genlPreds tag{n} isa)\n")).collect();
    let rules: String = (0..40).map(|n| format!("(<== (ready ?x) (approved{n} ?x))\n")).collect();
    let kb = kb(&format!(
        "(genls Kettle Appliance) (isa K1 Kettle) (tested K1)\n{tags}{rules}(<== (ready ?x) (tested ?x) (isa ?x Toaster))"
    ));
    let text = kb.ask(Query::new("(ready K1)").explain()).unwrap().why_not().unwrap().to_string();
    let lines: Vec<_> = text.lines().collect();
    assert!(lines.len() <= 21 && lines[2].contains("(tested K1)"), "{text}");
    assert!(text.contains("(isa K1 Kettle)") && !text.contains("tag"), "{text}");
}

#[test]
fn a_reordered_isa_goal_has_the_answers_of_its_written_position() {
    let facts = "(resultIsa CubFn Pet) (isa Rex Pet) (isa (CubFn Leo) Pet) (tame Tom)
        (owner Rex Ann) (owner (CubFn Leo) Ann) (owner (CubFn Nala) Ann) (owner Tom Ann)
        (<== (listed ?owner ?x) (isa ?x Pet) (owner ?x ?owner))
        (<== (tested ?owner ?x) (owner ?x ?owner) (isa ?x Pet))";
    for (rule, derived) in [("", ""), ("(<== (isa ?x Pet) (tame ?x))", "Tom | ")] {
        let listed = format!("Rex | {derived}(CubFn Leo)");
        let tested = format!("{listed} | (CubFn Nala)");
        check(
            &format!("{facts} {rule}"),
            &[("(listed Ann ?x)", &listed), ("(tested Ann ?x)", &tested)],
        );
    }
}

#[test]
fn a_bound_call_does_not_list_the_instances_of_a_collection_with_computed_ones() {
    let facts: String =
        (0..500).map(|n| format!("(isa P{n} Part) (next P{n} P{})", n + 1)).collect();
    for rule in [
        "(<== (isa ?y Part) (isa ?x Part) (next ?x ?y))",
        "(implies (and (isa ?x Part) (next ?x ?y)) (isa ?y Part))",
    ] {
        let kb = kb(&format!("(resultIsa PartFn Part) {facts} {rule}"));
        let answers = kb.ask(Query::new("(isa P500 Part)").profile()).unwrap();
        let plans: Vec<_> = answers.profile().iter().flat_map(|rule| &rule.plans).collect();
        assert_eq!(answers.len(), 1);
        assert!(
            plans.iter().any(|plan| plan.contains("(next ?x ?y), then (isa ?x Part)")),
            "{plans:?}"
        );
    }
}

#[test]
fn a_derived_type_is_direct_even_if_it_is_also_inherited() {
    let rules: String = (0..10).map(|n| format!("(<== (isa ?x Kind{n}) (flag{n} ?x))")).collect();
    check(
        &format!("{rules} (flag3 Rex) (isa Rex Dog) (genls Dog Kind3) (genls Dog Kind4)"),
        &[
            ("(nonTransitiveInference (isa Rex ?c))", "Dog | Kind3"),
            ("(isa Rex ?c)", "Dog | Kind3 | Kind4"),
        ],
    );
}
