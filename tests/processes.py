"""Lacre's servers, as processes that a test starts and stops."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

PATIENCE = 180
"""Seconds before any wait in a test is taken for a hang. No test may depend on anything shorter."""


def wait_until(condition):
    """For what another process does without telling. Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value


@contextmanager
def reserved_port():
    """A server can listen on it, but Linux hands it to nobody who asks for a free port."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


class Running:
    def __init__(self, process, log):
        self.process = process
        self.log = log

    def wait_for(self, pattern):
        """The first match in what the process has printed."""

        def search():
            return re.search(pattern, self.log.read_text())

        try:
            wait_until(lambda: search() or self.process.poll() is not None)
        finally:
            found = search()
            assert found, self.log.read_text()
        return found[found.lastindex or 0]


@contextmanager
def running(log, *arguments, env=None):
    """Run `lacre ARGUMENTS`, and stop it as Ctrl-C would."""
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "lacre", *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            env={**os.environ, **(env or {})},
            start_new_session=True,
            # Also outside pytest: a shell's background job inherits an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        yield Running(process, log)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
            try:
                process.wait(PATIENCE)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise
