"""`lacre harden options`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lacre.cli.desk.options import YesFlag, agreed
from lacre.cli.harden import asking
from lacre.cli.harden.reviewer import review
from lacre.cli.models import ConcurrencyOption, MaxTokensOption, TemperatureOption
from lacre.cli.output import JsonFlag, note, print_json, say, warn
from lacre.errors import InputError, LacreError
from lacre.open_sets.harden.review import accept_the_rest, is_open, reviewing
from lacre.open_sets.harden.ten_options import REVIEW_COLUMN, Extension
from lacre.open_sets.writing import check_destination, write_open_set
from lacre.runner.providers.registry import Model
from lacre.terms import Language

_MOST_LISTED = 10


def command(
    dataset: asking.DatasetArgument,
    proposer: Annotated[str, typer.Option(metavar=asking.MODEL, help="Writes wrong options.")],
    screener: Annotated[str, typer.Option(metavar=asking.MODEL, help="Weeds them out.")],
    out: asking.OutOption,
    base_url: asking.BaseUrlsOption = None,
    unreviewed: Annotated[
        bool,
        typer.Option("--unreviewed", help="Skip the person. The output is marked as unreviewed."),
    ] = False,
    no_images: Annotated[
        bool, typer.Option("--no-images", help="Send only text, for models that cannot see.")
    ] = False,
    language: asking.LanguageOption = Language.ENGLISH,
    concurrency: ConcurrencyOption = 4,
    max_tokens: MaxTokensOption = None,
    temperature: TemperatureOption = None,
    yes: YesFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Extend each item to ten options, and shuffle them. The same command again resumes.

    One model proposes, another screens, and you accept, edit or reject each. Both models are shown
    the answers.
    """
    named = [("--proposer", proposer), ("--screener", screener)]
    models = asking.find_models(named, base_url, max_tokens=max_tokens, temperature=temperature)
    asking.check_keys_stay_apart(models)
    check_destination(out)
    asking.check_apart(dataset, out)
    if out.exists():
        raise InputError(
            "{file} is already there, and may hold a review. Delete it, or use another name.",
            file=out,
        )
    extension = Extension(dataset, language, images=not no_images)
    for remark in extension.notes:
        note(remark)
    if len({(model.name, model.recipient) for model in models}) == 1:
        warn("The proposer is screening its own work, and will tend to miss its own mistakes.")

    def agree(asked: list[Model]) -> None:
        asking.tell_hosts(asked, "the items and their answers")
        if not agreed(f"Show the answers to {asking.hosts_of(asked)}?", yes):
            raise LacreError("No item was sent. To agree without being asked, add --yes.")

    place = asking.workplace(out.with_name(f"{out.name}.work"), concurrency)
    with asking.resumable():
        extension.gather(models[0], models[1], place, agree)
        with reviewing(extension, place) as decide:
            if unreviewed:
                accept_the_rest(extension)
            else:
                review(extension, decide, place.folder)
            if left := sum(map(is_open, extension.drafts.values())):
                raise LacreError(
                    "Items still to review: {left:,}. {file} is written when there are none. Your "
                    "verdicts are saved, and the same command resumes.",
                    left=left,
                    file=out,
                )
            write_open_set(out, extension.extended(reviewed=not unreviewed))
    place.clear()  # it says which options are new
    report = extension.report(reviewed=not unreviewed)
    if unreviewed:
        warn(f"No person checked the new options, and the column {REVIEW_COLUMN} says so.")
    if as_json:
        print_json(report)
    else:
        _summarise(report, out)


def _summarise(report: dict[str, Any], out: Path) -> None:
    say(f"Wrote {report['items']:,} items to {out}{'' if report['reviewed'] else ', unreviewed'}.")
    say(
        f"Options: {report['proposed']:,} proposed, {sum(report['refused'].values()):,} refused by "
        f"rule, {report['screened_out']:,} screened out, {report['added']:,} added."
    )
    lists = {
        "Fewer than ten options": [
            f"{it['id']} ({it['options']})" for it in report["fewer_than_ten"]
        ],
        "Left as they were, since their options are pictures": report["options_are_pictures"],
        "Already repeated an option": report["repeat_an_option"],
        "Columns dropped, since they may tell of the old options": report["columns_dropped"],
    }
    for title, names in lists.items():
        more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
        if names:
            say(f"{title}: {', '.join(names[:_MOST_LISTED])}{more}.")
    if report["explanations_dropped"]:
        say(f"Explanations dropped for naming old letters: {report['explanations_dropped']:,}.")
