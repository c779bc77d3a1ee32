"""Small made-up open sets."""

import ast
import json

from tests.booklets import make_plate

COLOURS = ["red", "green", "blue", "black"]


def row(name, answer="A", options=COLOURS, **columns):
    question = f"Which colour is {name} in <image 1>?"
    fields = {"question": question, "options": repr(options), "image_1": "1.png", **columns}
    return {"id": name, "answer": answer, **fields}


def write_set(folder, rows):
    for number in range(1, 6):
        (folder / f"{number}.png").write_bytes(make_plate(f"picture {number}").data)
    file = folder / "set.jsonl"
    file.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return file


def read_set(file):
    rows = map(json.loads, file.read_text().splitlines())
    return {one["id"]: {**one, "options": ast.literal_eval(one["options"])} for one in rows}


def key_text(one):
    return one["options"][ord(one["answer"]) - ord("A")]


def at(server, name):
    return f"openai-compatible/{name}@{server.url}"
