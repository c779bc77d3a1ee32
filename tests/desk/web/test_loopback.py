import json
import logging

import pytest
from aiohttp import web

from lacre.desk.web.loopback import make_app, serving
from lacre.errors import InputError
from tests.desk.visitors import Visitor


@pytest.fixture
def link():
    async def hello(request):
        return web.Response(text="inside")

    async def refuse(request):
        raise InputError("Wrong passphrase for {file}.", file="<b>")

    app = make_app("lacre.desk.web")
    app.router.add_route("*", "/", hello)
    app.router.add_route("*", "/refuse", refuse)
    with serving(app) as address:
        yield address


def test_the_link_lets_one_browser_in(link):
    first, second = Visitor(link), Visitor(link)
    assert [first.get(path).status for path in ("/", "/?token=no", "/?token=%C3%B1")] == [403] * 3

    cookie = first.get(first.entrance).headers["Set-Cookie"]

    assert link.startswith("http://127.0.0.1:")
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert first.get("/").text == "inside"
    assert first.get(first.entrance).status == 303
    assert "works once" in second.get(second.entrance).text
    assert second.post("/", {}).status == 403


def test_another_host_name_is_refused_and_does_not_spend_the_link(link):
    visitor = Visitor(link)

    assert visitor.get(visitor.entrance, Host="example.test").status == 403
    assert visitor.enter().get("/", Host="example.test").status == 403


@pytest.mark.parametrize("origin", [None, "null", "http://example.test", "http://127.0.0.1:1"])
def test_a_post_must_come_from_the_desks_own_page(link, origin):
    visitor = Visitor(link).enter()

    assert visitor.post("/", {}, Origin=origin).status == 403
    assert visitor.post("/", {}).status == 200


@pytest.mark.parametrize("path", ["/", "/refuse", "/missing", "/static/lacre.css"])
def test_nothing_is_cached_or_loaded_from_elsewhere(link, path):
    headers = Visitor(link).enter().get(path).headers

    assert headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]


def test_only_listed_static_files_are_served(link):
    visitor = Visitor(link).enter()

    assert visitor.get("/static/fonts/inter.woff2").status == 200
    assert visitor.get("/static/../schema.sql").status == 404


def test_bad_input_is_explained_in_the_chosen_language(link):
    visitor = Visitor(link).enter()
    assert "Wrong passphrase for &lt;b&gt;." in visitor.get("/refuse").text

    visitor.get("/?lang=es")
    reply = visitor.post("/refuse", {})

    assert reply.status == 400
    assert json.loads(reply.text) == {"error": "Frase de paso incorrecta para <b>."}


def test_requests_are_not_logged(caplog):
    caplog.set_level(logging.DEBUG, logger="aiohttp")
    with serving(make_app("lacre.desk.web")) as link:
        Visitor(link).enter()

    assert "token" not in caplog.text


def test_a_busy_port_is_explained(link):
    port = int(Visitor(link).host.split(":")[1])

    with pytest.raises(InputError, match="--port"), serving(make_app("lacre.desk.web"), port):
        pass
