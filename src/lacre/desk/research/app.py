"""The archive's pages. They have no download, and a search is posted, so that the browser's
history holds none of it."""

from collections import Counter
from dataclasses import dataclass, field

from aiohttp import web

from lacre.desk.research.agreement import pairs
from lacre.desk.research.collection import Archive
from lacre.desk.research.search import search
from lacre.desk.store import annotations
from lacre.desk.store.annotations import Annotations
from lacre.desk.store.folder import Desk
from lacre.desk.web.loopback import make_app, render
from lacre.desk.web.plates import plate_routes
from lacre.desk.web.unlocked import UNLOCKED, UnlockedDesk, posted
from lacre.fields import Id, Record
from lacre.secrecy.envelopes import PrivateKey

MOST_HITS = 200
LONGEST_TYPESET = 20_000
"""Longer reasoning is shown as it was written."""

routes = web.RouteTableDef()


@dataclass(frozen=True)
class _Study:
    archive: Archive
    annotations: Annotations = field(repr=False)

    @property
    def tags(self) -> list[tuple[str, int]]:
        shown = {sitting.id for sitting in self.archive.sittings}
        return Counter(
            tag
            for one in self.annotations.values()
            if one.sitting in shown and one.number in self.archive.items
            for tag in one.tags
        ).most_common()


_STUDY = web.AppKey("study", _Study)


class _Annotating(Record):
    sitting: Id
    tags: str
    note: str


def archive_app(desk: Desk, key: PrivateKey, archive: Archive) -> web.Application:
    study = _Study(archive, annotations.read_annotations(desk, key, archive.exam))
    app = make_app(
        "lacre.desk.research",
        archive=archive,
        exam=archive.exam,
        study=study,
        limits=annotations,
        longest_typeset=LONGEST_TYPESET,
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
    desk, exam = request.app[UNLOCKED].desk, study.archive.exam
    made = annotations.annotate(desk, exam, post.sitting, number, post.tags, post.note)
    study.annotations[post.sitting, number] = made
    return web.json_response({"tags": ", ".join(made.tags)})


@routes.get("/search")
@routes.post("/search")
async def find(request: web.Request) -> web.Response:
    if request.content_type.startswith("multipart"):
        raise web.HTTPUnsupportedMediaType  # an upload would be spooled to disk
    study, form = request.app[_STUDY], await request.post()
    query, tag = (str(form.get(name, "")).strip() for name in ("query", "tag"))
    hits = list(search(study.archive, study.annotations, query, tag))
    return render(
        request, "search.html", query=query, tag=tag, hits=hits[:MOST_HITS], found=len(hits)
    )


def _number(request: web.Request) -> int:
    number = int(request.match_info["number"])
    if number not in request.app[_STUDY].archive.items:
        raise web.HTTPNotFound
    return number
