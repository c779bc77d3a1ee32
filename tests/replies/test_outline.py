"""Generated replies: any style of heading, over reasoning that has lines like headings."""

import random
from dataclasses import dataclass

from lacre.replies.blocks import item_blocks
from lacre.replies.reading import read_with_doubts
from tests.replies.items import item_with

PLATE = item_with(*[""] * 6)
HEADINGS = [
    "Item {n}\n",
    "Item {n}: ",
    "Ítem {n}. ",
    "**Item {n}**\n",
    "**Question {n}:** ",
    "### Pregunta {n}\n\n",
    "## Item {n} – Shapes\n",
    "Matrix {n}\n",
    "**Matriz {n}:** ",
    "Page {n}\n",
    "Q{n}: ",
    "{n}. ",
    "{n}) ",
    "**{n}.** ",
    "### {n}\n",
    "Task {n}:\n",
    "**Aufgabe {n}**\n",
]
MISLEADING = [
    "Matrix {m}x{m} with a turning arrow.",
    "Matriz {m}x{m}: las figuras giran.",
    "Matrix {m}×{m}",
    "Matrix {m}-by-{m} again.",
    "Matrix {m}: circles, then stars.",
    "Page {m} shows three rows.",
    "Item {m} grew by two.",
    "Ítem {m} tenía la misma regla.",
    "Question {m} used this rule too.",
    "Problem {m}'s rule was simpler.",
    "Puzzle {m} of this kind is common.",
    "Q{m} = 5",
    "Row {m}: two dots, then three.",
    "Step {m}. Count the sides.",
    "Figure {m} has a notch.",
    "- Plate {m} is darker.",
    "{m} dots are added.",
    "{m} x {m} cells",
    "#{m} is the odd shape.",
    "Steps:\n1. Look at rows\n2. Look at columns\n3. Compare them",
]
ANSWERS = ["Answer: {}", "**Answer: {}**", "Respuesta: {}", "So the answer is {}.", "\\boxed{{{}}}"]


@dataclass
class Generated:
    items: dict
    chosen: dict
    bodies: dict
    reply: str


def generate(seed, *, is_untidy, most_after=1):
    """An untidy reply may skip an item, leave one open, swap two, or change its style."""
    draw = random.Random(seed)
    first = draw.choice([1, 1, 6, 11])
    numbers = list(range(first, first + draw.randint(3, 6)))
    items, chosen, bodies, parts = dict.fromkeys(numbers, PLATE), {}, {}, []
    heading, answer, gap = draw.choice(HEADINGS), draw.choice(ANSWERS), draw.choice(["\n", "\n\n"])

    def slips():
        return is_untidy and draw.random() < 0.12

    def reasoning(number, most):
        near = [1, 3, number - 1 or 1, number, number + 1, number + 1, draw.choice(numbers)]
        lines = draw.sample(MISLEADING, draw.randint(0, most))
        return [line.format(m=draw.choice(near)) for line in lines]

    if slips():
        numbers[1], numbers[2] = numbers[2], numbers[1]
    for number in numbers:
        if slips():
            continue
        lines = [f"The rule is {draw.randbytes(4).hex()}.", *reasoning(number, 3)]
        if not slips():
            chosen[number] = draw.randrange(6)
            lines += [answer.format("ABCDEF"[chosen[number]]), *reasoning(number, most_after)]
        bodies[number] = gap.join(lines)
        own = draw.choice(HEADINGS) if slips() else heading
        parts.append(own.format(n=number) + bodies[number])
    opening = draw.choice([[], ["Here you are."], ["Page 1 shows the first matrix."]])
    return Generated(items, chosen, bodies, gap.join([*opening, *parts]))


def test_no_line_of_reasoning_moves_an_answer_or_its_text():
    for made in (generate(seed, is_untidy=False) for seed in range(120)):
        pasted, texts = (
            read_with_doubts(made.reply, made.items),
            item_blocks(made.reply, made.items),
        )

        assert pasted.answers == made.chosen, made.reply
        # A line after an answer is rightly quoted. The cut itself must be in no doubt.
        assert all("words" in it.values for it in pasted.doubts.values()), made.reply
        assert all(body in texts[n][0] for n, body in made.bodies.items()), made.reply


def test_reasoning_that_ends_in_its_answer_is_in_no_doubt():
    for made in (generate(seed, is_untidy=False, most_after=0) for seed in range(120)):
        pasted = read_with_doubts(made.reply, made.items)

        assert (pasted.answers, pasted.doubts, pasted.remarks) == (made.chosen, {}, []), made.reply


def test_an_untidy_reply_is_never_misread_in_silence():
    for made in (generate(seed, is_untidy=True) for seed in range(120)):
        pasted = read_with_doubts(made.reply, made.items)

        wrong = {n for n, answer in pasted.answers.items() if answer != made.chosen.get(n)}
        assert wrong <= set(pasted.doubts), made.reply
