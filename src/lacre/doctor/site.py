"""What `lacre doctor` asks of a site's settings and database. Call `open_site` first."""

from collections.abc import Iterator

from django.conf import settings
from django.core import checks
from django.db import connection
from django.utils import timezone

from lacre.doctor.findings import Finding, Status, finding
from lacre.site import home, triggers
from lacre.site.environment import Deployment

_MOST_SKEW_SECONDS = 1


def site_findings(site: Deployment) -> Iterator[Finding]:
    yield from _network(site)
    with home.explained(site):
        pending = home.pending_migrations(site)
        yield finding(
            "migrations",
            pending and f"{pending} are pending. Make a backup, then start `lacre serve`.",
            "None is pending.",
        )
        if not pending:
            yield from _database(site)
            yield _django(site)


def _network(site: Deployment) -> Iterator[Finding]:
    if not site.address:
        advice = "No public address is set, which suits one machine. To serve others, give --url."
        yield Finding("https", Status.WARNING, advice)
    else:
        fault = f"{site.address} is plain HTTP, so passwords and answers travel in the clear."
        yield finding("https", not site.is_https and fault, f"Served as {site.address}.")
    if site.proxies and not site.address:
        fault = "A proxy is declared but no public address, so anyone's headers may be believed."
        yield Finding("proxy", Status.FAILED, fault)
    elif site.address and not site.proxies:
        advice = (
            "None is declared, so all visitors share one address and its limits. See --proxies."
        )
        yield Finding("proxy", Status.WARNING, advice)
    else:
        yield Finding("proxy", Status.OK, f"Forwarded headers are believed from {site.proxies}.")


def _database(site: Deployment) -> Iterator[Finding]:
    from lacre.site.accounts.two_step import required_roles

    fault = "The triggers that guard published counts are missing. Start `lacre serve`."
    yield finding("rules", not triggers.are_installed() and fault, "All triggers are in place.")
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            verdict = cursor.execute("PRAGMA integrity_check(1)").fetchone()[0]
            fault = f"It is damaged ({verdict}). Restore a backup."
            yield finding("database", verdict != "ok" and fault, f"{site.place} is sound.")
        else:
            cursor.execute(
                "SELECT clock_timestamp(), current_setting('fsync'), "
                "current_setting('synchronous_commit')"
            )
            now, *durability = cursor.fetchone()
            fault = "fsync or synchronous_commit is off, so a crash can lose saved answers."
            yield finding("database", "off" in durability and fault, "Commits wait for the disk.")
            skew = abs((timezone.now() - now).total_seconds())
            fault = f"It is {skew:.0f} s from the database's. Deadlines need all servers on NTP."
            yield finding(
                "clock", skew > _MOST_SKEW_SECONDS and fault, "It agrees with the database's."
            )
    if site.address:
        advice = "operator" not in required_roles() and "Require it of operators, under People."
        yield finding("two-step sign-in", advice, "Operators must use it.", Status.WARNING)


def _django(site: Deployment) -> Finding:
    settings.SECRET_KEY = home.kept_secret(site) or settings.SECRET_KEY
    messages = checks.run_checks(include_deployment_checks=site.is_https)
    fault = " ".join(f"{message.id}: {message.msg}" for message in messages)
    kind = "deployment" if site.is_https else "ordinary"
    return finding("Django", fault, f"Its {kind} checks are clean.")
