from tests.site.cast import write_item
from tests.site.routes import allow

WRITERS, WRITERS_POST = allow("author", "operator"), allow("author", "operator", status=405)

ROUTES = {
    "my-items": ("", WRITERS),
    "new-item": ("", WRITERS),
    "item-image": ("", WRITERS_POST),
    "standard-preview": ("", WRITERS_POST),
    "vision-preview": ("", WRITERS_POST),
    "answer-reading": ("", WRITERS_POST),
    "answer-trial": ("", WRITERS_POST),
    "item": ("item", WRITERS),
    "item-plate": ("item number", WRITERS),
    "edit-item": ("item", allow("author")),
    "delete-item": ("item", allow("author")),
}


def prepare(cast):
    return {"item": write_item(cast["author"]).pk, "number": 1}
