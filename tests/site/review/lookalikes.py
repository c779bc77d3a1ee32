"""Generated items and disguised copies of them.

`python -m tests.site.review.lookalikes ITEMS SEED` prints near-duplicate finding's error rates.
"""

import io
import sys
import time
from collections import Counter
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from lacre.matrices import draw_plate, generate_test
from lacre.site.review.picture_likeness import PictureIndex, pack, thumbnails_of
from lacre.site.review.text_likeness import TextIndex, wording_of


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def reencoded(plate, rng):
    return saved(Image.open(io.BytesIO(plate)).convert("RGB"), "JPEG", quality=rng.randint(40, 85))


def resized(plate, rng):
    image, scale = Image.open(io.BytesIO(plate)).convert("RGB"), rng.uniform(0.4, 1.4)
    return saved(image.resize([round(side * scale) for side in image.size]), compress_level=1)


def cropped(plate, rng):
    """By up to 5% on each side."""
    image = Image.open(io.BytesIO(plate))
    left, top, right, bottom = (round(side * rng.uniform(0, 0.05)) for side in image.size * 2)
    return saved(image.crop((left, top, image.width - right, image.height - bottom)))


def all_three(plate, rng):
    return reencoded(resized(cropped(plate, rng), rng), rng)


DISGUISES = [reencoded, resized, cropped, all_three]


def shuffled(matrix, rng):
    options = tuple(rng.sample(matrix.options, len(matrix.options)))
    return matrix.model_copy(update={"options": options})


def painting(rng):
    """Colour from edge to edge, as in a photograph."""
    noise = np.frombuffer(rng.randbytes(6 * 8 * 3), np.uint8).reshape(6, 8, 3)
    image = Image.fromarray(noise).resize((480, 360), Image.Resampling.BICUBIC)
    for _ in range(12):
        x, y = rng.randrange(440), rng.randrange(320)
        box = (x, y, x + rng.randint(15, 120), y + rng.randint(15, 120))
        ImageDraw.Draw(image).ellipse(box, tuple(rng.randbytes(3)))
    return saved(image, "JPEG", quality=92)


INSTRUCTIONS = [
    "Which word is the odd one out?",
    "Study the passage closely, ignore outside knowledge, and decide what logically follows.",
    "Lee con atención el enunciado y elige la única opción correcta.",
    "",
]
_SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstvz" for vowel in "aeiou"]
_VOCABULARY = ["".join(Random(seed).choices(_SYLLABLES, k=4)) for seed in range(4000)]
_ZIPF = np.cumsum(1 / np.arange(10, 4010)).tolist()


def made_up_words(rng, count):
    return rng.choices(_VOCABULARY, cum_weights=_ZIPF, k=count)


def passage(rng):
    """A stock instruction, sentences of made-up words, and options: words, numbers or stock."""
    sentences = [made_up_words(rng, rng.randint(4, 8)) for _ in range(rng.randint(1, 3))]
    options = rng.choice(
        [
            made_up_words(rng, 5),
            [str(number) for number in rng.sample(range(1, 12), 4)],
            ["Certainly", "Probably", "Unlikely", "Impossible"],
        ]
    )
    return rng.choice(INSTRUCTIONS), sentences, options


def reworded(problem, rng, share):
    """Another instruction, everything reordered, and a share of the question's words replaced."""
    _, sentences, options = problem
    changed = [
        [made_up_words(rng, 1)[0] if rng.random() < share else word for word in sentence]
        for sentence in sentences
    ]
    mixed = [rng.sample(sentence, len(sentence)) for sentence in reversed(changed)]
    return rng.choice(INSTRUCTIONS), mixed, rng.sample(options, len(options))


def _wording(problem):
    instruction, sentences, options = problem
    text = " ".join([instruction, *(" ".join(sentence) + "." for sentence in sentences)])
    return wording_of(text, options, has_pictures=False)


def text_errors(count, rng):
    """{case: (errors, trials)}, against `count` benchmark items."""
    kept = [passage(rng) for _ in range(count)]
    index = TextIndex(dict(enumerate(map(_wording, kept))))
    errors = {
        f"missed, {share:.0%} reworded": sum(
            number not in index.matches(_wording(reworded(problem, rng, share)))
            for number, problem in enumerate(kept)
        )
        for share in (0, 0.2, 0.4)
    }
    errors["wrongly flagged"] = sum(bool(index.matches(_wording(passage(rng)))) for _ in kept)
    return {case: (wrong, count) for case, wrong in errors.items()}


def picture_errors(kept, others, rng, *, copies, more=()):
    """`more` holds further copies, as (case, the original's number, plate)."""
    signatures = [thumbnails_of(plate, with_block=True) for plate in kept]
    index = PictureIndex(enumerate(signatures, 1))

    def found(plate):
        pictures = thumbnails_of(plate, with_block=True)
        return {owner - 1 for one in pictures for owner in index.owners_of(one, above=0)}

    disguised = [
        (disguise.__name__, number, disguise(kept[number], rng))
        for disguise in DISGUISES
        for number in rng.sample(range(len(kept)), copies)
    ]
    errors, trials = Counter(), Counter()
    for case, number, plate in [*disguised, *more]:
        errors[f"missed, {case}"] += number not in found(plate)
        trials[f"missed, {case}"] += 1
    report = {case: (errors[case], trials[case]) for case in trials}
    report["wrongly flagged"] = sum(bool(found(plate)) for plate in others), len(others)
    return report, sum(len(pack(one)) for one in signatures) // len(kept)


def matrix_errors(count, rng, *, copies):
    matrices = [one.matrix for one in generate_test(rng, 2 * count)]  # no two have one grid
    rng.shuffle(matrices)
    plates = [draw_plate(matrix) for matrix in matrices]
    more = [("shuffled", n, draw_plate(shuffled(matrices[n], rng))) for n in range(copies)]
    return picture_errors(plates[:count], plates[count:], rng, copies=copies, more=more)


def painting_errors(count, rng, *, copies):
    plates = [painting(rng) for _ in range(2 * count)]
    return picture_errors(plates[:count], plates[count:], rng, copies=copies)


if __name__ == "__main__":
    count, seed = map(int, sys.argv[1:])
    started = time.process_time()
    print("text", text_errors(count, Random(seed)), flush=True)
    print("matrices", *matrix_errors(count, Random(seed), copies=min(count, 50)), flush=True)
    print("paintings", *painting_errors(min(count, 100), Random(seed), copies=min(count, 50)))
    print(f"{time.process_time() - started:.0f} s of CPU")
