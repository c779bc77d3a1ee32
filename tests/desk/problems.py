"""A desk with a test of one choice and three written answers."""

from concurrent.futures import ThreadPoolExecutor

from lacre.answers.kinds import as_answer
from lacre.desk.sittings.admission import Plan, model_named
from lacre.desk.sittings.by_api import sit
from lacre.formats.records import new_id
from lacre.formats.seals import SealsFile
from lacre.items.item import Item, Option
from lacre.runner.run import Pace
from tests.booklets import make_booklet, make_plate, seal
from tests.desk.desks import make_bench
from tests.forms import NUMBER, expression, quantity
from tests.runner.scripted import Scripted

KEY = [1, "1/2", "(x+1)^2", "10 m/s"]


def make_problems(folder):
    options = [Option(text=word) for word in ("oak", "elm", "ash", "yew")]
    asked = [
        {"text": "Which tree is drawn?", "options": options, "plates": [make_plate("elm")]},
        {"text": r"What is $\sin 30°$?", "form": NUMBER},
        {"text": "What is the area of a square of side $x+1$?", "form": expression("x")},
        {"text": "How fast is 36 km/h?", "form": quantity("m/s", 3)},
    ]
    items = [Item(id=new_id(), origin="written", **fields) for fields in asked]
    bench = make_bench(folder, make_booklet(items, presentations=["standard", "vision"]))
    seals = {
        item.id: seal(as_answer(given), item.content_hash(), bench.seals_key.public, item.form)
        for item, given in zip(items, KEY, strict=True)
    }
    bench.bring(SealsFile(exam=bench.exam.id, fingerprint=bench.exam.fingerprint, seals=seals))
    return bench


def reply_with(bench, name, *replies, presentation="standard", requests=None):
    """A model sits the test, with one reply for each item."""
    by_item = {item.id: reply for item, reply in zip(bench.booklet.items, replies, strict=True)}

    def script(request):
        if requests is not None:
            requests.append(request)
        return by_item[request.item]

    provider = Scripted(script)
    plan = Plan(bench.exam, model_named(name), "local", "reasoning", presentation)
    with ThreadPoolExecutor(1) as pool:  # a browser test's own thread has an event loop already
        pace = Pace(timer=provider.timer)
        return pool.submit(sit, bench.desk, bench.key, plan, provider, pace=pace).result()[0]
