import re

import pytest
from django.test import Client
from django.urls import reverse

from lacre.errors import InputError
from lacre.site.accounts import rescue
from lacre.site.models import LogEntry
from tests.browsing import follow
from tests.processes import running
from tests.site.accounts.steps import NEW_PASSWORD, enrol, give_password, reset


def test_a_sole_operator_gets_back_in_and_the_log_says_how(operator):
    enrol(operator)

    reset(rescue.reset_link("Operator"))
    assert give_password(Client(), "operator", NEW_PASSWORD).url == reverse("second-step")

    rescue.clear_device("operator")
    assert give_password(Client(), "operator", NEW_PASSWORD).url == reverse("operator")
    assert LogEntry.objects.filter(subject__contains="lacre serve").count() == 2


def test_an_unknown_name_is_answered_with_the_operators(operator):
    with pytest.raises(InputError, match="The operators are: operator"):
        rescue.reset_link("admin")


def test_a_mistyped_folder_does_not_become_a_site(lacre, tmp_path):
    refusal = lacre("serve", "--home", tmp_path / "typo", "--reset-password", "ana")

    assert (refusal.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "There is no site" in refusal.stderr


@pytest.mark.browser
def test_the_command_works_beside_the_running_server(lacre, page, tmp_path):
    def choose(password):
        page.fill("#id_password", password)
        page.fill("#id_again", password)
        follow(page.locator("main button.primary"))

    home = ("--home", tmp_path / "site")
    with running(tmp_path / "log", "serve", *home, "--port", 0) as server:
        page.goto(server.wait_for(r"http://\S+/join/\S+/"))
        page.fill("#id_username", "ana")
        choose("soon to be forgotten")
        page.wait_for_url("**/keys/")
        port = server.wait_for(r":(\d+)/")

        printed = lacre("serve", *home, "--port", port, "--reset-password", "ana").stdout
        page.goto(re.search(r"http://\S+", printed)[0])
        choose(NEW_PASSWORD)

        assert "The password is changed" in page.inner_text(".notice.success")
