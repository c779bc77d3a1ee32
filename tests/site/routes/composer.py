from random import Random

from lacre.matrices import generate
from lacre.site.authoring.composing import seal_composition
from tests.site.routes import allow

ROUTES = {
    "compose": ("", allow("author", "operator")),
    "compose-cells": ("", allow("author", "operator", status=405)),
    "compose-preview": ("", allow("author", "operator", status=405)),
    "recompose": ("item", allow("author")),
    "generate-practice": ("", allow("operator")),
}


def prepare(cast):
    item = seal_composition(
        generate(Random(1), 1).matrix,
        labels="letters",
        pool="benchmark",
        first=0,
        second=0,
        warranted=True,
        actor=cast["author"],
    )
    return {"item": item.pk}
