"""Telling cheaply whether a file may be a log, and reading a large JSON document in pieces."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from lacre.errors import InputError
from lacre.tables.jsonl import Cursor
from lacre.tables.source import Source
from lacre.tables.text import open_text

HEAD = 256 * 1024
"""In bytes: how much of a file `may_be_log` is shown."""

_OPENING = re.compile(r"[\s\ufeff]*(\[\s*)?\{")
_TELLING_KEY = re.compile(
    r'"(?:results|eval|config_general|model_configs|configs)"\s*:\s*\{'
    r'|"(?:doc_id|model_args|runs|sittings|ranking|options)"\s*:|"lacre\.\w+"'
)


def may_be_log(head: bytes) -> bool:
    text = head.decode(json.detect_encoding(head), "ignore")
    return bool(_OPENING.match(text) and _TELLING_KEY.search(text))


def first_object(source: Source, shrink: Mapping[str, Callable[[Any], object]]) -> dict[str, Any]:
    """The file's first object. An array under a key of `shrink` is never held whole: each of its
    elements is replaced, as it is read, by what that key's function makes of it."""
    document: dict[str, Any] = {}
    with open_text(source) as text:
        cursor = Cursor(text, source)
        if cursor.peek() == "[":
            cursor.skip()
        _expect(cursor, "{", source)
        for key in _values(cursor, "}", source):
            _expect(cursor, ":", source)
            if cursor.peek() == "[" and (function := shrink.get(str(key))):
                cursor.skip()
                document[str(key)] = [function(value) for value in _values(cursor, "]", source)]
            else:
                document[str(key)] = cursor.take_object()
    return document


def _values(cursor: Cursor, closing: str, source: Source) -> Iterator[Any]:
    while cursor.peek() not in (closing, ""):
        yield cursor.take_object()
    _expect(cursor, closing, source)


def _expect(cursor: Cursor, mark: str, source: Source) -> None:
    if cursor.peek() != mark:
        raise InputError(
            "{file}, line {line}: the JSON is damaged or cut short. Copy or download it again.",
            file=source,
            line=cursor.line,
        )
    cursor.skip()
