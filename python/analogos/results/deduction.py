"""The results of changing and asking."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal

from ..rows import Row
from ..terms import Formula, Value
from .base import Drawn, Result, T


@dataclass(frozen=True)
class Diagnostic(Result):
    """An error or warning. `line` and `column` count from 1, and are 0 for a whole file."""

    severity: Literal["error", "warning"]
    path: str
    line: int
    column: int
    kind: str | None
    message: str
    hint: str | None
    source_line: str | None


@dataclass(frozen=True)
class FileReport(Result):
    """A file that was read, with the number of its top-level lists or rows."""

    path: str
    forms: int


@dataclass(frozen=True)
class LoadReport(Result):
    """What was read. From `check`, `inert` counts the formulas that take no part in inference."""

    files: list[FileReport]
    diagnostics: list[Diagnostic]
    inert: int | None


@dataclass(frozen=True)
class Stated(Result):
    """A fact or rule in a microtheory."""

    formula: Formula
    microtheory: Value


@dataclass(frozen=True)
class Edit(Result):
    """What telling or untelling came to. A query still proves what is `still_derivable`."""

    added: Sequence[Stated]
    already_there: Sequence[Stated]
    removed: Sequence[Stated]
    not_found: Sequence[Stated]
    still_derivable: Sequence[Stated]
    warnings: list[Diagnostic]


@dataclass(frozen=True)
class Change(Result):
    """How one transaction changed the answers of a standing query."""

    added: list[Row]
    removed: list[Row]


@dataclass(frozen=True)
class Place(Result):
    """Where something was stated. `path` is a file or a source note; `line` is 0 without lines."""

    microtheory: Value
    path: str
    line: int


@dataclass(frozen=True)
class Reason(Result):
    """What a step rests on. Facts and rules have a `place`; inheritance is `through` a link."""

    by: Literal["fact", "rule", "inheritance", "built-in", "negation", "parts", "premise"]
    place: Place | None
    rule: Formula | None
    through: str | None


@dataclass(frozen=True)
class Step(Result):
    """One formula of a proof, with the indexes of the steps that it follows from."""

    formula: Formula
    reason: Reason
    premises: list[int]
    note: str | None


@dataclass(frozen=True)
class Proof(Drawn):
    """A derivation down to stated facts. The first step is the conclusion."""

    steps: list[Step]


@dataclass(frozen=True)
class Attempt(Result):
    """How far one rule got: the longest start of its body that holds, and the goal after it."""

    reason: Reason
    satisfied: list[Formula]
    failed: "WhyNot"


@dataclass(frozen=True)
class WhyNot(Drawn):
    """Why a goal has no answer, with an attempt for each rule that could conclude it.

    The attempt that came nearest is first. `nearest` is a fact that differs in one argument.
    """

    goal: Formula
    note: str | None
    nearest: Formula | None
    attempts: list[Attempt]


@dataclass(frozen=True)
class RuleProfile(Result):
    """What one clause cost a query."""

    rule: str
    source: str
    plans: list[str]
    seconds: float
    tuples: int


@dataclass(frozen=True)
class Listed(Result, Generic[T]):
    """The start of a list of `total` entries."""

    total: int
    entries: list[T]


@dataclass(frozen=True)
class PredicateEntry(Result):
    """A predicate, with how many facts state it and how many rules conclude it."""

    name: Value
    arity: int
    facts: int
    rules: int
    comment: str | None
    example: Formula | None


@dataclass(frozen=True)
class NameEntry(Result):
    """A name, with the number of its instances, statements, cases or uses."""

    name: Value
    count: int
    comment: str | None


@dataclass(frozen=True)
class Vocabulary(Result):
    """The names in use."""

    predicates: Listed[PredicateEntry]
    collections: Listed[NameEntry]
    microtheories: Listed[NameEntry]
    libraries: Listed[NameEntry]
    names: Listed[NameEntry]
    built_ins: Listed[Value]


@dataclass(frozen=True)
class UndefinedGoal(Result):
    """A goal whose predicate or function `name` has no handler. `rule` is a `file:line`."""

    goal: Formula
    name: str
    reason: str
    rule: str | None


@dataclass(frozen=True)
class MentionCount(Result):
    """How many statements of one predicate mention a term."""

    predicate: Value
    count: int


@dataclass(frozen=True)
class Description(Result):
    """What is stated about a term. `facts` is one page; `next_offset` starts the next, if any."""

    term: Value
    comments: list[str]
    types: Listed[Value]
    generalizations: Listed[Value]
    specializations: Listed[Value]
    predicates: list[MentionCount]
    facts: Listed[Stated]
    next_offset: int | None
