"""Factories for the site's tests."""

from datetime import timedelta
from functools import partial
from html import unescape

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.test import Client
from django.utils import timezone

from lacre.answers.kinds import Choice
from lacre.formats.counts import CountsFile
from lacre.formats.records import new_id
from lacre.items.item import Item, Option
from lacre.secrecy.envelopes import PrivateKey
from lacre.site.accounts.names import create_account
from lacre.site.authoring.storing import add_to_draft, keep_item
from lacre.site.boards.counts_file import import_counts
from lacre.site.exams.lifecycle import create_exam, open_exam
from lacre.site.intake.door import take_in
from lacre.site.intake.readers import as_given
from lacre.site.models import Exam, Grant, Placement, User
from tests.booklets import make_item, make_plate

SHEETS_KEY, SEALS_KEY = PrivateKey.generate(), PrivateKey.generate()
PASSWORD = "correct horse staple"
ITEMS = 20
KEY = [Choice(index=number % 6) for number in range(ITEMS)]


def make_user(role, name=None):
    user = User(username=name or role)
    user.set_password(PASSWORD)
    user.save()
    Grant.objects.create(user=user, role=role)
    return user


def make_player(name="player", alias=""):
    return create_account(name, make_password(PASSWORD), alias=alias, signed_up=True)


def sealed(items, key, actor, pool="benchmark"):
    return take_in(partial(as_given, items, key), pool=pool, warranted=True, actor=actor)


def seal_item(item, answer, author, pool="benchmark", replacing=None):
    """With its options as they are. `answer` is a place among them, or a text."""
    return keep_item(sealed([item], [answer], author, pool), replacing)


def make_draft(actor, title="Winter matrices", **fields):
    exam = create_exam(title=title, language="en", time_limit=600, actor=actor)
    items = [make_item(new_id()[:10], **fields) for _ in KEY]
    add_to_draft(exam, sealed(items, [choice.index for choice in KEY], actor))
    return exam


def count(correct, items=ITEMS, later=0, **fields):
    at = timezone.now() + timedelta(minutes=later)
    return {
        "id": new_id(),
        "correct": correct,
        "items": items,
        "at": at,
        "marking": "hand",
    } | fields


def attempt(name="model-a", *counts, **fields):
    return {
        "id": new_id(),
        "entrant": {"kind": "model", "name": name},
        "provider": "example.org",
        "shown_before": False,
        "mode": "answers",
        "presentation": "vision",
        "method": "api",
        "started": timezone.now(),
        "seconds": 61,
        "counts": counts,
    } | fields


def void(reason="The server went down.", **fields):
    return {"reason": reason, "at": timezone.now()} | fields


def counts_file(exam, *attempts, **fields):
    return CountsFile(
        exam=exam.pk, fingerprint=exam.fingerprint, sittings=attempts, **fields
    ).dump()


def publish(exam, *attempts, **fields):
    return import_counts(exam, counts_file(exam, *attempts, **fields), "c.json", actor=exam.creator)


def text_of(response):
    return " ".join(unescape(response.content.decode()).split())


def client_of(user):
    client = Client()
    client.force_login(user, backend="lacre.site.sessions.Backend")
    return client


def write_item(author, pool="benchmark", answer=2):
    """A sealed item with text, a plate, three options in words and one as a picture."""
    options = [Option(text=word) for word in ("oak", "elm", "$x^2$")] + [
        Option(plate=make_plate("D"))
    ]
    text = f"Which is *tree* {new_id()[:6]}?"
    item = Item(id=new_id(), origin="written", text=text, plates=[make_plate("?")], options=options)
    return seal_item(item, answer, author, pool)


def write_problem(author, form, answer, pool="benchmark"):
    """A sealed item without options."""
    item = Item(id=new_id(), origin="written", text=f"Work out ${new_id()[:6]}$.", form=form)
    return seal_item(item, answer, author, pool)


def make_open_test(operator, items, time_limit=600, language="en"):
    """From sealed items of one pool."""
    pool = items[0].pool
    exam = Exam.objects.create(
        title=f"A {pool} test",
        pool=pool,
        language=language,
        time_limit=time_limit,
        creator=operator,
    )
    for number, item in enumerate(items, 1):
        Placement.objects.create(exam=exam, item=item, number=number, pool=pool)
    open_exam(exam, actor=operator)
    return exam


def sign_in(page, site, user):
    """Give a browser the user's session."""
    session = client_of(user).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": site}])
