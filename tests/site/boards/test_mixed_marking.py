from django.urls import reverse

from tests.site.cast import attempt, count, publish, text_of


def test_a_count_that_a_person_finished_says_so_and_that_the_key_was_opened(client, exam):
    publish(exam, attempt("model-a", count(7, marking="digest+hand")))

    page = text_of(client.get(reverse("board", args=[exam.pk])))

    assert "marked by digest and by hand" in page
    assert client.get(reverse("board-json", args=[exam.pk])).json()["test"]["key_opened"]
