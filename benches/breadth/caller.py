"""The Python interface: does the job in a JSON file, and prints a count and the seconds."""

import json
import sys
import time
from pathlib import Path

import analogos
from jobs import Job


def once(kb: analogos.KnowledgeBase, call: str, item: list[str]) -> int:
    match call, item:
        case "check", paths:
            return len(kb.check(paths).diagnostics)
        case "ask", [goal]:
            return len(list(kb.ask(goal)))
        case "explain", [goal]:
            answers = kb.ask(goal, explain=True)
            return len([answers.proof(at) for at in range(len(answers))])
        case "update", [untell, tell]:
            edit = kb.update(untell=untell, tell=tell)
            return len(edit.removed) + len(edit.added)
        case "match", [base, target]:
            best = kb.match(base, target).best
            return len(best.inferences) if best else 0
        case "retrieve", [probe, library]:
            return int(1e4 * kb.retrieve(probe, library)[0].score)
        case "learn", [library, conclusion]:
            return len(kb.learn(library, conclusion).rules)
        case "solve", [problem]:
            return round(sum(answer.value for answer in kb.solve(problem).answers))
        case "complete", [a, b, c]:
            return analogos.complete(a, b, c).bits
        case "export", []:
            return len(kb.export().encode())
    sys.exit(f"no call is named {call}")


def tutor(job: Job) -> int:
    teacher = analogos.Teacher(analogos.WordList.read(str(job.table)))
    for word, answer in job.items:
        teacher.observe(word, answer)
    teacher.suggest("assess")
    teacher.suggest("teach")
    return sum(known > 0.5 for known in teacher.belief().cases)


def main() -> None:
    job = Job(**json.loads(Path(sys.argv[1]).read_bytes()))
    launch = time.perf_counter()
    with analogos.KnowledgeBase(job.database) as kb:
        if job.files:
            kb.load(job.files)
        start = launch if job.cold else time.perf_counter()
        count = tutor(job) if job.call == "tutor" else sum(
            once(kb, job.call, item) for item in job.items)
        print(count, time.perf_counter() - start)


if __name__ == "__main__":
    main()
