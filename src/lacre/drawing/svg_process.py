"""The process that draws one sanitised SVG, from standard input to standard output."""

import sys

from lacre.drawing.raster import render_png
from lacre.drawing.typefaces import FALLBACKS
from lacre.isolation import Cap, limit_this_process

if __name__ == "__main__":
    limit_this_process(Cap(seconds=60, megabytes=1024))
    sys.stdout.buffer.write(render_png(sys.stdin.buffer.read().decode(), more_fonts=FALLBACKS))
