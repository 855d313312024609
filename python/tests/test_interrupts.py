"""Each call here would never end, or not for long. The signal is sent by a Python thread, so it
also shows that the call has released the GIL."""

import contextlib
import os
import random
import signal
import threading
from functools import partial
from itertools import starmap
from operator import methodcaller

import pytest
from analogos import ArgumentError, Cancel, Domain, KnowledgeBase, LimitError, Teacher, complete

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends signals and makes pipes")

COUNTING = "(<== (n ?next) (n ?last) (evaluate ?next (PlusFn ?last 1)))"


@contextlib.contextmanager
def ctrl_c():
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def assert_stops(call, *arguments):
    """No bytecode runs between the call and `extend`, so one that ignored the signal is caught."""
    returned = []
    with ctrl_c():
        returned.extend(starmap(call, [arguments]))
    assert not returned


@pytest.fixture
def endless():
    kb = KnowledgeBase(max_memory=1 << 40)
    kb.tell(f"(n 0) {COUNTING}")
    return kb


@pytest.mark.parametrize("call", ["ask", "count", "execute", "watch"])
def test_a_query_stops_and_the_knowledge_base_goes_on(endless, call):
    with ctrl_c():
        getattr(endless, call)("(n ?x)")
    endless.untell(COUNTING)
    assert endless.ask("(n ?x)") == [(0,)]


def test_a_parallel_join_stops(kb):
    """Joining for a cycle of odd length in a bipartite graph finds nothing, at great length."""
    pairs = [(a, b) for a in range(0, 100, 2) for b in range(1, 100, 2)]
    kb.tell_rows("e", pairs + [(b, a) for a, b in pairs])
    with ctrl_c():
        kb.count(f"(and {' '.join(f'(e ?v{at} ?v{(at + 1) % 9})' for at in range(9))})")


def test_a_callback_without_end_stops(kb):
    kb.define_predicate("sleeps", lambda: threading.Event().wait())
    with ctrl_c():
        kb.ask("(sleeps)")


def test_rows_without_end_stop(kb):
    with ctrl_c():
        kb.tell_rows("n", range(1 << 60))
    assert kb.export() == ""


@pytest.mark.parametrize("call", ["load", "check"])
def test_reading_a_file_stops_and_frees_the_writer(kb, tmp_path, call):
    os.mkfifo(tmp_path / "pipe")
    with ctrl_c():
        getattr(kb, call)(tmp_path / "pipe")
    kb.tell("(p 1)")
    (tmp_path / "pipe").write_text("(p 2)")
    assert kb.ask("(p ?x)") == [(1,)]


def test_an_interrupted_transaction_cannot_commit(kb, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    kb.tell("(p 0)")
    with pytest.raises(ArgumentError, match="rolled back"), kb.transaction() as transaction:
        transaction.tell("(p 1)")
        with ctrl_c():
            transaction.load(tmp_path / "pipe")
    (tmp_path / "pipe").write_text("")
    assert kb.ask("(p ?x)") == [(0,)]


def test_waiting_stops(kb):
    kb.tell("(p 1)")
    with ctrl_c():
        kb.watch("(p 2)").wait()
    held, done = threading.Event(), threading.Event()

    def hold():
        with kb.transaction():
            held.set()
            done.wait()

    threading.Thread(target=hold, daemon=True).start()
    held.wait()
    for call in (kb.transaction, lambda: kb.tell("(p 2)"), kb.close):
        with ctrl_c():
            call()
    done.set()


def test_a_standing_query_that_holds_up_a_commit_stops_and_recovers():
    kb = KnowledgeBase(max_memory=1 << 40)
    kb.tell(COUNTING)
    watch = kb.watch("(n ?x)")
    with ctrl_c():
        kb.tell("(n 0)")
    with pytest.raises(LimitError):
        next(watch)
    kb.untell(COUNTING)
    assert next(watch).added == [(0,)]


@pytest.fixture(scope="module")
def many():
    kb = KnowledgeBase()
    kb.tell(("n", ("f", *[at] * 200)) for at in range(400))
    return kb.ask("(and (n ?x) (n ?y))")


@pytest.fixture(scope="module")
def tangles():
    kb, rng = KnowledgeBase(max_hypotheses=1 << 40), random.Random(1)
    for case in range(40):
        size = 2500 if case < 3 else 250
        links = [("link", *(f"n{rng.randrange(size // 4)}" for _ in "ab")) for _ in range(size)]
        outcome = ("wins", links[0][1]) if case % 3 else ("not", ("wins", links[0][1]))
        kb.add_case("Large" if case < 3 else "Many", f"C{case}", links, outcome)
    return kb


@pytest.mark.parametrize(
    "call",
    [
        methodcaller("match", "C0", "C1"),
        methodcaller("retrieve", "C0", "Large"),
        methodcaller("predict", "Large", "C0", "wins"),
        methodcaller("learn", "Many", "wins"),
        methodcaller("evaluate", "Many", "wins"),
    ],
    ids=repr,
)
def test_analogy_and_learning_stop(tangles, call):
    before = tangles.export()
    assert_stops(call, tangles)
    with pytest.raises(LimitError):
        call(tangles.bounded(0.05))
    assert tangles.export() == before


@pytest.mark.parametrize("call", ["to_csv", "to_json", "to_krf", "tuples"])
def test_writing_out_many_answers_stops(many, call):
    assert_stops(methodcaller(call), many)


def test_a_word_analogy_stops():
    rng = random.Random(1)
    words = ["".join(rng.choices("ab", k=length)) for length in (60, 64, 62)]
    assert_stops(partial(complete, steps=1 << 60), *words)


def test_a_teacher_that_is_stopped_keeps_its_belief():
    go_on = threading.Event()

    def compare(problem):
        go_on.wait()
        return [[0, 1]], [["a", "b"]]

    teacher = Teacher(Domain({1: "a", 2: "b"}, compare, retrievals="near", adaptations="copy"))
    before = teacher.belief()
    assert_stops(teacher.observe, 1, "b")
    go_on.set()
    assert teacher.belief() == before
    assert teacher.observe(2, "b").explained and teacher.belief() != before


def test_a_handler_that_does_not_raise_lets_the_query_go_on(endless):
    cancel, seen = Cancel(), []

    def handle(*_):
        seen.append(endless.count("(n 0)", limit=1))
        threading.Timer(0.2, cancel.cancel).start()

    previous = signal.signal(signal.SIGUSR1, handle)
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGUSR1]).start()
    with pytest.raises(LimitError, match="cancelled"):
        endless.bounded(cancel=cancel).count("(n ?x)")
    signal.signal(signal.SIGUSR1, previous)
    assert seen == [1] and cancel.cancelled


def test_ctrl_c_leaves_the_queries_of_other_threads_alone(endless):
    stops = []

    def ask():
        try:
            endless.ask("(n ?x)", timeout=0.6)
        except LimitError as error:
            stops.append(error.answers.stop)

    other = threading.Thread(target=ask)
    other.start()
    with ctrl_c():
        endless.count("(n ?x)")
    other.join()
    assert stops == ["time"]
