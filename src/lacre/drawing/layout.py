"""A whole item arranged in columns: its text, its plates and its labelled options."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lacre.drawing.boxes import Box, Divider, beside, shifted, stacked
from lacre.drawing.lines import Type
from lacre.drawing.markup import Block, Code, Listing, Paragraph, Table, Text

Labelled = Sequence[tuple[str, Sequence[Block]]]
"""Options, or the entries of a list."""


@dataclass(frozen=True)
class Space:
    width: float
    height: float
    columns: int = 1
    options_across: int = 1


def arrange(question: Sequence[Block], options: Labelled, kind: Type, space: Space) -> Box | None:
    """None when the item does not fit. Its plates, an option's too, must have been placed."""
    gutter = 2 * kind.size
    width = (space.width - gutter * (space.columns - 1)) / space.columns
    flow = _Flow(kind)
    rows = flow.blocks(question, width)
    if options:
        rows += [Box(0, kind.size * 0.7)] if rows else []
        rows += flow.options(options, width, space.options_across)
    if any(row.width > width + 0.5 for row in rows):
        return None
    # The shortest columns that hold everything.
    height = sum(row.height for row in rows) / space.columns
    while height <= space.height:
        columns = _in_columns(rows, height + 0.5)
        if len(columns) <= space.columns:
            page = _side_by_side(columns, width, gutter)
            return page if page.height <= space.height else None
        height += kind.size
    return None


class _Flow:
    """Turns blocks into rows, between any two of which a column may end."""

    def __init__(self, kind: Type) -> None:
        self.kind = kind

    def blocks(self, blocks: Sequence[Block], width: float) -> list[Box]:
        rows: list[Box] = []
        for block in blocks:
            rows += [Box(0, self.kind.size * 0.5)] if rows else []
            if isinstance(block, Paragraph):
                rows += self.kind.lines(block.spans, width)
            elif isinstance(block, Code):
                rows += self._code(block, width)
            elif isinstance(block, Listing):
                rows += [row for entry in self._labelled(block.entries, width) for row in entry]
            else:
                rows += self._table(block, width)
        return rows

    def options(self, options: Labelled, width: float, across: int) -> list[Box]:
        """Several to a row only when none of them would have to wrap for it."""
        gap = self.kind.size
        boxes = [stacked(rows) for rows in self._labelled(options, width)]
        pitch = max(box.width for box in boxes) + 2 * gap
        across = max(min(across, int((width + 2 * gap) // pitch)), 1)
        across = math.ceil(len(boxes) / math.ceil(len(boxes) / across))
        rows = []
        for first in range(0, len(boxes), across):
            members = boxes[first : first + across]
            row = Box(baseline=max(box.baseline for box in members))
            for place, box in enumerate(members):
                row.put(box, place * pitch, row.baseline - box.baseline)
            row.height += gap * 0.2
            rows.append(row)
        return rows

    def _labelled(self, entries: Labelled, width: float) -> list[list[Box]]:
        labels = [self.kind.word(Text(label)) for label, _ in entries]
        indent = max(label.width for label in labels) + self.kind.size * 0.5
        labelled = []
        for label, (_, blocks) in zip(labels, entries, strict=True):
            first, *rest = self.blocks(blocks, width - indent) or [Box()]
            opening = beside([label, first], indent - label.width)
            labelled.append([opening, *(shifted(row, indent) for row in rest)])
        return labelled

    def _code(self, code: Code, width: float) -> list[Box]:
        lines = [Text(line.expandtabs(4), code=True) for line in code.text.split("\n")]
        blank = [Box(0, self.kind.size)]
        return [row for line in lines for row in self.kind.lines([line], width) or blank]

    def _table(self, table: Table, width: float) -> list[Box]:
        header = tuple(
            tuple(Text(s.text, True, s.italic, s.code) if isinstance(s, Text) else s for s in cell)
            for cell in table.rows[0]
        )
        cells, padding = (header, *table.rows[1:]), self.kind.size * 0.45
        natural = [
            max(stacked(self.kind.lines(cell, math.inf)).width for cell in column) + 1
            for column in zip(*cells, strict=True)
        ]
        widths = _shared(natural, width - 2 * padding * len(natural) - 1)
        if any(
            given < min(own, 5 * self.kind.size) for given, own in zip(widths, natural, strict=True)
        ):
            return [Box(math.inf)]  # numbers would be cut in two
        drawn = [
            [self.kind.lines(cell, room) for cell, room in zip(row, widths, strict=True)]
            for row in cells
        ]
        if any(
            line.width > widths[n] + 0.5 for row in drawn for n, c in enumerate(row) for line in c
        ):
            return [Box(math.inf)]
        return [_table_row(row, widths, table.aligns, padding) for row in drawn]


def _table_row(
    cells: Sequence[Sequence[Box]], widths: Sequence[float], aligns: Sequence[str], padding: float
) -> Box:
    row, edges = Box(), [0.0]
    baseline = max((lines[0].baseline for lines in cells if lines), default=0)
    for lines, width, align in zip(cells, widths, aligns, strict=True):
        share = {"center": 0.5, "right": 1}.get(align, 0)
        cell = stacked(shifted(line, (width - line.width) * share) for line in lines)
        row.put(cell, edges[-1] + padding, padding / 2 + baseline - cell.baseline)
        edges.append(edges[-1] + width + 2 * padding)
    height = math.ceil(row.height + padding / 2)
    for x in edges:
        row.put(Box(1, height, mark=Divider()), x, 0)
    for y in (0, height):
        row.put(Box(edges[-1] + 1, 1, mark=Divider()), 0, y)
    row.height, row.baseline = height, baseline + padding / 2  # neighbours share a rule
    return row


def _shared(wanted: Sequence[float], room: float) -> list[float]:
    """Narrow columns get all they want, and the wide ones share the rest equally."""
    given = list(wanted)
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        given[place] = min(wanted[place], room / (len(wanted) - done))
        room -= given[place]
    return given


def _in_columns(rows: Sequence[Box], height: float) -> list[Box]:
    columns = [Box()]
    for row in rows:
        if columns[-1].children and columns[-1].height + row.height > height:
            columns.append(Box())
        if columns[-1].children or row.width:
            columns[-1].put(row, 0, columns[-1].height)
    return [column for column in columns if column.children]


def _side_by_side(columns: Sequence[Box], width: float, gutter: float) -> Box:
    page = Box()
    for place, column in enumerate(columns):
        page.put(column, place * (width + gutter), 0)
    for place in range(1, len(columns)):
        page.put(Box(1, page.height, mark=Divider()), place * (width + gutter) - gutter / 2, 0)
    return page
