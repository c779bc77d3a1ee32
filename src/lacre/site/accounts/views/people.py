"""The operator's pages about people: invitations, roles, ways back in, and seats."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from lacre.errors import InputError
from lacre.pages.translation import _
from lacre.site.accounts import links, members, passwords, seats, two_step
from lacre.site.accounts.forms.people import (
    ROLE_WORDING,
    TWO_STEP_RULES,
    InviteForm,
    LinkForm,
    PersonForm,
    RuleForm,
    SeatForm,
)
from lacre.site.accounts.views.sign_in import landing, recently_confirmed
from lacre.site.models import Exam, Role, State, User
from lacre.site.web import once
from lacre.site.web.responses import for_operators, form_page, posted, reporting
from lacre.terms import Pool

_confirmed = recently_confirmed(back="people")


@for_operators
@_confirmed
def people(request: HttpRequest, actor: User) -> HttpResponse:
    def act(form: InviteForm) -> HttpResponse:
        token = members.invite(**form.cleaned_data, actor=actor, token=once.outcome(request))
        return _show_link(request, token, back=request.path)

    required = two_step.required_roles()
    rule = next((name for name, (_label, who) in TWO_STEP_RULES.items() if who == required), None)
    return form_page(
        request,
        "accounts/people.html",
        InviteForm(*posted(request)),
        act,
        people=members.everyone(actor=actor),
        enrolled=two_step.enrolled_ids(),
        links=links.pending(actor=actor),
        rule_form=RuleForm(initial={"rule": rule}),
        wording=ROLE_WORDING,
    )


def _show_link(request: HttpRequest, token: str, *, back: str, reset: bool = False) -> HttpResponse:
    """Drawn in answer to the POST, since a redirect would have to store the token."""
    link = links.find(token, reset=reset)
    if link is None:
        messages.info(request, _("That link has been used or has ended. No new one was made."))
        return redirect(back)
    path = reverse("reset-password" if reset else "join", args=[token])
    context = {
        "address": request.build_absolute_uri(settings.PUBLIC_ADDRESS + path),
        "link": link,
        "sent": once.sent_fields(request),
        "wording": ROLE_WORDING,
        "back": back,
    }
    return render(request, "accounts/link.html", context)


@for_operators
@require_POST
def withdraw_link(request: HttpRequest, actor: User, link_id: int) -> HttpResponse:
    with reporting(request, _("The link no longer works.")):
        links.withdraw(link_id, actor=actor)
    exam = Exam.objects.filter(pk=request.POST.get("exam")).first()
    return redirect("seats", exam.pk) if exam else redirect("people")


@for_operators
@require_POST
@_confirmed
def two_step_rule(request: HttpRequest, actor: User) -> HttpResponse:
    form = RuleForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    two_step.require_of(TWO_STEP_RULES[form.cleaned_data["rule"]][1], actor=actor)
    messages.success(request, _("The rule applies from now on."))
    return redirect("people")


@for_operators
@_confirmed
def person(request: HttpRequest, actor: User, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)

    def act(form: PersonForm) -> HttpResponse:
        members.set_roles(user, **form.cleaned_data, actor=actor)
        messages.success(request, _("The roles of {name} are saved.", name=user.username))
        stepped_down = user == actor and Role.OPERATOR not in user.roles
        return redirect(landing(user.roles) if stepped_down else "people")

    form = PersonForm(*posted(request), initial={"roles": user.roles})
    context = {"person": user, "enrolled": two_step.has_device(user), "wording": ROLE_WORDING}
    return form_page(request, "accounts/person.html", form, act, **context)


@for_operators
@require_POST
@_confirmed
def reset_link(request: HttpRequest, actor: User, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    token = passwords.make_reset_link(user, actor=actor, token=once.outcome(request))
    return _show_link(request, token, back=reverse("people"), reset=True)


@for_operators
@require_POST
@_confirmed
def clear_device(request: HttpRequest, actor: User, user_id: int) -> HttpResponse:
    two_step.clear_device(get_object_or_404(User, pk=user_id), actor=actor)
    messages.success(request, _("The device and its recovery codes no longer work."))
    return redirect("person", user_id)


@for_operators
def seats_page(request: HttpRequest, actor: User, exam: Exam) -> HttpResponse:
    if exam.pool != Pool.BENCHMARK:
        raise Http404

    def act(form: LinkForm) -> HttpResponse:
        token = once.outcome(request)
        members.invite([], **form.cleaned_data, exam=exam, actor=actor, token=token)
        return _show_link(request, token, back=request.path)

    return form_page(
        request,
        "accounts/seats.html",
        LinkForm(*posted(request)),
        act,
        exam=exam,
        retired=exam.state == State.RETIRED,
        candidates=seats.candidates(exam, actor=actor),
        links=links.pending(actor=actor).filter(exam=exam),
        wording=ROLE_WORDING,
    )


@for_operators
@require_POST
def give_seats(request: HttpRequest, actor: User, exam: Exam) -> HttpResponse:
    form = SeatForm(request.POST)
    with reporting(request, _("Invited. The site sends no mail, so let them know.")):
        if not form.is_valid():
            raise InputError("Tick at least one person.")
        seats.seat(exam, form.cleaned_data["people"], actor=actor)
    return redirect("seats", exam.pk)


@for_operators
@require_POST
def withdraw_seat(request: HttpRequest, actor: User, exam: Exam, user_id: int) -> HttpResponse:
    with reporting(request, _("The seat is withdrawn.")):
        seats.withdraw(exam, get_object_or_404(User, pk=user_id), actor=actor)
    return redirect("seats", exam.pk)
