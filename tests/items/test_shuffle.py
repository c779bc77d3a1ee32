import pytest

from lacre.answers.kinds import Choice
from lacre.formats.records import new_id
from lacre.items.item import Item, Option, Plate
from lacre.items.shuffle import doubts, fixed_options, settled, shuffled

PLATES = [Plate(media_type="image/png", data=bytes([n])) for n in range(4)]
FIRST = Choice(index=0)


def written(options, text="Which?", plates=()):
    options = [it if isinstance(it, Option) else Option(text=it) for it in options]
    return Item(id=new_id(), origin="written", text=text, plates=plates, options=options)


def outcomes(item, **replies):
    return {shuffled(item, FIRST, replies) for _ in range(300)}


def texts(item):
    return [option.text for option in item.options]


def orders(options, **replies):
    return {"|".join(texts(new)) for new, _ in outcomes(written(options.split("|")), **replies)}


def defaults(options, text="Which?"):
    return {it.name: it.default for it in doubts(written(options.split("|"), text))}


def test_every_order_comes_up_and_the_answer_follows_its_option():
    item = written([Option(text="oak", plate=PLATES[0]), "elm", Option(plate=PLATES[1])])

    found = outcomes(item)

    assert len(found) == 6
    assert {new.options[answer.index] for new, answer in found} == {item.options[0]}
    assert fixed_options(item) == ()


def test_images_that_options_mention_are_numbered_afresh():
    item = written(["<image 1>", "<image_3>", "<image 4>"], "Like <image 2>?", PLATES)

    found = outcomes(item)

    assert len(found) == 6
    for new, answer in found:
        assert [it.text for it in new.options] == ["<image 1>", "<image 3>", "<image 4>"]
        assert new.plates[1] == PLATES[1]
        assert new.plates[(0, 2, 3)[answer.index]] == PLATES[0]


@pytest.mark.parametrize("captions", ["ABC", "123"])
def test_pictures_lose_captions_that_tell_their_written_place(captions):
    item = written([Option(text=it, plate=PLATES[n]) for n, it in enumerate(captions)])

    found = outcomes(item)

    assert len(found) == 6
    assert {option.text for new, _ in found for option in new.options} == {""}


@pytest.mark.parametrize(
    "options",
    [
        "None|One|Two|All three",
        "Only I is true|Only II is true|Both statements are true|Neither statement is true",
        "Una|Dos|Tres|Todas son verdaderas",
        "I only|II only|I and II|None of these",
        "Iron|Zinc|Calcium|A and C",
        "oak|elm|yew|The first two",
        "roble|olmo|pino|La 1.ª y la 3.ª son correctas",
        "roble|olmo|pino|Las respuestas 1ª y 2ª",
        "roble|olmo|pino|La 1ra y la 2da",
        "oak|elm|yew|The 1st and 2nd",
    ],
)
def test_what_may_refer_to_others_is_asked_about_and_keeps_its_words_and_places(options):
    assert defaults(options) == {"references": "keep"}
    assert orders(options) == {options}
    assert fixed_options(written(options.split("|"))) == tuple("ABCD")


def test_options_that_nothing_names_still_move():
    assert orders("oak|elm|yew|fir|A and C") == {
        "oak|elm|yew|fir|A and C",
        "oak|fir|yew|elm|A and C",
    }
    assert fixed_options(written(["oak", "elm", "yew"], "Unlike option B, which?")) == ("B",)


def test_ordinary_words_are_shuffled_as_they_are():
    found = orders("One|Two|All three", references="shuffle")

    assert len(found) == 6
    assert {frozenset(it.split("|")) for it in found} == {frozenset({"One", "Two", "All three"})}


def test_the_others_may_be_shuffled_but_not_past_what_refers_to_them():
    assert orders("oak|elm|Both|yew", references="shuffle-others") == {
        "oak|elm|Both|yew",
        "elm|oak|Both|yew",
    }
    assert orders("oak|elm|A and B", references="shuffle-others") == {"oak|elm|A and B"}


@pytest.mark.parametrize(
    "options",
    ["A) red|B) grey", "(a) red|(b) grey", "1) red|2) grey", "i) red|ii) grey", "a)red|b)grey"],
)
def test_marks_that_can_only_be_labels_are_removed_unless_they_are_kept_in_place(options):
    assert defaults(options) == {"labels": "remove"}
    assert orders(options) == orders(options, labels="shuffle") == {"red|grey", "grey|red"}
    assert orders(options, labels="keep") == {options}


@pytest.mark.parametrize(
    "options", ["B) red|A) grey|C) blue", "A) red|B) grey|B) blue", "A) red|B) grey|D) blue"]
)
def test_labels_that_skip_or_repeat_do_not_stand_beside_another_letter(options):
    assert texts(settled(written(options.split("|")))) == ["red", "grey", "blue"]


@pytest.mark.parametrize(
    "options",
    [
        "A. Einstein|B. Russell|C. Darwin",
        "1. red|2. grey|3. blue",
        "A red|B grey|C blue",
        "A) red|B) grey|blue",
        "B. red|A. grey|C. blue",
        "A. red|B. grey|D. blue",
        "A- red|B- grey|C- blue",
        "2- red|1- grey|3- blue",
        "a / red|b / grey|c / blue",
        "1 -> red|2 -> grey|3 -> blue",
    ],
)
def test_marks_that_may_be_words_or_are_irregular_keep_words_and_places(options):
    assert defaults(options) == {"labels": "keep"}
    assert orders(options) == {options}
    assert len(orders(options, labels="shuffle")) == 6
    removed = settled(written(options.split("|")), {"labels": "remove"})
    assert texts(removed) == [it.split()[-1] for it in options.split("|")]


@pytest.mark.parametrize(
    "options",
    [
        "2a + b|2a - b",
        "1 apple|2 apples",
        "A-level|Degree",
        "1.5|2.5|3.5",
        "M. Curie|N. Bohr",
        "(a) and (b)|(b) and (c)|(c) only",
        "1:2|2:3",
    ],
)
def test_what_cannot_be_a_label_is_not_asked_about(options):
    assert defaults(options) == {}


def test_labels_that_other_words_need_are_kept():
    assert defaults("1) red|2) grey|3) 1 and 2")["labels"] == "keep"
    assert defaults("i) red|ii) grey|iii) i and ii")["labels"] == "keep"
    assert defaults("(a) rises|(b) falls", "See curves (a) and (b).")["labels"] == "keep"
    assert orders("B) red|A) grey|C) blue|D) A and C", labels="remove") == {
        "B) red|A) grey|C) blue|D) A and C"
    }


def test_a_reference_is_found_behind_its_label():
    assert orders("A) red|B) grey|C) blue|D) A and C") == {"red|grey|blue|A and C"}


@pytest.mark.parametrize("options", [["", "", ""], ["A", "B", "C"]])
def test_options_drawn_in_the_plate_stay(options):
    item = written(options, plates=PLATES[:1])

    assert outcomes(item) == {(item, FIRST)}
    assert fixed_options(item) == ("A", "B", "C")


def test_a_label_that_is_joined_to_its_word_keeps_its_place():
    assert orders("a-red|b-grey|c-blue") == {"a-red|b-grey|c-blue"}
