"""Whatever is done where and in which order, the board ends at what the operator last chose.

The model knows nothing of ids or of `replaces`. It keeps each count as a `whole`, the figure with
the voided items put back, so that a void changes nothing in it.
"""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count as counter
from itertools import pairwise

import pytest
from django.db import transaction
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from lacre.desk.store.counts import MarkingStage
from lacre.errors import InputError
from lacre.site.boards import held_files, results, typed_counts
from lacre.site.log import Action
from lacre.site.models import Count, HeldFile, LogEntry
from lacre.terms import Marking
from tests.site.boards import desks
from tests.site.cast import ITEMS

NAMES = ("a", "b")
SERIAL = counter()


def lost(name, voided):
    """Sheet a had the odd items right, and b the even ones."""
    return sum(number % 2 != NAMES.index(name) for number in voided)


@dataclass
class Notes:
    """What was done at one desk: by sheet, each count's serial number and whole."""

    lines: dict = field(default_factory=lambda: {name: [] for name in NAMES})
    voided: set = field(default_factory=set)


class Operator:
    def __init__(self, exam, bench, blank, folder, met):
        self.exam, self.actor, self.folder, self.met = exam, exam.creator, folder, met
        self.benches = [self._restore(bench, blank) for _ in range(2)]
        self.notes = [Notes(), Notes()]
        self.backups, self.files = [(blank, Notes())], []
        self.chosen, self.voided, self.uploaded = {}, set(), set()
        self.reasons, self.took_the_file = {}, Counter()

    def _restore(self, bench, backup):
        return desks.restored(bench, backup, self.folder / str(next(SERIAL)))

    def _reason(self, name, before, after, items):
        reason = f"Reason {next(SERIAL)}."
        self.reasons[reason] = (name, before, after, items)
        return reason

    def count(self, desk, name, dice):
        """Mark, outvote the first marking, or correct."""
        bench, notes, whole = self.benches[desk], self.notes[desk], 8 + dice % 3
        line, correct = notes.lines[name], whole - lost(name, notes.voided)
        if line and line[-1][1] == whole:
            return
        entry = bench.standing(desks.sheet(bench, name))
        if not line:
            bench.mark(entry.sitting, correct)
        elif dice >= 8 and entry.stage == MarkingStage.MARKED_ONCE:
            for _ in range(2):
                bench.mark(entry.sitting, correct)
        else:
            before = entry.counts[-1]
            reason = self._reason(name, before.correct, correct, before.items)
            desks.correct_at(bench, name, correct, reason)
        line.append((next(SERIAL), whole))

    def void(self, desk, name, dice):
        notes = self.notes[desk]
        number = min(self.voided - notes.voided, default=1 + dice % 3)
        if number not in notes.voided:
            notes.voided.add(number)
            lines = {name: line for name, line in notes.lines.items() if line}
            counts = {name: line[-1][1] - lost(name, notes.voided) for name, line in lines.items()}
            desks.void_at(self.benches[desk], number, f"Fault {number}.", **counts)

    def back_up(self, desk, name, dice):
        self.backups.append((desks.back_up(self.benches[desk]), deepcopy(self.notes[desk])))

    def restore(self, desk, name, dice):
        backup, notes = self.backups[-1 - dice % len(self.backups)]
        self.benches[desk] = self._restore(self.benches[desk], backup)
        self.notes[desk] = deepcopy(notes)

    def export(self, desk, name, dice):
        file = desks.exported(self.benches[desk], version=1 + dice % 2)
        self.files.append((file, deepcopy(self.notes[desk])))

    def type_in(self, desk, name, dice):
        sitting, whole = self.exam.sittings.filter(entrant_name=name).first(), 8 + dice % 3
        if sitting is None or self.chosen.get(name) == whole:
            return
        correct = whole - lost(name, self.voided)
        if before := results.latest_count(sitting):
            reason = self._reason(name, before.correct, correct, before.items)
            typed_counts.correct_count(sitting, correct=correct, reason=reason, actor=self.actor)
        else:
            typed_counts.give_count(
                sitting, correct=correct, marking=Marking.HAND, actor=self.actor
            )
        self.chosen[name] = whole

    def void_on_site(self, desk, name, dice):
        if (number := 1 + dice % 3) not in self.voided:
            self.voided.add(number)
            corrected = {
                one.pk: self._figure(one.entrant_name)
                for one in typed_counts.counted_sittings(self.exam)
            }
            typed_counts.void_item(
                self.exam,
                number=number,
                reason=f"Fault {number}.",
                corrected=corrected,
                actor=self.actor,
            )

    def publish(self, desk, name, dice):
        self.export(desk, name, dice)
        self._upload(*self.files[-1], dice)

    def upload_any(self, desk, name, dice):
        if self.files:
            self._upload(*self.files[dice % len(self.files)], dice)

    def _figure(self, name):
        return self.chosen[name] - lost(name, self.voided)

    def _upload(self, file, notes, dice):
        rows = Count.objects.count()
        try:
            outcome = held_files.upload(self.exam, file, "c.json", actor=self.actor)
        except InputError as error:
            missed = ", ".join(map(str, sorted(self.voided - notes.voided)))
            assert missed and f"void on the site: {missed}." in str(error)
            self.met["refused"] += 1
            return
        asked = []
        if isinstance(outcome, HeldFile):
            self.check()  # nothing is applied before the choice
            asked = held_files.preview(outcome, actor=self.actor).forks
        self.voided |= notes.voided
        choices = {fork.sitting.pk: self._choose(fork, notes, dice) for fork in asked}
        if asked:
            seen = results.revision(self.exam)
            outcome = held_files.publish(outcome, choices, seen=seen, actor=self.actor)
        for name, line in notes.lines.items():
            unasked = name not in [fork.sitting.entrant_name for fork in asked]
            if line and unasked and line[-1][0] not in self.uploaded:
                if self.chosen.get(name) not in (None, line[-1][1]):
                    # Only a desk that held the board's count may replace it unasked.
                    assert self.chosen[name] in [w for n, w in line if n in self.uploaded]
                    self.met["continued"] += 1
                self.chosen[name] = line[-1][1]
            self.uploaded |= {serial for serial, _ in line}

        assert outcome.counts == Count.objects.count() - rows
        assert [board.sitting.entrant_name for board, _ in outcome.overruled] == [
            name
            for name, line in notes.lines.items()
            if line and (line[-1][1], notes.voided) != (self.chosen[name], self.voided)
        ]
        again = held_files.upload(self.exam, file, "c.json", actor=self.actor)
        assert (again.counts, again.other_changes) == (0, 0)

    def _choose(self, fork, notes, dice):
        name = fork.sitting.entrant_name
        assert fork.published[-1].desk_id not in [count.id for count in fork.offered]
        self.met["asked with a void" if fork.voids.new else "asked"] += 1
        if fork.offered and dice // 2 % 2:
            self.chosen[name] = notes.lines[name][-1][1]
            self.took_the_file[name] += 1
            return "file"
        return str(self._figure(name))

    def check(self):
        assert {one.number for one in self.exam.voided_items.all()} == self.voided
        logged = LogEntry.objects.filter(action=Action.CORRECTED_COUNT)
        told = []
        for sitting in self.exam.sittings.prefetch_related("counts"):
            name, rows = sitting.entrant_name, list(sitting.counts.all())
            wanted = [(self._figure(name), ITEMS - len(self.voided))] if name in self.chosen else []
            assert [(row.correct, row.items) for row in rows[-1:]] == wanted
            assert sum("chose it" in row.reason for row in rows) == self.took_the_file[name]
            for before, row in pairwise(rows):
                self._check_reason(name, before, row)
                figures = f"{before.correct}/{before.items} → {row.correct}/{row.items}"
                told.append(f"{name} (answers, vision): {figures} · {row.reason}")
        assert sorted(one.subject.partition(" · ")[2] for one in logged) == sorted(told)

    def _check_reason(self, name, before, row):
        said, _, quoted = row.reason.partition(" The desk's last correction: ")
        voided = [row.voided_item] if row.voided_item else []
        if "voided" in said:
            voided = [int(digit) for digit in said if digit.isdigit()]
        assert before.items - row.items == len(voided)
        if row.voided_item:
            assert said == f"Fault {row.voided_item}."
        if "chose it" in said:
            assert not quoted or "miscount" in quoted or self.reasons[quoted][0] == name
        elif voided:
            assert before.correct - row.correct == lost(name, voided)
        elif "miscount" in said:
            assert row.markings >= 2
        else:
            assert self.reasons[said] == (name, before.correct, row.correct, row.items)


DEEDS = [
    *["count"] * 6,
    *["publish"] * 5,
    *["type_in"] * 3,
    *["void", "void", "void_on_site", "back_up", "restore", "export", "upload_any", "upload_any"],
]


@pytest.mark.slow
def test_the_board_ends_at_what_the_operator_last_chose_and_gives_true_reasons(exam, tmp_path):
    bench = desks.desk_for(exam, tmp_path / "desk", *NAMES)
    blank, met = desks.back_up(bench), Counter()

    # A seed has no simpler neighbour, so there is nothing to shrink.
    @settings(max_examples=30, phases=[Phase.generate])
    @given(st.randoms(use_true_random=True))
    def holds(random):
        with transaction.atomic():
            operator = Operator(exam, bench, blank, tmp_path, met)
            for _ in range(24):
                deed, desk = random.choice(DEEDS), int(random.random() < 0.3)
                name, dice = random.choice(NAMES), random.randrange(12)
                note(f"{deed}: desk {desk}, sheet {name}, dice {dice}")
                with desks.clock(random.choice([-500, 0, 500])):
                    getattr(operator, deed)(desk, name, dice)
                operator.check()
            transaction.set_rollback(True)

    holds()

    assert met.keys() == {"continued", "asked", "asked with a void", "refused"}, met
