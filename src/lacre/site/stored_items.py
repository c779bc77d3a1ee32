"""Stored items, as the records that pages and files are made from."""

from collections.abc import Iterable

from django.db.models import F, Prefetch, QuerySet

from lacre.answers.forms import Form
from lacre.formats.seals import Seal
from lacre.items import item as formats
from lacre.site.models import Exam, Item, Plate, Review
from lacre.terms import Language

OPTION_PLATES = 100
"""An item's own plates are numbered from 1, and its options' from here, by the option's place."""


def numbered_plates(item: formats.Item) -> dict[int, formats.Plate]:
    of_options = enumerate(item.options, OPTION_PLATES)
    return dict(enumerate(item.plates, 1)) | {n: one.plate for n, one in of_options if one.plate}


def as_record(item: Item) -> formats.Item:
    """With empty plates if it came through `without_images`."""
    plates = {
        one.number: {
            "media_type": one.media_type,
            "data": b"" if one.get_deferred_fields() else bytes(one.data),
        }
        for one in item.plates.all()
    }
    same = {name: getattr(item, name) for name in ("id", "origin", "form", "text", "labels")}
    options = [
        {"text": text, "plate": plates.pop(number, None)}
        for number, text in enumerate(item.options, OPTION_PLATES)
    ]
    return formats.Item.model_validate({**same, "options": options, "plates": [*plates.values()]})


def form_of(item: Item) -> Form | None:
    return Form.model_validate(item.form) if item.form else None


def language_of(item: Item) -> Language | None:
    """That of its tests. None while it is in no test, or in tests that differ."""
    languages = {placement.exam.language for placement in item.placements.all()}
    return Language(languages.pop()) if len(languages) == 1 else None


def seal_of(item: Item) -> Seal:
    return Seal(digest=item.seal_digest, secret=bytes(item.seal_secret))


def without_images(items: QuerySet[Item]) -> QuerySet[Item]:
    """For a page, which fetches each image by itself."""
    return items.prefetch_related(Prefetch("plates", Plate.objects.defer("data")))


def items_of(exam: Exam) -> QuerySet[Item]:
    return Item.objects.filter(placements__exam=exam).order_by("placements__number")


def disputed(items: Iterable[Item]) -> set[str]:
    """The ids of those whose current version a reviewer answered differently."""
    reviews = Review.objects.filter(item__in=items, version=F("item__version"), agreed=False)
    return set(reviews.values_list("item_id", flat=True))
