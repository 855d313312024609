//! A bounded handle stops every kind of call.

use std::time::Duration;

use analogos::{Cancel, Error, KnowledgeBase, Stop, Term};

#[test]
fn every_call_stops_and_nothing_changes() {
    let (kb, used) = (KnowledgeBase::new(), Cancel::default());
    let [library, a, b, outcome] = ["Cases", "A", "B", "outcome"].map(Term::symbol);
    for case in [&a, &b] {
        let facts: String = (0..100).map(|n| format!("(p {case}{n} {case}{})", n + 1)).collect();
        kb.add_case(&library, case, &facts, &format!("(outcome {case}0)")).unwrap();
    }
    kb.tell("(n 0) (<== (n ?y) (n ?x) (evaluate ?y (PlusFn ?x 1)))").unwrap();
    let exported = || {
        let mut text = Vec::new();
        kb.export(&mut text).map(|()| text).unwrap()
    };
    let before = exported();
    used.cancel();
    let late = kb.bounded(Some(Duration::ZERO), &Cancel::default());
    for (kb, stop) in [(kb.bounded(None, &used), Stop::Cancelled), (late, Stop::Time)] {
        assert_eq!(kb.ask("(n ?x)").unwrap().stop(), Some(stop));
        assert_eq!(kb.snapshot().count("(n ?x)").unwrap().stop, Some(stop));
        let errors = [
            kb.match_cases(&a, &b, &Default::default()).err(),
            kb.retrieve(&a, &library, &Default::default()).err(),
            kb.learn(&library, std::slice::from_ref(&outcome), &Default::default()).err(),
            kb.predict(&library, &a, &outcome).err(),
            kb.tell("(sageSelectAndGeneralize A Pool)").err(),
            kb.tell("(new Fact)").err(),
        ];
        assert!(errors.iter().all(|error| matches!(error, Some(Error::Limit(_)))), "{errors:#?}");
    }
    assert_eq!(exported(), before);
}
