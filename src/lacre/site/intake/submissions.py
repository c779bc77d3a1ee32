"""What a reader makes of a request, in its short-lived process. It has no key and no database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from lacre.answers.forms import MAX_SEALED, Form, Kind
from lacre.answers.kinds import Answer, forms_of, written
from lacre.errors import InputError
from lacre.isolation import Result
from lacre.items.item import Item
from lacre.notes import Note
from lacre.pages.translation import speaking
from lacre.terms import Language


@dataclass(frozen=True)
class NewItem:
    """An item with its options already shuffled, and what else is known of it. None is secret."""

    item: Item
    spec: str = ""  # a composed matrix's figures
    identity: str = ""  # where the reader has worked it out
    formerly: tuple[str, ...] = ()  # its other `identities`, likewise
    place: str = ""  # in an imported file
    has_fixed_options: bool = False
    images_left_out: int = 0
    defaults: tuple[str, ...] = ()  # what was assumed of it, for want of its author's reply


@dataclass(frozen=True)
class Submission:
    """What a reader makes of a request: items, each with the canonical forms of its answer."""

    keyed: Sequence[tuple[NewItem, Sequence[bytes]]] = field(repr=False)
    notes: Sequence[Note] = ()


def key_forms(
    spellings: Sequence[Answer], form: Form | None, language: Language | None = None
) -> tuple[bytes, ...]:
    """All that is sealed of an answer: one spelling, or a text's several. Errors may quote them."""
    forms = (it for answer in spellings for it in forms_of(answer, form, language).sealed)
    if len(key := tuple(dict.fromkeys(forms))) > MAX_SEALED:
        raise InputError("A text may have {most} spellings at most.", most=MAX_SEALED)
    return key


def typed_key(
    answer: Answer, spellings: Sequence[str], form: Form | None, language: Language | None
) -> tuple[bytes, ...]:
    """`key_forms` for the item form. Only a text has further spellings, and none is quoted."""
    further = spellings if form and form.kind == Kind.TEXT else ()
    answers = [answer, *filter(None, map(written, further))]
    if len(answers) > MAX_SEALED:
        raise InputError("A text may have {most} spellings at most.", most=MAX_SEALED)
    forms = list(worked_out(answer, form, language))
    for number, spelling in enumerate(answers[1:], 1):
        try:
            forms += forms_of(spelling, form, language).sealed
        except InputError:
            raise InputError(
                "Other spelling {number} cannot be read. Write each as a short text on a line of "
                "its own.",
                number=number,
            ) from None
    return tuple(dict.fromkeys(forms))


def worked_out(
    answer: Answer, form: Form | None, language: Language | None = None
) -> tuple[bytes, ...]:
    with unquoted():
        return forms_of(answer, form, language).sealed


@contextmanager
def unquoted() -> Iterator[None]:
    """Its error never quotes the answer, as the grammar's own do."""
    try:
        yield
    except InputError:
        raise InputError(
            "The answer cannot be read. Write it again, and check how it is understood."
        ) from None


def check_readable(answer: Answer, form: Form, language: Language | None) -> None:
    worked_out(answer, form, language)


def in_language(language: str, job: Callable[[], Result]) -> Result:
    with speaking(language):
        return job()
