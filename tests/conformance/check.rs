//! The readable mistakes of real authors are found at their places.

use analogos::{KnowledgeBase, LoadOptions};

use crate::shared;

#[test]
fn readable_mistakes_are_found_at_their_lines() {
    let alexr17 = [
        ("course-recommender.krf", 2, "`genlMt`"),
        ("degree-requirements.krf", 6, "curly quotes"),
        ("project/main.krf", 3, "no `in-microtheory`"),
    ];
    let kiosk = [
        ("colleges.krf", 2171, "inside it"),
        ("colleges.krf", 32507, "inside it"),
        ("courses.krf", 10, "`isa` takes 2"),
    ];
    let barrieca = [
        ("Video_Game_Ontology.krf", 10, "`isa` takes 2"),
        ("Video_Game_Rules.krf", 4, "did you mean `videoGameGenre`"),
    ];
    for (project, mistakes) in [
        ("alexr17-krr-final-project", &alexr17[..]),
        ("TeeOhh-CI_TeachingKiosk/krf", &kiosk),
        ("barrieca-KRR_Project/knowledge", &barrieca),
        ("Bhavinrathava-KRR-Project-Winter-2024", &[("Predicate.krf", 18, "`arg1Isa`")]),
        ("TeeOhh-Norms-Reasoner", &[("norm-ontology.krf", 178, "`lessThan`")]),
        ("liux2-Junqi_reasoner_NextKB", &[("ontology.krf", 48, "`Predicate`")]),
        ("SamuelHill-companionScraper", &[("colleges.meld", 2091, "inside it")]),
        ("Fernando-00-Disease-Diagnosis-Reasoner", &[("ontology.krf", 249, "then a list")]),
        ("KeithPallo-KRR_final_project", &[("harper_test.krf", 370, "stray")]),
    ] {
        let path = shared(&format!("krf/corpus/{project}"));
        let report = KnowledgeBase::new().check(&[path], &LoadOptions::default()).unwrap();
        for &(file, line, says) in mistakes {
            let mut here =
                report.diagnostics.iter().filter(|d| d.path.ends_with(file) && d.line == line);
            assert!(here.any(|found| found.message.contains(says)), "{file}:{line}: {says}");
        }
    }
}
