"""The work that is timed for each feature, in terms that every interface can carry out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import inputs

CIRCUITS = Path(__file__).resolve().parents[2] / "kb/circuits"
UNITS = CIRCUITS.parent / "physics/units.krf"


@dataclass
class Job:
    """Makes `call` once for each item of arguments, and adds up a count from each result."""

    call: str
    items: list[list[str]]
    files: list[str] = field(default_factory=list)
    database: str | None = None
    """Each run gets its own copy."""
    cold: bool = False
    """Whether loading the files and opening the database are timed too."""
    table: str | None = None
    """The tutor's word list, or the items of `complete`."""


@dataclass
class Workshop:
    """Makes the jobs of one size. They share their files, in `folder`."""

    folder: Path
    seed: int
    scale: int
    store: Callable[[str, str], object]
    """Loads a file into a new database."""

    @property
    def people(self) -> int:
        return 2000 * self.scale

    def write(self, name: str, lines: Callable[[Random], Iterable[str]]) -> str:
        path = self.folder / name
        if not path.exists():
            text = "".join(f"{line}\n" for line in lines(Random(self.seed)))
            path.write_text(text, encoding="utf-8")
        return str(path)

    def staff(self) -> list[str]:
        return [self.write("staff.krf", lambda rng: inputs.staff(rng, self.people))]

    def database(self) -> str:
        path = self.folder / "staff.db"
        if not path.exists():
            self.store(self.staff()[0], str(path))
        return str(path)

    def some(self, count: int) -> list[str]:
        return [f"p{at + 1}" for at in Random(self.seed).sample(range(self.people), count)]

    def load(self) -> Job:
        return Job("ask", [[f"(age p{self.people} ?years)"]], self.staff(), cold=True)

    def check(self) -> Job:
        slips = self.write("slips.krf", lambda _: [
            *(f"(worksIn {who})" for who in self.some(self.scale)),
            "(<== (senior ?p) (reprtsTo ?q ?p))",
        ])
        return Job("check", [[*self.staff(), slips]])

    def ask(self) -> Job:
        return Job("ask", [["(adultIn ?who ?unit)"]], self.staff())

    def lookup(self) -> Job:
        return Job("ask", [[f"(above ?boss {who})"] for who in self.some(200)], self.staff())

    def explain(self) -> Job:
        return Job("explain", [[f"(above p0 {who})"] for who in self.some(100)], self.staff())

    def update(self) -> Job:
        moved = self.some(100 * self.scale)
        untell = "\n".join(f"(worksIn {who} ?unit)" for who in moved)
        tell = "\n".join(f"(worksIn {who} annex)" for who in moved)
        return Job("update", [[untell, tell]], database=self.database())

    def match(self) -> Job:
        def pair(rng: Random) -> list[str]:
            base = inputs.story(rng, 40 * self.scale, 8 * self.scale)
            return inputs.case("Base", base) + inputs.case("Target", inputs.retold(rng, base))

        return Job("match", [["Base", "Target"]], [self.write("pair.krf", pair)])

    def retrieve(self) -> Job:
        def stories(rng: Random) -> list[str]:
            cases = [inputs.story(rng, 20, 200) for _ in range(200 * self.scale)]
            return inputs.library(cases) + inputs.case("Probe", inputs.retold(rng, cases[7]))

        return Job("retrieve", [["Probe", "Library"]], [self.write("stories.krf", stories)])

    def learn(self) -> Job:
        def scenes(rng: Random) -> list[str]:
            return inputs.library([inputs.scene(rng) for _ in range(20 * self.scale)])

        return Job("learn", [["Library", "wins"]], [self.write("scenes.krf", scenes)])

    def solve(self) -> Job:
        problem = self.write("circuit.krf", lambda rng: inputs.circuit(rng, 2 * self.scale))
        return Job("solve", [["Problem"]], [str(UNITS), str(CIRCUITS), problem])

    def solve_among(self) -> Job:
        problem = self.write("lamps.krf", lambda rng: inputs.circuit(rng, 2))
        return Job("solve", [["Problem"]], [str(UNITS), str(CIRCUITS), problem, *self.staff()])

    def complete(self) -> Job:
        words = inputs.inflected(Random(self.seed), 100 * self.scale)
        items = [[a, b, c] for (a, b), (c, _) in zip(words[::2], words[1::2], strict=True)]
        table = self.write("analogies.tsv", lambda _: map("\t".join, items))
        return Job("complete", items, table=table)

    def tutor(self) -> Job:
        words = inputs.inflected(Random(self.seed), 5 * self.scale)
        table = self.write("words.csv", lambda _: ["word,form", *map(",".join, words)])
        return Job("tutor", [[*pair] for pair in words[:4]] + [[words[4][0], "x"]], table=table)

    def open(self) -> Job:
        return Job("ask", self.load().items, database=self.database(), cold=True)

    def commit(self) -> Job:
        items = [[f"(worksIn {who} ?unit)", f"(worksIn {who} annex)"] for who in self.some(10)]
        return Job("update", items, database=self.database())

    def export(self) -> Job:
        return Job("export", [[]], self.staff())


# Each feature, its job, and what that is at the smallest size. What is marked `×` grows.
FEATURES: dict[str, tuple[Callable[[Workshop], Job], str]] = {
    "load": (Workshop.load, "10,000× facts"),
    "check": (Workshop.check, "10,000× facts"),
    "ask": (Workshop.ask, "a join of 2,000× rows"),
    "lookup": (Workshop.lookup, "200 bound goals, 10,000× facts"),
    "explain": (Workshop.explain, "100 proofs, 10,000× facts"),
    "update": (Workshop.update, "100× replacements in one commit"),
    "match": (Workshop.match, "cases of 40× facts"),
    "retrieve": (Workshop.retrieve, "first probe, 200× cases"),
    "learn": (Workshop.learn, "20× cases"),
    "solve": (Workshop.solve, "2× lamps in series"),
    "solve-among": (Workshop.solve_among, "2 lamps, 10,000× other facts"),
    "complete": (Workshop.complete, "50× analogies"),
    "tutor": (Workshop.tutor, "5 answers, ranking 5× words"),
    "open": (Workshop.open, "10,000× facts"),
    "commit": (Workshop.commit, "10 commits, 10,000× facts"),
    "export": (Workshop.export, "10,000× facts"),
}
