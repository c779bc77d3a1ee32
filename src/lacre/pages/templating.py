"""The Jinja2 environment behind every page."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    PackageLoader,
    StrictUndefined,
    pass_context,
)

from lacre.pages import display, translation

STATIC = Path(__file__).parent / "static"


def make_environment(*loaders: BaseLoader) -> Environment:
    """Templates come from each loader in turn, then from the shared folder.

    The caller adds the global `static(name)`, since each server has its own addresses.
    """
    environment = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("lacre.pages")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        _=translation.gettext, ngettext=translation.ngettext, language=translation.current_language
    )
    environment.globals.update(
        what_to_write=_on_first_use("lacre.drawing.instructions", "what_to_write"),
        item_html=_on_first_use("lacre.pages.prose", "item_html"),
        part_html=_on_first_use("lacre.pages.prose", "part_html"),
        mentioned=_on_first_use("lacre.drawing.markup", "mentioned"),
    )
    for name in ("item_title", "item_excerpt", "item_differences"):
        environment.globals[name] = _on_first_use("lacre.pages.titles", name)
    for name in ("term", "number", "percent", "day", "clock", "duration"):
        environment.filters[name] = _at_each_use(getattr(display, name))
    return environment


def _at_each_use(show: Callable[..., object]) -> Callable[..., object]:
    """Jinja would work out a constant's filter once, in the first reader's language."""
    return pass_context(lambda _, *arguments, **options: show(*arguments, **options))


def _on_first_use(module: str, name: str) -> Callable[..., object]:
    """Markdown is slow to load, and a report shows no item."""
    return lambda *given, **named: getattr(import_module(module), name)(*given, **named)
