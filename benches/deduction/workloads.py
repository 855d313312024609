"""The workloads: their rules, and seeded generators for their facts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

Row = tuple[int, ...]
Facts = dict[str, list[Row]]

WORDNET_NOUNS = Path("/usr/share/wordnet/data.noun")


@dataclass(frozen=True)
class Program:
    """Rules in KRF. The peer holds the same rules under `name`."""

    name: str
    goal: str
    rules: str
    # How a row of a relation is written, if not as its plain fact.
    spellings: dict[str, str] = field(default_factory=dict)


CLOSURE = Program("closure", "(path ?x ?y)", """
(<== (path ?x ?y) (edge ?x ?y))
(<== (path ?x ?z) (path ?x ?y) (edge ?y ?z))
""")
SAME_GENERATION = Program("same-generation", "(peer ?x ?y)", """
(<== (peer ?x ?y) (parent ?x ?p) (parent ?y ?p) (different ?x ?y))
(<== (peer ?x ?y) (parent ?x ?a) (peer ?a ?b) (parent ?y ?b))
""")
POINTS_TO = Program("points-to", "(pointsTo ?x ?y)", """
(<== (pointsTo ?y ?x) (address ?y ?x))
(<== (pointsTo ?y ?x) (assign ?y ?z) (pointsTo ?z ?x))
(<== (pointsTo ?y ?w) (load ?y ?x) (pointsTo ?x ?z) (pointsTo ?z ?w))
(<== (pointsTo ?z ?w) (store ?y ?x) (pointsTo ?y ?z) (pointsTo ?x ?w))
""")
ALIASING = Program("aliasing", "(valueAlias ?x ?y)", """
(<== (flow ?x ?y) (assign ?x ?y))
(<== (flow ?x ?x) (assign ?x ?y))
(<== (flow ?y ?y) (assign ?x ?y))
(<== (flow ?x ?y) (assign ?x ?z) (memoryAlias ?z ?y))
(<== (flow ?x ?y) (flow ?x ?z) (flow ?z ?y))
(<== (memoryAlias ?x ?w) (deref ?y ?x) (valueAlias ?y ?z) (deref ?z ?w))
(<== (valueAlias ?x ?y) (flow ?z ?x) (flow ?z ?y))
(<== (valueAlias ?x ?y) (flow ?z ?x) (memoryAlias ?z ?w) (flow ?w ?y))
""")
TRIANGLES = Program("triangles", "(triangle ?x ?y ?z)", """
(<== (triangle ?x ?y ?z) (edge ?x ?y) (edge ?y ?z) (edge ?z ?x))
""")
LIVENESS = Program("liveness", "(live ?p ?v)", """
(<== (live ?p ?v) (uses ?p ?v))
(<== (live ?p ?v) (live ?q ?v) (cfg ?p ?q) (uninferredSentence (defines ?p ?v)))
""")
ONTOLOGY = Program("ontology", "(typed ?s ?c)", """
(<== (related ?s ?p ?o) (triple ?s ?p ?o))
(<== (related ?s ?q ?o) (related ?s ?p ?o) (subproperty ?p ?q))
(<== (typed ?s ?c) (related ?s ?p ?o) (domain ?p ?c))
(<== (typed ?s ?d) (typed ?s ?c) (subclass ?c ?d))
""")
COMPOUND = Program("compound", "(reaches ?from ?to)", """
(<== (step (Entry ?f) (Site ?f ?s)) (contains ?f ?s))
(<== (step (Site ?f ?s) (Entry ?g)) (calls (Site ?f ?s) ?g))
(<== (reaches ?a ?b) (step ?a ?b))
(<== (reaches ?a ?c) (reaches ?a ?b) (step ?b ?c))
""", {"calls": "(calls (Site {} {}) {})"})
AGGREGATES = Program("aggregates", "(large ?boss ?size)", """
(<== (under ?x ?y) (reports ?x ?y))
(<== (under ?x ?z) (under ?x ?y) (reports ?y ?z))
(<== (size ?boss ?n) (reports ?_ ?boss) (evaluate ?n (TheCountOf ?x (under ?x ?boss))))
(<== (large ?boss ?n) (size ?boss ?n) (greaterThan ?n 2))
""")
CONTEXTS = Program("contexts", "(inCase ?case ?x ?y)", """
(<== (inCase ?case ?x ?y) (case ?case) (ist-Information ?case (path ?x ?y)))
(in-microtheory Rules)
(<== (path ?x ?y) (link ?x ?y))
(<== (path ?x ?z) (path ?x ?y) (link ?y ?z))
""", {"link": "(ist-Information {} (link {} {}))", "case": "(case {0}) (genlMt {0} Rules)"})


class Draw:
    """Random relations of the shapes that the workloads share."""

    def __init__(self, random: Random, scale: float) -> None:
        self.random = random
        self.below = random.randrange
        self.scale = scale

    def size(self, at_scale_one: int, *, quadratic: bool = False) -> int:
        """A number of nodes such that the answers grow about in step with the scale."""
        return max(2, round(at_scale_one * (math.sqrt(self.scale) if quadratic else self.scale)))

    def uniform(self, rows: int, *columns: int) -> list[Row]:
        return [tuple(map(self.below, columns)) for _ in range(rows)]

    def tree(self, nodes: int) -> list[Row]:
        """Child and parent in a random recursive tree."""
        return [(child, self.below(child)) for child in range(1, nodes)]

    def local(self, nodes: int, per_node: float, procedure: int) -> list[Row]:
        """Pairs within one procedure, which is a run of consecutive nodes."""
        procedures = max(1, nodes // procedure)
        drawn = self.uniform(round(nodes * per_node), procedures, procedure, procedure)
        return [(at * procedure + a, at * procedure + b) for at, a, b in drawn]


def closure_dense(draw: Draw) -> Facts:
    nodes = draw.size(3_000, quadratic=True)
    return {"edge": draw.uniform(3 * nodes, nodes, nodes)}


def closure_sparse(draw: Draw) -> Facts:
    return {"edge": draw.tree(draw.size(500_000))}


def hypernyms(synset: str) -> Iterator[Row]:
    """The links up from one line of a WordNet data file; see wndb(5)."""
    fields = synset.split()
    count_at = 4 + 2 * int(fields[3], 16)
    for pointer in range(int(fields[count_at])):
        symbol, target, part_of_speech = fields[count_at + 1 + 4 * pointer:][:3]
        if symbol in ("@", "@i") and part_of_speech == "n":
            yield int(fields[0]), int(target)


def wordnet(_: Draw) -> Facts:
    with WORDNET_NOUNS.open(encoding="latin-1") as lines:
        return {"edge": [link for line in lines if line[0].isdigit() for link in hypernyms(line)]}


def same_generation(draw: Draw) -> Facts:
    return {"parent": draw.tree(draw.size(9_000, quadratic=True))}


def points_to(draw: Draw) -> Facts:
    statements = {"address": 0.3, "assign": 0.7, "load": 0.25, "store": 0.25}
    return {kind: draw.local(draw.size(30_000), rate, 150) for kind, rate in statements.items()}


def aliasing(draw: Draw) -> Facts:
    statements = {"assign": 0.62, "deref": 0.25}
    return {kind: draw.local(draw.size(30_000), rate, 100) for kind, rate in statements.items()}


def triangles(draw: Draw) -> Facts:
    nodes = draw.size(50_000)

    def skewed() -> int:
        return int(nodes * draw.random.random() ** 3)

    return {"edge": [(skewed(), skewed()) for _ in range(16 * nodes)]}


def liveness(draw: Draw) -> Facts:
    points, procedure, variables = draw.size(100_000), 400, 60

    def one_variable_each() -> list[Row]:
        return [(p, p // procedure * variables + draw.below(variables)) for p in range(points)]

    straight: list[Row] = [(p - 1, p) for p in range(1, points) if p % procedure]
    jumps = draw.local(points, 0.05, procedure)
    return {"cfg": straight + jumps, "uses": one_variable_each(), "defines": one_variable_each()}


def ontology(draw: Draw) -> Facts:
    resources, properties, classes = draw.size(100_000), 60, 2_000
    return {
        "triple": draw.uniform(4 * resources, resources, properties, resources),
        "subproperty": draw.tree(properties),
        "subclass": draw.tree(classes),
        "domain": [(p, draw.below(classes)) for p in range(properties)],
    }


def compound(draw: Draw) -> Facts:
    functions = draw.size(60_000)
    links = enumerate(draw.local(functions, 0.9, 200))
    calls: list[tuple[int, ...]] = [(f, s, g) for s, (f, g) in links]
    return {"calls": calls, "contains": [(f, s) for f, s, _ in calls]}


def aggregates(draw: Draw) -> Facts:
    return {"reports": draw.tree(draw.size(100_000))}


def contexts(draw: Draw) -> Facts:
    cases = draw.size(20_000)
    links: list[Row] = [(case, *pair) for case in range(cases) for pair in draw.uniform(12, 10, 10)]
    return {"case": [(case,) for case in range(cases)], "link": links}


Workloads = dict[str, tuple[Program, Callable[[Draw], Facts]]]

# Plain Datalog, as other engines are measured on it.
DATALOG: Workloads = {
    "closure-dense": (CLOSURE, closure_dense),
    "closure-sparse": (CLOSURE, closure_sparse),
    "wordnet": (CLOSURE, wordnet),
    "same-generation": (SAME_GENERATION, same_generation),
    "points-to": (POINTS_TO, points_to),
    "aliasing": (ALIASING, aliasing),
    "triangles": (TRIANGLES, triangles),
    "liveness": (LIVENESS, liveness),
    "ontology": (ONTOLOGY, ontology),
}
WORKLOADS: Workloads = DATALOG | {
    "compound": (COMPOUND, compound),
    "aggregates": (AGGREGATES, aggregates),
    "contexts": (CONTEXTS, contexts),
}


def write(name: str, folder: Path, seed: int, scale: float) -> None:
    """Writes `kb.krf`, and the same rows in the same shuffled order as `RELATION.tsv`."""
    program, generate = WORKLOADS[name]
    random = Random(f"{name}/{seed}")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "kb.krf").open("w") as krf:
        for relation, drawn in generate(Draw(random, scale)).items():
            rows = [[f"n{node}" for node in row] for row in dict.fromkeys(drawn)]
            random.shuffle(rows)
            plain = f"({relation}{' {}' * len(rows[0])})"
            spelling = program.spellings.get(relation, plain) + "\n"
            krf.writelines(spelling.format(*row) for row in rows)
            (folder / f"{relation}.tsv").write_text("".join("\t".join(r) + "\n" for r in rows))
        krf.write(program.rules)
