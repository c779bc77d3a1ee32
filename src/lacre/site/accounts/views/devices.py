"""Turning two-step sign-in on and off, and the recovery codes, which only a form's answer shows."""

from datetime import timedelta

import segno
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.sessions.models import Session
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from lacre.pages.translation import _
from lacre.site.accounts import two_step
from lacre.site.accounts.forms.own import CodeForm
from lacre.site.accounts.links import digest
from lacre.site.accounts.views.sign_in import begin_session, landing, recently_confirmed
from lacre.site.models import User
from lacre.site.web import once
from lacre.site.web.responses import for_roles, form_page, posted, reporting

SECOND_TAP_WITHIN = timedelta(minutes=2)

_NEW_KEY = "enrolling"
_JUST_ENROLLED = "just_enrolled"


def enrol(request: HttpRequest) -> HttpResponseBase:
    """Turning it on ends the session, and a second tap discards the answer with the new cookie.

    So for a moment the old cookie still lets in that very form, and nothing else.
    """
    user_id, proof = request.session.get(_JUST_ENROLLED, (None, ""))
    user = User.objects.filter(pk=user_id).first()
    if user and constant_time_compare(proof, _proof(request, user)):
        del request.session[_JUST_ENROLLED]
        begin_session(request, user)
    return _enrol(request)


def _proof(request: HttpRequest, user: User) -> str:
    return digest(f"{user.get_session_auth_hash()}:{sorted(once.sent_fields(request))}")


def _renew_session(request: HttpRequest, user: User) -> None:
    old, until = request.session.session_key or "", timezone.now() + SECOND_TAP_WITHIN
    del request.session[_NEW_KEY]
    update_session_auth_hash(request, user)
    Session.objects.save(old, {_JUST_ENROLLED: [user.pk, _proof(request, user)]}, until)


@for_roles()
@recently_confirmed(back="enrol")
def _enrol(request: HttpRequest, actor: User) -> HttpResponse:
    if two_step.has_device(actor):
        return _enrolled_already(request, actor)
    # Per session, so that nobody who had the password earlier has seen the key that is kept.
    key = request.session.setdefault(_NEW_KEY, two_step.new_key())

    def act(form: CodeForm) -> HttpResponse:
        code, seed = form.cleaned_data["code"], once.outcome(request)
        with transaction.atomic():
            codes = two_step.enrol(key, code, actor=actor, seed=seed)
            _renew_session(request, actor)
        return _show_codes(request, codes, landing(actor.roles))

    address, typed = two_step.setup_details(actor, key)
    return form_page(
        request,
        "accounts/enrol.html",
        CodeForm(*posted(request)),
        act,
        qr=segno.make_qr(address).svg_inline(omitsize=True, light="#fff"),
        address=address,
        key=typed,
        required=actor.needs_two_steps,
    )


def _enrolled_already(request: HttpRequest, actor: User) -> HttpResponse:
    if request.method == "POST" and (codes := two_step.still_unused(actor, once.outcome(request))):
        return _show_codes(request, codes, landing(actor.roles))
    advice = _("Two-step sign-in is on. If you have not kept your recovery codes, replace them.")
    messages.info(request, advice)
    return redirect("account")


@for_roles()
@require_POST
@recently_confirmed(back="account")
def renew_codes(request: HttpRequest, actor: User) -> HttpResponse:
    with reporting(request):
        seed, replacing = once.outcome(request), request.POST.get("replacing")
        codes = two_step.renew_codes(actor=actor, seed=seed, replacing=replacing)
        return _show_codes(request, codes, landing(actor.roles))
    return redirect("account")


def _show_codes(request: HttpRequest, codes: list[str], onward: str) -> HttpResponse:
    context = {"codes": codes, "onward": onward, "sent": once.sent_fields(request)}
    return render(request, "accounts/codes.html", context)


@for_roles()
@require_POST
@recently_confirmed(back="account")
def remove_device(request: HttpRequest, actor: User) -> HttpResponse:
    two_step.clear_device(actor, actor=actor)
    update_session_auth_hash(request, actor)
    messages.success(request, _("The device and its recovery codes no longer work."))
    return redirect("account")
