"""Two servers on one database."""

from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lacre.site.log import Action
from lacre.site.models import Count, LogEntry, OnlineSitting, Seat
from lacre.site.sittings.players import STARTS_PER_PLAYER
from tests.site import cast
from tests.site.cast import make_open_test, make_user, write_item
from tests.site.served import Person, at_once, served
from tests.site.sittings.steps import sheet


@pytest.fixture
def servers(operator, tmp_path):
    with served(tmp_path) as one, served(tmp_path, "--workers", 2) as other:
        for server in (one, other) * 4:
            assert Person().get(server, "health").body == b'{"status": "ok"}'
        yield one, other
    assert "Traceback" not in one.log.read_text() + other.log.read_text()


def test_two_servers_racing_for_one_sitting_give_one_clock_and_lose_no_answer(operator, servers):
    exam = make_open_test(operator, [write_item(operator) for _ in range(6)])
    for round_ in range(5):
        user = make_user("sitter", f"sitter-{round_}")
        Seat.objects.create(exam=exam, user=user)
        sitter = Person(user)

        (sitting,) = set(at_once(*(partial(sitter.start, server, exam) for server in servers * 3)))
        saves = [partial(sitter.answer, servers[n % 2], sitting, n, n % 4) for n in range(1, 7)]
        finishes = [partial(sitter.post, server, "sitting-finish", sitting) for server in servers]
        statuses = at_once(*saves, *finishes)[:6]

        assert set(statuses) <= {204, 410}
        acknowledged = {n: n % 4 for n, status in enumerate(statuses, 1) if status == 204}
        assert sheet(OnlineSitting.objects.get(user=user)) == acknowledged
        assert [sitter.start(server, exam) for server in servers] == [None, None]
    assert (exam.sittings.count(), exam.showings.count()) == (5, 5)


def test_the_newest_answer_stands_and_limits_hold_across_servers(operator, servers):
    exam = make_open_test(operator, [write_item(operator, "practice", answer=3)])
    player = Person(make_user("sitter"))

    for play in range(STARTS_PER_PLAYER):
        sitting = player.start(servers[play % 2], exam)
        at_once(*(partial(player.answer, servers[n % 2], sitting, 1, n, n) for n in range(4)))
        player.post(servers[play % 2], "sitting-finish", sitting)

    assert at_once(*(partial(player.start, server, exam) for server in servers)) == [None, None]
    assert [sitting.correct for sitting in OnlineSitting.objects.all()] == [1] * STARTS_PER_PLAYER

    guess = {"username": "operator", "password": "not the password"}
    statuses = [Person().post(servers[n % 2], "sign-in", form=guess).status for n in range(9)]
    assert (statuses[0] != 429, statuses[-1]) == (True, 429)


def test_two_operators_at_once(operator, exam, draft, servers):
    users = operator, make_user("operator", "second")
    both = list(zip(map(Person, users), servers, strict=True))
    file = cast.counts_file(exam, *(cast.attempt(f"m{n}", cast.count(n)) for n in range(15)))

    def each(route, *parts, form):
        return at_once(*(partial(who.post, at, route, *parts, form=form()) for who, at in both))

    responses = each(
        "import-counts", exam.pk, form=lambda: {"file": SimpleUploadedFile("c.json", file)}
    )
    responses += each("open", draft.pk, form=lambda: {"budget": 10})

    assert max(response.status for response in responses) < 500
    assert sorted(Count.objects.values_list("correct", flat=True)) == list(range(15))
    assert LogEntry.objects.filter(action=Action.OPENED_TEST, exam=draft.pk).count() == 1
