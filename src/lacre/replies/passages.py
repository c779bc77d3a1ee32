"""A reply that holds mathematics, cut into sentences without cutting a formula.

`prose` throws markup away, which suits a letter. A written answer is kept as it was written, so
here formulas are only masked, and every place in the text stays where it was.
"""

import re
from bisect import bisect_right

FORMULA = re.compile(
    r"\$\$(?:\\.|[^$\\]){1,4000}+\$\$"
    r"|\\\[(?:\\[^][]|[^\\]){1,4000}+\\\]"
    r"|\\\((?:\\[^()]|[^\\]){1,4000}+\\\)"
    r"|\\begin\{(?P<block>\w{1,12}\*?)\}(?:(?!\\(?:begin|end)\{(?P=block)).){1,4000}+\\end\{\w+\*?\}"
    # Prices are no formula: in "$3 or $4" a space precedes the second sign and a digit follows it.
    r"|(?<!\\)\$(?! )(?:\\[^\n]|[^$\\\n]){1,600}+(?<! )\$(?!\d)"
    r"|(?<![\\\d])\$ (?:\\[^\n]|[^$\\\n]){1,600}+\$(?!\d)",
    re.DOTALL,
)
BOLD = re.compile(r"(?<![\w)])\*\*(?! )((?:(?!\*\*)[^\n]){1,600}+)\*\*")
MASK = "\ufffc"
COPULA = r"(?:is|are|was|were|be|equals|equal to|es|son|era|fue|ser[aá]n?|ser[ií]an?)(?: de)?"

_END = re.compile(
    r"(?<!\s)\s*?\n\s*|(?<=[^.][.!?])[*\"]{0,2} +(?=[*¿¡(]{0,3}[A-ZÁÉÍÓÚ][a-záéíóú ,'])"
)
_LEADS_ON = re.compile(rf"(?:[:=]|\b{COPULA})[* ]{{0,4}}\Z")
_OPENS_A_VALUE = re.compile(rf"[*>]{{0,2}} ?(?:{MASK}|\\|[-−$]?\d(?![.)] ))")
_DELIMITER = re.compile(r"\$\$|(?<!\\)\\[][()]|`+|(?<![\w)])\*\*|\*\*(?![\w(-])|</?(?:b|strong)>")
_EMOJI = re.compile("[\u2610-\u2612\u2705\u2713\u2714\u2728\u2b50\ufe0f∎■□\U0001f300-\U0001faff]")
_WRAPPED = re.compile(r'[*_]([^*_]+)[*_]|__(.+)__|["“«]([^"“”]+)["”»]')
_TEXT_COMMAND = re.compile(r"\\(?:text|math)(?:bf|rm|it)?\b|\\mbox|\\q?quad|\\[,;:! \\]|[{}~&$*]")


class Passage:
    def __init__(self, text: str) -> None:
        self.text, self.masked = text, masked(text)
        breaks = [it for it in _END.finditer(self.masked) if not self._runs_on(it)]
        self._starts = [0, *(it.end() for it in breaks)]
        self._ends = [*(it.start() + len(it[0].rstrip()) for it in breaks), len(text)]

    def sentence_start(self, place: int) -> int:
        return self._starts[bisect_right(self._starts, place) - 1]

    def sentence_end(self, place: int) -> int:
        return max(place, self._ends[bisect_right(self._starts, place) - 1])

    def sentences_from(self, place: int) -> list[tuple[int, int]]:
        """The first may be the rest of one. Those without a word or a numeral are left out."""
        spans = [(max(place, a), b) for a, b in zip(self._starts, self._ends, strict=True)]
        return [(a, b) for a, b in spans if re.search(r"[^\W_]", self.text[a:b])]

    def _runs_on(self, gap: re.Match[str]) -> bool:
        """A sentence that stops at "is:" goes on in the formula below."""
        leads_on = _LEADS_ON.search(self.masked[max(0, gap.start() - 16) : gap.start()])
        return bool(leads_on and _OPENS_A_VALUE.match(self.masked, gap.end()))


def masked(text: str) -> str:
    return FORMULA.sub(lambda it: MASK * len(it[0]), text)


def undecorated(text: str) -> str:
    """Without the marks around a value: delimiters, emphasis, quotes, ticks and a full stop."""
    text = re.sub(r"(\*\*|\$|\\\))!\s*\Z", r"\1", text)  # outside the value, it is no factorial
    text = re.sub(r"(?<=\.)(\$|\\[)\]])\.\s*\Z", r"\1", text)  # a stop inside it, and one outside
    text = FORMULA.sub(lambda it: it[0].strip("$") if it[0][0] == "$" else it[0], text)
    text = " ".join(_EMOJI.sub("", _DELIMITER.sub("", text)).split()).lstrip("}:> ")
    text = re.sub(r"(?:(?<!\.)(?<!\\right) ?[.。]|(?<!\\)[,;]){1,2}\Z", "", text).strip()
    wrapped = _WRAPPED.fullmatch(text)
    return wrapped[wrapped.lastindex or 0] if wrapped else text


def as_words(text: str) -> str:
    """What stands around a value, with LaTeX's ways of writing words and spaces undone."""
    return re.sub(r"[^\S\n]+", " ", _TEXT_COMMAND.sub(" ", _DELIMITER.sub(" ", text)))
