#!/usr/bin/env python3
"""Time SciPy on the vectors that `cargo bench --bench analogy -- retrieval` left in target/tmp.

Each way of taking the product is checked against the engine's top three, and the fastest counts.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Vector = NDArray[np.float32]


def unit_rows(path: Path) -> csr_array[np.float32]:
    case, predicate, count = np.fromfile(path, dtype="<i4").reshape(-1, 3).T
    lengths = np.sqrt(np.bincount(case, weights=count.astype(np.float64) ** 2))
    return csr_array(((count / lengths[case]).astype(np.float32), (case, predicate)))


def top_three(scores: Vector) -> list[float]:
    """Three passes of argmax take less time than argpartition does."""
    best = []
    for _ in range(3):
        at = scores.argmax()
        best.append(float(scores[at]))
        scores[at] = -1
    return best


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "target/tmp")
    results = json.loads((folder / "mac-results.json").read_text(encoding="utf-8"))
    rows = unit_rows(folder / "mac-vectors.u32")
    by_case = rows[: results["cases"]]
    by_predicate = by_case.T.tocsr()
    probes = [rows[at : at + 1] for at in range(results["cases"], rows.shape[0])]
    ways: dict[str, Callable[[csr_array[np.float32]], Vector]] = {
        "cases @ dense probe": lambda probe: by_case @ probe.toarray().ravel(),
        "sparse probe @ predicates": lambda probe: (probe @ by_predicate).data,
        "probe's weights @ its predicates": lambda probe: probe.data @ by_predicate[probe.indices],
    }
    medians = []
    for name, product in ways.items():
        times = []
        for probe, expected in zip(probes, results["similarities"], strict=True):
            start = perf_counter()
            found = top_three(product(probe))
            times.append((perf_counter() - start) * 1e6)
            assert np.allclose(found, expected, atol=1e-5), f"{found} against {expected}"
        medians.append(median(times))
        print(f"{name}: {medians[-1]:.0f} µs")
    own = results["microseconds"]
    print(f"Analogos: {own:.0f} µs, {min(medians) / own:.1f} times as fast as the best of these")


if __name__ == "__main__":
    main()
