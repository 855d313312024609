//! MAC/FAC, and its index against a scan.

use analogos::{KnowledgeBase, RetrieveOptions};
use fastrand::Rng;

use super::properties::fact;
use super::{constrained, term};

const STORIES: &str = "
    (caseLibraryContains Pets Bites) (caseLibraryContains Pets Bitten)
    (caseLibraryContains Wars Siege) (subCaseLibrary Pets All) (subCaseLibrary Wars All)
    (subCaseLibrary All All) (caseLibraryContains Pets Missing)
    (in-microtheory Bites) (bites dog man) (isa dog Dog) (isa man Man)
    (in-microtheory Bitten) (bites man dog) (isa dog Dog) (isa man Man)
    (in-microtheory Siege) (bites army town) (surrounds army town)
    (in-microtheory Probe) (bites bob rex) (isa rex Dog) (isa bob Man)";

fn retrieved(library: &str, options: &RetrieveOptions) -> String {
    let kb = KnowledgeBase::new();
    kb.load_text("stories", STORIES).unwrap();
    match kb.retrieve(&term("Probe"), &term(library), options) {
        Ok(found) => found.iter().map(|one| one.case.to_string()).collect::<Vec<_>>().join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn structure_chooses_among_the_cases_that_content_calls() {
    let mut options = RetrieveOptions::default();
    assert_eq!(retrieved("Pets", &options), "Bitten");
    options.closeness = 0.0;
    assert_eq!(retrieved("All", &options), "Bitten Bites Siege");
    options.candidates = 1;
    assert_eq!(retrieved("All", &options), "Bites");
}

#[test]
fn contradictory_constraints_are_named() {
    for other in ["(excludedCorrespondence a rex)", "(requiredCorrespondence a bob)"] {
        let mut options = RetrieveOptions::default();
        options.matching = super::constrained(&["(requiredCorrespondence a rex)", other]);
        assert_eq!(
            retrieved("Pets", &options),
            format!("`a` is required to correspond to `rex`, but that contradicts `{other}`")
        );
    }
}

#[test]
fn libraries_can_be_constructed() {
    for (library, expected) in [
        ("(CaseLibrarySansFn All Bitten)", "Bites"),
        ("(CaseLibraryMinusFn All (TheSet Bitten Bites))", "Siege"),
        ("(CaseLibraryUnionFn (TheSet Wars (CaseLibrarySansFn Pets Bitten) Pets))", "Bitten"),
        ("(CaseLibrarySansFn Wars Siege)", ""),
        (
            "Pet",
            "unknown library `Pet`: no `caseLibraryContains` fact gives it a case; did you mean `Pets`?",
        ),
    ] {
        assert_eq!(retrieved(library, &RetrieveOptions::default()), expected);
    }
}

#[test]
fn constraints_bind_the_second_stage() {
    let mut options = RetrieveOptions::default();
    options.matching =
        constrained(&["(requiredCorrespondence dog bob)", "(requiredInMapping bites)"]);
    assert_eq!(retrieved("Pets", &options), "Bites");
}

#[test]
fn the_index_gives_what_a_scan_gives_while_the_store_changes() {
    let others = [
        "",
        "(notForAnalogy r)",
        "(isa t SymmetricBinaryPredicate)",
        "(isa t Relation)",
        "(caseLibraryContains L (MinimalCaseFn rare))",
        "(caseLibraryContains L (KBCaseFn Probe))",
    ];
    for seed in 0..4 {
        let (rng, kb) = (&mut Rng::with_seed(seed), KnowledgeBase::new());
        let case = |rng: &mut Rng, name: String, is_member: bool| {
            let listing =
                if is_member { format!("(caseLibraryContains L {name})") } else { String::new() };
            let facts: String = (0..rng.usize(1..5)).map(|_| fact(rng, 0)).collect();
            format!("{listing} (in-microtheory {name}) {facts} (k{} rare)", rng.usize(..40))
        };
        kb.transaction(|edit| {
            (0..150).try_for_each(|n| {
                edit.load_text(&format!("{n}"), &case(rng, format!("C{n}"), true)).map(drop)
            })
        })
        .unwrap();
        for step in 0..100 {
            let (n, is_member) = (rng.usize(..170), rng.usize(..4) > 0);
            kb.load_text(&format!("{n}"), &case(rng, format!("C{n}"), is_member)).unwrap();
            kb.load_text("probe", &case(rng, "Probe".into(), false)).unwrap();
            if step % 10 == 9 {
                kb.load_text("other", rng.choice(others).unwrap()).unwrap();
            }
            let mut options = RetrieveOptions::default();
            options.candidates = rng.choice([1, 2, 3, 10, usize::MAX]).unwrap();
            options.closeness = rng.choice([0.0, 0.9, 1.0]).unwrap();
            let library = term(&format!("(CaseLibrarySansFn L C{})", rng.usize(..150)));
            let indexed = kb.candidates(&term("Probe"), &library, &options).unwrap();
            options.exhaustive = true;
            let scanned = kb.candidates(&term("Probe"), &library, &options).unwrap();
            assert_eq!(indexed, scanned, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn large_counts_are_exact() {
    let many = |count: usize| (0..count).map(|n| format!("(p {n})")).collect::<String>();
    let kb = KnowledgeBase::new();
    let text = format!(
        "(caseLibraryContains L Huge) (caseLibraryContains L Large) (caseLibraryContains L Small)
         (in-microtheory Huge) {} (in-microtheory Large) {} (q 0) (in-microtheory Small) (p 0) (q 0)",
        many(66_000),
        many(300)
    );
    kb.load_text("large", &text).unwrap();
    let mut options = RetrieveOptions::default();
    options.closeness = 0.0;
    let length = f64::sqrt(90_001.0);
    for (probe, expected) in [
        ("Huge", [("Huge", 1.0), ("Large", 300.0 / length), ("Small", f64::sqrt(0.5))]),
        (
            "Large",
            [("Large", 1.0), ("Huge", 300.0 / length), ("Small", 301.0 / length / f64::sqrt(2.0))],
        ),
    ] {
        let found = kb.candidates(&term(probe), &term("L"), &options).unwrap();
        assert_eq!(found.len(), 3);
        for (candidate, (name, similarity)) in found.iter().zip(expected) {
            assert!(
                candidate.case == term(name) && (candidate.similarity - similarity).abs() < 1e-12
            );
        }
    }
}
