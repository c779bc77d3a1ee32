import pytest
from hypothesis import given
from hypothesis import strategies as st

from lacre.replies.blocks import item_blocks
from lacre.replies.reading import read_pasted, read_with_doubts
from lacre.terms import Labels
from tests.replies.items import item_with


def labelled(labels):
    return item_with(
        *[""] * len(labels), labels=Labels.NUMBERS if labels.isdigit() else Labels.LETTERS
    )


def read(reply, labels="ABCDEF", items=6):
    """One character per item, with a dot for each that was not read."""
    chosen = read_pasted(reply, dict.fromkeys(range(1, items + 1), labelled(labels)))
    return "".join(labels[chosen[n]] if n in chosen else "." for n in range(1, items + 1))


# {0} to {3} are the labels chosen for items 1 to 4.
LAYOUTS = [
    "1. {0}\n2. {1}\n3. {2}\n4. {3}",
    "Here you go:\r\n\r\n1) {0}\r\n2) {1}\r\n3) {2}\r\n4) {3}\r\n\r\nA pleasure!",
    "1. {0} 2. {1} 3. {2} 4. {3}",
    "Answers: 1-{0}, 2-{1}, 3-{2} and 4-{3}.",
    "- **1.** {0}\n- **2:** **{1}**\n- 3 → `{2}`\n- Q4 = ({3})",
    "1.\t{0}\n2.\t{1}\n3\t{2}\n4\t{3}",
    '```json\n{{\n  "1": "{0}",\n  "2": "{1}",\n  "3": "{2}",\n  "4": "{3}"\n}}\n```',
    "1. {0} (rotation)\n2. {1} — 3 dots\n3. Option {2}, since it turns\n4. $\\boxed{{{3}}}$",
    "| Item | Answer |\n|---|:-:|\n| 1 | {0} |\n| 2 | **{1}** |\n| 3 | {2} |\n| 4 | {3} |",
    "| # | Rule | Answer | Confidence |\n|-|-|-|-|\n|1|A turn|{0}|5|\n|2|x|{1}|5|\n|3|y|{2}|1|\n"
    "|4|z|{3}|2|",
    "| Item | 1 | 2 | 3 | 4 |\n|-|-|-|-|-|\n| Answer | {0} | {1} | {2} | {3} |",
    "1\t2\t3\t4\n{0}\t{1}\t{2}\t{3}",
    "Ítem\tRespuesta\tÍtem\tRespuesta\n1\t{0}\t3\t{2}\n2\t{1}\t4\t{3}",
    "| 1. {0} | 3. {2} |\n| 2. {1} | 4. {3} |",
    "Item 1: it turns. Answer: {0}. Item 2: it grows. Answer: {1}. Item 3: {2}. Item 4: {3}",
    "### Item 1\nA square turns.\n\n1. Look at rows\n2. Look at columns\n\n**Answer: {0}**\n\n"
    "### Item 2\nItem 1 had this rule too.\nAnswer: {1}\n### Item 3\n{2}\n"
    "### Item 4\n| Row | Dots |\n|-|-|\n| 1 | 6 |\n| 2 | 6 |\nSo the answer is {3}.",
    "1. **Rotation.** It turns.\n   Answer: {0}\n2. A dot is added.\n   1. Rows\n   2. Columns\n"
    "   Answer: {1}\n3. 4 dots remain. Answer: {2}\n4. Answer: {3}",
    "**Ítem 1:** la figura gira. Respuesta: {0}\nPregunta 2: la respuesta correcta es la {1}.\n"
    "Lámina 3 - opción {2}\nEl ítem 4 es la {3}.",
    "<think>1. F\n2. 6\n5. A</think>\n1. {0}\n2. {1}\n3. {2}\n4. {3}",
    "Item 1: it turns.\nItem 2: hard.\nItem 4: unsure.\n\n1. {0}\n2. {1}\n3. {2}\n4. {3}",
    "Item 1: counts by row\n1. 6\n2. 6\n3. 6\n5. 6\nAnswer: {0}\nItem 2: {1}\nItem 3: {2}\n"
    "Item 4: {3}",
    "1. {0}\n2. {1}\n3. {0}\n4. {3}\n\nCorrection: item 3 should be {2}, not {0}.",
    "1. {0}\n2. {1}\n3. {0}\n4. {3}\nActually, 3 should be {2}.",
    "1. {0}\n2. {1}\n3. {0}\n4. {3}\nI'd change my answer for question 3 from {0} to {2}.",
    "1. {0}\n2. {1}\n3. {0}\n4. {3}\n\nCorrección: la 3 es la {2}.",
    "Sure! 1. {0}, 2. {1}, 3. {0}, 4. {3}\nSorry, 3 is {2}.",
    "1. It turns → **option {0}**\n2. Dots add up. Option {1}\n3. {2}\n4. {3}",
    "1.\tIt turns.\nAnswer: {0}\n2.\t{1}\n3. It grows.\n   1. Rows\n   2. Columns\n   3. Both\n"
    "   Answer: {2}\n4. It shrinks.\nAnswer: {3}",
    "Page 1\nQ1: {0}\nQ2: {1}\nPage 2\nQ3: {2}\nQ4: {3}",
    "1. {3}\n2. {3}\n\nFinal answers:\n1. {0}\n2. {1}\n3. {2}\n4. {3}",
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("labels", "chosen"), [("ABCDEF", "BADE"), ("123456", "2345")])
def test_layouts_are_read_with_either_kind_of_label(layout, labels, chosen):
    assert read(layout.format(*chosen), labels) == f"{chosen}.."


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("1B 2c 3D", "BCD..."),
        ("1. B, 2. ?, 3. C", "B.C..."),
        ("1. B or C\n2. B/C\n3. B, C\n4. D?\n5. not A\n6. maybe E", "......"),
        ("1. A circle is added\n2. I cannot see it\n3. G\n9. A", "......"),
        ("1. B\n2. C\nCorrection: I misread item 2, and I am no longer sure.", "B....."),
        ("Item 1: B\n1. Look at the rows\n2. Look at the columns\nAnswer: B", "B....."),
        ("Item 2: A\nItem 3: it turns.\nAs in item 2, the answer is D.", ".AD..."),
        ("Item 1: Answer: B\nWait, that breaks row 2. Final answer: C", "C....."),
        ("1. B\n\nIf you like, I can say why the answer is C for another.", "B....."),
        ("| Item | Options ruled out | Answer |\n| 1 | A | B |\n| 2 | C | unsure |", "B....."),
        ("| 1 | A | B |\n| 2 | C | D |", "......"),
        ("1. B... actually D\n2. A, no wait, C\n3. B (or C)\n4. A → B → C", "......"),
        ("Item 1: it turns. Answer: B\nItems 2-3: the same. Answer: D", "B....."),
        ("Item 1: B\nItem 2: C\n\nFor the third one, the answer is D.", "BC...."),
        ("Item 1: B\nItem 2: C\n\nOn second thought:\n1. D", "DC...."),
        ("Item 1: B\nItem 2: hard.\n\n1. D", "D....."),
        ("1. B\n2. C\n| Item | Answer |\n| 1 | not sure |\n| 2 | C |", ".C...."),
        ("Page 1\n1. It turns\nAnswer: B\n2. It grows\nAnswer: C", "BC...."),
        ("Item 1 is B because it turns\nItem 2 should be C, not D. Q3 is A.", "BCA..."),
        ("| 1 | turns | Answer: B |\n| 2 | grows | Answer: C |", "BC...."),
        ("Item 1: hard\nItem 2: hard\n1. Answer: B\n2. Answer: C", "BC...."),
        ("I cannot help with that.", "......"),
    ],
)
def test_unread_is_better_than_wrong(reply, expected):
    assert read(reply) == expected


@pytest.mark.parametrize(
    "reply",
    ["1. 4 dots", "1. 3, 4, 5 dots", "1. 2 or 3", "1. 2.5", "Items 1-4", "Row 1 should be 4"],
)
def test_not_every_number_is_a_label(reply):
    assert read(reply, "123456") == "......"


def test_working_that_looks_like_a_list_overrules_no_answer():
    assert read("Item 1: 5\nItem 2: 6\nThe dots go:\n1 → 2\nItem 3: 4\n1 → 2", "123456") == ".64..."


@given(st.lists(st.sampled_from("ABCDEF"), min_size=1, max_size=45), st.sampled_from("\n ;"))
def test_any_plain_list_is_read_whole(chosen, separator):
    reply = separator.join(f"{n}. {label}" for n, label in enumerate(chosen, 1))

    assert read(reply, items=len(chosen)) == "".join(chosen)


@given(st.lists(st.sampled_from([*"12AB|\t\n .:-()*", "Item ", "Answer: ", "Correction: "])))
def test_any_text_gives_only_real_items_and_options(pieces):
    chosen = read_pasted("".join(pieces), {1: labelled("AB"), 2: labelled("12")})

    assert set(chosen.items()) <= {(1, 0), (1, 1), (2, 0), (2, 1)}


def test_a_later_mention_of_an_options_text_overrules_no_label():
    reply = "Item 2: this is tin.\nItem 1: B\n\nItem 1 was much like iron."

    assert read_pasted(reply, dict.fromkeys([1, 2], item_with("iron", "copper", "tin"))) == {
        1: 1,
        2: 2,
    }


def test_a_long_line_of_bars_is_read_to_its_end():
    assert read("|" * 200_000 + " and so\n1. B") == "B....."


def test_all_that_stands_under_a_heading_is_kept_for_the_archive():
    first = "<think>Lobes?</think>\nAnswer: B\n1. x = 2\nFor the third one, who knows."

    blocks = item_blocks(f"Sure.\r\n**Item 1: Lobes**\r\n{first}\nItem 2: C\nItem 1: D", [1, 2])

    assert blocks == {1: [f"Lobes\n{first}", "D"], 2: ["C"]}


def test_an_item_with_two_answers_is_in_doubt():
    items = dict.fromkeys([1, 2], labelled("ABC"))

    pasted = read_with_doubts("Item 1: A\nItem 2: B\nItem 1: C\nItem 2: B", items)

    assert (pasted.answers, list(pasted.doubts)) == ({1: 2, 2: 1}, [1])
