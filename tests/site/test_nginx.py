"""The supplied nginx file, in a real nginx on loopback, with the site down."""

import secrets
import shutil
import signal
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.processes import PATIENCE

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SUPPLIED = Path(__file__).parents[2] / "deploy" / "nginx.conf"
HOST, TOKEN = "bench.example.org", secrets.token_urlsafe(32)
# As talkative as a host may be, and with a limit on requests such as an operator may add.
AROUND = """
daemon off; pid {folder}/nginx.pid; error_log {folder}/error.log info;
events {{}}
http {{
    access_log {folder}/access.log;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    limit_req_zone $http_x_limited zone=few:1m rate=1r/m; limit_req zone=few;
    {supplied}
}}
"""

pytestmark = pytest.mark.skipif(not NGINX, reason="no nginx")


@contextmanager
def nginx(tmp_path):
    """Yields its two ports. It inherits sockets that already listen, so nothing has to wait."""
    certificate = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={HOST}"
    files = "-keyout privkey.pem -out fullchain.pem"
    command = ["openssl", *certificate.split(), *files.split()]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with ExitStack() as stack:
        plain, secure = (stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in "ab")
        site = stack.enter_context(socket.socket())
        site.bind(("127.0.0.1", 0))  # held, and never listened on
        ports = [one.getsockname()[1] for one in (plain, secure, site)]
        supplied = SUPPLIED.read_text()
        for theirs, ours in {
            "listen 80": f"listen 127.0.0.1:{ports[0]}",
            "listen 443": f"listen 127.0.0.1:{ports[1]}",
            "127.0.0.1:8000": f"127.0.0.1:{ports[2]}",
            f"/etc/letsencrypt/live/{HOST}": str(tmp_path),
            "/var/log/nginx": str(tmp_path),
        }.items():
            supplied = supplied.replace(theirs, ours)
        (tmp_path / "nginx.conf").write_text(AROUND.format(folder=tmp_path, supplied=supplied))
        sockets = plain.fileno(), secure.fileno()
        process = subprocess.Popen(
            [NGINX, "-p", tmp_path, "-e", tmp_path / "error.log", "-c", tmp_path / "nginx.conf"],
            env={"NGINX": "".join(f"{number};" for number in sockets)},
            pass_fds=sockets,
        )
        stack.callback(process.wait)
        stack.callback(process.send_signal, signal.SIGQUIT)  # it finishes its logs first
        plain.close()
        secure.close()
        yield ports[:2]


def status_of(port, request, trusting=None):
    with ExitStack() as stack:
        line = stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=PATIENCE))
        if trusting:
            context = ssl.create_default_context(cafile=trusting)
            line = stack.enter_context(context.wrap_socket(line, server_hostname=HOST))
        line.sendall(request.encode())
        return int(stack.enter_context(line.makefile("rb")).readline().split()[1])


def get(address, *headers):
    return "\r\n".join([f"GET {address} HTTP/1.0", f"Host: {HOST}", *headers, "", ""])


def test_no_secret_of_a_link_is_logged_and_failures_are(tmp_path):
    link = f"/join/{TOKEN}/"
    requests = [
        (get(link), 301, 502),
        (get(f"/reset/{TOKEN}/"), 301, 502),
        (get(f"/{TOKEN}/"), 301, 502),
        (get(f"/sign-in/?next={link}"), 301, 502),
        (get("/", f"Referer: https://{HOST}{link}"), 301, 502),
        (get(link, "X-Limited: yes"), 301, 502),
        (get(link, "X-Limited: yes"), 301, 503),
        (get(link, "Content-Length: 999999999"), 301, 413),
        (get(link, f"Cookie: {'x' * 9000}"), 400, 400),
        (get(link + "x" * 9000), 414, 414),
        (get(f"{link} spoilt"), 400, 400),
    ]

    with nginx(tmp_path) as (plain, secure):
        statuses = [
            (status_of(plain, request), status_of(secure, request, tmp_path / "fullchain.pem"))
            for request, *_ in requests
        ]
        statuses.append(status_of(secure, get(link)))

    logs = {file.name: file.read_text() for file in tmp_path.glob("*.log")}
    assert [name for name, text in logs.items() if TOKEN in text] == []
    assert statuses == [*(tuple(expected) for _, *expected in requests), 400]
    assert " 502 GET /join/ " in logs["lacre.log"]
