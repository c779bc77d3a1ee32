import pytest

from lacre.items.references import Reach, are_labels, names_letters, references

PLAIN = ["red", "green", "blue"]


def found(text, question="Which?", others=PLAIN):
    return [(it.reach, sorted(it.names)) for it in references(question, [*others, text])]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("A and C", [0, 2]),
        ("Both (a) and (c)", [0, 2]),
        ("a & b", [0, 1]),
        ("$A$ and **C**", [0, 2]),
        ("Neither B nor C", [1, 2]),
        ("Tanto A como C", [0, 2]),
        ("Son correctas la a y la b", [0, 1]),
        ("Options A, B, and C", [0, 1, 2]),
        ("A to C", [0, 1, 2]),
        ("Option A by day and option B by night", [0, 1]),
        ("A is true but C is false", [0, 2]),
        ("The same as B, but darker", [1]),
        ("1 and 2", [0, 1]),
        ("Solo 1 y 3", [0, 2]),
    ],
)
def test_letters_and_numbers_name_options(text, named):
    assert found(text) == [(Reach.NAMED, named)]


@pytest.mark.parametrize(
    ("reach", "texts"),
    [
        (Reach.ALL, "All three|Both statements are true|Neither|Todas son verdaderas|Las dos"),
        (Reach.ALL, "All of these factors matter|Two of the above|None of the above is false"),
        (Reach.ALL, "Both methods work|Ambas cosas|It depends on all of the above"),
        (
            Reach.ALL,
            "Each is a way to keep the tree alive and well|Todas son formas de podar y regar",
        ),
        (Reach.PLACED, "One and three are right|La dos y la tres son ciertas"),
        (Reach.ALL, "Sirven las dos opciones según el caso|`All of the above.`"),
        (Reach.NONE, "None|None of these|Ninguna de las anteriores.|No hay respuesta correcta"),
        (Reach.PLACED, "The first two|Las dos primeras|All except B|The latter|Same as above"),
    ],
)
def test_other_references_may_reach_every_option(reach, texts):
    for text in texts.split("|"):
        assert found(text) == [(reach, [0, 1, 2, 3])], text


@pytest.mark.parametrize(
    "text",
    ["A dull brown", "Vitamin C", "5 A", "20 °C", "Two", "1.5", "2 and 7", "I and II", "$a+b^2$"],
)
def test_ordinary_words_raise_no_alarm(text):
    assert found(text) == []


@pytest.mark.parametrize("text", ["2 h.", "`f(a, b)`", "`sort --all`"])
def test_units_and_code_raise_no_alarm(text):
    assert found(text) == []


def test_short_options_can_be_named_too():
    assert found("A and C", others=["2", "3", "x"]) == [(Reach.NAMED, [0, 2])]


def test_where_every_option_is_a_list_it_is_of_something_else():
    assert found("C only", others=["A and B", "B and C", "A only"]) == []


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("Unlike option B, which is warm?", [1]),
        ("Si dudas entre las opciones a y c, ¿cuál?", [0, 2]),
        ("If it is no colour, choose D.", [3]),
        ("Which is the last option that fits?", [0, 1, 2, 3]),
    ],
)
def test_the_question_may_name_options(question, named):
    assert [names for _, names in found("grey", question)] == [named]


def test_a_question_may_ask_for_an_answer():
    assert found("grey", "Answer a riddle about point B. Give the answer 2.5 times.") == []


def test_options_that_are_their_own_letters_are_in_the_picture():
    assert are_labels(["(a)", "(b)", "Figure C"])
    assert not are_labels(["A", "B", "AB", "O"])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("So the answer is C.", True),
        ("A is wrong.", True),
        ("Only (b) fits.", True),
        ("La opción d es falsa.", True),
        ("A lamp like this is a red one, as f(a) shows.", False),
    ],
)
def test_an_explanation_that_names_a_letter_is_noticed(text, names):
    assert names_letters(text, 4) == names
