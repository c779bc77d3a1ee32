"""The pages that void a faulty item: mark just that item again, and correct every count."""

from aiohttp import web

from lacre.desk.marking.voiding import affected, void_item
from lacre.desk.store.counts import standings
from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.web.loopback import render
from lacre.desk.web.unlocked import posted, unlocked_and_exam
from lacre.errors import InputError
from lacre.fields import Record, one_line

routes = web.RouteTableDef()


class _Corrected(Record):
    code: str
    revision: int
    correct: int


class _Voiding(Record):
    reason: str
    items: int
    sheets: list[_Corrected]


@routes.get("/tests/{exam}/void")
async def choose(request: web.Request) -> web.Response:
    _, exam = unlocked_and_exam(request)
    return render(request, "items.html", exam=exam)


@routes.get(r"/tests/{exam}/void/{number:\d{1,7}}")
async def mark_again(request: web.Request) -> web.Response:
    unlocked, exam = unlocked_and_exam(request)
    number = int(request.match_info["number"])
    entries = sorted(affected(unlocked.desk, exam, number), key=lambda entry: entry.sitting.code)
    said = unlocked.variants(exam, entries)[number - 1]
    return render(
        request,
        "void.html",
        exam=exam,
        number=number,
        said=said,
        sheets=list(zip(entries, said.given, strict=True)),
    )


@routes.post(r"/tests/{exam}/void/{number:\d{1,7}}")
async def void(request: web.Request) -> web.Response:
    post, number = await posted(request, _Voiding), int(request.match_info["number"])
    unlocked, _ = unlocked_and_exam(request)
    with unlocked.desk.ledger.atomic():
        _, exam = unlocked_and_exam(request)
        if _is_done(unlocked.desk, exam, number, post):
            return web.json_response({})
        entries = {entry.sitting.code: entry for entry in affected(unlocked.desk, exam, number)}
        seen = {sheet.code: sheet.revision for sheet in post.sheets}
        if post.items != len(exam.numbers) or seen != {c: e.revision for c, e in entries.items()}:
            raise InputError("The counts have changed meanwhile. Reload the page.")
        corrected = {entries[sheet.code].sitting.id: sheet.correct for sheet in post.sheets}
        void_item(unlocked.desk, exam, number, post.reason, corrected)
    return web.json_response({})


def _is_done(desk: Desk, exam: Exam, number: int, post: _Voiding) -> bool:
    """Whether this very post was saved. Another tab may give the same reason and other counts."""
    saved = {
        entry.sitting.code: count.correct
        for entry in standings(desk, exam)
        for count in entry.counts
        if count.voided_item == number
    }
    is_void = (number, one_line(post.reason)) in [(it.number, it.reason) for it in exam.voided]
    return is_void and saved == {sheet.code: sheet.correct for sheet in post.sheets}
