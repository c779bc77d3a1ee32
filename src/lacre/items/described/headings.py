"""What each column is for, by its heading in English or Spanish."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase

from lacre.errors import InputError
from lacre.terms import Language

# Best first: beside an "answer", a "solution" is an explanation.
_QUESTION = (
    "question", "pregunta", "enunciado", "question text", "stem", "problem", "problema",
    "prompt", "text", "texto",
)  # fmt: skip
_ANSWER = (
    "correct answer", "respuesta correcta", "correct option", "opcion correcta", "answer",
    "respuesta", "answer key", "correct", "correcta", "key", "clave", "solution", "solucion",
)  # fmt: skip
_SPANISH = re.compile("pregunta|enunciado|problema|texto|respuesta|correcta|clave|solucion")
_LIST = ("options", "opciones", "choices", "alternativas")
_ASKING = {
    "kind": ("answer kind", "tipo de respuesta", "kind", "tipo"),
    "variables": ("variables", "real variables", "variables reales"),
    "positive": ("positive variables", "variables positivas", "positive", "positivas"),
    "integers": (
        "integer variables", "whole number variables", "variables enteras", "integers", "enteras",
    ),
    "bounds": ("ranges", "range", "bounds", "rangos", "rango", "cotas"),
    "unit": ("unit", "unidad"),
    "figures": ("significant figures", "cifras significativas", "cifras"),
    "tolerance": ("tolerance", "tolerancia", "margen"),
    # In a set of items, "label" is more often the key, and "etiquetas" are tags.
    "label": ("part labels", "labels", "nombres de las partes", "etiquetas de las partes"),
    "unknown": ("unknown", "unknowns", "incognita", "incognitas"),
    "shape": ("shape", "dimensiones", "tamano"),
    "spellings": (
        "also accepted", "other spellings", "accepted spellings", "tambien se acepta",
        "otras grafias",
    ),
}  # fmt: skip
_OPTION = re.compile(
    r"(?:(?:option|opcion|choice|alternativa|answer|respuesta|inciso) ?)?([a-l]|[0-9]{1,2})"
)
_IMAGE = re.compile(r"(?:image|imagen|plate|lamina|figure|figura|picture)(?:e?s| ?([1-9][0-9]?))?")


@dataclass(frozen=True)
class Headings:
    """Every column that is not named here is discarded."""

    question: str | None
    answer: str | None
    option_list: str | None
    options: tuple[str, ...]
    images: dict[int, str]  # 0 for a column without a number
    asking: dict[str, str]  # the columns that describe a written answer

    @property
    def hold_items(self) -> bool:
        return bool(self.answer and (self.options or self.option_list or self.asking))

    @property
    def language(self) -> Language:
        is_spanish = _SPANISH.search(plain(f"{self.question} {self.answer}"))
        return Language.SPANISH if is_spanish else Language.ENGLISH

    @property
    def seen(self) -> list[str]:
        """The columns whose words an entrant reads."""
        return [it for it in (self.question, self.option_list, *self.options) if it]

    @property
    def keys(self) -> list[str]:
        """The columns that hold an answer."""
        return [it for it in (self.answer, self.asking.get("spellings")) if it]

    @property
    def limits(self) -> list[str]:
        """The columns whose numerals decide which written answers are right."""
        return [name for part, name in self.asking.items() if part in ("tolerance", "bounds")]

    @property
    def used(self) -> set[str | None]:
        described = (*self.options, *self.images.values(), *self.asking.values())
        return {self.question, self.answer, self.option_list, *described}


@lru_cache(maxsize=64)
def read_headings(names: tuple[str, ...]) -> Headings:
    keyed = [(plain(name), name) for name in names]
    answer = _best(keyed, _ANSWER)
    if answer is None:
        return Headings(None, None, None, (), {}, {})
    options = _once(
        (_place(found[1]), name) for key, name in keyed if (found := _OPTION.fullmatch(key))
    )
    images = _once(
        (int(found[1] or 0), name) for key, name in keyed if (found := _IMAGE.fullmatch(key))
    )
    places = sorted(options)
    if places and (places[0] > 1 or places[-1] - places[0] >= len(places)):
        raise InputError("The options' headings skip one. Name them A, B, C and so on.")
    asking = asking_headings(names)
    return Headings(
        question=_best(keyed, _QUESTION),
        answer=answer,
        option_list=_best(keyed, _LIST),
        options=tuple(options[place] for place in places),
        images=images,
        asking=asking if "kind" in asking else {},
    )


@lru_cache(maxsize=64)
def asking_headings(names: tuple[str, ...]) -> dict[str, str]:
    """The columns that describe a written answer, by what each says."""
    keyed = [(plain(name), name) for name in names]
    return {part: name for part, wanted in _ASKING.items() if (name := _best(keyed, wanted))}


def _best(keyed: list[tuple[str, str]], wanted: tuple[str, ...]) -> str | None:
    for spelling in wanted:
        if found := _once((0, name) for key, name in keyed if key == spelling):
            return found[0]
    return None


def _once(columns: Iterable[tuple[int, str]]) -> dict[int, str]:
    found: dict[int, str] = {}
    for key, name in columns:
        if key in found:
            raise InputError(
                "The columns “{one}” and “{other}” mean the same. Rename or remove one.",
                one=found[key][:80],
                other=name[:80],
            )
        found[key] = name
    return found


def _place(label: str) -> int:
    return int(label) if label.isdigit() else ascii_lowercase.index(label) + 1


def plain(name: str) -> str:
    """Lower case, without accents, punctuation or a remark in brackets."""
    bare = unicodedata.normalize("NFKD", name[:200]).encode("ascii", "ignore").decode().lower()
    return " ".join(re.findall(r"[a-z0-9]+", re.sub(r"(?<=\S) *\([^()]{2,}\)\s*$", "", bare)))
