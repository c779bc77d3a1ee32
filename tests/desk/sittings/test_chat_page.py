"""One step off the straight path, the chat page loses nothing and closes nothing unasked."""

import pytest
from playwright.sync_api import expect

from lacre.desk.sittings import chat as chatting
from lacre.desk.sittings.chat import ChatStep
from lacre.notes import Note
from lacre.replies.reading import Pasted
from tests import axe
from tests.browsing import Line, follow
from tests.desk.desks import KEY

pytestmark = pytest.mark.browser


def listed(letters, first=1):
    return "\n".join(f"{number}. {letter}" for number, letter in enumerate(letters, first))


def press(page, name):
    follow(page.get_by_role("button", name=name))


def answer(page, number):
    return page.locator(f"[name=item-{number}]")


def chosen(page, number):
    return answer(page, number).locator("option:checked")


def fix(page, number, letter):
    answer(page, number).select_option(label=letter)
    expect(page.locator("#kept")).to_have_text("Your changes are kept.")


def paste(page, reply):
    page.fill("#reply", reply)
    press(page, "Read the answers")


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


@pytest.fixture
def line(page):
    return Line(page, "**/fix")


@pytest.fixture
def chat(operator, page, line):
    """The model has replied, and nothing is pasted yet."""
    with operator.at(page) as opened:
        opened.begin(12)
        opened.sent()
        opened.finished()
        page.reload()
        yield opened


def test_confirming_reads_a_reply_that_is_still_in_the_box(operator, chat, page):
    paste(page, listed(KEY[:6]))
    page.fill("#reply", listed(KEY[6:], 7))

    press(page, "Confirm and finish")

    expect(page.get_by_text("12 of 12 read")).to_be_visible()
    assert chat.step == ChatStep.REPLIED
    press(page, "Confirm and finish")
    assert operator.holds(chat, KEY)


@pytest.mark.parametrize(
    ("summary", "button"), [("Did the model stop", "Sent again"), ("No reply", "Leave these items")]
)
def test_the_other_buttons_keep_the_box_too(chat, page, summary, button):
    page.fill("#reply", listed(KEY))
    page.get_by_text(summary).click()

    press(page, button)

    assert (len(chat.given), chat.sitting.finished) == (12, False)


def test_blanks_need_a_yes_that_covers_just_them(operator, chat, page):
    paste(page, listed(KEY[:10]))
    press(page, "Confirm and finish")
    expect(page.locator("#asking")).to_contain_text("Left blank: 11, 12.")
    axe.check(page)
    press(page, "Finish like this")
    page.get_by_label("I mean to leave them").check()
    fix(page, 1, "–")
    press(page, "Finish like this")

    expect(page.locator("#asking")).to_contain_text("Left blank: 1, 11, 12.")
    page.get_by_label("I mean to leave them").check()
    press(page, "Finish like this")
    assert operator.holds(chat, f"-{KEY[1:10]}--")


def test_hand_fixes_survive_a_paste_a_reload_back_the_language_and_a_restart(operator, page):
    with operator.at(page) as chat:
        chat.begin(12)
        operator.exchange(chat, 1, listed("AAAAAA"))
        page.reload()
        answer(page, 1).select_option(label="B")
        paste(page, listed("A") + "\n" + listed("AAAAAA", 7))
        fix(page, 2, "C")
        page.reload()
        fix(page, 3, "–")
        page.go_back()
        answer(page, 4).select_option(label="D")
        follow(page.get_by_role("link", name="Español"))
        expect(page.locator("#answer-1")).to_contain_text("Puesta a mano")
        kept = "async () => [localStorage.length, sessionStorage.length, history.state]"
        assert page.evaluate(kept) == [0, 0, None]

    with operator.at(page):
        expect(page.locator("option:checked")).to_have_text([*"BC–D", *"A" * 8])


def test_a_later_paste_that_disagrees_with_a_fix_is_put_to_the_operator(operator, chat, page):
    paste(page, listed("A" + KEY[1:]))
    fix(page, 1, KEY[0])
    paste(page, "1. F\n2. E")

    expect(page.locator("#answer-1")).to_contain_text("You set “C” by hand. A later paste says “F”")
    expect(page.locator("#answer-2")).to_contain_text("One paste says “A”, and a later one “E”")
    press(page, "Confirm and finish")
    expect(page.locator("#asking")).to_contain_text("not checked: 1, 2.")
    axe.check(page)
    page.get_by_label("I have checked item 1").check()
    fix(page, 2, KEY[1])
    press(page, "Confirm and finish")
    assert operator.holds(chat, KEY)


def test_the_readers_doubts_stand_beside_the_answers_until_checked(chat, page, monkeypatch):
    doubtful = Pasted({}, {3: Note("<b>Which</b> is meant?")}, [Note("It has no numbers.")])
    monkeypatch.setattr(chatting, "read_with_doubts", lambda reply, items: doubtful)
    paste(page, listed(KEY))

    expect(page.locator("#answer-3")).to_contain_text("<b>Which</b> is meant?")
    expect(page.get_by_text("It has no numbers.")).to_be_visible()
    page.get_by_label("I have checked every answer").check()
    press(page, "Confirm and finish")
    expect(page.locator("#asking")).to_contain_text("not checked: 3.")
    page.get_by_label("I have checked item 3").check()
    press(page, "Confirm and finish")
    assert chat.step == ChatStep.DONE


def test_a_later_paste_in_which_nothing_was_read_is_not_passed_over(chat, page):
    paste(page, listed(KEY))
    paste(page, "On reflection, swap my first two.")

    press(page, "Confirm and finish")

    expect(page.locator("#asking")).to_contain_text("In doubt")


def test_a_stale_tab_neither_overwrites_a_fix_nor_confirms_what_it_does_not_show(chat, page):
    paste(page, listed(KEY))
    confirming, changing = second_tab(page), second_tab(page)
    fix(page, 1, "F")

    press(confirming, "Confirm and finish")
    answer(changing, 1).select_option(label="E")

    expect(confirming.get_by_text("out of date")).to_be_visible()
    expect(chosen(confirming, 1)).to_have_text("F")
    expect(changing.locator("#fault")).to_contain_text("Item 1 has become “F”")
    assert (chat.step, chat.given[1]) == (ChatStep.REPLIED, 5)


def test_a_tab_left_on_a_closed_sitting_keeps_its_text(operator, chat, page):
    paste(page, listed(KEY))
    stale = second_tab(page)
    press(page, "Confirm and finish")

    stale.fill("#reply", "1. F </textarea>")
    press(stale, "Read the answers")

    expect(stale.get_by_label("The pasted text")).to_have_value("1. F </textarea>")
    axe.check(stale)
    assert operator.holds(chat, KEY)


def test_nothing_is_lost_while_the_desk_does_not_answer(chat, page, line):
    page.fill("#reply", listed(KEY))
    with line.cut():
        page.get_by_role("button", name="Read the answers").click()
        expect(page.locator("#fault")).to_contain_text("did not answer")
    with page.expect_event("dialog") as asked:
        page.evaluate("() => { setTimeout(() => location.reload()); }")
    asked.value.dismiss()

    press(page, "Read the answers")

    assert len(chat.given) == 12


def test_the_second_half_of_a_double_click_confirms_nothing(chat, page):
    paste(page, listed(KEY))
    page.get_by_role("button", name="Confirm and finish").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    paste(page, listed(KEY[:1]))

    assert (chat.step, len(chat.pastes)) == (ChatStep.REPLIED, 2)


def test_the_language_link_of_a_refusal_leads_back_to_the_sitting(operator, page):
    with operator.at(page):
        page.locator("form").evaluate("form => { form.noValidate = true; }")
        press(page, "Begin the sitting")

        follow(page.get_by_role("link", name="Español"))

        expect(page.get_by_role("button", name="Empezar el intento")).to_be_visible()
