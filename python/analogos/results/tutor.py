"""The results of word analogies and of teachers."""

from dataclasses import dataclass

from ..terms import Value
from .base import Result


@dataclass(frozen=True)
class Complexities(Result):
    """K(a), K(a:b) and K(a::c), in bits."""

    k_a: int
    k_ab: int
    k_ac: int


@dataclass(frozen=True)
class Completion(Result):
    """The solutions of `a:b::c:?` that take the fewest `bits`, and the three distances."""

    solutions: list[str]
    truncated: bool
    bits: int
    programs: int
    parts: Complexities
    d0: int
    d1: int
    d2: int


@dataclass(frozen=True)
class Rates(Result):
    """The chances of retaining a case that is shown, and of forgetting each case."""

    retention_if_right: float
    retention_if_wrong: float
    forgetting: float


@dataclass(frozen=True)
class Belief(Result):
    """The probability that each case is known, and of each way to retrieve and to adapt."""

    cases: list[float]
    retrievals: dict[str, float]
    adaptations: dict[str, float]
    rates: Rates


@dataclass(frozen=True)
class Observed(Result):
    """`evidence` is the probability that an answer had. One not `explained` changed nothing."""

    evidence: float
    explained: bool
    slip: float
    right: bool | None


@dataclass(frozen=True)
class Suggestion(Result):
    """A problem, with the bits that it would tell or the rise in right answers that it may give."""

    problem: Value
    value: float


@dataclass(frozen=True)
class Curve(Result):
    """One measure at each step of an experiment, over its runs."""

    measure: str
    series: str
    mean: list[float]
    sd: list[float]


@dataclass(frozen=True)
class Exchange(Result):
    """One row of a log: the answer or else whether it was right, and if the solution was shown."""

    line: int
    problem: str
    answer: str | None
    right: bool | None
    shown: bool | None
