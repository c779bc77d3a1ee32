"""The operator's page for generating the practice sets."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from lacre.pages.translation import _, current_language
from lacre.site.exams.forms import PracticeSetsForm
from lacre.site.exams.practice_sets import RECIPES, generate_practice_sets, missing_sets
from lacre.site.models import User
from lacre.site.web.responses import for_operators, form_page, posted
from lacre.terms import Language


@for_operators
def generate(request: HttpRequest, actor: User) -> HttpResponse:
    def act(form: PracticeSetsForm) -> HttpResponse:
        generate_practice_sets(actor=actor, language=Language(form.cleaned_data["language"]))
        messages.success(request, _("The three practice sets are open."))
        return redirect("operator")

    form = PracticeSetsForm(*posted(request), initial={"language": current_language()})
    template = "exams/practice_sets.html"
    return form_page(request, template, form, act, recipes=RECIPES, missing=missing_sets())
