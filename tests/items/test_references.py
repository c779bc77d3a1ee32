import random
import re
from collections import Counter

import pytest

from lacre.items.references import are_labels, names_letters, shuffled, speaks_of_options

PLAIN = ["red", "green", "blue"]
NEW = ["pink", "grey", "teal", "gold", "lime", "plum"]


def shuffles(options, answer, question="A lamp glows. In which colour?", has_picture=False):
    for seed in range(25):
        rng = random.Random(seed)
        yield shuffled(question, options, NEW, answer, has_picture=has_picture, rng=rng)


def named(text, options):
    letters = re.findall(r"\b[A-J]\b", text) or re.findall(r"\((\w)\)", text.upper())
    return {options[ord(letter) - ord("A")] for letter in letters}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("All of the above", PLAIN),
        ("All of these are correct.", PLAIN),
        ("Todas las anteriores", PLAIN),
        ("Both A and B", ["red", "green"]),
        ("A and C", ["red", "blue"]),
        ("Both (a) and (c)", ["red", "blue"]),
        ("Neither B nor C", ["green", "blue"]),
        ("Tanto A como C", ["red", "blue"]),
        ("A y B son correctas", ["red", "green"]),
        ("Options A, B, and C", PLAIN),
    ],
)
def test_an_option_that_names_others_still_names_the_same_ones(text, meant):
    results = list(shuffles([*PLAIN, text], 3))

    assert all(named(options[key], options) == set(meant) for options, key in results)
    assert len({options.index("red") for options, _ in results}) > 3


def test_all_of_the_above_is_rewritten_alike_when_it_is_wrong_and_keeps_its_language():
    for options, key in shuffles([*PLAIN, "Todas las anteriores"], 0):
        (text,) = set(options) - {*PLAIN, *NEW}
        assert (options[key], named(text, options)) == ("red", set(PLAIN))
        assert text.startswith("Las opciones ")


def test_a_bare_both_and_neither_name_the_two_old_options():
    for options, key in shuffles(["red", "green", "Both", "Neither"], 3):
        rewritten = set(options) - {*PLAIN, *NEW}
        assert [named(text, options) for text in rewritten] == [{"red", "green"}] * 2
        assert options[key].startswith("Neither")


def test_among_labels_in_the_picture_all_of_the_above_is_spelled_out():
    for options, key in shuffles(["C", "A", "B and D", "All of the above"], 3):
        assert options[key] == "Options “C”, “A” and “B and D”"


@pytest.mark.parametrize("text", ["None of the above", "Ninguna de las anteriores."])
def test_none_of_the_above_stays_below_them_all(text):
    assert {(it[-1], key) for it, key in shuffles([*PLAIN, text], 3)} == {(text, 9)}


@pytest.mark.parametrize(
    "options",
    [
        ["A and B", "B and C", "A only", "C only"],
        ["C", "A", "B", "Both A and B"],
        ["P and Q", "red", "green", "blue"],
        ["I only", "II only", "I and II", "Vitamin A"],
    ],
)
def test_letters_that_are_labels_in_the_picture_are_not_rewritten(options):
    for texts, key in shuffles(options, 3, has_picture=True):
        assert (sorted(texts), texts[key]) == (sorted(options + NEW), options[3])


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Where is it fastest?", ["Point A", "Point B", "nowhere", "Both A and B"]),
        ("What colour are the lamps A and B?", [*PLAIN, "Both A and B"]),
        ("Which?", [*PLAIN, "Option A by day and option B by night"]),
    ],
)
def test_where_letters_could_be_either_the_options_they_name_stay_put(question, options):
    for texts, key in shuffles(options, 3, question, has_picture=True):
        assert (texts[:2], texts[key]) == (options[:2], options[3])


def test_the_default_shuffle_is_even_and_ignores_the_global_seed():
    def place():
        random.seed(1)
        return shuffled("?", [*PLAIN, "white"], NEW, 0, has_picture=False)[1]

    places = Counter(place() for _ in range(1000))

    assert len(places) == 10
    assert all(40 < times < 170 for times in places.values())


def test_new_options_may_combine_labels_but_not_options():
    assert speaks_of_options("Both A and C", PLAIN)
    assert speaks_of_options("Ninguna de las anteriores", PLAIN)
    assert not speaks_of_options("A and C", ["A and B", "B and C", "C only"])
    assert not speaks_of_options("A dull brown", PLAIN)
    assert not speaks_of_options("All of the cells divide", PLAIN)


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
