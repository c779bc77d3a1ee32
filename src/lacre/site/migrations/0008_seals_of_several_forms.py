"""No table changes. A Lacre that lacks this migration refuses the database, as it must: it would
take a written answer's longer envelope for a secret, and mark every practice answer wrong."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("site", "0007_players")]
