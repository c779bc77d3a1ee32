"""The common formats are checked against LibreOffice in tests/site/authoring/importing."""

import random
from datetime import date

import pytest

from lacre.tables.shown.amounts import amount_shown, held
from lacre.tables.shown.number_formats import leaves_text, shown_day, shown_number


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.125, "0.00", "0.13"),
        (999.999, "#,##0.00", "1,000.00"),
        (1e40, "0", "1" + "0" * 40),
        (-5, "#,##0_);[Red](#,##0)", "(5)"),
        (0, '0;-0;"none"', "none"),
        (5, '0"%"', "5%"),
        (5, '"a;b "0', "a;b 5"),
        (3.5, "[$R$-416] 0.00", "R$ 3.50"),
        (0.99, "# ?/2", "1"),
        (12, "@", "12"),
    ],
)
def test_a_number_is_shown(value, code, text):
    assert shown_number(value, code, ".") == text


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (5, '[>3]"many";0'),
        (5, "[>3]0.0;0"),
        (-5, "0;[Red]0"),
        (5, ";;;"),
        (0, "#"),
        (5551234, "000-0000"),
        (2500, "0.0,"),
        (12345, "##0.0E+0"),
        (5, "[DBNum1]0"),
        (5, "[$-2000000]0"),
        (5, "0.0 x"),
        (0.06, "# ?/?"),
        (5, ""),
    ],
)
def test_a_format_that_is_not_certain_gives_nothing(value, code):
    assert shown_number(value, code, ".") is None


def test_a_format_may_add_to_a_text_or_hide_it():
    assert all(map(leaves_text, ["General", "@", "0.00", "0;-0;0;_(@_)", "d/m/yy;@"]))
    assert not any(map(leaves_text, ['@" kg"', ";;;", '0;0;0;"x"']))


def test_a_date_is_drawn_only_where_no_computer_shows_it_otherwise():
    day = date(1969, 7, 20)
    assert shown_day(day, r"dd\.mm\.yyyy;@") == "20.07.1969"
    assert [shown_day(day, it) for it in ("mm-dd-yy", "d-mmm", "d/m/yy h:mm")] == [None] * 3


def test_what_is_shown_reads_back_as_the_value_rounded():
    chance = random.Random(0)
    codes = ["0", "0.00", "#,##0.0", "0.0%", "0.00E+00", '"$"#,##0.00', "0.0##", "# ?/16"]
    for _ in range(1000):
        value = round(chance.uniform(-999, 999), chance.randrange(5))
        text = shown_number(value, chance.choice(codes), chance.choice(".,"))
        amount = amount_shown(text, held(value))
        assert amount.rounds(held(value))
        assert text.startswith("-") == (value < 0 and amount.size > 0)
