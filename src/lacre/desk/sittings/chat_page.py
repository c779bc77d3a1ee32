"""The loopback page of a sitting in a chat product."""

from collections.abc import Callable, Mapping

from aiohttp import web

from lacre.answers.kinds import written
from lacre.desk.sittings.attachments import as_pdf, as_zip, headed_plates
from lacre.desk.sittings.chat import Chat, ChatStep
from lacre.desk.store.sittings import was_shown
from lacre.desk.web.loopback import make_app, render
from lacre.errors import InputError
from lacre.pages.translation import N_
from lacre.pages.written import understood_html

Form = Mapping[str, object]

SWITCHES = ("training", "memory", "browsing")
_CHAT = web.AppKey("chat", Chat)
_ATTACHMENTS = {"pdf": as_pdf, "zip": as_zip}


def chat_app(chat: Chat) -> web.Application:
    app = make_app("lacre.desk.sittings", understood_html=understood_html)
    app[_CHAT] = chat
    app.router.add_get("/", _show)
    app.router.add_get("/plates.{kind:pdf|zip}", _download)
    app.router.add_post(f"/{{action:{'|'.join(_ACTIONS)}}}", _act)
    return app


async def _show(request: web.Request) -> web.Response:
    chat = request.app[_CHAT]
    return render(
        request,
        "chat.html",
        chat=chat,
        plan=chat.plan,
        step=chat.step,
        revision=_revision(chat),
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


async def _act(request: web.Request) -> web.Response:
    if request.content_type != "application/x-www-form-urlencoded":
        raise web.HTTPUnsupportedMediaType  # an upload would be spooled to disk
    chat, form = request.app[_CHAT], await request.post()
    # A double click, or a tab left on an earlier step, must not act on the present one.
    if form.get("revision") == _revision(chat):
        _ACTIONS[request.match_info["action"]](chat, form)
    return web.Response(status=303, headers={"Location": "/"})


def _revision(chat: Chat) -> str:
    return f"{chat.step}-{chat.events}"


def _begin(chat: Chat, form: Form) -> None:
    if not all(form.get(switch) for switch in SWITCHES):
        raise InputError(N_("Confirm that training, memory and browsing are all off."))
    chat.begin(_whole_number(form.get("batch_size")))


def _confirm(chat: Chat, form: Form) -> None:
    given: dict[int, int | str] = {}
    for number, item in chat.items.items():
        if answer := written(str(form.get(f"item-{number}", ""))):
            given[number] = answer.text if item.form else _whole_number(answer.text)
    chat.confirm(given)


def _whole_number(value: object) -> int:
    try:
        return int(str(value))
    except ValueError:
        raise InputError(N_("Give a whole number, in digits.")) from None


_ACTIONS: dict[str, Callable[[Chat, Form], None]] = {
    "begin": _begin,
    "sent": lambda chat, form: chat.sent(),
    "finished": lambda chat, form: chat.finished(),
    "paste": lambda chat, form: chat.paste(str(form.get("reply", ""))),
    "confirm": _confirm,
}
