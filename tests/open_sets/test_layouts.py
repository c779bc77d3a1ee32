"""The layouts in which open sets are published, each written here afresh."""

import csv
import gzip
import json

import pytest

from lacre.errors import InputError
from lacre.open_sets.columns import Naming, Notation
from lacre.open_sets.reading import survey
from lacre.open_sets.writing import write_open_set
from tests.open_sets.sets import picture, save

TREES = ["oak", "elm", "yew"]


def as_csv(path, rows, **options):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, dict.fromkeys(n for row in rows for n in row), **options)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(params=["parquet", "jsonl", "json", "csv", "jsonl.gz", "csv.gz"])
def saved(request, tmp_path):
    def save_as(rows):
        path = tmp_path / f"set.{request.param.removesuffix('.gz')}"
        if path.suffix == ".json":
            path.write_text(json.dumps(rows, indent=1))
        else:
            (as_csv if path.suffix == ".csv" else save)(path, rows)
        if request.param.endswith(".gz"):
            packed, path = gzip.compress(path.read_bytes()), tmp_path / f"set.{request.param}"
            path.write_bytes(packed)
        return path

    return save_as


@pytest.fixture
def lines(tmp_path):
    return lambda *rows: save(tmp_path / "set.jsonl", rows)


def read(path, **naming):
    rows = survey(path, naming=Naming(**naming)).rows()
    return [(row.question, list(row.options.texts), row.answer) for row in rows]


def keys(path, **naming):
    return [answer for _, _, answer in read(path, **naming)]


def indexed(*answers, column="choices", options=TREES):
    return [{"question": f"Q{n}", column: options, "answer": it} for n, it in enumerate(answers)]


@pytest.mark.parametrize(
    "columns",
    [
        {"options": TREES, "answer": "C", "answer_index": 2, "question_id": 70, "category": "law"},
        {"choices": {"text": TREES, "label": ["A", "B", "C"]}, "answerKey": "C"},
        {"choices": {"text": TREES, "label": ["1", "2", "3"]}, "answerKey": "3"},
        {
            "choices": [{"label": a, "text": b} for a, b in zip("ABC", TREES, strict=True)],
            "key": "C",
        },
        {"options": dict(zip("ABC", TREES, strict=True)), "answer": "yew"},
        {"options": ["(A)oak", "(B)elm", "(C)yew"], "label": "C", "answer": None},
        {"options": "A) oak B) elm C) yew", "correct": "c"},
        {"opciones": "oak | elm | yew", "Respuesta correcta": "C) yew"},
        {"A": "oak", "B": "elm", "C": "yew", "D": "", "answer": "C"},
        {"choices": "['oak' 'elm'\n 'yew']", "answer": "C"},
        {
            "choices": "{'text': array(['oak', 'elm', 'yew'], dtype=object), "
            "'label': array(['A', 'B', 'C'], dtype=object)}",
            "answerKey": "C",
        },
    ],
)
def test_options_are_read_however_they_are_stored(saved, columns):
    assert read(saved([{"question": "Which?", **columns}])) == [("Which?", TREES, "C")]


@pytest.mark.parametrize(
    ("columns", "key"),
    [
        ({"solution": r"So $\boxed{7}$.", "answer": r"\frac{1}{2}"}, r"\frac{1}{2}"),
        ({"solution": "Halve it.\nWe get $\\boxed{\\{\\frac{1}{2}\\}}$."}, r"\{\frac{1}{2}\}"),
        ({"solution": r"It is $\boxed 9$."}, "9"),
        ({"answer": "Ten times 100 is <<10*100=1000>>1000.\n#### 1,000"}, "1000"),
        ({"answer": 25}, "25"),
        ({"answer": "025"}, "025"),
        ({"answer": 0}, "0"),
        ({"answer": 2.05}, "2.05"),
        ({"final_answer": [r"$\frac{1}{n}$"]}, r"$\frac{1}{n}$"),
        ({"answer": "[2, 7]"}, "[2, 7]"),
        ({"answer": "A"}, "A"),
        ({"answer": "3", "options": None}, "3"),
    ],
)
def test_a_written_key_is_found_in_its_cell(saved, columns, key):
    assert read(saved([{"problem": "How much?", **columns}])) == [("How much?", [], key)]


@pytest.mark.parametrize("key", [18.0, "018", [18], "#### 18"])
def test_a_whole_number_is_that_number_however_it_is_stored(saved, key):
    (row,) = survey(saved([{"problem": "How much?", "answer": key}])).rows()

    assert [row.key.mark(rf"\boxed{{{it}}}") for it in (18, 19)] == [True, False]


@pytest.mark.parametrize(
    ("rows", "letters"),
    [
        (indexed(1, 2, 0), "BCA"),
        (indexed(1, 2, 3), "ABC"),
        (indexed(1, 0, options=["1", "2", "3"]), "BA"),
        (indexed("2", "8", options=["8", "2", "5"]), "BA"),
        (indexed("A", "B", options=["B", "A"]), "AB"),
    ],
)
def test_the_whole_file_settles_what_a_key_means(saved, rows, letters):
    path = saved(rows)

    assert (keys(path), survey(path).notes) == (list(letters), ())


def test_a_base_that_the_file_leaves_open_is_never_taken_in_silence(lines):
    path = lines(*indexed(1, 2))
    assert keys(path) == ["B", "C"]
    assert "counted from 0" in survey(path).notes[0]
    assert keys(path, notation=Notation.FROM_ONE) == ["A", "B"]

    with pytest.raises(InputError, match=r"line 1: .*from 0, or .*from 1.*--answer-format"):
        survey(lines(*indexed(1, 2, column="options")))
    with pytest.raises(InputError, match="does not fit every row"):
        survey(lines(*indexed(0, 3)))


def test_ids_and_subjects_are_optional_and_a_subject_keeps_its_spelling(saved):
    rows = [{"question": "Q", "answer": "1", "type": it} for it in ("computer science", "")]

    assert [(row.id, row.subject) for row in survey(saved(rows)).rows()] == [
        ("1", "computer science"),
        ("2", "Unknown"),
    ]


def test_a_passage_and_a_picture_belong_to_the_question(tmp_path):
    row = {"passage": "Ann has two.", "question": "How many?", "answer": 2, "Picture": picture(1)}

    (entry,) = survey(save(tmp_path / "set.jsonl", [row])).entries()

    assert (entry.item.text, entry.item.plates[0].data) == ("Ann has two.\n\nHow many?", picture(1))


def test_flags_name_columns_and_a_wrong_name_lists_them(lines):
    path = lines(
        {"intro": "Say.", "ask": "Which?", "cands": TREES, "meta": {"y": "B"}, "answer": 9}
    )

    assert read(path, question="intro,Ask", options="cands", answer="meta.y") == [
        ("Say.\n\nWhich?", TREES, "B")
    ]
    with pytest.raises(InputError, match=r"--answer-column one of: intro, ask, .*meta\.y"):
        read(path, answer="y")


@pytest.mark.parametrize(
    "document",
    [
        {"canary": "x", "examples": [{"input": f"Q{n}", "target": n} for n in (1, 2)]},
        {"question": {"0": "Q1", "1": "Q2"}, "answer": {"0": 1, "1": 2}},
        {"question": ["Q1", "Q2"], "answer": [1, 2]},
        {f"p{n}": {"question": f"Q{n}", "answer": n} for n in (1, 2)},
        [
            {"prompt": [{"role": "user", "content": f"Q{n}"}], "reward_model": {"ground_truth": n}}
            for n in (1, 2)
        ],
    ],
)
def test_records_are_found_inside_a_json_document(tmp_path, document):
    (path := tmp_path / "set.json").write_text(json.dumps(document))

    assert read(path) == [("Q1", [], "1"), ("Q2", [], "2")]


@pytest.mark.parametrize(
    "question",
    [
        "Example: 3, 6?",
        "<table><tr><td>3</td></tr></table>",
        "See\n|a|b|\n|-|-|\n|1|2|",
        "Run\n```\n1\n```",
    ],
)
def test_a_question_that_looks_like_another_format_stays_text(saved, question):
    assert read(saved([{"question": question, "answer": "1"}] * 2)) == [(question, [], "1")] * 2


def test_mmlus_own_files_have_no_headings(tmp_path):
    (tmp_path / "botany_test.csv").write_text('"Which,\nthen?",oak,elm,yew,fir,C\nAnd?,1,2,3,4,A\n')

    assert read(tmp_path)[0] == ("Which,\nthen?", [*TREES, "fir"], "C")
    assert [row.subject for row in survey(tmp_path).rows()] == ["botany", "botany"]


@pytest.mark.parametrize(
    "columns",
    [
        {"Correct Answer": "yew", "Incorrect Answer 1": "oak", "Incorrect Answer 2": "elm"},
        {"target_scores": {"yew": 1, "oak": 0, "elm": 0}},
    ],
)
def test_options_whose_key_comes_first_are_shuffled_alike_each_time(lines, columns):
    path = lines(*({"question": f"Q{n}", **columns} for n in range(20)))

    rows = read(path)

    assert {options["ABC".index(key)] for _, options, key in rows} == {"yew"}
    assert ({key for _, _, key in rows}, rows) == (set("ABC"), read(path))


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ([{"question": "Q", "cands": TREES, "answer": n} for n in range(3)], "--options-column"),
        ([{"problem": "Q", "solution": r"\boxed{1} or \boxed{2}"}], "several boxes"),
    ],
)
def test_a_guess_that_could_change_the_score_draws_a_warning(lines, rows, warning):
    assert warning in survey(lines(*rows)).notes[0]


@pytest.mark.parametrize(
    "columns",
    [{"solution": "We add the two of them and then we stop."}, {"answer": ["x", "y"]}, {"key": ""}],
)
def test_a_cell_without_one_answer_is_a_key_that_cannot_be_read(lines, columns):
    (row,) = survey(lines({"problem": "Q", **columns})).rows()

    assert (row.key.is_read(), row.key.mark(r"\boxed{x}")) == (False, None)


def test_a_last_row_without_its_key_is_not_dropped_as_a_footnote(tmp_path):
    (path := tmp_path / "set.csv").write_text("question,answer\nOne and one?,2\nTwo and two?,\n")

    with pytest.raises(InputError, match="Two and two"):
        survey(path)


def test_a_set_in_another_layout_is_written_back_with_the_same_items(lines, tmp_path):
    path = lines(*indexed(0, 2), {"problem": "Sum?", "solution": r"Thus \boxed{3}."})

    write_open_set(tmp_path / "out.parquet", survey(path).entries())

    assert read(tmp_path / "out.parquet") == read(path)


@pytest.mark.parametrize(
    ("solution", "right", "wrong"),
    [
        (r"Roots $\boxed{2}$ and $\boxed{3}$.", "3, 2", "3"),
        (r"$x = \boxed{2}$ or $x = \boxed{3}$.", "2, 3", "3"),
        (r"$x = \boxed{4}$, $y = \boxed{9}$.", "y = 9, x = 4", "x = 9, y = 4"),
        (r"It is $\boxed{\frac12}$, or $\boxed{0.5}$.", "1/2", "2"),
        (r"A side is $\boxed{3}$. So the area is $\boxed{9}$.", "9", "3"),
    ],
)
def test_boxes_side_by_side_are_one_key(lines, solution, right, wrong):
    (row,) = survey(lines({"problem": "Q", "solution": solution})).rows()

    assert [row.key.mark(rf"\boxed{{{it}}}") for it in (right, wrong)] == [True, False]


def test_a_column_of_solutions_is_described_once(lines):
    solutions = [r"So $\boxed{2}$.", "We add the two of them and then we stop.", "5"]
    read_as = survey(lines(*({"problem": it, "solution": it} for it in solutions))).reading.read_as

    assert [it for it in read_as if "key" in it] == ["the written key is the result in “solution”"]
