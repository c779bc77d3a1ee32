from lacre.site.models import Seat
from lacre.site.sittings.turns import start_benchmark
from tests.site.cast import make_open_test, write_item
from tests.site.routes import ANYONE, SIGNED_IN, allow


def prepare(cast):
    benchmark = make_open_test(cast["operator"], [write_item(cast["author"])])
    practice = make_open_test(cast["operator"], [write_item(cast["author"], "practice")])
    Seat.objects.create(exam=benchmark, user=cast["sitter"])
    turn = start_benchmark(benchmark, actor=cast["sitter"])
    return {"benchmark": benchmark.pk, "practice": practice.pk, "turn": turn.pk, "one": 1}


ROUTES = {
    "practice": ("", allow(*ANYONE)),
    "play": ("practice", allow(*ANYONE)),
    "difficulty": ("practice", allow(*ANYONE)),
    "my-tests": ("", allow(*SIGNED_IN)),
    "sit": ("benchmark", allow("sitter")),
    "turn": ("turn", allow("sitter")),
    "turn-state": ("turn", allow("sitter")),
    "turn-plate": ("turn one one", allow("sitter")),
    "turn-answers": ("turn", allow("sitter", status=405)),
    "turn-reading": ("turn one", allow("sitter", status=405)),
    "turn-finish": ("turn", allow("sitter", status=405)),
}
