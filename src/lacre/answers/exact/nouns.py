"""Which words after a number only say what it counts.

Nouns are without end, so they are known by their plural. Number words are a closed class, and are
listed.
"""

import re
from collections.abc import Sequence

from lacre.answers.exact import vocabulary

SCALE = re.compile(
    r"(?:one|ten|hundred|thou(?:sand)?|\w*illi?(?:[oó]n|ard)|dozen|score|gross|lakh|crore|half|halve|third"
    r"|quarter|(?!month|length|width|path|bath|birth|death|booth|cloth|teeth)\w{3,}th"
    r"|mil|millar|millardo|cien|ciento|\w+cient[oa]|(?:de|do|cen|vein|quin)[ct]ena|medi[oa]|mitad"
    r"|tercio|(?:cuart|quint|sext|s[eé]ptim|noven|d[eé]cim|\w+[eé]sim|(?:oct|\w{3,}[aeio])av)[oa]"
    r")(?:e?s)?"
)
_QUALIFIER = re.compile(
    r"(?:percent|squared|cubed|factorial|root|repeating|recurring|power|over|plus|minus|base|mod"
    r"|modulo|choose|radian|negativ[aeo]|doubled|halved|tripled)(?:e?s)?"
    r"|not|no|nor|or|o|and|y|if|si|but|unless|maybe|perhaps|probably|wrong|incorrect|false|is|es"
    r"|was|does|fails|more|less|fewer|least|most|below|above|under|m[aá]s|menos|approx\w*|about"
    r"|left|right|north|south|east|west|up|down|\w+wards?|\w*clockwise|loss|decrease|increase"
)
_WITHOUT_AN_S = re.compile(
    r"people|children|\w*men|\w*fish|sheep|deer|mice|geese|teeth|dice|oxen|cattle|cacti|staff"
    r"|total|each|apiece|usd|eur|gbp|mxn|yen|yuan|pence|cent|dollar|euro"
)
_LONGEST = 4


def are_counted(words: Sequence[str], number: str) -> bool:
    """`words` are in lower case."""
    names = (vocabulary.FUNCTIONS, vocabulary.GREEK, vocabulary.NUMBER_WORDS)
    for word in words:
        is_name = len(word) < 2 or not word.isalpha() or any(word in it for it in names)
        if is_name or SCALE.fullmatch(word) or _QUALIFIER.fullmatch(word):
            return False
    is_plural = any(word.endswith("s") or _WITHOUT_AN_S.fullmatch(word) for word in words)
    return len(words) <= _LONGEST and len(words[0]) > 2 and (is_plural or number == "1")
