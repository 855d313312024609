#!/usr/bin/env python3
"""Times Analogos beside Ascent on twelve workloads, as whole processes.

Ascent runs serially and in parallel, each with the system's allocator and with mimalloc. Its least
time and its least memory are compared, even if they come from different runs. The exit status is 1
if any run fails or gives another number of answers than the rest.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import workloads

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Run:
    answers: int
    seconds: float
    cpu_seconds: float
    mebibytes: float


def build(package: Path, environment: dict[str, str], *flags: str) -> str:
    """Builds a package in release mode, and gives the path of its executable."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", *flags]
    built = subprocess.run(command, cwd=package, env=os.environ | environment,
                           stdout=subprocess.PIPE, text=True, check=False)
    if built.returncode != 0:
        sys.exit(f"cannot build {package}")
    messages = map(json.loads, built.stdout.splitlines())
    return str([m["executable"] for m in messages if m.get("executable")][-1])


def build_peers(target: Path) -> list[str]:
    """Builds the peer with the product's release settings, once for each allocator."""
    profile = tomllib.loads((ROOT / "Cargo.toml").read_text())["profile"]["release"]
    settings = {f"CARGO_PROFILE_RELEASE_{key.upper().replace('-', '_')}": str(value).lower()
                for key, value in profile.items() if not isinstance(value, dict)}
    return [build(HERE / "peer", settings | {"CARGO_TARGET_DIR": str(target.resolve() / name)},
                  f"--features={features}")
            for name, features in [("system", ""), ("mimalloc", "mimalloc")]]


def measure(command: list[str], threads: int) -> Run:
    environment = os.environ | {"RAYON_NUM_THREADS": str(threads)}
    start = time.perf_counter()
    # A child's peak memory starts from its parent's, so a small parent stands between.
    with subprocess.Popen(["time", "--format=%M", *command], env=environment, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        output, report = (pipe.read() if pipe else "" for pipe in (child.stdout, child.stderr))
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if child.returncode != 0 or not output.strip().isdigit():
        sys.exit(f"{' '.join(command)} ended with status {child.returncode}: {output}{report}")
    peak = int(report.split()[-1]) / 1024
    return Run(int(output), seconds, usage.ru_utime + usage.ru_stime, peak)


def race(name: str, commands: list[list[str]], runs: int, threads: int) -> list[Run]:
    """The median run of each command. They take turns, so that noise falls on all alike."""
    rounds = [[measure(command, threads) for command in commands] for _ in range(runs)]
    if len({run.answers for turn in rounds for run in turn}) > 1:
        counts = [[run.answers for run in turn] for turn in rounds]
        sys.exit(f"{name}: the answer counts differ (Analogos first): {counts}")
    return [Run(each[0].answers,
                statistics.median(run.seconds for run in each),
                statistics.median(run.cpu_seconds for run in each),
                statistics.median(run.mebibytes for run in each))
            for each in zip(*rounds, strict=True)]


def generate(names: list[str], inputs: Path, seed: int, scale: float) -> None:
    with ProcessPoolExecutor() as pool:
        for job in [pool.submit(workloads.write, n, inputs / n, seed, scale) for n in names]:
            job.result()


def compare(options: argparse.Namespace, inputs: Path) -> None:
    names = options.workloads or list(workloads.WORKLOADS)
    if "wordnet" in names and not workloads.WORDNET_NOUNS.exists():
        sys.exit(f"{workloads.WORDNET_NOUNS} is missing: install Debian's wordnet-base")
    product, peers = build(ROOT, {}), build_peers(options.peer_target)
    generate(names, inputs, options.seed, options.scale)
    print("| Workload | Answers | Analogos s | Ascent s | Speed-up | CPU s | Ascent CPU s "
          "| MiB | Ascent MiB |\n|---|" + "--:|" * 8)
    ratios = {}
    for name in names:
        program, folder = workloads.WORKLOADS[name][0], inputs / name
        commands = [[product, "query", str(folder / "kb.krf"), "-q", program.goal, "--count"]]
        commands += [[peer, program.name, str(folder), mode]
                     for peer in peers for mode in ("serial", "parallel")]
        ours, *others = race(name, commands, options.runs, options.threads)
        theirs = min(others, key=lambda run: run.seconds)
        ratios[name] = theirs.seconds / ours.seconds
        print(f"| {name} | {ours.answers:,} | {ours.seconds:.3f} | {theirs.seconds:.3f} "
              f"| {ratios[name]:.2f} | {ours.cpu_seconds:.2f} | {theirs.cpu_seconds:.2f} "
              f"| {ours.mebibytes:.0f} | {min(run.mebibytes for run in others):.0f} |", flush=True)
    print(f"\nSeed {options.seed}, scale {options.scale:g}, {options.threads} threads, "
          f"medians of {options.runs}. Geometric means of the speed-ups:")
    plain = [ratio for name, ratio in ratios.items() if name in workloads.DATALOG]
    for label, chosen in [("plain Datalog", plain), ("all", list(ratios.values()))]:
        if chosen:
            print(f"{statistics.geometric_mean(chosen):.2f} on {label}")
    if options.plot:
        plot(ratios, options.plot)


def plot(ratios: dict[str, float], path: Path) -> None:
    from matplotlib import pyplot  # Only this option needs it.

    ranked = sorted(ratios, key=ratios.__getitem__)
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": ""})
    figure, axes = pyplot.subplots(figsize=(7, 3.6), layout="constrained")
    bars = axes.barh(ranked, [ratios[name] - 1 for name in ranked], left=1,
                     color=["#2563a8" if ratios[name] > 1 else "#c2571a" for name in ranked])
    axes.bar_label(bars, [f"{ratios[name]:.1f}" for name in ranked], padding=3)
    axes.set_xscale("log")
    axes.set_xlim(min(ratios.values()) / 2, max(ratios.values()) * 2)
    axes.set_xlabel("Ascent's time over that of Analogos")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", help=f"any of {', '.join(workloads.WORKLOADS)} (default: all)")
    add("--seed", type=int, default=1)
    add("--scale", type=float, default=1.0, help="of the answers, roughly; wordnet has one size")
    add("--runs", type=int, default=3, help="of each engine on each workload (default: 3)")
    add("--threads", type=int, default=2, help="for both engines (default: 2)")
    add("--plot", type=Path, help="draw the speed-ups in this SVG file; needs matplotlib")
    add("--inputs", type=Path, help="keep the generated inputs in this folder")
    add("--peer-target", type=Path, help="where to build the peer (default: target/peer)",
        default=os.environ.get("CARGO_TARGET_DIR", ROOT / "target/peer"))
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.workloads if name not in workloads.WORKLOADS]:
        parser.error(f"no workload is called {', '.join(unknown)}")
    if min(options.runs, options.threads, options.scale) <= 0:
        parser.error("--runs, --threads and --scale must be positive")
    return options


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        compare(options, options.inputs or Path(scratch))


if __name__ == "__main__":
    main()
