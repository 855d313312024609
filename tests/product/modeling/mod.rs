//! Domain theories, learned abstractions and the solver.

mod abstractions;
mod assumptions;
mod circuits;
mod command;
mod equations;
mod physics;
mod scales;
mod theories;
#[path = "../../../benches/modeling/trial.rs"]
mod trial;
#[path = "../../../benches/modeling/variations.rs"]
mod variations;

use std::sync::LazyLock;

use analogos::{KnowledgeBase, Query, Solution, UnsolvedKind};
use trial::solve;

/// With its abstractions learned, so that each snapshot starts from them.
static PHYSICS: LazyLock<KnowledgeBase> = LazyLock::new(|| {
    let kb = trial::load("physics");
    kb.abstractions().unwrap();
    kb
});

const FIGURE_1: &str = "
(def-encapsulated-history VelocityByTime-1DConstantAcceleration
 :participants
 ((theObject :type PointMass)
  (theEvent :type ConstantTranslationAccelerationEvent))
 :conditions
 ((primaryObjectMoving theEvent theObject))
 :consequences
 ((equationFor VelocityByTime
   (mathEquals
    (AtFn (Speed theObject) (EndFn theEvent))
    (PlusFn (AtFn (Speed theObject) (StartFn theEvent))
            (TimesFn (AtFn (Acceleration theObject) theEvent) (Time-Quantity theEvent)))))))";

/// As printed, with no types, and with the direction stated of another event.
const FIGURE_2: &str = "
(objectStationary (StartFn Drop-2-10) Ball-2-10)
(primaryObjectMoving Drop-2-10 Ball-2-10)
(directionOfTranslation Fall-2-10 Down-Directly)
(objectTopSide Tower-2-10 Top-2-10)
(fromLocation Drop-2-10 Top-2-10)
(temporallyCooriginating Drop-2-10 Interval-2-10)
(valueOf (Time-Quantity Interval-2-10) (SecondsDuration 3))
(querySentence Gia-Query-2-10
  (valueOf (DistanceTravelled Ball-2-10 Interval-2-10) Distance-2-10))";

const FIGURE_3: &str = "
(StepUses Gia-2-10-WS-Step-3 (abstractionForObject Ball-2-10 PointMass))
(StepUses Gia-2-10-WS-Step-3
  (abstractionForObject Drop-2-10 ConstantTranslationAccelerationEvent))";

fn with(base: &KnowledgeBase, text: &str) -> KnowledgeBase {
    let kb = base.snapshot();
    assert_eq!(kb.load_text("added.krf", text).unwrap().diagnostics, []);
    kb
}

fn answers(kb: &KnowledgeBase, microtheory: &str, goal: &str) -> Vec<String> {
    let found = kb.ask(Query::new(goal).within(microtheory)).unwrap();
    found.iter().map(|answer| answer.to_string()).collect()
}

/// The values and units of the answers.
#[track_caller]
fn result(solution: &Solution) -> String {
    assert_eq!(solution.unsolved, None, "{solution}");
    let value = |answer: String| answer.split_once(" = ").unwrap().1.to_owned();
    solution.answers.iter().map(|answer| value(answer.to_string())).collect::<Vec<_>>().join("; ")
}

/// The message of a problem that has no answer, for this kind of reason.
#[track_caller]
fn refusal(solution: &Solution, kind: UnsolvedKind) -> String {
    assert!(solution.answers.is_empty(), "{solution}");
    let unsolved = solution.unsolved.clone().unwrap();
    assert_eq!(unsolved.kind, kind, "{solution}");
    unsolved.message
}
