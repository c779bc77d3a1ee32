"""Reviews at the desk: only "agreed or not" comes out, and no file can go on guessing."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from lacre.answers.kinds import Choice, Written, forms_of
from lacre.cli.desk import app
from lacre.desk.unsealed.review import OpenedReviews
from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.formats.reviews import ReviewsFile, SealedReview, VerdictsFile
from lacre.secrecy.envelopes import PrivateKey, enclose, enclose_answer
from lacre.secrecy.opening import open_envelope, tag
from lacre.secrecy.seals import OpenedSeal
from tests import forms
from tests.booklets import make_booklet, seal
from tests.desk.desks import KEY

HASH = "ab" * 32


def sealed_review(key, given, right=2):
    return SealedReview(
        content_hash=HASH,
        sealed_to=key.public,
        seal=seal(Choice(index=right), HASH, key.public),
        answer=enclose_answer(Choice(index=given), key.public),
    )


def guess(review, index, **changes):
    """What anyone can make from the site's data: it takes no private key."""
    answer = enclose_answer(Choice(index=index), review.sealed_to)
    return review.model_copy(update={"answer": answer, **changes})


def reviews_file(*reviews):
    return ReviewsFile(reviews={new_id(): review for review in reviews})


@pytest.fixture
def run(bench, tmp_path, monkeypatch):
    """The command, with keys that unlock at once."""
    keys = {b"sheets": bench.key, b"seals": bench.seals_key}
    bench.desk.sheets_key_file.write_bytes(b"sheets")
    bench.desk.seals_key_file.write_bytes(b"seals")
    monkeypatch.setattr(
        "lacre.desk.store.keys.unlock_key", lambda locked, passphrase, file: keys[locked]
    )
    monkeypatch.chdir(tmp_path)

    def invoke(document, *options, typed=""):
        (tmp_path / "may.reviews.age").write_bytes(bench.envelope(document))
        words = ["review", "may.reviews.age", "--desk", str(bench.desk.folder), *options]
        return CliRunner().invoke(app, words, input=f"one\ntwo\n{typed}", catch_exceptions=False)

    return invoke


@pytest.fixture
def verdicts(run, tmp_path):
    """For each review in order: whether it agreed, or else why it was passed over."""

    def of(file, *options):
        result = run(file, "--json", *options)
        assert result.exit_code == 0
        written = json.loads((tmp_path / "may.verdicts.json").read_bytes())["verdicts"]
        passed = json.loads(result.stdout).get("passed_over", [])
        said = {one["review"]: one["reason"] for one in passed}
        said |= {name: verdict["agreed"] for name, verdict in written.items()}
        return [said[name] for name in file.reviews]

    return of


@pytest.fixture
def honest(bench):
    return sealed_review(bench.seals_key, 2)


def every_guess(bench, letters):
    """Each option of each item of the bench's booklet, item by item."""
    seals, public = bench.seals(letters).seals, bench.seals_key.public
    return reviews_file(
        *(
            SealedReview(
                content_hash=item.content_hash(),
                sealed_to=public,
                seal=seals[item.id],
                answer=enclose_answer(Choice(index=index), public),
            )
            for item in bench.booklet.items
            for index in range(6)
        )
    )


def test_only_agreement_comes_out_and_only_the_ledger_changes(bench, run, tmp_path):
    given = [sealed_review(bench.seals_key, index) for index in (2, 0, 5)]
    file = reviews_file(*given, sealed_review(PrivateKey.generate(), 2))
    before, logged = bench.files(), len(bench.desk.ledger.entries())

    result = run(file, "--json")

    totals = {"file": "may.verdicts.json", "agreed": 1, "disputed": 2, "left": 1}
    totals["passed_over"] = [{"review": list(file.reviews)[3], "reason": "another_key"}]
    assert json.loads(result.stdout) == totals and "another key" in result.stderr
    assert json.loads((tmp_path / "may.verdicts.json").read_bytes())["verdicts"] == {
        name: {"content_hash": HASH, "agreed": agreed}
        for name, agreed in zip(file.reviews, [True, False, False], strict=False)
    }
    changed = [path.name for path, data in bench.files().items() if before.get(path) != data]
    assert changed == ["ledger.sqlite3"]
    assert [(one["action"], one["detail"]) for one in bench.desk.ledger.entries()[logged:]] == [
        ("seals key used", "comparing reviews: 3")
    ]
    assert "agreed: 1, disputed: 2" in run(file).stdout


def test_slips_are_refused_before_the_seals_key_is_used(bench, run):
    file = reviews_file(sealed_review(bench.seals_key, 2))
    before = bench.files()

    with pytest.raises(InputError, match="is not a verdicts file"):
        run(file, "--out", str(bench.desk.seals_key_file))
    with pytest.raises(InputError, match="There is no folder"):
        run(file, "--out", "absent/v.json")
    with pytest.raises(InputError, match="There is no seals key"):
        run(file, "--seals-key", "absent.key")
    with pytest.raises(InputError, match=r"a lacre\.reviews file is needed"):
        run(VerdictsFile(verdicts={}))
    with pytest.raises(InputError, match="was sealed to this seals key"):
        run(reviews_file(sealed_review(PrivateKey.generate(), 2)))

    assert bench.files() == before


def test_a_damaged_answer_is_not_taken_for_a_dissent(bench):
    damaged = {"answer": enclose(b"planted", bench.seals_key.public)}
    file = reviews_file(sealed_review(bench.seals_key, 2).model_copy(update=damaged))

    with pytest.raises(InputError, match="is damaged") as raised:
        OpenedReviews(bench.desk, bench.key, bench.seals_key, file, "r.age")

    assert "planted" not in str(raised.value)
    assert bench.desk.ledger.entries()[-1]["action"] == "seals key used"


def test_a_file_of_every_guess_does_not_recover_an_open_tests_answers(bench, verdicts):
    letters = KEY + "BDFCEABD"
    bench.booklet = make_booklet(20)
    bench.bring(bench.booklet)
    file = every_guess(bench, letters)

    unasked = verdicts(file)
    assert unasked.count(True) == 0
    assert unasked == ["no_consent"] * 120

    one_guess_each = [
        [True, False, *["disputed"] * 4] if letter == "A" else [False, *["disputed"] * 5]
        for letter in letters
    ]
    assert verdicts(file, "--yes") == [said for item in one_guess_each for said in item]


def test_consent_is_asked_once_and_only_for_a_booklets_items(bench, run, verdicts, honest):
    first, *_ = every_guess(bench, "A" * 12).reviews.values()
    file = reviews_file(first, honest)

    refused = run(file, typed="n\n")
    assert bench.exam.title in refused.stderr and "--yes" in refused.stderr
    assert "agreed: 1, disputed: 0, passed over: 1" in refused.stdout
    assert "agreed: 2, disputed: 0)" in run(file, typed="y\n").stdout
    assert verdicts(file) == [True, True]
    assert "?" not in run(file).stderr


def test_reviews_are_compared_until_one_disagrees_and_say_the_same_again(verdicts, honest):
    file = reviews_file(*(guess(honest, index) for index in (2, 2, 0, 2)))
    backwards = ReviewsFile(reviews=dict(reversed(file.reviews.items())))

    assert verdicts(file) == verdicts(file) == [True, True, False, "disputed"]
    assert verdicts(backwards) == ["disputed", False, True, True]


def test_nothing_that_a_file_can_vary_makes_a_disputed_seal_new(verdicts, honest):
    first = reviews_file(guess(honest, 0))
    assert verdicts(first) == [False]
    redigested = honest.seal.model_copy(update={"digest": "0" * 64})
    changes = {"content_hash": "cd" * 32}, {"form": forms.NUMBER}, {"seal": redigested}, {}

    assert verdicts(reviews_file(*(guess(honest, 2, **one) for one in changes))) == ["disputed"] * 4
    assert verdicts(ReviewsFile(reviews=dict.fromkeys(first.reviews, honest))) == ["disputed"]


def test_a_seal_is_known_by_its_secret_and_not_by_its_envelope(bench, verdicts, honest):
    secret = enclose(open_envelope(bench.seals_key, honest.seal.secret, "seal"), honest.sealed_to)
    again = guess(honest, 2, seal=honest.seal.model_copy(update={"secret": secret}))

    assert verdicts(reviews_file(guess(honest, 0), again)) == [False, "disputed"]


def test_a_reviewers_answer_cannot_be_tried_against_seals_made_for_the_purpose(verdicts, honest):
    made = (seal(Choice(index=index), HASH, honest.sealed_to) for index in range(6))
    file = reviews_file(*(honest.model_copy(update={"seal": one}) for one in made))

    assert verdicts(file) == [False, *["reused"] * 5]


def test_one_answer_is_not_read_again_under_another_form(bench, verdicts):
    public = bench.seals_key.public
    review = SealedReview(
        content_hash=HASH,
        sealed_to=public,
        seal=seal(Written(text="1/2"), HASH, public, forms.NUMBER),
        form=forms.TEXT,
        answer=enclose_answer(Written(text="0.5"), public),
    )
    file = reviews_file(review, review.model_copy(update={"form": forms.NUMBER}))

    assert verdicts(file) == [False, False]


def written_reviews(bench, *texts):
    """Of one item, whose answer is a half."""
    public = bench.seals_key.public
    sealed = seal(Written(text="1/2"), HASH, public, forms.NUMBER)
    item = {"content_hash": HASH, "sealed_to": public, "seal": sealed, "form": forms.NUMBER}
    answers = (enclose_answer(Written(text=text), public) for text in texts)
    return reviews_file(*(SealedReview(**item, answer=answer) for answer in answers))


def test_an_unread_answer_gets_no_verdict_and_disputes_nothing(bench, run, verdicts):
    file = written_reviews(bench, "?? blorp", "?? florp", "0.5")

    assert verdicts(file) == verdicts(file) == ["unread", "unread", True]
    assert "could not be read for certain: 2" in run(file).stderr


def test_a_seal_takes_one_guess_that_is_not_read_for_certain(bench, verdicts, monkeypatch):
    def unsure_of_decimals(answer, *context):
        return replace(forms_of(answer, *context), is_sure="." not in answer.text)

    for module in ("lacre.secrecy.seals", "lacre.desk.unsealed.review"):
        monkeypatch.setattr(f"{module}.forms_of", unsure_of_decimals)
    file = written_reviews(bench, "0.5", "0.25", "0.50", "2/4", "3", "1/2")

    assert verdicts(file) == [True, "unread", "unread", True, False, "disputed"]


def test_runs_at_once_share_one_disagreement(bench, honest):
    files = [reviews_file(guess(honest, index)) for index in (0, 1, 3, 4)]
    all_opened = threading.Barrier(len(files))

    def compare(file):
        opened = OpenedReviews(bench.desk, bench.key, bench.seals_key, file, "r.age")
        all_opened.wait()
        return len(opened.compare().verdicts)

    with ThreadPoolExecutor(len(files)) as pool:
        assert sorted(pool.map(compare, files)) == [0, 0, 0, 1]


def test_a_run_that_dies_tells_nothing_and_forgets_nothing(verdicts, honest, monkeypatch, tmp_path):
    other = honest.model_copy(update={"seal": seal(Choice(index=2), HASH, honest.sealed_to)})
    matches = OpenedSeal.matches

    def dying(self, answer):
        if matches(self, answer):
            raise SystemError
        return False

    with monkeypatch.context() as patched, pytest.raises(SystemError):
        patched.setattr(OpenedSeal, "matches", dying)
        verdicts(reviews_file(guess(honest, 0), guess(other, 2)))

    assert not list(tmp_path.glob("*.json"))
    assert verdicts(reviews_file(guess(honest, 2), guess(other, 2))) == ["disputed", True]


def test_the_ledger_tells_nothing_without_the_seals_key(bench, verdicts, honest):
    file = reviews_file(honest, guess(honest, 0))
    assert verdicts(file) == [True, False]

    rows = bench.desk.ledger.rows("SELECT * FROM compared_reviews")
    kept = b"".join(bench.files().values())
    secret = open_envelope(bench.seals_key, honest.seal.secret, "seal")

    assert [[len(value) for value in row] for row in rows] == [[64, 64]] * 2
    assert not any(text.encode() in kept for text in (HASH, honest.seal.digest, *file.reviews))
    assert secret not in kept and secret.hex().encode() not in kept
    assert tag(bench.seals_key, secret) != tag(PrivateKey.generate(), secret)
