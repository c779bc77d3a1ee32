"""The demo's folder. Its passwords lie in it as plain files, since it guards nothing."""

from dataclasses import dataclass
from pathlib import Path

from lacre.desk.store.folder import check_new_folder
from lacre.errors import InputError

OPERATOR = "demo"


@dataclass(frozen=True)
class DemoHome:
    folder: Path

    @property
    def site(self) -> Path:
        return self.folder / "site"

    @property
    def desk(self) -> Path:
        return self.folder / "desk"

    @property
    def sheets_passphrase(self) -> Path:
        return self.folder / "sheets-passphrase.txt"

    @property
    def seals_passphrase(self) -> Path:
        return self.folder / "seals-passphrase.txt"

    @property
    def password(self) -> Path:
        """Written last, so it also marks a demo that is whole."""
        return self.folder / "operator-password.txt"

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
