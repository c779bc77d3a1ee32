from lacre.site.log import Action, record
from tests.site.cast import make_open_test, write_item
from tests.site.routes import allow

ROUTES = {
    "import-items": ("", allow("operator", "author")),
    "import-preview": ("", allow("operator", "author", status=405)),
    "import-cards": ("", allow("operator", "author", status=405)),
    "last-import": ("", allow("operator", "author")),
    "import-template": ("", allow("operator", "author")),
    "sheets": ("exam", allow("operator", status=405)),
}


def prepare(cast):
    for role in ("operator", "author"):
        record(Action.IMPORTED_ITEMS, actor=cast[role], detail=1)
    return {"exam": make_open_test(cast["operator"], [write_item(cast["author"])]).pk}
