import unicodedata

import pandas
import pytest
from analogos import (
    ArgumentError,
    Domain,
    Learner,
    LimitError,
    Teacher,
    WordList,
    complete,
    complexities,
    read_answer_log,
)

PAIRS = [("maa", "maassa"), ("pää", "päässä"), ("vuode", "vuoteessa")]


def sizes(compare=lambda size: ([[abs(size - 1), abs(size - 9)]], [["small", "large"]])):
    return Domain({1: "small", 9: "large"}, compare, retrievals="difference", adaptations="copy")


def test_word_analogies_have_limits_and_may_have_no_solution():
    assert complete("maa", "maalla", "pää").parts == complexities("maa", "maalla", "pää")
    with pytest.raises(ArgumentError, match="no solution"):
        complete("go", "went", "walk")
    with pytest.raises(LimitError):
        complete("maa", "maalla", "pää", letters=4)


def test_word_lists_come_from_pairs_frames_and_files(tmp_path):
    frame = pandas.DataFrame(PAIRS, columns=["word", "form"])
    frame.assign(type=[1, 1, 2]).to_csv(tmp_path / "words.csv", index=False)
    assert WordList(frame).pool == WordList(dict(PAIRS)).pool == PAIRS
    assert WordList(PAIRS * 2).distinct().pool == PAIRS
    assert WordList.read(tmp_path / "words.csv", word_class="1").pool == PAIRS[:2]
    assert 0 < len(WordList.shipped("48")) < len(WordList.shipped())


def test_a_word_is_the_same_however_its_letters_are_composed():
    teacher = Teacher(WordList(PAIRS))
    word, form = (unicodedata.normalize("NFD", text) for text in PAIRS[1])
    assert teacher.case_of(word) == 1 and teacher.observe(word, form).right


def test_a_teacher_finds_out_what_a_simulated_learner_knows():
    domain, learner = sizes(), Learner([False, True], retention_if_wrong=1)
    teacher = Teacher(domain, paper=True)
    assert teacher.error(learner) == 0.5 and teacher.error(learner, squared=True) == 0.25
    teacher.observe(2, learner.answer(domain, 2))
    assert teacher.belief().cases == [0, 1] and teacher.score(learner, [2, 8]) == 1
    assert teacher.predict(1)[0] == ("large", 1) and teacher.suggest("teach")[0].problem == 1
    teacher.show(0, was_right=False)
    learner.study(0, was_right=False)
    assert teacher.belief().cases == [0.8, 1] and learner.cases == [True, True]
    assert teacher.suggest_among([8, 2])[0].problem == 2


def test_a_teacher_says_how_it_believes_and_compares_each_problem_once():
    asked = []
    teacher = Teacher(sizes(lambda size: asked.append(size) or ([[0, 1]], [["small", "large"]])))
    teacher.compare([2, 3, 2])
    assert sorted(asked) == [2, 3]
    teacher.observe(3, "small")
    assert len(asked) == 2 and teacher.posterior == "exact"
    assert Teacher(WordList.shipped()).posterior == "particles"


@pytest.mark.parametrize("similarity, answer", [(0.95, "large"), (0.5, "small")])
def test_a_second_stage_chooses_only_among_the_most_similar(similarity, answer):
    domain = sizes(lambda size: ([([1, similarity], [0.1, 0.9])], [["small", "large"]]))
    assert Learner([True, True]).answer(domain, 5) == answer


def test_marks_and_likelihoods_are_observations_too(tmp_path):
    (tmp_path / "log.csv").write_text("word,right\nmaa,no\n")
    (exchange,) = read_answer_log(tmp_path / "log.csv")
    marked, weighed = (Teacher(WordList(PAIRS), slip=0) for _ in range(2))
    marked.observe(exchange.problem, exchange.answer, right=exchange.right)
    weighed.observe_with("maa", lambda answer: float(answer != "maassa"))
    assert marked.belief() == weighed.belief() and marked.belief().cases[0] < 0.5
    with pytest.raises(ArgumentError, match="not both"):
        marked.observe("maa", "maassa", right=True)


def test_what_a_teachers_functions_raise_comes_out():
    with pytest.raises(ZeroDivisionError):
        Teacher(sizes()).observe_with(2, lambda answer: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Teacher(sizes(lambda size: 1 / 0)).observe(2, "small")
    with pytest.raises(ArgumentError):
        Teacher(sizes(lambda size: ([[1]], [[]]))).observe(2, "small")


def test_a_case_library_is_a_domain(kb):
    kb.add_case("Pets", "A", "(owns ann rex) (bites rex bob)", "(pays ann bob)")
    kb.add_case("Pets", "B", "(owns cy tib) (teases di tib)", "(pays di cy)")
    kb.tell("(owns eve max) (bites max fay) (teases fay max)", within="New")
    teacher = Teacher(kb.case_pool("Pets", "pays"), paper=True)
    teacher.observe("New", ("pays", "fay", "eve"))
    assert teacher.belief().cases == [0, 1]
