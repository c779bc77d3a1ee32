"""The archive's pages. They have no download. A search is posted and kept in memory under a random
name, so that Back finds it again and the browser's history holds none of it."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field

from aiohttp import web

from lacre.desk.research.agreement import pairs
from lacre.desk.research.collection import Archive
from lacre.desk.research.search import MAX_QUERY, search
from lacre.desk.research.typesetting import excerpt_html, reasoning_html
from lacre.desk.store import annotations
from lacre.desk.store.annotations import Annotation, Annotations
from lacre.desk.store.folder import Desk
from lacre.desk.web.loopback import make_app, render
from lacre.desk.web.plates import plate_routes
from lacre.desk.web.unlocked import UNLOCKED, UnlockedDesk, posted
from lacre.fields import Id, Record
from lacre.formats.records import new_id
from lacre.secrecy.envelopes import PrivateKey

MOST_HITS = 200
DRAWN_HITS = 20
"""Later hits have their formulas in plain characters, which is far quicker."""

routes = web.RouteTableDef()


@dataclass(frozen=True)
class _Study:
    archive: Archive
    annotations: Annotations = field(repr=False)
    searches: dict[str, tuple[str, str]] = field(default_factory=dict, repr=False)
    """The words and the tag."""

    @property
    def tags(self) -> list[tuple[str, int]]:
        shown = {sitting.id for sitting in self.archive.sittings}
        return Counter(
            tag for one in self.annotations.values() if one.sitting in shown for tag in one.tags
        ).most_common()


_STUDY = web.AppKey("study", _Study)


class _Annotating(Record):
    sitting: Id
    tags: str
    note: str
    version: str | None = None
    """Of the note that the page showed."""


def archive_app(desk: Desk, key: PrivateKey, archive: Archive) -> web.Application:
    study = _Study(archive, annotations.read_annotations(desk, key, archive.exam))
    app = make_app(
        "lacre.desk.research",
        archive=archive,
        exam=archive.exam,
        study=study,
        limits=annotations,
        drawn_hits=DRAWN_HITS,
        excerpt_html=excerpt_html,
        reasoning_html=reasoning_html,
        as_fields=_as_fields,
    )
    app[UNLOCKED], app[_STUDY] = UnlockedDesk(desk, key), study
    app.add_routes([*routes, *plate_routes])
    return app


@routes.get("/")
async def overview(request: web.Request) -> web.Response:
    return render(request, "overview.html")


@routes.get("/pairs")
async def agreement(request: web.Request) -> web.Response:
    return render(request, "pairs.html", pairs=list(pairs(request.app[_STUDY].archive)))


@routes.get(r"/items/{number:\d{1,7}}")
async def item(request: web.Request) -> web.Response:
    archive, number = request.app[_STUDY].archive, _number(request)
    numbers = [None, *archive.items, None]
    place = numbers.index(number)
    return render(
        request,
        "replies.html",
        number=number,
        said=archive.items[number],
        previous=numbers[place - 1],
        following=numbers[place + 1],
    )


@routes.post(r"/items/{number:\d{1,7}}")
async def annotate(request: web.Request) -> web.Response:
    study, number, post = request.app[_STUDY], _number(request), await posted(request, _Annotating)
    if post.sitting not in (sitting.id for sitting in study.archive.sittings):
        raise web.HTTPNotFound
    unlocked, exam, reply = request.app[UNLOCKED], study.archive.exam, (post.sitting, number)
    with unlocked.desk.ledger.atomic():
        # Afresh, since another command may have this archive open too.
        study.annotations.update(annotations.read_annotations(unlocked.desk, unlocked.key, exam))
        stored = _as_fields(study.annotations.get(reply))
        if (post.tags, post.note.strip()) == (stored["tags"], stored["note"]):
            return web.json_response(stored)
        if post.version not in (None, stored["version"]):
            return web.json_response({"other": stored}, status=409)
        made = annotations.annotate(unlocked.desk, exam, *reply, post.tags, post.note)
    study.annotations[reply] = made
    return web.json_response(_as_fields(made))


@routes.post("/search")
async def ask(request: web.Request) -> web.Response:
    if request.content_type.startswith("multipart"):
        raise web.HTTPUnsupportedMediaType  # an upload would be spooled to disk
    form, name = await request.post(), new_id()
    query, tag = (str(form.get(part, "")).strip()[:MAX_QUERY] for part in ("query", "tag"))
    request.app[_STUDY].searches[name] = query, tag
    return web.Response(status=303, headers={"Location": f"/search/{name}"})


@routes.get("/search")
@routes.get("/search/{name}")
async def find(request: web.Request) -> web.Response:
    study = request.app[_STUDY]
    query, tag = study.searches.get(request.match_info.get("name", ""), ("", ""))
    hits = list(search(study.archive, study.annotations, query, tag))
    return render(
        request, "search.html", query=query, tag=tag, hits=hits[:MOST_HITS], found=len(hits)
    )


def _as_fields(own: Annotation | None) -> dict[str, str]:
    tags, note = (", ".join(own.tags), own.note) if own else ("", "")
    version = hashlib.sha256(repr((tags, note)).encode()).hexdigest()
    return {"tags": tags, "note": note, "version": version}


def _number(request: web.Request) -> int:
    number = int(request.match_info["number"])
    if number not in request.app[_STUDY].archive.items:
        raise web.HTTPNotFound
    return number
