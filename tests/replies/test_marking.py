import gzip
import json
from pathlib import Path

import pytest

import lacre
from lacre.replies.marking import find_and_mark

REPORTED = Path(__file__).with_name("written.jsonl").read_text(encoding="utf-8").splitlines()
# Keys whose right answers the publisher marked wrong.
WRONGLY_REJECTED = {
    "10{,}000": r"\boxed{10000}",
    r"\text{4:30 p.m.}": r"\boxed{4:30 \text{ p.m.}}",
}


@pytest.mark.parametrize(
    ("reply", "key", "expected"),
    [
        (r"So $\boxed{0.5}$.", r"\frac{1}{2}", True),
        ("So the answer is (A).", "(B)", False),
        ("The answer is (B) a square.", "B", True),
        (r"So $\boxed{0.6}$.", r"\frac{1}{2}", False),
        ("I cannot solve this.", "3", None),
        ("Answer: I cannot solve this.", "3", None),
        (r"\boxed{3} or \boxed{5}", "5", None),
        (r"\boxed{3} or \boxed{5}", r"\{3, 5\}", True),
        (r"$x = \boxed{2}$ or $x = \boxed{-5}$", "-5, 2", True),
        (r"\boxed{1} or \boxed{2}", "(1, 2)", None),
        (r"It goes $\boxed{5}$ m/s.", "5 m/s", True),
        (r"It is $\boxed{5}$ m long.", r"5\text{ cm}", False),
        (r"$y = \boxed{9}$ and $x = \boxed{4}$", "x = 4, y = 9", True),
        (r"$y = \boxed{4}$ and $x = \boxed{9}$", "x = 4, y = 9", False),
        (r"It is $\boxed{25}\%$.", r"25\%", True),
        (r"It is $\boxed{48}^\circ$.", r"48^\circ", True),
        ("La respuesta es 1,250.", "5/4", True),
        ("La respuesta es 1,250.", "1250", None),
    ],
)
def test_a_reply_is_right_wrong_or_unread(reply, key, expected):
    assert lacre.mark_reply(reply, key) is expected


@pytest.mark.parametrize("key", [r"\frac{3}{", "", "1/0"])
def test_a_key_that_cannot_be_read_makes_no_answer_wrong(key):
    assert find_and_mark(r"\boxed{3}", key) == ("3", None)


@pytest.mark.parametrize("case", [*map(json.loads, REPORTED)], ids=lambda it: it["reply"][:40])
def test_the_faults_reported_of_other_checkers_are_absent(case):
    assert lacre.mark_reply(case["reply"], case["key"]) is True
    assert lacre.mark_reply(case["reply"], "12") is False


def test_real_replies_are_marked_as_their_publisher_marked_them(shared_data):
    with gzip.open(shared_data / "written" / "qwen_math.jsonl.gz", "rt", encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    accepted, right = set(), set()

    for case in cases:
        if lacre.mark_reply(case["response"], case["answer"]):
            accepted.add(case["id"])
        box = WRONGLY_REJECTED.get(case["answer"])
        if case["published_verdict"] or (box and box in case["response"]):
            right.add(case["id"])

    assert len(cases) == 800
    assert accepted - right == set()
    assert len(right - accepted) <= 2
