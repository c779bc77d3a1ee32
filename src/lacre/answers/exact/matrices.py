"""Matrices and vectors, with their arithmetic carried down to their entries."""

import re
from collections.abc import Callable, Sequence
from itertools import permutations

from lacre.answers.exact import lists, tree
from lacre.answers.exact.arithmetic import too_large
from lacre.answers.exact.fingerprints import Reading, joined
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.printing import as_latex, as_plain
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.tree import Applied, Call, Grid, Node, Numeral, Power, Product, Sum
from lacre.errors import InputError

_MAX_NODES = 20_000
_MAX_DETERMINANT = 5
UNIT_VECTOR = re.compile(r"(?:(î|x\u0302|i\u20d7)|([ĵŷ]|j\u20d7)|(ẑ|k[\u0302\u20d7]))\u20d7?(?!_)")
_SPACED = re.compile(r"-?[0-9./]+(?: -?[0-9./]+)+")
_TRANSPOSED = re.compile(r"(?<=[)\]⟭]) ?\^ ?(?:\{ ?⁅?(?:T|\\top)⁆? ?\}|⁅?T⁆?|\\top)$")


def grid_of(text: str, scope: Scope, *, is_row: bool = False, size: int = 0) -> Grid:
    """From LaTeX, `[[1, 2], [3, 4]]` or `[1, 2; 3, 4]`. `(1, 2)` is a column unless `is_row`.

    So is `î + 2ĵ`, which has `size` entries, or as many as it names.
    """
    if "⟬" not in text and (axes := [_axis(it) for it in UNIT_VECTOR.finditer(text)]):
        places, joint = range(max(size, 2, max(axes) + 1)), "⇥" if is_row else "↵"
        text = UNIT_VECTOR.sub(
            lambda it: f"⟬{joint.join('01'[n == _axis(it)] for n in places)}⟭", text
        )
    if transposed := _TRANSPOSED.search(text):
        inner = text[: transposed.start()]
        if "⟬" not in inner or lists.grid_as_tuple(inner) != inner:
            return _transposed(grid_of(inner.replace("^", "^ "), scope, is_row=True))
    factor, entries = ("", text) if "⟬" in text else _with_factor(text)
    node = worked_out(parse(f"{factor} {_as_grid(entries, is_row)}", scope))
    if not isinstance(node, Grid):
        raise _no_matrix()
    return node


def read_grid(grid: Grid) -> Reading:
    entries = [entry for row in grid.rows for entry in row]
    shape = f"{len(grid.rows)}x{len(grid.rows[0])}:"
    return Reading(
        as_latex(grid),
        as_plain(grid),
        lambda space: joined(map(space.prints, entries), lambda each: shape + ";".join(each)),
    )


def worked_out(node: Node) -> Node:
    """A matrix whose entries hold no matrix, or a formula that holds none."""
    match node:
        case Sum(terms) if _has_grid(node):
            return _sum([(minus, worked_out(term)) for minus, term in terms])
        case Product(factors) if _has_grid(node):
            result = worked_out(factors[0][1])
            for divides, factor in factors[1:]:
                result = _bounded(_times(result, worked_out(factor), divides))
            return result
        case Applied("×", (left, right)) if _has_grid(node):
            return _bounded(_cross(worked_out(left), worked_out(right)))
        case Call("abs", (Grid() as grid,)) | Applied("det", (Grid() as grid,)):
            return _bounded(_determinant(grid))
        case Power(Grid() as grid, Sum(((True, Numeral(1)),))):
            return _bounded(_inverse(grid))
        case Power(Grid() as grid, Numeral(times)) if times in range(2, 5):
            return worked_out(Product(((False, grid),) * int(times)))
    return node


def _axis(found: re.Match[str]) -> int:
    return (found.lastindex or 1) - 1


def _with_factor(text: str) -> tuple[str, str]:
    """As in `\\frac{1}{3}(1, 2, 2)`."""
    for start in [found.start() for found in re.finditer(r"[(\[⟨]", text)][:4]:
        factor, rest = text[:start].rstrip(" *"), text[start:]
        if lists.brackets_around(rest) and not lists.cut(factor, "(?<=.)[+-]")[1:]:
            return factor, rest
    return "", text


def _as_grid(text: str, is_row: bool) -> str:
    if "⟬" in text:
        return text
    brackets = ("()", "[]", "⟨⟩")
    body = lists.inside(text, *brackets)
    parts = _entries(body)
    has_rows = ";" in body or all(map(lists.brackets_around, parts))
    rows = [_entries(lists.inside(part, *brackets)) if has_rows else [part] for part in parts]
    if text.startswith("[") and "," not in text:  # [1 -2; 3 4]
        rows = [row.split() if _SPACED.fullmatch(row) else [row] for row in map(";".join, rows)]
    if all(len(row) == 1 for row in rows):
        if not rows[1:] and not body.startswith("["):
            raise _no_matrix()
        is_column = not is_row or all(part.startswith("[") for part in parts)
        rows = rows if is_column else [parts]
    elif (
        "," in text
        and not all(map(lists.brackets_around, parts))
        and not re.search(r", |,.*,.*;|;.*,.*,", body)
    ):
        raise InputError("It is ambiguous which commas are decimal. Put a space after the others.")
    return "⟬{}⟭".format("↵".join("⇥".join(row) for row in rows))


def _entries(text: str) -> list[str]:
    """Where commas with a space separate, one without is within a numeral: (0,5, 1,5)."""
    outside = lists.masked(text) or ""
    is_mixed = ";" not in outside and ", " in outside and re.search("[0-9],[0-9]", outside)
    return lists.cut(text, ", ") if is_mixed else lists.separated(text)


def _has_grid(node: Node) -> bool:
    return any(isinstance(part, Grid) for part in tree.within(node))


def _bounded(node: Node) -> Node:
    """Entries are shared, so a few products make a tree that takes for ever to walk."""
    if any(count > _MAX_NODES for count, _ in enumerate(tree.within(node))):
        raise too_large()
    return node


def _each(grid: Grid, change: Callable[[Node], Node]) -> Grid:
    return Grid(tuple(tuple(map(change, row)) for row in grid.rows))


def _transposed(grid: Grid) -> Grid:
    return Grid(tuple(zip(*grid.rows, strict=True)))


def _shape(node: Node) -> tuple[int, int]:
    return (len(node.rows), len(node.rows[0])) if isinstance(node, Grid) else (0, 0)


def _sum(terms: list[tuple[bool, Node]]) -> Node:
    if len({_shape(term) for _, term in terms}) > 1:
        raise _misfit()
    grids = [term.rows for _, term in terms if isinstance(term, Grid)]
    signs = [minus for minus, _ in terms]
    rows = tuple(
        tuple(Sum(tuple(zip(signs, entries, strict=True))) for entries in zip(*alike, strict=True))
        for alike in zip(*grids, strict=True)
    )
    return Grid(rows) if grids else Sum(tuple(terms))


def _times(left: Node, right: Node, divides: bool) -> Node:
    if not isinstance(right, Grid):
        combined = tree.over if divides else tree.times
        if isinstance(left, Grid):
            return _each(left, lambda entry: combined(entry, right))
        return _flat(left, divides, right)
    if divides:
        raise _misfit()
    if not isinstance(left, Grid):
        return _each(right, lambda entry: tree.times(left, entry))
    columns = _transposed(right).rows
    if _shape(left) == _shape(right) and len(columns) == 1:
        return _dot(_transposed(left).rows[0], columns[0])
    if _shape(left)[1] != _shape(right)[0]:
        raise _misfit()
    return Grid(tuple(tuple(_dot(row, column) for column in columns) for row in left.rows))


def _flat(left: Node, divides: bool, right: Node) -> Product:
    before = left.factors if isinstance(left, Product) else ((False, left),)
    return Product((*before, (divides, right)))


def _dot(left: Sequence[Node], right: Sequence[Node]) -> Node:
    return Sum(tuple((False, tree.times(a, b)) for a, b in zip(left, right, strict=True)))


def _cross(left: Node, right: Node) -> Node:
    if not (isinstance(left, Grid) and isinstance(right, Grid)):
        raise _misfit()
    if _shape(left) != (3, 1) or _shape(right) != (3, 1):
        return _times(left, right, divides=False)
    (a,), (b,) = _transposed(left).rows, _transposed(right).rows
    turns = ((1, 2), (2, 0), (0, 1))
    return Grid(
        tuple((tree.minus(tree.times(a[j], b[k]), tree.times(a[k], b[j])),) for j, k in turns)
    )


def _determinant(grid: Grid) -> Node:
    size, width = _shape(grid)
    if size != width or size > _MAX_DETERMINANT:
        raise _misfit()
    terms = []
    for order in permutations(range(size)):
        swaps = sum(a > b for place, a in enumerate(order) for b in order[place:])
        factors = [(False, row[column]) for row, column in zip(grid.rows, order, strict=True)]
        terms.append((bool(swaps % 2), tree.product(factors)))
    return Sum(tuple(terms))


def _inverse(grid: Grid) -> Grid:
    determinant, places = _determinant(grid), range(len(grid.rows))

    def entry(row: int, column: int) -> Node:
        rows = (it[:row] + it[row + 1 :] for place, it in enumerate(grid.rows) if place != column)
        minor = _determinant(Grid(tuple(rows))) if places[1:] else tree.whole(1)
        return tree.over(Sum(((bool((row + column) % 2), minor),)), determinant)

    return Grid(tuple(tuple(entry(row, column) for column in places) for row in places))


def _misfit() -> InputError:
    return InputError("These matrices cannot be worked out together. Give the result.")


def _no_matrix() -> InputError:
    return InputError("A matrix or a vector is needed, such as [[1, 2], [3, 4]] or (1, 2, 3).")
