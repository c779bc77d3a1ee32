"""Replies that hold a 6, and whether what stands beside it leaves it as the answer."""

import pytest

from lacre import extract_choice, mark_reply
from lacre.replies.marking import find_and_mark

NOT_SIX = {
    "the box is a piece": [
        r"The answer is negative \boxed{6}.",
        r"La respuesta es menos \boxed{6}.",
        r"x \neq \boxed{6}",
        r"x>\boxed{6}",
        r"more than \boxed{6}",
        r"\boxed{6}.5",
        r"The answer is \boxed{6},000.",
        r"\log\boxed{6}",
        r"\boxed{6}x.",
        r"$x \geqslant \boxed{6}$",
        r"So $k < \boxed{6}$.",
        r"$\ln \boxed{6}$",
        r"$\sin(\boxed{6})$",
        r"$e^{\boxed{6}}$",
        r"$10 - \boxed{6}$",
        r"$\boxed{6} - \sqrt{2}$",
        r"$\boxed{6}i$",
        r"$\boxed{6}\frac{1}{2}$",
        r"$\boxed{6}:5$",
        r"$\boxed{6}\,000$",
        r"It is fewer than $\boxed{6}$.",
        r"Es mayor que $\boxed{6}$.",
        r"It is twice \boxed{6}.",
        r"The square root of \boxed{6}.",
        r"$\boxed{6}^{-1}$",
        r"$\mp\boxed{6}$",
        r"$\sqrt[3]{\boxed{6}}$",
        r"$\boxed{6}(x+1)$",
        r"$\boxed{6}e^{t}$",
        r"x != \boxed{6}",
        r"$-\,\boxed{6}$",
        r"It lost -\$\boxed{6}.",
        r"$\boxed{6} < x$",
        r"\boxed{6} or more",
        r"$\binom{10}{\boxed{6}}$",
        r"Anything but \boxed{6}.",
        r"$\pi\boxed{6}$",
    ],
    "denied or taken back": [
        "I don't think the answer is 6.",
        "It is false that the answer is 6.",
        "Therefore we can rule out **6**.",
        "Por lo tanto, se descarta 6.",
        "So the total exceeds **6**.",
        "Answer: 6\n\nActually I miscounted. There are seven.",
        "The answer is 6 per box, so 12 in total.",
        "The answer is 6. Just kidding, 7.",
        "~~Answer: 6~~\n7",
        "I do not believe the answer is 6.",
        "It's unlikely that the answer is 6.",
        "Nobody would claim the answer is 6.",
        "It is a myth that the answer is 6.",
        "Dudo que la respuesta es 6.",
        "No es cierto que la respuesta es 6.",
        r"I'm not sure the answer is \boxed{6}.",
        r"I don't think it's \boxed{6}.",
        "Therefore we reject **6**.",
        "Thus we must discard 6.",
        "Hence we eliminate **6** as a candidate.",
        "So the sum surpasses **6**.",
        "Por lo tanto, rechazamos **6**.",
        "Así que el total excede 6.",
        "Therefore, **6** is ruled out.",
        "Answer: 6\n\nHmm, I overlooked one. Make it seven.",
        "Respuesta: 6\n\nPerdón, conté mal. Son siete.",
        "\\boxed{6}\n\nOops, that double counts.",
        "The answer is 6 each, giving 18 altogether.",
        "La respuesta es 6 por caja, así que 12 en total.",
        "The answer is 6 per day, for a total of 42.",
        "Students wrongly assume the answer is 6.",
        "It is tempting to think the answer is 6.",
    ],
    "a compound": [
        "The answer is 6 feet 2 inches.",
        "The answer is 6 years 3 months.",
        "The answer is 6 point 5.",
        "The answer is 6 in 10.",
        "The answer is 6 (in thousands).",
        "The answer is 6 (negative).",
        r"\boxed{6} is the trap answer; the real one is 7.",
        "The answer is 6 pounds 4 ounces.",
        "The answer is 6 weeks 2 days.",
        "Answer: 6 stone 3",
        "La respuesta es 6 años 3 meses.",
        "La respuesta es 6 metros con 20.",
        "The answer is 6 out of 10.",
        "The answer is 6 point 25.",
        r"\boxed{6} feet 2 inches",
        r"\boxed{6} years and 3 months",
        "The answer is **6** feet **2** inches.",
        "The answer is 6 point five.",
        "Therefore, he is 6 feet 2 inches.",
        "<answer>6 years 3 months</answer>",
        "The answer is 6 in 100 people.",
    ],
}
SIX = [
    "The answer is (C) 6.",
    r"$x = \boxed{6}$",
    r"$x \approx \boxed{6}$",
    r"$\Rightarrow \boxed{6}$",
    r"2 + 4 => \boxed{6}",
    r"> \boxed{6}",
    r"- \boxed{6}",
    r"$\displaystyle\boxed{6}$",
    r"It is given by \boxed{6}.",
    r"$\boxed{6}\text{ apples}$",
    r"$\boxed{6}\ \mathrm{cm}$",
    r"She has \$\boxed{6}.",
    r"\boxed{6}, as 2 times 3 shows.",
    r"There are \boxed{6} ways in 2 rows.",
    r"She eats \boxed{6} in 3 days.",
    r"\boxed{6} — done",
    r"It is \boxed{6}!",
    r"$\therefore \boxed{6}$",
    r"The number left over is \boxed{6}.",
    r"The least is \boxed{6}.",
    "I think the answer is 6.",
    "We conclude that the answer is 6.",
    "There is no doubt that the answer is 6.",
    "Since 5 does not work, the answer is 6.",
    "It is not hard to see that the answer is 6.",
    "Sin duda la respuesta es 6.",
    "I am sure that it works, and the answer is 6.",
    "Therefore, she walks **6** miles.",
    "So he ends up with **6**.",
    "Por lo tanto, le quedan 6.",
    "The answer is (B) 6.",
    "Answer: D) 6",
    "Final answer:\n```text\n6\n```",
    "The answer is 6, so we are done.",
]


@pytest.mark.parametrize("reply", [it for kind in NOT_SIX.values() for it in kind])
def test_a_value_that_its_surroundings_change_or_deny_is_not_right(reply):
    assert not mark_reply(reply, "6")


@pytest.mark.parametrize("reply", SIX)
def test_harmless_surroundings_leave_the_value(reply):
    assert (mark_reply(reply, "6"), mark_reply(reply, "7")) == (True, False)


@pytest.mark.parametrize(
    ("field", "expected"),
    [(r'"answer": "Yes, \( u \) is constant."', True), (r'"result": "\( u \)"', None)],
)
def test_the_language_of_a_code_block_is_no_answer(field, expected):
    marked = find_and_mark(f"### Final Answer:\n```json\n{{\n    {field}\n}}\n```", "Yes")

    assert marked.answer != "json"
    assert marked.is_right is expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("I doubt the answer is A.", None),
        ("It is false that the answer is A.", None),
        ("Dudo que la respuesta es A.", None),
        ("Answer: B\nI doubt the answer is A.", "B"),
        ("There is no doubt the answer is A.", "A"),
    ],
)
def test_an_option_that_is_doubted_is_not_chosen(reply, expected):
    assert extract_choice(reply, ["red", "green", "blue"]) == expected
