"""A plain HTTP client for the desk's loopback pages."""

import json
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from tests.processes import PATIENCE


class Visitor:
    def __init__(self, link):
        parts = urlsplit(link)
        self.host, self.entrance = parts.netloc, f"/?{parts.query}"
        self.cookies = {}

    def enter(self):
        assert self.get(self.entrance).status == 303
        return self

    def get(self, path, **headers):
        return self.ask("GET", path, None, headers)

    def post(self, path, data, **headers):
        usual = {"Content-Type": "application/json", "Origin": f"http://{self.host}"}
        return self.ask("POST", path, json.dumps(data), usual | headers)

    def submit(self, path, **form):
        kind = "application/x-www-form-urlencoded"
        headers = {"Content-Type": kind, "Origin": f"http://{self.host}"}
        return self.ask("POST", path, urlencode(form), headers)

    def ask(self, method, path, body, headers):
        headers = {"Cookie": "; ".join(self.cookies.values())} | headers
        connection = HTTPConnection(self.host, timeout=PATIENCE)
        try:
            connection.request(method, path, body, {k: v for k, v in headers.items() if v})
            response = connection.getresponse()
            response.text = response.read().decode(errors="replace")
        finally:
            connection.close()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies[cookie.split("=")[0]] = cookie.split(";")[0]
        return response
