from functools import partial
from random import Random

from lacre.matrices import generate
from lacre.site.authoring.storing import keep_item
from lacre.site.intake.door import take_in
from lacre.site.intake.readers import composed
from tests.site.routes import allow

ROUTES = {
    "compose": ("", allow("author", "operator")),
    "compose-cells": ("", allow("author", "operator", status=405)),
    "compose-preview": ("", allow("author", "operator", status=405)),
    "recompose": ("item", allow("author")),
    "generate-practice": ("", allow("operator")),
}


def prepare(cast):
    read = partial(composed, generate(Random(1), 1).matrix, "letters", 0, 0)
    sealed = take_in(read, pool="benchmark", warranted=True, actor=cast["author"])
    return {"item": keep_item(sealed).pk}
