"""Jobs for a process of their own, which can only be given what it is able to import."""

import os
import threading

from lacre.errors import InputError

remembered = []


def crash(*given, **named):
    raise ValueError(f"failed on {given!r} {named!r}")


def remember(text):
    remembered.append(text)
    return os.getpid(), remembered


def refuse():
    raise InputError("{file} is empty.", file="{braces}")


def spin():
    while True:
        pass


def wait():
    threading.Event().wait()


def hoard(megabytes):
    return len(bytearray(megabytes << 20))
