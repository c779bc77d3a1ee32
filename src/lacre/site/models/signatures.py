"""What is kept of an item in order to find its near-duplicates."""

from django.db import models

from lacre.site.models.accounts import User
from lacre.site.models.exams import Item


class Likeness(models.Model):
    """Made from one version's text and plates alone."""

    content_hash = models.CharField(max_length=64)
    wording = models.JSONField()
    plates = models.BinaryField()  # thumbnails
    option_plates = models.BinaryField()

    class Meta:
        abstract = True


class Signature(Likeness):
    """Of an item as it is, so a row can be deleted and made again.

    Ids only grow, which lets a practice item note how far its pictures have been compared.
    """

    item = models.OneToOneField(Item, models.CASCADE, related_name="signature")
    compared_up_to = models.BigIntegerField(default=0)  # the id of a benchmark item's signature
    same_pictures = models.JSONField(default=list)  # the ids, up to that one, that matched


class Sighting(Likeness):
    """What a person wrote or reviewed, kept once that item is deleted or rewritten."""

    identity = models.CharField(max_length=64, null=True)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
