"""Seeded knowledge of a given size, as the lines of a file."""

from collections.abc import Iterator
from random import Random

ROLES = ["Engineer", "Clerk", "Nurse", "Driver"]
STAFF_RULES = [
    *(f"(genls {role} Employee)" for role in ROLES),
    "(<== (above ?a ?b) (reportsTo ?b ?a))",
    "(<== (above ?a ?c) (reportsTo ?c ?b) (above ?a ?b))",
    "(<== (adultIn ?p ?unit) (isa ?p Employee) (worksIn ?p ?unit) (age ?p ?n) (greaterThan ?n 17))",
]


def staff_facts(rng: Random, people: int) -> Iterator[tuple[str, str, str]]:
    """Five facts for each person. The hierarchy is a random tree, so its depth is logarithmic."""
    for at in range(1, people + 1):
        yield "isa", f"p{at}", rng.choice(ROLES)
        yield "reportsTo", f"p{at}", f"p{rng.randrange(at)}"
        yield "worksIn", f"p{at}", f"unit{rng.randrange(1 + people // 20)}"
        yield "age", f"p{at}", str(rng.randrange(16, 70))
        yield "badge", f"p{at}", f'"No. {rng.getrandbits(32):x}"'


def staff(rng: Random, people: int) -> list[str]:
    return STAFF_RULES + [f"({' '.join(fact)})" for fact in staff_facts(rng, people)]


def story(rng: Random, size: int, relations: int) -> list[str]:
    """Relations between entities, and causes between relations. `@` ends each entity's name."""

    def relation() -> str:
        a, b = rng.sample(range(2 + size // 3), 2)
        return f"(relation{rng.randrange(relations)} e{a}@ e{b}@)"

    facts = [relation() for _ in range(size - size // 4)]
    causes = [rng.sample(facts, 2) for _ in range(size // 4)]
    return facts + [f"(cause{rng.randrange(1 + relations // 4)} {a} {b})" for a, b in causes]


def case(name: str, facts: list[str]) -> list[str]:
    return [f"(in-microtheory {name})", *(fact.replace("@", f"-{name}") for fact in facts)]


def retold(rng: Random, facts: list[str]) -> list[str]:
    return rng.sample(facts, len(facts) * 4 // 5)


def library(cases: list[list[str]]) -> list[str]:
    listed = [f"(caseLibraryContains Library Case{at})" for at in range(len(cases))]
    return listed + [line for at, facts in enumerate(cases) for line in case(f"Case{at}", facts)]


def scene(rng: Random) -> list[str]:
    """A tower of four blocks, which wins if a red one is on a cube."""
    colours = rng.choices(["Red", "Green", "Blue"], k=4)
    shapes = rng.choices(["Cube", "Ball", "Wedge"], k=4)
    facts = [f"(on b{at}@ b{at + 1}@)" for at in range(3)]
    for at in range(4):
        facts += [f"(partOf b{at}@ tower@)", f"(isa b{at}@ {colours[at]})",
                  f"(isa b{at}@ {shapes[at]})"]
    wins = ("Red", "Cube") in zip(colours, shapes[1:], strict=False)
    return [*facts, "(wins tower@)" if wins else "(not (wins tower@))"]


def circuit(rng: Random, lamps: int) -> list[str]:
    """Lamps in series across a battery, and a question about the voltage of one."""
    lines = ["(in-microtheory Problem)", "(isa Cell Battery)", f"(wiredBetween Cell J0 J{lamps})",
             f"(valueOf (SupplyVoltage Cell) (Volt {100 * lamps}))",
             "(querySentence Query (valueOf (Voltage Lamp0) ?volts))"]
    lines += [f"(isa J{at} Junction)" for at in range(lamps + 1)]
    for at in range(lamps):
        lines += [f"(isa Lamp{at} Lamp)", f"(wiredBetween Lamp{at} J{at} J{at + 1})",
                  f"(valueOf (Resistance Lamp{at}) (Ohm {rng.randrange(1, 20)}))"]
    return lines


def inflected(rng: Random, count: int) -> list[tuple[str, str]]:
    """Distinct invented words, each with a form whose ending agrees with its vowels."""
    forms: dict[str, str] = {}
    while len(forms) < count:
        vowels, ending = rng.choice([("aoui", "ssa"), ("äöye", "ssä")])
        syllables = range(rng.randrange(2, 5))
        word = "".join(rng.choice("klmnprstv") + rng.choice(vowels) for _ in syllables)
        forms[word] = word + ending
    return list(forms.items())
