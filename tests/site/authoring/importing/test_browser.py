import os

import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from lacre.site.authoring.item_import import import_items
from lacre.site.models import Item, LogEntry
from tests import axe
from tests.browsing import Line, before_scripts, follow
from tests.site.authoring.importing.files import HEAD, as_csv, key, png
from tests.site.cast import make_user, sign_in

pytestmark = pytest.mark.browser

PLAIN = ["Which?", "oak", "elm", "ash", "B"]


@pytest.fixture
def author(operator):
    return make_user("author")


def choose(page, *rows, head=HEAD):
    data = as_csv(head, *rows)
    page.set_input_files("#id_file", {"name": "a.csv", "mimeType": "text/csv", "buffer": data})


def open_import(page, site, author, language="en"):
    sign_in(page, site, author)
    page.goto(f"{site}{reverse('import-items')}?lang={language}")


@pytest.mark.parametrize("language", ["en", "es"])
def test_an_author_mends_a_file_sees_it_and_seals_it(page, site, author, language):
    previews = Line(page, "**/import/preview/")
    head = [*HEAD, "image", "kind", "source"]
    rows = [
        ["Is $\\frac{1}{x^2}$ in the picture?", "yes", "no", "q.png", "Z", "q.png", "", "mine"],
        ["Half of three?", "", "", "", "3 ÷ 2", "", "number", ""],
        ["Who wrote it?", "A. Einstein", "B. Russell", "C. Darwin", "B", "", "", ""],
    ]
    open_import(page, site, author, language)
    page.set_input_files("#id_images", {"name": "q.png", "mimeType": "", "buffer": png("q")})
    choose(page, *rows, head=head)
    expect(page.locator("#faults li")).to_have_count(1)
    expect(page.locator("#working")).to_be_hidden()
    expect(page.locator("#seal")).to_be_disabled()

    rows[0][4] = "B"
    with previews.held():
        choose(page, *rows, head=head)
        expect(page.locator("#working")).to_be_visible()
    expect(page.locator("#seal")).to_be_enabled()
    expect(page.locator("#cards li.right .prose")).to_have_text(["B. Russell", "no"])
    expect(page.locator("#cards .understood code")).to_have_text("3/2")
    expect(page.locator("#cards img").first).to_have_js_property("complete", True)
    assert page.locator("#cards img").first.evaluate("image => image.naturalWidth") > 0
    axe.check(page)
    page.click("#seal")  # without the warrant
    expect(page.locator("#id_warranted")).to_be_focused()
    assert not Item.objects.exists()
    page.check("#id_warranted")
    page.dblclick("#seal")

    expect(page.locator("#sealed")).to_contain_text("3")
    expect(page.locator("#reminder")).to_be_visible()
    axe.check(page)
    assert page.evaluate("[localStorage.length, sessionStorage.length, history.state]") == [
        0,
        0,
        None,
    ]
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    follow(page.locator("#result a.primary"))
    page.go_back()
    expect(page.locator("#sealed")).to_contain_text("3")
    page.reload()
    expect(page.locator("#sealed")).to_contain_text("3")
    assert (posts, Item.objects.count()) == ([], 3)


def test_one_reply_serves_every_row_that_asks_the_same_on_any_page(page, site, author):
    open_import(page, site, author)
    choose(page, PLAIN, *([f"Q{n}", "2", "1", "3", "2"] for n in range(22)))
    expect(page.locator("#waiting")).to_contain_text("22 rows")

    page.get_by_label("As a number from 1").nth(1).check()
    page.get_by_label("As an option's text").first.check()
    expect(page.locator("#waiting")).to_contain_text("20 rows")
    page.get_by_role("button", name="in the remaining rows (20)").first.click()
    expect(page.locator("#seal")).to_be_enabled()
    page.locator("#last-pager").get_by_role("button", name="Next").click()
    expect(page.locator("#cards h3")).to_have_text(["Row 23", "Row 24", "Row 2"])
    page.get_by_label("As a number from 1").last.check()
    expect(page.locator("#cards li.right .prose")).to_have_text(["2", "1", "elm"])
    axe.check(page)
    page.check("#id_warranted")
    page.click("#seal")

    expect(page.locator("#sealed")).to_contain_text("23")
    assert key() == {f"Q{n}": "2" for n in range(21)} | {"Q1": "1", "Q21": "1", "Which?": "elm"}


def test_a_file_saved_again_after_its_preview_is_not_sealed_unseen(page, site, author, tmp_path):
    file = tmp_path / "items.csv"
    file.write_bytes(as_csv(HEAD, PLAIN))
    os.utime(file, (0, 1_000_000))
    open_import(page, site, author)
    page.set_input_files("#id_file", file)
    expect(page.locator("#seal")).to_be_enabled()

    file.write_bytes(as_csv(HEAD, [*PLAIN[:-1], "C"]))
    page.check("#id_warranted")
    page.click("#seal")
    expect(page.locator("#trouble")).to_contain_text("items.csv has changed")
    assert not Item.objects.exists()
    page.set_input_files("#id_file", file)
    expect(page.locator("#cards li.right .prose")).to_have_text("ash")
    file.unlink()
    page.click("#seal")

    expect(page.locator("#sealed")).to_contain_text("1")
    assert key() == {"Which?": "ash"}


def test_the_files_outlive_a_stray_click_and_a_cut_line(page, site, author):
    def cut_the_first_post(route):
        if route.request.method == "POST" and not lost:
            lost.append(route.request.url)
            route.abort()
        else:
            route.fallback()

    lost, asked, previews = [], [], Line(page, "**/import/preview/")
    page.route("**/import/?lang=en", cut_the_first_post)
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    open_import(page, site, author)
    with previews.cut():
        choose(page, PLAIN)
        expect(page.locator("#trouble")).to_contain_text("still here")
    page.click("#again")
    page.check("#id_warranted")
    with page.expect_event("dialog"):
        page.get_by_role("link", name="My items").click(no_wait_after=True)

    page.click("#seal")
    expect(page.locator("#trouble")).to_contain_text("did not confirm")
    page.click("#seal")

    expect(page.locator("#sealed")).to_have_text("1 item imported and sealed")
    assert (len(asked), LogEntry.objects.filter(action="imported_items").count()) == (1, 1)


def test_the_language_link_keeps_the_files_and_the_replies(page, site, author):
    open_import(page, site, author)
    page.select_option("#id_pool", "practice")
    choose(page, ["How many?", "2", "1", "3", "2"])
    page.get_by_label("As a number from 1").check()
    page.check("#id_warranted")

    page.get_by_role("link", name="Español").dblclick()

    expect(page.get_by_label("Como número desde 1")).to_be_checked()
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.get_by_role("link", name="English")).to_have_attribute("hreflang", "en")
    page.get_by_role("button", name="Importar y sellar").click()
    expect(page.locator("#sealed")).to_have_text("1 ítem importado y sellado")
    assert Item.objects.get().pool == "practice"


def test_a_changed_setting_cannot_be_sealed_until_it_is_previewed(page, site, author):
    previews = Line(page, "**/import/preview/")
    open_import(page, site, author)
    page.select_option("#id_notation", "text")
    choose(page, ["How many?", "2", "1", "3", "2"])
    expect(page.locator("#seal")).to_be_enabled()

    with previews.held():
        page.select_option("#id_notation", "number")
        expect(page.locator("#seal")).to_be_disabled()
    expect(page.locator("#cards li.right .prose")).to_have_text("1")
    page.check("#id_warranted")
    page.click("#seal")

    expect(page.locator("#sealed")).to_contain_text("1")
    assert key() == {"How many?": "1"}


def test_the_files_outlive_being_signed_out(page, site, author):
    open_import(page, site, author)
    choose(page, PLAIN)
    expect(page.locator("#seal")).to_be_enabled()
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)

    page.check("#id_warranted")
    page.click("#seal")
    expect(page.locator("#trouble")).to_contain_text("signed out")
    sign_in(page.context.new_page(), site, author)
    page.click("#seal")

    expect(page.locator("#sealed")).to_contain_text("1")


def test_a_refusal_at_the_last_moment_keeps_the_files(page, site, author):
    open_import(page, site, author)
    choose(page, PLAIN)
    expect(page.locator("#seal")).to_be_enabled()
    rival = make_user("author", "ben")
    import_items([("a.csv", as_csv(HEAD, PLAIN))], pool="practice", warranted=True, actor=rival)

    page.check("#id_warranted")
    page.click("#seal")
    expect(page.locator("#trouble li")).to_contain_text("from another author")
    Item.objects.all().delete()
    page.click("#seal")

    expect(page.locator("#sealed")).to_contain_text("1")


def test_a_file_chosen_before_the_script_came_is_previewed(page, site, author):
    sign_in(page, site, author)

    with before_scripts(page, site + reverse("import-items")):
        choose(page, PLAIN)

    expect(page.locator("#cards li.right .prose")).to_have_text("elm")


def test_without_a_script_the_form_seals_straight_away(browser, site, author):
    page = browser.new_context(java_script_enabled=False, locale="en-GB").new_page()
    open_import(page, site, author)
    choose(page, PLAIN)
    page.check("#id_warranted")

    follow(page.get_by_role("button", name="Seal without a preview"))

    expect(page.locator("#sealed")).to_have_text("1 item imported and sealed")
    assert key() == {"Which?": "elm"}
