import pytest

from lacre.desk.marking.app import marking_app
from lacre.desk.web.loopback import serving


@pytest.fixture
def link(bench):
    with serving(marking_app(bench.desk, bench.key)) as address:
        yield address
