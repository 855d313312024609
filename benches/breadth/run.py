#!/usr/bin/env python3
"""Times every feature through each interface that has it, at three sizes.

Then it times loading beside SWI-Prolog (`prolog`), and a small query (`startup`). The exit status
is 1 if a run fails, counts nothing, or gives another count than the other interfaces.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import targets
from interfaces import HERE, Interfaces, execute
from jobs import FEATURES, Job, Workshop

ROOT = HERE.parents[1]
SCALES = (1, 10, 100)
TARGETS = {"prolog": targets.beside_prolog, "startup": targets.small_query}


def cargo(*arguments: str) -> dict[str, str]:
    """Builds in release mode, and gives the file that was made for each kind of target."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    python = {"PYO3_BUILD_EXTENSION_MODULE": "1"}
    done = subprocess.run([*command, *arguments], cwd=ROOT, env=os.environ | python,
                          stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit("the build failed")
    made = [message for message in map(json.loads, done.stdout.splitlines())
            if message["reason"] == "compiler-artifact"]
    return {message["target"]["kind"][0]: message["filenames"][0] for message in made}


def build(built: Path) -> None:
    """Gathers the command, the Rust caller and the Python package in one folder."""
    native, extension = cargo("--bin=analogos", "--bench=breadth"), cargo("-p", "analogos-python")
    package = built / "python/analogos"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "python/analogos", package, ignore=shutil.ignore_patterns("*.so"))
    shutil.copy(extension["cdylib"], package / "_native.abi3.so")
    shutil.copy(native["bin"], built / "analogos")
    shutil.copy(native["bench"], built / "caller")


def measure(feature: str, job: Job, product: Interfaces, runs: int) -> list[float | None]:
    """The least seconds of each interface. They take turns, so that noise falls on all alike."""
    ways = [product.rust, product.cli, product.python, product.mcp]
    turns = [[way(job) for way in ways] for _ in range(runs)]
    counts = {run.tally for turn in turns for run in turn if run}
    if len(counts) > 1 or counts == {0}:
        found = [[run and run.tally for run in turn] for turn in turns]
        sys.exit(f"{feature}: Rust, the command line, Python and MCP count {found}")
    return [min((run.seconds for run in each if run), default=None)
            for each in zip(*turns, strict=True)]


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}" if seconds >= 0.00995 else f"{1000 * seconds:.2g}"


def tabulate(features: list[str], product: Interfaces, seed: int, runs: int) -> None:
    def store(file: str, database: str) -> None:
        execute([product.command, "load", file, "--db", database])

    workshops = [Workshop(Path(tempfile.mkdtemp(dir=product.scratch)), seed, scale, store)
                 for scale in SCALES]
    print(f"Milliseconds at × = {' / '.join(map(str, SCALES))}; seed {seed}, least of {runs}.\n")
    print("| Feature | Job | Rust | Command line | Python | MCP |\n|---|---|" + "--:|" * 4)
    for feature in features:
        make, description = FEATURES[feature]
        sizes = [measure(feature, make(workshop), product, runs) for workshop in workshops]
        cells = [" / ".join(milliseconds(seconds) for seconds in times if seconds)
                 for times in zip(*sizes, strict=True)]
        print(f"| {feature} | {description} | {' | '.join(cells)} |", flush=True)
    print()


def parse_options() -> argparse.Namespace:
    names = [*FEATURES, *TARGETS]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("features", nargs="*", help=f"any of {', '.join(names)} (default: all)")
    add("--seed", type=int, default=1)
    add("--runs", type=int, default=3, help="of each interface on each input (default: 3)")
    add("--no-build", action="store_true", help="use what the last run built")
    add("--fifty-million", action="store_true", help="also load that many facts, from 1.2 GB")
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.features if name not in names]:
        parser.error(f"no feature is called {', '.join(unknown)}")
    if options.runs <= 0:
        parser.error("--runs must be positive")
    options.features = options.features or names
    if "prolog" in options.features and not shutil.which("swipl"):
        parser.error("`prolog` needs swipl: install Debian's swi-prolog-nox")
    return options


def main() -> None:
    options = parse_options()
    built = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "breadth"
    if not options.no_build:
        build(built)
    elif not (built / "caller").exists():
        sys.exit(f"nothing is built in {built}: run once without --no-build")
    # Beside the build, since the usual temporary folder may be in memory, where commits are free.
    with tempfile.TemporaryDirectory(dir=built) as scratch:
        product = Interfaces(built, Path(scratch))
        if features := [name for name in options.features if name in FEATURES]:
            tabulate(features, product, options.seed, options.runs)
        chosen = [TARGETS[name] for name in options.features if name in TARGETS]
        for target in chosen + [targets.fifty_million] * options.fifty_million:
            print("-", target(product, options.seed), flush=True)


if __name__ == "__main__":
    main()
