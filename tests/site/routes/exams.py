from lacre.site.boards import held_files
from lacre.site.exams.lifecycle import open_exam
from tests.site.cast import attempt, count, counts_file, make_draft, publish
from tests.site.routes import ANYONE, allow

OPERATOR, OPERATOR_POST = allow("operator"), allow("operator", status=405)

ROUTES = {
    "home": ("", allow(*ANYONE)),
    "health": ("", allow(*ANYONE)),
    "why": ("", allow(*ANYONE)),
    "my-drafts": ("", allow("author") | allow("operator", status=302)),
    "choose-items": ("draft", OPERATOR),
    "extend": ("exam", OPERATOR),
    "retire": ("exam", OPERATOR),
    "audit": ("", allow(*ANYONE)),
    "board": ("exam", allow(*ANYONE)),
    "board-json": ("exam", allow(*ANYONE)),
    "board-csv": ("exam", allow(*ANYONE)),
    "board-audit": ("exam mode presentation", allow(*ANYONE)),
    "operator": ("", OPERATOR),
    "keys": ("", OPERATOR),
    "log": ("", OPERATOR),
    "new-test": ("", allow("operator", "author")),
    "test": ("exam", OPERATOR),
    "edit-draft": ("draft", OPERATOR),
    "discard": ("draft", OPERATOR),
    "scan": ("draft", OPERATOR),
    "scan-pages": ("draft", OPERATOR_POST),
    "scan-seal": ("draft", OPERATOR_POST),
    "plate": ("draft number", OPERATOR),
    "open": ("draft", OPERATOR),
    "booklet": ("exam", OPERATOR_POST),
    "seals": ("exam", OPERATOR_POST),
    "import-counts": ("exam", OPERATOR),
    "choose-counts": ("exam held", OPERATOR),
    "give-count": ("exam sitting", OPERATOR),
    "type-count": ("exam", OPERATOR),
    "correct": ("exam sitting", OPERATOR),
    "void-sitting": ("exam sitting", OPERATOR),
    "void-item": ("exam", OPERATOR),
}


def prepare(cast):
    exam, draft = make_draft(cast["operator"]), make_draft(cast["operator"])
    open_exam(exam, actor=cast["operator"])
    sitting = attempt("model-a", count(9))
    publish(exam, sitting)
    forked = counts_file(exam, sitting | {"counts": [count(8)]})
    held = held_files.upload(exam, forked, "c.json", actor=cast["operator"])
    ids = {"exam": exam.pk, "draft": draft.pk, "sitting": exam.sittings.get().pk}
    return ids | {"held": held.pk, "number": 1, "mode": "answers", "presentation": "vision"}
