"""An answer that is denied is not read, and one that does not end cleanly is in doubt."""

import pytest

from lacre.replies.choice import extract_choice
from lacre.replies.reading import read_with_doubts
from lacre.terms import Labels
from tests.forms import NUMBER, TEXT, expression, quantity
from tests.replies.items import item_with

PLATE = item_with(*[""] * 6)
NUMBERED = item_with(*[""] * 6, labels=Labels.NUMBERS)
METALS = item_with("iron", "copper", "tin", "lead")
COUNT = item_with(form=NUMBER)
WORD = item_with(form=TEXT)
BATCH = dict.fromkeys([7, 8, 9], PLATE)
ANSWERED = [
    "7. A\n8. B\n9. F",
    "Item 7\nAnswer: A\n\nItem 8\nAnswer: B\n\nItem 9\nAnswer: F",
    "| Item | Answer |\n|-|-|\n| 7 | A |\n| 8 | B |\n| 9 | F |",
]


def doubts(reply, items):
    return {number: str(it) for number, it in read_with_doubts(reply, items).doubts.items()}


def doubts_about(said, item):
    return doubts(f"Item 1\n{said}\n\nItem 2\nAnswer: A", {1: item, 2: PLATE})


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("La respuesta no es B.", None),
        ("La respuesta, desde luego, no sería la B.", None),
        ("La respuesta tampoco es B porque le sobra un lado.", None),
        ("La opción B no es la correcta.", None),
        ("I don't think the answer is B.", None),
        ("Respuesta: B\nLa opción correcta no es la B.", None),
        ("La respuesta no es B, sino E.", "E"),
        ("La alternativa correcta no es la B; es la E.", "E"),
        ("The answer is not B but E.", "E"),
        ("Respuesta: E\nLa respuesta no es B porque no gira.", "E"),
        ("La respuesta que no repite figura es E.", "E"),
    ],
)
def test_a_denied_option_is_not_read(reply, expected):
    assert extract_choice(reply, [""] * 6) == expected


@pytest.mark.parametrize(
    ("said", "item", "quoted"),
    [
        ("Answer: B... hang on, E!", PLATE, "hang on, E!"),
        ("Respuesta: B\nO más bien la E.", PLATE, "más bien la E"),
        ("Answer: B\n\nLet us have A there.", PLATE, "have A there"),
        ("Answer: B\nmake it e", PLATE, "make it e"),
        ("Answer: B -> E (fixed)", PLATE, "-> E"),
        ("Answer: B (E is as good)", PLATE, "E is as good"),
        ("Answer: 2\nMake it 5.", NUMBERED, "Make it 5"),
        ("Answer: tin\nMake that lead.", METALS, "Make that lead"),
        ("Answer: B\nNo, that breaks the last row.", PLATE, "breaks the last row"),
        ("Answer: B\nThe last column rules that out.", PLATE, "rules that out"),
        ("The answer is B provided the dots count.", PLATE, "provided the dots"),
        ("The answer is B because it turns, but the shading fails.", PLATE, "shading fails"),
        ("At first I thought the answer is B.", PLATE, "I thought"),
        ('No picture came. Resend it and I shall write "Answer: B".', PLATE, "shall write"),
        ("Answer: Monday\nSunday, rather.", WORD, "Sunday, rather"),
        ("Answer: Monday or Sunday", WORD, "Monday or Sunday"),
        ("Answer: I cannot tell", WORD, "I cannot tell"),
        ("Answer: there is no telling", COUNT, "no telling"),
        ("\\boxed{6}, or 7 with the lid.", COUNT, "7 with the lid"),
        ("Answer: 3 m\nDejémoslo en 2,5 m", item_with(form=quantity("m", 2)), "2,5 m"),
        ("Answer: 2x\n- 1", item_with(form=expression("x")), "- 1"),
    ],
)
def test_an_answer_that_does_not_end_cleanly_is_in_doubt(said, item, quoted):
    found = doubts_about(said, item)

    assert list(found) == [1]
    assert quoted in found[1]


@pytest.mark.parametrize(
    ("said", "item"),
    [
        ("A is too dark and C too small.\nAnswer: B", PLATE),
        ("B, because A and C have no dot.", PLATE),
        ("La respuesta es la B, ya que gira.", PLATE),
        ("Answer: B, not C.", PLATE),
        ("Answer: B. A square gains 2 dots. Options C and D are wrong.", PLATE),
        ("Option B is correct.", PLATE),
        ("Answer: 2. Row 3 has 4 dots.", NUMBERED),
        ("Answer: B) A and C, but not D", item_with("A only", "A and C, but not D", "C", "D")),
        ("So there are $\\boxed{6}$ red marbles.", COUNT),
        ("\\[\n\\boxed{6}\n\\]\n\n---", COUNT),
        ("**Answer:** Monday.\nI hope this helps!", WORD),
    ],
)
def test_a_tidy_answer_is_in_no_doubt(said, item):
    assert doubts_about(said, item) == {}


@pytest.mark.parametrize("answers", ANSWERED)
@pytest.mark.parametrize(
    ("remark", "named"),
    [
        ("En la 8 conté mal: va la E.", {8}),
        ("Olvida lo que puse en el ítem 7.", {7}),
        ("Items 7 and 8 belong the other way round.", {7, 8}),
        ("You said:\nCertain about 8?\nThe model said:\nThe correct answer is E.", {8}),
        ("The first one needs another look.", {7}),
        ("The previous item had one dot more than I saw.", {8}),
    ],
)
def test_a_closing_remark_puts_the_items_that_it_names_in_doubt(answers, remark, named):
    assert set(doubts(f"{answers}\n\n{remark}", BATCH)) - {9} == named


@pytest.mark.parametrize("answers", ANSWERED)
@pytest.mark.parametrize(
    "parting",
    ["", "Let me know if item 8 needs explaining!", "Espero que sirva.", "That's all!"],
)
def test_a_polite_close_is_in_no_doubt(answers, parting):
    pasted = read_with_doubts(f"Here you are.\n\n{answers}\n\n{parting}", BATCH)

    assert (pasted.doubts, pasted.remarks) == ({}, [])


@pytest.mark.parametrize("answers", ANSWERED)
def test_any_other_close_is_quoted_for_the_whole_reply(answers):
    pasted = read_with_doubts(f"{answers}\n\nThe middle answer belongs elsewhere.", BATCH)

    assert "belongs elsewhere" in str(pasted.remarks[0])


@pytest.mark.parametrize(
    ("last", "expected"),
    [("The dots add up.", []), ("E suits it too.", [9]), ("Here I was guessing.", [9])],
)
def test_a_reply_that_explains_after_every_answer_is_doubted_only_for_cause(last, expected):
    reply = f"Item 7: A\nIt turns.\nItem 8: B\nIt grows.\nItem 9: F\n{last}"
    pasted = read_with_doubts(reply, BATCH)

    assert (list(pasted.doubts), bool(pasted.remarks)) == (expected, bool(expected))


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("Good catch: I would now go for E on 8.", 8),
        ("7. A\n\nMake that E.\n\n8. B\n9. F", 7),
        ("Item 7\nAnswer: A\nItem 8\nOops, I misjudged item 7.\nAnswer: B", 7),
        ("Item 7\nAnswer: A\nItem 8\nAnswer: B\nItem 7\nI withdraw that.", 7),
    ],
)
def test_a_remark_elsewhere_puts_its_item_in_doubt(reply, number):
    assert list(doubts(reply, BATCH)) == [number]


def test_the_last_item_is_in_doubt_when_a_remark_names_it_with_another():
    assert list(doubts(f"{ANSWERED[0]}\n\n7 and 9 trade places.", BATCH)) == [7, 9]


def test_a_written_entry_of_a_list_is_in_doubt_if_more_follows():
    items = dict.fromkeys([1, 2], COUNT)

    assert list(doubts("1. 5\n2. 6\nor rather 60", items)) == [2]
    assert doubts("1. 5\n2. 6\n\nGood luck!", items) == {}


@pytest.mark.parametrize(
    ("said", "quoted"),
    [
        (r"\boxed{25}\%", "%"),
        ("6[2]", "[2]"),
        ("9 (3 × 3)", "(3 × 3)"),
        (r"- \boxed{9}", None),
        (r"$4 + 5 = \boxed{9}$", None),
        (r"She walks $\boxed{9}$ miles.", None),
        (r"\boxed{3(1 + \sqrt{2})}", None),
    ],
)
def test_a_written_answer_is_in_doubt_if_less_or_more_than_it_was_read(said, quoted):
    pasted = read_with_doubts(f"1. {said}\n2. A", {1: COUNT, 2: PLATE})

    assert list(pasted.answers) == [1, 2]
    assert [quoted in str(it) for it in pasted.doubts.values()] == ([True] if quoted else [])


@pytest.mark.parametrize(
    "said",
    [
        r"-\boxed{9}",
        r"2\boxed{\frac{1}{2}}",
        r"So it is $3 \times \boxed{9}$.",
        r"\boxed{6} million",
        r"$\boxed{6}$ millones",
        r"$\boxed{4}\pi$",
    ],
)
def test_a_box_that_holds_only_a_piece_of_the_value_is_quoted_and_not_read(said):
    pasted = read_with_doubts(f"1. {said}\n2. A", {1: COUNT, 2: PLATE})

    assert list(pasted.answers) == [2]
    assert [said in str(it) for it in pasted.doubts.values()] == [True]


@pytest.mark.parametrize("answers", ANSWERED)
@pytest.mark.parametrize(
    ("opening", "remarks", "in_doubt"),
    [
        ("I can't see the file. Send it again, and I will reply like this:", 1, []),
        ("No puedo abrir el archivo. Contestaría así:", 1, []),
        ("Here is my draft, although the first one should be E:", 0, [7]),
        ("Sure! Here are my answers to items 7 to 9:", 0, []),
    ],
)
def test_words_above_the_answers_may_disown_them(answers, opening, remarks, in_doubt):
    pasted = read_with_doubts(f"{opening}\n\n{answers}", BATCH)

    assert (len(pasted.remarks), list(pasted.doubts)) == (remarks, in_doubt)
