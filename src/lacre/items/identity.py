"""Knowing an item again, however its options were ordered, labelled or shuffled.

It is made from the shuffled item alone: a digest of the source would give the written order away.
"""

import json
import re

from lacre.answers.forms import Form, Kind, Variable
from lacre.fields import one_line
from lacre.items.item import Item, Option, digest_of
from lacre.items.mentions import MENTION
from lacre.items.typed_labels import typed_labels

# Stored identities were made with these, so they stay apart from the rules of `references`.
_LETTER = re.compile(r"\b[A-Za-z]\b")
_CAPITAL = re.compile(r"\b[A-Z]\b")
_SMALL = re.compile(r"\b(?![you]\b)[a-z]\b")
_NAMING = r"options?|answers?|choices?|opci[oó]n(?:es)?|respuestas?|incisos?|alternativas?"
_NAMED = re.compile(rf"\b(?i:{_NAMING}) \(?[A-Z]\b")
_UPWARDS = re.compile(r"\b(?:(?:the|are) above|(?:las|los|lo) anterior(?:es)?)\b")
_LINKS = re.compile(
    rf"(?:{_NAMING}|and|or|nor|both|either|neither|only|just|all|of|the|above|are|is|correct|true"
    r"|but|not|y|e|o|u|ni|tanto|como|amb[ao]s|s[oó]lo|solamente|las?|son|es|correctas?|ciertas?"
    r"|verdaderas?|pero|no)"
)
_RESPELLED = re.compile(
    r"(?:(?P<neither>neither|ningun[ao] de l[ao]s dos)|(?P<both>both|amb[ao]s)"
    r"|(?P<any>any|either|cualquiera)(?= )|(?:all|tod[ao]s?)(?= ))(?: [^\W\d]{2,})*\W*"
)


def identity(item: Item, spec: str = "") -> str:
    """The site stores it, so a change here needs a migration that works it out again.

    A composed matrix is known by its `spec`, since every shuffle draws another plate.
    """
    if spec:
        figures = json.loads(spec)
        return digest_of([figures["cells"], sorted(map(digest_of, figures["options"]))])
    pictures = [option.plate.digest() if option.plate else "" for option in item.options]
    # In another order, "A and C" has other letters. An option that is drawn in a plate is blank.
    texts = [option.text for option in item.options]
    texts = [_LETTER.sub("?", text) if _has_options_letters(text) else text for text in texts]
    options = [with_digests(it, item) + plate for it, plate in zip(texts, pictures, strict=True)]
    return digest_of(
        [
            with_digests(item.text, item),
            sorted({*(plate.digest() for plate in item.plates), *filter(None, pictures)}),
            sorted(filter(None, options)),
            item.form and item.form.stored(),
        ]
    )


def identities(item: Item, spec: str = "") -> list[str]:
    """Its `identity`, and then those under which the first release may have stored it.

    That took typed labels off an imported item, and respelled "All three" as "Options A, B and D".
    Its forms had no domains, labels or tolerance, whatever an imported row said of them.
    """
    if item.form:
        plainer = item.model_copy(update={"form": _as_first_released(item.form)})
        return list(dict.fromkeys(map(identity, (item, plainer))))
    labels = typed_labels(item)
    is_labelled = labels and len(labels.places) == len(item.options)
    options = (labels.without if labels and is_labelled else None) or item.options
    wordings = {options: None} | {
        tuple(Option(text=_respelled(it.text, count), plate=it.plate) for it in options): None
        for count in range(2, len(options))
    }
    former = (item.model_copy(update={"options": it}) for it in wordings if it != item.options)
    return [identity(item, spec), *map(identity, former)]


def with_digests(text: str, item: Item) -> str:
    """On one line, with each plate named by what it shows rather than by its number."""
    plates = {str(number): plate for number, plate in enumerate(item.plates, 1)}
    return MENTION.sub(
        lambda found: plates[found[1]].digest() if found[1] in plates else found[0], one_line(text)
    )


def _as_first_released(form: Form) -> Form:
    older = {
        "variables": tuple(Variable(name=it.name, positive=it.positive) for it in form.variables),
        "parts": tuple(map(_as_first_released, form.parts)),
        "tolerance": "" if form.kind == Kind.NUMBER else form.tolerance,
        "label": "",
    }
    return form.model_copy(update=older)


def _respelled(text: str, count: int) -> str:
    """As naming `count` options. Which letters they had makes no difference to an identity."""
    found = _RESPELLED.fullmatch(text.casefold())
    if not found or (count > 2 and (found["neither"] or found["both"])):
        return text
    is_spanish = found[0].startswith(("ningun", "amb", "cualquiera", "tod"))
    if found["neither"]:
        return "Ni la opción A ni la A" if is_spanish else "Neither option A nor A"
    first = ", ".join("A" * (count - 1))
    if is_spanish:
        return f"Las opciones {first} y A"
    return f"Options {first} {'or' if found['any'] else 'and'} A"


def _has_options_letters(text: str) -> bool:
    if _NAMED.search(text) or _UPWARDS.search(" ".join(re.findall(r"\w+", text.casefold()))):
        return True
    rule = _CAPITAL if _CAPITAL.search(text) else _SMALL
    letters, links = rule.findall(text), re.findall(r"\w+", rule.sub(" ", text).casefold())
    is_list = letters and (links or (len(letters) > 1 and re.search("[,&]", text)))
    is_sum = re.search(r"[-+*/=<>^→]", text)
    return bool(is_list) and all(map(_LINKS.fullmatch, links)) and not is_sum
