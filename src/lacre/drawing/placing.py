"""Where a mentioned plate goes, on a page and in a vision image alike.

A mention inside a sentence stays there as a short name, and its plate follows the paragraph under
that name. A mention that stands alone, or after the last sentence, is simply the plate.
"""

from collections.abc import Collection, Sequence

from lacre.drawing.markup import Block, Break, Mention, Span, Spans, Text, paragraphs_in


def plate_name(number: int) -> str:
    return f"[img. {number}]"  # reads the same in English and Spanish


def named_plates(blocks: Sequence[Block], known: Collection[int]) -> set[int]:
    """The plates that a sentence speaks of, which therefore need a caption."""
    shown: set[int] = set()
    spoken = (it for spans in paragraphs_in(blocks) for it in place_plates(spans, known, shown)[0])
    return {span.number for span in spoken if isinstance(span, Mention)}


def place_plates(spans: Spans, known: Collection[int], shown: set[int]) -> tuple[Spans, list[int]]:
    """A paragraph's wording, and the plates to draw after it, which are added to `shown`."""
    sentence, plates = _sentence(spans, known), []
    for span in spans:
        if isinstance(span, Mention) and span.number in known:
            if span.number not in shown or not sentence:
                plates.append(span.number)
            shown.add(span.number)
    # A plate that is not drawn again is named instead, so that no mention vanishes.
    is_dropped = any(
        isinstance(it, Mention) and it.number not in plates for it in spans[len(sentence) :]
    )
    return (spans if is_dropped else sentence), plates


def _sentence(spans: Spans, known: Collection[int]) -> Spans:
    end = len(spans)
    while end and _only_places(spans[end - 1], known):
        end -= 1
    last = spans[end - 1] if end else None
    is_closed = isinstance(last, Text) and last.text.rstrip().endswith((".", "?", "!", ":"))
    return spans[:end] if last is None or is_closed or spans[end : end + 1] == (Break(),) else spans


def _only_places(span: Span, known: Collection[int]) -> bool:
    if isinstance(span, Mention):
        return span.number in known
    return isinstance(span, Break) or (isinstance(span, Text) and not span.text.strip())
