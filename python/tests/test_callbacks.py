import sqlite3
import traceback

import pytest
from analogos import ArgumentError, Cancel, LimitError, QueryError, String


def test_a_predicate_tests_or_gives_solutions(kb):
    kb.define_predicate("even", lambda n, base=2: n % base == 0)
    kb.define_predicate("below", range, inputs=1, outputs=1)

    @kb.define_predicate("split", outputs=2)
    def split(text):
        for at in range(1, len(text)):
            yield String(text[:at]), text[at:]

    assert kb.ask("(and (even ?n) (below 5 ?n))").column("n") == [0, 2, 4]
    assert kb.ask('(split "abc" ?a ?b)') == list(split("abc"))
    assert kb.ask('(split "abc" "a" bc)') and not kb.ask('(split "abc" a bc)')
    with pytest.raises(ArgumentError, match="built in already"):
        kb.define_predicate("even", bool, inputs=1)


def test_a_function_is_evaluated(kb):
    kb.define_function("JoinFn")(lambda *parts: String("-".join(map(str, parts))))
    assert kb.ask("(evaluate ?x (JoinFn a (PlusFn 1 1)))") == [("a-2",)]


def test_callbacks_run_on_the_callers_thread_and_may_ask(kb):
    database = sqlite3.connect(":memory:")
    kb.tell_rows("n", range(5000))
    kb.tell("(<== (picked ?x) (n ?x) (stored ?x))")
    kb.define_predicate("stored", lambda n: database.execute("select ? < 3", [n]).fetchone()[0])
    kb.define_function("PickedFn", lambda: kb.count("(picked ?x)"))
    assert kb.ask("(evaluate ?n (PickedFn))") == [(3,)]
    database.close()


@pytest.mark.parametrize("kind", [LookupError, StopIteration, SystemExit, KeyboardInterrupt])
def test_the_exception_of_a_callback_comes_out_as_it_was(kb, kind):
    error = kind("no such thing")

    def fails(value):
        raise error

    kb.define_predicate("fails", fails)
    kb.define_function("FailsFn", fails)
    kb.load_text("rules", "(q 1)\n(<== (p ?x) (q ?x) (fails ?x))")
    for goal in ["(p ?x)", "(p 1)", "(evaluate ?x (FailsFn 1))"]:
        with pytest.raises(kind) as caught:
            kb.ask(goal)
        assert caught.value is error
    assert traceback.extract_tb(error.__traceback__)[-1].name == "fails"
    assert not isinstance(error, Exception) or "in the rule at rules:2" in error.__notes__
    with pytest.raises(QueryError):
        kb.ask("(evaluate ?x (QuotientFn 1 0))")


@pytest.mark.parametrize(
    ("outputs", "result"), [(0, iter([])), (1, "word"), (1, 3), (1, [None]), (2, ["ab"])]
)
def test_a_result_of_the_wrong_shape_is_an_error(kb, outputs, result):
    kb.define_predicate("p", lambda: result, outputs=outputs)
    with pytest.raises(TypeError):
        kb.ask(f"(p {' '.join(['?a', '?b'][:outputs])})")


def test_a_callback_that_writes_within_a_write_does_not_hang(kb):
    targets = [kb]
    kb.define_predicate("meddles", lambda: targets[-1].tell("(p 1)"))
    with pytest.raises(ArgumentError, match="in a transaction already"):
        kb.execute("(meddles)")
    with kb.transaction() as transaction, pytest.raises(ArgumentError, match="another call"):
        targets.append(transaction)
        transaction.execute("(meddles)")


@pytest.mark.parametrize("goal", ["(slow ?n)", "(evaluate ?x (SlowFn ?n))"])
def test_the_budget_is_checked_before_each_callback(kb, goal):
    cancel, calls = Cancel(), []

    def slow(n):
        calls.append(n)
        cancel.cancel()
        return n

    kb.define_predicate("slow", kb.define_function("SlowFn", slow))
    kb.tell_rows("n", range(50))
    with pytest.raises(LimitError):
        kb.bounded(cancel=cancel).ask(f"(and (n ?n) {goal})")
    assert len(calls) == 1


def test_a_standing_query_raises_what_its_callback_did(kb):
    kb.define_function("OneOverFn", lambda n: 1 / n)
    kb.tell("(n 2)")
    watch = kb.watch("(and (n ?n) (evaluate ?i (OneOverFn ?n)))")
    kb.tell("(n 0)")
    assert next(watch).added == [(2, 0.5)]
    with pytest.raises(QueryError, match="ZeroDivisionError"):
        next(watch)
