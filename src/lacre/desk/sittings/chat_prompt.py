"""The one message that asks a chat product for a batch of items, in the test's language."""

from collections.abc import Mapping

from lacre.drawing.instructions import what_to_write
from lacre.items.item import Item
from lacre.runner.prompts import lay_out, name_labels
from lacre.terms import Language, Mode

ITEM = {Language.ENGLISH: "Item {number}", Language.SPANISH: "Ítem {number}"}

_WORDING: dict[Language, dict[str, str]] = {
    Language.ENGLISH: {
        "one": "Solve item {first}.",
        "many": "Solve items {first} to {last}.",
        "plates": "Each attached page is headed with its item's number; use those numbers.",
        "same": "Exactly one option of each item is right: {labels}.",
        "mixed": "Exactly one option of each item is right.",
        "written": "Where an item has no options, put its answer inside \\boxed{{}} in place of "
        "a label, with no thousands separators.",
        "alone": "Do not search the web or use any tool.",
        Mode.ANSWERS: "Give no explanation. Write one line per item: its number, a full stop, a "
        "space and the label of your choice.",
        Mode.REASONING: 'For each item write "Item" and its number, then your reasoning, then a '
        'line of its own that has "Answer:" and the label of your choice.',
    },
    Language.SPANISH: {
        "one": "Resuelve el ítem {first}.",
        "many": "Resuelve los ítems del {first} al {last}.",
        "plates": "Cada página adjunta lleva arriba el número de su ítem; usa esos números.",
        "same": "En cada ítem solo una opción es correcta: {labels}.",
        "mixed": "En cada ítem solo una opción es correcta.",
        "written": "Si un ítem no tiene opciones, pon su respuesta dentro de \\boxed{{}} en lugar "
        "de una etiqueta, con punto decimal y sin separadores de miles.",
        "alone": "No busques en internet ni uses herramientas.",
        Mode.ANSWERS: "No des explicaciones. Escribe una línea por ítem: su número, un punto, un "
        "espacio y la etiqueta de la opción que elijas.",
        Mode.REASONING: "Para cada ítem escribe «Ítem» y su número, luego tu razonamiento y luego "
        "una línea aparte que tenga «Respuesta:» y la etiqueta de la opción que elijas.",
    },
}


def chat_prompt(items: Mapping[int, Item], language: Language, mode: Mode) -> str:
    """The instructions, then whatever text the items have. Their plates go in an attachment."""
    labels, *others = {item.option_labels() for item in items.values()}
    forms = {number: item.form for number, item in items.items() if item.form}
    parts = {number: lay_out(item) for number, item in items.items()}
    has_plates = any(not isinstance(part, str) for own in parts.values() for part in own)
    sentences = [
        "one" if len(items) == 1 else "many",
        *(["plates"] if has_plates else []),
        *([] if forms else ["mixed" if others else "same"]),
        "alone",
        mode,
        *(["written"] if forms else []),
    ]
    instructions = " ".join(_WORDING[language][name] for name in sentences).format(
        first=min(items), last=max(items), labels=labels and name_labels(labels, language)
    )
    for number, form in forms.items():
        parts[number].append(what_to_write(form, language))
    texts = [
        "\n".join([ITEM[language].format(number=number), *lines])
        for number, own in parts.items()
        if (lines := [part for part in own if isinstance(part, str)])
    ]
    return "\n\n".join([instructions, *texts])
