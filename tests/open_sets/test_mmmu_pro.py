import pytest

from lacre.items.option_lists import OptionList, parse_options
from lacre.open_sets.mmmu_pro import subject_of


@pytest.mark.parametrize(
    ("stored", "parsed"),
    [
        ("['oak', \"elm's\"]", OptionList(("oak", "elm's"))),
        ('["a\\/b", "\\ud83c\\udf33"]', OptionList(("a/b", "🌳"))),
        (r"['$\sigma$']", OptionList((r"$\sigma$",))),
        (["oak", 2], OptionList(("oak", "2"))),
        ("[['oak', 'elm']]", OptionList(("oak", "elm"), nested=True)),
    ],
)
def test_options_come_from_a_literal_or_a_list(stored, parsed):
    assert parse_options(stored) == parsed


@pytest.mark.parametrize(
    "stored",
    [None, "", "[]", "oak", "{[]}", [None], [["a"], ["b"]], ["a"] * 27, "[" * 9999, "-" * 99_999],
    ids=range(10),
)
def test_anything_else_is_refused(stored):
    with pytest.raises(ValueError, match=r"are not|number"):
        parse_options(stored)


def test_a_literal_is_never_run(tmp_path):
    trace = tmp_path / "ran"

    with pytest.raises(ValueError, match="not a list"):
        parse_options(f"[open({str(trace)!r}, 'w').name]")
    assert not trace.exists()


@pytest.mark.parametrize(
    ("stated", "item", "subject"),
    [
        (" art theory", "1", "Art_Theory"),
        ("Ａrt.", "1", "Art"),
        ("", "test_Public_Health_7", "Public_Health"),
        ("Knots", "test_Art_1", "Knots"),
        ("", "1", "Unknown"),
    ],
)
def test_subjects_take_the_official_spelling(stated, item, subject):
    assert subject_of(stated, item) == subject


@pytest.mark.parametrize(
    "options", [["a", ""], ["", ", ", ""], ["a', 'b", "c"], ["x\\", "y\n"], ['"', "]", "ñ, ["]]
)
def test_a_literal_reads_as_python_would_read_it(options):
    assert parse_options(repr(options)).texts == tuple(options)
