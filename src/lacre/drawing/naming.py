"""The words that stand for a plate which a sentence speaks of."""

import re
from dataclasses import dataclass

from lacre.terms import Language


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


@dataclass(frozen=True)
class Grammar:
    image: str
    the_only: str
    one_of_several: str
    see: str
    determiners: list[str]
    links: list[str]
    """Prepositions, conjunctions and forms of "to be": a noun may follow them."""
    questions: list[str]
    pictures: list[str]
    """After one of these, a sentence has already said where to look."""

    def caption(self, number: int) -> str:
        return f"{self.image.capitalize()} {number}"

    def aside(self, number: int) -> str:
        return f"({self.image} {number})"

    def name(self, number: int | None, before: str, after: str) -> str:
        """What reads well between these words, if anything. An only plate has no number."""
        words = _words(re.split(r"[.?!:;,(]", before)[-1])
        last = words[-1] if words else ""
        if before.endswith("(") and after.startswith(")"):
            return f"{self.image} {number}" if number else self.see
        if last in self.determiners:
            return f"{self.image} {number}" if number else self.image
        if last in self.pictures:
            return self.aside(number) if number else ""
        if self._ends_in_a_noun(words):
            return self.aside(number) if number else f"({self.see})"
        name = self.one_of_several.format(number) if number else self.the_only
        opens_a_sentence = before.rstrip()[-1:] in ("", ".", "?", "!", "¿", "¡")
        return name.capitalize() if opens_a_sentence else name

    def _ends_in_a_noun(self, words: list[str]) -> bool:
        """As in "the following reaction"."""
        small = [word for word in words[-3:] if word in self.determiners or word in self.links]
        return bool(small) and small[-1] in self.determiners


_GRAMMARS = {
    Language.ENGLISH: Grammar(
        image="image",
        the_only="the image",
        one_of_several="image {}",
        see="see the image",
        determiners=_words("a an the this these each following given"),
        links=_words(
            "about and as at between by for from in into is are like of on or see than to under "
            "using with"
        ),
        questions=_words("what which who whose why how where when"),
        pictures=_words(
            "figure figures image images picture pictures photo photograph diagram diagrams "
            "drawing illustration graph graphs chart plot map table below above"
        ),
    ),
    Language.SPANISH: Grammar(
        image="imagen",
        the_only="la imagen",
        one_of_several="la imagen {}",
        see="ver la imagen",
        determiners=_words("un una el la los las del al este esta estos estas cada siguiente"),
        links=_words("a como con de desde en entre es son o para por que según sobre ver y"),
        questions=_words("qué cuál cuáles quién cómo dónde cuándo cuánto cuánta cuántos cuántas"),
        pictures=_words(
            "figura figuras imagen imágenes foto fotografía diagrama esquema dibujo lámina "
            "ilustración gráfico gráfica mapa tabla abajo arriba"
        ),
    ),
}


def grammar_of(wording: str, otherwise: Language) -> Grammar:
    """An item has no language of its own, and may be shown outside any test. Its words tell."""
    words = [word for word in _words(wording) if len(word) > 1]

    def likelihood(language: Language) -> tuple[int, bool]:
        own = _GRAMMARS[language]
        small = {*own.determiners, *own.links, *own.questions}
        return sum(word in small for word in words), language == otherwise

    return _GRAMMARS[max(_GRAMMARS, key=likelihood)]
