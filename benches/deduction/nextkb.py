#!/usr/bin/env python3
"""Times NextKB: hierarchy goals beside SWI-Prolog, whole commands, commits, and scaling.

The inputs and the peer come from the generators in the reference data, `../shared`.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import run

SHARED = run.ROOT.parent / "shared"
MAIN_KINDS = ["supertypes", "types", "membership", "disjoint", "subtypes", "instances"]
SHAPES = ["many-isa-rules", "isa-rule-chain", "deep-genls", "unrelated-isa-negation",
          "variable-predicate"]
SCALES = [0.1, 1, 10]
SECTIONS = ["goals", "commands", "alternation", "shapes"]


def capture_output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=run.ROOT, capture_output=True, text=True, check=True).stdout


def run_library_benchmark(mode: str, directory: Path) -> str:
    return capture_output("cargo", "bench", "--quiet", "--bench", "goals", "--", mode, directory)


def time_command(*command: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    output = capture_output(*command)
    return time.perf_counter() - start, output


def compare_goals(directory: Path, run_count: int) -> None:
    own_runs, peer_runs = [], []
    for _ in range(run_count):
        own_runs.append(json.loads(run_library_benchmark("nextkb", directory)))
        output = capture_output("swipl", "-O", "-g", "main", "-t", "halt", directory / "peer.pl")
        peer_runs.append({line.split()[0]: float(line.split()[1]) for line in output.splitlines()})
    print("| Kind | Analogos µs | SWI-Prolog µs | Speed-up |\n|---|--:|--:|--:|")
    speedups = []
    for kind in MAIN_KINDS:
        own, peer = (statistics.median(r[kind] for r in runs) for runs in (own_runs, peer_runs))
        speedups.append(peer / own)
        print(f"| {kind} | {own:,.1f} | {peer:,.1f} | {peer / own:.1f} |")
    print(f"\nGeometric mean: {statistics.geometric_mean(speedups):.1f}\n")
    for kind in (kind for kind in own_runs[0] if kind not in MAIN_KINDS):
        print(f"{kind}: {statistics.median(r[kind] for r in own_runs):,.1f} µs")


def compare_commands(product: str, directory: Path, run_count: int) -> None:
    nextkb, database = directory / "nextkb", directory / "nextkb.db"
    capture_output(product, "load", nextkb, "--db", database)
    learn = ["--library", "TortCases", "--conclusion", "batteryOnPartyByAction", "--explain", "-q",
             "(batteryOnPartyByAction ?who ?victim ?act)", "--in", "Tarrant_v_Voyle"]
    # The name, its baseline, the arguments, and text that the output must contain.
    jobs: list[tuple[str, str, list[str | Path], str]] = [
        ("load", "load", ["query", nextkb, "-q", "(true)"], "true"),
        ("check", "load", ["check", nextkb], "errors: 0"),
        ("learn", "load", ["learn", "kb/torts", nextkb, *learn],
         "(batteryOnPartyByAction defendant69 plaintiff69 push69)"),
        ("open", "open", ["query", "--db", database, "-q", "(true)"], "true"),
        ("bound goal", "open", ["query", "--db", database, "-q", "(isa Plato ?c)"], "Person"),
    ]
    samples: dict[str, list[float]] = {name: [] for name, *_ in jobs}
    for _ in range(run_count):
        for name, _, arguments, expected in jobs:
            seconds, output = time_command(product, *arguments)
            if expected not in output:
                sys.exit(f"the output of {name} lacks {expected!r}")
            samples[name].append(seconds)
    medians = {name: statistics.median(seconds) for name, seconds in samples.items()}
    print("| Command | ms | Ratio |\n|---|--:|--:|")
    for name, baseline, *_ in jobs:
        ratio = medians[name] / medians[baseline]
        print(f"| {name} | {medians[name] * 1e3:.0f} | {ratio:.2f} of {baseline} |")


def compare_alternation(directory: Path) -> None:
    print("| Asked | Told | Tell µs | Ask µs | Alternating µs | Ratio |")
    print("|---|---|--:|--:|--:|--:|")
    results = json.loads(run_library_benchmark("alternation", directory))
    for asked, told, (tell, ask, both) in results:
        times = f"{tell:.1f} | {ask:.1f} | {both:.1f} | {both / (tell + ask):.2f}"
        print(f"| `{asked}` | `{told}` | {times} |")


def compare_scales(product: str, directory: Path, run_count: int) -> None:
    print(f"| Shape | {' | '.join(f'ms at {scale}' for scale in SCALES)} |")
    print("|---|" + "--:|" * len(SCALES))
    for shape in SHAPES:
        cells = []
        for scale in SCALES:
            generator = SHARED / "datalog/shapes.py"
            capture_output(sys.executable, generator, directory, shape, f"--scale={scale}")
            path = directory / f"{shape}.krf"
            goal, expected = (line[2:] for line in path.read_text().split("\n", 2)[:2])
            command = [product, "query", str(path), "-q", goal, "--count"]
            runs = [time_command(*command) for _ in range(run_count)]
            if runs[0][1].strip() != expected:
                sys.exit(f"{shape} at scale {scale} has {runs[0][1]} answers, not {expected}")
            cells.append(f"{statistics.median(seconds for seconds, _ in runs) * 1e3:,.0f}")
        print(f"| {shape} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="default: all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    if not SHARED.exists() or not shutil.which("swipl"):
        sys.exit(f"this benchmark needs {SHARED} and Debian's swi-prolog-nox")
    product = run.build(run.ROOT, {})
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch)
        capture_output(sys.executable, SHARED / "fire/goals.py", scratch, f"--seed={options.seed}")
        sections = {
            "goals": lambda: compare_goals(directory, options.runs),
            "commands": lambda: compare_commands(product, directory, options.runs),
            "alternation": lambda: compare_alternation(directory),
            "shapes": lambda: compare_scales(product, directory, options.runs),
        }
        for section in options.only or SECTIONS:
            sections[section]()
            print(flush=True)


if __name__ == "__main__":
    main()
