"""A unit's size is part of the stored format, whichever version of pint is installed."""

import hashlib
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pint

from lacre.answers.exact import units
from lacre.answers.exact.unit_facts import FACTORS, FOREIGN_NAMES, PREFIXES
from lacre.errors import InputError

SEALED_BY_THE_FIRST_RELEASE = {
    "1 amu in kg": "1.66053906892e-27",
    "1 hartree in eV": "2.7211386245981e+1",
    "1 bohr in pm": "5.29177210543883e+1",
    "80 reaumur in K": "3.7315e+2",
    "1 acre in m^2": "4.04687260987425e+3",
    "1 mil in rad": "9.8174770424681e-5",
    "1 ch in s": "3.6e+1",
}
IN_OTHER_VERSIONS = {
    "atomic_mass_constant": "1.66053906660e-27 kg = m_u",
    "rydberg_constant": "1.0973731568160e7 / m = R_inf",
    "degree_Reaumur": "0.8 kelvin; offset: 273.15 = reaumur",
    "mil": "π / 3200 * radian",
    "chain": "66 foot = ch",
}
SEAL_EACH = """
import sys
from lacre.answers.exact.understanding import understand
from lacre.answers.forms import Form
for text, unit in (it.split(" in ") for it in sys.argv[1:]):
    print(understand(text, Form(kind="quantity", unit=unit, figures=15)).fingerprint)
print(sys.modules["pint"].__file__)
"""


def test_a_pint_with_other_definitions_seals_alike(tmp_path):
    other = shutil.copytree(Path(pint.__file__).parent, tmp_path / "pint")
    for file in other.glob("*_en.txt"):
        text = file.read_text(encoding="utf-8")
        for name, definition in IN_OTHER_VERSIONS.items():
            text = re.sub(rf"(?m)^( *{name} = ).*", rf"\g<1>{definition}", text)
        file.write_text(text, encoding="utf-8")

    command = [sys.executable, "-c", SEAL_EACH, *SEALED_BY_THE_FIRST_RELEASE]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    expected = [*SEALED_BY_THE_FIRST_RELEASE.values(), str(other / "__init__.py")]
    assert done.stdout.splitlines() == expected


def test_the_installed_pint_adds_drops_and_changes_no_unit():
    """The digest is the first release's, under pint 0.25.3. A difference goes in `unit_facts`."""
    rounded = [name for name in (*FACTORS, "alpha", "m") if name.isalpha()]
    prefixed = {prefix + name for prefix in " ".join(PREFIXES).split() for name in rounded}

    assert digest({*units.load(), *FOREIGN_NAMES, *prefixed}) == (
        "9be33823710d9e19f83150e2e6ded61d5308f6482e03b00c96c6a6d0d65a523a"
    )


def digest(names):
    lines = []
    for name in sorted(names):
        with suppress(InputError):
            unit = units.read_unit(name)
            powers = " ".join(f"{base}{power}" for base, power in sorted(unit.dimensions))
            lines.append(f"{name} {unit.size} {unit.offset} {powers} {unit.has_angle}")
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
