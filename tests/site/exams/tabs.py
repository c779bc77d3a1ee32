"""A page left open in a tab, and drafts to open it on."""

from html.parser import HTMLParser

from django.urls import reverse

from lacre.formats.records import new_id
from lacre.secrecy.envelopes import PrivateKey
from lacre.site.authoring.storing import add_to_draft
from lacre.site.stored_items import items_of
from tests.booklets import make_item
from tests.site.cast import PASSWORD, sealed


class Tab(HTMLParser):
    """Sends its form with the hidden fields that it was loaded with, however much later."""

    def __init__(self, client, route, *parts):
        super().__init__()
        self.client, self.address = client, reverse(route, args=parts)
        self.show(client.get(self.address))

    def show(self, response):
        self.hidden = {}
        self.feed(response.content.decode())
        return response

    def handle_starttag(self, tag, attrs):
        field = dict(attrs)
        if tag == "input" and field.get("type") == "hidden":
            self.hidden[field["name"]] = field["value"]

    def send(self, fields=None):
        return self.client.post(self.address, self.hidden | (fields or {}), follow=True)


def scan(exam, count):
    """Adds that many scanned items, and returns all the draft's items."""
    items = [make_item(new_id()[:4]) for _ in range(count)]
    add_to_draft(exam, sealed(items, [0] * count, exam.creator))
    return list(items_of(exam))


def new_keys():
    sheets, seals = PrivateKey.generate().public, PrivateKey.generate().public
    return {"keys": f"Sheets key: {sheets}\nSeals key: {seals}", "password": PASSWORD}


def places(*items):
    return {item.pk: place for place, item in enumerate(items, 1)}
