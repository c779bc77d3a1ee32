"""`lacre serve`"""

from typing import Annotated

import typer

from lacre.cli.output import say
from lacre.cli.site_options import HomeOption, ProxiesOption, UrlOption, configured
from lacre.site.environment import Deployment
from lacre.site.home import open_site, start_site
from lacre.site.server import DEFAULT_PORT, HOST, claim_port, serve


def command(
    home: HomeOption = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(help="The IP address to listen on. Only a proxy should reach it.")
    ] = HOST,
    url: UrlOption = None,
    proxies: ProxiesOption = None,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes that serve.")] = 1,
    reset_password: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Print a link that resets this password, and exit."),
    ] = None,
    clear_totp: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Clear this person's lost TOTP device, and exit."),
    ] = None,
) -> None:
    """Create or migrate the site, and serve it. $DATABASE_URL puts it on PostgreSQL."""
    site = configured(home, url, proxies)
    if reset_password is not None or clear_totp is not None:
        _let_back_in(site, site.address or f"http://{HOST}:{port}", reset_password, clear_totp)
        return
    port = claim_port(port, host)
    start_site(site.home)

    from lacre.site.accounts.members import invite_first_operator

    address = site.address or f"http://{HOST}:{port}"
    news = f"Serving the site in {site.place} at {address}/ (Ctrl-C stops it)"
    if token := invite_first_operator():
        news += f"\nCreate the operator with this one-time link: {address}/join/{token}/"
    serve(port, lambda: say(news), host=host, workers=workers)


def _let_back_in(
    site: Deployment, address: str, forgot: str | None, lost_device: str | None
) -> None:
    """Serves nothing, so that it works beside a running server."""
    open_site(site)

    from lacre.site.accounts import rescue

    if forgot is not None:
        link = f"{address}/reset/{rescue.reset_link(forgot)}/"
        say(f"While the site is being served, set a new password with this one-time link: {link}")
    if lost_device is not None:
        rescue.clear_device(lost_device)
        say(f"{lost_device} now has no TOTP device, and is signed out everywhere.")
