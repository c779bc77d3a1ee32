from lacre.site.review.reviewing import take_next
from tests.site.cast import write_item
from tests.site.routes import allow

ROUTES = {
    "review-queue": ("", allow("reviewer")),
    "take-review": ("", allow("reviewer", status=405)),
    "review": ("review", allow("reviewer")),
    "review-plate": ("review number", allow("reviewer")),
    "review-reading": ("review", allow("reviewer", status=405)),
    "reviews": ("", allow("operator")),
    "reviews-file": ("", allow("operator", status=405)),
}


def prepare(cast):
    write_item(cast["author"])
    write_item(cast["author"], "practice")
    return {"review": take_next(actor=cast["reviewer"]).pk, "number": 1}
