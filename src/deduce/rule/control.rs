//! The operators that the compiler itself gives meaning to.

use super::{Aggregate, Part};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Special {
    And,
    Or,
    /// `not`: a statement of its own, unless its argument is a built-in test.
    Not,
    Uninferred,
    /// The last argument is the goal; the wrapper changes nothing here.
    Transparent,
    Consult(Part),
    Unknown,
    False,
    Consistent,
    Outsourced,
    ForEffect,
    In,
    Local(bool),
    First,
    Timeout,
    Every,
    Some,
    Unify {
        one_way: bool,
    },
    Effect {
        tell: bool,
    },
    Context,
    Aggregate(Aggregate),
}

/// Each special operator with its number of arguments, if that is fixed.
pub(crate) fn specials() -> impl Iterator<Item = (&'static str, Option<usize>, Special)> {
    let fixed = [
        ("not", 1, Special::Not),
        ("uninferredSentence", 1, Special::Uninferred),
        ("trueSentence", 1, Special::Transparent),
        // There is one store, so there is no working memory to tell from it.
        ("wmOnly", 1, Special::Transparent),
        ("kbOnly", 1, Special::Transparent),
        ("allFactsAllowed", 1, Special::Transparent),
        // Tables make these two needless, and neither may drop answers.
        ("cacheComplete", 1, Special::Transparent),
        ("withBackchainingDepth", 2, Special::Transparent),
        // Tables last for one query, so no cached answer is ever stale.
        ("ignoreTimestamps", 1, Special::Transparent),
        ("honorTimestamps", 1, Special::Transparent),
        ("inferenceAllowed", 1, Special::Consult(Part::Whole)),
        ("kbAllowed", 1, Special::Transparent),
        // Reverse inferences are made whenever they are asked for.
        ("reverseCIsAllowed", 1, Special::Transparent),
        ("lookupOnly", 1, Special::Consult(Part::Facts)),
        ("knownSentence", 1, Special::Consult(Part::Facts)),
        ("inferenceOnly", 1, Special::Consult(Part::Rules)),
        ("nonTransitiveInference", 1, Special::Consult(Part::Direct)),
        ("useTransitiveInference", 1, Special::Consult(Part::Whole)),
        ("unknownSentence", 1, Special::Unknown),
        ("falseSentence", 1, Special::False),
        ("consistentThat", 1, Special::Consistent),
        ("outsourcedOnly", 1, Special::Outsourced),
        ("forEffectOnly", 1, Special::ForEffect),
        ("ist-Information", 2, Special::In),
        ("localOnly", 1, Special::Local(true)),
        ("contextEnvAllowed", 1, Special::Local(false)),
        ("numAnswers", 2, Special::First),
        ("withTimeout", 2, Special::Timeout),
        ("everySatisfies", 3, Special::Every),
        ("someSatisfies", 3, Special::Some),
        ("unifies", 2, Special::Unify { one_way: false }),
        ("matches", 2, Special::Unify { one_way: true }),
        ("tell", 1, Special::Effect { tell: true }),
        ("untell", 1, Special::Effect { tell: false }),
        ("queryContext", 1, Special::Context),
        ("TheClosedRetrievalSetOf", 2, Special::Aggregate(Aggregate::Set)),
        ("TheCountOf", 2, Special::Aggregate(Aggregate::Count)),
        ("TheSumOf", 2, Special::Aggregate(Aggregate::Sum)),
        ("TheMeanOf", 2, Special::Aggregate(Aggregate::Mean)),
        ("TheMinimumOf", 2, Special::Aggregate(Aggregate::Minimum)),
        ("TheMaximumOf", 2, Special::Aggregate(Aggregate::Maximum)),
        ("TheTopOf", 4, Special::Aggregate(Aggregate::Top)),
        ("TheBottomOf", 4, Special::Aggregate(Aggregate::Bottom)),
    ];
    let variadic = [("and", Special::And), ("or", Special::Or)];
    let fixed = fixed.into_iter().map(|(name, arity, special)| (name, Some(arity), special));
    fixed.chain(variadic.map(|(name, special)| (name, None, special)))
}
