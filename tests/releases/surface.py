"""What a program written against Lacre can rely on, as lines of text.

`python -m tests.releases.surface N` records it in `N.surface.txt`, when a release is made.
A later release may add lines, and may never lose one.
"""

import inspect
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import django
import typer
from django.urls import URLResolver, get_resolver

import lacre
from lacre.cli.commands import app
from tests.open_sets.sets import save, standard_row
from tests.runner.standin import StandIn
from tests.simulated import simulate

HERE = Path(__file__).parent
SHEETS = "--desk desk --passphrase-file sheets.txt"
BOTH = f"{SHEETS} --seals-passphrase-file seals.txt"
PANEL = "--model openai-compatible/m --base-url {url} --tries 1 --more-than 0 --quorum 1"
# In the order in which they are run, in a copy of the first release's site and desk.
REPORTS = {
    "audit": "board.csv --items 200 --exposure 1 --flawed 1",
    "audit (per item)": "items.csv",
    "calibrate": "responses.csv",
    "run": "set.jsonl --model openai-compatible/m --base-url {url} --out run",
    "score": "m_standard_direct.jsonl m_vision_direct.jsonl",
    "harden blind": f"set.jsonl --out blind.jsonl {PANEL}",
    "harden options": "set.jsonl --out ten.jsonl --base-url {url} --unreviewed --yes "
    "--proposer openai-compatible/m --screener openai-compatible/s",
    "harden vision": "set.jsonl --out vision.jsonl",
    "desk init": "--desk new --passphrase-file sheets.txt --seals-passphrase-file seals.txt",
    "desk keys": "--desk desk",
    "desk import": f"booklet.age seals.age sheets.age {SHEETS}",
    "desk sit": f"--model openai-compatible/m --base-url {{url}} --yes {SHEETS}",
    "desk digest": f"--yes {BOTH}",
    "desk blind": f"{PANEL} --yes {BOTH}",
    "desk review": f"reviews.age --out verdicts.json {BOTH}",
    "desk status": "--desk desk",
    "desk void": "{sitting} --reason Broken --desk desk",
    "desk export": "--desk desk --out later.json --yes",
    "desk log": "--desk desk",
    "backup": "again.backup --desk desk --passphrase-file backup.txt",
    "restore": "site.backup --home restored --passphrase-file backup.txt",
    "doctor": "--home restored --desk desk",
}


def released(part):
    """The lines of every release that start with `part`."""
    lines = (it for file in HERE.glob("*.surface.txt") for it in file.read_text().splitlines())
    return {line for line in lines if line.startswith(f"{part} ")}


def commands(command=None, name="command lacre"):
    command = command or typer.main.get_command(app)
    yield name
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for place, one in enumerate(arguments, 1):
        yield f"{name}: argument {place}{', repeated' if one.nargs == -1 else ''}"
    for one in command.params:
        for flag in [] if one in arguments else one.opts + one.secondary_opts:
            yield f"{name}: {flag} {'alone' if one.is_flag else 'VALUE'}"
            yield from (f"{name}: {flag} {it}" for it in _choices(one, command))
            if one.multiple:
                yield f"{name}: {flag} may be repeated"
            if not one.required:
                yield f"{name}: {flag} may be left out"
    for word in command.list_commands(None) if hasattr(command, "get_command") else ():
        yield from commands(command.get_command(None, word), f"{name} {word}")


def _choices(option, command):
    usage = (option.get_help_record(typer.Context(command)) or [""])[0]
    return re.findall(r"[\w-]+(?=\|)|(?<=\|)[\w-]+", usage)


def routes(patterns=None, before="route /"):
    for one in patterns or get_resolver().url_patterns:
        if isinstance(one, URLResolver):
            yield from routes(one.url_patterns, f"{before}{one.pattern}")
        else:
            yield re.sub(r":\w+>", ">", f"{before}{one.pattern}")  # a part's name is never sent


def python_names():
    for name in lacre.__all__:
        found = getattr(lacre, name)
        yield from _signature(f"python {name}", found)
        if not inspect.isclass(found):
            continue
        yield from (
            f"python {name} is a {base.__name__}"
            for base in found.__mro__[1:]
            if base.__name__ in lacre.__all__ or issubclass(base, Exception)
        )
        for member, value in vars(found).items():
            if not member.startswith("_"):
                yield from _signature(f"python {name}.{member}", value)


def _signature(name, function):
    yield name
    if not (inspect.isfunction(function) or inspect.isclass(function)):
        return
    for place, one in enumerate(inspect.signature(function).parameters.values(), 1):
        yield f"{name}({one.name})"
        if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD):
            yield f"{name}({one.name}) is argument {place}"
        if one.default is not one.empty:
            yield f"{name}({one.name}) may be left out"


def json_keys(folder):
    """Run every command that reports without a page, and name each key that it prints."""
    _prepare(folder)
    sitting = json.loads((folder / "counts.json").read_text())["sittings"][0]["id"]
    with StandIn(lambda call: "OPTION: another thing\n1: keep\nAnswer: A") as model:
        for name, rest in REPORTS.items():
            words = f"{name.partition(' (')[0]} {rest} --json".format(
                url=model.url, sitting=sitting
            )
            command = [sys.executable, "-m", "lacre", *words.split()]
            done = subprocess.run(
                command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True
            )
            assert done.stdout, (name, done.stderr)
            yield from _keys(json.loads(done.stdout), f"json {name}: ")


def _keys(value, path):
    if isinstance(value, list):
        for one in value:
            yield from _keys(one, f"{path}[]")
    elif isinstance(value, dict):
        for key, one in value.items():
            yield f"{path}.{key}"
            yield from _keys(one, f"{path}.{key}")


def _prepare(folder):
    with tarfile.open(HERE / "1.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    (folder / "board.csv").write_text("model,maths,code\na,88,70\nb,80,76\nc,60,61\n")
    scores = [f"{m},q{n},{int(n % k > 0)}" for m, k in (("a", 5), ("b", 3)) for n in range(60)]
    (folder / "items.csv").write_text("\n".join(["model,item,score", *scores]))
    people = (",".join(map(str, row)) for row in simulate(60, [-1, 0, 1]).astype(int))
    (folder / "responses.csv").write_text("\n".join(["q1,q2,q3", *people]))
    rows = [standard_row(number, options=4) for number in range(2)]
    save(folder / "set.jsonl", rows)
    for presentation in ("standard", "vision"):
        replies = [row | {"response": "Answer: A"} for row in rows]
        save(folder / f"m_{presentation}_direct.jsonl", replies)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.site.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as scratch:
        lines = {*commands(), *routes(), *python_names(), *json_keys(Path(scratch))}
    with (HERE / f"{sys.argv[1]}.surface.txt").open("x") as file:
        file.writelines(f"{line}\n" for line in sorted(lines))
