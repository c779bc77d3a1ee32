"""Streaming JSON objects from a file: one to a line, spread over lines, or in one array."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO, cast

from lacre.errors import InputError
from lacre.tables.source import Source
from lacre.tables.text import LARGEST_FILE, MIB, open_text

LARGEST_RECORD = 64 * MIB
"""In characters."""

# Joining files with `cat` leaves byte order marks between records, and DOS ends one with Ctrl-Z.
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff\x1a]*")
_DECODER = json.JSONDecoder()


def read_jsonl(
    file: Source | Path, *, limit: int = LARGEST_FILE
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with the number of the line on which it starts."""
    with open_text(file, limit=limit) as text:
        cursor = _Cursor(text, file)
        in_array = cursor.peek() == "["
        if in_array:
            cursor.skip()
        while cursor.peek() == "{":
            yield cursor.line, cursor.take_object()
        if in_array and not cursor.peek():
            raise InputError(
                "{file} ends on line {line} with its array still open. It may have been cut short.",
                file=file,
                line=cursor.line,
            )
        if in_array and cursor.peek() == "]":
            cursor.skip()
        if cursor.peek():
            raise InputError(
                "{file}, line {line}: this is not a JSON object. "
                "Give one object to a line, or one array of objects.",
                file=file,
                line=cursor.line,
            )


def first_object(source: Source, shrink: Mapping[str, Callable[[Any], object]]) -> dict[str, Any]:
    """The file's first object. An array under a key of `shrink` is never held whole: each of its
    elements is replaced, as it is read, by what that key's function makes of it."""
    document: dict[str, Any] = {}
    with open_text(source) as text:
        cursor = _Cursor(text, source)
        if cursor.peek() == "[":
            cursor.skip()
        cursor.expect("{")
        for key in cursor.values_until("}"):
            cursor.expect(":")
            if cursor.peek() == "[" and (function := shrink.get(str(key))):
                cursor.skip()
                document[str(key)] = [function(value) for value in cursor.values_until("]")]
            else:
                document[str(key)] = cursor.take_object()
    return document


class _Cursor:
    """A place in a stream, with as much text after it as the next record needs."""

    def __init__(self, text: TextIO, file: Source | Path) -> None:
        self.line = 1
        self._text = text
        self._file = file
        self._buffer = ""
        self._place = 0

    def peek(self) -> str:
        """The next character that means something, or "" at the end."""
        while True:
            if gap := _BETWEEN_RECORDS.match(self._buffer, self._place):
                self._move_to(gap.end())
            if self._place < len(self._buffer) or not self._read_more():
                return self._buffer[self._place : self._place + 1]

    def skip(self) -> None:
        self._place += 1

    def expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise InputError(
                "{file}, line {line}: the JSON is damaged or cut short. Copy or download it again.",
                file=self._file,
                line=self.line,
            )
        self.skip()

    def values_until(self, closing: str) -> Iterator[Any]:
        while self.peek() not in (closing, ""):
            yield self.take_object()
        self.expect(closing)

    def take_object(self) -> dict[str, Any]:
        while True:
            try:
                record, end = _DECODER.raw_decode(self._buffer, self._place)
            except json.JSONDecodeError as error:
                # No token spans lines, so a fault before a line's end is not for want of text.
                if self._buffer.find("\n", error.pos) >= 0 or not self._read_more():
                    raise self._fault(error.msg.removesuffix(" at").lower()) from error
            except RecursionError as error:
                raise self._fault("nested too deeply") from error
            except ValueError as error:
                raise self._fault("a number is too long") from error
            else:
                self._move_to(end)
                return cast(dict[str, Any], record)

    def _move_to(self, place: int) -> None:
        self.line += self._buffer.count("\n", self._place, place)
        self._place = place

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._place
        if held >= LARGEST_RECORD:
            raise InputError(
                "{file}, line {line}: a record is longer than {limit} MiB, which is the limit. "
                "Shorten or remove it.",
                file=self._file,
                line=self.line,
                limit=LARGEST_RECORD // MIB,
            )
        # Doubling keeps the cost of parsing a long record again and again linear.
        more = self._text.read(min(max(MIB, held), LARGEST_RECORD - held))
        self._buffer, self._place = self._buffer[self._place :] + more, 0
        return bool(more)

    def _fault(self, reason: str) -> InputError:
        return InputError(
            "{file}, line {line}: the record is not valid JSON ({reason}). Mend or remove it.",
            file=self._file,
            line=self.line,
            reason=reason,
        )
