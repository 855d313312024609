"""Rows: one answer as a named tuple, and tables on their way in and out."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex

from ._native import Answers, to_krf

if TYPE_CHECKING:
    import pandas

MOST_SHOWN = 20


class Row(tuple[Any, ...]):
    """One answer. The value of `?who` is at its position, at `row.who` and at `row["?who"]`."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def _position(cls, variable: str) -> int:
        for name in (variable.removeprefix("?"), variable):
            if name in cls._fields:
                return cls._fields.index(name)
        raise KeyError(f"{variable} is not one of the variables {cls._fields}")

    def __getitem__(self, key: SupportsIndex | slice | str) -> Any:  # noqa: ANN401
        return super().__getitem__(self._position(key) if isinstance(key, str) else key)

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        raise AttributeError(f"{name} is not one of the variables {self._fields}")

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return _row, (tuple(f"?{name}" for name in self._fields), tuple(self))

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


@lru_cache(maxsize=1024)
def row_type(variables: tuple[str, ...]) -> type[Row]:
    """The class of the answers to a goal with these variables."""
    fields = tuple(name.removeprefix("?") for name in variables)
    getters = {
        name: property(lambda row, at=at: tuple.__getitem__(row, at))  # type: ignore[misc]
        for at, name in enumerate(fields)
        if not name.startswith("_")
    }
    return type("Row", (Row,), {**getters, "__slots__": (), "_fields": fields})


def _row(variables: tuple[str, ...], values: tuple[Any, ...]) -> Row:
    return row_type(variables)(values)


def pause() -> None:
    """Entering a Python function is a chance for signal handlers and other threads to run."""


def rows_of(table: Any) -> Iterable[object]:  # noqa: ANN401
    """The rows of a pandas or Polars frame, which itself iterates over columns."""
    if hasattr(table, "itertuples"):
        table = table.itertuples(index=False, name=None)
    elif hasattr(table, "iter_rows"):
        table = table.iter_rows()
    rows: Iterable[object] = table
    return rows


def frame(answers: Answers) -> "pandas.DataFrame":
    """A column of mixed types stays one of objects, so that no value changes on the way."""
    import pandas

    def series(values: list[Any]) -> "pandas.Series[Any]":
        is_plain = set(map(type, values)) in ({str}, {int}, {float})
        return pandas.Series(values, dtype=None if is_plain else object)

    columns = {name: series(values) for name, values in answers.to_dict().items()}
    return pandas.DataFrame(columns, index=pandas.RangeIndex(len(answers)))


def _caption(answers: Answers) -> str:
    if not answers.variables and (answers or answers.complete):
        return str(bool(answers)).lower()
    stopped = f", stopped by {answers.stop}" if answers.stop else ""
    return f"{len(answers):,} answer{'' if len(answers) == 1 else 's'}{stopped}"


def summary(answers: Answers) -> str:
    shown = [repr(row) for row in answers[:MOST_SHOWN] if row]
    more = ["..."] * (len(answers) > MOST_SHOWN)
    return "\n ".join([f"<Answers: {_caption(answers)}", *shown, *more]) + ">"


def table(answers: Answers) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    head = line("th", [f"?{name}" for name in answers.variables])
    body = "".join(line("td", [to_krf(value) for value in row]) for row in answers[:MOST_SHOWN])
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{_caption(answers)}</caption>'
        f"<thead>{head}</thead><tbody>{body}</tbody></table>"
    )
