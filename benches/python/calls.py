"""Times calls through the Python package: the least of several runs of each.

pip install ./python pandas && python benches/python/calls.py
"""

import itertools
import random
import time
from collections.abc import Callable
from functools import partial

import pandas
from analogos import KnowledgeBase

ROWS = 1_000_000


def report(name: str, call: Callable[[], object], calls: int = 1, runs: int = 3) -> None:
    def run() -> float:
        start = time.perf_counter()
        for _ in range(calls):
            result = call()
        seconds = time.perf_counter() - start
        del result
        return seconds / calls

    least = min(run() for _ in range(runs))
    print(f"{name:46}" + (f"{least * 1e6:8.1f} µs" if calls > 1 else f"{least:8.2f} s"))


def small(kb: KnowledgeBase) -> None:
    each = partial(report, calls=5000, runs=5)
    each("ask, one answer", lambda: kb.ask("(score user17 ?item ?n)")[0])
    each("the same with a parameter", lambda: kb.ask("(score ?u ?item ?n)", {"u": "user17"})[0])
    numbers = itertools.count()
    each("tell, one fact", lambda: kb.tell(("seen", next(numbers))))
    each("untell, one pattern", lambda: kb.untell("(seen ?n ?n)"))
    kb.tell("(in-microtheory A) (causes (pulls a b) (orbits b a)) (in-microtheory B) (pulls c d)")
    each("match, two small cases", lambda: kb.match("A", "B"))


def main() -> None:
    rng = random.Random(1)
    rows = [(f"user{at}", f"item{rng.randrange(10_000)}", rng.randrange(100)) for at in range(ROWS)]
    frame = pandas.DataFrame(rows)
    text = "".join(f"(score {user} {item} {n})\n" for user, item, n in rows)
    report("load_text, a million facts", lambda: KnowledgeBase().load_text("scores", text))
    report("tell_rows, a million tuples", lambda: KnowledgeBase().tell_rows("score", rows))
    report("tell_rows, the same as a DataFrame", lambda: KnowledgeBase().tell_rows("score", frame))
    kb = KnowledgeBase()
    kb.tell_rows("score", rows)
    report("ask, a million answers", lambda: kb.ask("(score ?user ?item ?n)"))
    answers = kb.ask("(score ?user ?item ?n)")
    report("  then tuples()", answers.tuples)
    report("  then to_pandas()", answers.to_pandas)
    report("  then list()", lambda: list(answers))
    report("  then a loop over row.n", lambda: sum(row.n for row in answers))
    kb.define_predicate("lucky", lambda user: user.endswith("77"))
    lucky = "(and (score ?user ?item ?n) (lucky ?user))"
    report("a million calls of a Python predicate", lambda: kb.count(lucky))
    small(kb)


if __name__ == "__main__":
    main()
