"""Two lists compared: in order, by their labels, or as sets."""

from collections.abc import Sequence

from lacre.answers.exact import lists
from lacre.answers.exact.chains import chain_of
from lacre.answers.exact.names import label_key, run_in_order
from lacre.answers.exact.open.judge import Judge
from lacre.answers.exact.open.shapes import LISTS, Shape, Sort


def lists_alike(judge: Judge, a: Shape, b: Shape) -> bool:
    a, b = _as_list(judge, a, b), _as_list(judge, b, a)
    sorts = {a.sort, b.sort}
    if not sorts <= set(LISTS):
        return judge.unlike(a, b)
    if a.labels and b.labels and (len(sorts) == 1 or Sort.SET not in sorts):
        return _records_alike(judge, a, b)
    is_record = _is_record(a) or _is_record(b)
    if Sort.SET in sorts or (Sort.TUPLE in sorts and any(map(_names_one_thing, (a, b)))):
        is_ordered = is_record or Sort.TUPLE in sorts  # "3 and 5" may mean (3, 5), or (5, 3)
        return _cover(judge, a.parts, b.parts) and (not is_ordered or judge.unsure())
    if len(a.parts) != len(b.parts):
        return judge.unlike(a, b)
    # A key with bare commas lists the solutions. So does n = 5, 6, 9.
    is_free = (judge.guides and ";" not in b.text) or any(map(_names_one_thing, (a, b)))
    if is_free and sorts == {Sort.LIST} and not is_record:
        return _paired(judge, a.parts, b.parts)
    return all(map(judge.alike, _in_their_order(a), _in_their_order(b)))


def _as_list(judge: Judge, shape: Shape, other: Shape) -> Shape:
    """Beside a list, `3,8` is one too. With a key, so is a lone value beside a set."""
    if shape.sort in LISTS:
        return shape
    parts = tuple(lists.cut(shape.text, ","))
    if parts[1:] or (judge.guides and other.sort == Sort.SET):
        return Shape(Sort.LIST, shape.text, parts)
    return shape


def _is_record(shape: Shape) -> bool:
    """`x = 2, y = 5` is one. `x_1 = 2, x_2 = 5` may be two roots, in its writer's order."""
    return len({label_key(label).partition("_")[0] for label in shape.labels}) > 1


def _names_one_thing(shape: Shape) -> bool:
    labels = [label_key(chain_of(part).label) for part in shape.parts]
    return bool(labels and labels[0]) and set(labels) <= {labels[0], ""}


def _records_alike(judge: Judge, a: Shape, b: Shape) -> bool:
    if len(a.parts) != len(b.parts):
        return False
    answer, key = (dict(zip(map(label_key, it.labels), it.parts, strict=True)) for it in (a, b))
    if answer.keys() != key.keys():
        return all(map(judge.alike, a.parts, b.parts))
    if all(judge.alike(answer[label], key[label]) for label in key):
        return True
    return not _is_record(b) and judge.guides and judge.unsure()


def _cover(judge: Judge, answers: Sequence[str], keys: Sequence[str]) -> bool:
    """Whether each member of either has its like in the other."""
    met: set[str] = set()
    for answer in dict.fromkeys(answers):
        found = _like(judge, answer, sorted(keys, key=met.__contains__))
        if found is None:
            return False
        met.add(found)
    return all(key in met or any(judge.alike(it, key) for it in answers) for key in keys)


def _paired(judge: Judge, answers: Sequence[str], keys: Sequence[str]) -> bool:
    """In any order, but each as often."""
    left = list(keys)
    for answer in answers:
        if (found := _like(judge, answer, left)) is None:
            return False
        left.remove(found)
    return True


def _like(judge: Judge, answer: str, keys: Sequence[str]) -> str | None:
    return next((key for key in sorted(keys, key=answer.__ne__) if judge.alike(answer, key)), None)


def _in_their_order(shape: Shape) -> Sequence[str]:
    """`y = 9, x = 4` is (4, 9)."""
    labelled = sorted(zip(map(label_key, shape.labels), shape.parts, strict=False))
    if labelled and run_in_order([label for label, _ in labelled]):
        return [part for _, part in labelled]
    return shape.parts
