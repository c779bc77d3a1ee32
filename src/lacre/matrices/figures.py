"""One cell as SVG, in a square of side ``CELL`` centred on the origin."""

from itertools import pairwise
from math import cos, dist, radians, sin

from lacre.matrices.spec import Cell, Fill, Layer, Layout, Shape, Size

Point = tuple[float, float]

CELL = 200
# Every grey is one of the sixteen that the PNG keeps.
INK = "#111"
GUIDE = "#bbb"
_HATCHINGS = {"hatch": (14, 2.4), "fine-hatch": (8, 1.8)}  # pitch and weight
_FINE_BELOW = 24  # a smaller radius would show only a line or two of the coarse hatching
DEFINITIONS = "".join(
    f'<pattern id="{name}" width="{pitch}" height="{pitch}" patternUnits="userSpaceOnUse">'
    f'<rect width="{pitch}" height="{pitch}" fill="#fff"/>'
    f'<path d="M-2 2l4-4M-2 {pitch + 2}L{pitch + 2}-2M{pitch - 2} {pitch + 2}l4-4" '
    f'stroke="{INK}" stroke-width="{weight}"/></pattern>'
    for name, (pitch, weight) in _HATCHINGS.items()
)

_PAINT = {Fill.WHITE: "#fff", Fill.HATCHED: "url(#hatch)", Fill.GREY: "#999", Fill.BLACK: INK}
_DARKNESS = {Fill.WHITE: 0, Fill.HATCHED: 0.24, Fill.GREY: 0.43, Fill.BLACK: 1}
_LINE_WEIGHT = 6

# Small, medium and large. Each is at least a third bigger than the one before.
_RADII = {
    Layout.SINGLE: (30, 52, 76),
    Layout.CLUSTER: (13, 19, 26),
    Layout.QUAD: (18, 27, 38),
    Layout.GRID: (11, 17, 24),
    Layout.LEFT: (17, 28, 41),
    Layout.RIGHT: (17, 28, 41),
    Layout.ROSETTE: (13, 18, 25),
    Layout.FRAME: (41, 57, 84),
    Layout.RING: (6, 9, 12),
    Layout.CORE: (18, 28, 46),
}

_RING_RADIUS = 80
_EDGE = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_CENTRE = (0, 0)
_PIPS = ((8,), (7, 3), (7, 8, 3), (7, 1, 3, 5), (7, 1, 3, 5, 8), (7, 6, 5, 1, 2, 3))
_PIPS_UP_TO_NINE = (*_PIPS, (*_PIPS[-1], 8), tuple(range(8)), tuple(range(9)))


def _polar(radius: float, degrees: float) -> Point:
    """The point at a bearing, clockwise from the top."""
    return radius * sin(radians(degrees)), -radius * cos(radians(degrees))


def _outline(shape: Shape, centre: Point, radius: float, degrees: float) -> list[Point]:
    along, across = radius * cos(radians(degrees)), radius * sin(radians(degrees))
    return [
        (centre[0] + x * along - y * across, centre[1] + x * across + y * along)
        for x, y in _OUTLINES[shape]
    ]


def _regular(sides: int, radius: float, start: float = 0) -> list[Point]:
    return [_polar(radius, start + corner * 360 / sides) for corner in range(sides)]


def _arc(radius: float, start: int, end: int) -> list[Point]:
    return [_polar(radius, degrees) for degrees in range(start, end + 1, 5)]


def _lowered(points: list[Point], by: float) -> list[Point]:
    return [(x, y + by) for x, y in points]


def _mirrored(right_half: list[Point]) -> list[Point]:
    return right_half + [(-x, y) for x, y in reversed(right_half) if x]


_ARM = 0.31
# Around the origin, pointing up, with y growing downwards. Radii are near 1 and adjusted by eye,
# so that different shapes of one size look equally big.
_OUTLINES: dict[Shape, list[Point]] = {
    Shape.CIRCLE: _arc(0.9, 0, 355),
    Shape.SQUARE: _regular(4, 1.12, start=45),
    Shape.TRIANGLE: _lowered(_regular(3, 1.1), 0.2),
    Shape.DIAMOND: _mirrored([(0, -1.04), (0.68, 0), (0, 1.04)]),
    Shape.PENTAGON: _lowered(_regular(5, 0.99), 0.05),
    Shape.HEXAGON: _regular(6, 0.98),
    Shape.STAR: _lowered(
        [_polar(0.5 if step % 2 else 1.05, step * 36) for step in range(10)], 0.07
    ),
    Shape.CROSS: _mirrored(
        [(_ARM, -0.9), (_ARM, -_ARM), (0.9, -_ARM), (0.9, _ARM), (_ARM, _ARM), (_ARM, 0.9)]
    ),
    Shape.ARROW: _mirrored([(0, -1), (0.72, -0.1), (0.28, -0.1), (0.28, 0.94)]),
    Shape.DART: _mirrored([(0, -1.04), (0.64, 0.82), (0, 0.42)]),
    Shape.DROP: [(0, -1.04), *_lowered(_arc(0.6, 65, 295), 0.38)],
    Shape.NOTCHED: [(0, 0), *_arc(0.9, 35, 325)],
}


def _lattice(pitch: float) -> list[Point]:
    return [(x * pitch, y * pitch) for x, y in (*_EDGE, _CENTRE)]


_PLACES: dict[Layout, list[Point]] = {
    Layout.QUAD: _lattice(45)[7:8] + _lattice(45)[1:6:2],
    Layout.GRID: _lattice(58),
    Layout.LINES: _lattice(68),
    Layout.ROSETTE: [_polar(63, step * 45) for step in range(8)],
    Layout.RING: [_polar(_RING_RADIUS, step * 45) for step in range(8)],
}
# The ends of each line, as places on the lattice: spokes, then the diamond, then the square.
_SEGMENTS = (
    *((8, edge) for edge in range(8)),
    *((edge, (edge + 2) % 8) for edge in (0, 2, 4, 6, 7, 1, 3, 5)),
)


def draw_cell(cell: Cell) -> str:
    """The cell's ink. Its document must also hold ``DEFINITIONS``."""
    parts = []
    for index, layer in enumerate(cell.layers):
        parts.append(_guides(layer.layout))
        if layer.layout is Layout.LINES:
            parts.append(_lines(layer))
        else:
            parts.append(_shapes(layer, over_ink=index > 0 or layer.layout is Layout.RING))
    return f'<g stroke-linejoin="round" stroke-linecap="round">{"".join(parts)}</g>'


def ink(cell: Cell) -> float:
    """About how many square pixels of ink the cell takes, ignoring overlaps."""
    total = 0.0
    for layer in cell.layers:
        if layer.layout is Layout.LINES:
            total += sum(dist(*ends) for ends in _line_ends(layer)) * _LINE_WEIGHT
            continue
        corners = _outline(layer.shape, _CENTRE, _radius(layer), 0)
        edges = list(pairwise([*corners, corners[0]]))
        area = abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in edges)) / 2
        border = sum(dist(*edge) for edge in edges) * _weight(layer)
        total += len(_placements(layer)) * (area * _DARKNESS[layer.fill] + border)
    return total


def _guides(layout: Layout) -> str:
    """Faint marks that show which positions are empty."""
    dots = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{GUIDE}"/>'
        for x, y in _PLACES.get(layout, ())
    )
    track = f'fill="none" stroke="{GUIDE}" stroke-width="1.4"'
    if layout is Layout.QUAD:
        return f'<path d="{_path(_PLACES[layout])}Z" {track}/>{dots}'
    if layout is Layout.RING:
        return f'<circle r="{_RING_RADIUS}" {track}/>{dots}'
    return dots


def _line_ends(layer: Layer) -> list[list[Point]]:
    return [[_PLACES[Layout.LINES][end] for end in _SEGMENTS[line]] for line in layer.positions]


def _lines(layer: Layer) -> str:
    path = "".join(map(_path, _line_ends(layer)))
    return f'<path d="{path}" fill="none" stroke="{INK}" stroke-width="{_LINE_WEIGHT}"/>'


def _shapes(layer: Layer, *, over_ink: bool) -> str:
    path = "".join(
        _path(_outline(layer.shape, centre, _radius(layer), layer.rotation + turn)) + "Z"
        for centre, turn in _placements(layer)
    )
    weight = _weight(layer)
    # A white margin keeps black on black, or hatching on hatching, apart.
    margin = f'<path d="{path}" fill="#fff" stroke="#fff" stroke-width="10"/>'
    drawn = f'<path d="{path}" fill="{_paint(layer)}" stroke="{INK}" stroke-width="{weight}"/>'
    return margin + drawn if over_ink else drawn


def _radius(layer: Layer) -> int:
    return _RADII[layer.layout][list(Size).index(layer.size)]


def _paint(layer: Layer) -> str:
    if layer.fill is Fill.HATCHED and _radius(layer) < _FINE_BELOW:
        return "url(#fine-hatch)"
    return _PAINT[layer.fill]


def _weight(layer: Layer) -> float:
    return 3.4 if layer.layout in (Layout.SINGLE, Layout.FRAME) else 2.8


def _placements(layer: Layer) -> list[tuple[Point, int]]:
    """Each shape's centre, and the turn that the layout adds to it."""
    match layer.layout:
        case Layout.CLUSTER:
            places = _lattice(42 if layer.count in (2, 4) else 50 if layer.count < 6 else 58)
            squeeze = 0.68 if layer.count == 6 else 1
            pips = _PIPS_UP_TO_NINE[layer.count - 1]
            return [((places[pip][0] * squeeze, places[pip][1]), 0) for pip in pips]
        case Layout.ROSETTE:
            return [(_PLACES[layer.layout][at], at * 45 + 180) for at in layer.positions]
        case Layout.QUAD | Layout.GRID | Layout.RING:
            return [(_PLACES[layer.layout][at], 0) for at in layer.positions]
        case Layout.LEFT:
            return [((-47, 0), 0)]
        case Layout.RIGHT:
            return [((47, 0), 0)]
        case _:
            return [(_CENTRE, 0)]


def _path(points: list[Point]) -> str:
    return "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
