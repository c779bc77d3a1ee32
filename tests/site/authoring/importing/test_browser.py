import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests import axe
from tests.browsing import follow
from tests.site.authoring.importing.files import HEAD, as_csv, key
from tests.site.cast import make_user, sign_in

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("language", ["en", "es"])
def test_an_author_mends_a_file_and_imports_it(page, site, operator, language):
    def choose(answer):
        data = as_csv(HEAD, ["Which?", "oak", "elm", "ash", answer])
        page.set_input_files("#id_file", {"name": "a.csv", "mimeType": "text/csv", "buffer": data})

    sign_in(page, site, make_user("author"))
    page.goto(f"{site}{reverse('import-items')}?lang={language}")
    expect(page.locator("#reminder")).to_be_visible()
    page.check("#id_warranted")
    choose("Z")
    follow(page.locator("#import button.primary"))
    expect(page.locator("#faults li")).to_have_count(1)

    choose("B")
    # Held back once, to see the page as it is during a long import.
    page.evaluate("addEventListener('submit', event => event.preventDefault(), {once: true})")
    page.click("#import button.primary")
    expect(page.locator("#working")).to_be_visible()
    expect(page.locator("#import button.primary")).to_be_disabled()
    axe.check(page)
    page.evaluate("document.getElementById('import').submit()")

    expect(page.locator("#sealed")).to_contain_text("1")
    expect(page.locator("#reminder")).to_be_visible()
    axe.check(page)
    assert key() == {"Which?": "elm"}
