"""An operator at the keyboard: the manual's steps, through the browser and the command line."""

import json
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browsing import follow, mark
from tests.processes import running

PASSWORD = "a long enough password"


class Operator:
    def __init__(self, page, folder):
        self.page = page
        self.folder = folder
        self.desk = folder / "desk"
        self.unlocking = ["--passphrase-file", folder / "sheets.txt"]

    def at_desk(self, *arguments):
        command = [sys.executable, "-m", "lacre", "desk", *arguments, "--desk", self.desk]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
        assert done.returncode == 0
        return done.stdout

    def press(self, name):
        named = {"name": name, "exact": True}
        self.page.get_by_role("button", **named).or_(self.page.get_by_role("link", **named)).click()
        self.page.wait_for_load_state()

    def fill(self, fields):
        for label, value in fields.items():
            self.page.get_by_label(label, exact=True).fill(str(value))

    @contextmanager
    def set_up(self):
        """Make a desk, start a site, and introduce them."""
        (self.folder / "sheets.txt").write_text("the sheets passphrase\n")
        (self.folder / "seals.txt").write_text("the seals passphrase\n")
        printed = self.at_desk(
            "init", *self.unlocking, "--seals-passphrase-file", self.folder / "seals.txt"
        )
        (self.folder / "tmp").mkdir()
        serve = ["serve", "--home", self.folder / "site", "--port", 0]
        with running(
            self.folder / "site.log", *serve, env={"TMPDIR": str(self.folder / "tmp")}
        ) as site:
            self.page.goto(site.wait_for(r"http://\S+/join/\S+/"))
            self.fill({"Name": "operator", "Password": PASSWORD, "The password again": PASSWORD})
            self.press("Create the account")
            self.fill({"Both lines, with their labels": printed})
            self.press("Save the keys")
            yield site

    def draft(self, title, minutes):
        self.press("New test")
        self.fill({"Title": title, "Time limit, in minutes": minutes})
        self.press("Create the draft")
        self.test_page = self.page.url
        self.press("Upload a scanned booklet")

    def upload(self, name, data):
        file = {"name": name, "mimeType": "application/pdf", "buffer": data}
        self.page.get_by_label("A PDF, or a set of images").set_input_files(file)

    def type(self, keys):
        self.page.keyboard.type(keys)

    def seal_and_open(self):
        self.page.get_by_label("I warrant").check()
        with self.page.expect_navigation():
            self.press("Seal the items")
        self.press("Open the test")
        self.press("Open and freeze")

    def take_booklet_to_desk(self):
        with self.page.expect_download() as download:
            self.press("Download the booklet")
        file = self.folder / download.value.suggested_filename
        download.value.save_as(file)
        self.at_desk("import", file, *self.unlocking)

    def sit(self, model, url, *options):
        model = f"openai-compatible/{model}"
        sitting = ["sit", "--model", model, "--base-url", url, "--yes", "--json", *options]
        return json.loads(self.at_desk(*sitting, *self.unlocking))

    @contextmanager
    def desk_page(self, *command):
        arguments = ["desk", *command, "--desk", self.desk, *self.unlocking, "--no-browser"]
        with running(self.folder / "desk.log", *arguments) as desk:
            self.page.goto(desk.wait_for(r"http://\S+token=\S+\n").strip())
            yield

    def mark_together(self, solutions):
        with self.desk_page("mark"):
            follow(self.page.locator("a[href$='/together']"))
            expect(self.page.locator("#place")).to_have_text("Item 1")
            mark(self.page, solutions)
            self.page.locator("#save").click()
            expect(self.page.get_by_text("Marking finished")).to_be_visible()

    def publish(self):
        """Returns the board as JSON, fetched from its page by someone who is signed out."""
        file = self.folder / "counts.json"
        self.at_desk("export", "--out", file, "--yes")
        self.page.goto(self.test_page)
        self.page.get_by_label("Counts file").set_input_files(file)
        self.press("Publish the counts")
        self.press("Sign out")
        self.press("Full board")
        return self.page.request.get(self.page.url.rstrip("/") + ".json").json()
