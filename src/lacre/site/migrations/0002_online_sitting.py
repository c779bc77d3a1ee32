"""Names in the code alone: the database keeps its table, columns, indexes and constraints."""

from django.conf import settings
from django.db import migrations, models
from django.db.models import CASCADE, PROTECT, ForeignKey, OneToOneField, Q

_MODEL, _ON_THE_BOARD = "onlinesitting", "a_benchmark_is_sat_on_the_board"
_MANY = "online_sittings"


class Migration(migrations.Migration):
    dependencies = [("site", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveConstraint("turn", _ON_THE_BOARD),
                migrations.RemoveConstraint("savedanswer", "one_answer_each"),
                migrations.RenameModel("Turn", "OnlineSitting"),
                migrations.AlterModelTable(_MODEL, "site_turn"),
                migrations.RenameField(_MODEL, "sitting", "board_row"),
                migrations.RenameField("savedanswer", "turn", "sitting"),
                migrations.AlterField(_MODEL, "exam", ForeignKey("site.exam", PROTECT, _MANY)),
                migrations.AlterField(
                    _MODEL, "user", ForeignKey(settings.AUTH_USER_MODEL, PROTECT, _MANY, null=True)
                ),
                migrations.AlterField(
                    _MODEL,
                    "board_row",
                    OneToOneField(
                        "site.sitting",
                        PROTECT,
                        null=True,
                        related_name="online_sitting",
                        db_column="sitting_id",
                    ),
                ),
                migrations.AlterField(
                    "savedanswer",
                    "sitting",
                    ForeignKey("site.onlinesitting", CASCADE, "answers", db_column="turn_id"),
                ),
                migrations.AddConstraint(
                    _MODEL,
                    models.CheckConstraint(
                        condition=Q(pool="practice")
                        | Q(user__isnull=False, board_row__isnull=False),
                        name=_ON_THE_BOARD,
                    ),
                ),
                migrations.AddConstraint(
                    "savedanswer",
                    models.UniqueConstraint(fields=["sitting", "item"], name="one_answer_each"),
                ),
            ]
        )
    ]
