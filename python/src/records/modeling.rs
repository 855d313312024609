//! The results of solving problems.

use super::{names, records};

names!(AbstractionMethod, SolutionStepKind, UnsolvedKind);

records! {
    Solution { problem, answers, unsolved, abstractions, ignored, steps, warnings }
        |it| explanation = it.explanation(), _text = it.to_string();
    SolvedQuantity { quantity, value, unit, alternatives } |it| _text = it.to_string();
    Abstraction { entity, abstraction, confidence };
    SolutionStep { kind, text, result, formulas };
    Unsolved { kind, message, quantities } |it| _text = it.to_string();

    AbstractionContext { abstraction, entry_pattern, generalizations, exemplars }
        |it| _text = it.to_string();
    AbstractionItem { entities, conditions, rule };
    AbstractionEvaluation { groups, entities, participants, results } |it| _text = it.to_string();
    AbstractionTrials {
        method, training_size, trials, decisions, correct, correctly_ignored, extraneous, wrong,
        failed
    } |it| successful = it.successful();
    Tally { count, percent, confidence };
}
