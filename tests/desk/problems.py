"""Desks with tests of written answers."""

from concurrent.futures import ThreadPoolExecutor

from lacre.answers.kinds import Written, as_answer, forms_of, written
from lacre.desk.sittings.admission import Plan, model_named
from lacre.desk.sittings.by_api import sit
from lacre.desk.store.sheets import finish_sitting
from lacre.formats.records import new_id
from lacre.formats.seals import SealsFile
from lacre.items.item import Item, Option
from lacre.runner.run import Pace
from lacre.secrecy import seals as sealing
from tests.booklets import make_booklet, make_plate, seal
from tests.desk.desks import make_bench
from tests.forms import NUMBER, expression, quantity
from tests.runner.scripted import Scripted

KEY = [1, "1/2", "(x+1)^2", "10 m/s"]


def make_problems(folder):
    """One choice and three written answers."""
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


def make_sealed(folder, problems, **options):
    """Each problem is its text, its form, and its key in one spelling or more."""
    items = [
        Item(id=new_id(), origin="written", text=text, form=form) for text, form, *_ in problems
    ]
    bench, seals = make_bench(folder, make_booklet(items, **options)), {}
    for item, (_, form, *spellings) in zip(items, problems, strict=True):
        readings = [forms_of(Written(text=it), form, bench.booklet.language) for it in spellings]
        forms = [one for reading in readings for one in reading.sealed]
        seals[item.id] = sealing.seal(forms, item.content_hash(), bench.seals_key.public)
    bench.bring(SealsFile(exam=bench.exam.id, fingerprint=bench.exam.fingerprint, seals=seals))
    return bench


def hand_in(bench, name, *texts, kind="model"):
    """A sheet with these written answers. An empty one is a blank."""
    pairs = zip(bench.booklet.items, texts, strict=True)
    answers = {item.id: written(text) for item, text in pairs if text}
    sitting = bench.begin(name, kind=kind)
    return finish_sitting(bench.desk, bench.booklet, sitting, answers, seconds=60)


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
