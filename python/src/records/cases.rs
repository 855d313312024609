//! The results of analogy and learning.

use analogos::{Generalization, Learned};

use super::{drawing, names, records};

names!(Basis, Freshness, Method, Reasoner, Soundness);

records! {
    Inference { fact, support, extrapolation };
    Differences { alignable, nonalignable, properties };
    Sided { base, target };
    PropertyDifference { entities, attributes, kernels };
    Candidate { case, similarity };
    Reminding { case, score, similarity, analogy };

    Learned { pools, generalizations, rules, held_out, warnings }
        |it| krf = it.krf().to_string(), _draw = drawing(it, Learned::picture);
    Pool { name, conclusion, method, positive, negative, unlabelled, outliers };
    Generalization { name, pool, constituents, facts }
        |it| _draw = drawing(it, Generalization::picture);
    GeneralizedFact { fact, probability, implied };
    LearnedRule { rule, generalization, support } |it| _text = it.to_string();
    Support { positive, negative };

    Prediction { outcomes, basis, derived, precedent, rules } |it| _text = it.to_string();
    Derived { fact, rule, support, proof };
    Precedent { case, similarity, outcomes, entities };

    Evaluation {
        conclusions, folds, positive, negative, unlabelled, scores, comparisons, inspections
    };
    Score {
        method, reasoner, accuracy, precision, recall, negative_precision, overall, by_conclusion,
        positive, negative, with_unstated
    };
    Solved { right, of };
    Comparison { methods, reasoner, p_values };
    Inspection { method, conclusion, generalized, ungeneralized, generalizations };
}
