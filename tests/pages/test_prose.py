from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lacre.drawing.maths import typeset
from lacre.pages.prose import item_html, maths_faults

TAGS = "p br em strong code pre ul li span div table thead tbody tr th td img svg path rect ellipse"
ATTRIBUTES = "class role aria-label viewbox d x y width height cx cy rx ry fill stroke stroke-width"
HOSTILE = [
    *(
        "<script>alert(1)</script>",
        '<p style="x" onclick="y">',
        "[a](javascript:b)",
        "\n",
        "$",
        "`",
    ),
    *("![a](https://example.org/a.png)", "<https://example.org>", "\n|a|b|\n|:-:|-|\n", "\n- "),
    *(r'$\text{"><script>}$', r"$\color{url(#a)}x$", r"$\href{a}{b}$", r'$\color{"onload="a}x$'),
    *(r"$\text{</mtext><a/><mtext>}$", r"$\boxed{x}$", "**", "<image 1>"),
]


def tags_in(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


@given(st.lists(st.sampled_from(HOSTILE), max_size=10).map("".join))
def test_text_can_add_no_tag_style_script_or_address(text):
    for tag, attributes in tags_in(item_html(text)):
        assert tag in TAGS.split()
        assert set(attributes) <= set(ATTRIBUTES.split())
        assert "(" not in attributes.get("fill", "")


def test_emphasis_money_and_line_breaks():
    html = item_html("**$5** < *$6*\na*b*c")

    assert html == "<p><strong>$5</strong> &lt; <em>$6</em><br>a*b*c</p>"


def test_a_formula_is_the_outline_of_vision_images_named_by_its_source():
    html = item_html(r"$\frac{a}{b}<1$")

    assert typeset(r"\frac{a}{b}<1").shapes in html
    assert tags_in(html)[1][1]["aria-label"] == r"\frac{a}{b}<1"
    assert {attributes["fill"] for _, attributes in tags_in(html)[2:]} == {"currentColor"}


def test_a_mention_becomes_the_image_that_the_caller_names():
    html = item_html("See <image 1> or <image 2>.", {1: '/a?b="c'}.get)

    assert tags_in(html)[1] == ("img", {"class": "plate", "src": '/a?b="c', "alt": "Image 1"})
    assert html.startswith("<p>See the image or &lt;image 2&gt;.<img")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (r"\nosuch x", r"\nosuch is not supported"),
        (r"\begin{nosuch}a\end{nosuch}", "nosuch is not supported"),
        (r"\def\a{bb}\a", r"\def is not supported"),
        (r"\frac{a}", "not well-formed"),
        ("x^{2", "do not pair up"),
        ("x^中", "lacks “中”"),
        (r"\overbrace{\hspace{99999em}}", "too large"),
        (r"\left(" * 12 + "x" + r"\right)" * 12, "too deeply"),
    ],
)
def test_a_formula_that_cannot_be_drawn_is_named_and_shown_as_written(source, reason):
    text = rf"\({source}\)"

    [fault] = maths_faults(f"$y$ and {text}")

    assert fault.startswith(text[:20])
    assert reason in fault
    assert item_html(text) == f'<p><code class="undrawn">{text}</code></p>'


def test_ordinary_formulas_have_no_faults():
    text = r"""$\text{a<b \& 5\%}$ $5% x$ $\lim_{x\to0}\frac{\sin x}{x}$ $\mathbb{R}^n$
    $$\begin{aligned}a&=b\\c&=d\\\end{aligned}$$ $\begin{cases}1&x>0\\0&x\le0\end{cases}$
    $\binom{n}{k}\left(\frac{1}{1+\frac{1}{\sqrt{1+x^{2n}}}}\right)^2$ $\hat{x}\cdot\vec{v}$"""

    assert maths_faults(text) == []
    assert item_html(text).count("<svg") == 8


def test_the_maths_drawn_for_one_text_is_bounded():
    text = "$x+y$ " * 5000

    assert 300 < item_html(text).count("<svg") < 1000
    assert maths_faults(text) == ["$x+y$: the text has too much maths before it"]


def test_a_small_text_cannot_make_a_vast_table():
    text = ("|a" * 300 + "\n" + "|-" * 300 + "\n" + "|\n" * 200 + "\n") * 20

    assert len(item_html(text)) < 3 * len(text)


def test_size_commands_cannot_make_a_formula_illegible():
    assert typeset(r"\tiny x") == typeset("x")
