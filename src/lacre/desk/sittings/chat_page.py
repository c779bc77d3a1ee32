"""The loopback page of a sitting in a chat product.

Every button first keeps what is in its form's fields. It then acts, unless its page is out of date.
"""

from collections.abc import Callable

from aiohttp import web

from lacre.desk.sittings import chat_form
from lacre.desk.sittings.attachments import as_pdf, as_zip, headed_plates
from lacre.desk.sittings.chat import Chat, ChatStep
from lacre.desk.sittings.chat_form import Form, keep_fields, whole_number
from lacre.desk.store.sittings import was_shown
from lacre.desk.web.loopback import make_app, render
from lacre.errors import InputError
from lacre.pages.translation import N_, explain
from lacre.pages.written import understood_html

SWITCHES = ("training", "memory", "browsing")
_CHAT = web.AppKey("chat", Chat)
_ATTACHMENTS = {"pdf": as_pdf, "zip": as_zip}


def chat_app(chat: Chat) -> web.Application:
    app = make_app(
        "lacre.desk.sittings",
        chat=chat,
        plan=chat.plan,
        fields=chat_form,
        explain=explain,
        understood_html=understood_html,
    )
    app[_CHAT] = chat
    app.router.add_get("/", _show)
    app.router.add_get("/plates.{kind:pdf|zip}", _download)
    app.router.add_post("/fix", _fix)
    app.router.add_post(f"/{{action:{'|'.join(_ACTIONS)}}}", _act)
    return app


async def _show(request: web.Request) -> web.Response:
    chat = request.app[_CHAT]
    return render(
        request,
        "chat.html",
        step=chat.step,
        revision=_revision(chat),
        notice=request.query.get("notice"),
        has_plates=any(headed_plates(chat.items, chat.booklet.language)),
        shown_before=was_shown(chat.desk, chat.plan.exam, chat.plan.shown_to or ""),
    )


async def _download(request: web.Request) -> web.Response:
    chat, kind = request.app[_CHAT], request.match_info["kind"]
    chat.require(ChatStep.READY, ChatStep.RUNNING, ChatStep.REPLIED)
    # The provider sees the file's name, so it says nothing of the test.
    name = f"items-{min(chat.items)}-{max(chat.items)}.{kind}"
    return web.Response(
        body=_ATTACHMENTS[kind](chat.items, chat.booklet.language),
        content_type=f"application/{kind}",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


async def _fix(request: web.Request) -> web.Response:
    """For the page's script, which saves each change as it is made."""
    chat, form = request.app[_CHAT], await _form(request)
    if unkept := keep_fields(chat, form, is_current=form.get("revision") == _revision(chat)):
        return web.json_response({"error": explain(unkept.fault)}, status=409)
    understood = {
        name: understood_html(form[name], answer.item.form, chat.booklet.language)
        for number, answer in chat.answers.items()
        if answer.item.form and (name := f"item-{number}") in form
    }
    return web.json_response({"understood": understood})


async def _act(request: web.Request) -> web.Response:
    chat, form = request.app[_CHAT], await _form(request)
    # A double click, or a tab left on an earlier step, must not act on the present one.
    is_current = form.get("revision") == _revision(chat)
    if unkept := keep_fields(chat, form, is_current=is_current):
        return render(request, "chat/unkept.html", status=409, unkept=unkept)
    notice = _ACTIONS[request.match_info["action"]](chat, form) if is_current else "stale"
    return web.Response(status=303, headers={"Location": f"/?notice={notice}" if notice else "/"})


async def _form(request: web.Request) -> Form:
    if request.content_type != "application/x-www-form-urlencoded":
        raise web.HTTPUnsupportedMediaType  # an upload would be spooled to disk
    return {name: str(value) for name, value in (await request.post()).items()}


def _revision(chat: Chat) -> str:
    return f"{chat.step}-{chat.events}"


def _begin(chat: Chat, form: Form) -> None:
    if not all(form.get(switch) for switch in SWITCHES):
        raise InputError(N_("Confirm that training, memory and browsing are all off."))
    chat.begin(whole_number(form.get("batch_size", "")))


def _confirm(chat: Chat, form: Form) -> str | None:
    """Close the batch only as its page showed it."""
    if form.get("reply", "").strip():
        return "read"
    if not chat_form.shows_the_answers(chat, form):
        return "stale"
    if (chat.blanks or chat.in_doubt) and form.get("accepted") != chat_form.loose_ends(chat):
        return "ask"
    chat.confirm(chat.given)
    return None


_ACTIONS: dict[str, Callable[[Chat, Form], str | None]] = {
    "begin": _begin,
    "sent": lambda chat, form: chat.sent(),
    "finished": lambda chat, form: chat.finished(),
    "paste": lambda chat, form: None,  # its text is kept, as with any other button
    "confirm": _confirm,
}
"""Each may name a notice for the next page."""
