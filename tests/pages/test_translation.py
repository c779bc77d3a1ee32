import io
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from lacre.errors import InputError
from lacre.pages.display import clock, duration, percent
from lacre.pages.templating import make_environment
from lacre.pages.translation import LOCALE, catalogue, explain, negotiate, speaking
from lacre.terms import Language
from tests.pages.wordings import untranslated, used_wordings


def places(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name}


def test_every_wording_has_its_spanish():
    assert untranslated() == {}


def test_no_translation_is_left_over():
    assert set(catalogue(Language.SPANISH)) - set(used_wordings()) == {""}


def test_no_wording_has_two_translations():
    spanish = catalogue(Language.SPANISH)
    messages = [
        message
        for path in (LOCALE / "es").glob("*.po")
        for message in read_po(io.BytesIO(path.read_bytes()))
        if message.id and isinstance(message.id, str)
    ]

    assert [message.id for message in messages if message.string != spanish[message.id]] == []


def test_translations_keep_their_places():
    spanish = catalogue(Language.SPANISH)

    assert [text for text in spanish if text and places(text) != places(spanish[text])] == []


@pytest.mark.parametrize(
    ("chosen", "header", "expected"),
    [
        (None, "es-MX,es;q=0.9,en;q=0.8", "es"),
        (None, "ca, es;q=0.8", "es"),
        (None, "fr", "en"),
        (None, "en;q=0.1, es;q=0.9", "es"),
        (None, "ES-ar ; q=0.5, en;q=0.4", "es"),
        (None, "fr, es;q=0", "en"),
        (None, "en;q=0, *", "es"),
        (None, "en;q=0, es;q=0", "en"),
        (None, "es;q=high", "en"),
        (None, "", "en"),
        ("es-MX", "en", "es"),
        ("en", "es", "en"),
        ("xx", "es", "es"),
    ],
)
def test_a_choice_comes_before_the_browsers_language(chosen, header, expected):
    assert negotiate(chosen, header) == expected


def test_an_error_is_explained_in_spanish_with_its_values_untouched():
    error = InputError("Wrong passphrase for {file}.", file="{odd}.age")

    with speaking("es"):
        assert explain(error) == "Frase de paso incorrecta para {odd}.age."


def test_values_in_a_translation_stay_text():
    template = make_environment().from_string("{{ _('Hello {name}', name=name) }}")

    assert template.render(name="<b>") == "Hello &lt;b&gt;"


def test_figures_follow_the_language():
    with speaking("es"):
        assert percent(16.66) == "16,7\N{NO-BREAK SPACE}%"
    assert percent(16.66) == "16.7%"
    assert [clock(65), clock(3725)] == ["1:05", "1:02:05"]
    assert duration(5400).split() == ["1", "h", "30", "min"]


def test_a_fixed_term_follows_each_reader_and_not_the_first():
    template = make_environment().from_string("{{ 'practice'|term|capitalize }}")

    with speaking("es"):
        assert template.render() == "Práctica"
    assert template.render() == "Practice"
