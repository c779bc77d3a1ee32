import pytest

from lacre.drawing.maths import UNITS, typeset
from lacre.drawing.spelling import spell


@pytest.mark.parametrize(
    ("source", "spelt"),
    [
        (r"5\,\AA", "5 Å"),
        (r"5\,\text{\AA}", "5 Å"),
        (r"3\,\text{\textmu m}", "3 μm"),
        (r"\begin{dcases}1&x\\2&y\end{dcases}", "{1 x; 2 y"),
        (r"\left(\begin{array}{cc|c}1&2&3\\4&5&6\end{array}\right)", "(1 2 | 3; 4 5 | 6)"),
        (r"\vec v + \dot x", "v\N{COMBINING RIGHT ARROW ABOVE} + x\N{COMBINING DOT ABOVE}"),
    ],
)
def test_the_notation_of_mathematics_and_physics_is_drawn_and_spelt(source, spelt):
    assert typeset(source).shapes
    assert spell(source) == spelt


@pytest.mark.parametrize(
    ("apart", "together", "ems"),
    [
        (r"\begin{matrix}1&2\end{matrix}", "12", 0.7),
        (r"a\bmod b", r"a\mathrm{mod}b", 0.4),
    ],
)
def test_what_is_apart_is_not_run_together(apart, together, ems):
    assert typeset(apart).width - typeset(together).width > ems * UNITS
