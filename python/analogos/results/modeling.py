"""The results of solving problems with domain theories."""

from dataclasses import dataclass, field
from typing import Literal

from ..terms import Formula, Value
from .base import Result


@dataclass(frozen=True)
class SolvedQuantity(Result):
    """A value in `unit`. `alternatives` come from other roots that the theory does not rule out."""

    quantity: Value
    value: float
    unit: Value | None
    alternatives: list[float]


@dataclass(frozen=True)
class Abstraction(Result):
    """An everyday entity, and the type of the theory that it is modelled as."""

    entity: Value
    abstraction: Value
    confidence: float


@dataclass(frozen=True)
class SolutionStep(Result):
    """One step in words, with the value that it gives and the formulas that it uses."""

    kind: Literal["abstraction", "given", "assumption", "equation"]
    text: str
    result: SolvedQuantity | None
    formulas: list[Formula]


@dataclass(frozen=True)
class Unsolved(Result):
    """Why a quantity was not found, with those that are missing or at fault."""

    kind: Literal[
        "missing", "contradictory", "dimensions", "unreadable", "intractable", "ambiguous"
    ]
    message: str
    quantities: list[Value]


@dataclass(frozen=True)
class Solution(Result):
    """The quantities that were found. `ignored` has the entities that got no abstraction."""

    problem: Value
    answers: list[SolvedQuantity]
    unsolved: Unsolved | None
    abstractions: list[Abstraction]
    ignored: list[Value]
    steps: list[SolutionStep]
    warnings: list[str]
    explanation: str = field(repr=False)


@dataclass(frozen=True)
class AbstractionItem(Result):
    """Some entities, each after its problem, and what holds of them all."""

    entities: list[tuple[Value, Value]]
    conditions: list[Formula]
    rule: Formula | None


@dataclass(frozen=True)
class AbstractionContext(Result):
    """What is known of one abstraction, or with None, of the entities that solutions ignore."""

    abstraction: Value | None
    entry_pattern: Formula | None
    generalizations: list[AbstractionItem]
    exemplars: list[AbstractionItem]


@dataclass(frozen=True)
class Tally(Result):
    """Decisions of one kind, with their mean confidence."""

    count: int
    percent: float
    confidence: float | None


@dataclass(frozen=True)
class AbstractionTrials(Result):
    """The decisions of one method after learning from `training_size` worked solutions."""

    method: Literal["flat", "paper"]
    training_size: int
    trials: int
    decisions: int
    successful: float
    correct: Tally
    correctly_ignored: Tally
    extraneous: Tally
    wrong: Tally
    failed: Tally


@dataclass(frozen=True)
class AbstractionEvaluation(Result):
    """Trials by method and then by size, on these groups of problems."""

    groups: list[list[Value]]
    entities: int
    participants: int
    results: list[AbstractionTrials]
