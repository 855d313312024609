//! Files and writers that go wrong.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use analogos::{DatabaseFault, Error, KnowledgeBase, Update};

use super::{exported, scratch};

fn fault<T>(result: Result<T, Error>) -> DatabaseFault {
    match result.err() {
        Some(Error::Database(error)) => error.fault,
        other => panic!("{other:?}"),
    }
}

/// Transaction `n` moves the counter and adds this many facts.
fn size(n: usize) -> usize {
    [1, 2, 30, 1, 1, 300][n % 6]
}

fn counter(kb: &KnowledgeBase) -> usize {
    let answers = kb.ask("(counter ?n)").unwrap();
    assert!(answers.len() <= 1, "{answers}");
    answers.iter().next().map_or(0, |answer| answer.get("?n").unwrap().to_string().parse().unwrap())
}

/// The writer is this test, run again in a process of its own.
#[test]
fn a_writer_killed_at_200_random_moments_leaves_each_acknowledged_transaction_and_no_partial_one() {
    const WRITER: &str = "ANALOGOS_TEST_WRITER";
    if let Some(path) = std::env::var_os(WRITER) {
        println!("started");
        loop {
            let kb = KnowledgeBase::open(&path).unwrap();
            for n in (counter(&kb) + 1..).take(3) {
                let facts: String = (0..size(n)).map(|i| format!("(item n{n} {i})")).collect();
                let update = Update::new().untell("(counter ?n)").tell(format!("(counter {n})"));
                kb.update(&update.tell(facts)).unwrap();
                println!("acknowledged {n}");
            }
        }
    }
    let (mut random, name) =
        (fastrand::Rng::with_seed(1), std::thread::current().name().unwrap().to_owned());
    let mut progress = 0;
    for _ in 0..10 {
        let ((_folder, path), mut acknowledged) = (scratch(), 0);
        for kill in 0..20 {
            let mut command = Command::new(std::env::current_exe().unwrap());
            command
                .args([&name, "--exact", "--nocapture"])
                .env(WRITER, &path)
                .stdout(Stdio::piped());
            let mut writer = command.spawn().unwrap();
            let mut lines =
                BufReader::new(writer.stdout.take().unwrap()).lines().map(Result::unwrap);
            // Half of the moments fall in creating, recovering and opening, and half among commits.
            let cue =
                lines.find(|line| line.contains(["started", "acknowledged"][kill % 2])).unwrap();
            std::thread::sleep(Duration::from_micros(random.u64(..15_000)));
            writer.kill().unwrap();
            writer.wait().unwrap();
            let numbers = [cue]
                .into_iter()
                .chain(lines)
                .filter_map(|line| line.rsplit(' ').next()?.parse().ok());
            acknowledged = numbers.fold(acknowledged, usize::max);
            if acknowledged == 0 && !path.exists() {
                continue;
            }
            // A copy is read, so that the next writer too has to recover the file.
            let copy = path.with_extension("copy");
            fs::copy(&path, &copy).unwrap();
            let kb = KnowledgeBase::open_read_only(&copy).unwrap();
            let found = counter(&kb);
            assert!(
                (acknowledged..=acknowledged + 1).contains(&found),
                "{found} of {acknowledged}"
            );
            assert_eq!(
                kb.count("(item ?n ?i)").unwrap().answers,
                (1..=found).map(size).sum::<usize>()
            );
            acknowledged = found;
        }
        progress += acknowledged;
    }
    assert!(progress >= 100);
}

#[test]
fn a_damaged_file_gives_an_error_or_all_of_its_knowledge_and_is_left_alone() {
    let (_folder, path) = scratch();
    let kb = KnowledgeBase::open(&path).unwrap();
    kb.tell(&(0..1500).map(|n| format!("(p n{n} \"{n}\")")).collect::<String>()).unwrap();
    kb.untell("(p n7 ?x)").unwrap();
    kb.close().unwrap();
    let (sound, wanted) = (fs::read(&path).unwrap(), exported(&kb));
    let used: Vec<_> = (0..sound.len()).filter(|&at| sound[at] != 0).collect();
    let (mut random, mut refused) = (fastrand::Rng::with_seed(2), 0);
    for trial in 0..150 {
        let (mut bytes, at) = (sound.clone(), used[random.usize(..used.len())]);
        match trial % 5 {
            0 => bytes.truncate(at.max(1)),
            1 => bytes[at / 4096 * 4096..][..4096].fill(0),
            2 => bytes[random.usize(..320)] ^= 1 << random.u8(..8),
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
        fs::write(&path, &bytes).unwrap();
        match KnowledgeBase::open(&path) {
            Ok(kb) => assert!(exported(&kb) == wanted, "trial {trial}"),
            failed => {
                let fault = fault(failed);
                let is_named = matches!(fault, DatabaseFault::Damaged(_) | DatabaseFault::Foreign);
                assert!(is_named, "trial {trial}: {fault}");
                assert!(fs::read(&path).unwrap() == bytes, "trial {trial}: {fault}");
                refused += 1;
            }
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn other_files_are_not_taken_for_databases() {
    let (folder, path) = scratch();
    assert!(matches!(fault(KnowledgeBase::open_read_only(&path)), DatabaseFault::Missing));
    assert!(!path.exists());
    assert!(matches!(fault(KnowledgeBase::open(folder.path())), DatabaseFault::Foreign));
    for text in ["(p a)".to_owned(), "(p a)\n".repeat(9000)] {
        fs::write(&path, &text).unwrap();
        assert!(matches!(fault(KnowledgeBase::open(&path)), DatabaseFault::Foreign));
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    fs::write(&path, "").unwrap();
    assert_eq!(KnowledgeBase::open(&path).unwrap().tell("(p a)").unwrap().added.len(), 1);
}

#[test]
fn there_is_one_writer_and_a_change_that_cannot_be_kept_is_refused() {
    let (_folder, path) = scratch();
    let kb = KnowledgeBase::open(&path).unwrap();
    kb.tell("(p a)").unwrap();
    assert!(matches!(fault(KnowledgeBase::open(&path)), DatabaseFault::Locked));
    let reader = KnowledgeBase::open_read_only(&path).unwrap();
    kb.close().unwrap();
    for kb in [&kb, &reader] {
        assert!(matches!(fault(kb.tell("(p b)")), DatabaseFault::ReadOnly));
        assert_eq!(kb.ask("(p ?x)").unwrap().len(), 1);
        kb.snapshot().tell("(p c)").unwrap();
    }
    assert_eq!(KnowledgeBase::open(&path).unwrap().ask("(p ?x)").unwrap().len(), 1);
}
