"""Which run a reply file holds, from a name such as `gpt-4o_standard(10 options)_cot.jsonl`."""

import re
from pathlib import Path
from urllib.parse import unquote

from lacre.errors import InputError
from lacre.open_sets.scoring import Run
from lacre.terms import Mode, Presentation

_MODES = {
    "cot": Mode.REASONING,
    "reasoning": Mode.REASONING,
    "direct": Mode.ANSWERS,
    "answers": Mode.ANSWERS,
}
_ENDINGS = re.compile(r"(?: ?\(\d+\)|\.(?:jsonl|ndjson|json|txt|gz|zstd?))+$", re.IGNORECASE)
# Parts are taken from the end and only after an underscore: many a model has "-vision" in its name.
_MODE = re.compile(rf"(?:^|_)({'|'.join(_MODES)})$", re.IGNORECASE)
_PRESENTATION = re.compile(
    r"(?:^|_)(?:(vision)|standard(?:[ _-]?\(?(4|10)(?:[ _-]?opt(?:ion)?s)?\)?)?)_?$", re.IGNORECASE
)
_NOT_IN_A_NAME = re.compile(r'^[-.]|[%/\\:*?"<>|]')


def file_stem(run: Run) -> str:
    """The name from which `run_named_by` reads `run` back. A slash, for one, is written %2F."""
    model = _NOT_IN_A_NAME.sub(lambda found: f"%{ord(found[0]):02X}", run.model)
    mode = "cot" if run.mode is Mode.REASONING else "direct"
    return f"{model}_{run.configuration.replace(' (', '(')}_{mode}"


def run_named_by(
    path: Path,
    model: str | None = None,
    mode: Mode | None = None,
    presentation: Presentation | None = None,
) -> Run:
    """What is given explicitly overrides the name."""
    rest = _ENDINGS.sub("", path.name)
    rest, named_mode = _take(_MODE, rest)
    rest, shown = _take(_PRESENTATION, rest)
    if named_mode is None:
        rest, named_mode = _take(_MODE, rest)

    if mode is None and named_mode:
        mode = _MODES.get(named_mode[1].casefold())
    if presentation is None and shown:
        presentation = Presentation.VISION if shown[1] else Presentation.STANDARD
    model = (model or "").strip() or unquote(rest)
    if not (model and mode and presentation):
        parts = {
            "--model NAME": model,
            "--mode answers|reasoning": mode,
            "--presentation standard|vision": presentation,
        }
        raise InputError(
            "The name of {file} does not say which run it holds. Give {flags}, or name it like "
            "'MODEL_standard(10 options)_cot.jsonl' or 'MODEL_vision_direct.jsonl'.",
            file=path,
            flags=" and ".join(flag for flag, value in parts.items() if not value),
        )
    count = shown[2] if shown and presentation is Presentation.STANDARD else None
    return Run(model, mode, presentation, int(count) if count else None)


def _take(part: re.Pattern[str], name: str) -> tuple[str, re.Match[str] | None]:
    found = part.search(name)
    return name[: found.start()] if found else name, found
