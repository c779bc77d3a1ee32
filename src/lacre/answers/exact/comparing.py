"""Two answers compared without an item, so their kind is told from how they are written."""

from contextlib import suppress

from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.notation import unified
from lacre.answers.exact.open import choices, phrases
from lacre.answers.exact.open.comparison import Comparison
from lacre.answers.exact.open.keys import sketched
from lacre.answers.forms import Form, Kind
from lacre.errors import InputError
from lacre.terms import Language


def same_answer(a: str, b: str) -> bool:
    """Whether two exact answers, in plain text or LaTeX, seal alike.

    >>> same_answer("(x+1)^2", "x^2+2x+1"), same_answer("pi", "3.14159")
    (True, False)

    Letters are real variables, but for e and i. Raises InputError for an answer that is ambiguous
    ("1,500"), undefined, too large or not understood.
    """
    comparison = Comparison(None, False, Budget())
    verdict = comparison.alike(unified(a), unified(b))
    if not verdict and comparison.unworked:
        raise InputError("“{what}” cannot be worked out. Give its value.", what=comparison.unworked)
    return verdict


def answers_key(answer: str, key: str, language: Language | None = None) -> bool | None:
    """Whether it is the open key's value. None if either cannot be read, or a person must say.

    `language` is the answer's.
    """
    comparison = Comparison(language, True, Budget())
    with suppress(InputError):
        answer, key = (phrases.without_lead_in(unified(text)) for text in (answer, key))
        if not choices.is_choice(key):
            return comparison.alike(answer, key) or (False if comparison.is_sure else None)
        verdict = choices.chooses(answer, key)
        return (comparison.alike(answer, key) or None) if verdict is None else verdict
    return None


def form_of_key(key: str, language: Language | None = None) -> Form:
    """Raises InputError if the key cannot be read.

    The form is a sketch, for choosing what to look for in a reply. It is not held to an item's
    limits, and nothing is sealed with it.
    """
    comparison, text = Comparison(language, True, Budget()), phrases.without_lead_in(unified(key))
    if not comparison.alike(text, text):
        raise InputError("This cannot be worked out reliably. Write it more simply.")
    return Form(kind=Kind.TEXT) if choices.is_choice(text) else sketched(text, comparison)
