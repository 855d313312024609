"""What all results share."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar, overload

from .._native import Picture

T = TypeVar("T")


class Result:
    """`str` gives the report that the command line prints, where there is one."""

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Self:
        result = object.__new__(cls)
        vars(result).update(fields)
        return result

    def __str__(self) -> str:
        text: str | None = vars(self).get("_text")
        return repr(self) if text is None else text.rstrip("\n")


class Drawn(Result):
    """A result that a notebook shows as a picture."""

    _draw: Callable[[], Picture] | None = None

    def picture(self) -> Picture:
        """The picture. A copy of the result, such as a pickled one, has none."""
        if self._draw is None:
            raise ValueError("a copy has no picture; draw the result that the call returned")
        return self._draw()

    def _repr_svg_(self) -> str | None:
        return None if self._draw is None else self._draw().svg()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_draw": None}


class LazyList(Sequence[T]):
    """A list that knows its length, and makes its items when the first is read."""

    def __init__(self, length: int, make: Callable[[], list[T]]) -> None:
        self._length, self._make = length, make

    @cached_property
    def _items(self) -> list[T]:
        return self._make()

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        return self._items[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __eq__(self, other: object) -> bool:
        return self._items == other

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self._items,)

    def __repr__(self) -> str:
        return f"<list of {self._length:,}>"
