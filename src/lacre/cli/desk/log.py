"""`lacre desk log`."""

from lacre.cli.desk.options import DeskOption
from lacre.cli.output import JsonFlag, print_json, print_table
from lacre.desk.store.folder import open_desk


def command(folder: DeskOption = None, as_json: JsonFlag = False) -> None:
    """Print what has been done at this desk, with every showing and every use of the seals key."""
    entries = open_desk(folder).ledger.entries()
    if as_json:
        print_json({"log": entries})
        return
    rows = (
        [one["at"][:19].replace("T", " "), one["action"], one["title"] or "", one["detail"]]
        for one in entries
    )
    print_table(["When (UTC)", "What", "Test", "Detail"], rows)
