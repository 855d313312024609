//! Any program ends within its budget, and has the same answers with proofs as without.
//!
//! An input is KRF, and then goals that each start with `?- `, as in `docs/language.md`.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use analogos::{Answers, KnowledgeBase, Limits, Query};

static EMPTY: LazyLock<KnowledgeBase> = LazyLock::new(|| {
    let mut limits = Limits::default();
    limits.memory = 32 << 20;
    KnowledgeBase::with_limits(limits)
});

fn listed(answers: &Answers) -> Vec<String> {
    answers.iter().map(|answer| answer.to_string()).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (kb, mut parts) = (EMPTY.snapshot(), text.split("?- "));
    if kb.tell(parts.next().unwrap_or_default()).is_err() {
        return;
    }
    for goal in parts.take(6) {
        let query = Query::new(goal).timeout(Duration::from_millis(50));
        let (plain, explained) = (kb.ask(query.clone()), kb.ask(query.clone().explain()));
        if let (Ok(plain), Ok(explained)) = (plain, explained)
            && plain.is_complete()
            && explained.is_complete()
        {
            assert_eq!(listed(&plain), listed(&explained), "{goal}");
            assert!(explained.iter().all(|answer| answer.proof().is_some()));
        }
        let watch = kb.watch(query.clone());
        drop((kb.execute(query), kb.untell(goal), watch));
    }
});
