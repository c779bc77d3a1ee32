"""Error pages. None of them repeats anything from the request."""

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from lacre.pages.translation import _


def problem(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    return render(request, "problem.html", {"title": title, "advice": advice}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 400, _("That request was not understood"), _("Nothing was changed."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, _("Not for this account"), _("Your roles do not allow that."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("Go back, reload the page and try again. The site needs cookies for this.")
    return problem(request, 403, _("That form has expired"), advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, _("There is no such page"), _("Check the address."))


def only_for_a_form(request: HttpRequest) -> HttpResponse:
    advice = _("It is where a form is sent. Nothing was changed: go back to the form's page.")
    return problem(request, 405, _("This address has no page"), advice)


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    advice = _("The limit is {limit} MB. Nothing was changed.", limit=limit // 2**20)
    return problem(request, 413, _("That upload is too large"), advice)


def locked_out(request: HttpRequest, *_details: object) -> HttpResponse:
    return problem(request, 429, _("Too many wrong passwords"), _("Try again in fifteen minutes."))


def server_error(request: HttpRequest) -> HttpResponse:
    title, advice = _("Something went wrong"), _("Nothing was changed.")
    try:
        return problem(request, 500, title, advice)
    except Error:  # the page names who is signed in, which takes the database
        return HttpResponse(f"{title}. {advice}", "text/plain; charset=utf-8", status=500)
