"""`lacre.same_answer` beside math-verify, on the same pairs: how often each is right, and how fast.

The argument is a JSONL file whose rows have `a`, `b` and `same`.
"""

import json
import logging
import sys
from pathlib import Path

import math_verify
from sympy.core.cache import clear_cache
from timing import best_of, called, ratio, verdict

import lacre

PAIRS = Path(__file__).resolve().parents[2] / "shared" / "data" / "written" / "pairs.jsonl"
RUNS = 5


def ours(a, b):
    try:
        return lacre.same_answer(a, b)
    except lacre.InputError:
        return None


def theirs(a, b):
    """As its README has it: LaTeX is set between dollars, and the key comes first."""
    return math_verify.verify(math_verify.parse(f"${a}$"), math_verify.parse(f"${b}$"))


def judged(judge, pairs):
    """Each run meets the pairs anew, as a real one does. Imports and tables stay loaded."""
    clear_cache()
    math_verify.parser.parse_latex_cached.cache_clear()
    math_verify.parser.parse_expr_cached.cache_clear()
    return [judge(pair["a"], pair["b"]) for pair in pairs]


def main():
    logging.disable()
    file = Path(sys.argv[1]) if sys.argv[1:] else PAIRS
    pairs = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    right, accepted = {}, {}
    for name, judge in {"Lacre": ours, "math-verify": theirs}.items():
        both = list(zip(judged(judge, pairs), (pair["same"] for pair in pairs), strict=True))
        right[name] = sum(found == same for found, same in both)
        accepted[name] = sum(bool(found) and not same for found, same in both)
        print(f"  {name:12}{right[name]} of {len(pairs)} right, {accepted[name]} false accepts")
    lacres, peers = best_of(
        RUNS,
        {
            "lacre.same_answer": lambda: called(lambda: judged(ours, pairs)),
            "math_verify.parse and verify": lambda: called(lambda: judged(theirs, pairs)),
        },
    )
    is_accurate = not accepted["Lacre"] and right["Lacre"] >= 0.95 * len(pairs)
    return [
        verdict("No false accept, and at least 95% right", is_accurate),
        ratio("math-verify's time over Lacre's", peers, lacres, least=5),
    ]


if __name__ == "__main__":
    sys.exit(not all(main()))
