from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_migrate, pre_migrate

from lacre.site import triggers
from lacre.site.accounts import confirmation


class SiteConfig(AppConfig):
    name = "lacre.site"
    label = "site"

    def ready(self) -> None:
        # SQLite alters a table by rebuilding it, which triggers would either block or not survive.
        pre_migrate.connect(triggers.drop, sender=self)
        post_migrate.connect(triggers.install, sender=self)
        user_logged_in.connect(confirmation.note)
