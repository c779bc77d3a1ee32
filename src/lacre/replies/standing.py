"""The answer that stands once each of a reply's statements has been weighed against the last."""

import re
from dataclasses import dataclass, replace

from lacre.answers.forms import Form, Kind
from lacre.replies import cues, revisions, surroundings, values
from lacre.replies.passages import Passage, as_words, undecorated
from lacre.replies.prose import LONGEST_SENTENCE
from lacre.replies.revisions import Link
from lacre.replies.statements import Mark, Statement, statements

# Each statement that is weighed may cost the grammar some work. The boxes of a list cost none.
_MOST_WEIGHED = 8
_MOST_PIECES = 120

_NAMED = re.compile(
    r"(?<![\w^+*/-])(\\?[^\W\d]{1,12}(?:_\{?\w{1,8}\}?|\d)?(?:\(\w\))?)[$ ]{0,2}"
    r"(=|[<>≤≥∈]|\\(?:[lg]eq?|in)\b)(?:[$ ]|\\\(){0,3}\Z"
)
_SUMS = re.compile(r"\d\)? ?(?:[-+*/×x]|\\times|\\cdot) ?\(?\\?\$?\d[^=]*=")
_DESCRIBES = re.compile(rf"(?!{surroundings.ROUGHLY})[^\W\d]{{2}}(?![^*]*\*\*)")
_OPTION_LABEL = re.compile(r"\A\\(?:text|math)\w*\{ ?\([A-E]\)[ \\]*\}(?:\\[ ,;]|[ ~])*(?=\S)")
_IS_UNREAL = cues.phrases(r"\b(?:if|si)\b.*\b(?:were|had|instead|would|fuera|hubiera|sería)\b")
_GROUPED = re.compile(r"\A\{([^{},;]+)\}\Z")
_LISTED_BELOW = re.compile(r"[^\S\n]*\n[^\S\n]*([^\n]+)")
_BULLET = re.compile(r"\A(?:[-*•]|\(?[a-z\d]\)|\d\.) +")


@dataclass(frozen=True)
class Standing:
    pieces: tuple[str, ...]
    mark: Mark
    start: int
    end: int
    names: tuple[str, ...] = ("",)
    """What stands before each piece's box, as "x =" does."""
    joint: str = "; "
    is_picked: bool = False
    is_prose: bool = False
    is_torn: bool = False
    """It has a rival, or is only a piece of an answer."""

    @property
    def text(self) -> str:
        """Names are kept where they tell the pieces apart, since order then may not."""
        is_named = all(self.names) and len(set(self.names)) == len(self.pieces) > 1
        named = (f"{name} {piece}" for name, piece in zip(self.names, self.pieces, strict=True))
        return self.joint.join(named if is_named else self.pieces)


def standing_answer(passage: Passage, form: Form) -> Standing | None:
    found = _without_a_last_echo(statements(passage), passage.text)
    is_a_list = form.kind in values.SEVERAL and all(it.mark == Mark.BOX for it in found[-9:])
    weighed = found[-(_MOST_PIECES if is_a_list else _MOST_WEIGHED) :]
    standing = None
    for at, statement in enumerate(weighed):
        if statement.mark != Mark.BOX and len(weighed) - at > _MOST_WEIGHED:
            continue
        new = _read(statement, passage, form)
        before = passage.text[passage.sentence_start(new.start) : new.start][-LONGEST_SENTENCE:]
        is_first = not standing or standing.end < new.start - len(before)
        if is_first and new.mark == Mark.BOX and revisions.follows_a_rival(new.text, before, form):
            new = replace(new, is_torn=True)
        if revisions.is_denied(before):
            if standing and new.text == standing.text:
                standing = replace(standing, is_torn=True)
        else:
            standing = _weighed(standing, new, passage, form) if standing else new
    return standing


def _without_a_last_echo(found: list[Statement], text: str) -> list[Statement]:
    """A model stuck in a loop is cut off anywhere, even inside the answer that it repeats."""
    if len(found) > 2 and found[-1].end >= len(text.rstrip()):
        first, second, last = (it.said for it in found[-3:])
        if first == second != last and second.startswith(last):
            return found[:-1]
    return found


def _read(statement: Statement, passage: Passage, form: Form) -> Standing:
    said = statement.said
    read = Standing((said,), statement.mark, statement.start, statement.end)
    if statement.is_cut_off:
        return replace(read, is_torn=True)
    if statement.mark == Mark.BOX:
        return _read_box(read, passage, form)
    if statement.mark == Mark.FIELD:
        return _read_field(read, form)
    is_below = "\n" in passage.text[statement.start : statement.end - len(said)]
    said = _BULLET.sub("", said) if is_below else said
    value = values.value_in(said, form)
    end = statement.end - len(said) + value.end
    read = replace(read, pieces=(value.text,), end=end, is_picked=value.is_picked)
    if _is_compound(value.text, form):
        return replace(read, is_torn=True)
    # "The answer is the number of divisors of 12" describes the answer, and does not give it.
    is_described = read.mark == Mark.SENTENCE and value.is_picked and _DESCRIBES.match(said)
    if value.is_prose or is_described or _opens_the_working(read, said, passage):
        return replace(read, pieces=(undecorated(said),), is_prose=True)
    rest = said[value.end :][:LONGEST_SENTENCE]
    if revisions.leads_elsewhere(value.text, rest, form) or surroundings.is_glossed(rest):
        return replace(read, is_torn=True)
    return _with_lines_below(read, passage, form) if is_below else read


def _is_compound(text: str, form: Form) -> bool:
    """Two numbers make one quantity in "6 feet 2 inches", but no plain number."""
    first = re.match(r"\d+(?= )", text) if form.kind == Kind.NUMBER else None
    return first is not None and surroundings.has_a_next_part(text[first.end() :])


def _read_box(box: Standing, passage: Passage, form: Form) -> Standing:
    before = passage.text[max(0, box.start - 40) : box.start]
    after = passage.text[box.end : box.end + LONGEST_SENTENCE]
    content, end = _GROUPED.sub(r"\1", _OPTION_LABEL.sub("", box.text)), box.end
    inner = statements(Passage(content)) if re.search(cues.ANSWER, content, re.I) else []
    if inner and inner[-1].mark != Mark.BOX:
        content = undecorated(inner[-1].said)
    content = values.value_among_typeset_words(content, form) or content
    if unit := values.unit_after(content, after, form):
        content, end = f"{content} {unit}", end + (after.find(unit) + len(unit)) * (unit in after)
    named = _NAMED.search(before)
    name = f"{named[1]} {named[2]}" if named and not re.search(r"[=<>]", content) else ""
    if name and form.kind == (Kind.EQUATION if name.endswith("=") else Kind.INTERVAL):
        content, name, before = f"{name} {content}", "", ""
    if form.kind == Kind.SET:
        name = re.sub(r"_\{?\w+\}?|\d", "", name)  # x_1 and x_2 are values of one unknown
    is_a_piece = surroundings.is_a_piece(before, "" if unit else after)
    return replace(box, pieces=(content,), names=(name,), end=end, is_torn=is_a_piece)


def _read_field(field: Standing, form: Form) -> Standing:
    """Some models put their whole solution inside the tag."""
    inside = Passage(field.text)
    if not any(it.mark == Mark.FIELD for it in statements(inside)) and (
        inner := standing_answer(inside, form)
    ):
        rest = inside.text[inner.end : inside.sentence_end(inner.end)][:LONGEST_SENTENCE]
        is_torn = inner.is_torn or revisions.offers_a_rival(inner.text, rest, form)
        return replace(inner, mark=Mark.FIELD, start=field.start, end=field.end, is_torn=is_torn)
    said = field.text[: 10 * LONGEST_SENTENCE]
    value = values.value_in(said, form)
    is_torn = revisions.offers_a_rival(value.text, said[value.end :][:LONGEST_SENTENCE], form)
    is_torn = is_torn or _is_compound(value.text, form)
    return replace(field, pieces=(value.text,), is_prose=value.is_prose, is_torn=is_torn)


def _opens_the_working(read: Standing, said: str, passage: Passage) -> bool:
    """After a prompt's "Question:", a model may write "Answer:" and only then start to think."""
    cue = passage.text[read.start : read.end]
    if read.mark != Mark.LABEL or re.match(r"(?i)[^:\n]*(?:final|\bis\b|\bes\b)", cue):
        return False
    is_a_step = (read.is_picked and "**" not in said) or _SUMS.search(said)
    later = passage.text[passage.sentence_end(read.end) :][:LONGEST_SENTENCE]
    return bool(is_a_step and re.search(r"\d", later))


def _with_lines_below(first: Standing, passage: Passage, form: Form) -> Standing:
    """Under a heading, values on consecutive lines are the pieces of one answer."""
    pieces, end = list(first.pieces), first.end
    while len(pieces) < _MOST_WEIGHED * 2 and (line := _LISTED_BELOW.match(passage.text, end)):
        piece = undecorated(_BULLET.sub("", line[1]))
        if not re.search(r"\d", piece) or re.search(r"(?<!\\)\b[^\W\d]{3,} [^\W\d]{2}", piece):
            break
        pieces, end = [*pieces, piece], line.end()
    is_torn = len(pieces) > 1 and form.kind not in values.SEVERAL
    return replace(first, pieces=tuple(pieces), names=("",) * len(pieces), end=end, is_torn=is_torn)


def _weighed(old: Standing, new: Standing, passage: Passage, form: Form) -> Standing:
    if old.is_prose and not old.is_torn:
        return new
    between = passage.text[old.end : new.start]
    own = passage.text[max(old.end, passage.sentence_start(new.start)) : new.start]
    link = revisions.link(between[-10 * LONGEST_SENTENCE :], own[-LONGEST_SENTENCE:])
    if new.is_prose:
        return _after_prose(old, new, link)
    if old.mark == new.mark == Mark.BOX and (joined := _joined(old, new, link, form)):
        return joined
    if link == Link.CORRECTS:
        return new
    if old.mark == Mark.BOX and new.mark != Mark.BOX and not old.is_torn:
        return _after_a_box(old, new, link, passage, form)
    is_beside = link == Link.AND and old.mark == new.mark == Mark.BOX and len(old.pieces) == 1
    if is_beside or link in (Link.OR, Link.RIVALS):
        is_same = _says_the_same(old, new, form)
        return replace(old, end=new.end, is_torn=old.is_torn or new.is_torn or not is_same)
    if re.search(surroundings.ROUGHLY, own) and values.is_rounding(new.text, old.text):
        return replace(old, end=new.end)
    is_a_check = "=" in own and revisions.CHECKS.search(own) and new.mark == Mark.BOX
    is_a_remark = new.mark == Mark.SENTENCE and old.mark != Mark.SENTENCE
    return old if is_a_check or (is_a_remark and not values.is_read(new.text, form)) else new


def _joined(old: Standing, new: Standing, link: Link, form: Form) -> Standing | None:
    """Boxes as the parts or members of one answer, if the form has any."""
    joining = {
        Kind.SET: (Link.OR, Link.AND, Link.MAY_ADD),
        Kind.TUPLE: (Link.OR, Link.AND, Link.MAY_ADD),
        Kind.MATRIX: (Link.AND,),
        Kind.INTERVAL: (Link.OR,),
    }
    is_a_list = re.search(r"\A\\?\{|[,;]", re.sub(r"\([^()]*\)|\\[,;]", "", new.text))
    is_whole = is_a_list or (form.kind == Kind.TUPLE and new.text.startswith(("(", "\\left(")))
    if link not in joining.get(form.kind, ()) or (is_whole and values.is_read(new.text, form)):
        return None
    return replace(
        old,
        pieces=old.pieces + new.pieces,
        names=old.names + new.names,
        # An open key's bare list may be a set, so the "or" is left for the grammar to judge.
        joint=" or " if link == Link.OR and form.kind != Kind.SET else old.joint,
        end=new.end,
        is_torn=old.is_torn or new.is_torn,
    )


def _after_prose(old: Standing, new: Standing, link: Link) -> Standing:
    """Words with no one value leave the answer as it stands, unless they may give another."""
    if revisions.mentions(new.text, old.text):
        return old
    has_values = re.search(r"\d", new.text) and (new.mark != Mark.SENTENCE or link == Link.CORRECTS)
    declines = cues.NO_CHOICE.match(new.text) or cues.REFUSAL.search(new.text)
    is_withdrawn = declines and (new.mark != Mark.SENTENCE or link == Link.CORRECTS)
    return replace(old, is_torn=True) if has_values or is_withdrawn else old


def _after_a_box(
    box: Standing, new: Standing, link: Link, passage: Passage, form: Form
) -> Standing:
    """Words after a box mostly repeat it, round it or check it. Only a plain cue replaces it."""
    start = passage.sentence_start(new.start)
    sentence = as_words(passage.text[start : passage.sentence_end(new.start)][-LONGEST_SENTENCE:])
    if _says_the_same(box, new, form):
        return replace(box, end=new.end, is_torn=new.is_torn)
    is_a_check = "=" in new.text and revisions.mentions(new.text.rpartition("=")[0], box.text)
    if (is_a_check and revisions.CHECKS.search(sentence)) or _IS_UNREAL.search(sentence):
        return box
    is_a_remark = form.kind == Kind.TEXT or not values.is_read(new.text, form)
    if new.mark == Mark.SENTENCE and is_a_remark:
        return box
    if new.is_picked and revisions.mentions(sentence, box.text):
        return box
    is_plain = new.mark != Mark.SENTENCE or cues.CONCLUSION.search(sentence)
    is_unclear = is_a_check or new.is_picked or link in (Link.OR, Link.RIVALS) or not is_plain
    return replace(box, is_torn=True) if is_unclear else new


def _says_the_same(old: Standing, new: Standing, form: Form) -> bool:
    return values.are_alike(old.text, new.text, form) or values.is_rounding(new.text, old.text)
