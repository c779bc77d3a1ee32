"""A program written against any release still works: nothing that was offered is gone."""

import pytest

from tests.releases import surface


def missing(part, today):
    pinned = surface.released(part)
    assert pinned
    return sorted(pinned - set(today))


@pytest.mark.parametrize(
    ("part", "today"),
    [("command", surface.commands), ("route", surface.routes), ("python", surface.python_names)],
)
def test_every_released_name_is_still_there(part, today):
    assert missing(part, today()) == []


@pytest.mark.slow
def test_every_released_json_key_is_still_printed(tmp_path):
    assert missing("json", surface.json_keys(tmp_path)) == []
