"""What a call can raise. The knowledge base is then as it was before the call."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ._native import Answers
from .results.deduction import Diagnostic, UndefinedGoal


class Error(Exception):
    """The base of every error of Analogos."""


class ReadError(Error):
    """A file or text cannot be read.

    `diagnostics` has one for each such source. `path`, `line` and `column` are those of the first;
    the last two count from 1, and are 0 for a whole file.
    """

    def __init__(self, message: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)

    @property
    def path(self) -> str:
        return self.diagnostics[0].path

    @property
    def line(self) -> int:
        return self.diagnostics[0].line

    @property
    def column(self) -> int:
        return self.diagnostics[0].column


class QueryError(Error):
    """A query, or a rule that it reached, cannot be evaluated.

    `path` and `line` say where that rule is stated, if they are known.
    """

    def __init__(
        self,
        message: str,
        kind: Literal[
            "malformed",
            "unbound",
            "evaluation",
            "unsupported",
            "negative-cycle",
            "read-only",
        ] = "evaluation",
        rule: str | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        path, _, line = (rule or "").rpartition(":")
        self.line = int(line) if path and line.isdecimal() else None
        self.path = rule if self.line is None else path


class UndefinedError(QueryError):
    """Some answers are neither true nor false, because a predicate or function has no handler.

    From `ask`, `answers` has the true answers and `undefined` the others. `goals` says what lacks
    a handler.
    """

    def __init__(
        self, message: str, answers: Answers | None = None, goals: Sequence[UndefinedGoal] = ()
    ) -> None:
        super().__init__(message, "unsupported", goals[0].rule if goals else None)
        self.answers = answers
        self.undefined = [] if answers is None else answers.undefined
        self.goals = list(goals)

    def __reduce__(self) -> tuple[type["UndefinedError"], tuple[object, ...]]:
        return type(self), self.args


class ArgumentError(Error, ValueError):
    """An argument names nothing that the call can use."""


class LimitError(Error):
    """The work ran out of time or memory, was cancelled, or would go past a limit.

    From `ask`, `answers` has those found by then, which all hold.
    """

    def __init__(self, message: str, answers: Answers | None = None) -> None:
        super().__init__(message)
        self.answers = answers

    def __reduce__(self) -> tuple[type["LimitError"], tuple[object, ...]]:
        return type(self), self.args


class DatabaseError(Error):
    """A database cannot be opened or written. What it held before is still there."""

    def __init__(
        self,
        message: str,
        kind: Literal[
            "missing", "locked", "foreign", "newer", "damaged", "read-only", "diverged", "io"
        ] = "io",
        path: Path | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.path = path


class KnowledgeWarning(UserWarning):
    """Something suspect, such as an unknown predicate or a rule that will never run."""
