"""The report as HTML: a fragment for the site, or a file that stands alone."""

from functools import cache
from math import ceil, floor

from jinja2 import Environment
from markupsafe import Markup

from lacre.audit import phrases
from lacre.audit.findings import READING, SCOPE, findings
from lacre.audit.headline import headline
from lacre.audit.signals import Signals
from lacre.pages.standalone import standalone
from lacre.pages.templating import make_environment
from lacre.pages.translation import _, explain, speaking

MAX_ROWS_SHOWN = 500


def report_fragment(report: Signals) -> Markup:
    return _render("audit/report.html", report)


def panel_fragment(report: Signals) -> Markup:
    """The headline and each signal's figure."""
    return _render("audit/panel.html", report)


def standalone_page(report: Signals, language: str) -> str:
    with speaking(language):
        title = _("Ranking audit")
        heading = Markup('<h1 class="unseen">{0}</h1><p class="eyebrow" aria-hidden="true">{0}</p>')
        return standalone(title, heading.format(title) + report_fragment(report), "audit.css")


def _render(template: str, report: Signals) -> Markup:
    html = (
        _environment()
        .get_template(template)
        .render(
            report=report,
            headline=headline(report),
            findings=findings(report),
            notes=[explain(note) for note in report.notes],
            ticks=_ticks(report),
        )
    )
    return Markup(html)  # noqa: S704 - from an autoescaping template


@cache
def _environment() -> Environment:
    environment = make_environment()
    environment.globals.update(
        say=phrases,
        scope=SCOPE,
        reading=READING,
        most=MAX_ROWS_SHOWN,
    )
    return environment


def _ticks(report: Signals, shown: int = 10) -> list[float]:
    """A round axis that holds the first models and their intervals."""
    ends = [end for one in report.ranking[:shown] for end in one.interval or [one.score]]
    low, high = min(ends), max(ends)
    step = next((step for step in (0.5, 1, 2, 5, 10, 25) if high - low <= 4 * step), high - low)
    first = floor(low / step)
    last = max(ceil(high / step), first + 1)
    if last * step > 100 >= high:
        first, last = min(first, last - 2), last - 1
    return [n * step for n in range(first, last + 1)]
