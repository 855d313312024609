"""An agent that learns which deliveries arrive late. It observes a delivery, predicts, is told the
outcome, and learns. Run it twice: it resumes from its database.

    python examples/agent.py [FILE]
"""

import sys
import warnings

from analogos import Formula, KnowledgeBase, KnowledgeWarning, Prediction, to_krf

LIBRARY = "Deliveries"
DAYS = 8


def world(day: int) -> tuple[list[Formula], Formula]:
    """What the agent sees, and what then happens: a lorry is late on a snowy road."""
    trip, vehicle, road, load = (f"{part}{day}" for part in ("trip", "vehicle", "road", "load"))
    kind = ["Lorry", "Van"][day % 2]
    weather = ["Snowy", "Snowy", "Dry"][day % 3]
    goods = ["Books", "Books", "Fruit", "Tools", "Fruit"][day % 5]
    observed: list[Formula] = [
        ("vehicleOf", trip, vehicle),
        ("isa", vehicle, kind),
        ("routeOf", trip, road),
        ("isa", road, weather),
        ("loadOf", trip, load),
        ("isa", load, goods),
    ]
    late = ("late", trip)
    return observed, late if (kind, weather) == ("Lorry", "Snowy") else ("not", late)


def predict(kb: KnowledgeBase, case: str) -> Prediction:
    """Learns first if a case has been added since the last time."""
    prediction = kb.predict(LIBRARY, case, "late")
    if prediction.rules == "current":
        return prediction
    kb.learn(LIBRARY, "late")
    return kb.predict(LIBRARY, case, "late")


def main(path: str = "agent.db") -> None:
    with KnowledgeBase(path) as kb:
        seen = kb.count("(caseLibraryContains ?library ?case)", {"library": LIBRARY})
        print(f"{seen} deliveries remembered")
        verdicts = []
        for day in range(seen, seen + DAYS):
            case, (observed, outcome) = f"Day{day}", world(day)
            kb.tell(observed, within=case, source="dispatch")
            if day > 0:
                prediction = predict(kb, case)
                print(f"\n{case}: {prediction}\n  what happened: {to_krf(outcome)}")
                was_late = outcome[0] == "late"
                verdicts.append(any(fact[0] == "late" for fact in prediction.outcomes) == was_late)
            kb.add_case(LIBRARY, case, outcome=outcome)
        print(f"\n{sum(verdicts)} of {len(verdicts)} right")


if __name__ == "__main__":
    # At first there is nothing to remember or to learn, and that is no cause for a warning.
    warnings.filterwarnings("ignore", "unknown predicate|no rule was learned", KnowledgeWarning)
    main(*sys.argv[1:])
