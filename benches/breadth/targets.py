"""Three figures that have a target, each for a whole `analogos` process."""

import operator
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

import inputs
from interfaces import HERE, Interfaces, execute

EDGES_EACH = 10
GOALS = 1000


def beside_prolog(product: Interfaces, seed: int) -> str:
    facts = list(inputs.staff_facts(Random(seed), 40_000))
    facts.sort(key=operator.itemgetter(0))  # Prolog wants the clauses of a predicate together.
    krf, prolog = product.scratch / "facts.krf", product.scratch / "facts.pl"
    krf.write_text("".join(f"({name} {a} {b})\n" for name, a, b in facts))
    prolog.write_text("".join(f"{name}({a}, {b.lower()}).\n" for name, a, b in facts))
    commands = [
        [product.command, "query", str(krf), "-q", "(age ?who 40)", "--count"],
        ["swipl", "-g", "aggregate_all(count, age(_, 40), N), print(N)", "-t", "halt", str(prolog)],
    ]
    turns = [[execute(command) for command in commands] for _ in range(3)]
    if len(counts := {int(output) for turn in turns for output, _ in turn}) > 1:
        sys.exit(f"SWI-Prolog and Analogos give different counts: {counts}")
    ours, theirs = (min(seconds for _, seconds in runs) for runs in zip(*turns, strict=True))
    return (f"Loading {len(facts):,} facts takes {1000 * ours:.0f} ms, and SWI-Prolog "
            f"{1000 * theirs:,.0f} ms: {theirs / ours:.0f} times as fast (target: 10).")


def small_query(product: Interfaces, _seed: int) -> str:
    family = HERE.parents[1] / "kb/family.krf"
    command = [product.command, "query", str(family), "-q", "(ancestor ?a ?b)"]
    seconds = statistics.median(execute(command)[1] for _ in range(101))
    return f"A query on kb/family.krf takes {1000 * seconds:.1f} ms in all (target: 10)."


def write_edges(path: Path, seed: int, nodes: int) -> None:
    """Random edges, of which each node has `EDGES_EACH` in and as many out."""
    rng = Random(seed)
    heads, tails = [f"(edge n{at} " for at in range(nodes)], [f"n{at})\n" for at in range(nodes)]
    rng.shuffle(tails)
    with path.open("w") as file:
        for turn in rng.sample(range(nodes), EDGES_EACH):
            file.write("".join(map(operator.add, heads, tails[turn:] + tails[:turn])))


def fifty_million(product: Interfaces, seed: int) -> str:
    nodes, edges, goals = 5_000_000, product.scratch / "edges.krf", product.scratch / "goals.txt"
    with ProcessPoolExecutor(1) as pool:  # A child's peak memory starts from its parent's.
        pool.submit(write_edges, edges, seed, nodes).result()
    asked = Random(seed).sample(range(nodes), GOALS // 2)
    goals.write_text("".join(f"(edge n{at} ?to)\n(edge ?from n{at})\n" for at in asked))
    command = [product.command, "query", str(edges), f"--queries={goals}", "--count"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        counts = list(map(int, child.stdout or []))
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0 or counts != [EDGES_EACH] * GOALS:
        sys.exit(f"the bound goals gave {counts[:10]}..., with wait status {status}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return (f"Loading {nodes * EDGES_EACH:,} binary facts on {nodes:,} names, and {GOALS:,} goals "
            f"bound on either side, take {seconds:.0f} s and {peak / 1e9:.2f} GB (target: 4).")
