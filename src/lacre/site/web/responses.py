"""What views have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, TypeVar, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache

from lacre.answers import forms
from lacre.errors import InputError
from lacre.pages.translation import explain
from lacre.pages.written import understood_html, unreadable_html
from lacre.site.intake.apart import apart
from lacre.site.models import Exam, Item, Role, User
from lacre.site.rules import require
from lacre.terms import Language

View = Callable[..., HttpResponseBase]
Form = TypeVar("Form", bound=BaseForm)


def for_roles(*roles: Role) -> Callable[[View], View]:
    """For anyone signed in with one of these roles, or with any if none is named.

    The view also gets `actor`, and `exam` where its address has an `exam_id`.
    """

    def guard(view: View) -> View:
        @never_cache
        @login_required
        @wraps(view)
        def checked(request: HttpRequest, **parts: Any) -> HttpResponseBase:
            if roles:
                require(request.user, *roles)
            if "exam_id" in parts:
                parts["exam"] = get_object_or_404(Exam, pk=parts.pop("exam_id"))
            return view(request, actor=cast(User, request.user), **parts)

        return checked

    return guard


for_operators = for_roles(Role.OPERATOR)
for_authors = for_roles(Role.AUTHOR, Role.OPERATOR)


def plate_response(item: Item, number: int) -> HttpResponse:
    """The caller has checked who may see it."""
    plate = get_object_or_404(item.plates, number=number)
    return HttpResponse(bytes(plate.data), plate.media_type, headers={"Cache-Control": "no-store"})


def reading_response(
    request: HttpRequest, form: forms.Form | None, language: Language | None
) -> HttpResponse:
    """How the posted `text` is understood. It is neither kept nor compared with anything."""
    if form is None:
        raise Http404
    return read_apart(partial(understood_html, request.POST.get("text", ""), form, language))


def read_apart(draw: Callable[[], str]) -> HttpResponse:
    """The HTML that written.js shows under a field, or why there is none."""
    try:
        return HttpResponse(apart(draw))
    except InputError as error:
        return HttpResponse(unreadable_html(error))


def posted(request: HttpRequest) -> tuple[Any, Any]:
    """The arguments that bind a form, on a POST."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def form_page(
    request: HttpRequest,
    template: str,
    form: Form,
    act: Callable[[Form], HttpResponse],
    **context: object,
) -> HttpResponse:
    """Run `act` on a valid form. Otherwise draw the form, with what was typed and what is wrong."""
    if form.is_valid():
        try:
            return act(form)
        except InputError as error:
            form.add_error(None, explain(error))
    return render(request, template, {"form": form, **context}, status=400 if form.errors else 200)


@contextmanager
def reporting(request: HttpRequest, success: str = "") -> Iterator[None]:
    """For an action with no form to draw again: the next page says how it went."""
    try:
        yield
    except InputError as error:
        messages.error(request, explain(error))
    else:
        messages.success(request, success)


def download(content: bytes | str, media_type: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or ""
    return HttpResponse(content, media_type, headers={"Content-Disposition": disposition})


def file_name(exam: Exam, suffix: str) -> str:
    return f"{slugify(exam.title)[:60] or exam.pk}{suffix}"
