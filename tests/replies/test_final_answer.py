"""Each kind of reply, with the answer that it commits to. None is for one that commits to none."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lacre.answers.forms import Form, Kind
from lacre.replies.reading import read_with_doubts
from lacre.replies.written import find_written, read_written
from tests.forms import NUMBER, TEXT, expression, quantity, set_of
from tests.replies.items import item_with

METRES = quantity("m", 2)
PAIR = Form(kind=Kind.TUPLE, parts=(NUMBER, NUMBER))
ROOTS = set_of(NUMBER)
INTERVAL = Form(kind=Kind.INTERVAL)
LINE = Form(kind=Kind.EQUATION, variables=expression("x", "y").variables)

SIX = {
    "corrected": [
        r"\boxed{3}, or rather \boxed{6}",
        "\\boxed{3}\nCorrection: \\boxed{6}",
        "Answer: 3\nAnswer: 6",
        r"\boxed{3}. Wait, that's wrong. It should be 6.",
        "Respuesta: 3\nQuise decir 6.",
        "\\boxed{3} or \\boxed{5}\nNeither fits the last clue.\nFinal answer: 6",
        "Maybe the answer is 3. Let me add again.\n\nSo the answer is 6.",
        "The side checks out: $\\boxed{3}$.\n\nSo the answer is: 6",
        r"If we count both ends, then we get 3, so the total is \boxed{6}.",
    ],
    "a rival is rejected": [
        r"It is \boxed{6}, not \boxed{3}.",
        r"It is not \boxed{3} but \boxed{6}.",
        "The answer is 6, not 3.",
        "\\boxed{6}\n\nIf order had mattered, the answer would be 12.",
        r"\boxed{6} or \boxed{12/2}",
        r"\boxed{6} (or 12/2)",
        r"\boxed{6} minutes (or 360 seconds)",
    ],
    "checked or repeated": [
        "\\boxed{6}\n\nCheck: $6 + 4 = \\boxed{10}$",
        "\\boxed{6}\n\nSo the answer is: 6 + 4 = 10, as required.",
        "\\boxed{6}\n\nSo the answer is: consistent with both clues.",
        "\\boxed{6}\n\nWe can check that the answer is 3 more than 3.",
        "\\boxed{6}\n\n**Answer:** After 2 days she has 6 of the 9 apples.",
        "\\boxed{6}\nWait, let me verify: 2 + 4 = 6. Yes, that is correct.",
        "\\boxed{6}\nLet me know if I made a mistake!",
        "\\boxed{6}\n\nRemember to write \\boxed{answer}.",
        "The answer is 6.\nThe answer is 6.\nThe answer is ",
    ],
    "clauses and decoration": [
        "The answer is 6 because 2 times 3 is 6.",
        "The answer is 6, which is even.",
        "The answer is 6 (the two cases agree).",
        "Answer: 6 — both cases agree",
        "The answer is therefore **6**!",
        "The answer to the question is `6`.",
        "✅ **Final Answer:** $6$ 🎉",
        "\\[\n\\text{The answer is } 6.\n\\]",
        "**6**",
        "```\n6\n```",
        r"$\boxed{\textbf{(B)}\ 6}$",
        "The answer is 6, the least perfect number.",
        "The answer is 6, but I am not sure.",
        "$$\n6\n$$",
    ],
    "headings": [
        "**Final Answer**\n6",
        "### Final Answer\n\n$$\n6\n$$",
        "## Step 4: Final answer\n6",
        "### ✅ Final Answer:\n\nIn 5 weeks she saves **6** in all.",
        "**Answer:**\n\nThe number of ways is:\n\n\\[\n6\n\\]",
        "#### 1. Add\nThey add up.\n#### 6",
    ],
    "tags and JSON": [
        "<answer>Adding 2 and 4, we get \\boxed{6}.</answer>",
        "I use <answer></answer> tags.\n<answer> 6 </answer>",
        '```json\n{"reasoning": "The answer is 3? No.", "answer": "6"}\n```',
        '{"answer": 6, "reasoning": "Half of \\\\boxed{12}"}',
        "{'final_answer': '$6$'}",
        r"\boxed{\text{Answer: } 6}",
        r"\boxed{\text{Her age is } 6}",
    ],
    "thinking": [
        "<|begin_of_thought|>\\boxed{3}<|end_of_thought|>6",
        "analysisThe answer is 3.assistantfinal6",
        "◁think▷\\boxed{3}◁/think▷6",
        "<seed:think>\\boxed{3}</seed:think>6<|im_end|>",
    ],
    "runs on": [
        "The answer is 6.\n\nQuestion: Tom has 2 cats and 1 dog. How many pets?\nThe answer is 3.",
        "\\boxed{6}\n\n### Problem 2:\nFind the least odd prime.\n\\boxed{3}",
        "\\boxed{6}<|endoftext|>Find the least odd prime. \\boxed{3}",
        "Question: What is 2 times 3, in all?\nAnswer: 6",
        "Answer: 3\nProblem: that counts only half of them.\nAnswer: 6",
    ],
    "a closing sentence": [
        "Adding up.\nIn 5 weeks she saves **6**.\n\nLet me know if you need more!",
        "2 + 4 = 6\nTherefore, the sum of their ages in 10 years is 6.",
        "The result is 6.",
        "2 + 4 = 6\n\nThe perimeter is 6.",
        "6\n\nThere are 2 rows of 3.",
        "Two rows of 3 make 6.\n\n6",
        "Hence the area is:\n\\[\n6\n\\]",
        "Answer: 9 - 5 = 4 are left. She buys 2 more.\nSo the total is 6.",
    ],
    "Spanish": [
        "La respuesta es 6, ya que 2 por 3 es 6.",
        "**Respuesta final**\n6",
        "Por lo tanto, el área es 6.",
        "Primero obtuve \\boxed{3}, pero me equivoqué: es \\boxed{6}.",
    ],
}
NONE = {
    "hedged": [
        r"\boxed{3} or \boxed{6}",
        r"\boxed{3} and \boxed{6}",
        r"\boxed{3}, \boxed{6}, \boxed{6}",
        "\\[\\boxed{3}\\]\n\\[\\boxed{6}\\]",
        "(a) \\boxed{3}\n(b) \\boxed{6}",
        r"\boxed{3} \quad\text{or}\quad \boxed{6}",
        r"Es \boxed{3} o \boxed{6}.",
        "\\boxed{3}\n\nAlternatively, counting order, \\boxed{6}.",
        r"\boxed{3}. Wait, maybe \boxed{6}.",
        r"\boxed{3} if the ends count, and otherwise \boxed{6}",
        r"It is \boxed{6}, or possibly 7.",
        r"It is 3 or \boxed{6}.",
        "The answer is 6 (or 7 if the ends count).",
        "If n is odd, the answer is 3. If n is even, the answer is 6.",
        "Final answer:\n3\n6",
        "<answer>3</answer> or <answer>6</answer>",
        "So it is **3** or **6**.",
        r"Is it \boxed{6}?",
        r"\boxed{3} for odd n, \boxed{6} for even n",
        r"Case 1 has \boxed{3}. Case 2 gives \boxed{6}.",
    ],
    "taken back": [
        r"\boxed{6}. No, that is wrong.",
        r"I would write it like \boxed{6}, had I a figure.",
        "\\boxed{6}\nBut this counts one twice, so the total is 5.",
        r"It cannot be \boxed{6}.",
        "\\boxed{6}\nThat was a slip.\nFinal answer: cannot be determined",
        "\\boxed{6}\nWait, the ends count too, which makes 8 posts.",
    ],
    "part of a formula": [r"\boxed{6}\pi", r"$\frac{\boxed{6}}{7}$", r"\boxed{6} million"],
    "cut off": [
        "\\boxed{6}\nWait, let me look at the second",
        "\\boxed{3}\nSo in fact \\boxed{6",
        "<answer>6",
        '{"answer": "6',
        "<|channel|>analysis<|message|>So the answer is 6.",
        "Therefore, the total is 6",
        "So the answer is 6. " + "Then we look at one more case. " * 30 + "And",
    ],
    "no more than a last number": [
        "Tom has 2 cats.\nHe also has 6 dogs.",
        "So there are 6 cases to consider.",
        "Two rows of 3.\n\n6",
        "Therefore, 6 is even.",
        "So it is 6 times pi.",
        "So it is 6 to the fourth power.",
        "2 + 3 = 5\n\nThe other side is 6.",
        "Thus, we take it modulo 6.",
        "So we need to subtract 6.",
        "Therefore, it is at least 6.",
        "Therefore, it is not 6.",
        "Therefore, the least value is 3 when x is 6.",
        "Therefore, Tom has 3 and Ann has 6.",
        "So there are 6 million.",
        "Working.\n**Step 6**",
        "Working.\n#### 6. Add them",
        "Let us see whether the answer is 6.",
    ],
}


def cases(kinds):
    return [pytest.param(it, id=f"{kind}: {it[:30]}") for kind in kinds for it in kinds[kind]]


@pytest.mark.parametrize("reply", cases(SIX))
def test_the_answer_that_stands_is_found(reply):
    assert read_written(reply, NUMBER) == "6"


@pytest.mark.parametrize("reply", cases(NONE))
def test_a_reply_that_commits_to_no_one_answer_is_unread(reply):
    assert read_written(reply, NUMBER) is None


@pytest.mark.parametrize(
    ("reply", "form", "expected"),
    [
        (r"The roots are \boxed{1}, \boxed{2} and \boxed{3}.", ROOTS, "1; 2; 3"),
        ("\\[x_1 = \\boxed{1}\\]\n\\[x_2 = \\boxed{2}\\]", ROOTS, "1; 2"),
        ("\\boxed{1}, \\boxed{2}\nSo the roots are \\boxed{2} and \\boxed{3}.", ROOTS, "2; 3"),
        (r"\boxed{1} is extraneous, so only \boxed{2} is left.", ROOTS, "2"),
        (r"\boxed{1}, \boxed{2}: \boxed{\{1, 2\}}", ROOTS, r"\{1, 2\}"),
        ("**Answer:**\n- 1\n- 2\n\nBoth check.", ROOTS, "1; 2"),
        ("Therefore, the roots are 1 and 2.", ROOTS, "1 and 2"),
        (r"(\boxed{2}, \boxed{2})", PAIR, "2; 2"),
        ("Width: \\boxed{2}\nHeight: \\boxed{3}", PAIR, "2; 3"),
        (r"$y = \boxed{9}$, $x = \boxed{4}$", PAIR, "y = 9; x = 4"),
        (r"\boxed{2} or \boxed{3}", PAIR, "2 or 3"),
        ("So she has $6 left.", NUMBER, "$6"),
        ("So Ann spent $6 more than Tom.", NUMBER, "$6"),
        ("So the length is 2 * (2 feet + 1 foot) = **6 feet**.", NUMBER, "6 feet"),
        (r"\boxed{x < 2} or \boxed{x > 5}", INTERVAL, "x < 2 or x > 5"),
        (r"So $x > \boxed{5}$.", INTERVAL, "x > 5"),
        (r"So $y = \boxed{2x + 1}$.", LINE, "y = 2x + 1"),
        (r"It lands \boxed{3} km from home.", METRES, "3 km"),
        (r"$\boxed{3}\,\text{km}$ in all, since both legs count.", METRES, "3 km"),
        ("Answer: 3 (miles)", METRES, "3 miles"),
        (r"It is \boxed{3} (in km).", METRES, "3 km"),
        ("Answer: 3 (as shown)", METRES, "3"),
        (r"It is \boxed{3} kg.", METRES, "3 kg"),
        (r"It is \boxed{3} in total.", METRES, "3"),
        ("It lands **3** km from home.", METRES, "3 km"),
        (r"\boxed{\frac{1}{3}} or approximately 0.33", NUMBER, r"\frac{1}{3}"),
        ("\\boxed{\\frac{1}{3}}\nFinal answer: 0.333", NUMBER, r"\frac{1}{3}"),
        (r"$\boxed{\frac{1}{3}} \approx \boxed{0.333}$", NUMBER, r"\frac{1}{3}"),
        ("\\boxed{\\frac{1}{3}}\nFinal answer: 0.5", NUMBER, "0.5"),
        (r'{"answer": "\frac{1}{3}"}', NUMBER, r"\frac{1}{3}"),
        (r'{"answer": "\\sqrt{2}\u03c0"}', NUMBER, r"\sqrt{2}π"),
        ("The answer is 16.\nThe answer is 16.\nThe answer is 1", NUMBER, "16"),
        ("Answer: 2**3", NUMBER, "2**3"),
        ("Answer: - 5", NUMBER, "- 5"),
        ("The answer is the next prime after 5.", NUMBER, "the next prime after 5"),
        (r"Answer: 2 \cos (\pi x + 1)", expression("x"), r"2 \cos (\pi x + 1)"),
        (
            "Answer: \\begin{pmatrix}\n1 \\\\\n2\n\\end{pmatrix}",
            Form(kind=Kind.MATRIX),
            r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}",
        ),
        ("Answer: 5!", NUMBER, "5!"),
        ("Answer: 2 (x + 1)", expression("x"), "2 (x + 1)"),
        ("The answer is Paris, because it is the capital.", TEXT, "Paris"),
        ("\\boxed{Paris}\nThe answer is well known.", TEXT, "Paris"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_form_guides_the_finding(reply, form, expected):
    assert read_written(reply, form) == expected


@pytest.mark.parametrize(
    ("said", "answer", "doubt"),
    [
        (r"\boxed{3} or \boxed{6}", None, r"\boxed{3} or \boxed{6}"),
        ("Therefore, the total is 6.", "6", "read from its words"),
        ("\\boxed{3}\nWait, it should be 6.", "6", "twice"),
    ],
)
def test_the_operator_of_a_chat_is_told_what_was_unclear(said, answer, doubt):
    pasted = read_with_doubts(f"Item 1\n{said}", {1: item_with(form=NUMBER)})

    assert pasted.answers.get(1) == answer
    assert doubt in str(pasted.doubts[1])


FRAGMENTS = [
    *[r"\boxed{", "}", "$", "$$", r"\[", r"\)", "**", "\n", " ", ". ", ", ", "(", ")", '"', "\\"],
    *["Answer:", "the answer is ", "<answer>", "</answer>", '{"answer": "', "#### ", r"\ud800"],
    *["Therefore, ", " or ", "Wait, it is ", "x = ", "6", "1,5", " km", "°", "^", "\nQuestion: "],
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join),
    st.sampled_from([NUMBER, TEXT, METRES, PAIR, ROOTS, INTERVAL]),
)
def test_any_text_is_read_without_a_crash_and_gains_no_digit(reply, form):
    answer = find_written(reply, form).answer or ""

    assert set(filter(str.isdigit, answer)) <= set(reply)
