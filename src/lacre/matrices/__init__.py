"""3×3 matrices: their spec, their plates, a generator and solvers."""

from lacre.matrices.generator import MAX_DEPTH, Generated, generate, generate_test
from lacre.matrices.plates import draw_plate, draw_plate_svg
from lacre.matrices.solver import BASELINES, Baseline, solve
from lacre.matrices.spec import Matrix, read_matrix

__all__ = [
    "BASELINES",
    "MAX_DEPTH",
    "Baseline",
    "Generated",
    "Matrix",
    "draw_plate",
    "draw_plate_svg",
    "generate",
    "generate_test",
    "read_matrix",
    "solve",
]
