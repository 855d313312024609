#!/usr/bin/env python3
"""Times each workload with its goals written in other orders, and with an argument bound.

Both are given as multiples of the time of the open goal as the workload has it.
"""

import argparse
import itertools
import re
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import run
import workloads

# These stay where they are written, or wait for their inputs.
NOT_CALLS = ("(uninferredSentence", "(different", "(evaluate", "(greaterThan", "(ist-Information")


def parts(form: str) -> list[str]:
    """The lists directly inside a list."""
    found, depth, start = [], 0, 0
    for at, char in enumerate(form):
        depth += (char == "(") - (char == ")")
        if char == "(" and depth == 2:
            start = at
        elif char == ")" and depth == 1:
            found.append(form[start:at + 1])
    return found


def reorderings(rules: str) -> Iterator[str]:
    """The rules with the calls of one of them in another order."""
    for rule in rules.splitlines():
        head, *body = parts(rule) or [""]
        calls = [goal for goal in body if not goal.startswith(NOT_CALLS)]
        others = [goal for goal in body if goal not in calls]
        for order in itertools.islice(itertools.permutations(calls), 1, None):
            yield rules.replace(rule, f"(<== {' '.join([head, *order, *others])})")


def seconds(command: list[str], runs: int, most: float) -> float:
    """The quickest of some runs. One that passes `most` seconds counts as that."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        # Waiting with a timeout would poll, and so round the time up.
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
            timer = threading.Timer(most, child.kill)
            timer.start()
            status = child.wait()
            timer.cancel()
        if status != 0 and time.perf_counter() - start < most:
            raise subprocess.CalledProcessError(status, command)
        times.append(time.perf_counter() - start)
    return min(times)


def compare(product: str, name: str, folder: Path, runs: int) -> str:
    program, file = workloads.WORKLOADS[name][0], folder / "kb.krf"
    facts = file.read_text().removesuffix(program.rules)

    def ask(goal: str, path: Path = file) -> list[str]:
        return [product, "query", str(path), "-q", goal, "--count"]

    plain = seconds(ask(program.goal), runs, 600)
    most, orders = max(10, 30 * plain), [plain]
    for rules in reorderings(program.rules):
        (folder / "other.krf").write_text(facts + rules)
        orders.append(seconds(ask(program.goal, folder / "other.krf"), runs, most))
    # The values that come most often in the answers have the most to derive.
    listing = [product, "query", str(file), "-q", program.goal, "--format", "csv"]
    rows = subprocess.run(listing, stdout=subprocess.PIPE, text=True, check=True).stdout
    sample = [row.split(",") for row in rows.splitlines()[1::97]]
    bound = []
    for column, variable in enumerate(re.findall(r"\?\w+", program.goal)):
        value = Counter(row[column] for row in sample).most_common(1)[0][0]
        bound.append(seconds(ask(program.goal.replace(variable, value)), runs, most) / plain)
    return (f"| {name} | {plain:.3f} | {len(orders)} | {max(orders) / min(orders):.2f} "
            f"| {', '.join(f'{ratio:.2f}' for ratio in bound)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="default: all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--product", help="the analogos command (default: a release build)")
    options = parser.parse_args()
    names = options.workloads or list(workloads.WORKLOADS)
    product = options.product or run.build(run.ROOT, {})
    print("| Workload | Open s | Orders | Slowest over quickest | Each argument bound |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        run.generate(names, Path(scratch), options.seed, 1)
        for name in names:
            print(compare(product, name, Path(scratch) / name, options.runs), flush=True)


if __name__ == "__main__":
    main()
