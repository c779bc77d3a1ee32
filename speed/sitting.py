"""Saving answers beside a bare Django insert, and 500 people at one deadline. On loopback only."""

import argparse
import asyncio
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import aiohttp
from timing import best_of, called, verdict

from lacre.answers.kinds import load_answer
from lacre.formats.records import new_id
from lacre.items.item import Item, Option
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.opening import open_envelope
from lacre.site.home import start_site

sys.path.append(str(Path(__file__).parents[1]))
from tests.postgres import cluster
from tests.processes import reserved_port

ITEMS, OPTIONS = 45, 6
SAVERS, SAVES, RUNS = 16, 2000, 5
SITTERS, LIMIT = 500, 180
TOKEN = "0" * 32
KEY, SEQUENCES = PrivateKey.generate(), count(1)


def session_of(user, *, bare=False):
    """The peer reads Django's own kind of session, with Django's own backend."""
    from django.contrib.sessions.backends import db

    from lacre.site import sessions

    session = (db if bare else sessions).SessionStore()
    backend = "django.contrib.auth.backends.ModelBackend" if bare else "lacre.site.sessions.Backend"
    session.update({"_auth_user_id": str(user.pk), "_auth_user_backend": backend})
    session["_auth_user_hash"] = user.get_session_auth_hash()
    session.create()
    return session.session_key


def prepare(people, seconds):
    """An open benchmark, and the people who have a seat at it."""
    from lacre.site.authoring.storing import add_to_draft
    from lacre.site.exams import lifecycle
    from lacre.site.intake import door, keys, readers
    from lacre.site.models import Grant, Seat, User

    operator = User.objects.create(username=new_id())
    Grant.objects.create(user=operator, role="operator")
    keys.set_keys(sheets=KEY.public, seals=PrivateKey.generate().public, actor=operator)
    exam = lifecycle.create_exam(title="Load", language="en", time_limit=seconds, actor=operator)
    options = [Option(text=f"Option {n}") for n in range(OPTIONS)]
    items = [
        Item(id=new_id(), origin="generated", text=new_id(), options=options) for _ in range(ITEMS)
    ]
    read = partial(readers.as_given, items, [0] * ITEMS)
    add_to_draft(exam, door.take_in(read, pool="benchmark", warranted=True, actor=operator))
    lifecycle.open_exam(exam, actor=operator, budget=people + 1)
    users = User.objects.bulk_create(User(username=new_id()) for _ in range(people))
    Seat.objects.bulk_create(Seat(exam=exam, user=user) for user in users)
    return exam, users


@contextmanager
def server(*command):
    with reserved_port() as port:
        process = subprocess.Popen(
            [sys.executable, *command, str(port)], stdout=subprocess.DEVNULL, start_new_session=True
        )
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def browser(address, session):
    headers = {"Cookie": f"lacre_session={session}; lacre_csrf={TOKEN}", "X-CSRFToken": TOKEN}
    return aiohttp.ClientSession(address, headers=headers, cookie_jar=aiohttp.DummyCookieJar())


async def start(client, exam):
    async with client.post(f"/my-tests/{exam.pk}/", allow_redirects=False) as response:
        return response.headers["Location"]


async def save(client, path, number, index):
    one = {
        "number": number,
        "answer": {"kind": "choice", "index": index},
        "sequence": next(SEQUENCES),
    }
    async with client.post(path, json={"answers": [one]}) as response:
        return response.status


def saving_rate(site):
    exam, users = prepare(SAVERS, 3600)
    sessions = {bare: [session_of(user, bare=bare) for user in users] for bare in (False, True)}

    async def saver(address, session):
        async with browser(address, session) as client:
            path = f"{await start(client, exam)}answers/" if address == site else "/"
            for n in range(SAVES // SAVERS):
                assert await save(client, path, 1 + n % ITEMS, n % OPTIONS) == 204

    async def load(address):
        await asyncio.gather(*(saver(address, session) for session in sessions[address != site]))

    with server(Path(__file__).with_name("sitting_bare.py")) as bare:
        jobs = {f"{SAVES} saved answers": site, f"{SAVES} bare inserts": bare}
        ours, theirs = best_of(
            RUNS,
            {
                name: lambda at=at: called(lambda: asyncio.run(load(at)))
                for name, at in jobs.items()
            },
        )
    share = theirs.wall / ours.wall
    rates = f"{SAVES / ours.wall:.0f} a second against {SAVES / theirs.wall:.0f}"
    return verdict(f"Saving: {rates}, or {share:.0%} (target 60%)", share >= 0.6)


def one_deadline(site):
    from lacre.site.models import OnlineSitting, SavedAnswer

    exam, users = prepare(SITTERS, LIMIT)
    sessions = list(map(session_of, users))
    acknowledged, statuses, waits = {}, Counter(), []

    async def timed(request):
        began = time.perf_counter()
        status = await request
        waits.append(time.perf_counter() - began)
        statuses[status] += 1
        return status

    async def fetch(client, path):
        async with client.get(path) as response:
            await response.read()
            return response.status

    async def sitter(session, rng):
        """Answers all through the sitting, changes one with under 2 s left, and one too late."""
        async with browser(site, session) as client:
            page = await start(client, exam)
            await timed(fetch(client, page))
            async with client.get(f"{page}state/") as response:
                state = await response.json()
            deadline = state["deadline"] / 1000
            moments = sorted(rng.uniform(time.time(), deadline - 5) for _ in range(ITEMS))
            for step, moment in enumerate([*moments, deadline - 1 - rng.random(), deadline + 0.05]):
                await asyncio.sleep(moment - time.time())
                number, index = 1 + step % ITEMS, rng.randrange(OPTIONS)
                if await timed(save(client, f"{page}answers/", number, index)) == 204:
                    acknowledged[page.split("/")[-2], number] = index
            await asyncio.sleep(rng.random() * state["stagger"] / 1000)  # as the page does
            await timed(fetch(client, page))

    async def hall():
        await asyncio.gather(*(sitter(session, Random(n)) for n, session in enumerate(sessions)))

    print(f"  {SITTERS} people sit {ITEMS} items for {LIMIT} s...", flush=True)
    asyncio.run(hall())
    saved = SavedAnswer.objects.filter(sitting__exam=exam)
    held = {
        (sitting, number): load_answer(open_envelope(KEY, bytes(envelope), "an answer")).index
        for sitting, number, envelope in saved.values_list(
            "sitting", "item__placements__number", "envelope"
        )
    }
    ends = sorted(OnlineSitting.objects.filter(exam=exam).values_list("finished_at", flat=True))
    errors = sum(n for status, n in statuses.items() if status not in (200, 204, 410))
    waits.sort()
    spread = (ends[-1] - ends[0]).total_seconds()
    print(f"  Statuses {dict(statuses)}; deadlines within {spread:.1f} s")
    print(f"  Waits: median {waits[len(waits) // 2]:.3f} s, longest {waits[-1]:.1f} s")
    lost = len(acknowledged.items() ^ held.items())
    claim = f"{len(ends)} finished, {len(held):,} answers held, "
    claim += f"{lost} lost or unacknowledged, {errors} errors"
    refused = SITTERS * (ITEMS + 1) - statuses[204]
    claim += f", {refused} sent in time and refused"
    return verdict(claim, (len(ends), lost, errors, refused) == (SITTERS, 0, 0, 0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="start a throwaway PostgreSQL")
    parser.add_argument("--only", choices=["rate", "deadline"])
    arguments = parser.parse_args()
    for variable in ("DATABASE_URL", "LACRE_SITE_URL", "LACRE_PROXIES"):
        os.environ.pop(variable, None)
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="lacre-speed-"))
        if arguments.postgres:
            os.environ["DATABASE_URL"] = stack.enter_context(cluster())
        start_site(Path(home))
        site = stack.enter_context(server("-m", "lacre", "serve", "--port"))
        parts = {"rate": saving_rate, "deadline": one_deadline}
        return [part(site) for name, part in parts.items() if arguments.only in (None, name)]


if __name__ == "__main__":
    sys.exit(not all(main()))
