"""Made-up files of items, and what the site holds after one."""

import csv
import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from lacre.answers.kinds import Choice
from lacre.drawing.uploads import clean_plate
from lacre.formats.seals import Seal
from lacre.secrecy.seals import OpenedSeal
from lacre.site.models import Item
from lacre.site.stored_items import as_record
from tests.booklets import make_plate
from tests.site.cast import SEALS_KEY

HEAD = ["question", "A", "B", "C", "answer"]


def png(caption):
    return make_plate(caption).data


def plate(caption):
    return clean_plate(png(caption), caption)


def as_csv(*rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def upload(client, data, name="items.csv", images=None, route="import-items", **fields):
    files = {
        "file": SimpleUploadedFile(name, data),
        "images": [SimpleUploadedFile(*image) for image in (images or {}).items()],
    }
    return client.post(reverse(route), {"pool": "benchmark", "warranted": "on"} | files | fields)


def preview(client, *arguments, **fields):
    return upload(client, *arguments, route="import-preview", warranted="", **fields).json()


def drawn(client, previewed):
    """The cards' HTML, asked for as the page's script does."""
    page = SimpleUploadedFile("page", f'{{"cards": [{",".join(previewed["cards"])}]}}'.encode())
    return client.post(reverse("import-cards"), {"page": page}).json()["html"]


def held():
    """Each stored item with options and the place of its sealed answer, by the item's text."""
    found = {}
    for row in (it for it in Item.objects.all() if it.options):
        seal = Seal(digest=row.seal_digest, secret=bytes(row.seal_secret))
        opened = OpenedSeal(seal, row.content_hash, SEALS_KEY)
        (index,) = [n for n in range(len(row.options)) if opened.matches(Choice(index=n))]
        found[row.text] = as_record(row), index
    return found


def key():
    return {text: item.options[index].text for text, (item, index) in held().items()}
