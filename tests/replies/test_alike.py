"""The same words give the same answer, whether they came by API or were pasted from a chat."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lacre.replies.reading import read_pasted
from lacre.runner.prompts import pose
from lacre.runner.provider import Reply, Stop
from lacre.runner.results import read_reply
from lacre.terms import Labels, Language
from tests.forms import NUMBER, TEXT, expression, quantity
from tests.replies.items import item_with

METALS = item_with("iron", "copper", "tin", "lead")
PLATE = item_with(*[""] * 6, labels=Labels.NUMBERS)
COUNT = item_with(form=NUMBER)
FORMULA = item_with(form=expression("x"))
LENGTH = item_with(form=quantity("m", 2))
WORD = item_with(form=TEXT)


def by_api(reply, item):
    return read_reply(pose(item, "", Language.ENGLISH), Reply(text=reply, stop=Stop.FINISHED))[1]


def by_chat(reply, item, heading="Item {}\n"):
    """As the third of four items, whose other answers it must leave as they are."""
    blocks = ["Answer: B", r"\boxed{70}", reply, "Answer: D"]
    pasted = "\n\n".join(heading.format(n) + block for n, block in enumerate(blocks, 1))

    read = read_pasted(pasted, {1: METALS, 2: COUNT, 3: item, 4: METALS})

    assert [read.get(number) for number in (1, 2, 4)] == [1, "70", 3]
    return read.get(3)


@pytest.mark.parametrize(
    ("reply", "item", "expected"),
    [
        ("Answer: tin", METALS, 2),
        ("It melts at 232 degrees.\n\nC. tin", METALS, 2),
        ("Iron rusts. Therefore, the sample must be tin.", METALS, 2),
        ("We see **copper** here.", METALS, 1),
        ("<answer>C</answer>", METALS, 2),
        ("[THINK]\nItem 1: A\n[/THINK]C", METALS, 2),
        ("The answer is A? Check:\n1. It is soft.\n2. It melts.\nAnswer: C", METALS, 2),
        ("1. It is soft.\n2. The answer is C.", METALS, 2),
        ("It is soft.\nSummary\nIt melts early.\nAnswer: C", METALS, 2),
        ("Heat flows.\nQ1 = 5 J\nAnswer: C", METALS, 2),
        ("B... actually D", METALS, None),
        ("B, since it is red", METALS, 1),
        ("It is red → B", METALS, 1),
        ("The dots add up.\n\nOption 5", PLATE, 4),
        ("It is soft.\n\n2. tin", item_with("iron", "tin", labels=Labels.NUMBERS), 1),
        ("Answer: C\n\nSquare | Dots\n-|-\n1 | 5\n3 | 2", METALS, 2),
        ("It grows.\n\nWeek | Grams\n-|-\n2 | 200\n3 | 300", COUNT, None),
        ("It adds up.\n2. 13 + 7\n3. 20 / 2", COUNT, None),
        ("-5", COUNT, "-5"),
        ("2.5", COUNT, "2.5"),
        ("Halve it.\nQ1 = 5\n\\boxed{4}", COUNT, "4"),
        ("(x+1)*2", FORMULA, "(x+1)*2"),
        ("Answer: |x| + 1", FORMULA, "|x| + 1"),
        ("x²", FORMULA, "x²"),
        ("1. Halve it.\n2. So \\boxed{4} km", LENGTH, "4 km"),
        ("Tuesday", WORD, "Tuesday"),
    ],
)
@pytest.mark.parametrize("heading", ["Item {}\n", "**Ítem {}:** ", "### Puzzle {}\n"])
def test_a_reply_is_read_alike(reply, item, expected, heading):
    assert (by_api(reply, item), by_chat(reply, item, heading)) == (expected, expected)


WORKING = [
    "",
    "Let me look at it.",
    "The first one is too heavy.",
    "1. Weigh it.\n2. Heat it.\n3. Wait.",
    "1. **Rows:** two dots\n   - then three\n2. **Columns:** one more",
    "A. iron rusts\nB. copper is red",
    "| Row | Dots |\n|-|-|\n| 1 | 6 |\n| 2 | 6 |",
    "x | y\n--|--\n1 | 0\n2 | 1\n3 | 4",
    "Summary",
    "Q1 = 5",
    "$$\n|x| = 2\n$$",
    "<think>Item 1: C\nAnswer: A</think>",
    "<reasoning>\\boxed{9}</reasoning>",
]
ENDINGS = [
    "{}",
    "**{}**",
    "({})",
    "Answer: {}",
    "**Final answer:** {}",
    "Respuesta:\n{}",
    "So the answer is {}.",
    "Therefore, it must be {}.",
    "$\\boxed{{{}}}$",
    "<answer>{}</answer>",
    "Option {} is correct.",
    "It turns → {}",
    "{} or D",
    "I cannot tell whether it is {}.",
]
VALUES = ["B", "c", "K", "tin", "2", "-5", "2.5", "1/2", "2*x", "x²", "4 km", "Tuesday"]
ANSWERS = st.builds(str.format, st.sampled_from(ENDINGS), st.sampled_from(VALUES))


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(WORKING), max_size=3),
    st.lists(ANSWERS, max_size=2),
    st.sampled_from(["", "I hope that helps!", "Why:\n1. It is soft.\n2. It is grey."]),
    st.sampled_from(["\n", "\n\n", "\r\n"]),
    st.sampled_from([METALS, PLATE, COUNT, FORMULA, LENGTH, WORD]),
    st.sampled_from(["Item {}\n", "## Question {}\n\n", "**Ítem {}**\n"]),
)
def test_any_reply_about_one_item_is_read_alike(working, answers, parting, gap, item, heading):
    reply = gap.join([*working, *answers, parting])

    assert by_chat(reply, item, heading) == by_api(reply, item)


@pytest.mark.parametrize("name", ["english", "spanish", "reported"])
def test_real_replies_are_read_alike(shared_data, name):
    with (shared_data / "extraction" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        cases = [(case["response"], item_with(*case["options"])) for case in map(json.loads, lines)]

    differing = [reply for reply, item in cases if by_chat(reply, item) != by_api(reply, item)]

    # A reply that heads itself with another item's number is, in a chat, about that item.
    assert [reply for reply in differing if not reply.startswith("**Question 12:")] == []
