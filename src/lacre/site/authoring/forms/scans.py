"""What the scan editor posts beside the files."""

from typing import Self

from pydantic import Field, ValidationError

from lacre.answers.kinds import Choice
from lacre.drawing.scans import Cut, Scan
from lacre.errors import InputError
from lacre.fields import Record
from lacre.formats.records import new_id
from lacre.items.item import Item, Option
from lacre.terms import Labels, Origin

MAX_PLATES = 1000
MAX_SCAN_OPTIONS = 10


class PlannedItem(Record):
    cut: Cut
    options: int = Field(ge=2, le=MAX_SCAN_OPTIONS)


class ScanPlan(Record):
    """Which parts of the scan become items, and both passes over their answers."""

    labels: Labels
    items: tuple[PlannedItem, ...] = Field(max_length=MAX_PLATES)
    first: tuple[Choice, ...] = Field(repr=False)
    second: tuple[Choice, ...] = Field(repr=False)
    warranted: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
        # Raised out here so that it carries no context, which would hold the answers.
        raise InputError("The page sent a plan that is not valid at “{place}”.", place=place)

    def cut(self, scan: Scan) -> list[Item]:
        return [
            Item(
                id=new_id(),
                origin=Origin.SCANNED,
                plates=(scan.plate(planned.cut),),
                options=(Option(),) * planned.options,
                labels=self.labels,
            )
            for planned in self.items
        ]
