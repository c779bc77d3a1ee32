"""Items coming in by the file."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from lacre.pages.translation import _, explain
from lacre.site.authoring import item_import
from lacre.site.authoring.forms.importing import ImportForm
from lacre.site.authoring.importing.reading import FaultyRowsError
from lacre.site.authoring.importing.records import MOST_ROWS
from lacre.site.authoring.importing.template import template_csv
from lacre.site.models import User
from lacre.site.web.responses import download, for_authors, form_page, posted
from lacre.terms import Pool


@sensitive_post_parameters()
@for_authors
def import_items(request: HttpRequest, actor: User) -> HttpResponse:
    faults: dict[str, list[str]] = {}

    def act(form: ImportForm) -> HttpResponse:
        given = form.cleaned_data
        try:
            done = item_import.import_items(
                given["file"] + given["images"],
                pool=Pool(given["pool"]),
                warranted=given["warranted"],
                notation=given["notation"],
                actor=actor,
            )
        except FaultyRowsError as error:
            faults.update(error.faults)
            raise
        notes = list(map(explain, done.notes))
        return render(request, "authoring/imported.html", {"done": done, "notes": notes})

    form = ImportForm(*posted(request))
    return form_page(request, "authoring/import.html", form, act, faults=faults, most=MOST_ROWS)


@for_authors
@require_safe
def template(request: HttpRequest, actor: User) -> HttpResponse:
    return download(template_csv(), "text/csv; charset=utf-8", _("lacre-template.csv"))
