"""Reading an answer leaves none of its words in memory, where their presence could be timed."""

import gc

import pytest

from lacre import same_answer


def copies_of(word):
    gc.collect()
    waiting, seen, found = gc.get_objects(), set(), 0
    while waiting:
        value = waiting.pop()
        if id(value) not in seen:
            seen.add(id(value))
            found += type(value) is str and word in value
            waiting += gc.get_referents(value)
            if type(value) is dict:  # its keys are no referents if all are strings
                waiting += value
    return found


@pytest.mark.parametrize(
    ("answer", "word"), [("3 zeptofurlong", "zeptofurlong"), ("2*q_zorbl", "zorbl")]
)
@pytest.mark.slow
def test_nothing_remembers_a_unit_or_a_variable(answer, word):
    assert same_answer("1 km", "1000 m")
    before = copies_of(word)
    planted = [{f"planted {word}": None}]
    assert copies_of(word) == before + 1
    planted.clear()

    assert same_answer(answer, answer)

    assert copies_of(word) == before
