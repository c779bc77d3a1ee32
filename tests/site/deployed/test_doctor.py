import json
import subprocess

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.opening import reveal
from lacre.site import triggers
from lacre.site.accounts.two_step import require_of
from lacre.site.models import Role
from tests.site.served import Person, served, this_site

PUBLIC = "--url", "https://bench.example.org", "--proxies", 1


@pytest.fixture
def doctor(lacre, operator, tmp_path):
    env = this_site(tmp_path / "site") | {"XDG_DATA_HOME": str(tmp_path / "data")}
    env["DJANGO_ALLOW_ASYNC_UNSAFE"] = ""  # which these tests set, and Django's checks object to

    def faults(*flags):
        result = lacre(
            "doctor", "--home", tmp_path / "site", *flags, "--json", env=env, cwd=tmp_path
        )
        report = json.loads(result.stdout)
        assert result.returncode == (not report["ok"])
        return {
            check["check"]: check["status"]
            for check in report["checks"]
            if check["status"] != "ok" and "disk" not in check["check"]
        }

    return faults


def test_a_sound_deployment_is_clean_and_so_are_djangos_checks(doctor, operator):
    assert doctor() == {"https": "warning"}
    assert doctor(*PUBLIC) == {"two-step sign-in": "warning"}
    require_of([Role.OPERATOR], actor=operator)
    assert doctor(*PUBLIC) == {}


def test_each_fault_is_found(doctor, tmp_path):
    (tmp_path / "site" / "notes.txt").write_text(reveal(PrivateKey.generate()))
    (tmp_path / "site" / "notes.txt").chmod(0o644)
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    (tmp_path / "winter.sheets.age").touch()
    triggers.drop("default", plan=["a migration that was cut short"])

    assert doctor("--url", "http://bench.example.org") == {
        "site permissions": "failed",
        "desk key on the site": "failed",
        "https": "failed",
        "proxy": "warning",
        "rules": "failed",
        "two-step sign-in": "warning",
        "sheets in a repository": "failed",
    }


def test_pending_and_unknown_migrations_are_found_and_left_alone(doctor, lacre, tmp_path):
    record, home = MigrationRecorder(connection), tmp_path / "site"
    last = max(name for app, name in record.applied_migrations() if app == "site")
    try:
        record.record_unapplied("site", last)
        assert doctor()["migrations"] == "failed"
        assert ("site", last) not in record.applied_migrations()
        record.record_applied("site", "9999_from_the_future")
        assert doctor()["database"] == "failed"
        refusal = lacre("serve", "--home", home, "--port", 0, env=this_site(home))
        assert (refusal.returncode, "newer Lacre" in refusal.stderr) == (2, True)
    finally:
        record.record_unapplied("site", "9999_from_the_future")
        record.record_applied("site", last)


def test_behind_a_declared_proxy_the_site_insists_on_https(operator, tmp_path):
    with served(tmp_path, *PUBLIC) as server:
        secure = Person().get(
            server, "sign-in", X_Forwarded_Proto="https", Host="bench.example.org"
        )
        plain = Person().get(server, "why", X_Forwarded_Proto="http")

    assert "max-age=31536000" in secure.headers["Strict-Transport-Security"]
    assert "Secure" in secure.headers["Set-Cookie"]
    assert "default-src 'none'" in secure.headers["Content-Security-Policy"]
    assert "unsafe" not in secure.headers["Content-Security-Policy"]
    assert (plain.status, plain.headers["Location"]) == (301, "https://bench.example.org/why/")
