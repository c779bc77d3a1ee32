from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("site", "0002_online_sitting")]

    operations = [
        migrations.CreateModel(
            "Sighting",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("content_hash", models.CharField(max_length=64)),
                ("wording", models.JSONField()),
                ("plates", models.BinaryField()),
                ("option_plates", models.BinaryField()),
                ("identity", models.CharField(max_length=64, null=True)),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "+")),
            ],
        )
    ]
