import pytest

from lacre.replies.reading import read_pasted
from lacre.replies.written import read_written
from tests.forms import NUMBER, TEXT, quantity, set_of
from tests.replies.items import item_with

METRES = quantity("m", 2)


@pytest.mark.parametrize(
    ("reply", "form", "expected"),
    [
        (r"So it is $\boxed{\frac{1}{2}}$.", NUMBER, r"\frac{1}{2}"),
        ("First \\boxed{3}.\nNo, wait: \\boxed{4}\nI hope that helps.", NUMBER, "4"),
        ("\\boxed{3}\nThat was a slip.\n**Final answer:** 4", NUMBER, "4"),
        ("Answer: 3\nChecking: \\boxed{4}", NUMBER, "4"),
        ("\\boxed{4}\nThe answer is found by adding.", NUMBER, "4"),
        ("Thus the answer is 0.5. This follows from above.", NUMBER, "0.5"),
        ("Respuesta:\n$$\n2\\pi\n$$", NUMBER, r"2\pi"),
        ("**Answer: 12**", NUMBER, "12"),
        (r"\boxed{\{1, 2\}}", set_of(NUMBER), r"\{1, 2\}"),
        (r"$x = \boxed{1}$ or $x = \boxed{2}$", set_of(NUMBER), "1; 2"),
        (r"It travels $\boxed{3.2}$ km.", METRES, "3.2 km"),
        (r"\boxed{3.2} as we wanted.", METRES, "3.2"),
        ("<think>\\boxed{3}</think>7/2", NUMBER, "7/2"),
        ("Tuesday", TEXT, "Tuesday"),
        ("<think>It is \\boxed{3}", NUMBER, None),
        (r"\boxed{\frac{1}{2}", NUMBER, None),
        ("I cannot solve this.", NUMBER, None),
        ("I am sorry, but I cannot tell.", TEXT, None),
        ("Adding gives 3\nand then 4", NUMBER, None),
        ("\\boxed{%s}" % ("9" * 5000), NUMBER, None),
        ("\\boxed{" * 20_000, NUMBER, None),
    ],
    ids=lambda value: str(value)[:25],
)
def test_the_final_answer_is_taken_as_written(reply, form, expected):
    assert read_written(reply, form) == expected


@pytest.mark.parametrize(
    "reply",
    [
        "1. B\n2. \\boxed{1/2}\n3. 4 km\n\nGood luck!",
        "| Item | Answer |\n|---|---|\n| 1 | B |\n| 2 | 1/2 |\n| 3 | 4 km |",
        "Q1 — B\nQ2 — 1/2\nQ3 — 4 km",
        "1. B\n2. Solve\n4 - 8x = 0\n\n\\boxed{1/2}\n3.\n4 km\n\nGood luck!",
        "Item 2: 7\nItem 3: 4 km\n\nCorrection: item 2 should be 1/2, not 7.",
        "Item 2\nAnswer: 7\nItem 3\nAnswer: 3 km\n\nFinal answers:\n2. 1/2\n3. 4 km",
        "### Item 1\nAnswer: B\n**Item 2**\n1. Halve it.\n2. Done.\nAnswer: 1/2\n"
        "Ítem 3: \\boxed{4 km}",
    ],
)
def test_a_pasted_reply_is_read_item_by_item(reply):
    items = {2: item_with(form=NUMBER), 3: item_with(form=METRES), 4: item_with(form=NUMBER)}

    assert read_pasted(reply, items) == {2: "1/2", 3: "4 km"}


def test_a_declared_entry_is_kept_even_if_it_cannot_be_understood():
    items = dict.fromkeys([1, 2, 3], item_with(form=NUMBER))

    assert read_pasted("1. \\boxed{y}\n2. Answer: z\n3. w", items) == {1: "y", 2: "z"}
