import pytest
from hypothesis import given
from hypothesis import strategies as st

from lacre.open_sets.harden.sameness import same_option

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
    ("sqrt(4)", "2"), ("2^3", "8"), (r"\sqrt{8} cm", "20√2 mm"), ("(x+1)^2", "y = x^2 + 2x + 1"),
    ("5000 cc", "5 liters"), ("0 °C", "273.15 K"), ("1 + i", "i + 1"), ("5 KW", "5000 w"),
    (r"\$1{,}500", "1500"), ("about seven", "7"), ("5 kg of salt", "5000 g of salt"),
    ("2 sq m", "2 m²"), ("3 N-m", "3 J"), ("1 pie", "12 pulgadas"), ("5 apples", "5"),
]  # fmt: skip
DIFFERENT = [
    ("4.9 m/s²", "9.8 m/s²"), ("4.9 m/s²", "4.9 m/s"), ("4.9", "-4.9"), ("4.9", "49"),
    ("5 mW", "5 MW"), ("10²", "102"), ("1/2", "5%"), ("1/3", "0.3"), ("4.9", "4.91"),
    ("0.500", "500"), ("1, 2", "12"), ("1,2,3", "1,23"), ("x+1", "x-1"), ("x = 1", "x ≠ 1"),
    ("A and B", "A and C"), ("año", "ano"), ("2π", "2"), ("2x", "2"), ("20 °C", "20 °F"),
    ("I, III, II", "I, II, III"),
    ("1/0", "2/0"), ("x = 2", "y = 2"), ("2 increases", "2 decreases"), ("5 m", "5 cm"),
    ("1-2", "2-3"), ("10-20 years", "20-30 years"), ("5%-10%", "5"), ("IV, V", "VI, V"),
    ("(0, 1)", "[0, 1]"), ("1 + 2x", "3x"), (r"\sin \pi x", r"\sin 2\pi x"), ("2r", "2"),
    ("left/right", "right/left"), ("2x^2", "2x^3"), ("1 in 4", "1"), (r"\frac{a+1}{b}", "a+1/b"),
    ("(1 m, 2)", "(1 km, 2)"), ("5 kg of salt", "5 kg of sand"),
]  # fmt: skip


@pytest.mark.parametrize(("one", "other"), SAME)
def test_two_spellings_of_one_thing_are_the_same(one, other):
    assert same_option(one, other)
    assert same_option(other, one)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_things_are_not(one, other):
    assert not same_option(one, other)


@pytest.mark.parametrize(
    "option",
    [
        "9^9^9^9", "100000! + 99999!", "1e999999999", "x^x^x^x^x^x", "(" * 110, "1" * 300_000,
        "gamma(x/7)+gamma(x/9)+gamma(x/11)", "5 " + "mm " * 38, "5 " + "abc" * 39 + "!",
        r"\frac{" * 50_000, "\ud800 + 1", "5 m^99", "0.0 m", "1." + "0" * 100 + "1",
    ],
    ids=lambda option: ascii(option[:12]),
)  # fmt: skip
def test_what_is_too_much_to_work_out_is_compared_as_words(option):
    assert same_option(option, f" {option}")
    assert not same_option(option, "7")


@given(st.text("0123456789.,/ ^-e%ms{}\\frac²½", max_size=30) | st.text(max_size=30))
def test_any_text_is_the_same_as_itself_with_spaces_around_it(text):
    assert same_option(text, f" {text}  ")
