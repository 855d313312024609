"""Carries out a job through each interface, in a new process."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from jobs import Job

HERE = Path(__file__).resolve().parent

# What each call counts in its JSON result. `main.rs` and `caller.py` count the same.
COUNTS: dict[str, Callable[[Any], int]] = {
    "check": lambda result: len(result["diagnostics"]),
    "ask": lambda result: len(result["answers"]),
    "explain": lambda result: len(result["proofs"]),
    "update": lambda result: len(result["removed"]) + len(result["added"]),
    "match": lambda result: len(result["mappings"][0]["inferences"]),
    "retrieve": lambda result: int(1e4 * result["remindings"][0]["score"]),
    "learn": lambda result: len(result["rules"]),
    "solve": lambda result: round(sum(answer["value"] for answer in result["answers"])),
    "complete": lambda result: result["bits"],
    "tutor": lambda result: sum(case["known"] > 0.5 for case in result["cases"]),
}
# The names of each call's arguments, which are the same for the command and the MCP tool.
ARGUMENTS = {
    "ask": ["goal"],
    "explain": ["goal"],
    "update": ["untell", "tell"],
    "match": ["base", "target"],
    "retrieve": ["probe", "library"],
    "learn": ["library", "conclusion"],
    "solve": ["problem"],
}


class Run(NamedTuple):
    tally: int
    seconds: float


def execute(command: list[str], stdin: str = "", **environment: str) -> tuple[bytes, float]:
    """The output of a process that must succeed, and its seconds."""
    start = time.perf_counter()
    done = subprocess.run(command, input=stdin.encode(), env=os.environ | environment,
                          capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)[:300]} ended with status {done.returncode}:\n"
                 f"{done.stderr.decode()[-2000:]}")
    return done.stdout, seconds


@dataclass(frozen=True)
class Interfaces:
    """Each method gives `None` for a call that its interface lacks."""

    built: Path
    scratch: Path

    @property
    def command(self) -> str:
        return str(self.built / "analogos")

    def fresh(self, job: Job) -> Job:
        """The job with a database of its own, whose writing is over before any timing."""
        if job.database is None:
            return job
        copy = shutil.copyfile(job.database, self.scratch / "copy.db")
        with copy.open("ab") as file:
            os.fsync(file)
        return replace(job, database=str(copy))

    def rust(self, job: Job) -> Run:
        return self.embedded([str(self.built / "caller")], job)

    def python(self, job: Job) -> Run:
        return self.embedded([sys.executable, str(HERE / "caller.py")], job)

    def embedded(self, program: list[str], job: Job) -> Run:
        path = self.scratch / "job.json"
        path.write_text(json.dumps(asdict(self.fresh(job))))
        output, _ = execute([*program, str(path)], PYTHONPATH=str(self.built / "python"))
        count, seconds = output.split()
        return Run(int(count), float(seconds))

    def knowledge(self, job: Job) -> list[str]:
        return job.files + (["--db", str(self.fresh(job).database)] if job.database else [])

    def cli(self, job: Job) -> Run:
        knowledge = self.knowledge(job)
        if job.call == "export":
            text, seconds = execute([self.command, "export", *knowledge])
            return Run(len(text), seconds)
        done = [execute([self.command, *arguments, *knowledge, "--format=json"], stdin)
                for arguments, stdin in self.commands(job)]
        results = [json.loads(line) for output, _ in done for line in output.splitlines()]
        return Run(sum(map(COUNTS[job.call], results)), sum(seconds for _, seconds in done))

    def commands(self, job: Job) -> list[tuple[list[str], str]]:
        """The arguments and the standard input of each process that the job takes."""
        match job.call:
            case "ask" | "explain":
                explain = ["--explain"] if job.call == "explain" else []
                return [(["query", "--queries=-", *explain], "".join(f"{g}\n" for g, in job.items))]
            case "update":
                # One argument for each form, since the system limits an argument's length.
                return [(["tell", *(f"--untell={form}" for form in untell.splitlines()),
                          *tell.splitlines()], "") for untell, tell in job.items]
            case "check":
                return [(["check", *paths], "") for paths in job.items]
            case "complete":
                return [(["complete", f"--batch={job.table}"], "")]
            case "tutor":
                log = self.scratch / "answers.csv"
                log.write_text("\n".join(map(",".join, [["word", "answer"], *job.items])), "utf-8")
                return [(["tutor", "report", str(log), f"--words={job.table}"], "")]
        return [([job.call, *(f"--{name}={value}" for name, value in named(job, item).items())], "")
                for item in job.items]

    def mcp(self, job: Job) -> Run | None:
        if job.call not in ARGUMENTS:
            return None
        budgets = [f"--limit={10**9}", f"--max-output={10**9}", "--timeout=600"]
        command = [self.command, "mcp", *self.knowledge(job), *budgets]
        launch = time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as server:
            client = {"name": "breadth", "version": "1"}
            send(server, "initialize", 0,
                 protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            send(server, "notifications/initialized", None)
            start = launch if job.cold else time.perf_counter()
            replies = [send(server, "tools/call", number, name=job.call, arguments=named(job, item))
                       for number, item in enumerate(job.items, 1)]
            seconds = time.perf_counter() - start
        return Run(sum(tool_count(job.call, reply) for reply in replies), seconds)


def named(job: Job, item: list[str]) -> dict[str, str]:
    return dict(zip(ARGUMENTS[job.call], item, strict=True))


def send(server: subprocess.Popen[bytes], method: str, number: int | None,
         **params: object) -> bytes:
    """Gives the reply as text, so that the client's parsing is not timed."""
    assert server.stdin and server.stdout
    message = {"jsonrpc": "2.0", "method": method, "params": params}
    numbered = message if number is None else {**message, "id": number}
    server.stdin.write(f"{json.dumps(numbered)}\n".encode())
    server.stdin.flush()
    return b"" if number is None else server.stdout.readline()


def tool_count(call: str, reply: bytes) -> int:
    result = json.loads(reply).get("result", {}).get("structuredContent")
    if result is None:
        sys.exit(f"the tool {call} failed: {reply[:2000]!r}")
    if call == "update":
        return int(result["counts"]["removed"] + result["counts"]["added"])
    return COUNTS[call](result)
