"""The scorers inside the real Inspect, found by name, with its mock model."""

import re
import subprocess
import sys
from random import Random

import pytest

pytestmark = pytest.mark.slow

METALS = ["iron", "copper", "tin", "lead"]


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    """Each sample's input is a number, and `replies` has what the model says to it.

    In a reply, `<tin>` stands for the letter under which the prompt shows tin.
    """
    home = tmp_path_factory.mktemp("inspect")

    def run(replies, samples, scorers, solver=None, stop="stop", **options):
        from inspect_ai import Task, eval  # noqa: A004 - Inspect's own name
        from inspect_ai.log import read_eval_log
        from inspect_ai.model import ModelOutput, ModelUsage, get_model
        from inspect_ai.solver import generate

        def answer(messages, *_):
            prompt = messages[-1].text
            reply = re.sub(
                r"<(\w+)>",
                lambda metal: re.search(rf"(\w)\) {metal[1]}", prompt)[1],
                replies[int(re.search(r"\d+", prompt)[0])],
            )
            output = ModelOutput.from_content("mock", reply, stop_reason=stop)
            output.usage = ModelUsage()  # or Inspect would download a tokeniser to count
            return output

        task = Task(dataset=samples, solver=solver or generate(), scorer=named(*scorers), **options)
        model = get_model("mockllm/model", custom_outputs=answer, memoize=False)
        log = eval(task, model=model, log_dir=str(home), display="none")[0]
        return read_eval_log(log.location)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(home))
        yield run


def named(*names):
    from inspect_ai.util import registry_create

    return [registry_create("scorer", name) for name in names]


def dataset(targets, choices=None):
    from inspect_ai.dataset import MemoryDataset, Sample

    return MemoryDataset(
        [Sample(str(at), choices=choices, target=it, id=at + 1) for at, it in enumerate(targets)]
    )


def values(log, scorer=0):
    assert log.status == "success", log.error
    return "".join([*sample.scores.values()][scorer].value for sample in log.samples)


def rescored(log, name):
    from inspect_ai import score

    return score(log, named(name), action="overwrite", model="mockllm/model", display="none")


@pytest.mark.parametrize("shuffled_by", [None, "dataset", "solver"])
def test_a_choice_is_read_in_the_order_that_the_model_saw(evaluate, shuffled_by):
    from inspect_ai.solver import multiple_choice

    replies = [
        "ANSWER: <tin>",
        "ANSWER: <lead>",
        "It melts early, so I would pick option <tin>.",
        "It melts early, so I would pick option <iron>.",
        "ANSWER: <iron>\nWait, that rusts. The answer is <tin>.",
        "I cannot tell.",
    ] * 3
    samples = dataset(["C"] * len(replies), METALS)
    if shuffled_by == "dataset":
        samples.shuffle_choices(seed=1)
    solver = multiple_choice(**({"shuffle": Random(1)} if shuffled_by == "solver" else {}))

    log = evaluate(replies, samples, ["lacre/choice", "inspect_ai/choice"], solver)

    assert values(log) == "CICICN" * 3
    assert values(log, 1) == "CIIIII" * 3  # Inspect's own reads only "ANSWER:"
    assert values(rescored(log, "lacre/choice")) == values(log)


def test_several_right_choices_must_all_be_named(evaluate):
    from inspect_ai.solver import multiple_choice

    replies = [
        "ANSWER: <tin>, <iron>",
        "ANSWER: <tin>",
        "ANSWER: <tin>,<iron>,<lead>",
        "Who knows?",
    ]
    samples = dataset([["A", "C"]] * 4, METALS)
    solver = multiple_choice(multiple_correct=True, shuffle=Random(2))

    log = evaluate(replies, samples, ["lacre/choice", "inspect_ai/choice"], solver)

    assert (values(log), values(log, 1)) == ("CIIN", "CIII")


def test_unread_replies_are_told_from_wrong_ones_in_every_epoch(evaluate):
    replies = [
        r"\boxed{0.5}",
        r"\boxed{3}",
        r"\boxed{2}",
        r"\boxed{1} or \boxed{2}",
        r"\boxed{2}",
        "",
    ]
    samples = dataset(["1/2", ["2", "3"], "3", "2", ["3", r"\frac{2}{"], "2"])

    log = evaluate(replies, samples, ["lacre/written"], epochs=2)

    assert values(log) == "CCINNN" * 2
    assert [
        (it.scores["written"].answer, it.scores["written"].reason) for it in log.samples[2:6]
    ] == [
        ("2", None),
        (None, "invalid_response_format"),
        ("2", "scoring_failed"),
        (None, "no_response"),
    ]
    metrics = {name: it.value for each in log.results.scores for name, it in each.metrics.items()}
    assert (metrics["accuracy"], metrics["unread"]) == pytest.approx((1 / 3, 1 / 2))


def test_a_reply_that_ran_out_of_tokens_is_unread(evaluate):
    log = evaluate([r"\boxed{2}"], dataset(["2"]), ["lacre/written"], stop="max_tokens")

    assert values(log) == "N"


@pytest.mark.parametrize(
    ("scorer", "target", "choices", "cure"),
    [
        ("lacre/choice", "A", None, "use lacre/written"),
        ("lacre/choice", "tin", METALS, "Give their letters"),
        ("lacre/written", "", None, "Give it its written key"),
    ],
)
def test_a_sample_that_cannot_be_scored_stops_the_run(evaluate, scorer, target, choices, cure):
    log = evaluate(["ANSWER: A"], dataset([target], choices), [scorer])

    assert log.status == "error"
    assert cure in log.error.message


def test_lacre_works_without_inspect():
    program = (
        "import sys; sys.modules['inspect_ai'] = None\n"
        "import lacre, lacre.cli\n"
        "[getattr(lacre, name) for name in lacre.__all__]\n"
        "assert lacre.mark_reply('Answer: 2', '2')"
    )

    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.usefixtures("evaluate")  # for its home
@pytest.mark.parametrize(
    "name", ["data_arc_qwen.json", "data_arc_sonnet.json", "mmlu-summary-choices.eval"]
)
def test_a_real_log_is_scored_as_inspect_scored_it(shared_data, name):
    from inspect_ai.log import read_eval_log

    log = read_eval_log(shared_data / "harness" / "inspect" / name)
    its_own = values(log)

    assert values(rescored(log, "lacre/choice")) == its_own != ""
