"""A reviewer on a phone, and the operator taking their answer to the desk and back."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.desk.store.folder import create_desk
from lacre.desk.unsealed.review import OpenedReviews, open_reviews
from lacre.pages.translation import _, speaking
from tests import axe
from tests.browsing import follow
from tests.site.cast import SEALS_KEY, SHEETS_KEY, make_user, sign_in, write_item

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_wrong_key_is_caught(site, operator, page, tmp_path, language):
    write_item(make_user("author"), answer=2)
    page.set_viewport_size({"width": 390, "height": 844})

    sign_in(page, site, make_user("reviewer"))
    page.goto(f"{site}{reverse('review-queue')}?lang={language}")
    axe.check(page)
    with page.expect_navigation():
        page.press("#take", "Enter")
    assert page.eval_on_selector_all(".plate", "all => all.map(i => i.naturalWidth)") == [240] * 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.press("[name=answer] >> nth=0", "ArrowDown")
    page.press("[value=ambiguous]", "Space")
    axe.check(page)
    page.press("#send", "Enter")
    expect(page.locator("#done")).to_have_text("1")

    sign_in(page, site, operator)
    page.goto(site + reverse("reviews"))
    with page.expect_download() as download:
        page.click("#download")
    reviews = open_reviews(SHEETS_KEY, download.value.path().read_bytes(), "reviews")
    desk = create_desk(tmp_path / "desk", SHEETS_KEY, SEALS_KEY, None)
    verdicts = OpenedReviews(desk, SHEETS_KEY, SEALS_KEY, reviews, "reviews").compare()
    (tmp_path / "v.json").write_bytes(verdicts.dump())
    page.set_input_files("#id_file", tmp_path / "v.json")
    follow(page.locator("#import"))

    with speaking(language):
        badges = [_("Ambiguous"), _("Disputed in review")]
    expect(page.locator(".review-items .badge")).to_have_text(badges)
    expect(page.locator("html")).to_have_attribute("lang", language)
    axe.check(page)
