"""Hold a counts file until the operator has chosen, and remember what the board left out."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("site", "0004_item_identity")]

    operations = [
        migrations.CreateModel(
            "UnpublishedCount",
            [
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                (
                    "sitting",
                    models.ForeignKey("site.sitting", models.PROTECT, related_name="unpublished"),
                ),
                (
                    "same_as",
                    models.ForeignKey("site.count", models.PROTECT, null=True, related_name="+"),
                ),
            ],
        ),
        migrations.CreateModel(
            "HeldFile",
            [
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("exam", models.ForeignKey("site.exam", models.PROTECT, related_name="held_files")),
                ("name", models.TextField()),
                ("content", models.TextField()),
            ],
        ),
    ]
