import json
from xml.etree import ElementTree

import pytest
from analogos import ArgumentError, KnowledgeBase, KnowledgeWarning

BATTERY = "batteryOnPartyByAction"


def test_match_options_reach_the_matcher(analogies):
    def entities(**options):
        return dict(analogies.match("SolarSystem", "RutherfordAtom", **options).best.entities)

    assert entities()["Sun"] == entities(merge="greedy")["Sun"] == "Nucleus"
    assert entities(constraints=("requiredCorrespondence", "Sun", "Electron"))["Sun"] == "Electron"
    assert entities(constraints=["(excludedCorrespondence Sun Nucleus)"]).get("Sun") != "Nucleus"
    with pytest.warns(KnowledgeWarning, match="moon"):
        entities(constraints="(requiredCorrespondence moon Electron)")
    with pytest.raises(ArgumentError, match="`merge`: 'fast' is not one of 'search', 'greedy'"):
        entities(merge="fast")
    with pytest.raises(ArgumentError, match="did you mean `SolarSystem`"):
        analogies.match("SolarSytem", "RutherfordAtom")


def test_a_mapping_agrees_with_its_json(analogies):
    match = analogies.match("WaterFlow", "HeatFlow")
    written = json.loads(match.to_json())["mappings"][0]
    assert match.best.normalized_by("base") == written["base_normalized"]
    assert match.best.score / match.self_scores[0] == pytest.approx(written["base_normalized"])
    assert len(match.best.expressions) == len(written["expressions"])


def test_a_live_match_follows_changes(kb):
    kb.tell("(in-microtheory A) (red x) (on x y) (in-microtheory B) (red u)")
    live = kb.follow_match("A", "B")
    before = live.update()
    kb.tell("(on u v)", within="B")
    assert live.update() > before and live.current().best.entities == [("x", "u"), ("y", "v")]


def test_retrieval_has_two_stages(analogies):
    assert analogies.candidates("Tumor", "ClassicAnalogies")[0].case == "Fortress"
    assert [found.case for found in analogies.retrieve("Tumor", "ClassicAnalogies")] == ["Fortress"]


def test_what_is_learned_loads_again(torts, shipped):
    learned = torts.learn("TortCases", [BATTERY], into="Law")
    other = KnowledgeBase()
    other.load(shipped / "torts")
    other.load_text("learned", learned.krf)
    assert other.export() == torts.export()
    assert other.predict("TortCases", "Tarrant_v_Voyle", BATTERY).derived[0].support.positive > 5


def test_evaluation_reports_progress_and_stops_if_that_raises(torts):
    seen = []
    evaluation = torts.evaluate(
        "TortCases", BATTERY, methods="casi", folds=3, progress=lambda *step: seen.append(step)
    )
    assert sorted(seen) == [(1, 3), (2, 3), (3, 3)] and evaluation.scores[0].method == "casi"
    with pytest.raises(ZeroDivisionError):
        torts.evaluate("TortCases", BATTERY, progress=lambda *_: 1 / 0)
    with pytest.raises(ArgumentError, match="only one"):
        torts.evaluate("TortCases", BATTERY, folds=3, leave_one_out=True)


def test_notebooks_get_pictures_in_which_names_stay_text(kb, tmp_path):
    name = "<script>&"
    for case in "AB":
        kb.add_case("Pets", case, [("owns", case, name), ("isa", name, name)], ("pays", case))
    learned, match = kb.learn("Pets", "pays"), kb.match("A", "B")
    proof = kb.ask("(owns A ?x)", explain=True).proof()
    why_not = kb.ask("(owns ?x ?x)", {"x": name}, explain=True).why_not
    reminding = kb.retrieve("A", "Pets")[0]
    for subject in (learned, learned.generalizations[0], match, match.best, proof, why_not):
        assert name in "".join(ElementTree.fromstring(subject._repr_svg_()).itertext())
    assert reminding._repr_svg_() == reminding.analogy.picture().svg()
    (match.picture() + proof.picture()).save(tmp_path / "both.html")
    assert (tmp_path / "both.html").read_text().startswith("<!DOCTYPE html>")
