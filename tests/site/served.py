"""Real `lacre serve` processes on the test's own database, and people who reach them over HTTP.

A test that uses these needs the `committed` fixture.
"""

import json
import os
import secrets
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from threading import Barrier

from django.conf import settings
from django.db import connection
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from lacre.answers.kinds import as_answer
from lacre.site.environment import DATABASE_FILE, SECRET_FILE
from tests.postgres import url_of
from tests.processes import PATIENCE, reserved_port, running
from tests.site.cast import client_of


def this_site(home):
    """Make `home` the folder of the test's site, and return the environment that it needs."""
    home.mkdir(mode=0o700, exist_ok=True)
    name = connection.settings_dict["NAME"]
    if connection.vendor != "sqlite":
        return {"DATABASE_URL": url_of(name), "LACRE_SECRET_KEY": settings.SECRET_KEY}
    if not (home / DATABASE_FILE).exists():
        os.chmod(name, 0o600)  # noqa: PTH101
        (home / DATABASE_FILE).symlink_to(name)
        (home / SECRET_FILE).touch(mode=0o600)
        (home / SECRET_FILE).write_text(settings.SECRET_KEY)
    return {}


@contextmanager
def served(folder, *flags, port=None, env=None):
    """Yields the running command, with its `port`."""
    env = this_site(folder / "site") | (env or {})
    log = folder / f"serve-{secrets.token_hex(3)}.log"
    with reserved_port() as reserved:
        port = port or reserved
        arguments = "serve", "--home", folder / "site", "--port", port, *flags
        with running(log, *arguments, env=env) as server:
            server.wait_for("Serving the site")
            server.port = port
            yield server


def kill(server):
    os.killpg(server.process.pid, signal.SIGKILL)
    server.process.wait()


class Person:
    """`seen` collects every response, headers and all."""

    def __init__(self, user=None, seen=None):
        self.seen = [] if seen is None else seen
        self.cookies = {settings.CSRF_COOKIE_NAME: secrets.token_hex(16)}
        if user:
            name = settings.SESSION_COOKIE_NAME
            self.cookies[name] = client_of(user).cookies[name].value

    def get(self, server, route, *parts, **headers):
        return self.ask(server, "GET", reverse(route, args=parts), None, headers)

    def post(self, server, route, *parts, form=None, document=None, **headers):
        body, kind = encode_multipart(BOUNDARY, form or {}), MULTIPART_CONTENT
        if document is not None:
            body, kind = json.dumps(document), "application/json"
        headers |= {"Content-Type": kind, "X-CSRFToken": self.cookies[settings.CSRF_COOKIE_NAME]}
        return self.ask(server, "POST", reverse(route, args=parts), body, headers)

    def start(self, server, exam, **headers):
        """The sitting's id, or None if it was refused."""
        route = "play" if exam.pool == "practice" else "sit"
        response = self.post(server, route, exam.pk, **headers)
        return response.headers["Location"].split("/")[-2] if response.status == 302 else None

    def answer(self, server, sitting, number, given, sequence=1):
        one = {"number": number, "answer": as_answer(given).model_dump(), "sequence": sequence}
        return self.post(server, "sitting-answers", sitting, document={"answers": [one]}).status

    def ask(self, server, method, path, body, headers):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        link = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
        try:
            sent = {name.replace("_", "-"): value for name, value in headers.items()}
            link.request(method, path, body, sent | {"Cookie": cookie})
            response = link.getresponse()
            response.body = response.read()
        finally:
            link.close()
        for header in response.headers.get_all("Set-Cookie", []):
            name, _, value = header.partition(";")[0].partition("=")
            self.cookies[name] = value
        self.seen.append(str(response.headers).encode() + response.body)
        return response


def at_once(*jobs):
    barrier = Barrier(len(jobs))

    def run(job):
        barrier.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
