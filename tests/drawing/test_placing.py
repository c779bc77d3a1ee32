import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lacre.pages.templating import make_environment
from tests.drawing.items import coloured, written

PAGE = make_environment().from_string("""
{% from "item.html" import question, option %}
{% macro address(number) %}/{{ number }}{% endmacro %}
{{ question(item, address) }}
{% for offered in item.options if offered.text != "-" %}
| {{ option(item, loop.index0, address, address) }}
{% endfor %}
""")


def seen(text, plates=1, options=("-", "-")):
    """What an entrant reads, with [1] for the first plate."""
    html = PAGE.render(item=written(text, options, [coloured("red")] * plates))
    pictured = re.sub(r'<img[^>]* src="/(\d)"[^>]*>', r" [\1] ", html)
    return " ".join(re.sub(r"<[^>]*>", " ", pictured).split())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<image 1> What is it?", "[1] What is it?"),
        ("<image 1> what is it?", "[1] what is it?"),
        ("Look: <image 1>. 12 are red.", "Look: [1] 12 are red."),
        ("Look: <image 1> .5 are red.", "Look: [1] .5 are red."),
        ("Count the cubes <image 1>", "Count the cubes [1]"),
        ("¿Qué falta? <image 1> Elige una.", "¿Qué falta? [1] Elige una."),
        ("In the figure <image 1>, find x.", "In the figure, find x. [1]"),
        ("<image 1> shows a lever. Why?", "The image shows a lever. Why? [1]"),
        ("What is in <image 1>? <image 1>", "What is in the image? [1]"),
        ("What is in this <image 1>?", "What is in this image? [1]"),
        (
            "Take the old lever <image 1>, and pull.",
            "Take the old lever (see the image), and pull. [1]",
        ),
        ("The lever (<image 1>) turns.", "The lever (see the image) turns. [1]"),
        ("¿Cuántos cubos hay en <image 1>?", "¿Cuántos cubos hay en la imagen? [1]"),
    ],
)
def test_an_only_plate_is_never_numbered(text, shown):
    assert seen(text) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<image 1> <image 2> Which is older?", "[1] [2] Which is older?"),
        ("Before: <image 1> After: <image 2>", "Before: [1] After: [2]"),
        (
            "Compare <image 2> with <image 1>",
            "Compare image 2 with image 1 [2] Image 2 [1] Image 1",
        ),
        ("<image 1> <image 2> Why? <image 1>", "[1] Image 1 [2] Why? (image 1)"),
        (
            "<image 1><image 2>\n\nGira la figura <image 2>.",
            "[1] [2] Imagen 2 Gira la figura (imagen 2).",
        ),
    ],
)
def test_among_several_a_plate_is_named_only_if_a_sentence_speaks_of_it(text, shown):
    assert seen(text, plates=2) == shown


def test_a_plate_that_an_option_names_is_captioned_in_the_question():
    shown = seen("<image 1> <image 2> Which?", 2, ["Half of <image 1>", "<image 2>"])

    assert shown == "[1] Image 1 [2] Which? | Half of image 1 | [2]"


PIECES = [
    "<image 1>",
    "<image 2>",
    "Qq",
    "qq",
    " the ",
    " figure ",
    " ",
    ". ",
    "(",
    ")",
    "\n",
    "\n\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.integers(1, 2))
def test_no_word_and_no_plate_is_lost(text, plates):
    shown = seen(text, plates)

    assert re.findall("[Qq]q|figure", shown) == re.findall("[Qq]q|figure", text)
    assert all(f"[{number}]" in shown for number in range(1, plates + 1))
