"""Coverage-guided fuzzing of the grammar, with Atheris: `make fuzz`.

It runs for ten minutes, and stops at a crash or at an input that takes over ten seconds. Further
arguments are libFuzzer's. The first byte picks a form and a language, and a line break divides two
answers. It starts from the tests' own cases.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["lacre"]):
    from lacre.answers.exact import units
    from tests.answers.fuzz import FORMS, PIECES, is_read

from tests.answers import test_new_kinds, test_open_keys

LANGUAGES = (None, "en", "es")


def read(data):
    picked = data[0] if data else 0
    text, _, other = data[1:].decode(errors="ignore").partition("\n")
    is_read(text, other or text, FORMS[picked % len(FORMS)], LANGUAGES[picked // len(FORMS) % 3])


def seeds():
    for a, b in test_open_keys.SAME + test_open_keys.DIFFERENT + test_open_keys.RIGHT:
        yield FORMS.index(None), f"{a}\n{b}"
    for form, key, right, _ in test_new_kinds.CASES:
        alike = (place for place, it in enumerate(FORMS) if it and it.kind == form.kind)
        yield from ((place, text) for place in alike for text in (key, *right))


def main():
    units.load()
    with tempfile.TemporaryDirectory() as folder:
        corpus, words = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for number, (picked, text) in enumerate(seeds()):
            (corpus / str(number)).write_bytes(bytes([picked]) + text.encode())
        escaped = ("".join(f"\\x{b:02x}" for b in it.encode(errors="replace")) for it in PIECES)
        words.write_text("".join(f'"{word}"\n' for word in escaped))
        options = ["-max_total_time=600", "-timeout=10", "-max_len=4000", f"-dict={words}"]
        atheris.Setup([sys.argv[0], str(corpus), *options, *sys.argv[1:]], read)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
