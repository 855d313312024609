"""The results of matching and retrieval."""

from dataclasses import dataclass

from .._native import Match
from ..terms import Formula, Value
from .base import Result


@dataclass(frozen=True)
class Inference(Result):
    """A fact carried over. An entity `x` with no counterpart is `("AnalogySkolemFn", x)`.

    `support` is the score of its mapped parts, and `extrapolation` the share of the others.
    """

    fact: Formula
    support: float
    extrapolation: float


@dataclass(frozen=True)
class Sided(Result):
    """Some facts of each case."""

    base: list[Formula]
    target: list[Formula]


@dataclass(frozen=True)
class PropertyDifference(Result):
    """Two entities that play the same part, in `kernels`, but have other attributes."""

    entities: tuple[Value, Value]
    attributes: Sided
    kernels: list[tuple[Value, Value]]


@dataclass(frozen=True)
class Differences(Result):
    """The facts that a mapping leaves out. Those that are `alignable` have a mapped part."""

    alignable: Sided
    nonalignable: Sided
    properties: list[PropertyDifference]


@dataclass(frozen=True)
class Candidate(Result):
    """A case, with the dot product of its content vector and the probe's."""

    case: Value
    similarity: float


@dataclass(frozen=True)
class Reminding(Result):
    """A retrieved case. `analogy` is from it to the probe, and so are its inferences."""

    case: Value
    score: float
    similarity: float
    analogy: Match

    def _repr_svg_(self) -> str:
        return self.analogy.picture().svg()
