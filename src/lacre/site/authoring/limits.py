"""How large an author's item may be, typed or imported. Texts are counted in characters."""

MAX_OPTIONS = 10
MAX_PLATES = 20
MAX_QUESTION = 20_000
MAX_OPTION = 2_000
