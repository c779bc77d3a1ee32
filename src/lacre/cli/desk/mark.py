"""`lacre desk mark`."""

from lacre.cli.desk import options
from lacre.cli.output import note
from lacre.desk.marking.app import marking_app
from lacre.desk.store.exams import list_exams
from lacre.desk.store.folder import open_desk
from lacre.desk.web.loopback import serving


def command(
    folder: options.DeskOption = None,
    passphrase_file: options.PassphraseFileOption = None,
    port: options.PortOption = 0,
    no_browser: options.NoBrowserFlag = False,
) -> None:
    """Open the page where sheets are marked by hand, counts corrected and items voided."""
    desk = open_desk(folder)
    with serving(marking_app(desk, options.unlock(desk, passphrase_file)), port) as link:
        options.show_page(link, no_browser)
    named = ["TEST"] if len(list_exams(desk)) > 1 else []
    note(f"\nNext: {options.next_command(['export', *named], folder)}")
