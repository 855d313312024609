//! What is stored comes back.

use std::fs;

use analogos::{Freshness, KnowledgeBase, LearnOptions, Query, Term, Update};

use super::{exported, scratch};

fn proofs(kb: &KnowledgeBase, goal: &str) -> String {
    let answers = kb.ask(Query::new(goal).explain()).unwrap();
    answers.iter().map(|answer| answer.proof().unwrap().to_string()).collect()
}

#[test]
fn a_database_that_is_reopened_at_random_holds_what_memory_does() {
    const VALUES: [&str; 9] = [
        "a",
        "|two words|",
        "\"é\\\"\n\"",
        "-3",
        "4000000000",
        "2.5",
        "1/3",
        "123456789012345678901234567890",
        "(f (g 1e300) ())",
    ];
    for seed in 0..4 {
        let (mut random, (_folder, path)) = (fastrand::Rng::with_seed(seed), scratch());
        let (memory, mut stored) = (KnowledgeBase::new(), KnowledgeBase::open(&path).unwrap());
        for step in 0..60 {
            let facts = |random: &mut fastrand::Rng, most| -> String {
                let count = random.usize(1..most);
                let mut fact = || {
                    let (predicate, name, value) =
                        (random.u8(..3), random.u8(..60), random.usize(..9));
                    format!("(p{predicate} n{name} {})\n", VALUES[value])
                };
                (0..count).map(|_| fact()).collect()
            };
            let (place, text) = (format!("Mt{}", random.u8(..3)), facts(&mut random, 6));
            let (kind, file) = (random.u8(..8), facts(&mut random, 400));
            for kb in [&memory, &stored] {
                match kind {
                    0 => drop(kb.load_text(&place, &file).unwrap()),
                    1 => drop(kb.untell_in(&place, "(p1 ?x ?y)").unwrap()),
                    2 => drop(kb.untell(&text).unwrap()),
                    3 => drop(kb.update(&Update::new().clear(&place)).unwrap()),
                    4 => drop(kb.tell(&format!("(<== (q ?x {step}) (p0 ?x 2.5))")).unwrap()),
                    _ => drop(kb.tell_in(&place, &text).unwrap()),
                }
            }
            if random.u8(..3) == 0 {
                drop(stored);
                stored = KnowledgeBase::open(&path).unwrap();
                assert_eq!(exported(&stored), exported(&memory), "seed {seed}, step {step}");
                for goal in VALUES.map(|value| format!("(or (p2 ?x {value}) (q ?x ?n))")) {
                    let [found, wanted] = [&stored, &memory].map(|kb| kb.ask(&*goal).unwrap());
                    assert_eq!(found.to_string(), wanted.to_string(), "{goal}");
                }
            }
        }
    }
}

#[test]
fn what_was_learned_persists_with_its_sources_and_survives_an_export() {
    let (folder, path) = scratch();
    let [library, case, conclusion] =
        ["TortCases", "Tarrant_v_Voyle", "batteryOnPartyByAction"].map(Term::symbol);
    let goal = "(ist-Information Tarrant_v_Voyle (batteryOnPartyByAction ?a ?b ?c))";
    let kb = KnowledgeBase::open(&path).unwrap();
    kb.load("kb/torts").unwrap();
    kb.learn(&library, std::slice::from_ref(&conclusion), &LearnOptions::default()).unwrap();
    kb.close().unwrap();

    let reopened = KnowledgeBase::open(&path).unwrap();
    assert!(proofs(&kb, goal).contains("unsolved.krf:"));
    assert_eq!(proofs(&reopened, goal), proofs(&kb, goal));

    let (file, copy) = (folder.path().join("all.krf"), KnowledgeBase::new());
    fs::write(&file, exported(&reopened)).unwrap();
    copy.load(&file).unwrap();
    assert_eq!(exported(&copy), exported(&kb));
    for kb in [&reopened, &copy] {
        let prediction = kb.predict(&library, &case, &conclusion).unwrap();
        assert_eq!((prediction.rules, prediction.derived.len()), (Freshness::Current, 1));
    }
}

#[test]
fn an_export_keeps_facts_that_look_like_directives() {
    let (kb, copy) = (KnowledgeBase::new(), KnowledgeBase::new());
    kb.tell(
        "(ist-Information A (in-microtheory B)) (in-microtheory (Fn 1) :exclude-globals t) (z)",
    )
    .unwrap();
    copy.load_text("export", &exported(&kb)).unwrap();
    assert_eq!(exported(&copy), exported(&kb));
    assert_eq!(copy.ask("(ist-Information A (in-microtheory ?x))").unwrap().len(), 1);
}

#[test]
fn nothing_is_stated_where_an_export_could_not_name_it() {
    let kb = KnowledgeBase::new();
    assert!(
        kb.load_text("case.dgr", "(defDescription ?x entities (a) expressions ((p a)))").is_err()
    );
    assert!(kb.execute("(ist-Information 5 (tell (p a)))").is_err());
    assert_eq!(exported(&kb), "");
}

#[test]
fn a_file_is_the_same_source_by_any_path_and_when_moved_with_the_database() {
    let root = tempfile::tempdir().unwrap();
    let (old, new) = (root.path().join("old"), root.path().join("new"));
    fs::create_dir_all(old.join("sub")).unwrap();
    fs::write(old.join("a.krf"), "(p 1) (p 2) (p 3)").unwrap();
    fs::write(old.join("sub/a.krf"), "(p 2)").unwrap();
    let kb = KnowledgeBase::open(old.join("kb.db")).unwrap();
    kb.load(&old).unwrap();
    kb.tell("(p 3)").unwrap();
    fs::write(old.join("a.krf"), "(p 4)").unwrap();
    kb.load(old.join("sub/../a.krf")).unwrap();
    assert_eq!(exported(&kb), "(in-microtheory BaseKB)\n(p 2)\n(p 3)\n(p 4)\n");
    drop(kb);

    fs::rename(&old, &new).unwrap();
    fs::write(new.join("a.krf"), "(p 5)").unwrap();
    let kb = KnowledgeBase::open(new.join("kb.db")).unwrap();
    kb.load(new.join("a.krf")).unwrap();
    assert_eq!(exported(&kb), "(in-microtheory BaseKB)\n(p 2)\n(p 3)\n(p 5)\n");
}

#[test]
fn a_database_whose_knowledge_keeps_changing_does_not_keep_growing() {
    let (_folder, path) = scratch();
    let sizes: Vec<_> = (0..24)
        .map(|round| {
            let facts = (0..1500).map(|n| format!("(said \"{round} {n} {:0100}\")", 0));
            KnowledgeBase::open(&path)
                .unwrap()
                .load_text("log", &facts.collect::<String>())
                .unwrap();
            fs::metadata(&path).unwrap().len()
        })
        .collect();
    assert!(sizes[23] <= *sizes[..8].iter().max().unwrap() * 3 / 2, "{sizes:?}");
}

#[test]
fn readers_see_whole_transactions_beside_a_writer() {
    let (_folder, path) = scratch();
    let kb = KnowledgeBase::open(&path).unwrap();
    kb.tell("(left 0) (right 0)").unwrap();
    let count = |kb: &KnowledgeBase, goal: &str| kb.count(goal).unwrap().answers;
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for n in 1..=40 {
                let update = Update::new().untell("(left ?n) (right ?n)");
                kb.update(&update.tell(format!("(left {n}) (right {n})"))).unwrap();
            }
        });
        for reader in 0..16 {
            let (kb, path) = (&kb, &path);
            scope.spawn(move || {
                for _ in 0..20 {
                    let own = (reader == 0).then(|| KnowledgeBase::open_read_only(path).unwrap());
                    let kb = own.as_ref().unwrap_or(kb);
                    assert_eq!(count(kb, "(and (left ?n) (right ?m))"), 1);
                    assert_eq!(count(kb, "(and (left ?n) (right ?n))"), 1);
                }
            });
        }
        writer.join().unwrap();
    });
}

/// The fixture is never written again: users' files of that version must go on opening.
#[test]
fn a_file_of_format_version_1_opens_whole_and_takes_changes() {
    let (_folder, path) = scratch();
    fs::copy("tests/fixtures/format-1.db", &path).unwrap();
    let held = KnowledgeBase::new();
    held.load("tests/fixtures/format-1.krf").unwrap();
    let kb = KnowledgeBase::open(&path).unwrap();
    assert_eq!(exported(&kb), exported(&held));
    assert_eq!(kb.ask("(ist-Information Values (value ?x 1/3))").unwrap().len(), 1);
    assert!(proofs(&kb, "(isa Rex Animal)").contains("[fact in BaseKB, the vet]"));
    assert!(proofs(&kb, "(grandparent Ann ?x)").contains("first.krf:"));
    let [pets, new, licence] = ["Pets", "New", "needsLicence"].map(Term::symbol);
    let prediction = kb.predict(&pets, &new, &licence).unwrap();
    assert_eq!((prediction.rules, prediction.derived.len()), (Freshness::Current, 1));
    for kb in [&kb, &held] {
        kb.update(&Update::new().untell("(parent Ann ?x)").tell("(parent Ann Zed)")).unwrap();
    }
    assert_eq!(exported(&KnowledgeBase::open_read_only(&path).unwrap()), exported(&held));
}
