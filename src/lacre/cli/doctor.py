"""`lacre doctor`"""

from collections.abc import Iterator
from pathlib import Path

import typer

from lacre.cli.desk.options import DeskOption
from lacre.cli.output import JsonFlag, print_json, print_table
from lacre.cli.site_options import HomeOption, ProxiesOption, UrlOption, configured
from lacre.desk.store.folder import LEDGER, default_folder
from lacre.doctor import folders
from lacre.doctor.findings import Finding, Status
from lacre.doctor.site import site_findings
from lacre.errors import InputError
from lacre.site.environment import DATABASE_FILE, Deployment
from lacre.site.home import open_site


def command(
    home: HomeOption = None,
    url: UrlOption = None,
    proxies: ProxiesOption = None,
    folder: DeskOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the site and the desk on this machine, and change nothing. A failure exits 1.

    Give it the options and environment that `lacre serve` has.
    """
    site, desk = configured(home, url, proxies), (folder or default_folder()).expanduser()
    has_site = bool(site.database_url) or (site.home / DATABASE_FILE).is_file()
    has_desk = (desk / LEDGER).is_file()
    if folder and not has_desk:
        raise InputError("There is no desk at {folder}.", folder=folder)
    if not has_site and (home or not has_desk):
        raise InputError(
            "There is no site in {folder}. Name a site with --home, or a desk with --desk.",
            folder=site.home,
        )
    places: list[Path] = [*[site.home] * has_site, *[desk] * has_desk]
    findings = [
        *(_of_site(site) if has_site else ()),
        *(folders.desk_findings(desk) if has_desk else ()),
        folders.repository_finding(places),
    ]
    is_well = all(found.status != Status.FAILED for found in findings)
    if as_json:
        print_json({"ok": is_well, "checks": [found._asdict() for found in findings]})
    else:
        print_table(["Check", "Result", "Detail"], findings)
    raise typer.Exit(0 if is_well else 1)


def _of_site(site: Deployment) -> Iterator[Finding]:
    yield from folders.site_folder_findings(site)
    try:
        open_site(site)
        yield from site_findings(site)
    except InputError as error:
        yield Finding("database", Status.FAILED, str(error))
