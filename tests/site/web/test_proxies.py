import pytest
from django.db import OperationalError, connection
from django.urls import reverse

from lacre.errors import InputError
from lacre.site.environment import deployment
from lacre.site.web.proxies import client_address
from tests.site.cast import PASSWORD


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "203.0.113.9", "127.0.0.1"),
        (1, "198.51.100.1, 203.0.113.9", "203.0.113.9"),
        (2, "198.51.100.1, 203.0.113.9, 192.0.2.1", "203.0.113.9"),
        (2, "203.0.113.9", "127.0.0.1"),
        (1, "<script>", "127.0.0.1"),
    ],
)
def test_only_a_declared_proxys_own_entry_is_believed(rf, settings, proxies, forwarded, address):
    settings.PROXIES = proxies

    assert client_address(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address


@pytest.mark.parametrize(("proxies", "status"), [(0, 429), (1, 302)])
def test_by_default_a_forged_header_does_not_escape_the_lockout(
    client, operator, settings, proxies, status
):
    settings.PROXIES = proxies

    def sign_in(password, number):
        form = {"username": operator.username, "password": password}
        return client.post(
            reverse("sign-in"), form, headers={"X-Forwarded-For": f"192.0.2.{number}"}
        )

    for number in range(8):
        sign_in("a guess", number)

    assert sign_in(PASSWORD, 99).status_code == status


def test_without_its_database_the_site_says_so(signed_in):
    def refuse(*_):
        raise OperationalError

    signed_in.raise_request_exception = False
    with connection.execute_wrapper(refuse):
        page = signed_in.get(reverse("home"))
        signed_in.cookies.clear()
        health = signed_in.get(reverse("health"))

    assert (health.status_code, health.json()) == (503, {"status": "unavailable"})
    assert (page.status_code, "Nothing was changed" in page.text) == (500, True)


def test_a_database_url_is_read_and_its_password_never_repeated(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://ana:p%40ss@db.test:5433/bench?sslmode=require")
    database = deployment().database
    assert [database[it] for it in ("USER", "PASSWORD", "PORT")] == ["ana", "p@ss", "5433"]
    assert (database["OPTIONS"]["sslmode"], "p@ss" in deployment().place) == ("require", False)

    for wrong in ("mysql://ana:hunter2@db.test/bench", "postgres://ana:hunter2%zz@db.test/bench"):
        monkeypatch.setenv("DATABASE_URL", wrong)
        with pytest.raises(InputError, match="must be like") as refusal:
            _ = deployment().database
        assert "hunter2" not in str(refusal.value)
