//! A query's budget reaches into the matches and retrievals that it asks for.

use std::time::{Duration, Instant};

use analogos::{Cancel, KnowledgeBase, Limits, Query, Stop};

const GOALS: [&str; 4] = [
    "(matchBetween B T (TheSet) ?m)",
    "(matchBetween B T (TheSet (greedyMerge)) ?m)",
    "(reminding T Shelf (TheSet) ?case ?m)",
    "(uninferredSentence (matchBetween B T (TheSet) ?m))",
];

/// Two chains, which give about twice the square of their length in hypotheses.
fn chains(length: usize, limits: Limits) -> KnowledgeBase {
    let kb = KnowledgeBase::with_limits(limits);
    let chain =
        |x: &str| (0..length).map(|n| format!("(p {x}{n} {x}{})", n + 1)).collect::<String>();
    kb.tell("(caseLibraryContains Shelf B)").unwrap();
    kb.tell_in("B", &chain("b")).unwrap();
    kb.tell_in("T", &chain("t")).unwrap();
    kb
}

/// Unless they are interrupted, these queries take many times as long as is allowed here.
fn assert_stopped(kb: &KnowledgeBase, query: Query, stop: Stop) {
    let (start, answers) = (Instant::now(), kb.ask(query).unwrap());
    assert_eq!((answers.stop(), answers.len()), (Some(stop), 0));
    assert!(start.elapsed() < Duration::from_secs(8), "{:?}", start.elapsed());
}

#[test]
fn a_timeout_interrupts_a_match() {
    let kb = chains(1000, Limits::default());
    for goal in GOALS {
        assert_stopped(&kb, Query::new(goal).timeout(Duration::from_millis(50)), Stop::Time);
    }
}

#[test]
fn another_thread_can_cancel_a_match() {
    let (kb, cancel) = (chains(1000, Limits::default()), Cancel::default());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(50));
            cancel.cancel();
        });
        assert_stopped(&kb, Query::new(GOALS[0]).cancellable(&cancel), Stop::Cancelled);
    });
}

#[test]
fn hypotheses_and_kernels_count_towards_the_memory_budget() {
    let mut limits = Limits::default();
    limits.memory = 2 << 20;
    // The first is refused before its hypotheses are made, and the second before they are merged.
    for kb in [chains(1000, limits), chains(90, limits)] {
        GOALS.iter().for_each(|&goal| assert_stopped(&kb, Query::new(goal), Stop::Memory));
    }
    assert_eq!(chains(20, limits).ask(GOALS[0]).unwrap().len(), 1);
}

#[test]
fn a_timeout_interrupts_the_first_stage_of_retrieval() {
    let kb = KnowledgeBase::new();
    let case = |n| format!("(p e{n}) (caseLibraryContains Shelf (MinimalCaseFn e{n}))");
    kb.tell(&(0..20_000).map(case).collect::<String>()).unwrap();
    kb.tell_in("T", "(p a)").unwrap();
    assert_stopped(&kb, Query::new(GOALS[2]).timeout(Duration::from_millis(300)), Stop::Time);
}
