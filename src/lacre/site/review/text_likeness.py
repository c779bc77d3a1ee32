"""Whether two items say the same thing, in whatever order and in partly other words.

Items are compared by the words that carry their content. A paraphrase that keeps few of those
words, or a translation, is not found.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lacre.items.mentions import MENTION
from lacre.site.review.stock_words import STOCK_WORDS

_STEM = 5  # letters: enough to join most inflections, in English and in Spanish
_STOCK_FROM = 3  # a sentence or a set of options in this many benchmark items tells nothing
_RAREST = 8  # words through which candidates are looked up
_CANDIDATES = 20

Words = frozenset[str]


class Wording(NamedTuple):
    """As it is stored: each sentence's and each option's words, sorted and joined by spaces."""

    sentences: list[str]
    options: list[str]
    has_pictures: bool


def wording_of(text: str, options: Sequence[str], *, has_pictures: bool) -> Wording:
    sentences = map(_words, re.split(r"(?<=[.?!:])\s+|\n+", text))
    return Wording(
        sorted(set(filter(None, sentences))),
        sorted(set(filter(None, map(_words, options)))),
        has_pictures,
    )


def _words(text: str) -> str:
    folded = unicodedata.normalize("NFKD", MENTION.sub(" ", text).casefold())
    plain = re.sub("[\u0300-\u036f]", "", folded)
    found = re.findall(r"\d+(?:\.\d+)?|[\u3040-\u9fff]|[^\W\d_]+", plain)
    kept = {
        word if word[0].isdigit() else (word.removesuffix("s") or word)[:_STEM]
        for word in found
        if word not in STOCK_WORDS
    }
    return " ".join(sorted(kept))


def _union(parts: Iterable[str]) -> Words:
    return frozenset(" ".join(parts).split())


def _numbers(words: Words) -> Words:
    return frozenset(word for word in words if word[0].isdigit())


class _Content(NamedTuple):
    sentences: frozenset[str]
    question: Words
    options: Words
    has_pictures: bool


class TextIndex:
    """The benchmark items' wordings. A word weighs less the more of them use it."""

    def __init__(self, wordings: Mapping[str, Wording]) -> None:
        uses = Counter(sentence for one in wordings.values() for sentence in one.sentences)
        self._stock = {sentence for sentence, times in uses.items() if times >= _STOCK_FROM}
        self._option_sets = Counter(tuple(one.options) for one in wordings.values())
        self._items = {name: self._content(one) for name, one in wordings.items()}
        self._users: defaultdict[str, list[str]] = defaultdict(list)
        for name, content in self._items.items():
            for word in content.question | content.options:
                self._users[word].append(name)
        crowd = len(wordings) + 20  # so that a handful of items is not taken for the language
        self._weights = {
            word: math.log(crowd / len(users), crowd) for word, users in self._users.items()
        }

    def matches(self, wording: Wording) -> list[str]:
        content = self._content(wording)
        known = [word for word in content.question | content.options if word in self._users]
        votes: Counter[str] = Counter()
        for word in sorted(known, key=lambda word: (len(self._users[word]), word))[:_RAREST]:
            votes.update(self._users[word])
        return [
            name
            for name, shared in votes.most_common(_CANDIDATES)
            if shared > 1 and self._alike(content, self._items[name])
        ]

    def _content(self, wording: Wording) -> _Content:
        own = frozenset(wording.sentences) - self._stock
        stock_options = self._option_sets[tuple(wording.options)] >= _STOCK_FROM
        options = frozenset() if stock_options else _union(wording.options)
        return _Content(own, _union(own), options, wording.has_pictures)

    def _alike(self, one: _Content, other: _Content) -> bool:
        in_question = len(one.question & other.question)
        in_options = one.options & other.options
        # Where both have pictures, a short text is only a caption: the pictures decide.
        both_pictured = one.has_pictures and other.has_pictures
        if in_question + len(in_options) < (10 if both_pictured else 3):
            return False
        options = self._overlap(one.options, other.options)
        telling = sum(len(word) > 2 for word in in_options) >= 3  # not labels or small numbers
        if not (one.question and other.question):  # the options are the problem
            bare = not (one.question or other.question or one.has_pictures or other.has_pictures)
            return options >= 0.75 and (telling or bare)
        if self._differ_in_substance(one, other):
            return False
        question = self._overlap(one.question, other.question)
        if options >= 0.6:
            return question >= 0.3 if telling else question >= 0.5 and in_question >= 2
        if not one.options and not other.options:
            return not both_pictured and question >= (0.55 if in_question >= 5 else 0.7)
        # A copy with new distractors still has the right option.
        return question >= 0.7 and in_question >= 6 and bool(in_options)

    def _differ_in_substance(self, one: _Content, other: _Content) -> bool:
        """One frame around other numbers, or one instruction before another problem."""
        ours, theirs = _numbers(one.question), _numbers(other.question)
        if min(len(ours), len(theirs)) >= 2 and len(ours & theirs) < 0.7 * len(ours | theirs):
            return True
        ours, theirs = (
            _union(one.sentences - other.sentences),
            _union(other.sentences - one.sentences),
        )
        return min(len(ours), len(theirs)) >= 3 and self._overlap(ours, theirs) < 0.25

    def _overlap(self, one: Words, other: Words) -> float:
        """Dice's coefficient, by weight."""
        total = self._weight(one) + self._weight(other)
        return 2 * self._weight(one & other) / total if total else 0

    def _weight(self, words: Words) -> float:
        # A word that no benchmark item has is most often a rewording, so it counts for half.
        return math.fsum(self._weights.get(word, 0.5) for word in words)
