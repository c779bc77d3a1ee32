import json
from string import ascii_uppercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lacre
from lacre.replies.choice import Ground, Reading, extract_choice, read_choice
from lacre.replies.wording import Options

METALS = ["iron", "copper", "tin", "lead", "zinc", "gold", "silver", "nickel", "cobalt", "bismuth"]
PLATE = [""] * 6
SPEEDS = ["2 m/s", "4.5 m/s", "-4.5 m/s", "1,200 m/s"]
RIEGO = [
    "Regar los cultivos al amanecer.",
    "Regar los cultivos a mediodía.",
    "Instalar un sistema de goteo con temporizador.",
    "No regar durante el invierno.",
]


@pytest.mark.parametrize(
    "reply",
    [
        "C",
        "c",
        "(c)",
        " Answer: C.",
        "ANSWER:C",
        "answer: c",
        "Answer - C",
        "**Answer:** C",
        "**Answer**: *C*",
        "__C__",
        "### Final answer\n\nC",
        "Answer: $C$",
        r"So we get \boxed{\text{C}}.",
        r"Answer: \( \textbf{(C)} \)",
        "<answer>C</answer>",
        '{"answer": "C"}',
        '```json\n{"why": "it is soft", "answer": "C"}\n```',
        "Answer： Ｃ",
        "Answer: [C]",
        "C<|im_end|>",
        "C. tin",
        "C tin",
        "C) It melts first.",
        "C: tin",
        "Option C",
        "C\r\n\r\nIron and copper melt far too late.",
        "C. tin\n\nWhy the others fail:\nA. iron rusts\nB. copper is red",
        "It melts at 232 degrees.\n\nC. tin",
        "The answer is C because A is magnetic.",
        "The answer is C, and B is a trap.",
        "The answer is C, not B.",
        "Answer: C, I think",
        "The answer to this puzzle is most likely option C.",
        "The closest option to 231.9 is **C**.",
        "Option A is wrong. Option C is correct.",
        "C is the correct answer.",
        "That gives 232 degrees, which corresponds to option C.",
        "Hard to say, but I'd go with C.",
        "It's C.",
        "Respuesta: C",
        "La respuesta correcta es la C.",
        "La opción **correcta** es la **3**.",
        "Me quedo con la opción c).",
        "Answer: tin",
        "Tin.",
        "The metal in the picture is tin.",
        "It is tin, not lead.",
        "It is not lead but tin.",
        "Lead is heavy and iron rusts. Therefore, the sample must be tin.",
        "Answer: A\n\nWait, that one is magnetic. Answer: C",
        "The answer is (B). On reflection, the answer is tin.",
        "Answer: C\n\nIf it were magnetic, the answer would be A.",
        "Answer: C\n\nA tempting answer is D.",
        "Answer: C. lead",
        "A. iron\nB. copper\nC. tin\nD. lead\n\nAnswer: C",
        "A. iron\nB. copper\nC. tin\nD. lead\n\nC",
        "<think>Answer: A</think>C",
        "Answer: A, surely.</think>\n\nC",
        "Answer: C\n\n## References\n\nA. Smith, The answer is B.",
    ],
)
def test_reads_the_commitment(reply):
    assert extract_choice(reply, METALS) == "C"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Answer:",
        "Answer: $LETTER",
        "Answer: K",
        "Answer: 11",
        "Answer: 0",
        "Answer: N/A",
        "Answer: B\nNo, that fails too. Answer: Z",
        "Answer: B or C",
        "Answer: A, C",
        "Answer: A and C",
        "Answer: B/C",
        "Answer: BC",
        "B, C",
        "The answer is (B) and (C).",
        "The answer is (B) copper or (C) tin.",
        "The answer is either B or C.",
        "Option B or option C is correct.",
        "Respuesta: 2 y 3",
        "Answer:\nB. copper\nC. tin",
        "The answer is not B.",
        "The answer is B. No, the answer is not B.",
        "The closest option is B.\nAnswer: None of the above",
        "Answer: I cannot see the picture.",
        "The answer is a metal.",
        "Answer: A metal of some kind",
        "A magnet would settle it.",
        "I am sorry, I cannot tell whether this is tin.",
        "No puedo ver la imagen.",
        "It is not tin.",
        "It is not **tin**.",
        "Is it tin?",
        "It could be tin or lead.",
        "Option A is incorrect.",
        "Option B shows a reddish metal, while",
        "A. iron\nB. copper\nC. tin",
        "1. Weigh the sample.\n2. Heat it until",
        "1. Weigh the sample",
        "Take each in turn.\n\nA. iron rusts.\n\nB. copper is red.\n\nC.",
        "Take each in turn.\n\nA. iron: it would have rusted by now, so the",
        "Take each in turn.\n- **A. iron** would have rusted, and",
        "The colour is associated with:\n\n1. Oxides of",
        "Differentiating gives\n\nf'(4) = 3",
        "Statements A, B and C are correct.",
        "We test each in turn. The first to check is iron, which",
        "<think>The answer is B, or",
        "The answer is E = 3 joules.",
        "The answer is 3.5",
        "The answer is 3 grams.",
        "Therefore the metal is brass, which is not among the options.",
    ],
)
def test_no_single_commitment_is_unread(reply):
    assert extract_choice(reply, METALS) is None


@pytest.mark.parametrize(
    ("reply", "options", "letter"),
    [
        ("Answer: I", METALS, "I"),
        ("The answer is I because it is blue.", METALS, "I"),
        ("The answer is A since it rusts.", METALS, "A"),
        (" Answer: J.", PLATE, None),
        ("Answer: 3", PLATE, "C"),
        ("6.", PLATE, "F"),
        ("(2)", PLATE, "B"),
        ("Figure 2 has too many dots. The answer is option 5.", PLATE, "E"),
        ("The missing figure is number 4.", PLATE, "D"),
        ("Answer: 7", PLATE, None),
        ("There are 3 circles in each row.", PLATE, None),
        ("Answer: 2", ["4", "3", "2", "1"], "C"),
        ("Answer: 3", ["10", "20", "30"], None),
        ("Answer: option 3", ["10", "20", "30"], "C"),
        ("Answer: 4.50", SPEEDS, "B"),
        ("Answer: −4.5 m/s", SPEEDS, "C"),
        ("Thus the speed is 1200 m/s.", SPEEDS, "D"),
        ("Thus the speed is 12 m/s.", SPEEDS, None),
        ("Thus the speed is 1/2 m/s.", SPEEDS, None),
        ("Answer: B4.5 m/s", SPEEDS, "B"),
        ("Answer: B", ["B", "A"], "B"),
        ("Answer: (B) (A)", ["(B)", "(A)"], "B"),
        ("Answer: Q", ["P", "Q"], "B"),
        ("Answer: A and B", ["A", "B", "A and B"], "C"),
        ("Answer: E. coli", ["yeast", "E. coli", "mould", "algae", "moss"], "B"),
        ("Answer: A Wet Road", ["ice", "A wet road"], "B"),
        ("The answer is B cells.", ["B cells", "T cells"], "A"),
        ("Answer: None of the above", ["oak", "None of the above"], "B"),
        ("It is a red oak.", ["oak", "red oak"], "B"),
        ("Answer: oak", ["oak", "oak", "elm"], None),
        ("There is no way to see it.", ["yes", "no"], None),
        ("Yes, the two are parallel.", ["Yes", "No"], "A"),
        ("No, the two cross.", ["Yes", "No"], "B"),
        ("Lo mejor es **instalar goteo con un temporizador**. Ahorra agua.", RIEGO, "C"),
        ("La respuesta correcta es: regar los cultivos a mediodia", RIEGO, "B"),
        ("Conviene **regar los cultivos**.", RIEGO, None),
        ("Conviene **regar durante el invierno**.", RIEGO, None),
        ("La afirmación **falsa** es la número **4**.", RIEGO, "D"),
        ("Answer: A", [], None),
    ],
)
def test_reading_depends_on_the_options(reply, options, letter):
    assert extract_choice(reply, options) == letter


def test_a_number_is_a_position_when_the_options_were_shown_numbered():
    assert read_choice("Answer: 2", Options(["4", "3", "2", "1"], numbered=True)).answer == 1


@pytest.mark.parametrize(
    ("reply", "reading"),
    [
        ("Answer: B", Reading(1, Ground.STATED)),
        ("Answer: B or C", Reading(None, Ground.STATED)),
        ("B. copper", Reading(1, Ground.STATED)),
        ("Only option B is correct.", Reading(1, Ground.STATED)),
        ("It is red → B", Reading(1, Ground.STATED)),
        ("It is red. Hence it is copper.", Reading(1, Ground.IMPLIED)),
        ("We see **copper** here. Iron is grey.", Reading(1, Ground.IMPLIED)),
        ("This is copper.", Reading(1, Ground.IMPLIED)),
        ("Who knows.", Reading(None, None)),
    ],
)
def test_says_on_what_ground_it_read(reply, reading):
    assert read_choice(reply, Options(METALS)) == reading


def test_is_public():
    assert lacre.extract_choice is extract_choice


PIECES = st.sampled_from(
    [*"ABIZa13(). \n:,?-İſK٣²", "Answer", " is ", "**", "option ", "tin", "\\boxed{", "</think>"]
)
NOISE = st.lists(PIECES, max_size=25).map("".join) | st.text()


@given(NOISE, st.lists(NOISE, max_size=28))
def test_any_text_gives_one_of_the_letters_or_none(reply, options):
    assert extract_choice(reply, options) in {None, *ascii_uppercase[: len(options)]}


@given(NOISE, st.sampled_from("ABCDEFGHIJ"))
def test_a_final_declaration_outweighs_whatever_came_before(noise, letter):
    assert extract_choice(f"{noise}.\n\nAnswer: {letter}", METALS) == letter


def test_a_reply_stuck_in_a_loop_is_still_read():
    assert extract_choice("The answer is " * 20_000 + "\nAnswer: D", METALS) == "D"


def reference(shared_data, name):
    with (shared_data / "extraction" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    return [{**case, "read": extract_choice(case["response"], case["options"])} for case in cases]


def share_right(cases):
    return sum(case["read"] == case["expected"] for case in cases) / len(cases)


def test_real_english_replies(shared_data):
    cases = reference(shared_data, "english")

    assert share_right(cases) >= 0.99
    assert share_right([case for case in cases if case["hard"]]) >= 0.95


def test_real_spanish_replies(shared_data):
    cases = reference(shared_data, "spanish")

    assert share_right(cases) >= 0.9
    assert sum(case["read"] not in (None, case["expected"]) for case in cases) <= 0.03 * len(cases)


def test_faults_reported_in_other_tools(shared_data):
    assert share_right(reference(shared_data, "reported")) == 1
