"""The results of learning, prediction and evaluation."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ..terms import Formula, Value
from .base import Drawn, Result
from .deduction import Proof

Method: TypeAlias = Literal[
    "auto", "near-miss", "casi-plus", "casi", "sage-conclusion", "sage", "seql"
]


@dataclass(frozen=True)
class Pool(Result):
    """The cases that one conclusion was learned from. `outliers` are in no generalization."""

    name: Value
    conclusion: Value
    method: Method
    positive: int
    negative: int
    unlabelled: int
    outliers: list[Value]


@dataclass(frozen=True)
class GeneralizedFact(Result):
    """A fact and the share of cases that have it. It is `implied` by another that is as likely."""

    fact: Formula
    probability: float
    implied: bool


@dataclass(frozen=True)
class Generalization(Drawn):
    """What some positive cases have in common, the likeliest fact first."""

    name: Value
    pool: Value
    constituents: list[Value]
    facts: list[GeneralizedFact]


@dataclass(frozen=True)
class Support(Result):
    """The positive cases that a rule solves, and the negative ones in which it fires."""

    positive: int
    negative: int


@dataclass(frozen=True)
class LearnedRule(Result):
    """A Horn clause from a generalization."""

    rule: Formula
    generalization: Value
    support: Support


@dataclass(frozen=True)
class Learned(Drawn):
    """What `learn` found and stored. Loading `krf` restores it."""

    pools: list[Pool]
    generalizations: list[Generalization]
    rules: list[LearnedRule]
    held_out: list[Value]
    warnings: list[str]
    krf: str = field(repr=False)


@dataclass(frozen=True)
class Derived(Result):
    """An outcome that a rule gives. A rule that was written, not learned, has no `support`."""

    fact: Formula
    rule: Formula
    support: Support | None
    proof: Proof


@dataclass(frozen=True)
class Precedent(Result):
    """A solved case, its outcomes in its own terms, and each entity with its counterpart."""

    case: Value
    similarity: float
    outcomes: list[Formula]
    entities: list[tuple[Value, Value]]


@dataclass(frozen=True)
class Prediction(Result):
    """The predicted facts, and what they rest on. A precedent decides only if it is the `basis`."""

    outcomes: list[Formula]
    basis: Literal["rule", "no-rule", "precedent", "nothing"]
    derived: list[Derived]
    precedent: Precedent | None
    rules: Literal["current", "stale", "not-learned"]


@dataclass(frozen=True)
class Solved(Result):
    """So many right, of so many."""

    right: int
    of: int


@dataclass(frozen=True)
class Score(Result):
    """How one method and one reasoner did. A share is None if it is of no cases."""

    method: Method
    reasoner: str
    accuracy: float | None
    precision: float | None
    recall: float | None
    negative_precision: float | None
    overall: Solved
    by_conclusion: list[Solved]
    positive: Solved
    negative: Solved
    with_unstated: int


@dataclass(frozen=True)
class Comparison(Result):
    """One-sided p-values for all cases, each conclusion, the positive and the negative cases."""

    methods: tuple[Method, Method]
    reasoner: str
    p_values: list[float | None]


@dataclass(frozen=True)
class Inspection(Result):
    """How each generalization of one method measures up to the `necessaryFacts`."""

    method: Method
    conclusion: Value
    generalized: int
    ungeneralized: int
    generalizations: list[Literal["correct", "partial", "false"]]


@dataclass(frozen=True)
class Evaluation(Result):
    """A score for each method and reasoner, on cases that were held out."""

    conclusions: list[Value]
    folds: int
    positive: int
    negative: int
    unlabelled: int
    scores: list[Score]
    comparisons: list[Comparison]
    inspections: list[Inspection]
