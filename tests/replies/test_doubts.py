"""Labels with values, lists without numbers, and what the operator is asked to check."""

import sys

import pytest

from lacre.replies.blocks import item_blocks
from lacre.replies.choice import extract_choice
from lacre.replies.reading import read_with_doubts
from lacre.terms import Labels
from tests.forms import NUMBER
from tests.replies.items import item_with

VALUES = ["7", "11", "2", "15", "18"]
COUNTS = item_with(*VALUES)
METALS = item_with("iron", "copper", "tin", "lead")
PLATE = item_with(*[""] * 6)
WRITTEN = item_with(form=NUMBER)


def read(reply, item=PLATE, numbers=(1, 2, 3)):
    """A letter or a dot for each item, and a "?" after each that is in doubt."""
    pasted = read_with_doubts(reply, dict.fromkeys(numbers, item))
    letters = {n: "ABCDEF"[answer] for n, answer in pasted.answers.items()}
    return "".join(letters.get(n, ".") + "?" * (n in pasted.doubts) for n in numbers)


@pytest.mark.parametrize(
    "line", ["Matrix 3x3", "Matriz 3x3 de figuras", "Page 1 shows dots", "Item 3 grew by two"]
)
@pytest.mark.parametrize("heading", ["Item {}\n", "{}. ", "**Tarea {}:** ", "Matrix {}\n"])
def test_reasoning_that_starts_like_a_heading_stays_with_its_item(line, heading):
    bodies = {n: f"It turns.\n{line}\nAnswer: {label}" for n, label in enumerate("BCD", 1)}
    reply = "\n".join(heading.format(n) + body for n, body in bodies.items())

    assert read(reply) == "BCD"
    assert {n: texts[0].strip() for n, texts in item_blocks(reply, bodies).items()} == bodies


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Item 1\nAnswer: A\nItem 2\nItem 3 grew by two.\nAnswer: B", "AB?.?"),
        ("Item 1\nAnswer: A\nItem 2\nAnswer: B\nItem 3 grows.\nAnswer: C", "AB?C?"),
        ("Item 1\nAnswer: A\nItem 2\nAnswer: B\nThe last grows.\nAnswer: C", "AC?."),
        ("Item 1\nItem 3 is B, turned.\nAnswer: A\nItem 2\nAnswer: B", "ABB?"),
        ("Item 1\nAnswer: A\nItem 2\nMatrix 3: C\nAnswer: B", "AB."),
        ("Item 1\nAnswer: A\nItem 2\nAnswer: B\nMatrix 3: C", "AB?C?"),
        ("1. Look at rows\n2. Look at columns\n3. Compare them\nAnswer: E", ".?.?E?"),
        ("Matrix 3:\nAnswer: B", "..B?"),
        ("Matrix 3-by-3\nAnswer: B", "..."),
        ("（1）B\n（2）C", "BC."),
        ("1. A\n1. B\n1. C", "C?.."),
        ("Item 1\nAnswer: A\nSo the answer is A.\nItem 2: B\n\n1. A\n2. B", "AB."),
    ],
)
def test_an_answer_that_may_be_another_items_is_in_doubt(reply, expected):
    assert read(reply) == expected


def test_two_styles_that_could_each_be_the_headings_are_in_doubt():
    reply = "### 11\nMatrix 11: dots\n### 13\nMatrix 12: stars\nAnswer: E"

    assert read(reply, numbers=(11, 12, 13)) == ".?E?."


@pytest.mark.parametrize("item", [COUNTS, PLATE])
@pytest.mark.parametrize(
    "form",
    [
        "{n}. {label} – {value}",
        "{n}. {label} - {value}",
        "{n}. {label}: {value}",
        "{n}. {label} ({value})",
        "{n}. **{label}** — {value}",
        "{n}. {value} ({label})",
        "{n}. **{value}** (opción {label})",
        "{n}. {value} – {label}",
        "{n}. {label} [cite: {n}]",
        "[cite_start]{n}. {label} [cite: 4, 12]",
        "{n}. {label} 【4:0†items.pdf】",
        "{n}. {label} [{n}]",
        "| {n} | {value} ({label}) |",
        "Item {n}\nAnswer: {value} (option {label})",
        "Item {n}\nSo the answer is {value}, option {label}.",
    ],
)
def test_a_label_is_read_with_a_value_or_a_citation(form, item):
    lines = [
        form.format(n=n, label=label, value=VALUES["ABCDE".index(label)])
        for n, label in enumerate("BEC", 1)
    ]

    assert read("\n".join(lines), item) == "BEC"


@pytest.mark.parametrize(
    ("said", "item", "expected"),
    [
        ("B – 18", COUNTS, "B?"),
        ("B – 12", COUNTS, "B?"),
        ("B (18)", COUNTS, "B?"),
        ("18 (B)", COUNTS, "B?"),
        ("12 (B)", COUNTS, "B?"),
        ("Answer: 18 (option B)", COUNTS, "B?"),
        ("Answer: B) 18, since it grows", COUNTS, "B?"),
        ("Answer: 18. That is option B.", COUNTS, "E?"),
        ("B. tin", METALS, "B?"),
        ("tin (B)", METALS, "B?"),
        ("B. red oak", item_with("red oak", "red"), "B?"),
        ("Answer: 3 (option 2)", item_with(*[""] * 6, labels=Labels.NUMBERS), "B?"),
        ("Answer: 11 (option 2)", item_with(*VALUES, labels=Labels.NUMBERS), "B"),
        ("B, since tin is grey", METALS, "B"),
        ("B – 11.0", COUNTS, "B"),
        ("11 (B) or 18 (E)", COUNTS, "."),
        ("not copper (B)", METALS, "."),
        ("5 (A)", item_with("3 (A)", "5 (A)"), "B"),
        ("This is copper.", METALS, "B?"),
        ("2", PLATE, "B?"),
        ("2", item_with(*[""] * 6, labels=Labels.NUMBERS), "B"),
    ],
)
def test_a_guess_between_a_label_and_a_value_is_in_doubt(said, item, expected):
    assert read(f"1. {said}", item, [1]) == expected


def test_a_value_before_a_label_is_read_by_api_too():
    assert extract_choice("Answer: 18 (option E)", VALUES) == "E"
    assert extract_choice("Answer: 2 (E)", [""] * 5) == "E"


@pytest.mark.parametrize(
    "reply",
    [
        "B\nE\nC",
        "Here are my answers:\n\nB\n\nE\n\nC\n\nGood luck with the rest.",
        "- B – 11\n- E – 18\n- C – 2",
        "11 (B)\n18 (E)\n2 (C)",
        "11\n18\n2",
        "Answers: B, E, C",
        "Matrix 3x3\nAnswer: B\n\nItem 6 grew by two.\nAnswer: E\n\nIt turns.\nAnswer: C",
    ],
)
@pytest.mark.parametrize("numbers", [(1, 2, 3), (4, 5, 6)])
def test_a_list_without_numbers_is_read_in_order_and_in_doubt(reply, numbers):
    assert read(reply, COUNTS, numbers) == "B?E?C?"


def test_a_list_without_numbers_may_hold_written_answers_and_blanks():
    pasted = read_with_doubts("B\n?\n2.5", {1: PLATE, 2: PLATE, 3: WRITTEN})

    assert (pasted.answers, list(pasted.doubts)) == ({1: 1, 3: "2.5"}, [1, 3])


@pytest.mark.parametrize("reply", ["B\nE", "B\nE\nC\nA", "B, E, C, A", "OK\nB\nE"])
def test_a_list_without_numbers_that_does_not_fit_is_unread(reply):
    pasted = read_with_doubts(reply, dict.fromkeys([1, 2, 3], PLATE))

    assert not pasted.answers
    assert "not of 3 answers" in str(pasted.remarks[0])


def test_copied_options_are_no_list_of_answers():
    assert read("Which of these?\nA. iron\nB. copper\nC. tin", METALS) == "..."


def test_numbers_from_outside_the_batch_are_remarked_on():
    pasted = read_with_doubts("1. B\n2. C\n3. A", dict.fromkeys([4, 5, 6], PLATE))

    assert not pasted.answers
    assert "item 1, which is not in this batch" in str(pasted.remarks[0])


def test_the_archive_cuts_thinking_apart_from_what_was_said():
    reply = "<think>\nItem 1: odd\nItem 2: even\n</think>\nItem 1: B [cite: 1]\nItem 2: C"

    assert item_blocks(reply, [1, 2]) == {1: ["odd", "B [cite: 1]"], 2: ["even\n</think>", "C"]}


@pytest.mark.parametrize(
    "piece", ["Item {} grew\n", "{}. B\n", "Item {}\nAnswer: B\n", "Row {}: x\n1. y\n", "B\n"]
)
def test_work_grows_no_faster_than_the_reply(piece):
    def calls(lines):
        reply = "".join(piece.format(n % 40 + 1) for n in range(lines))
        made, earlier = [], sys.getprofile()
        sys.setprofile(lambda *_: made.append(None))
        try:
            read_with_doubts(reply, dict.fromkeys(range(1, 41), PLATE))
        finally:
            sys.setprofile(earlier)
        return len(made)

    calls(40)  # compiles the patterns
    assert calls(320) < 4.5 * calls(80)
