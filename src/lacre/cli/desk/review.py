"""`lacre desk review`."""

from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.desk.options import (
    DeskOption,
    PassphraseFileOption,
    SealsKeyOption,
    SealsPassphraseFileOption,
    passphrase,
    unlock,
)
from lacre.cli.output import JsonFlag, note, print_json, progress, say, warn
from lacre.desk.store.folder import open_desk, unlock_key_file
from lacre.desk.unsealed.review import compare_reviews, open_reviews
from lacre.errors import InputError
from lacre.files import read_file, write_whole
from lacre.formats.reviews import MAX_REVIEWS_BYTES, MAX_VERDICTS_BYTES, VerdictsFile


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The site's reviews file.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A file or a folder. By default, ./NAME.verdicts.json."),
    ] = None,
    folder: DeskOption = None,
    passphrase_file: PassphraseFileOption = None,
    seals_passphrase_file: SealsPassphraseFileOption = None,
    seals_key_file: SealsKeyOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare reviewers' answers with the seals, and write only whether each agreed."""
    desk = open_desk(folder)
    envelope = read_file(file, MAX_REVIEWS_BYTES)
    out = _destination(file, out or Path())
    key_file = seals_key_file or desk.seals_key_file
    if not key_file.exists():
        raise InputError(
            "There is no seals key at {file}. If it is kept elsewhere, name it with --seals-key "
            "FILE. If it was destroyed, reviews can no longer be compared.",
            file=key_file,
        )
    reviews = open_reviews(unlock(desk, passphrase_file), envelope, file)
    seals_key = unlock_key_file(key_file, passphrase("seals", seals_passphrase_file))
    with progress("Comparing") as report:
        compared = compare_reviews(desk, seals_key, reviews, file, report)
    write_whole(out, compared.dump(indent=2))

    agreed = sum(verdict.agreed for verdict in compared.verdicts.values())
    disputed = len(compared.verdicts) - agreed
    if left := len(reviews.reviews) - len(compared.verdicts):
        warn(f"Reviews of items sealed to another key: {left}. Run again with its --seals-key.")
    if as_json:
        print_json({"file": str(out), "agreed": agreed, "disputed": disputed, "left": left})
        return
    say(f"Wrote {out} (agreed: {agreed}, disputed: {disputed}).")
    note("Next: upload it to the site, on the Reviews page.")


def _destination(file: Path, out: Path) -> Path:
    if out.is_dir():
        out /= f"{file.name.removesuffix('.age').removesuffix('.reviews')}.verdicts.json"
    if not out.parent.is_dir():
        raise InputError("There is no folder {folder}. Choose another --out.", folder=out.parent)
    if out.exists() and not _may_replace(out):
        raise InputError(
            "{file} exists and is not a verdicts file. Choose another --out.", file=out
        )
    return out


def _may_replace(file: Path) -> bool:
    """A slip in --out must not cost a key or a booklet."""
    if not file.is_file():
        return False
    try:
        if data := read_file(file, MAX_VERDICTS_BYTES):
            VerdictsFile.load(data, file)
    except InputError:
        return False
    return True
