import json
import pickle
from fractions import Fraction

import pandas
import pytest
from analogos import (
    ArgumentError,
    KnowledgeBase,
    KnowledgeWarning,
    LimitError,
    QueryError,
    ReadError,
    String,
)

COUNTING = "(n 0) (<== (n ?next) (n ?last) (evaluate ?next (PlusFn ?last 1)))"


@pytest.fixture
def ages(kb):
    kb.tell("(age Ann 41) (age Bob 7) (age Cy 19)")
    return kb.ask("(age ?first-name ?count)")


def test_answers_are_a_sequence_of_named_rows(ages):
    assert ages == [("Ann", 41), ("Bob", 7), ("Cy", 19)] != ages[:2]
    assert (ages[-1].count, ages[0]["?first-name"], ages[0]["first-name"]) == (19, "Ann", "Ann")
    assert ages[::-2] == [ages[2], ages[0]] and list(reversed(ages))[0] == ages[2]
    assert ("Bob", 7) in ages and dict(ages)["Cy"] == 19
    assert pickle.loads(pickle.dumps(ages[1]))._asdict() == {"first-name": "Bob", "count": 7}
    for missing, error in [(3, IndexError), (-4, IndexError), ("count", TypeError)]:
        with pytest.raises(error):
            ages[missing]
    with pytest.raises(KeyError, match="first-name"):
        ages.column("name")


def test_answers_drop_into_a_data_frame(kb, ages):
    expected = pandas.DataFrame({"first-name": ["Ann", "Bob", "Cy"], "count": [41, 7, 19]})
    pandas.testing.assert_frame_equal(pandas.DataFrame(ages), expected)
    pandas.testing.assert_frame_equal(ages.to_pandas(), expected)
    assert list(kb.ask("(age ?who 0)").to_pandas().columns) == ["who"]
    assert kb.ask("(age Ann 41)").to_pandas().shape == (1, 0)


def test_a_frame_of_mixed_values_goes_back_unchanged(kb):
    rows = [(2**60 + 1, "a", ("f", 1), 2**70), (0.5, String("a"), ("f", 2), Fraction(1, 3))]
    kb.tell_rows("p", rows)
    edit = kb.tell_rows("p", kb.ask("(p ?a ?b ?c ?d)").to_pandas())
    assert (len(edit.added), len(edit.already_there)) == (0, 2)


def test_answers_are_written_in_each_format(ages):
    assert ages.to_csv().splitlines()[:2] == ["first-name,count", "Ann,41"]
    assert json.loads(ages.to_json())["answers"][1] == {"?first-name": "Bob", "?count": "7"}
    assert ages.to_krf().startswith("(age Ann 41)\n")
    assert ages.tuples() == list(ages)


def test_what_is_shown_is_short_and_stays_text(kb):
    kb.tell_rows("p", [(at, String("<script>")) for at in range(1500)])
    answers = kb.ask("(p ?n ?<b>)")
    assert repr(answers).startswith("<Answers: 1,500 answers\n") and len(repr(answers)) < 1000
    page = answers._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page and "<b>" not in page


def test_a_query_that_is_cut_short_raises_unless_a_limit_was_asked_for():
    kb = KnowledgeBase(max_memory=1 << 20)
    kb.tell(COUNTING)
    assert kb.ask("(n ?x)", limit=5).stop == "limit" and kb.count("(n ?x)", limit=5) == 5
    with pytest.raises(LimitError, match="max_memory") as caught:
        kb.ask("(n ?x)")
    assert caught.value.answers[0] == (0,) and not caught.value.answers.complete
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    for call in (kb.ask, kb.count, kb.execute):
        with pytest.raises(LimitError, match="time"):
            call("(n ?x)", timeout=0)
    with pytest.raises(ArgumentError, match="seconds"):
        kb.ask("(n ?x)", timeout=float("nan"))


@pytest.mark.parametrize("params", [None, {"x": 1}])
def test_unreadable_text_raises_with_its_position(kb, params):
    with pytest.raises(ReadError) as caught:
        kb.tell("(p ?x)\n (é 1/0)", params)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.line, error.column) == ("<told>", 2, 5)
    assert error.diagnostics[0].source_line == " (é 1/0)"


def test_a_faulty_rule_raises_with_its_place(kb):
    kb.load_text("c:rules.krf", "(q a)\n(<== (p ?x) (q ?y) (evaluate ?x (PlusFn ?y 1)))")
    with pytest.raises(QueryError) as caught:
        kb.ask("(p ?x)")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.path, error.line) == ("evaluation", "c:rules.krf", 2)


def test_an_unknown_predicate_warns_at_the_callers_line(kb, ages):
    with pytest.warns(KnowledgeWarning, match="did you mean `age`") as caught:
        assert not kb.ask("(Age ?x ?y)")
    assert caught[0].filename == __file__


def test_proofs_need_to_be_asked_for(kb, ages):
    with pytest.raises(ArgumentError, match="explain=True"):
        ages.proof()
    proof = kb.ask("(age ?who ?n)", explain=True).proof(-1)
    assert proof.steps[0].formula == ("age", "Cy", 19)


def test_what_if_leaves_the_knowledge_as_it_was(kb, ages):
    world = kb.what_if("(age ?who 1)", {"who": "Di"}, without="(age Ann ?n)")
    assert world.ask("(age ?who ?n)").column("who") == ["Bob", "Cy", "Di"]
    assert kb.ask("(age ?who ?n)") == ages
    assert not kb.what_if(without="(age Ann ?n)", within="Party").ask("(age Ann ?n)")


def test_only_execute_has_effects(kb):
    kb.tell("(<== (greet ?x) (tell (greeted ?x)))")
    with pytest.raises(QueryError) as caught:
        kb.ask("(greet Ann)")
    assert caught.value.kind == "read-only"
    answers, edit = kb.execute("(greet ?x)", {"x": "Ann"}, source="porter")
    assert answers and edit.added[0].formula == ("greeted", "Ann")
    assert "porter" in str(kb.ask("(greeted Ann)", explain=True).proof())


def test_a_term_that_nests_too_deeply_is_a_limit_like_the_others():
    kb = KnowledgeBase(max_nesting=20)
    kb.tell("(d z) (<== (d (s ?x)) (d ?x))")
    with pytest.raises(LimitError, match="nesting"):
        kb.ask("(d ?x)")
