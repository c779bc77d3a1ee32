import base64
import io
import zipfile

import pypdfium2
import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from lacre.desk.sittings.admission import Plan, model_named
from lacre.desk.sittings.attachments import as_pdf, as_zip, headed_plates
from lacre.desk.sittings.chat import ChatStep, open_chat
from lacre.desk.sittings.chat_prompt import chat_prompt
from lacre.desk.store.sittings import journal_file, list_showings, void_sitting
from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.items.item import Item, Option, Plate
from lacre.secrecy.opening import open_envelope
from tests.booklets import make_booklet, make_item, make_plate
from tests.browsing import follow
from tests.desk.desks import make_bench


def test_batches_add_up_and_the_one_past_the_limit_ends_the_sitting(operator):
    with operator.chat() as chat:
        chat.begin(3)
        for seconds, reply in [(250, "1. A\n2. B\n3. C\n4. F"), (350, "4. D\n6. E")]:
            operator.exchange(chat, seconds, reply)
            chat.confirm(chat.read)
        operator.exchange(chat, 1, "7. A\n8. A\n9. A")
        with pytest.raises(InputError, match="came in time"):
            chat.confirm({7: 0})
        chat.confirm(chat.read)

    assert operator.holds(chat, "ABCD-E------")
    assert chat.sitting.seconds == 600


def test_a_late_follow_up_loses_only_itself(operator):
    with operator.chat() as chat:
        chat.begin(12)
        operator.exchange(chat, 100, "1. A\n2. B")
        operator.exchange(chat, 100, "2. C\n3. D")
        operator.exchange(chat, 401, "3. F\n4. F")
        with pytest.raises(InputError, match="time is up"):
            chat.sent()
        chat.confirm(chat.read)

    assert operator.holds(chat, "ACD---------")


def test_the_clock_and_the_reading_survive_a_restart(operator):
    with operator.chat() as chat:
        chat.begin(6)
        chat.sent()
        with pytest.raises(InputError, match="Another process"), operator.chat():
            pass
    operator.time += 45
    with operator.chat() as chat:
        assert (chat.step, chat.seconds_left) == (ChatStep.RUNNING, 555)
        chat.finished()
        chat.paste("1. B")

    with operator.chat() as chat:
        assert (chat.read, chat.clock.seconds, chat.batches) == ({1: 1}, 45, 2)


def test_a_chat_is_sat_once_and_stops_when_voided(operator):
    with operator.chat() as chat:
        chat.begin(12)
        void_sitting(operator.bench.desk, chat.sitting, "Outage")
        with pytest.raises(InputError, match="another step"):
            chat.sent()
    with operator.chat() as chat:
        chat.begin(12)
        operator.exchange(chat, 1, "1. A")
        chat.confirm(chat.read)

    assert chat.sitting.shown_before
    with pytest.raises(InputError, match="already sat"), operator.chat():
        pass


@pytest.mark.browser
def test_an_operator_walks_a_sitting_in_two_batches(operator, page, capfd):
    bench = operator.bench
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    def press(name):
        follow(page.get_by_role("button", name=name))

    with operator.at(page) as chat:
        early = page.request.get(f"{page.url}plates.pdf")
        assert (early.status, list_showings(bench.desk, bench.exam)) == (400, [])
        for switch in ("Training", "Memory", "Browsing"):
            page.get_by_label(switch).check()
        page.get_by_label("Items per message").fill("8")
        press("Begin the sitting")
        page.get_by_role("button", name="Copy the prompt").click()
        expect(page.get_by_role("button", name="Prompt copied")).to_be_visible()
        assert "items 1 to 8" in page.evaluate("navigator.clipboard.readText()")
        with page.expect_download() as download:
            page.get_by_role("link", name="one PDF").click()
        assert len(pypdfium2.PdfDocument(download.value.path().read_bytes())) == 8
        press("Sent: start")
        expect(page.get_by_role("timer")).to_be_visible()
        operator.time += 90
        page.reload()
        expect(page.get_by_role("timer")).to_have_attribute("data-seconds", "510.0")
        press("Finished: stop")
        page.get_by_label("Paste the reply").fill("PLANTED\n1. B\n2) C\n3. A or D")
        press("Read the answers")
        page.get_by_label("Paste another reply").fill("| 4 | E |\n| 5 | F |")
        press("Read the answers")
        expect(page.get_by_text("4 of 8 read")).to_be_visible()
        page.get_by_label("Answer to item 5").select_option(label="A")
        press("Confirm and go")
        page.get_by_label("I mean to leave them").check()
        press("Go on like this")
        follow(page.get_by_role("link", name="Español"))
        press("Enviado: ")
        expect(page.get_by_role("timer")).to_be_visible()
        operator.time += 30
        press("Terminó: ")
        page.get_by_label("Pega la respuesta").fill("Ítem 12: gira. Respuesta: D")
        press("Leer las respuestas")
        press("Confirmar y terminar")
        page.get_by_label("Quiero dejarlos").check()
        press("Terminar así")
        expect(page.locator("#used")).to_have_text("2:00")

    assert operator.holds(chat, "BC-EA------D")
    assert [showing.to for showing in list_showings(bench.desk, bench.exam)] == ["Acme"]
    lines = journal_file(bench.desk, chat.sitting).read_bytes().splitlines()[1:]
    envelopes = [base64.b64decode(line) for line in lines]
    assert any(
        b"PLANTED" in open_envelope(bench.key, envelope, "journal") for envelope in envelopes
    )
    printed = "".join(capfd.readouterr()).encode()
    assert b"PLANTED" not in b"".join([printed, *envelopes, *bench.files().values()])


@pytest.mark.browser
def test_the_desk_itself_checks_the_switches_and_ignores_a_stale_form(operator, page):
    def post(action, **form):
        return page.request.post(page.url + action, form=form, headers={"Origin": page.url[:-1]})

    with operator.at(page) as chat:
        refused = post("begin", revision="unconfirmed-0", training="on", memory="on", batch_size=12)
        assert (refused.status, chat.sitting) == (400, None)
        chat.begin(12)
        post("sent", revision="ready-0")
        chat.finished()
        post("sent", revision="ready-0")

        assert chat.step == ChatStep.REPLIED


def test_every_page_has_its_number_above_the_untouched_plate():
    item = make_item("same")
    plate = Image.open(io.BytesIO(item.plates[0].data))

    archive = zipfile.ZipFile(io.BytesIO(as_zip({7: item, 8: item}, "en")))

    seventh, eighth = (Image.open(archive.open(name)) for name in ("007.png", "008.png"))
    band, margin = seventh.height - plate.height, (seventh.width - plate.width) // 2
    assert ImageChops.difference(seventh, eighth).getbbox()[3] < band
    below = seventh.crop((margin, band, margin + plate.width, seventh.height))
    assert below.tobytes() == plate.tobytes()


def test_a_written_items_text_goes_in_the_prompt_and_its_pictures_in_the_pdf():
    photo = io.BytesIO()
    Image.new("RGB", (600, 400), "red").save(photo, "JPEG")
    options = (Option(text="red"), Option(plate=make_plate("b")))
    plates = (Plate(media_type="image/jpeg", data=photo.getvalue()),)
    items = {3: Item(id=new_id(), origin="written", text="¿{x}?", plates=plates, options=options)}

    first, _ = pypdfium2.PdfDocument(as_pdf(items, "es"))

    assert chat_prompt(items, "es", "reasoning").endswith("Ítem 3\n¿{x}?\nA. red\nB.")
    assert [heading for heading, _ in headed_plates(items, "es")] == ["Ítem 3", "Ítem 3 · B"]
    assert first.render().to_pil().getpixel((300, 300))[:3] == pytest.approx((255, 0, 0), abs=5)


@pytest.mark.parametrize("presentation", ["standard", "vision"])
def test_only_the_standard_prompt_holds_an_items_text(tmp_path, caplog, presentation):
    options = [Option(text="the birch"), Option(text="the oak")]
    item = Item(id=new_id(), origin="written", text="Which is a quercus (栎)?", options=options)
    bench = make_bench(tmp_path / "desk", make_booklet([item], presentations=[presentation]))
    plan = Plan(bench.exam, model_named("m-1"), "chat", "answers", presentation, "Acme")

    with open_chat(bench.desk, bench.key, plan) as chat:
        prompt, attached = chat.prompt, list(headed_plates(chat.items, "en"))

    is_vision = presentation == "vision"
    assert ["quercus" in prompt, "birch" in prompt] == [not is_vision] * 2
    assert len(attached) == is_vision
    assert ("U+680E" in caplog.text) == is_vision
