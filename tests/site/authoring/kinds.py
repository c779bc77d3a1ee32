"""An item of each kind, as its author types it, with a right answer and a wrong one."""

from typing import NamedTuple


class Case(NamedTuple):
    kind: str
    parts: list[dict[str, str]]
    key: str
    right: str
    wrong: str
    spellings: str = ""


CASES = {
    "interval": Case("interval", [{"label": "t"}], "[2, 7)", "2 <= t < 7", "(2, 7)"),
    "equation": Case(
        "equation", [{"variables": "x, y"}], "y = 2x + 1", "4x - 2y = -2", "y = 2x - 1"
    ),
    "matrix": Case(
        "matrix",
        [{"shape": "2x2"}],
        "[[1, 2], [3, 4]]",
        r"\begin{pmatrix} 1 & 2 \\ 3 & 8/2 \end{pmatrix}",
        "[[1, 3], [2, 4]]",
    ),
    "vector": Case("matrix", [{"shape": "3"}], "(1, 2, 3)", "[[1], [2], [3]]", "(3, 2, 1)"),
    "ratio": Case("ratio", [{}], "3:4", "6:8", "4:3"),
    "labels": Case("tuple", [{"label": "a"}, {"label": "b"}], "(4, 9)", "b=9, a=4", "b=4, a=9"),
    "integers": Case("expression", [{"integers": "n"}], "ceil(n/2)", "floor((n+1)/2)", "n/2"),
    "range": Case(
        "expression",
        [{"variables": "v", "positive": "c", "bounds": "0 < v < c"}],
        "1/sqrt(1 - v^2/c^2)",
        "sqrt(c^2/(c^2 - v^2))",
        "1/sqrt(1 - v/c)",
    ),
    "amount": Case("number", [{"tolerance": "0,05"}], "3", "3.05", "3.051"),
    "share": Case("quantity", [{"unit": "N m", "tolerance": "2%"}], "50", "0.049 kJ", "48.9 J"),
    "spellings": Case("text", [{}], "Mumbai", "bombay.", "Delhi", "Bombay\n\nBombaim"),
}
