import pytest
from hypothesis import given
from hypothesis import strategies as st

from lacre.answers.kinds import Choice
from lacre.formats.records import new_id
from lacre.items.identity import identities, identity
from lacre.items.item import Item, Option
from lacre.items.shuffle import shuffled
from tests.booklets import make_item, make_plate

PLATES = [make_plate(name) for name in "pqr"]
WORDS = ["oak", "elm", "$x^2$", "<image 2>", "<image 3>", "All of the above", "None of the above"]
WORDS += ["Both A and C", "Options A and B", "Todas las anteriores"]
ANYWHERE = {"references": "shuffle"}


def item(*options, text="Which is <image 1>?", plates=PLATES):
    options = [Option(text=it) if isinstance(it, str) else Option(plate=it) for it in options]
    return Item(id=new_id(), origin="written", text=text, plates=plates, options=options)


@given(st.lists(st.sampled_from(WORDS), min_size=2, max_size=7, unique=True))
def test_every_shuffle_of_an_item_has_one_identity(options):
    shuffles = [shuffled(item(*options), Choice(index=0), ANYWHERE)[0] for _ in range(6)]

    assert len(set(map(identity, shuffles))) == 1


def test_a_picture_is_the_same_option_whether_it_is_mentioned_or_attached():
    attached = item(PLATES[2], PLATES[1], plates=PLATES[:1])

    assert identity(attached) == identity(item("<image 2>", "<image 3>"))


def test_a_scanned_page_is_one_item_however_its_options_are_counted_or_labelled():
    assert identity(make_item("a", 6)) == identity(make_item("a", 5, labels="numbers"))


def test_another_question_option_or_picture_is_another_item():
    items = [
        item("oak", "elm"),
        item("oak", "yew"),
        item("oak", "elm", "yew"),
        item("oak", "elm", text="Which is not <image 1>?"),
        item("oak", "elm", plates=PLATES[::-1]),
    ]

    assert len(set(map(identity, items))) == len(items)


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("None|One|Two|All three", "Two|None|Options A, B and D|One"),
        ("Una|Dos|Tres|Todas son verdaderas", "Las opciones B, C y D|Una|Tres|Dos"),
        ("red|green|Both|Neither", "Options C and D|Neither option C nor D|green|red"),
        ("oak|elm|Any of these.|None of these", "elm|Options A or C|oak|None of these"),
        ("A. Einstein|B. Russell", "Russell|Einstein"),
        ("a) oak|b) elm|c) Ambas", "Las opciones B y C|elm|oak"),
    ],
)
def test_an_item_is_known_as_the_first_release_stored_it(written, stored):
    assert identity(item(*stored.split("|"))) in identities(item(*written.split("|")))[1:]


def test_a_plain_item_has_one_identity():
    assert identities(item("oak", "elm", "yew")) == [identity(item("oak", "elm", "yew"))]


def test_identities_keep_the_values_that_are_stored():
    options = ("Both A and C", "a y b", "the above, or B", "Vitamin C", "A + B", "All three")

    assert (
        identity(item(*options, plates=()))
        == "9c2164a2ed73e0c7e4feb8737568653d7b1497e4b67488447e7a8ae6ec06a1fa"
    )
