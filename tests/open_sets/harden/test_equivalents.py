import pytest
from hypothesis import given
from hypothesis import strategies as st

from lacre.open_sets.harden.equivalents import are_equivalent

SAME = [
    ("Paris", "  paris. "), ("the left ventricle", "Left  Ventricle"), ("Perú", "PERU"),
    ("1/2", "0.5"), ("1/2", "50%"), ("0,5", "50 por ciento"), ("½", ".50"), ("one half", "0.5"),
    (r"$\frac{1}{2}$", "0.5"), (r"\(\dfrac12\)", r"50\%"), ("1 1/2", "1.5"), ("1½", "3/2"),
    (r"-\frac{1}{4}", "−0.25"), ("1/3", "0.333"), ("1,500", "1500"), ("$1,500.00", "1 500 dollars"),
    ("1.500,5", "1500.5"), ("3e8 m/s", r"3 \times 10^{8} m/s"), ("10³", "1000"), ("three", "3"),
    ("4.9 m/s²", "4.90 m/s^2"), ("4.9 m/s²", r"$4.9\,\mathrm{m\,s^{-2}}$"), ("4.9 m/s²", "4.9"),
    ("4.9 m/s²", "4.9 meters per second squared"),
    ("4.9 m/s²", "4,9 metros por segundo al cuadrado"),
    ("4.9 m/s²", "490 cm/s2"), ("4.9 m/s²", "4.9 M/S^2"), ("4.9 m/s²", "a = 4.9 m/s²"),
    ("30°", r"30^\circ"), ("30°", "30 degrees"), ("20 °C", "20 degrees Celsius"),
    ("5 kΩ", "5000 ohms"), ("2 h", "120 minutes"), ("5 kg", "5 Kilograms"), ("2π", r"$2\pi$"),
    (r"\text{Mitosis}", "**mitosis**"), ("x^2 + 1", "$x^{2}+1$"), ("H₂O", "$H_2O$"),
    (r"\sqrt{2}", "√2"), (r"\frac{x+1}{2}", "(x+1)/2"),
]  # fmt: skip
DIFFERENT = [
    ("4.9 m/s²", "9.8 m/s²"), ("4.9 m/s²", "4.9 m/s"), ("4.9", "-4.9"), ("4.9", "49"),
    ("5 mW", "5 MW"), ("10²", "102"), ("1/2", "5%"), ("1/3", "0.3"), ("4.9", "4.91"),
    ("0.500", "500"), ("1, 2", "12"), ("1,2,3", "1,23"), ("x+1", "x-1"), ("x = 1", "x ≠ 1"),
    ("A and B", "A and C"), ("año", "ano"), ("2π", "2"), ("2x", "2"), ("20 °C", "20 °F"),
    ("I, III, II", "I, II, III"),
    ("1/0", "2/0"), ("x = 2", "y = 2"), ("2 increases", "2 decreases"), ("5 m", "5 cm"),
]  # fmt: skip


@pytest.mark.parametrize(("one", "other"), SAME)
def test_two_spellings_of_one_thing_are_equivalent(one, other):
    assert are_equivalent(one, other)
    assert are_equivalent(other, one)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_things_are_not(one, other):
    assert not are_equivalent(one, other)


@given(st.text("0123456789.,/ ^-e%ms{}\\frac²½", max_size=30) | st.text(max_size=30))
def test_any_text_is_equivalent_to_itself_with_spaces_around_it(text):
    assert are_equivalent(text, f" {text}  ")
