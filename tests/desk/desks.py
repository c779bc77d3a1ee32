"""A desk with its keys in memory, which spares tests the seconds that locking takes."""

from dataclasses import dataclass

from lacre.answers.kinds import Choice
from lacre.desk.marking.marks import HandCount, save_markings
from lacre.desk.store.booklets import import_file
from lacre.desk.store.counts import standing
from lacre.desk.store.exams import find_exam
from lacre.desk.store.folder import Desk, create_desk
from lacre.desk.store.sheets import finish_sitting
from lacre.desk.store.sittings import begin_sitting, find_sitting, log_showing
from lacre.formats.booklet import Booklet
from lacre.formats.counts import Entrant
from lacre.formats.seals import SealsFile
from lacre.secrecy.envelopes import PrivateKey, enclose
from tests.booklets import make_booklet, seal

KEY = "CAFBEDDBFACE"


def choices(booklet, letters):
    """A sheet from a string such as "AB-D", where a dash is a blank."""
    pairs = zip(booklet.items, letters, strict=True)
    return {item.id: Choice(index=ord(one) - ord("A")) for item, one in pairs if one != "-"}


def with_mistakes(letters, numbers):
    return "".join(
        "BCDEFA"[ord(one) - ord("A")] if n in numbers else one for n, one in enumerate(letters, 1)
    )


@dataclass
class Bench:
    desk: Desk
    key: PrivateKey
    seals_key: PrivateKey
    booklet: Booklet

    @property
    def exam(self):
        return find_exam(self.desk, self.booklet.exam)

    def envelope(self, document):
        return enclose(document.dump(), self.key.public)

    def seals(self, letters=KEY, public_key=None):
        answers = choices(self.booklet, letters)
        seals = {
            item.id: seal(
                answers[item.id], item.content_hash(), public_key or self.seals_key.public
            )
            for item in self.booklet.items
        }
        return SealsFile(exam=self.booklet.exam, fingerprint=self.booklet.fingerprint, seals=seals)

    def bring(self, document):
        return import_file(self.desk, self.key, self.envelope(document), "brought.age")

    def begin(self, name="model-1", mode="answers", *, kind="model", provider="example.test"):
        entrant, exam = Entrant(kind=kind, name=name), self.exam
        sitting = begin_sitting(self.desk, exam, entrant, mode, "vision", "api", provider=provider)
        log_showing(self.desk, exam, provider, sitting)
        return sitting

    def sit(self, name="model-1", letters=KEY, **options):
        answers = choices(self.booklet, letters)
        sitting = self.begin(name, **options)
        return finish_sitting(self.desk, self.booklet, sitting, answers, seconds=83.5)

    def standing(self, sitting):
        return standing(self.desk, find_sitting(self.desk, sitting.id))

    def mark(self, sitting, correct, **families):
        count = HandCount(sitting.id, self.standing(sitting).revision, correct, families)
        return save_markings(self.desk, self.exam, [count], items=len(self.exam.numbers))[0]

    def history(self, sitting):
        return [(count.correct, count.items) for count in self.standing(sitting).counts]

    def files(self):
        return {file: file.read_bytes() for file in self.desk.folder.rglob("*") if file.is_file()}


def make_bench(folder, booklet=None):
    """A desk that has imported `booklet`, by default one of twelve items."""
    key, seals_key = PrivateKey.generate(), PrivateKey.generate()
    desk = create_desk(folder, key, seals_key, None)
    bench = Bench(desk, key, seals_key, booklet or make_booklet(len(KEY)))
    bench.bring(bench.booklet)
    return bench
