import pytest
from hypothesis import given
from hypothesis import strategies as st

from lacre.items.item import Item, Option
from lacre.pages.templating import make_environment
from lacre.pages.titles import item_differences, item_excerpt, item_title
from tests.pages.test_prose import HOSTILE, tags_in

PASSAGE = "Read the passage with care, and then answer the question that follows it. " * 3


def item(name, text, *options):
    offered = tuple(Option(text=option) for option in options or ("", ""))
    return Item(id=name * 32, origin="written", text=text, options=offered)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("**Find** the `x`\nthat costs $5 or $6.", "Find the x that costs $5 or $6."),
        (r"Is $\frac{x^2+1}{3} \le -\sqrt{2}$?", "Is (x² + 1)/3 ≤ −√2?"),
        (r"Add \(2\frac{1}{2}\) to $10^{-6}$ at $30^\circ$", "Add 2 1/2 to 10⁻⁶ at 30°"),
        (r"$\frac{1}{2x}$, $e^{ab}$ and $\mathrm{H_2O}$", "1/(2x), e^(ab) and H₂O"),
        (r"$\left(\frac{1}{2}\right)^3 \sin x$", "(1/2)³ sin x"),
        (r"Invert$$\begin{pmatrix}1&2\\3&4\end{pmatrix}$$now", "Invert (1 2; 3 4) now"),
        ("Sum:\n\n| a | b |\n|---|---|\n| 1 | 2 |", "Sum: a b 1 2"),
        (r"Why $\nosuch{x}$?", "Why (formula)?"),
        ("<image 1> What is it?", "What is it?"),
        ("<image 1>", "An item in images"),
        ("", "An item in images"),
        ("$" + "x+" * 80 + "1$", "A long formula"),
    ],
)
def test_a_title_is_plain_text(text, title):
    assert item_title(text) == title


def test_a_long_text_keeps_its_opening_and_its_question():
    title = item_title(PASSAGE + "Who left first?")

    assert title.startswith("Read the passage") and title.endswith("Who left first?")
    assert len(title) <= 90


@pytest.mark.parametrize("length", range(20, 70, 7))
def test_a_formula_is_whole_or_absent(length):
    title = item_title("Take $a + b + c = 12$ and then " * 9, length)

    assert "+" not in title.replace("a + b + c = 12", "")


def test_an_excerpt_draws_its_formulas_in_any_template():
    template = make_environment().from_string("{{ item_excerpt(text, length=30) }}")

    html = template.render(text="1 < 2 and $$x^2$$")

    assert html.startswith('<span class="excerpt">1 &lt; 2 and <svg class="maths"')


@given(st.lists(st.sampled_from(HOSTILE), max_size=10).map("".join))
def test_text_can_add_no_tag_to_an_excerpt(text):
    assert {tag for tag, _ in tags_in(item_excerpt(text))} <= {"span", "svg", "path", "rect"}


def test_items_that_share_a_title_are_told_apart():
    items = [
        item("a", f"{PASSAGE}Ann is 12. {PASSAGE}"),
        item("b", f"{PASSAGE}Ann is 13. {PASSAGE}"),
        item("c", "Which is odd?", "cat", "oak"),
        item("d", "Which is odd?", "red", "two"),
        item("e", ""),
        item("f", ""),
        item("0", "Alone"),
    ]

    told = {name[0]: words for name, words in item_differences(items).items()}

    assert "Ann is 12." in told.pop("a") and "Ann is 13." in told.pop("b")
    assert told == {
        "c": "…odd? · cat · oak",
        "d": "…odd? · red · two",
        "e": "ref. eeeeeeee",
        "f": "ref. ffffffff",
    }
