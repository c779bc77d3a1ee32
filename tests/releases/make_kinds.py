"""The part of a release's fixture that has the newer kinds of written answer, from 5.tar.gz on.

It has a desk of its own, so that the first desk keeps its one test.
"""

import json
from functools import partial

from lacre.answers.kinds import Written
from lacre.desk.store.booklets import import_file, open_booklet
from lacre.desk.store.folder import create_desk
from lacre.desk.unsealed.digest import mark_by_digest
from lacre.formats.records import new_id
from lacre.items.item import Item
from lacre.site.authoring.storing import keep_item
from lacre.site.exams import exports
from lacre.site.intake.door import take_in
from lacre.site.intake.submissions import NewItem, Submission, key_forms
from lacre.site.review import reviewing
from lacre.site.review.exchange import export_reviews
from tests.desk.desks import Bench
from tests.desk.kinds import PROBLEMS
from tests.desk.problems import hand_in
from tests.site import cast


def seal(problem, author, pool="benchmark", **changes):
    item = Item(
        id=new_id(), origin="written", **{"text": problem.text} | changes, form=problem.form
    )
    forms = key_forms([Written(text=text) for text in problem.key], problem.form)
    read = partial(Submission, [(NewItem(item), forms)])
    return keep_item(take_in(read, pool=pool, warranted=True, actor=author))


def add_kinds(folder, passphrases, operator, author, reviewer):
    """The files to keep. One sheet is left waiting for its first answer to be decided."""
    problems = {seal(problem, author): problem for problem in PROBLEMS.values()}
    while review := reviewing.take_next(actor=reviewer):
        answer = problems[review.item].right[0]
        reviewing.finish_review(review.pk, answer=answer, flags=[], actor=reviewer)
    exam = cast.make_open_test(operator, list(problems))
    spelt = seal(PROBLEMS["spellings"], author, "practice", text="Who taught Markov?")
    files = {
        "kinds.reviews.age": export_reviews(actor=operator),
        "kinds.booklet.age": exports.export_booklet(exam, actor=operator),
        "kinds.seals.age": exports.export_seals(exam, actor=operator),
    }

    keys = cast.SHEETS_KEY, cast.SEALS_KEY
    desk = create_desk(folder / "kinds-desk", *keys, passphrases)
    for name in ("kinds.booklet.age", "kinds.seals.age"):
        held = import_file(desk, keys[0], files[name], name).exam
    bench = Bench(desk, *keys, open_booklet(desk, keys[0], held))
    _, *others = (problem.right[0] for problem in problems.values())
    hand_in(bench, "unread", "?? a jarful", *others)
    mark_by_digest(desk, *keys, held)

    facts = {
        "practice": cast.make_open_test(operator, [spelt]).pk,
        "answers": [{"right": it.right, "wrong": it.wrong} for it in problems.values()],
    }
    return files | {"kinds.json": json.dumps(facts).encode()}
