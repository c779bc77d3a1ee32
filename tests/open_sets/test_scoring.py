import pytest

from lacre.items.option_lists import OptionList
from lacre.open_sets.scoring import Mark, MarkedRun, Reader, Run, score_report
from lacre.terms import Mode, Presentation


def marked(correct, presentation, stated=None, *, options=10, items=4, model="m", mode="reasoning"):
    marks = [Mark(str(n), "Art", options, n < correct, False) for n in range(items)]
    return MarkedRun(Run(model, Mode(mode), Presentation(presentation), stated), marks)


@pytest.mark.parametrize(
    ("standards", "overall"),
    [
        ([marked(3, "standard", 10)], [50]),
        ([marked(3, "standard")], [50]),
        ([marked(4, "standard", 4), marked(3, "standard", 10)], [50]),
        ([], []),
        ([marked(3, "standard", 4)], []),
        ([marked(3, "standard", options=4)], []),
        ([marked(3, "standard", 10, mode="answers")], []),
        ([marked(3, "standard", 10, model="other")], []),
    ],
)
def test_the_overall_needs_ten_options_and_vision_in_one_model_and_mode(standards, overall):
    report = score_report([*standards, marked(1, "vision")])

    assert [entry["accuracy"] for entry in report["overall"]] == overall


def test_the_overall_is_a_mean_of_accuracies_and_admits_unequal_items():
    report = score_report([marked(2, "standard", 10, items=2), marked(0, "vision", items=8)])

    assert report["overall"] == [{"model": "m", "mode": "reasoning", "accuracy": 50}]
    assert "6 are in only one" in report["notes"][0]


def test_only_the_official_reader_takes_a_nested_list_for_one_option():
    options = OptionList(("oak", "elm"), nested=True)

    assert [reader.read("Answer: B", options) for reader in Reader] == ["B", None]
