import pytest
from playwright.sync_api import expect

from lacre.pages.translation import speaking
from lacre.site.authoring.importing.template import template_csv
from lacre.site.models import Item
from tests import axe
from tests.site.authoring.importing.files import held
from tests.site.authoring.importing.save_workbooks import SAVED
from tests.site.authoring.importing.test_browser import open_import
from tests.site.cast import make_user

pytestmark = pytest.mark.browser


def test_an_author_says_what_a_date_was_and_that_is_sealed(page, site, operator):
    open_import(page, site, make_user("author"), "es")
    page.set_input_files("#id_file", SAVED / "typed-es.xlsx")
    expect(page.locator("#cards")).to_contain_text("es la fecha 01/02/26")
    expect(page.locator("#seal")).to_be_disabled()
    axe.check(page)

    page.get_by_label("Escribí 1/2").check()
    page.get_by_label("La razón 3:4").check()
    expect(page.locator("#cards li.right .prose")).to_have_text("1/2")
    assert not Item.objects.exists()
    page.check("#id_warranted")
    page.click("#seal")

    expect(page.locator("#sealed")).to_be_visible()
    item, right = held()["heads"]
    assert {option.text for option in item.options} == {"1/2", "3:4", "50,00 %"}
    assert item.options[right].text == "1/2"


@pytest.mark.parametrize(("language", "unit"), [("en", "per second"), ("es", "por segundo")])
def test_the_templates_written_answers_are_previewed_and_sealed(
    page, site, operator, language, unit
):
    with speaking(language):
        file = {"name": "items.csv", "mimeType": "text/csv", "buffer": template_csv()}
    open_import(page, site, make_user("author"), language)

    page.set_input_files("#id_file", file)

    expect(page.locator("#cards .written-answer")).to_have_count(8)
    assert unit in page.inner_text("#cards .unit")
    axe.check(page)
    page.check("#id_warranted")
    page.dblclick("#seal")
    expect(page.locator("#sealed")).to_be_visible()
    assert Item.objects.count() == 8
