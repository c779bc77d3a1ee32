"""The item form, as its script posts it.

Chosen images live in the browser until the item is sealed. Each is cleaned once, when it is chosen,
and comes back named by a stamp that shows so, since a JPEG loses a little at every encoding.
"""

import re
import unicodedata
from itertools import zip_longest

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, QueryDict
from django.utils.crypto import constant_time_compare, salted_hmac

from lacre.answers.forms import Form
from lacre.drawing.uploads import clean_plate, data_url
from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.items.described.parts import Part, form_of
from lacre.items.item import Item, Option, Plate
from lacre.site.authoring.limits import MAX_OPTION, MAX_OPTIONS, MAX_PLATES, MAX_QUESTION
from lacre.terms import Labels, Language, Origin, Pool

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_STAND_IN = Plate(media_type="image/png", data=b"")


def held(plate: Plate) -> dict[str, str]:
    """A clean plate, as the browser keeps it."""
    return {"url": data_url(plate), "stamp": _stamp(plate.data)}


def read_plate(upload: UploadedFile) -> Plate:
    data, name = upload.read(), upload.name or ""
    if not constant_time_compare(name, _stamp(data)):
        return clean_plate(data, name)
    return Plate(media_type="image/png" if data.startswith(b"\x89PNG") else "image/jpeg", data=data)


def read_form(fields: QueryDict) -> Form | None:
    """None for an item with options."""
    if (kind := fields.get("kind", "choice")) == "choice":
        return None
    columns = [fields.getlist(f"part-{name}") for name in Part._fields]
    # A page of the first release sends only the first five columns.
    return form_of(str(kind), [Part(*row) for row in zip_longest(*columns, fillvalue="")])


def read_language(fields: QueryDict) -> Language | None:
    """That of the test which the item is meant for, if its author knows."""
    language = fields.get("test-language", "")
    return Language(language) if language in list(Language) else None


def read_spellings(fields: QueryDict) -> list[str]:
    return fields.get("spellings", "").splitlines()


def read_item(request: HttpRequest, *, with_images: bool = True) -> Item:
    """Finished or not. The live preview goes without images, which the browser puts in."""
    texts, uploads = request.POST.getlist("option"), request.FILES.getlist("plate")
    if form := read_form(request.POST):
        texts = []
    elif not 2 <= len(texts) <= MAX_OPTIONS:
        raise InputError("An item has from 2 to {most} options.", most=MAX_OPTIONS)
    if len(uploads) > MAX_PLATES:
        raise InputError("An item has {most} images at most.", most=MAX_PLATES)
    read = read_plate if with_images else lambda upload: _STAND_IN
    is_drawn = "drawn" in request.POST
    options = [Option()] * len(texts)
    if not is_drawn:
        pictures = (request.FILES.get(f"option-{place}") for place in range(len(texts)))
        options = [
            Option(text=_tidy(text, MAX_OPTION), plate=read(picture) if picture else None)
            for text, picture in zip(texts, pictures, strict=True)
        ]
    is_numbered = is_drawn and request.POST.get("labels") == Labels.NUMBERS
    return Item(
        id=new_id(),
        origin=Origin.WRITTEN,
        text=_tidy(request.POST.get("text", ""), MAX_QUESTION),
        plates=tuple(map(read, uploads)),
        options=tuple(options),
        labels=Labels.NUMBERS if is_numbered else Labels.LETTERS,
        form=form,
    )


def read_finished_item(request: HttpRequest) -> Item:
    item = read_item(request)
    if "drawn" in request.POST and not item.form:
        if not item.plates:
            raise InputError("Add the image in which the options are drawn.")
    elif Option() in item.options:
        label = item.option_labels()[item.options.index(Option())]
        raise InputError("Option {label} is empty. Fill it in, or remove it.", label=label)
    return item


def read_pool(fields: QueryDict) -> Pool:
    if (pool := fields.get("pool", "")) not in list(Pool):
        raise InputError("Choose whether the item is for a benchmark or for practice.")
    return Pool(pool)


def read_version(fields: QueryDict) -> int | None:
    """The version that the page was opened at, if it says."""
    if (version := fields.get("version")) is None:
        return None
    if not re.fullmatch("[0-9]{1,9}", version):
        raise InputError("The page did not say which version it edits. Open it again.")
    return int(version)


def _stamp(data: bytes) -> str:
    return salted_hmac("a clean plate", data, algorithm="sha256").hexdigest()


def _tidy(text: str, limit: int) -> str:
    text = _CONTROLS.sub("", re.sub(r"\r\n?", "\n", text)).strip()
    if len(text) > limit:
        raise InputError(
            "The question may have {question} characters, and an option {option}. Shorten it.",
            question=MAX_QUESTION,
            option=MAX_OPTION,
        )
    return unicodedata.normalize("NFC", text)
