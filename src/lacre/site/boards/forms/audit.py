"""The audit page's controls."""

from typing import Any

from django import forms

from lacre.audit.assumptions import Assumptions, parse_items, parse_weights
from lacre.audit.sources.read import read_families
from lacre.audit.sources.shapes import Reading
from lacre.errors import InputError
from lacre.pages.translation import N_, _
from lacre.tables.source import Source

MAX_UPLOAD_BYTES = 2 * 2**20
MAX_FILES = 50


def _slider(label: str, most: int, step: float) -> forms.FloatField:
    # The slider covers the usual range; the form takes any percentage.
    widget = forms.NumberInput({"step": "any", "data-most": most, "data-step": step})
    return forms.FloatField(label=label, min_value=0, max_value=100, required=False, widget=widget)


def _text(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=20_000)


class SlidersForm(forms.Form):
    exposure = _slider(N_("Items seen in training, %"), 20, 0.1)
    flawed = _slider(N_("Flawed items, %"), 20, 0.1)
    shift = _slider(N_("Shift in the weights, ±%"), 100, 1)
    ceiling = _slider(N_("Ceiling"), 100, 0.5)

    def assumptions(self, **others: Any) -> Assumptions:
        moved = {name: self.cleaned_data[name] for name in SlidersForm.base_fields}
        return Assumptions(**{name: n for name, n in moved.items() if n is not None}, **others)


class AuditForm(SlidersForm):
    """The reading options carry their flags' names, because the reader's messages name those."""

    table = forms.CharField(
        label=N_("Type or paste a table"),
        help_text=N_(
            "A row per model, or per model and item. CSV, Markdown, or cells from a spreadsheet."
        ),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "spellcheck": "false", "wrap": "off"}),
    )
    items = _text(N_("Number of items"), N_("In all, or per family as 40,25,60."))
    weights = _text(N_("Weights"), N_("Equal if left empty. Or a number per family, as 3,2,1."))
    families = _text("--families", N_("JSON that groups columns into families."))
    columns = _text("--columns", N_("Use only these, separated by commas."))
    ignore = _text("--ignore", N_("Columns to leave out, separated by commas."))
    exclude = _text("--exclude", N_("Models to leave out, separated by commas."))
    model_column = _text("--model-column")
    item_column = _text("--item-column")
    family_column = _text("--family-column")
    cluster_column = _text("--cluster-column")
    metric = _text("--metric")
    sheet = _text("--sheet")
    scale = forms.TypedChoiceField(
        label="--scale",
        choices=[("", "–"), (1, "0–1"), (100, "0–100")],
        coerce=int,
        empty_value=None,
        required=False,
    )
    decimal = forms.ChoiceField(
        label="--decimal", choices=[("", "–"), (".", "0.5"), (",", "0,5")], required=False
    )

    def sources(self) -> list[Source]:
        """Uploaded files if there are any, or else the text."""
        uploads = self.files.getlist("files")
        if len(uploads) > MAX_FILES:
            raise InputError("Choose at most {most} files.", most=MAX_FILES)
        typed = [Source(_("The table"), self.cleaned_data["table"].encode())]
        return [Source(file.name or "", file.read()) for file in uploads] or typed

    def assumptions(self, **others: Any) -> Assumptions:
        items, weights = self.cleaned_data["items"], self.cleaned_data["weights"]
        return super().assumptions(
            items=parse_items(items) if items else None,
            weights=parse_weights(weights) if weights else None,
        )

    def reading(self) -> Reading:
        typed = self.cleaned_data

        def listed(name: str) -> list[str]:
            return [entry.strip() for entry in typed[name].split(",") if entry.strip()]

        named = [name for name in self.fields if name.endswith("_column")]
        families = typed["families"] and read_families(
            Source("--families", typed["families"].encode())
        )
        return Reading(
            families=families or None,
            columns=listed("columns") or None,
            ignore=listed("ignore"),
            exclude=listed("exclude"),
            **{
                name: typed[name] or None
                for name in [*named, "metric", "sheet", "scale", "decimal"]
            },
        )


def worked_example() -> dict[str, object]:
    """Made-up scores: a lead of four items that rests on the weight of one family."""
    header = [_("Model"), _("Logic"), _("Maths"), _("Code"), _("Vision")]
    rows = [
        [_("Model A"), "88.4", "79.2", "84.0", "70.8"],
        [_("Model B"), "80.4", "82.0", "85.6", "72.8"],
    ]
    table = "\n".join(",".join(row) for row in [header, *rows])
    return {
        "table": table,
        "items": "1000",
        "exposure": 1,
        "flawed": 0.2,
        "shift": 15,
        "ceiling": 100,
    }
