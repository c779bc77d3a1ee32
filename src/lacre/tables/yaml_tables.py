"""YAML, which holds the same shapes of table as JSON."""

import re
from typing import Any

from lacre.errors import InputError
from lacre.tables.limits import Limits
from lacre.tables.source import Source
from lacre.tables.text import MIB, read_text

LARGEST = 16 * MIB
_DEEPEST = 50
_ENTRY = re.compile(r"\s*(?:- +)?[^,;\t|]+?:(?: |$)|---|\s*- ")
_HEADINGS = re.compile(r'[\w"][^:]*[,;\t][^:]*')
"""Not indented, with separators and no colon: YAML has no such line, and a CSV begins with one."""


def is_yaml(source: Source, sample: str) -> bool:
    lines = [line for line in sample.splitlines()[:200] if line.strip() and line.strip()[0] != "#"]
    entries = sum(_ENTRY.match(line[:200]) is not None for line in lines[:20])
    named = re.search(r"\.ya?ml(\.gz|\.zst)?$", source.name, re.IGNORECASE)
    has_headings = any(_HEADINGS.fullmatch(line[:200]) for line in lines[:20])
    return bool(named) or (entries > 0.8 * len(lines[:20]) > 1 and not has_headings)


def read_yaml(source: Source, limits: Limits) -> Any:
    """Every value stays text, as printed: "no" may be a language, and 71.50 has two decimals."""
    import yaml

    text = read_text(source, limit=min(limits.size, LARGEST))
    try:
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            # An alias can stand for any amount of data, and the loader's stack is limited.
            if depth > _DEEPEST or isinstance(event, yaml.AliasEvent):
                raise InputError(
                    "{file} uses aliases (*name), or is nested over {most} deep. Write its "
                    "records out in full.",
                    file=source.name,
                    most=_DEEPEST,
                )
        documents = [one for one in yaml.load_all(text, yaml.CBaseLoader) if one]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            "{file}, line {line}: this is not valid YAML. Mend it, or export it again.",
            file=source.name,
            line=mark.line + 1 if mark else 1,
        ) from error
    return documents[0] if len(documents) == 1 else documents
