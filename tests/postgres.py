"""Runs a command beside a throwaway PostgreSQL: `python -m tests.postgres pytest tests/site`.

The command finds the server in $LACRE_TEST_DATABASE_URL. To use one of your own, set that instead;
its user must be a superuser, since the leak tests read its files.
"""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.processes import reserved_port

VARIABLE = "LACRE_TEST_DATABASE_URL"


def url_of(database):
    return urlsplit(os.environ[VARIABLE])._replace(path=f"/{database}").geturl()


@contextmanager
def empty_database():
    import psycopg

    name = f"lacre_{secrets.token_hex(6)}"
    with psycopg.connect(os.environ[VARIABLE], autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield url_of(name)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def cluster():
    """On loopback, with a password of its own and PostgreSQL's default durability."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debians and debians[-1])
    if not initdb:
        sys.exit("PostgreSQL's initdb was not found. On Debian: apt-get install postgresql")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    password = secrets.token_hex(16)
    with tempfile.TemporaryDirectory(prefix="lacre-postgres-") as folder, reserved_port() as port:
        Path(folder, "password").write_text(password)
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "--pgdata", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "-Ulacre",
            "--pwfile=password",
            "-Ascram-sha-256",
            "-EUTF8",
            "--locale=C.UTF-8",
        )
        options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        run("pg_ctl", "start", "--wait", "--log", "log", "--options", options)
        try:
            yield f"postgresql://lacre:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode", "immediate")


if __name__ == "__main__":
    if VARIABLE in os.environ:
        sys.exit(subprocess.run(sys.argv[1:]).returncode)
    with cluster() as address:
        sys.exit(subprocess.run(sys.argv[1:], env={**os.environ, VARIABLE: address}).returncode)
