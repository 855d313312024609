import pytest
from analogos import KnowledgeBase, QueryError, UndefinedError


def test_an_undefined_error_holds_the_true_and_the_undefined_answers(kb):
    kb.tell("(user Ann) (allowed Root)")
    kb.tell("(isa blocked EvaluatablePredicate)")
    kb.tell("(<== (allowed ?u) (user ?u) (uninferredSentence (blocked ?u)))")
    with pytest.raises(UndefinedError, match="blocked") as raised:
        kb.ask("(allowed ?u)")
    error = raised.value
    assert isinstance(error, QueryError)
    assert (error.answers.column("u"), error.undefined) == (["Root"], [("Ann",)])
    assert [goal.name for goal in error.goals] == ["blocked"]
    with pytest.raises(UndefinedError):
        kb.count("(allowed ?u)")


def test_a_reopened_database_needs_its_python_predicate_again(tmp_path):
    path = tmp_path / "kb.db"
    with KnowledgeBase(path) as kb:
        kb.define_predicate("blocked")(lambda user: user == "Ann")
        kb.tell("(user Ann) (user Bob)")
        kb.tell("(<== (allowed ?u) (user ?u) (uninferredSentence (blocked ?u)))")
    with KnowledgeBase(path) as kb:
        with pytest.raises(UndefinedError):
            kb.ask("(allowed ?u)")
        kb.define_predicate("blocked")(lambda user: user == "Ann")
        assert kb.ask("(allowed ?u)").column("u") == ["Bob"]


def test_describe_pages_the_facts_of_a_term(kb):
    kb.tell('(comment Dog "A pet.") (genls Dog Pet) (isa Rex Dog) (isa Pip Dog)')
    page = kb.describe("Dog", predicate="isa", limit=1)
    assert (page.comments, page.generalizations.entries) == (["A pet."], ["Pet"])
    assert [fact.formula for fact in page.facts.entries] == [("isa", "Pip", "Dog")]
    page = kb.describe("Dog", predicate="isa", offset=page.next_offset)
    assert ([fact.formula for fact in page.facts.entries], page.next_offset) == (
        [("isa", "Rex", "Dog")],
        None,
    )
    assert "generalizations: Pet" in str(page)
