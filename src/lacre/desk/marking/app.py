"""The marking page as one application.

with serving(marking_app(desk, key)) as link:
    ...
"""

import shlex

from aiohttp import web

from lacre.desk.marking import faulty, sheets, typed, unread
from lacre.desk.store.folder import Desk, default_folder
from lacre.desk.web.loopback import make_app
from lacre.desk.web.plates import plate_routes
from lacre.desk.web.unlocked import UNLOCKED, UnlockedDesk
from lacre.secrecy.envelopes import PrivateKey


def marking_app(desk: Desk, sheets_key: PrivateKey) -> web.Application:
    usual = desk.folder == default_folder().resolve()
    flag = "" if usual else f" --desk {shlex.quote(str(desk.folder))}"
    app = make_app("lacre.desk.marking", desk_flag=flag)
    app[UNLOCKED] = UnlockedDesk(desk, sheets_key)
    app.add_routes([*sheets.routes, *plate_routes, *typed.routes, *faulty.routes, *unread.routes])
    return app
