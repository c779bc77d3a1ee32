import pytest
from django.db import IntegrityError, transaction
from django.test import Client
from django.urls import reverse

from lacre.site.models import Measurement
from lacre.site.sittings.difficulty import current_figures
from tests import axe
from tests.browsing import follow
from tests.simulated import simulate
from tests.site.cast import client_of, text_of
from tests.site.sittings.steps import play


def strangers(exam, count, *answers):
    for _ in range(count):
        play(Client(), exam, *answers)


def public_page(exam):
    return text_of(Client().get(reverse("difficulty", args=[exam.pk]))).partition("<main")[2]


@pytest.mark.slow
def test_figures_move_only_by_whole_batches(practice):
    strangers(practice, 19, 1, 0, 0)
    assert "Difficulty is positional" in public_page(practice)

    strangers(practice, 1, 1, 2, 0)
    first = public_page(practice)
    assert [item.p_correct for item in current_figures(practice).items] == [1, 0.05, 0]

    for _ in range(19):
        strangers(practice, 1, 0, 0, 3)
        assert public_page(practice) == first
    strangers(practice, 1, 0, 0, 3)
    assert [item.p_correct for item in current_figures(practice).items] == [0.5, 0.025, 0.5]


@pytest.mark.slow
def test_repeats_insiders_and_empty_sheets_are_no_evidence(practice, author, sitter):
    strangers(practice, 18, 1, 0, 0)
    strangers(practice, 2)
    play(client_of(author), practice, 1, 2, 3)
    for _ in range(2):
        play(client_of(sitter), practice, 1, 2, 3)
    assert current_figures(practice) is None

    strangers(practice, 1, 1)
    assert current_figures(practice).people == 20


def test_the_database_refuses_a_small_batch_and_a_fork(practice):
    Measurement.objects.create(exam=practice, before=0, sittings=20, figures={})

    for before, sittings in ((20, 39), (0, 21)):
        with pytest.raises(IntegrityError), transaction.atomic():
            Measurement.objects.create(exam=practice, before=before, sittings=sittings, figures={})


def test_a_benchmark_has_no_difficulty_on_the_site(benchmark, signed_in):
    assert signed_in.get(reverse("difficulty", args=[benchmark.pk])).status_code == 404


@pytest.mark.browser
def test_a_player_reaches_the_curves(site, page, practice):
    for row in simulate(60, [-1, 0, 1], 1.5):
        play(Client(), practice, *(int(right) * key for key, right in enumerate(row, 1)))

    page.goto(f"{site}{reverse('play', args=[practice.pk])}?lang=es")
    axe.check(page)
    follow(page.get_by_role("link", name="medida"))

    assert page.locator(".curves polyline").count() == 3
    axe.check(page)
