"""Give every item its order-free identity. Of items that repeat one, the oldest has it."""

from typing import Any

from django.db import migrations, models

from lacre.items.identity import identity
from lacre.site.stored_items import as_record


def fill(apps: Any, schema_editor: Any) -> None:
    items, oldest = apps.get_model("site", "Item").objects, dict[str, str]()
    for row in items.order_by("warranted_at").prefetch_related("plates").iterator(20):
        oldest.setdefault(identity(as_record(row), row.spec), row.pk)
    for digest, pk in oldest.items():
        items.filter(pk=pk).update(identity=digest)


class Migration(migrations.Migration):
    dependencies = [("site", "0003_sighting")]

    operations = [
        migrations.AddField("item", "identity", models.CharField(max_length=64, null=True)),
        migrations.AddConstraint(
            "item", models.UniqueConstraint(fields=["identity"], name="in_any_order_too")
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
