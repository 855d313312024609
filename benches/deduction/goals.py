#!/usr/bin/env python3
"""Times bound goals beside tabled SWI-Prolog, and standing queries beside recomputing them.

Both sides are timed within their own process, after loading. The exit status is 1 if their
numbers of answers differ.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import workloads

ROOT = Path(__file__).resolve().parents[2]
GOALS = 20_000

PROLOG = """
:- table path/2.
path(X, Y) :- edge(X, Y).
path(X, Z) :- path(X, Y), edge(Y, Z).
main :-
    findall(N, start(N), Starts),
    get_time(Before),
    aggregate_all(count, (member(N, Starts), path(N, _)), Answers),
    get_time(After),
    Seconds is After - Before,
    format('{"answers": ~d, "seconds": ~f}~n', [Answers, Seconds]).
"""


def report(command: list[str]) -> dict[str, float]:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    return dict(json.loads(done.stdout))


def product(*arguments: str | Path) -> dict[str, float]:
    return report(["cargo", "bench", "--quiet", "--bench", "goals", "--", *map(str, arguments)])


def bound(folder: Path, seed: int, runs: int) -> None:
    edges = [line.split("\t") for line in (folder / "edge.tsv").read_text().splitlines()]
    starts = Random(seed).sample(sorted({below for below, _ in edges}), GOALS)
    (folder / "goals.txt").write_text("".join(f"(path {start} ?y)\n" for start in starts))
    clauses = [f"edge({a}, {b}).\n" for a, b in edges] + [f"start({s}).\n" for s in starts]
    (folder / "peer.pl").write_text("".join(clauses) + PROLOG)
    peer = ["swipl", "-O", "-g", "main", "-t", "halt", str(folder / "peer.pl")]
    rounds = [(product("bound", folder / "kb.krf", folder / "goals.txt"), report(peer))
              for _ in range(runs)]
    if len({run["answers"] for pair in rounds for run in pair}) > 1:
        sys.exit(f"the answer counts differ: {rounds}")
    ours, theirs = (statistics.median(run["seconds"] for run in side) * 1e6 / GOALS
                    for side in zip(*rounds, strict=True))
    print(f"{GOALS:,} bound goals with {rounds[0][0]['answers']:,} answers: Analogos {ours:.2f} µs "
          f"each, SWI-Prolog {theirs:.2f} µs, speed-up {theirs / ours:.2f}\n")


def standing(inputs: Path, names: list[str]) -> None:
    print("| Workload | Recompute ms | Tell µs | Speed-up | Untell µs | Speed-up |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in names:
        times = product("standing", inputs / name / "kb.krf", workloads.WORKLOADS[name][0].goal)
        cells = [f"{times[edit] * 1e6:.0f} | {times['recompute'] / times[edit]:.0f}"
                 for edit in ("tell", "untell")]
        print(f"| {name} | {times['recompute'] * 1e3:.1f} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5, help="of the bound goals (default: 5)")
    options = parser.parse_args()
    if not workloads.WORDNET_NOUNS.exists() or not shutil.which("swipl"):
        sys.exit("install Debian's wordnet-base and swi-prolog-nox")
    names = ["wordnet", "points-to"]
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            workloads.write(name, Path(scratch, name), options.seed, 1.0)
        bound(Path(scratch, "wordnet"), options.seed, options.runs)
        standing(Path(scratch), names)


if __name__ == "__main__":
    main()
