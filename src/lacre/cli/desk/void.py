"""`lacre desk void`."""

from typing import Annotated

import typer

from lacre.cli.desk.options import DeskOption, next_command
from lacre.cli.desk.status import sitting_json
from lacre.cli.output import JsonFlag, note, print_json, say
from lacre.desk.store.counts import standing
from lacre.desk.store.folder import open_desk
from lacre.desk.store.sittings import find_sitting, void_sitting


def command(
    sitting: Annotated[str, typer.Argument(help="Its id, as `lacre desk status` prints it.")],
    reason: Annotated[str, typer.Option("--reason", help="Why. This is shown on the board.")],
    folder: DeskOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Void a broken sitting so that it can be repeated. It stays on the board, with the reason."""
    desk = open_desk(folder)
    voided = void_sitting(desk, find_sitting(desk, sitting), reason)
    if as_json:
        print_json(sitting_json(standing(desk, voided)))
        return
    say(f"Voided the sitting of {voided.label}.")
    export = next_command(["export", voided.exam[:8]], folder)
    note(f"Next: repeat the sitting if you wish, then tell the site: {export}")
