"""Keys under a passphrase: the same work on every machine, in files that age itself opens."""

import os
import pty
import re
import shutil
import subprocess

import pyrage
import pytest

from lacre.errors import InputError, LacreError
from lacre.secrecy import backups, locking
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.opening import lock_key, reveal, unlock_key

KEY = PrivateKey.generate()
WORDS = "una contraseña larga"


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(locking, "WORK", 4)


@pytest.mark.slow
def test_keys_and_backups_owe_nothing_to_how_fast_the_machine_seems(monkeypatch, tmp_path):
    def too_busy(*_):
        raise pyrage.DecryptError("Excessive work parameter for passphrase.")

    monkeypatch.setattr(pyrage.passphrase, "decrypt", too_busy)

    with backups.writing(tmp_path / "backup", "desk", [("part", b"kept")], WORDS) as draft:
        assert list(backups.Backup.unlock(draft, WORDS).parts()) == [("part", b"kept")]
    assert re.search(rb"-> scrypt \S+ 19\n", backups.locked_key(tmp_path / "backup"))


@pytest.mark.parametrize("armored", [False, True])
@pytest.mark.slow
def test_a_key_that_another_program_locked_opens(armored):
    locked = pyrage.passphrase.encrypt(f"{reveal(KEY)}\n".encode(), WORDS, armored=armored)

    assert unlock_key(locked, WORDS, "key").public == KEY.public


def test_the_age_tool_opens_a_locked_key(quick, tmp_path):
    if not shutil.which("age"):
        pytest.skip("the age tool is not installed")
    (tmp_path / "key").write_bytes(lock_key(KEY, WORDS))
    keyboard, terminal = pty.openpty()  # age takes a passphrase from nothing else
    os.write(keyboard, f"{WORDS}\n".encode())

    command = ["age", "--decrypt", tmp_path / "key"]
    done = subprocess.run(command, stdin=terminal, capture_output=True, start_new_session=True)
    os.close(keyboard)
    os.close(terminal)

    assert done.stdout.decode() == f"{reveal(KEY)}\n"


def test_no_two_lockings_share_a_salt_or_a_nonce(quick):
    one, two = (locking.lock(b"same", WORDS) for _ in range(2))

    assert one.split()[3] != two.split()[3]
    assert one[-36:-20] != two[-36:-20]


def test_a_wrong_passphrase_is_called_that(quick):
    with pytest.raises(InputError, match=r"^Wrong passphrase for key"):
        unlock_key(lock_key(KEY, WORDS), "another", "key")


def test_every_changed_missing_or_added_byte_is_refused(quick):
    whole = lock_key(KEY, WORDS)
    cut = [whole[:n] for n in range(len(whole))]
    changed = [whole[:n] + bytes([byte ^ 0x80]) + whole[n + 1 :] for n, byte in enumerate(whole)]
    forged = re.sub(rb"--- \S+", b"--- " + b"A" * 43, whole, count=1)

    for spoiled in [*cut, *changed, forged, whole + b"\n", locking.lock(b"no key", WORDS)]:
        with pytest.raises(InputError, match="damaged"):
            unlock_key(spoiled, WORDS, "key")


def test_a_key_that_needs_too_much_memory_is_not_called_damaged(quick, monkeypatch):
    def no_memory(*_, **__):
        raise MemoryError

    locked = lock_key(KEY, WORDS)
    with pytest.raises(LacreError, match="1,048,576 MiB") as beyond:
        unlock_key(locked.replace(b" 4\n", b" 30\n", 1), WORDS, "key")
    monkeypatch.setattr(locking, "Scrypt", no_memory)
    with pytest.raises(LacreError, match="memory") as short:
        unlock_key(locked, WORDS, "key")

    assert not re.search("damaged|Restore", f"{beyond.value} {short.value}")
