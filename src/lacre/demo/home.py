"""The demo's folder. Its passwords lie in it as plain files, since it guards nothing."""

from pathlib import Path

from lacre.desk.store.folder import check_new_folder
from lacre.errors import InputError

OPERATOR = "demo"


class DemoHome:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.site = folder / "site"
        self.desk = folder / "desk"
        self.sheets_passphrase = folder / "sheets-passphrase.txt"
        self.seals_passphrase = folder / "seals-passphrase.txt"
        self.password = folder / "operator-password.txt"
        """Written last, so it also marks a demo that is whole."""

    def check_new(self) -> None:
        if any(path.exists() for path in (self.site, self.desk, self.folder / "sheets.key")):
            raise InputError(
                "{folder} is in use. Give --home a new or empty folder.", folder=self.folder
            )
        try:
            check_new_folder(self.desk)
        except InputError:
            raise InputError(
                "{folder} is inside a git work tree, where no desk may be. Give --home a folder "
                "outside it, or leave the option out.",
                folder=self.folder,
            ) from None
