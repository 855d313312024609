#!/usr/bin/env python3
"""Compare `analogos match` with the best possible score, found by integer programming.

    optimum.py FOLDER [--analogos PROGRAM] [--largest 50]

FOLDER is the output of the reference data's `sme/generate.py`. Its causal and events pairs have
no unordered arguments, so their kernels are worked out here without the engine. Needs SciPy.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_array

Term = str | tuple["Term", ...]
Pair = tuple[Term, Term]
SAME, DIFFERENT, TRICKLE, UNITS = 5, 2, 8, 10_000


def read(path: Path) -> list[Term]:
    stack: list[list[Term]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", path.read_text(encoding="utf-8")):
        if token == "(":
            stack.append([])
        else:
            finished = tuple(stack.pop()) if token == ")" else token
            stack[-1].append(finished)
    return stack[0][1:]


def expressions(term: Term) -> Iterator[Term]:
    if not isinstance(term, str):
        yield term
        for argument in term[1:]:
            yield from expressions(argument)


@cache
def reach(term: Term) -> int:
    return 1 if isinstance(term, str) else 1 + TRICKLE * sum(map(reach, set(term[1:])))


def worth(pair: Pair) -> int:
    base, target = pair
    if isinstance(base, str):
        return 0
    return reach(base) * (SAME if base[0] == target[0] else DIFFERENT)


def kernels(base: list[Term], target: list[Term], vocabulary: list[Term]) -> list[frozenset[Pair]]:
    """The pairs of items in each consistent hypothesis that is part of no other."""
    functions = {fact[1] for fact in vocabulary if fact[-1] == "Function-Denotational"}
    ubiquitous = {fact[1] for fact in vocabulary if fact[0] == "ubiquitousForAnalogy"}
    good: dict[Pair, frozenset[Pair]] = {}

    @cache
    def align(b: Term, t: Term) -> frozenset[Pair] | None:
        if isinstance(b, str) or isinstance(t, str):
            return frozenset({(b, t)}) if isinstance(b, str) and isinstance(t, str) else None
        if len(b) != len(t) or (b[0] != t[0] and not {b[0], t[0]} <= functions):
            return None
        below = [align(x, y) for x, y in zip(b[1:], t[1:], strict=True)]
        pairs = frozenset[Pair]({(b, t), (b[0], t[0])}).union(*filter(None, below))
        if None in below or any(len({p[side] for p in pairs}) < len(pairs) for side in (0, 1)):
            return None
        good[b, t] = pairs
        return pairs

    targets = dict.fromkeys(e for fact in target for e in expressions(fact))
    for b in dict.fromkeys(e for fact in base for e in expressions(fact)):
        for t in targets:
            if b[0] == t[0] and b[0] not in ubiquitous:
                align(b, t)
    nested = {pair for b, t in good for pair in zip(b[1:], t[1:], strict=True)}
    return [pairs for top, pairs in good.items() if top not in nested]


def optimum(candidates: list[frozenset[Pair]]) -> int:
    """A pair is mapped if and only if a chosen kernel has it, and each item has one counterpart."""
    owners: dict[Pair, list[int]] = defaultdict(list)
    for kernel, pairs in enumerate(candidates):
        for pair in pairs:
            owners[pair].append(kernel)
    rows: list[tuple[dict[int, int], int]] = []
    by_item: dict[tuple[int, Term], dict[int, int]] = defaultdict(dict)
    for column, (pair, having) in enumerate(owners.items(), len(candidates)):
        rows += [({kernel: 1, column: -1}, 0) for kernel in having]
        rows.append(({column: 1} | dict.fromkeys(having, -1), 0))
        by_item[0, pair[0]][column] = by_item[1, pair[1]][column] = 1
    rows += [(row, 1) for row in by_item.values()]
    if not rows:
        return 0
    gains = np.array([0] * len(candidates) + [worth(pair) for pair in owners], dtype=np.float64)
    matrix = lil_array((len(rows), len(gains)), dtype=np.float64)
    for at, (row, _) in enumerate(rows):
        for column, coefficient in row.items():
            matrix[at, column] = coefficient
    limits = LinearConstraint(matrix.tocsr(), ub=np.array([row[1] for row in rows]))
    found = milp(-gains, integrality=np.ones(len(gains), dtype=np.int64), bounds=Bounds(0, 1),
                 constraints=limits, options={"mip_rel_gap": 0})
    assert found.x is not None, found.message
    return round(float(gains @ found.x.round()))


def engine_score(program: str, paths: list[Path]) -> int:
    names = ["--base", paths[0].stem, "--target", paths[1].stem]
    command = [program, "match", *map(str, paths), *names, "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=True)
    mappings = json.loads(done.stdout)["mappings"]
    return round(float(mappings[0]["score"]) * UNITS) if mappings else 0


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare matches with the best possible.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--analogos", default="target/release/analogos", metavar="PROGRAM")
    parser.add_argument("--largest", type=int, default=50, help="skip pairs of more expressions")
    options = parser.parse_args()
    shares: dict[str, list[float]] = defaultdict(list)
    for line in (options.folder / "pairs.tsv").read_text(encoding="utf-8").splitlines():
        name = line.split("\t")[0]
        family, size, _ = name.split("-")
        if family != "commutative" and int(size) <= options.largest:
            stems = [f"{name}-base", f"{name}-target", f"{family}-vocabulary"]
            paths = [options.folder / f"{stem}.krf" for stem in stems]
            best = optimum(kernels(*map(read, paths)))
            found = engine_score(options.analogos, paths)
            assert found <= best, f"{name} scores {found}, above the best possible {best}"
            shares[f"{family} {int(size)}"].append(found / best if best else 1)
    for group, own in shares.items():
        print(f"{group}: best possible on {own.count(1)} of {len(own)}, at worst {min(own):.1%}")


if __name__ == "__main__":
    main()
