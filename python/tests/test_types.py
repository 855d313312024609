"""The native half fills in the dataclasses by name, so this holds the two halves together."""

import collections.abc
import dataclasses
import pickle
import types
import typing

import analogos
import pytest


def conforms(value, hint, seen):
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if isinstance(hint, str | typing.ForwardRef):
        return conforms(value, analogos.Value, seen)
    if isinstance(hint, typing.TypeVar):
        return conforms(value, type(value), seen)
    if origin in (typing.Union, types.UnionType):
        return any(conforms(value, part, seen) for part in parts)
    if origin is typing.Literal:
        return value in parts
    if not isinstance(value, origin or hint):
        return False
    if origin is tuple and ... not in parts:
        return all(conforms(*pair, seen) for pair in zip(value, parts, strict=True))
    if origin in (list, tuple, collections.abc.Sequence):
        return all(conforms(item, parts[0], seen) for item in value)
    if dataclasses.is_dataclass(value):
        seen.add(type(value))
        hints = typing.get_type_hints(type(value), localns=vars(analogos))
        names = {field.name for field in dataclasses.fields(value)}
        assert {name for name in vars(value) if not name.startswith("_")} == names
        for name in names:
            assert conforms(getattr(value, name), hints[name], seen), (type(value), name)
    return True


def results(kb, shipped, folder):
    battery = "batteryOnPartyByAction"
    yield kb.load([shipped / "torts", shipped / "analogies", shipped / "family.krf"])
    yield kb.tell("(in-microtheory A) (on a b) (isa a Red) (in-microtheory B) (on c d) (isa c Big)")
    yield kb.vocabulary()
    yield kb.describe("mother")
    with pytest.raises(analogos.UndefinedError) as raised:
        kb.ask("(outsourcedOnly (online Ann))")
    yield from raised.value.goals
    yield next(kb.watch("(ancestor ?x ?y)"))
    yield kb.ask("(ancestor Ann Cy)", explain=True).proof()
    yield kb.ask("(heir Bob Cy)", explain=True).why_not
    yield from kb.ask("(ancestor ?x ?y)", profile=True).profile
    yield kb.match("A", "B").best.differences
    yield from kb.match("WaterFlow", "HeatFlow").best.inferences
    yield from kb.candidates("Tumor", "ClassicAnalogies")
    yield from kb.retrieve("Tumor", "ClassicAnalogies")
    yield kb.predict("TortCases", "Tarrant_v_Voyle", battery)
    yield kb.learn("TortCases", battery)
    yield kb.predict("TortCases", "Tarrant_v_Voyle", battery)
    yield kb.evaluate("TortCases", battery, methods=["casi", "sage"], folds=2)
    kb = analogos.KnowledgeBase()
    kb.load(shipped / "physics")
    yield kb.solve(kb.problems()[0][0])
    kb.tell("(querySentence Q (valueOf (MassFn Moon) ?mass))", within="Vague")
    yield kb.solve("Vague")
    yield from kb.abstractions()
    groups = kb.ask("(isa ?group AbstractionTrialGroup)").column("group")
    for group in groups:
        cases = kb.ask("(caseLibraryContains ?group ?case)", {"group": group}).column("case")
        kb.untell(("caseLibraryContains", group, case) for case in cases[2:])
    yield kb.evaluate_abstractions(groups[:2])
    words = analogos.WordList({"maa": "maassa", "suu": "suussa", "pää": "päässä", "yö": "yössä"})
    teacher = analogos.Teacher(words)
    yield analogos.complete("maa", "maalla", "pää")
    yield from [teacher.teach("maa", "maassa"), teacher.belief(), *teacher.suggest("assess")]
    yield from words.experiment("fixed-cases", runs=1)
    analogos.append_answer_log(folder / "log.csv", [("maa", "maassa", True)])
    yield from analogos.read_answer_log(folder / "log.csv")


def test_every_result_has_the_fields_and_types_that_it_declares(kb, shipped, tmp_path):
    seen = set()
    for result in results(kb, shipped, tmp_path):
        assert dataclasses.is_dataclass(result) and conforms(result, type(result), seen)
        if not isinstance(result, analogos.Reminding):
            copy = pickle.loads(pickle.dumps(result))
            assert copy == result and str(copy) == str(result)
    assert seen == set(filter(dataclasses.is_dataclass, vars(analogos).values()))
