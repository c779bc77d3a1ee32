"""The auditor's map in docs/secrets.md is whole, and short enough to read."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = {
    file.relative_to(ROOT / "src/lacre").as_posix(): file.read_text(encoding="utf-8")
    for file in (ROOT / "src/lacre").rglob("*.py")
}
MAP = (ROOT / "docs/secrets.md").read_text(encoding="utf-8")
LISTED = set(re.findall(r"^\| `(\S+\.py)` \|", MAP, re.MULTILINE))


def files_with(pattern):
    return {name for name, text in SOURCE.items() if re.search(pattern, text)}


def test_it_lists_every_file_that_opens_a_key_or_an_envelope_or_handles_a_seal():
    guarded = files_with(r"secrecy(\.| import .*)(opening|locking|seals)\b|\benclose_answer\b")

    assert len(guarded) > 10
    assert guarded <= LISTED <= set(SOURCE)


def test_only_secrecy_looks_inside_a_key():
    assert files_with(r"\._identities\b") == {"secrecy/envelopes.py", "secrecy/opening.py"}


def test_it_is_as_short_as_it_says():
    assert sum(SOURCE[name].count("\n") for name in LISTED) < 1500
