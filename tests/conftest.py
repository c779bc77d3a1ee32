import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import chromium, quick
from tests.processes import PATIENCE

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    max_examples=60,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],  # like the deadline, it reads the wall clock
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes seconds, so --quick leaves it out")
    # A shell's background job ignores Ctrl-C, and the commands that tests stop would inherit that.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption("--quick", action="store_true", help="run a sample of every file's tests")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        chosen = quick.sample(items)
        config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
        items[:] = [item for item in items if item in chosen]


def pytest_make_parametrize_id(val, argname):
    # Made-up files hold clocks and random bytes, and parallel workers must agree on test names.
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which --no-skips forbids: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    """Public reference files, which are kept outside the repository."""
    beside = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("LACRE_REFERENCE_DATA", beside))
    if not folder.is_dir():
        pytest.skip(f"no reference data at {folder}")
    return folder


@pytest.fixture(scope="session")
def lacre():
    """Run the command line in a process of its own."""

    def run(*arguments, env=None, **options):
        command = [sys.executable, "-m", "lacre", *map(str, arguments)]
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        environment = {**os.environ, **(env or {})}
        return subprocess.run(
            command, capture_output=True, text=True, timeout=PATIENCE, env=environment, **options
        )

    return run


@pytest.fixture(scope="module")
def browser():
    # Per module, because Playwright's event loop would trip asyncio.run and Django elsewhere.
    from playwright.sync_api import Error, expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        try:
            opened = playwright.chromium.launch(
                executable_path=chromium.on_path(), args=chromium.QUIET
            )
        except Error as error:
            pytest.skip(f"no Chromium: {error.message.splitlines()[0]}")
        yield opened
        opened.close()


@pytest.fixture
def new_device(browser):
    """Opens a tab that shares no cookie or storage with any other.

    It fails its test on any script error or breach of the content security policy.
    """
    faults = []

    def open_tab():
        context = browser.new_context(locale="en-GB", viewport={"width": 1280, "height": 900})
        context.set_default_timeout(1000 * PATIENCE)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        return tab

    yield open_tab
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_device):
    return new_device()
