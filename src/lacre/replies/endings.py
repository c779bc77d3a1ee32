"""How all the answers of one reply end.

The prompt asks for the answer last, so any line under one is worth a look, whatever it says. But
some models explain under every answer, and an operator who must tick them all reads none. In such
a reply a line is doubted only for what it says.
"""

from lacre.answers.forms import Form
from lacre.notes import Note
from lacre.replies.blocks import Block
from lacre.replies.choice import Reading
from lacre.replies.loose_ends import lines_below, loose_end, more_than_a_parting, said_later
from lacre.replies.wording import Options


class Endings:
    def __init__(self) -> None:
        self._for_cause: dict[int, Note] = {}
        self._followed: dict[int, Note] = {}
        self._answered: set[int] = set()
        self._under_the_last = ""

    def take_answer(
        self, block: Block, reading: Reading, wanted: Options | Form, *, is_last: bool
    ) -> None:
        number, loose = block.heading.number, "\n".join(block.loose)
        self._answered.add(number)
        if doubt := loose_end(reading, loose, wanted):
            self._for_cause.setdefault(number, doubt)
        # What stands apart at the very end is no more about the last item than about any other.
        if doubt := lines_below(reading, "" if is_last else loose):
            self._followed.setdefault(number, doubt)
            if is_last:
                self._under_the_last = reading.after.partition("\n")[2]

    def take_return(self, block: Block, earlier: Reading, wanted: Options | Form) -> None:
        """A block that comes back to an item and gives no new answer."""
        if doubt := said_later("\n".join([block.text, *block.loose]), earlier, wanted):
            self._for_cause.setdefault(block.heading.number, doubt)

    def doubts(self) -> dict[int, Note]:
        return self._for_cause if self._is_a_habit else self._followed | self._for_cause

    def closing(self, blocks: list[Block]) -> str:
        """What follows the last answer, and so may be about any item."""
        if not blocks:
            return ""
        under = self._under_the_last if blocks[-1].heading.number in self.doubts() else ""
        return more_than_a_parting("\n".join([under, *blocks[-1].loose]))

    @property
    def _is_a_habit(self) -> bool:
        return len(self._followed) > max(1, len(self._answered) / 2)
