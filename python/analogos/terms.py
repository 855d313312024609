"""The Python values that stand for terms."""

from fractions import Fraction
from typing import Self, TypeAlias

Value: TypeAlias = str | int | float | Fraction | tuple["Value", ...]
"""A term. A plain `str` is a name, and a tuple is a compound term or formula."""

Formula: TypeAlias = tuple[Value, ...]
"""A fact, rule or goal, with its predicate first."""


class String(str):
    """A KRF string, such as `"two words"`. A plain `str` is a name."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"String({super().__repr__()})"


class Variable(str):
    """A variable. Its leading `?` may be left out."""

    __slots__ = ()

    def __new__(cls, name: str) -> Self:
        return super().__new__(cls, name if name.startswith(("?", "@")) else f"?{name}")

    def __repr__(self) -> str:
        return f"Variable({super().__repr__()})"
