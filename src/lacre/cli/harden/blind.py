"""`lacre harden blind`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from lacre.cli.harden import asking, panels
from lacre.cli.models import ConcurrencyOption, MaxTokensOption, PromptOption, TemperatureOption
from lacre.cli.output import JsonFlag, note, print_json, print_table, say, warn
from lacre.errors import InputError
from lacre.files import write_whole
from lacre.items.item import Item
from lacre.open_sets.harden.blind import Sight, ask_panels
from lacre.open_sets.harden.rule import TRIES
from lacre.open_sets.harden.sifting import SPEC_COLUMN, read_keys, sift
from lacre.open_sets.reading import read_open_set, survey
from lacre.open_sets.writing import check_destination, write_open_set
from lacre.runner.prompts import read_prompt
from lacre.terms import Language

_MOST_LISTED = 20
_TITLES = {Sight.TEXT: "Text alone", Sight.OPTIONS: "Options alone", SPEC_COLUMN: "Figure specs"}


def command(
    dataset: asking.DatasetArgument,
    out: asking.OutOption,
    model: panels.ModelsOption = None,
    base_url: asking.BaseUrlsOption = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the report, as JSON.")
    ] = None,
    tries: panels.TriesOption = TRIES,
    more_than: panels.MoreThanOption = None,
    quorum: panels.QuorumOption = None,
    options_model: panels.OptionsModelsOption = None,
    options_area: panels.AreaOption = None,
    drop_flagged: Annotated[
        bool, typer.Option("--drop-flagged", help="Also drop what the options alone give away.")
    ] = False,
    language: asking.LanguageOption = Language.ENGLISH,
    prompt: PromptOption = None,
    concurrency: ConcurrencyOption = 4,
    max_tokens: MaxTokensOption = None,
    temperature: TemperatureOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Drop the items that models answer without their images. The same command again resumes.

    Replies are kept in OUT.work, so other thresholds can be tried without asking again.
    """
    lineup = panels.line_up(
        model,
        options_model,
        base_url,
        area=options_area,
        tries=tries,
        more_than=more_than,
        quorum=quorum,
        max_tokens=max_tokens,
        temperature=temperature,
    )
    check_destination(out)
    asking.check_apart(dataset, out, report)
    if report and (report.is_dir() or not report.parent.is_dir()):
        raise InputError(
            "--report must be a file in a folder that exists, not {file}.", file=report
        )
    for remark in survey(dataset).notes:
        note(remark)
    keys = read_keys(dataset)
    if not (lineup.rules or keys.giveaways):
        raise InputError("Name the models to ask, each with --model PROVIDER/NAME.")

    def items() -> Iterator[tuple[int, Item]]:
        return enumerate(entry.item for entry in read_open_set(dataset))

    asked = lineup.panels(items, language, read_prompt(prompt) if prompt else None)
    panels.check_askable(asked, dataset)
    place = asking.workplace(out.with_name(f"{out.name}.work"), concurrency)
    with asking.resumable():
        choices = ask_panels(asked, place, before_any=panels.tell_jobs)
    sifted = sift(keys, asked, choices, drop_flagged=drop_flagged)
    entries = enumerate(read_open_set(dataset))
    write_open_set(out, (entry for number, entry in entries if number not in sifted.dropped))
    if report:
        write_whole(report, json.dumps(sifted.report, indent=2).encode() + b"\n")
    for warning in sifted.report["warnings"]:
        warn(warning)
    if not sifted.report["kept"]:
        warn(f"Every item was dropped, so {out} holds none.")
    if as_json:
        print_json(sifted.report)
    else:
        _summarise(sifted.report, out)


def _summarise(report: dict[str, Any], out: Path) -> None:
    say(f"Kept {report['kept']:,} of {report['items']:,} items in {out}.")
    for name, check in report["checks"].items():
        if not check:
            continue
        say(f"\n{_TITLES[name]} caught {check['caught']:,} of {check['items']:,}.")
        say(f"An item is caught if {check['rule']}.")
        if name == SPEC_COLUMN:
            say(f"Luck alone would catch {check['by_luck']['guessing']:,.2f} items.")
        else:
            say(panels.luck_in_words(**check["by_luck"]))
    if report["checks"][Sight.TEXT] and (unasked := len(report["not_asked_as_text"])):
        say(f"\nNot asked as text, having no options in words: {unasked:,}.")
    rows = [
        (entry["id"], verdict, "; ".join(_why(*reason) for reason in entry["why"].items()))
        for verdict in ("dropped", "flagged")
        for entry in report[verdict]
    ]
    if rows:
        say()
        print_table(("Item", "Verdict", "Why"), rows[:_MOST_LISTED])
    if len(rows) > _MOST_LISTED:
        say(f"And {len(rows) - _MOST_LISTED:,} more, which --report and --json list.")


def _why(check: str, found: dict[str, list[object]]) -> str:
    if check == SPEC_COLUMN:
        return ", ".join(map(str, found["attacks"]))
    return f"{_TITLES[check].lower()}, right {', '.join(map(str, found['right']))} times"
