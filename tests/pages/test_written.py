import re

import pytest

from lacre.answers.forms import Form, Kind
from lacre.pages.written import understood_html

NUMBER, TEXT = Form(kind=Kind.NUMBER), Form(kind=Kind.TEXT)
METRES = Form(kind=Kind.QUANTITY, unit="m", figures=4)


@pytest.mark.parametrize(
    ("text", "form", "plain", "is_remarked"),
    [
        ("1.500", NUMBER, "1.5", True),
        ("1.500", METRES, "1.500 m", True),
        ("1.500.000", NUMBER, "1500000", False),
        ("0.500", NUMBER, "0.500", False),
        ("1.500", TEXT, "1.500", False),
        ("Paris, Texas; Rome", Form(kind=Kind.SET, parts=(TEXT,)), "{paris, texas; rome}", False),
    ],
)
def test_an_answer_as_understood_has_one_reading(text, form, plain, is_remarked):
    html = understood_html(text, form)
    assert re.findall("<code>(.*)</code>", html) == [plain]
    assert ("For thousands, write 1500." in html) == is_remarked


def test_a_spanish_decimal_comma_draws_no_remark_about_a_point():
    html = understood_html("1,500", NUMBER, "es")
    assert (re.findall("<code>(.*)</code>", html), "thousands" in html) == (["1.5"], False)
