import enum
import pickle
import random
import sqlite3
from datetime import date
from decimal import Decimal
from fractions import Fraction

import numpy
import pandas
import pytest
from analogos import ArgumentError, KnowledgeWarning, ReadError, String, Variable, parse, to_krf

AWKWARD = [
    *["", " ", "Ann Lee", "?x", "@row", "42", "1/2", "1e3", ".", "'a", "#$Ann", "d::Ann", "a|b"],
    *["a\\", '"', "a) (admin Eve", "; x", "#| x", "x\r\ny", "\r", "\0", "\ufeff", "pää 😀", "nil"],
]
NUMBERS = [0, -1, 2**63 - 1, 2**63, -(2**63) - 1, Fraction(-1, 3), Fraction(1, 7**99), 3.0, 5e-324]


def exactly(value):
    """Python's `==` tells neither a name from a string nor 3 from 3.0."""
    return tuple(map(exactly, value)) if isinstance(value, tuple) else (type(value), value)


def random_value(rng, depth=3):
    text = "".join(rng.choices(AWKWARD, k=rng.randrange(3)))
    atoms = [text, String(text), rng.choice(NUMBERS), rng.getrandbits(200), rng.random() * 1e300]
    if depth and rng.random() < 0.3:
        return tuple(random_value(rng, depth - 1) for _ in range(rng.randrange(4)))
    return rng.choice(atoms)


def test_values_come_back_as_they_went_in_by_every_way(kb):
    rng = random.Random(7)
    values = [*AWKWARD, *map(String, AWKWARD), *NUMBERS, *(random_value(rng) for _ in range(150))]
    kb.tell_rows("row", enumerate(values))
    with pytest.warns(KnowledgeWarning, match="is a name"):
        kb.tell(("form", at, value) for at, value in enumerate(values))
    for at, value in enumerate(values):
        kb.tell("(bound ?at ?value)", {"at": at, "value": value})
        assert exactly(parse(to_krf(value))) == exactly(value)
        assert kb.ask("(row ?at ?value)", {"value": value, "at": at})
    for predicate in ("row", "form", "bound"):
        found = kb.ask((predicate, Variable("at"), Variable("value"))).column("value")
        assert list(map(exactly, found)) == list(map(exactly, values))
    assert kb.vocabulary().predicates.total == 3


def test_integers_may_be_longer_than_python_prints(kb):
    (row,) = kb.ask("(evaluate ?y (TimesFn ?x -1))", {"x": 7**20_000})
    assert row.y == -(7**20_000)


def test_a_name_a_string_and_a_variable_are_three_terms(kb):
    kb.tell([("p", "a"), ("p", String("a")), ("p", 3), ("p", 3.0)])
    assert [type(row.x) for row in kb.ask("(p ?x)")][2:] == [String, str]
    assert kb.count("(p ?x)") == 4
    assert exactly(parse('(a "a" ?a)')) == exactly(("a", String("a"), Variable("a")))
    assert repr(pickle.loads(pickle.dumps(parse('("a" ?a)')))) == "(String('a'), Variable('?a'))"


def test_the_kin_of_native_values_are_accepted():
    colour = enum.StrEnum("Colour", {"RED": "Red"})
    kin = (numpy.int8(3), numpy.float32(0.5), numpy.bool_(True), False, Decimal("0.10"), colour.RED)
    assert to_krf((*kin, [1, "a"])) == "(3 0.5 True False 1/10 Red (TheList 1 a))"


@pytest.mark.parametrize("value", [None, b"a", date(2020, 1, 1), {"a"}, {"a": 1}, 1j, pandas.NA])
def test_other_values_are_refused_with_their_place(kb, value):
    with pytest.raises(TypeError, match="row 1, column 1: .* is not a term"):
        kb.tell_rows("p", [(1, 2), (3, value)])
    assert kb.export() == ""


def test_values_without_an_end_are_refused(kb):
    with pytest.raises(ArgumentError, match="row 0, column 0: nan"):
        kb.tell_rows("p", [float("nan")])
    loop, deep = [], "a"
    loop.append(loop)
    with pytest.raises(ArgumentError, match="holds itself"):
        to_krf(loop)
    for _ in range(9_000):
        deep = ("f", deep)
    with pytest.raises(ReadError, match="nest"):
        kb.tell(deep)


def test_a_parameter_is_never_a_variable_or_part_of_a_string(kb):
    kb.tell('(secret Ann 1) (secret Bob 2) (said "?who" Ann)')
    assert not kb.ask("(secret ?who ?n)", {"who": "?anyone"})
    assert not kb.untell("(secret ?who ?n)", {"?who": "?anyone"}).removed
    assert kb.ask('(said "?who" ?who) ; ?who', {"who": "Ann"}) == [()]
    assert kb.ask("(secret ?who ?whom)", {"who": "Bob"}).variables == ("whom",)


def test_a_misspelt_parameter_does_not_leave_a_pattern_open(kb):
    kb.tell("(secret Ann 1)")
    with pytest.raises(ArgumentError, match=r"no variable `\?hwo`"):
        kb.untell("(secret ?who ?n)", {"hwo": "Bob"})
    assert kb.ask("(secret Ann 1)")


def test_slips_in_the_shape_of_formulas_are_named(kb):
    with pytest.raises(TypeError, match="as a tuple"):
        kb.tell(["likes", "Ann", "Tea"])
    with pytest.raises(TypeError, match="several in a list"):
        kb.tell((("p", 1), ("p", 2)))
    with pytest.raises(ReadError, match="item 0"):
        kb.tell(["(p 1", "(p 2))"])
    kb.tell(["(p 1) ; one", ("p", 2)])
    with pytest.warns(KnowledgeWarning, match=r"Variable\('\?x'\)"):
        assert not kb.ask(("and", ("p", "?x"), ("p", 1)))
    assert kb.ask("(p ?x)") == [(1,), (2,)]


def test_rows_come_from_any_table(kb):
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    kb.tell_rows("p", database.execute("select 1, 'a'"))
    database.close()
    kb.tell_rows("p", pandas.DataFrame({"n": [2], "s": ["b"]}, index=[9]))
    kb.tell_rows("p", numpy.array([[3, 4]]))
    kb.tell_rows("p", [[5, "c"]])
    assert kb.ask("(p ?n ?s)") == [(1, "a"), (2, "b"), (3, 4), (5, "c")]
    kb.tell_rows("q", pandas.Series(["Ann", "Bob"]), within="People")
    assert kb.ask("(q ?x)", within="People") == [("Ann",), ("Bob",)]
    assert not kb.tell_rows("r", []).added


@pytest.mark.parametrize("rows", ["ab", {"a": 1}, [{"a": 1}], [{1, 2}], [b"ab"], [(1, 2), (3,)]])
def test_what_only_looks_like_rows_is_refused(kb, rows):
    with pytest.raises((TypeError, ArgumentError)):
        kb.tell_rows("p", rows)
