"""The pages that void a faulty item: mark just that item again, and correct every count."""

from aiohttp import web

from lacre.desk.marking.voiding import affected, void_item
from lacre.desk.web.loopback import render
from lacre.desk.web.table import posted, table_and_exam
from lacre.errors import InputError
from lacre.fields import Record, one_line

routes = web.RouteTableDef()


class _Corrected(Record):
    code: str
    turn: int
    correct: int


class _Voiding(Record):
    reason: str
    items: int
    sheets: list[_Corrected]


@routes.get("/tests/{exam}/void")
async def choose(request: web.Request) -> web.Response:
    _, exam = table_and_exam(request)
    return render(request, "items.html", exam=exam)


@routes.get(r"/tests/{exam}/void/{number:\d{1,7}}")
async def mark_again(request: web.Request) -> web.Response:
    table, exam = table_and_exam(request)
    number = int(request.match_info["number"])
    entries = sorted(affected(table.desk, exam, number), key=lambda entry: entry.attempt.code)
    said = table.variants(exam, entries)[number - 1]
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
    table, _ = table_and_exam(request)
    with table.desk.ledger.atomic():
        _, exam = table_and_exam(request)
        if (number, one_line(post.reason)) in [(item.number, item.reason) for item in exam.voided]:
            return web.json_response({})  # the same post again
        entries = {entry.attempt.code: entry for entry in affected(table.desk, exam, number)}
        turns = {code: entry.turn for code, entry in entries.items()}
        if post.items != len(exam.numbers) or turns != {s.code: s.turn for s in post.sheets}:
            raise InputError("The counts have changed meanwhile. Reload the page.")
        corrected = {entries[sheet.code].attempt.id: sheet.correct for sheet in post.sheets}
        void_item(table.desk, exam, number, post.reason, corrected)
    return web.json_response({})
